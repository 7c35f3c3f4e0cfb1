"""What the site makes of the texts in a chapter's form, and of what its panel shows."""

import base64
import json
from pathlib import Path
from random import Random

import pytest
from bs4 import BeautifulSoup

from chapters import FULL_CHAPTERS, exercises_of, with_role
from horsesense._display.output import caught
from horsesense.live.apps import find
from horsesense_book.chapters.chapter import Chapter
from horsesense_book.page import answers
from horsesense_book.page.exploring import shows
from horsesense_book.page.parameters import read
from horsesense_book.page.values import shown


def read_for(name, /, **texts):
    book, checks = (cell.source for cell in with_role(name, "parameters", "checks"))
    return read(book, checks, texts)


def names_after(*sources):
    names = {}
    for source in sources:
        exec(source, names)
    return names


@pytest.mark.parametrize(
    ("chapter", "name", "text", "result", "value"),
    [
        ("best-of", "p", "40%", "p", 0.4),
        ("best-of", "p", " 0,4 ", "p", 0.4),
        ("best-of", "p", "2/5", "p", 0.4),
        ("best-of", "games", "20,000", "games", 20_000),
        ("what-if", "streak", "-20%", "streak", -0.2),
        ("what-if", "shooters", "40% 0.6", "shooters", [0.4, 0.6]),
        ("evidence", "wins", "6 3 2 1 0 2 1 3 4 5 9", "tally[2]", 6),
        ("evidence", "shots", "HHMM", "shots", "HHMM"),
        ("derby-odds", "scratches", "2 and 12", "race.scratches", (2, 12)),
        ("derby-odds", "scratches", "[2,12,3,11]", "race.scratches", (2, 12, 3, 11)),
        ("derby-odds", "board", "2 3 4 5 6 9", "rules.board[5]", 9),
        ("derby-odds", "base", "$0.10", "rules.base", 0.1),
        ("derby-odds", "fees", "", "rules.fees", ()),
        ("derby-odds", "fees", "none", "rules.fees", ()),
        ("derby-odds", "repeat_fee", "True", "rules.repeat_fee", True),
        ("derby-race", "rolls", "3+4, 6", "race.rolls", (7, 6)),
        ("horse-special-cases", "gap", "-0.2", "gap", 0.2),
    ],
)
def test_a_value_is_typed_as_people_write_it(chapter, name, text, result, value):
    found = read_for(chapter, **{name: text})
    assert found["refused"] == {}
    names = names_after(found["source"], with_role(chapter, "checks")[0].source)
    assert eval(result, names) == value
    assert read_for(chapter, **found["texts"]) == found  # so an address opens as it was seen


@pytest.mark.parametrize("name", FULL_CHAPTERS)
def test_the_books_own_values_and_blanks_change_nothing(name):
    defaults = {key: each.default for key, each in Chapter(name).parameters.items()}
    blanks = {key: "" for key, value in defaults.items() if not isinstance(value, list)}
    for texts in ({key: shown(value) for key, value in defaults.items()}, blanks):
        found = read_for(name, **texts)
        assert (found["texts"], found["source"]) == ({}, with_role(name, "parameters")[0].source)


@pytest.mark.parametrize("name", FULL_CHAPTERS)
def test_every_choice_of_a_menu_is_taken_and_nonsense_is_refused_in_its_own_field(name):
    chapter = Chapter(name)
    for parameter in chapter.parameters:
        for option in chapter.menu(parameter):
            assert read_for(name, **{parameter: option})["refused"] == {}
        refused = read_for(name, **{"seed": "7", parameter: "x?"})["refused"]
        assert list(refused) == [parameter]
        assert "Error" not in refused[parameter]


@pytest.mark.parametrize(
    ("chapter", "texts", "refused"),
    [
        ("best-of", {"p": "40", "of": "5", "games": "x"}, {"p": "p must", "games": "games must"}),
        ("best-of", {"of": "4", "need": "5"}, {"need": "need is 5, but of is only 4"}),
        ("best-of", {"need": "5", "of": "4"}, {"of": "Need is 5, but of is only 4"}),
        ("best-of", {"of": "x", "need": "4"}, {"of": "of must be a whole number"}),
        ("evidence", {"wins": "6 3 2"}, {"wins": "wins needs 11 counts"}),
        ("evidence", {"wins": "6 3 x"}, {"wins": "Each of the wins must be a whole number"}),
        ("horse-match", {"shots": "a.csv"}, {"shots": "This browser has no file called a.csv"}),
    ],
)
def test_a_reason_goes_with_the_field_that_is_at_fault(chapter, texts, refused):
    found = read_for(chapter, **texts)["refused"]
    assert found.keys() == refused.keys()
    assert all(found[name].startswith(words) for name, words in refused.items())


def test_a_name_that_is_no_parameter_gets_its_likeliest_meaning():
    found = read_for("derby-odds", scratch="2", Board="short", zzz="1")
    assert found["unknown"] == {"scratch": "scratches", "Board": "board", "zzz": None}


@pytest.mark.parametrize("text", ["print(1/0)", '"+str(1/0)+"', "1\nb = 1/0", "{{}}", "' # \\"])
def test_a_text_is_never_code(text):
    book = 'a = None  # a = None\nb = [1]\nc: str = "c"'
    names = names_after(read(book, "", dict.fromkeys("abc", text))["source"])
    assert [names[name] for name in "abc"] == [text] * 3


def test_a_chapter_with_no_checks_still_wants_numbers():
    assert read("n = 3", "", {"n": "many"})["refused"] == {
        "n": "n must be a whole number, not 'many'."
    }


@pytest.mark.parametrize("name", FULL_CHAPTERS)
def test_a_links_questions_are_its_keys_and_their_wording_settles_their_answers(name):
    """Work is saved by the wording of its question, so one wording may not have two answers."""
    chapter, random, answer_to = Chapter(name), Random(1), {}
    for _ in range(12):
        values = {}
        for names, options in chapter.choices.items():
            values |= zip(names, random.choice(options[:3]), strict=True)
        found = read_for(name, **{key: shown(value) for key, value in values.items()})
        on_site = exercises_of(name, names_after(found["source"]))
        keys = {each.label: each for each in chapter.worksheet(values).exercises}
        for exercise in on_site:
            assert answer_to.setdefault(exercise.question, exercise.answer) == exercise.answer
            if key := keys.get(exercise.label):
                assert (key.question, key.answer) == (exercise.question, exercise.answer)


RULES = [("board", "2 3 4 5 6 9"), ("base", "0.1"), ("scratch_by", "cards"), ("decks", "2")]
EXPLORED = [
    ("best-of", "best-of", [("p", "0.79"), ("series", "7")]),
    ("horse-turns", "horse-map", [("swap", ""), ("letters", "3")]),
    ("horse-special-cases", "horse-gap", [("gap", "-0.2")]),
    ("horse-special-cases", "horse-gap", [("gap", "0.2")]),
    ("horse-match", "coach", [("max_matches", "2"), ("no_paint", True)]),
    ("horse-match", "coach", [("shots", [["hook", "7 of 10", "50%", True], ["lob", ".3", ".2"]])]),
    ("horse-match", "coach", [("players", "Ann, Bo")]),
    ("derby-odds", "derby-odds", [("toggle", "2"), ("toggle", "12")]),
    ("derby-odds", "derby-odds", [*RULES, ("scratch_count", "0"), ("repeat_fee", True)]),
    ("derby-odds", "derby-stopwatch", [("steps", "6")]),
    ("derby-kitty", "derby-kitty", [*RULES, ("players", "6"), ("leftovers", "aside")]),
    ("derby-race", "tracker", [("tap", "5")]),
    ("derby-race", "tracker", [("new", "abandon")]),
    ("derby-race", "tracker", [("new", "abandon"), *RULES, *(("tap", n) for n in "2345")]),
    ("derby-board", "derby-board", [("pair:2", "4"), ("scratch_count", "1")]),
    ("evidence", "tally", [("won", "7"), ("count:2", "12"), ("scratch_count", "0")]),
    ("evidence", "streaks", [("tap", "H"), ("tap", "/"), ("shots", "h, m / hh")]),
    ("what-if", "what-if", [("double", "-1"), ("shooters", "40% 60%"), ("preset", "sprint")]),
]


def start_for(chapter, panel, texts):
    found = read_for(chapter, **texts)
    assert found["refused"] == {}
    names = names_after(found["source"], with_role(chapter, "checks")[0].source)
    (call,) = (c.source for c in with_role(chapter, "panel") if f'panel("{panel}"' in c.source)
    markup = []
    with caught(lambda html, _: markup.append(html)):
        exec(call.partition("import panel")[2], names | {"panel": answers._settings})
    return json.loads(BeautifulSoup(markup[0], "html.parser").p["data-start"])


@pytest.mark.parametrize(("chapter", "panel", "events"), EXPLORED)
def test_a_chapter_that_follows_its_panel_starts_it_there(
    chapter, panel, events, tmp_path, monkeypatch
):
    def shared(everything):
        return {key: text for key, text in everything.items() if key in Chapter(chapter).parameters}

    monkeypatch.chdir(tmp_path)
    start = start_for(chapter, panel, {})
    params = find(panel).changed({}, start["settings"])
    for name, value in events:
        params = find(panel).respond(params, name, value)
    explored = shared(shows(panel, params))
    assert explored != shared(start["shows"])
    texts = dict(explored)
    for name, file in explored.items():
        if isinstance(file, dict):
            Path(file["name"]).write_bytes(base64.b64decode(file["data"]))
            texts[name] = file["name"]
    assert shared(start_for(chapter, panel, texts)["shows"]) == explored
