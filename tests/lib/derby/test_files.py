import json

import pytest
from hypothesis import given

from asking import results
from horsesense import InputError, derby
from horsesense.derby.files.evening import from_link, to_link
from horsesense.derby.files.rolls import roll_log
from support import INPUTS, races

SCRATCHES = (7, 3, 10, 9)


@pytest.mark.parametrize(
    "text",
    [
        (INPUTS / "rolls-clean.txt").read_text(),
        (INPUTS / "rolls-typed.txt").read_text(),
        "7 4 6 7 10",
        "Rolls of race 2\n7 4 6 7 10",
        "Game night 2026-12-25\n\nRolls 7, 4, 6 # so far\n3 + 4 = 7\n10.",
        "1. 7\n2. 4\n3) 6\n4: 7\n- 10",
        "Roll 1: 7\nRoll 2: 4\nRoll 3: 6\nRoll 4: 7\nRoll 5: 10",
        "turn;player;roll\n1;Ann;7\n2;Bo;4\n3;Ann;6\n4;Bo;7\n5;Ann;10",
        "Roll #,Player,Total\n1,Ann,7\n2,Bo,4\n3,Ann,6\n4,Bo,7\n5,Ann,10",
        "Ann: 7\nBo rolled 4\n6 (Cy)\nAnn,7\nBo - 10",
        "Game 2, 12 Dec\n12/25/2026\nRoll 7\nRoll 2 - 4\n6 (3,4) (5, 5)",
        "Scratched horses: 7, 3, 10 and 9\nRolls:\n7-4-6\n7 (3+4) 10",
        "Game night Fri 1/16\n7 May\n4 June\n6 April\n7 May\n10 June",
        "Week 3 out of 12\ndie 1,die 2\n3,4\n2,2\n1,5\n6,1\n5,5",
        'Scratches: 7 3 10 9\n"7","4","6","7","10"',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_logs_as_people_type_them(tmp_path, text, encoding):
    (path := tmp_path / "rolls.txt").write_text(text, encoding=encoding, newline="\r\n")
    assert derby.read_race(path, SCRATCHES).rolls == (7, 4, 6, 7, 10)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "empty"),
        ("7\n13", "line 2.*13"),
        ("7\n7+1", "line 2.*die"),
        ("7\nfour", "line 2.*four"),
        ("2\n2\n\n2\n5", "line 5.*after the finish"),
        ("scratches: 2 3 4 5", "scratches are 2, 3, 4, 5"),
        ("3,4\n2,2\n1,5", "line 1"),
        ("3,4\n2,2\n6,5", "two dice"),
        ("base -1", "line 1.*base"),
        ("3 4, 2 2, 6 5", "two dice"),
        ("Ann rolled 8\n4\n6", "line 1.*Ann"),
        ("bet 0.10\n4 6", "line 1.*bet"),
        ("horse,steps\n4,2\n8,3", "line 1.*which column"),
    ],
)
def test_bad_logs(tmp_path, text, message):
    (path := tmp_path / "rolls.txt").write_text(text)
    with pytest.raises(InputError, match=f"rolls.txt.*{message}"):
        derby.read_race(path, SCRATCHES)


def test_a_repeated_scratch_in_a_log(tmp_path):
    (path := tmp_path / "rolls.txt").write_text("\nscratches: 7 7 3 4")
    with pytest.raises(InputError, match="line 2: horse 7 is scratched twice"):
        derby.read_race(path)


@given(race=races())
def test_the_trackers_log_reads_back(tmp_path_factory, race):
    (path := tmp_path_factory.getbasetemp() / "log.txt").write_text(roll_log(race))
    assert derby.read_race(path) == race


def test_every_damaged_link_is_noticed_or_harmless():
    saved = derby.dump_evening(derby.Evening([derby.Game(derby.simulate_race(rng=1))]))
    link = to_link(saved)
    assert from_link(link) == saved
    for at in range(len(link) - 1):
        for damaged in (link[:at], link[:at] + link[at + 1 :], link[:at] + "é" + link[at:]):
            with pytest.raises(InputError, match="damaged"):
                from_link(damaged)


@pytest.mark.parametrize("junk", [None, "x", -1, 1e999, {"a": 1}, [[["x"]]], [None]])
def test_a_damaged_save_gets_a_message(junk):
    saved = json.loads(
        derby.dump_evening(derby.Evening([derby.Game(table=derby.Table(["a", "b"]))]))
    )
    (race,) = saved["races"]
    # Null is an empty list for these.
    keys = [key for key in race if junk is not None or key not in ("fees", "scratches", "rolls")]
    for damaged in (
        junk,
        saved | {"races": junk},
        saved | {"version": junk},
        *(saved | {"races": [race | {key: junk}]} for key in keys),
    ):
        with pytest.raises(InputError):
            derby.load_evening(json.dumps(damaged))


def log(tmp_path, text, **options):
    (path := tmp_path / "rolls.txt").write_text(text, encoding="utf-8")
    return derby.evening_from(SCRATCHES, rolls_file=path, **options)


@pytest.mark.parametrize(
    ("name", "rolls"),
    [
        *(
            (name, (8, 5, 11))
            for name in ("quoted-pair.csv", "quoted-date.csv", "pair-and-sum.csv")
        ),
        *(
            (f"{name}.txt", (7, 4, 6, 8))
            for name in (
                "name-after",
                "names-like-months",
                "title-with-comma",
                "round-headings",
                "flag-spelling",
            )
        ),
        ("hyphens.txt", (7, 4, 6, 8, 5, 11)),
        *(
            (f"{name}.txt", (7, 4, 6, 8, 11, 5, 6, 9))
            for name in ("rounds-hyphens", "scratch-lines")
        ),
        *((f"{name}.txt", (7, 4, 6)) for name in ("hash-date", "high-stakes")),
        ("out-of-turn.txt", (7, 4, 6, 5)),
    ],
)
def test_samples(name, rolls):
    race = derby.read_race(INPUTS / f"rolls-{name}", SCRATCHES)
    assert (race.rolls, race.rules.repeat_fee) == (rolls, name == "flag-spelling.txt")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ((INPUTS / "rolls-mistyped-rule.txt").read_text(), 'line 1.*"board: '),
        ((INPUTS / "rolls-two-races.txt").read_text(), "line 3.*another race"),
        ((INPUTS / "rolls-missing-die.txt").read_text(), 'line 4.*"die 2"'),
        ("race,roll\n1,7\n2,4", "line 3.*another race"),
        ("Board was the sprint\n7 4", "line 1.*setting"),
        ((INPUTS / "rolls-pays-last.txt").read_text(), "line 8.*Cy pays 4"),
        ("dekcs: 2\nAnn: 7\nBo: 4", "line 1.*decks"),
        ("Table 3\nAnn 7\nBo 4", "line 1"),
        ("Lodge 3\nAnn 7\nBo 4\nAnn 6", "line 1"),
        ("May 7\nAnn 4\nBo 6", "line 1.*date"),
        ("7. 4 6", "line 1.*place in a list"),
        ("4\n6\nTotal: 10", "line 3.*Total"),
        ("seven\n4", "line 1"),
        ("Race 1\n7 3 10 9\n6 8", "line 2 has the scratches"),
        ("Dad 6\nSam 7 paid 25c\nDad 8", "line 2.*Sam 7"),
        ("3 4 7\n2 2 4", "two dice"),
        ("die 1,die 2,total\n3,4,7\n2,2,5", "line 3.*disagree"),
        ("turn,kind,roll\n1,scratch,7\n2,race,4", "line 2.*scratch"),
        ("who,roll\nAnn,7\nBo,\nCy,4", "line 3"),
    ],
)
def test_what_could_mean_two_things_stops_the_reading(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        log(tmp_path, text)


@pytest.mark.parametrize(
    "text",
    [
        "3,4\n2,2\n1,5",
        "3 4, 2 2, 1 5",
        "3 4 7\n2 2 4\n1 5 6",
        "May 7\nAnn 4\nBo 6",
        "May 9\nAnn 7\nBo 4\nAnn 6",
        "Ann 7\nBo 4\nBo pays 4\nAnn 6",
        "7. 4 6",
        "Ann 7\nBo 4\noops 4\nCy 6",
        "Ann: 7, 4\nBo: 6",
        "Race 1: 5 8\nRace 2: 7 4 6",
        "bord: sprint\n7 4 6",
        "Race 1: 7 4 6\nRace 2: 5 8",
        "race,roll\n1,7\n1,4\n1,6\n2,5",
        "Scratched:\n7 3 10 9\nRolls:\n7 4 6",
        "seat,got\n2,7\n3,4\n2,6",
        "a,b\n3,4\n2,2\n1,5",
        "who,roll\nAnn,3 4\nBo,2 2\nCy,1 5",
        "who,kind,roll\nAl,scratch,7\nBo,scratch,3\nAl,race,7\nBo,race,4\nAl,race,6",
        "turn,Amy,Josh\n1,7,4\n2,6,",
        "die 1,die 2,total\n3,4,7\n2,2,5\n1,5,6",
    ],
)
def test_every_question_has_an_answer(tmp_path, text):
    def read(**options):
        return log(tmp_path, text, **options).games[0].race.rolls

    assert results(read, 0) == []
    assert (7, 4, 6) in results(read, 1)


@pytest.mark.parametrize(
    "text",
    [
        "roll,who,roll\n1,Al,7\n2,Bo,4\n3,Al,6",
        "kind,roll\nscratch,7\nscratch,3\nrace,7\nrace,4\nrace,6",
    ],
)
def test_a_tables_numbering_and_its_scratches_are_no_rolls(tmp_path, text):
    race = log(tmp_path, text).games[0].race
    assert (race.scratches, race.rolls) == ((7, 3, 10, 9), (7, 4, 6))


def test_scratches_that_are_given_must_begin_with_the_logs(tmp_path):
    with pytest.raises(InputError, match="scratches are 3, not 7, 3, 10, 9"):
        log(tmp_path, "kind,roll\nscratch,3\nrace,4")


def test_a_second_answer_keeps_the_first(tmp_path):
    text = "Race 1\nscratches: 7 3 10 9\n7 4 6\nRace 2\nscratches: 7 3 10 9\n5 8"
    found = results(lambda **options: log(tmp_path, text, **options).games[0].race.rolls, 2)
    assert {(7, 4, 6), (5, 8)} <= set(found)


@pytest.mark.parametrize("rolls", [5001, 2_000_000])
@pytest.mark.parametrize("separator", " \n")
def test_a_race_has_a_limit_of_rolls(tmp_path, rolls, separator):
    assert len(log(tmp_path, f"7{separator}" * 5000).games[0].race.rolls) == 5000
    with pytest.raises(InputError, match="at most 5,000 rolls"):
        log(tmp_path, f"7{separator}" * rolls)


def test_the_reading_names_what_was_set_aside_and_columns_settle_a_doubt(tmp_path, cli):
    assert log(tmp_path, "May 7\nJune 4\nMay 6\nJune 8").games[0].race.rolls == (7, 4, 6, 8)
    night = log(tmp_path, "Friday 2026-12-25\nbase: 0.10\nseat,got\n2,7\n3,4", columns="-,roll")
    assert night.games[0].race == derby.Race(SCRATCHES, (7, 4), derby.Rules(base=0.1))
    assert night.reading == (
        'Read 2 rolls from "roll", with base from line 2; '
        'set aside line 1 ("Friday 2026-12-25"), line 3 ("seat,got") and column 1.'
    )
    words = ("derby", "--scratches", "7,3,10,9", "--rolls-file", tmp_path / "rolls.txt")
    assert "--columns" in cli(*words).stderr
    assert night.reading in cli(*words, "--columns=-,roll").stdout
    assert json.loads(cli(*words, "--columns=-,roll", "--json").stdout)["reading"] == night.reading


def test_a_note_that_mentions_a_rule_sets_nothing_and_is_named(tmp_path):
    night = log(tmp_path, "We used the sprint board\n7 4")
    assert night.games[0].race == derby.Race(SCRATCHES, (7, 4))
    assert 'set aside line 1 ("We used the sprint board")' in night.reading


def test_a_name_in_other_letters_is_one_person_and_a_version_may_be_text():
    hands = [4 * derby.HORSES[:5], 4 * derby.HORSES[5:]]
    won = derby.Race(SCRATCHES, (2, 2, 2))
    games = [derby.Game(won, derby.Table([name, "Bo"], hands)) for name in ("Ann", "ANN")]
    saved = derby.dump_evening(derby.Evening(games))
    assert derby.load_evening(saved).totals() == {"Ann": 1600, "Bo": -1600}
    version = json.loads(saved)["version"]
    assert derby.load_evening(
        saved.replace(f'"version":{version}', f'"version":"{version}"')
    ).games == tuple(games)
