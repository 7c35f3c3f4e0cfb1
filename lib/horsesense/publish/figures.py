"""Pictures on the site: their files, and a chapter's figure shown again on another page."""

import base64
import hashlib
import re
from collections.abc import Callable
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from horsesense._core.words import slug
from horsesense._display.markup import tag
from horsesense.publish.sources import PublishError

_SHOWN = re.compile(r'src="data:image/png;base64,([^"]+)"')
_SAVED = re.compile(
    r'href="data:image/[\w+]+;base64,([^"]+)"(?= download="([\w.-]+)">(?:SVG|PNG)<)'
)
_WANTED = re.compile(r'<div data-figure="([\w-]+)"></div>')


class ChapterFigure(SphinxDirective):
    """``{chapter-figure} its name`` shows a figure again."""

    required_arguments, final_argument_whitespace = 1, True

    def run(self) -> list[nodes.Node]:
        """Leave a mark, since the chapter may not have been run yet."""
        self.env.note_reread()
        mark = tag("div", data_figure=slug(self.arguments[0]))
        return [nodes.raw("", str(mark), format="html")]


def _find(app: Sphinx, name: str) -> tuple[str, str]:
    """The chapter that has a figure, and the figure's markup."""
    for chapter in sorted(page for page in app.env.found_docs if page.startswith("notebooks/")):
        for node in app.env.get_doctree(chapter).findall(nodes.raw):
            if node.astext().startswith(f'<figure id="{name}"'):
                return chapter, node.astext()
    raise PublishError(f"no chapter has a figure called {name}")


def with_figures(app: Sphinx, body: str, address: Callable[[str], str]) -> str:
    """A page's body with the figures that it asks for, and its pictures moved into files."""

    def repeated(mark: re.Match[str]) -> str:
        chapter, figure = _find(app, mark[1])
        title = app.env.titles[chapter].astext()
        link = tag("a", f"“{title}”", href=f"{address(chapter)}.html#{mark[1]}")
        return re.sub(
            r'(?<=class="hs-caption">)(\w+ \d+)\.', lambda n: f"{n[1]} of {link}", figure, count=1
        )

    def to_file(encoded: str, name: str = "") -> str:
        data = base64.b64decode(encoded)
        path = f"figures/{name}" if name else f"_images/{hashlib.sha256(data).hexdigest()[:16]}.png"
        Path(app.outdir, path).parent.mkdir(exist_ok=True)
        Path(app.outdir, path).write_bytes(data)
        return address(path)

    body = _WANTED.sub(repeated, body)
    body = _SAVED.sub(lambda found: f'href="{to_file(found[1], found[2])}"', body)
    return _SHOWN.sub(lambda found: f'loading="lazy" src="{to_file(found[1])}"', body)
