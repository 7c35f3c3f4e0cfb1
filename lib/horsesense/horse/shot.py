"""A shot, and the ways to give shots and to find them: by name, and as columns."""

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

MAX_TRIES = 10**9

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
                settle(self, **{field: whole(tries, "the number of attempts", 1, MAX_TRIES)})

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
    by_name = {shot.name.casefold(): shot for shot in shots}
    found = by_name.get(name.strip().casefold())
    if found is None:
        known = [shot.name for shot in by_name.values()]
        hint = nearest(name, known) if known else "there are none"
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


_REQUIRED = ("name", "p1", "p2")
_FIELDS = [field.name for field in fields(Shot)]
_OTHER_TITLES = {"shot": "name", "you": "p1", "rival": "p2"}
_EMPTY_CELLS = ("None", "nan", "<NA>", "")  # as Python, NumPy and pandas print them


def shots_of(given: Any) -> tuple[Shot, ...]:
    """Shots from a list of them, or from a DataFrame or a dict whose columns are their fields."""
    titles = list(given.keys()) if hasattr(given, "keys") else []
    if not titles or isinstance(titles[0], Shot):
        return several(given, "shots", Shot)
    columns = _columns_by_field(given, titles)
    check_aligned(columns)
    cells = [
        several(column.values() if isinstance(column, Mapping) else column, name)
        for name, column in columns.items()
    ]
    lengths = [len(column) for column in cells]
    if len(set(lengths)) > 1:
        raise InputError(f"the columns differ in length: {listed(lengths)}")
    rows = zip(*cells, strict=True)
    return tuple(_shot_in(dict(zip(columns, row, strict=True))) for row in rows)


def _columns_by_field(table: Any, titles: list[Any]) -> dict[str, Any]:
    """The columns of a table that hold fields of `Shot`, by the names of those fields."""
    columns: dict[str, Any] = {}
    for title in titles:
        word = str(title).strip().lower()
        name = _OTHER_TITLES.get(word, word)
        # To pass over a column such as "in paint" would silently change the answer.
        is_near_miss = name not in _FIELDS and ("paint" in name or "tries" in name)
        if name in columns or is_near_miss:
            raise InputError(
                f'the column "{title}" is unclear; drop it, or {nearest(name, _FIELDS)}'
            )
        if name in _FIELDS:
            columns[name] = table[title]
    if missing := [name for name in _REQUIRED if name not in columns]:
        raise InputError(
            f"shots need the columns name, p1 and p2, and {listed(titles)} lack {listed(missing)}; "
            "rename them, and use reset_index() if the names are an index"
        )
    return columns


def _shot_in(row: dict[str, Any]) -> Shot:
    """One row's shot. An optional field whose cell is empty keeps its default."""
    given = {
        name: cell
        for name, cell in row.items()
        if name in _REQUIRED or str(cell) not in _EMPTY_CELLS
    }
    try:
        return Shot(**given)
    except InputError as error:
        raise InputError(f'the shot "{row["name"]}": {error}') from None


def shot_columns(shots: Iterable[Shot]) -> Columns:
    """Shots as a dict of columns, which `shots_of` reads back."""
    return columns_of(["shot", *_FIELDS[1:]], map(astuple, shots))
