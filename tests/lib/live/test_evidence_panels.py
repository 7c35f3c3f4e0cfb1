"""A reader's own tally, a class's, and a record of shots, against what luck alone does."""

import json
import math
import re
from collections import Counter
from itertools import combinations_with_replacement, permutations
from random import Random

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from horsesense import InputError, best_of, derby
from horsesense._core.estimate import from_count
from horsesense.derby.files.evening import to_link
from horsesense.derby.tally import row_tally
from horsesense.live import panel
from horsesense.live.apps.evidence import records
from horsesense.live.embed import still_html
from horsesense.live.kit import playing
from horsesense_book.chapters.chapter import Chapter
from support import AWKWARD, FIXTURES, assert_within_noise, text_of
from visiting import Visit

OURS = [9, 2, 3, 1, 0, 2, 1, 3, 4, 5, 10]
ROW = [1, 0, 0, 2, 0, 0, 0, 0, 1, 0, 3]


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    luck = Random(1)
    monkeypatch.setattr(playing, "fresh_luck", lambda: luck)
    monkeypatch.setattr(playing, "_FIRST_SPELL", math.inf)
    monkeypatch.setattr(playing, "_SPELL", math.inf)


def page(visit):
    return BeautifulSoup(visit.html, "html.parser")


def play(visit, *presses):
    for games in presses:
        visit.do("play", games)
        while "data-to-play" in visit.html:
            visit.do("more")
    return text_of(visit.html)


def stated(text):
    return float(re.search(r"([\d.]+)% of the time", text)[1]) / 100


def dots(visit, colour):
    """How far across each dot of a colour is."""
    path = page(visit).select_one(f"[data-dots={colour}]")["d"]
    return [float(x) for x in re.findall(r"M([\d.]+) ", path)]


def scenes(visit):
    scene = {}
    for _, changes in json.loads(page(visit).select_one("[data-film]")["data-film"]):
        scene = scene | changes
        yield scene


def exact_p_value(wins):
    """Against a fair board, from every tally of as many races."""
    races, chance = sum(wins), 0
    for winners in combinations_with_replacement(range(11), races):
        counts = Counter(winners).values()
        if sum(n * n for n in counts) >= sum(n * n for n in wins):
            chance += math.factorial(races) / math.prod(map(math.factorial, counts))
    return chance / 11**races


def test_a_tally_is_typed_marked_and_tested_against_each_model():
    visit = Visit("tally")
    visit.type({f"count:{horse}": str(n) for horse, n in zip(derby.HORSES, OURS, strict=True)})
    said = play(visit, 1000)
    assert "Your tally: 28.75" in said
    assert stated(said) < 0.01
    assert "If the board were fair, luck alone would give a tally at least as uneven" in said
    assert "evidence that the board is unfair" in said
    assert "Outside it are horses 2, 6 and 12." in said
    assert "to get a p-value" in visit.do("model", "odds")
    said = play(visit, 1000)
    assert stated(said) > 0.5
    assert "no reason to doubt the exact odds" in said


def test_the_share_of_coloured_dots_closes_in_on_the_exact_p_value():
    visit = Visit("tally", wins=[3, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1])
    far = int(re.search(r"evenings, (\d+) reached", play(visit, *[1000] * 5))[1])
    assert_within_noise([(from_count(far, 5000), exact_p_value(visit.params["wins"]))])


@settings(max_examples=30)
@given(
    st.lists(st.integers(0, 9), min_size=11, max_size=11).filter(any),
    st.sampled_from(["fair", "odds"]),
)
def test_the_dots_beyond_the_line_are_the_p_value(wins, model):
    visit = Visit("tally", wins=wins, model=model)
    said = play(visit, 100)
    line = float(page(visit).select_one("rect[opacity]")["x"])
    far, near = dots(visit, "orange"), dots(visit, "muted")
    assert len(far) + len(near) == 101
    assert max(near, default=0) < line < min(far) < 360
    assert stated(said) == pytest.approx(len(far) / 101, abs=0.0006)


def test_a_borderline_tally_is_not_called_on_a_few_plays():
    wins = [7, 4, 2, 1, 1, 0, 2, 1, 3, 3, 6]  # whose p-value is near 7%
    for _ in range(20):
        assert "counts as evidence that" not in play(Visit("tally", wins=wins), 100)
    assert "not enough to call the board unfair" in play(Visit("tally", wins=wins), *[1000] * 4)
    assert "evidence that the board" in play(Visit("tally", wins=[9, *[0] * 10]), 100)


def test_the_evening_on_the_screen_is_the_one_that_is_scored():
    visit = Visit("tally", wins=OURS)
    play(visit, 1)
    *before, last = scenes(visit)
    wins = [last[f"won{horse}"] for horse in derby.HORSES]
    score = sum((won - 40 / 11) ** 2 / (40 / 11) for won in wins)
    assert (sum(wins), last["score"], last["dropped"]) == (40, f"scores {score:.2f}", 1)
    assert {sum(scene[f"won{h}"] for h in derby.HORSES) for scene in before} == set(range(41))


def test_the_first_entry_does_not_add_to_the_example():
    tapped, typed, shots = Visit("tally"), Visit("tally"), Visit("streaks")
    assert "Your tally has 3 races" in tapped.do("won", 2, 2, 12)
    typed.type({"count:3": "4"})
    assert typed.params["wins"] == [0, 4, *[0] * 9]
    assert "your shots: 1 hit in 2 shots" in shots.do("tap", "H", "M")


@pytest.mark.parametrize("bad", ["x", "-1", "2.5", "501", "1 2 3 4 5 6 7 8 9"])
def test_a_bad_count_is_refused_at_its_box_and_the_others_are_taken(bad):
    visit = Visit("tally")
    visit.type({"count:2": "4", "count:3": bad, "count:4": "1"})
    assert list(visit.refused) == ["count:3"]
    assert visit.params["wins"][:3] == [4, 0, 1]


@pytest.mark.parametrize("wins", [[0] * 11, [1, *[0] * 10], [500] * 11, [500, *[0] * 10]])
def test_a_tally_at_the_edges(wins):
    for model in ("fair", "odds"):
        said = play(Visit("tally", wins=wins, model=model, board=[60, *[1] * 10]), 1, 100)
        assert ("nothing to test" in said) == (not any(wins))
        assert not re.search(r"\b(nan|inf)\b", said)


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("1, 0, 0, 2, 0, 0, 0, 0, 1, 0, 3", ""),
        (" 1 0 0 2 0 0 0 0 1 0 3 ", ""),
        ("[1,0,0,2,0,0,0,0,1,0,3]", ""),
        ("1\t\t\t2\t\t\t\t\t1\t\t3", ""),
        ("Table 4: 1, 0, 0, 2, 0, 0, 0, 0, 1, 0, 3.", "Table 4"),
        ("table 4 1 0 0 2 0 0 0 0 1 0 3", "table 4"),
        ("Table 4 - 1 0 0 2 0 0 0 0 1 0 3", "Table 4"),
        ("4: 1 0 0 2 0 0 0 0 1 0 3", "4"),
        ("Ann & Bo 1, 0, 0, 2, 0, 0, 0, 0, 1, 0 and 3", "Ann & Bo"),
        ("Table 6: 1 0 0 2 0 0 0 0 1 0 3 (7 races)", "Table 6"),
        ("Table 7: the winners were 12, 5, 2, 12, 10, 5 and 12.", "Table 7"),
        ("Ann: counts 1 0 0 2 0 0 0 0 1 0 3", "Ann"),
        ("Zoë,1,,,2,,,,,1,,3", "Zoë"),
        ("Blue 2\t1\t\t\t2\t\t\t\t\t1\t\t3", "Blue 2"),
        ("Ann: https://example.org/notebooks/evidence.html?wins=1,0,0,2,0,0,0,0,1,0,3.", "Ann"),
        ("<http://example.org/e.html?board=sprint&wins=1%2C0,0,2,0,0,0,0,1,0,3#top>", ""),
    ],
)
def test_a_row_as_people_send_it(line, name):
    assert row_tally(line) == (name, ROW)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("Table 4: 1 0 0 2 0 0 0 0 1 0", "this has 10"),
        ("Table 4 1 0 0 2 0 0 0 0 1 0", "this has 10"),
        ("4 1 0 0 2 0 0 0 0 1 0 3", "this has 12"),
        ("Table 7: 2, 12, 12, 4, 9", "list each race’s winner"),
        ("Ann: 1 0 0 2 0 0 0 0 1 0 3 🐎", "“🐎” is not a count"),
        ("winners 2 13", "each of the winners"),
        ("http://a.org/e?wins=1,0,0,2,0,0,0,0,1,0,3" * 2, "more than one link"),
        ("1 O 0 2 0 0 0 0 1 0 3", "not 'O'"),
        ("https://example.org/notebooks/evidence.html", "no tally in it"),
        ("https://example.org/book/tracker.html#game=abc", "damaged"),
    ],
)
def test_a_row_that_could_be_misread_is_refused(line, said):
    with pytest.raises(InputError, match=said):
        row_tally(line)


def test_the_link_to_a_tally_opens_its_chapter_with_its_rules():
    visit = Visit("tally", wins=ROW, board="sprint", fees=[])
    address = page(visit).select_one("[data-copy]")["data-copy"]
    assert row_tally(address)[1] == ROW
    assert address.endswith("&board=sprint&fees=%5B%5D#panel-tally")


def test_every_race_of_the_tracker_is_taken_even_without_players():
    tracker, visit = Visit("tracker", board="sprint", fees=[]), Visit("tally", wins=OURS)
    assert "no finished race" in visit.do("tracker")
    for horse in (2, 12, 2, 2, 12):
        tracker.do("tap", horse, horse)
        tracker.do("new")
    visit.do("restore:borrowed", tracker.store["game"])
    assert visit.params["wins"] == OURS
    visit.do("tracker")
    assert visit.params["wins"] == [3, *[0] * 9, 2]
    assert visit.params["board"] == tracker.params["board"]
    assert row_tally(f"book/tracker.html#game={to_link(tracker.store['game'])}")[1][0] == 3


@pytest.mark.parametrize(
    ("name", "key", "own", "replacing"),
    [
        ("tally", "wins", ("row", "1 0 0 2 0 0 0 0 1 0 3"), ("clear", "")),
        ("tally", "wins", ("won", "7"), ("settings", {"wins": OURS})),
        ("pool", "tallies", ("tallies", f"{AWKWARD}: 1 2"), ("clear", "")),
        ("streaks", "shots", ("shots", "hh m"), ("settings", {"shots": "MM"})),
        ("streaks", "shots", ("shots", "HHMMHHMM"), ("shots", "")),
    ],
)
def test_what_is_replaced_comes_back_even_after_a_reload(name, key, own, replacing):
    visit = Visit(name)
    visit.do(*own)
    typed = visit.params[key]
    assert visit.reloaded().params[key] == typed
    visit.do(*replacing)
    again = visit.reloaded()
    assert again.params[key] != typed
    again.do("undo")
    assert again.params[key] == typed
    assert "set aside" in again.do("restore:data", "[1]")


def test_what_version_1_stored():
    saved = json.loads((FIXTURES / "evidence-storage-v1.json").read_text(encoding="utf-8"))
    visits = {name: Visit(name) for name in saved}
    said = {name: visits[name].do("restore:data", text) for name, text in saved.items()}
    assert "Your tally has 8 races" in said["tally"]
    assert "Your tally has 7 races" in visits["tally"].do("undo")
    assert "The class’s wins are 1, 0, 0, 2," in said["pool"]
    assert "your shots: 3 hits in 5 shots" in said["streaks"]


def test_each_table_and_the_class_get_the_chapters_p_value():
    random = Random(3)
    tallies = [list(derby.tally_from(None, races=5, rng=random)[0].values()) for _ in range(8)]
    visit = Visit("pool", tallies=tallies)
    said = visit.wait()
    found = re.findall(r"5 races ?([\d.]+)% ?(cannot tell|unfair)", said)
    for wins, (figure, finding) in zip(tallies, found, strict=True):
        exact = exact_p_value(wins)
        assert float(figure) / 100 == pytest.approx(exact, abs=0.03)  # four standard errors
        assert (finding == "unfair") == (exact <= 0.05)
    values = {name: each.default for name, each in Chapter("evidence").parameters.items()}
    total = [sum(wins) for wins in zip(*tallies, strict=True)]
    if_fair, _ = Chapter("evidence").worksheet(values | {"wins": total}).answer
    assert stated(said) == stated(str(if_fair))


@pytest.mark.parametrize("between", ["\t", ","])
def test_a_spreadsheets_heading_and_totals_are_no_wins(between):
    def pasted(total):
        heading = ["Table", *(f"Horse {horse}" for horse in derby.HORSES), "Races"]
        rows = [heading, [1, *ROW, 7], [2, *(n or "" for n in ROW), 7], ["Total", *total, 14]]
        visit = Visit("pool", tallies="\n".join(between.join(map(str, row)) for row in rows))
        return visit.wait()

    assert "none of 2 tables can tell. Together they have 14 races" in pasted([2 * n for n in ROW])
    assert "Line 3 has the same wins as Table 1" in pasted([2 * n for n in ROW])
    assert "is not the sum of the lines above" in pasted(ROW)


def test_eleven_numbers_that_are_all_horses_are_asked_about():
    def pasted(text):
        return Visit("pool", tallies=text).wait()

    numbers = "2,12,12,4,9,2,3,11,7,12,3"
    assert "11 counts, or the winners of 11 races?" in pasted(f"Ann: {numbers}")
    assert "77 races" not in pasted(f"Ann: {numbers}")
    assert "wins are 2, 2, 1, 0, 0, 1, 0, 1, 0, 1, 3." in pasted(f"Ann: winners {numbers}")
    heading = ",".join(map(str, derby.HORSES))
    for plain in (f"Ann: counts {numbers}", f"e.html?wins={numbers}", f"{heading}\n{numbers}"):
        assert "77 races" in pasted(plain)
    assert "77 races" in pasted([numbers.split(",")])


@pytest.mark.parametrize("field", ["row", "count:2"])
def test_the_tally_asks_about_such_numbers_too(field):
    numbers = "2,12,12,4,9,2,3,11,7,12,3"
    visit = Visit("tally", wins=ROW)
    visit.type({field: numbers})
    assert "11 counts, or the winners of 11 races?" in visit.refused[field]
    assert visit.params["wins"] == ROW
    assert "Your tally has 11 races" in visit.type({field: f"winners {numbers}"})
    assert "Your tally has 77 races" in visit.type({field: f"counts {numbers}"})
    assert "Your tally has 78 races" in visit.type({"count:12": "4"})
    assert "Your tally has 77 races" in visit.type({field: f"e.html?wins={numbers}"})


def test_a_new_tally_from_a_link_starts_against_a_fair_board():
    visit = Visit("tally", wins=ROW, model="odds")
    visit.do("settings", {"wins": ROW, "seed": 3})
    assert visit.params["model"] == "odds"
    visit.do("settings", {"wins": OURS})
    assert visit.params["model"] == "fair"
    visit.do("undo")
    assert (visit.params["wins"], visit.params["model"]) == (ROW, "odds")


def test_a_line_that_cannot_be_read_holds_back_the_class():
    visit = Visit("pool")
    visit.do("tallies", f"{AWKWARD}: 1 0 0 2 0 0 0 0 1 0 3\n\n1 2 3")
    said = visit.wait()
    assert "Line 3, “1 2 3”: A tally needs 11 counts" in said
    assert "7 races" in said
    assert "Together" not in said
    assert "at most 60 tables" in visit.do("tallies", "1 0 0 2 0 0 0 0 1 0 3\n" * 61)


def test_the_shuffles_close_in_on_all_the_orders():
    def score(order):
        return sum(order[n] == order[n + 1] == "H" for n in range(len(order) - 1))

    pairs = [(a, b) for a in permutations("HHHMM") for b in permutations("HHMM")]
    exact = sum(score(a) + score(b) >= 3 for a, b in pairs) / len(pairs)
    said = play(Visit("streaks", shots="HHHMM / MMHH"), 1000, 1000)
    far = int(re.search(r"shuffles, (\d+) reached", said)[1])
    test = best_of.streak_test("HHHMM/MMHH", rng=1)
    by_package = from_count(sum(score >= 3 for score in test.luck), 4000)
    assert_within_noise([(from_count(far, 2000), exact), (by_package, exact)])
    assert test.score == 3


def test_bryant_is_one_tap_away_and_the_verdict_says_whose_it_is():
    visit = Visit("streaks", shots="HHHHHHHHMMMMMMMM")
    assert re.search(r"This tests your shots.* counts as evidence of streaks", play(visit, 1000))
    visit.do("whose", "bryant")
    said = play(visit, 1000)
    assert "Kobe Bryant’s shots in the 2009 NBA finals: 58 hits in 133 shots" in said
    assert stated(said) == pytest.approx(0.912363, abs=0.036)  # four standard errors
    assert "your shots: 9 hits in 17 shots" in visit.do("tap", "H")
    source = "".join(cell.source for cell in Chapter("evidence").read().cells)
    assert all(game in source for game in records.BRYANT.split("/"))
    assert Chapter("evidence").parameters["shots"].default == records.EXAMPLE


def test_a_players_attempts_come_from_the_scorekeeper_game_by_game():
    keeper, visit = Visit("scorekeeper", players=[AWKWARD, "Bo"]), Visit("streaks")
    keeper.wait()
    keeper.do("tap", "made", "missed", "made", "made", "missed")
    keeper.do("new", "abandon")
    keeper.do("tap", "made", "made")
    visit.do("restore:borrowed", keeper.store["game"])
    assert dict(visit.params["_players"]) == {AWKWARD: "HHM/H", "Bo": "MH/H"}
    assert f"shots for {AWKWARD}: 3 hits in 4 shots" in visit.do("whose", f"player:{AWKWARD}")
    assert "made-up example" in visit.do("restore:borrowed", "damaged")


@pytest.mark.parametrize("shots", ["", "/", "H", "MMMM", "HHHH", "HM" * 400, "H/" * 200])
def test_a_record_at_the_edges(shots):
    said = play(Visit("streaks", shots=shots), 1, 100)
    assert ("nothing to test" in said) == (shots in ("", "/"))
    assert "counts as evidence" not in said


def test_a_still_has_the_p_value_of_its_report():
    values = {name: each.default for name, each in Chapter("evidence").parameters.items()}
    wins = [6, 2, 3, 1, 3, 2, 5, 3, 4, 5, 6]  # middling under both models, so other luck would show
    answers = Chapter("evidence").worksheet(values | {"wins": wins, "games": 500, "seed": 7}).answer
    for model, answer in zip(("fair", "odds"), answers, strict=True):
        tally = panel("tally", derby.tally_from(wins)[0], model=model, games=500, seed=7)
        said = text_of(still_html("tally", tally._params()))
        assert stated(said) == stated(str(answer))
    said = text_of(still_html("streaks", panel("streaks", shots="HHMM", seed=7)._params()))
    assert stated(said) == stated(str(best_of.streak_test("HHMM", rng=8)))
