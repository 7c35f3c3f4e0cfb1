"""The kitty: coins fall into the pot, and the pots pile up by winner."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from random import Random
from typing import NamedTuple

from horsesense._core.checks import whole
from horsesense._core.words import commas, dollars
from horsesense._display.markup import Html, join, tag
from horsesense._display.palette import PALETTE, horse_colour, light
from horsesense.derby.exact.odds import certain_kitty, forecast
from horsesense.derby.exact.outlook import kitty_sentence, mean_unpaid
from horsesense.derby.money import kitty_without
from horsesense.derby.rules import HORSES, PAIRED, Race, Rules
from horsesense.live.apps.derby.course import BOTTOM, HEIGHT, TOP, described, race_course, race_film
from horsesense.live.apps.derby.rules import with_named_board
from horsesense.live.apps.derby.scratching import (
    RACE_ACTIONS,
    RACE_CONTROLS,
    RACE_KEYS,
    race_fields,
    race_of,
)
from horsesense.live.kit.charts import Axis, boxes, fill, picture, stroke, text, verdict
from horsesense.live.kit.controls import Control, group, labelled, note, row, text_field
from horsesense.live.kit.film import Film, Value, moved
from horsesense.live.kit.panel import Panel, Params
from horsesense.live.kit.piles import Pile, Piles, average
from horsesense.live.kit.playing import (
    Games,
    Tally,
    afterwards,
    commentary,
    exact,
    exact_answer,
    exact_box,
    play_buttons,
    start_again,
    unless_refused,
)

_FINISH = 268  # how far across the picture the finishing line is
_POT_LEFT = 284
_POT_WIDTH = 72
_POT_FLOOR = BOTTOM - 2
_COIN_RADIUS = 5.2
_COINS_A_LEVEL = 6
_LEVEL_HEIGHT = 8.4
_MOST_COINS = 168  # that the pot can hold


class Dealt(NamedTuple):
    """A race, and the cards that its deal set aside."""

    race: Race
    aside: tuple[int, ...]

    @property
    def cents(self) -> int:
        """What is in the kitty."""
        return round(100 * kitty_without(self.race, self.aside))


def _player(params: Params) -> Callable[[Random], Dealt]:
    start = race_of(params)
    deck = HORSES * start.rules.copies
    leftovers = start.rules.cards_aside(params["players"])

    def play(random: Random) -> Dealt:
        aside = tuple(random.sample(deck, leftovers)) if leftovers else ()
        return Dealt(start.play(random, to_finish=True), aside)

    return play


KITTIES = Games(
    (*RACE_KEYS, "players"), _player, lambda tally, game: tally.count(game.race.winner, game.cents)
)


def _cents_a_coin(start: Race, latest: Dealt | None) -> int:
    """A coin is one base, or several if the pot could not hold a large kitty of single ones."""
    large = 1.7 * 100 * forecast(start).expected_kitty
    if latest:
        large = max(large, latest.cents)
    base = start.rules.cents or 1
    return base * max(math.ceil(large / base / _MOST_COINS), 1)


def _film(start: Race, latest: Dealt | None, *, watched: bool) -> Film:
    """The film of a race, which also has its ``coins`` and its ``kitty`` at each moment."""
    aside = latest.aside if latest else ()
    coin = _cents_a_coin(start, latest)

    def money(race: Race) -> dict[str, Value]:
        cents = Dealt(race, aside).cents
        scene: dict[str, Value] = {"coins": math.ceil(cents / coin), "kitty": dollars(cents / 100)}
        for horse, cost in race.roll_costs.items():
            scene[f"note{horse}"] = f"scratched: costs {dollars(cost)}"
        if not race.rolls:
            scene["detail"] = "so its cards pay in"
        return scene

    finished = latest.race if latest else None
    return race_film(
        start, finished, "Press Play 1", watched=watched, scratch_wait=600, extra=money
    )


def _place(coin: int) -> tuple[float, float]:
    """Where a coin lies in the pot."""
    level, place = divmod(coin, _COINS_A_LEVEL)
    x = _POT_LEFT + 7 + 10.5 * place + 5 * (level % 2)  # each level lies in the gaps of the last
    y = _POT_FLOOR - 7 - _LEVEL_HEIGHT * level
    return x, round(y, 1)


@cache
def _coin(coin: int) -> Html:
    x, y = _place(coin)
    return tag("circle", cx=x, cy=y, r=_COIN_RADIUS)


def _payments(film: Film, lanes: dict[int, int]) -> Iterator[Html]:
    """Each payment's coins wait unseen in the lane of the horse that costs them, and then fly."""
    scene: dict[str, Value] = {}
    paid = 0
    for _, changes in film.frames:
        scene |= changes
        coins = range(paid, int(scene["coins"]))
        if coins:
            x, y = _place(paid)
            lane = lanes.get(int(scene["rolled"]), TOP)
            waiting = f"clamp(0,{coins.stop} - var(--coins),1)"
            yield moved(
                map(_coin, coins),
                x=f"{waiting}*{_FINISH - 30 - x:.0f}",
                y=f"{waiting}*{lane + 12 - y:.0f}",
                style=f"opacity:calc(1 - {waiting})",
            )
        paid = coins.stop


def _pot(film: Film, lanes: dict[int, int]) -> Html:
    """The pot, with its coins in it and their sum above it."""
    middle = _POT_LEFT + _POT_WIDTH / 2
    outline = (
        f"M{_POT_LEFT - 3} {TOP + 4}l3 4V{_POT_FLOOR - 6}q0 6 6 6h{_POT_WIDTH - 12}q6 0 6-6"
        f"V{TOP + 8}l3-4"
    )
    gold = f"fill:{PALETTE['gold'][1]};stroke:{light('gold')}"
    return join(
        text(middle, 14, "Kitty", font_size=11, style=fill("muted")),
        film.says("kitty", middle, 33, font_size=16, font_weight=700),
        tag("path", d=outline, style=stroke("muted", 2)),
        tag("g", _payments(film, lanes), class_="hs-coins", style=gold),
    )


def _race_picture(params: Params) -> Html:
    start = race_of(params)
    latest = KITTIES.latest(params)
    tally = KITTIES.tally(params)
    film = _film(start, latest, watched=tally.watched)
    course = race_course(start, _FINISH)
    parts = course.html(film), course.notes(film), _pot(film, course.tops)
    finished = latest.race if latest else None
    words = f"{described(start, finished)} The pot holds {film.ending['kitty']}."
    return film.picture(parts, HEIGHT, words, tally.take)


def _piles(race: Race, players: int, tally: Tally) -> Piles:
    """A pile of kitties for each winner, in cents, on an axis from the least that there can be."""
    rules = race.rules
    outlook = forecast(race, players=players)
    rows = []
    for horse in PAIRED:
        mean = outlook.expected_kitty_by_winner[horse]
        cents = None if mean is None else 100 * mean
        rows.append(Pile(horse, horse_colour(horse), tally.pile(horse), cents))
    step = math.gcd(*rules.fees) * rules.cents or 1  # kitties differ by multiples of this
    most_unpaid = rules.cards_aside(players) * max(rules.fees, default=0) * rules.cents
    low = round(100 * certain_kitty(race)) - min(most_unpaid, round(100 * rules.opening_kitty))
    high = low + max(2.75 * (100 * outlook.expected_kitty - low), 10 * step)
    axis = Axis("Final kitty, by winner", low, high, lambda cents: f"${cents / 100:g}")
    return Piles(axis, rows, top=0, row=21, room=23, step=step)


def _piles_picture(params: Params) -> Html:
    """The piles, with a line across them at the exact mean of all races."""
    race = race_of(params)
    revealed = params["exact"]
    outlook = forecast(race, players=params["players"])
    piles = _piles(race, params["players"], KITTIES.tally(params))
    words = "The kitties of the races, in a pile for each winner."
    if revealed:
        means = outlook.expected_kitty_by_winner
        known = (f"horse {horse} {dollars(mean)}" for horse, mean in means.items() if mean)
        words += f" Exact means: {commas(known)}"
    line = f"M{piles.x(100 * outlook.expected_kitty)} {piles.top + 16}V{piles.floors[-1]}"
    overall = exact("path", revealed=revealed, d=line, style=stroke("ink", dashed=True))
    parts = piles.html(_figure, revealed=revealed), afterwards("g", overall)
    key = exact("div", note("The dashed line is the mean of all races."), revealed=revealed)
    return tag("div", picture(parts, piles.bottom, words), afterwards("div", key))


def _figure(cents: float) -> str:
    return dollars(cents / 100, 2 if cents < 10_000 else 0)


def _words(params: Params, tally: Tally) -> str:
    latest = KITTIES.latest(params)
    if latest is None:
        return "A scratched horse’s cards pay in, and so does whoever rolls it. Guess the total."
    said = f"Horse {latest.race.winner} won a kitty of {dollars(latest.cents / 100)}."
    if tally.played == 1:
        return said
    kitties = sum(map(tally.pile, HORSES), Counter[int]())
    return f"{said} The {tally.played:,} races average {dollars(average(kitties) / 100)}."


def _stage(params: Params) -> Html:
    tally = KITTIES.tally(params)
    said = commentary(tally, _words(params, tally))
    piles = tag("div", _piles_picture(params), id="live-kitties")
    return join(_race_picture(params), play_buttons(tally), said, piles)


def _kitty(params: Params) -> Html:
    """The exact mean of the kitty, and where it comes from."""
    race = race_of(params)
    outlook = forecast(race, players=params["players"])
    unpaid = mean_unpaid(race.rules, params["players"])
    paid = certain_kitty(race) - unpaid
    source = "so far" if race.rolls else "from the cards"
    if unpaid:  # nothing is certain until it is known which cards were set aside
        first = (source.capitalize(), dollars(paid), "on average")
    else:
        first = ("Certain", dollars(paid), source)
    parts = [
        first,
        ("Fees to come", dollars(outlook.expected_kitty - paid), "on average"),
        ("Rolls to go", f"{outlook.expected_rolls_left:.0f}", "on average"),
    ]
    return exact_answer(params, verdict(kitty_sentence(outlook)), boxes(parts))


def _still(params: Params) -> Html:
    params = KITTIES.sampled(params)
    return join(
        _kitty(params),
        _piles_picture(params),
        note(
            f"The kitties of {KITTIES.tally(params).played:,} races, in a pile for each winner. "
            "A triangle marks each exact mean."
        ),
    )


def _layout(params: Params, controls: dict[str, Html], result: Html) -> Html:
    return join(
        unless_refused(_stage, params),
        row(start_again(KITTIES.tally(params)), controls["exact"]),
        race_fields(params, controls, result, group(controls["leftovers"], controls["players"])),
    )


_PLAYERS = Control(
    "players",
    5,
    lambda value: whole(value, "players", 2, len(HORSES) * Rules(decks=2).copies),
    lambda players: labelled("Players", text_field("players", players, inputmode="numeric")),
)
KITTY = KITTIES.added_to(
    Panel(
        "Watch the kitty fill",
        (*RACE_CONTROLS, _PLAYERS, exact_box("Show the exact means")),
        _kitty,
        actions=RACE_ACTIONS,
        layout=_layout,
        still=_still,
        as_parameters=with_named_board,
    )
)
