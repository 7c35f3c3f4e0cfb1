"""What several test files share."""

import os
import shlex
import shutil
import subprocess
import sysconfig
from dataclasses import fields
from html.parser import HTMLParser
from pathlib import Path
from statistics import NormalDist

import pytest
from hypothesis import strategies as st

from horsesense import derby, horse

ROOT = Path(__file__).resolve().parents[1]
FIXTURES = ROOT / "tests" / "fixtures"
INPUTS = FIXTURES / "inputs"
AWKWARD = "<b>$5 *dunk* | $10"

# Unusual parameters, what the report must say, and what belongs only to the defaults.
UNUSUAL = {
    "best-of": ({"p": "35%", "need": 3, "of": 7}, "46.8% with 3 of 7", "64.8%"),
    "horse-turns": (
        {"p1": 0.3, "p2": 1, "letters": 2, "shots": "SHOTS", "games": 100},
        f"quickest shot is {AWKWARD}, at 2.7",
        "5 letters",
    ),
    "horse-special-cases": (
        {"gap": 0.36, "letters": 1, "games": 500},
        "make 40.0% of the time, and expect 7.2",
        "68.4% of the time",
    ),
    "horse-match": (
        {
            "shots": "SHOTS",
            "letters": 3,
            "no_repeats": "yes",
            "games": "1e3",
            "draws": 50,
            "seed": 1,
        },
        f"Call {AWKWARD}.",
        "made up",
    ),
    "derby-odds": (
        {"board": "1,1,1,1,1,1", "fees": "[]", "games": 2000},
        "horse 7 at 16.7%",
        "20.1%",
    ),
    "derby-kitty": ({"base": "0.10"}, "on average ends at $9.78", "24.45"),
    "derby-race": ({"evening": FIXTURES / "evening-v1.json", "games": 500}, "<i>$1", "$11.25"),
    "derby-board": (
        {"max_steps": 7, "board": "short", "scratch_by": "cards", "games": 2000},
        "is 2, 3, 4, 5, 6, 7, 6",
        "2.30",
    ),
    "evidence": (
        {"wins": "1,0,0,0,0,9,0,0,0,0,0", "board": "short", "shots": "hh mm", "games": 300},
        "as uneven as this one of 10 races",
        "example tally",
    ),
    "what-if": (
        {"p": "30%", "streak": 0.5, "shooters": "0.9,0.5,0.5,0.5", "letters": 2, "games": 500},
        "two of three 24.0%",
        "65.6%",
    ),
}


def unusual(name):
    """Other parameters for a chapter, and what its report then must and must not say."""
    return UNUSUAL.get(name, ({}, "Made with", "Traceback"))


def unusual_options(name, folder):
    """Those parameters as the command takes them. A file of shots is written into the folder."""
    shots = folder / "shots.csv"
    shots.write_text(f"shot,me,rival\n{AWKWARD},7 of 10,5 of 10\nthree,0.3,0.4")
    values = unusual(name)[0]
    return options({key: shots if value == "SHOTS" else value for key, value in values.items()})


def options(values):
    return [word for name, value in values.items() for word in ("-p", name, value)]


def run_beside_its_files(command, project, folder):
    """A command succeeds in a folder that has a project's example files and notebooks."""
    for name in ("book/examples", "notebooks"):
        shutil.copytree(project / name, folder / name)
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr


def installed(line):
    """A command line as its words, with its program from this environment."""
    program, *words = shlex.split(line)
    return [shutil.which(program, path=sysconfig.get_path("scripts")), *words]


def unavailable(reason):
    """Skip on a developer's machine, but never in CI."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def assert_within_noise(pairs):
    """Each (estimate, exact) pair agrees. Noise alone fails this once in 100,000 calls."""
    pairs = list(pairs)
    assert pairs
    bar = NormalDist().inv_cdf(1 - 0.5e-5 / len(pairs))
    for seen, exact in pairs:
        assert not seen.cut_off
        # Three games' worth is allowed on top, since a rare event's error is itself uncertain.
        assert abs(seen.mean - exact) <= bar * seen.error + 3 / seen.games, (seen, exact)


class _Text(HTMLParser):
    text, hidden = "", False

    def handle_starttag(self, tag, attrs):
        self.hidden = tag in ("script", "style")
        if tag in ("td", "th", "p", "li"):
            self.text += " "
        self.text += dict(attrs).get("alt", "")

    def handle_data(self, data):
        if not self.hidden:
            self.text += data


def text_of(html):
    """What a reader sees of some HTML."""
    parser = _Text()
    parser.feed(html)
    return " ".join(parser.text.split())


def shot_lists(chances, most=4):
    rows = st.lists(st.tuples(chances, chances, st.booleans()), min_size=1, max_size=most)
    return rows.map(
        lambda rows: [
            horse.Shot(f"s{i}", a, b, paint and i > 0) for i, (a, b, paint) in enumerate(rows)
        ]
    )


def any_rules(kind, **values):
    """Rules with these values, and with each rule that is a switch either on or off."""
    switches = {field.name: st.booleans() for field in fields(kind) if field.type is bool}
    return st.builds(kind, **switches, **values)


horse_rules = any_rules(
    horse.Rules,
    letters=st.integers(1, 4),
    max_matches=st.none() | st.integers(1, 4),
)
pairings = st.builds(
    horse.Match, shot_lists(st.integers(5, 95).map(lambda n: n / 100)), horse_rules
)

derby_rules = any_rules(
    derby.Rules,
    board=st.lists(st.integers(1, 5), min_size=11, max_size=11),
    base=st.integers(0, 99).map(lambda cents: cents / 100),
    fees=st.lists(st.integers(0, 5), max_size=4),
    scratch_by=st.sampled_from(["dice", "cards"]),
    decks=st.integers(1, 2),
    race_starts=st.sampled_from(["lead", "next"]),
    leftovers=st.sampled_from(["dealt", "aside"]),
)


@st.composite
def races(draw):
    """A race under any rules at any moment."""
    race = derby.Race(rules=draw(derby_rules))
    random = draw(st.randoms(use_true_random=True))
    for _ in range(draw(st.integers(0, 10))):
        race = race if race.winner else race.play(random)
    return race
