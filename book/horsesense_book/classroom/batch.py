"""A folder of reports or sheets from a list of sets, put in place whole or not at all."""

import os
from contextlib import ExitStack
from dataclasses import replace
from multiprocessing.pool import ThreadPool
from pathlib import Path

from tqdm import tqdm

from horsesense import InputError
from horsesense._core.progress import watched
from horsesense.notebook import listed
from horsesense_book.chapters.kernels import interruptibly
from horsesense_book.classroom import remarks
from horsesense_book.classroom.folders import draft_in, move_all
from horsesense_book.classroom.jobs import Job, Order, jobs_for
from horsesense_book.classroom.placing import plan
from horsesense_book.classroom.record import (
    FIGURES_RECORD,
    RECORD,
    Batch,
    Deal,
    Entry,
    Record,
    read_record,
)
from horsesense_book.classroom.students import Student, names_in
from horsesense_book.classroom.summaries import write_summaries
from horsesense_book.classroom.unrecorded import record_from_results
from horsesense_book.reports.report import ChapterError, Made, make_report

_MOST_AT_ONCE = 8  # reports, each of which has a kernel or a browser


def write_batch(order: Order, students: list[Student]) -> tuple[list[Job], list[str]]:
    """Write every report that can be written. The sentences say what was done.

    Everything is made in drafts, and only then moved into place.
    """
    if order.vary and not order.chapter.choices:
        raise InputError(f"{order.chapter.name} has nothing for --vary to deal")
    folder = order.folder
    record = read_record(folder / RECORD) or record_from_results(folder, names_in(students))
    record.paper = order.style.paper or record.paper
    style = replace(order.style, paper=record.paper)
    order = order._replace(style=style)
    jobs, deal = jobs_for(order, students, record)

    with ExitStack() as drafts:
        draft = drafts.enter_context(draft_in(folder))
        figures_draft = drafts.enter_context(draft_in(style.figures)) if style.figures else None
        _run(order, jobs, draft, figures_draft)
        if not any(job.report for job in jobs):
            return jobs, []
        new = _batch(order, jobs)
        said = []
        if style.sheet:
            said += remarks.on_namesakes(students)
            said += remarks.on_sheets(order.chapter, jobs, new, deal, record, vary=order.vary)
        if style.sheet == "worksheet":
            _remember(deal, jobs, order)
        summaries = write_summaries(order.chapter, jobs, draft / _index_name(new, record), style)
        said += _put_in_place(new, record, draft, figures_draft)

    done = f"{len(new.entries)} of {len(jobs)} {style.sheet or 'report'}s"
    return jobs, [*said, f"Wrote {done}, and {listed(folder / name for name in summaries)}"]


def _index_name(new: Batch, record: Record) -> str:
    """Keys that join their worksheets leave those their index, which the class may see."""
    beside = {old.kind for old in record.batches if old.stays_beside(new)}
    return "keys.html" if new.kind == "key" and "worksheet" in beside else "index.html"


def _put_in_place(new: Batch, record: Record, draft: Path, figures_draft: Path | None) -> list[str]:
    """Move the drafts' files to the folders around them, and say what had to be set aside."""
    plans = [plan(draft, new, record, RECORD)]
    if figures_draft:
        figures_record = read_record(figures_draft.parent / FIGURES_RECORD) or Record()
        figures = Batch(new.chapter, new.kind, "figures", new.entries)
        plans.append(plan(figures_draft, figures, figures_record, FIGURES_RECORD))
    move_all([move for each in plans for move in each.moves])
    return [remarks.on_files(each) for each in plans if each.aside]


def _remember(deal: Deal, jobs: list[Job], order: Order) -> None:
    """Note the values of the worksheets that were made."""
    deal.varied = deal.varied or order.vary
    for job in jobs:
        if job.report:
            deal.sheets[job.number] = order.chapter.all_plain(job.values)


def _run(order: Order, jobs: list[Job], draft: Path, figures_draft: Path | None) -> None:
    """Make each job's report, and write it in the drafts.

    A set that its chapter cannot work out fails alone. Any other trouble ends the batch.
    """

    def make(job: Job) -> tuple[Job, Made | None]:
        try:
            return job, make_report(
                order.chapter, job.values, job.name, job.file, order.style, job.sheet
            )
        except (InputError, ChapterError) as error:
            job.error = error
            return job, None

    valid = [job for job in jobs if job.error is None]
    with ThreadPool(min(os.cpu_count() or 1, _MOST_AT_ONCE)) as pool:
        finished = pool.imap_unordered(make, valid)
        # Only this thread writes, since the others may outlive the draft after Ctrl+C.
        for _ in tqdm(valid, unit=" reports", disable=not watched()):
            job, made = interruptibly(finished.next)
            if made is None:
                continue
            job.report = made.report
            (draft / job.file).write_bytes(made.data)
            if figures_draft:
                own_folder = figures_draft / Path(job.file).stem
                own_folder.mkdir()
                for name, data in made.figures.items():
                    (own_folder / name).write_bytes(data)


def _batch(order: Order, jobs: list[Job]) -> Batch:
    """What the folder is to remember of the reports that were made."""
    entries = {}
    for job in jobs:
        if job.report:
            answers = {name: str(number) for name, number in job.report.numbers.items()}
            entries[job.number] = Entry(order.chapter.changed(job.values), answers)
    kind = "report with code" if order.style.code else "report"
    return Batch(order.chapter.name, order.style.sheet or kind, order.format, entries)
