"""Chances that were counted, and what a short record can be trusted to mean."""

from collections.abc import Iterable
from dataclasses import replace

from horsesense.horse.shot import Shot, shots_of


def tempered(p: float, tries: int | None) -> float:
    """One chance, as `cautious` takes it."""
    if tries and p in (0, 1):
        return (p * tries + 1) / (tries + 2)
    return p


def cautious(shots: Iterable[Shot]) -> tuple[Shot, ...]:
    """The shots, with one make and one miss added to any record of all makes or all misses.

    Taken as it stands, such a record would make a shot a certainty. The counts are kept.

    Examples
    --------
    >>> cautious([Shot("layup", 1, 0.5, tries1=8, tries2=8)])
    (Shot(name='layup', p1=0.9, p2=0.5, paint=False, tries1=8, tries2=8),)
    """
    return tuple(
        replace(s, p1=tempered(s.p1, s.tries1), p2=tempered(s.p2, s.tries2))
        for s in shots_of(shots)
    )


def as_counts(shots: Iterable[Shot], tries: int = 20) -> tuple[Shot, ...]:
    """The shots, as if each chance that was not counted had come from so many tries.

    Examples
    --------
    >>> as_counts([Shot("layup", 0.9, 0.5, tries1=10)])
    (Shot(name='layup', p1=0.9, p2=0.5, paint=False, tries1=10, tries2=20),)
    """
    return tuple(
        replace(s, tries1=s.tries1 or tries, tries2=s.tries2 or tries) for s in shots_of(shots)
    )


def makes(p: float, tries: int) -> float:
    """The makes behind a chance, whether or not it is `cautious`."""
    if p == tempered(1, tries):
        return tries
    if p == tempered(0, tries):
        return 0
    return p * tries


def has_counts(shots: Iterable[Shot]) -> bool:
    """Whether any chance was counted."""
    return any(shot.tries1 or shot.tries2 for shot in shots)
