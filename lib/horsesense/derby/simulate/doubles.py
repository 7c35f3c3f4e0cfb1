"""A race in which a double is worth other than one step. This needs no NumPy."""

from collections.abc import Sequence
from random import Random

from horsesense.derby.rules import DIE, HORSES


def race_with_doubles(board: Sequence[int], double: int, random: Random) -> list[tuple[int, int]]:
    """Each roll's horse, and the steps that it has then made. The last one wins.

    Nobody is scratched. If `double` is below zero, a horse can go back behind its start. The race
    still ends, since no odd horse is ever rolled as a double.
    """
    lanes = dict(zip(HORSES, board, strict=True))
    made = dict.fromkeys(HORSES, 0)
    moves = []
    while True:
        a, b = random.choice(DIE), random.choice(DIE)
        horse = a + b
        made[horse] += double if a == b else 1
        moves.append((horse, made[horse]))
        if made[horse] >= lanes[horse]:
            return moves
