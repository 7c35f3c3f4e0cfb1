"""A shot, and the ways to give shots and to find them: by name, and as columns."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass, fields
from typing import Any, TypeVar

from horsesense._core.checks import (
    InputError,
    chance,
    check_aligned,
    flag,
    label,
    nearest,
    of_kind,
    several,
    whole,
)
from horsesense._core.frozen import settle
from horsesense._core.words import listed, percent
from horsesense._display.results import Columns, Figures, columns_of

_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Shot:
    """A shot, and each player's chance of making it.

    Attributes
    ----------
    name : str
    p1, p2 : float
        The chances of players 1 and 2.
    paint : bool
        Whether it is taken from the paint, close to the basket.
    tries1, tries2 : int or None
        How many attempts each chance was counted from, if it was counted.
    """

    name: str
    p1: float
    p2: float
    paint: bool = False
    tries1: int | None = None
    tries2: int | None = None

    def __post_init__(self) -> None:
        settle(
            self,
            name=label(self.name, "a shot's name"),
            p1=chance(self.p1, "p1"),
            p2=chance(self.p2, "p2"),
            paint=flag(self.paint, "paint"),
        )
        for field in ("tries1", "tries2"):
            if (tries := getattr(self, field)) is not None:
                settle(self, **{field: whole(tries, "the number of attempts", 1, 10**9)})

    def chances(self, caller: int) -> tuple[float, float]:
        """The caller's chance, then the other player's."""
        return (self.p1, self.p2) if caller == 1 else (self.p2, self.p1)


class UnknownShot(InputError, KeyError):
    """A name that no shot has. It is what a dictionary would raise, too."""

    __str__ = InputError.__str__


def named(shots: Iterable[Shot], wanted: Shot | str, where: str = "") -> Shot:
    """The one of some shots that has this name, in any letter case."""
    name = wanted.name if isinstance(wanted, Shot) else wanted
    of_kind(name, str, "a shot or its name", 'a name such as "layup"')
    names = {shot.name.casefold(): shot for shot in shots}
    if (found := names.get(name.strip().casefold())) is None:
        hint = nearest(name, (shot.name for shot in names.values())) if names else "there are none"
        raise UnknownShot(f'there is no shot called "{name}"{where}; {hint}')
    return found


class ByShot(Figures[Shot, _Value]):
    """A figure for each of some shots, which is found by the shot or by its name."""

    def __missing__(self, shot: Shot | str) -> _Value:
        if isinstance(shot, Shot):
            raise KeyError(shot)
        return self[named(self, shot, " among those that may be called")]

    def __contains__(self, shot: object) -> bool:
        if isinstance(shot, str):
            return shot.strip().casefold() in (each.name.casefold() for each in self)
        return super().__contains__(shot)

    def get(self, shot: Any, default: Any = None, /) -> Any:
        return self[shot] if shot in self else default  # noqa: SIM401

    def for_shots(self, shots: Iterable[Shot]) -> "ByShot[_Value]":
        """The same figures, each under whichever of these shots has its name."""
        given = {shot.name: shot for shot in shots}
        figures = {given[shot.name]: figure for shot, figure in self.items()}
        return ByShot(figures, self._names, self._titles, self._written)

    def _rows(self) -> Iterable[tuple[object, _Value]]:
        return ((shot.name, figure) for shot, figure in self.items())


def by_shot(chances: Mapping[Shot, _Value], name: str, title: str) -> ByShot[_Value]:
    """Chances by shot, with the name of their column and the title of their table."""
    return ByShot(chances, ("shot", name), ("Shot", title), percent)


_FIELDS = [field.name for field in fields(Shot)]
_TITLES = {"shot": "name", "you": "p1", "rival": "p2"}


def shots_of(given: Any) -> tuple[Shot, ...]:
    """Shots from a list of them, or from a DataFrame or a dict whose columns are their fields."""
    titles = list(given.keys()) if hasattr(given, "keys") else []
    if not titles or isinstance(titles[0], Shot):
        return several(given, "shots", Shot)
    columns: dict[str, Any] = {}
    for title in titles:
        name = _TITLES.get(word := str(title).strip().lower(), word)
        if name in columns or (name not in _FIELDS and re.search("paint|tries", name)):
            raise InputError(
                f'the column "{title}" is unclear; drop it, or {nearest(name, _FIELDS)}'
            )
        if name in _FIELDS:
            columns[name] = given[title]
    if missing := [name for name in _FIELDS[:3] if name not in columns]:
        raise InputError(
            f"shots need the columns name, p1 and p2, and {listed(titles)} lack {listed(missing)}; "
            "rename them, and use reset_index() if the names are an index"
        )
    check_aligned(columns)
    cells = [
        several(column.values() if isinstance(column, Mapping) else column, name)
        for name, column in columns.items()
    ]
    if len(set(map(len, cells))) > 1:
        raise InputError(f"the columns differ in length: {listed(map(len, cells))}")
    return tuple(_shot_in(dict(zip(columns, row, strict=True))) for row in zip(*cells, strict=True))


def _shot_in(row: dict[str, Any]) -> Shot:
    """One row's shot. An empty cell that is optional is not given."""
    empty = {name for name in _FIELDS[3:] if str(row.get(name)) in ("None", "nan", "<NA>", "")}
    try:
        return Shot(**{name: cell for name, cell in row.items() if name not in empty})
    except InputError as error:
        raise InputError(f'the shot "{row["name"]}": {error}') from None


def shot_columns(shots: Iterable[Shot]) -> Columns:
    """What `shots_of` takes."""
    return columns_of(["shot", *_FIELDS[1:]], map(astuple, shots))
