"""Results that say what they mean, and whose rows can be had as plain columns."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from horsesense._core.estimate import Estimate
from horsesense._display.markup import Html, table, tag
from horsesense._display.output import plain_text

Sheet = tuple[Sequence[object], Iterable[Sequence[object]]]  # a header, and rows
Columns = dict[str, Any]  # each is a list or an array

_MOST_ROWS = 200  # that are shown whole
_FIRST_ROWS = 20  # that are shown of a longer table

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


def columns_of(names: Sequence[str], rows: Iterable[Sequence[object]]) -> Columns:
    """Rows as columns. One of estimates becomes two: their means, and their standard errors."""
    columns: Columns = {}
    rows = list(rows)
    for place, name in enumerate(names):
        cells: list[Any] = [row[place] for row in rows]
        if cells and isinstance(cells[0], Estimate):
            columns[name] = [cell.mean for cell in cells]
            columns[f"{name}_error"] = [cell.error for cell in cells]
        else:
            columns[name] = cells
    return columns


def _shown(sentence: object, sheet: Sheet | None) -> Html:
    """A sentence above a table. Either may be missing."""
    said = tag("p", sentence) if sentence else None
    return tag("div", said, table(*sheet) if sheet else None, class_="hs")


class Facts(NamedTuple):
    """What an answer stores: a `headline` for an index of reports, and `results` for programs."""

    headline: Mapping[str, str]
    results: Mapping[str, float | str | None]


class Described:
    """A base for whatever shows itself as a sentence and a table.

    Its sentence is the one wording of the answer: for a notebook, the command, a panel and a
    chapter.
    """

    def _sentence(self) -> Html:
        return Html()

    def _sheet(self) -> Sheet | None:
        return None

    def _facts(self) -> Facts:
        return Facts({}, {})

    def _repr_html_(self) -> str:
        return _shown(self._sentence(), self._sheet())


class Result(Described):
    """A base for results. A dataclass that uses it needs ``repr=False``.

    Its summary is for a prompt, and for lists of results.
    """

    def _summary(self) -> str:
        raise NotImplementedError

    def __str__(self) -> str:
        return plain_text(self._sentence())

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._summary()}>"


def sentence_of(result: Described) -> Html:
    """A result's sentence, with its answer in bold."""
    return result._sentence()  # noqa: SLF001


def sheet_of(result: Described) -> Sheet:
    """A result's table."""
    return result._sheet() or ((), ())  # noqa: SLF001


def facts_of(answer: object) -> Facts:
    """The facts of a result, or of the results in a list. Words have none."""
    headline: dict[str, str] = {}
    results: dict[str, float | str | None] = {}
    parts = answer if type(answer) is list else [answer]  # a `Rows` is a list, but one result
    for part in parts:
        if isinstance(part, Described):
            facts = part._facts()  # noqa: SLF001
            headline |= facts.headline
            results |= facts.results
    return Facts(headline, results)


def storable(value: float | str | None) -> float | str | None:
    """A result as JSON can hold it, with None for what is infinite."""
    if value is None or isinstance(value, int | str):
        return value
    return float(value) if math.isfinite(value) else None


class Figures(dict[_Key, _Value]):
    """A dictionary of figures that shows as a table.

    `names` are those of its two columns, `titles` head them, and `written` words a figure.
    """

    def __init__(
        self,
        figures: Mapping[_Key, _Value],
        names: tuple[str, str] = ("key", "value"),
        titles: tuple[str, str] = ("Key", "Value"),
        written: Callable[[Any], str] = str,
    ) -> None:
        super().__init__(figures)
        self._names = names
        self._titles = titles
        self._written = written

    def _rows(self) -> Iterable[tuple[object, _Value]]:
        return self.items()

    def columns(self) -> Columns:
        """The keys and the figures, as ``pandas.DataFrame`` takes them."""
        return columns_of(self._names, self._rows())

    def _repr_html_(self) -> str:
        rows = ((key, self._written(figure)) for key, figure in self._rows())
        if len(self) <= _MOST_ROWS:
            return _shown("", (self._titles, rows))
        said = f"These are the first {_FIRST_ROWS} of {len(self):,} rows."
        return _shown(said, (self._titles, islice(rows, _FIRST_ROWS)))


class Rows(Described, list[_Value]):
    """A base for lists that show as a table."""

    def _repr_html_(self) -> str:
        if not self:
            return _shown("There are none.", None)
        return super()._repr_html_()
