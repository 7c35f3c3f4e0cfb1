"""What a reader says to a person: a question about a file, or an account of how it was read."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from horsesense._core.checks import InputError
from horsesense._core.words import listed
from horsesense._io.cells import comma_list
from horsesense._io.files import CODE_PAGES, UNICODE

Answer = tuple[str, Sequence[str]]  # an option, and its values

_LONGEST_QUOTE = 40  # characters of a line that a sentence repeats


class Question(InputError):
    """A doubt about a file. Its `answers` hold, for each thing that could be meant, an option."""

    def __init__(self, doubt: str, answers: dict[str, Answer] | None = None) -> None:
        super().__init__(doubt)
        self.answers = answers or {}

    def __str__(self) -> str:
        advice = (f"{meaning}, use {_typed(*answer)}" for meaning, answer in self.answers.items())
        return "; ".join([self.args[0], *advice])


def _typed(option: str, values: Sequence[str]) -> str:
    """An option as it is typed in a shell. Commas part its values, so a value loses its own."""
    joined = ",".join(value.replace(",", "") for value in values)
    return f"--{option} {shlex.quote(joined)}"


def skipping(*lines: object) -> dict[str, Answer]:
    """The answer that sets some lines aside."""
    return {"to set it aside": ("skip", [str(line) for line in lines])}


@contextmanager
def on_line(line: int) -> Iterator[None]:
    """Name the line of any input error raised inside, and offer to skip it."""
    try:
        yield
    except InputError as error:
        raise Question(f"line {line}: {error}", skipping(line)) from None


@contextmanager
def also_skipping(skip: object) -> Iterator[None]:
    """Keep the lines that are already set aside in any answer that sets aside more."""
    try:
        yield
    except Question as question:
        for meaning, (option, values) in question.answers.items():
            if option == "skip":
                question.answers[meaning] = option, [*comma_list(skip), *values]
        raise


def few(things: Sequence[object], most: int = 6) -> str:
    """A list in words that stays short."""
    if len(things) <= most:
        return listed(things)
    shown = things[: most - 1]
    return listed([*shown, f"{len(things) - len(shown):,} more"])


def line_named(line: int, cells: Iterable[str]) -> str:
    """A line, as it is named in a sentence."""
    text = ", ".join(filter(None, cells))
    if len(text) >= _LONGEST_QUOTE:
        text = text[: _LONGEST_QUOTE - len("...")] + "..."
    return f'line {line} ("{text}")'


def column_named(index: int, title: str) -> str:
    """A column, as it is named in a sentence."""
    return f'the column "{title}"' if title.strip("-") else f"column {index + 1}"


def account(said: str, aside: list[str], encoding: str) -> str:
    """How a file was read, as a sentence."""
    aside = list(dict.fromkeys(aside))
    rest = f"set aside {few(aside, 12)}" if aside else "nothing was set aside"
    if encoding and encoding not in UNICODE:
        script = f" ({CODE_PAGES[encoding]})" if encoding in CODE_PAGES else ""
        rest = f"took the encoding to be {encoding}{script}; {rest}"
    return f"Read {said}; {rest.removesuffix('.')}."
