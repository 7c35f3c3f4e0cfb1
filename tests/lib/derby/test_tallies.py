import math
from collections import Counter

import pytest

from horsesense import InputError, derby
from horsesense._core.estimate import from_count
from support import assert_within_noise


def test_the_p_value_of_two_horses_is_the_binomial_one():
    found = derby.tally_test(Counter({2: 14, 7: 6}), {2: 0.5, 7: 0.5}, games=5000, rng=1)
    exact = 2 * sum(math.comb(20, k) for k in range(7)) / 2**20
    assert found.score == pytest.approx(3.2)
    assert_within_noise([(from_count(round(5001 * found.p_value) - 1, 5000), exact)])


def test_a_win_that_the_model_rules_out_is_evidence_against_it():
    odds = derby.forecast(derby.Race((7, 3, 10, 9))).win
    assert "evidence against" in str(derby.tally_test({2: 1, 7: 1}, odds, games=100, rng=1))


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (([1, 2, 3],), "wins needs 11 numbers"),
        (({1: 4},), "a horse in wins"),
        (([1] * 11, [0.1] * 11), "must sum to 1, not 1.1"),
    ],
)
def test_bad_input_is_named(arguments, said):
    with pytest.raises(InputError, match=said):
        derby.tally_test(*arguments)
