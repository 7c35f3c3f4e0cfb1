"""The built site as one PDF, with contents, page numbers and the solutions at the back."""

import io
from collections.abc import Iterator
from pathlib import Path
from posixpath import dirname, normpath
from typing import Any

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


def _anchor(name: str, fragment: str = "") -> str:
    return f"{name.rpartition('/')[2]}--{fragment}".removesuffix("--")


def _article(site: Path, name: str, names: list[str]) -> Any:
    """A page's text without its controls, and with its links and pictures inside the book."""
    soup = BeautifulSoup((site / f"{name}.html").read_text(encoding="utf-8"), "html.parser")
    article: Any = soup.select("article.bd-article")[0]
    for output in article.select(".tag_hide-output .cell_output"):
        output.find_parent("details").replace_with(output)
    for element in article.select(_ONLY_ON_SCREEN):
        element.extract()
    for panel in article.select(".hs-panel"):
        result = (panel.select_one(".hs-still") or panel.select_one(".hs-result")).extract()
        result.name = "div"
        panel.clear()
        panel.append(result)
    for element in article.select("[id]"):
        element["id"] = _anchor(name, element["id"])
    for link in article.select("a[href]:not([href*=':'])"):
        target, _, fragment = link["href"].partition("#")
        target = normpath(f"{dirname(name)}/{target}").removesuffix(".html") if target else name
        link["href"] = f"#{_anchor(target, fragment)}"
        if target not in names:
            link.unwrap()
    for image in article.select("img:not([src^='data:'])"):
        image["src"] = data_address((site / dirname(name) / image["src"]).read_bytes(), "png")
        del image["loading"]
    article["id"] = _anchor(name)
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


def printed_book(site: Path, names: list[str], title: str, author: str) -> bytes:
    """These pages of a site. It is printed twice, since the contents need the pages' numbers."""
    articles = [_article(site, name, names) for name in names]
    solutions = join(tag("h1", "Hints and solutions"), map(_solutions, articles))
    entries = [
        (h.name, (article if h.name == "h1" else h.parent)["id"], h.get_text())
        for article in articles
        for h in article.select("h1, h2")
    ] + [("h1", "solutions", "Hints and solutions")]
    colours = HtmlFormatter().get_style_defs(".highlight")
    layout = (_HERE / "styles" / "print.css").read_text("utf-8")
    opening, ending = (_HERE / "printed.html").read_text("utf-8").split("<!-- the chapters -->")
    last = [each for each, name in zip(articles, names, strict=True) if "notebooks/" in name][-1]
    last.append(BeautifulSoup(ending, "html.parser"))
    cover = (
        tag("p", title, class_="hs-title"),
        tag("p", "Three games of chance, solved exactly and checked by simulation"),
        tag("p", f"By {author}"),
        tag("p", made_with(), class_="hs-small"),
    )

    def printed(numbers: dict[str, int]) -> bytes:
        contents = (
            tag("a", tag("span", words), " ", numbers.get(at, 0), href=f"#{at}", class_=level)
            for level, at, words in entries
        )
        body = join(
            tag("header", cover),
            tag("article", tag("h1", "Contents"), tag("nav", contents)),
            map(Html, [opening, *articles]),
            tag("article", solutions, id="solutions"),
        )
        return print_to_pdf(page(title, body, colours, layout))

    draft = PdfReader(io.BytesIO(printed({})))
    places = draft.named_destinations.items()
    return printed(
        {at.lstrip("/"): 1 + (draft.get_destination_page_number(p) or 0) for at, p in places}
    )
