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
BOX_SCORE = re.compile(r"(?i)(FG|FT|[23]PT?)([MA]?)")
_FILLERS = ("shots", "shooting", "flag", "or")  # as in "shots made" and "made or missed"
_ANY = "|".join(word for words in (*MEASURES.values(), _FILLERS) for word in words)
_ENDING = re.compile(rf"(?i)[\s_(/,:-]*((?<![^\W_])(?:{_ANY})|%|['’]s)[\s)?:]*$")
_OUT_OF = re.compile(r"(?i)\(?(?:out of|/) ?(\d{1,4})\)?$|\((\d{1,4}) (?:tries|attempts)\)$")
_YES_OR_NO = re.compile(r"(?i)\(y(es)?\W+(or )?no?\)")
_SHOT_WORDS = re.compile(
    r"\b(lay ?ups?|threes?|(free ?)?throws?|dunks?|hooks?|jump(er)?s?|corners?|elbows?|rim"
    r"|(half ?)?court|bank|wings?|key|baseline|paint|shots?|spot|range|feet|ft|\d ?pt?)\b"
)


class Title(NamedTuple):
    """Its role is a key of the tables above, "place", or "values" if it is only a name."""

    role: str
    owner: str = ""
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
    title = _YES_OR_NO.sub("", title[:200]).strip()
    if (box := BOX_SCORE.fullmatch(title)) and box[2] and box[1].upper() != "FG":
        return Title("made" if box[2] in "Mm" else "attempts", box[1])
    words = words_of(title.replace("#", " number "))
    if not words or words[-1] in ("id", "number") or (len(words) == 1 and is_summary(title)):
        return Title("aside")
    if role := "place" if set(words) & set(PLACES) else role_in(LABELS, title):
        return Title(role)
    whole = as_a_name(title)
    for role, question in _QUESTIONS.items():
        if re.fullmatch(question, " ".join(words)):
            return Title(role, out_of=whole.out_of)
    owner, found = whole.owner, set[str]()
    # Before another of these words, N is an initial: "Sam N made".
    while (ending := _ENDING.search(owner)) and not (found and ending[1] == "N"):
        owner = owner[: ending.start()]
        if not (found and ending[1].casefold() in _FILLERS):
            found.add(role_in(MEASURES, ending[1]))
    if not (roles := [role for role in MEASURES if role in found]):
        return whole
    role = "missed" if "missed" in found and "made" not in found else roles[0]
    owner = "" if owner.casefold() in ("shot", "total") else owner
    return Title(role, owner, whole.out_of, {"made", "missed"} <= found)


def are_shots(names: list[str]) -> bool:
    """Whether most of these names are plainly those of shots."""
    plain = (" ".join(words_of(name)) for name in names)
    return 2 * sum(bool(_SHOT_WORDS.search(name)) for name in plain) > len(names)
