"""Build HTML and SVG in which plain strings always stay text."""

import html
from collections.abc import Iterable, Sequence

from horsesense._display.palette import tint

_VOID = {"input", "img", "br", "meta"}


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
    """Keep Jupyter's MathJax, which pairs delimiters within one run of text, off these."""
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
        if value is not None and value is not False:
            opening += " " + key.rstrip("_").replace("_", "-")
            opening += "" if value is True else f'="{html.escape(str(value))}"'
    return Html(f"<{opening}>" if element in _VOID else f"<{opening}>{join(*children)}</{element}>")


def strong(words: object, colour: str = "") -> Html:
    """Bold text, perhaps in the colour of the thing that it names."""
    return tag("strong", words, style=tint(colour) if colour else None)


def table(
    header: Sequence[object], rows: Iterable[Sequence[object]], caption: str = "", *, words: int = 1
) -> Html:
    """A table whose first `words` columns hold words and whose others hold numbers."""

    def line(cells: Sequence[object], head: bool) -> Html:
        return tag(
            "tr",
            (
                tag(
                    "th" if head or not column else "td",
                    cell,
                    scope="col" if head else None if column else "row",
                    class_="hs-words" if column < words else None,
                    style="text-align:left" if column < words else None,  # Jupyter lacks our CSS
                )
                for column, cell in enumerate(cells)
            ),
        )

    body = tag("tbody", (line(row, False) for row in rows))
    whole = tag("table", tag("thead", line(header, True)), body)
    # A table wider than a phone scrolls by itself, so the keyboard must be able to reach it.
    name = caption or ", ".join(str(cell) for cell in header if not isinstance(cell, Html))
    box = tag("div", whole, class_="hs-table", tabindex=0, role="group", aria_label=name)
    return join(box, tag("p", caption, class_="hs-caption") if caption else None)
