"""The lines of a roll log that set up its race. What looks like one is never skipped."""

import re
from difflib import get_close_matches
from typing import Any

from horsesense._core.checks import InputError, whole
from horsesense._core.words import commas
from horsesense._io.questions import Question, line_named, on_line, skipping
from horsesense.derby.files.evening import RULE_KEYS
from horsesense.derby.files.throws import Lines, another_race
from horsesense.derby.rules import FEES, Rules, horses

_KEYS = {key: key.replace("_", "[-_ ]") for key in (*RULE_KEYS, "scratch_count")} | {
    "base": "base(?: bet| value)?|stakes?",
    "scratches": r"(?:scratches|scratched(?: horses)?)(?: were| are)?|scratch(?=:)",
}
_PLACES = ("1st|first|1", "2nd|second|2", "3rd|third|3", "4th|fourth|4")
# Such as "2nd scratch: 4", "Scratch 2: 4" or a table's "Scratch,Bo,4".
_ONE_SCRATCH = re.compile(
    r"(?i)[-\s]*(?:(?P<before>\w+) )?scratch(?: #?(?P<after>[1-4]))?"
    r"\s*[:=,;\t]\D*(?P<horse>\d\d?)\D*"
)
_NAMES = "|".join(f"(?P<{key}>{pattern})" for key, pattern in _KEYS.items())
_SETTING = rf"[-\s]*(?!board game)(?:{_NAMES})(?:\s*[:=,;\t]|\s+(?=[\d$]|\S+$))(?P<value>.*)"
_RULE_WORDS = r"\b(decks?|fees?|repeats?|scratch\w*|base|stakes?|bets?|ante|lanes?|board(?! ?g))\b"


def _checked(key: str, value: str) -> Any:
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
        label = re.split(r"\s*[:=]|[\s,;]+\d", text.casefold(), maxsplit=1)[0]
        is_misspelt = label != text.casefold() and get_close_matches(label, _KEYS, cutoff=0.79)
        mention = re.search(_RULE_WORDS, text, re.IGNORECASE)
        if is_misspelt or (mention and (mention.start() == 0 or re.search(r"\d", text))):
            (key,) = get_close_matches(label, _KEYS, n=1, cutoff=0)
            doubt = f'{line_named(line, [text])} is nearly a setting, such as "{key}: ..."'
            raise Question(doubt, skipping(line))


def is_setting(text: str) -> bool:
    """Whether a line sets up the race."""
    return bool(_ONE_SCRATCH.fullmatch(text) or re.fullmatch(_SETTING, text, re.IGNORECASE))


def _next_scratch(text: str, earlier: tuple[int, ...]) -> str | None:
    """The horse on a line that has one scratch, unless the line puts it in another place."""
    if not (found := _ONE_SCRATCH.fullmatch(text)) or len(earlier) >= len(_PLACES):
        return None
    place = found["before"] or found["after"]
    is_next = not place or re.fullmatch(_PLACES[len(earlier)], place, re.IGNORECASE)
    return found["horse"] if is_next else None


def split_settings(lines: Lines) -> tuple[dict[str, Any], dict[str, int], Lines]:
    """What sets up the race, the line that each setting is on, and the other lines."""
    settings, places, rest = dict[str, Any](), dict[str, int](), []
    for line, text in lines:
        if horse := _next_scratch(text, settings.get("scratches", ())):
            key, value = "scratches", commas([*settings.pop("scratches", ()), horse])
        elif named := re.fullmatch(_SETTING, text, re.IGNORECASE):
            key, value = next(key for key in _KEYS if named[key]), named["value"].strip(" \t,;")
        else:
            rest.append((line, text))
            continue
        if key in settings:
            raise another_race(lines[0][0], line, lines[-1][0], f"gives {key} again")
        with on_line(line):
            settings[key], places[key] = _checked(key, value), places.get(key, line)
    count = settings.pop("scratch_count", None)
    if count is not None and len(settings.setdefault("fees", FEES[:count])) != count:
        raise InputError(f"line {places['scratch_count']}: there are not {count} fees")
    return settings, places, rest
