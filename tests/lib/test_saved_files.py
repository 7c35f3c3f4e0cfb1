"""Files as people save them: in other encodings, in other styles, and in their own layouts.

The files in fixtures/ordinary were written by a model from the manual alone, and `meanings.json`
has what it meant by each. That also says how many `questions` a file may get, and gives the
`options` for one whose answer needs a number from its writer. The people in them are made up.
"""

import csv
import io
import json
from functools import partial

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from asking import results
from horsesense import derby, horse
from horsesense._core.checks import chance
from horsesense._io.files import decode
from horsesense_book.chapters.chapter import Chapter
from horsesense_book.classroom.roster import is_roster, read_roster
from support import FIXTURES, INPUTS, ROOT

ORDINARY = FIXTURES / "ordinary"
MEANINGS = json.loads((ORDINARY / "meanings.json").read_text(encoding="utf-8"))
NOT_RECOGNISED = ("cp1250", "cp1254")


@pytest.mark.parametrize("path", sorted((INPUTS / "encodings").iterdir()), ids=lambda p: p.name)
def test_an_encoding_is_recognised_or_can_be_named(path):
    encoding, data = path.name.split(".")[0], path.read_bytes()
    named = encoding if encoding in NOT_RECOGNISED else None
    assert decode(data, named)[0] == data.decode(encoding)


@given(name=st.text(st.characters(exclude_categories=["Cc", "Cs", "Cf"]), max_size=12))
@example(name="揣羔绷渡")
@example(name="Lato 👩‍🔬 ✅")
def test_utf_8_is_never_taken_for_anything_else(name):
    for text in (f"player,spot,result\n{name},elbow,made\nBo,elbow,missed", f"{name}\n5+2\n4+4\n"):
        assert decode(text.encode())[0] == text


def test_old_line_ends_and_an_end_of_file_mark_are_not_text():
    assert decode(b"p: 0.5\rneed: 2\r\nof: 3\x1a")[0] == "p: 0.5\nneed: 2\nof: 3"


def test_the_reading_names_a_code_page_and_the_option_changes_it(cli, tmp_path):
    (path := tmp_path / "s.csv").write_bytes("shot,Łukasz,Bo\nrim,70%,60%".encode("cp1250"))
    assert "took the encoding to be cp" in cli("horse", path).stdout
    assert "Łukasz should call rim" in cli("horse", path, "--encoding", "windows-1250").stdout
    assert "not text in klingon" in cli("horse", path, "--encoding", "klingon").stderr
    assert "encoding" not in cli("horse", ROOT / "book" / "examples" / "shots.csv").stdout


def shots_in(path, **options):
    shots = horse.read_shots(path, **options)
    return [
        [s.name.casefold(), round(s.p1, 4), round(s.p2, 4), s.tries1, s.tries2, s.paint]
        for s in shots
    ]


def race_in(path, scratches=None, **options):
    return derby.read_race(path, scratches, **options)


def students_in(path, **options):
    students, _ = read_roster(path, Chapter("best-of"), **options)
    return [[each.name.casefold(), as_numbers(each.values)] for each in students]


def as_numbers(values):
    return {name: chance(text, name) if name == "p" else int(text) for name, text in values.items()}


@pytest.mark.parametrize("name", MEANINGS)
def test_an_ordinary_file_means_what_its_writer_meant(name):
    path, meant = ORDINARY / name, MEANINGS[name]
    if name.startswith("shots"):
        read = partial(shots_in, path, players=meant["players"])
        truth = [[s[0].casefold(), round(s[1], 4), round(s[2], 4), *s[3:]] for s in meant["shots"]]
    elif name.startswith("rolls"):
        read = partial(race_in, path, meant["scratches"])
        truth = derby.Race(meant["all_scratches"], meant["rolls"], derby.Rules(**meant["rules"]))
    else:
        read = partial(students_in, path)
        truth = [[who.casefold(), as_numbers(values)] for who, values in meant["students"]]
    assert truth in results(read, meant.get("questions", 0), **meant.get("options", {}))


def test_a_text_file_is_a_roster_unless_it_sets_a_parameter(tmp_path):
    (path := tmp_path / "class.txt").write_text("Teacher: Ms Ito\nname\nAna\nBo\n")
    assert is_roster(path, Chapter("best-of"))
    assert students_in(path) == [["ana", {}], ["bo", {}]]
    for text in ("p: 0.4", "- name: Ana\n- name: Bo", '{"need": 2}'):
        path.write_text(text)
        assert not is_roster(path, Chapter("best-of"))


def test_a_first_student_with_a_blank_is_no_header(tmp_path):
    (path := tmp_path / "class.csv").write_text("Ana,\nBo,0.5\n")
    assert students_in(path, columns="name,p") == [["ana", {}], ["bo", {"p": 0.5}]]


def test_names_under_an_unknown_title_are_asked_about(tmp_path):
    (path := tmp_path / "class.csv").write_text("Cognome,Nome,p\nRossi,Ada,40%\nNeri,Ugo,1/2\n")
    assert results(partial(students_in, path), 0) == []
    found = results(partial(students_in, path), 1)
    for ada, ugo in (("ada rossi", "ugo neri"), ("", "")):
        assert [[ada, {"p": 0.4}], [ugo, {"p": 0.5}]] in found


def dated(rows, date):
    return [[*row, "date" if n == 0 else date] for n, row in enumerate(rows)]


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("shots.csv", shots_in),
        ("attempts.csv", partial(shots_in, players="Cy,Ann")),
        ("rolls.txt", race_in),
        ("class.csv", students_in),
    ],
)
@pytest.mark.parametrize("separator", ",;\t|")
def test_the_examples_are_the_same_however_they_are_saved(tmp_path, name, read, separator):
    original = ROOT / "book" / "examples" / name
    rows = list(csv.reader(io.StringIO(original.read_text(encoding="utf-8"))))
    styles = [
        rows,
        [[cell.upper() for cell in row] for row in rows],
        [[cell.lower() for cell in row] for row in rows],
        [each for row in rows for each in (row, [""] * len(row))],
        [["Friday, at the club"], [], *rows],
    ]
    for date in ("2026-03-14", "3/14/2026", "14.03.26", "14 March 2026", "Mar 14, 2026"):
        styles.append([[date], *rows])
        if name.endswith(".csv"):
            styles.append(dated([row for row in rows if any(row[1:])], date))
    for style in styles:
        for end in ("\n", "\r\n", "\r"):
            csv.writer(text := io.StringIO(), delimiter=separator, lineterminator=end).writerows(
                style
            )
            (path := tmp_path / name).write_bytes(text.getvalue().encode())
            assert read(path) == read(original), text.getvalue()
