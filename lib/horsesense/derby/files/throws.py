"""Rolls as people write them, one at a time or on the plain lines of a log."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from horsesense._io.cells import DATE_IN_WORDS, MONTH
from horsesense._io.questions import Answer, Question, line_named, on_line, skipping
from horsesense.derby.rules import parse_rolls

Lines = list[tuple[int, str]]  # each with its number
Rolls = list[tuple[int, int]]  # each with its line

AS_ROLLS = {"if each number is a roll": ("columns", ["roll"])}
_RACE = re.compile(r"(?i)\b(?:race|game|heat)\s*#?(\d{1,3})\b(?![-./]\d)")  # but not "game 1/16"
_WHEN = re.compile(
    r"""(?ix)
    (?<![\d/-]) (?:
        \d{4} [-./] \d\d? [-./] \d\d?                           # 2026-12-25
      | \d\d? [-./] \d\d? [-./] (?: \d{4} | 1[3-9] | [2-9]\d )  # 12-5-26, but 12-5-6 is rolls
      | (?! [1-6]/[1-6]\b ) \d\d? / \d\d?                       # 1/16, but 3/4 could be dice
    ) (?![\d/-])
    | \b \d\d? (?: (?: :\d\d )+ \s? (?:[ap]m)? | \s? [ap]m ) \b    # 19:30, or 7 pm
    | \b (?: round | night | lap ) \s* \#? \d\d? \b (?! [-./]\d )  # Round 2
    """
)
_WHEN_IN_WORDS = re.compile(rf"(?i){DATE_IN_WORDS}|\b(19|20)\d\d\b")
_LABEL = r"(?:dice |the |more )?(?:rolls?|rolled|throws?|dice(?=:)|turn)\b"
_BULLET = r"[-*•]\s+"
_PLACE_IN_LIST = r"#?(?P<place>\d+)[.):]\s+"  # "3. ", "3) " or "#3: "
_NUMBER_OF_LABEL = r"#?\d+(?=\s*[:=]|\s+[–-])"  # the 3 in "Roll 3: 7", but not in "Roll 3"
_WHOLE_LABEL = rf"{_LABEL}\s*({_NUMBER_OF_LABEL})?\s*[:=–-]?"
# What may stand before a line's rolls. Every part is optional, so it matches any line.
_MARK = re.compile(rf"(?i)({_BULLET})?({_PLACE_IN_LIST}|{_WHOLE_LABEL})?\s*")
_ROLL = re.compile(r"\d+(?:\s*\+\s*\d+(?:\s*=\s*\d+)?)?")  # 7, 3 + 4, or 3 + 4 = 7
# Any word but those of "rolled a", and the like.
_WORD_OF_NAME = re.compile(r"(?i)\b(?!(?:roll(?:ed|s)|threw|throws|got|gets|an?)\b)[^\W\d]+")
_NOT_A_NAME = r"(?i)\b(players?|people|winner|won|wins|kitty|pot|table|horse|steps?|week|total)\b"
_SPELLED = r"(?i)(two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\W)+"
_REMARK = re.compile(
    r"""(?ix)
      \( [^()]{0,80} [^\W\d]{3} [^()]{0,80} \)                        # (pays 50c)
    | (^\D{0,80})? \b (kitty|pot|pays|paid) \b \D{0,20} [$€£] [\d.]+  # Kitty so far: $1.25
    """
)
_IN_BRACKETS = re.compile(r"(?:\b(\d\d?) ?)?\(([1-6])[+, ]+([1-6])\)")  # (3, 4), or 7 (3, 4)
_PAIRS_OF_DICE = re.compile(
    r"""(?x)
    [1-6] (?P<within> [- ,;\t]+ ) [1-6]
    (?:
        (?! (?P=within) \d ) [\s,;]+  # what parts two pairs is not what parts two dice
        [1-6] (?P=within) [1-6]
    )+
    """
)
_DICE_AND_TOTAL = re.compile(r"([1-6])[^\w+]+([1-6])[^\w+]+(\d\d?)")


def rolls_on(lines: Lines) -> Rolls:
    """The rolls on lines that hold nothing else."""
    rolls = []
    for line, text in lines:
        with on_line(line):
            spaced = re.sub(r"(?<=\d)( - |[-–])(?=\d)", " ", text)
            rolls += [(line, roll) for roll in parse_rolls(spaced)]
    return rolls


def another_race(
    numbered: Sequence[tuple[int, object]], line: int, sign: str = "starts another race"
) -> Question:
    """The question for some lines, rows or rolls, among which a second race begins at `line`."""
    first, _ = numbered[0]
    last, _ = numbered[-1]
    answers: dict[str, Answer] = {
        "for the first": ("skip", [f"{line}-{last}"]),
        "for what follows it": ("skip", [f"{first}-{line - 1}"]),
    }
    doubt = f"line {line} {sign}, and a log holds one race"
    return Question(doubt, answers if first < line else {})


def without_headings(lines: Lines, aside: list[str]) -> Lines:
    """Lines less their dates in figures, their times, and the number of their round or race."""
    kept = []
    race = None
    has_rolls = False
    for line, text in lines:
        if said := _RACE.search(text):
            if said[1] != race and (race or has_rolls):
                raise another_race(lines, line)
            race = said[1]
        rest = _WHEN.sub(" ", _RACE.sub(" ", text))
        if rest != text:
            rest = rest.strip(" \t,;:=–-[]()")
            aside.append("dates, times and headings")
        if not has_rolls:
            has_rolls = bool(re.search(r"\d", _WHEN_IN_WORDS.sub("", rest)))
        kept.append((line, rest))
    return kept


def without_marks(lines: Lines, aside: list[str]) -> Lines:
    """Lines less their bullets, their labels, and their numbers in a list if those count up."""
    marks = [_mark_on(text) for _, text in lines]
    places = [int(mark["place"]) for mark in marks if mark["place"]]
    counts_up = len(places) > 1 and all(b == a + 1 for a, b in pairwise(places))
    is_list = places[:1] == [1] or counts_up
    if is_list:
        aside.append("the numbering of the list")
    kept = []
    for (line, text), mark in zip(lines, marks, strict=True):
        could_be_a_roll = mark["place"] and not is_list
        kept.append((line, text if could_be_a_roll else text[mark.end() :]))
    return kept


def _mark_on(text: str) -> re.Match[str]:
    mark = _MARK.match(text)
    assert mark  # if only an empty one
    return mark


def _name_on(text: str) -> str:
    """The words of a line that has just one roll. Any other line has no name."""
    figures = _ROLL.findall(text)
    if len(figures) != 1 or (figures[0].isdigit() and float(figures[0]) > 12):
        return ""
    return " ".join(_WORD_OF_NAME.findall(text))


def _is_mostly_named(lines: Lines) -> bool:
    """Whether two or more of the lines with numbers, and over half, are a name and one roll."""
    numbered = [text for _, text in lines if re.search(r"\d", text)]
    named = [text for text in numbered if _name_on(text)]
    return len(named) >= 2 and len(named) > len(numbered) / 2


def _refuse_odd_names(lines: Lines) -> None:
    """Ask about a line whose name and roll could be a date, a title or a remark instead."""
    times = Counter(_name_on(text).casefold() for _, text in lines)
    named = [(line, text) for line, text in lines if _name_on(text)]
    first_line, _ = named[0]
    has_capitals = any(text[:1].isupper() for _, text in named)
    for line, text in named:
        name = _name_on(text)
        is_only_at_top = line == first_line and times[name.casefold()] == 1
        is_date = is_only_at_top and re.search(MONTH, text, re.IGNORECASE)
        is_title = is_only_at_top and line == 1 and max(times.values()) > 1
        is_remark = has_capitals and name.split()[-1].islower()  # as in "Cy pays 4", or "oops 8"
        if is_date or is_title or is_remark or re.search(_NOT_A_NAME, text):
            doubt = f"{line_named(line, [text])} could be a roll, or a date or a note"
            raise Question(doubt, skipping(line) | AS_ROLLS)


def _without_names(lines: Lines) -> Lines:
    """Just the roll, of each line that has a name and one roll."""
    return [(line, _ROLL.findall(text)[0] if _name_on(text) else text) for line, text in lines]


def _without_remarks(lines: Lines, aside: list[str]) -> Lines:
    """Lines less their words in brackets, and their sums of money."""
    for line, text in lines:
        if remark := _REMARK.search(text):
            aside.append(f"the remark on {line_named(line, [remark[0]])}")
    return [(line, _REMARK.sub("", text).strip()) for line, text in lines]


def _without_notes(lines: Lines, aside: list[str]) -> Lines:
    """The lines that have a number which is no date, in figures or spelled out."""
    kept = []
    for line, text in lines:
        rest = _WHEN_IN_WORDS.sub(" ", text)
        if re.search(r"\d", rest) or re.fullmatch(_SPELLED, text):
            kept.append((line, text if rest == text else rest.strip(" \t,;:=–-")))
        elif text:
            aside.append(line_named(line, [text]))
    return kept


def _is_dice_and_total(text: str) -> bool:
    found = _DICE_AND_TOTAL.fullmatch(text)
    if not found:
        return False
    first, second, total = map(int, found.groups())
    return first + second == total


def _refuse_what_could_be_dice(lines: Lines) -> None:
    texts = [text.strip(" \t,;") for _, text in lines]
    if _PAIRS_OF_DICE.fullmatch("\n".join(texts)):
        titles = ["die 1", "die 2"]
    elif len(texts) > 1 and all(map(_is_dice_and_total, texts)):
        titles = ["die 1", "die 2", "total"]
    else:
        return
    doubt = f"line {lines[0][0]}: these numbers could be rolls, or the two dice of one"
    raise Question(doubt, {"for dice": ("columns", titles), **AS_ROLLS})


def line_rolls(lines: Lines, aside: list[str]) -> Rolls:
    """The rolls on the plain lines of a log, which have lost their headings and marks."""
    for line, text in lines:
        if re.match(r"\d+[.):]\s", text):
            doubt = f"line {line} starts with a number that could be a roll or its place in a list"
            raise Question(doubt, AS_ROLLS | {"for a list": ("columns", ["-", "roll"])})
    lines = _without_remarks(lines, aside)
    if _is_mostly_named(lines):
        _refuse_odd_names(lines)
        lines = _without_names(lines)
    lines = _without_notes(lines, aside)
    for line, text in lines:
        if re.search(r"[^\W\d]", text):
            doubt = f"{line_named(line, [text])} is not just rolls"
            raise Question(doubt, skipping(line) | AS_ROLLS)
    _refuse_what_could_be_dice(lines)
    return rolls_on([(line, _IN_BRACKETS.sub(_as_dice, text)) for line, text in lines])


def _as_dice(found: re.Match[str]) -> str:
    """(3, 4) is 3+4, and so is 7 (3, 4)."""
    before, one, other = found.groups()
    if before is None or int(before) == int(one) + int(other):
        return f" {one}+{other}"
    return f"{before} {one}+{other}"  # the number before the brackets is another roll
