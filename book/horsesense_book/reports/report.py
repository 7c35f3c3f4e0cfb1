"""Rerun a chapter with papermill, as a report."""

import tempfile
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
import papermill

from horsesense import InputError
from horsesense._display.markup import Html, join, tag
from horsesense._display.output import plain_text
from horsesense._display.results import facts_of, storable
from horsesense.notebook import Exercise, literal
from horsesense_book.chapters.cells import for_reports
from horsesense_book.chapters.chapter import Chapter
from horsesense_book.chapters.kernels import OwnKernel, drop_widgets, interruptibly, saving_cell
from horsesense_book.chapters.sources import PublishError
from horsesense_book.exercises import Worksheet
from horsesense_book.reports.parameter_files import Values
from horsesense_book.reports.pdf import need_chromium
from horsesense_book.reports.provenance import command, commit, made_with
from horsesense_book.reports.render import markdown, notebook_html, page_file, small_print
from horsesense_book.reports.standalone import answer_of, credit, stand_alone
from horsesense_book.reports.worksheets import byline, sheet_html
from horsesense_book.writing import check_writable, write_whole

FORMATS = ("html", "pdf", "ipynb")


class ChapterError(PublishError):
    """A chapter could not be worked out for these values, although it may be for others."""


@dataclass(frozen=True)
class Style:
    """What is asked of every report in a run. `sheet` is "worksheet", "key" or nothing."""

    code: bool = False
    sheet: str = ""
    figures: Path | None = None
    paper: str | None = None


class Report(NamedTuple):
    """What a report says, for an index or a table of results. A sheet keeps its `body` too."""

    headline: dict[str, str]
    results: dict[str, Any]
    exercises: list[Exercise]  # those whose answer is a number
    body: Html

    @property
    def numbers(self) -> dict[str, Any]:
        """Its results and its exercises' answers, by their titles in ``results.csv``."""
        asked = {f"exercise_{each.label}": each.answer for each in self.exercises}
        return self.results | asked


class Made(NamedTuple):
    """A report, what goes in its file, and the files of its figures by name."""

    report: Report
    data: bytes
    figures: dict[str, bytes]


def format_of(file: Path | str) -> str:
    """The format that a file's name asks for, such as "pdf"."""
    return Path(file).suffix.lower().removeprefix(".")


def check_format(kind: str, output: Path, style: Style) -> None:
    """Refuse a format that cannot be made here."""
    if kind not in FORMATS:
        raise InputError(
            f"cannot tell the format of {output}: its name must end in .html, .pdf or .ipynb"
        )
    if style.sheet and (kind == "ipynb" or style.code or style.figures):
        raise InputError(f"a {style.sheet} is an .html or .pdf file, without --code or --figures")
    if style.figures:
        check_writable(style.figures, folder=True)
    if kind == "pdf":
        need_chromium(", or write an .html report and print it from your browser")


def checked(chapter: Chapter, values: Values, style: Style) -> Worksheet | None:
    """Refuse bad values at once. A worksheet or a key is checked by making it, and is returned."""
    if not style.sheet:
        chapter.check(values)
        return None
    chapter.check_names(values)
    return chapter.worksheet(values)


def _prepared(chapter: Chapter) -> Any:
    notebook = chapter.read()
    notebook.cells = for_reports(notebook.cells)
    return notebook


def _execute(chapter: Chapter, values: Values, figures: Path | None, progress: bool) -> Any:
    """The chapter's cells for a report, run on these values. It saves into any `figures` folder."""
    notebook = _prepared(chapter)
    if figures:
        notebook.cells.insert(0, saving_cell(figures))
    try:
        notebook = _run_papermill(notebook, chapter.path.name, chapter.typed(values), progress)
    except papermill.PapermillExecutionError as error:
        kind = PublishError if error.ename == "OSError" else ChapterError  # a full disk, say
        raise kind(f"{chapter.name} failed: {error.ename}: {error.evalue}") from None
    except RuntimeError as error:  # the kernel died
        raise ChapterError(f"{chapter.name} failed: {error}") from None
    if figures:
        del notebook.cells[0]
    drop_widgets(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "code":  # its standard error has only progress bars
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
    return notebook


def _run_papermill(notebook: Any, file: str, parameters: Values, progress: bool) -> Any:
    options = {
        "output_path": None,
        "parameters": parameters,
        "kernel_name": "python3",
        "kernel_manager_class": OwnKernel,
        "coalesce_streams": True,  # a kernel cuts up printed text by the clock
        "progress_bar": {"leave": False} if progress else False,
    }
    # In the main thread nbclient would catch Ctrl+C itself, and close the kernel with a traceback.
    with tempfile.TemporaryDirectory() as folder, ThreadPool(1) as pool:
        source = Path(folder, file)
        nbformat.write(notebook, source)
        run = pool.apply_async(papermill.execute_notebook, [str(source)], options)
        return interruptibly(run.get)


def _how_it_was_made(chapter: Chapter, values: Values, name: str, file: str, style: Style) -> str:
    """Markdown with the versions that made the report, and the command that makes it again."""
    given: Values = {"name": name} if name else {}
    given |= values
    seed = chapter.settings(values).get("seed")
    if seed is not None:
        given["seed"] = seed
    options = []
    if style.sheet:
        options.append(f"--{style.sheet}")
    if style.code:
        options.append("--code")
    if style.paper:
        options += ["--paper", style.paper]
    again = command(chapter.name, given, *options, "-o", file)
    return f"{literal(made_with(seed, commit()))} To make it again:\n\n    {again}"


def _page_title(title: str, name: str) -> str:
    return f"{title} · {name}" if name else title


def _make_sheet(
    chapter: Chapter, values: Values, name: str, file: str, style: Style, sheet: Worksheet
) -> Made:
    title = sheet.title or chapter.title
    is_key = style.sheet == "key"
    parts = [
        markdown(f"# {title}\n\n{byline(chapter, values, name, key=is_key)}"),
        small_print(credit("")),
        sheet_html(chapter, values, sheet, key=is_key),
    ]
    if is_key:
        parts.append(small_print(f"---\n{_how_it_was_made(chapter, values, name, file, style)}"))
    body = tag("section", parts, class_="hs-sheet")
    data = page_file(format_of(file), _page_title(title, name), body, style.paper)

    headline, results = facts_of(sheet.answer)
    stored = {result: storable(value) for result, value in results.items()}
    with_numbers = [exercise for exercise in sheet.exercises if exercise.answer is not None]
    return Made(Report(dict(headline), stored, with_numbers, body), data, {})


def _notebook_file(notebook: Any, closing: str, *, code: bool) -> bytes:
    """A report as a notebook. Code that was not asked for is folded, so that it can still run."""
    for cell in notebook.cells:
        if cell.cell_type == "code" and not code:
            cell.metadata["jupyter"] = {"source_hidden": True}
    notebook.cells.append(nbformat.v4.new_markdown_cell(closing))
    text: str = nbformat.writes(notebook)
    return text.encode()


def make_report(
    chapter: Chapter,
    values: Values,
    name: str,
    file: str,
    style: Style,
    sheet: Worksheet | None,
    *,
    progress: bool = False,
) -> Made:
    """The report for the person or the set with this `name`. The `sheet` is from `checked`."""
    if sheet:
        return _make_sheet(chapter, values, name, file, style, sheet)
    with tempfile.TemporaryDirectory() as drawn:
        notebook = _execute(chapter, values, Path(drawn) if style.figures else None, progress)
        figures = {path.name: path.read_bytes() for path in Path(drawn).iterdir()}

    kind = format_of(file)
    answer = answer_of(notebook)
    title = answer.title or chapter.title
    heading = f"# {title}\n\n**{literal(name)}**" if name else f"# {title}"
    workings = style.code or kind == "ipynb"  # a notebook needs them to run again
    stand_alone(chapter, values, notebook, heading, workings=workings)
    body = notebook_html(notebook, code=style.code)
    making = _how_it_was_made(chapter, values, name, file, style)
    closing = f"---\n{credit(plain_text(body))} {making}"

    if kind == "ipynb":
        data = _notebook_file(notebook, closing, code=style.code)
    else:
        whole = join(body, small_print(closing))
        data = page_file(kind, _page_title(title, name), whole, style.paper, numbered=True)
    return Made(Report(dict(answer.headline), dict(answer.results), [], Html()), data, figures)


def write_report(
    chapter: Chapter, values: Values, name: str, output: Path, style: Style, *, progress: bool
) -> None:
    """Make one report, and write it and its figures over any files of their names."""
    sheet = checked(chapter, values, style)
    made = make_report(chapter, values, name, output.name, style, sheet, progress=progress)
    if style.figures:
        for file, data in made.figures.items():
            write_whole(style.figures / file, data)
    write_whole(output, made.data)
