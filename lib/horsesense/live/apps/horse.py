"""The explorers for expected turns."""

import math
from typing import NamedTuple

from horsesense._core.checks import chance, flag, optional
from horsesense._core.words import amount, counted, percent, points, share
from horsesense._display.markup import Html, join, strong, tag
from horsesense.horse.exact.turns import expected_turns, optimum, turns_with_gap
from horsesense.horse.rules import MAP_TURNS, MAX_LETTERS, letter_count, skill_gap
from horsesense.live.apps.horse_games import (
    COLOURS,
    GAMES,
    SHOTS,
    chances,
    games_picture,
    games_words,
    turns_picture,
)
from horsesense.live.apps.horse_maps import (
    GAMES_A_SQUARE,
    Means,
    exact_map,
    simulated_map,
    simulation,
)
from horsesense.live.kit.charts import Axis, Chart, chance_axis, legend, verdict
from horsesense.live.kit.controls import (
    Control,
    button,
    group,
    note,
    range_field,
    row,
    slider,
    switch,
)
from horsesense.live.kit.jobs import Job
from horsesense.live.kit.panel import Panel, Params
from horsesense.live.kit.playing import commentary, exact_box, play_buttons, start_again

LETTERS = slider("letters", "Letters", 5, letter_count, (1, MAX_LETTERS, 1))


def _map(params: Params) -> Html:
    p1, p2, letters = params["p1"], params["p2"], params["letters"]
    chart = exact_map(letters)
    for shot in reversed(SHOTS):
        chart.dot(*chances(params, shot), COLOURS[shot], shot)
    turns = expected_turns(p1, p2, letters)
    said = f"With shot A, which you make {share(p1)} of the time and your rival {share(p2)}, "
    ending = f"handing out {counted(letters, 'letter')} takes ", strong(f"{amount(turns)} turns")
    never = strong("you never win"), ": it cannot give a letter."
    return tag(
        "div",
        verdict(said, never if math.isinf(turns) else (*ending, " on average.")),
        chart.html("A map of expected turns, with shots A and B marked", pick="pick"),
        _key(letters),
    )


def _key(letters: int) -> Html:
    return note(f"Numbers are turns: deeper green is fewer, and blank over {MAP_TURNS * letters}.")


def _jobs(params: Params) -> list[Job[Means]]:
    return [simulation(params["letters"])] if params["simulated"] else []


def _played_map(params: Params) -> Html:
    if not params["simulated"]:
        return join()
    job = simulation(params["letters"])
    if job.result is None:
        return tag("p", job.progress("Playing the games"))
    return join(
        simulated_map(job.result, params["letters"]).html("The map of turns, from simulated games"),
        note(f"Each square is the mean of {GAMES_A_SQUARE} games, so luck makes the edges ragged."),
    )


def _pick(_: Params, place: str) -> Params:
    p1, p2 = (min(max(round(float(part), 2), 0), 1) for part in place.split(","))
    return {"p1": p1, "p2": p2}


def _swap(params: Params, _: object) -> Params:
    names = (*SHOTS["A"], *SHOTS["B"])
    return dict(zip(names, (*chances(params, "B"), *chances(params, "A")), strict=True))


def _map_layout(params: Params, controls: dict[str, Html], result: Html) -> Html:
    tally, swap = GAMES.tally(params), button("swap", "Swap A and B")
    return join(
        games_picture(params),
        play_buttons(tally),
        commentary(tally, games_words(params)),
        turns_picture(params),
        row(start_again(tally), controls["exact"]),
        group(controls[name] for name in (*SHOTS["A"], *SHOTS["B"])),
        tag("div", result, id="live-map"),
        group(controls["letters"], swap),
        tag("div", controls["simulated"], _played_map(params), id="live-simulated-map"),
    )


def _map_still(params: Params) -> Html:
    params = GAMES.sampled(params)
    mine, theirs = map(share, chances(params, "B"))
    other = f"You make shot B {mine} of the time, and your rival {theirs}. "
    return join(_map(params), turns_picture(params), note(other, games_words(params)))


def _chance_slider(name: str, label: str, default: float) -> Control:
    return slider(name, label, default, lambda value: chance(value, name), (0, 1, 0.01), share)


MAP = GAMES.added_to(
    Panel(
        "Expected turns for one shot",
        (
            _chance_slider("p1", "Shot A, you", 0.6),
            _chance_slider("p2", "Shot A, rival", 0.6),
            _chance_slider("other_p1", "Shot B, you", 0.2),
            _chance_slider("other_p2", "Shot B, rival", 0.0),
            LETTERS,
            exact_box("Show the exact means"),
            switch("simulated", "Draw the map again by playing games"),
        ),
        _map,
        actions={"pick": _pick, "swap": _swap},
        layout=_map_layout,
        still=_map_still,
        jobs=_jobs,
    )
)


def _edge(params: Params) -> float:
    """How much more often you make a shot than your rival does."""
    return float(-params["gap"] if params["worse"] else params["gap"]) + 0.0


def _standing(edge: float) -> str:
    if not edge:
        return "evenly matched"
    return f"{points(abs(edge), 0)} {'worse' if edge < 0 else 'better'}"


class _Line(NamedTuple):
    edge: float
    colour: str
    width: float


def _three_lines(params: Params) -> list[_Line]:
    """Equal shooters, and each side of the gap. The reader's side is the last, and the boldest."""
    edge = _edge(params)
    if not edge:
        return [_Line(0, "ink", 3)]
    theirs, mine = ("blue", "orange") if edge < 0 else ("orange", "blue")
    return [_Line(0, "muted", 1.5), _Line(-edge, theirs, 1.5), _Line(edge, mine, 3.5)]


def _gap(params: Params) -> Html:
    gap, letters = _edge(params), params["letters"]
    best, turns = optimum(gap, letters)
    top = max(MAP_TURNS * letters, 2.5 * turns)
    lines = _three_lines(params)
    chart = Chart(chance_axis("Your chance, p₁"), Axis("Expected turns", 0, top))
    yours = [i / 200 for i in range(1, 200)]
    for line in lines:
        curve = ((p, turns_with_gap(p, line.edge, letters)) for p in yours)
        chart.line(curve, line.colour, line.width, dashed=not line.edge)
    chart.dot(best, turns, lines[-1].colour)
    if params["p1"] is not None and 0 <= params["p1"] - gap <= 1:
        own = turns_with_gap(params["p1"], gap, letters)
        chart.dot(params["p1"], min(own, top), "ink")
        chart.label(params["p1"], min(own, top), "your shot", lift=14)
    call, then = "the easiest shot", " that can still be missed: you can get close to "
    if gap < 0:
        call, then = f"a shot that you make {percent(best)} of the time", ": it takes "
    elif gap > 0:
        call, then = "your surest shot", ": one that you never miss takes "
    length = strong(f"{amount(turns)} turn{'' if turns == 1 else 's'}")
    return join(
        verdict(f"When you are {_standing(gap)}, call ", strong(call), then, length, "."),
        chart.html("Expected turns against your chance, with the best shot marked"),
        legend(*((_standing(line.edge), line.colour, not line.edge) for line in lines)),
        _lines_on_map(lines, letters),
    )


def _lines_on_map(lines: list[_Line], letters: int) -> Html:
    chart = exact_map(letters)
    for line in lines:
        ends = [(0, -line.edge), (1, 1 - line.edge)]
        chart.line(ends, "paper", line.width + 2)
        chart.line(ends, line.colour, line.width, dashed=not line.edge)
    picture = chart.html("The shots open to each shooter, as lines on the map of expected turns")
    return tag("div", picture, _key(letters), id="live-lines")


def _set_edge(_: Params, edge: object) -> Params:
    return {"gap": edge, "worse": skill_gap(edge) <= 0}


def _gap_layout(params: Params, controls: dict[str, Html], result: Html) -> Html:
    """One slider sets both the gap and which side of it you are on."""
    edge = _edge(params)
    both = range_field("gap", "Gap", edge, (-0.5, 0.5, 0.01), _standing(edge))
    return join(group(both), group(controls["letters"]), result)


GAP = Panel(
    "The best shot for a skill gap",
    (
        Control("gap", 0.1, lambda gap: abs(skill_gap(gap))),
        Control("worse", True, lambda worse: flag(worse, "worse")),
        Control("p1", None, lambda p1: None if optional(p1) is None else chance(p1, "p1")),
        LETTERS,
    ),
    _gap,
    actions={"gap": _set_edge},
    layout=_gap_layout,
)
