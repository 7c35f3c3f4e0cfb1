"""How many rolls a horse needs with nobody to beat: the negative binomial distribution."""

import math
from typing import NamedTuple

from horsesense.derby.rules import WAYS


class Alone(NamedTuple):
    """A horse by itself in a lane of so many steps."""

    horse: int
    steps: int

    @property
    def hit(self) -> float:
        """The chance that a roll moves it."""
        return WAYS[self.horse] / 36

    @property
    def mean(self) -> float:
        """The mean number of rolls to its finish."""
        return 36 * self.steps / WAYS[self.horse]

    @property
    def deviation(self) -> float:
        """The standard deviation of that number."""
        return math.sqrt(self.steps * (1 - self.hit)) / self.hit

    def chance(self, rolls: int) -> float:
        """The chance that it finishes on just this roll."""
        if rolls < self.steps:
            return 0.0
        orders = math.comb(rolls - 1, self.steps - 1)
        return orders * self.hit**self.steps * (1 - self.hit) ** (rolls - self.steps)
