"""Read files however they were saved, and write them whole or not at all."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from horsesense._core.checks import InputError

MAX_FILE_BYTES = 10_000_000
_UNICODE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]

FilePath = str | os.PathLike[str]


def read_bytes(path: FilePath) -> bytes:
    """The contents of an input file."""
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path} is larger than the limit of 10 MB")
    return data


def decode(data: bytes, source: FilePath) -> str:
    """Text from Unicode, or from Windows' Western or Cyrillic code page, with plain line ends."""
    from charset_normalizer import from_bytes

    # A short list of shots is too little for the library to rank by: unaided, it garbles "à" and
    # "✓". So it gets one code page, Cyrillic only if no word has letters of both alphabets.
    cyrillic = re.match(rb"(?is)(?=.*[\xc0-\xff]{3})(?!.*[a-z][\xc0-\xff])", data)
    windows = "cp1251" if cyrillic else "cp1252"
    readings = from_bytes(
        data, cp_isolation=[*_UNICODE, windows], preemptive_behaviour=False, threshold=1e9
    )
    texts = [r for r in readings if "\0" not in str(r)]
    if not texts:
        raise InputError(f"{source} is not a text file that can be read; save it as UTF-8")
    best = min(texts, key=lambda r: (r.encoding != "utf_8", r.encoding != windows and not r.bom))
    return re.sub(r"\r\n?", "\n", str(best)).rstrip("\x1a")


def read_text(path: FilePath) -> str:
    """The text of an input file."""
    return decode(read_bytes(path), path)


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put a file name or a line number in front of any input error raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def check_writable(path: Path, *, folder: bool = False) -> None:
    """Refuse, before any long work, a file or folder that could not be written afterwards."""
    try:
        if path.exists() and path.is_dir() != folder:
            raise InputError(f"cannot write {path}: it is {'not ' * folder}a folder")
        places = [path] * folder + list(path.absolute().parents)
        tempfile.TemporaryFile(dir=next(filter(os.path.lexists, places))).close()
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def write_whole(path: Path, data: bytes) -> None:
    """Replace `path` in one step, so that a failure leaves an earlier file as it was."""
    draft = path.parent / f".{path.name[:40]}.{os.getpid()}.part"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
