"""Read a list of shots as people save it: text, then rows, then each column's role, then values."""

import re

from horsesense._core.checks import InputError
from horsesense._core.words import counted, listed
from horsesense._io.cells import account, is_figure, is_summary, words_of
from horsesense._io.files import FilePath, located
from horsesense._io.sheets import Rows, read_rows, text_rows
from horsesense.horse.files.columns import Column
from horsesense.horse.files.layout import Layout, find_layout, is_header
from horsesense.horse.files.players import shown_names
from horsesense.horse.files.records import by_player, by_shot
from horsesense.horse.files.values import Record
from horsesense.horse.rules import UNNAMED, Shot, check_shots

_MEASURES = ("chance", "percent", "made", "missed", "attempts")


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
    rows = read_rows(
        path,
        lambda cells: (
            sum(map(bool, cells)) > 2 and (sum(map(is_figure, cells)) > 1 or is_header(cells))
        ),
    )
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
    who, name, paint = _labels(layout)
    labels = [column for column in (who, name, paint) if column]
    summing = {cell for c in (who, name) if c for cell in layout.cells(c) if is_summary(cell)}
    kept = []
    for line, cells in layout.body:
        if summing & {cells[name.index], cells[(who or name).index]}:
            layout.set_aside(line, cells)
        elif cells[name.index] or any(
            cells[c.index] for c in layout.titled(*_MEASURES) if c not in labels
        ):
            kept.append((line, cells))
        elif any(map(is_figure, cells)):
            layout.set_aside(line, cells)
    layout.body = kept
    measures = [c for c in layout.titled(*_MEASURES) if c not in labels]
    if who:
        pair, found, used, how = by_player(layout, who, name, paint, measures, players)
    else:
        pair, found, used, how = by_shot(layout, name, paint, measures, players)
    unit = [
        w for w in words_of(name.title) if w in ("feet", "ft", "m", "meters", "metres", "yards")
    ]
    shots, everybody, shown = [], [], dict(zip(pair, shown_names(pair), strict=True))
    for spot, (line, painted, records) in found.items():
        title = f"{spot} {unit[0]}" if unit and is_figure(spot) else spot
        everybody += [
            (shown.get(n, n), title, r, painted) for n, r in records.items() if r.tries != 0
        ]
        first, second = (records.get(n, Record(0, 0)) for n in pair)
        if 0 in (first.tries, second.tries):
            untried = [n for n, r in zip(pair, (first, second), strict=True) if r.tries == 0]
            layout.aside.append(f'"{spot}" (not tried by {listed(untried, "or")})')
            continue
        with located(f"line {line}"):
            shots.append(Shot(title, first.p, second.p, painted, first.tries, second.tries))
    if not shots:
        raise InputError(f"no shot has been tried by both {pair[0]} and {pair[1]}")
    check_shots(tuple(shots))
    layout.aside += [
        f"the column {c}".replace("the column column", "column")
        for c in layout.columns
        if c not in (*labels, *used) and any(re.search(r"\d", cell) for cell in layout.cells(c))
    ]
    result = ShotList(shots)
    result.players, result.records = shown_names(pair), tuple(everybody)
    said = f"{counted(len(shots), 'shot')} named in {name}, {how}"
    result.reading = account(
        said + (f", with the paint from {paint}" if paint else ""), layout.aside
    )
    return result


def _labels(layout: Layout) -> tuple[Column | None, Column, Column | None]:
    """The columns that name the player, if there is a row for each, the shot, and the paint."""
    wordy = [c for c in layout.columns if not all(map(is_figure, layout.cells(c)))]
    spots = layout.titled("shot")
    spots = [c for c in spots if c in wordy] or spots
    measured = any(not c.owner and c.title for c in layout.titled(*_MEASURES))
    named = layout.titled("player") or (
        layout.titled("name") if spots or layout.titled("distance") else []
    )
    owners = {c.owner for c in layout.titled(*_MEASURES) if c not in wordy} - {""}
    who = named[0] if named and measured and len(owners) < 2 else None
    if who and len(spots) > 1:
        raise InputError(
            f"{listed(spots)} could each name the shots; title the one that is not wanted -, in "
            "the file or with --columns"
        )
    plain = [c for c in wordy if not any(map(is_figure, layout.cells(c)))]
    others = [] if who else [c for c in plain + wordy if c.role == "chance"]
    firsts = [c for c in spots if c.title.casefold().startswith(("shot", "spot"))]
    choices = [
        *firsts,
        *layout.titled("name"),
        *spots,
        *others,
        *layout.titled("distance", "other", "player"),
    ]
    name = next(
        (c for c in choices if c != who and (c.role != "other" or (c in wordy and not who))), None
    )
    if name is None:
        raise InputError(
            'no column holds the shots\' names; title one "shot", in the file or with --columns'
        )
    paints = [c for c in layout.titled("paint") if c != name]
    if not any(c.title for c in layout.columns):
        paints = [c for c in layout.columns[3:] if c in plain or layout.cells(c) <= {"0", "1"}]
        if len([c for c in plain if c not in paints]) > 1 and not re.search(
            r"[.%/]|of", str(layout.body)
        ):
            raise InputError(
                "there is no header to say what the columns hold; add one, or give it with "
                "--columns, "
                f"such as --columns {'player,shot,made' + ',attempts' * (len(layout.columns) > 3)}"
            )
    paint = paints[0] if paints else None
    said = re.sub(r"y(es)? (or )?no?$", "", " ".join(words_of(paint.title))) if paint else ""
    if re.search(r"\b(not?|non|out|outside)\b", said):
        raise InputError(f'cannot tell what yes means in {paint}; title it "paint"')
    return who, name, paint
