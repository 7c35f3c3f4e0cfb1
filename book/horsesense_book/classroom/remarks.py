"""What the command tells a teacher about a batch."""

from collections import Counter
from itertools import product

from horsesense._io.questions import few
from horsesense.notebook import counted, listed
from horsesense_book.chapters.chapter import Chapter
from horsesense_book.classroom.jobs import Job
from horsesense_book.classroom.placing import Plan
from horsesense_book.classroom.record import Batch, Deal, Record
from horsesense_book.classroom.students import Student, told_apart


def on_namesakes(students: list[Student]) -> list[str]:
    """A sentence for each name that does not say who is meant."""
    return [
        f"{rows} rows are named {title}, so their sheets have the same name on them. To "
        "tell them apart, give the roster a column titled id or email."
        for title, rows in Counter(told_apart(students)).items()
        if rows > 1
    ]


def _how_alike(batch: Batch, vary: bool) -> str:
    sheets = Counter(repr(sorted(entry.values.items())) for entry in batch.entries.values())
    if len(sheets) == 1 and not vary:
        return "These sheets are all the same. --vary gives each student their own numbers."
    if alike := sum(count for count in sheets.values() if count > 1):
        return f"{alike} of the {sheets.total()} sheets are alike: each has the numbers of another."
    return "No two sheets are alike."


def _against_worksheets(jobs: list[Job], new: Batch, record: Record) -> list[str]:
    """How the batch differs from the worksheets that were in the folder."""
    other_values = {}
    other_answers = {}
    for old, job in product(record.worksheets(new.chapter), jobs):
        before = old.entries.get(job.number)
        now = new.entries.get(job.number)
        if before is None or now is None:
            continue
        if before.values != now.values:
            other_values[job.number] = job.title
        elif not before.agrees_with(now):
            other_answers[job.number] = job.title
    said = []
    if other_values:
        whose = few(list(other_values.values()))
        said.append(
            f"These have other numbers than the earlier worksheets of {whose}. "
            "For keys to those, give -o the folder in which they are now kept."
        )
    if other_answers:
        whose = few(list(other_answers.values()))
        said.append(
            f"The earlier worksheets of {whose} have the same numbers, but "
            "their answers have changed, with a file that they name or with this version."
        )
    return said


def on_sheets(
    chapter: Chapter, jobs: list[Job], new: Batch, deal: Deal, record: Record, *, vary: bool
) -> list[str]:
    """Sentences on worksheets or keys, before the folder has noted them."""
    said = _against_worksheets(jobs, new, record)
    kept = {name for job in jobs if job.number in deal.sheets for name in job.filled}
    if kept and (deal.varied or not vary):
        names = listed(name for name in chapter.parameters if name in kept)
        said.append(f"As on this folder's earlier worksheets: {names}.")
    if any(job.number in deal.unsure for job in jobs):
        said.append(
            "The first sheets of namesakes had no id, so match each to its key by its numbers."
        )
    if len(new.entries) > 1:
        said.append(_how_alike(new, vary))
    if new.kind == "key":
        said += _on_keys_without_sheets(jobs, deal)
    return said


def _on_keys_without_sheets(jobs: list[Job], deal: Deal) -> list[str]:
    if not deal.sheets:
        return [
            "This folder has made no such worksheets. Make the keys for sheets that you have "
            "handed out in the folder that holds them."
        ]
    late = [job.title for job in jobs if job.number not in deal.sheets]
    return [f"There is no worksheet yet for {few(late)}."] if late else []


def on_files(done: Plan) -> str:
    """Where the files that were in the way have gone."""
    names = few([path.name for path in done.aside], 4)
    said = (
        f"Kept {counted(len(done.aside), 'earlier file')} in {done.aside[0].parent}, "
        f"out of this batch's way: {names}."
    )
    if done.edited:
        said += f" Your own changes are in {listed(done.edited)}."
    return said
