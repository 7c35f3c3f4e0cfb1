"""Shots as they are jotted down on a phone, with names and records under headings."""

import re

from horsesense._io.cells import COUNT, DATE, Row
from horsesense._io.questions import Question, skipping
from horsesense._io.sheets import Sheet
from horsesense._io.tables import Table
from horsesense.horse.files.titles import are_shots

_MOST_LINES, _LONGEST_LINE = 500, 1000
_RECORD = rf"{COUNT}|\d+(?:\.\d+)? ?%"
_NAME = r"(?:[^\w,:]|\d)*[^\W\d][^,:/%]{0,100}?"  # it has a letter, and no record
_PAIR = re.compile(rf"(?i)\s*(?P<name>{_NAME})[\s:,=–-]+(?P<record>{_RECORD}) *(?:,|$)")
_BULLET_OR_REMARK = re.compile(r"^[-*•]\s*|\s*\([^()]*\)$")


def jotted_table(sheet: Sheet) -> Table | None:
    """The log in lines such as "Ann: layup 9/10, hook 40%". A heading may have its own line."""
    too_long = (sum(map(len, cells)) > _LONGEST_LINE for _, cells in sheet.rows)
    if len(sheet.rows) > _MOST_LINES or any(too_long):
        return None
    body, notes, odd, heading = list[Row](), list[Row](), list[int](), ""
    for line, cells in sheet.rows:
        text = _BULLET_OR_REMARK.sub("", ", ".join(filter(None, cells)))
        before, _, after = text.partition(":")
        if _is_pairs(after):
            heading, text = before, after
        if _is_pairs(text):
            body += [(line, (heading, p["name"], p["record"])) for p in _PAIR.finditer(text)]
        elif re.search(_RECORD, re.sub(DATE, "", text)):
            odd.append(line)
        elif text:
            heading = text.rstrip(":")
            notes.append((line, cells))
    headings = list({cells[0] for _, cells in body})
    if len(headings) < 2:
        return None
    if odd:
        raise Question(f'line {odd[0]} is not written like "layup 9/10"', skipping(*odd))
    notes = [row for row in notes if row[1][0].rstrip(":") not in headings]
    titles = _titles(headings, list({cells[1] for _, cells in body}))
    return Table(titles, body, notes=notes, sheet=sheet.name)


def _is_pairs(text: str) -> bool:
    return bool(re.search(_RECORD, text)) and not _PAIR.sub("", text)


def _titles(headings: list[str], names: list[str]) -> tuple[str, str, str]:
    """If neither the headings nor the names are plainly shots, the titles leave it to be asked."""
    if are_shots(headings) == are_shots(names):
        return "heading", "label", "made"
    return ("shot", "player", "made") if are_shots(headings) else ("player", "shot", "made")
