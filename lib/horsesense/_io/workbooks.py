"""From the bytes of an xlsx file to rows of cells."""

import datetime
import io
import re
import warnings
import zipfile
from typing import Any

from horsesense._core.checks import InputError
from horsesense._io.cells import UNSOLVED

_ZIP_START = b"PK\x03\x04"  # an xlsx file is a zip archive
_OLD_EXCEL_START = b"\xd0\xcf\x11\xe0"  # of an xls file, or of one that has a password
_MAX_UNPACKED = 100_000_000  # bytes
_ONLY_SHOWN = r'".*?"|[\\_*].'  # in a number's format: quoted, escaped, or there for its width


def is_workbook(data: bytes) -> bool:
    """Whether these bytes are a spreadsheet's own file, old or new."""
    return data.startswith((_ZIP_START, _OLD_EXCEL_START))


def _check_kind(data: bytes) -> None:
    """Refuse what openpyxl would take for an empty workbook, or would take too long over."""
    advice = "save it as an ordinary xlsx workbook, or as CSV"
    if not data.startswith(_ZIP_START):
        raise InputError(f"it is an old or locked Excel file; {advice}")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > _MAX_UNPACKED:
            raise InputError("it unpacks to more than 100 MB")
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(f"a file such as .ods or .numbers cannot be read; {advice}")
        if b"purl.oclc.org/ooxml" in archive.read("xl/workbook.xml"):
            raise InputError(f"it is in the Strict Open XML format; {advice}")


def _stored_cells(data: bytes, *, results: bool) -> dict[str, list[Any]]:
    """The cells that each visible sheet stores. A formula gives its result, or else itself."""
    import openpyxl
    from openpyxl.cell.read_only import EMPTY_CELL

    found = {}
    with warnings.catch_warnings(action="ignore"):  # about styles, which are not used
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=results)
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                sheet.reset_dimensions()  # the size that a file states may be wrong
                rows: Any = sheet.iter_rows()
                found[sheet.title] = [
                    cell for row in rows for cell in row if cell is not EMPTY_CELL
                ]
    return found


def _text_of(cell: Any, written: Any) -> str:
    """A cell's value as text. `written` is the same cell, with any formula in place of that."""
    from openpyxl.utils.escape import unescape

    value = cell.value
    if value is None:
        is_formula = written.data_type == "f"
        has_no_result = cell.data_type == "n"  # a result that is empty text has the type of text
        return UNSOLVED if is_formula and has_no_result else ""
    if isinstance(value, datetime.date):
        return value.isoformat().partition("T")[0]  # without any time of day
    if type(value) in (int, float) and "%" in re.sub(_ONLY_SHOWN, "", cell.number_format or ""):
        return f"{100 * value:.13g}%"
    return unescape(str(value))


def workbook_cells(data: bytes) -> dict[str, dict[int, dict[int, str]]]:
    """The text of each cell that has any, by sheet, row and column."""
    try:
        _check_kind(data)
        stored = _stored_cells(data, results=True)
        # An empty cell may be a formula with no result, which only a second reading can tell.
        has_gaps = any(cell.value is None for cells in stored.values() for cell in cells)
        written = _stored_cells(data, results=False) if has_gaps else stored
    except InputError:
        raise
    except Exception as error:  # a damaged workbook can raise almost anything
        raise InputError(f"it cannot be read as an xlsx file: {error}") from None
    sheets: dict[str, dict[int, dict[int, str]]] = {}
    for name, cells in stored.items():
        for cell, as_written in zip(cells, written[name], strict=True):
            if text := _text_of(cell, as_written):
                sheets.setdefault(name, {}).setdefault(cell.row, {})[cell.column] = text
    return sheets
