import csv
import re
from math import comb

import openpyxl
import pytest
from pypdf import PdfReader

from asking import results
from chapters import WITH_EXERCISES, exercises_of
from horsesense import InputError, best_of
from horsesense._display.exercises import solution_of
from horsesense_book.chapters.chapter import Chapter
from horsesense_book.classroom.roster import read_roster
from support import AWKWARD, text_of, unusual, unusual_options

# What a key says, where it is not what the report says: only the report settles an evening.
KEYS_SAY = {"derby-race": "The kitty holds $2.05, and on average ends at $4.19"}


def read(path):
    return text_of(path.read_text(encoding="utf-8"))


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", WITH_EXERCISES)
def test_a_worksheet_has_every_exercise_and_no_answer_and_its_key_has_both(cli, tmp_path, name):
    values, report_says, _ = unusual(name)
    answer = KEYS_SAY.get(name, report_says)
    words = unusual_options(name, tmp_path)
    for kind in ("worksheet", "key"):
        result = cli("report", name, *words, f"--{kind}", "-o", tmp_path / f"{kind}.html")
        assert (result.exit_code, result.stdout.count("\n")) == (0, 1), result.output
    sheet = read(tmp_path / "worksheet.html")
    key = read(tmp_path / "key.html")
    html = (tmp_path / "worksheet.html").read_text(encoding="utf-8")
    exercises = exercises_of(name, {k: v for k, v in values.items() if v != "SHOTS"})
    guesses = 1 if Chapter(name).worksheet({}).question else 0
    assert html.count('class="hs-room"') == len(exercises) + guesses
    assert not re.search(r'<details|class="hs hs-answer|class="hs-worked', html)
    assert len(re.findall(r"Answer(, by computer)?:", sheet)) == len(exercises)
    for number, exercise in enumerate(exercises, 1):
        solution = text_of(solution_of(exercise))[-15:]
        assert (solution in sheet, solution in key) == (False, True)
        assert f" {number}. " in sheet
    assert answer not in sheet
    assert answer in key
    assert not re.search(r"at the top|(last|next) chapter|[Tt]he article", sheet + key)


def test_a_worksheet_runs_no_cell(cli, tmp_path, monkeypatch):
    notebook = Chapter("derby-kitty").read()
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.source = "1 / 0"
    monkeypatch.setattr(Chapter, "read", lambda _: notebook)
    cli("report", "derby-kitty", "-p", "base", 0.1, "--key", "-o", tmp_path / "key.html")
    assert "on average ends at $9.78" in read(tmp_path / "key.html")


@pytest.mark.exhaustive
@pytest.mark.browser
@pytest.mark.parametrize(("paper", "width"), [([], 612), (["--paper", "A4"], 595)])
def test_the_paper_is_letter_or_a4(cli, tmp_path, chromium, paper, width):
    (roster := tmp_path / "class.csv").write_text("name\nAna")
    for words in (["--worksheet", *paper], ["--key"]):  # which the folder remembers
        cli("report", "best-of", "-f", roster, *words, "--format", "pdf", "-o", tmp_path)
    pages = [page for file in tmp_path.glob("*.pdf") for page in PdfReader(file).pages]
    assert {round(page.mediabox.width) for page in pages} == {width}


def test_a_class_of_thirty(cli, tmp_path):
    names = ["Ana López", "=cmd()", "007", "李明", AWKWARD, *(f"Pupil {n}" for n in range(25))]
    chances = {name: (30 + 2 * n) / 100 for n, name in enumerate(names)}
    book = openpyxl.Workbook()
    book.active.append(["Class 9b"])
    book.active.append(["Student", "Email", "P", "Need", "Of"])
    for name, p in chances.items():
        book.active.append([name, "x@example.org", p, 3, 5 if p < 0.6 else 7])
        book.active.cell(book.active.max_row, 1).data_type = "s"
    book.save(roster := tmp_path / "class.xlsx")
    for kind in ("--worksheet", "--key"):
        result = cli("report", "best-of", "-f", roster, kind, "-o", out := tmp_path / "out")
        assert 'set aside line 1 ("Class 9b") and the column "Email"' in result.stdout
    with (out / "results.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [row["name"] for row in rows[:3]] == ["Ana López", "'=cmd()", "'007"]
    assert [rows[n]["file"] for n in (0, 3)] == ["01-ana-lopez-key.html", "04-李明-key.html"]
    table, tasks = read(out / "answers.html"), set()
    for row, (name, p) in zip(rows, chances.items(), strict=True):
        of = 5 if p < 0.6 else 7
        win = best_of.win_probability(p, 3, of)
        five = sum(comb(5, k) * p**k * (1 - p) ** (5 - k) for k in (3, 4, 5))
        by_two = 1 / (1 + ((1 - p) / p) ** 2)
        found = [float(row[key]) for key in ("p", "win_probability", "exercise_3", "exercise_7")]
        assert found == pytest.approx([p, win, five, by_two], rel=1e-12)
        sheet, key = read(out / row["file"].replace("-key", "")), read(out / row["file"])
        assert f"One shot, or 3 out of {of}? Worksheet. Name: {name}" in sheet
        assert f"{p:g}⁵ = {100 * five:.3g}%" in key
        assert re.search(
            rf"{re.escape(name)} p: {p}; need: 3; of: {of} [^:]* {100 * five:.3g}%", table
        )
        tasks.add(sheet[sheet.index("The question") :])
    assert len(tasks) == 30
    assert read(out / "all-worksheets.html").count("Worksheet. Name:") == 30
    assert "%" not in read(out / "index.html")


@pytest.mark.parametrize(
    "text",
    [
        "```\nname,p,need\nAna López,45%,\nBo Chen,0.7,1\n```",
        "\ufeffFirst name;Surname;ID;P;Need\r\nAna;López;17;45%;\r\n;;;;\r\nBo;Chen;18;0.7;1\r\n"
        "Average;;;0.6;",
        "need\tp\tStudent name\n\t45%\t Ana López\n1\t0.7\tBo Chen",
    ],
)
def test_rosters_as_teachers_keep_them(tmp_path, text):
    (path := tmp_path / "class.csv").write_text(text, encoding="utf-8")
    students, reading = read_roster(path, Chapter("best-of"))
    assert [(each.name, each.values) for each in students] == [
        ("Ana López", {"p": "45%"}),
        ("Bo Chen", {"p": "0.7", "need": "1"}),
    ]
    assert "and 1 blank" in reading


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Ana,0.4\nBo,0.5", "there is no header"),
        ("", "needs 1 to 1,000 sets of parameters, not 0"),
        ("name,p", "needs 1 to 1,000"),
        ("name,p\nAna,0,45", "line 2 has more cells"),
        ("name,p\n,0.4", "line 2: the name is missing"),
        ("name,p,P\nAna,0.4,0.5", "both give p"),
        ("name,ned\nAna,1", "use --columns name,need"),
        ("name,p value\nAna,1", "use --columns name,p"),
    ],
)
def test_a_roster_that_could_mean_two_things(tmp_path, text, message):
    (path := tmp_path / "class.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_roster(path, Chapter("best-of"))


@pytest.mark.parametrize(
    ("text", "questions"),
    [
        ("Surname,First name\nLast,Ana\nChen,Bo", 0),
        ("Name,Form\nAna Last,7a\n\nPeriod 2\nFirst name,Last name\nAna,Last\nBo,Chen", 0),
        ("Schüler,Klasse\nAna Last,7a\nBo Chen,7a", 2),
        ("name,p\nAna Last,45%\nBo Chen,70%\n\nPrint two spares", 1),
    ],
)
def test_a_roster_has_each_student_once_and_nobody_else(tmp_path, text, questions):
    (path := tmp_path / "class.csv").write_text(text, encoding="utf-8")

    def names(**options):
        return [each.name for each in read_roster(path, Chapter("best-of"), **options)[0]]

    assert ["Ana Last", "Bo Chen"] in results(names, questions)
