"""Find the table in a list of shots: its header, its rows, and what stands around them."""

import re
from typing import NamedTuple

from horsesense._core.checks import InputError
from horsesense._io.cells import DATE, NUMBER, columns_option, few, is_figure, line_named, retitled
from horsesense._io.sheets import Row, Rows, refuse_longer, squared
from horsesense.horse.files.columns import Column, column, is_title
from horsesense.horse.files.values import BLANK, OUTCOMES


class Layout(NamedTuple):
    """Rows of one width under their columns. `aside` grows as the reading goes on."""

    columns: list[Column]
    body: list[Row]
    notes: list[Row]
    aside: list[str]

    def titled(self, *roles: str) -> list[Column]:
        """The columns with any of these roles, in the order of the roles."""
        return [column for role in roles for column in self.columns if column.role == role]

    def question(self, doubt: str, answers: dict[str, dict[Column, str]]) -> InputError:
        """An error that gives, for each thing that the file could mean, new titles to say so."""
        own = {c: c.title or c.owner or c.role.replace("chance", "-") for c in self.columns}
        options = (f"{a}, use {columns_option((own | new).values())}" for a, new in answers.items())
        return InputError("; ".join([doubt, *options]))

    def one_of(self, columns: list[Column], title: str = "") -> Column:
        """The only one of some columns. If there are more, it asks which is to have this title."""
        if len(columns) == 1:
            return columns[0]
        skipped = dict.fromkeys(columns, "-")
        answers = {f"for {c}": skipped | {c: title or c.title} for c in columns[:3]}
        raise self.question(f"cannot tell which of {few(columns)} to use", answers)


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _is_value(cell: str) -> bool:
    return is_figure(cell) or bool(re.match(r"[\d.]\S*%$", cell))  # even a mistyped one


def _is_entry(cells: list[str]) -> bool:
    """Whether a row could be a shot with its figures."""
    figures = list(filter(_is_value, cells))
    small = any(re.fullmatch(rf"(?!\d{{4}}){NUMBER}\s*%?|\d+ ?(/|of) ?\d+", c) for c in figures)
    return bool(figures) and (_filled(cells) > 2 or (_filled(cells) == 2 and small))


def _header_row(rows: list[list[str]]) -> int | None:
    """Of the rows above the figures, the one with most titles, or else the last that is words."""
    figures = [sum(is_figure(c) and not re.fullmatch(r"[12]|20\d\d", c) for c in r) for r in rows]
    wide = [i for i, cells in enumerate(rows) if _filled(cells) > 1]
    first = next((i for i in wide if figures[i] > 1 and _filled(rows[i]) > 2), len(rows))
    above = [i for i in wide if i < first and not figures[i]]

    def titles(i: int) -> int:  # a word that comes again in its column is a value
        later = {p for row in rows[i:] if row[: len(rows[i])] != rows[i] for p in enumerate(row)}
        words = {cell for place, cell in enumerate(rows[i]) if (place, cell) not in later}
        return sum(is_title(word) and word.casefold() not in OUTCOMES for word in words)

    if above and titles(best := max(above, key=titles)):
        stacked = titles(best) < 3 and best + 2 == first and best + 1 in above
        return best + 1 if stacked and any(map(is_title, rows[best + 1])) else best
    entries = (i for i in wide if _is_entry(rows[i]) or rows[i][-1] in OUTCOMES)
    end, gaps = first if first < len(rows) else next(entries, 0), BLANK - {""}
    if wordy := [i for i in above if i < end and rows[i][-1] not in gaps]:
        return wordy[-1]
    # The other titles may be numbers, such as distances.
    return first if rows[first:] and column(0, rows[first][0]).role in ("player", "shot") else None


def _body(rows: list[Row], header: list[str], notes: list[Row]) -> list[Row]:
    """The rows of two cells or more. A header that comes again may be longer, and is kept so."""
    body, run_on = [], rf"[,;|\t]\s*{NUMBER}\s*%?[,;|\t]|\d%? +[.\d]+%?$"
    for line, cells in rows:
        if _filled(cells) == 1 and not re.search(run_on, "".join(cells)):
            notes.append((line, cells))
        elif header and cells[: len(header)] == header:
            header[:] = cells
        else:
            body.append((line, cells))
    if not body:
        raise InputError('no shots found; write rows like "shot, Ann, Bo" and "layup, 9/10, 80%"')
    return body


def find_layout(found: Rows, titles: object = None) -> Layout:
    """The table among some rows. Given `titles`, they stand in for its header."""
    rows, notes = list[Row](), list[Row]()
    for line, cells in found.rows:
        in_table = _is_entry(cells[1:]) or any(map(is_title, cells[1:]))
        if re.match(r"#.*\w", cells[0]) and not in_table:
            notes.append((line, cells))
        elif not re.fullmatch(r"(?i)[-:=]+|```\w*|sep=.?|false", "".join(cells)):  # or a check box
            rows.append((line, cells))
    if (at := _header_row([cells for _, cells in rows[:50]])) is None:
        starts = (i for i, (_, cells) in enumerate(rows) if _is_entry(cells) or _filled(cells) > 2)
        header, start = [], next(starts, len(rows))
    else:
        header, start = list(rows[at][1]), at + 1
    leading, upper = rows[: start - bool(header)], list[str]()
    words = [cell.casefold() for cell in header if cell]
    if leading and len(set(words)) < len(words) and _filled(leading[-1][1]) > 1:
        upper = leading.pop()[1]  # each player's name, above "made" and "attempts"
    for line, cells in leading:
        dated = any(re.fullmatch(DATE, cell, re.I) for cell in cells)
        if _filled(cells) > 2 and sum(map(is_figure, cells)) > dated:
            raise InputError(f"line {line} has figures above the header; put # before it")
    body = _body(rows[start:], header, notes)
    if header and titles is None:
        refuse_longer(header, body)
    notes, aside = sorted(leading + notes), list(found.aside)
    for line, cells in notes:
        if line > body[0][0] or re.search(r"\d", "".join(cells)):
            aside.append(line_named(line, cells))
    (_, upper), (_, header), *body = squared([(0, upper), (0, header), *body])
    for i in range(1, len(upper)):
        upper[i] = upper[i] or upper[i - 1]
    if titles is not None:
        header, upper = retitled(titles, len(header)), [""] * len(header)
    columns = [column(i, title, upper[i], header[:50]) for i, title in enumerate(header)]
    for c in columns:
        c.cells = {cells[c.index] for _, cells in body} - BLANK
        said = () if c.role in ("player", "shot", "name", "kind") else OUTCOMES
        values = [cell for cell in c.cells if _is_value(cell) or cell.casefold() in said]
        values = [v for v in values if c.role != "other" or not re.fullmatch(DATE, v, re.I)]
        c.valued = 2 * len(values) > len(c.cells) or not c.cells
    return Layout(columns, body, notes, aside)
