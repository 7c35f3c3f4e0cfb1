"""The game that the scorekeeper holds.

Its `taps` are the attempts, each a shot's name and whether it went in, and the rules make all else
of them. `game` holds the settings that they were played under. New settings replace those at once
if every attempt keeps its meaning, and otherwise wait for the next game. Under no repeats, a shot
that is named in mid-game must not undo the `_passes`: the taps that left a caller with no shot.
"""

import json
from collections.abc import Collection
from datetime import date
from functools import lru_cache
from typing import Any, NamedTuple
from unicodedata import category, normalize

from horsesense._core.checks import InputError, flag, label, whole
from horsesense.horse.court import Moment
from horsesense.horse.rules import MAX_LETTERS, UNNAMED, Match, Position, Shot, passed
from horsesense.live.apps.horse_advice import HOUSE_RULES, Adviser, adviser, match_of
from horsesense.live.apps.horse_shots import SHOT_CONTROLS
from horsesense.live.kit.controls import Control, labelled, text_field
from horsesense.live.kit.panel import Params

MAX_TAPS = 2000


def letters_of(word: str) -> list[str]:
    """A word's letters, each with its accents. Spaces and hyphens are not letters."""
    letters: list[str] = []
    for char in word:
        if letters and category(char).startswith("M"):
            letters[-1] += char
        elif not (char.isspace() or char == "-"):
            letters.append(char)
    return letters


def _word(value: object) -> str:
    word = normalize("NFC", label(value, "the word").upper() if str(value).strip() else "")
    if not 1 <= len(letters_of(word)) <= MAX_LETTERS:
        raise InputError(f"the word needs 1 to {MAX_LETTERS} letters, not {len(letters_of(word))}")
    return word


RULE_CONTROLS = (
    Control(
        "word", "HORSE", _word, lambda word: labelled("Word to spell", text_field("word", word))
    ),
    Control("first", 1, lambda value: whole(value, "first", 1, 2)),
    *HOUSE_RULES,
)
_SETTINGS = {control.name: control for control in (*SHOT_CONTROLS[:2], *RULE_CONTROLS)}


def checked_settings(value: Any) -> Params:
    """A valid `game`."""
    return {name: control.parse(value[name]) for name, control in _SETTINGS.items() if value}


def checked_taps(value: Any) -> list[list[Any]]:
    """Valid `taps`."""
    if len(value) > MAX_TAPS:
        raise InputError(f"a game can have at most {MAX_TAPS:,} attempts")
    return [[str(name), flag(made, "made")] for name, made in value]


def settings_of(params: Params) -> Params:
    """The settings as they are entered, which the next game will have."""
    return {name: params[name] for name in _SETTINGS}


class Attempt(NamedTuple):
    """One tap, and the moment at which it came."""

    moment: Moment
    shot: Shot
    made: bool


class Game(NamedTuple):
    """The taps, as the rules play them out."""

    coach: Adviser
    players: list[str]
    letters: list[str]
    attempts: list[Attempt]
    now: Moment

    @property
    def winner(self) -> int | None:
        """The player who has won, if either has."""
        return self.coach.match.winner(self.now.position)

    @property
    def ready(self) -> bool:
        """Whether there is a shot to take, and it is known which."""
        return not self.winner and bool(self.now.called or self.coach.solution.result)

    @property
    def moments(self) -> list[Moment]:
        """Every moment so far."""
        return [*(attempt.moment for attempt in self.attempts), self.now]


@lru_cache(4)
def _prepared(text: str) -> Match:
    settings = json.loads(text)
    return match_of(settings, len(letters_of(settings["word"])))


def _replay(settings: Params, taps: list[list[Any]], passes: Collection[int] = ()) -> Game:
    coach = adviser(_prepared(json.dumps(settings)))
    shots = {shot.name: shot for shot in coach.match.shots}
    attempts, now = [], Moment(Position(caller=settings["first"]))
    for name, made in taps:
        attempts.append(Attempt(now, shots.get(name) or coach.match.shot(name), made))
        caller, now = now.position.caller, coach.after(*attempts[-1])
        if len(attempts) in passes and now.position.caller == caller:
            now = Moment(passed(now.position))
    return Game(coach, settings["players"], letters_of(settings["word"]), attempts, now)


def game_of(params: Params) -> Game:
    """The game on show."""
    return _replay(params["game"] or settings_of(params), params["taps"], params["_passes"])


def check(params: Params) -> None:
    """Refuse taps that the rules do not allow, and settings that make no game."""
    _replay(settings_of(params), [])
    game_of(params)


def _fits(params: Params) -> bool:
    """Whether the game in play would be the same so far under the settings as they are now."""

    def story(game: Game) -> list[object]:
        return [game.winner, *((m.shooter, m.position.score) for m in game.moments)]

    try:
        old, new = game_of(params), _replay(settings_of(params), params["taps"], params["_passes"])
    except InputError:
        return False
    same = all(
        a in (b, nobody) for a, b, nobody in zip(old.players, new.players, UNNAMED, strict=True)
    )
    return same and not old.winner and story(old) == story(new)


def follow(params: Params, changed: Collection[str]) -> Params:
    """Keep `game` in step. A change that no event made leaves nothing to undo safely."""
    forced: Params = {} if "history" in changed or not changed else {"history": []}
    forced["added"] = min(params["added"], len(params["taps"]))
    forced["_passes"] = [tap for tap in params["_passes"] if tap <= len(params["taps"])]
    if not params["taps"]:
        return forced | {"game": {}, "_day": ""}
    forced["_day"] = params["_day"] or date.today().isoformat()
    if not params["game"] or (_SETTINGS.keys() & changed and _fits(params)):
        forced["game"] = settings_of(params)
    return forced


def to_shoot(params: Params, game: Game) -> Shot:
    """The shot that the next tap is for: the one to match, or the one picked, or the best."""
    position, called, _ = game.now
    if game.winner:
        raise InputError("this game is over: start a new one, or undo the last shot")
    free = (shot for shot in game.coach.match.allowed if shot.name not in position.used)
    picked = next((shot for shot in free if shot.name == params["call"]), None)
    shot = called or picked or game.coach.solved().best_shot(position)
    assert shot  # a caller with no shot left has passed
    return shot
