"""Many races at once, a throw at a time.

Arrays have a row for each horse and a column for each race. Everything in the inner loop is a
byte, which lets the processor work on dozens of races in one step.

Three habits keep it so. A mask of truth values is viewed as bytes of 0 and 1, which copies nothing,
and is then added or multiplied in place of an ``if``. Bytes wrap round, so 0 - 1 is 255. And throws
are tallied for a sweep at a time, which is short enough that no tally overflows.

Large results are written over arrays that are done with, since fresh memory costs more than the
arithmetic does.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from horsesense._core.sampling import random_bytes
from horsesense.derby.rules import HORSES, MAX_FEE, Race

# Throws between clearing finished races out of the arrays. A sweep's fees must fit in a byte.
_SWEEP = 255 // MAX_FEE
_NEVER = 255  # the steps left to a scratched horse: more than one sweep can make
# Clearing out costs more than carrying a few finished races, so it waits for this share to be left.
_CLEAR_BELOW = 0.8
_NUMBERS = np.array(HORSES, np.uint8)[:, None]
_Bytes = NDArray[np.uint8]
_Mask = NDArray[np.bool_]


class Thrower:
    """Picks one of some equally likely outcomes with a random byte.

    Each outcome owns as many of the byte's values as the others. The few values left over are a
    cocked die: no throw at all.
    """

    def __init__(self, outcomes: NDArray[np.int64]) -> None:
        ways = np.bincount(outcomes)[2:]  # of horses 2 to 12
        widths = ways[:, None] * (255 // outcomes.size)
        self.widths = widths.astype(np.uint8)
        self.starts = (widths.cumsum(axis=0) - widths).astype(np.uint8)

    def __call__(self, luck: _Bytes, throwing: _Mask, out: _Bytes | None = None) -> _Mask:
        """Which horse comes up in each race: none if it is not throwing, or the die is cocked."""
        idle = throwing.view(np.uint8) - 1  # 0 where a race is throwing, and 255 where it is not
        luck = luck | idle  # no horse owns 255
        # This is start <= luck < start + width in one comparison: below its start, the
        # difference wraps round to more than any width.
        past_start = np.subtract(luck, self.starts, out=out)
        thrown: _Mask = past_start.view(bool)
        np.less(past_start, self.widths, out=thrown)
        return thrown


DICE = Thrower(np.add.outer(np.arange(1, 7), np.arange(1, 7)).ravel())
_CARDS = Thrower(np.array(HORSES))


class Finishes(NamedTuple):
    """Finished races. Money is in bases, and counts from the position that they started at."""

    winner: _Bytes
    rolls: NDArray[np.uint16]
    fees: _Bytes  # by horse and race
    by_seat: NDArray[np.uint32]  # what the dice cost, by seat from the lead, and race


class _Purse:
    """What each seat has paid for its throws, as the dice go round."""

    def __init__(self, seats: int, size: int, turn: int) -> None:
        self.paid = np.zeros((seats, size), np.uint32)
        self.holder = np.full(size, turn % seats, np.uint8)  # the seat that has the dice
        self._seats = np.arange(seats, dtype=np.uint8)[:, None]
        self._owed = np.zeros((seats, size), np.uint8)

    def charge(self, thrown: _Mask, fees: _Bytes) -> None:
        """Note a throw, and pass the dice if there was one. A sweep of these may be owed."""
        fee = (thrown.view(np.uint8) * fees).max(axis=0)
        self._owed += (self.holder == self._seats).view(np.uint8) * fee
        self.holder += thrown.any(axis=0).view(np.uint8)
        self.holder *= (self.holder < len(self._seats)).view(np.uint8)  # round to the first seat

    def collect(self) -> None:
        """Move what is owed, which is kept in bytes, to what is paid."""
        self.paid += self._owed
        self._owed[:] = 0

    def keep(self, columns: NDArray[np.intp]) -> None:
        """Forget all races but these."""
        self.paid = self.paid.take(columns, axis=1)
        self.holder = self.holder[columns]
        self._owed = np.zeros(self.paid.shape, np.uint8)


def _scratch(
    race: Race, size: int, purse: _Purse, generator: np.random.Generator
) -> tuple[_Mask, _Bytes]:
    """Finish the scratching: which horses are still in, and the fees of the others."""
    rules = race.rules
    throw = DICE if rules.scratch_by == "dice" else _CARDS
    runs = np.ones((len(HORSES), size), bool)
    fees = np.zeros((len(HORSES), size), np.uint8)
    for horse, fee in race.fees.items():
        runs[horse - 2] = False
        fees[horse - 2] = fee
    count = np.full(size, len(race.fees), np.uint8)  # of the scratches so far
    room = np.empty_like(fees)
    while (throwing := count < len(rules.fees)).any():
        thrown = throw(random_bytes(generator, size), throwing, room)
        if rules.charges_repeats:
            purse.charge(thrown, fees)
            purse.collect()
        thrown &= runs  # which leaves out a repeat
        runs ^= thrown
        # The fee that is next in each race: the sum has one term that is not 0.
        next_fee = sum((count == k).view(np.uint8) * fee for k, fee in enumerate(rules.fees))
        count += thrown.any(axis=0).view(np.uint8)
        fees += np.multiply(thrown.view(np.uint8), next_fee, out=room)
    return runs, fees


def _hand_over_dice(race: Race, purse: _Purse, seats: int) -> None:
    """After the scratching, give the dice to whoever makes the race's next roll."""
    rules = race.rules
    if rules.race_starts == "lead":
        purse.holder[:] = len(race.rolls) % seats
    elif rules.charges_repeats:  # the purse has followed the dice
        purse.holder[:] = (purse.holder + len(race.rolls) % seats) % seats
    else:
        purse.holder[:] = (len(rules.fees) + len(race.rolls)) % seats


def play(race: Race, size: int, generator: np.random.Generator, seats: int = 1) -> Finishes:
    """Play `size` races from one position, with the dice going round so many seats."""
    purse = _Purse(seats, size, len(race.scratches))
    runs, fees = _scratch(race, size, purse, generator)
    _hand_over_dice(race, purse, seats)
    winners = np.full(size, race.winner or 0, np.uint8)
    ends = Finishes(winners, np.zeros(size, np.uint16), fees, purse.paid.copy())
    if race.winner:
        return ends
    lanes = np.array([[race.steps_left.get(horse, 0)] for horse in HORSES], np.uint8)
    left = runs.view(np.uint8)
    left -= 1  # _NEVER for a scratched horse, and 0 for the others
    left |= lanes
    racing = _Racing(left, fees, purse)
    while racing.places.size:
        racing.sweep(generator)
        if racing.running.mean() < _CLEAR_BELOW:
            racing.write_to(ends)
            racing.clear_out()
    return ends


class _Racing:
    """The races that are under way, and those that have finished since the last clearing out."""

    def __init__(self, left: _Bytes, fees: _Bytes, purse: _Purse) -> None:
        size = left.shape[1]
        self.left = left  # each horse's steps to go
        self.fees = fees
        self.purse = purse
        self.places = np.arange(size)  # where each race belongs among all that are played
        self.rolls = np.zeros(size, np.uint16)
        self.running = np.ones(size, bool)
        self._memory = np.empty((2, left.size), np.uint8)

    def sweep(self, generator: np.random.Generator) -> None:
        """Throw the dice `_SWEEP` times in each race, or until one of its horses is home."""
        left, fees, purse = self.left, self.fees, self.purse
        has_one_seat = len(purse.paid) == 1
        before, room = self._memory[:, : left.size].reshape(2, *left.shape)
        before[:] = left
        for luck in random_bytes(generator, _SWEEP * self.places.size).reshape(_SWEEP, -1):
            thrown = DICE(luck, self.running, room)
            left -= thrown.view(np.uint8)
            self.running = left.min(axis=0) > 0
            if not has_one_seat:
                purse.charge(thrown, fees)
        hits = np.subtract(before, left, out=room)
        self.rolls += hits.sum(axis=0, dtype=np.uint8)
        scratched = np.equal(before, _NEVER, out=before.view(bool)).view(np.uint8)
        left += np.multiply(hits, scratched, out=scratched)  # a scratched horse stays put
        if has_one_seat:  # it pays for every throw, so they can be added up all at once
            purse.paid += np.multiply(hits, fees, out=hits).sum(axis=0, dtype=np.uint8)
        else:
            purse.collect()

    def write_to(self, ends: Finishes) -> None:
        """Record every race. One that is still running is written again later."""
        is_home = (self.left == 0).view(np.uint8)
        ends.winner[self.places] = (is_home * _NUMBERS).max(axis=0)
        ends.rolls[self.places] = self.rolls
        for recorded, paid in zip(ends.by_seat, self.purse.paid, strict=True):
            recorded[self.places] = paid

    def clear_out(self) -> None:
        """Drop the races that have finished."""
        kept = np.flatnonzero(self.running)
        self.left = self.left.take(kept, axis=1)
        self.fees = self.fees.take(kept, axis=1)
        self.purse.keep(kept)
        self.places = self.places[kept]
        self.rolls = self.rolls[kept]
        self.running = np.ones(kept.size, bool)
