import json
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from horsesense import InputError, derby
from horsesense.derby import HORSES, WAYS, Evening, Game, Race, Rules, Table
from support import INPUTS, assert_within_noise, derby_rules, races


def seated(race, seats, random):
    return Game(
        race, Table([f"p{n}" for n in range(seats)], lead=seats // 2).dealt(race.rules, random)
    )


def with_last(evening, **changes):
    return Evening((*evening.games[:-1], replace(evening.games[-1], **changes)))


@given(derby_rules, st.integers(2, 44), st.integers(0, 999))
def test_money_is_conserved_over_an_evening_with_undo(rules, seats, seed):
    random = Random(seed)
    evenings = [Evening([seated(Race(rules=rules), seats, random)])]
    for _ in range(60):
        evening = evenings[-1]
        game = evening.games[-1]
        kitty = round(100 * game.kitty)
        assert sum(game.paid().values()) == kitty
        assert sum(game.payouts().values()) == (kitty if game.race.winner else 0)
        balances, payments = evening.totals(), evening.settlement()
        for payer, payee, cents in payments:
            assert isinstance(cents, int)
            assert cents > 0
            balances[payer] += cents
            balances[payee] -= cents
        assert not any(balances.values())
        assert len(payments) < seats
        if len(evenings) > 1 and random.random() < 0.2:
            assert evenings.pop().undo() == evenings[-1]
        elif game.race.winner:
            fresh = evening.next_race()
            assert fresh.games[-1].table.lead == (game.table.lead + 1) % seats
            evenings.append(with_last(fresh, table=fresh.games[-1].table.dealt(rules, random)))
        else:
            evenings.append(with_last(evening, race=game.race.play(random)))
    assert derby.load_evening(derby.dump_evening(evenings[-1])) == evenings[-1]


@given(races(), st.integers(2, 9))
def test_expected_profits_sum_to_zero_and_average_over_the_next_throw(race, seats):
    game = seated(race, seats, Random(1))
    now = list(derby.expected_profits(game).values())
    assert sum(now) == pytest.approx(0, abs=1e-9)
    if not race.winner:
        dice = race.started or race.rules.scratch_by == "dice"
        weights = {h: WAYS[h] if dice else 1 for h in HORSES if race.accepts(h)}
        nexts = [
            list(derby.expected_profits(replace(game, race=race.after(h))).values())
            for h in weights
        ]
        assert np.average(nexts, axis=0, weights=list(weights.values())) == pytest.approx(
            now, abs=1e-9
        )


def test_a_race_by_hand_with_a_repeat_and_odd_cents():
    table = Table(
        ["Ann", "Bo", "Cy"],
        ["2 2 7 7 7", "2 7", [2, *(4 * [3, 4, 5, 6, 8, 9, 10, "J", "q"])]],
        lead=1,
    )
    game = Game(
        Race((7, 7, 3), (3, 2, 7, 7, 2, 2), Rules(base=0.03, fees=(1, 2), repeat_fee=True)), table
    )
    # Cy throws the repeat. In the race Bo rolls the 3, then Ann a 7, then Bo a 7.
    assert game.paid() == {"Ann": 9 + 3, "Bo": 3 + 6 + 3, "Cy": 24 + 3}
    # 51 cents is 12 a card and 3 over, which go to Bo, Cy and the first of Ann's cards.
    assert game.payouts() == {"Ann": 25, "Bo": 13, "Cy": 13}


def test_a_repeat_passes_the_dice_on_when_the_next_player_starts_the_race():
    rules = Rules(base=0.01, fees=(1, 5), repeat_fee=True, race_starts="next")
    table = Table(["Ann", "Bo", "Cy"], [4 * HORSES, (), ()], lead=1)
    # Bo scratches 7, Cy repeats it, and Ann scratches 3. So Bo makes the race's first roll.
    game = Game(Race((7, 7, 3), (3,), rules), table)
    assert game.paid() == {"Ann": 4 * (1 + 5), "Bo": 5, "Cy": 1}


@pytest.mark.parametrize(
    ("sizes", "is_dealt"),
    [
        ((11, 11, 11, 11), True),
        ((10, 10, 10, 10), False),
        ((14, 14, 14), True),
        ((15, 14, 14), False),
    ],
)
def test_only_the_cards_that_do_not_go_round_may_be_set_aside(sizes, is_dealt):
    deck = iter(4 * HORSES)
    hands = [[next(deck) for _ in range(size)] for size in sizes]
    table = Table(list("abcd")[: len(sizes)], hands)
    assert Game(Race(rules=Rules(leftovers="aside")), table).dealt == is_dealt


def test_the_lead_stays_after_a_race_that_was_abandoned():
    evening = Evening([Game(Race((7, 3)), Table(["Ann", "Bo", "Cy"], lead=1))])
    assert evening.next_race().games[-1].table.lead == 1


def test_early_seats_get_the_extra_cards():
    table = Table(list("abcde"), lead=2).dealt(Rules(), Random(1))
    assert list(map(len, table.hands)) == [9, 8, 9, 9, 9]


@pytest.mark.parametrize("seats", [2, 5, 7])
def test_seat_values_are_the_average_over_deals(seats):
    race, deck = Race(rules=Rules(repeat_fee=True)), 4 * HORSES
    # Over all rotations of the deck, each card comes to each place once.
    deals = ([(deck[n:] + deck[:n])[seat::seats] for seat in range(seats)] for n in range(11))
    profits = [
        list(derby.expected_profits(Game(race, Table(list("abcdefg")[:seats], hands))).values())
        for hands in deals
    ]
    assert derby.seat_values(seats, race.rules) == pytest.approx(np.mean(profits, axis=0))


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Table(["Ann"]), "at least 2"),
        (lambda: Table(["Ann", "ann"]), "two players are called"),
        (lambda: Table(["a", "b"], ["K", ""]), "'K'"),
        (lambda: Game(table=Table(["a", "b"], ["2 2 2", "2 2"])), "5 are held"),
        (lambda: Game(table=Table([str(n) for n in range(45)])), "44 cards"),
        (lambda: Game(table=Table(["a", "b"])).paid(), "not in any hand"),
    ],
)
def test_refusals(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()


@pytest.mark.parametrize(
    ("name", "options", "dollars"),
    [
        ("next-player-rolls", [], [2.75, 0.25, -2.5, 0.5, -1]),
        ("next-player-rolls", ["--race-starts", "next"], [3.75, 0.25, -2.5, 0.5, -2]),
        ("leftover-cards", ["--leftovers", "aside"], [3.38, 0.31, -0.44, -2.25, -1]),
        ("leftover-cards", [], []),
    ],
)
def test_an_evening_of_version_1_settles_by_its_tables_rules(cli, name, options, dollars):
    asked = cli("derby", "--evening", INPUTS / f"evening-{name}.json", *options, "--json")
    found = json.loads(asked.stdout)
    assert list(found["totals"].values()) == dollars
    if "aside" in options:
        assert (found["kitty"], found["expected_kitty"]) == (8.25, 8.25)


def test_a_winner_that_nobody_holds_pays_everybody():
    cards = 4 * HORSES[1:]
    table = Table(list("abcde"), [cards[seat::5] for seat in range(5)], lead=3)
    rules = Rules("sprint", 0.01, leftovers="aside", race_starts="next")
    game = Game(Race((7, 3, 10, 9), (3, 2, 2), rules), table)
    assert (game.aside, list(game.payouts().values())) == ((2, 2, 2, 2), [8, 8, 8, 9, 9])
    start = Race(rules=rules)
    exact, played = (
        derby.expected_profits(Game(start, table)),
        derby.simulate_profits(start, table, rng=1),
    )
    assert_within_noise((played[name], exact[name]) for name in exact)


def test_seat_values_are_the_mean_over_deals_under_the_tables_rules():
    race = Race(rules=Rules("sprint", fees=(5, 9), race_starts="next", leftovers="aside"))
    table = Table(list("abcde")).dealt(race.rules, rng=1)
    # Each seat has each hand once, so the luck of the cards cancels.
    turned = [replace(table, hands=table.hands[n:] + table.hands[:n]) for n in range(5)]
    profits = [list(derby.expected_profits(Game(race, each)).values()) for each in turned]
    assert np.mean(profits, axis=0) == pytest.approx(derby.seat_values(5, race.rules))
