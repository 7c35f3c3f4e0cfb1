"""The rules of the derby."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random

from horsesense._core.checks import (
    InputError,
    flag,
    items,
    label,
    nearest,
    number,
    of_kind,
    one_of,
    refusal,
    several,
    whole,
)
from horsesense._core.frozen import FrozenDict, settle
from horsesense._core.randomness import Seed, plain_generator
from horsesense._core.words import commas, counted

#: The horses, 2 to 12.
HORSES = tuple(range(2, 13))
#: In how many of their 36 ways two dice make each horse's number.
WAYS = FrozenDict({horse: 6 - abs(horse - 7) for horse in HORSES})
#: Some boards by name, as the steps for horses 2 to 7; the other lanes mirror them.
BOARDS = FrozenDict(
    {
        "standard": (3, 6, 8, 11, 14, 16),
        "long-seven": (3, 6, 8, 11, 14, 17),
        "proportional": (3, 6, 9, 12, 15, 18),
        "by-twos": (4, 6, 8, 10, 12, 14),
        "sprint": (2, 3, 4, 5, 6, 7),
        "short": (3, 4, 5, 6, 7, 8),
    }
)
PAIRED = (2, 12, 3, 11, 4, 10, 5, 9, 6, 8, 7)  # the horses, in the order of the article's kitties
FEES = (1, 2, 3, 4)
MAX_STEPS = 60
MAX_ROLLS = 5000  # on the longest board, a race takes a few hundred
MAX_FEE = 20
MAX_BASE = 1000
DIE = (1, 2, 3, 4, 5, 6)
_FACES = {"J": 11, "JACK": 11, "Q": 12, "QUEEN": 12, "T": 10}


def _lanes(board: object) -> tuple[int, ...]:
    if isinstance(board, str) and board.strip()[:1].isalpha():
        if board.strip().lower() not in BOARDS:
            raise InputError(f"there is no board called {board!r}; {nearest(board, BOARDS)}")
        board = BOARDS[board.strip().lower()]
    elif isinstance(board, str):
        board = re.sub(r"(?<=\d)(?:[-–]| [-–] )(?=\d)", " ", board)
    steps = tuple(whole(lane, "a lane's steps", 1, MAX_STEPS) for lane in items(board))
    if len(steps) not in (6, 11):
        raise InputError(
            f"a board needs 11 lanes, or 6 that are mirrored, not {len(steps)}: {commas(steps)}"
        )
    return steps if len(steps) == 11 else steps + steps[-2::-1]


def _base(value: object) -> float:
    bare = value.strip().removeprefix("$") if isinstance(value, str) else value
    base = number(bare, "base", 0, MAX_BASE)
    if abs(100 * base - round(100 * base)) > 1e-6:
        raise refusal("base", "dollars and whole cents", value)
    return round(base, 2)


def horses(values: object, name: str) -> tuple[int, ...]:
    """A valid list of totals of two dice."""
    return tuple(whole(value, name, 2, 12) for value in items(values))


def parse_rolls(value: object) -> tuple[int, ...]:
    """Rolls from a list, or from text in which a roll may be written as its dice: ``3+4``."""
    text = re.sub(r"\s*([+=])\s*", r"\1", value) if isinstance(value, str) else value
    return tuple(map(_roll, items(text)))


def _roll(entry: object) -> int:
    if isinstance(entry, str) and (dice := re.fullmatch(r"(\d+)\+(\d+)(?:=(\d+))?\.?", entry)):
        total = sum(whole(die, f"each die of {entry}", 1, 6) for die in dice.groups()[:2])
        if dice[3] not in (None, str(total)):
            raise InputError(f"{entry} does not add up")
        return total
    return whole(entry, "a roll", 2, 12)


def roll(random: Random) -> int:
    """The total of two dice."""
    return random.choice(DIE) + random.choice(DIE)


@dataclass(frozen=True)
class Rules:
    """The board, the stakes and the house rules. The defaults are the article's game.

    Attributes
    ----------
    board : tuple of int
        The steps of horses 2 to 12. It may be given as six, which are mirrored, or by a name
        from `BOARDS`.
    base : float
        The unit of all fees, in dollars and whole cents.
    fees : tuple of int
        Each scratch's fee as a multiple of the base. There are as many scratches as fees, 0 to 4.
    scratch_by : str
        ``"dice"``, or ``"cards"``, which makes every horse equally likely to be scratched.
    repeat_fee : bool
        Whether rolling a scratched horse costs its fee even while scratching. It has no effect
        when scratching by cards.
    decks : int
        1 or 2.
    race_starts : str
        Who makes the race's first roll: the ``"lead"``, or the ``"next"`` player after the one who
        made the last scratch.
    leftovers : str
        Whether the cards that do not go round evenly are ``"dealt"``, or set ``"aside"``, where
        they pay nothing and win nothing.

    Examples
    --------
    >>> Rules(board="sprint", base=0.10).board
    (2, 3, 4, 5, 6, 7, 6, 5, 4, 3, 2)
    """

    board: tuple[int, ...] = BOARDS["standard"]
    base: float = 0.25
    fees: tuple[int, ...] = FEES
    scratch_by: str = "dice"
    repeat_fee: bool = False
    decks: int = 1
    race_starts: str = "lead"
    leftovers: str = "dealt"

    def __post_init__(self) -> None:
        settle(
            self,
            board=_lanes(self.board),
            base=_base(self.base),
            fees=tuple(whole(fee, "a fee, in bases,", 0, MAX_FEE) for fee in items(self.fees)),
            scratch_by=one_of(self.scratch_by, "scratch_by", ("dice", "cards")),
            repeat_fee=flag(self.repeat_fee, "repeat_fee"),
            decks=whole(self.decks, "decks", 1, 2),
            race_starts=one_of(self.race_starts, "race_starts", ("lead", "next")),
            leftovers=one_of(self.leftovers, "leftovers", ("dealt", "aside")),
        )
        if len(self.fees) > len(FEES):
            raise InputError(f"there are at most 4 scratches, but {len(self.fees)} fees are given")

    @property
    def cents(self) -> int:
        """The base in cents."""
        return round(100 * self.base)

    @property
    def copies(self) -> int:
        """How many cards there are of each horse."""
        return 4 * self.decks

    @property
    def charges_repeats(self) -> bool:
        """Whether a repeat can be rolled while scratching, and has to be paid for."""
        return self.repeat_fee and self.scratch_by == "dice"

    @property
    def opening_kitty(self) -> float:
        """What the cards of the scratched horses put in if they are all held, in dollars."""
        return self.copies * sum(self.fees) * self.cents / 100

    def cards_aside(self, players: int | None) -> int:
        """How many cards nobody holds after a deal to so many players; without players, none.

        Examples
        --------
        >>> Rules(leftovers="aside").cards_aside(6), Rules().cards_aside(6)
        (2, 0)
        """
        if players is None:
            return 0
        cards = len(HORSES) * self.copies
        leftovers = cards % whole(players, "players", 2, cards)
        return leftovers if self.leftovers == "aside" else 0


def as_rules(rules: object) -> Rules:
    """An argument that must be the rules. None stands for the article's."""
    if rules is None:
        return Rules()
    how = "race.rules" if isinstance(rules, Race) else 'derby.Rules(board="sprint"), or the like'
    return of_kind(rules, Rules, "rules", how)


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
    rules: Rules = Rules()

    def __post_init__(self) -> None:
        if isinstance(self.scratches, Rules) or isinstance(self.rolls, Rules):
            raise InputError("the scratches and rolls come first; pass derby.Race(rules=rules)")
        settle(self, rules=as_rules(self.rules))
        if len(rolls := parse_rolls(self.rolls)) > MAX_ROLLS:
            raise InputError(f"a race has at most {MAX_ROLLS:,} rolls, not {len(rolls):,}")
        settle(self, scratches=horses(self.scratches, "a scratch"), rolls=rolls)
        wanted, seen = len(self.rules.fees), set[int]()
        for horse in self.scratches:
            if horse in seen and not self.rules.charges_repeats:
                raise InputError(f"horse {horse} is scratched twice")
            if len(seen) == wanted:
                raise InputError(
                    f"the rules call for {counted(wanted, 'scratch', 'scratches')}, "
                    f"so {horse} is one too many"
                )
            seen.add(horse)
        if self.rolls and not self.started:
            raise InputError(
                f"the race cannot start before {counted(wanted, 'horse is', 'horses are')} "
                f"scratched; there {'is' if len(seen) == 1 else 'are'} {len(seen)}"
            )
        if (finish := finishing_roll(self, self.rolls)) < len(self.rolls):
            raise InputError(
                f"roll {finish + 1} ({self.rolls[finish]}) comes after the finish: "
                f"horse {self.rolls[finish - 1]} won on roll {finish}"
            )

    @cached_property
    def _fees(self) -> dict[int, int]:
        return dict(zip(dict.fromkeys(self.scratches), self.rules.fees, strict=False))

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
        return self.rolls[-1] if self.rolls and self._steps_left.get(self.rolls[-1]) == 0 else None

    @property
    def kitty(self) -> float:
        """What is in the kitty now, in dollars, if every card is held; see `Game.kitty`."""
        # Each scratch is paid for by its cards; its first roll is free, and any other is not.
        rolled = sum(self._fees.get(horse, 0) for horse in self.scratches + self.rolls)
        bases = (self.rules.copies - 1) * sum(self.fees.values()) + rolled
        return bases * self.rules.cents / 100

    def after(self, *totals: int) -> "Race":
        """The race after more throws, which are scratches until the scratching is over."""
        race, rest = self, list(totals)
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
        """The scratches and their fees after one more, if one is due; or after all that are."""
        scratches, fees, rules = self.scratches, self.fees, self.rules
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
        if not left[horse] and horse not in race.fees:
            return count
    return len(rolls)


def hand_of(cards: object) -> tuple[int, ...]:
    """A valid hand, in order."""
    named = [_FACES.get(str(card).upper(), card) for card in items(cards)]
    return tuple(sorted(horses(named, "a card other than J or Q")))


@dataclass(frozen=True)
class Table:
    """The players in the order that the dice go round, and their cards.

    Attributes
    ----------
    players : tuple of str
    hands : tuple of tuple of int
        Each player's cards, by horse; a jack (11) may be given as J and a queen (12) as Q.
    lead : int
        The index of the player who is dealt to first and rolls first.
    """

    players: tuple[str, ...]
    hands: tuple[tuple[int, ...], ...] = ()
    lead: int = 0

    def __post_init__(self) -> None:
        players = tuple(
            label(name, "a player's name", 40) for name in several(self.players, "players")
        )
        if len(players) < 2:
            raise InputError(f"a table needs at least 2 players, not {len(players)}")
        name, times = Counter(name.casefold() for name in players).most_common(1)[0]
        if times > 1:
            twice = next(player for player in players if player.casefold() == name)
            raise InputError(f'two players are called "{twice}"')
        hands = tuple(map(hand_of, several(self.hands, "hands"))) or ((),) * len(players)
        if len(hands) != len(players):
            raise InputError(f"there are {len(players)} players but {len(hands)} hands")
        settle(
            self, players=players, hands=hands, lead=whole(self.lead, "lead", 0, len(players) - 1)
        )

    def seat(self, turn: int) -> int:
        """The index of the player who gets this card or throw, counting from 0."""
        return (self.lead + turn) % len(self.players)

    def undealt(self, rules: Rules) -> list[int]:
        """The cards that nobody holds yet. Too many cards or players are refused."""
        rules = as_rules(rules)
        if len(self.players) > len(HORSES) * rules.copies:
            raise InputError(
                f"{len(self.players)} players is more than one for each of the "
                f"{len(HORSES) * rules.copies} cards"
            )
        held = Counter(card for hand in self.hands for card in hand)
        for horse, count in held.items():
            if count > rules.copies:
                raise InputError(
                    f"horse {horse} has {rules.copies} cards, but {count} are held; take one from "
                    "the hand that should not have it"
                )
        return [horse for horse in HORSES for _ in range(rules.copies - held[horse])]

    def dealt(self, rules: Rules, rng: Seed = None) -> "Table":
        """The table after a fresh deal, one card at a time from the lead."""
        rules = as_rules(rules)
        deck = replace(self, hands=()).undealt(rules)
        plain_generator(rng).shuffle(deck)
        size = len(self.players)
        if rules.leftovers == "aside":
            deck = deck[len(deck) % size :]
        hands = (tuple(deck[(seat - self.lead) % size :: size]) for seat in range(size))
        return replace(self, hands=tuple(hands))


def as_table(table: object) -> Table:
    """An argument that must be a table."""
    return of_kind(table, Table, "table", "derby.Table(players).dealt(rules)")


def missing_cards(table: Table, rules: Rules) -> list[int]:
    """The cards that nobody holds, unless they are just the leftovers of an even deal."""
    undealt, even = table.undealt(rules), len(set(map(len, table.hands))) == 1
    left_over = rules.leftovers == "aside" and even and len(undealt) < len(table.players)
    return [] if left_over else undealt


def check_dealt(table: Table, rules: Rules) -> None:
    """Refuse a table at which some cards are not accounted for."""
    if missing := missing_cards(table, rules):
        raise InputError(f"these cards are not in any hand: {commas(missing)}")


def check_scratched(race: Race) -> Race:
    """Refuse a list of scratches that stops halfway, which may mean a rule left unsaid."""
    if race.scratches and not race.started:
        raise InputError(
            f"the rules call for {len(race.rules.fees)} scratches, but {len(race.fees)} "
            f"{'is' if len(race.fees) == 1 else 'are'} given: {commas(race.scratches)}; "
            "for fewer scratches, give fewer fees"
        )
    return race


def next_turn(race: Race) -> int:
    """Whose throw is next, in turns from the lead. A repeat that is free does not pass the dice."""
    again = race.started and race.rules.race_starts == "lead"
    return len(race.rolls) + (0 if again else len(race.scratches))


def dice_fees(race: Race, table: Table) -> list[tuple[int, int]]:
    """For each throw so far, the seat that threw it and what it cost them in bases."""
    scratching = [
        (table.seat(turn), race.fees[horse] if horse in race.scratches[:turn] else 0)
        for turn, horse in enumerate(race.scratches)
    ]
    turns = enumerate(race.rolls, next_turn(race) - len(race.rolls))
    return scratching + [(table.seat(turn), race.fees.get(horse, 0)) for turn, horse in turns]
