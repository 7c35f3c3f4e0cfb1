"""Words for a notebook: Markdown, a result's sentence, and the light markup of a question."""

import re
import textwrap

from horsesense._core.checks import of_kind
from horsesense._display.markup import Html, join, shield_dollars, tag
from horsesense._display.results import Described, sentence_of


def paragraphs(text: object) -> Html:
    """Markdown, a result's own sentence, or a list of those. What is said twice is shown once."""
    if isinstance(text, Described):
        return tag("p", sentence_of(text))
    if not isinstance(text, str):
        parts = of_kind(text, list, "text", "words, a result, or a list of those")
        return join(dict.fromkeys(map(paragraphs, parts)))
    from markdown_it import MarkdownIt

    # ">99%" at the start of a line is a number, not a quotation.
    text = re.sub(r">(?=\d)", "&gt;", textwrap.dedent(text).strip())
    text = re.sub(r"(?<=\w)'", "’", text)  # as the book does in its other prose
    return Html(shield_dollars(MarkdownIt("commonmark", {"html": False}).render(text)))


def inline(text: str) -> Html:
    """Text with `code` and *emphasis*. Any other sign is itself."""
    # The split keeps what it splits at, so every second part is code or emphasis.
    parts = re.split(r"(`[^`]+`|\*[^*\s][^*]*\*)", " ".join(text.split()))
    pieces = []
    for index, part in enumerate(parts):
        if index % 2 == 0:
            pieces.append(part.replace("'", "’"))
        elif part.startswith("`"):
            pieces.append(tag("code", part.strip("`")))
        else:
            pieces.append(tag("em", part.strip("*")))
    return join(pieces)


def with_subscripts(text: str) -> Html:
    """Plain text, in which a letter with a number such as ``e_5`` is set as maths.

    >>> with_subscripts("e_5 < 9")
    '<i>e</i><sub>5</sub> &lt; 9'
    """
    return Html(re.sub(r"\b([a-z])_(\d+)\b", r"<i>\1</i><sub>\2</sub>", join(text)))
