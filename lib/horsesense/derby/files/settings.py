"""The lines of a roll log that set up its race. What looks like one is never skipped."""

import re
from difflib import get_close_matches
from typing import Any

from horsesense._core.checks import InputError, whole
from horsesense._io.files import located
from horsesense.derby.files.evening import RULE_KEYS
from horsesense.derby.rules import FEES, Rules, horses

Lines = list[tuple[int, str]]

ROLL_LABEL = r"(?:dice |the )?(?:rolls?|rolled|throws?|totals?|sums?|dice|turn)\b"
_KEYS = {key: key.replace("_", "[-_ ]") for key in (*RULE_KEYS, "scratch_count")} | {
    "base": "base(?: bet| value)?|stakes?",
    "scratches": r"scratches|scratched(?: horses)?|scratch #?(?P<place>[1-4])(?=\s*[:=])",
}
_NAMES = "|".join(f"(?P<{key}>{pattern})" for key, pattern in _KEYS.items())
_SETTING = rf"[-\s]*(?!board game)(?:{_NAMES})(?:\s*[:=,;\t]|\s+(?=[\d$]|\S+$))(?P<value>.*)"
RULE_WORDS = r"\b(decks?|fees?|repeats?|scratch\w*|base|stakes?|bets?|ante|lanes?|board(?! ?g))\b"


def _checked(key: str, value: Any) -> Any:
    if key == "scratch_count":
        return whole(value, key, 0, len(FEES))
    return horses(value, "a scratch") if key == "scratches" else getattr(Rules(**{key: value}), key)


def refuse_near_misses(lines: Lines) -> None:
    """Stop at a line that begins like a setting, or has a rule's word and a number."""
    for line, text in lines:
        label, *value = re.split(r"\s*[:=]\s*|[\s,;]+(?=\S+$)", text.casefold(), maxsplit=1)
        figured = re.search(r"\d", text)
        close = get_close_matches(label, list(_KEYS), n=1, cutoff=0.79)
        valued = value and (figured or re.search("[:=]", text))
        if (close and valued) or (re.search if figured else re.match)(RULE_WORDS, text, re.I):
            key = get_close_matches(label, list(_KEYS), n=1, cutoff=0)[0]
            raise InputError(
                f'line {line}: "{text[:40]}" looks like a setting, but is not one; write it as '
                f'"{key}: ..." or with another rule\'s name, or put # before it if it is a note'
            )


def split_settings(lines: Lines) -> tuple[dict[str, Any], dict[str, int], Lines]:
    """What sets up the race, the line that each setting is on, and the other lines."""
    settings, places, rest, waiting = dict[str, Any](), dict[str, int](), [], lines[::-1]
    while waiting:
        line, text = waiting.pop()
        if not (named := re.fullmatch(_SETTING, text, re.I)):
            rest.append((line, text))
            continue
        key, value = next(key for key in _KEYS if named[key]), named["value"].strip(" \t,;")
        # The numbers may be on the line below their label, if the rolls then have one too.
        if not value and waiting[1:] and re.match(ROLL_LABEL, waiting[-2][1], re.I):
            value = "" if re.search(r"[^\W\d]", waiting[-1][1]) else waiting.pop()[1]
        if named["place"] and int(named["place"]) == len(settings.get(key, ())) + 1:
            value = [*settings.pop(key, ()), value]  # one scratch to a line
        with located(f"line {line}"):
            if key in settings:
                raise InputError(f"{key} is given twice; a log holds one race")
            settings[key], places[key] = _checked(key, value), places.get(key, line)
    count = settings.pop("scratch_count", None)
    if count is not None and len(settings.setdefault("fees", FEES[:count])) != count:
        raise InputError(f"line {places['scratch_count']}: there are not {count} fees")
    return settings, places, rest
