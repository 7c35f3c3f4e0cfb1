"""How an exercise is shown."""

import re
import textwrap

from horsesense._display.markup import Html, join, tag, verbatim


def _words(text: str) -> Html:
    """Text with `code` and *emphasis*. Any other sign is itself."""
    parts = re.split(r"(`[^`]+`|\*[^*\s][^*]*\*)", " ".join(text.split()))
    return join(
        tag("code" if part[0] == "`" else "em", part[1:-1]) if index % 2 else part.replace("'", "’")
        for index, part in enumerate(parts)
    )


def card(label: object, question: str, hint: str, solution: str, code: str) -> Html:
    """The question, with its hint and its solution folded away."""
    listing = tag("pre", verbatim(textwrap.dedent(code).strip())) if code else None
    return tag(
        "div",
        tag("p", tag("strong", f"{label}."), " ", _words(question)),
        tag("details", tag("summary", "Hint"), tag("p", _words(hint)), class_="hs-hint"),
        tag(
            "details",
            tag("summary", "Solution"),
            tag("p", _words(solution)),
            listing,
            class_="hs-solution",
        ),
        class_="hs hs-exercise",
    )
