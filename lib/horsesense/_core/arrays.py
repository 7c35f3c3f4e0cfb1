"""Let one formula take floats or arrays, without making NumPy a requirement."""

import math
from collections.abc import Callable
from typing import Any

from horsesense._core.checks import InputError, check_aligned


def _scalar(*values: Any) -> bool:
    """Whether each of these is a single number or text, and none is an array or a list."""
    return all(isinstance(value, str) or not hasattr(value, "__len__") for value in values)


def _numpy() -> Any:
    import numpy

    return numpy


def elementwise(formula: Callable[[Any], float], value: Any) -> Any:
    """Apply `formula` to a number, or to the elements of an array one by one, which is slow."""
    if _scalar(value):
        return formula(value)
    return _numpy().vectorize(formula, otypes=[float])(value)


def checked(check: Callable[..., float], value: Any, *details: Any) -> Any:
    """A float or an array of floats that passes a check on its range."""
    if _scalar(value):
        return check(value, *details)
    array = _numpy().asarray(value)
    if array.dtype.kind not in "fiu":  # text such as "60%", or something to refuse
        return elementwise(lambda each: check(each, *details), array)
    if array.size:
        # Its extremes stand for the whole array. If it has a NaN, then both are NaN.
        check(array.min(), *details)
        check(array.max(), *details)
    return array.astype(float, copy=False)


def check_shapes(**values: Any) -> None:
    """Refuse arrays that do not go together."""
    if _scalar(*values.values()):
        return
    check_aligned(values)
    shapes = {name: _numpy().shape(value) for name, value in values.items()}
    try:
        _numpy().broadcast_shapes(*shapes.values())
    except ValueError:
        found = " and ".join(f"{name} has the shape {shape}" for name, shape in shapes.items())
        last = list(values)[-1]
        raise InputError(f"{found}; for every pairing, pass {last} as {last}[:, None]") from None


def quotient(top: Any, bottom: Any, otherwise: float = math.inf) -> Any:
    """``top / bottom``, and `otherwise` wherever `bottom` is 0."""
    if _scalar(top, bottom):
        return top / bottom if bottom else otherwise
    with _numpy().errstate(all="ignore"):
        return _numpy().where(bottom, top / bottom, otherwise)


def clipped(value: Any, low: float, high: float) -> Any:
    """The nearest value within a range."""
    return min(max(value, low), high) if _scalar(value) else value.clip(low, high)


def rounded(value: Any, digits: int) -> Any:
    """A value rounded to so many decimals."""
    return round(value, digits) if _scalar(value) else value.round(digits)


def chosen(condition: Any, if_so: Any, if_not: Any) -> Any:
    """One value wherever the condition holds, and the other elsewhere."""
    if _scalar(condition, if_so, if_not):
        return if_so if condition else if_not
    return _numpy().where(condition, if_so, if_not)


def sqrt(value: Any) -> Any:
    """The square root."""
    return math.sqrt(value) if _scalar(value) else _numpy().sqrt(value)


def exp(value: Any) -> Any:
    """The exponential."""
    return math.exp(value) if _scalar(value) else _numpy().exp(value)
