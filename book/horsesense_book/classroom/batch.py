"""A folder of reports or sheets from a list of sets, put in place whole or not at all."""

import os
from contextlib import ExitStack
from dataclasses import replace
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from horsesense import InputError
from horsesense._core.progress import watched
from horsesense.notebook import Exercise, listed
from horsesense_book.chapters.chapter import Chapter
from horsesense_book.classroom import remarks
from horsesense_book.classroom.dealing import deal_for, fill_blanks
from horsesense_book.classroom.folders import draft_in, move_all
from horsesense_book.classroom.placing import plan
from horsesense_book.classroom.record import (
    FIGURES_RECORD,
    RECORD,
    Batch,
    Deal,
    Entry,
    Record,
    read_record,
    recorded_number,
    same_answer,
)
from horsesense_book.classroom.students import (
    Student,
    doubts,
    file_stem,
    names_in,
    take_seats,
    told_apart,
)
from horsesense_book.classroom.summaries import Job, write_summaries
from horsesense_book.classroom.unrecorded import record_from_results
from horsesense_book.reports.report import (
    ChapterError,
    Made,
    Style,
    checked,
    interruptibly,
    make_report,
)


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
    if order.vary and not order.chapter.choices:
        raise InputError(f"{order.chapter.name} has nothing for --vary to deal")
    record = read_record(folder / RECORD) or record_from_results(folder, names_in(students))
    record.paper = style.paper or record.paper
    order = order._replace(style=replace(style, paper=record.paper))
    said = doubts(students) if style.sheet else []
    jobs, deal = _jobs(order, students, record)
    with ExitStack() as drafts:
        draft = drafts.enter_context(draft_in(folder))
        drawn = drafts.enter_context(draft_in(style.figures)) if style.figures else None
        _run(order, jobs, draft, drawn)
        if not any(job.report for job in jobs):
            return jobs, []
        new = _batch(order, jobs, order.format)
        if style.sheet:
            said += remarks.on_sheets(order.chapter, jobs, new, deal, record, vary=order.vary)
        if style.sheet == "worksheet":
            _remember(deal, jobs, order)
        beside = {old.kind for old in record.batches if old.stays_beside(new)}
        shares = style.sheet == "key" and "worksheet" in beside
        index = draft / ("keys.html" if shares else "index.html")
        summaries = write_summaries(order.chapter, jobs, index, order.style)
        plans = [plan(draft, new, record, RECORD)]
        if drawn:
            earlier = read_record(drawn.parent / FIGURES_RECORD) or Record()
            plans.append(plan(drawn, _batch(order, jobs, "figures"), earlier, FIGURES_RECORD))
        move_all([move for each in plans for move in each.moves])
    said += [remarks.on_files(each) for each in plans if each.aside]
    done = f"{len(new.entries)} of {len(jobs)} {style.sheet or 'report'}s"
    return jobs, [*said, f"Wrote {done}, and {listed(folder / name for name in summaries)}"]


def _jobs(order: Order, students: list[Student], record: Record) -> tuple[list[Job], Deal]:
    """A job for each student. A plain list of reports is no class, and is numbered as it stands."""
    chapter, sheet = order.chapter, order.style.sheet
    seats = take_seats(students, record.seats if sheet or order.vary else [])
    given = [(seat, student.values) for seat, student in zip(seats, students, strict=True)]
    deal = deal_for(chapter, order.seed, record, {seat.number: own for seat, own in given})
    sets = fill_blanks(chapter, given, record, deal, vary=order.vary, sheet=sheet)
    ending = f"-key.{order.format}" if sheet == "key" else f".{order.format}"
    jobs = []
    everyone = list(zip(students, told_apart(students), seats, sets, strict=True))
    # Checking a sheet works it out, which for a class can take seconds.
    bar = tqdm(everyone, unit=" sets", delay=1, leave=False, disable=not watched())
    for student, title, seat, values in bar:
        name = title if student.name else ""
        if sheet and seat.number in deal.unsure:
            title += " or a namesake (go by the numbers)"
            name = title if sheet == "key" else name
        file = file_stem(seat.number, seat.name) + ending
        jobs.append(job := Job(seat.number, title, name, values, file))
        job.filled = [each for each in values if each not in student.values]
        try:
            job.sheet = checked(chapter, values, order.style)
        except InputError as error:
            job.error = InputError(f"{error}{remarks.on_filled(chapter, job)}")
        old = record.handed_out(chapter.name, seat.number)
        if job.sheet and sheet == "key" and old and old.values == chapter.changed(values):
            exercises = [_as_handed_out(each, old) for each in job.sheet.exercises]
            job.sheet = job.sheet._replace(exercises=exercises)
    return jobs, deal


def _as_handed_out(exercise: Exercise, sheet: Entry) -> Exercise:
    """A key answers the sheet that the student holds, even if the book has changed a question."""
    answer = sheet.answers.get(f"exercise_{exercise.label}", "")
    number = recorded_number(answer)
    if number is None or same_answer(answer, str(exercise.answer)):
        return exercise
    words = "The sheet that was handed out asks another question here than this edition does."
    return Exercise(exercise.label, words, answer=float(number), unit=exercise.unit)


def _remember(deal: Deal, jobs: list[Job], order: Order) -> None:
    """Note the values of the worksheets that were made."""
    deal.varied = deal.varied or order.vary
    for job in jobs:
        if job.report:
            deal.sheets[job.number] = order.chapter.all_plain(job.values)


def _run(order: Order, jobs: list[Job], draft: Path, drawn: Path | None) -> None:
    """A set that its chapter cannot work out fails alone. Any other trouble ends the batch."""

    def make(job: Job) -> tuple[Job, Made | None]:
        try:
            return job, make_report(
                order.chapter, job.values, job.name, job.file, order.style, job.sheet
            )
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
