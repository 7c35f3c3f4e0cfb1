"""Build HTML and SVG in which plain strings always stay text."""

import html
from collections.abc import Iterable, Sequence

from horsesense._display.palette import tint

_VOID = {"input", "img", "br", "meta"}  # elements that have no content, and no closing tag


class Html(str):
    """Markup that is safe to put in a page as it is. Any other string gets escaped."""

    __slots__ = ()


def join(*parts: object) -> Html:
    """Text, markup and lists of them, one after another. None is left out."""
    pieces = []
    for part in parts:
        if isinstance(part, Html):
            pieces.append(str(part))
        elif isinstance(part, str):
            pieces.append(shield_dollars(html.escape(part, quote=False)))
        elif isinstance(part, Iterable):
            pieces.append(join(*part))
        elif part is not None:
            pieces.append(join(str(part)))
    return Html("".join(pieces))


def shield_dollars(markup: str) -> str:
    """Keep Jupyter's MathJax from taking dollar signs and backslashes for the start of maths.

    It pairs delimiters only within one run of text, so each is given an element of its own.
    """
    return markup.replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")


def verbatim(text: object) -> Html:
    """Text for a place that holds no elements: a text area, an option, a title or an SVG label."""
    return Html(html.escape(str(text), quote=False))


def tag(element: str, /, *children: object, **attributes: object) -> Html:
    """An element. ``aria_label`` is written ``aria-label``, and ``class_`` is ``class``.

    >>> tag("p", "1 < 2", class_="note", hidden=False)
    '<p class="note">1 &lt; 2</p>'
    """
    opening = element
    for key, value in attributes.items():
        if value is None or value is False:
            continue
        opening += " " + key.rstrip("_").replace("_", "-")
        if value is not True:
            opening += f'="{html.escape(str(value))}"'
    if element in _VOID:
        return Html(f"<{opening}>")
    return Html(f"<{opening}>{join(*children)}</{element}>")


def strong(words: object, colour: str = "") -> Html:
    """Bold text, perhaps in the colour of the thing that it names."""
    return tag("strong", words, style=tint(colour) if colour else None)


def _cell(content: object, column: int, words: int, *, in_header: bool) -> Html:
    """A cell of a table. Those of the header head their columns, and a row's first heads it."""
    scope = None
    if in_header:
        scope = "col"
    elif column == 0:
        scope = "row"
    element = "th" if scope else "td"
    if column >= words:
        return tag(element, content, scope=scope)
    # The class is not enough, since Jupyter lacks our style sheet.
    return tag(element, content, scope=scope, class_="hs-words", style="text-align:left")


def table(
    header: Sequence[object], rows: Iterable[Sequence[object]], caption: str = "", *, words: int = 1
) -> Html:
    """A table whose first `words` columns hold words and whose others hold numbers."""

    def line(contents: Sequence[object], *, in_header: bool = False) -> Html:
        cells = [
            _cell(content, column, words, in_header=in_header)
            for column, content in enumerate(contents)
        ]
        return tag("tr", cells)

    head = tag("thead", line(header, in_header=True))
    whole = tag("table", head, tag("tbody", map(line, rows)))
    # A table wider than a phone scrolls by itself, so the keyboard must be able to reach it.
    name = caption or ", ".join(str(cell) for cell in header if not isinstance(cell, Html))
    box = tag("div", whole, class_="hs-table", tabindex=0, role="group", aria_label=name)
    return join(box, tag("p", caption, class_="hs-caption") if caption else None)
