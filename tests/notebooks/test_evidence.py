"""The chapter on evidence, against values that were found in other ways."""

import io
import math
import re
from contextlib import redirect_stdout
from random import Random

import pytest

from chapters import code_cells, live_cells, plain_output
from horsesense import InputError, best_of, derby
from horsesense._core.words import percent
from horsesense_book.chapters.chapter import Chapter
from horsesense_book.reports.parameter_files import read_parameters


def run(cells, **values):
    names = {}
    with redirect_stdout(io.StringIO()) as printed:
        for cell in cells:
            exec(cell.source, names)
            names |= values if cell is cells[0] else {}
    return names, " ".join(printed.getvalue().split())


def readers_cells():
    """The live cells, less two slow ones on data that no parameter changes."""
    return [
        cell
        for cell in live_cells("evidence")
        if cell.id not in ("weldon", "world-series", "spare")
    ]


def opening(**values):
    cells = live_cells("evidence")
    return run(cells[: 1 + [cell.id for cell in cells].index("answer")], **values)


def chi_square_tail(x, degrees):
    """For 3 degrees of freedom, or an even number."""
    if degrees == 3:
        return math.erfc((x / 2) ** 0.5) + (2 * x / math.pi) ** 0.5 * math.exp(-x / 2)
    return math.exp(-x / 2) * sum((x / 2) ** k / math.factorial(k) for k in range(degrees // 2))


def test_the_stored_figures_agree_with_the_reference_values():
    text = " ".join(" ".join(map(plain_output, code_cells("evidence"))).split())
    for races, power in ((12, 21.9), (40, 73.7)):
        seen, error = map(float, re.search(rf"{races} races: ([\d.]+)% ± ([\d.]+)%", text).groups())
        assert abs(seen - power) < 3 * error
    assert "need 6 wins; on our board they get them 34.1%" in text
    assert "need 12 wins; on our board they get them 93.3%" in text
    assert "Weldon scores 35.49" in text
    assert round(chi_square_tail(35.49, 10), 4) == 0.0001  # the prose's once in ten thousand
    p = float(re.search(r"score: 8.13 p-value: ([\d.]+)%", text)[1]) / 100
    assert p == pytest.approx(chi_square_tail(8.13, 3), abs=0.01)  # three errors
    p = (
        float(re.search(r"Hits after hits: 20\. Shuffled: 23\.\d\. p-value ([\d.]+)%", text)[1])
        / 100
    )
    assert p == pytest.approx(0.912363, abs=0.019)
    assert "17/42" in text
    assert "In 40 simulated races" in text


@pytest.mark.parametrize("values", [{}, {"wins": "1 0 0 2 0 0 0 0 1 0 3", "shots": "HHHM/HMMH"}])
def test_the_versions_by_hand_give_the_packages_figures_in_the_same_form(values):
    names, text = run(readers_cells(), games=400, **values)
    by_hand = re.search(r"of 401 tallies: ([\d.]+%)", text)[1]
    package = derby.tally_test(names["tally"], games=400, rng=names["seed"] + 1)
    assert names["by_luck"] == pytest.approx(package.luck)
    assert f"{by_hand} of the time. That is" in str(package)
    shuffled = best_of.streak_test(names["shots"], games=400, rng=names["seed"] + 1)
    assert re.findall(r"p-value (\S+):", text)[-1] == percent(shuffled.p_value)
    assert not re.search(r"\b0\.\d{3}", text)


@pytest.mark.exhaustive
def test_a_true_model_is_doubted_one_time_in_twenty():
    names, _ = run(live_cells("evidence"), games=199)
    model, random, tallies = names["model"], Random(1), 1500
    races = derby.simulate_races(games=40 * tallies, rng=1).winners.reshape(tallies, 40).tolist()
    names["random"].setstate(random.getstate())
    ours = names["p_value"](names["tally"], model)
    assert ours == derby.tally_test(names["tally"], model, games=199, rng=random).p_value
    ps = [names["p_value"]({h: won.count(h) for h in model}, model) for won in races]
    # The standard error of that share is 0.56 points.
    assert sum(p <= 0.05 for p in ps) / tallies == pytest.approx(0.05, abs=0.018)


@pytest.mark.parametrize(
    ("wins", "said"),
    [
        ([0] * 11, "no evidence either way"),
        ([], "no evidence either way"),
        ("1,0,0,0,0,0,0,0,1,0,1", "does not show that it is fair"),
        ([0, 0, 0, 0, 0, 3, 0, 0, 0, 0, 0], "evidence that the board is unfair"),
    ],
)
def test_a_tally_of_few_races_or_none(wins, said):
    names, text = run(readers_cells(), wins=wins, games=200)
    assert said in text
    assert not names["tally"].simulated
    assert not re.search(r"\bnan\b|0%? ± 0%? ", text)


def test_an_example_may_give_one_horse_more_wins_than_can_be_typed():
    names, _ = opening(races=1000, board=[1, *[60] * 10], fees=[], games=100)
    assert names["tally"][2] == names["played"] == 1000


def test_a_p_value_is_worded_on_the_side_of_its_verdict():
    names, text = opening(wins=[20, *[0] * 10], games=100)
    assert "of 20 races so seldom that none of 100 simulations did" in text
    assert "a wrong model often passes" not in text
    odds = names["model"]
    for beyond, said in ((200, "just over 5% of the time. That is not"), (199, "5.0% of the time")):
        luck = [1e9] * beyond + [0] * (4000 - beyond)
        assert said in str(derby.TallyTest(names["tally"], names["fair"], luck))
        assert ("fits" in str(derby.TallyTest(names["tally"], odds, luck))) == (beyond == 200)


def test_shots_typed_where_the_chapter_says_are_the_ones_tested():
    cells = readers_cells()
    (own,) = (cell for cell in cells if cell.id == "own-shots")
    assert "#" not in own.source  # whatever is typed in a comment is ignored
    own.source = own.source.replace("shots", '"HHHHHHMMMMMM"')
    assert "6 hits in 12 shots. Hits after hits: 5." in run(cells, games=100)[1]


def test_an_evening_brings_its_own_rules_and_must_keep_to_them(tmp_path):
    def saved(*boards):
        races = [derby.Race((7, 3, 10, 9), (2, 2), derby.Rules(board)) for board in boards]
        (path := tmp_path / "e.json").write_text(
            derby.dump_evening(derby.Evening([derby.Game(race) for race in races]))
        )
        return path

    tally, rules = derby.tally_from(saved("sprint", "sprint", "standard"))  # the last is unfinished
    assert (tally[2], sum(tally.values()), rules) == (2, 2, derby.Rules("sprint"))
    with pytest.raises(InputError, match="mixes boards"):
        derby.tally_from(saved("sprint", [2] * 6))
    assert "this one of 1 race " in opening(wins=str(saved("sprint")), games=200)[1]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"wins": "1,2,3"}, "needs 11 counts"),
        ({"wins": [-1] * 11}, "whole number from 0"),
        ({"wins": "lost.json"}, "cannot read lost.json"),
        ({"shots": "HHXM"}, "H for a hit"),
    ],
)
def test_bad_input_is_named(values, message):
    with pytest.raises(InputError, match=message):
        Chapter("evidence").check(values)


def test_a_parameter_file_may_give_counts_or_a_file(tmp_path):
    (tmp_path / "p.yaml").write_text("- wins: [1, 2, 3]\n- wins: 4 5 6\n- wins: 2026-03-01.json")
    found = [each["wins"] for each in read_parameters(tmp_path / "p.yaml", ["wins"])]
    assert found == ["1, 2, 3", "4, 5, 6", str(tmp_path / "2026-03-01.json")]


@pytest.mark.parametrize("shots", ["HHHMM", "h, h, h, m, m", "HHH MM", "HHHM / M"])
def test_shots_as_people_write_them(shots):
    assert (
        "3 hits in 5 shots. Hits after hits: 2." in run(readers_cells(), shots=shots, games=100)[1]
    )


def test_real_counts_are_not_called_simulated():
    ax = derby.plots.horse_bars(derby.forecast().win, dict.fromkeys(derby.HORSES, 0) | {2: 3})
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["counted", "exact"]
    assert [text.get_text() for text in ax.texts] == ["3", *["0"] * 10]
    assert [bar.get_height() for bar in ax.patches] == [1, *[0] * 10]
    assert "none of 2" in derby.simulate_races(games=2, rng=1)._repr_html_()
