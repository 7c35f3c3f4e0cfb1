"""Fit a chapter's words to a report, whose reader has not got the rest of the book."""

import re
from pathlib import Path
from typing import Any

import nbformat

from horsesense.notebook import literal
from horsesense_book.chapters.chapter import Chapter
from horsesense_book.chapters.sources import BOOK

_LINK = re.compile(r"\[([^\]]+)\]\(([\w./-]+\.(?:md|ipynb))(?:#[\w-]+)?\)")
_ARTICLE = re.compile(r"^- (\w+ \w+),\s+\[([^\]]+)\]\(https://([^)]+)\),\s+(\d{4})", re.MULTILINE)
_LABEL = re.compile(r" \([A-Z]\d\)(?=\.)")  # the book's name for an article's figure


def title_of(notebook: Any) -> str:
    """A notebook's first heading."""
    return str(notebook.cells[0].source.splitlines()[0].lstrip("# "))


def _unlinked(link: re.Match[str]) -> str:
    """Words such as "the last chapter" become that chapter's title."""
    words, target = link[1], Path(link[2])
    if target.suffix == ".md" or not ("chapter" in words or words.endswith("?")):
        return words
    title = title_of(Chapter(target.stem).read())
    return f"{'The' if 'chapter' in words and words[0].isupper() else 'the'} chapter “{title}”"


def _credit(text: str) -> str:
    """Introduce the report, and each author whom it names."""
    articles = _ARTICLE.findall((BOOK / "book" / "sources.md").read_text(encoding="utf-8"))
    named = [
        f" It builds on {author}’s article “{literal(title)}” ({year}, {literal(address)})."
        for author, title, address, year in articles
        if author in " ".join(text.split())
    ]
    return f"From *Horse Sense*, a book on three games of chance.{''.join(named)}"


def answer_of(notebook: Any) -> Any:
    """What the chapter stored with its answer, which may come in parts."""
    outputs = (out for cell in notebook.cells for out in cell.get("outputs", ()))
    parts = [out.metadata.horsesense for out in outputs if "horsesense" in out.get("metadata", {})]
    headline = [pair for part in parts for pair in part.headline]
    results = {name: value for part in parts for name, value in part.results.items()}
    return nbformat.from_dict({**parts[0], "headline": headline, "results": results})


def stand_alone(notebook: Any, title: str, byline: str) -> None:
    """Give an executed notebook this title and a line of Markdown under it, and cut its ties."""
    seen = []
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = _LINK.sub(_unlinked, cell.source).replace("?”.", "?”")
            seen.append(cell.source)
        for data in (out.get("data", {}) for out in cell.get("outputs", ())):
            if 'class="hs-caption"' in data.get("text/html", "").replace("hs hs-", "hs-"):
                for kind in ("text/html", "text/plain"):
                    data[kind] = _LABEL.sub("", data[kind])
                seen.append(data["text/plain"])
    question = notebook.cells[0].source.partition("\n")[2]
    notebook.cells[:1] = [
        nbformat.v4.new_markdown_cell(f"# {title}\n\n{byline}".strip()),
        nbformat.v4.new_markdown_cell(_credit(" ".join(seen)), metadata={"tags": ["credit"]}),
        nbformat.v4.new_markdown_cell(question.strip()),
    ]
