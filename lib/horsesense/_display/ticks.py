"""Round numbers for an axis."""

import math


def round_step(span: float, steps: float) -> float:
    """1, 2 or 5 times a power of ten, of which at most so many `steps` cover the span."""
    rough = (span or 1) / steps
    power: float = 10 ** math.floor(math.log10(rough))
    return next(m * power for m in (1, 2, 5, 10) if m * power >= rough)


def multiples(step: float, low: float, high: float) -> list[float]:
    """The multiples of a step from `low` to `high`, with any that only rounding puts outside."""
    first = math.ceil(low / step - 1e-9)
    last = math.floor(high / step + 1e-9)
    return [round(each * step, 12) for each in range(first, last + 1)]
