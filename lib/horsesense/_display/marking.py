"""How a number that was typed for an exercise is judged."""

import math
import re

from horsesense._core.words import dollars

Verdict = tuple[bool, str]  # whether it is right, and what to say

_FIGURE = r"(?:\d[\d,.]*|[.,]\d+)(?:e-?\d+)?"
_TYPED = re.compile(
    rf"(?P<before>[a-z $'’]*)(?P<top>-?{_FIGURE}) *"
    rf"(?:(?:/|in|out of|of) *(?P<bottom>{_FIGURE}))?(?P<after>[a-z $%¢.'’]*)"
)
_WORKING = r".*(?:(?<![<>!])=|[≈~])"  # as in "0.6 × 0.6 = 0.36"
_BOUNDS = {
    r"\b(at most|up to|not? (more|greater|higher) than)\b": "below",
    r"\b(at least|not? (less|fewer|lower) than)\b": "above",
    r">=?|≥|\b((more|greater|higher) than|or (more|higher|above)|above|over)\b": "above",
    r"<=?|≤|\b((less|fewer|lower) than|or (less|fewer|lower|below)|below|under)\b": "below",
}
# Other words, such as "about" or "shots", leave a number as it is. These make it another.
_ALTERING = re.compile(
    r"n['’]t\b|\b(not|never|cannot|except|wrong|minus|negative|los[est]+|plus|twice|double|triple"
    r"|squared|cubed|root|sqrt|half|(third|quarter|fifth|tenth|dozen|hundred|thousand|million)s?"
    r"|k|(nickel|dime|base)s?|pennies)\b|\b(no|but|in|of|times|than) *\$? *#"
)
_SIGNS = {"%": r"%|per ?cent|\bpct", "¢": r"¢|\bc(ents?)?\b", "$": r"\$|dollar|buck"}
_UNITS = {"%": ("a chance", "%"), "$": ("money", "$¢"), "points": ("points", "%")}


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
    """A comma may mark the thousands or the decimals."""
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


def _values(found: re.Match[str], sign: str, unit: str) -> list[float]:
    """All that the number could mean. A bare 0.9 for a chance is 90%, or else 0.9%."""
    bottoms = _readings(found["bottom"] or "1")
    values = [top / bottom for top in _readings(found["top"]) for bottom in bottoms if bottom]
    hundredths = [value / 100 for value in values]
    if sign == "¢" or (sign and unit == "%"):
        return hundredths
    if unit == "%" and not found["bottom"]:
        return [value for value in values if 0 < value <= 1] + hundredths
    return values


def _near_enough(value: float, answer: float, unit: str) -> bool:
    if unit == "$":
        return abs(value - answer) <= 0.005 + 1e-9
    if isinstance(answer, int) or not answer:
        return abs(value - answer) < 1e-9
    second = 10.0 ** (math.floor(math.log10(abs(answer))) - 1)  # the second significant figure
    rounded = math.isclose(value / second, round(value / second))
    return abs(value - answer) <= second * (0.5 if rounded else 0.1) * (1 + 1e-9)


def _likeliest(values: list[float], answer: float) -> float:
    """The reading that is nearest to the answer, in proportion to their size."""
    return min(values, key=lambda value: abs(value - answer) / (abs(value) + abs(answer) or 1))


def _compared(value: float, answer: float, unit: str) -> Verdict:
    if _near_enough(value, answer, unit):
        return True, f"Right: it is {figure_of(answer, unit)}."
    near = "a little " if abs(value - answer) < 0.1 * abs(answer) else ""
    way = "high" if value > answer else "low"
    return False, f"Not yet: {figure_of(value, unit)} is {near}too {way}."


def _not_a_number(text: str) -> Verdict:
    advice = "Work it out, and type one" if re.search(r"\d.*[-+*^×√(]", text) else "Type one"
    return False, f"“{text[:40]}” is not a number. {advice}, such as 12.5, 40% or 1/6."


def judge_number(text: str, answer: float, unit: str, side: str = "") -> Verdict:
    """It must be the answer to two significant figures, or be at most 1 out in the third.

    Where the answer is a threshold, `side` says whether the question is about what lies "above"
    or "below" it.
    """
    last_step = re.sub(_WORKING, "", text[:200].lower().replace("−", "-").replace("-$", "$-"))
    bare, bound = _without_bound(last_step)
    found = _TYPED.fullmatch(bare)
    if not found or _ALTERING.search(words := f"{found['before']} # {found['after']}"):
        return _not_a_number(text)
    sign = next((sign for sign, spelt in _SIGNS.items() if re.search(spelt, words)), "")
    if not (values := _values(found, sign, unit)):
        return _not_a_number(text)
    wanted, allowed = _UNITS.get(unit, ("a plain number", ""))
    if sign not in allowed:
        given = "a percentage" if sign == "%" else "money"
        return False, f"Not yet: that is {given}, and the question asks for {wanted}."
    if side and bound and bound != side:
        return False, f"Not yet: think again about whether it is {bound} that number."
    value = _likeliest(values, answer)
    one_in_so_many = unit == "%" and found["top"] == "1" and found["bottom"] and answer
    if one_in_so_many and _near_enough(1 / value, 1 / answer, ""):  # it is the 45 that was rounded
        value = answer
    right, said = _compared(value, answer, unit)
    if len(values) > 1:
        said += f" Your {found['top']} was read as {figure_of(value, unit)}."
    return right, said
