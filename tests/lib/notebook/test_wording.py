"""What chapters show below their cells."""

import base64
import io
import math
import statistics

import matplotlib.pyplot as plt
import pytest
from hypothesis import given
from hypothesis import strategies as st

from horsesense import Estimate, InputError
from horsesense import notebook as nb
from horsesense._display import bar_charts, bars, exhibits
from support import AWKWARD, text_of


@given(st.lists(st.floats(-1e6, 1e6), min_size=2, max_size=30))
def test_an_estimate_of_results(values):
    found = Estimate.of(iter(values))
    assert found.mean == pytest.approx(statistics.fmean(values))
    assert found.error == pytest.approx(statistics.stdev(values) / len(values) ** 0.5, abs=1e-9)


@given(st.lists(st.integers(-500, 500) | st.floats(0, 50).map(lambda x: round(x, 2)), min_size=1))
def test_a_chart_counts_every_result_once_in_a_few_bars(values):
    drawn = bars.bars_of(values)
    assert sum(bar.length for bar in drawn) == len(values)
    assert len(drawn) <= 40


@given(st.lists(st.integers(-5000, 5000), min_size=1), st.integers(-6000, 6000))
def test_a_count_is_charted_only_over_what_came_up_and_its_mark(counts, mark):
    for marked in (None, mark):
        drawn = bars.bars_of(counts, mark=marked)
        spans = [[int(end) for end in bar.label.split(" to ")] for bar in drawn]
        reach = [*counts, *([] if marked is None else [mark])]
        assert (spans[0][0], spans[-1][-1]) == (min(reach), max(reach))
        for bar, span in zip(drawn, spans, strict=True):
            assert bar.length == sum(span[0] <= count <= span[-1] for count in counts)
            assert bool(bar.mark) == (marked is not None and span[0] <= mark <= span[-1])


def test_numbers_that_go_in_steps_have_as_many_in_each_bar():
    drawn = bars.bars_of([1.25 + 0.55 * n for n in range(60)])
    assert {bar.length for bar in drawn} == {2}


def test_numbers_stand_upright_and_words_lie_sideways():
    def upright(values):
        return "hs-columns" in bar_charts.drawn(bars.bars_of(values), ("Result", "Share"))

    assert [upright(each) for each in ([1, 5, 2.5], {2: 0.2, 3: 0.1})] == [True, True]
    assert not any(map(upright, (["a", "b"], [True, False], {10: 1, 25: 2, 400: 3})))


def test_a_chart_keeps_text_as_text_and_names_what_it_cannot_draw():
    found = bars.bars_of({AWKWARD: 2, "loss": -1})
    headings = ("<i>", "Net")
    assert text_of(bar_charts.drawn(found, headings)) == f"<i> Net {AWKWARD} 2 loss -1"
    assert bar_charts.typed(found, headings).endswith("-1  " + "-" * 15)
    assert "<i>" in text_of(bar_charts.drawn(bars.bars_of([1, 2]), headings))
    with pytest.raises(InputError, match="the mark must be one of the chart's results"):
        nb.chart(["make"], mark="foul")
    with pytest.raises(InputError, match="the bar for never must be a number"):
        nb.chart({"never": math.inf})
    with pytest.raises(InputError, match="not 0"):
        nb.chart([])


def test_a_chart_has_headings_and_shows_a_horse_with_no_wins(capsys):
    nb.chart([3, 5], "Horse", every=[2])
    rows = [line.split()[:2] for line in capsys.readouterr().out.splitlines()]
    assert rows == [["Horse", "Share"], ["2", "0%"], ["3", "50.0%"], ["4", "0%"], ["5", "50.0%"]]


def test_side_by_side_warns_only_of_a_real_difference(capsys):
    nb.side_by_side("Game", {"a": (Estimate(0.65, 0.002, 50_000), 0.648)}, "%")
    assert "noise" not in capsys.readouterr().out
    nb.side_by_side("Game", {"a": (Estimate(0.66, 0.002, 50_000), 0.648)}, "%")
    assert "more than noise" in capsys.readouterr().out


def test_a_figure_that_has_no_layout_keeps_its_labels(monkeypatch):
    shown = []
    monkeypatch.setattr(exhibits, "emit", lambda data, _: shown.append(data["image/png"]))
    ax = plt.subplots(figsize=(4, 2))[1]
    ax.set(xlabel="Horse", ylabel="Wins")
    nb.figure(ax, "Who wins", "Empty axes")
    pixels = plt.imread(io.BytesIO(base64.b64decode(shown[0])))
    assert pixels[-1].min() == pixels[:, 0].min() == 1  # no ink reaches the edge
