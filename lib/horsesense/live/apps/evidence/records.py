"""The records that can be tested for streaks: the reader's, Bryant's, and the scorekeeper's."""

from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

from horsesense._core.checks import InputError, refusal
from horsesense._display.markup import Html, join, tag
from horsesense.best_of.shuffles import shot_record
from horsesense.live.apps.scorekeeper import stored
from horsesense.live.apps.scorekeeper.game import whole_season
from horsesense.live.apps.scorekeeper.panel import restored
from horsesense.live.apps.scorekeeper.season import Played
from horsesense.live.kit.controls import Control, button, choices, labelled, note, row, text_area
from horsesense.live.kit.keeping import undo_row
from horsesense.live.kit.panel import Action, Params

EXAMPLE = "HHHHMMHMMMMHHHHHMMHM"
# The 2009 NBA finals, as OpenIntro gives them in its kobe_basket.
BRYANT = (
    "HMMHHMMMMHHHMHHMMHHHMMHMHHHMMMMMMH/MHMMHHHHMHMMHMMHMMHMH/HHHMHHHMHMHMMMMMMHMHMMMMH/"
    "HMMHMHHMHMMMHMMMMHMHMMHMMHHMMM/MHHHMMHMMHMHHMHMMHMMMHM"
)
_MOST_CHARACTERS = 100_000
_PLAYER = "player:"  # `whose` is "mine", "bryant", or this and a name from the scorekeeper


class Record(NamedTuple):
    """Each game's shots, with a short title and a phrase that say whose they are."""

    games: list[str]
    title: str
    phrase: str


def _has_own_shots(params: Params) -> bool:
    return bool(params["shots"] != EXAMPLE)


def _chosen_player(params: Params) -> str | None:
    """The scorekeeper's player whose record is chosen, if that is still there."""
    name = str(params["whose"]).removeprefix(_PLAYER)
    chosen = params["whose"].startswith(_PLAYER) and name in dict(params["_players"])
    return name if chosen else None


def record_of(params: Params) -> Record:
    """The record that is being tested."""
    if params["whose"] == "bryant":
        phrase = "Kobe Bryant’s shots in the 2009 NBA finals"
        return Record(shot_record(BRYANT), "Kobe Bryant", phrase)
    if name := _chosen_player(params):
        shots = dict(params["_players"])[name]
        return Record(shot_record(shots), name, f"the scorekeeper’s shots for {name}")
    if _has_own_shots(params):
        return Record(shot_record(params["shots"]), "Your shots", "your shots")
    return Record([EXAMPLE], "The example", "the made-up example")


def _records_in(games: list[Played]) -> dict[str, str]:
    """Each player's attempts as H and M, with a slash between games."""
    by_player = defaultdict(list)
    for game in games:
        in_this_game = defaultdict[str, str](str)
        for who, _shot, made in game["attempts"]:
            in_this_game[who] += "H" if made else "M"
        for who, shots in in_this_game.items():
            by_player[who].append(shots)
    return {who: "/".join(shots) for who, shots in by_player.items()}


def _borrowed(_: Params, text: str) -> Params:
    """Take the players' records from what the scorekeeper has stored."""
    records = {}
    with suppress(*stored.DAMAGE):  # which the scorekeeper's own page reports
        records = _records_in(whole_season(restored(text)).games)
    return {"_players": [[who, shots] for who, shots in records.items()]}


def _checked_shots(value: object) -> str:
    """Valid shots, as they were typed."""
    if len(str(value)) > _MOST_CHARACTERS:
        raise refusal("shots", f"at most {_MOST_CHARACTERS:,} characters", value)
    shot_record(str(value))
    return str(value)


def _checked_whose(value: object) -> str:
    if value not in ("mine", "bryant") and not str(value).startswith(_PLAYER):
        raise InputError(f"whose must be mine or bryant, not {value!r}")
    return str(value)


def _tapped(params: Params, letter: str) -> Params:
    """The first tap starts from nothing, and not from the example."""
    shots = params["shots"] if _has_own_shots(params) else ""
    if letter == "/":
        shots = shots.removesuffix("/")  # a game with no shots is no game
    return {"shots": shots + letter, "whose": "mine"}


CONTROLS = (
    Control("shots", EXAMPLE, _checked_shots),
    Control("whose", "mine", _checked_whose),
    Control("_players", [], list),
)
ACTIONS: dict[str, Action] = {
    "tap": _tapped,
    "shots": lambda _, shots: {"shots": shots, "whose": "mine"},
    "clear": lambda *_: {"shots": "", "whose": "mine"},
    "borrowed": _borrowed,
}
UNDOABLE = {"tap": "a tap", "shots": "", "clear": "Clear"}


def entry(params: Params) -> Html:
    """The reader's own record, and the choice of another."""
    own = _has_own_shots(params)
    box = text_area(
        "shots",
        params["shots"] if own else "",
        2,
        placeholder=None if own else f"For example, {EXAMPLE}",
        class_="hs-record",
        autocapitalize="characters",
        spellcheck="false",
        data_key_by_key=True,
    )
    taps = {"H": "Hit", "M": "Miss", "/": "Next game"}
    records = {"mine": "Mine" if own else "The example", "bryant": "Kobe Bryant"}
    records |= {_PLAYER + name: name for name, _ in params["_players"]}
    chosen = params["whose"] if params["whose"] in records else "mine"
    if _chosen_player(params):
        source = "These mix easy shots with hard ones, and a run of easy ones looks like a streak."
    else:
        source = "A player who has shots in this browser’s scorekeeper gets a button too."
    return join(
        tag("p", "1. Enter your shots, in order", class_="hs-step"),
        row(button("tap", label, letter, data_repeats=True) for letter, label in taps.items()),
        labelled("Or type H for a hit, M for a miss and / between games", box),
        undo_row(params),
        tag("p", "2. Choose whose shots to test", class_="hs-step"),
        choices("whose", "Whose shots", records, chosen),
        note(source),
    )
