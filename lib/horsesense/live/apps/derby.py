"""The derby's explorers: the odds after chosen scratches, and a board of your own."""

from collections.abc import Collection
from dataclasses import replace

from horsesense._core.checks import InputError, whole
from horsesense._core.words import commas, counted, dollars, listed, percent, points, ranked
from horsesense._display.markup import Html, join, tag
from horsesense._display.palette import horse_colour
from horsesense.derby.drilling import drilling_template
from horsesense.derby.exact.odds import certain_kitty, forecast, mean_unpaid
from horsesense.derby.files.evening import dump_evening
from horsesense.derby.files.throws import parse_rolls
from horsesense.derby.money import Evening, Game
from horsesense.derby.rules import HORSES, MAX_STEPS, Race, Rules, horses
from horsesense.live.apps.derby_rules import (
    RULE_ACTIONS,
    RULE_CONTROLS,
    rule_fields,
    rules_of,
    tracker_address,
)
from horsesense.live.kit.charts import Axis, Chart, boxes, chance_axis, legend, strong, verdict
from horsesense.live.kit.controls import (
    Control,
    button,
    download,
    fold,
    group,
    labelled,
    note,
    row,
    text_field,
)
from horsesense.live.kit.panel import Panel, Params

_HORSE_AXIS = Axis("Horse", 1.4, 12.6, ticks=HORSES)


def horse_names(numbers: list[int]) -> Html:
    """Horses' numbers in their colours."""
    names = [strong(horse, horse_colour(horse)) for horse in numbers]
    return join(
        [name, ", " if i < len(names) - 2 else " and " * (i < len(names) - 1)]
        for i, name in enumerate(names)
    )


def _win_chart(win: dict[int, float], out: Collection[int] = (), *, fair: bool = False) -> Html:
    chart = Chart(_HORSE_AXIS, chance_axis("Chance to win", max(0.25, 1.15 * max(win.values()))))
    for horse, chance in win.items():
        chart.bar(horse, chance, horse_colour(horse))
        figure = "out" if horse in out else percent(chance).removesuffix("%")
        chart.label(horse, chance, figure, lift=9)
    if fair:
        chart.line([(1, 1 / len(HORSES)), (13, 1 / len(HORSES))], "ink", 1, dashed=True)
    return chart.html("Chances to win: " + commas(f"horse {h} {percent(win[h])}" for h in win))


def _race(params: Params) -> Race:
    return Race(params["scratches"], params["rolls"], rules_of(params))


def _setting(race: Race) -> str:
    when = f"After {counted(len(race.rolls), 'roll')}" if race.rolls else "Before the race"
    to_come = len(race.rules.fees) - len(race.fees)
    more = f" and {counted(to_come, 'scratch', 'scratches')} to come" if to_come else ""
    return f"{when}, with {listed(race.fees or ['no horse'])} scratched{more}, "


def _odds(params: Params) -> Html:
    race = _race(params)
    outlook = forecast(race)
    favourites = ranked(outlook.win)[0]
    if race.winner:
        said = join("horse ", horse_names(favourites), " has won. The kitty is ")
    else:
        said = join(
            "the favourite is " if len(favourites) == 1 else "the favourites are ",
            horse_names(favourites),
            f" at {percent(outlook.win[favourites[0]])}. The expected kitty is ",
        )
    kitty = strong(dollars(outlook.expected_kitty))
    end = ", if every card is held." if race.rules.leftovers == "aside" else "."
    return join(verdict(_setting(race), said, kitty, end), _win_chart(outlook.win, race.fees))


def _kitty(params: Params) -> Html:
    race, players = _race(params), params["players"]
    outlook, unpaid = forecast(race, players=players), mean_unpaid(race.rules, players)
    certain = certain_kitty(race) - unpaid
    mean = outlook.expected_kitty
    means = {h: kitty for h, kitty in outlook.expected_kitty_by_winner.items() if kitty is not None}
    top = 1.2 * max(means.values()) or 1
    chart = Chart(_HORSE_AXIS, Axis("Mean kitty if it wins", 0, top, "${:g}".format))
    for horse, kitty in means.items():
        chart.bar(horse, kitty, horse_colour(horse))
        chart.label(horse, kitty, f"{kitty:.3g}" if kitty < 100 else f"{kitty:.0f}", lift=9)
    chart.line([(1, certain), (13, certain)], "ink", 1.5, dashed=True)
    first = ("Certain", dollars(certain), "so far" if race.rolls else "from the cards")
    line, end = "what is certain", "."
    if unpaid:  # nothing is certain until it is known which cards they are
        first = ("So far" if race.rolls else "From the cards", dollars(certain), "on average")
        line = "before the fees to come"
        cards = counted(race.rules.cards_aside(players), "card")
        end = f", on average over deals that set {cards} aside."
    parts = [
        first,
        ("Fees to come", dollars(mean - certain), "on average"),
        ("Rolls to go", f"{outlook.expected_rolls_left:.0f}", "on average"),
    ]
    ends = "the kitty ended at " if race.winner else "expect a final kitty of "
    return join(
        verdict(_setting(race), ends, strong(dollars(mean)), end),
        boxes(parts),
        chart.html("Mean kitties: " + commas(f"horse {h} {dollars(k)}" for h, k in means.items())),
        legend((line, "ink", True)),
    )


def _toggle(params: Params, value: str) -> Params:
    (horse,), scratches = horses(value, "a scratch"), params["scratches"]
    if horse in scratches:
        return {"scratches": [other for other in scratches if other != horse], "rolls": []}
    if len(set(scratches)) >= len(params["fees"]):
        raise InputError("no room for another scratch: tap a scratched horse to bring it back")
    return {"scratches": [*scratches, horse]}


def _odds_layout(params: Params, controls: dict[str, Html], result: Html) -> Html:
    keys = (
        button("toggle", horse, horse, aria_pressed=str(horse in params["scratches"]).lower())
        for horse in HORSES
    )
    deal = group(controls["leftovers"], controls["players"]) if "players" in controls else None
    return join(
        note("Tap horses in the order that they are scratched. Tap again to bring one back."),
        tag("div", keys, class_="hs-pad", role="group", aria_label="Scratches"),
        row(button("clear", "Clear the scratches"), controls["base"]),
        result,
        fold("Board and house rules", group(controls["board"]), rule_fields(controls), deal),
    )


SCRATCHES = Control("scratches", [], lambda value: list(horses(value, "a scratch")))

ROLLS = Control("rolls", [], lambda rolls: list(parse_rolls(rolls)))

ODDS = Panel(
    "Odds after the scratches",
    (SCRATCHES, ROLLS, *RULE_CONTROLS),
    _odds,
    actions={**RULE_ACTIONS, "toggle": _toggle, "clear": lambda *_: {"scratches": [], "rolls": []}},
    layout=_odds_layout,
)

_PLAYERS = Control(
    "players",
    5,
    lambda value: whole(value, "players", 2, len(HORSES) * Rules(decks=2).copies),
    lambda players: labelled("Players", text_field("players", players, inputmode="numeric")),
)
KITTY = replace(
    ODDS, title="The kitty after the scratches", controls=(*ODDS.controls, _PLAYERS), view=_kitty
)


def _board(params: Params) -> Html:
    outlook = forecast(Race(rules=rules_of(params)))
    chances = outlook.win.values()
    return join(
        verdict(
            f"On the board {commas(params['board'])}, ",
            f"chances run from {percent(min(chances))} to {percent(max(chances))}, a spread of ",
            strong(points(outlook.spread, 2)),
            f". A race takes {counted(round(outlook.expected_rolls_left), 'roll')} on average.",
        ),
        _win_chart(outlook.win, fair=True),
        legend(("an equal share, 1 in 11", "ink", True)),
    )


def _set_pair(params: Params, steps: str, horse: str) -> Params:
    pair, length = (int(horse), 14 - int(horse)), whole(steps, "a lane's steps", 1, MAX_STEPS)
    return {"board": [length if h in pair else old for h, old in enumerate(params["board"], 2)]}


def _board_layout(params: Params, controls: dict[str, Html], result: Html) -> Html:
    rules = rules_of(params)

    def lane(horse: int, steps: int) -> Html:
        field = tag("input", type="range", name=f"pair:{horse}", min=1, max=MAX_STEPS, value=steps)
        twin = rules.board[12 - horse]
        length = counted(steps, "step") if twin == steps else f"{steps} and {counted(twin, 'step')}"
        pair = horse_names(sorted({horse, 14 - horse}))
        return labelled([pair, ": ", tag("span", length, aria_hidden="true")], field)

    link = tracker_address(dump_evening(Evening((Game(Race(rules=rules)),))))
    return join(
        tag("div", map(lane, HORSES[:6], rules.board), class_="hs-lanes"),
        result,
        row(
            tag("a", "Open this board in the tracker", data_page=link, class_="hs-button"),
            download("Download its drilling template", "derby-board.svg", drilling_template(rules)),
        ),
        fold("Other boards and house rules", group(controls["board"]), rule_fields(controls)),
    )


BOARD = Panel(
    "Design a board",
    RULE_CONTROLS,
    _board,
    actions={**RULE_ACTIONS, "pair": _set_pair},
    layout=_board_layout,
)
