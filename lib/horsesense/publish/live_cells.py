"""Tell a chapter's page which of its cells Python can run there, and what each is for."""

import json
import re
from typing import Any

from horsesense._display.markup import tag
from horsesense.publish.chapters import Chapter, tags

_ROLES = ("parameters", "checks", "panel", "exercise", "answer", "attempt", "spare")


def role(cell: Any) -> str | None:
    """One of `_ROLES`, or else "code" or "wording". None if only the book can run the cell."""
    plain = "wording" if "remove-input" in tags(cell) else "code"
    return next(
        (tag for tag in _ROLES if tag in tags(cell)), plain if "live" in tags(cell) else None
    )


def with_roles(body: str, chapter: Chapter) -> str:
    """The page's body, with `data-cell` on each such cell. cells.js does the rest."""
    cells = (
        cell
        for cell in chapter.read().cells
        if cell.cell_type == "code" and "remove-cell" not in tags(cell)
    )

    def marked(opening: re.Match[str]) -> str:
        about: dict[str, object] = {"role": role(cell := next(cells))}
        if not about["role"]:
            return opening[0]
        about |= {"source": cell.source, "was": cell.metadata.get("was", [])}
        if about["role"] == "parameters":
            about["idle"] = chapter.marked("reports_only")
        editable = about["role"] not in ("panel", "wording", "answer")
        div = tag("div", data_live_cell=editable, data_cell=json.dumps(about))
        return div.removesuffix("></div>") + opening[1]

    return re.sub(r'<div( class="cell )', marked, body)
