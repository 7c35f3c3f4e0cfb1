"""A tally on one line, as it is typed, pasted from a spreadsheet, or sent as a link."""

import re
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

from horsesense._core.checks import InputError, items
from horsesense.derby.files.evening import from_link, load_evening
from horsesense.derby.money import Evening
from horsesense.derby.rules import HORSES, horses

_LINK = re.compile(r"\S*(?:://|\?wins=|#game=)\S*")
_LABELLED = re.compile(r"(.*?)\b(?:the )?(winners|counts)\b(?: were| are)?:?(.*)", re.IGNORECASE)
# What stands before the counts, in the order in which each is looked for.
_NAMES = (
    re.compile(r"([^:]*):"),
    re.compile(r"([^\t]*[^\W\d][^\t]*)\t"),
    re.compile(r"((?:table|group|team)\s*\d+)\b(?:[.),;]| [-–](?= ))?", re.IGNORECASE),
    re.compile(r"(\D*[^\W\d])(?:[,;]|[.)]?\s(?:[-–] )?)"),
)


class Row(NamedTuple):
    """A line's name, which may be empty, and its counts as text or the evening that it links to."""

    name: str
    wins: list[str] | Evening


def _linked(address: str) -> list[str] | Evening:
    link = address.strip("<>().,;\"'")
    query, fragment = urlsplit("?" + link.rpartition("?")[2])[3:]
    if fragment.startswith("game="):
        return load_evening(from_link(fragment.removeprefix("game=")))
    if "wins" not in (parameters := parse_qs(query)):
        raise InputError("that link has no tally in it")
    return list(items(parameters["wins"][0]))


def _split(text: str) -> list[str]:
    return [cell.strip() for cell in text.split("\t" if "\t" in text else ",")]


def heading_start(line: str) -> int | None:
    """If this line is a spreadsheet's heading, the place of its column for horse 2."""
    titles = [re.sub(r"(?i)^(horse|h|#) ?", "", cell) for cell in _split(line)]
    horses = [str(horse) for horse in HORSES]
    starts = (n for n in range(len(titles)) if titles[n : n + len(horses)] == horses)
    return next(starts, None)


def under_heading(line: str, start: int) -> str:
    """A spreadsheet's row as a name and its counts, without columns such as a total.

    Any other line stays as it is.
    """
    cells, end = _split(line), start + len(HORSES)
    if len(cells) < end or _LINK.search(line) or ":" in line:
        return line
    return f"{' '.join(cells[:start])}:" + "\t".join(cells[start:end])


def _cells(text: str) -> list[str]:
    """In a spreadsheet's row, a horse that won nothing may have an empty cell."""
    text = text.strip(" []()").removesuffix(".")
    cells = _split(text)
    if len(cells) == len(HORSES) and not any(" " in cell for cell in cells):
        return [cell or "0" for cell in cells]
    return list(items(text))


def could_be_winners(line: str, counts: list[int]) -> bool:
    """Whether each of a line's counts is also a horse, with nothing to say which was meant."""
    return set(counts) <= set(HORSES) and not (_LINK.search(line) or _LABELLED.fullmatch(line))


def read_row(line: str) -> Row:
    """Split a line into its name and its wins.

    >>> read_row("Table 3, 1, 0, 2")
    Row(name='Table 3', wins=['1', '0', '2'])
    """
    if len(re.findall(r"\bwins=|#game=", line)) > 1:
        raise InputError("there is more than one link here; put each on a line of its own")
    if link := _LINK.search(line):
        return Row(line[: link.start()].strip(" \t:,;-–"), _linked(link[0]))
    line = re.sub(r"\(\d+ races\)", "", line).strip(" ")
    if found := _LABELLED.fullmatch(line):
        name, label, numbers = found[1].strip(" \t:,;-–"), found[2], found[3]
        if label.lower() == "counts":
            return Row(name, _cells(numbers))
        won = horses(numbers.rstrip(". "), "each of the winners")
        return Row(name, [str(won.count(horse)) for horse in HORSES])
    for pattern in _NAMES:
        if found := pattern.match(line):
            return Row(found[1].strip(), _cells(line[found.end() :]))
    return Row("", _cells(line))
