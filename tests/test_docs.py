"""The README and the manual say what is so."""

import re
import shutil

import pytest

from horsesense import derby, horse
from horsesense._core.words import dollars, percent
from support import ROOT, installed, run_beside_its_files

PAGES = {
    path.name: path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted((ROOT / "book").glob("*.md"))]
}
COMMANDS = [line for text in PAGES.values() for line in re.findall(r"^\$ (.*)", text, re.M)]


@pytest.mark.exhaustive
@pytest.mark.parametrize("line", COMMANDS)
def test_each_command_runs_as_written(line, tmp_path, request, own_kernel):
    if ".pdf" in line:
        request.getfixturevalue("chromium")
    run_beside_its_files(installed(line), ROOT, tmp_path)


@pytest.mark.parametrize("page", ["running.md", "api.md"])
def test_python_examples_run(page):
    examples = re.findall(r"```python\n(.*?)```", PAGES[page], re.S)
    assert examples
    for example in examples:
        exec(example, names := {})
        assert names.keys() & {"explorer", "race", "tonight"}


@pytest.mark.exhaustive
def test_the_sweep_in_the_manual_collects_its_results(tmp_path, monkeypatch, own_kernel):
    shutil.copytree(ROOT / "notebooks", tmp_path / "notebooks")
    monkeypatch.chdir(tmp_path)
    (example,) = re.findall(r"```python\n(.*?)```", PAGES["reports.md"], re.S)
    exec(example, names := {})
    assert names["sweep"] == pytest.approx({0.4: 0.352, 0.7: 0.784})


def test_the_saved_game_in_the_manual_opens():
    (example,) = re.findall(r"```json\n(.*?)```", PAGES["files.md"], re.S)
    assert derby.load_evening(example).games[0].table.players == ("Ann", "Bo")


def test_the_readme_has_the_books_numbers_and_working_links():
    readme, outlook = PAGES["README.md"], derby.forecast()
    figures = [percent(outlook.win[2]), percent(outlook.win[7]), dollars(outlook.expected_kitty)]
    for figure in (*figures, f"{horse.expected_turns(0.6, 0.6):.1f} turns"):
        assert figure in readme
    for link in re.findall(r"\]\(([^)#]+)", readme):
        assert (ROOT / link).exists()
