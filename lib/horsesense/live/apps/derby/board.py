"""A board of your own: drag its lanes, and try to beat the fairest."""

from collections.abc import Collection
from dataclasses import replace

from horsesense._core.checks import whole
from horsesense._core.words import commas, counted, listed, percent, points
from horsesense._display.markup import Html, join, strong, tag
from horsesense._display.palette import horse_colour
from horsesense.derby.drilling import drilling_template
from horsesense.derby.exact.odds import forecast
from horsesense.derby.exact.outlook import Forecast
from horsesense.derby.files.evening import dump_evening
from horsesense.derby.money import Evening, Game
from horsesense.derby.rules import HORSES, MAX_STEPS, Race
from horsesense.derby.wording import fairness_words
from horsesense.live.apps.derby.art import HORSE_LENGTH, horse
from horsesense.live.apps.derby.rules import (
    RULE_ACTIONS,
    RULE_CONTROLS,
    rule_fields,
    rules_of,
    tracker_address,
    with_named_board,
)
from horsesense.live.kit.charts import (
    WIDTH,
    Axis,
    Chart,
    chance_axis,
    fill,
    picture,
    stroke,
    text,
    verdict,
)
from horsesense.live.kit.controls import Control, button, download, fold, group, note, row, switch
from horsesense.live.kit.panel import Panel, Params

_PAIRS = ((2, 12), (3, 11), (4, 10), (5, 9), (6, 8), (7,))  # horses that are rolled equally often
_ROW = 46  # the height of a pair's lanes
_START, _END = HORSE_LENGTH + 20, WIDTH - 12
_LEAST_REACH = 20  # steps across the board; more would leave a finger too little room for each


def _x(params: Params, steps: int) -> float:
    """How far across the picture a lane of so many steps ends."""
    reach: int = params["_reach"]
    return round(_START + (_END - _START) * steps / reach, 1)


def _steps(params: Params, number: int) -> int:
    """The length of a horse's lane."""
    steps: int = params["board"][HORSES.index(number)]
    return steps


def _outlook(params: Params, board: list[int]) -> Forecast:
    return forecast(Race(rules=replace(rules_of(params), board=tuple(board))))


def _lane(params: Params, number: int, top: float) -> Html:
    steps = _steps(params, number)
    colour = horse_colour(number)
    holes = "".join(f"M{_x(params, hole)} {top + 10}h0" for hole in range(1, steps + 1))
    turf = {"x": _START, "y": top + 1, "width": f"{_x(params, steps) - _START:.1f}", "height": 18}
    return join(
        tag("rect", style=f"{fill(colour)};opacity:0.2", **turf),
        tag("path", d=holes, style=f"{stroke(colour, 4)};stroke-linecap:round"),
        text(8, top + 15, number, font_weight=700, style=fill(colour)),
        horse(number, _START - 1, top + 20),
    )


def _pair(params: Params, index: int) -> Html:
    """The lanes of two horses that are rolled equally often, with the handle that sets them."""
    pair = _PAIRS[index]
    middle = _ROW * (index + 0.5)
    steps = _steps(params, pair[0])
    colour = horse_colour(pair[0])
    x = _x(params, steps)
    fairest = params["_fairest"]
    parts = [tag("path", d=f"M{_START} {middle}H{_END}", style=stroke("grid"))]
    for place, number in enumerate(pair):
        parts.append(_lane(params, number, middle - 10 * len(pair) + 20 * place))
    if params["fairest"] and fairest:
        end = _x(params, fairest["board"][index])
        outline = {"x": end - 13, "y": middle - 21, "width": 26, "height": 42, "rx": 9}
        parts.append(tag("rect", style=stroke("ink", 1.5, dashed=True), **outline))
    return join(
        parts,
        tag("rect", x=x - 11, y=middle - 19, width=22, height=38, rx=7, style=fill(colour)),
        text(x, middle + 4.5, steps, font_size=13, font_weight=700, style=fill("paper")),
    )


def _lanes(params: Params) -> Html:
    pairs = (_pair(params, index) for index in range(len(_PAIRS)))
    words = f"The lanes of horses 2 to 12, whose steps number {listed(params['board'])}."
    return picture(pairs, _ROW * len(_PAIRS), words)


def _handles(params: Params, pair: tuple[int, ...]) -> Html:
    """What lies over a pair's lanes: a place to tap, a grip to drag, and a slider for the keys."""
    lengths = list(dict.fromkeys(_steps(params, number) for number in pair))  # without repeats
    noun = "horses" if len(pair) > 1 else "horse"
    keys = tag(
        "input",
        type="range",
        name=f"pair:{pair[0]}",
        min=1,
        max=params["_reach"],
        value=lengths[0],
        aria_label=f"Steps for {noun} {listed(pair)}",
        aria_valuetext=listed(counted(steps, "step") for steps in lengths),
    )
    event = f"end:{pair[0]}"
    end = 100 * _x(params, lengths[0]) / WIDTH
    grip = tag("span", data_drag=event, style=f"left:{end:.2f}%")
    return tag("div", keys, tag("div", data_pick=event), grip)


def _shares(params: Params) -> Html:
    """A bar for each horse's chance to win."""
    win = _outlook(params, params["board"]).win
    across = Axis("Horse. The dashed line is an equal share.", 1.4, 12.6, ticks=HORSES)
    top = max(0.25, 1.15 * max(win.values()))
    chart = Chart(across, chance_axis("Chance to win", top), 170)
    for number, chance in win.items():
        chart.bar(number, chance, horse_colour(number))
        chart.label(number, chance, percent(chance).removesuffix("%"), lift=9)
    chart.line([(1, 1 / len(HORSES)), (13, 1 / len(HORSES))], "ink", 1, dashed=True)
    return chart.html("Chances to win: " + commas(f"horse {h} {percent(win[h])}" for h in win))


def _challenge(params: Params, spread: float) -> Html:
    """How this board stands against the fairest, with both rated under the rules that are set."""
    fairest = params["_fairest"]
    if not fairest:
        return join()
    target = _outlook(params, fairest["board"]).spread
    rival = f"the fairest board with lanes of up to {counted(fairest['max_steps'], 'step')}"
    if fairest["scratching"] != scratching(params):
        rival = f"the board that was fairest with {fairest['scratching']}"
    if params["board"] == fairest["board"]:
        return strong(f"You have found {rival}!", "green")
    lanes = f" It is {commas(fairest['board'][:6])}." if params["fairest"] else ""
    if spread < target:
        return join(
            strong(f"You have beaten {rival},", "green"), f" which has {points(target, 2)}.{lanes}"
        )
    return join(f"The target is {points(target, 2)}, from {rival}.{lanes}")


def scratching(params: Params) -> str:
    """The rules of scratching, in words. No other rule makes one board fairer than another."""
    if not params["fees"]:
        return "no scratches"
    return f"{counted(len(params['fees']), 'scratch', 'scratches')} by {params['scratch_by']}"


def _view(params: Params) -> Html:
    outlook = _outlook(params, params["board"])
    plays = fairness_words(outlook.win, outlook.expected_rolls_left)
    return verdict("The ", plays, " ", _challenge(params, outlook.spread))


def _still(params: Params) -> Html:
    params = params | {"fairest": True}
    key = "The lanes, with their steps. The dashed outlines are where the fairest board's end."
    return join(_view(params), _lanes(params), note(key), _shares(params))


def _layout(params: Params, controls: dict[str, Html], result: Html) -> Html:
    rules = rules_of(params)
    handles = (_handles(params, pair) for pair in _PAIRS)
    link = tracker_address(dump_evening(Evening((Game(Race(rules=rules)),))))
    adopt = None
    if params["fairest"] and params["_fairest"]:
        adopt = button("preset", "Use the fairest board", commas(params["_fairest"]["board"]))
    return join(
        note("Drag the end of a lane, or tap the lane. Make the bars as level as you can."),
        tag("div", _lanes(params), tag("div", handles, class_="hs-handles"), class_="hs-board"),
        _shares(params),
        result,
        row(controls["fairest"], adopt, button("preset", "Standard board", "standard")),
        row(
            tag("a", "Open this board in the tracker", data_page=link, class_="hs-button"),
            download("Download its drilling template", "derby-board.svg", drilling_template(rules)),
        ),
        fold("Other boards and house rules", group(controls["board"]), rule_fields(controls)),
    )


def _set_pair(params: Params, steps: str, number: str) -> Params:
    """Give a horse's lane so many steps, and its partner's too."""
    pair = (int(number), 14 - int(number))
    length = whole(steps, "a lane's steps", 1, MAX_STEPS)
    board = [length if each in pair else _steps(params, each) for each in HORSES]
    return {"board": board, "_reach": max(params["_reach"], length)}


def _set_end(params: Params, place: str, number: str) -> Params:
    """End a pair's lanes at the step that is nearest to a tap or a drag."""
    across = place.split(",")[0]
    x = WIDTH * float(across)
    if x < _START:  # on the horses
        return {}
    steps = round((x - _START) / (_END - _START) * params["_reach"])
    return _set_pair(params, str(min(max(steps, 1), params["_reach"])), number)


def _follow(params: Params, changed: Collection[str]) -> Params:
    """The board is wide enough for its lanes, and keeps its scale while one is being dragged."""
    if "_reach" in changed:
        return {}
    return {"_reach": max(_LEAST_REACH, params["max_steps"], *params["board"])}


BOARD = Panel(
    "Design a board",
    (
        *RULE_CONTROLS,
        Control("max_steps", 16, lambda v: whole(v, "max_steps", 1, MAX_STEPS)),
        switch("fairest", "Show the fairest board"),
        Control("_reach", _LEAST_REACH, int),  # the steps that fit across the picture
        Control("_fairest", None, lambda found: found),  # see live/prepared.py
    ),
    _view,
    actions={**RULE_ACTIONS, "pair": _set_pair, "end": _set_end},
    layout=_layout,
    still=_still,
    as_parameters=with_named_board,
    follow=_follow,
)
