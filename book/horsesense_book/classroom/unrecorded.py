"""The record of a folder that has none, as version 1.1 left it, from results.csv and file names."""

import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

from horsesense import InputError
from horsesense._io.files import located, read_text
from horsesense._io.questions import few
from horsesense._io.sheets import text_contents
from horsesense_book.chapters.chapter import Chapter, chapter_names
from horsesense_book.classroom.record import Batch, Deal, Entry, Record
from horsesense_book.classroom.students import Seat, file_stem, name_key
from horsesense_book.reports.parameter_files import Values
from horsesense_book.reports.report import FORMATS
from horsesense_book.reports.standalone import answer_of

# A student's file, such as 01-ana-lopez-key.pdf. Its stem is 01-ana-lopez.
_FILE = re.compile(rf"(?P<stem>\d{{2,4}}-.+?)(?:-key)?\.(?:{'|'.join(FORMATS)})")
# The header of results.csv, which has the columns file and error side by side.
_HEADER = re.compile(r'^.*\bfile"?(?P<separator>[,;\t])"?error\b', re.MULTILINE)
_DECIMAL_COMMA = re.compile(r"^(-?\d+),(\d+(e[-+]?\d+)?%?)$", re.IGNORECASE)

_Row = dict[str, str]


def old_choices(chapter: Chapter) -> dict[str, list[Any]]:
    """The values that version 1.1 dealt for each parameter."""
    listed = json.loads(Path(__file__).with_name("choices-v1.json").read_bytes())
    return dict(listed.get(chapter.name, {}))


def _rows(results: Path) -> list[_Row]:
    """The rows that name a file. A spreadsheet may have saved them again, in its own way."""
    text = read_text(results) if results.is_file() else ""
    header = _HEADER.search(text)
    if not header:
        return []
    separator = header["separator"]
    with located(results):
        ((_, found),) = text_contents(text[header.start() :], separator).sheets
    titles, *lines = [list(cells) for _, cells in found]
    rows = []
    for cells in lines:
        if separator != ",":
            cells = [_DECIMAL_COMMA.sub(r"\1.\2", cell) for cell in cells]
        row = dict(zip(titles, cells, strict=False))
        if _FILE.fullmatch(row.get("file", "")):
            rows.append(row)
    return rows


def _stems(names: list[str]) -> list[str]:
    """The stems of those of the files that are students'."""
    return [found["stem"] for found in map(_FILE.fullmatch, names) if found]


def _number_in(stem: str) -> str:
    return stem.partition("-")[0]


def _name_in(stem: str) -> str:
    return stem.partition("-")[2]


def _stem_of(row: _Row, stems: list[str]) -> str:
    """How a row's files begin. A spreadsheet's code page may have changed some of its letters."""
    (stem,) = _stems([row["file"]])
    if stem in stems:
        return stem
    for other in stems:
        if _number_in(other) == _number_in(stem) and len(other) == len(stem):
            return other
    return stem


def _seat(row: _Row, stem: str) -> Seat:
    """A row's student. Where its name has been changed, the one in the files' names is taken."""
    number = _number_in(stem)
    name = row.get("name", "")
    return Seat(number, name if file_stem(number, name) == stem else _name_in(stem), [])


def _chapter_of(columns: set[str]) -> Chapter:
    """The chapter whose parameters and results are most like these columns."""

    def likeness(chapter: Chapter) -> float:
        own = {*chapter.parameters, *answer_of(chapter.read()).results}
        return len(own & columns) / len(own | columns)

    return max(map(Chapter, chapter_names()), key=likeness)


def _settings(row: _Row, chapter: Chapter) -> Values:
    """The row's value for each parameter that has a column and an effect. A blank is None."""
    filled = {name: row[name] for name in chapter.parameters if row.get(name)}
    names = [name for name in chapter.settings(filled) if name in row]
    return chapter.all_plain({name: filled.get(name) for name in names})


def _entry(row: _Row, chapter: Chapter) -> Entry:
    others = {"name", "file", *chapter.parameters}
    answers = {name: cell for name, cell in row.items() if cell and name not in others}
    return Entry(chapter.changed(_settings(row, chapter)), answers)


def _deal(chapter: Chapter, settings: dict[str, Values], seats: list[Seat], sheets: bool) -> Deal:
    """The deal behind each seat's `settings`. What differs between students was dealt."""
    deal = Deal(chapter.name, None)
    for name in old_choices(chapter):
        column = {
            number: values[name]
            for number, values in settings.items()
            if values.get(name) is not None
        }
        seen = set(column.values())
        if len(settings) == 1:  # a lone student can differ only from the default
            seen.add(chapter.parameters[name].default)
        if len(seen) > 1:
            for number, value in column.items():
                deal.hands.setdefault(number, {})[name] = value
    if sheets:
        deal.sheets = {number: chapter.changed(values) for number, values in settings.items()}
        deal.varied = bool(deal.hands)
        names = Counter(name_key(seat.name) for seat in seats)
        deal.unsure = [seat.number for seat in seats if names[name_key(seat.name)] > 1]
    return deal


def _batches(chapter: Chapter, rows: dict[str, _Row], present: list[str]) -> list[Batch]:
    """A batch for each kind and format of which the folder has files. `rows` go by their stems."""
    has_exercises = any("exercise_1" in row for row in rows.values())
    kinds = ["worksheet" if has_exercises else "report", "key"]
    batches = [_batch(chapter, kind, form, rows, present) for kind in kinds for form in FORMATS]
    return [batch for batch in batches if batch.entries]


def _batch(
    chapter: Chapter, kind: str, form: str, rows: dict[str, _Row], present: list[str]
) -> Batch:
    ending = f"-key.{form}" if kind == "key" else f".{form}"
    together = f"all-{kind}s.{form}"
    entries = {
        _number_in(stem): _entry(row, chapter)
        for stem, row in rows.items()
        if stem + ending in present or together in present
    }
    names = [stem + ending for stem in rows]
    names += [together, f"answers.{form}", "index.html", "results.csv"]
    if kind == "key":
        names.append("keys.html")
    # The files have no digests, since the teacher may have changed any of them.
    files = {name: "" for name in names if name in present}
    return Batch(chapter.name, kind, form, entries, files)


def _refuse_unknown(folder: Path, stems: set[str], names: list[str]) -> None:
    """Stop at a student's sheet whose numbers are nowhere to be found."""
    keys = {name_key(name) for name in names}
    lost = sorted(stem for stem in stems if name_key(_name_in(stem)) in keys)
    if lost:
        raise InputError(
            f"{folder / 'results.csv'} no longer says what is on the sheets {few(lost)}; put it "
            "back as it was, or choose another folder"
        )


def record_from_results(folder: Path, names: list[str]) -> Record:
    """What a folder's files say of it. `names` are the students who are about to be dealt to."""
    present = sorted(path.name for path in folder.glob("*.*"))
    stems = _stems(present)
    has_sheets = any(name.startswith(("all-worksheets.", "all-keys.")) for name in present)
    if not stems and not has_sheets:
        return Record()
    rows = {_stem_of(row, stems): row for row in _rows(folder / "results.csv")}
    if has_sheets:
        _refuse_unknown(folder, set(stems) - rows.keys(), names)
    if not rows:
        return Record()
    chapter = _chapter_of({column for row in rows.values() for column in row})
    seats = [_seat(row, stem) for stem, row in rows.items()]
    seats.sort(key=lambda seat: int(seat.number))
    settings = {_number_in(stem): _settings(row, chapter) for stem, row in rows.items()}
    batches = _batches(chapter, rows, present)
    sheets = any(batch.kind != "report" for batch in batches)
    return Record(seats, [_deal(chapter, settings, seats, sheets)], batches)
