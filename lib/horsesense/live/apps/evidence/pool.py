"""Pool a class: one table can seldom tell that the board is unfair, and all of them can."""

from collections.abc import Iterator
from functools import lru_cache
from random import Random
from typing import NamedTuple

from horsesense._core import p_values
from horsesense._core.checks import InputError, refusal
from horsesense._core.words import commas, counted
from horsesense._display.markup import Html, join, strong, tag
from horsesense.derby.files.rows import could_be_winners, heading_start, under_heading
from horsesense.derby.rules import HORSES
from horsesense.derby.simulate.tallies import FAIR, TallyTest, lucky_scores
from horsesense.derby.tally import MOST_WINS, row_tally, tally_from
from horsesense.live.apps.evidence.entering import tally_address
from horsesense.live.apps.evidence.settings import GAMES, SEED, generator_after, seed_of_luck
from horsesense.live.kit.charts import WIDTH, fill, picture, stroke, text, verdict
from horsesense.live.kit.controls import Control, labelled, note, row, text_area
from horsesense.live.kit.jobs import Job
from horsesense.live.kit.keeping import keeping, undo_row
from horsesense.live.kit.luck import FAR, OURS
from horsesense.live.kit.panel import Panel, Params, sentence

_MOST_TABLES, _MOST_TEXT = 60, 100_000
_SUMS = ("total", "totals", "sum", "class total", "class wins")
_HEAD, _ROW, _NAME = 32, 30, 13  # the last is in letters
_BARS, _BAR = 94, 6.5
_SCALE, _LENGTH = 180, 96  # where the p-values are drawn


class Table(NamedTuple):
    """A name, and the wins of horses 2 to 12."""

    name: str
    wins: list[int]


class Reading(NamedTuple):
    """The tables in some text, what is wrong with its other lines, and remarks on any."""

    tables: list[Table]
    problems: list[str]
    remarks: list[str]


def _add(reading: Reading, number: int, line: str, start: int | None) -> None:
    """Under a heading, `start` is the column in which the counts begin."""
    name, wins = row_tally(line if start is None else under_heading(line, start))
    if tuple(wins) == HORSES:
        reading.remarks.append(f"Line {number} is taken as a heading.")
    elif name.lower() not in _SUMS:
        if start is None and could_be_winners(line, wins):
            raise InputError(
                "are these 11 counts, or the winners of 11 races? Write “counts” or “winners” "
                "before the numbers"
            )
        if any(wins) and (twin := next((t for t in reading.tables if t.wins == wins), None)):
            reading.remarks.append(f"Line {number} has the same wins as {twin.name}. Both count.")
        name = f"Table {name}" if name.isdigit() else name
        reading.tables.append(Table(name or f"Line {number}", wins))
    elif reading.problems or wins == _sum(reading.tables):
        reading.remarks.append(f"Line {number} is a total, so it is not added again.")
    else:
        raise InputError("it is named as a total, but is not the sum of the lines above it")


@lru_cache(8)
def _read(lines: str) -> Reading:
    reading, start = Reading([], [], []), None
    for number, line in enumerate(lines.splitlines(), 1):
        if (heading := heading_start(line)) is not None:
            start = heading
            reading.remarks.append(f"Line {number} is taken as a heading.")
        elif line.strip():
            try:
                _add(reading, number, line, start)
            except InputError as error:
                said = f"Line {number}, “{line.strip()[:30]}”: {sentence(str(error))}"
                reading.problems.append(said)
    tables = reading.tables
    if len(tables) > _MOST_TABLES:
        return Reading([], [f"A class has at most {_MOST_TABLES} tables, not {len(tables)}."], [])
    if tables and max(_sum(tables)) > MOST_WINS:
        return Reading([], [f"A horse can have at most {MOST_WINS} wins in the class."], [])
    return reading


def _sum(tables: list[Table]) -> list[int]:
    return [sum(wins) for wins in zip(*(table.wins for table in tables), strict=True)]


@lru_cache(8)
def _example(seed: int) -> str:
    random = Random(seed)
    tallies = (tally_from(None, races=5, rng=random)[0] for _ in range(8))
    return "\n".join(f"Table {n}: {commas(tally.values())}" for n, tally in enumerate(tallies, 1))


def _reading(params: Params) -> Reading:
    return _read(params["tallies"] if params["tallies"].strip() else _example(params["seed"]))


def _rows(params: Params) -> list[Table]:
    """The tables, and then the class, unless it lacks a line that could not be read."""
    tables, problems, _ = _reading(params)
    return tables if problems or len(tables) < 2 else [*tables, Table("The class", _sum(tables))]


@lru_cache(2 * _MOST_TABLES)
def _luck(races: int, games: int, seed: int) -> Job[list[float]]:
    return Job(lucky_scores(FAIR, races, games, generator_after(games, races, seed)))


def _job(params: Params, table: Table) -> Job[list[float]]:
    return _luck(sum(table.wins), params["games"], seed_of_luck(params))


def _jobs(params: Params) -> Iterator[Job[list[float]]]:
    return (_job(params, table) for table in _rows(params))


def _p_value(params: Params, table: Table) -> float | None:
    if (scores := _job(params, table).result) is None:
        return None
    return TallyTest(dict(zip(HORSES, table.wins, strict=True)), FAIR, scores).p_value


def _finding(p: float) -> str:
    return "unfair" if p <= p_values.EVIDENCE else "cannot tell"


def _line(table: Table, p: float | None, top: float, most: int) -> Html:
    """A table's name, its tally in bars that go up to `most`, and its p-value."""
    name = table.name if len(table.name) <= _NAME else f"{table.name[:6]}…{table.name[-6:]}"
    small, floor = {"font_size": 10.5, "style": fill("muted")}, top + _ROW - 5
    bars = "".join(
        f"M{_BARS + (place + 0.5) * _BAR} {floor}v{-0.6 - 20 * wins / most:.1f}"
        for place, wins in enumerate(table.wins)
    )
    parts = [
        text(0, top + 13, name, text_anchor="start"),
        text(0, top + 25, counted(sum(table.wins), "race"), text_anchor="start", **small),
        tag("path", d=bars, style=stroke(OURS, _BAR - 1.5)),
        tag("path", d=f"M{_SCALE} {top + 15}h{_LENGTH}", style=stroke("grid", 2)),
    ]
    if p is not None:
        colour = fill(FAR if p <= p_values.EVIDENCE else "ink")
        parts += [
            tag("circle", cx=f"{_SCALE + _LENGTH * p:.1f}", cy=top + 15, r=4, style=colour),
            text(WIDTH - 1, top + 13, p_values.written(p), text_anchor="end", style=colour),
            text(WIDTH - 1, top + 25, _finding(p), text_anchor="end", font_size=10.5, style=colour),
        ]
    return join(parts)


def _picture(rows: list[Table], ps: list[float | None], tables: int) -> Html:
    """After so many `tables`, a last row is the class."""
    bottom, small = _HEAD + _ROW * len(rows), {"font_size": 10.5, "style": fill("muted")}
    evidence = {"x": _SCALE, "y": _HEAD - 2, "width": _LENGTH * p_values.EVIDENCE}
    parts = [
        text(_BARS + 5.5 * _BAR, 12, "Wins of", **small),
        text(_BARS + 5.5 * _BAR, 25, "2 to 12", **small),
        text(_SCALE + _LENGTH / 2, 12, "p-value", font_weight=700),
        text(_SCALE + _LENGTH * p_values.EVIDENCE, 25, "5%", font_size=10.5, style=fill(FAR)),
        text(_SCALE + _LENGTH, 25, "100%", **small),
        tag("rect", height=bottom - _HEAD + 2, style=fill(FAR), opacity=0.3, **evidence),
    ]
    most = max(1, *(max(table.wins) for table in rows[:tables]))
    for place, (table, p) in enumerate(zip(rows, ps, strict=True)):
        top = _HEAD + _ROW * place
        if place < tables:
            parts.append(_line(table, p, top, most))
        else:
            parts.append(tag("path", d=f"M0 {top}H{WIDTH}", style=stroke("muted")))
            parts.append(tag("g", _line(table, p, top + 2, max(1, *table.wins)), font_weight=700))
    found = (
        f"{table.name}: {p_values.written(p)}, {_finding(p)}."
        for table, p in zip(rows, ps, strict=True)
        if p is not None
    )
    return picture(parts, bottom + 4, " ".join(["The p-values against a fair board.", *found]))


def _verdict(whole_class: Table, ps: list[float]) -> Html:
    *alone, together = ps
    telling = sum(p <= p_values.EVIDENCE for p in alone)
    found = "evidence that the board is unfair"
    if together > p_values.EVIDENCE:
        found = "not enough to call the board unfair"
    return verdict(
        f"Alone, {telling or 'none'} of {counted(len(alone), 'table')} can tell. ",
        f"Together they have {counted(sum(whole_class.wins), 'race')}, and a fair board gives a ",
        "tally at least as uneven as theirs ",
        strong(p_values.written(together)),
        " of the time. That is ",
        strong(found),
        ".",
    )


def _view(params: Params) -> Html:
    (tables, problems, remarks), rows = _reading(params), _rows(params)
    ps = [_p_value(params, table) for table in rows]
    waiting = next((job for job in _jobs(params) if job.result is None), None)
    if not params["tallies"].strip():
        remarks = ["This is an example: eight simulated tables, with the standard board."]
    ending = None
    if waiting:
        ending = tag("p", waiting.progress("Playing fair boards"))
    elif len(rows) > len(tables):
        ending = _verdict(rows[-1], [p for p in ps if p is not None])
    return join(
        tag("div", (tag("p", problem, class_="hs-problem") for problem in problems[:5])),
        note(" ".join(remarks)),
        tag("div", _picture(rows, ps, len(tables)) if rows else None),
        tag("div", ending),
    )


def _layout(params: Params, _: dict[str, Html], result: Html) -> Html:
    tables, problems = _reading(params)[:2]
    box = text_area(
        "tallies",
        params["tallies"],
        8,
        placeholder=_example(params["seed"]),
        spellcheck="false",
        data_key_by_key=True,
    )
    total = None
    if tables and not problems:
        address = tally_address(_sum(tables))
        total = join(
            note(f"The class’s wins are {commas(_sum(tables))}."),
            row(tag("a", "Test them dot by dot", data_page=address, class_="hs-button")),
        )
    return join(
        labelled("The tables’ tallies, one to a line", box),
        note(
            "A line is a link to a tally or to the tracker’s game, or 11 counts, or a list such ",
            "as “Ann: winners 2, 12, 7”. From a spreadsheet, copy the heading of 2 to 12 too.",
        ),
        undo_row(params),
        result,
        tag("div", total),
    )


def _text(value: object) -> str:
    """Lines, which from Python may be a list of rows."""
    if isinstance(value, list | tuple):
        lines = (line if isinstance(line, str) else f"counts {commas(line)}" for line in value)
        value = "\n".join(lines)
    if not isinstance(value, str) or len(value) > _MOST_TEXT:
        raise refusal("tallies", f"text of at most {_MOST_TEXT:,} characters", value)
    return value


POOL = keeping(
    Panel(
        "Pool a class",
        (Control("tallies", "", _text), GAMES, SEED),
        _view,
        actions={"clear": lambda *_: {"tallies": ""}},
        layout=_layout,
        jobs=_jobs,
        as_parameters=lambda params: {name: params[name] for name in ("games", "seed")},
    ),
    ("tallies",),
    {"tallies": "", "clear": "Clear"},
)
