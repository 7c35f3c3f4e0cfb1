"""What the command report does. It is slow to import, so its options are in `publishing`."""

import os
from pathlib import Path
from typing import Any, NamedTuple

import click

from horsesense import InputError
from horsesense._core.progress import watched
from horsesense_book.chapters.chapter import Chapter, chapter_names
from horsesense_book.classroom.batch import write_batch
from horsesense_book.classroom.jobs import Job, Order
from horsesense_book.classroom.roster import is_roster, read_roster
from horsesense_book.classroom.students import Student
from horsesense_book.page.values import shown
from horsesense_book.reports.parameter_files import Values, read_parameters, take_name, tidy
from horsesense_book.reports.report import FORMATS, Style, check_format, format_of, write_report
from horsesense_book.writing import check_writable


class Request(NamedTuple):
    """What the command was asked for."""

    chapter: Chapter
    pairs: dict[str, str]  # from -p
    file: Path | None  # from -f
    reading: dict[str, Any]  # the options that say how to read that file
    output: Path
    format: str | None
    style: Style
    vary: bool


def list_chapters(only: str | None) -> None:
    """Print the parameters of every chapter, or of only one."""
    names = [only] if only else chapter_names()
    for chapter in map(Chapter, names):
        click.echo(chapter.name)
        for name, (default, meaning) in chapter.parameters.items():
            click.echo(f"  {name:<12} {shown(default):<11} {meaning}")
        click.echo()


def carry_out(request: Request) -> None:
    """Write one report, or a folder of them if the file lists many sets of parameters."""
    overrides = tidy(request.pairs, request.chapter.marked("files"))
    given = _read_file(request.chapter, request.file, request.reading)
    if isinstance(given, list):
        _write_folder(request, given, overrides)
    else:
        _write_one(request, given | overrides)


def _read_file(
    chapter: Chapter, file: Path | None, reading: dict[str, Any]
) -> Values | list[Student]:
    """One set of parameters, or a student for each set if the file is a roster or a list."""
    if file is None:
        _refuse_roster_options(reading)
        return {}
    if is_roster(file, chapter, reading["encoding"]):
        students, how_it_was_read = read_roster(file, chapter, **reading)
        click.echo(how_it_was_read)
        return students
    _refuse_roster_options(reading | {"encoding": None})  # YAML has an encoding too
    found = read_parameters(file, chapter.marked("files"), reading["encoding"])
    if isinstance(found, list):
        return [Student(take_name(values), values) for values in found]
    return found


def _refuse_roster_options(reading: dict[str, Any]) -> None:
    for name, value in reading.items():
        if value is not None:
            raise InputError(f"--{name} is for a roster; for a chapter's own file, use -p {name}")


def _write_one(request: Request, values: Values) -> None:
    output = request.output
    if request.vary:
        raise InputError("--vary needs a roster: give -f FILE, with a row for each student")
    check_format(format_of(output), output, request.style)
    if request.format not in (None, format_of(output)):
        raise InputError(f"{output} must be a file, and its name gives its format")
    check_writable(output)

    name = take_name(values)
    write_report(request.chapter, values, name, output, request.style, progress=watched())
    if request.style.figures:
        click.echo(f"Wrote {output}, and its figures in {request.style.figures}")
    else:
        click.echo(f"Wrote {output}")


def _write_folder(request: Request, students: list[Student], overrides: Values) -> None:
    file_format = request.format or "html"
    _check_folder(request, file_format)

    seed = None
    if request.vary and "seed" in overrides:  # it is then the deal's, and not the chapter's
        seed = str(overrides.pop("seed")).strip()
    name = take_name(overrides)
    students = [Student(name or each.name, each.values | overrides, each.ids) for each in students]
    order = Order(request.chapter, request.output, file_format, request.style, request.vary, seed)

    jobs, said = write_batch(order, students)
    for sentence in said:
        click.echo(sentence)
    if said and request.style.sheet == "worksheet":
        click.echo("The last two hold the answers, so keep them from the class.")
    _exit_if_any_failed(jobs, request.file)


def _check_folder(request: Request, file_format: str) -> None:
    """Refuse an output that cannot be the folder of a batch."""
    file, folder = request.file, request.output
    if os.path.isfile(folder) or format_of(folder) in FORMATS:
        raise InputError(f"{file} lists several sets, so -o must be a folder, not {folder}")
    check_format(file_format, folder, request.style)
    check_writable(folder, folder=True)
    if file and file.resolve() == (folder / "results.csv").resolve():
        raise InputError(f"the results would be written over {file}; choose another folder")


def _exit_if_any_failed(jobs: list[Job], file: Path | None) -> None:
    """The status is 2 if only the input was at fault, as for every other command, or else 1."""
    failed = [job for job in jobs if job.error]
    for job in failed:
        click.echo(f"Error: {file}: {job.title}: {job.error}", err=True)
    if failed:
        only_bad_input = all(isinstance(job.error, InputError) for job in failed)
        raise SystemExit(2 if only_bad_input else 1)
