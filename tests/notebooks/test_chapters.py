"""The chapters show their work."""

import json
import re
import subprocess
import symtable
import sys

import pytest
from bs4 import BeautifulSoup
from nbconvert import HTMLExporter

from chapters import FULL_CHAPTERS, assert_the_checks_agree, code_cells, live_cells, plain_output
from horsesense._core.words import slug
from horsesense_book.chapters.cells import answer_outputs, role, tags
from horsesense_book.chapters.chapter import Chapter, chapter_names
from horsesense_book.website.archives import own_archive
from horsesense_book.website.live_cells import fit_to_site

every_chapter = pytest.mark.parametrize("name", FULL_CHAPTERS)
OUR_TAGS = {"checks", "heavy", "workings", "book-only", "spare"}
STOCK_TAGS = {"parameters", "skip-execution"} | {
    f"{how}-{what}" for how in ("hide", "remove") for what in ("input", "output", "cell")
}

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
    for text, cell in zip(json.loads(run.stdout), cells, strict=True):
        assert text.split() == plain_output(cell).split()


def test_that_check_sees_inside_functions_and_comprehensions():
    defined, used = names("import a\ndef f(x):\n    return [best(y) for y in x]\nb = solved")
    assert (defined, used) == ({"a", "b", "f"}, {"best", "solved"})


@pytest.mark.parametrize("name", chapter_names())
def test_no_tag_is_mistyped_and_no_figure_has_the_name_of_another(name):
    def figures(chapter):
        sources = "\n".join(cell.source for cell in code_cells(chapter))
        return [slug(each) for each in re.findall(r'\bname="([^"]+)"', sources)]

    assert {
        tag for cell in Chapter(name).read().cells for tag in tags(cell)
    } <= OUR_TAGS | STOCK_TAGS
    everywhere = [each for chapter in chapter_names() for each in figures(chapter)]
    assert [each for each in figures(name) if everywhere.count(each) > 1] == []


def test_the_site_hides_at_most_a_quarter_of_the_code():
    shown = hidden = 0
    for name in FULL_CHAPTERS:
        fit_to_site(notebook := Chapter(name).read())
        for cell in notebook.cells:
            if cell.cell_type != "code" or tags(cell) & {"parameters", "remove-cell", "help"}:
                continue
            lines = sum(map(bool, cell.source.splitlines()))
            if tags(cell) & {"hide-input", "remove-input", "answer"}:
                hidden += lines
            else:
                shown += lines
    assert 0 < hidden <= shown / 3


@every_chapter
def test_every_cell_can_be_read_in_jupyter(name):
    for cell in code_cells(name):
        assert len(cell.source.splitlines()) <= 20, cell.source
        assert "jupyter" not in cell.metadata  # which would collapse it
        if role(cell) in ("exercise", "answer"):
            assert len(cell.source.splitlines()) == 1
            assert not re.search(r"answer is|Solution|Hint", str(cell.outputs))
    assert len(answer_outputs(code_cells(name))) == 1


@every_chapter
def test_every_picture_keeps_its_description_in_a_plain_export(name):
    page = BeautifulSoup(HTMLExporter().from_notebook_node(Chapter(name).read())[0], "html.parser")
    descriptions = [image["alt"] for image in page.select("img")]
    assert descriptions
    assert [each for each in descriptions if len(each) < 20 or "No description" in each] == []
    assert not re.search(r"\([BHD]\d\)|e_\d", " ".join(p.text for p in page.select(".hs-caption")))


@every_chapter
def test_the_chapters_own_versions_agree_with_the_package(name):
    text = "\n".join(map(plain_output, code_cells(name)))
    assert_the_checks_agree(text)
    assert text.count("Errors apart") <= (3 if name == "what-if" else 1)
    numbers = re.findall(r"^Figure (\d+)\. ", text, re.M)
    assert numbers == [str(n) for n in range(1, len(numbers) + 1)]
    assert numbers


@every_chapter
def test_a_chapter_has_plain_matplotlib_and_a_checked_interact(name):
    cells = code_cells(name)
    assert sum("plt.subplots" in cell.source for cell in cells) == 1
    (sliders,) = (cell for cell in cells if "@interact" in cell.source)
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
        ("derby-kitty", "richest, [2, 6, 8, 7]: $29.01 poorest, [11, 3, 12, 2]: $15.59"),
        (
            "derby-race",
            (
                "roll 2: 4 at 24% after roll 7: 11 at 20% after roll 12: 12 at 41% after roll 17: "
                "11 at 41% after roll 22: 12 at 64% after roll 28: 12 at 100%"
            ),
        ),
    ],
)
def test_the_findings_that_the_prose_relies_on(name, found):
    assert found in outputs_of(name)


def test_practice_finds_the_best_call_as_often_as_a_large_simulation_does():
    rows = outputs_of("horse-match").split("Best call found, %")[1].replace("#", "").split()[1:8:2]
    # 4,000 sessions have a standard error of at most 0.8 points, and these are rounded.
    assert list(map(int, rows)) == pytest.approx([44.6, 52.7, 71.8, 93.9], abs=3)
