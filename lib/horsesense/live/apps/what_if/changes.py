"""The changes that can be made, each with its game and the question that the reader guesses at."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from horsesense._core.words import counted, percent, points, share
from horsesense.best_of.streaks import Shooter, at_equal_skill
from horsesense.derby.rules import HORSES
from horsesense.derby.simulate.doubles import race_with_doubles
from horsesense.horse.simulate.group import group_game
from horsesense.live.kit.panel import Params

MAKES, MISSES = 0, 1  # the rows of two of three, and how it ends


class Played(NamedTuple):
    """A game as moves, each a row and how far that has then got, and the row that won it."""

    moves: list[tuple[int, int]]
    winner: int


Player = Callable[[Random], Played]


@dataclass(frozen=True)
class Change:
    """A change of the rules. Where a function takes a flag, that says whether the change is on.

    Attributes
    ----------
    game
        ``"bet"``, ``"group"`` or ``"derby"``.
    controls
        The parameters that the reader can set for it.
    sides
        Short names for the game without the change, and with it.
    measure
        What the reader guesses about, as a phrase.
    weights
        What each winner adds to that measure.
    exact
        The measure's exact value, if that is known.
    usual_rows
        How many rows take part without the change, if not all do.
    """

    title: str
    game: str
    controls: tuple[str, ...]
    rule: Callable[[Params], str]
    sides: tuple[str, str]
    player: Callable[[Params, bool], Player]
    measure: str
    weights: Callable[[Params], Mapping[int, int]]
    exact: Callable[[Params, bool], float] | None = None
    usual_rows: int | None = None


def _bet(shooter: Shooter) -> Player:
    def play(random: Random) -> Played:
        shots = shooter.play(random)
        moves = [
            (MAKES if made else MISSES, shots[:taken].count(made))
            for taken, made in enumerate(shots, 1)
        ]
        return Played(moves, moves[-1][0])

    return play


def _streaky(params: Params, on: bool) -> Shooter:
    return at_equal_skill(params["p"], params["streak"] if on else 0)


def _streak_rule(params: Params) -> str:
    p, hot, cold, _ = _streaky(params, True)
    return (
        f"You need two makes in three shots. With streaks you make {percent(hot, 0)} after a make "
        f"and {percent(cold, 0)} after a miss, which is still {share(p)} of all your shots."
    )


def _nervous(params: Params, on: bool) -> Shooter:
    return Shooter(params["p"], params["p"], params["p"], params["nerves"] if on else 0)


def _nerves_rule(params: Params) -> str:
    third = percent(_nervous(params, True).next_chance([True, False]), 0)
    return (
        f"You need two makes in three shots, and you make {share(params['p'])}. With nerves of "
        f"{points(params['nerves'], 0)}, you make {third} of deciding third shots."
    )


def _group(chances: list[float], letters: int, *, let_off: bool = False) -> Player:
    def play(random: Random) -> Played:
        takers, winner = group_game(chances, letters, random, let_off=let_off)
        held, moves = [0] * len(chances), []
        for player in takers:
            held[player] += 1
            moves.append((player, held[player]))
        return Played(moves, winner)

    return play


def _more_players(params: Params, on: bool) -> Player:
    return _group(params["shooters"] if on else params["shooters"][:2], params["letters"])


def _doubles(params: Params, on: bool) -> Player:
    def play(random: Random) -> Played:
        moves = race_with_doubles(params["board"], params["double"] if on else 1, random)
        return Played(moves, moves[-1][0])

    return play


def double_words(steps: int) -> str:
    """What a double does."""
    if steps == 0:
        return "no move"
    return counted(abs(steps), "step") + (" back" if steps < 0 else " on")


CHANGES = {
    "streak": Change(
        "Streaks",
        "bet",
        ("p", "streak"),
        _streak_rule,
        ("Steady", "Streaky"),
        lambda params, on: _bet(_streaky(params, on)),
        "your chance of winning",
        lambda _: {MAKES: 1},
        lambda params, on: _streaky(params, on).win,
    ),
    "nerves": Change(
        "Nerves",
        "bet",
        ("p", "nerves"),
        _nerves_rule,
        ("Calm", "Nervous"),
        lambda params, on: _bet(_nervous(params, on)),
        "your chance of winning",
        lambda _: {MAKES: 1},
        lambda params, on: _nervous(params, on).win,
    ),
    "group": Change(
        "More players",
        "group",
        ("shooters", "letters"),
        lambda _: "In HORSE, the rest join the first two players. After a make, all must match it.",
        ("The first two", "Everybody"),
        _more_players,
        "player 1’s lead over player 2",
        lambda _: {0: 1, 1: -1},
        usual_rows=2,
    ),
    "let_off": Change(
        "Let the rest off",
        "group",
        ("shooters", "letters"),
        lambda _: (
            "In HORSE for a group, once one player fails to match a shot, the rest are let off."
        ),
        ("All must shoot", "The rest let off"),
        lambda params, on: _group(params["shooters"], params["letters"], let_off=on),
        "the last player’s chance of winning",
        lambda params: {len(params["shooters"]) - 1: 1},
    ),
    "double": Change(
        "Doubles",
        "derby",
        ("double", "board"),
        lambda params: (
            "In a derby with no scratches, each roll moves its horse one step on. With the change, "
            f"a double such as 3 and 3 means {double_words(params['double'])}. Only even horses "
            "come up as doubles, and 2 and 12 come up in no other way."
        ),
        ("Usual rule", "With doubles"),
        _doubles,
        "the chance that horse 2 or 12 wins",
        lambda _: {HORSES[0]: 1, HORSES[-1]: 1},
    ),
}
