"""What a column's title says: what it holds, and whose that is. The manual lists these words."""

import re
from functools import lru_cache
from typing import NamedTuple

from horsesense._io.cells import is_summary, words_of
from horsesense._io.tables import role_in

NAME_PARTS = ("first name", "last name", "surname")
#: A title is one of these, and nothing more.
LABELS = {
    "player": ("player", "player name", "shooter", "athlete", *NAME_PARTS),
    "shot": ("shot", "spot", "shot name", "drill", "station"),
    "name": ("name",),
    "paint": ("paint", "in paint", "in the paint", "is paint"),
    "aside": (
        *("date", "time", "timestamp", "game", "session", "round", "week", "period", "attempt"),
        *("team", "jersey", "age", "grade", "rank", "points", "share", "difference"),
        *("note", "notes", "comment", "comments"),
    ),
}
#: A title has one of these anywhere.
PLACES = ("zone", "type", "location", "distance")
#: A title ends in some of these, of which the first listed counts. What is before them is a name.
MEASURES = {
    "percent": ("%", "pct", "percent", "percentage"),
    "chance": ("chance", "probability", "rate", "accuracy"),
    "made": ("made", "make", "makes", "hit", "hits", "result", "outcome", "fg", "fgm"),
    "missed": ("missed", "miss", "misses"),
    "attempts": ("attempts", "attempted", "att", "tries", "taken", "shots", "n", "fga", "out of"),
}
#: A form's titles are questions.
_QUESTIONS = {
    "player": r"who( shot| (is|was) shooting| are you| took .*)?",
    "shot": r"(which|what|where)\b.*\b(shot|spot|shoot)\b.*",
    "made": r"(did (you|it)|how many( shots)?( did you)?) (make|made|score|(go|went) in).*",
    "attempts": r"how many( shots)? did you (take|try|attempt|shoot)",
}
#: A box score's titles: a kind of shot, and M for its makes or A for its attempts.
BOX_SCORE = re.compile(r"(?i)(?P<kind>FG|FT|[23]PT?)(?P<figure>[MA]?)")
_FILLERS = ("shots", "shooting", "flag", "or")  # as in "shots made" and "made or missed"
_ANY_MEASURE = "|".join(word for words in (*MEASURES.values(), _FILLERS) for word in words)
_ENDING = re.compile(
    r"[\s_(/,:-]*"  # what parts it from the word before
    rf"(?P<word>(?<![^\W_])(?:{_ANY_MEASURE})|%|['’]s)"  # a whole word, %, or the 's of Ann's
    r"[\s)?:]*$",
    re.IGNORECASE,
)
_OUT_OF = re.compile(
    r"\(?(?:out of|/) ?(\d{1,4})\)?$"  # "out of 10" or "/10", perhaps in brackets
    r"|\((\d{1,4}) (?:tries|attempts)\)$",  # "(10 tries)"
    re.IGNORECASE,
)
_YES_OR_NO = re.compile(r"(?i)\(y(es)?\W+(or )?no?\)")  # "(y/n)" or "(yes or no)"
#: A name with one of these words is plainly that of a shot.
_SHOT_WORDS = (
    *("lay ?ups?", "threes?", "(free ?)?throws?", "dunks?", "hooks?", "jump(er)?s?", "bank"),
    *("corners?", "elbows?", "rim", "(half ?)?court", "wings?", "key", "baseline", "paint"),
    *("shots?", "spot", "range", "feet", "ft", r"\d ?pt?"),
)
_SHOT_WORD = re.compile(rf"\b({'|'.join(_SHOT_WORDS)})\b")
_LONGEST_TITLE = 200  # any more is cut off, so that the patterns stay quick


class Title(NamedTuple):
    """What a column's title says."""

    role: str  # a key of LABELS or MEASURES, "place", or "values" if the title is only a name
    owner: str = ""  # the player or the shot whose figures they are
    out_of: int | None = None
    both: bool = False  # whether it names makes and misses, so that 7-3 is 7 of 10


def as_a_name(title: str) -> Title:
    """What a title means if all its words are a name, but for any "out of 10"."""
    if stated := _OUT_OF.search(title):
        return Title("values", title[: stated.start()].strip(), int(stated[1] or stated[2]))
    return Title("values", title)


@lru_cache(maxsize=4096)
def read_title(title: str) -> Title:
    """What a title means.

    >>> read_title("J.R. made (out of 20)")
    Title(role='made', owner='J.R.', out_of=20, both=False)
    """
    title = _YES_OR_NO.sub("", title[:_LONGEST_TITLE]).strip()
    box = BOX_SCORE.fullmatch(title)
    if box and box["figure"] and box["kind"].upper() != "FG":  # field goals are no one kind of shot
        return Title("made" if box["figure"].upper() == "M" else "attempts", box["kind"])
    words = words_of(title.replace("#", " number "))
    if not words or words[-1] in ("id", "number") or (len(words) == 1 and is_summary(title)):
        return Title("aside")
    if any(word in PLACES for word in words):
        return Title("place")
    if role := role_in(LABELS, title):
        return Title(role)
    for role, question in _QUESTIONS.items():
        if re.fullmatch(question, " ".join(words)):
            return Title(role, out_of=as_a_name(title).out_of)
    return _as_a_measure(title)


def _as_a_measure(title: str) -> Title:
    """What a title such as "Ann made" means. If it ends in no measure, it is all a name."""
    as_name = as_a_name(title)
    owner, found = _split_off_measures(as_name.owner)
    roles = [role for role in MEASURES if role in found]
    if not roles:
        return as_name
    role = "missed" if "missed" in found and "made" not in found else roles[0]  # as in "miss %"
    if owner.casefold() in ("shot", "total"):
        owner = ""
    return Title(role, owner, as_name.out_of, both={"made", "missed"} <= found)


def _split_off_measures(title: str) -> tuple[str, set[str]]:
    """What is left of a title without the measures at its end, and their roles."""
    roles: set[str] = set()
    while ending := _ENDING.search(title):
        word = ending["word"]
        is_last_word = not roles
        if word == "N" and not is_last_word:  # then it is an initial, as in "Sam N made"
            break
        title = title[: ending.start()]
        if is_last_word or word.casefold() not in _FILLERS:
            roles.add(role_in(MEASURES, word))
    return title, roles


def are_shots(names: list[str]) -> bool:
    """Whether most of these names are plainly those of shots."""
    shots = [name for name in names if _SHOT_WORD.search(" ".join(words_of(name)))]
    return len(shots) > len(names) / 2
