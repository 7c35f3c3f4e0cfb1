"""How an exercise is shown."""

import re
import textwrap

from horsesense._display.markup import Html, join, tag, verbatim
from horsesense._display.output import show

_STYLES = ("hs-hint", "hs-solution", "hs-fact")


def _words(text: str) -> Html:
    """Text with `code` and *emphasis*. Any other sign is itself."""
    parts = re.split(r"(`[^`]+`|\*[^*\s][^*]*\*)", " ".join(text.split()))
    return join(
        tag("code" if part[0] == "`" else "em", part[1:-1]) if index % 2 else part.replace("'", "’")
        for index, part in enumerate(parts)
    )


def card(label: object, question: str, hint: str, solution: str, code: str, fact: str) -> Html:
    """The question, with whichever it has of a hint, a solution and an answer folded away."""
    listing = tag("pre", verbatim(textwrap.dedent(code).strip())) if code else None
    parts = {"Hint": (hint, None), "Solution": (solution, listing), "Answer": (fact, None)}
    folds = (
        tag("details", tag("summary", title), tag("p", _words(text)), more, class_=style)
        for (title, (text, more)), style in zip(parts.items(), _STYLES, strict=True)
        if text
    )
    asked = tag("p", tag("strong", f"{label}."), " ", _words(question))
    return tag("div", asked, folds, class_="hs hs-exercise")


def show_verdict(right: bool, words: str) -> None:
    """Show the mark for an answer."""
    show(tag("p", words, class_="hs hs-verdict hs-right" if right else "hs hs-verdict"))
