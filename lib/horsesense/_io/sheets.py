"""From a file or pasted text to rows of cells, each with its line number."""

import csv
import datetime
import io
import re
from collections.abc import Callable, Iterable
from itertools import compress
from typing import Any, NamedTuple

from horsesense._core.checks import InputError
from horsesense._io.cells import DATE, few, is_figure
from horsesense._io.files import FilePath, decode, located, read_bytes

Row = tuple[int, list[str]]

_MAX_UNPACKED = 100_000_000
_NOT_TEXT = re.compile(rf"(?i)\s*['=+@-]|(\d[\d.,:/e-]*%?|{DATE}|true|false)$")
_SAMPLE = 20_000  # characters, from which the separator is chosen


class Rows(NamedTuple):
    """The rows that hold anything, what separated their cells, and what was passed over."""

    rows: list[Row]
    separator: str = "\t"
    aside: tuple[str, ...] = ()


def _tidy(cell: str) -> str:
    if not cell.isprintable():
        cell = re.sub(r"\s*[\t\n\r]\s*", " ", cell).strip().strip("\u200b\ufeff")
    cell = cell.strip()
    # ="9/10" and '9/10 are how people keep a spreadsheet from making a date, and '=1 a formula.
    kept = cell[:1] in ("=", "'") and re.fullmatch(r"""="(.*)"|'([\d.].*\d%?)""", cell)
    if cell[:1] == "'" and _NOT_TEXT.match(cell[1:]):
        return cell[1:]
    return kept[1] or kept[2] or "" if kept else cell


def _split(text: str, separator: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    rows, line = [], 1
    try:
        for cells in reader:
            rows.append((line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line} cannot be read: {error}") from None
    return rows


def text_rows(text: str, separators: str = "\t;,|") -> Rows:
    """Rows from text, split at whichever of the separators leaves the most whole cells."""

    def fit(separator: str) -> int:
        rows = ([cell.strip() for cell in cells] for _, cells in _split(text[:_SAMPLE], separator))
        return sum(min(len(cells), 3) + sum(map(is_figure, cells)) for cells in rows)

    separator = max(separators, key=fit)
    rows = _split(text, separator)
    for line, cells in rows if '"' in text else ():
        for swallowed in (part for cell in cells for part in cell.split("\n")[1:]):
            parts = [part.strip(' "') for part in swallowed.split(separator)]
            if len(parts) >= len(cells) and (len(parts) > 2 or any(map(is_figure, parts))):
                raise InputError(f"line {line} opens a quotation mark and does not close it")
    tidied = ((line, [_tidy(cell) for cell in cells]) for line, cells in rows)
    return Rows([row for row in tidied if any(row[1])], separator)


def squared(rows: Iterable[tuple[int, list[str] | dict[int, str]]]) -> list[Row]:
    """Rows of one width, without the columns that hold nothing."""
    held = [(n, r if isinstance(r, dict) else dict(compress(enumerate(r), r))) for n, r in rows]
    columns = sorted({column for _, row in held for column in row})
    if len(columns) * len(held) > _MAX_UNPACKED // 20:
        raise InputError("the table is too large; keep only the columns that are needed")
    return [(line, [row.get(column, "") for column in columns]) for line, row in held]


def refuse_longer(header: list[str], body: list[Row]) -> None:
    """Stop at a row that has more cells than its header."""
    if long := [line for line, cells in body if any(cells[len(header) :])]:
        raise InputError(
            f"line {long[0]} has more cells than the header; put quotes around a cell with a "
            "comma, or title the last column, or put # before a header that is only a note"
        )


def _written(cell: object) -> object:
    if isinstance(cell, bool):
        return str(cell).lower()
    return f"'{cell}" if isinstance(cell, str) and _NOT_TEXT.match(cell) else cell


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """A CSV file that Excel opens as UTF-8, and whose text it takes for no formula or number."""
    file = io.StringIO()
    csv.writer(file).writerows(map(_written, row) for row in rows)
    return "\ufeff" + file.getvalue()


def _cell_text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime.date):
        return value.isoformat()[:10]
    if type(value) in (int, float) and "%" in re.sub(r'".*?"|\\.', "", cell.number_format or ""):
        return f"{100 * value:.13g}%"
    return _tidy(str(value))


def _filled(data: bytes, values: bool) -> dict[str, list[Any]]:
    """The cells that each visible sheet stores. Time and memory follow those alone."""
    import warnings

    import openpyxl
    from openpyxl.cell.read_only import EMPTY_CELL

    found = {}
    with warnings.catch_warnings(action="ignore"):  # about styles, which are not used
        for sheet in openpyxl.load_workbook(io.BytesIO(data), True, data_only=values).worksheets:
            if sheet.sheet_state == "visible":
                sheet.reset_dimensions()
                rows: Iterable[Any] = filter(None, sheet.iter_rows())
                found[sheet.title] = [c for row in rows for c in row if c is not EMPTY_CELL]
    return found


def _sheets(data: bytes) -> dict[str, list[Row]]:
    import zipfile

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = archive.infolist()
        if not any(part.filename.endswith("workbook.xml") for part in parts):
            raise InputError("a file such as .ods cannot be read; save it as xlsx or CSV")
        if sum(part.file_size for part in parts) > _MAX_UNPACKED:
            raise InputError("it unpacks to more than 100 MB")
        stored = _filled(data, values=True)
        blank = any(cell.value is None for cells in stored.values() for cell in cells)
        written = _filled(data, values=False) if blank else stored
    except InputError:
        raise
    except Exception as error:  # a damaged workbook can raise almost anything
        raise InputError(f"it cannot be read as an xlsx file: {error}") from None
    sheets = {}
    for name, cells in stored.items():
        rows: dict[int, dict[int, str]] = {}
        for cell, typed in zip(cells, written[name], strict=True):
            # A formula that was never worked out stays, to be refused if it is needed.
            source = typed if cell.value is None and cell.data_type == "n" else cell
            if source.value is not None and (text := _cell_text(source)):
                rows.setdefault(cell.row, {})[cell.column] = text
        sheets[name] = squared(rows.items())
    return sheets


def read_rows(path: FilePath, wanted: Callable[[list[str]], bool]) -> Rows:
    """The rows of a text file, or of the one sheet of a workbook that has a `wanted` row."""
    data = read_bytes(path)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path} is an old or locked Excel file; save it as xlsx or CSV")
    text = None if data.startswith(b"PK\x03\x04") else decode(data, path)
    with located(path):
        if text is not None:
            return text_rows(text)
        sheets = {name: rows for name, rows in _sheets(data).items() if rows}
        likely = [name for name, rows in sheets.items() if any(wanted(cells) for _, cells in rows)]
        if len(likely) > 1:
            raise InputError(
                f"the sheets {few(likely)} each have a table; hide all but one, or copy their "
                'rows into one, with a column titled "player" to say whose they are'
            )
        chosen = next(iter(likely or sheets), "")
        others = tuple(f"the sheet {name}" for name in sheets if name != chosen)
        return Rows(sheets.get(chosen, []), aside=others)
