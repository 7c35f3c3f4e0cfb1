"""Read files however they were saved."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from horsesense._core.checks import InputError

MAX_FILE_BYTES = 10_000_000
# charset-normalizer chooses among these. Given all the encodings that it knows, it garbles half
# of the Western files.
UNICODE = ("ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32")
CODE_PAGES = {"cp1252": "Western", "cp1251": "Cyrillic", "cp1253": "Greek", "cp932": "Japanese"}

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


def decode(data: bytes, encoding: object = None) -> tuple[str, str]:
    """The text in some bytes, and its encoding.

    The text has plain line ends, and lacks the Ctrl+Z with which some old programs end a file.
    """
    from charset_normalizer import from_bytes

    known = [str(encoding)] if encoding else [*UNICODE, *CODE_PAGES]
    # A table is no prose, so no reading is ruled out for looking untidy.
    readings = from_bytes(data, cp_isolation=known, preemptive_behaviour=False, threshold=1e9)
    texts = [reading for reading in readings if "\0" not in str(reading)]
    if not texts:
        raise InputError(
            f"it is not text in {encoding or 'an encoding that is recognised'}; "
            "if it is text, name its encoding, as in --encoding cp1250"
        )
    # They come best first, but an emoji or a Chinese name can put valid UTF-8 behind Cyrillic.
    in_utf_8 = [reading for reading in texts if reading.encoding in ("ascii", "utf_8")]
    best = in_utf_8[0] if in_utf_8 else texts[0]
    return re.sub(r"\r\n?", "\n", str(best)).rstrip("\x1a"), best.encoding


def read_text(path: FilePath, encoding: object = None) -> str:
    """The text of an input file."""
    data = read_bytes(path)
    with located(path):
        return decode(data, encoding)[0]


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put a file name or a line number in front of any input error raised inside."""
    try:
        yield
    except InputError as error:
        error.args = (f"{place}: {error.args[0]}",)
        raise
