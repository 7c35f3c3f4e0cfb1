"""The work of a batch, as a job for each student: their file, and their values, checked."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from horsesense import InputError
from horsesense._core.progress import watched
from horsesense.notebook import Exercise
from horsesense_book.chapters.chapter import Chapter
from horsesense_book.classroom.dealing import deal_for, fill_blanks
from horsesense_book.classroom.record import Deal, Entry, Record, recorded_number, same_answer
from horsesense_book.classroom.students import Student, file_stem, take_seats, told_apart
from horsesense_book.exercises import Worksheet
from horsesense_book.reports.parameter_files import Values
from horsesense_book.reports.report import Report, Style, checked


class Order(NamedTuple):
    """What is asked of a batch. The `seed` is that of the deal, if one was given."""

    chapter: Chapter
    folder: Path
    format: str
    style: Style
    vary: bool = False
    seed: str | None = None


@dataclass
class Job:
    """One set of parameters, and what came of it."""

    number: str  # of the student's seat
    title: str  # what the summaries and the messages call it
    name: str  # what is printed on it, which is nothing for a set that has no name
    values: Values
    file: str
    filled: list[str] = field(default_factory=list)  # the values that were dealt or remembered
    sheet: Worksheet | None = None
    report: Report | None = None
    error: Exception | None = None


def jobs_for(order: Order, students: list[Student], record: Record) -> tuple[list[Job], Deal]:
    """A job for each student, and the deal that they were given."""
    chapter = order.chapter
    sheet = order.style.sheet
    is_class = sheet or order.vary  # a plain list of reports is numbered as it stands
    seats = take_seats(students, record.seats if is_class else [])
    given = [(seat, student.values) for seat, student in zip(seats, students, strict=True)]
    deal = deal_for(chapter, order.seed, record, {seat.number: own for seat, own in given})
    sets = fill_blanks(chapter, given, record, deal, vary=order.vary, sheet=sheet)

    ending = f"-key.{order.format}" if sheet == "key" else f".{order.format}"
    jobs = []
    titles = told_apart(students)
    for student, title, seat, values in zip(students, titles, seats, sets, strict=True):
        name = title if student.name else ""
        if sheet and seat.number in deal.unsure:
            title += " or a namesake (go by the numbers)"
            if sheet == "key":
                name = title
        file = file_stem(seat.number, seat.name) + ending
        filled = [parameter for parameter in values if parameter not in student.values]
        jobs.append(Job(seat.number, title, name, values, file, filled))

    # Checking a sheet works it out, which for a class can take seconds.
    for job in tqdm(jobs, unit=" sets", delay=1, leave=False, disable=not watched()):
        _check(job, order, record)
    return jobs, deal


def _check(job: Job, order: Order, record: Record) -> None:
    """Give the job its error if its values are bad, or else its sheet if it is to have one."""
    chapter = order.chapter
    try:
        job.sheet = checked(chapter, job.values, order.style)
    except InputError as error:
        job.error = InputError(f"{error}{_on_filled(chapter, job)}")
    if job.sheet is None or order.style.sheet != "key":
        return
    held = record.handed_out(chapter.name, job.number)
    if held and held.values == chapter.changed(job.values):
        exercises = [_as_handed_out(exercise, held) for exercise in job.sheet.exercises]
        job.sheet = job.sheet._replace(exercises=exercises)


def _on_filled(chapter: Chapter, job: Job) -> str:
    """What to add to a set's error, if some of its values were not the teacher's own."""
    if not job.filled:
        return ""
    values = "; ".join(f"{name} {chapter.shown(name, job.values[name])}" for name in job.filled)
    return f" (--vary or the folder supplied {values}; -p overrides that)"


def _as_handed_out(exercise: Exercise, sheet: Entry) -> Exercise:
    """A key answers the sheet that the student holds, even if the book has changed a question."""
    answer = sheet.answers.get(f"exercise_{exercise.label}", "")
    number = recorded_number(answer)
    if number is None or same_answer(answer, str(exercise.answer)):
        return exercise
    words = "The sheet that was handed out asks another question here than this edition does."
    return Exercise(exercise.label, words, answer=float(number), unit=exercise.unit)
