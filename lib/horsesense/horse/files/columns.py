"""A table's columns with their roles, and the questions to ask when the titles leave a doubt."""

from itertools import islice
from typing import NamedTuple

from horsesense._io.cells import is_date, is_figure, same_name
from horsesense._io.questions import Question, column_named, few, on_line
from horsesense._io.tables import Table
from horsesense.horse.files.titles import Title, are_shots, as_a_name, read_title
from horsesense.horse.files.values import (
    BLANK,
    OUTCOMES,
    PAINT_MARKS,
    Source,
    bare,
    is_whole,
    parse_chance,
)

# What a table whose titles are not known may be: the titles of its words, and of its values.
_LIKELY = {
    "for one player in {} and the other in {}": (("shot",), ("me", "rival")),
    "for one's counts in {} and {}, and the other's in {} and {}": (
        ("shot",),
        ("me", "me tries", "rival", "rival tries"),
    ),
    "for each row's result in {}": (("player", "shot"), ("made",)),
    "for makes in {} and attempts in {}": (("player", "shot"), ("made", "attempts")),
    "for makes in {} and misses in {}": (("player", "shot"), ("made", "missed")),
}


class Column(NamedTuple):
    """What a column's title `says`, some of the different things that it holds, and their kind."""

    place: int
    title: str
    says: Title
    sample: list[str]
    has_values: bool  # figures or results, and not words


def columns_of(table: Table, asked: set[str]) -> list[Column]:
    """The columns that hold anything. A word that does not fit its figures is somebody's name."""
    columns = []
    for place, title in enumerate(table.titles):
        different = (cell for cell in dict.fromkeys(table.column(place)) if cell not in BLANK)
        sample, says = list(islice(different, 200)), read_title(title)
        figures = list(filter(is_figure, sample))
        is_misfit = says.role == "paint" and not PAINT_MARKS.issuperset(figures)
        if says.role in ("attempts", "place") and place:
            is_misfit = bool(says.out_of) or not all(map(is_whole, figures))
        if is_misfit or same_name(as_a_name(title).owner) in asked:
            says = as_a_name(title)
        values = [cell for cell in sample if is_figure(cell) or cell.casefold() in OUTCOMES]
        has_values = bool(values) and 2 * (len(values) + sum(map(is_date, sample))) >= len(sample)
        if sample:
            columns.append(Column(place, title, says, sample, has_values))
    return columns


def with_role(columns: list[Column], *roles: str) -> list[Column]:
    """The columns with the first of these roles that any has."""
    for role in roles:
        if found := [column for column in columns if column.says.role == role]:
            return found
    return []


def one_of(table: Table, columns: list[Column], title: str = "") -> int | None:
    """The place of the only one of some columns. Of several, it asks which has this title."""
    if len(columns) < 2:
        return columns[0].place if columns else None
    skipped = {column.place: "-" for column in columns}
    answers = {}
    for place, own, *_ in columns[:4]:
        named = column_named(place, own if table.titles.count(own) == 1 else "")
        answers[f"for {named}"] = table.retitling(skipped | {place: title or own})
    raise Question(f"cannot tell which of {few([c.title for c in columns])} to use", answers)


def source_of(table: Table, columns: list[Column]) -> Source | None:
    """How some columns that go together give a record, if they do."""
    if not (mains := with_role(columns, "made", "values", "percent", "chance", "missed")):
        return None
    one_of(table, mains)
    main, others = mains[0], [column for column in columns if column not in mains]
    attempts = one_of(table, with_role(others, "attempts"))
    missed = one_of(table, with_role(others, "missed"))
    role, _, out_of, both = main.says
    figures = list(filter(is_figure, main.sample))
    if role == "values" and any(0 < (bare(figure) or 0) < 1 for figure in figures):
        role = "chance"  # beside 0.9, 1 is no count
    source = Source(main.place, role, attempts, missed, out_of, both)
    is_flag = role in ("made", "missed") and not source.counts_makes and set(figures) <= {*OUTCOMES}
    return source._replace(single=is_flag or not figures)


def unclear(table: Table, doubt: str) -> Question:
    """The question for a table whose titles do not say what it holds, with the likely answers."""
    columns = columns_of(table, set())
    columns = [c for c in columns if c.says.role not in ("aside", "paint") or not c.title]
    dates = [column for column in columns if is_date(column.sample[0])]
    values = [column for column in columns if column.has_values]
    if dates and not values:  # they were counts, and `parse_chance` says what became of them
        with on_line(table.body[0][0]):
            parse_chance(dates[0].sample[0], f'"{dates[0].title}"', percentages=False)
    words = [c for c in columns if c not in values + dates and "@" not in c.sample[0]]
    shots = [c for c in words if c.says.role == "shot" or are_shots(c.sample)][:1]
    words = [column for column in words if column not in shots][: 2 - len(shots)] + shots
    answers = {}
    for meaning, (labels, measures) in _LIKELY.items():
        is_counted = len(measures) > 1 and measures != ("me", "rival")
        fit = [c for c in values if not is_counted or all(map(is_whole, c.sample))]
        if words and len(fit := fit[-len(measures) :]) == len(measures):
            places = [column.place for column in (*words[-len(labels) :], *fit)]
            titles = dict(zip(places, (*labels[: len(words)], *measures), strict=True))
            said = meaning.format(
                *(f'"{c.title}"' if c.title else f"column {c.place + 1}" for c in fit)
            )
            answers[said] = table.retitling({c.place: "-" for c in columns} | titles)
    return Question(doubt, answers)
