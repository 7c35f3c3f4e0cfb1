"""The chapters show their work."""

import json
import re
import subprocess
import symtable
import sys
from itertools import pairwise

import pytest

from chapters import (
    assert_the_checks_agree,
    code_cells,
    kind,
    lines,
    live_cells,
    plain_output,
)
from horsesense_book.chapters.chapter import chapter_names, tags
from horsesense_book.website.archives import own_archive

every_chapter = pytest.mark.parametrize("name", chapter_names())

# Run with no site-packages, so that there is no NumPy, matplotlib or IPython to import.
ALONE = """
import ast, contextlib, io, json, sys
sys.path.append(sys.argv[1])
names, outputs = {}, []
for source in json.load(sys.stdin):
    *body, last = ast.parse(source).body
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(compile(ast.Module(body, []), "cell", "exec"), names)
        exec(compile(ast.Interactive([last]), "cell", "single"), names)
    outputs.append(printed.getvalue().rstrip("\\n"))
print(json.dumps(outputs))
"""


def names(source):
    """The global names that a cell defines, and those that it uses."""
    top = symtable.symtable(source, "cell", "exec")
    defined = {s.get_name() for s in top.get_symbols() if s.is_assigned() or s.is_imported()}
    used = set()
    waiting = [top]
    while waiting:
        scope = waiting.pop()
        waiting += scope.get_children()
        used |= {s.get_name() for s in scope.get_symbols() if s.is_referenced() and s.is_global()}
    return defined, used


@every_chapter
def test_without_the_heavy_cells_the_others_need_no_numpy_and_give_their_output(name, tmp_path):
    cells, missing = [], set()
    for cell in live_cells(name):
        defined, used = names(cell.source)
        if "heavy" in tags(cell) or (used - defined) & missing:
            missing |= defined
        else:
            cells.append(cell)
    (tmp_path / "site.zip").write_bytes(own_archive())
    command = [sys.executable, "-I", "-S", "-c", ALONE, tmp_path / "site.zip"]
    sources = json.dumps([cell.source for cell in cells])
    run = subprocess.run(command, input=sources, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr
    assert json.loads(run.stdout) == [plain_output(cell) for cell in cells]
    assert sum(kind(cell) == "visible" for cell in cells) >= 4


@every_chapter
def test_no_shown_cell_uses_a_name_from_a_removed_one(name):
    hidden = set()
    for cell in code_cells(name):
        defined, used = names(cell.source)
        if kind(cell) == "removed":
            hidden |= defined
        else:
            hidden -= defined
            assert not used & hidden, cell.source


def test_that_check_sees_inside_functions_and_comprehensions():
    defined, used = names("import a\ndef f(x):\n    return [best(y) for y in x]\nb = solved")
    assert (defined, used) == ({"a", "b", "f"}, {"best", "solved"})


@every_chapter
def test_the_work_is_shown_and_ends_in_results(name):
    assert lines(name, "visible") > lines(name, "removed")
    for cell, following in pairwise(code_cells(name)):
        drawn_next = "def " in cell.source and "nb.figure(" in following.source
        optional = cell.source.startswith("if ")  # such as the money of a saved evening
        quiet = kind(cell) == "folded" or "remove-cell" in tags(cell) or optional
        assert cell.outputs or quiet or drawn_next, cell.source
        assert all("text/plain" in out.get("data", ["text/plain"]) for out in cell.outputs)
        if "remove-input" in tags(cell):
            assert not re.search(r"figure\(|simulate_|plots\.", cell.source)


@every_chapter
def test_the_chapters_own_versions_agree_with_the_package(name):
    text = "\n".join(map(plain_output, code_cells(name)))
    assert_the_checks_agree(text)
    assert text.count("Errors apart") <= (3 if name == "what-if" else 1)
    numbers = re.findall(r"^Figure (\d+)\. ", text, re.M)
    assert numbers == [str(n) for n in range(1, len(numbers) + 1)]
    drawn = sum(len(re.findall(r"nb\.figure\(", c.source)) for c in code_cells(name))
    assert len(numbers) == drawn > 0


@pytest.mark.parametrize("game", ["best-of", "horse", "derby"])
def test_each_game_has_plain_matplotlib_and_a_checked_interact(game):
    cells = [cell for name in chapter_names() if name.startswith(game) for cell in code_cells(name)]
    assert any("plt.subplots" in cell.source and kind(cell) == "visible" for cell in cells)
    (sliders,) = (cell for cell in cells if "@interact" in cell.source)
    assert {"remove-cell", "book-only"} <= tags(sliders)
    assert any("image/png" in out.data for out in sliders.outputs)


def test_what_if_agrees_with_exact_values_within_its_stated_errors():
    outputs = [plain_output(cell) for cell in code_cells("what-if")]
    equals, unequals = (text for text in outputs if text.startswith("Place in order"))
    (streaks,) = (text for text in outputs if text.startswith("Streaks"))
    (doubles,) = (text for text in outputs if "With doubles" in text)
    lanes = [0.2933, 0.0298, 0.1235, 0.0143, 0.0349, 0.0084]
    exact = [0.365224, 0.332118, 0.302658, 0.798491, 0.170219, 0.031290, 0.648, 0.656]
    seen = re.findall(r"([\d.]+)% ± ([\d.]+)%", equals + unequals + streaks + doubles)
    for (mean, error), value in zip(seen, exact + lanes + lanes[-2::-1], strict=True):
        # Nineteen comparisons: noise goes beyond 3.5 errors in fewer than one run in a hundred.
        assert abs(float(mean) - 100 * value) < 3.5 * float(error)
    assert "65.60%" in streaks


def outputs_of(name):
    return " ".join(" ".join(map(plain_output, code_cells(name))).split())


@pytest.mark.parametrize(
    ("name", "found"),
    [
        (
            "what-if",
            "making 63.2% of all your shots, and a steady shooter who does that wins 69.3%",
        ),
        ("what-if", "40% 35.2% 38.3% 60% 64.8% 61.7%"),
        ("derby-odds", "with 16 steps, takes 96 rolls, give or take 23%"),
        ("derby-odds", "5 0 6 0 7 0 8 0 9 0"),
        ("derby-kitty", "[2, 6, 8, 7]: $29.01 [11, 3, 12, 2]: $15.59"),
        ("derby-race", "2 4 15% 24% 7 11 10% 20% 12 12 19% 41% 17 11 25% 41% 22 12 30% 64% 28 12"),
    ],
)
def test_the_findings_that_the_prose_relies_on(name, found):
    assert found in outputs_of(name)


def test_practice_finds_the_best_call_as_often_as_a_large_simulation_does():
    rows = outputs_of("horse-match").split("Best call found, %")[1].replace("#", "").split()[1:8:2]
    # 4,000 sessions have a standard error of at most 0.8 points, and these are rounded.
    assert list(map(int, rows)) == pytest.approx([44.6, 52.7, 71.8, 93.9], abs=3)
