"""Where a new batch goes in a folder, and what becomes of the files that were there."""

import os
from itertools import count
from pathlib import Path
from typing import NamedTuple

from horsesense_book.classroom.folders import Move, digest
from horsesense_book.classroom.record import Batch, Record


class Plan(NamedTuple):
    """The moves that put a batch in place, and the files that they set aside."""

    moves: list[Move]
    aside: list[Path]
    edited: list[Path]  # those of them that somebody has changed since they were written


def _free_name(folder: Path) -> Path:
    places = (folder / f"earlier-{number}" for number in count(1))
    return next(place for place in places if not os.path.lexists(place))


def plan(draft: Path, new: Batch, record: Record, record_name: str) -> Plan:
    """Bring the record up to date, and say how the draft's files move to the folder around it.

    A file is deleted only if the new batch says all that it said, and nobody has changed it.
    Whatever else is in the way is set aside, and so is a whole batch that does not fit.
    """
    folder = draft.parent
    new.files = {path.name: digest(path) for path in sorted(draft.iterdir())}
    written_as = {name: each for old in record.batches for name, each in old.files.items() if each}
    staying = [old for old in record.batches if old.stays_beside(new)]
    repeated: dict[str, str] = {}
    leaving: set[str] = set()
    for old in record.batches:
        if old.is_within(new) and (old in staying or old.files.keys() <= new.files.keys()):
            repeated |= old.files
        elif old not in staying:
            leaving |= old.files.keys()
    for old in staying:
        leaving -= old.files.keys()
        old.files = {name: each for name, each in old.files.items() if name not in new.files}
    leaving &= set(os.listdir(folder))

    earlier = _free_name(folder)
    moves = [Move(folder / name, earlier / name) for name in sorted(leaving)]
    for name, written in new.files.items():
        if name not in leaving and os.path.lexists(path := folder / name):
            needless = path.exists() and digest(path) in (written, repeated.get(name))
            moves.append(Move(path, None if needless else earlier / name))
    aside = [move.target for move in moves if move.target]
    edited = [
        path
        for path in aside
        if path.name in written_as and digest(folder / path.name) != written_as[path.name]
    ]
    moves += [Move(draft / name, folder / name) for name in new.files]

    record.batches = [*staying, new]
    record.write(draft / record_name)
    if (folder / record_name).exists():
        moves.append(Move(folder / record_name, None))
    moves.append(Move(draft / record_name, folder / record_name))
    return Plan(moves, aside, edited)
