"""The tracker's picture of the race: what happens next, the odds, the track and the chart."""

from functools import lru_cache
from itertools import accumulate

from horsesense._core.words import commas, counted, dollars, percent, ranked
from horsesense._display.markup import Html, join, strong, tag
from horsesense._display.palette import horse_colour, tint
from horsesense.derby.exact.odds import forecast
from horsesense.derby.money import Game
from horsesense.derby.rules import HORSES, Race, dice_fees, next_turn
from horsesense.derby.wording import horse_names
from horsesense.live.kit.charts import Axis, Chart, boxes, chance_axis, legend

_ORDINALS = ("first", "second", "third", "fourth")


def _fee(race: Race, bases: int) -> str:
    return dollars(bases * race.rules.base)


def _last_throw(game: Game) -> str:
    race, table = game.race, game.table
    if not race.scratches + race.rolls:
        return ""
    horse = (race.scratches + race.rolls)[-1]
    if not race.rolls and horse not in race.scratches[:-1]:
        return f"Each {horse} card pays {_fee(race, race.fees[horse])}. "
    if horse not in race.fees:
        return f"Horse {horse} moves. "
    roller = table.players[dice_fees(race, table)[-1][0]] if table else "The roller"
    return f"{roller} pays {_fee(race, race.fees[horse])} for the {horse}. "


def commentary(game: Game) -> Html:
    """What just happened, and what to do next."""
    race, table = game.race, game.table
    if race.winner:
        cards = race.rules.copies - game.aside.count(race.winner)
        shares = cards or len(table.players if table else ())
        cents, odd = divmod(round(100 * game.kitty), shares)
        about = "about " if odd else ""
        each = "Each of its cards" if cards else "Nobody holds it, so each player"
        won = strong(f"Horse {race.winner} wins!", horse_colour(race.winner))
        return join(won, f" {each} takes {about}{dollars(cents / 100)}.")
    who = None
    if table:
        seat = table.seat(next_turn(race))
        verb = "roll" if race.started or race.rules.scratch_by == "dice" else "draw"
        who = join(strong(table.players[seat]), f" to {verb}. ")
    if race.started:
        return join(_last_throw(game), who or "Tap the next roll.")
    wanted = f"Tap the {_ORDINALS[len(race.fees)]} scratch."
    return join(_last_throw(game), who, wanted)


def _place(title: str, tied: list[int], win: dict[int, float]) -> tuple[str, object, str]:
    if len(tied) < 2:
        return title, horse_names(tied) or "–", percent(win[tied[0]]) if tied else "–"
    names = join([" " * bool(index), horse_names([horse])] for index, horse in enumerate(tied))
    both = join(horse_names(tied[:1]), " & ", horse_names(tied[1:]))
    shown = both if len(tied) == 2 else tag("small", names)
    return title, shown, f"tie: {percent(win[tied[0]])}"


def value_boxes(game: Game) -> Html:
    """The three best chances, each with all the horses that share it, and the kitty."""
    race, outlook = game.race, forecast(game.race, aside=game.aside)
    places = ranked({horse: chance for horse, chance in outlook.win.items() if chance})
    titled = zip(("Favourite", "Second", "Third"), [*places, [], []], strict=False)
    final = "final" if race.winner else f"→ {dollars(outlook.expected_kitty)}"
    favourites = (_place(title, tied, outlook.win) for title, tied in titled)
    return boxes([*favourites, ("Kitty", dollars(game.kitty), final)])


def track(race: Race) -> Html:
    """Every horse's position and chance."""
    win, lanes = forecast(race).win, []
    for horse, steps in zip(HORSES, race.rules.board, strict=True):
        if horse in race.fees:
            rest = [tag("span", f"scratched: pays {_fee(race, race.fees[horse])}", class_="hs-out")]
        else:
            made = steps - race.steps_left[horse]
            style = f"{tint(horse_colour(horse))};--steps:{steps};--made:{made / steps:.1%}"
            rest = [
                tag("span", class_="hs-rail", style=style),
                tag("span", f"{made}/{steps}"),
                tag("span", percent(win[horse])),
            ]
        lanes.append(
            tag(
                "div",
                horse_names([horse]),
                ([" ", part] for part in rest),
                class_="hs-lane",
                role="listitem",
                data_horse=horse,
            )
        )
    return tag(
        "div",
        lanes,
        class_="hs-track",
        role="list",
        aria_label="Each horse's steps and chance to win",
    )


@lru_cache(2048)
def _chances(start: Race, rolls: tuple[int, ...]) -> dict[int, float]:
    return forecast(start.after(*rolls)).win


def so_far(game: Game) -> Html:
    """The throws so far, what is still to come, and the chart of chances."""
    race, outlook = game.race, forecast(game.race, aside=game.aside)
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
        tag("div", [_chart(race), _kitty_chart(game)] if race.rolls else None),
    )


def _chart(race: Race) -> Html:
    start = Race(race.scratches, rules=race.rules)
    history = [_chances(start, race.rolls[:n]) for n in range(len(race.rolls) + 1)]
    top = max(0.4, 1.05 * max(max(win.values()) for win in history))
    chart = Chart(Axis("Roll", 0, max(10, len(race.rolls))), chance_axis("Chance to win", top), 200)
    for horse in race.steps_left:
        chart.line(
            ((n, win[horse]) for n, win in enumerate(history)),
            horse_colour(horse),
            2,
            dashed=horse > 7,
        )
    key = legend(*((horse, horse_colour(horse), horse > 7) for horse in race.steps_left))
    return join(chart.html("Each horse's chance to win after each roll"), key)


def _kitty_chart(game: Game) -> Html:
    race = game.race
    fees = [race.fees.get(horse, 0) * race.rules.base for horse in race.rolls]
    kitties = list(accumulate(fees, initial=game.kitty - sum(fees)))
    up = Axis("Kitty", 0, max(1.1 * game.kitty, 1), lambda kitty: f"${kitty:g}")
    chart = Chart(Axis("Roll", 0, max(10, len(race.rolls))), up, 150)
    chart.line(enumerate(kitties), "gold")
    return chart.html(f"The kitty after each roll, which has reached {dollars(game.kitty)}")
