"""An executed notebook as one HTML file that needs nothing else."""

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

STYLES = Path(__file__).with_name("styles")
# Only what the chapter marks as maths is typeset, never a user's text.
_MATHJAX = """MathJax = {startup: {elements: [".math"]}, options: {enableMenu: false}};"""


def _formula(tex: str, options: dict[str, Any]) -> str:
    return verbatim(rf"\[{tex}\]" if options["display_mode"] else rf"\({tex}\)")


_MARKDOWN = MarkdownIt("commonmark").enable("table").use(dollarmath_plugin, renderer=_formula)


def markdown(text: str) -> Html:
    """A chapter's own words."""
    return Html(_MARKDOWN.render(text))


def page(title: str, body: Html, *styles: str) -> str:
    """A complete page, with its styles and any maths renderer inside it."""
    sheets = [(STYLES / name).read_text(encoding="utf-8") for name in ("chapter.css", "report.css")]
    files = (BOOK / "book" / "licences" / "mathjax.txt", mathjax()) if 'class="math' in body else ()
    scripts = files and (_MATHJAX, "/*\n{}*/\n{}".format(*(f.read_text("utf-8") for f in files)))
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", verbatim(title)),
        Html('<link rel="icon" href="data:,">'),
        tag("style", Html("".join([panel_css(), *sheets, *styles]))),
    )
    content = tag("body", tag("main", body), (tag("script", Html(script)) for script in scripts))
    return "<!doctype html>\n" + tag("html", head, content, lang="en")


def _cell(cell: Any, code: bool) -> Iterator[Html]:
    if cell.cell_type != "code":
        yield markdown(cell.source)
        return
    if code and not tags(cell) & {"remove-input", "parameters"} and role(cell) != "panel":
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
