"""Every house rule means the same to the rules, the solver, the closed forms and the simulators.

The house rules are taken from the fields of `Rules`, so that a new one is tested from the start.
"""

import math
from dataclasses import fields, replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure

from horsesense import Estimate, horse
from horsesense._core.estimate import from_count
from horsesense.horse import Match, Position, Rules, Shot
from horsesense.horse.court import Moment, after_attempt, chance_at
from horsesense.live.apps import PANELS
from horsesense_book.chapters.chapter import Chapter
from support import assert_within_noise

#: Each house rule, with a setting that turns it on.
SETTINGS = {
    field.name: True if field.type is bool else 2
    for field in fields(Rules)
    if field.name != "letters"
}
HOUSE_RULES = [
    Rules(3),
    *(Rules(3, **{name: setting}) for name, setting in SETTINGS.items()),
    Rules(3, **SETTINGS),
    Rules(max_matches=3),
    Rules(2, max_matches=1),
    Rules(1, prove_it=True, max_matches=2),
]
any_rules = st.builds(
    Rules,
    st.integers(1, 6),
    **{
        name: st.booleans() if setting is True else st.none() | st.integers(1, 4)
        for name, setting in SETTINGS.items()
    },
)
chances = st.floats(0.01, 0.99) | st.sampled_from([0, 1])


@pytest.mark.parametrize("name", SETTINGS)
def test_a_house_rule_changes_the_game_and_is_named(name):
    plain = Match(horse.EXAMPLE_SHOTS)
    house = replace(plain, rules=Rules(**{name: SETTINGS[name]}))
    # Every score is compared, since a rule may change a game and yet not its chance at the start.
    assert horse.solve(house).columns()["win"] != pytest.approx(horse.solve(plain).columns()["win"])
    assert name.replace("_", " ") in str(house.rules)
    assert Rules(**{name: str(SETTINGS[name])}) == house.rules  # as a form gives it


@pytest.mark.parametrize("name", SETTINGS)
def test_a_house_rule_is_offered_by_the_command_the_coach_and_the_chapter(name, cli):
    assert f"--{name.replace('_', '-')}" in cli("horse", "--help").stdout
    assert name in [control.name for control in PANELS["coach"].controls]
    assert name in Chapter("horse-match").parameters


def moments_after(match, moment):
    """Where one more attempt can lead."""
    free = [shot for shot in match.allowed if shot.name not in moment.position.used]
    possible = [moment.called] if moment.called else free
    for shot in possible:
        yield after_attempt(match, moment, shot, made=True)
        yield after_attempt(match, moment, shot, made=False)


def positions_in_play(match):
    """Every position at which a game can call for a shot."""
    seen = {Moment(Position())}
    waiting = list(seen)
    while waiting:
        new = set(moments_after(match, waiting.pop())) - seen
        seen |= new
        waiting += [moment for moment in new if not match.winner(moment.position)]
    return [m.position for m in seen if not m.called and not match.winner(m.position)]


@pytest.mark.parametrize("rules", HOUSE_RULES, ids=str)
def test_the_solver_values_each_call_by_where_the_rules_say_that_it_leads(rules):
    match = Match(horse.EXAMPLE_SHOTS[1:5], rules)
    solution = horse.solve(match)
    for position in positions_in_play(match):
        calls = solution.calls(position)
        for shot, win in calls.items():
            p, _ = shot.chances(position.caller)
            if_made = chance_at(solution, after_attempt(match, Moment(position), shot, True))
            if_missed = chance_at(solution, after_attempt(match, Moment(position), shot, False))
            assert win == pytest.approx(p * if_made + (1 - p) * if_missed, abs=1e-11)
        best = max if position.caller == 1 else min
        assert solution.win_probability(position) == pytest.approx(best(calls.values()), abs=1e-11)


@given(chances, chances, any_rules)
def test_the_chance_to_win_with_one_shot_is_the_solvers(p1, p2, rules):
    found = horse.win_probability(p1, p2, rules=rules)
    if p1 == p2 in (0, 1):
        assert math.isnan(found)
    else:
        solved = horse.solve(Match([Shot("it", p1, p2)], rules))
        assert found == pytest.approx(solved.win_probability(), abs=1e-11)


def turns_by_the_rules(match, random):
    position = match.play(Position(), "it", random)
    turns = 1
    while not match.winner(position):
        if position.caller == 2 or position.used:
            position = Position(position.score)
            turns += 1
        position = match.play(position, "it", random)
    return turns


@pytest.mark.parametrize("rules", HOUSE_RULES, ids=str)
def test_turns_agree_with_games_played_one_by_one_and_many_at_once(rules):
    match, random = Match([Shot("it", 0.8, 0.55)], rules), Random(1)
    exact = horse.expected_turns(0.8, 0.55, rules=rules)
    one_by_one = Estimate.of(turns_by_the_rules(match, random) for _ in range(1000))
    at_once = horse.simulate_turns(0.8, 0.55, rules=rules, games=200_000, rng=1)
    assert_within_noise([(one_by_one, exact), (at_once, exact)])


@pytest.mark.parametrize(("p1", "p2"), [(1e-5, 0), (1, 1 - 1e-5), (3e-5, 2 / 3)])
def test_a_chance_below_the_step_of_the_random_numbers_is_kept(p1, p2):
    games, calls = 20_000, 500
    seen = horse.simulate_turns(p1, p2, 1, games=games, max_turns=999, max_shots=2 * calls, rng=1)
    assert_within_noise([(from_count(seen.cut_off, games), (1 - p1 * (1 - p2)) ** calls)])


def test_a_forbidden_shot_ranks_last():
    ranking = horse.rank_shots(horse.EXAMPLE_SHOTS, rules=Rules(no_paint=True))
    assert [shot.name for shot, turns in ranking if math.isinf(turns)] == [
        "layup",
        "left-hand layup",
    ]
    assert ranking[0][0].name == "free throw"


def test_the_shots_of_a_game_count_each_second_try():
    match = Match([Shot("sure", 1, 0.5)], Rules(1, prove_it=True))
    played = horse.simulate_matches(match, lambda _: "sure", rng=1)
    assert_within_noise([(played.shots, 4 * 2.5)])  # four calls, of two shots or three


@pytest.mark.filterwarnings("ignore:No artists with labels")
def test_players_who_only_pass_are_drawn_with_no_calls():
    match = Match(horse.EXAMPLE_SHOTS)
    passing = horse.simulate_matches(match, lambda _: None, games=2, max_calls=5)
    shares, _ = horse.plots.house_rules({"us": {"plain": passing}}, axes=Figure().subplots(1, 2))
    assert not any(bar.get_width() for bar in shares.patches)
