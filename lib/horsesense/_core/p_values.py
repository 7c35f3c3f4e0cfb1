"""The p-value of a result among simulated ones, and how it is written."""

from horsesense._core.words import percent

#: By custom, a p-value of this or less counts as evidence against a model.
EVIDENCE = 0.05


def p_value(as_far: int, simulated: int) -> float:
    """The share of results that are at least as far out as ours. Ours counts too, so it is never 0.

    >>> p_value(2, 999)
    0.003
    """
    return (as_far + 1) / (simulated + 1)


def written(p: float) -> str:
    """A p-value as a percentage, which is never rounded onto the other side of its verdict.

    >>> written(0.008), written(0.05), written(0.0502)
    ('0.8%', '5.0%', 'just over 5%')
    """
    if p > EVIDENCE and percent(p) == percent(EVIDENCE):
        return f"just over {EVIDENCE:.0%}"
    return percent(p)
