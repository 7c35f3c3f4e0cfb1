"""What each plot draws is the right numbers, and its legend names just what is drawn.

The numbers are read back from the axes, and compared with a formula or with the result itself.
"""

from math import comb
from statistics import NormalDist

import numpy as np
import pytest
from matplotlib.figure import Figure

from horsesense import Estimate, best_of, derby, horse
from horsesense._core.words import dollars

approx = pytest.approx

HORSES = list(range(2, 13))
MATCH = horse.Match(horse.EXAMPLE_SHOTS)
RACE = derby.Race((7, 3, 10, 9))


def axes(count=1):
    return Figure(layout="constrained").subplots(count)


def legend_of(ax):
    """The names in the legend of some axes, or else in that of their figure."""
    legend = ax.get_legend() or ax.figure.legends[0]
    return [text.get_text() for text in legend.get_texts()]


def series(ax, name):
    """The one line, patch or set of bars that has this name."""
    (found,) = [each for each in (*ax.get_children(), *ax.containers) if each.get_label() == name]
    return found


def points(line):
    """A line's x and y, as arrays that are not empty."""
    assert line.get_xydata().size
    return line.get_xydata().T


def marked(ax, marker):
    """The places of all the marks of one shape."""
    return np.vstack([line.get_xydata() for line in ax.lines if line.get_marker() == marker])


def heights(bars):
    """Each upright bar's height, by the place of its middle."""
    return {round(bar.get_center()[0], 6): bar.get_height() for bar in bars}


def ends(band):
    """Where a band, or a bar, begins and ends along the x axis."""
    return band.get_x(), band.get_x() + band.get_width()


def texts(ax):
    return [text.get_text() for text in ax.texts]


def ticks(axis):
    """The place of each tick, by its label."""
    labels = [label.get_text() for label in axis.get_ticklabels()]
    return dict(zip(labels, axis.get_ticklocs(), strict=True))


def test_every_plot_has_a_test_here():
    plots = [name for game in (best_of, horse, derby) for name in game.plots.__all__]
    assert [name for name in plots if f"test_{name}" not in globals()] == []


def test_win_curves():
    games = [best_of.BestOf(1, 1), best_of.BestOf(3, 4)]
    simulated = {0.3: Estimate(0.1, 0.01, 900), 0.8: Estimate(0.82, 0.02, 400)}
    ax = best_of.plots.win_curves(games, simulated, ax=axes())
    assert legend_of(ax) == ["one shot", "3 of 4", "simulated"]
    p, win = points(series(ax, "one shot"))
    assert (p[0], p[-1]) == (0, 1)
    assert win == approx(p)
    p, win = points(series(ax, "3 of 4"))
    assert win == approx(4 * p**3 - 3 * p**4)
    (tie,) = [line for line in ax.lines if len(set(line.get_xdata())) == 1]
    assert tie.get_xdata()[0] == approx((1 + 13**0.5) / 6)
    dots, _, (whiskers,) = series(ax, "simulated")
    assert dots.get_xydata().tolist() == [[0.3, 0.1], [0.8, 0.82]]
    two_errors_each_way = [[[0.3, 0.08], [0.3, 0.12]], [[0.8, 0.78], [0.8, 0.86]]]
    assert np.array(whiskers.get_segments()) == approx(np.array(two_errors_each_way))


def assert_filled_by_turns(ax, letters):
    """At some places on a map, the band of colour is the one for the expected turns there."""
    fill = ax.collections[0]
    for place in [(0.62, 0.21), (0.9, 0.52), (0.71, 0.74), (0.42, 0.13)]:
        (band,) = [n for n, path in enumerate(fill.get_paths()) if path.contains_point(place)]
        assert fill.levels[band] <= horse.expected_turns(*place, letters) <= fill.levels[band + 1]


def test_turn_map():
    ax = horse.plots.turn_map(3, shots=[horse.Shot("hook", 0.8, 0.5)], levels=[6, 12], ax=axes())
    assert_filled_by_turns(ax, 3)
    for level, line in zip([6, 12], ax.collections[1].get_paths(), strict=True):
        p1, p2 = line.vertices[line.vertices[:, 1] < 0.9].T
        assert p1.size > 50
        assert horse.expected_turns(p1, p2, 3) == approx(level, rel=0.01)
    assert marked(ax, "o").tolist() == [[0.8, 0.5]]
    assert f"hook: {horse.expected_turns(0.8, 0.5, 3):.1f}" in texts(ax)


def test_a_map_of_a_grid_draws_the_simulated_turns():
    grid = horse.simulate_grid([0.4, 0.9], [0.1, 0.3], games=20, rng=1)
    ax = horse.plots.turn_map(grid=grid, levels=[5], ax=axes())
    (line,) = ax.collections[1].get_paths()
    crossings = {p2: p1 for p1, p2 in line.vertices.round(9)}
    for p2, turns in zip(grid.p2, grid.mean, strict=True):
        assert np.interp(crossings[p2], grid.p1, turns) == approx(5)


def test_gap_lines():
    ax = horse.plots.gap_lines(0.2, 3, ax=axes())
    gaps = {"worse: $p_2 = p_1 +0.2$": -0.2, "equal: $p_2 = p_1$": 0}
    gaps["better: $p_2 = p_1 -0.2$"] = 0.2
    assert legend_of(ax) == list(gaps)
    assert_filled_by_turns(ax, 3)
    along = np.linspace(0, 1, 11)
    for (name, gap), (p1, p2) in zip(gaps.items(), marked(ax, "D"), strict=True):
        assert np.interp(along, *points(series(ax, name))) == approx(np.maximum(along - gap, 0))
        assert p1 == approx(horse.optimum(gap, 3)[0], abs=0.011)  # the map stops at 0.99
        assert p1 - p2 == approx(gap)


def test_gap_curve():
    simulated = {0.5: Estimate(21, 1, 100), 0.8: Estimate(25, 1, 100, cut_off=3)}
    ax = horse.plots.gap_curve(-0.1, 3, simulated, mark=0.4, ax=axes())
    best, fewest = horse.optimum(-0.1, 3)
    curve, dots, diamond, own = legend_of(ax)
    assert (curve, dots) == ("worse: $p_2 = p_1 +0.1$", "simulated")
    p1, turns = points(series(ax, curve))
    in_view = turns <= ax.get_ylim()[1]
    assert in_view.sum() > 100
    assert turns[in_view] == approx(horse.expected_turns(p1[in_view], p1[in_view] + 0.1, 3))
    assert series(ax, dots).get_xydata().tolist() == [[0.5, 21]]  # the other is only a bound
    assert diamond == f"best: {fewest:.1f} turns at {best:.3g}"
    assert series(ax, diamond).get_xydata()[0] == approx(
        [p1[turns.argmin()], turns.min()], abs=1e-3
    )
    assert own == f"your shot: {horse.expected_turns(0.4, 0.5, 3):.1f} turns"
    assert list(series(ax, own).get_xdata()) == [0.4, 0.4]


def test_noise():
    ax = horse.plots.noise([0.1, 0.2, -1.1, 9], ax=axes())
    assert legend_of(ax) == ["observed", "pure noise"]
    counts = {middle: count for middle, count in heights(ax.patches).items() if count}
    assert counts == {-1.125: 1, 0.125: 2, 4.875: 1}  # what is off the scale goes in the last bar
    z, expected = points(series(ax, "pure noise"))
    assert expected == approx([4 * 0.25 * NormalDist().pdf(each) for each in z])


def test_upset_curve():
    wins = {"first": {0.1: 0.9, 0.7: 0.2}, "second": {0.2: 0.6, 0.8: 0.1}}
    ax = horse.plots.upset_curve(wins, ax=axes())
    assert legend_of(ax) == list(wins)
    assert {name: dict(series(ax, name).get_xydata()) for name in wins} == wins


def test_score_map():
    solution = horse.solve(MATCH)
    ax = horse.plots.score_map(solution, ax=axes())
    (image,) = ax.images
    figures = {tuple(text.xy): text.get_text() for text in ax.texts}
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Your rival's letters", "Your letters")
    assert image.get_array().shape == (5, 5)
    for (mine, theirs), shade in np.ndenumerate(image.get_array()):
        win = solution.win_probability(horse.Position((mine, theirs)))
        assert shade == approx(win)
        assert float(figures[theirs, mine].strip("<>%")) == approx(100 * win, abs=1)


def test_house_rules():
    played = {}
    for name, rules in {"plain": horse.Rules(), "no repeats": horse.Rules(no_repeats=True)}.items():
        match = horse.Match(horse.EXAMPLE_SHOTS, rules)
        played[name] = horse.simulate_matches(match, horse.solve(match).best_shot, games=50, rng=1)
    left, right = horse.plots.house_rules({"us": played}, "layup", axes=axes(2))
    rows = ticks(left.yaxis)
    assert list(rows) == list(played)

    def by_rule(bars):
        at = {round(bar.get_center()[1], 6): bar for bar in bars}
        return {rule: at[place] for rule, place in rows.items()}

    *named, others = legend_of(left)
    assert (named[0], len(named), others) == (" layup", 5, "others")
    for rule, matches in played.items():
        start = 0
        for name in named:
            end = start + matches.called.get(name.strip(), 0)
            assert ends(by_rule(series(left, name))[rule]) == approx((start, end))
            start = end
        assert ends(by_rule(series(left, others))[rule]) == approx((start, 1))
        assert by_rule(right.patches)[rule].get_width() == approx(matches.shots.mean)
    assert max(bar.get_width() for bar in series(left, others)) > 0.005
    assert texts(right) == [f"{matches.shots.mean:.0f}" for matches in played.values()]


def test_track():
    race = RACE.after(4, 7, 2, 4)
    ax = derby.plots.track(race, ax=axes())
    steps = dict(zip(HORSES, race.rules.board, strict=True))
    written = {text.get_text(): text.get_position() for text in ax.texts}
    assert written == {
        "1": approx((1 / steps[4], 4)),
        "3": approx((1 / steps[2], 2)),
        "4": approx((2 / steps[4], 4)),
        "scratched: pays $0.25": (0.5, 7),
        "scratched: pays $0.50": (0.5, 3),
        "scratched: pays $0.75": (0.5, 10),
        "scratched: pays $1.00": (0.5, 9),
    }
    dots = [points(line) for line in ax.lines if line.get_marker() == "o"]
    holes = {lane[0]: len(along) - 1 for along, lane in dots[::2]}
    reached = {lane[0]: along[-1] for along, lane in dots[1::2]}
    running = [2, 4, 5, 6, 8, 11, 12]
    assert holes == {each: steps[each] for each in running}
    assert reached == approx(dict.fromkeys(running, 0) | {2: 1 / steps[2], 4: 2 / steps[4]})


def test_horse_bars():
    exact = derby.forecast(RACE).win  # which, with its scratches, is not symmetrical
    ax = derby.plots.horse_bars(exact, ax=axes())
    assert heights(ax.patches) == approx(dict(exact))
    assert list(map(float, texts(ax))) == approx([100 * exact[each] for each in HORSES], abs=0.05)
    assert ax.get_legend() is None


def test_bars_of_wins_have_the_exact_chances_as_dashes():
    exact = derby.forecast(RACE).win
    simulated = derby.simulate_races(RACE, games=200, rng=1).win
    counts = {each: round(200 * share) for each, share in simulated.items()}
    for name, wins in {"simulated": simulated, "counted": counts}.items():
        ax = derby.plots.horse_bars(exact, wins, ax=axes())
        assert legend_of(ax) == [name, "exact"]
        assert heights(ax.patches) == approx({each: counts[each] / 200 for each in HORSES})
        assert dict(series(ax, "exact").get_xydata()) == approx(dict(exact))
    assert texts(ax) == [str(counts[each]) for each in HORSES]


@pytest.mark.parametrize(("base", "unit", "scale"), [(0.25, "cents", 100), (50, "dollars", 1)])
def test_card_bars(base, unit, scale):
    values = derby.card_values(derby.Race(RACE.scratches, rules=derby.Rules(base=base)))
    ax = derby.plots.card_bars(values, ax=axes())
    expected = {each: scale * values[each] for each in HORSES}
    assert ax.get_ylabel().endswith(unit)
    assert heights(ax.patches) == approx(expected)
    figures = [float(text.replace("−", "-")) for text in texts(ax)]
    assert figures == approx(list(expected.values()), abs=0.5)


def test_finishing_times():
    rules = derby.Rules(fees=())
    ax = derby.plots.finishing_times(rules, (2, 6), ax=axes())
    band, *curves = legend_of(ax)
    assert curves == ["horse 2", "horse 6"]
    for runner, p in {2: 1 / 36, 6: 5 / 36}.items():
        steps = rules.board[HORSES.index(runner)]
        rolls, chances = points(series(ax, f"horse {runner}"))
        last_step_on = [
            comb(int(n) - 1, steps - 1) * p**steps * (1 - p) ** (n - steps) for n in rolls
        ]
        assert chances == approx(last_step_on)
        assert chances.sum() > 0.95
    start, end = ends(series(ax, band))
    assert (start, band) == (0, f"95% end by roll {end:.0f}")
    lengths = derby.simulate_races(derby.Race(rules=rules), games=20_000, rng=1).rolls
    assert end == approx(np.quantile(lengths, 0.95), abs=1)


@pytest.fixture(scope="module")
def kitties():
    """Some simulated races, and their exact distribution. Each horse wins some."""
    return derby.simulate_races(games=2000, rng=1), derby.kitty_distribution()


def shares_between(edges, kitties, winner):
    """The simulated and the exact share of all races that a horse wins with a kitty in each bin."""
    races, exact = kitties
    counts, _ = np.histogram(races.kitties[races.winners == winner], edges)
    chances, _ = np.histogram(exact.amounts, edges, weights=exact.joint[HORSES.index(winner)])
    return counts / races.kitties.size, chances


def test_kitty_ridges(kitties):
    _, exact = kitties
    ax = derby.plots.kitty_ridges(*kitties, ax=axes())
    assert legend_of(ax) == ["simulated", "exact", "mean of all", "winner's mean"]
    floors = {int(label): floor for label, floor in ticks(ax.yaxis).items()}
    assert sorted(floors) == HORSES
    means = {floor: exact.mean(winner) for winner, floor in floors.items()}
    assert {y: x for x, y in series(ax, "winner's mean").get_xydata()} == approx(means)
    assert texts(ax) == [dollars(mean) for mean in means.values()]
    assert series(ax, "mean of all").get_xdata()[0] == approx(derby.forecast().expected_kitty)

    drawn, shares = [], []
    curves = ax.lines[: len(HORSES)]
    for (winner, floor), ridge, curve in zip(floors.items(), ax.collections, curves, strict=True):
        x, y = points(curve)  # from the first edge, by the middle of each bin, to the last edge
        middles = x[1:-1]
        outline = ridge.get_paths()[0].vertices
        tops = np.array([outline[outline[:, 0] == middle, 1].max() for middle in middles])
        drawn.append([tops - floor, y[1:-1] - floor])
        shares.append(shares_between(np.linspace(x[0], x[-1], middles.size + 1), kitties, winner))
    # One scale serves for all, so that each ridge's area is in proportion to its horse's wins.
    assert np.sum(shares, axis=(0, 2)) == approx([1, 1], abs=0.01)
    assert np.array(drawn) / np.max(drawn) == approx(np.array(shares) / np.max(shares), abs=1e-9)


def test_kitty_panels(kitties):
    races, exact = kitties
    *panels, key = derby.plots.kitty_panels(races, exact, axes=Figure().subplots(12))
    assert legend_of(key) == ["mean of all", "this winner's", "exact shares"]
    overall = races.kitties.mean()
    for winner, ax in zip(HORSES, panels, strict=True):
        won = races.winners == winner
        mean = races.kitties[won].mean()
        assert ax.get_title("left") == str(winner)
        assert ax.get_title("right") == dollars(mean - overall, signed=True)
        upright = {line.get_linestyle(): line.get_xdata()[0] for line in ax.lines}
        assert upright == approx({"-": overall, "--": mean})
        filled, outline, band = ax.patches
        seen, true = shares_between(filled.get_data().edges, kitties, winner)
        assert filled.get_data().values == approx(seen / won.mean())
        assert outline.get_data().values == approx(true / derby.forecast().win[winner])
        assert outline.get_data().values.sum() > 0.98
        assert ends(band) == approx((overall, mean))


@pytest.mark.parametrize("seat", [None, 1])
def test_evening_profits(seat):
    evenings = derby.simulate_evenings(games=300, rng=1)
    ax = derby.plots.evening_profits(evenings, seat, ax=axes())
    assert sorted(legend_of(ax)) == ["does not", "loses", "nine in ten"]
    chances = evenings.chances(seat)
    losses = heights(series(ax, "loses"))
    bars = losses | heights(series(ax, "does not"))
    half = np.diff(list(bars)).mean() / 2
    for middle, height in bars.items():
        low, high = round(middle - half, 2), round(middle + half, 2)
        assert height == approx(sum(chances[profit] for profit in chances if low <= profit < high))
    assert sum(bars.values()) == approx(1, abs=0.001)
    losing = sum(chances[profit] for profit in chances if profit < 0)
    assert sum(losses.values()) == approx(losing, abs=0.001)
    usual = evenings.quantile(0.05, seat), evenings.quantile(0.95, seat)
    assert ends(series(ax, "nine in ten")) == approx(usual)


def test_luck_ranges():
    wins = dict(zip(HORSES, [14, 3, 5, 2, 0, 1, 4, 6, 3, 9, 8], strict=True))
    races = sum(wins.values())
    odds = derby.forecast().win
    pair = derby.plots.luck_ranges(wins, odds, axes=axes(2))
    assert sorted(legend_of(pair[0])) == ["expected", "luck", "our wins"]
    assert [ax.get_title() for ax in pair] == ["A fair board", "The exact odds"]
    for ax, chances in zip(pair, [dict.fromkeys(HORSES, 1 / 11), odds], strict=True):
        assert dict(series(ax, "our wins").get_xydata()) == wins
        expected = {each: races * chances[each] for each in HORSES}
        assert dict(series(ax, "expected").get_xydata()) == approx(expected)
        for each, bar in zip(HORSES, series(ax, "luck"), strict=True):
            p = chances[each]
            up_to = np.cumsum(
                [comb(races, k) * p**k * (1 - p) ** (races - k) for k in range(races)]
            )
            fewest, most = np.searchsorted(up_to, [0.025, 0.975])
            covered = [k for k in range(races) if bar.get_bbox().contains(each, k)]
            assert covered == list(range(fewest, most + 1))


def test_race_story():
    rolls = (2, 7, 4, 9, 2)
    top, bottom = derby.plots.race_story(RACE.after(*rolls), axes=axes(2))
    outlooks = [derby.forecast(RACE.after(*rolls[:n])) for n in range(len(rolls) + 1)]
    floors = {int(label): floor for label, floor in ticks(top.yaxis).items()}
    assert sorted(floors) == [2, 4, 5, 6, 8, 11, 12]
    for (runner, floor), line in zip(floors.items(), top.lines, strict=True):
        roll, height = points(line)
        assert roll.tolist() == [0, 1, 2, 3, 4, 5]
        assert height - floor == approx([outlook.win[runner] for outlook in outlooks])
    assert legend_of(bottom) == ["now", "expected at the finish"]
    # A roll of 7, the first scratch, costs a quarter. One of 9, the fourth, costs a dollar.
    assert series(bottom, "now").get_ydata() == approx([10, 10, 10.25, 10.25, 11.25, 11.25])
    expected = [outlook.expected_kitty for outlook in outlooks]
    assert series(bottom, "expected at the finish").get_ydata() == approx(expected)


def test_fairness():
    boards = derby.fairest_boards(6)
    own = derby.Board.rated(derby.Rules())
    ax = derby.plots.fairness(boards, own, ax=axes())
    assert legend_of(ax) == ["unbeaten", "beaten by a quicker one"]
    places = sorted((board.expected_rolls, 100 * board.spread) for board in boards)
    beaten = [(x, y) for x, y in places if any(a < x and b <= y for a, b in places)]
    unbeaten = [place for place in places if place not in beaten]
    assert list(zip(*points(series(ax, "unbeaten")), strict=True)) == unbeaten
    assert sorted(zip(*points(series(ax, "beaten by a quicker one")), strict=True)) == beaten
    assert marked(ax, "D").tolist() == [[own.expected_rolls, 100 * own.spread]]
