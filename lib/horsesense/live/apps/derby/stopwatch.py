"""The stopwatch: horses 2 and 7 run against the clock, and their times pile up.

The same dice move the other nine, out of sight, so each run also says which horse won the race.
"""

from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from random import Random
from typing import NamedTuple

from horsesense._core.checks import whole
from horsesense._core.words import counted, percent
from horsesense._display.markup import Html, join, strong, tag
from horsesense._display.palette import horse_colour
from horsesense.derby.exact.alone import Alone
from horsesense.derby.exact.odds import forecast
from horsesense.derby.rules import HORSES, MAX_STEPS, Race, Rules, roll
from horsesense.derby.wording import horse_names
from horsesense.live.apps.derby.course import LANE, TOP, Course, thrown
from horsesense.live.apps.derby.rules import with_named_board
from horsesense.live.kit.charts import WIDTH, Axis, stroke, verdict
from horsesense.live.kit.controls import Control, group, note, range_field, row
from horsesense.live.kit.film import Film, Value, moved, paced, shown
from horsesense.live.kit.panel import Panel, Params
from horsesense.live.kit.piles import Pile, Piles
from horsesense.live.kit.playing import (
    Games,
    Tally,
    commentary,
    exact_answer,
    exact_box,
    play_buttons,
    start_again,
)

_PAIR = (2, 7)
_FINISH = 290  # how far across the picture the finishing line is
_ROOM = 92  # the height of a pile
_MOST_STEPS = 10  # on the slider


class Run(NamedTuple):
    """A race of all eleven, whose dice go on until both of the pair are home."""

    race: Race
    rolls: list[int]
    times: dict[int, int]  # the roll on which each of the pair got home


def _board(params: Params) -> tuple[int, ...]:
    """The board, stretched or shrunk until horse 2 has so many steps."""
    scale = params["steps"] / params["board"][0]
    return tuple(min(max(round(lane * scale), 1), MAX_STEPS) for lane in params["board"])


def _lanes(params: Params) -> dict[int, int]:
    """The steps that each of the pair must make."""
    board = _board(params)
    return {horse: board[HORSES.index(horse)] for horse in _PAIR}


def _start(params: Params) -> Race:
    return Race(rules=Rules(_board(params), fees=()))


def _player(params: Params) -> Callable[[Random], Run]:
    start = _start(params)
    lanes = _lanes(params)

    def play(random: Random) -> Run:
        race = start.play(random, to_finish=True)
        rolls = list(race.rolls)
        for horse, steps in lanes.items():
            steps_left = steps - rolls.count(horse)
            while steps_left > 0:
                total = roll(random)
                rolls.append(total)
                if total == horse:
                    steps_left -= 1
        times = {horse: _home(rolls, horse, steps) for horse, steps in lanes.items()}
        return Run(race, rolls, times)

    return play


def _home(rolls: list[int], horse: int, steps: int) -> int:
    """The roll on which a horse made its last step."""
    time = 0
    for _ in range(steps):
        time = rolls.index(horse, time) + 1
    return time


def _count(tally: Tally, run: Run) -> None:
    for horse, time in run.times.items():
        tally.count(horse, time)
        if horse == run.race.winner:
            tally.count(f"{horse} won", time)


RUNS = Games(("board", "steps"), _player, _count)


def _news(run: Run, lanes: dict[int, int]) -> Iterator[dict[str, Value]]:
    """What each roll changes in a film: a horse's steps, its time, and the call of the race."""
    made = dict.fromkeys(_PAIR, 0)
    for number, total in enumerate(run.rolls, 1):
        changes: dict[str, Value] = {}
        if total in _PAIR and made[total] < lanes[total]:
            made[total] += 1
            changes[f"steps{total}"] = made[total]
        if run.times.get(total) == number:
            changes[f"time{total}"] = counted(number, "roll")
        if number == len(run.race.rolls):
            won = total in _PAIR
            changes["call"] = f"{total} beat all ten rivals!" if won else "Too slow to win"
        yield changes


def _film(params: Params) -> Film:
    scene: dict[str, Value] = {"a": 0, "b": 0, "rolled": 0, "roll": 0, "detail": ""}
    for horse in _PAIR:
        scene |= {f"steps{horse}": 0, f"time{horse}": ""}
    run = RUNS.latest(params)
    if run is None:
        return Film(**scene, call="Press Play 1")
    film = Film(**scene, call="Against the clock")
    random = Random(len(run.rolls))  # so that a run's dice fall alike whenever it is drawn
    watched = RUNS.tally(params).watched
    beats = zip(run.rolls, paced(len(run.rolls), 3200), _news(run, _lanes(params)), strict=True)
    for number, (total, wait, changes) in enumerate(beats, 1):
        if watched or changes:  # no other roll has a bearing on the ending
            dice = thrown(total, random)
            film.then(wait, roll=number, detail=f"Roll {number}", **dice, **changes)
    film.then(150, rolled=0, call=film.ending["call"] if watched else "The last run")
    return film


@lru_cache(32)
def _chances(alone: Alone, most: int) -> dict[int, float]:
    """The chance of each finishing time, to well beyond the end of an axis of `most` rolls."""
    return {rolls: alone.chance(rolls) for rolls in range(2 * most)}


def _wins(tally: Tally, horse: int) -> int:
    return tally.pile(f"{horse} won").total()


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
    """The finishing times of each of the pair, with those that won a race picked out."""
    tally = RUNS.tally(params)
    runners = [Alone(horse, steps) for horse, steps in _lanes(params).items()]
    most = round(2.5 * max(alone.mean for alone in runners))

    def pile(alone: Alone) -> Pile:
        horse = alone.horse
        won = counted(_wins(tally, horse), "run")
        return Pile(
            horse,
            horse_colour(horse),
            tally.pile(horse),
            alone.mean,
            _chances(alone, most),
            picked=tally.pile(f"{horse} won"),
            note=f"{won} beat all ten rivals" if tally.played else "",
        )

    axis = Axis("Rolls to finish: quicker is to the left", 0, most)
    top = TOP + 2 * LANE + 6
    return Piles(axis, list(map(pile, runners)), top=top, row=_ROOM + 6, room=_ROOM)


def _sweep(piles: Piles) -> Html:
    """A line that crosses the piles as the rolls go by."""
    left = piles.x(0)
    most = piles.axis.high
    line = f"M{left} {piles.top + 16}V{piles.floors[-1]}"
    across = f"min(var(--roll),{most})*{(piles.x(most) - left) / most:.4f}"
    hand = moved(tag("path", d=line, style=stroke("muted", dashed=True)), x=across)
    return shown(hand, when="var(--replaying,0)")


def _picture(params: Params) -> Html:
    film = _film(params)
    lanes = _lanes(params)
    piles = _piles(params)
    course = Course(lanes, _FINISH)
    times = (
        film.says(f"time{horse}", WIDTH - 1, top + 16, font_weight=700, text_anchor="end")
        for horse, top in course.tops.items()
    )
    parts = (
        course.html(film),
        _watch(),
        times,
        _sweep(piles),
        piles.html("{:.0f}".format, revealed=params["exact"]),
    )
    words = (
        f"Horse 2 with {counted(lanes[2], 'step')} and horse 7 with {lanes[7]}, above a pile of "
        "finishing times for each. The times that won a race among all eleven are in green."
    )
    return film.picture(parts, piles.bottom, words, RUNS.tally(params).take)


def _words(params: Params) -> Html:
    tally = RUNS.tally(params)
    run = RUNS.latest(params)
    if run is None:
        return join("We time 2 and 7, while nine rivals run out of sight. Which wins more often?")
    if tally.watched:
        return join(
            f"In run {tally.played:,}, horse 2 took {counted(run.times[2], 'roll')} and horse 7 ",
            f"took {run.times[7]}. The quickest of all eleven took {len(run.race.rolls)}.",
        )
    two = strong(f"{_wins(tally, 2):,}", horse_colour(2))
    seven = strong(f"{_wins(tally, 7):,}", horse_colour(7))
    races = f" of {tally.played:,} races, and horse 7 won "
    return join("Races go to the quickest runs. Horse 2 won ", two, races, seven, ".")


def _view(params: Params) -> Html:
    lanes = _lanes(params)
    win = forecast(_start(params)).win

    def steadiness(horse: int) -> Html:
        alone = Alone(horse, lanes[horse])
        time = f"{alone.mean:.0f} rolls, give or take {percent(alone.deviation / alone.mean, 0)}"
        return join(horse_names([horse]), f", with {counted(alone.steps, 'step')}, takes {time}")

    answer = verdict(
        ("Horse ", steadiness(2), ". Horse ", steadiness(7), ". "),
        f"With no horse scratched, they win {percent(win[2])} and {percent(win[7])} of the races.",
    )
    return exact_answer(params, answer)


def _still(params: Params) -> Html:
    params = RUNS.sampled(params)
    curves = " The curves are exact, and a triangle marks each exact mean."
    return join(_view(params), _picture(params), note(_words(params), curves))


def _layout(params: Params, controls: dict[str, Html], result: Html) -> Html:
    tally = RUNS.tally(params)
    lanes = _lanes(params)
    # The slider stops before any lane would be stretched beyond the limit.
    longest = min(_MOST_STEPS, MAX_STEPS * params["board"][0] // max(params["board"]))
    steps = f"{lanes[2]} and {counted(lanes[7], 'step')}"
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
            Control("board", list(Rules().board), lambda v: list(Rules(v).board)),
            Control(
                "steps",
                Rules().board[0],
                lambda value: whole(value, "steps", 1, MAX_STEPS),
            ),
            exact_box("Show the exact curves"),
        ),
        _view,
        layout=_layout,
        still=_still,
        as_parameters=lambda params: with_named_board({"board": list(_board(params))}),
        follow=_follow,
    )
)
