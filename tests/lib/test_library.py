"""The package as a NumPy user meets it."""

import copy
import inspect
import json
import math
import pickle
import random
import re
import subprocess
import sys
from dataclasses import fields

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from horsesense import Estimate, InputError, best_of, derby, horse
from horsesense._core import checks
from horsesense._core.estimate import from_count
from horsesense.live import panel
from horsesense.live.apps import PANELS, find
from horsesense.notebook import agreement, listed
from support import AWKWARD, text_of

MATCH = horse.Match([horse.Shot(AWKWARD, 0.7, 0.6, tries1=10), horse.Shot("three", 0.3, 0.3)])
TABLE = derby.Table(["Ann", "Bo"]).dealt(derby.Rules(), rng=1)
RACE = derby.Race((7, 3, 10, 9))

RANDOM = {
    "BestOf.play": lambda rng: best_of.BestOf(1, 40).play(0.5, rng=rng),
    "simulate_games": lambda rng: best_of.simulate_games(0.6, games=5000, rng=rng),
    "streak_test": lambda rng: best_of.streak_test("HHMHMMHH", games=50, rng=rng).luck,
    "Match.play": lambda rng: MATCH.play(horse.Position(), MATCH.shots[0], rng=rng),
    "advise": lambda rng: horse.advise(MATCH, draws=20, rng=rng).doubt.low,
    "doubt": lambda rng: horse.doubt(MATCH, draws=20, rng=rng).low,
    "simulate_turns": lambda rng: horse.simulate_turns(0.6, 0.6, games=50, rng=rng),
    "simulate_grid": lambda rng: horse.simulate_grid([0.6], [0.6], games=50, rng=rng).mean.item(),
    "simulate_matches": lambda rng: horse.simulate_matches(
        MATCH, horse.solve(MATCH).best_shot, games=20, rng=rng
    ),
    "Race.play": lambda rng: RACE.play(rng=rng),
    "Table.dealt": lambda rng: TABLE.dealt(derby.Rules(), rng=rng),
    "simulate_race": lambda rng: derby.simulate_race(rng=rng),
    "simulate_races": lambda rng: derby.simulate_races(games=50, rng=rng).mean_kitty,
    "simulate_rolls": lambda rng: derby.simulate_rolls(100, rng=rng),
    "simulate_evenings": lambda rng: derby.simulate_evenings(games=50, rng=rng).std(),
    "tally_from": lambda rng: derby.tally_from(None, rng=rng),
    "tally_test": lambda rng: derby.tally_test([3] * 11, games=20, rng=rng).luck,
    "simulate_profits": lambda rng: derby.simulate_profits(RACE, TABLE, games=50, rng=rng),
}

RESULTS = {
    "Solution": lambda: horse.solve(MATCH),
    "Advice": lambda: horse.advise(MATCH),
    "Doubt": lambda: horse.doubt(MATCH, draws=20, rng=1),
    "Matches": lambda: RANDOM["simulate_matches"](1),
    "TurnGrid": lambda: horse.simulate_grid([0.5, 0.6], [0.6], games=50, rng=1),
    "Forecast": derby.forecast,
    "Board": lambda: derby.Board.rated(derby.Rules()),
    "KittyDistribution": lambda: derby.kitty_distribution(RACE),
    "Races": lambda: derby.simulate_races(RACE, games=1000, rng=1),
    "Comparison": lambda: best_of.compare(0.6),
    "Evenings": lambda: derby.simulate_evenings(games=50, rng=1),
    "TallyTest": lambda: derby.tally_test([3] * 11, games=20, rng=1),
    "Evening": lambda: derby.Evening([derby.Game(RACE.after(2, 2, 2), TABLE)] * 50),
}


def test_the_games_come_with_the_package():
    code = "import horsesense as h; print(h.derby.Race().kitty, h.horse.Rules(), 'live' in dir(h))"
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed == "0.0 5 letters, plain rules True\n"


def public_functions():
    things = [getattr(game, name) for game in (best_of, horse, derby) for name in game.__all__]
    return list(filter(inspect.isfunction, things))


def test_no_random_function_is_left_out():
    taking_rng = [it for it in public_functions() if "rng" in inspect.signature(it).parameters]
    assert {function.__name__ for function in taking_rng} == {n for n in RANDOM if "." not in n}


@pytest.mark.parametrize("name", RANDOM)
def test_everything_random_takes_any_rng(name):
    run = RANDOM[name]
    assert run(np.int64(1)) == run(1)
    for make in (np.random.default_rng, np.random.SeedSequence, random.Random):
        assert run(make(1)) == run(make(1))
    for generator in (np.random.default_rng(1), random.Random(1)):
        first = run(generator)
        assert any(run(generator) != first for _ in range(20))
    with pytest.raises(InputError, match="rng must be"):
        run(object())


def test_a_generator_is_drawn_from_as_it_is():
    reference = random.Random(5)
    assert RACE.play(random.Random(5)).rolls == (reference.randint(1, 6) + reference.randint(1, 6),)
    shots = best_of.BestOf(1, 9).play(0.5, np.random.default_rng(5))
    assert shots == (np.random.default_rng(5).random(9) < 0.5).tolist()


def test_dice_from_a_numpy_generator_have_six_faces():
    generator = np.random.default_rng(1)
    assert {RACE.play(generator).rolls[0] for _ in range(500)} == set(derby.HORSES)


def test_changing_what_was_returned_changes_no_later_answer():
    race = derby.Race((7, 3, 10, 9), (4,))
    before = copy.deepcopy((derby.forecast(race), derby.card_values(race), horse.advise(MATCH)))
    race.fees[7] = race.steps_left[4] = 99
    derby.forecast(race).scratched[7] = derby.forecast(race).win[2] = 99
    horse.advise(MATCH).calls.clear()
    panel("tracker").rolls.append(99)
    assert (race.kitty, race.steps_left[4], panel("tracker").rolls) == (10, 7, [])
    assert (derby.forecast(race), derby.card_values(race), horse.advise(MATCH)) == before


@pytest.mark.parametrize("constant", [derby.WAYS, derby.BOARDS])
def test_constants_are_read_only_and_otherwise_dictionaries(constant):
    key = next(iter(constant))
    for mine in (constant.copy(), copy.deepcopy(constant), constant | {}):
        assert mine.pop(key) == constant[key]
    with pytest.raises(TypeError, match="read-only"):
        constant[key] = 12
    with pytest.raises(TypeError, match="read-only"):
        constant.update({key: 12})
    assert len(json.loads(json.dumps(constant))) == len(constant)


@pytest.mark.parametrize("name", ["TurnGrid", "KittyDistribution", "Races"])
def test_arrays_in_results_are_read_only(name):
    arrays = [value for value in vars(RESULTS[name]()).values() if isinstance(value, np.ndarray)]
    assert {array.flags.writeable for array in arrays} == {False}


@pytest.mark.parametrize("name", ["TurnGrid", "Races"])
def test_simulated_arrays_are_safe_for_arithmetic(name):
    result = RESULTS[name]()
    values = [getattr(result, field.name) for field in fields(result)]
    arrays = [value for value in values if isinstance(value, np.ndarray)]
    assert {array.dtype.name for array in arrays} - {"float64"} == {"int64"}
    assert {array.flags.writeable for array in arrays} == {False}


def test_seeded_races_stay_the_same_and_do_not_wrap_round():
    races = pickle.loads(pickle.dumps(derby.simulate_races(games=5, rng=1)))
    assert (races.winners - 7).tolist() == [-2, -5, 5, -5, -5]
    assert np.diff(races.rolls).tolist() == [3, -7, -15, -6]
    assert (races.bases - 100).tolist() == [4, 22, 12, -15, -35]
    assert races.winners is races.winners  # so that a loop over its elements copies nothing
    assert (races.win[2].mean, races.mean_rolls.mean) == (0.6, 56)


def test_a_decimal_comma_is_a_point():
    assert derby.Rules(base="0,5").base == derby.Rules(base="$0,50").base == 0.5
    assert checks.chance("0,6", "p") == checks.chance("60,0%", "p") == 0.6
    for typed in ("100,000", "100_000"):
        assert checks.whole(typed, "games", 0, 10**6) == 100_000


@pytest.mark.parametrize(
    ("read", "typed", "said"),
    [
        (checks.number, "0_5", "not '0_5'"),
        (checks.whole, "1_0", "not '1_0'"),
        (checks.whole, "0,500", "not '0,500'"),
        (checks.number, (0, 5), "with a point and not a comma"),
    ],
)
def test_a_number_never_just_loses_its_separator(read, typed, said):
    with pytest.raises(InputError, match=said):
        read(typed, "it", 0, 1000)


@pytest.mark.parametrize("name", PANELS)
def test_no_panel_lets_the_browser_read_a_typed_number(name):
    """Chromium drops a comma that is typed in a field for numbers, so 0,5 would arrive as 5."""
    assert 'type="number"' not in find(name).page(find(name).changed({}, {}))


@pytest.mark.parametrize("name", RESULTS)
def test_results_show_themselves_and_can_be_pickled(name):
    result = RESULTS[name]()
    assert repr(result).startswith(f"<{name}: ")
    assert len(repr(result)) < 100
    again = pickle.loads(pickle.dumps(result))
    assert (repr(again), again._repr_html_()) == (repr(result), result._repr_html_())
    assert text_of(result._repr_html_()).startswith(" ".join(str(result).split()))
    assert re.fullmatch(r"[A-Z].*[.]", str(result))
    if name != "TurnGrid":
        assert "<table>" in result._repr_html_()
    if name in ("Solution", "Advice", "Doubt", "Matches"):
        assert AWKWARD in text_of(result._repr_html_())


WITH_ROWS = RESULTS | {
    "calls": lambda: horse.solve(MATCH).calls(),
    "practice": lambda: horse.practice(MATCH),
    "rank_shots": lambda: horse.rank_shots(MATCH.shots),
    "EXAMPLE_SHOTS": lambda: horse.EXAMPLE_SHOTS,
    "winning_sequences": lambda: best_of.winning_sequences(0.6),
    "card_values": derby.card_values,
    "seat_values": lambda: derby.seat_values(3),
    "expected_profits": lambda: derby.expected_profits(derby.Game(RACE, TABLE)),
    "fairest_boards": lambda: derby.fairest_boards(3),
    "simulate_rolls": lambda: RANDOM["simulate_rolls"](1),
    "simulate_profits": lambda: RANDOM["simulate_profits"](1),
    "paid": lambda: derby.Game(RACE, TABLE).paid(),
    "payouts": lambda: derby.Game(RACE, TABLE).payouts(),
    "totals": lambda: RESULTS["Evening"]().totals(),
    "settlement": lambda: RESULTS["Evening"]().settlement(),
    "mean_profit": lambda: RESULTS["Evenings"]().mean_profit,
    "chances": lambda: RESULTS["Evenings"]().chances(),
}


@pytest.mark.parametrize("name", WITH_ROWS)
def test_whatever_has_rows_has_columns_of_plain_names_and_numbers(name):
    result = WITH_ROWS[name]()
    columns = pickle.loads(pickle.dumps(result)).columns()
    (length,) = set(map(len, columns.values()))
    assert length > 0
    for title, column in columns.items():
        assert title.isidentifier()
        cells = column.tolist() if isinstance(column, np.ndarray) else column
        assert set(map(type, cells)) <= {str, int, float, bool, type(None)}
        if re.search("profit|paid|payout|value|kitty|bring", title) and name != "Races":
            assert re.search("_(dollars|cents)(_error)?$", title)


def test_columns_hold_what_the_result_does():
    outlook = derby.forecast(RACE)
    assert outlook.columns()["win"] == list(outlook.win.values())
    kitty = RESULTS["KittyDistribution"]().columns()
    assert kitty["chance"] @ kitty["kitty_dollars"] == pytest.approx(outlook.expected_kitty)
    assert kitty["chance"][kitty["winner"] == 4].sum() == pytest.approx(outlook.win[4])
    grid = RESULTS["TurnGrid"]()
    rows = grid.columns()
    assert (rows["p1"][1], rows["p2"][1], rows["turns"][1]) == (0.6, 0.6, grid.mean[0, 1])
    solution = RESULTS["Solution"]()
    for first, second, caller, _, win in zip(*solution.columns().values(), strict=True):
        assert win == solution.win_probability(horse.Position((first, second), caller))
    night = RESULTS["Evening"]()
    assert sum(night.columns()["profit_cents"][::2]) == night.totals()["Ann"]


def test_an_estimate_works_as_a_float_and_keeps_its_error():
    seen = Estimate(0.25, 0.01, 2000)
    assert (float(seen), 4 * seen, 1 - seen, round(seen, 1)) == (0.25, 1, 0.75, 0.2)
    assert seen < 0.3
    assert np.array([seen, seen]).dtype == float
    assert json.dumps(seen) == "0.25"
    assert seen != Estimate(0.25, 0.02, 500)
    assert len({seen, copy.copy(seen), pickle.loads(pickle.dumps(seen)), 0.25}) == 1
    assert f"{copy.deepcopy(seen):.2f}" == "0.25 ± 0.01"
    assert "2,000 games is 0.250 ± 0.010" in text_of(seen._repr_html_())


class Frame:
    """As much of a DataFrame as is needed: it is no Mapping, and its columns are arrays."""

    def __init__(self, **columns):
        self.keys, self._columns = columns.keys, columns

    def __getitem__(self, title):
        return np.array(self._columns[title])


def test_shots_may_be_columns():
    example = horse.EXAMPLE_SHOTS
    assert horse.Match(example.columns()).shots == example
    assert horse.Match(horse.rank_shots(example).columns()).shot("free throw") == example[2]
    frame = Frame(
        Name=["a", "b"], p1=[0.5, 1], p2=[0.25, 0], tries1=[8, np.nan], paint=[True, False]
    )
    shots = horse.Shot("a", 0.5, 0.25, True, 8), horse.Shot("b", 1, 0)
    assert horse.Match(frame).shots == horse.cautious(frame) == shots
    assert horse.rank_shots(frame)[0][0] == shots[1]
    assert panel("coach", shots=frame).shots == panel("coach", shots=shots).shots


@pytest.mark.parametrize(
    ("columns", "said"),
    [
        ({"name": ["a"], "p1": [0.5], "p2": [0.5], "in paint": [True]}, '"in paint" is unclear'),
        ({"name": ["a"], "p1": [0.5]}, "need the columns name, p1 and p2"),
        ({"name": ["a", "b"], "p1": [0.5], "p2": [0.5]}, "differ in length"),
        ({"name": ["a", "b"], "p1": {"a": 1, "b": 0}, "p2": {"b": 0, "a": 1}}, "the same index"),
        ({"name": ["a"], "p1": [np.nan], "p2": [0.5]}, 'the shot "a": p1 must be a chance'),
    ],
)
def test_columns_that_are_not_shots_are_refused(columns, said):
    with pytest.raises(InputError, match=said):
        horse.Match(columns)


BY_NAME = {
    "calls": lambda shot: horse.solve(MATCH).calls()[shot],
    "practice": lambda shot: horse.practice(MATCH)[shot],
    "advice": lambda shot: horse.advise(MATCH).calls[shot],
    "figures": lambda shot: horse.advise(MATCH).figures(shot),
    "doubt": lambda shot: RESULTS["Doubt"]().best[shot],
    "called": lambda shot: RESULTS["Matches"]().called[shot],
    "habit": lambda shot: horse.solve(MATCH, habit1=shot).win_probability(),
    "play": lambda shot: [MATCH.play(horse.Position(), shot, rng) for rng in range(9)],
    "strategy": lambda shot: horse.simulate_matches(MATCH, lambda _: shot, games=50, rng=1),
    "used": lambda shot: horse.solve(
        horse.Match(MATCH.shots, horse.Rules(no_repeats=True))
    ).win_probability(horse.Position(used=[shot])),
}


@pytest.mark.parametrize("use", BY_NAME)
def test_a_shot_can_be_named_wherever_one_is_wanted(use):
    assert BY_NAME[use]("Three") == BY_NAME[use](MATCH.shots[1])
    with pytest.raises(InputError, match=r"""no shot called "tree".*did you mean 'three'"""):
        BY_NAME[use]("tree")


def test_figures_by_shot_are_still_a_dictionary():
    calls = horse.solve(MATCH).calls()
    assert ("three" in calls, "tree" in calls, calls.get("tree", 7)) == (True, False, 7)
    assert calls.get("three") == dict(calls)[MATCH.shots[1]]
    with pytest.raises(KeyError):
        calls["tree"]


def test_a_habit_that_is_forbidden_is_said_to_be():
    match = horse.Match(horse.EXAMPLE_SHOTS, horse.Rules(no_paint=True))
    stuck = horse.solve(match, habit1="layup", habit2=["layup", "free throw"])
    said = "Player 1 may not call layup, and so only passes. Player 2 may not call layup."
    assert stuck.forbidden == said
    assert str(stuck).endswith(f"passes and wins 0% of games. {said}")
    assert horse.solve(match, habit1="free throw").forbidden == ""


# What to pass for each kind of argument, and for the others that have no default.
KINDS = {
    "Race": RACE,
    "Table": TABLE,
    "Game": derby.Game(RACE, TABLE),
    "Match": MATCH,
    "Position": horse.Position(),
    "Solution": horse.solve(MATCH),
    "BestOf": best_of.BestOf(),
}
OTHERS = {"strategy": KINDS["Solution"].best_shot, "shots": MATCH.shots, "wins": [1] * 11}
OTHERS |= {"p1": 0.5, "p2": 0.5, "players": 3, "rolls": 5}


def kind_of(parameter):
    """The name of the class that a parameter takes, alone or with None."""
    found = re.search(r"\.(\w+)( \| None|'>)$", str(parameter.annotation))
    return found[1] if found else None


def arguments_of_our_kinds():
    """Each public function, with good arguments, and the name of one that takes a class of ours."""
    cases = []
    for function in public_functions():
        parameters = inspect.signature(function).parameters.values()
        given = {
            parameter.name: KINDS.get(kind_of(parameter), OTHERS.get(parameter.name))
            for parameter in parameters
            if parameter.default is parameter.empty
        }
        for parameter in parameters:
            if kind_of(parameter) in (*KINDS, "Rules", "Evening"):
                name = parameter.name
                cases.append(pytest.param(function, given, name, id=f"{function.__name__}-{name}"))
    assert cases  # or the test would be skipped
    return cases


@pytest.mark.parametrize(("function", "given", "name"), arguments_of_our_kinds())
def test_an_argument_of_the_wrong_kind_is_told_what_to_pass(function, given, name):
    with pytest.raises(InputError, match=r"must be \w+\.\w+, not list; pass \w+\."):
        function(**given | {name: [1, 2]})


@pytest.mark.parametrize(
    ("mistake", "said"),
    [
        (lambda: derby.forecast(derby.Rules()), r"not derby.Rules; pass derby.Race\(rules=rules\)"),
        (lambda: derby.Race(derby.Rules()), r"pass derby.Race\(rules=rules\)"),
        (lambda: derby.seat_values(4, RACE), "pass race.rules"),
        (lambda: derby.fairest_boards(derby.Rules()), "pass rules=rules"),
        (lambda: horse.Match(MATCH.shots, derby.Rules()), "be horse.Rules, not derby.Rules"),
        (lambda: horse.expected_turns(0.5, 0.5, horse.Rules()), "pass rules=rules"),
        (lambda: horse.expected_turns(0.5, 0.5, 3, rules=horse.Rules()), "the rules have 5"),
        (lambda: horse.simulate_matches(MATCH, "three"), "a function of the position"),
        (lambda: horse.win_probability([0.1, 0.2], [0.1] * 3), r"pass p2 as p2\[:, None\]"),
        (lambda: best_of.win_probability(0.5, best_of.BestOf()), "pass game.need, game.of"),
    ],
)
def test_likely_slips(mistake, said):
    with pytest.raises(InputError, match=said):
        mistake()


def test_labelled_columns_are_not_paired_in_another_order():
    class Series(list):
        def keys(self):
            return [str(value) for value in self]

    assert horse.win_probability(Series([0.9, 0.3]), Series([0.9, 0.3])).shape == (2,)
    with pytest.raises(InputError, match="p1 and p2 do not all have the same index"):
        horse.win_probability(Series([0.9, 0.3]), Series([0.3, 0.9]))


def test_a_long_table_is_cut_short_and_shares_may_be_several():
    tonight = derby.simulate_evenings(games=500, rng=1)
    assert tonight.chances()._repr_html_().count("<tr>") < 30
    for ask in (tonight.quantile, tonight.to_bring, RESULTS["KittyDistribution"]().quantile):
        assert ask([0.05, 0.95]).tolist() == [ask(0.05), ask(0.95)]


def test_a_race_takes_what_a_parameter_gives():
    assert derby.Race("7, 3, 10, 9", "3+4, 6") == derby.Race([7, 3, 10, 9], [7, 6])
    assert derby.Race("none", None, None) == derby.Race()
    assert horse.shots_from("none") == horse.EXAMPLE_SHOTS


def test_races_as_columns():
    races = RESULTS["Races"]()
    columns = races.columns()
    assert {name: column.shape for name, column in columns.items()} == dict.fromkeys(
        ("winner", "rolls", "kitty"), (1000,)
    )
    assert columns["kitty"][columns["winner"] == 2].mean() == pytest.approx(
        races.mean_kitty_by_winner[2].mean
    )
    assert (100 * columns["winner"]).max() == 1200


def test_text_is_never_a_list_of_letters():
    assert horse.Position(used="layup").used == {"layup"}
    assert horse.Position("2,3").score == (2, 3)
    assert panel("coach", used="free throw").used == ["free throw"]
    assert listed("layup") == "layup"
    for mistake, message in [
        (lambda: derby.Table("Ed"), "at least 2 players, not 1"),
        (lambda: derby.Table(["Ann", "Bo"], "12"), "1 hands"),
        (lambda: panel("tracker", players="Ann Lee"), "at least 2 players, not 1"),
        (lambda: horse.Position("12"), "two numbers"),
        (lambda: horse.Match("layup"), "a Shot, not 'layup'"),
        (lambda: horse.rank_shots("layup"), "a Shot, not 'layup'"),
        (lambda: derby.Evening("game"), "a Game"),
    ]:
        with pytest.raises(InputError, match=message):
            mistake()


WHOLE_ARRAY_FORMS = [
    lambda p: horse.expected_turns(p, 0.3),
    lambda p: horse.expected_turns(0.3, p, 3),
    lambda p: horse.turns_with_gap(p, -0.1),
    lambda p: horse.expected_turns(p, 0.3, rules=horse.Rules(max_matches=2, prove_it=True)),
    lambda p: horse.win_probability(p, 0.3),
    lambda p: horse.break_even(7, p),
    lambda p: best_of.win_probability(p, 3, 7),
    lambda time: derby.outlasts(4, 2, time),
    lambda time: derby.finish_density(4, 2, time),
]
# A long best-of game is a series, which is summed for one element at a time.
CLOSED_FORMS = [*WHOLE_ARRAY_FORMS, lambda p: best_of.win_probability(p, 60, 120)]


@given(st.lists(st.floats(0, 1) | st.sampled_from([0, 0.9, 1]), max_size=5))
def test_an_array_gives_what_its_elements_give(values):
    for form in CLOSED_FORMS:
        expected = pytest.approx(
            [form(value) for value in values], rel=1e-12, abs=1e-300, nan_ok=True
        )
        assert form(np.array(values)).tolist() == expected


@given(st.lists(st.floats(-0.99, 0.99) | st.just(0.0), max_size=5))
def test_an_array_of_gaps_gives_what_its_elements_give(gaps):
    best, turns = horse.optimum(gaps)
    assert list(zip(best, turns, strict=True)) == [pytest.approx(horse.optimum(g)) for g in gaps]
    for form in (horse.upset_chance, lambda gap: horse.turns_with_gap(0.5, gap)):
        assert form(gaps).tolist() == pytest.approx([form(gap) for gap in gaps])


@pytest.mark.parametrize("form", CLOSED_FORMS)
@pytest.mark.parametrize("bad", [-0.5, np.nan, "x", None])
def test_one_bad_element_is_named(form, bad):
    with pytest.raises(InputError, match=str(bad)):
        form([[0.5, 0.25], [bad, 1]])


def test_closed_forms_do_not_visit_elements_one_by_one(monkeypatch):
    monkeypatch.setattr(np, "vectorize", None)
    for form in WHOLE_ARRAY_FORMS:
        assert form(np.full((3, 2), 0.5)).shape == (3, 2)


def test_agreement_can_disagree():
    def said(*gaps):
        return agreement([(Estimate(0.5 + 0.01 * gap, 0.01, 2500), 0.5) for gap in gaps])

    assert "more than noise" not in said(3.2)
    assert "more than noise" in said(3.4)
    assert "more than noise" in said(0, -6, 1)
    assert "more than noise" not in said(3.4, *[0] * 10)  # eleven tries at a fluke
    wrong = best_of.simulate_games(0.6, rng=1), best_of.win_probability(0.61)
    assert "more than noise" in agreement([wrong])
    # Every game alike has no standard error, but can still be plainly wrong.
    assert "more than noise" in agreement([(Estimate(0, 0, 10_000), 0.2)])
    assert "more than noise" not in agreement([(Estimate(0, 0, 100), 0.001)])


@pytest.mark.parametrize(
    ("games", "chance"), [(1000, 0.009), (1000, 0.991), (1000, 0.03), (100, 0.1), (40, 0.5)]
)
def test_a_rare_event_raises_a_false_alarm_once_in_a_thousand_runs_at_most(games, chance):
    alarms = sum(
        math.comb(games, hits) * chance**hits * (1 - chance) ** (games - hits)
        for hits in range(games + 1)
        if "more than noise" in agreement([(from_count(hits, games), chance)])
    )
    assert 0.0002 < alarms <= 0.001


def test_a_single_hit_is_no_yardstick_but_can_be_too_few():
    assert "too few" in agreement([(from_count(1, 1000), 0.009)])
    assert "more than noise" in agreement([(from_count(1, 1000), 0.02)])
    assert "more than noise" in agreement([(from_count(1, 1000), 0.0)])
