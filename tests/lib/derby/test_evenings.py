"""Simulated evenings, against the exact means and against evenings played through `Evening`."""

import tracemalloc
from random import Random

import numpy as np
import pytest

from benchmarks.baselines import evening_by_hand
from horsesense import Estimate, InputError, derby
from horsesense._core.estimate import from_count
from horsesense.derby import Rules
from support import assert_within_noise

TABLES = [
    (5, 3, Rules()),
    (2, 1, Rules("sprint", fees=(9, 9, 9))),
    (7, 2, Rules("short", 1, race_starts="next", repeat_fee=True)),
    (6, 4, Rules("sprint", leftovers="aside", scratch_by="cards", decks=2)),
    (23, 2, Rules("sprint", 1, leftovers="aside")),
    (88, 1, Rules("sprint", 5, decks=2, fees=(20, 20, 20, 20))),
]


@pytest.mark.parametrize(("players", "races", "rules"), TABLES, ids=str)
def test_each_seats_mean_is_the_exact_one(players, races, rules):
    tonight = derby.simulate_evenings(players, rules, races=races, games=40_000, rng=1)
    exact = derby.seat_values(players, rules, races=races)
    assert_within_noise(zip(tonight.mean_profit.values(), exact, strict=True))
    assert sum(tonight.mean_profit.values()) == pytest.approx(0, abs=1e-9)


def test_that_test_can_tell_which_way_the_lead_moves():
    tonight = derby.simulate_evenings(5, races=2, games=200_000, rng=1)
    one = derby.seat_values(5)
    backwards = [one[seat] + one[(seat + 1) % 5] for seat in range(5)]
    assert max(map(Estimate.errors_from, tonight.mean_profit.values(), backwards)) > 8


@pytest.mark.parametrize(
    ("players", "races", "rules"), [*TABLES[:5], (3, 1, Rules([1] * 6, 0.01, fees=[1]))], ids=str
)
def test_the_spread_and_the_money_to_bring_are_those_of_real_evenings(players, races, rules):
    tonight = derby.simulate_evenings(players, rules, races=races, games=100_000, rng=1)
    random, games, pairs = Random(1), 800, []
    nights = [evening_by_hand(players, rules, races, random) for _ in range(games)]
    for seat in (1, players):
        profits, deepest = np.array([money_of(night, f"seat {seat}") for night in nights]).T
        chances = tonight.chances(seat)
        for share in (0.05, 0.3, 0.7, 0.95):
            edge = tonight.quantile(share, seat)
            below = sum(chance for profit, chance in chances.items() if profit <= edge)
            pairs.append((from_count(np.sum(profits <= edge), games), below))
        squares = tonight.std(seat) ** 2 + tonight.mean_profit[seat] ** 2
        pairs += [(Estimate.of(profits**2), squares)]
        needs = [tonight.to_bring(share, seat) for share in np.linspace(0.001, 0.999, 500)]
        pairs += [(Estimate.of(deepest), np.mean(needs))]
    assert_within_noise(pairs)


def money_of(night, name):
    """A player's profit, and how far down they were at their worst, in dollars."""
    balance = lowest = 0
    for game in night.games:
        balance -= game.paid()[name]
        lowest = min(lowest, balance)
        balance += game.payouts()[name]
    assert balance == night.totals()[name]
    return balance / 100, -lowest / 100


def test_with_nothing_at_stake_nothing_need_be_brought():
    for rules in (Rules(base=0), Rules(fees=[])):
        tonight = derby.simulate_evenings(4, rules, games=100)
        assert (tonight.to_bring(), tonight.std(), tonight.chances()) == (0, 0, {0: 1})
        assert "Bring $0.00" in str(tonight)
        assert list(tonight.columns()["loss"]) == [0] * 4  # to break even is not to lose


def test_the_sentence_never_advises_less_than_is_needed():
    for base in (0.01, 0.05, 0.25, 1000):
        tonight = derby.simulate_evenings(rules=Rules(base=base), games=500, rng=1)
        advised = float(str(tonight).split("Bring $")[1].split()[0].replace(",", ""))
        assert tonight.to_bring() <= advised < 1.1 * tonight.to_bring()


@pytest.mark.parametrize(
    ("values", "said"),
    [
        ({"players": 1}, "players must be a whole number from 2 to 44"),
        ({"races": 201}, "races must be a whole number from 1 to 200"),
        ({"games": 10**8}, "races over all the evenings"),
    ],
)
def test_what_is_past_a_limit_is_refused(values, said):
    with pytest.raises(InputError, match=said):
        derby.simulate_evenings(**values)


@pytest.mark.exhaustive
def test_memory_is_flat():
    def peak(games):
        tracemalloc.start()
        derby.simulate_evenings(games=games, races=3, rng=1)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(700_000) < 1.3 * peak(70_000)
