"""From bytes or pasted text to rows of cells, and from rows back to a CSV file."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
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
_SEPARATORS = "\t;,|"  # the first wins a tie
_SAMPLE_LENGTH = 20_000  # characters from which the separator is chosen
_WIDE_ROW = 100  # cells
_MOST_OFFERED = 6  # sheets that a question gives an option for

# How a cell begins if a spreadsheet would not keep it as the text that it is.
_NOT_TEXT = re.compile(
    r"\s*['=+@-]"  # a formula, or the apostrophe that guards one
    r"|\d[\d.,:/e-]*%?$"  # a number, a time or a fraction
    rf"|({DATE})$"
    r"|(true|false)$",
    re.IGNORECASE,
)
_GAP = re.compile(r"(?<=[^\s,;|]) {2,}(?=[^\s,;|])")  # between columns that are lined up
# Lines that only shape a page.
_DECORATION = re.compile(
    r"[-:=_*]*"  # a rule, or nothing at all
    r"|```\w*"  # a fence in Markdown
    r"|sep=.?"  # Excel's note of the separator
    r"|false",  # a check box on a row that is not in use
    re.IGNORECASE,
)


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
    """A cell on one line, without the space or the guards around it."""
    if not cell.isprintable():
        cell = re.sub(r"\s*[\t\n\r]\s*", " ", cell).strip()
        cell = cell.strip("\u200b\ufeff")  # a zero-width space, and a byte order mark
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
    end = len(raw)
    if end > _WIDE_ROW:  # a spreadsheet may save thousands of empty cells after the last
        while end and not raw[end - 1]:
            end -= 1
    cells = tuple(map(_tidy, raw[:end]))
    return () if _DECORATION.fullmatch("".join(cells)) else cells


def _fit(sample: str, separator: str) -> int:
    """How well a separator leaves whole cells. A title above a table misleads `csv.Sniffer`.

    Each row scores a point for each of its first three cells, and one for each figure.
    """
    reader = csv.reader(sample.splitlines(), delimiter=separator, skipinitialspace=True)
    rows = (_tidy_row(tuple(raw)) for raw in reader)
    return sum(min(filled(cells), 3) + sum(map(is_figure, cells)) for cells in rows)


def _refuse_open_quote(line: int, cells: list[str], separator: str) -> None:
    """A cell may have several lines, but not one that looks like a row of its table."""
    for cell in cells:
        _, *later_lines = cell.split("\n")
        for swallowed in later_lines:
            pieces = [piece.strip(' "') for piece in swallowed.split(separator)]
            if len(pieces) >= len(cells) and (len(pieces) > 2 or any(map(is_figure, pieces))):
                raise InputError(f"line {line} opens a quotation mark and does not close it")


def _rows(text: str, separator: str) -> Iterator[Row]:
    """The rows that say anything, each with the number of the line on which it begins."""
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
    sample = text[:_SAMPLE_LENGTH]
    separator = separator or max(_SEPARATORS, key=lambda each: _fit(sample, each))
    if _fit(_GAP.sub("\t", sample), "\t") > _fit(sample, separator):
        text = _GAP.sub("\t", text)
        separator = "\t"
    rows = list(_rows(text, separator))
    return Contents([Sheet("", rows)], [], separator)


def _workbook_sheet(name: str, rows: dict[int, dict[int, str]]) -> Sheet:
    """A sheet from the text of its cells by row and column. Empty columns are left out."""
    columns = sorted({column for row in rows.values() for column in row})
    if len(columns) * len(rows) > MAX_CELLS:
        raise InputError(f"the sheet {name} has more than {MAX_CELLS:,} cells")
    kept = []
    for line, row in rows.items():
        if cells := _tidy_row(tuple(row.get(column, "") for column in columns)):
            kept.append((line, cells))
    return Sheet(name, kept)


def file_contents(data: bytes, encoding: object = None, sheet: object = None) -> Contents:
    """The rows of a text file or of a workbook. Given a `sheet`, only its rows."""
    if not is_workbook(data):
        if sheet is not None:
            raise InputError(f"it is not a workbook, so it has no sheet called {sheet}")
        text, encoding = decode(data, encoding)
        return text_contents(text)._replace(encoding=encoding)
    sheets = [_workbook_sheet(name, rows) for name, rows in workbook_cells(data).items()]
    if sheet is None:
        return Contents(sheets or [Sheet("", [])], [])
    for each in sheets:
        if _plain_name(each.name) == _plain_name(str(sheet)):
            return Contents([each], [])
    raise refusal("the sheet", f"one of {few([each.name for each in sheets])}", sheet)


def _plain_name(name: str) -> str:
    """A sheet's name for comparing. The option that a question offers has lost its commas."""
    return same_name(name.replace(",", ""))


def _without(sheet: Sheet, skipped: range) -> Sheet:
    return Sheet(sheet.name, [(line, cells) for line, cells in sheet.rows if line not in skipped])


def without_lines(contents: Contents, skip: object) -> Contents:
    """The contents less the lines in a list such as ``8,12-15``."""
    if skip is None:
        return contents
    sheets = contents.sheets
    for span in comma_list(skip):
        ends = re.fullmatch(r"(?P<first>\d{1,9})(?:\s*-\s*(?P<last>\d{1,9}))?", span)
        if not ends:
            raise refusal("skip", "lines such as 8,12-15", span)
        skipped = range(int(ends["first"]), int(ends["last"] or ends["first"]) + 1)
        sheets = [_without(sheet, skipped) for sheet in sheets]
        contents.aside.append(f"lines {span}" if ends["last"] else f"line {span}")
    return contents._replace(sheets=sheets)


def _titles_by_sheet(sheets: list[Sheet], in_table: Callable[[Cells], bool]) -> dict[str, Cells]:
    """The top row of each sheet's table. A sheet of totals counts only if no other has one."""
    titles = {}
    for name, rows in sheets:
        top = next((cells for _, cells in rows if in_table(cells)), None)
        if top:
            titles[name] = tuple(map(same_name, top))
    without_summaries = {name: top for name, top in titles.items() if not is_summary(name)}
    return without_summaries or titles


def chosen_sheets(
    contents: Contents, in_table: Callable[[Cells], bool], *, together: bool = False
) -> list[Sheet]:
    """The one sheet that has a table. Several with the same titles may go `together`."""
    titles = _titles_by_sheet(contents.sheets, in_table)
    names = list(titles)
    all_alike = len(set(titles.values())) == 1
    if len(names) > 1 and not (together and all_alike):
        raise Question(
            f"the sheets {few(names)} each have a table",
            {f"for {name}": ("sheet", [name]) for name in names[:_MOST_OFFERED]},
        )
    chosen = [sheet for sheet in contents.sheets if sheet.name in names] or contents.sheets[:1]
    for sheet in contents.sheets:
        if sheet not in chosen:
            contents.aside.append(f"the sheet {sheet.name}")
    return chosen


def _written(cell: object) -> object:
    """A cell for a CSV file. An apostrophe guards text that would be taken for something else."""
    if isinstance(cell, bool):
        return str(cell).lower()
    return f"'{cell}" if isinstance(cell, str) and _NOT_TEXT.match(cell) else cell


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """A CSV file that Excel opens as UTF-8, and whose text it takes for no formula or number."""
    file = io.StringIO()
    csv.writer(file).writerows(map(_written, row) for row in rows)
    return "\ufeff" + file.getvalue()
