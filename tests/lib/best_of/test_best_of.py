from fractions import Fraction
from math import comb, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from horsesense import InputError
from horsesense.best_of import (
    BestOf,
    compare,
    crossing,
    simulate_games,
    win_probability,
    winning_sequences,
)
from support import assert_within_noise

games = st.integers(1, 300).flatmap(lambda n: st.builds(BestOf, st.integers(1, n), st.just(n)))


def test_the_articles_formulas():
    p = np.linspace(0, 1, 101)
    assert win_probability(p, 1, 1) == pytest.approx(p)
    assert win_probability(p, 2, 3) == pytest.approx(3 * p**2 - 2 * p**3)
    assert crossing(BestOf(2, 3)) == 0.5


def test_the_widest_gap():
    p = np.linspace(0, 1, 10_001)
    lead = win_probability(p) - p
    assert [p[lead.argmin()], p[lead.argmax()]] == pytest.approx(
        [0.5 - sqrt(3) / 6, 0.5 + sqrt(3) / 6], abs=1e-4
    )
    assert round(lead.max(), 4) == 0.0962


def test_four_sequences_win_two_of_three():
    assert sorted(winning_sequences(0.6).values()) == pytest.approx([0.144] * 3 + [0.216])


@given(games, st.integers(0, 100))
def test_against_fractions(game, hundredths):
    p, n = Fraction(hundredths, 100), game.of
    exact = sum(comb(n, j) * p**j * (1 - p) ** (n - j) for j in range(game.need, n + 1))
    assert win_probability(float(p), game.need, n) == pytest.approx(
        float(exact), rel=1e-10, abs=1e-200
    )


def test_the_longest_game():
    exact = Fraction(sum(comb(10_001, j) for j in range(5100, 5600)), 2**10_001)
    assert win_probability(0.5, 5100, 10_001) == pytest.approx(float(exact), rel=1e-9)
    assert win_probability([0, 1e-300, 1], 5001, 10_001).tolist() == [0, 0, 1]


@given(games, games)
def test_games_swap_places_only_at_their_crossing(first, second):
    p, tie = np.linspace(0.01, 0.99, 50), crossing(first, second)
    lead = win_probability(p, first.need, first.of) - win_probability(p, second.need, second.of)
    if tie is not None:
        lead *= np.sign(p - tie)
    assert lead.min() > -1e-11 or lead.max() < 1e-11


def test_simulation_agrees():
    cases = [(0.6, 2, 3), (0.3, 1, 1), (0.52, 51, 101), (0, 1, 3), (1, 3, 3)]
    assert_within_noise(
        (simulate_games(*case, games=50_000, rng=1), win_probability(*case)) for case in cases
    )


def test_long_runs_show_progress(terminal):
    simulate_games(0.5, games=1000)
    assert not terminal.readouterr().err
    simulate_games(0.5, games=5_000_000)
    assert "Simulating" in terminal.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ((1.2,), "1.2"),
        ((float("nan"),), "nan"),
        ((0.5, 4, 3), "need is 4"),
        ((0.5, 1, 10_002), "10002"),
        ((0.5, 1.5, 3), "1.5"),
        (([0.5, -1],), "-1"),
    ],
)
def test_bad_input(arguments, named):
    with pytest.raises(InputError, match=named):
        win_probability(*arguments)


@pytest.mark.parametrize("of", [*range(1, 130, 2), *range(1201, 1260, 2), 10_001])
def test_a_majority_at_one_half_is_a_tie(of):
    better, win, tie = compare(0.5, of // 2 + 1, of)
    assert (better, tie) == (None, 0.5 if of > 1 else None)
    assert win == pytest.approx(0.5, abs=1e-15)


@given(games, st.sampled_from([1e-13, 0.01, 0.25, 0.5, 0.75, 0.99, 1 - 1e-13]))
def test_the_advice_against_fractions(game, p):
    q, n = Fraction(p), game.of
    exact = sum(comb(n, j) * q**j * (1 - q) ** (n - j) for j in range(game.need, n + 1))
    better, win, _ = compare(p, game.need, n)
    assert better == (None if exact == q else game if exact > q else BestOf(1, 1))
    assert 0 < win < 1
