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

    @classmethod
    def won_by_last_move(cls, moves: list[tuple[int, int]]) -> "Played":
        """A game that ends as soon as one row is full."""
        last_row, _ = moves[-1]
        return cls(moves, last_row)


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
    rule
        The game and the change, in words.
    sides
        Short names for the game without the change, and with it.
    player
        Gives a function that plays one game.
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
        return Played.won_by_last_move(moves)

    return play


def _streaky(params: Params, on: bool) -> Shooter:
    return at_equal_skill(params["p"], params["streak"] if on else 0)


def _streak_rule(params: Params) -> str:
    shooter = _streaky(params, on=True)
    hot = percent(shooter.hot, 0)
    cold = percent(shooter.cold, 0)
    return (
        f"You need two makes in three shots. With streaks you make {hot} after a make "
        f"and {cold} after a miss, which is still {share(shooter.p)} of all your shots."
    )


def _nervous(params: Params, on: bool) -> Shooter:
    return Shooter(params["p"], params["p"], params["p"], params["nerves"] if on else 0)


def _nerves_rule(params: Params) -> str:
    third = percent(_nervous(params, on=True).next_chance([True, False]), 0)
    return (
        f"You need two makes in three shots, and you make {share(params['p'])}. With nerves of "
        f"{points(params['nerves'], 0)}, you make {third} of deciding third shots."
    )


def _group(chances: list[float], letters: int, *, let_off: bool = False) -> Player:
    def play(random: Random) -> Played:
        takers, winner = group_game(chances, letters, random, let_off=let_off)
        held = [0] * len(chances)
        moves = []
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
        return Played.won_by_last_move(moves)

    return play


def double_words(steps: int) -> str:
    """What a double does."""
    if steps == 0:
        return "no move"
    direction = "back" if steps < 0 else "on"
    return f"{counted(abs(steps), 'step')} {direction}"


CHANGES = {
    "streak": Change(
        title="Streaks",
        game="bet",
        controls=("p", "streak"),
        rule=_streak_rule,
        sides=("Steady", "Streaky"),
        player=lambda params, on: _bet(_streaky(params, on)),
        measure="your chance of winning",
        weights=lambda _: {MAKES: 1},
        exact=lambda params, on: _streaky(params, on).win,
    ),
    "nerves": Change(
        title="Nerves",
        game="bet",
        controls=("p", "nerves"),
        rule=_nerves_rule,
        sides=("Calm", "Nervous"),
        player=lambda params, on: _bet(_nervous(params, on)),
        measure="your chance of winning",
        weights=lambda _: {MAKES: 1},
        exact=lambda params, on: _nervous(params, on).win,
    ),
    "group": Change(
        title="More players",
        game="group",
        controls=("shooters", "letters"),
        rule=lambda _: (
            "In HORSE, the rest join the first two players. After a make, all must match it."
        ),
        sides=("The first two", "Everybody"),
        player=_more_players,
        measure="player 1’s lead over player 2",
        weights=lambda _: {0: 1, 1: -1},
        usual_rows=2,
    ),
    "let_off": Change(
        title="Let the rest off",
        game="group",
        controls=("shooters", "letters"),
        rule=lambda _: (
            "In HORSE for a group, once one player fails to match a shot, the rest are let off."
        ),
        sides=("All must shoot", "The rest let off"),
        player=lambda params, on: _group(params["shooters"], params["letters"], let_off=on),
        measure="the last player’s chance of winning",
        weights=lambda params: {len(params["shooters"]) - 1: 1},
    ),
    "double": Change(
        title="Doubles",
        game="derby",
        controls=("double", "board"),
        rule=lambda params: (
            "In a derby with no scratches, each roll moves its horse one step on. With the change, "
            f"a double such as 3 and 3 means {double_words(params['double'])}. Only even horses "
            "come up as doubles, and 2 and 12 come up in no other way."
        ),
        sides=("Usual rule", "With doubles"),
        player=_doubles,
        measure="the chance that horse 2 or 12 wins",
        weights=lambda _: {HORSES[0]: 1, HORSES[-1]: 1},
    ),
}
