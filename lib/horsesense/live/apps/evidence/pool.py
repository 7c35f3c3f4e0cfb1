"""Pool a class: one table can seldom tell that the board is unfair, and all of them can."""

from collections.abc import Iterator
from functools import lru_cache
from random import Random

from horsesense._core import p_values
from horsesense._core.checks import refusal
from horsesense._core.words import commas, counted
from horsesense._display.markup import Html, join, strong, tag
from horsesense.derby.rules import HORSES
from horsesense.derby.simulate.tallies import FAIR, TallyTest, lucky_scores
from horsesense.derby.tally import tally_from
from horsesense.live.apps.evidence.entering import tally_address
from horsesense.live.apps.evidence.pool_lines import (
    MOST_TABLES,
    Reading,
    Table,
    read_tables,
    total_wins,
)
from horsesense.live.apps.evidence.pool_picture import class_picture
from horsesense.live.apps.evidence.settings import GAMES, SEED, generator_after, seed_of_luck
from horsesense.live.kit.charts import verdict
from horsesense.live.kit.controls import Control, labelled, note, row, text_area
from horsesense.live.kit.jobs import Job
from horsesense.live.kit.keeping import keeping, undo_row
from horsesense.live.kit.panel import Panel, Params

_MOST_CHARACTERS = 100_000
_PROBLEMS_SHOWN = 5


@lru_cache(8)
def _example(seed: int) -> str:
    random = Random(seed)
    tallies = (tally_from(None, races=5, rng=random)[0] for _ in range(8))
    return "\n".join(f"Table {n}: {commas(tally.values())}" for n, tally in enumerate(tallies, 1))


def _reading(params: Params) -> Reading:
    if params["tallies"].strip():
        return read_tables(params["tallies"])
    remark = "This is an example: eight simulated tables, with the standard board."
    return read_tables(_example(params["seed"]))._replace(remarks=[remark])


def _rows(params: Params) -> list[Table]:
    """The tables, and then the whole class if there are several and every line could be read."""
    tables, problems, _ = _reading(params)
    if problems or len(tables) < 2:
        return tables
    return [*tables, Table("The class", total_wins(tables))]


@lru_cache(2 * MOST_TABLES)
def _luck(races: int, games: int, seed: int) -> Job[list[float]]:
    """The scores that a fair board gives. Tables with equally many races share them."""
    return Job(lucky_scores(FAIR, races, games, generator_after(games, races, seed)))


def _job(params: Params, table: Table) -> Job[list[float]]:
    return _luck(sum(table.wins), params["games"], seed_of_luck(params))


def _jobs(params: Params) -> Iterator[Job[list[float]]]:
    return (_job(params, table) for table in _rows(params))


def _p_value(params: Params, table: Table) -> float | None:
    if (scores := _job(params, table).result) is None:
        return None
    return TallyTest(dict(zip(HORSES, table.wins, strict=True)), FAIR, scores).p_value


def _verdict(whole_class: Table, ps: list[float]) -> Html:
    """What the p-values show. The last of them is that of the `whole_class`."""
    *alone, together = ps
    can_tell = sum(p <= p_values.EVIDENCE for p in alone)
    if together <= p_values.EVIDENCE:
        found = "evidence that the board is unfair"
    else:
        found = "not enough to call the board unfair"
    return verdict(
        f"Alone, {can_tell or 'none'} of {counted(len(alone), 'table')} can tell. ",
        f"Together they have {counted(sum(whole_class.wins), 'race')}, and a fair board gives a ",
        "tally at least as uneven as theirs ",
        strong(p_values.written(together)),
        " of the time. That is ",
        strong(found),
        ".",
    )


def _view(params: Params) -> Html:
    tables, problems, remarks = _reading(params)
    rows = _rows(params)
    ps = [_p_value(params, table) for table in rows]
    waiting = next((job for job in _jobs(params) if job.result is None), None)
    ending = None
    if waiting:
        ending = tag("p", waiting.progress("Playing fair boards"))
    elif len(rows) > len(tables):
        ending = _verdict(rows[-1], [p for p in ps if p is not None])
    return join(
        tag(
            "div",
            (tag("p", problem, class_="hs-problem") for problem in problems[:_PROBLEMS_SHOWN]),
        ),
        note(" ".join(remarks)),
        tag("div", class_picture(rows, ps, len(tables)) if rows else None),
        tag("div", ending),
    )


def _class_wins(reading: Reading) -> Html:
    """The total, with a link that opens it in the tally's panel."""
    if reading.problems or not reading.tables:
        return join()
    wins = total_wins(reading.tables)
    link = tag("a", "Test them dot by dot", data_page=tally_address(wins), class_="hs-button")
    return join(note(f"The class’s wins are {commas(wins)}."), row(link))


def _layout(params: Params, _: dict[str, Html], result: Html) -> Html:
    box = text_area(
        "tallies",
        params["tallies"],
        8,
        placeholder=_example(params["seed"]),
        spellcheck="false",
        data_key_by_key=True,
    )
    return join(
        labelled("The tables’ tallies, one to a line", box),
        note(
            "A line is a link to a tally or to the tracker’s game, or 11 counts, or a list such ",
            "as “Ann: winners 2, 12, 7”. From a spreadsheet, copy the heading of 2 to 12 too.",
        ),
        undo_row(params),
        result,
        tag("div", _class_wins(_reading(params))),
    )


def _checked_text(value: object) -> str:
    """The tallies as text. From Python they may come as a list of rows."""
    if isinstance(value, list | tuple):
        lines = (line if isinstance(line, str) else f"counts {commas(line)}" for line in value)
        value = "\n".join(lines)
    if not isinstance(value, str) or len(value) > _MOST_CHARACTERS:
        raise refusal("tallies", f"text of at most {_MOST_CHARACTERS:,} characters", value)
    return value


POOL = keeping(
    Panel(
        "Pool a class",
        (Control("tallies", "", _checked_text), GAMES, SEED),
        _view,
        actions={"clear": lambda *_: {"tallies": ""}},
        layout=_layout,
        jobs=_jobs,
        as_parameters=lambda params: {name: params[name] for name in ("games", "seed")},
    ),
    ("tallies",),
    {"tallies": "", "clear": "Clear"},
)
