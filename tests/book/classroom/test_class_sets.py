"""A sheet for each student, as a teacher makes and prints them."""

import csv
import math
import re
from itertools import pairwise

import pytest
from pypdf import PdfReader

from chapters import FULL_CHAPTERS, WITH_EXERCISES, exercises_of, worked_out
from horsesense_book.chapters.chapter import Chapter
from horsesense_book.classroom.dealing import hand_for
from horsesense_book.classroom.roster import read_roster
from horsesense_book.reports.worksheets import sheet_html
from support import INPUTS, text_of, unusual

full_chapters = pytest.mark.parametrize("name", FULL_CHAPTERS)
SUM = r"[(√\d][-\d\s.+−×/()^√²³⁴⁵⁶⁷e]*[\d)²³⁴⁵⁶⁷] = \$?−?-?[\d,]*\.?\d+%?"


@pytest.fixture
def roster(tmp_path):
    (path := tmp_path / "class.csv").write_text(
        "\n".join(["name", *(f"Pupil {letter}" for letter in "ABCDEFGHIJKL")])
    )
    return path


def read(path):
    return text_of(path.read_text(encoding="utf-8"))


def hands_for_thirty(chapter):
    return [hand_for(chapter, f"Pupil {number}", "0") for number in range(30)]


def assert_the_sums_hold(text):
    """Each is right to its last digit. The result is how many there are."""
    for found in (sums := re.findall(SUM, text)):
        arithmetic, shown = found.split(" = ")
        figure = re.sub("[$,%]", "", shown).replace("−", "-")
        value = worked_out(arithmetic) * (100 if "%" in shown else 1)
        assert abs(value - float(figure)) <= 1.01 * 10 ** -len(figure.partition(".")[2]), found
    return len(sums)


@pytest.mark.exhaustive
@full_chapters
def test_twelve_names_get_twelve_sheets_and_keys_that_add_up(cli, tmp_path, roster, name):
    for kind in ("--worksheet", "--key"):
        result = cli("report", name, "-f", roster, "--vary", kind, "-o", tmp_path / "a")
        assert result.exit_code == 0, result.output
        assert "the same" not in result.stdout
    with (tmp_path / "a" / "results.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    columns = [column for column in rows[0] if column.startswith("exercise_")]
    assert sum(len({row[column] for row in rows}) > 3 for column in columns) >= 3
    sheets = [read(tmp_path / "a" / row["file"].replace("-key", "")) for row in rows]
    asked = [sheet.replace(row["name"], "") for sheet, row in zip(sheets, rows, strict=True)]
    alike = sum(asked.count(each) > 1 for each in asked)
    assert (f"{alike} of the 12 sheets are alike" if alike else "No two") in result.stdout
    for row, sheet in zip(rows, sheets, strict=True):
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


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", WITH_EXERCISES)
def test_the_working_gives_the_exact_answer(name):
    odd = {key: value for key, value in unusual(name)[0].items() if value != "SHOTS"}
    for values in ({}, odd):
        sheet = Chapter(name).worksheet(values)
        for each in (each for each in sheet.exercises if each.working):
            assert worked_out(each.working) == pytest.approx(each.answer, rel=1e-6, abs=1e-9)
        assert_the_sums_hold(sheet.working)


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", WITH_EXERCISES)
def test_a_large_class_gets_valid_sets_and_sheets_that_state_them(name):
    chapter = Chapter(name)
    for hand in hands_for_thirty(chapter):
        chapter.check(hand)
        text = text_of(sheet_html(chapter, hand, chapter.worksheet(hand), key=False))
        assert all(f"{key} {chapter.shown(key, value)}" in text for key, value in hand.items())


@full_chapters
def test_a_large_class_gets_sets_of_many_kinds(name):
    chapter = Chapter(name)
    assert math.prod(len(set(values)) for values in chapter.choices.values()) >= 1000
    assert len({repr(hand) for hand in hands_for_thirty(chapter)}) >= 28


@pytest.mark.exhaustive
def test_like_sheets_are_pointed_out_and_links_are_printed(cli, tmp_path, roster, monkeypatch):
    words = "report", "derby-odds", "-f", roster, "--worksheet", "-o", tmp_path
    assert "These sheets are all the same" in cli(*words).stdout
    assert "http" not in read(tmp_path / "01-pupil-a.html").split("The rules")[0].split("From")[0]
    monkeypatch.setenv("HORSESENSE_SITE", "https://example.org/book/")
    cli(*words, "-p", "scratches", "2, 12, 3, 11")
    link = "https://example.org/book/notebooks/derby-odds.html?scratches=2,12,3,11"
    assert link in read(tmp_path / "01-pupil-a.html")


@pytest.mark.exhaustive
@pytest.mark.browser
@full_chapters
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
    last = [each for each in exercises_of(name, {}) if each.answer is not None][-1].label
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
        ("second-table", ["Ana Lopez", "Bo Chen", "Cy Okafor"]),
        ("with-staff", ["Ana Lopez", "Bo Chen"]),
        ("student-last-first", ["ANA M LOPEZ", "BO CHEN"]),
        ("odd-names", ["🏀🐎", "Jan 5", "50%", "TRUE"]),
    ],
)
def test_rosters_as_schools_export_them(file, names):
    chapter = Chapter("derby-odds" if file == "assignment-title" else "best-of")
    students, reading = read_roster(INPUTS / f"roster-{file}.csv", chapter)
    assert [each.name for each in students] == names
    assert "; ".join(names) in reading
    assert ("Points" in reading) == ("row" in file)


def test_odd_names_stay_text_in_the_results(cli, tmp_path):
    cli("report", "best-of", "-f", INPUTS / "roster-odd-names.csv", "--worksheet", "-o", tmp_path)
    with (tmp_path / "results.csv").open(encoding="utf-8-sig") as file:
        assert [row[0] for row in csv.reader(file)][1:] == ["🏀🐎", "'Jan 5", "'50%", "'TRUE"]


@pytest.mark.parametrize("name", ["derby-odds", "derby-race"])
def test_switches_are_true_and_false_in_the_results(cli, tmp_path, name):
    (roster := tmp_path / "class.csv").write_text("name,repeat fee\nfalse,FALSE\nBo,yes")
    cli("report", name, "-f", roster, "--worksheet", "-o", tmp_path / "out")
    with (tmp_path / "out" / "results.csv").open(encoding="utf-8-sig") as file:
        rows = [(row["name"], row["repeat_fee"]) for row in csv.DictReader(file)]
    assert rows == [("'false", "false"), ("Bo", "true")]
