"""How a program that was written for an exercise is judged."""

import inspect
import math
import traceback
from collections.abc import Callable, Sequence
from copy import copy
from numbers import Real
from typing import Any

from horsesense._core.estimate import Estimate
from horsesense._display.marking import Verdict, figure_of

_ERRORS = 5  # a right program is this many standard errors out less than once in a million runs
_HAIR = 1e-9  # allows for the rounding of floats
_LONGEST_MESSAGE = 500  # characters


def _is_usable(result: Any, unit: str) -> bool:
    """Whether the result of one game can be averaged. For a chance it must be a yes or a no."""
    is_numpy_scalar = getattr(result, "shape", None) == ()  # NumPy's True is not a Real
    if not (isinstance(result, Real) or is_numpy_scalar):
        return False
    value = float(result)
    return value in (0, 1) if unit == "%" else math.isfinite(value)


def _fault(result: object, unit: str) -> str:
    """What a student is told of a result that cannot be used."""
    if result is None:
        return "Your function returns nothing so far. Give it a return line, and run this cell."
    wanted = "True or False" if unit == "%" else "a number"
    return (
        f"Not yet: your function returned {repr(result)[:40]}, and one game should give {wanted}."
    )


def _stopped(call: str, error: BaseException) -> str:
    """The error, with the last line that the student's own cell had reached."""
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if frame.filename != __file__]
    in_cell = [frame for frame in theirs if frame.filename == theirs[0].filename]
    where = f" at line {in_cell[-1].lineno}, “{in_cell[-1].line}”" if in_cell else ""
    said = f"Not yet: {call} stopped{where}. {type(error).__name__}: {error}"
    return said[:_LONGEST_MESSAGE].rstrip(": ")  # an error may have no message after its colon


def _takes(play: Callable[..., Any], arguments: Sequence[object]) -> bool:
    """Whether a function's def line allows these arguments."""
    try:
        inspect.signature(play).bind(*arguments)
    except TypeError:
        return False
    return True


def _results(
    play: Callable[..., Any], arguments: Sequence[object], unit: str, games: int
) -> list[Any]:
    """What each game returns. Each has its own copy of the arguments, since it may change them."""
    first = play(*map(copy, arguments))
    if not _is_usable(first, unit):  # stop, or a function that only prints does so for every game
        return [first]
    return [first] + [play(*map(copy, arguments)) for _ in range(games - 1)]


def _allowed_gap(seen: Estimate, answer: float, unit: str) -> float:
    """How far from the answer luck can put the mean of a right program."""
    error = seen.error
    if unit == "%":
        # A chance's error is known, even if the games came out alike. Rare events get some spare.
        error = math.sqrt(answer * (1 - answer) / seen.games) + 1 / seen.games
    return _ERRORS * error + _HAIR * abs(answer)


def _gap_in_words(gap: float, unit: str) -> str:
    """How far out a mean is, to two significant figures, and which way."""
    size = float(f"{abs(gap):.2g}")
    figure = f"{100 * size:g} percentage points" if unit == "%" else figure_of(size, unit)
    side = "high" if gap > 0 else "low"
    return f"about {figure} too {side}"


def judge_program(
    play: Callable[..., Any],
    trials: Sequence[tuple[Sequence[object], float]],
    unit: str,
    games: int,
) -> Verdict:
    """Mark a function that plays one game.

    Each trial is a pair of arguments and an exact mean, and the function's own mean over so many
    `games` must be within noise of that.
    """
    varied = False
    for arguments, answer in trials:
        call = f"{getattr(play, '__name__', 'play')}({', '.join(map(repr, arguments))})"
        if not _takes(play, arguments):
            return False, f"Not yet: the check calls {call}, so your def line must take those."
        try:
            results = _results(play, arguments, unit, games)
        except (Exception, SystemExit) as raised:
            return False, _stopped(call, raised)
        unusable = [result for result in results if not _is_usable(result, unit)]
        if unusable:
            return False, _fault(unusable[0], unit)
        seen = Estimate.of(results)
        varied = varied or seen.error > _HAIR
        found = f"In {games:,} games, {call} averages {figure_of(seen.mean, unit)}"
        gap = seen.mean - answer
        if abs(gap) > _allowed_gap(seen, answer, unit):
            return False, f"Not yet. {found}, {_gap_in_words(gap, unit)}. Luck cannot explain that."
    if len(trials) > 1 and not varied:
        return False, "Not yet: that gives the average every time. Play one game, with its luck."
    return True, f"Right. {found}, which is within noise of the exact {figure_of(answer, unit)}."
