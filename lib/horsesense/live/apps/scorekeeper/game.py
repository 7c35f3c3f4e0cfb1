"""The game that the scorekeeper holds.

Its `taps` are the attempts, each a shot's name and whether it went in, and the rules make all else
of them. `game` holds the settings that they were played under. New settings replace those at once
if every attempt keeps its meaning, and otherwise wait for the next game. Under no repeats, a shot
that is named in mid-game must not undo the `_passes`: the taps that left a caller with no shot.
"""

import json
from collections.abc import Collection
from dataclasses import replace
from datetime import date
from functools import lru_cache
from itertools import count
from secrets import token_hex
from typing import Any, NamedTuple
from unicodedata import category, normalize

from horsesense._core.checks import InputError, flag, label, whole
from horsesense.horse.court import Moment
from horsesense.horse.rules import MAX_LETTERS, Match, Position, passed
from horsesense.horse.shot import Shot
from horsesense.live.apps.horse_advice import HOUSE_RULES, Adviser, adviser, match_of
from horsesense.live.apps.horse_shots import SHOT_CONTROLS
from horsesense.live.apps.scorekeeper.season import Played, Season, season_of
from horsesense.live.kit.controls import Control, labelled, text_field
from horsesense.live.kit.panel import Params

MAX_TAPS = 2000
ANOTHER = " "  # the call while a shot's name is being typed, which no shot can be called
#: The parameters that Undo leaves alone: they are worked out, or are no change to the season.
PASSING = ("shots", "offer", "reading", "coach", "_asking", "_series")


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

    @property
    def shots(self) -> tuple[Shot, ...]:
        """Those of its settings."""
        return self.coach.match.shots

    @property
    def rows(self) -> list[list[Any]]:
        """The attempts as the log has them."""
        return [[self.players[m.shooter - 1], shot.name, made] for m, shot, made in self.attempts]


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
    return old.players == new.players and not old.winner and story(old) == story(new)


def _beginning(season: Season, series: str) -> Played:
    """A game's id is the next free one of a series, so one that is undone and redone keeps it."""
    day, taken = date.today().isoformat(), {game["id"] for game in season.games}
    ids = (f"{series}-{n}" for n in count(1))
    free = next(each for each in ids if each not in taken)
    return {"day": day, "number": season.next_number(day), "id": free}


def settled(params: Params) -> Params:
    """The parameters with all that follows from the season and the taps."""
    season, taps = season_of(params), params["taps"]
    params = params | {"shots": season.rows(params["players"])}
    params["_passes"] = [tap for tap in params["_passes"] if tap <= len(taps)]
    if not taps:
        return params | {"game": {}, "_began": {}}
    if not params["_began"]:
        params["_series"] = params["_series"] or f"g{token_hex(3)}"
        params["_began"] = _beginning(season, params["_series"])
    if not params["game"] or (params["game"] != settings_of(params) and _fits(params)):
        params["game"] = settings_of(params)
    return params


def on_show(params: Params) -> list[Played]:
    """The game on show as the log will have it, if it has begun."""
    if not params["taps"]:
        return []
    game = game_of(params)
    winner = game.players[game.winner - 1] if game.winner else ""
    return [params["_began"] | {"attempts": game.rows, "winner": winner, "opened": False}]


def whole_season(params: Params) -> Season:
    """The season with the game on show."""
    return replace(season_of(params), games=params["_log"] + on_show(params))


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
