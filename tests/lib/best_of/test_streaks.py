"""Shooters with streaks, and the test of a record for them."""

import math
from itertools import combinations, product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from horsesense import Estimate, InputError
from horsesense.best_of import StreakTest, shot_record, streak_test, streaky
from horsesense.best_of.streaks import Shooter, at_equal_skill
from support import assert_within_noise


@given(st.floats(0, 1), st.floats(-1, 1))
def test_a_streaky_shooter_against_every_sequence(p, streak):
    after = {True: min(max(p + streak, 0), 1), False: min(max(p - streak, 0), 1)}
    win = makes = 0
    for shots in product((True, False), repeat=3):
        chances = [p, after[shots[0]], after[shots[1]]]
        likelihood = math.prod(q if made else 1 - q for q, made in zip(chances, shots, strict=True))
        if sum(shots) >= 2:
            win += likelihood
        makes += likelihood * sum(shots)
    shooter = streaky(p, streak)
    assert (shooter.win, shooter.skill) == pytest.approx((win, makes / 3))
    assert "two of three" in str(shooter)


@given(st.floats(0.01, 0.99), st.floats(-1, 1))
def test_streaks_at_equal_skill_leave_the_next_shot_its_chance(p, streak):
    shooter = at_equal_skill(p, streak)
    assert p * shooter.hot + (1 - p) * shooter.cold == pytest.approx(p)
    if all(1e-9 < chance < 1 - 1e-9 for chance in (shooter.hot, shooter.cold)):
        assert shooter.hot - shooter.cold == pytest.approx(2 * streak)


def test_nerves_lower_only_the_deciding_shot():
    nervous = Shooter(0.6, hot=0.7, cold=0.5, nerves=0.2)
    assert nervous.win == pytest.approx(0.6 * 0.7 + 0.6 * 0.3 * 0.3 + 0.4 * 0.5 * 0.5)


def test_a_shooter_stops_when_the_game_is_decided_and_wins_as_often_as_is_said():
    shooter = Shooter(0.6, hot=0.7, cold=0.5, nerves=0.2)
    random = Random(1)
    games = [shooter.play(random) for _ in range(5000)]
    seen = {"".join("H" if made else "M" for made in shots) for shots in games}
    assert seen == {"HH", "MM", "HMH", "HMM", "MHH", "MHM"}
    assert_within_noise([(Estimate.of(shots[-1] for shots in games), shooter.win)])


def test_a_record_names_what_is_no_shot():
    with pytest.raises(InputError, match="not 'x'"):
        shot_record("HMxH")


def test_the_score_counts_hits_after_hits_within_each_game():
    assert streak_test("HHHMH / HMM", games=20, rng=1).score == 2


def test_the_p_value_against_every_order():
    orders = list(combinations(range(8), 4))  # the places of four hits among eight shots
    scores = [sum(place + 1 in hits for place in hits) for hits in orders]
    exact = sum(score >= 2 for score in scores) / len(orders)
    found = streak_test("HHHMMHMM", games=4000, rng=1)
    assert found.p_value == pytest.approx(exact, abs=4.5 * math.sqrt(exact * (1 - exact) / 4000))


def test_a_shuffle_keeps_each_game_its_own_shots():
    assert set(streak_test("HHHH / MMMM / HM", games=200, rng=1).luck) == {3}


@pytest.mark.parametrize(("shuffles", "verdict"), [(19, "evidence"), (18, "no evidence")])
def test_one_in_twenty_is_just_evidence(shuffles, verdict):
    assert str(StreakTest(["HHMM"], [0] * shuffles)).endswith(f"That is {verdict} of streaks.")
