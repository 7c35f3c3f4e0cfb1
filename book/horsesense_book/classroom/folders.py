"""Change many files at once, so that all of the changes are made or none is."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from typing import NamedTuple

from horsesense import InputError


class Move(NamedTuple):
    """A file or a folder, and its new name. With no new name it is deleted."""

    source: Path
    target: Path | None


def digest(path: Path) -> str:
    """A short text that changes when a file does, or anything in a folder."""
    if path.is_dir():
        data = repr([(each.name, digest(each)) for each in sorted(path.iterdir())]).encode()
    else:
        data = path.read_bytes()
    return hashlib.sha256(data).hexdigest()[:16]


def _make(folder: Path, made: list[Path]) -> None:
    """Make a folder, and add to `made` those on the way to it that were not there."""
    from_the_top = [*reversed(folder.parents), folder]
    made += [each for each in from_the_top if not each.exists()]
    folder.mkdir(parents=True, exist_ok=True)


def _remove_if_empty(folders: list[Path]) -> None:
    for folder in reversed(folders):
        with suppress(OSError):
            folder.rmdir()


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """A hidden folder for the time being. It is on the same disk, so moving out needs no room."""
    draft = folder / f".draft-{token_hex(4)}"
    made: list[Path] = []
    try:
        _make(draft, made)
        yield draft
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        _remove_if_empty(made)


def _take_back(begun: list[tuple[Path, Path]]) -> str:
    """Undo the moves, and say in a sentence how things then stand."""
    stuck = []
    for source, target in reversed(begun):
        if not os.path.lexists(target):  # it was stopped before it moved
            continue
        try:
            _rename(target, source)
        except OSError:
            stuck.append(str(target))
    if stuck:
        return f"These could not be put back: {', '.join(stuck)}"
    return "Nothing was changed"


def _rename(source: Path, target: Path) -> None:
    """Rename without replacing anything, as `Path.rename` would on all but Windows."""
    if os.path.lexists(target):
        raise FileExistsError(f"{target} is in the way")
    source.rename(target)


def _reason(error: OSError) -> str:
    reason = error.strerror or str(error)
    if isinstance(error, PermissionError):
        return f"{reason}; if it is open in another program, close it"
    return reason


def move_all(moves: list[Move]) -> None:
    """Make the moves in order. If one fails or is interrupted, those before it are taken back."""
    bin_name = f".replaced-{token_hex(4)}"  # nothing is deleted until every move has been made
    begun: list[tuple[Path, Path]] = []
    made: list[Path] = []
    try:
        for source, target in moves:
            target = target or source.parent / bin_name / source.name
            _make(target.parent, made)
            if not os.path.lexists(target):  # noted first, as Ctrl+C may come just after the move
                begun.append((source, target))
            _rename(source, target)
    except BaseException as error:
        outcome = _take_back(begun)
        _remove_if_empty(made)
        if not isinstance(error, OSError):
            raise
        raise InputError(f"cannot move {source}: {_reason(error)}. {outcome}") from None
    for folder in made:
        if folder.name == bin_name:
            shutil.rmtree(folder, ignore_errors=True)
