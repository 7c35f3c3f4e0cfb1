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

_FILE = re.compile(rf"(?P<stem>\d{{2,4}}-.+?)(?:-key)?\.(?:{'|'.join(FORMATS)})")

_Row = dict[str, str]


def old_choices(chapter: Chapter) -> dict[str, list[Any]]:
    """The values that version 1.1 dealt for each parameter."""
    listed = json.loads(Path(__file__).with_name("choices-v1.json").read_bytes())
    return dict(listed.get(chapter.name, {}))


def _rows(results: Path) -> list[_Row]:
    """The rows that name a file. A spreadsheet may have saved them again, in its own way."""
    text = read_text(results) if results.is_file() else ""
    if not (header := re.search(r'(?m)^.*\bfile"?([,;\t])"?error\b', text)):
        return []
    with located(results):
        ((_, found),) = text_contents(text[header.start() :], header[1]).sheets
    lines = [list(cells) for _, cells in found]
    rows = []
    for cells in lines[1:]:
        if header[1] != ",":
            cells = [re.sub(r"(?i)^(-?\d+),(\d+(e[-+]?\d+)?%?)$", r"\1.\2", c) for c in cells]
        row = dict(zip(lines[0], cells, strict=False))
        if _FILE.fullmatch(row.get("file", "")):
            rows.append(row)
    return rows


def _stems(names: list[str]) -> list[str]:
    return [found["stem"] for found in map(_FILE.fullmatch, names) if found]


def _stem_of(row: _Row, stems: list[str]) -> str:
    """How a row's files begin. A spreadsheet's code page may have changed some of its letters."""
    (stem,) = _stems([row["file"]])
    number = stem.partition("-")[0]
    like = [each for each in stems if each.startswith(f"{number}-") and len(each) == len(stem)]
    return like[0] if like and stem not in like else stem


def _seat(row: _Row, stem: str) -> Seat:
    number, _, words = stem.partition("-")
    name = row.get("name", "")
    return Seat(number, name if file_stem(number, name) == stem else words, [])


def _chapter_of(columns: set[str]) -> Chapter:
    def likeness(chapter: Chapter) -> float:
        own = {*chapter.parameters, *answer_of(chapter.read()).results}
        return len(own & columns) / len(own | columns)

    return max(map(Chapter, chapter_names()), key=likeness)


def _settings(row: _Row, chapter: Chapter) -> Values:
    filled = {name: row[name] for name in chapter.parameters if row.get(name)}
    names = [name for name in chapter.settings(filled) if name in row]
    return chapter.all_plain({name: filled.get(name) for name in names})


def _entry(row: _Row, chapter: Chapter) -> Entry:
    others = {"name", "file", *chapter.parameters}
    answers = {name: cell for name, cell in row.items() if cell and name not in others}
    return Entry(chapter.changed(_settings(row, chapter)), answers)


def _deal(chapter: Chapter, settings: dict[str, Values], seats: list[Seat], sheets: bool) -> Deal:
    """What differs from one student to the next was dealt."""
    deal = Deal(chapter.name, None)
    for name in old_choices(chapter):
        column = {n: each[name] for n, each in settings.items() if each.get(name) is not None}
        seen = set(column.values())
        if len(settings) == 1:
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
    """The files have no digests, since the teacher may have changed any of them."""
    sheets = any("exercise_1" in row for row in rows.values())
    endings = {"worksheet" if sheets else "report": "", "key": "-key"}
    batches = []
    for kind, ending in endings.items():
        for form in FORMATS:
            files = {stem: f"{stem}{ending}.{form}" for stem in rows}
            whole = f"all-{kind}s.{form}"
            stems = [stem for stem in rows if files[stem] in present or whole in present]
            if not stems:
                continue
            entries = {stem.partition("-")[0]: _entry(rows[stem], chapter) for stem in stems}
            names = [*files.values(), whole, f"answers.{form}", "index.html", "results.csv"]
            if kind == "key":
                names.append("keys.html")
            ours = {name: "" for name in names if name in present}
            batches.append(Batch(chapter.name, kind, form, entries, ours))
    return batches


def _refuse_unknown(folder: Path, stems: set[str], names: list[str]) -> None:
    """Stop at a student's sheet whose numbers are nowhere to be found."""
    keys = {name_key(name) for name in names}
    lost = sorted(stem for stem in stems if name_key(stem.partition("-")[2]) in keys)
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
    settings = {stem.partition("-")[0]: _settings(row, chapter) for stem, row in rows.items()}
    seats.sort(key=lambda seat: int(seat.number))
    batches = _batches(chapter, rows, present)
    sheets = any(batch.kind != "report" for batch in batches)
    return Record(seats, [_deal(chapter, settings, seats, sheets)], batches)
