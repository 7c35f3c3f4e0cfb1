"""Read a list of shots, or a log of attempts, as people save it."""

from contextlib import nullcontext

from horsesense._core.checks import InputError, of_kind, optional
from horsesense._core.words import counted, listed, percent
from horsesense._display.markup import Html, join
from horsesense._display.results import Columns, Described, Sheet
from horsesense._io.cells import same_name
from horsesense._io.files import FilePath, located, read_bytes
from horsesense._io.questions import account, also_skipping, few
from horsesense._io.sheets import Contents, file_contents, text_contents, without_lines
from horsesense._io.tables import Table
from horsesense.horse.files.columns import unclear
from horsesense.horse.files.finding import find_tables
from horsesense.horse.files.plan import Plan
from horsesense.horse.files.players import shown_names, two_of
from horsesense.horse.files.reading import plan_for, planned, table_entries
from horsesense.horse.files.records import Spot, gathered, places_read
from horsesense.horse.files.values import Record
from horsesense.horse.rules import UNNAMED, check_shots
from horsesense.horse.shot import Shot, shot_columns


class ShotList(Described, tuple[Shot, ...]):
    """Shots that know whose they are, and how they were read."""

    players: tuple[str, str] = UNNAMED
    reading = ""

    def columns(self) -> Columns:
        """Each ``shot``, and its other fields."""
        return shot_columns(self)

    def _sentence(self) -> Html:
        if self == EXAMPLE_SHOTS:
            return join("The shots are made up, as an example.")
        return join(self.reading)

    def _sheet(self) -> Sheet:
        rows = (
            (shot.name, percent(shot.p1), percent(shot.p2), "yes" if shot.paint else "no")
            for shot in self
        )
        return ("Shot", *self.players, "Paint"), rows


#: The made-up shots that the book uses as its example.
EXAMPLE_SHOTS = ShotList(
    (
        Shot("layup", 0.9, 0.9, paint=True),
        Shot("left-hand layup", 0.8, 0.65, paint=True),
        Shot("free throw", 0.7, 0.6),
        Shot("elbow jumper", 0.45, 0.55),
        Shot("corner three", 0.3, 0.4),
        Shot("half court", 0.2, 0.02),
    )
)


def read_shots(
    path: FilePath,
    *,
    players: object = None,
    columns: object = None,
    skip: object = None,
    sheet: object = None,
    encoding: object = None,
) -> ShotList:
    """Read shots from a CSV, TSV or xlsx file.

    Parameters
    ----------
    players : str or list of str, optional
        Two of the file's players, player 1 first, such as ``"Ann,Bo"``.
    columns : str or list of str, optional
        A title for each column, in place of the file's own; ``-`` skips one.
    skip : str or list, optional
        Lines to set aside, such as ``"8,12-15"``.
    sheet : str, optional
        The one sheet of a workbook to read.
    encoding : str, optional
        That of a text file, such as ``"cp1250"``, if it is not recognised.

    Returns
    -------
    tuple of Shot
        Its ``players`` are the two names, and its ``reading`` says how the file was read.

    Raises
    ------
    InputError
        If anything is wrong or ambiguous. The message gives the file, the line and the cause.
    """
    data = read_bytes(path)
    with located(path), also_skipping(skip):
        contents = without_lines(file_contents(data, encoding, sheet), skip)
        return shots_in(find_tables(contents, columns), contents, players)


def parse_shots(
    text: str, *, players: object = None, columns: object = None, skip: object = None
) -> ShotList:
    """Like `read_shots`, for text such as cells pasted from a spreadsheet.

    Examples
    --------
    >>> shots = parse_shots("Shot; Ann; Bo\\nfree throw; 7 of 10; 60 %")
    >>> shots
    (Shot(name='free throw', p1=0.7, p2=0.6, paint=False, tries1=10, tries2=None),)
    >>> shots.players
    ('Ann', 'Bo')
    """
    of_kind(text, str, "text", "table.to_csv(index=False), for a DataFrame")
    with also_skipping(skip):
        contents = without_lines(text_contents(text), skip)
        return shots_in(find_tables(contents, columns), contents, players)


def shots_from(path: FilePath | None, **options: object) -> ShotList:
    """The shots that a chapter's parameters give: a file's, or with no file the book's example.

    `options` are those of `read_shots`. Whatever is None, or "none", is not given.
    """
    given = {name: value for name, value in options.items() if optional(value) is not None}
    if path is not None and optional(path) is not None:
        return read_shots(path, **given)
    if given:
        settings = listed(f"{name} {value}" for name, value in given.items())
        raise InputError(f"{settings} needs a file of shots")
    return EXAMPLE_SHOTS


def shots_in(tables: list[Table], contents: Contents, players: object) -> ShotList:
    """From a file's tables to shots: a plan for each, the two players, and their records."""
    aside = contents.aside
    tables, plans, people = planned(tables, aside, players)
    if len(people) < 2:
        raise unclear(tables[0], "only one player is in the file, and HORSE needs two")
    pair = two_of(list(people.values()), players)
    entries = []
    for table, plan in zip(tables, plans, strict=True):
        with located(f"the sheet {table.sheet}") if table.sheet else nullcontext():
            entries += table_entries(table, plan, set(map(same_name, pair)), aside)
    if plans[0].player is not None:
        aside += [f"the player {name}" for name in people.values() if name not in pair]
    shots = _shot_list(gathered(entries), pair, aside)
    said = _how_read(shots, pair, tables[0], plans[0])
    sheets = list(dict.fromkeys(table.sheet for table in tables))
    if len(sheets) > 1:
        said += f", from the sheets {few(sheets)} together"
    shots.reading = account(said, aside, contents.encoding)
    return shots


def _shot_list(spots: list[Spot], pair: tuple[str, str], aside: list[str]) -> ShotList:
    """The shots that both of the pair have tried."""
    shots = []
    for entry, records in spots:
        if untried := [who for who in pair if same_name(who) not in records]:
            aside.append(f'"{entry.shot}" (not tried by {listed(untried, "or")})')
            continue
        p1, tries1 = records[same_name(pair[0])]
        p2, tries2 = records[same_name(pair[1])]
        with located(f"line {entry.line}"):
            shots.append(Shot(entry.shot, p1, p2, entry.paint, tries1, tries2))
    if not shots:
        raise InputError(f"no shot has been tried by both {listed(pair)}")
    check_shots(tuple(shots))
    result = ShotList(shots)
    result.players = shown_names(pair)
    return result


def _how_read(shots: ShotList, pair: tuple[str, str], table: Table, plan: Plan) -> str:
    """The first shot as it was understood, and the columns that it came from."""
    first = shots[0]
    you, rival = shots.players
    example = f"{you} {Record(first.p1, first.tries1)}, {rival} {Record(first.p2, first.tries2)}"
    said = f"{counted(len(shots), 'shot')} ({first.name}: {example})"
    places = places_read(plan_for(set(map(same_name, pair)), plan))
    if titles := [f'"{table.titles[place]}"' for place in places if table.titles[place]]:
        said += f" from {few(titles, 8)}"
    # A word such as "me" is quoted, and a real name is not.
    names = [name if name in shots.players else f'"{name}"' for name in pair]
    return f"{said}, with {names[0]} as you and {names[1]} as your rival"
