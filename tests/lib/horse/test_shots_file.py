import csv
import datetime
import io
import json
import re
import shlex
import tracemalloc
import zipfile
from functools import partial

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.worksheet.formula import ArrayFormula

from asking import results
from horsesense import InputError
from horsesense._io.cells import is_summary
from horsesense._io.workbooks import workbook_cells
from horsesense.horse import EXAMPLE_SHOTS, parse_shots, read_shots
from horsesense.horse.files.titles import LABELS, MEASURES, PLACES
from support import AWKWARD, INPUTS, ROOT

TWO = [("layup", 0.9, 0.8, True), ("three", 0.3, 0.4, False)]


def plain(shots):
    return [(s.name, s.p1, s.p2, s.paint) for s in shots]


@pytest.mark.parametrize("name", ["clean.csv", "european.csv", "titled-percent.csv", "counts.tsv"])
def test_the_same_list_as_people_save_it(name):
    assert plain(read_shots(INPUTS / f"shots-{name}")) == plain(EXAMPLE_SHOTS)


@pytest.mark.parametrize(
    "text",
    [
        "layup,.9,.8,yes\nthree,.3,.4,no",
        "layup,.9,.8,1\nthree,.3,.4,0",
        "shot,Sam,My dad,is_paint\nlayup,.9,.8,y\nthree,.3,.4,n",
        "shot,my opponent,me,paint (yes/no)\nlayup,.8,.9,y\nthree,.4,.3,n\nOverall,.6,.6",
        "shot,me (out of 10),rival (out of 20),paint\nlayup,9,16,y\nthree,3,8,n",
        "Makes out of 10\nshot,me,rival,paint\nlayup,9,8,y\nthree,3,4,n",
        "shot,me,rival,out of,paint\nlayup,9,8,10,y\nthree,3,4,10,n",
        ",,rival,,me,\nshot,paint,made,attempts,made,attempts\nlayup,y,8,10,9,10\nthree,n,2,5,3,10",
        "layup,90,80,x\nthree,30,40",
        "Spot,Al,Bo,paint\nlayup,36.0,32.0,y\nthree,12.0,16.0,n\nAttempts,40.0,40.0",
        "Spot (out of 50),Al,Bo,paint\nlayup,45,40,y\nthree,15,20,n",
        "shot,Al,Bo,paint\nlayup,9/10 (90%),8/10 (80%),y\nthree,3/10 (30%),4/10 (40%),n",
        "Who,Ann,Bo,paint\nlayup,.9,.8,y\nthree,.3,.4,n",
        "shot,N,S,paint\nlayup,.9,.8,y\nthree,.3,.4,n",
        "Date,2026-06-03,Court 2\nshot,me,rival,paint\nlayup,90,80,y\nthree,30,40,n\n20 shots each",
        "sep=;\nSHOT;P1;P2;PAINT\nlayup;90 %;80 %;TRUE\nthree;30 %;40 %;FALSE",
        "Paint,Rival,Me,Shot\n1,0.8,0.9,layup\n0,0.4,0.3,three",
        "#,shot,distance (ft),Ann,Bo,in the paint?,notes\n1,layup,2,90,80,y,easy\n"
        "2,three,23,30,40,n,",
        ",shot,p1,p2,paint\n0,layup,0.9,0.8,True\n1,three,0.3,0.4,False",
        'shot,p1,p2,paint\nlayup,"0,9","0,8",yes\nthree,"0,3","0,4",no',
        "| shot | p1 | p2 | paint |\n|---|---|---|---|\n| layup | 0.9 | 0.8 | x |\n"
        "| three | 0.3 | 0.4 | |",
        "Summer, 2026\n\nshot,p1,p2,paint\nlayup,9/10,8 out of 10,yes\n\n"
        "three,3 of 10,0.4,\nAverage,0.6,0.6,\n\nCounted in June",
        "shot,p2 makes,p2 attempts,p1 makes,p1 attempts,paint\nlayup,8,10,18,20,yes\n"
        "three,4,10,6,20,no",
        "shot,Al (made-missed),Bo (made-missed),paint\nlayup,9-1,4-1,y\nthree,3-7,2-3,n",
        "shot,Bo,Day,paint\nlayup,90,80,yes\nthree,30,40,no",
        "shot,week,Al FGM,Al FGA,Bo FGM,Bo FGA,paint\nlayup,1,9,10,8,10,y\nthree,4,3,10,4,10,n",
        "Shot     Ann     Bo      Paint\nlayup    9/10    8/10    yes\nthree    3/10    4/10    no",
        "player,shot,made,tries,paint\nAl,layup,9,10,y\n,three,3,10\nBo,layup,8,10\n,three,4,10",
        "shot,attempts,Ann made,Bo made,paint\nlayup,10,9,8,yes\nthree,10,3,4,no",
    ],
)
def test_layouts(text):
    assert plain(parse_shots(text)) == TWO


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encodings_and_names(tmp_path, encoding, end):
    path = tmp_path / "shots.csv"
    path.write_bytes(
        end.join(["shot,p1,p2", "café,0.5,0.4", f"{AWKWARD},1,0", "360,0.1,0.1"]).encode(encoding)
    )
    assert [shot.name for shot in read_shots(path)] == ["café", AWKWARD, "360"]


def test_workbooks(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "shots.xlsx"
    book.active.append(["Notes"])
    sheet = book.create_sheet("Shots")
    for row in (
        ["Driveway"],
        [],
        [None, "Shot", "Me", "Rival", "Paint"],
        *([None, *r] for r in TWO),
    ):
        sheet.append(row)
    sheet["C4"].number_format = "0%"
    book.save(path)
    assert plain(read_shots(path)) == TWO
    sheet["D5"] = datetime.date(2026, 4, 10)
    book.save(path)
    with pytest.raises(InputError, match=r"line 5.*into dates"):
        read_shots(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ((INPUTS / "shots-mixed-scale.csv").read_bytes(), r"line 2 has 90.*line 3 has 0\.7"),
        ((INPUTS / "shots-turned-to-dates.csv").read_bytes(), 'line 2.*into dates.*"9 of 10"'),
        (b"shot,p1,p2\na,0.5,0.5\nA,0.4,0.4", "line 3.*already on line 2"),
        (b"shot,p1,p2\na,105%,5%", "line 2.*105%"),
        (b"shot,p1,p2\na,150,50", "line 2.*150"),
        (b"shot,p1,p2\na,11/10,0.5", "line 2.*11/10"),
        (b"shot,p1,p2\na,0.5,0.5\nb,often,0.5", "line 3.*often"),
        (b"shot,p1,p2\na,0,9,0,8", "line 2 has more cells"),
        (b"shot,p1,p2,paint\na,0.5,0.5,maybe", "line 2.*maybe"),
        (b"shot,Ann,Bo,Cy\na,0.5,0.5,0.5", "cannot tell which two"),
        (b"shot,makes,attempts\na,7,10", "only one player"),
        (b"shot,FGM,FGA\na,7,10", "only one player"),
        (b"a,9O%,80%\nb,70%,60%", "line 1.*9O%"),
        (b"shot,p1,p2\na,90%,80%\nb,1,1", "line 3 has 1, which could be a percentage or a count"),
        (b"", "no shots"),
        (b"PK\x03\x04 broken", "xlsx"),
        (b"\x89PNG\0\0\x81\x8d" * 9, "not text in an encoding that is recognised"),
        pytest.param(b"a" * 10_000_001, "10 MB", id="too large"),
    ],
)
def test_refusals(tmp_path, content, message):
    (path := tmp_path / "shots.csv").write_bytes(content)
    with pytest.raises(InputError, match=message) as error:
        read_shots(path)
    assert "shots.csv" in str(error.value)


PAIR, ZONES = [(0.9, 0.8), (0.3, 0.4)], [(0.6, 0.7), (0.5, 0.3)]


@pytest.mark.parametrize(
    ("name", "chances", "tries"),
    [
        ("log.csv", [(0.75, 0.5), (0.25, 0.5)], (4, 4)),
        *(
            (f"{n}.csv", ZONES, (100, 50))
            for n in ("row-per-player", "fg-fga-pct", "box-score-dash")
        ),
        ("whole-pct-and-attempts.csv", ZONES, (100, 80)),
        ("digit-titles.csv", ZONES, (None, None)),
        ("attempts-column.csv", PAIR, (10, 10)),
        ("tries-in-title.tsv", [(0.9, 0.85), (0.7, 0.55)], (20, 20)),
        *(
            (f"{n}.csv", PAIR, (None, None))
            for n in ("rival-first", "average-row", "year-in-title", "paint-title", "transposed")
        ),
        *(
            (f"{n}.csv", PAIR, (None, None))
            for n in ("miss-lee", "percent-title", "dad-kid", "sam-n", "hit-rate")
        ),
        ("last-is-the-mean.csv", [(0.8, 0.7), (0.4, 0.3), (0.6, 0.5)], (None, None)),
        ("attempts-row.csv", PAIR, (40, 40)),
        ("spellings.csv", [(2 / 3, 1 / 2)], (3, 2)),
        ("sheet-per-player.xlsx", [(0.9, 0.8), (0.7, 0.6), (0.3, 0.4)], (10, 10)),
        ("two-logs.csv", [(4 / 6, 2 / 6)], (6, 6)),
        ("ft-made-attempted.csv", [(38 / 44, 40 / 80)], (44, 80)),
        ("counts-point-zero.csv", [(23 / 30, 23 / 35)], (30, 35)),
        ("make-miss.csv", [(0.75, 0.25)], (4, 4)),
        ("one-among-fractions.csv", [(1, 0.9), (0.3, 0.4)], (None, None)),
        ("shots-column.csv", PAIR, (50, 50)),
        ("total-made.csv", PAIR, (10, 10)),
        ("name-rows-3.csv", [(0.9, 0.8), (0.7, 0.6), (0.3, 0.4)], (10, 10)),
        ("nba-zone.csv", [(0.5, 0.5), (0, 1)], (2, 2)),
        ("form-export.csv", [(0.5, 0.5)], (2, 2)),
        ("log-with-extras.csv", [(2 / 3, 1 / 2), (1 / 2, 1 / 3)], (3, 2)),
        *((f"{n}.xlsx", PAIR, (None, None)) for n in ("spare-rows", "merged-columns", "far-cells")),
    ],
)
def test_samples(name, chances, tries):
    shots = read_shots(INPUTS / f"shots-{name}")
    assert ([(s.p1, s.p2) for s in shots], (shots[0].tries1, shots[0].tries2)) == (chances, tries)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("out-of-once.csv", "line 2 has 8.*rival out of 10"),
        ("open-quote.csv", "line 2.*quotation mark"),
        ("one-player-fg-ft.csv", "only one player"),
        ("one-player-share.csv", "only one player"),
        ("counts-and-bare.csv", "line 3"),
        ("uncached-formula.xlsx", "no stored value.*save it again"),
    ],
)
def test_refused_samples(name, message):
    with pytest.raises(InputError, match=message):
        read_shots(INPUTS / f"shots-{name}")


@pytest.mark.parametrize(
    ("text", "message", "columns"),
    [
        (
            "shot,me,rival\nlayup,9,8\nthree,3,4",
            "percentage or a count",
            "shot,me out of 10,rival out of 10",
        ),
        (
            "shot,me,rival,total\nlayup,45,40,50\nthree,15,20,50",
            'out of the column "total"',
            "shot,me,rival,attempts",
        ),
        (
            "Name,layup (20),three (10)\nAl,18,3\nBo,16,4",
            "percentage or a count",
            "Name,layup (out of 20),three (out of 10)",
        ),
        (
            "Wer,Wurf,Drin,Von\nAl,layup,9,10\nBo,layup,8,10\nAl,three,3,10\nBo,three,4,10",
            "do not say who made what",
            "player,shot,made,attempts",
        ),
        ("layup,2,.9,.8\nthree,23,.3,.4", "no header", "shot,-,me,rival"),
        (
            "Ann,layup,9,10\nBo,layup,8,10\nAnn,three,3,10\nBo,three,4,10",
            "no header",
            "player,shot,made,attempts",
        ),
        (
            "player,type,zone,pct\na,layup,x,.9\nb,layup,x,.8\na,three,y,.3\nb,three,y,.4",
            "which of",
            "player,shot,-,pct",
        ),
    ],
)
def test_a_doubt_is_named_and_columns_settle_it(text, message, columns):
    with pytest.raises(InputError, match=f"{message}.*--columns"):
        parse_shots(text)
    assert [(s.p1, s.p2) for s in parse_shots(text, columns=columns)] == PAIR


def test_a_log_with_no_shot_is_one_shot_and_the_reading_shows_it():
    shots = read_shots(INPUTS / "shots-one-kind.csv", players="Nia Okoro,Per Lind")
    assert shots.reading.startswith("Read 1 shot (FT: Nia Okoro 81 of 90, Per Lind 42 of 60) ")
    assert "(layup: Ann 3 of 4, Bo 1 of 4)" in read_shots(INPUTS / "shots-make-miss.csv").reading


@pytest.mark.parametrize("row", ["June,12/20,12/20", "Typical,6/10,60%"])
def test_a_coincidence_is_a_shot_and_an_exact_sum_of_three_is_not(row):
    rows = "shot,Ann,Bo\nlayup,9/10,8/10\nthree,3/10,4/10\n"
    assert len(parse_shots(rows + row)) == 3
    summed = parse_shots(rows + "hook,5/10,5/10\nJune,17/30,17/30")
    assert [shot.name for shot in summed] == ["layup", "three", "hook"]
    assert "line 5 (the sum of the others)" in summed.reading
    assert len(parse_shots(rows + "hook,5/10,5/10\nJune,17/30,16/30")) == 4


NAMES = st.text("abcdefghilmnorstuy é-,3", min_size=1, max_size=12).map(str.strip)
NAMES = NAMES.filter(lambda name: name[:1].isalpha() and "  " not in name and not is_summary(name))
NAMES |= st.sampled_from(["shot", "player", "made", "hook", "hooks", "May", "paint", "no", "# 1"])
CHANCES = {
    "percent": st.integers(0, 100).map(lambda n: (f"{n}%", n / 100)),
    "fraction": st.integers(0, 100).map(lambda n: (f"{n / 100}", n / 100)),
    "count": st.integers(0, 20).map(lambda n: (f"{n} of 20", n / 20)),
}


@given(data=st.data(), kind=st.sampled_from(list(CHANCES)), separator=st.sampled_from(",;\t"))
def test_any_list_of_named_shots_is_read_as_written(data, kind, separator):
    shot = st.tuples(NAMES, CHANCES[kind], CHANCES[kind])
    shots = data.draw(st.lists(shot, min_size=2, max_size=12, unique_by=lambda each: each[0]))
    rows = [("shot", "Ann", "Bo"), *((name, one[0], two[0]) for name, one, two in shots)]
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    read = [(s.name, s.p1, s.p2) for s in parse_shots(text.getvalue())]
    assert read == [(name, one[1], two[1]) for name, one, two in shots]


def test_what_cannot_be_a_row_and_what_was_not_tried_are_named():
    shots = parse_shots("shot,Ann,Bo\nhook,,0.5\nlayup,.9,.8\nb;.7;.6")
    assert shots.reading.endswith('line 4 ("b;.7;.6") and "hook" (not tried by Ann).')
    assert '"layup" (not tried' in read_shots(INPUTS / "shots-first-row-missing.csv").reading


@pytest.mark.parametrize("name", ["Min", "Day", "J.R.", "Ann (left)", "May", "Sam N", "Chance"])
@pytest.mark.parametrize("ending", ["", " %"])
def test_a_name_is_kept_whole(name, ending):
    text = f"shot,Bo{ending},{name}{ending},Cy{ending}\nlayup,50%,90%,80%"
    with pytest.raises(InputError, match=re.escape(f"two of Bo, {name} and Cy")):
        parse_shots(text)
    shots = parse_shots(text, players=[name, "Cy"])
    assert (shots.players, shots[0].p1) == ((name, "Cy"), 0.9)


@pytest.mark.parametrize(
    "text",
    [
        "Spot,Ann Made,Ann Att,Bo Made,Bo Att\nlayup,18,20,8,10\nthree,6,20,4,10",
        "Spot,Ann,Attempts,Bo,Attempts\nlayup,18,20,8,10\nthree,6,20,4,10",
        "Ann: layup 18/20, three 6/20\nBo: layup 8/10, three 4/10",
        "Sunday\n\nlayup:\n- Ann - 18/20\n- Bo - 8/10\n\nthree:\n- Ann - 6/20\n- Bo - 4/10",
        "Name,layup,three\nAnn,18/20,6/20\nBo,8/10,4/10\nTeam,26/30,10/30",
    ],
)
def test_each_player_keeps_their_own_attempts(text):
    shots = parse_shots(text)
    assert shots.players == ("Ann", "Bo")
    read = [(s.name, s.p1, s.p2, s.tries1, s.tries2) for s in shots]
    assert read == [("layup", 0.9, 0.8, 20, 10), ("three", 0.3, 0.4, 20, 10)]


@pytest.mark.parametrize(
    "text",
    [
        "Ann\nlayup 9/10\nhook 3/10 or 4/10\nBo\nlayup 8/10",
        "Practice 3/14/26\nAnn\nhook 3/10 nice\nlayup 9/10\nBo\nlayup 8/10",
        ",Ann,,Bo\nShot,Made,Shot,Made\nhook,3/10,three,2/10\nlayup,9/10,layup,8/10",
    ],
)
def test_a_line_that_fits_no_shot_is_named(text):
    with pytest.raises(InputError, match="line 3"):
        parse_shots(text)
    ((shot,),) = results(partial(parse_shots, text), 1)
    assert (shot.name, shot.p1, shot.p2) == ("layup", 0.9, 0.8)


@pytest.mark.parametrize("name", ["Al", "Annabella"])
def test_a_long_jotted_line_is_read_to_its_end(name):
    records = ", ".join(f"jumper {letter} 9/100" for letter in "abcdefghijklmnop")
    shots = parse_shots(f"{name}: {records}\nBo: {records}")
    assert [(shot.p1, shot.tries1) for shot in shots] == [(0.09, 100)] * 16


def test_two_players_of_one_first_name_stay_two():
    shots = parse_shots("Last name,First name,spot,made\nLee,Ann,rim,9/10\nRoy,Ann,rim,5/10")
    assert (shots.players, shots[0].p1, shots[0].p2) == (("Ann Lee", "Ann Roy"), 0.9, 0.5)


def test_a_log_may_have_counts_among_its_attempts():
    rows = "player,shot,result\nAnn,rim,7 of 10\nAnn,rim,made\nBo,rim,missed\nBo,rim,Made"
    assert [(s.p1, s.tries1, s.p2, s.tries2) for s in parse_shots(rows)] == [(8 / 11, 11, 0.5, 2)]


def test_a_question_names_the_columns_that_each_answer_would_take():
    text = "Kid,Station,In,Out,FG%\nAnn,rim,8,12,40%\nBo,rim,7,13,35%"
    with pytest.raises(InputError) as raised:
        parse_shots(text)
    _, titles = raised.value.answers['for makes in "In" and misses in "Out"']
    (shot,) = parse_shots(text, columns=titles)
    assert (shot.p1, shot.p2, shot.tries1) == (0.4, 0.35, 20)


def test_the_manual_lists_the_titles_that_are_known():
    manual = (ROOT / "book" / "files.md").read_text(encoding="utf-8")
    table = manual[manual.index("| A column of") :].split("\n\n")[0]
    cells = [row.split("|")[2] for row in table.splitlines()]
    listed = {word.casefold() for cell in cells for word in re.findall("`(.*?)`", cell)}
    known = {word for words in (LABELS | MEASURES).values() for word in words}
    assert listed == known | {*PLACES, "#", "id", "number"}


@pytest.mark.parametrize("titles", ["FTM,FTA,FT%", "FGM,FGA,3PM", "made,attempts,Height"])
def test_a_box_score_with_no_shot_is_one_shot(titles):
    (shot,) = parse_shots(f"Player,{titles}\nAl,9,10,.9\nBo,8,10,.8")
    assert (shot.p1, shot.tries1) == (0.9, 10)


def test_a_box_score_has_a_shot_for_each_kind():
    shots = parse_shots(
        "Name,FTM,FTA,FT%,3PM,3PA\nAl,9,10,90%,3,10\nBo,8,10,80%,4,10\nTeam total,17,20,,7,20"
    )
    assert [(s.name, s.p1, s.p2) for s in shots] == [("FT", 0.9, 0.8), ("3P", 0.3, 0.4)]


def test_a_list_and_a_log_share_their_shots():
    text = "shot,Al,Bo\nFree throws,1/2,1/2\nplayer,shot,result\nAl,Free throws,made"
    assert [(s.name, s.tries1, s.tries2) for s in parse_shots(text)] == [("Free throws", 3, 2)]


def test_a_heading_between_rows_with_no_shot_is_not_added_across():
    with pytest.raises(InputError, match="line 5 may start another shot"):
        parse_shots("Layups\nName,Made,Out of\nAl,8,10\nBo,9,10\nThrees\nAl,11,20\nBo,9,20")


def test_a_question_lists_a_few_names():
    with pytest.raises(InputError, match="q4 and 19,995 more") as question:
        parse_shots("player,result\n" + "".join(f"q{n},made\n" for n in range(20_000)))
    assert len(str(question.value)) < 200


@pytest.mark.parametrize(
    "old",
    [
        "player,shot,result,paint\nAnn,rim,made,no\nBo,rim,missed,no",
        "Made,Shooter,Spot\nyes,Ann,rim\nno,Bo,rim",
        "Last season\nshot,Ann,Bo\nrim,1/1,0/1\n",
    ],
)
def test_the_scorekeepers_log_can_be_pasted_under_any_season(old):
    new = "\n\ufeffplayer,shot,result,paint,date,game\nAnn,rim,missed,no,2026-06-01,1"
    assert [(s.p1, s.tries1, s.tries2) for s in parse_shots(old + new)] == [(0.5, 2, 1)]


@pytest.mark.exhaustive
def test_commas_after_a_header_cost_no_memory():
    text = "player,shot,result" + "," * 20_000 + "\nAnn,rim,made\nBo,rim,missed" * 10_000
    tracemalloc.start()
    (shot,) = parse_shots(text)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (shot.tries1, shot.tries2) == (10_000, 10_000)
    assert peak < 50e6


@pytest.mark.parametrize("spelling", ["ZOË", "Zoe\u0308", "Zoë.", "\uff3aoë"])
def test_a_name_spelled_two_ways_is_one_player(spelling):
    text = f"player,spot,result\nZoë,rim,made\n{spelling},Rim.,missed\nBo,rim,made"
    assert [(s.p1, s.tries1) for s in parse_shots(text)] == [(0.5, 2)]


def test_two_of_a_group_by_following_the_message(cli, tmp_path):
    rows = [
        "Ann Lee,rim,made",
        "Bo,rim,missed",
        "Cy,rim,made",
        "bo,RIM,made",
        "Ann Lee,rim,miss",
        "Bo,hook,made",
    ]
    (path := tmp_path / "log.csv").write_text("\n".join(["player,spot,result", *rows]))
    refusal = cli("horse", path).stderr
    assert "Ann Lee, Bo and Cy" in refusal
    advice = shlex.split(refusal[refusal.index("--players") :])
    found = json.loads(cli("horse", path, *advice, "--json").stdout)
    assert ([(s["p1"], s["p2"]) for s in found["shots"]], found["players"]) == (
        [(0.5, 0.5)],
        ["Ann Lee", "Bo"],
    )
    assert found["reading"].endswith('set aside the player Cy and "hook" (not tried by Ann Lee).')
    shown = cli("horse", path, "--players", "cy,bo").stdout
    assert "with Cy as you and Bo as your rival" in shown
    assert re.search(r"Cy should call rim.*Shot +Cy +Bo", shown, re.S)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("бросок из-под кольца", "cp1251"),
        ("½ court ✓", "utf-8"),
        ("López: ação çãõ", "cp1252"),
    ],
)
def test_short_files_keep_their_letters(tmp_path, name, encoding):
    (path := tmp_path / "s.csv").write_bytes(f"shot;me;rival\n{name};0,9;0,8\n".encode(encoding))
    assert read_shots(path)[0].name == name


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("бросок", "cp1251"), ("tir à 3 points", "cp1252"), ("45° wing", "cp1252")],
)
def test_too_few_letters_to_tell_get_a_named_guess_and_the_option(tmp_path, name, encoding):
    (path := tmp_path / "s.csv").write_bytes(f"shot;me;rival\n{name};0,9;0,8\n".encode(encoding))
    assert "took the encoding to be cp" in read_shots(path).reading
    assert read_shots(path, encoding=encoding)[0].name == name


def workbook(path, rows, **other_sheets):
    book = openpyxl.Workbook()
    for title, cells in {"Sheet": rows, **other_sheets}.items():
        sheet = book.active if title == "Sheet" else book.create_sheet(title)
        for row in cells:
            sheet.append(row)
    book.save(path)
    return book


def test_a_workbooks_formats_escapes_and_formulas(tmp_path):
    path = tmp_path / "s.xlsx"
    book = workbook(path, [["shot", "Ann_x000D_", "Bo"], ["layup", 0.25, 0.5], ["three", 0.3, 0.4]])
    book.active["B2"].number_format = "0.00_%"
    book.save(path)
    assert workbook_cells(path.read_bytes())["Sheet"][2][2] == "0.25"
    assert read_shots(path).players == ("Ann", "Bo")
    book.active["B2"] = ArrayFormula("B2", "=SUM(C2:C3)")
    book.save(path)
    with pytest.raises(InputError, match="line 2: a formula has no stored value"):
        read_shots(path)


@pytest.mark.parametrize(
    ("part", "content", "cause"),
    [
        ("content.xml", "", ".ods"),
        ("xl/workbook.xml", 'xmlns="http://purl.oclc.org/ooxml/spreadsheetml/main"', "Strict"),
    ],
)
def test_another_kind_of_workbook_is_told_what_to_become(tmp_path, part, content, cause):
    with zipfile.ZipFile(tmp_path / "s.xlsx", "w") as archive:
        archive.writestr(part, content)
    with pytest.raises(InputError, match=f"{cause}.*save it as an ordinary xlsx"):
        read_shots(tmp_path / "s.xlsx")


def test_sheets_with_the_same_titles_add_up_and_their_totals_do_not(tmp_path):
    day, both = ([["spot", "Al", "Bo"], ["rim", count, count]] for count in ("1/2", "2/4"))
    workbook(path := tmp_path / "s.xlsx", day, Friday=day, Totals=both)
    shots = read_shots(path)
    assert shots[0].tries1 == 4
    assert "the sheets Sheet and Friday together; set aside the sheet Totals" in shots.reading


def test_a_log_and_its_summary_on_two_sheets_are_not_added_up(tmp_path):
    log = [["player", "shot", "result"], ["Ann", "rim", "made"], ["Bo", "rim", "missed"]]
    workbook(path := tmp_path / "s.xlsx", log, Week=[["shot", "Ann", "Bo"], ["rim", "1/1", "0/1"]])
    assert results(partial(read_shots, path), 0) == []
    assert [shots[0].tries1 for shots in results(partial(read_shots, path), 1)] == [1, 1]


@pytest.mark.parametrize("name", ["merged-columns", "far-cells"])
def test_memory_follows_the_cells_that_are_filled(name):
    tracemalloc.start()
    read_shots(INPUTS / f"shots-{name}.xlsx")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6


@pytest.mark.parametrize(
    "text",
    [
        "shot,Ann,Bo\nhook,-,-\nlayup,9/10,8/10",
        "player,shot,result,note\nAnn,hook,,starts at 90%\nAnn,layup,made,\nBo,layup,missed,",
    ],
)
def test_a_row_with_no_result_is_named_among_what_was_set_aside(text):
    shots = parse_shots(text)
    assert [shot.name for shot in shots] == ["layup"]
    assert "hook" in shots.reading.partition("set aside line 2")[2]
