"""Games of HORSE with one shot, beside games with another."""

import math
from collections.abc import Callable
from random import Random
from typing import NamedTuple

from horsesense._core.words import amount, counted, share
from horsesense._display.markup import Html, join, strong
from horsesense.horse.exact.turns import expected_turns
from horsesense.horse.rules import MAP_TURNS, called
from horsesense.live.apps.hoop import (
    HOOP_HEIGHT,
    HOOP_WIDTH,
    at,
    ball,
    cross,
    hoop,
    letter_tile,
    word_of,
)
from horsesense.live.kit.charts import WIDTH, Axis, fill, picture, text
from horsesense.live.kit.film import Film, Value, shown
from horsesense.live.kit.panel import Params
from horsesense.live.kit.piles import Pile, Piles, average
from horsesense.live.kit.playing import Games, Tally

SHOTS = {"A": ("p1", "p2"), "B": ("other_p1", "other_p2")}  # the parameters of each
COLOURS = {"A": "orange", "B": "violet"}
_CALLS_A_LETTER = 400  # after so many a game is given up, since some would never end
_MOST_MARKS = 60  # calls that are drawn one by one, in four lines
_MARKS_A_LINE = 15
_MARK_SPACING = 18.2
_SHOT_HEIGHT = 22 + 4 * _MARK_SPACING + 6  # the height of one shot's title and marks
_HEIGHT = 2 * _SHOT_HEIGHT + 16


class Game(NamedTuple):
    """What came of each call, and whether that gave every letter before the game was given up."""

    calls: list[str]
    won: bool


Pair = dict[str, Game]  # a game with each shot


def chances(params: Params, shot: str) -> tuple[float, float]:
    """Your chance with a shot, and your rival's."""
    mine, theirs = SHOTS[shot]
    return params[mine], params[theirs]


def one_game(mine: float, theirs: float, letters: int, random: Random) -> Game:
    """A game with one shot."""
    calls = []
    given = 0
    for _ in range(_CALLS_A_LETTER * letters):
        outcome = called(mine, theirs, random)
        calls.append(outcome)
        if outcome == "letter":
            given += 1
            if given == letters:
                break
    return Game(calls, given == letters)


def _exact_turns(params: Params, shot: str) -> float:
    return float(expected_turns(*chances(params, shot), params["letters"]))


def _can_win(params: Params, shot: str) -> bool:
    return _exact_turns(params, shot) < math.inf


def _player(params: Params) -> Callable[[Random], Pair]:
    """A shot that can give no letter is not played at all."""
    shots = {shot: chances(params, shot) for shot in SHOTS if _can_win(params, shot)}

    def play(random: Random) -> Pair:
        return {
            shot: one_game(mine, theirs, params["letters"], random)
            for shot, (mine, theirs) in shots.items()
        }

    return play


def turns_in(calls: list[str]) -> int:
    """The turns that some calls take."""
    return 1 + calls.count("miss")


def _count(tally: Tally, games: Pair) -> None:
    for shot, game in games.items():
        tally.count(shot, turns_in(game.calls))
        if not game.won:
            tally.count(f"{shot} given up")


GAMES = Games(("letters", *SHOTS["A"], *SHOTS["B"]), _player, _count)


def _progress(shot: str, game: Game, made: int) -> dict[str, Value]:
    """How far a game has got once so many calls have been made."""
    turns = turns_in(game.calls[:made])
    words = f"turn {turns}"
    if made == len(game.calls):
        words = counted(turns, "turn") if game.won else "given up"
    return {f"calls{shot}": made, f"turn{shot}": words}


def _quicker(games: Pair) -> str | None:
    """The shot that gave all its letters in fewer turns than the other, if one did."""
    turns = dict.fromkeys(SHOTS, math.inf)
    turns |= {shot: turns_in(game.calls) for shot, game in games.items() if game.won}
    if turns["A"] == turns["B"]:
        return None
    return "A" if turns["A"] < turns["B"] else "B"


def _add_calls(film: Film, games: Pair) -> None:
    """Play the games side by side. Each call has two frames: the throw, and its landing."""
    longest = max((len(game.calls) for game in games.values()), default=0)
    beats = min(longest, _MOST_MARKS)
    wait = min(4800 / max(beats, 1), 450) / 2
    for beat in range(beats):
        throws: dict[str, Value] = {}
        landings: dict[str, Value] = {}
        for shot, game in games.items():
            if beat < len(game.calls):
                throws |= at(shot, "thrown")
                landings |= at(shot, "out" if game.calls[beat] == "miss" else "in")
                landings |= _progress(shot, game, beat + 1)
        film.then(wait, **throws)
        film.then(wait, **landings)
    for shot, game in games.items():  # what is left of a long game is not shown call by call
        film.then(100, **_progress(shot, game, len(game.calls)))


def _film(params: Params, games: Pair) -> Film:
    opening: dict[str, Value] = {}
    for shot in SHOTS:
        waiting = "" if _can_win(params, shot) else "never wins"
        opening |= {f"calls{shot}": 0, f"turn{shot}": waiting, **at(shot, "held")}
    film = Film(**opening)
    _add_calls(film, games)
    if not GAMES.tally(params).watched:
        for shot in games:
            caption = f"turn{shot}"
            film.then(0, **{caption: f"last game: {film.ending[caption]}"})
    elif quicker := _quicker(games):
        caption = f"turn{quicker}"
        film.then(200, **{caption: f"{film.ending[caption]}: quicker!"})
    return film


def _marks(params: Params, shot: str, calls: list[str], top: float) -> list[Html]:
    """A mark for each call, which appears as the film gets to it."""
    letters = iter(word_of(params["letters"]))
    marks = []
    for index, outcome in enumerate(calls[:_MOST_MARKS]):
        line, place = divmod(index, _MARKS_A_LINE)
        x = round(HOOP_WIDTH + 18 + _MARK_SPACING * place, 1)
        y = round(top + 9 + _MARK_SPACING * line, 1)
        if index == _MOST_MARKS - 1 and len(calls) > _MOST_MARKS:
            mark = text(x, y + 4, "…", font_weight=700)
        elif outcome == "letter":
            mark = letter_tile(x, y, next(letters), COLOURS[shot])
        elif outcome == "match":
            mark = ball(x, y, colour=COLOURS[shot])
        else:
            mark = cross(x, y)
        marks.append(shown(mark, when=f"var(--calls{shot}) - {index}"))
    return marks


def _key() -> Html:
    """What the three kinds of mark mean."""
    y = _HEIGHT - 8
    small = {"font_size": 11, "text_anchor": "start", "style": fill("muted")}
    return join(
        (cross(7, y), text(16, y + 4, "you miss: next turn", **small)),
        (ball(136, y, colour="muted"), text(146, y + 4, "both make it", **small)),
        (letter_tile(240, y, "H", "muted"), text(252, y + 4, "only you make it", **small)),
    )


def games_picture(params: Params) -> Html:
    """The latest game with each shot, call by call."""
    games = GAMES.latest(params) or {}
    film = _film(params, games)
    parts = [_key()]
    for side, shot in enumerate(SHOTS):
        top = side * _SHOT_HEIGHT
        colour = COLOURS[shot]
        calls = games[shot].calls if shot in games else []
        mine, theirs = chances(params, shot)
        title = f"{shot}: you {share(mine)}, rival {share(theirs)}"
        parts += [
            text(0, top + 14, title, font_weight=700, text_anchor="start", style=fill(colour)),
            film.says(f"turn{shot}", WIDTH - 1, top + 14, font_weight=700, text_anchor="end"),
            hoop(shot, 0, top + _SHOT_HEIGHT - HOOP_HEIGHT - 10, colour),
            *_marks(params, shot, calls, top + 22),
        ]
    words = "A game with each shot, as a row of misses, matches and letters."
    return film.picture(parts, _HEIGHT, words, GAMES.tally(params).take)


def turns_picture(params: Params) -> Html:
    """The turns of all the games, in a pile for each shot."""
    tally = GAMES.tally(params)
    means = {shot: _exact_turns(params, shot) for shot in SHOTS}
    longest = max((mean for mean in means.values() if mean < math.inf), default=0)
    most = min(max(2.4 * longest, 10), 2 * MAP_TURNS * params["letters"])
    rows = [Pile(shot, COLOURS[shot], tally.pile(shot), means[shot]) for shot in SHOTS]
    axis = Axis("Turns to win", 0, most)
    piles = Piles(axis, rows, top=0, row=52, room=46)
    words = "The turns of the games, in a pile for each shot, around the formula's value."
    return picture(piles.html(_figure, revealed=params["exact"]), piles.bottom, words)


def _figure(turns: float) -> str:
    return amount(turns, 1 if turns < 1000 else 0)


def _how_it_did(shot: str, tally: Tally, latest: Pair) -> Html:
    """A shot's turns in the latest game if that was watched, and otherwise on average."""
    name = strong(shot, COLOURS[shot])
    if shot not in latest:
        return join(name, " never wins")
    if tally.watched:
        turns = counted(turns_in(latest[shot].calls), "turn")
        given_up = not latest[shot].won
    else:
        turns = f"{amount(average(tally.pile(shot)))} turns"
        given_up = bool(tally.pile(f"{shot} given up"))
    return join(name, " took at least " if given_up else " took ", turns)


def games_words(params: Params) -> Html:
    """How the two shots have done."""
    tally = GAMES.tally(params)
    latest = GAMES.latest(params)
    if latest is None:
        return join("Play a game with each shot. Which hands out its letters in fewer turns?")
    if tally.watched:
        opening = f"In game {tally.played:,}"
    else:
        opening = f"On average over {tally.played:,} games"
    a = _how_it_did("A", tally, latest)
    b = _how_it_did("B", tally, latest)
    return join(opening, ", shot ", a, ", and shot ", b, ".")
