"""Who has paid what, and who owes whom. Everything here is in whole cents."""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from horsesense._core.checks import InputError, several
from horsesense._core.frozen import settle
from horsesense._core.words import counted, dollars
from horsesense._display.markup import Html, join
from horsesense._display.results import Columns, Figures, Result, Rows, Sheet, columns_of
from horsesense.derby.rules import (
    Race,
    Table,
    as_race,
    as_table,
    check_dealt,
    dice_fees,
    missing_cards,
)

MAX_RACES = 200


def _in_dollars(cents: int) -> str:
    return dollars(cents / 100)


def _signed(cents: int) -> str:
    return dollars(cents / 100, signed=True)


class Payments(Rows[tuple[str, str, int]]):
    """A list of who pays whom how many cents, as returned by `Evening.settlement`."""

    def columns(self) -> Columns:
        """Each payment's ``payer``, ``payee`` and ``cents``."""
        return columns_of(("payer", "payee", "cents"), self)

    def _sheet(self) -> Sheet:
        rows = ((payer, payee, _in_dollars(cents)) for payer, payee, cents in self)
        return ("From", "To", "Amount"), rows


@dataclass(frozen=True)
class Game:
    """One race, and the players at it if they are known."""

    race: Race = field(default_factory=Race)
    table: Table | None = None

    def __post_init__(self) -> None:
        settle(self, race=as_race(self.race))
        if self.table is not None:
            as_table(self.table).undealt(self.race.rules)  # which refuses too many cards

    @cached_property
    def dealt(self) -> bool:
        """Whether there are players, and every card is in someone's hand or rightly set aside."""
        return self.table is not None and not missing_cards(self.table, self.race.rules)

    @property
    def aside(self) -> tuple[int, ...]:
        """The cards that were set aside, once the deal is known."""
        return tuple(self.table.undealt(self.race.rules)) if self.table and self.dealt else ()

    @property
    def kitty(self) -> float:
        """What is in the kitty now, in dollars. Cards that are set aside have paid nothing."""
        return kitty_without(self.race, self.aside)

    def paid(self) -> Figures[str, int]:
        """The cents that each player has put into the kitty so far."""
        paid = dict(zip(dealt_table(self).players, paid_by_seat(self), strict=True))
        return Figures(paid, ("player", "paid_cents"), ("Player", "Paid"), _in_dollars)

    def payouts(self) -> Figures[str, int]:
        """The cents that each player takes from the kitty; nothing before the finish.

        Each card of the winner that is held takes an equal share, or each player if none is. Cents
        left over go one to a share, in seat order from the lead.
        """
        table = dealt_table(self)
        payouts = dict.fromkeys(table.players, 0)
        if self.race.winner:
            each, _ = split_kitty(self, self.race.winner)
            odd = odd_cents(self, self.race.winner)
            for name, held in zip(table.players, shares(table, self.race.winner), strict=True):
                payouts[name] = held * each + odd[name]
        return Figures(payouts, ("player", "payout_cents"), ("Player", "Takes"), _in_dollars)


def paid_by_seat(game: Game) -> list[int]:
    """The cents that each seat has paid for its throws, and for the cards entered so far."""
    if game.table is None:
        return []
    bases = [sum(game.race.fees.get(card, 0) for card in hand) for hand in game.table.hands]
    for seat, fee in dice_fees(game.race, game.table):
        bases[seat] += fee
    return [count * game.race.rules.cents for count in bases]


def kitty_without(race: Race, aside: tuple[int, ...]) -> float:
    """What is in the kitty now if nobody holds these cards, in dollars."""
    unpaid = sum(race.fees.get(card, 0) for card in aside) * race.rules.cents
    return (round(100 * race.kitty) - unpaid) / 100


def shares(table: Table, winner: int) -> list[int]:
    """How many shares of the kitty each seat takes if this horse wins."""
    cards = [hand.count(winner) for hand in table.hands]
    return cards if any(cards) else [1] * len(cards)


def split_kitty(game: Game, winner: int) -> tuple[int, int]:
    """The cents of one share, and the cents left over. Without a deal, every card has a share."""
    count = sum(shares(dealt_table(game), winner)) if game.dealt else game.race.rules.copies
    return divmod(round(100 * game.kitty), count)


def odd_cents(game: Game, winner: int) -> dict[str, int]:
    """How many of the cents that are left over each player takes."""
    table = dealt_table(game)
    held = shares(table, winner)
    _, left = split_kitty(game, winner)
    taken = dict.fromkeys(table.players, 0)
    for turn in range(len(table.players)):
        seat = table.seat(turn)
        extra = min(held[seat], left)
        taken[table.players[seat]] = extra
        left -= extra
    return taken


@lru_cache(2 * MAX_RACES)  # the tracker asks for every race's after every tap
def _profits(game: Game) -> dict[str, int]:
    """What a game adds to an evening's totals."""
    if not (game.dealt and game.race.winner):
        return {}
    payouts = game.payouts()
    return {name: payouts[name] - paid for name, paid in game.paid().items()}


def dealt_table(game: Game) -> Table:
    """The game's table, which must account for every card."""
    if game.table is None:
        raise InputError("this game has no players")
    check_dealt(game.table, game.race.rules)
    return game.table


@dataclass(frozen=True, repr=False)
class Evening(Result):
    """The games of an evening. The last one is in progress, or just finished.

    Examples
    --------
    >>> from horsesense.derby import HORSES
    >>> table = Table(["Ann", "Bo"], [4 * HORSES[:5], 4 * HORSES[5:]])
    >>> evening = Evening([Game(Race((7, 3, 10, 9), (2, 2, 2)), table)])
    >>> evening.totals(), evening.settlement()
    ({'Ann': 800, 'Bo': -800}, [('Bo', 'Ann', 800)])
    """

    games: tuple[Game, ...] = (Game(),)
    #: How the file that it came from was read, if that was a log of rolls.
    reading: str = field(default="", compare=False, kw_only=True)

    def __post_init__(self) -> None:
        settle(self, games=several(self.games, "games", Game))
        if not 1 <= len(self.games) <= MAX_RACES:
            raise InputError(f"an evening holds 1 to {MAX_RACES} races, not {len(self.games)}")

    def columns(self) -> Columns:
        """A row for each player in each race that counts for `totals`.

        It has the ``race``, counted from 1, its ``winner``, the ``player`` and their
        ``profit_cents``.
        """
        rows = (
            (number, game.race.winner, name, cents)
            for number, game in enumerate(self.games, 1)
            for name, cents in _profits(game).items()
        )
        return columns_of(("race", "winner", "player", "profit_cents"), rows)

    def _sentence(self) -> Html:
        owed = (
            f" {payer} pays {payee} {_in_dollars(cents)}."
            for payer, payee, cents in self.settlement()
        )
        return join(f"The evening has {self._summary()}.", owed)

    def _summary(self) -> str:
        finished = sum(game.race.winner is not None for game in self.games)
        return f"{counted(len(self.games), 'race')}, {finished} finished"

    def _sheet(self) -> Sheet | None:
        rows = [(name, _signed(cents)) for name, cents in self.totals().items()]
        return (("Player", "Total"), rows) if rows else None

    @property
    def latest(self) -> Game:
        """The last game in which anything has been thrown, or else the last of all."""
        begun = [game for game in self.games if game.race.scratches or game.race.rolls]
        return (begun or self.games)[-1]

    def totals(self) -> Figures[str, int]:
        """Each player's profit in cents over the finished races whose cards are all known."""
        totals: dict[str, int] = {}
        spelled: dict[str, str] = {}  # Ann and ANN are one person, as they are at one table
        for game in self.games:
            for written, profit in _profits(game).items():
                name = spelled.setdefault(written.casefold(), written)
                totals[name] = totals.get(name, 0) + profit
        return Figures(totals, ("player", "profit_cents"), ("Player", "Total"), _signed)

    def settlement(self) -> Payments:
        """Payments (from, to, cents) that settle the totals: fewer than there are players."""
        balances = self.totals()
        payments = Payments()
        while min(balances.values(), default=0) < 0 < max(balances.values()):
            payer = min(balances, key=lambda name: balances[name])
            payee = max(balances, key=lambda name: balances[name])
            cents = min(-balances[payer], balances[payee])
            payments.append((payer, payee, cents))
            balances[payer] += cents
            balances[payee] -= cents
        return payments

    def next_race(self) -> "Evening":
        """Start another race under the same rules, with the cards still to deal.

        The lead moves on one seat, unless the last race was abandoned before its finish.
        """
        last = self.games[-1]
        table = None
        if last.table:
            lead = last.table.seat(1 if last.race.winner else 0)
            table = Table(last.table.players, lead=lead)
        return Evening((*self.games, Game(Race(rules=last.race.rules), table)))

    def undo(self) -> "Evening":
        """Take back the last throw or, in a race without one, return to the race before."""
        *earlier, game = self.games
        if game.race.rolls:
            race = replace(game.race, rolls=game.race.rolls[:-1])
        elif game.race.scratches:
            race = replace(game.race, scratches=game.race.scratches[:-1])
        else:
            return Evening(tuple(earlier)) if earlier else self
        return Evening((*earlier, replace(game, race=race)))
