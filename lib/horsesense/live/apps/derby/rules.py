"""Controls for the derby's rules, shared by its panels."""

from typing import Any

from horsesense._core.checks import whole
from horsesense._core.words import commas
from horsesense._display.markup import Html, join
from horsesense.derby.files.evening import RULE_KEYS, to_link
from horsesense.derby.rules import BOARDS, FEES, Rules
from horsesense.live.kit.controls import (
    Control,
    Parse,
    choice,
    group,
    labelled,
    note,
    select,
    switch,
    text_field,
)
from horsesense.live.kit.panel import Params, public


def _checked(key: str) -> Parse:
    """A function that has `Rules` check a value for one rule, and returns it as JSON data."""

    def parse(value: Any) -> Any:
        valid = getattr(Rules(**{key: value}), key)
        return list(valid) if isinstance(valid, tuple) else valid

    return parse


_PRESETS = {name: _checked("board")(name) for name in BOARDS}


def board_name(board: list[int]) -> str:
    """What a board is called, which is nothing if it is the reader's own."""
    return next((name for name, steps in _PRESETS.items() if steps == board), "")


def with_named_board(params: Params) -> Params:
    """A panel's parameters as a chapter has them."""
    return public(params) | {"board": board_name(params["board"]) or params["board"]}


def _board(board: list[int]) -> Html:
    current = board_name(board)
    options = {name: f"{name}: {commas(steps)}" for name, steps in BOARDS.items()}
    if not current:
        options = {"": "your own"} | options
    return join(
        labelled("Board", select("preset", options, current)),
        labelled("Steps, for horses 2 to 12", text_field("board", " ".join(map(str, board)))),
        note(
            "Count the moves that a peg makes. The hole that it starts in is not a step, so a "
            "lane of 4 holes from start to finish has 3 steps."
        ),
    )


def _fees(fees: list[int]) -> Html:
    count = select("scratch_count", {n: n for n in range(len(FEES) + 1)}, len(fees))
    each = text_field("fees", commas(fees))
    return join(labelled("Scratches", count), labelled("Their fees, in bases", each))


def _base(base: float) -> Html:
    # A browser's own field for numbers drops a comma as it is typed, and so makes 0,5 into 5.
    return labelled("Base $", text_field("base", f"{base:.2f}", inputmode="decimal", size=8))


def _menu(key: str, label: str, **options: str) -> Control:
    return choice(key, label, getattr(Rules(), key), _checked(key), options)


BOARD_CONTROL = Control("board", _PRESETS["standard"], _checked("board"), _board)
RULE_CONTROLS = (
    BOARD_CONTROL,
    Control("base", Rules().base, _checked("base"), _base),
    Control("fees", list(FEES), _checked("fees"), _fees),
    _menu("scratch_by", "Scratch by", dice="rolling dice", cards="drawing cards"),
    choice("decks", "Decks of cards", 1, _checked("decks"), {1: "one", 2: "two"}),
    switch("repeat_fee", "Pay for a repeat rolled while scratching"),
    _menu(
        "race_starts",
        "After the scratches, the dice go to",
        lead="the lead",
        next="the next player",
    ),
    _menu("leftovers", "Cards that do not go round are", dealt="dealt", aside="set aside"),
)


def _scratch_count(params: Params, count: str) -> Params:
    """Have so many scratches. Those that are added get the usual fees."""
    scratches = whole(count, "scratches", 0, len(FEES))
    kept = params["fees"][:scratches]
    added = FEES[len(kept) : scratches]
    return {"fees": [*kept, *added]}


RULE_ACTIONS = {
    "preset": lambda _, name: {"board": name} if name else {},
    "scratch_count": _scratch_count,
}


def tracker_address(saved: str) -> str:
    """Where on the site a saved evening opens."""
    return f"book/tracker.html#game={to_link(saved)}"


def rules_of(params: Params) -> Rules:
    """The rules that a panel's parameters spell out."""
    return Rules(**{key: params[key] for key in RULE_KEYS})


def rule_fields(controls: dict[str, Html]) -> Html:
    """The drawn controls for the rules other than the board and the base."""
    return group(controls[key] for key in ("fees", "scratch_by", "decks", "repeat_fee"))
