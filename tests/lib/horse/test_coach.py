import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from horsesense._core import progress
from horsesense.horse import (
    EXAMPLE_SHOTS,
    Match,
    Rules,
    Shot,
    advise,
    cautious,
    doubt,
    handicap,
    practice,
    solve,
)
from support import assert_within_noise


def one_letter(p1, p2):
    a, b = (x * (1 - y) / (1 - x * y) for x, y in ((p1, p2), (p2, p1)))
    return a / (a + b - a * b)


@pytest.mark.parametrize(("before", "after"), [(0.6, 0.65), (0.98, 1)])
def test_practice_adds_five_points_but_stops_at_certainty(before, after):
    (gain,) = practice(Match([Shot("s", before, 0.7)], Rules(1))).values()
    assert gain == pytest.approx(one_letter(after, 0.7) - one_letter(before, 0.7))


def test_a_shot_that_nobody_calls_is_not_worth_practising():
    assert practice(Match(EXAMPLE_SHOTS))[EXAMPLE_SHOTS[-1]] == 0


@pytest.mark.parametrize(
    ("p1", "p2", "score"), [(0.5, 0.5, (0, 0)), (0.9, 0.3, (4, 0)), (0.3, 0.9, (0, 4))]
)
def test_the_stronger_player_gets_the_handicap(p1, p2, score):
    assert handicap(solve(Match([Shot("s", p1, p2)])))[0] == score


def test_doubt_follows_the_posterior():
    # One make in one try gives the density 2p, whose quantiles are square roots.
    found = doubt(Match([Shot("s", 1, 0.5, tries1=1)], Rules(1)), draws=4000, rng=1)
    assert found.low == pytest.approx(one_letter(0.05**0.5, 0.5), abs=0.03)
    assert found.high == pytest.approx(one_letter(0.95**0.5, 0.5), abs=0.01)
    shots = [Shot("counted", 1, 0.5, tries1=1), Shot("known", 0.6, 0.5)]
    found = doubt(Match(shots, Rules(1)), draws=4000, rng=1)
    assert_within_noise([(found.best[shots[0]], 1 - 0.6**2)])


def test_a_perfect_record_is_no_certainty_and_the_call_agrees_with_the_doubt():
    shots = [Shot("layup", 1, 1, tries1=20, tries2=20), Shot("three", 0.3, 0.3, False, 10, 10)]
    advice = advise(Match(shots))
    assert advice.best == max(shots, key=lambda shot: advice.doubt.best[shot].mean) == shots[0]
    assert advice.win == solve(Match([Shot("s", 21 / 22, 21 / 22)])).win_probability()
    assert "too short to trust" in str(advice)
    assert "20 of 20 at layup as 95%" in str(advice)


def test_the_command_is_cautious_in_its_words_and_gives_both_figures_as_json(tmp_path, cli):
    (path := tmp_path / "shots.csv").write_text("layup,10 of 10,6 of 10\nthree,3 of 10,3 of 10")
    text = cli("horse", path).stdout
    keys = json.loads(cli("horse", path, "--json").stdout)
    expected = solve(Match([Shot("s", 11 / 12, 0.6), Shot("t", 0.3, 0.3)])).win_probability()
    assert f"Your chance to win is {expected:.2%}" in text
    assert "too short to trust" in text
    assert "90% interval" in text
    assert (keys["win_probability"], keys["shots"][0]["p1"]) == (1, 1)
    assert keys["cautious"]["win_probability"] == expected


@given(st.integers(1, 10**6), st.integers(1, 50), st.data())
def test_caution_keeps_the_counts_and_their_order(many, few, data):
    for tries in (many, few):
        made = data.draw(st.sampled_from([0, tries // 2, tries - 1]))
        raw = [Shot("s", made / tries, (made + 1) / tries, False, tries, tries)]
        (shot,) = cautious(raw)
        assert 0 < shot.p1 < shot.p2 < 1
        assert cautious([shot]) == (shot,)
    raw.append(Shot("other", 0.5, 0.5))
    assert (
        doubt(Match(raw), draws=20, rng=1).low == doubt(Match(cautious(raw)), draws=20, rng=1).low
    )


def test_the_advice_says_when_the_counts_favour_another_call():
    shots = [Shot("a", 0.61, 0.5), *(Shot(n, 0.6, 0.5, False, 5, 4) for n in "bcde")]
    advice = advise(Match(shots))
    assert advice.best.name == "a"
    assert "cannot tell it from" in advice.sureness


def test_slow_work_shows_progress_in_a_terminal(terminal, monkeypatch):
    match = Match([Shot("s", 0.5, 0.5, tries1=10)])
    monkeypatch.setattr(progress, "_PATIENCE", -1)
    for title, work in (("Solving", solve), ("Practice", practice), ("Uncertainty", doubt)):
        work(match)
        assert re.search(rf"{title}: +\d+%", terminal.readouterr().err)


def test_only_draws_that_are_given_are_cut_for_many_shots_without_repeats():
    shots = [Shot(f"shot {n}", 0.3 + n / 20, 0.5, tries1=20) for n in range(9)]
    match = Match(shots, Rules(3, no_repeats=True))
    assert advise(match).doubt.draws > 50
    assert advise(match, draws=200).doubt.draws == 50
