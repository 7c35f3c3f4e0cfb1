"""Every plot draws on the axes that it is given, and nowhere else."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.figure import Figure

from horsesense import best_of, derby, horse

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
    derby.plots.race_story: (lambda: [RACE.after(2, 4, 7)], 2),
    derby.plots.fairness: (lambda: [derby.fairest_boards(3), derby.Board.rated(derby.Rules())], 1),
}


def test_no_plot_is_left_out():
    modules = (best_of.plots, horse.plots, derby.plots)
    assert {getattr(module, name) for module in modules for name in module.__all__} == set(PLOTS)


@pytest.mark.parametrize("plot", PLOTS, ids=lambda plot: plot.__name__)
def test_on_given_axes(plot):
    arguments, count = PLOTS[plot]
    spare, *axes = Figure().subplots(1, count + 1)
    settings, figures = dict(plt.rcParams), plt.get_fignums()
    given = {"ax": axes[0]} if count == 1 else {"axes": axes}
    assert list(np.ravel(plot(*arguments(), **given))) == axes
    assert all(ax.has_data() or ax.get_legend() for ax in axes)
    assert not spare.has_data()
    assert (plt.get_fignums(), dict(plt.rcParams)) == (figures, settings)
    spare.figure.draw_without_rendering()
