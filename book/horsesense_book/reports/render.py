"""A notebook or a sheet as one file, of HTML or PDF, that needs nothing else."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from horsesense._display.markup import Html, join, tag, verbatim
from horsesense.live.embed import panel_css
from horsesense_book.chapters.cells import role, tags
from horsesense_book.chapters.sources import BOOK, mathjax
from horsesense_book.reports.pdf import print_to_pdf

STYLES = Path(__file__).with_name("styles")
# Only what the chapter marks as maths is typeset, never a user's text.
_MATHJAX = """MathJax = {startup: {elements: [".math"]}, options: {enableMenu: false}};"""
_LONGEST_FOOTER = 120  # characters


def _formula(tex: str, options: dict[str, Any]) -> str:
    return verbatim(rf"\[{tex}\]" if options["display_mode"] else rf"\({tex}\)")


_MARKDOWN = MarkdownIt("commonmark").enable("table").use(dollarmath_plugin, renderer=_formula)


def markdown(text: str) -> Html:
    """A chapter's own words."""
    return Html(_MARKDOWN.render(text))


def small_print(words: str) -> Html:
    """Markdown in small, grey letters."""
    return tag("div", markdown(words), class_="hs-small")


def _style(name: str) -> str:
    return (STYLES / name).read_text(encoding="utf-8")


def _maths_scripts() -> list[Html]:
    """MathJax's settings, and then MathJax under its licence."""
    licence = (BOOK / "book" / "licences" / "mathjax.txt").read_text(encoding="utf-8")
    program = mathjax().read_text(encoding="utf-8")
    return [tag("script", Html(_MATHJAX)), tag("script", Html(f"/*\n{licence}*/\n{program}"))]


def page(title: str, body: Html, *styles: str) -> str:
    """A complete page, with its styles and any maths renderer inside it."""
    css = "".join([panel_css(), _style("chapter.css"), _style("report.css"), *styles])
    scripts = _maths_scripts() if 'class="math' in body else []
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", verbatim(title)),
        Html('<link rel="icon" href="data:,">'),
        tag("style", Html(css)),
    )
    content = tag("body", tag("main", body), scripts)
    return "<!doctype html>\n" + tag("html", head, content, lang="en")


def page_file(
    kind: str, title: str, body: Html, paper: str | None = None, *, numbered: bool = False
) -> bytes:
    """A page as "html" or as "pdf". With no `paper`, its size is the browser's own choice.

    A PDF has the title at the foot of each page, and the page's number too if it is `numbered`.
    """
    # Every letter is written as its code, so that no name can end the string or the style.
    escaped = "".join(f"\\{ord(letter):06x}" for letter in title[:_LONGEST_FOOTER])
    footer = f'@bottom-left{{content:"{escaped}";font:8pt sans-serif}}'
    styles = [f"@page{{size:{paper or 'auto'};{footer}}}"]
    if kind != "pdf":
        return page(title, body, *styles).encode()
    if numbered:
        styles.append(_style("page-numbers.css"))
    return print_to_pdf(page(title, body, *styles))


def _cell(cell: Any, code: bool) -> Iterator[Html]:
    if cell.cell_type != "code":
        yield markdown(cell.source)
        return
    is_never_shown = tags(cell) & {"remove-input", "parameters"} or role(cell) == "panel"
    if code and not is_never_shown:
        yield Html(highlight(cell.source, PythonLexer(), HtmlFormatter(noclasses=True)))
    for output in cell.outputs:
        data = output.get("data", {})
        if "text/html" in data:
            yield Html(data["text/html"])
        elif "image/png" in data:
            yield tag("img", src=f"data:image/png;base64,{data['image/png']}", alt="A figure")
        elif text := data.get("text/plain") or output.get("text"):
            yield tag("pre", text)


def notebook_html(notebook: Any, *, code: bool) -> Html:
    """The body of a report's page."""
    return join(_cell(cell, code) for cell in notebook.cells)
