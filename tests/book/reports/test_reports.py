import csv
import errno
import json
import re
import subprocess
import sys

import nbformat
import numpy as np
import papermill
import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from chapters import FULL_CHAPTERS, assert_the_checks_agree
from horsesense import __version__, best_of, derby
from horsesense_book.chapters.chapter import Chapter, chapter_names
from horsesense_book.reports import report
from horsesense_book.reports.parameter_files import read_parameters
from horsesense_book.reports.standalone import answer_of
from support import AWKWARD, INPUTS, ROOT, installed, options, text_of, unusual, unusual_options


@pytest.mark.exhaustive
@pytest.mark.parametrize("chapter", FULL_CHAPTERS)
def test_each_chapter_with_unusual_parameters(cli, tmp_path, chapter):
    values, present, absent = unusual(chapter)
    result = cli("report", chapter, *unusual_options(chapter, tmp_path), "-o", tmp_path / "r.html")
    assert (result.exit_code, result.stderr) == (0, ""), result.output
    html = (tmp_path / "r.html").read_text(encoding="utf-8")
    text, body = text_of(html), html[html.index("<main>") : html.index("</main>")]
    assert present in text
    opening = BeautifulSoup(body, "html.parser").main.contents
    title, answer, changed = [each for each in opening if each.name][:3]
    assert (title.name, "hs-answer" in answer["class"]) == ("h1", True)
    assert {row.th.text for row in changed.select("tbody tr")} == values.keys()
    assert not re.search(r"our loop|[Tt]he package|the panel|chapter\b|Errors apart", text)
    for kind in ("Figure", "Table"):
        numbers = re.findall(rf"{kind} (\d+)\. ", text)
        assert numbers == [str(n) for n in range(1, len(numbers) + 1)]
    assert absent not in text
    assert ("nothing was set aside" in text) == ("SHOTS" in values.values())
    assert not re.search(
        r"Exercises|Try it|by hand|Playing it|more than noise|\bnan\b|\binf\b|import ", text
    )
    assert not re.search(r'<input|<button|(src|href)="(?!data:)', body)
    assert "data-panel" not in body or re.search(r"data-panel=.*?(hs-lead|hs-boxes)", body)
    assert not re.search(r"<\w+: |none bases|\b1 (rolls|turns|steps)|Solution|Hint", text)
    assert not re.search(
        r"(last|final|next|later|earlier|first \w+) chapter|[Tt]he article|\([BHD]\d\)", text
    )
    for author in ("Eckert", "Mehta", "Hinkelman"):
        assert author not in text or f"{author}’s article" in text
    assert body.count("<img") == body.count(' alt="') > 0


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("chapter", "rolls", "said"),
    [
        ("derby-odds", "7,4,6,7,10", "22.7%"),
        ("derby-kitty", "7,4,6,7,10", "$23.73"),
        ("derby-odds", "2,2,2", "horse 2 has won"),
    ],
)
def test_a_report_of_a_race_in_progress_and_its_workings_hold(cli, tmp_path, chapter, rolls, said):
    values = {"scratches": "7,3,10,9", "rolls": rolls, "games": 2000}
    assert (
        cli("report", chapter, *options(values), "--code", "-o", tmp_path / "r.html").exit_code == 0
    )
    text = text_of((tmp_path / "r.html").read_text(encoding="utf-8"))
    assert said in text.split("The question")[0]
    assert "def roll" in text
    assert "interact" not in text
    assert_the_checks_agree(text)


def test_a_parameter_file_keeps_what_was_written(tmp_path):
    sets = "- &a {name: no, scratches: [010, 3, 4, 5], shots: }\n- {name: 7:30, <<: *a}"
    (tmp_path / "p.yaml").write_text(sets + "\n- {name: 0.10}\n- {name: none, shots: ~}")
    found = read_parameters(tmp_path / "p.yaml", ["shots"])
    assert [each["name"] for each in found] == ["no", "7:30", "0.10", "none"]
    assert derby.Race(found[1]["scratches"]).scratches == (10, 3, 4, 5)
    Chapter("horse-match").check(values := {"shots": found[0]["shots"]})
    assert (values, found[3]["shots"]) == ({}, None)


@pytest.mark.parametrize("name", chapter_names())
def test_the_word_none_works_as_plain_papermill_passes_it(name):
    chapter = Chapter(name)
    words = {key: "none" for key, p in chapter.parameters.items() if p.default is None}
    chapter.check(words)
    assert all(value == "none" for value in words.values())


@pytest.mark.exhaustive
def test_a_list_of_sets_survives_a_bad_one_and_repeats_its_numbers(cli, tmp_path):
    sets = f"- {{name: '{AWKWARD}', p: 0.7}}\n- {{p: 7}}\n- {{p: 0.7, games: 1e3}}\n"
    (tmp_path / "sets.yaml").write_text(sets)
    result = cli(
        "report",
        "best-of",
        "-f",
        tmp_path / "sets.yaml",
        "-p",
        "games",
        500,
        "--format",
        "ipynb",
        "-o",
        tmp_path / "out",
    )
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
    index = text_of((tmp_path / "out" / "index.html").read_text(encoding="utf-8"))
    assert f"{AWKWARD} p: 0.7; games: 500 78.4%" in index
    assert "Set 2: p must be a chance" in index
    first, third = (nbformat.read(path, 4) for path in sorted((tmp_path / "out").glob("*.ipynb")))
    assert [cell.get("outputs") for cell in first.cells] == [
        cell.get("outputs") for cell in third.cells
    ]
    with (tmp_path / "out" / "results.csv").open(encoding="utf-8-sig") as file:
        good, bad, _ = csv.DictReader(file)
    assert (good["name"], good["p"], good["games"]) == (AWKWARD, "0.7", "500")
    assert float(good["win_probability"]) == best_of.win_probability(0.7)
    assert answer_of(first).results["win_probability"] == best_of.win_probability(0.7)
    assert (bad["win_probability"], bad["error"][:18]) == ("", "p must be a chance")


@pytest.mark.exhaustive
@pytest.mark.browser
def test_pdf_with_a_stranger_kernel_installed(cli, tmp_path, chromium, monkeypatch):
    (kernel := tmp_path / "kernels" / "python3").mkdir(parents=True)
    (kernel / "kernel.json").write_text(
        json.dumps({"argv": ["false"], "display_name": "x", "language": "python"})
    )
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path))
    monkeypatch.setenv("JUPYTER_PREFER_ENV_PATH", "0")
    assert cli("report", "best-of", "--code", "-o", tmp_path / "r.pdf").exit_code == 0
    assert (tmp_path / "r.pdf").read_bytes().count(b"/Subtype /Image") >= 2


@pytest.mark.exhaustive
@pytest.mark.browser
def test_each_page_of_a_pdf_has_its_number(cli, tmp_path, chromium):
    cli("report", "best-of", "-o", tmp_path / "r.pdf")
    pages = PdfReader(tmp_path / "r.pdf").pages
    assert len(pages) > 1
    for number, page in enumerate(pages, 1):
        assert f"Page {number} of {len(pages)}" in page.extract_text()


@pytest.mark.exhaustive
def test_a_failed_or_interrupted_run_leaves_the_earlier_file(cli, tmp_path, monkeypatch):
    (output := tmp_path / "r.html").write_text("earlier")
    cells = [nbformat.v4.new_code_cell(""), nbformat.v4.new_code_cell("1 / 0")]
    broken = nbformat.v4.new_notebook(cells=cells, metadata=Chapter("best-of").read().metadata)
    monkeypatch.setattr(report, "_prepared", lambda *_: broken)
    result = cli("report", "best-of", "-o", output)
    assert (result.exit_code, "ZeroDivisionError" in result.stderr) == (1, True)

    def interrupt(*_):
        raise KeyboardInterrupt

    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(report, "_execute", full)
    result = cli("report", "best-of", "-o", output)
    assert (result.exit_code, result.stderr) == (1, "Error: No space left on device\n")

    monkeypatch.setattr(report, "_execute", lambda *_: Chapter("best-of").read())
    monkeypatch.setattr("pathlib.Path.replace", interrupt)
    assert cli("report", "best-of", "-o", output).exit_code == 1
    assert (output.read_text(), list(tmp_path.iterdir())) == ("earlier", [output])


@pytest.mark.parametrize(
    ("words", "yaml", "message"),
    [
        (["derby-kity"], "", "did you mean 'derby-kitty'"),
        (["derby-kitty", "-p", "bsae", 1], "", "did you mean 'base'"),
        (["derby-kitty", "-p", "base", "lots"], "", "lots"),
        (["derby-race"], "scratches: [7, 7, 3, 4]", "scratched twice"),
        (["horse-turns"], "letters: no", "not 'no'"),
        (["derby-kitty"], "fees:", "fees is blank"),
        (
            ["horse-match", "-p", "shots", INPUTS / "shots-log.csv"],
            "players: Ann,Cy",
            "-p players Ann,Bo",
        ),
        (["horse-turns"], "games: 1e9", "40,000"),
        (["horse-match"], "shots: gone.csv", "gone.csv"),
        (["best-of"], "p: 0.5\np: 0.6", "line 2: p is given twice"),
        (["best-of"], "p: [0.5", "not valid YAML"),
        (["best-of"], "- p: 0.5", "must be a folder"),
        (["best-of", "-o", "r.pdf"], "", "needs Chromium or Chrome"),
        (["best-of", "-o", "r.docx"], "", "must end in"),
        (["best-of", "-o", "p.yaml/r.html"], "", "cannot write p.yaml/r.html"),
        (["best-of", "-o", "r" * 300 + ".html"], "", "cannot write rrr"),
        (["best-of", "-o", "p.yaml/all"], "- p: 0.5", "cannot write p.yaml/all"),
        (["best-of", "--figures", "p.yaml"], "", "it is not a folder"),
        (["best-of", "--worksheet", "--key"], "", "--worksheet or --key"),
        (["best-of", "--key", "-o", "r.ipynb"], "", "a key is an .html or .pdf"),
    ],
)
def test_refusals_come_before_any_kernel(cli, tmp_path, monkeypatch, words, yaml, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HORSESENSE_CHROMIUM", "no-such-browser")
    monkeypatch.setattr(report, "_execute", lambda *_: pytest.fail("a kernel was started"))
    (tmp_path / "p.yaml").write_text(yaml)
    result = cli("report", "-f", "p.yaml", "-o", "r.html", *words)
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.parametrize("name", FULL_CHAPTERS)
def test_every_parameter_is_listed_and_checked(cli, tmp_path, name):
    listing = cli("report", "--list", name).stdout
    for parameter, (_, meaning) in Chapter(name).parameters.items():
        assert meaning
        assert re.search(rf"{parameter} .* {re.escape(meaning)}", listing)
        with pytest.raises(ValueError, match="nonsense"):
            Chapter(name).check({parameter: "nonsense"})


@pytest.mark.exhaustive
def test_a_report_settles_an_evening_with_cards_set_aside(cli, tmp_path):
    values = {"evening": INPUTS / "evening-leftover-cards.json", "leftovers": "aside", "games": 999}
    assert cli("report", "derby-race", *options(values), "-o", tmp_path / "r.html").exit_code == 0
    text = text_of((tmp_path / "r.html").read_text(encoding="utf-8"))
    for said in ("a kitty of $8.25", "Kitty $8.25 final", "Ann +$3.38"):
        assert said in text


@pytest.mark.exhaustive
def test_the_command_in_a_report_makes_it_again(tmp_path):
    sets = "name: Zoë's $5 *game*\nbase: 0.1\nboard: 4,6,8,10,12,13\nfees: [2, 5]\ngames: 500"
    (tmp_path / "p.yaml").write_text(sets, encoding="utf-8")

    def made(line):
        command = installed(line)
        run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
        assert run.stderr == ""
        html = (tmp_path / "my report.html").read_text(encoding="utf-8")
        (tmp_path / "my report.html").unlink()
        return html

    first = made("horsesense report derby-kitty -f p.yaml -o 'my report.html' --figures figures")
    text = text_of(first)
    assert made(text[text.index("horsesense report") :]) == first
    for said in ("Zoë's $5 *game*", "base 0.10", "board 4, 6, 8, 10, 12, 13", "the seed 2024"):
        assert said in text
    assert f"Python {sys.version.split()[0]}, NumPy {np.__version__} and matplotlib" in text
    names = (
        "kitties-of-5000-games",
        "kitty-by-winner",
        "kitty-by-winner-in-panels",
        "value-of-a-card",
        "profit-for-an-evening",
    )
    for kind, start in (("png", b"\x89PNG"), ("svg", b"<?xml")):
        files = list((tmp_path / "figures").glob(f"*.{kind}"))
        assert {file.stem for file in files} == set(names)
        assert all(file.read_bytes().startswith(start) for file in files)


@pytest.mark.exhaustive
def test_no_paint_warns_when_no_shot_is_marked(cli, tmp_path):
    (tmp_path / "s.csv").write_text("shot,me,rival\nhook,.6,.5")
    values = {"shots": tmp_path / "s.csv", "letters": 1, "draws": 20, "games": 100}
    cli("report", "horse-match", *options(values), "-o", tmp_path / "r.html")
    assert "no paint bans nothing" in text_of((tmp_path / "r.html").read_text(encoding="utf-8"))


@pytest.mark.exhaustive
def test_printed_text_is_whole_however_the_kernel_cut_it(monkeypatch):
    source = (
        "import sys; print('by ha', end='', flush=True); "
        "print('50%', file=sys.stderr, flush=True); print('nd')"
    )
    notebook = Chapter("best-of").read()
    notebook.cells = [nbformat.v4.new_code_cell(source)]
    monkeypatch.setattr(report, "_prepared", lambda *_: notebook)
    (cell,) = report._execute(Chapter("best-of"), {}, None, False).cells
    assert [out.text for out in cell.outputs] == ["by hand\n"]


@pytest.mark.exhaustive
def test_a_report_says_which_release_made_it_and_carries_mathjaxs_licence(cli, tmp_path):
    cli("report", "best-of", "-o", tmp_path / "r.html")
    html = (tmp_path / "r.html").read_text(encoding="utf-8")
    found = re.search(r"Made with Horse Sense ([\d.]+\d)( \(commit \w{10})?", text_of(html))
    assert bool(found[2]) == (ROOT / ".git").exists()
    assert found[1] == __version__
    assert "TERMS AND CONDITIONS FOR USE" in html


@pytest.fixture
def results_of(monkeypatch):
    """The function in the manual's recipe for papermill."""
    manual = (ROOT / "book" / "reports.md").read_text(encoding="utf-8")
    (recipe,) = re.findall(r"(?s)```python\n(.*?)```", manual)
    with monkeypatch.context() as patch:
        patch.setattr(papermill, "execute_notebook", lambda *_: Chapter("best-of").read())
        exec(recipe, names := {})
    return names["results_of"]


@pytest.mark.parametrize("name", FULL_CHAPTERS)
def test_the_manuals_recipe_finds_all_the_results_that_a_report_has(results_of, name):
    notebook = Chapter(name).read()
    assert results_of(notebook) == answer_of(notebook).results != {}


@pytest.mark.exhaustive
def test_the_manuals_recipe_finds_the_results_of_a_kitty(results_of, own_kernel):
    values = {"base": 0.1, "games": 500}
    ran = papermill.execute_notebook(Chapter("derby-kitty").path, None, values)
    found = results_of(ran)
    evening = {"evening_low", "evening_high", "bring"}
    assert found.keys() == {"expected_kitty", "kitty_low", "kitty_high", *evening}
    assert -found["bring"] < found["evening_low"] < 0 < found["evening_high"]
    assert found["kitty_low"] < round(found["expected_kitty"], 2) == 9.78 < found["kitty_high"]


def test_a_slip_in_a_chapters_set_up_is_a_plain_error(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(Chapter, "_checks", "from random import Randomm")
    result = cli("report", "best-of", "-o", tmp_path / "report.html")
    assert result.exit_code == 1
    assert result.stderr.startswith("Error: best-of.ipynb failed: ImportError: cannot import")
