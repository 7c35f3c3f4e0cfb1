"""A race: its scratches, its rolls, and what follows from them."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random

from horsesense._core.checks import InputError, of_kind
from horsesense._core.frozen import settle
from horsesense._core.randomness import Seed, plain_generator
from horsesense._core.words import commas, counted
from horsesense.derby.rules.dice import HORSES, horses, parse_rolls, roll
from horsesense.derby.rules.house import Rules, as_rules

MAX_ROLLS = 5000  # on the longest board, a race takes a few hundred
_USUAL_RULES = Rules()


@dataclass(frozen=True)
class Race:
    """A race at any moment, from before the first scratch to the finish.

    Attributes
    ----------
    scratches : tuple of int
        The horses scratched so far, in order. Under the repeat fee, the repeats too.
    rolls : tuple of int
        The rolls of the race so far. Both may be text, as in ``"7, 3+4, 10"``, or None.
    rules : Rules

    Examples
    --------
    >>> race = Race(scratches=(7, 3, 10, 9)).after(7, 4, 6, 7, 10)
    >>> race.kitty, race.steps_left[4], race.winner
    (11.25, 7, None)
    """

    scratches: tuple[int, ...] = ()
    rolls: tuple[int, ...] = ()
    rules: Rules = _USUAL_RULES

    def __post_init__(self) -> None:
        if isinstance(self.scratches, Rules) or isinstance(self.rolls, Rules):
            raise InputError("the scratches and rolls come first; pass derby.Race(rules=rules)")
        settle(self, rules=as_rules(self.rules))
        rolls = parse_rolls(self.rolls)
        if len(rolls) > MAX_ROLLS:
            raise InputError(f"a race has at most {MAX_ROLLS:,} rolls, not {len(rolls):,}")
        settle(self, scratches=horses(self.scratches, "a scratch"), rolls=rolls)
        self._check_scratches()
        self._check_rolls()

    def _check_scratches(self) -> None:
        wanted = len(self.rules.fees)
        seen: set[int] = set()
        for horse in self.scratches:
            if horse in seen and not self.rules.charges_repeats:
                raise InputError(f"horse {horse} is scratched twice")
            if len(seen) == wanted:
                raise InputError(
                    f"the rules call for {counted(wanted, 'scratch', 'scratches')}, "
                    f"so {horse} is one too many"
                )
            seen.add(horse)

    def _check_rolls(self) -> None:
        if self.rolls and not self.started:
            wanted = counted(len(self.rules.fees), "horse is", "horses are")
            so_far = len(self._fees)
            raise InputError(
                f"the race cannot start before {wanted} scratched; "
                f"there {'is' if so_far == 1 else 'are'} {so_far}"
            )
        finish = finishing_roll(self, self.rolls)
        if finish < len(self.rolls):
            raise InputError(
                f"roll {finish + 1} ({self.rolls[finish]}) comes after the finish: "
                f"horse {self.rolls[finish - 1]} won on roll {finish}"
            )

    @cached_property
    def _fees(self) -> dict[int, int]:
        without_repeats = dict.fromkeys(self.scratches)
        return dict(zip(without_repeats, self.rules.fees, strict=False))

    @cached_property
    def _steps_left(self) -> dict[int, int]:
        made = Counter(self.rolls)
        lanes = zip(HORSES, self.rules.board, strict=True)
        return {horse: steps - made[horse] for horse, steps in lanes if horse not in self._fees}

    @property
    def fees(self) -> dict[int, int]:
        """The horses scratched so far, in order, each with its fee as a multiple of the base."""
        return self._fees.copy()

    @property
    def roll_costs(self) -> dict[int, float]:
        """What it costs to roll each horse that is scratched so far, in dollars."""
        return {horse: fee * self.rules.base for horse, fee in self._fees.items()}

    @property
    def steps_left(self) -> dict[int, int]:
        """How far each horse that is not scratched has to go."""
        return self._steps_left.copy()

    @property
    def started(self) -> bool:
        """Whether the scratching is over."""
        return len(self._fees) == len(self.rules.fees)

    @property
    def winner(self) -> int | None:
        """The horse that has finished, if one has."""
        if self.rolls and self._steps_left.get(self.rolls[-1]) == 0:
            return self.rolls[-1]
        return None

    @property
    def kitty(self) -> float:
        """What is in the kitty now, in dollars, if every card is held; see `Game.kitty`."""
        fees = self._fees
        for_cards = self.rules.copies * sum(fees.values())
        every_throw = sum(fees.get(horse, 0) for horse in self.scratches + self.rolls)
        for_throws = every_throw - sum(fees.values())  # the throw that scratches a horse is free
        return (for_cards + for_throws) * self.rules.cents / 100

    def after(self, *totals: int) -> "Race":
        """The race after more throws, which are scratches until the scratching is over."""
        race = self
        rest = list(totals)
        while rest and not race.started:
            race = replace(race, scratches=(*race.scratches, rest.pop(0)))
        return replace(race, rolls=(*race.rolls, *rest)) if rest else race

    def accepts(self, total: int) -> bool:
        """Whether this throw can come next."""
        if self.started:
            return self.winner is None
        return total not in self.fees or self.rules.charges_repeats

    def play(self, rng: Seed = None, *, to_finish: bool = False) -> "Race":
        """The race after one more throw of the dice, or draw of a card; or else at its finish.

        Examples
        --------
        >>> finished = Race().play(rng=1, to_finish=True)
        >>> finished.rolls[-1] == finished.winner
        True
        """
        random = plain_generator(rng)
        if self.winner:
            return self if to_finish else self.after(roll(random))  # which is refused
        scratches, fees = self._scratch(random, to_finish)
        left = {horse: steps for horse, steps in self._steps_left.items() if horse not in fees}
        rolls = self.rolls
        if to_finish or self.started:
            rolls += _run(left, random, to_finish)
        # Checking these throws again would take many times as long as making them.
        race = object.__new__(Race)
        vars(race).update(
            scratches=scratches, rolls=rolls, rules=self.rules, _fees=fees, _steps_left=left
        )
        return race

    def _scratch(self, random: Random, to_end: bool) -> tuple[tuple[int, ...], dict[int, int]]:
        """The scratches and their fees after the next that is due, or after all that are due."""
        rules = self.rules
        scratches, fees = self.scratches, self.fees
        while len(fees) < len(rules.fees):
            horse = roll(random) if rules.scratch_by == "dice" else random.choice(HORSES)
            if horse in fees and not rules.charges_repeats:
                continue
            scratches += (horse,)
            fees.setdefault(horse, rules.fees[len(fees)])
            if not to_end:
                break
        return scratches, fees

    def history(self) -> list["Race"]:
        """The race before its first roll, and after each."""
        return [replace(self, rolls=self.rolls[:n]) for n in range(len(self.rolls) + 1)]


def as_race(race: object) -> Race:
    """An argument that must be a race. None stands for the article's, before it has begun."""
    if race is None:
        return Race()
    how = "rules=rules" if isinstance(race, Rules) else "scratches, rolls, rules"
    return of_kind(race, Race, "race", f"derby.Race({how})")


def _run(left: dict[int, int], random: Random, to_finish: bool) -> tuple[int, ...]:
    """Roll once, or until a horse is home, and take each step off what that horse has `left`."""
    rolls = []
    while True:
        horse = roll(random)
        rolls.append(horse)
        if horse in left:
            left[horse] -= 1
            if left[horse] == 0:
                break
        if not to_finish:
            break
    return tuple(rolls)


def finishing_roll(race: Race, rolls: tuple[int, ...]) -> int:
    """How many of these rolls, from the start, it takes to finish; all of them if none does."""
    left = dict(zip(HORSES, race.rules.board, strict=True))
    for count, horse in enumerate(rolls, 1):
        left[horse] -= 1
        if left[horse] == 0 and horse not in race.fees:
            return count
    return len(rolls)


def check_scratched(race: Race) -> Race:
    """Refuse a list of scratches that stops halfway, which may mean a rule left unsaid."""
    if race.scratches and not race.started:
        raise InputError(
            f"the rules call for {len(race.rules.fees)} scratches, but {len(race.fees)} "
            f"{'is' if len(race.fees) == 1 else 'are'} given: {commas(race.scratches)}; "
            "for fewer scratches, give fewer fees"
        )
    return race
