import json
import subprocess
import sys

import pytest

from horsesense import __version__
from support import AWKWARD, FIXTURES, INPUTS

CLEAN = INPUTS / "shots-clean.csv"


def answer(cli, *words):
    result = cli(*words, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout, parse_constant=pytest.fail)


def test_best_of(cli):
    assert answer(cli, "best-of", "60%")["win_probability"] == pytest.approx(0.648)
    assert "take one shot" in cli("best-of", 0.4, "--need", 3, "--of", 5).stdout


def test_no_side_of_a_tie_is_advised_and_no_chance_is_rounded_to_certainty(cli, tmp_path):
    assert "it is a tie." in cli("best-of", 0.5, "--need", 610, "--of", 1219).stdout
    assert ">99.99%" in cli("best-of", 0.99, "--need", 13, "--of", 25).stdout
    assert "<0.01%" in cli("best-of", 0.5, "--need", 2000, "--of", 2000).stdout
    for row, shown in (("0.99,0.01", ">99.99%"), ("0.01,0.99", "<0.01%"), ("0.5,0", "100%")):
        (tmp_path / "s.csv").write_text(f"shot,p1,p2\ndunk,{row}\n")
        assert f"win is {shown}" in cli("horse", tmp_path / "s.csv", "--letters", 26).stdout
    lopsided = cli("derby", "--board", "60,60,60,60,60,1", "--scratch-count", 0).stdout
    assert ">99.99%" in lopsided


def test_a_pipe_gets_no_progress_bar(cli):
    assert cli("board", "--max-steps", 21).stderr == ""


def test_horse(cli, tmp_path):
    (path := tmp_path / "shots.csv").write_text(f"shot,p1,p2\ntap-in,1,1\n{AWKWARD},0.6,0.6\n")
    found = answer(cli, "horse", path)
    assert [shot["expected_turns"] for shot in found["shots"]] == [None, pytest.approx(28 / 3)]
    assert found["best_shot"] == AWKWARD
    assert f"Call {AWKWARD}." in cli("horse", path).stdout


def test_horse_in_the_middle_of_a_game_with_counts(cli):
    words = (
        "horse",
        INPUTS / "shots-counts.tsv",
        "--score",
        "4,1",
        "--caller",
        2,
        "--habit",
        "half court",
    )
    found = answer(cli, *words)
    assert found["best_shot"] == "layup"
    assert (
        found["win_probability_with_habits"] < found["win_probability"] < found["win_interval"][1]
    )
    assert "uniform prior" in cli(*words).stdout


def test_derby(cli):
    before = answer(cli, "derby", "--base", "0.10")
    assert round(before["expected_kitty"], 2) == 9.78
    assert "kitty" not in before
    during = answer(
        cli, "derby", "--scratches", "7,3,10,9", "--rolls-file", INPUTS / "rolls-typed.txt"
    )
    assert (during["kitty"], during["winner"], during["expected_kitty_by_winner"]["7"]) == (
        11.25,
        None,
        None,
    )
    after = answer(cli, "derby", "--scratch-count", 0, "--rolls", "2,2,1+1")
    assert (after["winner"], after["win"]["2"], after["expected_rolls_left"]) == (2, 1, 0)
    assert " pays " in cli("derby", "--evening", FIXTURES / "evening-v1.json").stdout
    assert "race 3 of 3" in cli("derby", "--evening", INPUTS / "evening-in-race-three.json").stdout


def test_board(cli, tmp_path):
    found = answer(cli, "board", "--max-steps", 16, "--template", tmp_path / "t.svg")
    assert found["boards"][0]["spread"] <= 0.0230
    assert "13 steps" in (tmp_path / "t.svg").read_text()
    assert "16.57 points" in cli("board", "--board", "standard").stdout


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (["best-of", "-0.5"], "-0.5"),
        (["best-of", "0.5", "--of", "many"], "many"),
        (["horse", "nowhere.csv"], "nowhere.csv"),
        (["horse", INPUTS / "shots-mixed-scale.csv"], "line 3"),
        (["horse", CLEAN, "--letters", 27], "27"),
        (["horse", CLEAN, "--score", "1"], "two numbers"),
        (["derby", "--scratches", "7,3"], "2 are given"),
        (["derby", "--rolls", "7"], "scratched"),
        (["derby", "--scratch-count", 2, "--fees", "1,2,3"], "--fees"),
        (["derby", "--evening", CLEAN], "not a saved game"),
        (["horse", CLEAN, "--players", "me,Anne"], "Anne"),
        (["report", "best-of", "-p", "p=0.4", "-o", "x.html"], "write -p p 0.4"),
        (["board", "--max-steps", 61], "61"),
        (["serve", "--port", 70000], "70000"),
        (["build", "--out", INPUTS], "other than a Horse Sense site"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(cli, words, named):
    result = cli(*words)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert named in result.stderr


@pytest.mark.parametrize("words", [["--version"], ["best-of", "0.6"], ["derby"], ["horse", CLEAN]])
def test_quick_answers_import_nothing_heavy(words):
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "horsesense_book", *words],
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.split("|")[-1].strip() for line in run.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"numpy", "matplotlib", "IPython", "nbformat", "ipywidgets"}


def test_the_command_says_its_version(cli):
    assert cli("--version").stdout == f"horsesense, version {__version__}\n"
