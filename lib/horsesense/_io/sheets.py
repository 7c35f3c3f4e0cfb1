"""From bytes or pasted text to rows of cells, and from rows back to a CSV file."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import dropwhile
from operator import not_
from typing import NamedTuple

from horsesense._core.checks import InputError, refusal
from horsesense._io.cells import (
    DATE,
    Cells,
    Row,
    comma_list,
    filled,
    is_figure,
    is_summary,
    same_name,
)
from horsesense._io.files import decode
from horsesense._io.questions import Question, few
from horsesense._io.workbooks import is_workbook, workbook_cells

MAX_CELLS = 10_000_000
_NOT_TEXT = re.compile(rf"(?i)\s*['=+@-]|(\d[\d.,:/e-]*%?|{DATE}|true|false)$")
_GAP = re.compile(r"(?<=[^\s,;|]) {2,}(?=[^\s,;|])")  # between columns that are lined up
# Lines that only shape a page: rules, Markdown's fences, Excel's "sep=;", and idle check boxes.
_DECORATION = re.compile(r"(?i)[-:=_*]*|```\w*|sep=.?|false")


class Sheet(NamedTuple):
    """The rows that hold anything. Only a workbook's sheets have names."""

    name: str
    rows: list[Row]


class Contents(NamedTuple):
    """What a file holds. `aside` names what is left out, and grows as the reading goes on."""

    sheets: list[Sheet]
    aside: list[str]
    separator: str = "\t"
    encoding: str = ""


@lru_cache(maxsize=4096)  # which also makes the repeats of a word share their memory
def _tidy(cell: str) -> str:
    if not cell.isprintable():
        cell = re.sub(r"\s*[\t\n\r]\s*", " ", cell).strip().strip("\u200b\ufeff")
    cell = cell.strip()
    # '9/10 and ="9/10" are how people keep a spreadsheet from making a date.
    if cell.startswith("'") and (_NOT_TEXT.match(cell[1:]) or is_figure(cell[1:])):
        return cell[1:]
    if cell.startswith('="') and cell.endswith('"'):
        return cell[2:-1]
    return cell


@lru_cache(maxsize=4096)  # a log says the same again and again
def _tidy_row(raw: Cells) -> Cells:
    """A row's cells, or none if it says nothing."""
    if len(raw) > 100:  # a spreadsheet may save thousands of empty cells
        raw = tuple(dropwhile(not_, reversed(raw)))[::-1]
    cells = tuple(map(_tidy, raw))
    return () if _DECORATION.fullmatch("".join(cells)) else cells


def _fit(sample: str, separator: str) -> int:
    """How well a separator leaves whole cells. A title above a table misleads `csv.Sniffer`."""
    reader = csv.reader(sample.splitlines(), delimiter=separator, skipinitialspace=True)
    rows = (_tidy_row(tuple(raw)) for raw in reader)
    return sum(min(filled(cells), 3) + sum(map(is_figure, cells)) for cells in rows)


def _refuse_open_quote(line: int, cells: list[str], separator: str) -> None:
    """A cell may have several lines, but not one that looks like a row of its table."""
    for swallowed in (part for cell in cells for part in cell.split("\n")[1:]):
        pieces = [piece.strip(' "') for piece in swallowed.split(separator)]
        if len(pieces) >= len(cells) and (len(pieces) > 2 or any(map(is_figure, pieces))):
            raise InputError(f"line {line} opens a quotation mark and does not close it")


def _rows(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for raw in reader:
            if reader.line_num > line:
                _refuse_open_quote(line, raw, separator)
            if cells := _tidy_row(tuple(raw)):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line} cannot be read: {error}") from None


def text_contents(text: str, separator: str = "") -> Contents:
    """The rows of some text."""
    sample = text[:20_000]
    separator = separator or max("\t;,|", key=lambda each: _fit(sample, each))
    if _fit(_GAP.sub("\t", sample), "\t") > _fit(sample, separator):
        text, separator = _GAP.sub("\t", text), "\t"
    return Contents([Sheet("", list(_rows(text, separator)))], [], separator)


def _workbook_sheet(name: str, rows: dict[int, dict[int, str]]) -> Sheet:
    columns = sorted({column for row in rows.values() for column in row})
    if len(columns) * len(rows) > MAX_CELLS:
        raise InputError(f"the sheet {name} has more than {MAX_CELLS:,} cells")
    full = {line: tuple(row.get(column, "") for column in columns) for line, row in rows.items()}
    return Sheet(name, [(line, cells) for line, raw in full.items() if (cells := _tidy_row(raw))])


def file_contents(data: bytes, encoding: object = None, sheet: object = None) -> Contents:
    """The rows of a text file or of a workbook. Given a `sheet`, only its rows."""
    if not is_workbook(data):
        if sheet is not None:
            raise InputError(f"it is not a workbook, so it has no sheet called {sheet}")
        text, encoding = decode(data, encoding)
        return text_contents(text)._replace(encoding=encoding)
    sheets = [_workbook_sheet(*each) for each in workbook_cells(data).items()]
    if sheet is None:
        return Contents(sheets or [Sheet("", [])], [])
    for each in sheets:
        if _plain_name(each.name) == _plain_name(str(sheet)):
            return Contents([each], [])
    raise refusal("the sheet", f"one of {few([each.name for each in sheets])}", sheet)


def _plain_name(name: str) -> str:
    return same_name(name.replace(",", ""))


def without_lines(contents: Contents, skip: object) -> Contents:
    """The contents less the lines in a list such as ``8,12-15``."""
    if skip is None:
        return contents
    sheets = contents.sheets
    for span in comma_list(skip):
        if not (ends := re.fullmatch(r"(\d{1,9})(?:\s*-\s*(\d{1,9}))?", span)):
            raise refusal("skip", "lines such as 8,12-15", span)
        lines = range(int(ends[1]), int(ends[2] or ends[1]) + 1)
        sheets = [Sheet(name, [r for r in rows if r[0] not in lines]) for name, rows in sheets]
        contents.aside.append(f"lines {span}" if ends[2] else f"line {span}")
    return contents._replace(sheets=sheets)


def chosen_sheets(
    contents: Contents, in_table: Callable[[Cells], bool], *, together: bool = False
) -> list[Sheet]:
    """The one sheet that has a table. Several with the same titles may go `together`."""
    tops = {}
    for name, rows in contents.sheets:
        if top := next((cells for _, cells in rows if in_table(cells)), None):
            tops[name] = tuple(map(same_name, top))
    tops = {name: top for name, top in tops.items() if not is_summary(name)} or tops
    if len(tops) > 1 and not (together and len(set(tops.values())) == 1):
        answers = {f"for {name}": ("sheet", [name]) for name in list(tops)[:6]}
        raise Question(f"the sheets {few(list(tops))} each have a table", dict(answers))
    chosen = [sheet for sheet in contents.sheets if sheet.name in tops] or contents.sheets[:1]
    contents.aside.extend(f"the sheet {s.name}" for s in contents.sheets if s not in chosen)
    return chosen


def _written(cell: object) -> object:
    if isinstance(cell, bool):
        return str(cell).lower()
    return f"'{cell}" if isinstance(cell, str) and _NOT_TEXT.match(cell) else cell


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """A CSV file that Excel opens as UTF-8, and whose text it takes for no formula or number."""
    file = io.StringIO()
    csv.writer(file).writerows(map(_written, row) for row in rows)
    return "\ufeff" + file.getvalue()
