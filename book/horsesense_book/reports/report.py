"""Rerun a chapter with papermill, as a report."""

import multiprocessing
import re
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import nbformat
import papermill

from horsesense import InputError
from horsesense._display.markup import Html, tag
from horsesense.notebook import literal
from horsesense_book.chapters.chapter import Chapter, answer_cells, tags
from horsesense_book.chapters.kernels import OwnKernel, saving_cell
from horsesense_book.chapters.sources import PublishError
from horsesense_book.reports import worksheets
from horsesense_book.reports.parameter_files import Values
from horsesense_book.reports.pdf import need_chromium, print_to_pdf
from horsesense_book.reports.provenance import class_link, command, commit, made_with
from horsesense_book.reports.render import notebook_html, page
from horsesense_book.reports.standalone import answer_of, stand_alone, title_of
from horsesense_book.writing import check_writable, write_whole

_Result = TypeVar("_Result")

FORMATS = ("html", "pdf", "ipynb")


class ChapterError(PublishError):
    """A chapter could not be worked out for these values, although it may be for others."""


@dataclass(frozen=True)
class Style:
    """What is asked of every report in a run. `sheet` is "worksheet", "key" or nothing."""

    code: bool = False
    sheet: str = ""
    figures: Path | None = None


class Report(NamedTuple):
    """What a report says, for an index or a table of results."""

    headline: dict[str, str]
    results: dict[str, Any]
    exercises: list[Any]
    body: Html

    @property
    def numbers(self) -> dict[str, Any]:
        """Its results and its exercises' answers, by their titles in ``results.csv``."""
        asked = {f"exercise_{each.label}": each.answer for each in self.exercises if each.shown}
        return self.results | asked


class Made(NamedTuple):
    """A report, what goes in its file, and the files of its figures by name."""

    report: Report
    data: bytes
    figures: dict[str, bytes]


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


def _prepared(chapter: Chapter, values: Values) -> Any:
    """The chapter without what belongs only in the book, and with its parameters on show."""
    notebook = chapter.read()
    notebook.cells = [cell for cell in notebook.cells if "book-only" not in tags(cell)]
    rows = [
        (name, chapter.shown(name, value), chapter.parameters[name].meaning)
        for name, value in chapter.settings(values).items()
    ]
    header = ("Parameter", "Value", "Meaning")
    source = f"from horsesense.notebook import table\ntable({header!r}, {rows!r}, words=3)"
    notebook.cells.insert(1, nbformat.v4.new_code_cell(source, metadata={"tags": ["remove-input"]}))
    # A report leads with its answer. The words before a panel are about controls, and have gone.
    opening = notebook.cells[: notebook.cells.index(answer_cells(notebook.cells)[0])]
    for panel in [cell for cell in opening if "panel" in tags(cell)]:
        notebook.cells.remove(panel)
        after = 1 + notebook.cells.index(answer_cells(notebook.cells)[-1])
        notebook.cells[after:after] = nbformat.v4.new_markdown_cell("## At a glance"), panel
    return notebook


def interruptibly(wait: Callable[[float], _Result]) -> _Result:
    """Wait for a pool's result in short spells, since on Windows Ctrl+C cannot end a long one."""
    while True:
        with suppress(multiprocessing.TimeoutError):
            return wait(0.2)


def drop_widgets(notebook: Any) -> None:
    """Leave each panel as its answer. With no kernel behind them, its controls would be dead."""
    notebook.metadata.pop("widgets", None)
    for output in (out for cell in notebook.cells for out in cell.get("outputs", ())):
        output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)


def _execute(chapter: Chapter, values: Values, figures: Path | None, progress: bool) -> Any:
    # In the main thread nbclient would catch Ctrl+C itself, and close the kernel with a traceback.
    with tempfile.TemporaryDirectory() as folder, ThreadPool(1) as pool:
        source = Path(folder, chapter.path.name)
        notebook = _prepared(chapter, values)
        if figures:
            notebook.cells.insert(0, saving_cell(figures))
        nbformat.write(notebook, source)
        options = {
            "kernel_name": "python3",
            "kernel_manager_class": OwnKernel,
            "coalesce_streams": True,  # a kernel cuts up printed text by the clock
            "progress_bar": {"leave": False} if progress else False,
        }
        try:
            run = pool.apply_async(papermill.execute_notebook, (str(source), None, values), options)
            notebook = interruptibly(run.get)
        except papermill.PapermillExecutionError as error:
            kind = PublishError if error.ename == "OSError" else ChapterError  # a full disk, say
            raise kind(f"{chapter.name} failed: {error.ename}: {error.evalue}") from None
        except RuntimeError as error:  # the kernel died
            raise ChapterError(f"{chapter.name} failed: {error}") from None
        if figures:
            del notebook.cells[0]
    drop_widgets(notebook)
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        cell.outputs = [out for out in cell.outputs if out.get("name") != "stderr"]  # progress bars
    return notebook


def _record(chapter: Chapter, values: Values, name: str, file: str, style: Style) -> Any:
    """The closing cell, which says what made the report."""
    seed = chapter.settings(values).get("seed")
    given = ({"name": name} if name else {}) | values | ({} if seed is None else {"seed": seed})
    options = [f"--{option}" for option in (style.sheet, "code" * style.code) if option]
    again = command(chapter.name, given, *options, "-o", file)
    words = f"---\n{literal(made_with(seed, commit()))} To make it again:\n\n    {again}"
    return nbformat.v4.new_markdown_cell(words, metadata={"tags": ["credit"]})


def _byline(chapter: Chapter, values: Values, name: str, sheet: str) -> str:
    if sheet == "worksheet":
        from_file = any(re.search(r"[^\W\d]", values.get(n) or "") for n in chapter.marked("files"))
        link = "" if from_file else class_link(chapter.name, values)  # which can carry no file
        live = f"\n\nThe chapter with your numbers: <{link}>" if link else ""
        return f"**Worksheet.** Name: {literal(name or '_' * 32)}{live}"
    if sheet == "key":
        return f"**Key**{f' for {literal(name)}' if name else ''}, with worked solutions."
    return f"**{literal(name)}**" if name else ""


def page_file(kind: str, title: str, body: Html) -> bytes:
    """A page as "html" or as "pdf"."""
    foot = "".join(f"\\{ord(letter):06x}" for letter in title[:120])  # escaped for CSS
    markup = page(title, body, f'@page{{@bottom-left{{content:"{foot}";font:8pt sans-serif}}}}')
    return print_to_pdf(markup) if kind == "pdf" else markup.encode()


def make_report(
    chapter: Chapter, values: Values, name: str, file: str, style: Style, *, progress: bool = False
) -> Made:
    """Run a chapter on checked values, for the person or the set with this `name`."""
    with tempfile.TemporaryDirectory() as drawn:
        if style.sheet:
            notebook = worksheets.run(chapter, values)
        else:
            notebook = _execute(chapter, values, Path(drawn) if style.figures else None, progress)
        figures = {path.name: path.read_bytes() for path in Path(drawn).iterdir()}
    answer, exercises = answer_of(notebook), worksheets.exercises_of(notebook)
    title = answer.get("title") or title_of(notebook)
    if style.sheet:
        worksheets.lay_out(chapter, values, notebook, key=style.sheet == "key")
    stand_alone(notebook, title, _byline(chapter, values, name, style.sheet))
    if style.sheet != "worksheet":  # versions and commands are for the teacher
        notebook.cells.append(_record(chapter, values, name, file, style))
    body = notebook_html(notebook, code=style.code)
    body = tag("section", body, class_="hs-sheet") if style.sheet else body
    kind = Path(file).suffix[1:].lower()
    if kind == "ipynb":
        for cell in notebook.cells:
            if cell.cell_type == "code" and not style.code:
                cell.metadata["jupyter"] = {"source_hidden": True}
        data = nbformat.writes(notebook).encode()
    else:
        data = page_file(kind, f"{title} {name}".strip(), body)
    kept = body if style.sheet else Html()
    return Made(Report(dict(answer.headline), dict(answer.results), exercises, kept), data, figures)


def write_report(
    chapter: Chapter, values: Values, name: str, output: Path, style: Style, *, progress: bool
) -> None:
    """Make one report, and write it and its figures over any files of their names."""
    made = make_report(chapter, values, name, output.name, style, progress=progress)
    if style.figures:
        for file, data in made.figures.items():
            write_whole(style.figures / file, data)
    write_whole(output, made.data)
