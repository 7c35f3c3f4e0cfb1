import json
from dataclasses import replace
from itertools import combinations, product
from random import Random

import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from horsesense import InputError, horse
from horsesense._core.estimate import from_count
from horsesense.horse import EXAMPLE_SHOTS, Match, Position, Rules, Shot, solve
from support import INPUTS, assert_within_noise, horse_rules, pairings, shot_lists

REFERENCE = [
    ({}, 0.7261331658, 0.6843946484),
    ({"letters": 3}, 0.7068563295, 0.6664216989),
    ({"no_repeats": True}, 0.6809683310, 0.5310984913),
    ({"max_matches": 3}, 0.7236279507, 0.6336885069),
    ({"max_matches": 1}, 0.4672716352, 0.4672716352),
    ({"prove_it": True}, 0.6979058574, 0.6359449401),
    ({"no_repeats": True, "max_matches": 3}, 0.6630135618, 0.5303195516),
    ({"prove_it": True, "max_matches": 3}, 0.6615566630, 0.5857725560),
]


@pytest.mark.parametrize(("rules", "all_shots", "no_paint"), REFERENCE)
def test_reference_chances(cli, rules, all_shots, no_paint):
    for options, expected in ((rules, all_shots), (rules | {"no_paint": True}, no_paint)):
        assert solve(Match(EXAMPLE_SHOTS, Rules(**options))).win_probability() == pytest.approx(
            expected, abs=1e-9
        )
        flags = [
            f"--{k.replace('_', '-')}" + ("" if v is True else f"={v}") for k, v in options.items()
        ]
        answer = json.loads(cli("horse", INPUTS / "shots-clean.csv", "--json", *flags).stdout)
        assert answer["win_probability"] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(("p", "expected"), [(0.5, 0.527992), (0.9, 0.544993)])
def test_equal_shooters(p, expected):
    assert round(solve(Match([Shot("s", p, p)])).win_probability(), 6) == expected


@pytest.mark.parametrize(("bold", "expected"), [(0.4, [0.5274, 0.4745]), (0.3, [0.6779, 0.6351])])
def test_the_better_shooter_shows_off(bold, expected):
    match = Match([Shot("careful", 0.683772, 0.783772), Shot("bold", bold - 0.1, bold)])
    habits = solve(match, habit1="careful", habit2="bold")
    assert [round(habits.win_probability(Position(caller=c)), 4) for c in (1, 2)] == expected


def value_iteration(match):
    """Player 1's chance at every position, by repeating the definition until it settles."""
    rules = match.rules
    names = [shot.name for shot in match.allowed]
    most_used = len(names) if rules.no_repeats else 0
    subsets = [frozenset(used) for n in range(most_used + 1) for used in combinations(names, n)]
    scores = product(range(rules.letters), repeat=2)
    value = dict.fromkeys(product(scores, (1, 2), subsets, range(rules.max_matches or 1)), 0.5)
    change = 1
    while change > 1e-13:
        change = 0
        for state in reversed(value):
            new = best_value(match, value, *state)
            change = max(change, abs(new - value[state]))
            value[state] = new
    return value


def best_value(match, value, score, caller, used, run):
    """The definition of a position's value. It states the rules afresh, to check the library's."""
    rules = match.rules
    passed = value[score, 3 - caller, frozenset(), 0]
    lettered = (score[0], score[1] + 1) if caller == 1 else (score[0] + 1, score[1])
    is_last = rules.letters in lettered
    next_run = run + 1 if rules.max_matches else 0
    options = []
    for shot in match.allowed:
        if shot.name not in used:
            mine, theirs = shot.chances(caller)
            fails = (1 - theirs) ** (2 if is_last and rules.prove_it else 1)
            now = used | {shot.name} if rules.no_repeats else used
            letter = float(caller == 1) if is_last else value[lettered, caller, now, 0]
            matched = value.get((score, caller, now, next_run), passed)
            options.append((1 - mine) * passed + mine * (fails * letter + (1 - fails) * matched))
    best = max if caller == 1 else min
    return best(options, default=passed)


@settings(max_examples=25)
@given(shot_lists(st.integers(2, 9).map(lambda n: n / 10), 3), horse_rules)
@example(EXAMPLE_SHOTS[:5], Rules(3, no_repeats=True, max_matches=2))  # some cannot be reached
def test_every_position_against_value_iteration(shots, rules):
    match = Match(shots, replace(rules, letters=min(rules.letters, 3)))
    solution = solve(match)
    for state, expected in value_iteration(match).items():
        if not rules.no_repeats or state[3] <= len(state[2]):
            assert solution.win_probability(Position(*state)) == pytest.approx(expected, abs=1e-9)


@given(shot_lists(st.sampled_from([0, 1e-6, 0.3, 0.8, 0.999999, 1])), horse_rules)
def test_swapping_the_players_mirrors_the_result_even_at_the_edges(shots, rules):
    assume(any(s.p1 + s.p2 not in (0, 2) for s in shots if not (s.paint and rules.no_paint)))
    swapped = solve(Match([replace(s, p1=s.p2, p2=s.p1) for s in shots], rules))
    solution = solve(Match(shots, rules))
    for a, b in product(range(rules.letters), repeat=2):
        mirrored = 1 - swapped.win_probability(Position((b, a), 2))
        assert solution.win_probability(Position((a, b), 1)) == pytest.approx(mirrored, abs=1e-9)


@given(pairings)
def test_more_letters_against_you_never_help(match):
    solution, letters = solve(match), match.rules.letters
    for theirs, caller in product(range(letters), (1, 2)):
        chances = [
            solution.win_probability(Position((mine, theirs), caller)) for mine in range(letters)
        ]
        assert chances == sorted(chances, reverse=True)


@given(pairings)
def test_no_habit_beats_best_play(match):
    best = solve(match).win_probability()
    for shot in match.shots:
        assert solve(match, habit1=shot.name).win_probability() <= best + 1e-12
        assert solve(match, habit2=shot.name).win_probability() >= best - 1e-12


@given(shot_lists(st.floats(0.01, 0.99), 6))
def test_fewest_turns_is_best_under_the_plain_rules(shots):
    best = solve(Match(shots)).best_shot(Position((3, 1)))
    assert horse.expected_turns(best.p1, best.p2) == pytest.approx(horse.rank_shots(shots)[0][1])


@settings(max_examples=25)
@given(pairings, st.booleans())
def test_the_simulator_agrees(match, with_habit):
    solution = solve(
        match, habit1=[shot.name for shot in match.shots[::-1]] if with_habit else None
    )
    played = horse.simulate_matches(match, solution.best_shot, games=6000, rng=1)
    assert_within_noise([(played.win, solution.win_probability())])


def test_playing_one_call_at_a_time_agrees():
    match = Match(EXAMPLE_SHOTS[:3], Rules(2, no_repeats=True, max_matches=2, prove_it=True))
    solution, random, wins = solve(match), Random(1), 0
    for _ in range(3000):
        position = Position()
        while not match.winner(position):
            position = match.play(position, solution.best_shot(position), random)
        wins += match.winner(position) == 1
    assert_within_noise([(from_count(wins, 3000), solution.win_probability())])


def test_the_length_of_a_game_and_its_cap():
    match = Match([Shot("s", 0.5, 0.5)], Rules(1))
    played = horse.simulate_matches(match, solve(match).best_shot, rng=1)
    assert_within_noise([(played.shots, 6)])  # four calls, of one and a half shots
    assert horse.simulate_matches(match, lambda _: None, games=5, max_calls=9).win.cut_off == 5


@pytest.mark.parametrize("p", [1e-6, 0.5, 0.999999])
def test_extreme_chances_are_exact(p):
    solution = solve(Match([Shot("s", p, p)], Rules(1)))
    assert solution.win_probability() == pytest.approx((1 + p) / (2 + p), abs=1e-12)


def test_the_first_listed_wins_a_tie_and_a_sure_match_is_never_called():
    shots = [Shot("tap-in", 1, 1), Shot("b", 0.6, 0.6), Shot("a", 0.6, 0.6)]
    for rules in (Rules(), Rules(no_repeats=True), Rules(max_matches=2)):
        assert solve(Match(shots, rules)).best_shot().name == "b"


def test_no_repeats_takes_a_dozen_shots_and_does_not_count_those_that_are_banned():
    shots = [Shot(str(n), 0.5, 0.5, paint=n == 0) for n in range(13)]
    assert len(Match(shots, Rules(no_repeats=True, no_paint=True)).allowed) == 12


@pytest.mark.parametrize(
    ("rules", "used", "most"),
    [
        (Rules(), [], 0),
        (Rules(max_matches=3), [], 2),
        (Rules(max_matches=3, no_repeats=True), ["layup"], 1),
    ],
)
def test_a_position_has_no_more_matches_than_a_turn_can_reach(rules, used, most):
    solution = solve(Match(EXAMPLE_SHOTS, rules))
    assert solution.best_shot(Position(used=used, matches=most))
    with pytest.raises(InputError, match=f"cannot go on with {most + 1} matches"):
        solution.best_shot(Position(used=used, matches=most + 1))


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Match([Shot("a", 1, 1), Shot("b", 0, 0)]), "cannot end"),
        (lambda: Match([Shot("a", 0.5, 0.5, True)], Rules(no_paint=True)), "none to call"),
        (
            lambda: solve(Match([Shot("a", 0.5, 0.5), Shot("b", 0, 0)]), habit1="b", habit2="b"),
            "cannot end",
        ),
        (
            lambda: Match([Shot(str(n), 0.5, 0.5) for n in range(13)], Rules(no_repeats=True)),
            "up to 12",
        ),
        (lambda: Match([Shot(str(n), 0.5, 0.5) for n in range(201)]), "200"),
        (lambda: Rules(27), "27"),
        (
            lambda: Match(EXAMPLE_SHOTS, Rules(no_repeats=True)).play(
                Position(used=["layup"]), "layup"
            ),
            "cannot be called now",
        ),
        (lambda: solve(Match(EXAMPLE_SHOTS), habit1="lay up"), "did you mean 'layup'"),
        (lambda: solve(Match(EXAMPLE_SHOTS)).win_probability(Position((5, 0))), "over"),
    ],
)
def test_refusals(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()
