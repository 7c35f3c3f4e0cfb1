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

_SAMPLE_SIZE = 200
_MOST_ANSWERS = 4


class _Guess(NamedTuple):
    """What a table whose titles are not known may be."""

    meaning: str  # with a gap for each column of values
    labels: tuple[str, ...]  # the titles to give to its columns of words
    measures: tuple[str, ...]  # and to its columns of values
    needs_counts: bool  # whether those must hold whole numbers


_GUESSES = (
    _Guess("for one player in {} and the other in {}", ("shot",), ("me", "rival"), False),
    _Guess(
        "for one's counts in {} and {}, and the other's in {} and {}",
        ("shot",),
        ("me", "me tries", "rival", "rival tries"),
        True,
    ),
    _Guess("for each row's result in {}", ("player", "shot"), ("made",), False),
    _Guess("for makes in {} and attempts in {}", ("player", "shot"), ("made", "attempts"), True),
    _Guess("for makes in {} and misses in {}", ("player", "shot"), ("made", "missed"), True),
)


class Column(NamedTuple):
    """A column that holds something."""

    place: int
    title: str
    says: Title
    sample: list[str]  # the first of the different things that it holds
    has_values: bool  # figures or results, and not words


def columns_of(table: Table, asked: set[str]) -> list[Column]:
    """The columns that hold anything. `asked` are the players who were asked for."""
    columns = []
    for place, title in enumerate(table.titles):
        different = (cell for cell in dict.fromkeys(table.column(place)) if cell not in BLANK)
        sample = list(islice(different, _SAMPLE_SIZE))
        if not sample:
            continue
        says = read_title(title)
        if _is_misfit(says, place, sample) or same_name(as_a_name(title).owner) in asked:
            says = as_a_name(title)
        columns.append(Column(place, title, says, sample, _has_values(sample)))
    return columns


def _is_misfit(says: Title, place: int, sample: list[str]) -> bool:
    """Whether a title's role does not fit the figures under it, so that it must be a name."""
    figures = [cell for cell in sample if is_figure(cell)]
    if says.role == "paint":
        return not PAINT_MARKS.issuperset(figures)
    if says.role in ("attempts", "place") and place > 0:
        return bool(says.out_of) or not all(map(is_whole, figures))
    return False


def _has_values(sample: list[str]) -> bool:
    """Whether at least half of the cells are figures or results. A date may have been a count."""
    values = [cell for cell in sample if is_figure(cell) or cell.casefold() in OUTCOMES]
    dates = [cell for cell in sample if is_date(cell)]
    return bool(values) and len(values) + len(dates) >= len(sample) / 2


def with_role(columns: list[Column], *roles: str) -> list[Column]:
    """The columns with the first of these roles that any has."""
    for role in roles:
        if found := [column for column in columns if column.says.role == role]:
            return found
    return []


def one_of(table: Table, columns: list[Column], title: str = "") -> int | None:
    """The place of the one column in a list, or None if it is empty.

    If there are several, it asks which to use. The one that is chosen gets `title`, if given.
    """
    if not columns:
        return None
    if len(columns) == 1:
        return columns[0].place
    skipped = {column.place: "-" for column in columns}
    answers = {}
    for column in columns[:_MOST_ANSWERS]:
        is_unique = table.titles.count(column.title) == 1
        named = column_named(column.place, column.title if is_unique else "")
        answers[f"for {named}"] = table.retitling(skipped | {column.place: title or column.title})
    raise Question(f"cannot tell which of {few([c.title for c in columns])} to use", answers)


def source_of(table: Table, columns: list[Column]) -> Source | None:
    """How some columns that go together give a record, if they do."""
    mains = with_role(columns, "made", "values", "percent", "chance", "missed")
    if not mains:
        return None
    one_of(table, mains)  # which asks, if there are several
    main = mains[0]
    others = [column for column in columns if column != main]
    attempts = one_of(table, with_role(others, "attempts"))
    missed = one_of(table, with_role(others, "missed"))
    role = main.says.role
    figures = {cell for cell in main.sample if is_figure(cell)}
    if role == "values" and any(0 < (bare(figure) or 0) < 1 for figure in figures):
        role = "chance"  # beside 0.9, 1 is no count
    source = Source(main.place, role, attempts, missed, main.says.out_of, main.says.both)
    is_flag = role in ("made", "missed") and not source.counts_makes and figures.issubset(OUTCOMES)
    return source._replace(single=is_flag or not figures)


def unclear(table: Table, doubt: str) -> Question:
    """The question for a table whose titles do not say what it holds, with the likely answers."""
    columns = [
        column
        for column in columns_of(table, set())
        if column.says.role not in ("aside", "paint") or not column.title
    ]
    dates = [column for column in columns if is_date(column.sample[0])]
    values = [column for column in columns if column.has_values]
    if dates and not values:  # they were counts, and `parse_chance` says what became of them
        with on_line(table.body[0][0]):
            parse_chance(dates[0].sample[0], f'"{dates[0].title}"', percentages=False)
    labels = _likely_labels([column for column in columns if column not in values + dates])
    counts = [column for column in values if all(map(is_whole, column.sample))]
    skipped = {column.place: "-" for column in columns}
    answers = {}
    for guess in _GUESSES:
        fitting = counts if guess.needs_counts else values
        if labels and len(fitting) >= len(guess.measures):
            meaning, titles = _guessed(guess, labels, fitting)
            answers[meaning] = table.retitling(skipped | titles)
    return Question(doubt, answers)


def _likely_labels(words: list[Column]) -> list[Column]:
    """At most two columns of words: the likeliest for the player, and then for the shot."""
    words = [column for column in words if "@" not in column.sample[0]]  # a form's email addresses
    for shot in words:
        if shot.says.role == "shot" or are_shots(shot.sample):
            others = [column for column in words if column != shot]
            return [*others[:1], shot]
    return words[:2]


def _guessed(
    guess: _Guess, labels: list[Column], values: list[Column]
) -> tuple[str, dict[int, str]]:
    """A guess in words, and the titles that it gives to the last of the labels and the values."""
    labels = labels[-len(guess.labels) :]
    values = values[-len(guess.measures) :]
    pairs = [*zip(labels, guess.labels, strict=False), *zip(values, guess.measures, strict=True)]
    titles = {column.place: title for column, title in pairs}
    names = [f'"{c.title}"' if c.title else f"column {c.place + 1}" for c in values]
    return guess.meaning.format(*names), titles
