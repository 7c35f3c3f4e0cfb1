"""`make bench`: speed as ratios within one run, then scaling, memory and times from end to end."""

import csv
import os
import platform
import subprocess
import sys
import tempfile
import tracemalloc
from functools import partial
from pathlib import Path
from random import Random

import numpy as np

from horsesense import best_of, derby, horse
from horsesense.derby.rules import roll
from horsesense_book.reports.pdf import find_chromium
from horsesense_book.website.building import build

sys.path.append(str(Path(__file__).resolve().parents[1]))

from benchmarks import baselines, each_call, in_browser, watching
from benchmarks.each_call import timed
from released import RELEASES, released_site
from support import INPUTS


def ratio(what, slow, fast):
    return what, f"{slow / fast:,.1f} times ({slow:.3g} s / {fast:.3g} s)"


def derby_simulators():
    rng = np.random.default_rng(1)
    first, _ = timed(lambda: derby.simulate_races(games=100_000, rng=1), 7)
    # Once a process has freed an array as large as this, it stops handing its memory back.
    draw, _ = timed(lambda: rng.integers(0, 36, 5_366_497, dtype=np.uint8), 7)
    ours, races = timed(lambda: derby.simulate_races(games=100_000, rng=1), 7)
    loop, kitty = timed(lambda: baselines.plain_races(100_000), 3)
    assert abs(races.mean_kitty.errors_from(kitty)) < 6
    yield ratio("100,000 races / drawing their rolls", ours, draw)
    yield ratio("the same, as a process's first work", first, draw)
    yield ratio("plain loop / 100,000 races", loop, ours)

    def by_hand():
        random = Random(1)
        rules = derby.Rules()
        for _ in range(20_000):
            baselines.evening_by_hand(5, rules, 10, random).totals()

    ours, _ = timed(lambda: derby.simulate_evenings(games=20_000, rng=1), 3)
    yield ratio("evenings through Evening / 20,000 at once", timed(by_hand)[0], ours)

    start = derby.Race()
    random = Random(1)
    ours, _ = timed(lambda: [start.play(random, to_finish=True) for _ in range(1000)], 7)
    loop, _ = timed(lambda: baselines.plain_races(1000), 7)
    dice, _ = timed(lambda: [roll(random) for _ in range(58_500)], 7)  # with the scratching
    yield ratio("1,000 races by Race.play / plain loop", ours, loop)
    yield ratio("the same / rolling their dice", ours, dice)


def horse_grid():
    p = np.linspace(0, 0.99, 50)
    ours, grid = timed(lambda: horse.simulate_grid(p, p, max_turns=200, rng=1), 3)
    loop, means = timed(lambda: baselines.plain_grid(p.tolist(), 1000, 200))
    assert abs(np.mean(means) / grid.mean.mean() - 1) < 0.002
    yield ratio("plain loop / HORSE grid", loop, ours)


def solvers():
    race = derby.Race((6, 7, 8, 9))
    ours, outlook = timed(lambda: derby.forecast(race), 50)
    for name in ("chain", "pools"):
        theirs, wins = timed(lambda name=name: getattr(baselines, f"icepool_{name}")(race))
        assert all(abs(wins[h] - outlook.win[h]) < 1e-12 for h in race.steps_left)
        yield ratio(f"icepool ({name}) / exact odds", theirs, ours)

    ours, _ = timed(derby.kitty_distribution, 3)
    million, _ = timed(lambda: derby.simulate_races(games=10**6, rng=1).mean_kitty_by_winner, 3)
    yield ratio("a million races / exact kitty", million, ours)

    def solving(shots, repeat=1, **rules):
        return timed(lambda: horse.solve(horse.Match(shots, horse.Rules(**rules))), repeat)[0]

    sure = solving([horse.Shot("s", 0.999999, 0.999999)], 50)
    even = solving([horse.Shot("s", 0.5, 0.5)], 50)
    yield "solver at 0.999999 / at 0.5", f"{sure / even:.2f} times"
    dozen = horse.read_shots(INPUTS / "shots-twelve.csv")
    for cap in (None, 3):
        seconds = solving(dozen, 3, no_repeats=True, max_matches=cap)
        yield f"12 shots, no repeats, max matches {cap}", f"{seconds:.2f} s"


def calls():
    yield from each_call.rows()


def calls_in_the_page():
    if not (chromium := find_chromium()):
        yield "calls in the page", "not measured, because Chromium was not found"
        return
    with tempfile.TemporaryDirectory() as folder:
        site = Path(os.environ.get("HORSESENSE_TEST_SITE") or folder)
        if not any(site.iterdir()):
            build(site)
        yield from in_browser.each_call(site, chromium)


def closed_forms():
    p = np.linspace(0.01, 0.89, 500)
    across, up = np.meshgrid(p, p)
    mean = 100 * across / 36
    cases = {
        "expected_turns": (
            lambda: horse.expected_turns(p, p[:, None]),
            lambda: 1 + 5 * (1 - p) / (p * (1 - p[:, None])),
        ),
        "turns_with_gap": (
            lambda: horse.turns_with_gap(across, -0.1),
            lambda: 1 + 5 * (1 - across) / (across * (1 - np.clip(across + 0.1, 0, 1))),
        ),
        "win_probability": (lambda: best_of.win_probability(up), lambda: 3 * up**2 - 2 * up**3),
        "outlasts": (
            lambda: derby.outlasts(2, 3, 100 * across),
            lambda: np.exp(-mean) * (1 + mean + mean**2 / 2),
        ),
        "finish_density": (
            lambda: derby.finish_density(2, 3, 100 * across),
            lambda: np.exp(-mean) * mean**2 / 72,
        ),
    }
    for name, (call, expression) in cases.items():
        ours, found = timed(call, 30)
        bare, expected = timed(expression, 30)
        assert np.allclose(found, expected, rtol=1e-12)
        yield ratio(f"{name} / its NumPy expression", ours, bare)


def scaling():
    p = np.linspace(0, 0.99, 50)
    cases = {
        "races": (lambda n: derby.simulate_races(games=n, rng=1).mean_kitty, 100_000, 7),
        "grid": (lambda n: horse.simulate_grid(p, p, games=n, rng=1), 1000, 0),
        "evenings": (lambda n: derby.simulate_evenings(games=n, rng=1).to_bring(), 40_000, 0),
    }
    for name, (work, usual, bytes_kept) in cases.items():
        times, extra = [], []
        for games in (usual, 10 * usual):
            times.append(timed(lambda work=work, games=games: work(games), 2)[0])
            tracemalloc.start()
            work(games)
            extra.append((tracemalloc.get_traced_memory()[1] - bytes_kept * games) / 1e6)
            tracemalloc.stop()
        memory = f"memory beyond the results {extra[0]:.1f} MB, then {extra[1]:.1f} MB"
        yield f"ten times the {name}", f"{times[1] / times[0]:.1f} times as long; {memory}"
    if sys.platform == "linux":
        yield (
            "summarising 10 million races",
            f"{python(TEN_MILLION).split()[1]} kB resident at most",
        )
        seconds, message = timed(lambda: python(PAST_THE_LIMIT))
        yield "past the limit, in 2 GB", f"{seconds:.1f} s: {message}"


def readers():
    random = Random(1)
    kinds = {
        "attempts": ("player,shot,result", lambda n: random.choice(["made", "missed"])),
        "dated attempts": ("player,shot,result,time", lambda n: f"{n % 2},1/2/2026 9:30:{n}"),
        "counts": ("player,shot,made,tries", lambda n: f"{random.randint(0, 20)},{20 + n % 30}"),
    }
    with tempfile.TemporaryDirectory() as folder:
        for kind, (header, ending) in kinds.items():
            small = log_of(Path(folder, "small.csv"), 10**6, header, ending)
            large = log_of(Path(folder, "large.csv"), 10**7, header, ending)
            ours, _ = timed(partial(horse.read_shots, large), 2)
            tenth, _ = timed(partial(horse.read_shots, small), 2)
            yield ratio(f"10 MB of {kind} / csv.reader", ours, timed(partial(rows_in, large), 3)[0])
            yield ratio("the same / a tenth of it", ours, tenth)
            if sys.platform == "linux":
                yield "the same", f"{python(READING.format(large)).split()[1]} kB resident at most"


def log_of(path, size, header, ending):
    random = Random(size)
    lines = [header]
    while (size := size - len(lines[-1]) - 1) > 100:
        who = random.choice(["Ann", "Bo"])
        shot = random.choice(["layup", "hook", "three"])
        lines.append(f"{who},{shot},{ending(len(lines))}")
    path.write_text("\n".join(lines))
    return path


def rows_in(path):
    with path.open(newline="") as file:
        return sum(1 for _ in csv.reader(file))


READING = """
from horsesense import horse
horse.read_shots("{}")
print(next(line for line in open("/proc/self/status") if "VmHWM" in line))
"""
TEN_MILLION = """
from horsesense import derby
races = derby.simulate_races(games=10**7, rng=1)
races.win, races.mean_kitty_by_winner, races.mean_rolls
print(next(line for line in open("/proc/self/status") if "VmHWM" in line))
"""
PAST_THE_LIMIT = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
from horsesense import derby
try:
    derby.simulate_races(games=10**9)
except ValueError as error:
    print(error)
"""


def python(code):
    return subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.strip()


def end_to_end():
    with tempfile.TemporaryDirectory() as folder:
        for size in (30, 120):
            rows = (f"Pupil {n},{0.3 + n / 300:.4f}" for n in range(size))
            Path(folder, f"{size}.csv").write_text("\n".join(["name,p", *rows]))
        for words, repeat in (
            ("derby", 5),
            ("report derby-kitty -o r.html", 1),
            ("report best-of -f 30.csv --worksheet -o small", 1),
            ("report best-of -f 120.csv --worksheet -o large", 1),
            ("build --out site", 1),
        ):
            command = [sys.executable, "-m", "horsesense_book", *words.split()]
            seconds, _ = timed(
                lambda c=command: subprocess.run(c, cwd=folder, capture_output=True, check=True),
                repeat,
            )
            yield f"horsesense {words}", f"{seconds:.1f} s"
        if chromium := find_chromium():
            yield from in_browser.measure(
                Path(folder, "site"),
                released_site(Path(folder, "released"), RELEASES[-1]),
                chromium,
            )
            yield from watching.measure(Path(folder, "site"), chromium)
        else:
            yield "panels", "not measured, because Chromium was not found"


SECTIONS = (
    derby_simulators,
    horse_grid,
    solvers,
    calls,
    calls_in_the_page,
    closed_forms,
    scaling,
    readers,
    end_to_end,
)

if __name__ == "__main__":
    print(f"{platform.machine()}, {os.cpu_count()} cores")
    print(f"Python {platform.python_version()}, NumPy {np.__version__}")
    chosen = sys.argv[1:]  # the names of some sections, or none for them all
    for section in SECTIONS:
        if not chosen or section.__name__ in chosen:
            for what, figure in section():
                print(f"{what:<42} {figure}", flush=True)
