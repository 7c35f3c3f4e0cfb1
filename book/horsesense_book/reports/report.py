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
from horsesense._display.markup import Html, join, tag
from horsesense._display.output import plain_text
from horsesense._display.results import facts_of, storable
from horsesense.notebook import Exercise, literal
from horsesense_book.chapters.cells import for_reports
from horsesense_book.chapters.chapter import Chapter
from horsesense_book.chapters.kernels import OwnKernel, saving_cell
from horsesense_book.chapters.sources import PublishError
from horsesense_book.exercises import Worksheet
from horsesense_book.reports.parameter_files import Values
from horsesense_book.reports.pdf import need_chromium, print_to_pdf
from horsesense_book.reports.provenance import class_link, command, commit, made_with
from horsesense_book.reports.render import markdown, notebook_html, page
from horsesense_book.reports.standalone import answer_of, credit, stand_alone
from horsesense_book.reports.worksheets import sheet_html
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
    """Refuse bad values at once. For a worksheet or a key, that comes of working it out."""
    if not style.sheet:
        chapter.check(values)
        return None
    chapter.check_names(values)
    return chapter.worksheet(values)


def _prepared(chapter: Chapter) -> Any:
    notebook = chapter.read()
    notebook.cells = for_reports(notebook.cells)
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
        notebook = _prepared(chapter)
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
            given = str(source), None, chapter.typed(values)
            run = pool.apply_async(papermill.execute_notebook, given, options)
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


def _making(chapter: Chapter, values: Values, name: str, file: str, style: Style) -> str:
    """Markdown that says what made the report."""
    seed = chapter.settings(values).get("seed")
    given = ({"name": name} if name else {}) | values | ({} if seed is None else {"seed": seed})
    options = [f"--{style.sheet}"] if style.sheet else ["--code"] if style.code else []
    if style.paper:
        options += ["--paper", style.paper]
    again = command(chapter.name, given, *options, "-o", file)
    return f"{literal(made_with(seed, commit()))} To make it again:\n\n    {again}"


def _byline(chapter: Chapter, values: Values, name: str, sheet: str) -> str:
    if sheet == "worksheet":
        from_file = any(re.search(r"[^\W\d]", values.get(n) or "") for n in chapter.marked("files"))
        link = "" if from_file else class_link(chapter.name, values)  # which can carry no file
        live = f"\n\nThe chapter with your numbers: <{link}>" if link else ""
        return f"**Worksheet.** Name: {literal(name or '_' * 32)}{live}"
    return f"**Key**{f' for {literal(name)}' if name else ''}, with worked solutions."


def _for(title: str, name: str) -> str:
    return f"{title} · {name}" if name else title


def _small_print(words: str) -> Html:
    return tag("div", markdown(words), class_="hs-small")


def page_file(kind: str, title: str, body: Html, paper: str | None = None) -> bytes:
    """A page as "html" or as "pdf". With no `paper`, its size is the browser's own choice."""
    escaped = "".join(f"\\{ord(letter):06x}" for letter in title[:120])
    foot = f'@bottom-left{{content:"{escaped}";font:8pt sans-serif}}'
    markup = page(title, body, f"@page{{size:{paper or 'auto'};{foot}}}")
    return print_to_pdf(markup) if kind == "pdf" else markup.encode()


def _make_sheet(
    chapter: Chapter, values: Values, name: str, file: str, style: Style, sheet: Worksheet
) -> Made:
    title, key = sheet.title or chapter.title, style.sheet == "key"
    body = tag(
        "section",
        markdown(f"# {title}\n\n{_byline(chapter, values, name, style.sheet)}"),
        _small_print(credit("")),
        sheet_html(chapter, values, sheet, key=key),
        _small_print(f"---\n{_making(chapter, values, name, file, style)}") if key else None,
        class_="hs-sheet",
    )
    headline, results = facts_of(sheet.answer)
    stored = {result: storable(value) for result, value in results.items()}
    numbers = [each for each in sheet.exercises if each.answer is not None]
    data = page_file(Path(file).suffix[1:].lower(), _for(title, name), body, style.paper)
    return Made(Report(dict(headline), stored, numbers, body), data, {})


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
    answer, kind = answer_of(notebook), Path(file).suffix[1:].lower()
    title = answer.title or chapter.title
    byline = f"\n\n**{literal(name)}**" if name else ""
    workings = style.code or kind == "ipynb"  # a notebook needs them to run again
    stand_alone(chapter, values, notebook, f"# {title}{byline}", workings=workings)
    body = notebook_html(notebook, code=style.code)
    closing = f"---\n{credit(plain_text(body))} {_making(chapter, values, name, file, style)}"
    if kind == "ipynb":
        for cell in notebook.cells:
            if cell.cell_type == "code" and not style.code:
                cell.metadata["jupyter"] = {"source_hidden": True}
        notebook.cells.append(nbformat.v4.new_markdown_cell(closing))
        data = nbformat.writes(notebook).encode()
    else:
        whole = join(body, _small_print(closing))
        data = page_file(kind, _for(title, name), whole, style.paper)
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
