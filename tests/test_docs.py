"""The README and the manual say what is so."""

import json
import re
import shutil
from dataclasses import fields

import pytest
import yaml

from horsesense import __version__, derby, horse
from horsesense._core.words import dollars, percent
from horsesense.live.apps import PANELS, find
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


def test_the_panel_in_the_recipe_answers():
    recipe = PAGES["contributing.md"].split("## Adding a panel")[1]
    exec(re.search(r"(?s)```python\n(.*?)```", recipe)[1], names := {})
    panel = names["TURNS"]
    assert "It takes 11.0 turns." in panel.page(panel.changed({}, {"p": "50%"}))


def test_the_manual_lists_every_panel_with_parameters_that_it_has():
    table = PAGES["running.md"].split("| Panel |")[1].split("\n\n")[0]
    rows = dict(re.findall(r"(?m)^\| `([\w-]+)` \| (.*) \|$", table))
    assert rows.keys() == PANELS.keys()
    for name, row in rows.items():
        without_choices = re.sub(r"\(.*?\)", "", row)
        listed = set(re.findall(r"`(\w+)`", without_choices))
        assert listed <= {control.name for control in PANELS[name].controls}


def test_the_files_that_the_guide_for_contributors_names_exist():
    files = [
        path.as_posix() for top in ("lib", "book", "tests") for path in (ROOT / top).rglob("*.*")
    ]
    guide = PAGES["contributing.md"] + horse.rules.__doc__ + derby.rules.house.__doc__
    named = re.findall(r"`([\w/]+/\w+\.(?:py|js|md))`", guide)
    missing = [name for name in named if not any(file.endswith(f"/{name}") for file in files)]
    assert missing == ["book/horsesense_book/exercises/pig.py"]  # which the reader is to write


def test_the_saved_game_in_the_manual_is_as_it_would_be_saved_today():
    (example,) = re.findall(r"```json\n(.*?)```", PAGES["files.md"], re.S)
    evening = derby.load_evening(example)
    assert evening.games[0].table.players == ("Ann", "Bo")
    assert json.loads(derby.dump_evening(evening)) == json.loads(example)


def test_the_readme_has_the_books_numbers_and_working_links():
    readme, outlook = PAGES["README.md"], derby.forecast()
    figures = [percent(outlook.win[2]), percent(outlook.win[7]), dollars(outlook.expected_kitty)]
    for figure in (*figures, f"{horse.expected_turns(0.6, 0.6):.1f} turns"):
        assert figure in readme
    for link in re.findall(r"\]\(([^)#]+)", readme):
        assert (ROOT / link).exists()


def test_the_readme_lists_the_pages_of_the_manual_in_the_order_of_the_site():
    parts = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))["parts"]
    manual = [part for part in parts if part["caption"] in ("Manual", "For developers")]
    pages = [chapter["file"] for part in manual for chapter in part["chapters"]]
    listed = re.findall(r"(?m)^\| \[.*?\]\((.*?)\.md\)", PAGES["README.md"])
    assert [name.replace("CHANGELOG", "book/changelog") for name in listed] == pages


def test_every_control_that_the_manual_names_is_in_the_product():
    sources = [
        path.read_text(encoding="utf-8")
        for folder in ("lib", "book/horsesense_book")
        for kind in ("py", "js")
        for path in (ROOT / folder).rglob(f"*.{kind}")
    ]
    dice = find("derby-dice")
    play_buttons = dice.page(dice.changed({}, {}))
    product = "".join([*sources, play_buttons]).replace("’", "'")
    # On these pages, bold type is kept for the words on a control.
    pages = ("on-the-site", "live-cells", "on-the-court", "game-night", "teachers")
    text = " ".join(" ".join(PAGES[f"{page}.md"] for page in pages).split())
    controls = set(re.findall(r"\*\*(.+?)\*\*", text))
    assert "Save the whole book" in controls
    assert [name for name in controls if name not in product] == []


def test_the_manual_has_every_house_rule_of_the_derby():
    table = PAGES["game-night.md"].split("## House rules")[1].split("\n## ")[0]
    listed = re.findall(r"(?m)^\| `(\w+)`", table)
    assert sorted(listed) == sorted(field.name for field in fields(derby.Rules))


def test_the_package_the_citation_and_the_changelog_are_of_one_release():
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text(encoding="utf-8"))
    changelog = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    latest = re.search(r"(?m)^## (.*)", changelog)[1]
    assert __version__ == citation["version"] == latest
