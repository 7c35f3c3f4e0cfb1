"""A contributor's chapter: the barest that there can be, and the manual's own example."""

import os
import re
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from browsing import PHONE, Reader, serving
from editing import answer, download, says, set_parameters
from horsesense_book.chapters.sources import PublishError
from horsesense_book.website.live_cells import fit_to_site
from released import working_copy
from support import ROOT, text_of

pytestmark = pytest.mark.exhaustive
MODULE = "book/horsesense_book/exercises/pig.py"
MANUAL = (ROOT / "book" / "contributing.md").read_text(encoding="utf-8")
RECIPE = MANUAL.split("## Adding a chapter")[1].split("\n### ")[0]


def tagged(source, tag):
    return new_code_cell(source, metadata={"tags": [tag]})


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = working_copy(tmp_path_factory.mktemp("project"))
    opening = new_markdown_cell("# Pig"), tagged("rolls = 3  # rolls in a turn", "parameters")
    chapters = {
        "bare": [*opening, new_code_cell('print("each of", list(range(rolls)))')],
        "pig": [
            *opening,
            tagged(re.search(r"`(from horsesense_book.*?)`", RECIPE)[1], "checks"),
            new_markdown_cell("## Exercises"),
            *(new_code_cell(source) for source in re.findall(r"`(q1.*?)`", RECIPE)),
        ],
    }
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    for name, cells in chapters.items():
        notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
        nbformat.write(notebook, folder / "notebooks" / f"{name}.ipynb")
    (folder / MODULE).write_text(re.search(r"(?s)```python\n(.*?)```", RECIPE)[1], encoding="utf-8")
    (folder / "book" / "scorekeeper.webmanifest").unlink()
    files = "".join(f"  - file: notebooks/{name}\n" for name in chapters)
    toc = f"format: jb-book\nroot: book/tracker\nparts:\n- chapters:\n{files}"
    (folder / "_toc.yml").write_text(toc)
    return folder


def horsesense(project, line):
    paths = os.pathsep.join([str(project / "lib"), str(project / "book")])
    command = [sys.executable, "-m", "horsesense_book", *line.split()]
    env = os.environ | {"PYTHONPATH": paths}
    return subprocess.run(command, cwd=project, env=env, capture_output=True, text=True)


def read(path):
    return text_of(path.read_text(encoding="utf-8"))


def test_a_title_and_parameters_make_a_report(project):
    horsesense(project, "report bare -p rolls 2 -o bare.html")
    assert "rolls 2 rolls in a turn" in read(project / "bare.html")
    assert "each of [0, 1]" in read(project / "bare.html")
    assert "a whole number" in horsesense(project, "report bare -p rolls 2.5 -o bare.html").stderr
    assert "exercises/bare.py" in horsesense(project, "report bare --key -o bare.html").stderr


@pytest.mark.parametrize(
    ("file", "right", "wrong", "said"),
    [
        (MODULE, 'VARY = {"rolls"', 'VARY = {"roll"', "did you mean 'rolls'"),
        (MODULE, "def worksheet(rolls", "def worksheet(roll", "did you mean 'rolls'"),
        (MODULE, "def worksheet(", "def sheet(", "needs a function called worksheet"),
        ("notebooks/pig.ipynb", '"parameters"', '"params"', "a cell that is tagged parameters"),
        ("_toc.yml", "notebooks/pig", "notebooks/bare", "until _toc.yml lists it"),
    ],
)
def test_a_slip_is_named(project, file, right, wrong, said):
    text = (project / file).read_text(encoding="utf-8")
    (project / file).write_text(text.replace(right, wrong), encoding="utf-8")
    run = horsesense(project, "report pig --key -o key.html")
    (project / file).write_text(text, encoding="utf-8")
    assert (run.returncode, said in run.stderr) == (2, True)


def test_a_question_that_the_page_could_not_ask_stops_the_build():
    cells = new_code_cell("sides = 6"), new_code_cell("q1 = exercises.no_ones(sides).ask()")
    with pytest.raises(PublishError, match="uses sides, so set that in the checks cell"):
        fit_to_site(nbformat.v4.new_notebook(cells=list(cells)))


def test_the_manuals_example_makes_keys_for_a_class(project):
    (project / "class.csv").write_text("name,rolls\nAna,\nBo,2")
    horsesense(project, "report pig -f class.csv --vary --key -o class")
    assert "(5 / 6)^2 = 69.4%" in read(project / "class" / "02-bo-key.html")
    assert "rolls in a turn" in read(project / "class" / "01-ana-key.html")


@pytest.mark.browser
def test_both_are_live_pages(project, browser, tmp_path):
    command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build", "."]
    paths = os.pathsep.join([str(project / "lib"), str(project / "book")])
    subprocess.run(command, cwd=project, env=os.environ | {"PYTHONPATH": paths}, check=True)
    with browser.new_context(**PHONE) as context, serving(project / "_build" / "html") as root:
        page = Reader(context, root).page
        page.goto(f"{root}notebooks/bare.html")
        set_parameters(page, rolls=2)
        says(page.locator("[data-live-cell]").last, "each of [0, 1]")
        page.goto(f"{root}notebooks/pig.html?rolls=2")
        says(page.locator(".hs-exercise:visible"), "no 1 in 2 rolls")
        assert "Right" in answer(page.locator(".tag_answer"), "25/36")
        page.get_by_text("Solution").locator("visible=true").click()
        says(page.locator(".hs-solution:visible"), "= 69.4%")
        assert "| 1 | Right |" in download(page, "Ana", tmp_path).read_text(encoding="utf-8")
