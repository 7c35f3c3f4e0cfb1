"""The files that sum up a batch: its index, all its sheets in one, its answers and its results."""

import io
from collections.abc import Iterable
from pathlib import Path

from pypdf import PdfWriter

from horsesense._display.exercises import figure_of
from horsesense._display.markup import Html, join, table, tag
from horsesense._io.sheets import csv_text
from horsesense_book.chapters.chapter import Chapter
from horsesense_book.classroom.jobs import Job
from horsesense_book.reports.provenance import commit, made_with
from horsesense_book.reports.render import page_file
from horsesense_book.reports.report import Style, format_of


def write_summaries(chapter: Chapter, jobs: list[Job], index: Path, style: Style) -> list[str]:
    """Write them beside the jobs' files, which are in the index's folder, and give their names."""
    folder = index.parent
    title = f"{(style.sheet or 'report').capitalize()}s on {chapter.name}"
    listing = _index(title, chapter, jobs, answers=not style.sheet)
    files = {index.name: page_file("html", title, listing)}
    if style.sheet:
        form = format_of(jobs[0].file)
        if form == "pdf":
            together = _on_fresh_leaves(folder / job.file for job in jobs if job.report)
        else:
            bodies = join(job.report.body for job in jobs if job.report)
            together = page_file(form, title, bodies, style.paper)
        files[f"all-{style.sheet}s.{form}"] = together
        files[f"answers.{form}"] = _answers_file(chapter, jobs, form, style.paper)
    files["results.csv"] = _results(chapter, jobs).encode()
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return list(files)


def _answers_file(chapter: Chapter, jobs: list[Job], form: str, paper: str | None) -> bytes:
    title = f"Everybody's answers on {chapter.name}"
    return page_file(form, title, _index(title, chapter, jobs, answers=True, links=False), paper)


def _on_fresh_leaves(files: Iterable[Path]) -> bytes:
    """PDFs as one. Printed on both sides, none begins on the back of another."""
    book = PdfWriter()
    for file in files:
        book.append(file, import_outline=False)
        if len(book.pages) % 2:
            book.add_blank_page()
    data = io.BytesIO()
    book.write(data)
    return data.getvalue()


def _answers(job: Job) -> dict[str, str]:
    """A job's answers as they are shown, by the titles of their columns."""
    if job.report is None:
        return {}
    exercises = {f"Ex. {each.label}": figure_of(each) for each in job.report.exercises}
    return job.report.headline | exercises


def _index(
    title: str, chapter: Chapter, jobs: list[Job], *, answers: bool, links: bool = True
) -> Html:
    """A table with a row for each job, and under it the reasons why any failed."""
    columns = _columns(_answers(job) for job in jobs) if answers else []
    rows = [_index_row(chapter, job, columns, links) for job in jobs]
    failures = [tag("li", f"{job.title}: {job.error}") for job in jobs if job.error]
    return join(
        tag("h1", title),
        tag("div", table(("Name", "Parameters", *columns), rows, words=2), class_="hs hs-index"),
        [tag("h2", "What failed"), tag("ul", failures)] if failures else None,
        tag("p", made_with(None, commit()), class_="hs-small") if answers else None,
    )


def _index_row(chapter: Chapter, job: Job, columns: list[str], links: bool) -> list[object]:
    name = tag("a", job.title, href=job.file) if links and job.report else job.title
    parameters = "; ".join(
        f"{key}: {chapter.shown(key, value)}" for key, value in job.values.items()
    )
    answers = _answers(job)
    missing = "failed" if job.error else "–"
    return [name, parameters or "defaults", *(answers.get(column, missing) for column in columns)]


def _columns(rows: Iterable[Iterable[str]]) -> list[str]:
    """Every title that any of the rows has, in the order in which they first come."""
    return list(dict.fromkeys(title for row in rows for title in row))


def _results(chapter: Chapter, jobs: list[Job]) -> str:
    """The text of results.csv: each job's parameters and numbers, and its file or its error."""
    rows = []
    for job in jobs:
        row = {"name": job.title} | chapter.all_plain(chapter.settings(job.values))
        if job.report:
            row |= job.report.numbers
        rows.append(row)
    columns = _columns([["name", *chapter.parameters], *rows, ["file", "error"]])
    for row, job in zip(rows, jobs, strict=True):
        if job.error:
            row["error"] = str(job.error)
        else:
            row["file"] = job.file
    lines = [[row.get(column) for column in columns] for row in rows]
    return csv_text([columns, *lines])
