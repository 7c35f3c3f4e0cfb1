"""Turn what a person typed into a valid value, or say what is wrong with it.

Each check also takes text, because papermill, forms and the command line all deliver text.
"""

import math
import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any, TypeVar

MAX_GAMES = 100_000_000
MAX_CAP = 10**9  # the largest cap on the turns, shots or calls of a simulated game
# Rounding must not turn a chance into a certainty, which would then be shown as 100%.
ALMOST_CERTAIN = math.nextafter(1, 0)

_LONGEST_SHOWN = 60  # characters of a refused value that a message repeats
_TRUE_WORDS = ("true", "yes", "on", "1")
_FALSE_WORDS = ("false", "no", "off", "0")
_FRACTION = re.compile(r"(?P<top>\d{1,9})/(?P<bottom>[1-9]\d{0,8})")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")  # controls, and lone surrogates

_Kind = TypeVar("_Kind")


class InputError(ValueError):
    """A value or a file that cannot be used. The message names it and says why."""


def refusal(name: str, wanted: str, value: object) -> InputError:
    """The error for a value that is not what `name` needs."""
    shown = repr(value) if isinstance(value, str) else str(value)
    if len(shown) > _LONGEST_SHOWN:
        shown = shown[: _LONGEST_SHOWN - len("...")] + "..."
    return InputError(f"{name} must be {wanted}, not {shown}")


def _type_name(kind: type) -> str:
    """A type as a person would write it. One of ours comes with its game, as ``derby.Rules``."""
    package, *parts = kind.__module__.split(".")
    return f"{parts[0]}.{kind.__name__}" if package == "horsesense" else kind.__name__


def of_kind(value: object, kind: type[_Kind], name: str, how: str) -> _Kind:
    """An argument of one of our own types. `how` is code that makes one."""
    if not isinstance(value, kind):
        raise InputError(
            f"{name} must be {_type_name(kind)}, not {_type_name(type(value))}; pass {how}"
        )
    return value


def _in_thousands(text: str, mark: str) -> bool:
    """Whether this is a whole number with a mark between its thousands, as 100,000 is."""
    return bool(re.fullmatch(rf"[1-9]\d{{0,2}}({mark}\d{{3}})+", text.strip()))


def _as_float(value: Any) -> float:
    """The value as a float, or NaN, which then fails every range check."""
    if isinstance(value, bool):
        return math.nan
    if isinstance(value, str):
        value = value.strip().replace("−", "-")
        if re.fullmatch(r"[1-9]\d{0,2},\d{3}", value):  # 1,000 could be a thousand, or one
            return math.nan
        if "_" in value and not _in_thousands(value, "_"):  # Python would read 0_5 as 5
            return math.nan
        value = value.replace(",", ".")
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def _not_a_number(name: str, wanted: str, value: object) -> InputError:
    """The refusal of a number, with a hint for one that was written with a comma in code."""
    if isinstance(value, tuple | list) and [type(part) for part in value] == [int, int]:
        wanted += ", with a point and not a comma"  # in code, 0,5 is a pair
    return refusal(name, wanted, value)


def number(value: object, name: str, low: float, high: float) -> float:
    """A number from `low` to `high`. Text may have a decimal comma."""
    result = _as_float(value)
    if not low <= result <= high:
        raise _not_a_number(name, f"a number from {low:g} to {high:g}", value)
    return result + 0.0  # no negative zero


def chance(value: object, name: str) -> float:
    """A probability. Text may be a percentage or a fraction, such as ``"60%"`` or ``"3/5"``."""
    if isinstance(value, str) and value.strip().endswith("%"):
        result = round(_as_float(value.strip()[:-1]) / 100, 15)
    elif isinstance(value, str) and (fraction := _FRACTION.fullmatch(value)):
        result = int(fraction["top"]) / int(fraction["bottom"])
    else:
        result = _as_float(value)
    if not 0 <= result <= 1:
        raise _not_a_number(name, "a chance from 0 to 1, or from 0% to 100% with the % sign", value)
    return result + 0.0  # no negative zero


def whole(value: object, name: str, low: int, high: int) -> int:
    """A whole number from `low` to `high`. Text may be ``"100,000"`` or ``"1e5"``."""
    if type(value) is int and low <= value <= high:  # the usual case, and a race checks every roll
        return value
    if isinstance(value, str) and _in_thousands(value, ","):
        result = _as_float(value.replace(",", ""))
    else:
        result = _as_float(value)
    if not (low <= result <= high and result.is_integer()):
        raise refusal(name, f"a whole number from {low:,} to {high:,}", value)
    return int(result)


def game_count(value: object, name: str = "games") -> int:
    """How many games to simulate. A standard error needs two."""
    return whole(value, name, 2, MAX_GAMES)


def flag(value: object, name: str) -> bool:
    """True or false, however it is spelled."""
    word = str(value).strip().lower()
    if word not in _TRUE_WORDS + _FALSE_WORDS:
        raise refusal(name, "true or false", value)
    return word in _TRUE_WORDS


def optional(value: Any) -> Any:
    """None for the word "none", which is how text says so, and otherwise the value."""
    return None if isinstance(value, str) and value.strip().lower() in ("none", "null") else value


def one_of(value: object, name: str, options: Collection[str]) -> str:
    """One of the given lower-case words."""
    word = str(value).strip().lower()
    if word not in options:
        raise refusal(name, "one of " + ", ".join(options), value)
    return word


def items(value: object) -> tuple[Any, ...]:
    """The entries of a list, of text such as ``"7, 3 and 10"`` or ``"[7,3]"``, or of one value."""
    if value is None:
        return ()
    if isinstance(value, str):
        if value.strip().lower() == "none":
            return ()
        without_and = re.sub(r"\s(and|&)\s", " ", value)
        return tuple(re.findall(r"[^\s,;\[\]()]+", without_and))
    if isinstance(value, Iterable) and not isinstance(value, Mapping):
        return tuple(value)
    return (value,)


def several(value: object, name: str, kind: type = object) -> tuple[Any, ...]:
    """The entries of a list. Text is one entry, spaces and all, and never a list of its letters."""
    if isinstance(value, Mapping):
        entries = tuple(value.keys())
    elif isinstance(value, str) and value:
        entries = (value,)
    else:
        entries = items(value)
    for entry in entries:
        if not isinstance(entry, kind):
            raise refusal(f"each of the {name}", f"a {kind.__name__}", entry)
    return entries


def check_aligned(columns: Mapping[str, object]) -> None:
    """Refuse columns with labels, such as pandas has, whose rows do not go together."""
    labels = {
        name: tuple(column.keys()) for name, column in columns.items() if hasattr(column, "keys")
    }
    if len(set(labels.values())) > 1:
        raise InputError(
            f"{' and '.join(labels)} do not all have the same index, in the same order; "
            "put them in one DataFrame, which lines them up"
        )


def label(value: object, name: str, longest: int = 200) -> str:
    """A name that a person chose, kept as written but for the space around it."""
    text = value.strip() if isinstance(value, str) else ""
    if not 1 <= len(text) <= longest:
        raise refusal(name, f"text of 1 to {longest} characters", value)
    if _UNPRINTABLE.search(text):
        raise refusal(name, "printable text on one line", value)
    return text


def nearest(word: str, known: Iterable[str]) -> str:
    """A hint that names the known word most like a mistyped one."""
    import difflib

    close = difflib.get_close_matches(word.lower(), list(known), n=1, cutoff=0.0)
    return f"did you mean {close[0]!r}?"
