"""Write a file whole or not at all."""

import os
from pathlib import Path

from horsesense import InputError


def _draft_of(path: Path) -> Path:
    """A hidden file beside `path`. Its name is cut short, so that any disk will take it."""
    return path.parent / f".{path.name[:40]}.{os.getpid()}.part"


def check_writable(path: Path, *, folder: bool = False) -> None:
    """Refuse, before any long work, a file or folder that could not be written afterwards."""
    try:
        if path.exists() and path.is_dir() != folder:
            problem = "it is not a folder" if folder else "it is a folder"
            raise InputError(f"cannot write {path}: {problem}")
        places = list(path.absolute().parents)
        if folder:
            places.insert(0, path)
        nearest_existing = next(place for place in places if os.path.lexists(place))
        # Not by tempfile, which on Windows takes "access denied" as a reason to try again.
        trial = _draft_of(nearest_existing / "trial")
        trial.write_bytes(b"")
        trial.unlink()
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def write_whole(path: Path, data: bytes) -> None:
    """Replace `path` in one step, so that a failure leaves an earlier file as it was."""
    draft = _draft_of(path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
