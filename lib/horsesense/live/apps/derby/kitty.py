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

_FINISH = 268
_POT_LEFT, _POT_WIDTH, _POT_FLOOR = 284, 72, BOTTOM - 2
_COIN, _ACROSS, _RISE, _MOST_COINS = 5.2, 6, 8.4, 168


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
    deck, leftovers = HORSES * start.rules.copies, start.rules.cards_aside(params["players"])

    def play(random: Random) -> Dealt:
        aside = tuple(random.sample(deck, leftovers)) if leftovers else ()
        return Dealt(start.play(random, to_finish=True), aside)

    return play


KITTIES = Games(
    (*RACE_KEYS, "players"), _player, lambda tally, game: tally.count(game.race.winner, game.cents)
)


def _film(start: Race, latest: Dealt | None, *, watched: bool) -> Film:
    aside = latest.aside if latest else ()
    mean = forecast(start).expected_kitty
    # A coin is one base, or several if the pot could not hold so many.
    most = max(1.7 * 100 * mean, latest.cents if latest else 0)
    base = start.rules.cents or 1
    coin = base * max(math.ceil(most / base / _MOST_COINS), 1)

    def money(race: Race) -> dict[str, Value]:
        cents = Dealt(race, aside).cents
        scene: dict[str, Value] = {"coins": math.ceil(cents / coin), "kitty": dollars(cents / 100)}
        for horse, fee in race.fees.items():
            scene[f"note{horse}"] = f"scratched: costs {dollars(fee * race.rules.base)}"
        if not race.rolls:
            scene["detail"] = "so its cards pay in"
        return scene

    finished = latest.race if latest else None
    return race_film(
        start, finished, "Press Play 1", watched=watched, scratch_wait=600, extra=money
    )


def _place(coin: int) -> tuple[float, float]:
    """Where a coin lies in the pot."""
    level, place = divmod(coin, _ACROSS)
    return _POT_LEFT + 7 + 10.5 * place + 5 * (level % 2), round(_POT_FLOOR - 7 - _RISE * level, 1)


@cache
def _coin(coin: int) -> Html:
    x, y = _place(coin)
    return tag("circle", cx=x, cy=y, r=_COIN)


def _payments(film: Film, lanes: dict[int, int]) -> Iterator[Html]:
    """Each payment's coins wait unseen in the lane of the horse that costs them, and then fly."""
    scene: dict[str, Value] = {}
    paid = 0
    for _, changes in film.frames:
        scene |= changes
        coins = range(paid, int(scene["coins"]))
        if coins:
            (x, y), lane = _place(paid), lanes.get(int(scene["rolled"]), TOP)
            waiting = f"clamp(0,{coins.stop} - var(--coins),1)"
            yield moved(
                map(_coin, coins),
                x=f"{waiting}*{_FINISH - 30 - x:.0f}",
                y=f"{waiting}*{lane + 12 - y:.0f}",
                style=f"opacity:calc(1 - {waiting})",
            )
        paid = coins.stop


def _race_picture(params: Params) -> Html:
    start, latest, tally = race_of(params), KITTIES.latest(params), KITTIES.tally(params)
    film = _film(start, latest, watched=tally.watched)
    course, middle = race_course(start, _FINISH), _POT_LEFT + _POT_WIDTH / 2
    pot = (
        f"M{_POT_LEFT - 3} {TOP + 4}l3 4V{_POT_FLOOR - 6}q0 6 6 6h{_POT_WIDTH - 12}q6 0 6-6"
        f"V{TOP + 8}l3-4"
    )
    parts = (
        course.html(film),
        course.notes(film),
        text(middle, 14, "Kitty", font_size=11, style=fill("muted")),
        film.says("kitty", middle, 33, font_size=16, font_weight=700),
        tag("path", d=pot, style=stroke("muted", 2)),
        tag(
            "g",
            _payments(film, course.tops),
            class_="hs-coins",
            style=f"fill:{PALETTE['gold'][1]};stroke:{light('gold')}",
        ),
    )
    words = (
        f"{described(start, latest.race if latest else None)} The pot holds {film.ending['kitty']}."
    )
    return film.picture(parts, HEIGHT, words, tally.take)


def _piles(params: Params) -> Html:
    race, tally = race_of(params), KITTIES.tally(params)
    rules, outlook = race.rules, forecast(race, players=params["players"])
    means, rows = outlook.expected_kitty_by_winner, []
    for horse in PAIRED:
        mean = means[horse]
        cents = None if mean is None else 100 * mean
        rows.append(Pile(horse, horse_colour(horse), tally.pile(horse), cents))
    step = math.gcd(*rules.fees) * rules.cents or 1
    unpaid = rules.cards_aside(params["players"]) * max(rules.fees, default=0) * rules.cents
    low = round(100 * certain_kitty(race)) - min(unpaid, round(100 * rules.opening_kitty))
    high = low + max(2.75 * (100 * outlook.expected_kitty - low), 10 * step)
    axis = Axis("Final kitty, by winner", low, high, lambda cents: f"${cents / 100:g}")
    piles = Piles(axis, rows, top=0, row=21, room=23, step=step)
    words = "The kitties of the races, in a pile for each winner."
    if params["exact"]:
        known = (f"horse {horse} {dollars(mean)}" for horse, mean in means.items() if mean)
        words += f" Exact means: {commas(known)}"
    line = f"M{piles.x(100 * outlook.expected_kitty)} {piles.top + 16}V{piles.floors[-1]}"
    overall = exact("path", revealed=params["exact"], d=line, style=stroke("ink", dashed=True))
    parts = piles.html(_figure, revealed=params["exact"]), afterwards("g", overall)
    key = exact("div", note("The dashed line is the mean of all races."), revealed=params["exact"])
    drawn = picture(parts, piles.bottom, words)
    return tag("div", drawn, afterwards("div", key))


def _figure(cents: float) -> str:
    return dollars(cents / 100, 2 if cents < 10_000 else 0)


def _words(params: Params, tally: Tally) -> str:
    if (latest := KITTIES.latest(params)) is None:
        return "A scratched horse’s cards pay in, and so does whoever rolls it. Guess the total."
    said = f"Horse {latest.race.winner} won a kitty of {dollars(latest.cents / 100)}."
    if tally.played == 1:
        return said
    kitties = sum(map(tally.pile, HORSES), Counter[int]())
    return f"{said} The {tally.played:,} races average {dollars(average(kitties) / 100)}."


def _stage(params: Params) -> Html:
    tally = KITTIES.tally(params)
    said = commentary(tally, _words(params, tally))
    piles = tag("div", _piles(params), id="live-kitties")
    return join(_race_picture(params), play_buttons(tally), said, piles)


def _kitty(params: Params) -> Html:
    race, players = race_of(params), params["players"]
    outlook, unpaid = forecast(race, players=players), mean_unpaid(race.rules, players)
    certain, mean = certain_kitty(race) - unpaid, outlook.expected_kitty
    first = ("Certain", dollars(certain), "so far" if race.rolls else "from the cards")
    if unpaid:  # nothing is certain until it is known which cards they are
        first = ("So far" if race.rolls else "From the cards", dollars(certain), "on average")
    parts = [
        first,
        ("Fees to come", dollars(mean - certain), "on average"),
        ("Rolls to go", f"{outlook.expected_rolls_left:.0f}", "on average"),
    ]
    return exact_answer(params, verdict(kitty_sentence(outlook)), boxes(parts))


def _still(params: Params) -> Html:
    params = KITTIES.sampled(params)
    return join(
        _kitty(params),
        _piles(params),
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
