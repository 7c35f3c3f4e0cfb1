"""What cards and seats are worth, exactly.

A seat pays for every n-th roll. Sums over every n-th term come from generating functions
evaluated at the n-th roots of unity, called `turn` below: one factor of it for each roll.
"""

import cmath
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from math import comb
from typing import Any

from horsesense._core.checks import of_kind, whole
from horsesense._display.results import Columns, Figures, Rows, Sheet
from horsesense.derby.exact.odds import Field, field_without, forecast, moves_until
from horsesense.derby.exact.scratches import Scratching, scratching, walk_scratching
from horsesense.derby.money import MAX_RACES, Game, dealt_table, shares
from horsesense.derby.rules import HORSES, Race, Rules, as_race, as_rules
from horsesense.derby.wording import gain


def _takings(race: Race, aside: tuple[int, ...] = ()) -> dict[int, float]:
    """What all the cards of each horse can expect from the kitty."""
    outlook = forecast(race, aside=aside)
    kitties = outlook.expected_kitty_by_winner
    return {horse: outlook.win[horse] * (kitties[horse] or 0) for horse in HORSES}


def card_values(race: Race | None = None, *, players: int | None = None) -> Figures[int, float]:
    """A card's expected share of the kitty less its expected scratch fee, in dollars, by horse.

    With a number of `players`, it is for a card in somebody's hand, over all the others that the
    rules may set aside. Those pay nothing in, and leave more for the rest of their horse's cards.
    A kitty whose winner nobody holds goes to the players, and counts for no card.

    Examples
    --------
    >>> values = card_values()
    >>> round(values[2], 2), round(values[7], 2)
    (1.04, -0.12)
    """
    race = as_race(race)
    rules = race.rules
    fees = scratching(race).fees
    win = forecast(race).win
    takings = _takings(race)
    aside = rules.cards_aside(players)
    others = (len(HORSES) - 1) * rules.copies  # the cards of all the other horses
    # While this horse wins, a card of any other is as likely as the next to be a scratched one.
    mean_fee = sum(rules.fees) * rules.base / (len(HORSES) - 1)
    values = {horse: -fees[horse] * rules.base for horse in HORSES}
    # This card is held, so those aside are drawn from the rest: `own` of them from its own horse.
    for own in range(min(aside, rules.copies - 1) + 1):
        ways = comb(rules.copies - 1, own) * comb(others, aside - own)
        chance = ways / comb(others + rules.copies - 1, aside)
        for horse in HORSES:
            taken = takings[horse] - win[horse] * (aside - own) * mean_fee
            values[horse] += chance * taken / (rules.copies - own)
    return Figures(values, ("horse", "value_dollars"), ("Card", "Value"), gain)


def _race_fees(rates: dict[Field, complex], turn: complex) -> complex:
    """The sum over the race's coming rolls n = 0, 1, ... of the fee expected then, times turn^n."""
    total = 0j
    for field, rate in rates.items():
        live = sum(ways for ways, _ in field) / 36
        waiting = 1 / (1 - (1 - live) * turn)  # the rolls until some horse moves
        moved = live * turn * waiting
        series = 0j  # in powers of `moved`, by Horner's rule
        for unfinished in reversed(moves_until(field)):
            series = series * moved + unfinished
        total += rate * waiting * series
    return total


def _all_fees(race: Race, turn: complex, fields: Mapping[frozenset[int], Field]) -> complex:
    """The sum over all coming throws of the fee expected then, times turn^(turns from the lead).

    So to move the race's first roll on by one seat, add one to `turns_before_race`.
    """
    rules = race.rules
    plain: Scratching[Any] = scratching(race)
    # A free repeat does not pass the dice, so only paid ones make it matter whose throw it is.
    walk = walk_scratching(race, turn) if rules.charges_repeats else plain
    for_repeats = turn ** len(race.scratches) * walk.repeats
    if rules.race_starts == "lead":
        ends, turns_before_race = plain.ends, 0
    elif rules.charges_repeats:  # count the throws so far, since the walk counts those to come
        ends, turns_before_race = walk.ends, len(race.scratches)
    else:  # each scratch takes one turn
        ends, turns_before_race = plain.ends, len(rules.fees)
    rates: dict[Field, complex] = defaultdict(complex)
    for out, end in ends.items():
        rates[fields[out]] += end.rate
    return for_repeats + turn ** (turns_before_race + len(race.rolls)) * _race_fees(rates, turn)


@lru_cache(64)
def _dice_costs(race: Race, seats: int) -> tuple[float, ...]:
    """What each seat, counted from the lead, can expect still to pay for its throws."""
    if race.winner:
        return (0.0,) * seats
    fields = {out: field_without(race, out) for out in scratching(race).ends}
    costs = [0.0] * seats
    for k in range(seats // 2 + 1):
        turn = cmath.exp(2j * cmath.pi * k / seats)
        # The other roots are the conjugates of these, so each that is not real counts twice.
        is_real = k == 0 or 2 * k == seats
        weight = (1 if is_real else 2) * race.rules.base / seats
        fees = _all_fees(race, turn, fields) * weight
        for seat in range(seats):
            costs[seat] += (fees / turn**seat).real
    return tuple(costs)


def expected_profits(game: Game) -> Figures[str, float]:
    """Each player's expected profit on a race, in dollars, from any point of it.

    That is their cards' share of the final kitty, less what they have paid and can expect to pay.
    The rounding of an odd cent is ignored.
    """
    game = of_kind(game, Game, "game", "derby.Game(race, table)")
    race = game.race
    table = dealt_table(game)
    takings = _takings(race, game.aside)
    fees = scratching(race).fees
    paid = game.paid()
    held = {horse: shares(table, horse) for horse in HORSES}
    costs = _dice_costs(race, len(table.players))
    profits = {}
    for seat, (name, hand) in enumerate(zip(table.players, table.hands, strict=True)):
        taken = sum(takings[horse] * held[horse][seat] / sum(held[horse]) for horse in HORSES)
        for_cards = sum(fees[card] for card in hand if card not in race.fees) * race.rules.base
        for_throws = costs[(seat - table.lead) % len(costs)]
        profits[name] = taken - for_cards - paid[name] / 100 - for_throws
    return Figures(profits, ("player", "profit_dollars"), ("Player", "Expected profit"), gain)


class Seats(Rows[float]):
    """A list of what each seat is worth, as returned by `seat_values`."""

    def columns(self) -> Columns:
        """Each ``seat``, counting the lead as 1, and its ``profit_dollars``."""
        return {"seat": list(range(1, len(self) + 1)), "profit_dollars": list(self)}

    def _sheet(self) -> Sheet:
        return ("Seat", "Expected profit"), enumerate(map(gain, self), 1)


def seat_values(players: int, rules: Rules | None = None, *, races: int = 1) -> Seats:
    """A list of each seat's expected profit in dollars before the deal, starting with the lead.

    So seat 1 is at index 0. Over several `races` the lead moves on one seat after each.

    Examples
    --------
    >>> [round(value, 2) for value in seat_values(4)]
    [-0.1, -0.03, 0.03, 0.1]
    """
    values = _one_race(Race(rules=as_rules(rules)), players)
    races = whole(races, "races", 1, MAX_RACES)
    seats = len(values)
    return Seats(
        sum(values[(seat - lead) % seats] for lead in range(races)) for seat in range(seats)
    )


def _one_race(race: Race, players: int) -> list[float]:
    """Each seat's expected profit on one race, from the lead."""
    cards = len(HORSES) * race.rules.copies
    players = whole(players, "players", 2, cards)
    average_card = sum(card_values(race).values()) / len(HORSES)
    costs = _dice_costs(race, players)
    if race.rules.leftovers == "aside":  # the hands are alike, so only the dice tell seats apart
        return [sum(costs) / players - cost for cost in costs]
    hand_sizes = [len(range(seat, cards, players)) for seat in range(players)]
    return [size * average_card - cost for size, cost in zip(hand_sizes, costs, strict=True)]
