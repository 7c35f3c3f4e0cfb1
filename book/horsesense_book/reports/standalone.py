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

_LINK = re.compile(r"\[([^\]]+)\]\(([\w./-]+\.(?:md|ipynb))(?:#[\w-]+)?\)")
_ARTICLE = re.compile(r"^- (\w+ \w+),\s+\[([^\]]+)\]\(https://([^)]+)\),\s+(\d{4})", re.MULTILINE)


def _unlinked(link: re.Match[str]) -> str:
    """Words such as "the last chapter" become that chapter's title."""
    words, target = link[1], Path(link[2])
    if target.suffix == ".md" or not ("chapter" in words or words.endswith("?")):
        return words
    title = Chapter(target.stem).title
    return f"{'The' if 'chapter' in words and words[0].isupper() else 'the'} chapter “{title}”"


def credit(text: str) -> str:
    """Where a report is from, and the article of each author whom its text names."""
    articles = _ARTICLE.findall((BOOK / "book" / "sources.md").read_text(encoding="utf-8"))
    named = [
        f" It builds on {author}’s article “{literal(title)}” ({year}, {literal(address)})."
        for author, title, address, year in articles
        if author in " ".join(text.split())
    ]
    return f"From *Horse Sense*, a book on three games of chance.{''.join(named)}"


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
    drawn = tag("div", table(("Parameter", "Value", "Meaning"), rows, words=3), class_="hs")
    data = {"text/html": str(drawn), "text/plain": plain_text(drawn)}
    return [nbformat.v4.new_output("display_data", data)] if rows else []


def _renumber(cells: list[Any]) -> None:
    """Close the gaps that are left in the numbers of the figures and of the tables."""
    outputs = [output for cell in cells for output in cell.get("outputs", ())]
    for kind in ("Figure", "Table"):
        about = [(out, out.get("metadata", {}).get(kind.lower(), {})) for out in outputs]
        named = [(out, exhibit["caption"]) for out, exhibit in about if exhibit.get("name")]
        for number, (output, caption) in enumerate(named, 1):
            old, new = caption.partition(". ")[0], f"{kind} {number}"
            output.data["text/html"] = output.data["text/html"].replace(f"{old}. ", f"{new}. ")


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
            words = cell.source.replace(f"# {chapter.title}", "## The question", 1)
            cell.source = _LINK.sub(_unlinked, words).replace("?”.", "?”")
            if cell.source == "## The question":  # a title with nothing under it
                cell.source = ""
        elif cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if output not in answer]
    opening = nbformat.v4.new_code_cell(outputs=answer + _changes(chapter, values))
    opening.metadata.tags = ["remove-input"]
    notebook.cells[:0] = nbformat.v4.new_markdown_cell(heading), opening
