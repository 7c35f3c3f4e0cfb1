"""A folder of reports or sheets from a list of sets, put in place whole or not at all."""

import os
from collections import Counter
from contextlib import ExitStack
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from horsesense._core.checks import InputError
from horsesense._core.progress import watched
from horsesense._core.words import counted, listed
from horsesense._io.cells import few
from horsesense._io.folders import draft_in, move_all
from horsesense.publish.chapters import Chapter
from horsesense.publish.dealing import fill_blanks
from horsesense.publish.placing import Plan, plan
from horsesense.publish.record import FIGURES_RECORD, RECORD, Batch, Entry, Record, read_record
from horsesense.publish.report import ChapterError, Made, Style, interruptibly, make_report
from horsesense.publish.students import Student, doubts, file_stem, names_in, take_seats, told_apart
from horsesense.publish.summaries import Job, write_summaries
from horsesense.publish.unrecorded import record_from_results


class Order(NamedTuple):
    """What is asked of a batch. The `seed` is that of the deal, if one was given."""

    chapter: Chapter
    folder: Path
    format: str
    style: Style
    vary: bool = False
    seed: str | None = None


def write_batch(order: Order, students: list[Student]) -> tuple[list[Job], list[str]]:
    """Write every report that can be written. The sentences say what was done.

    Everything is made in drafts, and only then moved into place.
    """
    folder, style = order.folder, order.style
    record = read_record(folder / RECORD) or record_from_results(folder, names_in(students))
    said = doubts(students, record.seats) if style.sheet else []
    jobs = _jobs(order, students, record)
    with ExitStack() as drafts:
        draft = drafts.enter_context(draft_in(folder))
        drawn = drafts.enter_context(draft_in(style.figures)) if style.figures else None
        _run(order, jobs, draft, drawn)
        if not any(job.report for job in jobs):
            return jobs, []
        new = _batch(order, jobs, order.format)
        beside = Record(batches=[old for old in record.batches if old.stays_beside(new)])
        sheets = beside.worksheets(order.chapter.name) if style.sheet == "key" else {}
        index = draft / ("keys.html" if sheets else "index.html")
        summaries = write_summaries(order.chapter, jobs, index, style.sheet)
        plans = [plan(draft, new, record, RECORD)]
        if drawn:
            earlier = read_record(drawn.parent / FIGURES_RECORD) or Record()
            plans.append(plan(drawn, _batch(order, jobs, "figures"), earlier, FIGURES_RECORD))
        move_all([move for each in plans for move in each.moves])
    if style.sheet and len(new.entries) > 1:
        said.append(_how_alike(order, new))
    if sheets and (late := [job.title for job in jobs if job.number not in sheets]):
        said.append(f"There is no worksheet yet for {few(late)}.")
    said += [_set_aside(each) for each in plans if each.aside]
    done = f"{len(new.entries)} of {len(jobs)} {style.sheet or 'report'}s"
    return jobs, [*said, f"Wrote {done}, and {listed(folder / name for name in summaries)}"]


def _jobs(order: Order, students: list[Student], record: Record) -> list[Job]:
    """A job for each student. A plain list of reports is no class, and is numbered as it stands."""
    keys = order.style.sheet == "key"
    seats = take_seats(students, record.seats if order.style.sheet or order.vary else [])
    given = [(seat, student.values) for seat, student in zip(seats, students, strict=True)]
    sets = fill_blanks(order.chapter, given, record, vary=order.vary, seed=order.seed, keys=keys)
    ending = f"-key.{order.format}" if keys else f".{order.format}"
    jobs = []
    for student, title, seat, values in zip(
        students, told_apart(students), seats, sets, strict=True
    ):
        file = file_stem(seat.number, seat.name) + ending
        jobs.append(job := Job(seat.number, title, title if student.name else "", values, file))
        try:
            order.chapter.check(values)
        except InputError as error:
            job.error = error
    return jobs


def _run(order: Order, jobs: list[Job], draft: Path, drawn: Path | None) -> None:
    """A set that its chapter cannot work out fails alone. Any other trouble ends the batch."""

    def make(job: Job) -> tuple[Job, Made | None]:
        try:
            return job, make_report(order.chapter, job.values, job.name, job.file, order.style)
        except (InputError, ChapterError) as error:
            job.error = error
            return job, None

    valid = [job for job in jobs if job.error is None]
    with ThreadPool(min(os.cpu_count() or 1, 8)) as pool:  # each waits on a kernel or a browser
        finished = pool.imap_unordered(make, valid)
        # Only this thread writes, since the others may outlive the draft after Ctrl+C.
        for _ in tqdm(valid, unit=" reports", disable=not watched()):
            job, made = interruptibly(finished.next)
            if made is None:
                continue
            job.report = made.report
            (draft / job.file).write_bytes(made.data)
            if drawn:
                (own := drawn / Path(job.file).stem).mkdir()
                for name, data in made.figures.items():
                    (own / name).write_bytes(data)


def _batch(order: Order, jobs: list[Job], form: str) -> Batch:
    entries = {}
    for job in jobs:
        if job.report:
            answers = {name: str(each) for name, each in job.report.numbers.items()}
            entries[job.number] = Entry(order.chapter.changed(job.values), answers)
    kind = order.style.sheet or ("report with code" if order.style.code else "report")
    return Batch(order.chapter.name, kind, form, entries)


def _how_alike(order: Order, batch: Batch) -> str:
    """A seed is not on a sheet, and shows only in the exercises' answers."""
    sheets: Counter[str] = Counter()
    for entry in batch.entries.values():
        values = sorted(item for item in entry.values.items() if item[0] != "seed")
        answers = [each for name, each in entry.answers.items() if name.startswith("exercise_")]
        sheets[repr((values, answers))] += 1
    if len(sheets) == 1 and not order.vary:
        return "These sheets are all the same. --vary gives each student their own numbers."
    if alike := sum(count for count in sheets.values() if count > 1):
        return f"{alike} of the {sheets.total()} sheets are alike: each has the numbers of another."
    return "No two sheets are alike."


def _set_aside(done: Plan) -> str:
    names = few([path.name for path in done.aside], 4)
    return (
        f"Kept {counted(len(done.aside), 'earlier file')} in {done.aside[0].parent}, "
        f"out of this batch's way: {names}."
    )
