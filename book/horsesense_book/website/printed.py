"""The built site as one PDF, with contents, page numbers and the solutions at the back."""

import io
from collections.abc import Iterator
from pathlib import Path
from posixpath import basename, dirname, normpath
from typing import Any, NamedTuple

from bs4 import BeautifulSoup
from pygments.formatters import HtmlFormatter
from pypdf import PdfReader

from horsesense._display.exhibits import data_address
from horsesense._display.markup import Html, join, tag
from horsesense_book.reports.pdf import print_to_pdf
from horsesense_book.reports.provenance import made_with
from horsesense_book.reports.render import page

_HERE = Path(__file__).parent
_ONLY_ON_SCREEN = (
    "script, a.headerlink, details.hide, .tag_answer, .tag_attempt .cell_output, .tag_spare, "
    "img.hs-dark, .hs-downloads, figcaption a[download], .hs-where"
)
_SOLUTIONS = "Hints and solutions"


class _Entry(NamedTuple):
    """A line of the contents."""

    level: str
    anchor: str
    words: str


def _anchor(name: str, fragment: str = "") -> str:
    """The id in the one long document of a page, or of a place in it."""
    stem = basename(name)
    return f"{stem}--{fragment}" if fragment else stem


def _drop_controls(article: Any) -> None:
    """Unfold the hidden outputs, drop what is for a screen, and leave each panel its answer."""
    for output in article.select(".tag_hide-output .cell_output"):
        output.find_parent("details").replace_with(output)
    for element in article.select(_ONLY_ON_SCREEN):
        element.extract()
    for panel in article.select(".hs-panel"):
        result = (panel.select_one(".hs-still") or panel.select_one(".hs-result")).extract()
        result.name = "div"
        panel.clear()
        panel.append(result)


def _link_within(article: Any, name: str, names: list[str]) -> None:
    """Make a page's links lead within the book. One to a page that is not there becomes words."""
    for element in article.select("[id]"):
        element["id"] = _anchor(name, element["id"])
    article["id"] = _anchor(name)
    for link in article.select("a[href]:not([href*=':'])"):
        file, _, fragment = link["href"].partition("#")
        target = normpath(f"{dirname(name)}/{file}").removesuffix(".html") if file else name
        if target in names:
            link["href"] = f"#{_anchor(target, fragment)}"
        else:
            link.unwrap()


def _embed_pictures(article: Any, folder: Path) -> None:
    for image in article.select("img:not([src^='data:'])"):
        image["src"] = data_address((folder / image["src"]).read_bytes(), "png")
        del image["loading"]


def _article(site: Path, name: str, names: list[str]) -> Any:
    """A page's text without its controls, and with its links and pictures inside the book."""
    file = site / f"{name}.html"
    soup = BeautifulSoup(file.read_text(encoding="utf-8"), "html.parser")
    article = soup.select("article.bd-article")[0]
    _drop_controls(article)
    _link_within(article, name, names)
    _embed_pictures(article, file.parent)
    return article


def _solutions(article: Any) -> Iterator[Html]:
    """Take a chapter's hints and solutions out of it."""
    if folds := article.select(".hs-help"):
        yield tag("h2", article.h1.get_text())
    for fold in folds:
        label = fold.find_previous(class_="hs-exercise").strong
        parts = fold.extract().select("details")
        for part in parts:
            part.p.insert(0, f"{part.summary.extract().get_text()}: ")
        parts[0].p.insert(0, f"{label.get_text()} ")
        yield tag("div", (Html(part.decode_contents()) for part in parts), class_="hs-task")


def _entries(article: Any) -> Iterator[_Entry]:
    for heading in article.select("h1, h2"):
        target = article if heading.name == "h1" else heading.parent
        yield _Entry(heading.name, target["id"], heading.get_text())


def _contents(entries: list[_Entry], numbers: dict[str, int]) -> Html:
    lines = (
        tag("a", tag("span", words), " ", numbers.get(anchor, 0), href=f"#{anchor}", class_=level)
        for level, anchor, words in entries
    )
    return tag("article", tag("h1", "Contents"), tag("nav", lines))


def _cover(title: str, author: str) -> Html:
    return tag(
        "header",
        tag("p", title, class_="hs-title"),
        tag("p", "Three games of chance, solved exactly and checked by simulation"),
        tag("p", f"By {author}"),
        tag("p", made_with(), class_="hs-small"),
    )


def _page_numbers(pdf: bytes) -> dict[str, int]:
    """The page on which each anchor has been printed, counting from 1."""
    reader = PdfReader(io.BytesIO(pdf))
    return {
        anchor.lstrip("/"): 1 + (reader.get_destination_page_number(place) or 0)
        for anchor, place in reader.named_destinations.items()
    }


def printed_book(site: Path, names: list[str], title: str, author: str) -> bytes:
    """These pages of a site. It is printed twice, since the contents need the pages' numbers."""
    articles = {name: _article(site, name, names) for name in names}
    solutions = join(tag("h1", _SOLUTIONS), map(_solutions, articles.values()))
    entries = [entry for article in articles.values() for entry in _entries(article)]
    entries.append(_Entry("h1", "solutions", _SOLUTIONS))

    opening, ending = (_HERE / "printed.html").read_text("utf-8").split("<!-- the chapters -->")
    chapters = [name for name in names if name.startswith("notebooks/")]
    articles[chapters[-1]].append(BeautifulSoup(ending, "html.parser"))
    cover = _cover(title, author)
    text = join(map(Html, [opening, *articles.values()]), tag("article", solutions, id="solutions"))
    colours = HtmlFormatter().get_style_defs(".highlight")
    layout = (_HERE / "styles" / "print.css").read_text("utf-8")

    def printed(numbers: dict[str, int]) -> bytes:
        body = join(cover, _contents(entries, numbers), text)
        return print_to_pdf(page(title, body, colours, layout))

    draft = printed({})
    return printed(_page_numbers(draft))
