"""How an answer to an exercise is judged."""

import inspect
import math
import re
from collections.abc import Callable, Sequence
from copy import copy
from numbers import Real
from typing import Any

from horsesense._core.estimate import Estimate

Verdict = tuple[bool, str]  # whether it is right, and what to say

_ERRORS = 5  # a right program is this many standard errors out less than once in a million runs
_FIGURE = r"(?:\d[\d,.]*|[.,]\d+)(?:e-?\d+)?"
_TYPED = re.compile(
    rf"(?:.*[=≈~])?(?P<before>[a-z $]*)(?P<top>-?{_FIGURE}) *"
    rf"(?:(?:/|in|out of|of) *(?P<bottom>{_FIGURE}))?(?P<after>[a-z $%¢.]*)"
)
_SIGNS = {"%": r"%|per ?cent|\bpct", "¢": r"¢|\bc(ents?)?\b", "$": r"\$|dollar|buck"}
_UNITS = {"%": ("a chance", "%"), "$": ("money", "$¢"), "points": ("points", "%")}


def figure_of(value: float, unit: str) -> str:
    """An answer as it is written."""
    if unit == "%":
        return f"{100 * value:.3g}%"
    if unit == "points":
        return f"{value:.3g} points"
    return f"${value:,.2f}" if unit == "$" else f"{value:,.0f}" if value > 999 else f"{value:,.4g}"


def _readings(figure: str) -> list[float]:
    """A comma may mark the thousands or the decimals."""
    figure = figure.rstrip(",.")
    grouped = re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", figure)
    forms = [figure.replace(",", "")] * bool(grouped) + [figure.replace(",", ".")]
    return [float(form) for form in forms if re.fullmatch(r"-?\d*\.?\d+(e-?\d\d?)?", form)]


def _near_enough(value: float, answer: float, unit: str) -> bool:
    if unit == "$" or isinstance(answer, int) or not answer:
        return abs(value - answer) < (0.0099 if unit == "$" else 1e-9)
    second = 10.0 ** (math.floor(math.log10(abs(answer))) - 1)  # the second significant figure
    rounded = math.isclose(value / second, round(value / second))
    return abs(value - answer) <= second * (0.5 if rounded else 0.1) * (1 + 1e-9)


def judge_number(typed: object, answer: float, unit: str) -> Verdict:
    """It must be the answer to two significant figures, or be at most 1 out in the third."""
    text = " ".join(str("" if typed is None else typed).split())
    if not text:
        return False, "Type your answer first."
    found = _TYPED.fullmatch(text[:80].lower().replace("−", "-"))
    tops, bottoms = (_readings(found[n] or "1") if found else [] for n in ("top", "bottom"))
    values = [top / bottom for top in tops for bottom in bottoms if bottom]
    if not found or not values:
        advice = "Work it out, and type one" if re.search(r"\d.*[-+*^×√(]", text) else "Type one"
        return False, f"“{text[:40]}” is not a number. {advice}, such as 12.5, 40% or 1/6."
    words = f"{found['before']} {found['after']}"
    sign = next((sign for sign, spelt in _SIGNS.items() if re.search(spelt, words)), "")
    wanted, allowed = _UNITS.get(unit, ("a plain number", ""))
    if sign not in allowed:
        given = "a percentage" if sign == "%" else "money"
        return False, f"Not yet: that is {given}, and the question asks for {wanted}."
    hundredths = sign == "¢" or (unit == "%" and (sign or (values[-1] > 1 and not found["bottom"])))
    value = min((v / 100 if hundredths else v for v in values), key=lambda v: abs(v - answer))
    if _near_enough(value, answer, unit):
        return True, f"Right: it is {figure_of(answer, unit)}."
    near = "a little " if abs(value - answer) < 0.1 * abs(answer) else ""
    side = "high" if value > answer else "low"
    return False, f"Not yet: {figure_of(value, unit)} is {near}too {side}."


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
        results = [play(*map(copy, arguments)) for _ in range(games)]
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
