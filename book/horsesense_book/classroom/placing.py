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


def _place_for_earlier_files(folder: Path) -> Path:
    places = (folder / f"earlier-{number}" for number in count(1))
    return next(place for place in places if not os.path.lexists(place))


def plan(draft: Path, new: Batch, record: Record, record_name: str) -> Plan:
    """Bring the record up to date, and say how the draft's files move to the folder around it.

    A file is deleted only if the new batch says all that it said, and nobody has changed it.
    Whatever else is in the way is set aside, and so is a whole batch that does not fit.
    """
    folder = draft.parent
    new.files = {path.name: digest(path) for path in sorted(draft.iterdir())}
    staying = [old for old in record.batches if old.stays_beside(new)]
    moves = _make_room(folder, new, record.batches, staying)
    aside = [move.target for move in moves if move.target]
    edited = [path for path in aside if _was_edited(folder / path.name, record.batches)]
    moves += [Move(draft / name, folder / name) for name in new.files]

    for old in staying:
        old.files = {name: written for name, written in old.files.items() if name not in new.files}
    record.batches = [*staying, new]
    record.write(draft / record_name)
    if (folder / record_name).exists():
        moves.append(Move(folder / record_name, None))
    moves.append(Move(draft / record_name, folder / record_name))
    return Plan(moves, aside, edited)


def _make_room(folder: Path, new: Batch, batches: list[Batch], staying: list[Batch]) -> list[Move]:
    """The moves that delete or set aside what is in the new batch's way."""
    repeated: dict[str, str] = {}  # the digests of files that say nothing but what it says
    leaving: set[str] = set()  # the files of batches that do not fit beside it
    for old in batches:
        is_written_over = old.files.keys() <= new.files.keys()
        if old.is_within(new) and (old in staying or is_written_over):
            repeated |= old.files
        elif old not in staying:
            leaving |= old.files.keys()
    leaving -= {name for old in staying for name in old.files}
    leaving &= set(os.listdir(folder))

    earlier = _place_for_earlier_files(folder)
    moves = [Move(folder / name, earlier / name) for name in sorted(leaving)]
    for name, new_digest in new.files.items():
        path = folder / name
        if name not in leaving and os.path.lexists(path):
            is_needless = path.exists() and digest(path) in (new_digest, repeated.get(name))
            moves.append(Move(path, None if is_needless else earlier / name))
    return moves


def _was_edited(path: Path, batches: list[Batch]) -> bool:
    """Whether a file is known to have changed since a batch last wrote it."""
    for batch in reversed(batches):
        if written := batch.files.get(path.name):
            return digest(path) != written
    return False
