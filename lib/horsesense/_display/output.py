"""Show something below a cell, as HTML with a plain-text form. Outside a notebook, print it."""

import html
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

_catchers: list[Callable[[str, dict[str, Any]], None]] = []


def plain_text(markup: str) -> str:
    """The words of our own markup, a line for each block."""
    markup = re.sub(r"</(p|div|tr|li|summary|pre)>", "\n", markup)
    markup = re.sub(r"</t[hd]>", "  ", markup)
    without_tags = re.sub(r"<[^>]+>", "", markup)
    lines = html.unescape(without_tags).splitlines()
    return "\n".join(line.strip() for line in lines if line.strip())


@contextmanager
def caught(catcher: Callable[[str, dict[str, Any]], None]) -> Iterator[None]:
    """Give all markup, and its metadata, to `catcher` for a while, as a cell on the site does."""
    _catchers.append(catcher)
    try:
        yield
    finally:
        _catchers.pop()


def emit(data: dict[str, str], metadata: dict[str, Any]) -> None:
    """Send one output, given in several media types."""
    ipython = sys.modules.get("IPython")  # a kernel has imported it, and nothing else needs it
    if _catchers:
        _catchers[-1](data["text/html"], metadata)
    elif ipython and ipython.get_ipython():
        ipython.display.display(data, raw=True, metadata=metadata)
    else:
        print(data["text/plain"])


def show(markup: str, text: str | None = None, **metadata: Any) -> None:
    """Show markup. Its plain form is its words, unless that is given."""
    emit({"text/html": str(markup), "text/plain": text or plain_text(markup)}, metadata)
