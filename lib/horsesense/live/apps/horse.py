"""The explorers for expected turns."""

import math

from horsesense._core.checks import chance, flag
from horsesense._core.words import amount, counted, percent, points, share
from horsesense._display.markup import Html, join, strong
from horsesense.horse.exact.turns import break_even, expected_turns, optimum, turns_with_gap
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
from horsesense.live.kit.charts import Axis, Chart, chance_axis, legend, verdict
from horsesense.live.kit.controls import Control, button, group, note, range_field, row, slider
from horsesense.live.kit.panel import Panel, Params
from horsesense.live.kit.playing import commentary, exact_box, play_buttons, start_again

LETTERS = slider("letters", "Letters", 5, letter_count, (1, MAX_LETTERS, 1))
# Turns per letter at the edge of each band, and its green.
_BANDS = {10: "#d3eecd", 6: "#98d594", 4: "#57b668", 3: "#2f974e", 2: "#107a37", 1: "#005020"}


def _map(params: Params) -> Html:
    p1, p2, letters = params["p1"], params["p2"], params["letters"]
    chart = Chart(chance_axis("Your chance, p₁"), chance_axis("Your rival's chance, p₂"), 320)
    heights = [1 - (1 - i / 40) ** 2 for i in range(40)]
    for band, (per_letter, green) in enumerate(_BANDS.items()):
        if (level := per_letter * letters) == 1:  # no game is shorter
            continue
        edge = [(break_even(level, height, letters), height) for height in heights]
        chart.area([*edge, (1, 1), (1, 0)], green)
        height = 0.62 - 0.09 * band
        ink = "#000" if per_letter > 3 else "#fff"
        chart.label(break_even(level, height, letters), height, level, ink, halo=green)
    for shot in reversed(SHOTS):
        chart.dot(*chances(params, shot), COLOURS[shot], shot)
    turns = expected_turns(p1, p2, letters)
    said = f"With shot A, which you make {share(p1)} of the time and your rival {share(p2)}, "
    ending = f"handing out {counted(letters, 'letter')} takes ", strong(f"{amount(turns)} turns")
    never = strong("you never win"), ": it cannot give a letter."
    return join(
        verdict(said, never if math.isinf(turns) else (*ending, " on average.")),
        chart.html("A map of expected turns, with shots A and B marked", pick="pick"),
        note(f"Numbers are turns: deeper green is fewer, and blank over {MAP_TURNS * letters}."),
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
        result,
        group(controls["letters"], swap),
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
        ),
        _map,
        actions={"pick": _pick, "swap": _swap},
        layout=_map_layout,
        still=_map_still,
    )
)


def _edge(params: Params) -> float:
    """How much more often you make a shot than your rival does."""
    return float(-params["gap"] if params["worse"] else params["gap"]) + 0.0


def _standing(edge: float) -> str:
    if not edge:
        return "evenly matched"
    return f"{points(abs(edge), 0)} {'worse' if edge < 0 else 'better'}"


def _gap(params: Params) -> Html:
    gap, letters = _edge(params), params["letters"]
    best, turns = optimum(gap, letters)
    top = max(MAP_TURNS * letters, 2.5 * turns)
    chart = Chart(chance_axis("Your chance, p₁"), Axis("Expected turns", 0, top))
    yours = [i / 200 for i in range(1, 200)]
    for each, colour, dashed in ((0, "muted", True), (gap, "blue", False)):
        chart.line(((p, turns_with_gap(p, each, letters)) for p in yours), colour, dashed=dashed)
    chart.dot(best, turns, "blue")
    call, then = "the easiest shot", " that can still be missed: you can get close to "
    if gap < 0:
        call, then = f"a shot that you make {percent(best)} of the time", ": it takes "
    elif gap > 0:
        call, then = "your surest shot", ": one that you never miss takes "
    length = strong(f"{amount(turns)} turn{'' if turns == 1 else 's'}")
    return join(
        verdict(f"When you are {_standing(gap)}, call ", strong(call), then, length, "."),
        chart.html("Expected turns against your chance, with the best shot marked"),
        legend(("with this gap", "blue", False), ("equal shooters", "muted", True)),
    )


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
        LETTERS,
    ),
    _gap,
    actions={"gap": _set_edge},
    layout=_gap_layout,
)
