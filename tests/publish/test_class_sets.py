"""A sheet for each student, as a teacher makes and prints them."""

import csv
import re
from itertools import pairwise

import pytest
from pypdf import PdfReader

from horsesense.publish import batch, worksheets
from horsesense.publish.chapters import Chapter, chapter_names
from horsesense.publish.roster import read_roster
from horsesense.publish.standalone import answer_of
from support import INPUTS, text_of, unusual

every_chapter = pytest.mark.parametrize("name", chapter_names())
SUM = r"[(√\d][-\d\s.+−×/()^√²³⁴⁵e]*[\d)²³⁴⁵] = \$?−?-?[\d,]*\.?\d+%?"


@pytest.fixture
def roster(tmp_path):
    (path := tmp_path / "class.csv").write_text(
        "\n".join(["name", *(f"Pupil {letter}" for letter in "ABCDEFGHIJKL")])
    )
    return path


def read(path):
    return text_of(path.read_text(encoding="utf-8"))


def value_of(arithmetic):
    signs = {"×": "*", "−": "-", "^": "**", **{c: f"**{n}" for n, c in enumerate("²³⁴⁵", 2)}}
    return eval(re.sub(r"√([\d.]+)", r"\1**0.5", arithmetic).translate(str.maketrans(signs)))


def assert_the_sums_hold(text):
    """Each is right to its last digit. The result is how many there are."""
    for found in (sums := re.findall(SUM, text)):
        arithmetic, shown = found.split(" = ")
        figure = re.sub("[$,%]", "", shown).replace("−", "-")
        value = value_of(arithmetic) * (100 if "%" in shown else 1)
        assert abs(value - float(figure)) <= 1.01 * 10 ** -len(figure.partition(".")[2]), found
    return len(sums)


@pytest.mark.slow
@every_chapter
def test_twelve_names_get_twelve_sheets_and_keys_that_add_up(cli, tmp_path, roster, name):
    for kind, folder in (("--worksheet", "a"), ("--key", "a"), ("--worksheet", "b")):
        result = cli("report", name, "-f", roster, "--vary", kind, "-o", tmp_path / folder)
        assert result.exit_code == 0, result.output
        assert "the same" not in result.stdout
    with (tmp_path / "a" / "results.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    columns = [column for column in rows[0] if column.startswith("exercise_")]
    assert sum(len({row[column] for row in rows}) > 3 for column in columns) >= 3
    assert len({tuple(row[column] for column in columns) for row in rows}) == 12
    for row in rows:
        sheet = read(tmp_path / "a" / (file := row["file"].replace("-key", "")))
        assert sheet == read(tmp_path / "b" / file)
        assert not re.search(r"Made with|horsesense report|def \w+\(", sheet)
        opening, exercises = read(tmp_path / "a" / row["file"]).split("Exercises", 1)
        assert assert_the_sums_hold(opening.split("The question")[1]) >= 1
        assert assert_the_sums_hold(exercises) >= 3
    assert "-key" not in (tmp_path / "a" / "index.html").read_text(encoding="utf-8")
    assert "-key" in (tmp_path / "a" / "keys.html").read_text(encoding="utf-8")


def test_that_check_of_sums_can_fail():
    assert (
        assert_the_sums_hold("so 1 + 5 × 0.65 / (0.35 × 0.7) = 14.3, and √0.25 × 0.5² = 12.5%.")
        == 2
    )
    with pytest.raises(AssertionError):
        assert_the_sums_hold("1 + 5 × 0.65 / (0.35 × 0.7) = 14.5")


@every_chapter
def test_the_working_gives_the_exact_answer_and_computers_come_last(name):
    odd = {key: value for key, value in unusual(name)[0].items() if value != "SHOTS"}
    for values in ({}, odd):
        notebook = worksheets.run(Chapter(name), values)
        exercises = worksheets.exercises_of(notebook)
        for each in (each for each in exercises if each.working):
            assert value_of(each.working) == pytest.approx(each.answer, rel=1e-6, abs=1e-9)
        computer = [bool(each.shown and not each.working) for each in exercises]
        assert computer == sorted(computer)
        assert_the_sums_hold(answer_of(notebook).get("working", ""))


@every_chapter
def test_a_large_class_gets_valid_sets_that_all_differ(name):
    sets = Chapter(name).varied([{}] * 43, 0)
    assert len(set(map(str, sets))) == 43
    for values in sets:
        Chapter(name).check(values)


def test_what_is_given_is_not_varied():
    given = [{"p": "45%"}, {"need": "3", "of": "5"}]
    first, second = Chapter("best-of").varied(given, 0)
    assert (first, second.keys()) == ({"p": "45%"}, {"p", "need", "of"})
    assert Chapter("best-of").varied(given * 2, 0)[:2] == [first, second]
    assert Chapter("best-of").varied([{}] * 9, 0) != Chapter("best-of").varied([{}] * 9, 1)
    assert Chapter("derby-race").varied([{"evening": "e.json"}], 0) == [{"evening": "e.json"}]


def test_like_sheets_are_pointed_out_and_links_are_printed(cli, tmp_path, roster, monkeypatch):
    words = "report", "derby-odds", "-f", roster, "--worksheet", "-o", tmp_path
    assert "These sheets are all the same" in cli(*words).stdout
    assert "http" not in read(tmp_path / "01-pupil-a.html").split("The rules")[0].split("From")[0]
    monkeypatch.setenv("HORSESENSE_SITE", "https://example.org/book/")
    cli(*words, "-p", "scratches", "2, 12, 3, 11")
    link = "https://example.org/book/notebooks/derby-odds.html?scratches=2,12,3,11"
    assert link in read(tmp_path / "01-pupil-a.html")


def test_another_set_never_mixes_with_the_one_that_was_handed_out(cli, tmp_path, roster):
    def run(*words):
        return cli("report", *words, "-f", roster, "--vary", "-o", out).stdout

    (out := tmp_path / "out").mkdir()
    (out / "notes.txt").write_text("mine")
    assert "earlier" not in run("best-of", "--worksheet") + run("best-of", "--key")
    roster.write_text(roster.read_text() + "\nLate Comer")
    assert "earlier" not in run("best-of", "--worksheet")
    before = {path.name: path.read_bytes() for path in out.iterdir() if path.stem != "notes"}
    assert "earlier-1" in run("best-of", "--worksheet", "-p", "seed", 2)
    assert {path.name: path.read_bytes() for path in (out / "earlier-1").iterdir()} == before
    assert (list(out.glob("*key*")), (out / "notes.txt").exists()) == ([], True)
    assert "earlier-2" in run("what-if", "--key")


def test_a_run_that_is_cut_short_changes_nothing(cli, tmp_path, roster, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    words = "report", "best-of", "-f", roster, "--worksheet", "-o", (out := tmp_path / "out")
    cli(*words)
    before = {path: path.read_bytes() for path in out.iterdir()}
    monkeypatch.setattr(batch, "_results", stop)
    assert cli(*words, "--vary").exit_code == 1
    assert {path: path.read_bytes() for path in out.iterdir()} == before


@pytest.mark.slow
@pytest.mark.browser
@every_chapter
def test_a_sheet_is_two_pages_and_starts_a_leaf(cli, tmp_path, chromium, name, monkeypatch):
    monkeypatch.setenv("HORSESENSE_SITE", "https://example.org/book")
    (roster := tmp_path / "c.csv").write_text(f"name\n{'Wolfeschlegelstein' * 8}\nBo")
    cli("report", name, "-f", roster, "--vary", "--worksheet", "--format", "pdf", "-o", tmp_path)
    pages = [page.extract_text() for page in PdfReader(tmp_path / "all-worksheets.pdf").pages]
    starts = [n for n, text in enumerate(pages) if "Worksheet." in text]
    assert starts == [0, 4 if name == "evidence" else 2]
    for start, end in pairwise([*starts, len(pages)]):
        assert not any(pages[start + 2 : end]) or "board to play on" in pages[start + 2]
    (answers,) = PdfReader(tmp_path / "answers.pdf").pages
    last = worksheets.exercises_of(Chapter(name).read())[-1].label
    assert re.search(rf"Ex\.\s*{last}", answers.extract_text())


@pytest.mark.parametrize(
    ("file", "names"),
    [
        ("points-row", ["Okoro, Nia", "Lind, Per"]),
        ("posting-row", ["Okoro, Nia", "Lind, Per"]),
        ("date-points-rows", ["Nia Okoro", "Per Lind"]),
        ("assignment-title", ["Nia Okoro", "Per Lind"]),
        ("class-average", ["Ana López", "Bo Chen"]),
        ("doubled-surname", ["Ana López", "Bo Chen"]),
        ("students", ["Ana López", "Bo Chen"]),
        ("odd-names", ["🏀🐎", "Jan 5", "50%", "TRUE"]),
    ],
)
def test_rosters_as_schools_export_them(file, names):
    chapter = Chapter("derby-odds" if file == "assignment-title" else "best-of")
    sets, reading = read_roster(INPUTS / f"roster-{file}.csv", chapter)
    assert [each["name"] for each in sets] == names
    assert "; ".join(names) in reading
    assert ("Points" in reading) == ("row" in file)


def test_odd_names_stay_text_in_the_results(cli, tmp_path):
    cli("report", "best-of", "-f", INPUTS / "roster-odd-names.csv", "--worksheet", "-o", tmp_path)
    with (tmp_path / "results.csv").open(encoding="utf-8-sig") as file:
        assert [row[0] for row in csv.reader(file)][1:] == ["🏀🐎", "'Jan 5", "'50%", "'TRUE"]
