"""Figures for best-of games. Each draws on `ax`, or on new axes, and returns them."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes

from horsesense._core.checks import several
from horsesense._core.estimate import Estimate
from horsesense._core.words import listed
from horsesense._display.figures import INK, MUTED, legend_above, percent_axis, styled
from horsesense._display.palette import light
from horsesense.best_of.exact import crossing, win_probability
from horsesense.best_of.rules import BestOf

__all__ = ["win_curves"]

_STYLES = [("blue", "--"), ("orange", "-"), ("green", "-."), ("violet", ":")]


def win_curves(
    games: Sequence[BestOf],
    simulated: Mapping[float, Estimate] | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """The chance of winning each game against p, with simulated chances by p as dots.

    Where the first two games cross is marked.
    """
    ax = styled(ax, "Chance of making a shot, $p$", "Chance of winning", height=3.6)
    p = np.linspace(0, 1, 401)
    games = several(games, "games", BestOf)
    for game, (colour, dashes) in zip(games, cycle(_STYLES)):
        wins = win_probability(p, game.need, game.of)
        ax.plot(p, wins, dashes, color=light(colour), lw=2, label=str(game))
    if len(games) > 1 and (tie := crossing(games[0], games[1])) is not None:
        ax.axvline(tie, color=MUTED, lw=0.8)
    if simulated:
        means = [seen.mean for seen in simulated.values()]
        errors = [2 * seen.error for seen in simulated.values()]  # about a 95% interval
        ax.errorbar(list(simulated), means, errors, fmt="o", ms=3.5, color=INK, label="simulated")
    ax.set(xlim=(0, 1), ylim=(-0.01, 1.01))
    percent_axis(ax.xaxis)
    percent_axis(ax.yaxis)
    ax.set_label(f"A rising curve of the chance of winning for each game: {listed(games)}.")
    legend_above(ax, 2 if len(games) > 3 else 3)
    return ax
