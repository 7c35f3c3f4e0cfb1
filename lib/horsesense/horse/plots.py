"""Figures for HORSE. Each draws on `ax`, or on new axes, and returns them."""

from collections.abc import Mapping, Sequence
from itertools import groupby, product
from numbers import Integral
from statistics import NormalDist
from typing import Any, NamedTuple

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
_ON_LIGHT = "#111111"
_ON_DARK = "#fefefe"
# The palest greens are left out, so that the fill stands apart from the blank.
_GREENS = LinearSegmentedColormap.from_list("turns", colormaps["Greens_r"](np.linspace(0.03, 0.86)))
_MARK: dict[str, Any] = {"ms": 8, "mec": _ON_LIGHT, "clip_on": False, "zorder": 4}
_LEVELS = (2, 3, 4, 5, 10, 15, 20, 25, 30, 35)  # the article's lines, for five letters
_P1 = "Player 1's chance, $p_1$"
_P2 = "Player 2's chance, $p_2$"
_EDGE = 0.99  # where a map stops: at a chance of 1 the turns can be infinite
_MOST_LETTERS_WRITTEN = 6  # with more, a score's cell is too small for its figure
_SLIVER = 0.005  # a share of the calls that is too small to see
_SHOT_COLOURS = ("violet", "gold", "blue", "green", "orange")
_LONGEST_NAME = 18

_Surface = tuple[Any, Any, Any]  # the chances along each side of a map, and the turns over it


def _fill(
    letters: int, grid: TurnGrid | None, ax: Axes | None, top: float, cmap: Colormap
) -> tuple[Axes, _Surface]:
    """Colour a map of turns, which is blank above `top`."""
    ax = styled(ax, _P1, _P2, height=4.0, grid=False)
    ax.spines[:].set_visible(True)
    if grid is None:
        p1 = p2 = np.linspace(0, _EDGE, 199)
        turns = expected_turns(p1, p2[:, None], letters)
    else:
        p1, p2 = grid.p1, grid.p2
        turns = grid.mean
    surface = p1, p2, np.minimum(turns, 4 * top)  # contours cannot be drawn next to infinity
    filled = ax.contourf(*surface, levels=np.linspace(0, top, 51), cmap=cmap)
    bar = ax.figure.colorbar(
        filled, cax=ax.inset_axes((1.04, 0, 0.045, 1)), ticks=MaxNLocator(5, integer=True)
    )
    bar.set_label("Mean turns, simulated" if grid else "Expected turns")
    ax.set(xlim=(0, _EDGE), ylim=(0, _EDGE), aspect="equal")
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
    letters = letter_count(letters)
    shots = shots_of(shots)
    lines = _lines(levels, letters)
    top = max([MAP_TURNS * letters, *lines])
    colours = colormaps.get_cmap(cmap or _GREENS)
    ax, surface = _fill(letters, grid, ax, top, colours)
    _draw_lines(ax, surface, lines, fills=[colours(level / top) for level in lines])
    names = [f"{s.name}: {amount(expected_turns(s.p1, s.p2, letters))}" for s in shots]
    _mark_shots(ax, shots, names)
    kind = "slightly wobbly lines" if grid else "lines"
    marks = f" Marked on it, with their turns: {listed(names)}." if names else ""
    ax.set_label(
        "A contour map that is deepest in colour along its right edge. "
        f"Its {kind} sweep up from the bottom edge to meet in the top right corner.{marks}"
    )
    return ax


def _draw_lines(ax: Axes, surface: _Surface, lines: list[float], fills: list[Any]) -> None:
    """Draw and label a map's lines. `fills` are the colours that they lie on."""
    contours = ax.contour(*surface, levels=lines, colors=list(map(_ink_on, fills)), linewidths=0.7)
    # Each label sits at its own height, so that those of crowded lines do not collide.
    heights = np.linspace(0.14, 0.56, len(lines))
    for level, fill, height, path in zip(lines, fills, heights, contours.get_paths(), strict=False):
        points = np.asarray(path.vertices)
        if len(points):
            halo = [withStroke(linewidth=3.5, foreground=fill)]
            place = points[abs(points[:, 1] - height).argmin()]
            write(ax, place, f"{level:g}", color=_ink_on(fill), path_effects=halo)


def _mark_shots(ax: Axes, shots: Sequence[Shot], names: list[str]) -> None:
    places = [(min(shot.p1, _EDGE), min(shot.p2, _EDGE)) for shot in shots]
    for place in places:
        ax.plot(*place, "o", c=CASE_COLOURS["worse"], **_MARK)
    box = {"fc": _ON_DARK, "ec": "none", "boxstyle": "round,pad=0.2"}
    write_apart(ax, places, names, color=_ON_LIGHT, bbox=box)


def _lines(levels: int | Sequence[float] | None, letters: int) -> list[float]:
    """The turns at which a map has lines."""
    if levels is None:
        return sorted({round(n * letters / 5) for n in _LEVELS} - {0, 1})
    if isinstance(levels, Integral):
        ticks = MaxNLocator(int(levels) + 1).tick_values(0, MAP_TURNS * letters)
        return [tick for tick in ticks if 1 < tick < MAP_TURNS * letters]
    return sorted({number(level, "each of the levels", 1, 1e6) for level in items(levels)})


def _ink_on(fill: Sequence[float]) -> str:
    """The ink that can be read on a colour."""
    red, green, blue, _ = fill
    brightness = 0.299 * red + 0.587 * green + 0.114 * blue  # as the eye weighs them
    return _ON_DARK if brightness < 0.53 else _ON_LIGHT


def _case(gap: float) -> dict[str, Any]:
    """How a skill gap's line is drawn."""
    if gap == 0:
        name = "equal"
        rule = "$p_2 = p_1$"
    else:
        name = "better" if gap > 0 else "worse"
        rule = f"$p_2 = p_1 {-gap:+g}$"
    outline = [withStroke(linewidth=4.2, foreground=_ON_LIGHT)]
    return {
        "color": CASE_COLOURS[name],
        "lw": 2.8,
        "path_effects": outline,
        "label": f"{name}: {rule}",
    }


def gap_lines(gap: float = 0.1, letters: int = 5, *, ax: Axes | None = None) -> Axes:
    """The map's fill, with the lines on which player 1 is worse, equal and better."""
    ax, _ = _fill(letters, None, ax, MAP_TURNS * letters, _GREENS)
    for each in sorted({0.0, abs(gap), -abs(gap)}):
        p1 = np.array([0, max(each, 0), 1])  # the better shooter's line starts along the floor
        ax.plot(p1, np.maximum(p1 - each, 0), dashes=(3, 1.8), **_case(each))
        best, _ = optimum(each, letters)
        best = min(best, _EDGE)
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
    _draw_means(ax, simulated or {}, top)
    said = f"{'best' if gap else 'limit'}: {turns:,.1f} turns"
    if gap < 0:
        said += f" at {best:.3g}"
    fill = light("blue") if gap else PAPER  # a limit is never reached
    ax.plot(best, turns, "D", ms=7, c=light("blue"), mfc=fill, clip_on=False, zorder=4, label=said)
    if mark is not None:
        own = f"your shot: {amount(turns_with_gap(mark, gap, letters))} turns"
        ax.axvline(chance(mark, "mark"), color=INK, lw=1, ls=":", label=own)
    shape = "U-shaped curve" if gap < 0 else "curve that falls to the right"
    ax.set_label(f"A {shape}, with its {said}.")
    # Beyond 1 + gap the rival never misses, so a far worse shooter's curve is narrow.
    right = 1 if gap > -0.5 else 1.1 * (1 + gap)
    ax.set(xlim=(0, right), ylim=(0, top))
    legend_above(ax)
    return ax


def _draw_means(ax: Axes, simulated: Mapping[float, Estimate], top: float) -> None:
    """Draw simulated means as dots, but for those that are too high or only lower bounds."""
    means = {
        p1: seen.mean for p1, seen in simulated.items() if not seen.cut_off and seen.mean < top
    }
    if means:
        dots: dict[str, Any] = {"ms": 5, "color": _ON_LIGHT, "mec": _ON_DARK}
        ax.plot(list(means), list(means.values()), "o", label="simulated", **dots)


def noise(gaps: Any, *, ax: Axes | None = None) -> Axes:
    """Gaps between simulated and exact values, in standard errors, against the bell curve."""
    ax = styled(ax, "Simulated less exact, in standard errors", "Grid points", height=2.7)
    edges = np.linspace(-5, 5, 41)
    ax.hist(
        np.clip(gaps, -5, 5), edges.tolist(), color=light("green"), rwidth=0.9, label="observed"
    )
    z = np.linspace(-5, 5, 201)
    area = len(gaps) * (edges[1] - edges[0])  # of the histogram
    ax.plot(z, [area * NormalDist().pdf(x) for x in z], color=INK, label="pure noise")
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
    if letters <= _MOST_LETTERS_WRITTEN:
        for mine, theirs in scores:
            is_dark = abs(win[mine, theirs] - 0.5) > 0.38
            ink = _ON_DARK if is_dark else _ON_LIGHT
            write(ax, (theirs, mine), percent(win[mine, theirs], 0), color=ink)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    start = percent(win[0, 0], 0)
    ax.set_label(f"A grid of scores, shaded by your chance to win, which starts at {start}.")
    return ax


class _Bar(NamedTuple):
    """One row of `house_rules`."""

    players: str
    rule: str
    played: Matches
    place: float  # how far down it is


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
    bars: list[_Bar] = []
    for group, (players, by_rule) in enumerate(results.items()):
        of_kind(by_rule, dict, "each of the results", '{"us": {"plain": matches}}')
        for rule, played in by_rule.items():
            place = len(bars) + 1.3 * group  # which leaves room for each group's heading
            bars.append(_Bar(players, rule, played, place))
    shots = [each for bar in bars for each in bar.played.called]
    first = named(shots, shot or max(shots, key=lambda each: each.p1 + each.p2))
    if axes is None:
        axes = new_axes(1, 2, 1.7 + 0.27 * bars[-1].place, sharey=True, width_ratios=(5, 2))
    left, right = so_many(axes, 2)
    styled(left, "Share of calls", "", grid=False)
    styled(right, "Shots\nin a game", "", grid=False)
    _draw_shares(left, bars, first)
    _draw_lengths(right, bars)
    _name_bars(left, bars)
    left.set_label("For each rule, a bar divided among the shots, and a bar for its length.")
    key = left.figure.legend(loc="outside upper center", ncols=3, frameon=False, handlelength=1)
    for text in key.get_texts():
        text.set_parse_math(False)  # a shot's name is text
    return axes


def _shares_of_calls(bars: list[_Bar], first: Shot) -> dict[str, list[float]]:
    """The share of each bar for the shots that get a colour: `first`, and then the most called."""
    calls = [{shot.name: share for shot, share in bar.played.called.items()} for bar in bars]
    shares = {name: [row.get(name, 0) for row in calls] for row in calls for name in row}
    names = [name for name in shares if max(shares[name]) > _SLIVER]
    names.sort(key=lambda name: (name != first.name, -max(shares[name])))
    return {name: shares[name] for name in names[: len(_SHOT_COLOURS)]}


def _draw_shares(ax: Axes, bars: list[_Bar], first: Shot) -> None:
    """Divide each bar among the shots that were called."""
    by_name = _shares_of_calls(bars, first)
    shares = np.reshape(list(by_name.values()), (len(by_name), len(bars)))
    wholes = [sum(bar.played.called.values()) for bar in bars]  # 0 if the players only passed
    others = (wholes - shares.sum(0)).clip(0)
    shares = np.vstack([shares, others])
    labels = [_key_label(name) for name in by_name]
    labels.append("others" if others.max() > _SLIVER else "")
    colours = [*_SHOT_COLOURS[: len(by_name)], "grid"]
    places = [bar.place for bar in bars]
    for label, colour, widths, ends in zip(labels, colours, shares, shares.cumsum(0), strict=True):
        drawn = ax.barh(
            places, widths, 0.8, ends - widths, color=light(colour), ec=PAPER, label=label
        )
        figures = [f"{width:.0%}" if width > 0.14 else "" for width in widths]
        ink = INK if colour == "grid" else PAPER
        ax.bar_label(drawn, figures, label_type="center", color=ink, size=9)
    ax.set(xlim=(0, 1))
    ax.set_xticks([0, 0.5, 1], ["0%", "50%", "100%"])


def _key_label(name: str) -> str:
    """A shot's name for the key. The space keeps matplotlib from hiding one that begins with _."""
    if len(name) > _LONGEST_NAME:
        name = name[: _LONGEST_NAME - 1] + "…"
    return f" {name}"


def _draw_lengths(ax: Axes, bars: list[_Bar]) -> None:
    """Draw how many shots a game takes. Where any were cut off, that is a lower bound."""
    lengths = [bar.played.shots for bar in bars]
    places = [bar.place for bar in bars]
    drawn = ax.barh(places, [length.mean for length in lengths], 0.8, color=MUTED)
    figures = [f"{'≥' if length.cut_off else ''}{length.mean:,.0f}" for length in lengths]
    ax.bar_label(drawn, figures, padding=3, size=9)
    _, longest = ax.get_xlim()
    ax.set(xlim=(0, 1.4 * longest))  # room for the figures
    ax.tick_params(left=False)


def _name_bars(ax: Axes, bars: list[_Bar]) -> None:
    """Name each bar by its rule, and each group of them by its players."""
    for players, group in groupby(bars, key=lambda bar: bar.players):
        heading = players[:1].upper() + players[1:]
        ax.text(0.02, next(group).place - 0.65, heading, weight="bold")
    ax.set_yticks([bar.place for bar in bars], [bar.rule for bar in bars])
    ax.set(ylim=(bars[-1].place + 0.6, -1.4))
