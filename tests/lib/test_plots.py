"""Every plot draws on the axes that it is given, and nowhere else.

Whether it draws the right numbers is for test_plotted_numbers.py.
"""

from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.container import BarContainer
from matplotlib.figure import Figure

from horsesense import InputError, best_of, derby, horse

MATCH = horse.Match(horse.EXAMPLE_SHOTS)
RACE = derby.Race((7, 3, 10, 9))


def kitties():
    return derby.simulate_races(games=500, rng=1), derby.kitty_distribution()


def watched():
    played = horse.simulate_matches(MATCH, horse.solve(MATCH).best_shot, games=20, rng=1)
    return {"us": {"plain": played}}, "layup"


# Each plot's arguments, and how many axes it takes.
PLOTS = {
    best_of.plots.win_curves: (lambda: [[best_of.BestOf()]], 1),
    horse.plots.turn_map: (list, 1),
    horse.plots.gap_lines: (list, 1),
    horse.plots.gap_curve: (lambda: [-0.1], 1),
    horse.plots.noise: (lambda: [[0.1, -1]], 1),
    horse.plots.upset_curve: (lambda: [{"first": {0.1: 0.9, 0.9: 0.1}}], 1),
    horse.plots.score_map: (lambda: [horse.solve(MATCH)], 1),
    horse.plots.house_rules: (watched, 2),
    derby.plots.track: (lambda: [RACE.after(2, 4, 7)], 1),
    derby.plots.horse_bars: (lambda: [derby.forecast().win], 1),
    derby.plots.card_bars: (lambda: [derby.card_values()], 1),
    derby.plots.finishing_times: (lambda: [derby.Rules()], 1),
    derby.plots.kitty_ridges: (kitties, 1),
    derby.plots.kitty_panels: (kitties, 12),
    derby.plots.evening_profits: (lambda: [derby.simulate_evenings(games=200, rng=1)], 1),
    derby.plots.luck_ranges: (lambda: [derby.tally_from(None, rng=1)[0], derby.forecast().win], 2),
    derby.plots.race_story: (lambda: [RACE.after(2, 4, 7)], 2),
    derby.plots.fairness: (lambda: [derby.fairest_boards(3), derby.Board.rated(derby.Rules())], 1),
}


def test_no_plot_is_left_out():
    modules = (best_of.plots, horse.plots, derby.plots)
    assert {getattr(module, name) for module in modules for name in module.__all__} == set(PLOTS)


def empty_series(ax):
    """The names of any lines or sets of bars that a legend would list, but that have no data."""
    lines = [line for line in ax.lines if not np.isfinite(line.get_xydata()).all(axis=1).any()]
    bars = [it for it in ax.containers if isinstance(it, BarContainer) and not any(it.datavalues)]
    names = [each.get_label() for each in (*lines, *bars)]
    return [name for name in names if name and not name.startswith("_")]


@pytest.mark.parametrize("plot", PLOTS, ids=lambda plot: plot.__name__)
def test_on_given_axes(plot):
    arguments, count = PLOTS[plot]
    spare, *axes = Figure().subplots(1, count + 1)
    settings = dict(plt.rcParams)
    figures = plt.get_fignums()
    given = {"ax": axes[0]} if count == 1 else {"axes": axes}
    assert list(np.ravel(plot(*arguments(), **given))) == axes
    assert all(ax.has_data() for ax in axes if ax.axison)  # a key has its axis turned off
    assert [name for ax in axes for name in empty_series(ax)] == []
    assert not spare.has_data()
    assert len(axes[0].get_label()) > 20  # its description
    assert (plt.get_fignums(), dict(plt.rcParams)) == (figures, settings)
    spare.figure.draw_without_rendering()


@pytest.mark.parametrize("free", [{"base": 0}, {"fees": ()}], ids=str)
def test_the_legend_has_no_losers_where_nobody_can_lose(free):
    evenings = derby.simulate_evenings(4, derby.Rules(**free), games=100, rng=1)
    ax = derby.plots.evening_profits(evenings, ax=axes())
    assert {text.get_text() for text in ax.get_legend().get_texts()} == {"does not", "nine in ten"}


def axes():
    return Figure(figsize=(4.8, 4), layout="constrained").subplots()


@pytest.mark.parametrize(
    ("levels", "labels"),
    [([6.5, 80, 12], ["6.5", "12", "80"]), (4, ["10", "20", "30", "40"]), ([], [])],
)
def test_a_map_takes_colours_and_levels(levels, labels):
    ax = horse.plots.turn_map(cmap="magma", levels=levels, ax=axes())
    assert ax.collections[0].get_cmap().name == "magma"
    assert [text.get_text() for text in ax.texts] == labels
    for text in ax.texts:
        assert horse.expected_turns(*text.xy) == pytest.approx(float(text.get_text()), rel=0.01)


@pytest.mark.parametrize("seed", range(4))
def test_the_labels_of_nearby_shots_are_apart_and_on_the_map(seed):
    random = np.random.default_rng(seed)
    p1, p2 = (random.choice([0.05, 0.6, 0.95], (2, 1)) + random.normal(0, 0.02, (2, 6))).clip(0, 1)
    shots = {"name": [f"shot {n}" for n in range(6)], "p1": p1, "p2": p2}
    ax = horse.plots.turn_map(shots=shots, ax=axes())
    ax.figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in ax.texts if text.get_text().startswith("shot")]
    assert len(boxes) == 6
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(ax.bbox.contains(*box.min) and ax.bbox.contains(*box.max) for box in boxes)


def test_ridges_on_shared_axes_are_all_in_view_and_need_no_simulation():
    pair = Figure().subplots(1, 2, sharex=True, sharey=True)
    for ax, base in zip(pair, (0.5, 0.1), strict=True):
        exact = derby.kitty_distribution(derby.Race(rules=derby.Rules(base=base)))
        derby.plots.kitty_ridges(exact, ax=ax)
        assert "simulated" not in [text.get_text() for text in ax.get_legend().get_texts()]
    low, high = pair[0].get_xlim()
    assert low < 4 < 90 < high
    for ax in pair:
        assert all(ax.bbox.containsx(text.get_window_extent().x1) for text in ax.texts)


@pytest.mark.parametrize("plot", [derby.plots.kitty_ridges, derby.plots.kitty_panels])
@pytest.mark.parametrize(
    ("race", "players", "differing"),
    [
        (derby.Race(rules=derby.Rules(base=0.1, leftovers="aside")), 4, "base"),
        (derby.Race((7, 3, 10, 9), rules=derby.Rules(leftovers="aside")), 4, "scratches"),
        (derby.Race(rules=derby.Rules(leftovers="aside")), 6, "leftovers"),
    ],
)
def test_results_of_different_games_are_refused(plot, race, players, differing):
    other = derby.simulate_races(race, games=100, players=players, rng=1)
    with pytest.raises(InputError, match=f"different games: they differ in {differing};"):
        plot(other, derby.kitty_distribution())


@pytest.mark.parametrize("plot", [derby.plots.kitty_ridges, horse.plots.gap_curve])
def test_a_title_is_clear_of_the_legend(plot):
    arguments, _ = PLOTS[plot]
    ax = plot(*arguments(), ax=axes())
    title = ax.set_title("Mine")
    ax.figure.draw_without_rendering()
    assert title.get_window_extent().y0 >= ax.get_legend().get_window_extent().y1
    assert title.get_window_extent().y1 <= ax.figure.bbox.y1


@pytest.mark.parametrize(
    ("mistake", "said"),
    [
        (lambda: derby.plots.horse_bars(derby.forecast().expected_kitty_by_winner), "a chance"),
        (lambda: derby.plots.horse_bars(derby.forecast()), "a figure for each horse"),
        (lambda: derby.plots.race_story(RACE, axes=axes()), "2 axes"),
        (lambda: horse.plots.house_rules(watched()[0]["us"], "layup"), 'pass {"us"'),
        (lambda: horse.plots.house_rules(watched()[0], "lay-up"), "did you mean 'layup'"),
    ],
)
def test_a_slip_is_told_what_to_pass(mistake, said):
    with pytest.raises(InputError, match=said):
        mistake()
