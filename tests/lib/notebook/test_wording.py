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
from horsesense._display import bars, exhibits
from support import AWKWARD, text_of


@given(st.lists(st.floats(-1e6, 1e6), min_size=2, max_size=30))
def test_an_estimate_of_results(values):
    found = Estimate.of(iter(values))
    assert found.mean == pytest.approx(statistics.fmean(values))
    assert found.error == pytest.approx(statistics.stdev(values) / len(values) ** 0.5, abs=1e-9)


@given(st.lists(st.integers(-500, 500) | st.floats(0, 50).map(lambda x: round(x, 2)), min_size=1))
def test_a_chart_counts_every_result_once_in_a_few_bars(values):
    drawn = bars.bars_of(values)
    assert sum(count for _, count, _ in drawn) == len(values)
    assert len(drawn) <= 15


def test_a_chart_keeps_text_as_text_and_names_what_it_cannot_draw():
    markup, text = bars.drawn(bars.bars_of({AWKWARD: 2, "loss": -1}), ("<i>", "Net"))
    assert text_of(markup) == f"<i> Net {AWKWARD} 2 loss -1"
    assert text.endswith("-1  " + "-" * 15)
    assert bars.bars_of(range(100))[1] == ("10 to 19", 10, "10.0%")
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
