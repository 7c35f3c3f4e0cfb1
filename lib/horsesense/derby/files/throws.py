"""The rolls in a log, as a table or as free lines. Each number is used, named or refused."""

import re
from collections import Counter
from itertools import pairwise

from horsesense._core.checks import InputError, items, whole
from horsesense._core.words import listed
from horsesense._io.cells import DATE, MONTH, columns_option, is_summary, line_named, words_of
from horsesense._io.files import located
from horsesense._io.sheets import Row
from horsesense.derby.files.settings import ROLL_LABEL, RULE_WORDS, Lines

Rolls = list[tuple[int, int]]  # each with its line

_TOTAL = r"(dice )?(roll(s|ed)?|throws?|total|sum|result)|dice|pair|value"
_DIE = r"(die|dice|d) ?[12ab]|(first|second) die"
_RACE = r"\b(?:race|game|heat)\s*#?(\d{1,3})\b(?![-./]\d)"
_HEADING = rf"{_RACE}|\b(?:round|night|lap)\s*#?\d\d?\b|{DATE}|\b\d\d?:\d\d\b|\b(?:19|20)\d\d\b"
_NOT_NAMES = r"\b(players?|people|winner|won|wins|kitty|pot|table|horse|steps?|score|page|day)\b"
_SPELLED = r"(two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\W)+"
_PAIR = r"\(?([1-6])[-, ]+([1-6])\)?"
_ROLL = r"(?:1[012]|[2-9])"
_NAME = r"(?i)\b(?!(?:roll(?:ed|s)|threw|throws|got|gets|an?)\b)[^\W\d]+(?:[-'’][^\W\d]+)*"
_ALONE = "write the rolls alone, with spaces, or put # before a note"
_ONE_RACE = "a log holds one race, so give each a file of its own"
_PAIRS = "these pairs could be rolls or the two dice of one; write dice as 3+4, or a roll to a line"


def parse_rolls(value: object) -> tuple[int, ...]:
    """Rolls from a list, or from text in which a roll may be written as its dice: ``3+4``."""
    text = re.sub(r"\s*([+=])\s*", r"\1", value) if isinstance(value, str) else value
    return tuple(map(_roll, items(text)))


def _roll(entry: object) -> int:
    if isinstance(entry, str) and (dice := re.fullmatch(r"(\d+)\+(\d+)(?:=(\d+))?\.?", entry)):
        total = sum(whole(die, f"each die of {entry}", 1, 6) for die in dice.groups()[:2])
        if dice[3] not in (None, str(total)):
            raise InputError(f"{entry} does not add up")
        return total
    return whole(entry, "a roll", 2, 12)


def _parsed(entries: Lines) -> Rolls:
    rolls = []
    for line, text in entries:
        with located(f"line {line}"):
            if re.search(r"[^\W\d]|^=", text):
                raise InputError(f'"{text[:40]}" is not just rolls; {_ALONE}')
            rolls += [(line, roll) for roll in parse_rolls(text)]
    return rolls


def _titled(titles: list[str], pattern: str) -> list[int]:
    plain = (" ".join(words_of(title.replace("#", " no"))) for title in titles)
    return [i for i, title in enumerate(plain) if re.fullmatch(pattern, title)]


def is_table_header(cells: list[str]) -> bool:
    """Whether a row titles a column of rolls, or two of dice, among others."""
    wordy = any(cells[1:]) and not any(cell[:1].isdigit() for cell in cells)
    return wordy and bool(_titled(cells, _TOTAL) or len(_titled(cells, _DIE)) == 2)


def table_rolls(titles: list[str], body: list[Row], aside: list[str]) -> tuple[Rolls, str]:
    """The rolls under a header, and where they came from. All columns that give them must agree."""
    dice, counting = _titled(titles, _DIE), [str(n + 1) for n in range(len(body))]
    groups = [dice] * (len(dice) == 2) + [[c] for c in _titled(titles, _TOTAL)]
    if not groups:
        raise InputError('no column holds the rolls; title one "roll", or two "die 1" and "die 2"')
    groups = [g for g in groups if g[1:] or [r[g[0]] for _, r in body] != counting] or groups
    used = [c for group in groups for c in group]
    while body and (is_summary(body[-1][1][0]) or not any(body[-1][1][c] for c in used)):
        if any(re.fullmatch(_ROLL, body[-1][1][c]) for c in used):
            break
        aside.append(line_named(*body.pop()))  # a sum, or a row that waits to be filled in
    races = _titled(titles, "(race|game|heat)( no| number)?")
    for line, cells in body:
        if any(re.match("scratch", cell, re.I) for cell in cells):
            raise InputError(f'line {line} is a scratch; list those as "scratches: 7, 3, 10, 9"')
        if is_summary(cells[0]):
            raise InputError(f"line {line} could be a roll or a sum of them; {_ALONE}")
        if any(cells[c] not in ("", body[0][1][c]) for c in races):
            raise InputError(f"line {line} starts another race; {_ONE_RACE}")
        if empty := [titles[c] for c in used if not cells[c]]:
            raise InputError(f'line {line} has nothing under "{empty[0]}"')
    readings = []
    for group in groups:
        entries = [(line, "+".join(cells[c] for c in group)) for line, cells in body]
        if entries and all(re.fullmatch(_PAIR, text) for _, text in entries):
            if len(used) == 1 and not _titled(titles, "dice|pair"):
                raise InputError(f"line {entries[0][0]}: {_PAIRS}")
            entries = [(line, re.sub(_PAIR, r"\1+\2", text)) for line, text in entries]
        readings.append((listed(f'"{titles[c]}"' for c in group), _parsed(entries), group))
    (source, rolls, first), *others = readings
    for other, theirs, group in others:
        if differing := sorted(set(rolls) ^ set(theirs)):
            kept = ([t if c in g else "-" for c, t in enumerate(titles)] for g in (first, group))
            raise InputError(
                f"line {differing[0][0]}: {source} and {other} disagree; correct it, or choose "
                f"with {' or '.join(map(columns_option, kept))}"
            )
    for c, title in enumerate(titles):
        if c not in used and any(re.search(r"\d", cells[c]) for _, cells in body):
            aside.append(f'the column "{title}"' if title.strip("-") else f"column {c + 1}")
    return rolls, f"from {source}"


def _without_headings(lines: Lines, aside: list[str]) -> Lines:
    """The lines that hold rolls, less their dates, times and rounds."""
    entries, races = Lines(), set[str]()
    starts = Counter(re.split(r"\W", text.casefold())[0] for _, text in lines)
    named = sum(bool(re.fullmatch(r"[^\W\d]\D*\d\d?\W*", text)) for _, text in lines) > 1
    for line, text in lines:
        if race := re.search(_RACE, text, re.I):
            if races - {race[1]} or (entries and not races):
                raise InputError(f"line {line} starts another race; {_ONE_RACE}")
            races.add(race[1])
        labelled = re.match(rf"{ROLL_LABEL}|(round|race|game|lap) ?\d*:", text, re.I)
        chain = rf"(?<![\d-]){_ROLL}(-{_ROLL}){{{2 if labelled else 3},}}(?![\d-])"
        text = re.sub(chain, lambda rolls: rolls[0].replace("-", " "), text)
        month = named and re.fullmatch(rf"({MONTH})\W+{_ROLL}\W*", text, re.I)
        if month and starts[month[1].casefold()] > 1:
            entries.append((line, text))  # a player called May
        elif month or re.fullmatch(rf"{_ROLL}([-./]{_ROLL}){{2}}", text):
            raise InputError(f'line {line}: "{text}" could be a date or rolls; {_ALONE}')
        elif re.search(r"\d", rest := re.sub(_HEADING, " ", text, flags=re.I)):
            aside += [f"the date, time or round on line {line}"] * (rest != text and not race)
            entries.append((line, rest.strip(" \t,;:=–-") if rest != text else text))
        elif re.search(rf"\d|{RULE_WORDS}", text, re.I):
            aside.append(line_named(line, [text]))
        elif entries or re.fullmatch(_SPELLED, text, re.I):
            entries.append((line, text))  # words among the rolls, which will be refused
    return entries


def _without_marks(entries: Lines, aside: list[str]) -> Lines:
    """Entries less their bullets, labels and numbering, which must count up."""
    numbered_label = rf"{ROLL_LABEL}\s*(?:\(\d+\)|#?(\d+)(?=\s*[:=]|\s+[–-]))?\s*[:=–-]?"
    mark = rf"(?:[-*•]\s+)?(?:(\d+)[.):]\s+|{numbered_label}|(?:race|game)\s*[:=])?\s*"
    found = [(n, m) for n, text in entries if (m := re.fullmatch(f"{mark}(.*)", text, re.I))]
    numbered = [(i, int(m[1] or m[2])) for i, (_, m) in enumerate(found) if m[1] or m[2]]
    steady = len(numbered) > 1 and all(b - a == 1 for (_, a), (_, b) in pairwise(numbered))
    for index, number in numbered:
        if number != index + 1 and not steady:
            doubt = f"line {entries[index][0]}: {number} could be a roll or its place in a list"
            raise InputError(f"{doubt}; {_ALONE}")
    sums = [line for line, text in entries if re.match(r"(total|sum)\b", text, re.I)]
    if entries[1:] and sums == [entries[-1][0]]:
        raise InputError(f"line {sums[0]} could be a roll or a sum of them; {_ALONE}")
    aside += ["the numbering of the list"] * bool(numbered)
    return [(n, re.sub(r"\(([1-6])[, ]+([1-6])\)", r"\1+\2", m[3])) for n, m in found if m[3]]


def _without_names(entries: Lines) -> Lines:
    """If every line has a name and one roll, just the rolls. A line of another form is refused."""
    roll = r"[-\d][\d.]*(?:\s*\+\s*\d+(?:\s*=\s*\d+)?)?(?<!-)"
    figures = [re.findall(roll, text) for _, text in entries]
    names = [tuple(re.findall(_NAME, text.casefold())) for _, text in entries]
    if len(entries) < 2 or not all(names) or min(map(len, figures)) != 1:
        return entries
    times, common = Counter(names), set(names[0]).intersection(*names)
    for (line, text), name, found in zip(entries, names, figures, strict=True):
        title = line == 1 and times[name] == 1 < max(times.values()) and len(name) < 3
        # As in "Cy pays 4". A word that is on every line is only this log's way to say "rolled".
        more = set(re.findall(_NAME, text)[1:]) - common
        odd = any(map(str.islower, more)) and (text[0].isupper() or name[:1] in times)
        if title or odd or found[1:] or re.search(_NOT_NAMES, text, re.I):
            raise InputError(f"{line_named(line, [text])} is not a name and one roll; {_ALONE}")
    return [(line, found[0]) for (line, _), found in zip(entries, figures, strict=True)]


def line_rolls(lines: Lines, aside: list[str]) -> tuple[Rolls, str]:
    """The rolls in free text, and where they came from."""
    entries = _without_names(_without_marks(_without_headings(lines, aside), aside))
    texts = [text.strip(" \t,;") for _, text in entries]
    pairs = r"[1-6]([- ,;\t]+)[1-6](?:(?!\1\d)[\s,;]+[1-6]\1[1-6])+|[1-6]-[1-6]"
    triples = (re.fullmatch(r"([1-6])[^\w+]+([1-6])[^\w+]+(\d\d?)", text) for text in texts)
    sums = texts[1:] and all(t and int(t[1]) + int(t[2]) == int(t[3]) for t in triples)
    if sums or re.fullmatch(pairs, "\n".join(texts)):
        raise InputError(f"line {entries[0][0]}: {_PAIRS}")
    rolls = _parsed([(n, re.sub(r"(?<=\d)-(?=\d)", " ", text)) for n, text in entries])
    ends = [*dict.fromkeys(str(line) for line, _ in rolls[:1] + rolls[-1:])]
    return rolls, f"from {'lines' if ends[1:] else 'line'} {' to '.join(ends)}" * bool(ends)
