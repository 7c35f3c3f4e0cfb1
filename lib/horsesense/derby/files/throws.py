"""Rolls as people write them, one at a time or on the plain lines of a log."""

import re
from collections import Counter
from itertools import pairwise

from horsesense._io.cells import DATE_IN_WORDS, MONTH
from horsesense._io.questions import Answer, Question, line_named, on_line, skipping
from horsesense.derby.rules import parse_rolls

Lines = list[tuple[int, str]]
Rolls = list[tuple[int, int]]  # each with its line

AS_ROLLS = {"if each number is a roll": ("columns", ["roll"])}
_RACE = re.compile(r"(?i)\b(?:race|game|heat)\s*#?(\d{1,3})\b(?![-./]\d)")
_WHEN = re.compile(
    r"""(?ix)
    (?<![\d/-]) (?:
        \d{4} [-./] \d\d? [-./] \d\d?
      | \d\d? [-./] \d\d? [-./] (?: \d{4} | 1[3-9] | [2-9]\d )  # 12-5-26, but 12-5-6 is rolls
      | (?! [1-6]/[1-6]\b ) \d\d? / \d\d?                       # 1/16, but 3/4 could be dice
    ) (?![\d/-])
    | \b \d\d? (?: (?: :\d\d )+ \s? (?:[ap]m)? | \s? [ap]m ) \b
    | \b (?: round | night | lap ) \s* \#? \d\d? \b (?! [-./]\d )
    """
)
_WHEN_IN_WORDS = re.compile(rf"(?i){DATE_IN_WORDS}|\b(19|20)\d\d\b")
_LABEL = r"(?:dice |the |more )?(?:rolls?|rolled|throws?|dice(?=:)|turn)\b"
_MARK = re.compile(
    rf"(?i)([-*•]\s+)?(#?(?P<place>\d+)[.):]\s+|{_LABEL}\s*(#?\d+(?=\s*[:=]|\s+[–-]))?\s*[:=–-]?)?\s*"
)
_ROLL = re.compile(r"\d+(?:\s*\+\s*\d+(?:\s*=\s*\d+)?)?")
_WORD = re.compile(r"(?i)\b(?!(?:roll(?:ed|s)|threw|throws|got|gets|an?)\b)[^\W\d]+")
_NOT_A_NAME = r"(?i)\b(players?|people|winner|won|wins|kitty|pot|table|horse|steps?|week|total)\b"
_SPELLED = r"(?i)(two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\W)+"
_REMARK = re.compile(
    r"""(?ix)
      \( [^()]{0,80} [^\W\d]{3} [^()]{0,80} \)                        # (pays 50c)
    | (^\D{0,80})? \b (kitty|pot|pays|paid) \b \D{0,20} [$€£] [\d.]+  # Kitty so far: $1.25
    """
)
_IN_BRACKETS = re.compile(r"(?:\b(\d\d?) ?)?\(([1-6])[+, ]+([1-6])\)")


def rolls_on(lines: Lines) -> Rolls:
    """The rolls on lines that hold nothing else."""
    rolls = []
    for line, text in lines:
        with on_line(line):
            spaced = re.sub(r"(?<=\d)( - |[-–])(?=\d)", " ", text)
            rolls += [(line, roll) for roll in parse_rolls(spaced)]
    return rolls


def another_race(first: int, line: int, last: int, sign: str = "starts another race") -> Question:
    """The question for lines from `first` to `last`, in which a second race begins at `line`."""
    answers: dict[str, Answer] = {
        "for the first": ("skip", [f"{line}-{last}"]),
        "for what follows it": ("skip", [f"{first}-{line - 1}"]),
    }
    return Question(
        f"line {line} {sign}, and a log holds one race", answers if first < line else {}
    )


def without_headings(lines: Lines, aside: list[str]) -> Lines:
    """Lines less their dates in figures, their times, and the number of their round or race."""
    kept, race, has_rolls = Lines(), None, False
    for line, text in lines:
        if said := _RACE.search(text):
            if said[1] != race and (race or has_rolls):
                raise another_race(lines[0][0], line, lines[-1][0])
            race = said[1]
        rest = _WHEN.sub(" ", _RACE.sub(" ", text))
        if rest != text:
            rest = rest.strip(" \t,;:=–-[]()")
            aside.append("dates, times and headings")
        has_rolls = has_rolls or bool(re.search(r"\d", _WHEN_IN_WORDS.sub("", rest)))
        kept.append((line, rest))
    return kept


def without_marks(lines: Lines, aside: list[str]) -> Lines:
    """Lines less their bullets, their labels, and their numbers in a list if those count up."""
    marks = [mark for _, text in lines if (mark := _MARK.match(text))]
    places = [int(mark["place"]) for mark in marks if mark["place"]]
    counts_up = len(places) > 1 and all(b == a + 1 for a, b in pairwise(places))
    is_list = places[:1] == [1] or counts_up
    if is_list:
        aside.append("the numbering of the list")
    kept = []
    for (line, text), mark in zip(lines, marks, strict=True):
        kept.append((line, text if mark["place"] and not is_list else text[mark.end() :]))
    return kept


def _name_on(text: str) -> tuple[str, ...]:
    """The words of a line that has just one roll."""
    figures = _ROLL.findall(text)
    is_one_roll = len(figures) == 1 and (not figures[0].isdigit() or float(figures[0]) <= 12)
    return tuple(_WORD.findall(text)) if is_one_roll else ()


def _without_names(lines: Lines) -> Lines:
    """Just the roll, of each line that has a name and one roll. An odd one is asked about."""
    times = Counter(" ".join(_name_on(text)).casefold() for _, text in lines)
    has_capitals = any(text[:1].isupper() for _, text in lines if _name_on(text))
    first = next(line for line, text in lines if _name_on(text))
    kept = []
    for line, text in lines:
        if name := _name_on(text):
            is_once = line == first and times[" ".join(name).casefold()] == 1
            is_date = is_once and re.search(MONTH, text, re.IGNORECASE)
            is_title = is_once and line == 1 and max(times.values()) > 1
            is_remark = has_capitals and name[-1].islower()  # as in "Cy pays 4", or "oops 8"
            if is_date or is_title or is_remark or re.search(_NOT_A_NAME, text):
                doubt = f"{line_named(line, [text])} could be a roll, or a date or a note"
                raise Question(doubt, skipping(line) | AS_ROLLS)
        kept.append((line, _ROLL.findall(text)[0] if name else text))
    return kept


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


def _refuse_what_could_be_dice(lines: Lines) -> None:
    texts = [text.strip(" \t,;") for _, text in lines]
    pairs = r"[1-6]([- ,;\t]+)[1-6](?:(?!\1\d)[\s,;]+[1-6]\1[1-6])+"
    triples = [re.fullmatch(r"([1-6])[^\w+]+([1-6])[^\w+]+(\d\d?)", text) for text in texts]
    if re.fullmatch(pairs, "\n".join(texts)):
        titles = ["die 1", "die 2"]
    elif texts[1:] and all(t and int(t[1]) + int(t[2]) == int(t[3]) for t in triples):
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
    numbered = [text for _, text in lines if re.search(r"\d", text)]
    if 2 * sum(bool(_name_on(text)) for text in numbered) > max(len(numbered), 2):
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
    total, one, other = found.groups()
    before = "" if not total or int(total) == int(one) + int(other) else total
    return f"{before} {one}+{other}"
