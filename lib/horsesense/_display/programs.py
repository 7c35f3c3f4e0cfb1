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


def _fault(result: object, unit: str) -> str | None:
    """What is wrong with the result of one game."""
    if result is None:
        return "Your function returns nothing so far. Give it a return line, and run this cell."
    if isinstance(result, Real) or getattr(result, "shape", None) == ():  # as NumPy's True has
        value = float(result)  # type: ignore[arg-type]
        if value in (0, 1) if unit == "%" else math.isfinite(value):
            return None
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
    return f"Not yet: {call} stopped{where}. {type(error).__name__}: {error}"[:500].rstrip(": ")


def judge_program(
    play: Callable[..., Any],
    trials: Sequence[tuple[Sequence[object], float]],
    unit: str,
    games: int,
) -> Verdict:
    """In each trial, a pair of arguments and exact mean, its mean must be within noise."""
    varied = False
    for arguments, answer in trials:
        call = f"{getattr(play, '__name__', 'play')}({', '.join(map(repr, arguments))})"
        try:
            inspect.signature(play).bind(*arguments)
        except TypeError:
            return False, f"Not yet: the check calls {call}, so your def line must take those."
        try:
            results = [play(*map(copy, arguments))]
            if not _fault(results[0], unit):  # or one that only prints would do so for every game
                results += [play(*map(copy, arguments)) for _ in range(games - 1)]
        except (Exception, SystemExit) as raised:
            return False, _stopped(call, raised)
        if fault := next(filter(None, (_fault(result, unit) for result in results)), None):
            return False, fault
        seen = Estimate.of(results)
        varied = varied or seen.error > 1e-9
        # A chance's error is known, even if the games came out alike. Rare events get some spare.
        error = math.sqrt(answer * (1 - answer) / games) + 1 / games if unit == "%" else seen.error
        found = f"In {games:,} games, {call} averages {figure_of(seen.mean, unit)}"
        if abs(off := seen.mean - answer) > _ERRORS * error + 1e-9 * abs(answer):
            size = float(f"{abs(off):.2g}")
            gap = f"{100 * size:g} percentage points" if unit == "%" else figure_of(size, unit)
            side = "high" if off > 0 else "low"
            return False, f"Not yet. {found}, about {gap} too {side}. Luck cannot explain that."
    if len(trials) > 1 and not varied:
        return False, "Not yet: that gives the average every time. Play one game, with its luck."
    return True, f"Right. {found}, which is within noise of the exact {figure_of(answer, unit)}."
