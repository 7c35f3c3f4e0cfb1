"""HORSE for a group who all use one shot. This needs no NumPy."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple


class GroupGame(NamedTuple):
    """Who took each letter, and who was left. A player is their place in the order, from 0."""

    takers: list[int]
    winner: int


def group_game(
    chances: Sequence[float], letters: int, random: Random, *, let_off: bool = False
) -> GroupGame:
    """After a make, each other player tries the shot. With `let_off`, that ends at the first miss.

    Every call draws luck for every player, so two games from one seed differ only by their rules.
    """
    queue = list(range(len(chances)))  # those who are still in, with the caller first
    held = [0] * len(chances)
    takers = []
    while len(queue) > 1:
        makes = [random.random() < chance for chance in chances]
        if not makes[queue[0]]:
            queue.append(queue.pop(0))
            continue
        missed = [player for player in queue[1:] if not makes[player]]
        if let_off:
            missed = missed[:1]
        for player in missed:
            takers.append(player)
            held[player] += 1
            if held[player] == letters:
                queue.remove(player)
    return GroupGame(takers, queue[0])
