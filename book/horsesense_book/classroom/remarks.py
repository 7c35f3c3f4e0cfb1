"""What the command tells a teacher about a batch."""

from collections import Counter

from horsesense._io.questions import few
from horsesense.notebook import counted, listed
from horsesense_book.chapters.chapter import Chapter
from horsesense_book.classroom.placing import Plan
from horsesense_book.classroom.record import Batch, Deal, Record
from horsesense_book.classroom.summaries import Job


def _how_alike(batch: Batch, vary: bool) -> str:
    sheets = Counter(repr(sorted(entry.values.items())) for entry in batch.entries.values())
    if len(sheets) == 1 and not vary:
        return "These sheets are all the same. --vary gives each student their own numbers."
    if alike := sum(count for count in sheets.values() if count > 1):
        return f"{alike} of the {sheets.total()} sheets are alike: each has the numbers of another."
    return "No two sheets are alike."


def _against_worksheets(jobs: list[Job], new: Batch, record: Record) -> list[str]:
    """How the batch differs from the worksheets that were in the folder."""
    other_values, other_answers = {}, {}
    for old in record.batches:
        if (old.chapter, old.kind) != (new.chapter, "worksheet"):
            continue
        for job in jobs:
            before, now = old.entries.get(job.number), new.entries.get(job.number)
            if before and now and before.values != now.values:
                other_values[job.number] = job.title
            elif before and now and not before.agrees_with(now):
                other_answers[job.number] = job.title
    said = []
    if other_values:
        whose = few([*other_values.values()])
        said.append(
            f"These have other numbers than the earlier worksheets of {whose}. "
            "For keys to those, give -o the folder in which they are now kept."
        )
    if other_answers:
        whose = few([*other_answers.values()])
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
    late = [job.title for job in jobs if job.number not in deal.sheets]
    if new.kind == "key" and late and deal.sheets:
        said.append(f"There is no worksheet yet for {few(late)}.")
    elif new.kind == "key" and late:
        said.append(
            "This folder has made no such worksheets. Make the keys for sheets that you have "
            "handed out in the folder that holds them."
        )
    return said


def on_filled(chapter: Chapter, job: Job) -> str:
    """What to add to a set's error, if some of its values were not the teacher's own."""
    if not job.filled:
        return ""
    values = "; ".join(f"{name} {chapter.shown(name, job.values[name])}" for name in job.filled)
    return f" (--vary or the folder supplied {values}; -p overrides that)"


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
