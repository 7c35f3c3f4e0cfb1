"""The stopwatch: horses 2 and 7 run against the clock, and their times pile up."""

from collections.abc import Callable, Collection
from functools import lru_cache
from random import Random
from typing import NamedTuple

from horsesense._core.checks import whole
from horsesense._core.words import counted, percent
from horsesense._display.markup import Html, join, tag
from horsesense._display.palette import horse_colour
from horsesense.derby.exact.alone import Alone
from horsesense.derby.exact.odds import Forecast, forecast
from horsesense.derby.rules import MAX_STEPS, Race, Rules, roll
from horsesense.live.apps.derby.art import horse_names
from horsesense.live.apps.derby.course import LANE, TOP, Course, thrown
from horsesense.live.kit.charts import WIDTH, Axis, fill, stroke, strong, text, verdict
from horsesense.live.kit.controls import Control, group, note, range_field, row
from horsesense.live.kit.film import Film, Value, moved, paced, shown
from horsesense.live.kit.panel import Panel, Params
from horsesense.live.kit.piles import Pile, Piles
from horsesense.live.kit.playing import (
    Games,
    Tally,
    afterwards,
    commentary,
    exact_answer,
    exact_box,
    play_buttons,
    start_again,
)

_PAIR = (2, 7)
_FINISH, _ROOM = 290, 74
_MOST_STEPS = 10  # on the slider


class Run(NamedTuple):
    """The rolls until both horses are home, and the roll on which each got there."""

    rolls: list[int]
    times: dict[int, int]


def _board(params: Params) -> tuple[int, ...]:
    """The board, stretched or shrunk until horse 2 has so many steps."""
    scale = params["steps"] / params["board"][0]
    return tuple(min(max(round(lane * scale), 1), MAX_STEPS) for lane in params["board"])


def _lanes(params: Params) -> dict[int, int]:
    return {horse: _board(params)[horse - 2] for horse in _PAIR}


def _field(params: Params) -> Forecast:
    return forecast(Race(rules=Rules(_board(params), fees=())))


def _usual(params: Params) -> int:
    """The rolls that the winner takes on average, with no horse scratched."""
    return round(_field(params).expected_rolls_left)


def _player(params: Params) -> Callable[[Random], Run]:
    lanes = _lanes(params)

    def play(random: Random) -> Run:
        rolls, times, left = list[int](), dict[int, int](), dict(lanes)
        while left:
            horse = roll(random)
            rolls.append(horse)
            if horse in left:
                left[horse] -= 1
                if left[horse] == 0:
                    times[horse] = len(rolls)
                    del left[horse]
        return Run(rolls, times)

    return play


def _count(tally: Tally, run: Run) -> None:
    for horse, time in run.times.items():
        tally.count(horse, time)


RUNS = Games(("board", "steps"), _player, _count)


def _film(params: Params) -> Film:
    run, lanes = RUNS.latest(params), _lanes(params)
    scene: dict[str, Value] = {"a": 0, "b": 0, "rolled": 0, "roll": 0, "detail": ""}
    for horse in _PAIR:
        scene |= {f"steps{horse}": 0, f"time{horse}": ""}
    if run is None:
        return Film(**scene, call="Press Play 1")
    film, random = Film(**scene, call="Against the clock"), Random(len(run.rolls))
    made = dict.fromkeys(_PAIR, 0)
    waits, watched = paced(len(run.rolls), 3200), RUNS.tally(params).watched
    for number, (total, wait) in enumerate(zip(run.rolls, waits, strict=True), 1):
        changes: dict[str, Value] = {}
        if total in made and made[total] < lanes[total]:
            made[total] += 1
            changes[f"steps{total}"] = made[total]
        if run.times.get(total) == number:
            changes[f"time{total}"] = counted(number, "roll")
        if watched or changes:  # no other roll has a bearing on the ending
            film.then(
                wait, roll=number, detail=f"Roll {number}", **thrown(total, random), **changes
            )
    film.then(150, call="Both are home")
    return film


@lru_cache(32)
def _chances(alone: Alone, most: int) -> dict[int, float]:
    return {rolls: alone.chance(rolls) for rolls in range(2 * most)}


def _quick(tally: Tally, horse: int, usual: int) -> int:
    return sum(count for time, count in tally.pile(horse).items() if time <= usual)


def _watch() -> Html:
    """A stopwatch, whose hand goes round once in 60 rolls."""
    hand = f"{stroke('ink', 1.6)};stroke-linecap:round;transform:rotate(calc(var(--roll)*6deg))"
    return tag(
        "g",
        tag("circle", r=13, style=stroke("ink", 1.6)),
        tag("path", d="M0-13v-4m-4 0h8M9.5-9.5l3-3", style=stroke("ink", 2)),
        tag("path", d="M0 2v-12", style=hand),
        transform=f"translate({WIDTH - 34} 23)",
    )


def _piles(params: Params) -> Piles:
    tally = RUNS.tally(params)
    runners = [Alone(horse, steps) for horse, steps in _lanes(params).items()]
    most = round(2.5 * max(alone.mean for alone in runners))

    def pile(alone: Alone) -> Pile:
        times, chances = tally.pile(alone.horse), _chances(alone, most)
        return Pile(alone.horse, horse_colour(alone.horse), times, alone.mean, chances)

    axis, top = Axis("Rolls to finish", 0, most), TOP + 2 * LANE + 8
    return Piles(axis, [pile(alone) for alone in runners], top=top, row=_ROOM + 6, room=_ROOM)


def _winning_times(params: Params, piles: Piles) -> Html:
    """A band over the times that would usually win, with how many of each horse's fall in it."""
    tally, usual = RUNS.tally(params), _usual(params)
    left, right, top = piles.x(0), piles.x(usual), piles.top + 2
    band = {"x": left, "y": top, "width": f"{right - left:.1f}", "height": piles.floors[-1] - top}
    green = {"font_size": 11, "style": fill("green")}
    counts = (
        text((left + right) / 2, floor - _ROOM + 18, f"{_quick(tally, horse, usual):,}", **green)
        for horse, floor in zip(_PAIR, piles.floors, strict=True)
    )
    return join(
        tag("rect", style=f"{fill('green')};opacity:0.16", **band),
        text(right + 3, top + 10, "← beats the average winner", text_anchor="start", **green),
        afterwards("g", counts if tally.played else None, font_weight=700),
    )


def _sweep(piles: Piles) -> Html:
    """A line that crosses the piles as the rolls go by."""
    left, most = piles.x(0), piles.axis.high
    line = f"M{left} {piles.top + 16}V{piles.floors[-1]}"
    across = f"min(var(--roll),{most})*{(piles.x(most) - left) / most:.4f}"
    hand = moved(tag("path", d=line, style=stroke("muted", dashed=True)), x=across)
    return shown(hand, when="var(--replaying,0)")


def _picture(params: Params) -> Html:
    film, lanes, piles = _film(params), _lanes(params), _piles(params)
    course = Course(lanes, _FINISH)
    times = (
        film.says(f"time{horse}", WIDTH - 1, top + 16, font_weight=700, text_anchor="end")
        for horse, top in course.tops.items()
    )
    parts = (
        course.html(film),
        _watch(),
        times,
        _winning_times(params, piles),
        _sweep(piles),
        piles.html("{:.0f}".format, revealed=params["exact"]),
    )
    words = (
        f"Horse 2 with {counted(lanes[2], 'step')} and horse 7 with {lanes[7]}, above a pile of "
        f"finishing times for each. The times up to {counted(_usual(params), 'roll')} are shaded."
    )
    return film.picture(parts, piles.bottom, words, RUNS.tally(params).take)


def _words(params: Params) -> Html:
    tally, run, usual = RUNS.tally(params), RUNS.latest(params), _usual(params)
    said = f"The best of eleven is home in about {counted(usual, 'roll')}. "
    if run is None:
        return join(said, "Which of these two is more often that quick?")
    if tally.played == 1:
        return join(said, f"Horse 2 took {run.times[2]}, and horse 7 took {run.times[7]}.")
    two, seven = (strong(f"{_quick(tally, h, usual):,}", horse_colour(h)) for h in _PAIR)
    runs = f" of {tally.played:,} runs, and horse 7 in "
    return join(said, "Horse 2 was that quick in ", two, runs, seven, ".")


def _view(params: Params) -> Html:
    lanes, win = _lanes(params), _field(params).win

    def steadiness(horse: int) -> Html:
        alone = Alone(horse, lanes[horse])
        time = f"{alone.mean:.0f} rolls, give or take {percent(alone.deviation / alone.mean, 0)}"
        return join(horse_names([horse]), f", with {counted(alone.steps, 'step')}, takes {time}")

    answer = verdict(
        ("Horse ", steadiness(2), ". Horse ", steadiness(7), ". "),
        f"With all eleven running, they win {percent(win[2])} and {percent(win[7])} of the races.",
    )
    return exact_answer(params, answer)


def _still(params: Params) -> Html:
    params = RUNS.sampled(params)
    curves = " The curves are exact, and a triangle marks each exact mean."
    return join(_view(params), _picture(params), note(_words(params), curves))


def _layout(params: Params, controls: dict[str, Html], result: Html) -> Html:
    tally, lanes = RUNS.tally(params), _lanes(params)
    longest = min(_MOST_STEPS, MAX_STEPS * params["board"][0] // max(params["board"]))
    steps = f"{lanes[2]} and {lanes[7]} steps"
    return join(
        _picture(params),
        play_buttons(tally),
        commentary(tally, _words(params)),
        group(range_field("steps", "Length of the lanes", params["steps"], (1, longest, 1), steps)),
        row(start_again(tally), controls["exact"]),
        result,
    )


def _follow(params: Params, changed: Collection[str]) -> Params:
    """A new board is shown at its own length."""
    return {"steps": params["board"][0]} if "board" in changed and "steps" not in changed else {}


STOPWATCH = RUNS.added_to(
    Panel(
        "Two horses against the stopwatch",
        (
            Control("board", list(Rules().board), lambda v: list(Rules(v).board), in_address=False),
            Control(
                "steps",
                Rules().board[0],
                lambda value: whole(value, "steps", 1, MAX_STEPS),
                in_address=False,
            ),
            exact_box("Show the exact curves"),
        ),
        _view,
        layout=_layout,
        still=_still,
        follow=_follow,
    )
)
