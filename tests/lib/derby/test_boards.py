from itertools import product
from xml.etree import ElementTree

import numpy as np
import pytest

from horsesense import InputError
from horsesense.derby import Board, Rules, drilling_template, fairest_boards, unbeaten
from horsesense.derby.exact.search import Search


@pytest.mark.parametrize(
    ("longest", "rules"),
    [(4, {"fees": []}), (4, {"fees": [1]}), (3, {}), (2, {"scratch_by": "cards"})],
)
def test_the_search_against_brute_force(longest, rules):
    every = [
        Board.rated(Rules(steps, **rules)) for steps in product(range(1, longest + 1), repeat=6)
    ]
    found = fairest_boards(longest, Rules(**rules))
    best = sorted(min(b.spread for b in every if max(b.steps) == n) for n in range(1, longest + 1))
    assert [board.spread for board in found] == pytest.approx(best, abs=1e-12)


def test_sixteen_and_thirty_steps(terminal, monkeypatch):
    monkeypatch.setattr("horsesense._core.progress._PATIENCE", 600)  # on a busy machine too
    assert fairest_boards(16)[0].spread <= 0.0230
    assert not terminal.readouterr().err
    boards = fairest_boards(30)
    assert "Searching" in terminal.readouterr().err
    for change in np.vstack([np.eye(6, dtype=int), -np.eye(6, dtype=int)]):
        assert Board.rated(Rules(boards[0].steps[:6] + change)).spread > boards[0].spread


@pytest.mark.parametrize(
    "lanes",
    [
        (1,) * 6,
        (3,) * 6,
        (60,) * 6,
        (1, 60, 1, 60, 1, 60),
        (14, 24, 34, 43, 52, 60),
        (4, 6, 8, 10, 12, 13),
    ],
)
def test_the_bounds_are_more_exact_than_the_slack(lanes):
    chances = Search(max(lanes), Rules()).chances(np.array(lanes))[range(6), np.array(lanes) - 1]
    assert chances == pytest.approx(list(Board.rated(Rules(lanes)).win.values())[:6], abs=1e-10)


@pytest.mark.parametrize("board", ["standard", (1, 2, 3, 4, 5, 60)])
def test_the_template_is_true_to_scale(board):
    rules = Rules(board)
    svg = ElementTree.fromstring(drilling_template(rules, 450))
    assert svg.get("viewBox") == f"0 0 {svg.get('width')} {svg.get('height')}".replace("mm", "")
    for horse, steps in enumerate(rules.board, 2):
        holes = svg.findall(f"*[@data-horse='{horse}']")
        track = [float(hole.get("cy")) for hole in holes if hole.get("data-hole") != "scratch"]
        assert np.diff(track) == pytest.approx([-450 / steps] * steps, abs=0.002)
    assert any("h100" in path.get("d") for path in svg.findall("{*}path"))


def test_the_template_fits_letter_paper_and_keeps_holes_apart():
    svg = ElementTree.fromstring(drilling_template(Rules([22] * 6)))
    assert float(svg.get("height")[:-2]) < 279 - 25
    with pytest.raises(InputError, match="length"):
        drilling_template(length=50)


def test_only_a_search_says_that_its_board_is_the_fairest_there_is():
    assert "With lanes of up to 3 steps" in fairest_boards(3)._repr_html_()
    assert "The fairest of these boards" in unbeaten([Board.rated(Rules())])._repr_html_()
