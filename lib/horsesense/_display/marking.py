"""How a number that was typed for an exercise is judged."""

import math
import re
from typing import NamedTuple

from horsesense._core.words import dollars

Verdict = tuple[bool, str]  # whether it is right, and what to say

_LONGEST_ANSWER = 200  # characters that are read
_HAIR = 1e-9  # allows for the rounding of floats

_FIGURE = r"(?:\d[\d,.]*|[.,]\d+)(?:e-?\d+)?"
_TYPED = re.compile(
    rf"""
    (?P<before>[a-z $'’]*)                                    # about $
    (?P<top>-?{_FIGURE})[ ]*                                  # 1
    (?:(?:/|in|out[ ]of|of)[ ]*(?P<bottom>{_FIGURE}))?        # in 6
    (?P<after>[a-z $%¢.'’]*)                                  # shots.
    """,
    re.VERBOSE,
)
_WORKING = r".*(?:(?<![<>!])=|[≈~])"  # all up to the last equals sign, as in "0.6 × 0.6 = 0.36"
# These are tried in order, since "no more than" has "more than" in it.
_BOUNDS = {
    r"\b(at most|up to|not? (more|greater|higher) than)\b": "below",
    r"\b(at least|not? (less|fewer|lower) than)\b": "above",
    r">=?|≥|\b((more|greater|higher) than|or (more|higher|above)|above|over)\b": "above",
    r"<=?|≤|\b((less|fewer|lower) than|or (less|fewer|lower|below)|below|under)\b": "below",
}
# Words that make a number another. The rest, such as "about" or "shots", leave it as it is.
# They are looked for in the words around the number, with a # in its place.
_ALTERING = (
    r"n['’]t\b|\b(not|never|cannot|except|wrong)\b",  # deny it
    r"\b(minus|negative|los[est]+)\b",  # change its sign
    r"\b(plus|twice|double|triple|squared|cubed|root|sqrt|half)\b",  # do arithmetic on it
    r"\b((third|quarter|fifth|tenth|dozen|hundred|thousand|million)s?|k)\b",  # scale it
    r"\b((nickel|dime|base)s?|pennies)\b",  # count coins
    r"\b(no|but|in|of|times|than) *\$? *#",  # make it part of a phrase, as in "one in 36"
)
_SPELLINGS_OF_SIGNS = {"%": r"%|per ?cent|\bpct", "¢": r"¢|\bc(ents?)?\b", "$": r"\$|dollar|buck"}
# For each unit, what its question asks for, and the signs that an answer may have.
_UNITS = {
    "%": ("a chance", ["%"]),
    "$": ("money", ["$", "¢"]),
    "points": ("points", ["%"]),
}


class _Typed(NamedTuple):
    """The parts of an answer such as "over 1 in 6". Only the `top` is always there."""

    top: str
    bottom: str
    sign: str  # "%", "¢" or "$"
    bound: str  # "above" or "below"


def figure_of(value: float, unit: str) -> str:
    """An answer as it is written."""
    if unit == "%":
        return f"{100 * value:.3g}%"
    if unit == "points":
        return f"{value:.3g} points"
    if unit == "$":
        return dollars(value)
    return f"{value:,.0f}" if value > 999 else f"{value:,.4g}"


def _readings(figure: str) -> list[float]:
    """The numbers that a figure could be. A comma may mark the thousands or the decimals."""
    figure = figure.rstrip(",.")
    forms = [figure.replace(",", ".")]
    if re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", figure):
        forms.append(figure.replace(",", ""))
    return [float(form) for form in forms if re.fullmatch(r"-?\d*\.?\d+(e-?\d\d?)?", form)]


def _without_bound(text: str) -> tuple[str, str]:
    """The text less any words such as "more than", and the side that those name."""
    for words, side in _BOUNDS.items():
        if re.search(words, text):
            return re.sub(words, " ", text, count=1), side
    return text, ""


def _sign_in(words: str) -> str:
    """The sign of the unit that some words name, or nothing."""
    for sign, spellings in _SPELLINGS_OF_SIGNS.items():
        if re.search(spellings, words):
            return sign
    return ""


def _parsed(text: str) -> _Typed | None:
    """The parts of an answer, or None if it is not one plain number."""
    text = text[:_LONGEST_ANSWER].lower().replace("−", "-").replace("-$", "$-")
    last_step = re.sub(_WORKING, "", text)
    bare, bound = _without_bound(last_step)
    found = _TYPED.fullmatch(bare)
    if not found:
        return None
    words = f"{found['before']} # {found['after']}"
    if any(re.search(altering, words) for altering in _ALTERING):
        return None
    return _Typed(found["top"], found["bottom"] or "", _sign_in(words), bound)


def _values(typed: _Typed, unit: str) -> list[float]:
    """All that the number could mean. A bare 0.9 for a chance is 90%, or else 0.9%."""
    bottoms = _readings(typed.bottom or "1")
    values = [top / bottom for top in _readings(typed.top) for bottom in bottoms if bottom]
    hundredths = [value / 100 for value in values]
    if typed.sign == "¢" or (typed.sign and unit == "%"):
        return hundredths
    if unit == "%" and not typed.bottom:
        return [value for value in values if 0 < value <= 1] + hundredths
    return values


def _near_enough(value: float, answer: float, unit: str) -> bool:
    """Whether a value is the answer: money to the cent, a count exactly, and others as rounded."""
    if unit == "$":
        return abs(value - answer) <= 0.005 + _HAIR
    if isinstance(answer, int) or not answer:
        return abs(value - answer) < _HAIR
    second_figure = 10.0 ** (math.floor(math.log10(abs(answer))) - 1)  # what 1 is worth there
    has_two_figures = math.isclose(value / second_figure, round(value / second_figure))
    allowed = second_figure * (0.5 if has_two_figures else 0.1)
    return abs(value - answer) <= allowed * (1 + _HAIR)


def _likeliest(values: list[float], answer: float) -> float:
    """The reading that is nearest to the answer, in proportion to their size."""
    return min(values, key=lambda value: abs(value - answer) / (abs(value) + abs(answer) or 1))


def _compared(value: float, answer: float, unit: str) -> Verdict:
    """The verdict on a value, which says which way a wrong one is out."""
    if _near_enough(value, answer, unit):
        return True, f"Right: it is {figure_of(answer, unit)}."
    near = "a little " if abs(value - answer) < 0.1 * abs(answer) else ""
    way = "high" if value > answer else "low"
    return False, f"Not yet: {figure_of(value, unit)} is {near}too {way}."


def _not_a_number(text: str) -> Verdict:
    has_arithmetic = re.search(r"\d.*[-+*^×√(]", text)
    advice = "Work it out, and type one" if has_arithmetic else "Type one"
    return False, f"“{text[:40]}” is not a number. {advice}, such as 12.5, 40% or 1/6."


def judge_number(text: str, answer: float, unit: str, side: str = "") -> Verdict:
    """Mark a typed number.

    It must be the answer to two significant figures, or be at most 1 out in the third.

    Where the answer is a threshold, `side` says whether the question is about what lies "above"
    or "below" it.
    """
    typed = _parsed(text)
    values = _values(typed, unit) if typed else []
    if not typed or not values:
        return _not_a_number(text)
    wanted, allowed_signs = _UNITS.get(unit, ("a plain number", []))
    if typed.sign and typed.sign not in allowed_signs:
        given = "a percentage" if typed.sign == "%" else "money"
        return False, f"Not yet: that is {given}, and the question asks for {wanted}."
    if side and typed.bound and typed.bound != side:
        return False, f"Not yet: think again about whether it is {typed.bound} that number."
    value = _likeliest(values, answer)
    # In "1 in 45" it is the 45 that was rounded, so that is what must be near enough.
    one_in_so_many = unit == "%" and typed.top == "1" and typed.bottom
    if one_in_so_many and answer and _near_enough(1 / value, 1 / answer, ""):
        value = answer
    right, said = _compared(value, answer, unit)
    if len(values) > 1:
        said += f" Your {typed.top} was read as {figure_of(value, unit)}."
    return right, said
