"""Read a list of shots as people save it: text, then rows, then each column's role, then values."""

import re
from statistics import fmean

from horsesense._core.checks import InputError
from horsesense._core.words import counted, listed
from horsesense._io.cells import account, few, is_figure
from horsesense._io.files import FilePath, located
from horsesense._io.sheets import Rows, read_rows, text_rows
from horsesense.horse.files.columns import is_title
from horsesense.horse.files.layout import Layout, find_layout
from horsesense.horse.files.players import shown_names
from horsesense.horse.files.records import gather
from horsesense.horse.files.shape import Shape, find_shape
from horsesense.horse.files.values import Record
from horsesense.horse.rules import UNNAMED, Shot, check_shots


class ShotList(tuple[Shot, ...]):
    """Shots that know whose they are, and how they were read."""

    players: tuple[str, str] = UNNAMED
    reading = ""
    #: Everybody in the file: rows of a name, a shot, the record, and whether it is in the paint.
    records: tuple[tuple[str, str, Record, bool], ...] = ()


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


def read_shots(path: FilePath, *, players: object = None, columns: object = None) -> ShotList:
    """Read shots from a CSV, TSV or xlsx file.

    Parameters
    ----------
    players : str or list of str, optional
        Two of the file's players, player 1 first, such as ``"Ann,Bo"``.
    columns : str or list of str, optional
        A title for each column, in place of the file's own; ``-`` skips one.

    Returns
    -------
    tuple of Shot
        Its ``players`` are the two names, and its ``reading`` says how the file was read.

    Raises
    ------
    InputError
        If anything is wrong or ambiguous. The message gives the file, the line and the cause.
    """
    rows = read_rows(path, lambda row: sum(is_figure(c) or is_title(c) for c in row if c) > 1)
    with located(path):
        return _read(rows, players, columns)


def parse_shots(text: str, *, players: object = None, columns: object = None) -> ShotList:
    """Like `read_shots`, for text such as cells pasted from a spreadsheet.

    Examples
    --------
    >>> shots = parse_shots("Shot; Ann; Bo\\nfree throw; 7 of 10; 60 %")
    >>> shots
    (Shot(name='free throw', p1=0.7, p2=0.6, paint=False, tries1=10, tries2=None),)
    >>> shots.players
    ('Ann', 'Bo')
    """
    return _read(text_rows(text), players, columns)


def _read(rows: Rows, players: object, columns: object) -> ShotList:
    layout = find_layout(rows, columns)
    shape = find_shape(layout, players)
    pair, found = gather(layout, shape, players)
    units = re.findall(r"\b(?:feet|ft|m|meters|metres|yards)\b", str(shape.shot).casefold())
    shown = dict(zip(pair, shown_names(pair), strict=True))
    shots, everybody, tried = [], [], dict[str, list[Record]]()
    for spot, (line, painted, records) in found.items():
        title = f"{spot} {units[0]}" if units and is_figure(spot) else spot
        everybody += [(shown.get(n, n), title, r, painted) for n, r in records.items()]
        if untried := [n for n in pair if n not in records]:
            layout.aside.append(f'"{spot}" (not tried by {listed(untried, "or")})')
            continue
        first, second = tried[spot] = [records[n] for n in pair]
        with located(f"line {line}"):
            shots.append(Shot(title, first.p, second.p, painted, first.tries, second.tries))
    if not shots:
        raise InputError(f"no shot has been tried by both {pair[0]} and {pair[1]}")
    check_shots(tuple(shots))
    both, paint = list(tried.values()), shape.paint
    placed = paint and all(cells[paint.index] for _, cells in layout.body)  # as no sum would be
    if not (placed or any(source.single for source in shape.sources.values())):
        _refuse_a_summary(list(tried), both)
    result = ShotList(shots)
    result.players, result.records = shown_names(pair), tuple(everybody)
    shows = ", ".join(f"{n} {r}" for n, r in zip(result.players, both[0], strict=True))
    result.reading = _reading(layout, shape, pair, len(shots), f"{shots[0].name}: {shows}")
    return result


def _refuse_a_summary(names: list[str], rows: list[list[Record]]) -> None:
    """Ask about a first or last shot that is, for both players, the sum or the mean of the rest."""

    def sums_up(end: Record, *rest: Record) -> bool:
        tries, makes = sum(r.tries or 0 for r in rest), sum(r.p * (r.tries or 0) for r in rest)
        mean = makes / tries if end.tries == tries else fmean(r.p for r in rest)
        return abs(end.p - mean) < 0.00501

    for name, (end, *rest) in ((names[0], rows), (names[-1], rows[::-1])):
        if any(row != rest[0] for row in rest) and all(map(sums_up, end, *rest)):
            raise InputError(
                f'"{name}" is the sum or the mean of the other shots; if it only sums them up, '
                "call it Total, and if it is a shot, move it between two others"
            )


def _reading(layout: Layout, shape: Shape, pair: tuple[str, str], count: int, first: str) -> str:
    sources = list(shape.sources.values()) if shape.who else [shape.sources[n] for n in pair]
    used = list(dict.fromkeys(c for source in sources for c in source.columns))
    for c in layout.columns:
        if c not in (shape.who, shape.shot, shape.paint, *used) and re.search(r"\d", str(c.cells)):
            layout.aside.append(f"the column {c}" if c.title.strip("-") else str(c))
    said = counted(count, "shot") + (f" named in {shape.shot}" if shape.shot else "")
    you, rival = (f'"{n}"' if n != to else n for n, to in zip(pair, shown_names(pair), strict=True))
    how = f"from {few(used)}, with {you} as you and {rival} as your rival"
    how += f", and the paint from {shape.paint}" if shape.paint else ""
    return account(f"{said} ({first}), {how}", layout.aside)
