"""The players, their cards, and whose throw it is."""

from collections import Counter
from dataclasses import dataclass, replace

from horsesense._core.checks import InputError, items, label, of_kind, several, whole
from horsesense._core.frozen import settle
from horsesense._core.randomness import Seed, plain_generator
from horsesense._core.words import commas
from horsesense.derby.rules.dice import HORSES, horses
from horsesense.derby.rules.house import Rules, as_rules
from horsesense.derby.rules.race import Race

_FACES = {"J": 11, "JACK": 11, "Q": 12, "QUEEN": 12, "T": 10}
_LONGEST_NAME = 40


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
        players = _checked_players(self.players)
        hands = tuple(hand_of(hand) for hand in several(self.hands, "hands"))
        if not hands:
            hands = ((),) * len(players)
        if len(hands) != len(players):
            raise InputError(f"there are {len(players)} players but {len(hands)} hands")
        lead = whole(self.lead, "lead", 0, len(players) - 1)
        settle(self, players=players, hands=hands, lead=lead)

    def seat(self, turn: int) -> int:
        """The index of the player who gets this card or throw, counting from 0."""
        return (self.lead + turn) % len(self.players)

    def undealt(self, rules: Rules) -> list[int]:
        """The cards that nobody holds yet. Too many cards or players are refused."""
        rules = as_rules(rules)
        cards = len(HORSES) * rules.copies
        if len(self.players) > cards:
            raise InputError(
                f"{len(self.players)} players is more than one for each of the {cards} cards"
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
        seats = len(self.players)
        del deck[: rules.cards_aside(seats)]
        hands: list[list[int]] = [[] for _ in range(seats)]
        for turn, card in enumerate(deck):
            hands[self.seat(turn)].append(card)
        return replace(self, hands=tuple(map(tuple, hands)))


def _checked_players(names: object) -> tuple[str, ...]:
    players = tuple(
        label(name, "a player's name", _LONGEST_NAME) for name in several(names, "players")
    )
    if len(players) < 2:
        raise InputError(f"a table needs at least 2 players, not {len(players)}")
    commonest, times = Counter(name.casefold() for name in players).most_common(1)[0]
    if times > 1:
        as_written = next(name for name in players if name.casefold() == commonest)
        raise InputError(f'two players are called "{as_written}"')
    return players


def as_table(table: object) -> Table:
    """An argument that must be a table."""
    return of_kind(table, Table, "table", "derby.Table(players).dealt(rules)")


def missing_cards(table: Table, rules: Rules) -> list[int]:
    """The cards that nobody holds, unless they are just the leftovers of an even deal."""
    undealt = table.undealt(rules)
    is_even = len({len(hand) for hand in table.hands}) == 1
    if rules.leftovers == "aside" and is_even and len(undealt) < len(table.players):
        return []
    return undealt


def check_dealt(table: Table, rules: Rules) -> None:
    """Refuse a table at which some cards are not accounted for."""
    if missing := missing_cards(table, rules):
        raise InputError(f"these cards are not in any hand: {commas(missing)}")


def _first_roller(race: Race) -> int:
    """Who makes the race's first roll, in turns from the lead, once the scratching is over."""
    return 0 if race.rules.race_starts == "lead" else len(race.scratches)


def next_turn(race: Race) -> int:
    """Whose throw is next, in turns from the lead. A repeat that is free does not pass the dice."""
    if not race.started:
        return len(race.scratches)
    return _first_roller(race) + len(race.rolls)


def dice_fees(race: Race, table: Table) -> list[tuple[int, int]]:
    """For each throw so far, the seat that threw it and what it cost them in bases."""
    fees = race.fees
    throws = []
    for turn, horse in enumerate(race.scratches):
        is_repeat = horse in race.scratches[:turn]
        throws.append((table.seat(turn), fees[horse] if is_repeat else 0))
    for turn, horse in enumerate(race.rolls, _first_roller(race)):
        throws.append((table.seat(turn), fees.get(horse, 0)))
    return throws
