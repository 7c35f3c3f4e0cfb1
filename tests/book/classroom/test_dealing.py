"""A student's numbers stay theirs, whatever happens to the roster."""

from random import Random
from unicodedata import normalize

import pytest

from chapters import FULL_CHAPTERS
from horsesense_book.chapters.chapter import Chapter
from horsesense_book.classroom.dealing import fill_blanks, hand_for
from horsesense_book.classroom.record import Deal, Record
from horsesense_book.classroom.roster import read_roster
from horsesense_book.classroom.students import Student, take_seats, told_apart

exhaustive = pytest.mark.exhaustive
SHEETS, KEYS = ("--vary", "--worksheet"), ("--vary", "--key")


def test_what_a_name_is_dealt_never_changes():
    """Sheets that were handed out rely on these, in every process and every release."""
    chapter = Chapter("best-of")
    dealt = [hand_for(chapter, name, "0")["p"] for name in ("Ana López", "李明", "🏀", "🐎")]
    assert dealt == [0.7, 0.23, 0.35, 0.32]
    assert hand_for(chapter, "Ana López", "2") == {"p": 0.7, "need": 6, "of": 7}


@pytest.mark.parametrize(
    "spelling",
    ["ANA LÓPEZ", " Ana \u00a0López", "López, Ana", "Ana Lopez", normalize("NFD", "Ana López")],
)
def test_a_name_is_the_same_however_it_is_written(spelling):
    chapter = Chapter("derby-race")
    assert hand_for(chapter, spelling, "0") == hand_for(chapter, "Ana López", "0")
    assert hand_for(chapter, spelling, "0") != hand_for(chapter, "Ana Lopes", "0")


def dealt(name, *sets):
    seats = take_seats([Student("Ana", values) for values in sets], [])
    given = list(zip(seats, sets, strict=True))
    return fill_blanks(Chapter(name), given, Record(), Deal(name, "0"), vary=True, sheet="")


def test_what_is_given_is_not_varied():
    first, second = dealt("best-of", {"p": "45%"}, {"need": "3", "of": "5"})
    assert (first["p"], second["need"], second["of"]) == ("45%", "3", "5")
    assert first.keys() == second.keys() == {"p", "need", "of"}
    assert dealt("best-of", {"of": "3"})[0].keys() == {"p", "of"}  # the two go only together
    assert dealt("derby-race", {"evening": "e.json"}) == [{"evening": "e.json"}]


def test_seats_are_found_again_by_id_and_by_name():
    def numbers(*people):
        students = [Student(name, {}, tuple(ids)) for name, *ids in people]
        return [int(seat.number) for seat in take_seats(students, seats)]

    seats = []
    assert numbers(("Bo Chen", "7"), ("Li Wei",), ("Wei Li",), ("Cy Okro", "9")) == [1, 2, 3, 4]
    assert numbers(("Bo Chen", "8"), ("Chen, Bo", "7"), ("Wei Li",)) == [5, 1, 3]
    assert numbers(("Bo Chen", "8"), ("LI WEI",), ("Cy Okoro", "9")) == [5, 2, 4]
    assert numbers(("Di Novak", "9"), ("Bo Chen", "7")) == [6, 1]


@pytest.mark.parametrize(
    ("header", "rows", "titles"),
    [
        ("name,ID", ["Bo,1", "Ana,2", "bo,3"], ["Bo (1)", "Ana", "bo (3)"]),
        ("name,E-mail", ["Bo,b@x.org", "Bo,"], ["Bo (b@x.org)", "Bo"]),
        ("name,Course ID,Student number", ["Bo,5,007", "Bo,5,8"], ["Bo (007)", "Bo (8)"]),
        ("name,Email etiquette (4102)", ["Bo,9", "Bo,7"], ["Bo", "Bo"]),
    ],
)
def test_only_namesakes_show_an_id(room, header, rows, titles):
    room.enrol(*rows, header=header)
    students, reading = read_roster(room.roster, Chapter("best-of"))
    assert told_apart(students) == titles
    assert "; ".join(titles) in reading


def test_namesakes_that_cannot_be_told_apart_are_pointed_out(room):
    room.enrol("Bo Chen", "Bo Chen")
    said = room.make(*SHEETS)
    assert "2 rows are named Bo Chen" in said
    assert "2 of the 2 sheets are alike" in said
    assert room.text("01-bo-chen.html") == room.text("02-bo-chen.html")


@exhaustive
def test_a_namesake_comes_and_goes_and_changes_nobodys_numbers(room):
    room.enrol("Bo Chen,<b>*7*", header="name,id")
    room.make(*SHEETS)
    alone, (p,) = room.text("01-bo-chen.html"), room.column("p").values()
    room.enrol("Bo Chen,8", "Bo Chen,<b>*7*", header="name,id")
    room.make(*SHEETS)
    assert room.column("p")["Bo Chen (<b>*7*)"] == p
    assert room.text("01-bo-chen.html") == alone.replace("Bo Chen", "Bo Chen (<b>*7*)")
    assert "Name: Bo Chen (8)" in room.text("02-bo-chen.html")
    room.enrol("Bo Chen,8", header="name,id")
    room.make(*KEYS)
    assert room.column("file") == {"Bo Chen": "02-bo-chen-key.html"}


@exhaustive
@pytest.mark.parametrize("name", FULL_CHAPTERS)
def test_thirty_get_the_same_sheets_in_a_new_folder_after_the_roster_changes(room, name):
    def sheets(names, folder):
        room.enrol(*names)
        room.folder = room.roster.with_name(folder)
        room.make(*SHEETS, chapter=name)
        return {who: (room.folder / file).read_bytes() for who, file in room.column("file").items()}

    first = ("Ana", "Bo", "Zoë", "Łukasz", "明", "Oluwaseun")
    names = [f"{a} {b}" for a in first for b in ("López", "Chen", "O'Neil", "van Dam", "Li")]
    before = sheets(names, "before")
    assert (
        len(set(room.column("exercise_1").values()) | set(room.column("exercise_3").values())) > 4
    )
    changed = [*names[1:], "Late Comer"]
    Random(1).shuffle(changed)
    after = sheets(changed, "after")
    assert [who for who in names[1:] if after[who] != before[who]] == []


@exhaustive
def test_keys_match_the_sheets_after_the_roster_changes_and_options_are_forgotten(room):
    room.enrol("Ana López", "Bo Chen", "Cy Okoro")
    room.make(*SHEETS, "-p", "seed", 2, "-p", "need", 3, "-p", "of", 5)
    handed_out, before = room.contents(), room.rows()
    room.enrol("Di Novak", "Cy Okoro", "Ana López")
    for words in (KEYS, ["--key"], [*KEYS, "-p", "seed", 2]):
        assert "no worksheet yet for Di Novak" in room.make(*words)
        for who in ("Ana López", "Cy Okoro"):
            key = before[who]["file"].replace(".html", "-key.html")
            assert room.rows()[who] == before[who] | {"file": key}
    late = room.rows()["Di Novak"]
    assert (late["file"], late["of"]) == ("04-di-novak-key.html", "5")
    assert float(late["p"]) == hand_for(Chapter("best-of"), "Di Novak", "2")["p"]
    for file in ("01-ana-lopez.html", "02-bo-chen.html", "all-worksheets.html", "index.html"):
        assert room.contents()[file] == handed_out[file]
    assert room.contents("earlier-1")["results.csv"] == handed_out["results.csv"]  # it has Bo's


@exhaustive
def test_a_folder_keeps_to_its_seed_until_it_is_given_another(room):
    def deal(*words):
        room.make(*words)
        return room.column("p")

    usual, second = deal(*SHEETS), deal(*SHEETS, "-p", "seed", 2)
    assert usual != second == deal(*SHEETS)
    assert deal(*KEYS, "-p", "seed", 0) == usual
    assert room.numbered() == ["01-ana-lopez-key", "02-bo-chen-key"]


@exhaustive
def test_what_was_dealt_stands_when_a_chapter_offers_other_values(room, monkeypatch):
    room.make(*SHEETS)
    before = room.column("p")
    monkeypatch.setattr(Chapter, "choices", {("p",): [(0.99,)]})
    room.enrol("Cy Okoro", "Bo Chen", "Ana López")
    room.make(*SHEETS)
    assert room.column("p") == before | {"Cy Okoro": "0.99"}


@exhaustive
@pytest.mark.parametrize(
    ("roster", "slip"),
    [
        (["Ana López", "Bo Chen", "Di Novak"], SHEETS),
        (["Ana López", "Bo Chen", "Di Novak"], ["--worksheet"]),
        (["Di Novak"], SHEETS),
        (["Ana López"], ["--vary"]),
    ],
)
def test_no_forgotten_option_parts_a_key_from_its_sheet(room, roster, slip):
    room.make(*SHEETS, "-p", "need", 3, "-p", "of", 5)
    handed_out = room.column("win_probability")
    room.enrol(*roster)
    room.make(*slip)
    room.enrol("Di Novak", "Bo Chen", "Ana López")
    assert "earlier worksheets: p, need and of." in room.make("--key")
    assert room.column("win_probability").items() > handed_out.items()
    late = room.rows()["Di Novak"]
    assert (float(late["p"]), late["of"]) == (
        hand_for(Chapter("best-of"), "Di Novak", "0")["p"],
        "5",
    )


@exhaustive
def test_sheets_with_other_numbers_say_so_and_the_earlier_ones_can_still_get_keys(room):
    assert "has made no such worksheets" in room.make(*KEYS)
    room.make(*SHEETS)
    before, results = room.column("win_probability"), room.folder / "results.csv"
    results.write_bytes(results.read_bytes() + b"My marks")
    said = room.make(*SHEETS, "-p", "of", 4)
    assert "other numbers than the earlier worksheets of Ana López" in said
    assert f"Your own changes are in {room.folder / 'earlier-1' / 'results.csv'}" in said
    room.folder /= "earlier-1"
    room.make("--key")
    assert room.column("win_probability") == before


def test_an_error_names_what_was_dealt(room):
    said = room.attempt(*SHEETS, "-p", "fees", "2,3,5", chapter="derby-kitty").stderr
    assert "--vary or the folder supplied" in said
    assert "scratches" in said.partition("supplied")[2]
