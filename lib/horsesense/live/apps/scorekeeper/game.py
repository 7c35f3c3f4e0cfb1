"""The game that the scorekeeper holds.

Its `taps` are the attempts, each a shot's name and whether it went in. Everything else follows from
replaying them under the settings in `game`. New settings replace those at once if every attempt
keeps its meaning, and otherwise wait for the next game.

Under no repeats, the turn passes when the caller has no shot left. A shot that is named in mid-game
would change that in the replay, so `_passes` holds the numbers of the taps at which it happened.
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

from horsesense._core.checks import InputError, flag, label, several, whole
from horsesense.horse.court import Moment
from horsesense.horse.rules import MAX_LETTERS, Match, Position, passed
from horsesense.horse.shot import Shot
from horsesense.live.apps.horse.advice import HOUSE_RULES, Adviser, adviser, match_of
from horsesense.live.apps.horse.shots import SHOT_CONTROLS
from horsesense.live.apps.scorekeeper.season import Played, Row, Season, season_of
from horsesense.live.kit.controls import Control, labelled, text_field
from horsesense.live.kit.panel import Params

MAX_TAPS = 2000
ANOTHER = " "  # the call while a shot's name is being typed, which no shot can be called
#: The parameters that Undo leaves alone: they are worked out, or are no change to the season.
NOT_UNDONE = ("shots", "offer", "reading", "coach", "_asking", "_series")


def letters_of(word: str) -> list[str]:
    """A word's letters, each with its accents. Spaces and hyphens are not letters."""
    letters: list[str] = []
    for char in word:
        is_accent = category(char).startswith("M")
        if letters and is_accent:
            letters[-1] += char
        elif not (char.isspace() or char == "-"):
            letters.append(char)
    return letters


def _word(value: object) -> str:
    typed = label(value, "the word") if str(value).strip() else ""
    word = normalize("NFC", typed.upper())
    length = len(letters_of(word))
    if not 1 <= length <= MAX_LETTERS:
        raise InputError(f"the word needs 1 to {MAX_LETTERS} letters, not {length}")
    return word


RULE_CONTROLS = (
    Control(
        "word", "HORSE", _word, lambda word: labelled("Word to spell", text_field("word", word))
    ),
    Control("first", 1, lambda value: whole(value, "first", 1, 2)),
    *HOUSE_RULES,
)
_PAIR_CONTROLS = [control for control in SHOT_CONTROLS if control.name in ("shots", "players")]
_SETTINGS = {control.name: control for control in (*_PAIR_CONTROLS, *RULE_CONTROLS)}
#: The shots and the players with which the coach and the scorekeeper both begin.
EXAMPLE = {control.name: control.default for control in _PAIR_CONTROLS}


def checked_settings(value: Any) -> Params:
    """A valid `game`, which is empty until the first tap."""
    if not value:
        return {}
    return {name: _SETTINGS[name].parse(given) for name, given in settings_of(value).items()}


def checked_taps(value: Any) -> list[list[Any]]:
    """Valid `taps`."""
    taps = several(value, "taps")
    if not all(isinstance(tap, list | tuple) and len(tap) == 2 for tap in taps):
        raise InputError('each tap must be a shot and whether it went in, as in ("layup", True)')
    if len(taps) > MAX_TAPS:
        raise InputError(f"a game can have at most {MAX_TAPS:,} attempts")
    return [[str(name), flag(made, "made")] for name, made in taps]


def settings_of(params: Params) -> Params:
    """The settings as they are entered, which the next game will have.

    A game that was saved before some house rule existed is played without that rule.
    """
    given = {rule.name: rule.default for rule in HOUSE_RULES} | params
    return {name: given[name] for name in _SETTINGS}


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
        """The shots that this game has."""
        return self.coach.match.shots

    @property
    def rows(self) -> list[Row]:
        """The attempts as the log has them."""
        return [
            [self.players[moment.shooter - 1], shot.name, made]
            for moment, shot, made in self.attempts
        ]


@lru_cache(4)
def _match_in(text: str) -> Match:
    """The match that some settings make. They come as JSON, which can be the key of a cache."""
    settings = json.loads(text)
    return match_of(settings, len(letters_of(settings["word"])))


def _replay(settings: Params, taps: list[list[Any]], passes: Collection[int] = ()) -> Game:
    coach = adviser(_match_in(json.dumps(settings)))
    shots = {shot.name: shot for shot in coach.match.shots}
    attempts = []
    now = Moment(Position(caller=settings["first"]))
    for number, (name, made) in enumerate(taps, 1):
        shot = shots.get(name) or coach.match.shot(name)  # which also knows other spellings
        attempts.append(Attempt(now, shot, made))
        caller = now.position.caller
        now = coach.after(now, shot, made)
        if number in passes and now.position.caller == caller:
            now = Moment(passed(now.position))
    return Game(coach, settings["players"], letters_of(settings["word"]), attempts, now)


def game_of(params: Params) -> Game:
    """The game on show."""
    return _replay(params["game"] or settings_of(params), params["taps"], params["_passes"])


def check(params: Params) -> None:
    """Refuse taps that the rules do not allow, and settings that make no game."""
    _replay(settings_of(params), [])
    game_of(params)


def _story(game: Game) -> list[tuple[int, tuple[int, int]]]:
    """Who had the ball and what the score was, at every moment."""
    return [(moment.shooter, moment.position.score) for moment in game.moments]


def _new_settings_fit(params: Params) -> bool:
    """Whether the game in play would be the same so far under the settings as they are now."""
    try:
        old = game_of(params)
        new = _replay(settings_of(params), params["taps"], params["_passes"])
    except InputError:
        return False
    if old.winner or new.winner:
        return False
    return old.players == new.players and _story(old) == _story(new)


def _beginning(season: Season, series: str) -> Played:
    """The day, number and id of a game that begins now.

    The id is the first free one of a series, so a game that is undone and played again keeps it.
    """
    day = date.today().isoformat()
    taken = {game["id"] for game in season.games}
    ids = (f"{series}-{n}" for n in count(1))
    free = next(each for each in ids if each not in taken)
    return {"day": day, "number": season.next_number(day), "id": free}


def settled(params: Params) -> Params:
    """The parameters with all that follows from the season and the taps."""
    season = season_of(params)
    taps = params["taps"]
    params = params | {"shots": season.rows(params["players"])}
    params["_passes"] = [tap for tap in params["_passes"] if tap <= len(taps)]
    if not taps:
        return params | {"game": {}, "_began": {}}
    if not params["_began"]:
        params["_series"] = params["_series"] or f"g{token_hex(3)}"
        params["_began"] = _beginning(season, params["_series"])
    entered = settings_of(params)
    if not params["game"] or (params["game"] != entered and _new_settings_fit(params)):
        params["game"] = entered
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
