"""Shots as they are jotted down on a phone, with names and records under headings."""

import re

from horsesense._io.cells import COUNT, DATE, Row
from horsesense._io.questions import Question, skipping
from horsesense._io.sheets import Sheet
from horsesense._io.tables import Table
from horsesense.horse.files.titles import are_shots

# Notes are short, and the patterns below would be slow on anything long.
_MOST_LINES = 500
_LONGEST_LINE = 1000

_RECORD = rf"{COUNT}|\d+(?:\.\d+)? ?%"  # 9/10 or 40%
_NAME = r"(?:[^\w,:]|\d)*[^\W\d][^,:/%]{0,100}?"  # it has a letter, and no record
_PAIR = re.compile(rf"(?i)\s*(?P<name>{_NAME})[\s:,=–-]+(?P<record>{_RECORD}) *(?:,|$)")
_BULLET = re.compile(r"^[-*•]\s*")
_REMARK = re.compile(r"\s*\([^()]*\)$")  # in brackets, at the end of a line


def jotted_table(sheet: Sheet) -> Table | None:
    """The log in lines such as "Ann: layup 9/10, hook 40%". A heading may have its own line."""
    too_long = (sum(map(len, cells)) > _LONGEST_LINE for _, cells in sheet.rows)
    if len(sheet.rows) > _MOST_LINES or any(too_long):
        return None
    body, notes, odd_lines = _sort_lines(sheet.rows)
    headings = list({heading for _, (heading, _, _) in body})
    names = list({name for _, (_, name, _) in body})
    if len(headings) < 2:
        return None
    if odd_lines:
        doubt = f'line {odd_lines[0]} is not written like "layup 9/10"'
        raise Question(doubt, skipping(*odd_lines))
    notes = [(line, cells) for line, cells in notes if cells[0].rstrip(":") not in headings]
    return Table(_titles(headings, names), body, notes=notes, sheet=sheet.name)


def _sort_lines(rows: list[Row]) -> tuple[list[Row], list[Row], list[int]]:
    """Sort lines into three kinds.

    Those of names and records give a row for each record, with its heading and its name. Those
    with no record are notes or headings. Of any others, which are odd, only the number is kept.
    """
    body: list[Row] = []
    notes: list[Row] = []
    odd_lines = []
    heading = ""
    for line, cells in rows:
        text = ", ".join(filter(None, cells))
        text = _REMARK.sub("", _BULLET.sub("", text))
        before, _, after = text.partition(":")
        if _is_pairs(after):
            heading, text = before, after
        if _is_pairs(text):
            for pair in _PAIR.finditer(text):
                body.append((line, (heading, pair["name"], pair["record"])))
        elif re.search(_RECORD, re.sub(DATE, "", text)):
            odd_lines.append(line)
        elif text:
            heading = text.rstrip(":")
            notes.append((line, cells))
    return body, notes, odd_lines


def _is_pairs(text: str) -> bool:
    """Whether some text is names with their records, and nothing else."""
    return bool(re.search(_RECORD, text)) and not _PAIR.sub("", text)


def _titles(headings: list[str], names: list[str]) -> tuple[str, str, str]:
    """If neither the headings nor the names are plainly shots, the titles leave it to be asked."""
    if are_shots(headings) == are_shots(names):
        return "heading", "label", "made"
    return ("shot", "player", "made") if are_shots(headings) else ("player", "shot", "made")
