"""Which columns of a table name the player and the shot, and which hold whose figures.

A table is a log or a list. In a log each row is one player's at one shot. A list has a row for
each shot and a column for each player, or the other way round.

The columns of figures and results are called `measures` here, and the others `words`. A label is a
column of words that names the player or the shot.
"""

from typing import NamedTuple

from horsesense._io.cells import is_date, is_figure, is_summary, same_name
from horsesense._io.questions import Question, few, skipping
from horsesense._io.tables import Table
from horsesense.horse.files.columns import Column, columns_of, one_of, source_of, unclear, with_role
from horsesense.horse.files.players import seat_of
from horsesense.horse.files.titles import (
    BOX_SCORE,
    MEASURES,
    Title,
    are_shots,
    as_a_name,
    read_title,
)
from horsesense.horse.files.values import Source

_MOST_ANSWERS = 3
_TITLES_BY_PLACE = ("shot", "player 1", "player 2", "paint")


class Plan(NamedTuple):
    """The places in a row of the player, the shot and the paint, and where its records are.

    A list has no place for the player, or none for the shot. Its `sources` are by those names.
    """

    player: int | None
    shot: int | None
    paint: int | None
    sources: dict[str, Source]

    @property
    def is_log(self) -> bool:
        """Whether each row is one player's at one shot, so that its one source has no name."""
        return "" in self.sources


def plan_of(table: Table, asked: set[str]) -> Plan:
    """How a table is arranged. `asked` are the players who were asked for, by `same_name`."""
    if not any(table.titles):
        table = _titled_by_place(table)
    columns = columns_of(table, asked)
    measures = [c for c in columns if c.has_values and c.says.role in (*MEASURES, "values")]
    words = [column for column in columns if column not in measures]
    paint = one_of(table, with_role(columns, "paint"))
    if _is_log(words, measures) and (source := source_of(table, _nameless(measures))):
        player, shot = _labels_of_log(table, words)
        return Plan(player, shot, paint, {"": source})
    sources = _sources_of_list(table, measures)
    label = _label_of_list(words)
    is_doubtful = label and not are_shots(list(sources)) and _may_be_a_log(table, words, label)
    if _has_both_labels(words) or not sources or not label or is_doubtful:
        raise unclear(table, "the titles do not say who made what")
    _refuse_unlike_sides(table, label)
    if _rows_are_players(table, label, list(sources), asked):
        return Plan(label.place, None, paint, _without_statistics(sources))
    people = {name: source for name, source in sources.items() if not BOX_SCORE.fullmatch(name)}
    return Plan(None, label.place, paint, people)


def _owners(columns: list[Column]) -> list[str]:
    """The names in the titles of some columns."""
    return [column.says.owner for column in columns if column.says.owner]


def _nameless(columns: list[Column]) -> list[Column]:
    """The columns with no name in their titles."""
    return [column for column in columns if not column.says.owner]


def _worded(columns: list[Column]) -> list[Column]:
    """The columns that hold something other than figures."""
    return [column for column in columns if not all(map(is_figure, column.sample))]


def _titled_by_place(table: Table) -> Table:
    """With no header, a name is followed by two chances, and perhaps by the paint."""
    titled = table._replace(titles=_TITLES_BY_PLACE[: len(table.titles)])
    found = columns_of(titled, set())
    measures = [c.place for c in found if c.has_values and c.says.role == "values"]
    if len(table.titles) > len(_TITLES_BY_PLACE) or measures != [1, 2]:
        raise unclear(table, f"no header says what line {table.body[0][0]} holds")
    return titled


def _has_both_labels(words: list[Column]) -> bool:
    return bool(with_role(words, "player", "name") and with_role(words, "shot", "place"))


def _is_log(words: list[Column], measures: list[Column]) -> bool:
    """Whether the values with no name on them are what the table is about."""
    nameless = _nameless(measures)
    if nameless == measures or _has_both_labels(words):
        return True
    if not with_role(words, "player", "name"):
        return False
    # Field goals take in the kinds of shot that a box score has beside them.
    has_field_goals = any(column.title.startswith("FG") for column in nameless)
    if are_shots(_owners(measures)) and not has_field_goals:
        return False
    return len(nameless) > 1 or any(not is_figure(column.sample[0]) for column in nameless)


def _labels_of_log(table: Table, words: list[Column]) -> tuple[int | None, int | None]:
    """The player and the shot. A column of words that could be a missing one is asked about."""
    player = one_of(table, with_role(words, "player", "name"), "player")
    others = [column for column in words if column.place != player]
    worded = _worded(others)
    shots = with_role(worded, "shot", "place", "name") or with_role(others, "place", "shot")
    unknown = _unknown_words(worded)
    if player is None and (unknown or not table.sheet):
        raise unclear(table, "only one player is in the file, or no title says who they are")
    if unknown and not shots:
        answers = {
            f'for "{column.title}"': table.retitling({column.place: "shot"})
            for column in unknown[:_MOST_ANSWERS]
        }
        answers["if it is all one shot"] = table.retitling({c.place: "-" for c in unknown})
        raise Question("no title says what the shots are", answers)
    if not shots:
        _refuse_headings(table)
    return player, one_of(table, shots, "shot")


def _refuse_headings(table: Table) -> None:
    """Rows under "Layups" and rows under "Threes" must not be added up as one shot."""
    first, last = table.body[0][0], table.body[-1][0]
    for line, cells in table.notes:
        if first < line < last and are_shots([" ".join(cells)]):
            answers = skipping(line) | {"for the first shot": ("skip", [f"{line}-{last}"])}
            raise Question(f"line {line} may start another shot", answers)


def _named(column: Column, measures: list[Column]) -> Column:
    """A list's column, whose title is a name after all if it makes no sense otherwise."""
    role, owner = column.says.role, column.says.owner
    if not owner:
        return _named_by_first_word(column, measures)
    is_only_miss = role == "missed" and len(with_role(measures, "missed")) == 1
    if _owners(measures).count(owner) == 1 and (role == "attempts" or is_only_miss):
        return column._replace(says=as_a_name(column.title))  # "Sam N", or "near miss"
    return column


def _named_by_first_word(column: Column, measures: list[Column]) -> Column:
    """A list's column whose title seems to have no name. Perhaps a player is called Chance."""
    first, _, rest = column.title.partition(" ")
    namesakes = {other.title for other in measures if other.title.startswith(first)}
    is_shared = column.says.role == "attempts" and len(namesakes) < 2
    if is_shared or read_title(first).role == "percent":
        return column
    return column._replace(says=read_title(f"somebody {rest}")._replace(owner=first))


def _sources_of_list(table: Table, measures: list[Column]) -> dict[str, Source]:
    """Each name's source. A column of attempts that is nobody's serves all who have none."""
    owned = _by_owner(measures)
    shared = with_role(owned.pop("", []), "attempts")
    sources = {}
    for owner, columns in owned.items():
        if not with_role(columns, "attempts"):
            columns = columns + shared
        if source := source_of(table, columns):
            sources[owner] = source
    return sources


def _by_owner(measures: list[Column]) -> dict[str, list[Column]]:
    """A list's columns by their names as first spelled, with those that are nobody's under ""."""
    # In "Ann, attempts, Bo, attempts", a column with no name goes with the name to its left.
    names_carry_over = [column.says for column in measures].count(Title("attempts")) > 1
    spellings: dict[str, str] = {}
    owned: dict[str, list[Column]] = {}
    owner = ""
    for measure in measures:
        column = _named(measure, measures)
        if column.says.owner or not names_carry_over:
            owner = column.says.owner
        if not is_summary(owner):
            spelling = spellings.setdefault(same_name(owner), owner)
            owned.setdefault(spelling, []).append(column)
    return owned


def _without_statistics(sources: dict[str, Source]) -> dict[str, Source]:
    """Beside a box score's makes and attempts, columns such as REB and PTS are no shots."""
    if not any(BOX_SCORE.fullmatch(name) and s.role == "made" for name, s in sources.items()):
        return sources
    return {name: source for name, source in sources.items() if source.role != "values"}


def _label_of_list(words: list[Column]) -> Column | None:
    """The column that names a list's rows: by its title, or else the first that could."""
    worded = [column for column in _worded(words) if column.says.role != "paint"]
    titled = with_role(worded, "shot", "player", "place", "name")
    possible = [column for column in worded if column.says.role != "aside" or not column.title]
    numbered = with_role(words, "shot", "player", "place")  # such as distances, or shirt numbers
    labels = titled or possible or numbered
    return labels[0] if labels else None


def _refuse_unlike_sides(table: Table, label: Column) -> None:
    """Tables that stand side by side are read as one, so each row must name one shot."""
    places = [place for place, title in enumerate(table.titles) if title == label.title]
    if not label.title or len(places) < 2:
        return
    for line, cells in table.body:
        if len({same_name(cells[place]) for place in places if cells[place]}) > 1:
            raise Question(
                f'line {line} has two different things under "{label.title}"', skipping(line)
            )


def _may_be_a_log(table: Table, words: list[Column], label: Column) -> bool:
    """Whether names come again, beside more words under a title that is not known."""
    others = [column for column in _unknown_words(words) if column != label]
    return bool(others) and len(set(table.column(label.place))) < len(table.body)


def _unknown_words(words: list[Column]) -> list[Column]:
    """The columns under a title that is not known whose words vary, and are not dates."""
    return [
        column
        for column in with_role(words, "values")
        if len(column.sample) > 1 and not is_date(column.sample[0])
    ]


def _rows_are_players(table: Table, label: Column, owners: list[str], asked: set[str]) -> bool:
    """Whether a list has a row for each player: by its title, or else by the names in it."""
    if label.says.role in ("shot", "place"):
        return False
    if label.says.role == "player":  # which may be about the columns, over a list of shots
        return not are_shots(label.sample) or any(are_shots([owner]) for owner in owners)
    if asked:
        return asked <= set(map(same_name, label.sample))
    me_and_rival_across = {1, 2} <= set(map(seat_of, owners))
    shots_down = are_shots(label.sample) or me_and_rival_across
    if shots_down != are_shots(owners):
        return not shots_down
    if len(owners) == 2 and (label.says.owner or len(label.sample) != 2):
        return False  # two columns are likeliest to be the two players
    answers = {f"for {role}s": table.retitling({label.place: role}) for role in ("shot", "player")}
    raise Question(f"cannot tell whether {few(label.sample)} are shots or players", answers)
