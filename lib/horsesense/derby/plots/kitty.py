"""Figures of the final kitty, by the horse that wins it."""

import math
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from horsesense._core.checks import InputError, of_kind
from horsesense._core.frozen import stored
from horsesense._core.words import dollars, listed
from horsesense._display.figures import (
    INK,
    PAPER,
    new_axes,
    percent_axis,
    so_many,
    styled,
)
from horsesense.derby.exact.kitty import KittyDistribution, kitty_distribution
from horsesense.derby.plots.parts import (
    DOLLARS,
    colour_of,
    legend_of_all_colours,
)
from horsesense.derby.rules import HORSES, PAIRED, SETTLING_RULES
from horsesense.derby.simulate.races import Races

_COLUMNS = 3  # of the panels


class _Bins(NamedTuple):
    """Histograms of the kitty. The shares are of all races, by horse and bin."""

    edges: NDArray[np.float64]  # in dollars
    seen: NDArray[np.float64]  # in simulated races; or, without any, the same as `exact`
    exact: NDArray[np.float64]


def _game_of(result: Races | KittyDistribution) -> dict[str, object]:
    """All that decides the kitty."""
    race = result.race
    game = {name: rule for name, rule in vars(race.rules).items() if name not in SETTLING_RULES}
    game["leftovers"] = race.rules.cards_aside(result.players)  # since those pay nothing in
    return game | {"scratches": race.scratches, "rolls": sorted(race.rolls)}


def _of_one_game(races: object, exact: object) -> tuple[Races | None, KittyDistribution]:
    """Any simulated races, and the exact distribution of their game."""
    if isinstance(races, KittyDistribution) and exact is None:
        return None, races
    if races is None:
        return None, of_kind(exact, KittyDistribution, "exact", "derby.kitty_distribution(race)")
    races = of_kind(races, Races, "races", "derby.simulate_races(race)")
    if exact is None:
        return races, kitty_distribution(races.race, players=races.players)
    exact = of_kind(exact, KittyDistribution, "exact", "derby.kitty_distribution(race)")
    ours = _game_of(races)
    theirs = _game_of(exact)
    if differing := [name for name in ours if ours[name] != theirs[name]]:
        raise InputError(
            "the races and the exact distribution are for different games: they differ in "
            f"{listed(differing)}; give both the same race, and the same players"
        )
    return races, exact


def _binned(races: Races | None, exact: KittyDistribution, bins: int) -> _Bins:
    """At most so many bins, each of which holds as many possible amounts as the others."""
    cents = np.round(100 * exact.amounts).astype(np.int64)
    step = int(cents[1] - cents[0]) if cents.size > 1 else 1
    # For the article's game these run from $10 to $50, and leave out under 2 races in 1,000.
    amounts = (round(100 * exact.quantile(0.998)) - cents[0]) // step + 1
    width = math.ceil(amounts / bins) * step
    edges = cents[0] + width * np.arange(min(bins, amounts) + 1)
    shares = np.array([np.histogram(cents, edges - 0.5, weights=row)[0] for row in exact.joint])
    seen = shares
    if races is not None:
        kitties = np.round(100 * races.kitties)
        winners = stored(races, "winners")
        counts = [np.histogram(kitties[winners == horse], edges - 0.5)[0] for horse in HORSES]
        seen = np.array(counts) / kitties.size
    # Each possible amount sits in the middle of its own slot.
    return _Bins((edges - step / 2) / 100, seen, shares)


def kitty_ridges(
    races: Races | KittyDistribution | None = None,
    exact: KittyDistribution | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """The kitty by winner as a ridgeline, each ridge's area in proportion to that horse's wins.

    Give simulated `races`, the `exact` distribution, or both. Races are drawn with their exact
    curves, and two results that are for different games are refused.
    """
    races, exact = _of_one_game(races, exact)
    ax = styled(ax, "Final kitty", "Winning horse", height=4.8, grid=False)
    _draw_ridges(ax, _binned(races, exact, 40), is_simulated=races is not None)
    _draw_means(ax, exact)
    ax.set_yticks(-np.arange(len(PAIRED)), list(map(str, PAIRED)))
    ax.set_label(
        "One ridge for each horse, stacked from 2 and 12 at the top to 7 at the bottom, along an "
        "axis of dollars, with a line through their means."
    )
    ax.margins(x=0.005)  # and no limits, so that axes that are shared take in all their ridges
    if exact.amounts.size == 1:  # or its one cent would be stretched into a hump
        ax.set_xlim(exact.mean() - 1, exact.mean() + 1)
    ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    ax.xaxis.set_major_formatter(DOLLARS)
    legend_of_all_colours(
        ax, "simulated" if races else "exact", fontsize=8.5, handlelength=1.5, handletextpad=0.4
    )
    return ax


def _draw_ridges(ax: Axes, bins: _Bins, *, is_simulated: bool) -> None:
    """A ridge for each horse, one unit below the one before and in front of it."""
    edges = bins.edges
    middles = np.r_[edges[0], (edges[:-1] + edges[1:]) / 2, edges[-1]]
    scale = 2.1 / max(bins.seen.max(), bins.exact.max())  # the tallest is over two rows high
    for row, horse in enumerate(PAIRED):
        ridge = np.r_[0, scale * bins.seen[horse - 2], 0] - row
        line = np.r_[0, scale * bins.exact[horse - 2], 0] - row
        colour = colour_of(horse)
        ax.fill_between(
            middles, -row, ridge, color=colour, ec=PAPER, lw=0.8, alpha=0.85, zorder=2 + row
        )
        label = "exact" if is_simulated and row == 0 else None
        ax.plot(middles, line, color=INK, lw=0.8, zorder=2.5 + row, label=label)


def _draw_means(ax: Axes, exact: KittyDistribution) -> None:
    """The mean of all kitties, and that of each ridge whose horse can win."""
    winners = [horse for horse in PAIRED if exact.joint[horse - 2].any()]
    heights = [-PAIRED.index(horse) for horse in winners]
    means = [exact.mean(horse) for horse in winners]
    ax.axvline(exact.mean(), color=INK, lw=0.8, ls=":", zorder=20, label="mean of all")
    ax.plot(means, heights, "o-", label="winner's mean", color=INK, mfc=PAPER, zorder=21)
    at_edge = ax.get_yaxis_transform()
    for y, mean in zip(heights, means, strict=True):
        ax.text(0.99, y + 0.12, dollars(mean), transform=at_edge, ha="right", size=9, zorder=22)


def kitty_panels(races: Races, exact: KittyDistribution, *, axes: Any = None) -> Any:
    """A histogram of the kitty for each winner. It takes and returns twelve axes."""
    _, exact = _of_one_game(of_kind(races, Races, "races", "derby.simulate_races(race)"), exact)
    if axes is None:
        axes = new_axes(4, _COLUMNS, 5.8, sharex=True, sharey=True)
    bins = _binned(races, exact, 20)
    *panels, key = so_many(axes, 12)
    winners = races.mean_kitty_by_winner
    for index, (ax, horse) in enumerate(zip(panels, HORSES, strict=True)):
        is_lowest = index + _COLUMNS >= len(panels)  # no panel is under it
        is_leftmost = index % _COLUMNS == 0
        styled(ax, "Final kitty" if is_lowest else "", "Share" if is_leftmost else "", grid=False)
        ax.set_title(str(horse), loc="left", weight="bold", color=colour_of(horse), size=11, pad=3)
        if horse in winners:
            _draw_panel(ax, horse, bins, races, exact)
        ticks = 3 if bins.edges[-1] < 100 else 2
        ax.xaxis.set_major_locator(MaxNLocator(ticks, steps=[1, 2, 5, 10]))
        ax.xaxis.set_major_formatter(DOLLARS)
        percent_axis(ax.yaxis)
        ax.tick_params(labelsize=9, labelbottom=is_lowest)
    _draw_key(key)
    panels[0].set_label("A histogram of the kitty for each winner, with a band between two means.")
    return axes


def _draw_panel(ax: Axes, horse: int, bins: _Bins, races: Races, exact: KittyDistribution) -> None:
    """The kitties that one horse won, and how far their mean is from the mean of all."""
    row = horse - 2
    colour = colour_of(horse)
    overall = races.mean_kitty.mean
    mean = races.mean_kitty_by_winner[horse].mean
    ax.stairs(
        bins.seen[row] / races.win[horse].mean, bins.edges, fill=True, color=colour, alpha=0.5
    )
    ax.stairs(bins.exact[row] / exact.joint[row].sum(), bins.edges, color=INK, lw=0.5)
    ax.axvline(overall, color=INK, lw=1)
    ax.axvline(mean, color=INK, lw=1, ls="--")
    ax.axvspan(overall, mean, color=colour, lw=0)
    ax.set_title(dollars(mean - overall, signed=True), loc="right", size=10, pad=3)


def _draw_key(ax: Axes) -> None:
    lines = [
        Line2D([], [], color=INK, lw=1, ls="-", label="mean of all"),
        Line2D([], [], color=INK, lw=1, ls="--", label="this winner's"),
        Line2D([], [], color=INK, lw=0.5, ls="-", label="exact shares"),
    ]
    legend = ax.legend(handles=lines, loc="center", frameon=False, fontsize=9, handlelength=1.3)
    legend.set_in_layout(False)
    ax.set_axis_off()
