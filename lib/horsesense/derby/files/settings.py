"""The lines of a roll log that set up its race. What looks like one is never skipped."""

import re
from difflib import get_close_matches
from typing import Any, NamedTuple

from horsesense._core.checks import InputError, whole
from horsesense._core.words import commas
from horsesense._io.questions import Question, line_named, on_line, skipping
from horsesense.derby.files.evening import RULE_KEYS
from horsesense.derby.files.throws import Lines, another_race
from horsesense.derby.rules import FEES, Rules, horses

# How each setting's name may be written.
_SPELLINGS = {key: key.replace("_", "[-_ ]") for key in (*RULE_KEYS, "scratch_count")} | {
    "base": "base(?: bet| value)?|stakes?",
    "scratches": r"(?:scratches|scratched(?: horses)?)(?: were| are)?|scratch(?=:)",
}
_ANY_NAME = "|".join(f"(?P<{key}>{spelling})" for key, spelling in _SPELLINGS.items())
_BULLET = r"[-\s]*"
# A space is enough after the name, if a number or just one word comes next.
_AFTER_NAME = r"(?:\s*[:=,;\t]|\s+(?=[\d$]|\S+$))"
_SETTING = re.compile(
    rf"{_BULLET}(?!board game)(?:{_ANY_NAME}){_AFTER_NAME}(?P<value>.*)", re.IGNORECASE
)
_ONE_SCRATCH = re.compile(
    rf"""{_BULLET}
    (?: (?P<before>\w+) [ ] )?        # 2nd scratch: 4
    scratch
    (?: [ ] \#? (?P<after>[1-4]) )?   # Scratch 2: 4
    \s* [:=,;\t]
    \D* (?P<horse>\d\d?) \D*          # Scratch,Bo,4
    """,
    re.IGNORECASE | re.VERBOSE,
)
_ORDINALS = ("1st|first|1", "2nd|second|2", "3rd|third|3", "4th|fourth|4")
_RULE_WORDS = re.compile(
    r"\b(decks?|fees?|repeats?|scratch\w*|base|stakes?|bets?|ante|lanes?|board(?! ?g))\b",
    re.IGNORECASE,
)
_END_OF_LABEL = re.compile(r"\s*[:=]|[\s,;]+\d")
_NEARLY = 0.79  # how like a setting's name a slip is: "dekcs" scores 0.8


class Settings(NamedTuple):
    """What sets up a race: its scratches, and any fields of `Rules`."""

    values: dict[str, Any]
    lines: dict[str, int]  # the line that each is on


def _checked(key: str, value: str) -> Any:
    """The valid value of a setting, from the text after its name."""
    if key == "scratch_count":
        return whole(value, key, 0, len(FEES))
    if key == "scratches":
        return horses(re.sub(r"-|/|&|\band\b", " ", value), "a scratch")
    if cents := re.fullmatch(r"(?i)(\d{1,5}) ?(c|¢|cents?)", value):
        value = str(int(cents[1]) / 100)
    rule: dict[str, Any] = {key: value.strip("$€£ ")}
    return getattr(Rules(**rule), key)


def refuse_near_misses(lines: Lines) -> None:
    """Stop at a line that begins like a setting, or has a rule's word and a number."""
    for line, text in lines:
        label, *value = _END_OF_LABEL.split(text.casefold(), maxsplit=1)
        is_misspelt = value and get_close_matches(label, _SPELLINGS, cutoff=_NEARLY)
        mention = _RULE_WORDS.search(text)
        states_a_rule = mention and (mention.start() == 0 or re.search(r"\d", text))
        if is_misspelt or states_a_rule:
            (nearest,) = get_close_matches(label, _SPELLINGS, n=1, cutoff=0)
            doubt = f'{line_named(line, [text])} is nearly a setting, such as "{nearest}: ..."'
            raise Question(doubt, skipping(line))


def is_setting(text: str) -> bool:
    """Whether a line sets up the race."""
    return bool(_ONE_SCRATCH.fullmatch(text) or _SETTING.fullmatch(text))


def _next_scratch(text: str, earlier: tuple[int, ...]) -> str | None:
    """The horse on a line that has one scratch, unless the line puts it in another place."""
    found = _ONE_SCRATCH.fullmatch(text)
    if not found or len(earlier) >= len(_ORDINALS):
        return None
    place = found["before"] or found["after"]
    is_next = not place or re.fullmatch(_ORDINALS[len(earlier)], place, re.IGNORECASE)
    return found["horse"] if is_next else None


def split_settings(lines: Lines) -> tuple[Settings, Lines]:
    """What sets up the race, and the other lines."""
    settings = Settings({}, {})
    others = []
    for line, text in lines:
        if horse := _next_scratch(text, settings.values.get("scratches", ())):
            key = "scratches"
            earlier = settings.values.pop(key, ())
            value = commas([*earlier, horse])
        elif named := _SETTING.fullmatch(text):
            key = next(key for key in _SPELLINGS if named[key])
            value = named["value"].strip(" \t,;")
        else:
            others.append((line, text))
            continue
        if key in settings.values:
            raise another_race(lines, line, f"gives {key} again")
        with on_line(line):
            settings.values[key] = _checked(key, value)
        settings.lines.setdefault(key, line)
    _count_as_fees(settings)
    return settings, others


def _count_as_fees(settings: Settings) -> None:
    """Replace a number of scratches by so many of the usual fees, unless the fees are given."""
    count = settings.values.pop("scratch_count", None)
    if count is None:
        return
    fees = settings.values.setdefault("fees", FEES[:count])
    if len(fees) != count:
        raise InputError(f"line {settings.lines['scratch_count']}: there are not {count} fees")
