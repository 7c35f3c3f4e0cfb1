"""A tally on one line, as it is typed, pasted from a spreadsheet, or sent as a link.

A line may begin with a name. Its numbers are eleven counts, or else each race's winner if the word
"winners" stands before them. That word, or "counts", may also be part of the name.
"""

import re
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

from horsesense._core.checks import InputError, items
from horsesense.derby.files.evening import from_link, load_evening
from horsesense.derby.money import Evening
from horsesense.derby.rules import HORSES, horses

_LINK = re.compile(r"\S*(?:://|\?wins=|#game=)\S*")
_LABEL = re.compile(
    r"""\b (?:the[ ])? (?P<word> winners | counts ) \b
    (?P<verb> [ ]were | [ ]are )?
    (?P<stop> [:,;\t] )?
    """,
    re.IGNORECASE | re.VERBOSE,
)
_STARTS_WITH_WORD = re.compile(r"\W*(?!none\b)[^\W\d]", re.IGNORECASE)
# What stands before the counts, in the order in which each is looked for.
_NAMES = (
    re.compile(r"([^:]*):"),  # anything before a colon
    re.compile(r"([^\t]*[^\W\d][^\t]*)\t"),  # a spreadsheet's first cell, if it has a letter
    re.compile(r"(?i)((?:table|group|team)\s*\d+)\b(?:[.),;]| [-–](?= ))?"),  # Table 3
    re.compile(r"(\D*[^\W\d])(?:[,;]|[.)]?\s(?:[-–] )?)"),  # the words before the first number
)
_AROUND_NAME = " \t:,;-–"


class Row(NamedTuple):
    """A line's name, which may be empty, and its counts as text or the evening that it links to."""

    name: str
    wins: list[str] | Evening


def read_row(line: str) -> Row:
    """Split a line into its name and its wins.

    >>> read_row("Table 3, 1, 0, 2")
    Row(name='Table 3', wins=['1', '0', '2'])
    """
    if len(re.findall(r"\bwins=|#game=", line)) > 1:
        raise InputError("there is more than one link here; put each on a line of its own")
    if link := _LINK.search(line):
        return Row(line[: link.start()].strip(_AROUND_NAME), _linked(link[0]))
    line = _tidied(line)
    label = _label_on(line)
    if label and _is_surely_a_label(label):
        return _labelled_row(label)
    row = _plain_row(line)
    if label and not _has_eleven_counts(row):
        name = line[: label.end()].strip(_AROUND_NAME)  # such as "Team 2 Winners"
        row = Row(name, _cells(line[label.end() :]))
    if _has_eleven_counts(row):
        _refuse_if_it_could_list_winners(line, row.name)
        return row
    # These are not eleven counts, so a word that could be a label is one.
    return _labelled_row(label) if label else row


def could_be_winners(line: str, counts: list[int]) -> bool:
    """Whether each of a line's counts is also a horse, with nothing to say which was meant."""
    if not set(counts) <= set(HORSES) or _LINK.search(line):
        return False
    label = _label_on(_tidied(line))
    if label is None:
        return True
    # `read_row` has itself asked about any doubtful "winners".
    return label["word"].lower() == "counts" and not _is_surely_a_label(label)


def _tidied(line: str) -> str:
    return re.sub(r"\(\d+ races\)", "", line).strip(" ")


def _linked(address: str) -> list[str] | Evening:
    """The evening in a link from the tracker, or the counts in a link to a tally."""
    link = address.strip("<>().,;\"'")
    # What comes before the query is left out, since a mangled host would be refused.
    parts = urlsplit("?" + link.rpartition("?")[2])
    if parts.fragment.startswith("game="):
        return load_evening(from_link(parts.fragment.removeprefix("game=")))
    parameters = parse_qs(parts.query)
    if "wins" not in parameters:
        raise InputError("that link has no tally in it")
    return list(items(parameters["wins"][0]))


def _label_on(line: str) -> re.Match[str] | None:
    """The word "winners" or "counts", if it stands right before the line's numbers."""
    labels = list(_LABEL.finditer(line))
    if not labels:
        return None
    label = labels[-1]
    rest = line[label.end() :]
    if ":" in rest:  # as in "Winners 2: 3, 1, 0"
        return None
    if _STARTS_WITH_WORD.match(rest) and not _follows_a_colon(label):  # "Counts of Monte Cristo"
        return None
    return label


def _follows_a_colon(label: re.Match[str]) -> bool:
    return label.string[: label.start()].rstrip().endswith(":")


def _is_surely_a_label(label: re.Match[str]) -> bool:
    """Whether the word is not the end of a name, as it may be in "The Winners: 3, 1, 0"."""
    if label["verb"] or _follows_a_colon(label):
        return True
    starts_the_line = label.start("word") == 0
    if label["word"].lower() == "counts":  # the numbers are taken as counts either way
        return starts_the_line or label["word"].islower()
    return starts_the_line and label["word"].islower() and not label["stop"]


def _labelled_row(label: re.Match[str]) -> Row:
    name = label.string[: label.start()].strip(_AROUND_NAME)
    numbers = label.string[label.end() :]
    if label["word"].lower() == "counts":
        return Row(name, _cells(numbers))
    winners = horses(numbers.rstrip(". "), "each of the winners")
    return Row(name, [str(winners.count(horse)) for horse in HORSES])


def _plain_row(line: str) -> Row:
    """A line as a name, if it has one, and counts."""
    for pattern in _NAMES:
        if found := pattern.match(line):
            return Row(found[1].strip(), _cells(line[found.end() :]))
    return Row("", _cells(line))


def _has_eleven_counts(row: Row) -> bool:
    cells = row.wins
    return isinstance(cells, list) and len(cells) == len(HORSES) and all(map(str.isdigit, cells))


def _refuse_if_it_could_list_winners(line: str, name: str) -> None:
    """Ask about counts under a name with "winners" in it, if they are all horses but for a slip."""
    word = re.search(r"(?i)\bwinners\b", name)
    if not word:
        return
    _, _, after_name = line.partition(name)
    numbers = re.findall(r"\d+", after_name)
    strays = [number for number in numbers if float(number) not in HORSES]
    if len(strays) <= 1:
        raise InputError(
            f"is “{word[0]}” part of a name, or are these each race’s winner? Write a name and a "
            "colon, and then “counts” or “winners” before the numbers"
        )


def _split(text: str) -> list[str]:
    return [cell.strip() for cell in text.split("\t" if "\t" in text else ",")]


def _cells(text: str) -> list[str]:
    """The counts in some text. In a spreadsheet's row, an empty cell is a horse with no wins."""
    text = text.strip(" []()").removesuffix(".")
    cells = _split(text)
    if len(cells) == len(HORSES) and not any(" " in cell for cell in cells):
        return [cell or "0" for cell in cells]
    return list(items(text))


def heading_start(line: str) -> int | None:
    """If this line is a spreadsheet's heading, the place of its column for horse 2."""
    titles = [re.sub(r"(?i)^(horse|h|#) ?", "", cell) for cell in _split(line)]
    wanted = [str(horse) for horse in HORSES]
    for start in range(len(titles)):
        if titles[start : start + len(wanted)] == wanted:
            return start
    return None


def under_heading(line: str, start: int) -> str:
    """A spreadsheet's row as a name and its counts, without columns such as a total.

    Any other line stays as it is.
    """
    cells = _split(line)
    end = start + len(HORSES)
    if len(cells) < end or _LINK.search(line) or ":" in line:
        return line
    name = " ".join(cells[:start])
    return f"{name}: counts " + "\t".join(cells[start:end])
