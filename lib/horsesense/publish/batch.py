"""A folder of reports from a list of parameter sets, with an index and a table of results."""

import csv
import io
import os
import re
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from multiprocessing.pool import ThreadPool
from pathlib import Path

from click import echo
from pypdf import PdfWriter
from tqdm import tqdm

from horsesense._core.checks import InputError, chance, number, whole
from horsesense._core.progress import watched
from horsesense._core.words import slug
from horsesense._display.markup import Html, join, table, tag
from horsesense._io.files import read_text, write_whole
from horsesense._io.sheets import csv_text
from horsesense.publish.chapters import Chapter, shown
from horsesense.publish.parameter_files import Values, take_name
from horsesense.publish.provenance import commit, made_with
from horsesense.publish.report import Report, Style, interruptibly, write_page, write_report
from horsesense.publish.sources import PublishError


@dataclass
class Job:
    """One set of parameters, and what came of it."""

    title: str
    values: Values
    output: Path
    name: str = ""
    report: Report | None = None
    error: Exception | None = None


def _job(chapter: Chapter, index: int, values: Values, folder: Path, ending: str) -> Job:
    values = dict(values)
    job = Job(f"Set {index}", values, folder)
    try:
        job.name = take_name(values)
        job.title = job.name or job.title
        chapter.check(values)
    except InputError as error:
        job.error = error
    job.output = folder / f"{index:02}-{slug(job.title)[:40] or 'report'}{ending}"
    return job


def write_batch(
    chapter: Chapter, sets: list[Values], folder: Path, kind: str, style: Style
) -> tuple[list[Job], list[Path]]:
    """Write every report that can be written. The paths are the files that sum them up.

    They are made in another folder first, so that a run that is cut short changes nothing.
    """
    beside_sheets = style.sheet == "key" and any(folder.glob("all-worksheets.*"))
    with tempfile.TemporaryDirectory() as draft:
        index = "keys.html" if beside_sheets else "index.html"
        jobs, names = _write_all(chapter, sets, Path(draft, index), kind, style)
        if style.sheet and names and (aside := _put_aside(folder, Path(draft))):
            echo(f"{folder} held sheets with other numbers or names. They are now in {aside}.")
        for file in Path(draft).iterdir():
            write_whole(folder / file.name, file.read_bytes())
    return jobs, [folder / name for name in names]


def _put_aside(folder: Path, draft: Path) -> Path | None:
    """Move an earlier class set into a folder of its own, unless the new one agrees with it."""
    if not (summaries := [*folder.glob("all-worksheets.*"), *folder.glob("all-keys.*")]):
        return None
    old, new = (_sets_in(each / "results.csv") for each in (folder, draft))
    if old.items() <= new.items():
        return None
    (aside := next(p for n in count(1) if not (p := folder / f"earlier-{n}").exists())).mkdir()
    ours = {*old, *(path.stem for path in summaries), "answers", "results", "index", "keys"}
    for file in [p for p in folder.glob("*.*") if {p.stem, p.stem.removesuffix("-key")} & ours]:
        file.rename(aside / file.name)
    return aside


def _sets_in(results: Path) -> dict[str, object]:
    lines = read_text(results).splitlines() if results.exists() else ()
    return {
        Path(row.pop("file", "")).stem.removesuffix("-key"): row for row in csv.DictReader(lines)
    }


def _on_fresh_leaves(files: Iterable[Path]) -> bytes:
    """PDFs as one. Printed on both sides, none begins on the back of another."""
    book = PdfWriter()
    for file in files:
        book.append(file, import_outline=False)
        if len(book.pages) % 2:
            book.add_blank_page()
    book.write(data := io.BytesIO())
    return data.getvalue()


def _write_all(
    chapter: Chapter, sets: list[Values], index: Path, kind: str, style: Style
) -> tuple[list[Job], list[str]]:
    folder = index.parent
    ending = f"-key.{kind}" if style.sheet == "key" else f".{kind}"
    jobs = [_job(chapter, n, values, folder, ending) for n, values in enumerate(sets, 1)]
    valid = [job for job in jobs if job.error is None]

    def run(job: Job) -> None:
        own = replace(style, figures=style.figures and style.figures / job.output.stem)
        try:
            job.report = write_report(chapter, job.values, job.name, job.output, own)
        except (InputError, PublishError) as error:
            job.error = error

    with ThreadPool(min(os.cpu_count() or 1, 8)) as pool:  # each waits on a kernel or a browser
        finished = pool.imap_unordered(run, valid)
        for _ in tqdm(valid, unit=" reports", disable=not watched()):
            interruptibly(finished.next)
    if not (reports := [job.report for job in jobs if job.report]):
        return jobs, []
    title = f"{(style.sheet or 'report').capitalize()}s on {chapter.name}"
    pages = {index.name: (title, _index(title, chapter, jobs, answers=not style.sheet))}
    if style.sheet:
        sheets = join(report.body for report in reports)
        pages[f"all-{style.sheet}s.{kind}"] = title, sheets
        title = f"Everybody's answers on {chapter.name}"
        pages[f"answers.{kind}"] = title, _index(title, chapter, jobs, answers=True, links=False)
    for name, (title, body) in pages.items():
        if name.startswith("all-") and kind == "pdf":
            write_whole(folder / name, _on_fresh_leaves(job.output for job in jobs if job.report))
        else:
            write_page(folder / name, title, body)
    write_whole(folder / "results.csv", _results(chapter, jobs).encode())
    return jobs, [*pages, "results.csv"]


def _answers(job: Job) -> dict[str, str]:
    if job.report is None:
        return {}
    exercises = {f"Ex. {each.label}": each.shown for each in job.report.exercises if each.shown}
    return job.report.headline | exercises


def _index(
    title: str, chapter: Chapter, jobs: list[Job], *, answers: bool, links: bool = True
) -> Html:
    columns = list(dict.fromkeys(key for job in jobs for key in _answers(job) if answers))
    rows = [
        (
            tag("a", job.title, href=job.output.name) if links and job.report else job.title,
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


def _cell(value: object, default: object) -> object:
    """A parameter's value, as a number if it is one."""
    if isinstance(value, str) and type(default) in (int, float, type(None)):
        with suppress(InputError):
            if type(default) is int or re.fullmatch(r"\d+", value):
                return whole(value, "", -(10**15), 10**15)
            if default is not None or "," not in value:  # with no default it may be a list
                return chance(value, "") if "%" in value else number(value, "", -1e15, 1e15)
    return value if value is None or type(value) in (int, float) else shown(value)


def _results(chapter: Chapter, jobs: list[Job]) -> str:
    rows = []
    for job in jobs:
        settings = chapter.settings(job.values).items()
        row = {n: _cell(v, chapter.parameters[n].default) for n, v in settings}
        if report := job.report:
            row |= report.results
            row |= {f"exercise_{e.label}": e.answer for e in report.exercises if e.shown}
        rows.append({"name": job.title} | row)
    known = ["name", *chapter.parameters, *(key for row in rows for key in row), "file", "error"]
    for row, job in zip(rows, jobs, strict=True):
        row |= {"error": str(job.error)} if job.error else {"file": job.output.name}
    columns = list(dict.fromkeys(known))
    return csv_text([columns, *([row.get(column) for column in columns] for row in rows)])
