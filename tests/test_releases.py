"""What each release's manual showed, and each notebook that it gave out, works with today's code.

All of it comes from git history. A break needs an upgrade step, in the changelog and here.
"""

import ast
import json
import os
import re
import subprocess
import sys

import nbformat
import papermill
import pytest

from horsesense_book.chapters.chapter import Chapter
from horsesense_book.chapters.kernels import OwnKernel
from horsesense_book.reports.standalone import answer_of
from released import RELEASES, released_copy, released_names, released_text
from support import FIXTURES, INPUTS, ROOT, installed, run_beside_its_files
from surface import surface

pytestmark = pytest.mark.exhaustive

LATEST = RELEASES[-1]
# What the changelog tells a program to change, in its own words.
UPGRADES = {"seed=seed": "rng=seed"}
# Arguments that it says have gone.
GONE = re.compile(r"horsesense\..*\.(play|dealt)\(random\b|horsesense\.horse\.doubt\(seed\b")
# What two panels kept for themselves, which no manual showed.
NEVER_SHOWN = {"panel best-of played", "panel scorekeeper added"}


def in_manuals(pattern):
    """What the users' pages show, each once, with the latest release that showed it."""
    found = {}
    for release in RELEASES:
        for name in released_names(release, "README.md", "book/"):
            if name.endswith(".md") and name != "book/contributing.md":
                found |= dict.fromkeys(re.findall(pattern, released_text(release, name)), release)
    return list(found.items())


COMMANDS = in_manuals(r"(?m)^\$ (.*)")
EXAMPLES = in_manuals(r"(?s)```python\n(.*?)```")
NOTEBOOKS = [
    (release, name)
    for release in RELEASES
    for name in released_names(release, "notebooks/")
    if name.endswith(".ipynb")
]


@pytest.fixture(scope="module")
def releases(tmp_path_factory):
    return {each: released_copy(tmp_path_factory.mktemp(each), each) for each in RELEASES}


@pytest.fixture
def ask_latest(releases):
    """Run Python with the latest release's package."""
    env = os.environ | {"PYTHONPATH": str(releases[LATEST] / "lib")}
    return lambda *words: subprocess.check_output([sys.executable, *words], env=env, text=True)


@pytest.mark.parametrize(("line", "release"), COMMANDS)
def test_its_commands_run(line, release, releases, tmp_path, request, own_kernel):
    if "pdf" in line:
        request.getfixturevalue("chromium")
    run_beside_its_files(installed(line), releases[release], tmp_path)


@pytest.mark.parametrize(("code", "release"), EXAMPLES, ids=lambda text: text[:30])
def test_its_examples_run(code, release, releases, tmp_path, own_kernel):
    run_beside_its_files([sys.executable, "-c", code], releases[release], tmp_path)


@pytest.mark.parametrize(("release", "name"), NOTEBOOKS)
def test_its_notebooks_run_to_their_ends(release, name, tmp_path):
    text = released_text(release, name)
    if release != LATEST:
        for old, new in UPGRADES.items():
            text = text.replace(old, new)
    (path := tmp_path / "downloaded.ipynb").write_text(text, encoding="utf-8")
    ran = papermill.execute_notebook(path, None, progress_bar=False, kernel_manager_class=OwnKernel)
    assert answer_of(ran).headline


def test_the_changelog_has_each_upgrade_step():
    changelog = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    for words in (*UPGRADES, *UPGRADES.values(), "random="):
        assert f"`{words}`" in changelog


@pytest.mark.parametrize("name", [name for release, name in NOTEBOOKS if release == LATEST])
def test_a_chapter_keeps_its_parameters_and_the_names_of_its_results(name, releases):
    path = releases[LATEST] / name
    today = Chapter(path.stem)
    for parameter, about in papermill.inspect_notebook(str(path)).items():
        assert today.parameters[parameter].default == ast.literal_eval(about["default"])
    assert (
        answer_of(nbformat.read(path, 4)).results.keys() <= answer_of(today.read()).results.keys()
    )


def test_its_names_and_arguments_are_still_there(ask_latest):
    promised = set(ask_latest(ROOT / "tests" / "surface.py").splitlines()) - NEVER_SHOWN
    assert len(promised) > 500
    assert sorted(line for line in promised - set(surface()) if not GONE.match(line)) == []


@pytest.mark.parametrize(
    "command", ["best-of", "horse", "derby", "board", "report", "build", "serve"]
)
def test_its_options_are_still_there(command, ask_latest, cli):
    def options(text):
        return set(re.findall(r"(?m)^  (--?[\w-]+)", text))

    promised = options(ask_latest("-m", "horsesense", command, "--help"))
    assert len(promised) > 1
    assert promised <= options(cli(command, "--help").stdout)


def keys(value, path=""):
    if isinstance(value, list):
        for each in value:
            yield from keys(each, path)
    elif isinstance(value, dict):
        for key, each in value.items():
            yield f"{path}/{key}"
            yield from keys(each, f"{path}/{key}")


@pytest.mark.parametrize(
    "words",
    [
        ["best-of", "0.6"],
        ["horse", INPUTS / "shots-clean.csv"],
        ["derby", "--evening", FIXTURES / "evening-v1.json"],
        ["board", "--max-steps", "2"],
    ],
    ids=lambda words: words[0],
)
def test_its_json_keys_are_still_there(words, ask_latest, cli):
    promised = set(keys(json.loads(ask_latest("-m", "horsesense", *words, "--json"))))
    assert promised
    assert promised <= set(keys(json.loads(cli(*words, "--json").stdout)))
