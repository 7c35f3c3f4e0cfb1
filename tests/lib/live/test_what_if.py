"""The changed rules, against exact answers found another way and the chapter's own versions."""

import io
import math
import re
from contextlib import redirect_stdout
from functools import cache
from itertools import product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chapters import live_cells
from horsesense import Estimate, derby
from horsesense.best_of.streaks import Shooter, at_equal_skill
from horsesense.derby.simulate.doubles import race_with_doubles
from horsesense.horse.simulate.group import group_game
from horsesense.live.apps.what_if.changes import CHANGES
from horsesense.live.kit import playing
from support import assert_within_noise, text_of
from visiting import Visit

chances = st.floats(0, 1)
streaks = st.floats(-1, 1)


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    luck = Random(1)
    monkeypatch.setattr(playing, "fresh_luck", lambda: luck)
    monkeypatch.setattr(playing, "_FIRST_SPELL", math.inf)
    monkeypatch.setattr(playing, "_SPELL", math.inf)


@pytest.fixture(scope="module")
def chapter():
    """The names that it defines, when it is run with a step back."""
    parameters, *cells = live_cells("what-if")
    names = {}
    with redirect_stdout(io.StringIO()):
        exec(parameters.source, names)
        names |= {"games": 100, "double": -1}
        for cell in cells:
            exec(cell.source, names)
    return names


def play(visit, *presses):
    for games in presses:
        visit.do("play", games)
        while "data-to-play" in visit.html:
            visit.do("more")
    return text_of(visit.html)


def exact_wins(shooters, letters, player, *, let_off):
    """By working back from the end. A turn goes round until somebody takes a letter."""

    @cache
    def wins(queue, held):
        if len(queue) == 1:
            return float(queue == (player,))
        reached, value, settled = 1, 0, 0
        for turn in range(len(queue)):
            caller, *others = queue[turn:] + queue[:turn]
            p = shooters[caller]
            all_match = math.prod(shooters[other] for other in others)
            calls = reached / (1 - p * all_match)
            for makes in product((True, False), repeat=len(others)):
                shots = list(zip(others, makes, strict=True))
                missed = [other for other, made in shots if not made][: 1 if let_off else None]
                if missed:
                    chance = math.prod(
                        shooters[o] if made else 1 - shooters[o] for o, made in shots
                    )
                    after = tuple(n + (who in missed) for who, n in enumerate(held))
                    left = tuple(who for who in (caller, *others) if after[who] < letters)
                    value += calls * p * chance * wins(left, after)
                    settled += calls * p * chance
            reached = calls * (1 - p)
        return value / settled

    return wins(tuple(range(len(shooters))), (0,) * len(shooters))


@given(chances, streaks)
def test_streaks_at_equal_skill_leave_every_shot_its_chance(p, streak):
    _, hot, cold, _ = at_equal_skill(p, streak)
    assert p * hot + (1 - p) * cold == pytest.approx(p, abs=1e-9)


@given(chances, streaks)
def test_the_chapter_has_the_same_streaks(chapter, p, streak):
    assert at_equal_skill(p, streak).win == pytest.approx(chapter["fair_chance"](p, streak))


def test_a_shooter_wins_as_often_as_the_formula_says():
    random = Random(1)
    shooters = [Shooter(0.6, 0.9, 0.2), Shooter(0.3, 0.5, 0.1, 0.3), Shooter(0.7, 0.7, 0.7, -0.5)]
    assert_within_noise(
        (Estimate.of(shooter.play(random)[-1] for _ in range(10_000)), shooter.win)
        for shooter in shooters
    )


def test_a_group_plays_by_its_rules_and_so_does_the_chapters(chapter):
    shooters = [0.3, 0.8, 0.5]
    random = Random(1)
    pairs = []
    assert exact_wins([0.5] * 3, 5, 0, let_off=False) == pytest.approx(0.365224, abs=1e-6)
    for let_off in (False, True):
        games = [group_game(shooters, 2, random, let_off=let_off) for _ in range(8000)]
        for player in range(3):
            exact = exact_wins(shooters, 2, player, let_off=let_off)
            pairs.append((Estimate.of(game.winner == player for game in games), exact))
    by_hand = Estimate.of(chapter["game_of_horse"](shooters) == 2 for _ in range(4000))
    assert_within_noise([*pairs, (by_hand, exact_wins(shooters, 5, 1, let_off=False))])


@pytest.mark.parametrize("double", [-60, -1, 0, 1, 2, 60])
def test_the_chapters_race_is_the_packages_roll_for_roll(chapter, double):
    chapter["random"].seed(double)
    random = Random(double)
    board = derby.Rules().board
    winners = [race_with_doubles(board, double, random)[-1][0] for _ in range(50)]
    assert winners == [chapter["race"](double) for _ in range(50)]
    assert bool({2, 12} & set(winners)) == (double > 0)


def test_a_double_that_is_no_roll_gives_the_exercises_answer():
    random = Random(1)
    sevens = Estimate.of(race_with_doubles([1] * 11, 0, random)[-1][0] == 7 for _ in range(20_000))
    assert_within_noise([(sevens, 6 / 30)])


@pytest.mark.parametrize(
    ("values", "guess", "said"),
    [
        ({}, "up", "Not as you guessed. Your chance of winning goes down, from 64.8% to 61.7%"),
        ({"p": 0.4}, "up", "right. Your chance of winning goes up, from 35.2% to 38.3%"),
        ({"p": 0.5}, "same", "right. Your chance of winning stays at 50.0%"),
        ({"change": "nerves"}, "down", "goes down, from 64.8% to 60.0%"),
        ({"change": "double"}, "up", "right. The chance that horse 2 or 12 wins goes up"),
        ({"change": "double", "double": -1}, "up", r"guessed. .* goes down, from \S+ to 0%"),
        ({"change": "double", "double": 1}, "same", "right. .* stays at"),
        ({"change": "group", "shooters": [0.7, 0.3, 0.99]}, "down", "right. Player 1’s lead"),
    ],
)
def test_a_guess_comes_before_its_answer(values, guess, said):
    visit = Visit("what-if", **values)
    assert not re.search("goes (up|down)|stays", visit.do("guess", guess))
    assert re.search(said, play(visit, 1000))
    assert "the answer is out" in visit.do("guess", "up").lower()
    visit.do("letters", 3)
    assert (visit.params["guess"], visit.params["_tally"]) == ("", None)


def test_a_small_difference_is_not_called_until_there_are_games_enough():
    visit = Visit("what-if", change="let_off")
    assert "too soon to tell" in play(visit, 100)
    said = play(visit, *[1000] * 10)
    assert "goes up" in said
    gain, error = map(
        float, re.search(r"is ([\d.]+) points.* moves that by ([\d.]+),", said).groups()
    )
    before = exact_wins([0.5] * 3, 5, 2, let_off=False)
    after = exact_wins([0.5] * 3, 5, 2, let_off=True)
    assert abs(gain - 100 * (after - before)) < 4 * error < 2


@pytest.mark.parametrize("change", CHANGES)
def test_the_games_on_the_screen_are_those_in_the_tally(change):
    visit = Visit("what-if", change=change, shooters=[0.5] * 8)
    play(visit, 1)
    for side in ("without", "with"):
        (winner,) = map(int, visit.params["_tally"]["record"][side])
        said = re.search(rf'data-says="{side}"[^>]*>([^<]*)', visit.html)[1]
        got = float(re.search(rf"--{side}{winner}:(-?\d+);", visit.html)[1])
        if CHANGES[change].game == "bet":
            assert (said, got) == (("You win", "You lose")[winner], 2)
        elif change == "double":
            assert said == f"Horse {winner} wins"
            assert got >= derby.Rules().board[winner - 2]
        else:
            assert (said, got < 5) == (f"Player {winner + 1} wins", True)
