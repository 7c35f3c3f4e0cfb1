"""The records that can be tested for streaks: the reader's, Bryant's, and the scorekeeper's."""

from contextlib import suppress
from typing import NamedTuple

from horsesense._core.checks import InputError, refusal
from horsesense._display.markup import Html, join, tag
from horsesense.best_of.shuffles import shot_record
from horsesense.live.apps.scorekeeper import stored
from horsesense.live.apps.scorekeeper.game import whole_season
from horsesense.live.apps.scorekeeper.panel import SCOREKEEPER
from horsesense.live.kit.controls import Control, button, choices, labelled, note, row, text_area
from horsesense.live.kit.keeping import undo_row
from horsesense.live.kit.panel import Action, Params

EXAMPLE = "HHHHMMHMMMMHHHHHMMHM"
# The 2009 NBA finals, as OpenIntro gives them in its kobe_basket.
BRYANT = (
    "HMMHHMMMMHHHMHHMMHHHMMHMHHHMMMMMMH/MHMMHHHHMHMMHMMHMMHMH/HHHMHHHMHMHMMMMMMHMHMMMMH/"
    "HMMHMHHMHMMMHMMMMHMHMMHMMHHMMM/MHHHMMHMMHMHHMHMMHMMMHM"
)
_MOST = 100_000  # characters
_PLAYER = "player:"


class Record(NamedTuple):
    """Each game's shots, with a short title and a phrase that say whose they are."""

    games: list[str]
    title: str
    phrase: str


def _is_own(params: Params) -> bool:
    return bool(params["shots"] != EXAMPLE)


def _player(params: Params) -> str | None:
    """The scorekeeper's player whose record is chosen, if that is still there."""
    name = str(params["whose"]).removeprefix(_PLAYER)
    chosen = params["whose"].startswith(_PLAYER) and name in dict(params["_players"])
    return name if chosen else None


def record_of(params: Params) -> Record:
    """The record that is being tested."""
    if params["whose"] == "bryant":
        phrase = "Kobe Bryant’s shots in the 2009 NBA finals"
        return Record(shot_record(BRYANT), "Kobe Bryant", phrase)
    if name := _player(params):
        shots = dict(params["_players"])[name]
        return Record(shot_record(shots), name, f"the scorekeeper’s shots for {name}")
    if _is_own(params):
        return Record(shot_record(params["shots"]), "Your shots", "your shots")
    return Record([EXAMPLE], "The example", "the made-up example")


def _borrowed(_: Params, text: str) -> Params:
    """Each player's attempts in the scorekeeper, game by game."""
    players: dict[str, list[str]] = {}
    with suppress(ValueError, LookupError, TypeError, AttributeError):  # its own page says why
        season = whole_season(SCOREKEEPER.changed({}, {"history": []} | stored.params_in(text)))
        for game in season.games:
            taken: dict[str, str] = {}
            for who, _shot, made in game["attempts"]:
                taken[who] = taken.get(who, "") + ("H" if made else "M")
            for who, shots in taken.items():
                players.setdefault(who, []).append(shots)
    return {"_players": [[who, "/".join(games)] for who, games in players.items()]}


def _shots(value: object) -> str:
    """Valid shots, as they were typed."""
    if len(str(value)) > _MOST:
        raise refusal("shots", f"at most {_MOST:,} characters", value)
    shot_record(str(value))
    return str(value)


def _whose(value: object) -> str:
    if value not in ("mine", "bryant") and not str(value).startswith(_PLAYER):
        raise InputError(f"whose must be mine or bryant, not {value!r}")
    return str(value)


def _tapped(params: Params, letter: str) -> Params:
    """The first tap starts from nothing, and not from the example."""
    shots = params["shots"] if _is_own(params) else ""
    if letter == "/":
        shots = shots.removesuffix("/")  # a game with no shots is no game
    return {"shots": shots + letter, "whose": "mine"}


CONTROLS = (
    Control("shots", EXAMPLE, _shots),
    Control("whose", "mine", _whose),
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
    own = _is_own(params)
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
    source = "A player who has shots in this browser’s scorekeeper gets a button too."
    if _player(params):
        source = "These mix easy shots with hard ones, and a run of easy ones looks like a streak."
    return join(
        tag("p", "1. Enter your shots, in order", class_="hs-step"),
        row(button("tap", label, letter, data_repeats=True) for letter, label in taps.items()),
        labelled("Or type H for a hit, M for a miss and / between games", box),
        undo_row(params),
        tag("p", "2. Choose whose shots to test", class_="hs-step"),
        choices("whose", "Whose shots", records, chosen),
        note(source),
    )
