"""The rules of a best-of game."""

from dataclasses import dataclass

from horsesense._core.checks import InputError, chance, whole
from horsesense._core.frozen import settle
from horsesense._core.randomness import Seed, plain_generator

LONGEST_GAME = 10_001


@dataclass(frozen=True)
class BestOf:
    """A game won by making at least `need` out `of` so many shots.

    Examples
    --------
    >>> print(BestOf(2, 3), "or", BestOf(1, 1))
    2 of 3 or one shot
    """

    need: int = 2
    of: int = 3

    def __post_init__(self) -> None:
        if isinstance(self.need, BestOf):
            raise InputError("need must be a number, not a game; pass game.need, game.of")
        settle(
            self,
            of=whole(self.of, "of", 1, LONGEST_GAME),
            need=whole(self.need, "need", 1, LONGEST_GAME),
        )
        if self.need > self.of:
            raise InputError(f"need is {self.need:,}, but of is only {self.of:,}: nobody can win")

    def __str__(self) -> str:
        return "one shot" if self.of == 1 else f"{self.need:,} of {self.of:,}"

    def play(self, p: float, rng: Seed = None) -> list[bool]:
        """Take each shot with chance `p`, and return which went in."""
        p = chance(p, "p")
        random = plain_generator(rng)
        return [random.random() < p for _ in range(self.of)]

    def won(self, shots: list[bool]) -> bool:
        """Whether these makes and misses win the game."""
        return sum(shots) >= self.need
