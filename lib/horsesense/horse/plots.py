"""Figures for HORSE. Each draws on `ax`, or on new axes, and returns them."""

from collections.abc import Mapping, Sequence
from itertools import product
from numbers import Integral
from statistics import NormalDist
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, LinearSegmentedColormap
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator

from horsesense._core.checks import InputError, chance, items, number, of_kind
from horsesense._core.estimate import Estimate
from horsesense._core.words import amount, listed, percent
from horsesense._display.figures import (
    INK,
    MUTED,
    PAPER,
    legend_above,
    new_axes,
    percent_axis,
    so_many,
    styled,
    write,
    write_apart,
)
from horsesense._display.palette import CASE_COLOURS, PLAYER_COLOURS, light
from horsesense.horse.exact.solver import Solution, as_solution
from horsesense.horse.exact.turns import expected_turns, optimum, turns_with_gap
from horsesense.horse.rules import MAP_TURNS, Position, letter_count
from horsesense.horse.shot import Shot, named, shots_of
from horsesense.horse.simulate.matches import Matches
from horsesense.horse.simulate.turns import TurnGrid

__all__ = ["gap_curve", "gap_lines", "house_rules", "noise", "score_map", "turn_map", "upset_curve"]

# Ink that lies on a fill, and so must not change with the page's theme.
_ON_LIGHT, _ON_DARK = "#111111", "#fefefe"
# The palest greens are left out, so that the fill stands apart from the blank.
_GREENS = LinearSegmentedColormap.from_list("turns", colormaps["Greens_r"](np.linspace(0.03, 0.86)))
_MARK: dict[str, Any] = {"ms": 8, "mec": _ON_LIGHT, "clip_on": False, "zorder": 4}
_LEVELS = (2, 3, 4, 5, 10, 15, 20, 25, 30, 35)  # the article's lines, for five letters
_P1, _P2 = "Player 1's chance, $p_1$", "Player 2's chance, $p_2$"


def _fill(
    letters: int, grid: TurnGrid | None, ax: Axes | None, top: float, cmap: Colormap
) -> tuple[Axes, tuple[Any, ...]]:
    ax = styled(ax, _P1, _P2, height=4.0, grid=False)
    ax.spines[:].set_visible(True)
    if grid is None:
        p1 = p2 = np.linspace(0, 0.99, 199)
        turns = expected_turns(p1, p2[:, None], letters)
    else:
        p1, p2, turns = grid.p1, grid.p2, grid.mean
    surface = p1, p2, np.minimum(turns, 4 * top)
    filled = ax.contourf(*surface, levels=np.linspace(0, top, 51), cmap=cmap)
    bar = ax.figure.colorbar(
        filled, cax=ax.inset_axes((1.04, 0, 0.045, 1)), ticks=MaxNLocator(5, integer=True)
    )
    bar.set_label("Mean turns, simulated" if grid else "Expected turns")
    ax.set(xlim=(0, 0.99), ylim=(0, 0.99), aspect="equal")
    return ax, surface


def turn_map(
    letters: int = 5,
    grid: TurnGrid | None = None,
    *,
    shots: Any = (),
    cmap: Colormap | str | None = None,
    levels: int | Sequence[float] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The contour map of expected turns: exact, or from a simulated grid. `shots` are marked.

    `levels` are the turns at which to draw lines, or about how many lines to draw. The colours of
    `cmap` run up to ten turns a letter, or to the highest level if that is more.
    """
    if isinstance(letters, TurnGrid):
        raise InputError("the letters come first; pass grid=grid, by name")
    if grid is not None:
        of_kind(grid, TurnGrid, "grid", "horse.simulate_grid(p1, p2)")
    letters, shots = letter_count(letters), shots_of(shots)
    lines = _lines(levels, letters)
    top, colours = max([MAP_TURNS * letters, *lines]), colormaps.get_cmap(cmap or _GREENS)
    ax, surface = _fill(letters, grid, ax, top, colours)
    fills = [colours(level / top) for level in lines]
    contours = ax.contour(*surface, levels=lines, colors=list(map(_ink_on, fills)), linewidths=0.7)
    # Each label sits at its own height, so that those of crowded lines do not collide.
    heights = np.linspace(0.14, 0.56, len(lines))
    for level, fill, height, path in zip(lines, fills, heights, contours.get_paths(), strict=False):
        if len(points := np.asarray(path.vertices)):
            halo = [withStroke(linewidth=3.5, foreground=fill)]
            place = points[abs(points[:, 1] - height).argmin()]
            write(ax, place, f"{level:g}", color=_ink_on(fill), path_effects=halo)
    places = [(min(shot.p1, 0.99), min(shot.p2, 0.99)) for shot in shots]
    for place in places:
        ax.plot(*place, "o", c=CASE_COLOURS["worse"], **_MARK)
    box = {"fc": _ON_DARK, "ec": "none", "boxstyle": "round,pad=0.2"}
    names = [f"{s.name}: {amount(expected_turns(s.p1, s.p2, letters))}" for s in shots]
    write_apart(ax, places, names, color=_ON_LIGHT, bbox=box)
    marks = f" Marked on it, with their turns: {listed(names)}." if names else ""
    ax.set_label(
        "A contour map that is deepest in colour along its right edge. Its "
        f"{'slightly wobbly ' if grid else ''}lines sweep up from the bottom edge to meet in the "
        f"top right corner.{marks}"
    )
    return ax


def _lines(levels: int | Sequence[float] | None, letters: int) -> list[float]:
    """The turns at which a map has lines."""
    if levels is None:
        return sorted({round(n * letters / 5) for n in _LEVELS} - {0, 1})
    if isinstance(levels, Integral):
        ticks = MaxNLocator(int(levels) + 1).tick_values(0, MAP_TURNS * letters)
        return [tick for tick in ticks if 1 < tick < MAP_TURNS * letters]
    return sorted({number(level, "each of the levels", 1, 1e6) for level in items(levels)})


def _ink_on(fill: Sequence[float]) -> str:
    red, green, blue, _ = fill
    return _ON_DARK if 0.299 * red + 0.587 * green + 0.114 * blue < 0.53 else _ON_LIGHT


def _case(gap: float) -> dict[str, Any]:
    """How a skill gap's line is drawn."""
    name = "equal" if gap == 0 else "better" if gap > 0 else "worse"
    outline = [withStroke(linewidth=4.2, foreground=_ON_LIGHT)]
    rule = "$p_2 = p_1" + (f" {-gap:+g}$" if gap else "$")
    return {
        "color": CASE_COLOURS[name],
        "lw": 2.8,
        "path_effects": outline,
        "label": f"{name}: {rule}",
    }


def gap_lines(gap: float = 0.1, letters: int = 5, *, ax: Axes | None = None) -> Axes:
    """The map's fill, with the lines on which player 1 is worse, equal and better."""
    ax, _ = _fill(letters, None, ax, MAP_TURNS * letters, _GREENS)
    for each in dict.fromkeys((-abs(gap) + 0.0, 0.0, abs(gap))):
        p1 = np.array([0, max(each, 0), 1])  # the better shooter's line starts along the floor
        ax.plot(p1, np.maximum(p1 - each, 0), dashes=(3, 1.8), **_case(each))
        best = min(optimum(each, letters)[0], 0.99)
        ax.plot(best, best - each, "D", c=_ON_DARK, **_MARK)
    ax.set_label("The map of expected turns, crossed diagonally by a dashed line for each case.")
    legend_above(ax)
    return ax


def gap_curve(
    gap: float,
    letters: int = 5,
    simulated: Mapping[float, Estimate] | None = None,
    *,
    mark: float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Expected turns against player 1's chance for a skill gap, with simulated means as dots.

    `mark` is player 1's chance on a shot to point out.
    """
    ax = styled(ax, _P1, "Expected turns")
    best, turns = optimum(gap, letters)
    top = max(MAP_TURNS * letters, 2.5 * turns)
    p = np.linspace(0, 1 if gap else 0.999, 1001)
    ax.plot(p, np.minimum(turns_with_gap(p, gap, letters), 2 * top), **_case(gap))
    if finished := {p1: e for p1, e in (simulated or {}).items() if not e.cut_off and e.mean < top}:
        ax.plot(
            list(finished),
            [e.mean for e in finished.values()],
            "o",
            ms=5,
            color=_ON_LIGHT,
            mec=_ON_DARK,
            label="simulated",
        )
    said = f"{'best' if gap else 'limit'}: {turns:,.1f} turns" + f" at {best:.3g}" * (gap < 0)
    fill = light("blue") if gap else PAPER  # a limit is never reached
    ax.plot(best, turns, "D", ms=7, c=light("blue"), mfc=fill, clip_on=False, zorder=4, label=said)
    if mark is not None:
        own = f"your shot: {amount(turns_with_gap(mark, gap, letters))} turns"
        ax.axvline(chance(mark, "mark"), color=INK, lw=1, ls=":", label=own)
    shape = "U-shaped curve" if gap < 0 else "curve that falls to the right"
    ax.set_label(f"A {shape}, with its {said}.")
    ax.set(xlim=(0, 1 if gap > -0.5 else 1.1 * (1 + gap)), ylim=(0, top))
    legend_above(ax)
    return ax


def noise(gaps: Any, *, ax: Axes | None = None) -> Axes:
    """Gaps between simulated and exact values, in standard errors, against the bell curve."""
    ax = styled(ax, "Simulated less exact, in standard errors", "Grid points", height=2.7)
    edges = np.linspace(-5, 5, 41)
    ax.hist(
        np.clip(gaps, -5, 5), edges.tolist(), color=light("green"), rwidth=0.9, label="observed"
    )
    z = np.linspace(-5, 5, 201)
    ax.plot(
        z,
        [len(gaps) * (edges[1] - edges[0]) * NormalDist().pdf(x) for x in z],
        color=INK,
        label="pure noise",
    )
    ax.set_label("A histogram of differences in standard errors, under a bell curve.")
    legend_above(ax)
    return ax


def upset_curve(wins: Mapping[str, Mapping[float, float]], *, ax: Axes | None = None) -> Axes:
    """The worse shooter's chance to win against the better one's chosen chance.

    `wins` has one curve or two by label, as in ``{"first": {0.3: 0.75, 0.4: 0.5}}``.
    """
    for curve in wins.values():
        of_kind(curve, dict, "each curve", "{chosen chance: chance to win}")
    ax = styled(ax, "The better shooter's chance on their shot", "The worse shooter wins")
    for (label, curve), dashes in zip(wins.items(), ("-", "--"), strict=False):
        ax.plot(
            list(curve),
            list(curve.values()),
            dashes,
            color=light(PLAYER_COLOURS[1]),
            lw=2,
            label=label,
        )
    ax.set_label("Curves of the worse shooter's chance, against the better one's choice of shot.")
    ax.axhline(0.5, color=MUTED, lw=0.8)
    ax.set(xlim=(0, 1), ylim=(0, 1))
    percent_axis(ax.yaxis)
    legend_above(ax)
    return ax


def score_map(solution: Solution, *, ax: Axes | None = None) -> Axes:
    """Player 1's chance to win at every score, at the start of their turn."""
    letters = as_solution(solution).match.rules.letters
    ax = styled(ax, "Your rival's letters", "Your letters", height=3.6, grid=False)
    scores = list(product(range(letters), range(letters)))
    win = np.reshape(
        [solution.win_probability(Position(score)) for score in scores], (letters, letters)
    )
    colours = LinearSegmentedColormap.from_list(
        "win", [light(PLAYER_COLOURS[2]), "#f4f1ec", light(PLAYER_COLOURS[1])]
    )
    image = ax.imshow(win, cmap=colours, vmin=0, vmax=1, origin="lower")
    ax.figure.colorbar(image, ax=ax, label="Your chance to win", format=lambda p, _: f"{p:.0%}")
    for mine, theirs in scores if letters <= 6 else ():
        ink = _ON_DARK if abs(win[mine, theirs] - 0.5) > 0.38 else _ON_LIGHT
        write(ax, (theirs, mine), percent(win[mine, theirs], 0), color=ink)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    start = percent(win[0, 0], 0)
    ax.set_label(f"A grid of scores, shaded by your chance to win, which starts at {start}.")
    return ax


def house_rules(
    results: Mapping[str, Mapping[str, Matches]],
    shot: Shot | str | None = None,
    *,
    axes: Any = None,
) -> Any:
    """The shares of calls for one `shot` and for those most called, and a game's length.

    `results` are by players and then by rules, as in ``{"us": {"plain": simulate_matches(...)}}``.
    The `shot` is the easiest unless it is given. It takes and returns two axes.
    """
    for by_rule in results.values():
        of_kind(by_rule, dict, "each of the results", '{"us": {"plain": matches}}')
    rows = [(p, rule, played) for p, by_rule in results.items() for rule, played in by_rule.items()]
    shots = [each for *_, played in rows for each in played.called]
    first_name = named(shots, shot or max(shots, key=lambda each: each.p1 + each.p2)).name
    places = [n + 1.3 * list(results).index(players) for n, (players, _, _) in enumerate(rows)]
    if axes is None:
        axes = new_axes(1, 2, 1.7 + 0.27 * places[-1], sharey=True, width_ratios=(5, 2))
    left, right = so_many(axes, 2)
    styled(left, "Share of calls", "", grid=False)
    styled(right, "Shots\nin a game", "", grid=False)
    calls = [{s.name: share for s, share in played.called.items()} for _, _, played in rows]
    most = {name: max(row.get(name, 0) for row in calls) for row in calls for name in row}
    names = sorted(most, key=lambda name: (name != first_name, -most[name]))
    names = [name for name in names if most[name] > 0.005][:5]
    shares = np.array([[row.get(name, 0) for row in calls] for name in names])
    shares = np.vstack([shares, (1 - shares.sum(0)).clip(0)])
    labels = [f" {name if len(name) < 19 else name[:17] + '…'}" for name in names]
    colours = ("violet", "gold", "blue", "green", "orange")
    kinds = [
        *zip(labels, colours, strict=False),
        ("others" * bool(shares[-1].max() > 0.005), "grid"),
    ]
    for (kind, colour), widths, ends in zip(kinds, shares, shares.cumsum(0), strict=True):
        bars = left.barh(
            places, widths, 0.8, ends - widths, color=light(colour), ec=PAPER, label=kind
        )
        figures = [f"{width:.0%}" if width > 0.14 else "" for width in widths]
        left.bar_label(
            bars, figures, label_type="center", color=INK if colour == "grid" else PAPER, size=9
        )
    lengths = [played.shots for _, _, played in rows]
    bars = right.barh(places, [length.mean for length in lengths], 0.8, color=MUTED)
    figures = [f"{'≥' * bool(length.cut_off)}{length.mean:,.0f}" for length in lengths]
    right.bar_label(bars, figures, padding=3, size=9)
    for players in dict.fromkeys(players for players, _, _ in rows):
        first = places[[row[0] for row in rows].index(players)]
        left.text(0.02, first - 0.65, players[:1].upper() + players[1:], weight="bold")
    left.set_yticks(places, [rule for _, rule, _ in rows])
    left.set(xlim=(0, 1), ylim=(places[-1] + 0.6, -1.4))
    left.set_xticks([0, 0.5, 1], ["0%", "50%", "100%"])
    right.set(xlim=(0, 1.4 * right.get_xlim()[1]))
    left.set_label("For each rule, a bar divided among the shots, and a bar for its length.")
    right.tick_params(left=False)
    key = left.figure.legend(loc="outside upper center", ncols=3, frameon=False, handlelength=1)
    for text in key.get_texts():
        text.set_parse_math(False)  # a shot's name is text
    return axes
