"""The files that sum up a batch: its index, all its sheets in one, its answers and its results."""

import io
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from pypdf import PdfWriter

from horsesense._display.exercises import figure_of
from horsesense._display.markup import Html, join, table, tag
from horsesense._io.sheets import csv_text
from horsesense_book.chapters.chapter import Chapter
from horsesense_book.exercises import Worksheet
from horsesense_book.reports.parameter_files import Values
from horsesense_book.reports.provenance import commit, made_with
from horsesense_book.reports.report import Report, Style, page_file


@dataclass
class Job:
    """One set of parameters, and what came of it. `name` is blank for a set that has none."""

    number: str
    title: str
    name: str
    values: Values
    file: str
    filled: list[str] = field(default_factory=list)  # the values that were dealt or remembered
    sheet: Worksheet | None = None
    report: Report | None = None
    error: Exception | None = None


def write_summaries(chapter: Chapter, jobs: list[Job], index: Path, style: Style) -> list[str]:
    """Write them beside the jobs' files, which are in the index's folder, and give their names."""
    folder, form = index.parent, Path(jobs[0].file).suffix[1:]
    sheet = style.sheet
    title = f"{(sheet or 'report').capitalize()}s on {chapter.name}"
    files = {index.name: page_file("html", title, _index(title, chapter, jobs, answers=not sheet))}
    if sheet:
        if form == "pdf":
            together = _on_fresh_leaves(folder / job.file for job in jobs if job.report)
        else:
            bodies = join(job.report.body for job in jobs if job.report)
            together = page_file(form, title, bodies, style.paper)
        files[f"all-{sheet}s.{form}"] = together
        title = f"Everybody's answers on {chapter.name}"
        answers = _index(title, chapter, jobs, answers=True, links=False)
        files[f"answers.{form}"] = page_file(form, title, answers, style.paper)
    files["results.csv"] = _results(chapter, jobs).encode()
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return list(files)


def _on_fresh_leaves(files: Iterable[Path]) -> bytes:
    """PDFs as one. Printed on both sides, none begins on the back of another."""
    book = PdfWriter()
    for file in files:
        book.append(file, import_outline=False)
        if len(book.pages) % 2:
            book.add_blank_page()
    book.write(data := io.BytesIO())
    return data.getvalue()


def _answers(job: Job) -> dict[str, str]:
    if job.report is None:
        return {}
    exercises = {f"Ex. {each.label}": figure_of(each) for each in job.report.exercises}
    return job.report.headline | exercises


def _index(
    title: str, chapter: Chapter, jobs: list[Job], *, answers: bool, links: bool = True
) -> Html:
    columns = list(dict.fromkeys(key for job in jobs for key in _answers(job) if answers))
    rows = [
        (
            tag("a", job.title, href=job.file) if links and job.report else job.title,
            "; ".join(f"{name}: {chapter.shown(name, value)}" for name, value in job.values.items())
            or "defaults",
            *("failed" if job.error else _answers(job).get(key, "–") for key in columns),
        )
        for job in jobs
    ]
    failures = [tag("li", f"{job.title}: {job.error}") for job in jobs if job.error]
    return join(
        tag("h1", title),
        tag("div", table(("Name", "Parameters", *columns), rows, words=2), class_="hs hs-index"),
        [tag("h2", "What failed"), tag("ul", failures)] if failures else None,
        tag("p", made_with(None, commit()), class_="hs-small") if answers else None,
    )


def _results(chapter: Chapter, jobs: list[Job]) -> str:
    rows = []
    for job in jobs:
        row = chapter.all_plain(chapter.settings(job.values))
        if job.report:
            row |= job.report.numbers
        rows.append({"name": job.title} | row)
    known = ["name", *chapter.parameters, *(key for row in rows for key in row), "file", "error"]
    for row, job in zip(rows, jobs, strict=True):
        row |= {"error": str(job.error)} if job.error else {"file": job.file}
    columns = list(dict.fromkeys(known))
    return csv_text([columns, *([row.get(column) for column in columns] for row in rows)])
