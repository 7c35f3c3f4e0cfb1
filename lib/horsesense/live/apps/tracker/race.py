"""The tracker's picture of the race: what happens next, the odds, the track and the chart."""

from functools import lru_cache
from itertools import accumulate

from horsesense._core.words import commas, counted, dollars, percent, ranked
from horsesense._display.markup import Html, join, strong, tag
from horsesense._display.palette import horse_colour, tint
from horsesense.derby.exact.odds import forecast
from horsesense.derby.money import Game, split_kitty
from horsesense.derby.rules import HORSES, Race, dice_fees, next_turn
from horsesense.derby.wording import horse_names
from horsesense.live.apps.tracker.money import in_dollars
from horsesense.live.apps.tracker.state import begun, last_throw
from horsesense.live.kit.charts import Axis, Chart, boxes, chance_axis, legend

_ORDINALS = ("first", "second", "third", "fourth")


def _after_last_throw(game: Game) -> str:
    """What the last throw did."""
    if not begun(game):
        return ""
    race = game.race
    horse = last_throw(race)
    is_new_scratch = not race.rolls and horse not in race.scratches[:-1]
    if is_new_scratch:
        return f"Each {horse} card pays {dollars(race.fees[horse] * race.rules.base)}. "
    if horse not in race.fees:
        return f"Horse {horse} moves. "
    roller = "The roller"
    if game.table:
        seat, _ = dice_fees(race, game.table)[-1]
        roller = game.table.players[seat]
    return f"{roller} pays {dollars(race.roll_costs[horse])} for the {horse}. "


def _finish(game: Game, winner: int) -> Html:
    is_held = game.aside.count(winner) < game.race.rules.copies
    each = "Each of its cards" if is_held else "Nobody holds it, so each player"
    cents, odd = split_kitty(game, winner)
    about = "about " if odd else ""
    won = strong(f"Horse {winner} wins!", horse_colour(winner))
    return join(won, f" {each} takes {about}{in_dollars(cents)}.")


def commentary(game: Game) -> Html:
    """What just happened, and what to do next."""
    race = game.race
    if race.winner:
        return _finish(game, race.winner)
    whose_turn = None
    if game.table:
        seat = game.table.seat(next_turn(race))
        verb = "roll" if race.started or race.rules.scratch_by == "dice" else "draw"
        whose_turn = join(strong(game.table.players[seat]), f" to {verb}. ")
    if race.started:
        return join(_after_last_throw(game), whose_turn or "Tap the next roll.")
    wanted = f"Tap the {_ORDINALS[len(race.fees)]} scratch."
    return join(_after_last_throw(game), whose_turn, wanted)


def _place_box(title: str, tied: list[int], win: dict[int, float]) -> tuple[str, object, str]:
    """The box for the horses that share a place, of which there may be none."""
    if not tied:
        return title, "–", "–"
    chance = percent(win[tied[0]])
    first, *others = [horse_names([horse]) for horse in tied]
    if not others:
        return title, first, chance
    if len(others) == 1:
        return title, join(first, " & ", others), f"tie: {chance}"
    return title, tag("small", first, ([" ", name] for name in others)), f"tie: {chance}"


def value_boxes(game: Game) -> Html:
    """The three best chances, each with all the horses that share it, and the kitty."""
    outlook = forecast(game.race, aside=game.aside)
    places = ranked({horse: chance for horse, chance in outlook.win.items() if chance})
    favourites = [
        _place_box(title, places[rank] if rank < len(places) else [], outlook.win)
        for rank, title in enumerate(("Favourite", "Second", "Third"))
    ]
    final = "final" if game.race.winner else f"→ {dollars(outlook.expected_kitty)}"
    return boxes([*favourites, ("Kitty", dollars(game.kitty), final)])


def _lane(race: Race, horse: int, steps: int, chance: float) -> Html:
    if horse in race.fees:
        parts = [tag("span", f"scratched: pays {dollars(race.roll_costs[horse])}", class_="hs-out")]
    else:
        made = steps - race.steps_left[horse]
        style = f"{tint(horse_colour(horse))};--steps:{steps};--made:{made / steps:.1%}"
        parts = [
            tag("span", class_="hs-rail", style=style),
            tag("span", f"{made}/{steps}"),
            tag("span", percent(chance)),
        ]
    return tag(
        "div",
        horse_names([horse]),
        ([" ", part] for part in parts),
        class_="hs-lane",
        role="listitem",
        data_horse=horse,
    )


def track(race: Race) -> Html:
    """Every horse's position and chance."""
    win = forecast(race).win
    board = zip(HORSES, race.rules.board, strict=True)
    return tag(
        "div",
        (_lane(race, horse, steps, win[horse]) for horse, steps in board),
        class_="hs-track",
        role="list",
        aria_label="Each horse's steps and chance to win",
    )


@lru_cache(2048)
def _chances(start: Race, rolls: tuple[int, ...]) -> dict[int, float]:
    return forecast(start.after(*rolls)).win


def so_far(game: Game) -> Html:
    """The throws so far, what is still to come, and the chart of chances."""
    race = game.race
    outlook = forecast(race, aside=game.aside)
    rolls_left = counted(round(outlook.expected_rolls_left), "roll")
    ahead = f"Expected final kitty {dollars(outlook.expected_kitty)}, with about {rolls_left} left."
    return join(
        tag(
            "p",
            tag("b", "Scratches: "),
            commas(race.scratches) or "none",
            ". ",
            tag("b", f"Rolls ({len(race.rolls)}): "),
            commas(race.rolls) or "none yet",
            ".",
            class_="hs-history",
        ),
        tag("p", None if race.winner else ahead),
        tag("div", [_chance_chart(race), _kitty_chart(game)] if race.rolls else None),
    )


def _roll_axis(race: Race) -> Axis:
    return Axis("Roll", 0, max(10, len(race.rolls)))


def _chance_chart(race: Race) -> Html:
    start = Race(race.scratches, rules=race.rules)
    history = [_chances(start, race.rolls[:n]) for n in range(len(race.rolls) + 1)]
    top = max(0.4, 1.05 * max(max(win.values()) for win in history))
    chart = Chart(_roll_axis(race), chance_axis("Chance to win", top), 200)
    entries = []
    for horse in race.steps_left:
        dashed = horse > 7  # since it has the colour of its twin below 7
        chances = [win[horse] for win in history]
        chart.line(enumerate(chances), horse_colour(horse), 2, dashed=dashed)
        entries.append((horse, horse_colour(horse), dashed))
    return join(chart.html("Each horse's chance to win after each roll"), legend(*entries))


def _kitty_chart(game: Game) -> Html:
    race = game.race
    costs = race.roll_costs
    fees = [costs.get(horse, 0) for horse in race.rolls]
    kitties = list(accumulate(fees, initial=game.kitty - sum(fees)))
    up = Axis("Kitty", 0, max(1.1 * game.kitty, 1), lambda kitty: f"${kitty:g}")
    chart = Chart(_roll_axis(race), up, 150)
    chart.line(enumerate(kitties), "gold")
    return chart.html(f"The kitty after each roll, which has reached {dollars(game.kitty)}")
