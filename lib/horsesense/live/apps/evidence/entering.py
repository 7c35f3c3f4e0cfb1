"""The ways in which a tally gets into its panel: typed, tapped, pasted, or from the tracker."""

from functools import lru_cache
from urllib.parse import urlencode

from horsesense._core.checks import InputError, whole
from horsesense._core.words import commas, counted
from horsesense._display.markup import Html, join, tag
from horsesense._display.palette import horse_colour, tint
from horsesense.derby.files.evening import load_evening
from horsesense.derby.files.rows import could_be_winners
from horsesense.derby.rules import HORSES, Rules
from horsesense.derby.tally import MOST_WINS, evening_tally, row_tally, tally_from
from horsesense.live.apps.derby.rules import RULE_CONTROLS, rules_of, with_named_board
from horsesense.live.kit.controls import button, fold, labelled, note, row, text_field
from horsesense.live.kit.keeping import undo_row
from horsesense.live.kit.panel import Action, Params

ODDS_KEYS = ("board", "fees", "scratch_by")  # the rules that the exact odds depend on


@lru_cache(16)
def _example(rules: Rules, races: int, seed: int) -> dict[int, int]:
    return tally_from(None, rules, races=races, rng=seed)[0]


def wins_of(params: Params) -> dict[int, int]:
    """The reader's tally, or else the chapter's example."""
    if params["wins"]:
        return dict(zip(HORSES, params["wins"], strict=True))
    return _example(rules_of(params), params["races"], params["seed"])


def check_unambiguous(line: str, wins: list[int]) -> None:
    """Ask about a line whose eleven counts could as well be the winners of eleven races."""
    if could_be_winners(line, wins):
        raise InputError(
            "are these 11 counts, or the winners of 11 races? Write “counts” or “winners” "
            "before the numbers"
        )


def _with_count(params: Params, horse: int, count: object) -> Params:
    """Set one horse's wins. The first entry starts from nothing, and not from the example."""
    wins = list(params["wins"] or [0] * len(HORSES))
    wins[HORSES.index(horse)] = whole(count, f"the wins of horse {horse}", 0, MOST_WINS)
    return {"wins": wins}


def _pasted(_: Params, line: str) -> Params:
    if not line.strip():
        return {"wins": []}
    _name, wins = row_tally(line)
    check_unambiguous(line, wins)
    return {"wins": wins}


def _typed(params: Params, text: str, horse: str) -> Params:
    """Take what was typed in a horse's box. A whole row may be pasted into any of them."""
    is_a_row = len(text) > len(HORSES)
    if is_a_row:
        return _pasted(params, text)
    return _with_count(params, whole(horse, "horse", 2, 12), text.strip() or 0)


def _tapped(params: Params, value: str) -> Params:
    horse = whole(value, "horse", 2, 12)
    so_far = wins_of(params)[horse] if params["wins"] else 0
    return _with_count(params, horse, so_far + 1)


def _from_tracker(params: Params, _: object) -> Params:
    if params["_tracked"]:
        tally, rules = evening_tally(load_evening(params["_tracked"]), "the tracker’s evening")
        if any(tally.values()):
            its_rules = {key: getattr(rules, key) for key in ODDS_KEYS}
            return {"wins": list(tally.values())} | its_rules
    raise InputError("the race tracker has no finished race in this browser")


ACTIONS: dict[str, Action] = {
    "count": _typed,
    "won": _tapped,
    "row": _pasted,
    "clear": lambda *_: {"wins": [0] * len(HORSES)},
    "tracker": _from_tracker,
    "borrowed": lambda _, evening: {"_tracked": evening},
}
UNDOABLE = {
    "count": "a count",
    "won": "a win",
    "row": "the row",
    "clear": "Clear",
    "tracker": "the tracker’s",
}


def _in_an_address(value: object) -> object:
    if not isinstance(value, list):
        return value
    return ",".join(map(str, value)) if value else "[]"


def tally_address(wins: list[int], **rules: object) -> str:
    """Where on the site a tally opens, in its panel."""
    values = {name: _in_an_address(value) for name, value in {"wins": wins, **rules}.items()}
    return f"notebooks/evidence.html?{urlencode(values, safe=',')}#panel-tally"


def _link_button(params: Params) -> Html:
    """The link names only those rules that matter to the odds and are not the usual ones."""
    named = with_named_board(params)
    rules = {
        control.name: named[control.name]
        for control in RULE_CONTROLS
        if control.name in ODDS_KEYS and params[control.name] != control.default
    }
    address = tally_address(list(wins_of(params).values()), **rules)
    return tag("button", "Link to this tally", type="button", data_copy=address)


def _box(horse: int, count: int, *, own: bool) -> Html:
    """A horse's key above its box. A 0, or a count of the example, is only a placeholder.

    The first entry then puts nothing in the other boxes, where the reader may be typing.
    """
    field = text_field(
        f"count:{horse}",
        count if own and count else "",
        placeholder=0 if own else count,
        aria_label=f"Wins of horse {horse}",
        inputmode="numeric",
        enterkeyhint="done" if horse == HORSES[-1] else "next",
        data_count=True,
        data_key_by_key=True,
    )
    key = button(
        "won",
        horse,
        horse,
        aria_label=f"Add a win for horse {horse}",
        style=tint(horse_colour(horse)),
        tabindex=-1,  # so that Tab goes from box to box
        data_repeats=True,
    )
    return tag("div", key, field)


def entry(params: Params) -> Html:
    """The boxes, and the other ways in."""
    wins = wins_of(params)
    own = bool(params["wins"])
    races = counted(sum(wins.values()), "race")
    said = f"Your tally has {races}." if own else f"The grey counts are an example of {races}."
    boxes = (_box(horse, count, own=own) for horse, count in wins.items())
    pasted = text_field("row", commas(params["wins"]), data_count=True)
    return join(
        tag("p", "1. Enter your wins", class_="hs-step"),
        note("Type each horse’s wins in its box, or tap its number for each win. ", said),
        tag("div", boxes, class_="hs-wins", data_own=own),
        undo_row(params, _link_button(params)),
        fold(
            "Paste a row, or use the tracker",
            labelled("A row of 11 counts, or a link", pasted),
            row(button("tracker", "Take the tracker’s races")),
        ),
    )
