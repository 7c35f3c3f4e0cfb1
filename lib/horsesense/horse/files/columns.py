"""What a column's title says about it: what it measures, and whose it is."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from horsesense._io.cells import is_summary, words_of

# A title that is wholly one of these has that role, unless its cells show otherwise.
_WHOLE_TITLES = {
    "paint": r"(\w+ ){0,3}paint( shot| area| flag| x| \w+ or \w+)?|(in (the )?)?key",
    "player": r"(player|shooter|athlete|kid|student)s?( name| id| no| number)?|person"
    r"|who( shot| shoots| is shooting| took \w+( shot)?)?|(what is )?(first|full|your) name",
    "shot": r"(which |what )?(shots?|spots?) ?(name)?",
    "kind": r"(which |what |shot ?|spot ?|court |action )?(zones?|type|area|location|position"
    r"|move|drill|station|kind)( name| basic| area| of shot)?|where( \w+){0,3}",
    "name": r"names?",
    "distance": r"(shot )?(distance|dist|range)( (in )?(feet|ft|m|met(er|re)s|yards))?|feet"
    r"|met(er|re)s",
    "made": r"(did it go |went )?in( or out| out)?|(did you )?ma[dk]e it|basket",
    "other": r"id|no|nr|num|number|index|row|rank|order|unnamed 0|date|day|time|timestamp|session"
    r"|games?|gp|age|min(utes)?|round|week|period|quarter|jersey|team|share|freq(uency)?|count"
    r"|(attempt|shot|try) (no|nr|num|number|id)|attempt|try|difficulty|rating|weight|gap|edge"
    r"|diff(erence)?|(?!\d).*\b(notes?|comments?|remarks?|distance|feet|met(er|re)s|points|pts"
    r"|turns)\b.*",
}
# A run of these at either end of a title says what its figures are. What is left says whose.
_MEASURES = {
    "%": r"%|pct|percent(age)?s?",
    "rate": r"chances?|prob(ability)?|odds|rate|accuracy|shooting",
    "missed": r"miss|misses|missed",
    "made": r"makes?|made|hits?|scored|fgm?|ftm?|[23]pt?m|results?|outcome|success(es)?|baskets",
    "attempts": r"attempts|attempted|att|tries|taken|fga|fta|[23]pt?a|reps",
    "tally": r"n|shots|total",  # attempts, if the same player has another column
    "filler": r"of|out|or|in|flag|shot|number|[23]pt?|efg|ts",
}
MEASURES = ("chance", "made", "missed", "attempts", "tally")
_OUT_OF = r"(?i)(?:\bout of|(?<!as )\bof|/|\bn ?=)\s*(\d{1,3})\b(?![/.-]\d)"
_TRIES = r"(?i)\b(\d{1,4}) (?:tries|attempts|shots each|each)\b(?: each)?"
_LEGEND = r"(?i)\b(y(es)?\W+(or )?no?|1\W+(or )?0|0\W+1|t(rue)?\W+f(alse)?|[01yn] ?= ?\w+)\b"
_SEATS = (
    r"\b(p ?1|player ?(1|one|a)|me|mine|myself)\b|^(my|i|self|us|1)$",
    r"\b(p ?2|player ?(2|two|b)|rivals?|opp|opponents?|them|their|theirs|other)\b"
    r"|^(2|his|him|hers?)$",
)
_SHOT_WORDS = (
    r"\b(lay ?ups?|threes?|twos|(free ?)?throws?|dunks?|hooks?|jump(er)?s?|corners?|elbows?|rim"
    r"|(half ?)?court|bank|wings?|key|baseline|paint|shots?|spot|station|range|feet|ft|\d ?pt?)\b"
)


@dataclass(eq=False)
class Column:
    """Its `role` is a key of the tables above, and its `unit` is "%", "rate" or nothing."""

    index: int
    title: str
    role: str
    owner: str = ""
    unit: str = ""
    out_of: int | None = None
    cells: set[str] = field(default_factory=set)  # the different things that it holds
    valued: bool = False  # whether most of those are figures or outcomes

    @property
    def is_whole(self) -> bool:
        """Whether its figures are all bare whole numbers."""
        return all(map(str.isdecimal, [c for c in self.cells if not c.isalpha()] or self.cells))

    @property
    def is_side_line(self) -> bool:
        """Whether it is one of a box score's other figures, such as 3PA or FT%."""
        return any(re.fullmatch(r"([23]pt?|ft)[ma]?|efg|ts", word) for word in words_of(self.title))

    @property
    def name(self) -> str:
        """Its title, if that is a name."""
        return re.sub(rf"{_OUT_OF}|\(.*?\)|%", "", self.title).strip()

    def take_as_name(self) -> None:
        """Read its title as a name, whatever the words."""
        self.role, self.owner, self.unit = "chance", self.name, self.unit.replace("rate", "")

    def __str__(self) -> str:
        return f'"{self.title}"' if self.title.strip("-") else f"column {self.index + 1}"


def _kind(word: str) -> str:
    return next((kind for kind, said in _MEASURES.items() if re.fullmatch(said, word, re.I)), "")


@lru_cache(maxsize=1024)
def _parts(text: str) -> tuple[tuple[str, ...], ...]:
    """The words before a name, those of the name, and those after it."""
    text = re.sub(rf"(?i)['’]s\b|-(?=({'|'.join(_MEASURES.values())})\b)", " ", text)
    words = tuple(re.findall(r"%|[^\W_]+(?:[-.'’][^\W_]+)*", text))
    named = [place for place, word in enumerate(words) if not _kind(word)]
    first, last = (named[0], named[-1] + 1) if named else (0, 0)
    return words[:first], words[first:last], words[last:]


def _peeled(text: str, others: Iterable[str] = ()) -> tuple[set[str], str]:
    """The measures at the ends of a title, and its name. It is cut as the `others` are."""
    before, name, after = _parts(text)
    peers = [parts for parts in map(_parts, others) if parts[1] not in ((), name)]
    if before == ("Miss",) or not ({"%", "missed"} & {*before} or before in [p[0] for p in peers]):
        before, name = (), before + name
    shared = [ending for _, _, ending in peers if ending and after[-len(ending) :] == ending]
    if end := max(shared, key=len, default=()):
        name, after = name + after[: -len(end)], end
    return set(map(_kind, before + after)), " ".join(name)


def column(index: int, title: str, above: str = "", others: Iterable[str] = ()) -> Column:
    """A column from its title, from the name in a row `above` it, and from the other titles."""
    whole, plain = f"{above} {title}".strip(), " ".join(words_of(re.sub(_LEGEND, "", title)))
    if title in ("-", "#"):
        return Column(index, title, "skipped")
    if re.search(r"(?i)\bft\)|\b[1y] ?= ?miss", title) or title in ("ft", "Ft"):
        return Column(index, whole, "distance" if "dist" in plain or plain == "ft" else "other")
    for role, pattern in _WHOLE_TITLES.items():
        if re.fullmatch(pattern, plain):
            return Column(index, title, role)
    stated = re.search(_OUT_OF, whole) or re.search(_TRIES, whole)
    rest = re.sub(_LEGEND, " ", whole.replace(stated[0], " ") if stated else whole)
    # What is in brackets is a remark, unless it is all measures, or all that says whose this is.
    kinds, owner = _peeled(re.sub(r"\(.*?\)", " ", rest), set(others) - {title})
    remarked, remark = _peeled(" ".join(re.findall(r"\((.*?)\)", rest)))
    kinds |= remarked & {"%"} if remark else remarked
    owner = f"{owner} {remark}".strip() if seat_of(remark) or not owner else owner
    if is_summary(owner or rest) and (owner or kinds == {"tally"}) and "shots" not in plain:
        return Column(index, whole, "other")
    if names_a_shot(owner) and kinds <= {"filler", "tally"} and not stated:
        owner = whole  # a shot's name is kept whole
    kinds |= {"attempts"} if plain.endswith("out of") or plain == "of" else set()
    unit = next((unit for unit in ("%", "rate") if unit in kinds), "")
    role = next((r for r in ("made", "missed", "attempts", "tally") if r in kinds), "chance")
    if (unit and role != "missed") or {"made", "attempts"} <= kinds:  # or both in one cell
        role = "chance"
    return Column(index, whole, role, owner, unit, int(stated[1]) if stated else None)


def seat_of(name: str) -> int | None:
    """1 for a word such as "me", 2 for one such as "rival", and None for a real name."""
    plain = " ".join(words_of(name))
    return next((seat for seat in (2, 1) if re.search(_SEATS[seat - 1], plain)), None)


def is_title(cell: str) -> bool:
    """Whether a cell is one of the words that titles are made of."""
    found = column(0, cell)
    by_word = found.role != "other" and not found.owner and cell[:1].isalpha()
    return by_word or (seat_of(found.owner) is not None and not cell.isdigit())


def names_a_shot(text: str) -> bool:
    """Whether some words are plainly about a kind of shot."""
    return re.search(_SHOT_WORDS, " ".join(words_of(text))) is not None
