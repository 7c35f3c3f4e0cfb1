"""Fit a chapter to a report, whose reader has not got the rest of the book."""

import re
from pathlib import Path
from typing import Any

import nbformat

from horsesense._display.markup import table, tag
from horsesense._display.output import plain_text
from horsesense.notebook import literal
from horsesense_book.chapters.cells import answer_outputs, tags
from horsesense_book.chapters.chapter import Chapter
from horsesense_book.chapters.sources import BOOK
from horsesense_book.reports.parameter_files import Values

# A Markdown link to another page of the book.
_LINK = re.compile(
    r"""
    \[ (?P<words> [^\]]+ ) \]
    \( (?P<target> [\w./-]+ \. (?:md|ipynb) ) (?: \# [\w-]+ )? \)
    """,
    re.VERBOSE,
)
# An entry in sources.md: "- First Last, [Title](https://address), 2019".
_ARTICLE = re.compile(
    r"""
    ^-[ ] (?P<author> \w+[ ]\w+ ) ,\s+
    \[ (?P<title> [^\]]+ ) \] \( https:// (?P<address> [^)]+ ) \) ,\s+
    (?P<year> \d{4} )
    """,
    re.VERBOSE | re.MULTILINE,
)


def _unlinked(link: re.Match[str]) -> str:
    """A link as plain words. Those such as "the last chapter" become that chapter's title."""
    words = link["words"]
    target = Path(link["target"])
    names_a_chapter = "chapter" in words or words.endswith("?")
    if target.suffix == ".md" or not names_a_chapter:
        return words
    begins_a_sentence = "chapter" in words and words[0].isupper()
    article = "The" if begins_a_sentence else "the"
    return f"{article} chapter “{Chapter(target.stem).title}”"


def credit(text: str) -> str:
    """Where a report is from, and the article of each author whom its text names."""
    sources = (BOOK / "book" / "sources.md").read_text(encoding="utf-8")
    on_one_line = " ".join(text.split())
    said = "From *Horse Sense*, a book on three games of chance."
    for author, title, address, year in _ARTICLE.findall(sources):
        if author in on_one_line:
            article = f"“{literal(title)}” ({year}, {literal(address)})"
            said += f" It builds on {author}’s article {article}."
    return said


def answer_of(notebook: Any) -> Any:
    """What the chapter stored with its answer. A notebook may give that in parts, or give none."""
    stored: dict[str, Any] = {"title": "", "headline": [], "results": {}}
    for output in answer_outputs(notebook.cells):
        part = output.metadata.horsesense
        stored["title"] = stored["title"] or part.get("title", "")
        stored["headline"] += part.headline
        stored["results"] |= part.results
    return nbformat.from_dict(stored)


def _changes(chapter: Chapter, values: Values) -> list[Any]:
    """An output for the parameters that are not the defaults, if there are any."""
    changed = chapter.changed(values)
    rows = [
        (name, chapter.shown(name, values[name]), parameter.meaning)
        for name, parameter in chapter.parameters.items()
        if name in changed
    ]
    if not rows:
        return []
    drawn = tag("div", table(("Parameter", "Value", "Meaning"), rows, words=3), class_="hs")
    data = {"text/html": str(drawn), "text/plain": plain_text(drawn)}
    return [nbformat.v4.new_output("display_data", data)]


def _renumber(cells: list[Any]) -> None:
    """Close the gaps that are left in the numbers of the figures and of the tables."""
    outputs = [output for cell in cells for output in cell.get("outputs", ())]
    for kind in ("Figure", "Table"):
        number = 0
        for output in outputs:
            exhibit = output.get("metadata", {}).get(kind.lower(), {})
            if not exhibit.get("name"):  # only those with names have numbers
                continue
            number += 1
            old_label = exhibit["caption"].partition(". ")[0]
            html = output.data["text/html"]
            output.data["text/html"] = html.replace(f"{old_label}. ", f"{kind} {number}. ")


def _reworded(source: str, title: str) -> str:
    """A cell's Markdown without its links into the book, and with the title as a section's."""
    words = source.replace(f"# {title}", "## The question", 1)
    if words == "## The question":  # a title with nothing under it
        return ""
    words = _LINK.sub(_unlinked, words)
    return words.replace("?”.", "?”")  # a title that is a question also ends its sentence


def stand_alone(
    chapter: Chapter, values: Values, notebook: Any, heading: str, *, workings: bool
) -> None:
    """Open an executed notebook with this heading, its answer and what was changed."""
    answer = answer_outputs(notebook.cells)
    if not workings:
        notebook.cells = [cell for cell in notebook.cells if "workings" not in tags(cell)]
        _renumber(notebook.cells)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = _reworded(cell.source, chapter.title)
        elif cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if output not in answer]
    opening = nbformat.v4.new_code_cell(outputs=answer + _changes(chapter, values))
    opening.metadata.tags = ["remove-input"]
    notebook.cells = [nbformat.v4.new_markdown_cell(heading), opening, *notebook.cells]
