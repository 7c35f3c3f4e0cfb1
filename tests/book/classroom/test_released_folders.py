"""A folder that version 1.1.0 made, which has only its results.csv and its files' names."""

import csv
import os
import re
import subprocess
import sys

import pytest

from horsesense_book.chapters.chapter import Chapter, chapter_names
from horsesense_book.classroom.unrecorded import old_choices
from released import released_copy

pytestmark = pytest.mark.exhaustive
RELEASE = "14f44c9"
RELEASED_CHAPTERS = [name for name in chapter_names() if old_choices(Chapter(name))]
SHEETS, KEYS = ("--vary", "--worksheet"), ("--vary", "--key")
CLASS = ["Ana López", "Bo Chen", "李明", "Łukasz Nowak", "=1+1"]
CHANGED = ["Late Comer", "=1+1", "Łukasz Nowak", "李明", "Ana López"]


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return released_copy(tmp_path_factory.mktemp("release"), RELEASE)


@pytest.fixture
def released(room, release):
    """Make the room's folder with the release."""

    def make(*words, chapter="best-of"):
        command = [sys.executable, "-m", "horsesense", "report", chapter, "-f", room.roster]
        env = os.environ | {"PYTHONPATH": str(release / "lib")}
        subprocess.run([*command, *words, "-o", room.folder], env=env, check=True)
        assert list(room.folder.glob("*.json")) == []

    room.enrol(*CLASS)
    return make


def dealt(room, chapter="best-of"):
    names = old_choices(Chapter(chapter))
    return {who: [row[name] for name in names] for who, row in room.rows().items()}


def assert_the_deal_stands(room, before, chapter="best-of"):
    now = dealt(room, chapter)
    stayed = before.keys() & now.keys()
    assert len(stayed) >= 4
    assert {who: now[who] for who in stayed} == {who: before[who] for who in stayed}


@pytest.mark.parametrize("name", RELEASED_CHAPTERS)
def test_keys_match_its_sheets_after_the_roster_changes(room, released, name):
    released(*SHEETS, "-p", "seed", "2", chapter=name)
    before, files, old = dealt(room, name), room.contents(), room.rows()["李明"]
    room.enrol(*CHANGED)
    room.make(*KEYS, "-p", "seed", 2, chapter=name)
    for title in (each for each in old if each.startswith("exercise_")):
        assert float(room.rows()["李明"][title]) == pytest.approx(float(old[title]))
    changed = room.text("03-李明-key.html").count("asks another question")
    assert changed == (3 if name == "derby-odds" else 0)
    assert_the_deal_stands(room, before, name)
    assert room.column("file")["李明"] == "03-李明-key.html"
    assert room.contents()["03-李明.html"] == files["03-李明.html"]
    assert set(files.values()) <= set(room.contents().values())


def test_one_who_left_comes_back_and_another_seed_deals_afresh(room, released):
    released(*SHEETS)
    released(*KEYS)
    before, files = dealt(room), room.contents()
    room.enrol(*CHANGED)
    room.make(*SHEETS)
    assert_the_deal_stands(room, before)
    assert "02-bo-chen" not in room.numbered()
    room.enrol(*reversed(CLASS))
    room.make(*SHEETS)
    assert dealt(room) == before
    room.make(*SHEETS, "-p", "seed", 2)
    assert sum(dealt(room)[who] != before[who] for who in before) >= 4
    room.make(*KEYS, "-p", "seed", 0)
    assert dealt(room) == before
    assert set(files.values()) <= set(room.contents().values())


def test_its_seed_is_known_from_what_was_left_to_deal(room, released):
    room.enrol(
        *(f'{who},"2, 3, 4, {n}"' for n, who in enumerate(CLASS, 5)), header="name,scratches"
    )
    released(*SHEETS, "-p", "seed", "7", chapter="derby-odds")
    before = dealt(room, "derby-odds")
    room.make(*SHEETS, "-p", "seed", 7, chapter="derby-odds")
    assert dealt(room, "derby-odds") == before


def test_sheets_that_were_all_the_same_can_still_be_varied(room, released):
    released("--worksheet")
    room.make(*SHEETS)
    assert len(set(room.column("p").values())) > 2


def as_excel_saves(cell, separator):
    if cell in ("true", "false"):
        return cell.upper()
    if not re.fullmatch(r"\d+\.\d+(e-\d+)?", cell):
        return cell
    rounded = f"{float(cell):.4G}"
    return rounded if separator == "," else rounded.replace(".", ",")


@pytest.mark.parametrize(
    ("name", "separator", "encoding"),
    [("best-of", ",", "cp1252"), ("derby-race", ";", "utf-8-sig"), ("derby-board", ";", "cp1252")],
)
def test_its_results_may_be_sorted_marked_and_saved_again(
    room, released, name, separator, encoding
):
    released(*SHEETS, chapter=name)
    before, results = dealt(room, name), room.folder / "results.csv"
    with results.open(encoding="utf-8-sig") as file:
        header, *rows = csv.reader(file)
    rows = [["7", *(as_excel_saves(cell, separator) for cell in row)] for row in reversed(rows)]
    with results.open("w", encoding=encoding, errors="replace", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([["Mark", *header], *rows])
    marked = results.read_bytes()
    room.enrol(*CHANGED)
    room.make(*KEYS, chapter=name)
    assert_the_deal_stands(room, before, name)
    assert room.contents("earlier-1").keys() == {"answers.html", "results.csv"}
    assert room.contents("earlier-1")["results.csv"] == marked


def test_a_changed_question_is_noticed_in_answers_saved_as_percentages(room, released):
    released(*SHEETS, "-p", "seed", "2", chapter="derby-odds")
    results = room.folder / "results.csv"
    with results.open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        row |= {n: f"{float(row[n]):.2%}" for n in row if n.startswith("exercise_")}
    with results.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    room.make(*KEYS, "-p", "seed", 2, chapter="derby-odds")
    assert room.text("03-李明-key.html").count("asks another question") == 3


def test_its_namesakes_get_keys_that_say_the_id_is_a_guess(room, released):
    room.enrol("Bo Chen,7", "Bo Chen,8", header="name,id")
    released(*SHEETS)
    with (room.folder / "results.csv").open(encoding="utf-8-sig") as file:
        chances = [float(row["p"]) for row in csv.DictReader(file)]
    for rows in (("Bo Chen,8", "Bo Chen,7"), ("Bo Chen,7", "Bo Chen,8")):
        room.enrol(*rows, header="name,id")
        assert "match each to its key by its numbers" in room.make(*KEYS)
        for number, p in enumerate(chances, 1):
            key = room.text(f"0{number}-bo-chen-key.html")
            assert "or a namesake (go by the numbers)" in key
            assert f"You make {p:.0%}" in key


def test_without_its_results_no_keys_are_guessed(room, released):
    released(*SHEETS)
    (room.folder / "results.csv").unlink()
    before = room.contents()
    assert "no longer says what is on the sheets 01-ana-lopez" in room.attempt(*KEYS).stderr
    assert room.contents() == before
