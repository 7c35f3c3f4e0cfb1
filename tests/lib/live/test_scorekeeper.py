import json
import re
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from horsesense import horse
from horsesense._core.words import percent
from horsesense.live import panel
from horsesense.live.apps import find
from horsesense.live.apps.scorekeeper.game import game_of
from refereeing import Referee
from support import AWKWARD, FIXTURES
from visiting import Visit

HOUSE = st.fixed_dictionaries(
    {
        "no_paint": st.booleans(),
        "no_repeats": st.booleans(),
        "prove_it": st.booleans(),
        "max_matches": st.sampled_from([None, 1, 2, 3]),
    }
)
PLAYS = st.lists(st.tuples(st.integers(0, 9), st.sampled_from([True, True, False])), max_size=60)


def play(visit, referee, plays):
    for pick, made in plays:
        if referee.winner:
            return
        if not referee.called and pick < len(free := referee.free()):
            referee.picked = free[pick]
            visit.do("call", free[pick].name)
        referee.tap(made)
        yield visit.do("tap", "made" if made else "missed")


@given(HOUSE, PLAYS, st.sampled_from([1, 2]))
def test_every_tap_follows_the_rules_and_can_be_undone(house, plays, first):
    shots = horse.EXAMPLE_SHOTS[1:4]
    visit = Visit("scorekeeper", shots=shots, word="pig", first=first, **house)
    referee = Referee(horse.Match(shots, horse.Rules(3, **house)), first)
    start = visit.params
    for shown in play(visit, referee, plays):
        assert f"{percent(referee.chance())} to win Rival" in shown
        assert referee.says(("You", "Rival")) in shown
    visit.do("call", "")  # so that there is something stored, even with no plays
    reloaded = visit.reloaded()
    assert reloaded.params == visit.params
    for _ in referee.attempts:
        reloaded.do("undo")
    assert reloaded.params | {"call": "", "_series": ""} == start


@given(HOUSE, PLAYS, st.sampled_from(["Ann", "=1+1", "'tis", "@Bo, Jr.", "Zoë", AWKWARD]))
@settings(max_examples=25)
def test_the_log_and_the_counts_hold_what_was_tapped(tmp_path_factory, house, plays, name):
    shots = [horse.Shot(n, 0.5, 0.6, n == "-10 ft", 10, 5) for n in ("-10 ft", "hook", "15")]
    visit = Visit("scorekeeper", shots=shots, players=[name, "Cy"], **house)
    referee = Referee(horse.Match(shots, horse.Rules(5, **house)))
    list(play(visit, referee, [(1, True), (0, True), *plays]))
    path = tmp_path_factory.mktemp("log") / "log.csv"
    path.write_bytes(visit.download("horse-log.csv"))
    assert not re.search(r'(^|,)"?[=@+-]', path.read_text("utf-8-sig"), re.MULTILINE)
    from_log = horse.read_shots(path)
    path.write_bytes(visit.download("horse-shots.csv"))
    assert horse.read_shots(path) == from_log
    assert from_log.players == (name, "Cy")
    for shot in from_log:
        (m1, n1), (m2, n2) = referee.counts().get(shot.name, [[0, 0], [0, 0]])
        assert (shot.p1, shot.p2) == ((5 + m1) / (10 + n1), (3 + m2) / (5 + n2))
    for file in ("horse-log.csv", "horse-shots.csv"):
        assert "changes nothing" in visit.open(visit.download(file))


def test_attempts_count_from_the_next_game_and_a_percentage_never_becomes_any():
    visit = Visit("scorekeeper", shots="hook,80%,1 of 2")
    assert "Rival hook 1 of 1 2 of 3 You hook 1 of 1 80%" in visit.do("tap", "made", "made")
    assert visit.params["shots"] == [["hook", "80%", "1 of 2", False]]
    visit.do("new")
    assert visit.params["shots"] == [["hook", "80%", "2 of 3", False]]
    assert "You hook 9 of 9 80%" in visit.do("tap", *["made"] * 16)
    visit.do("tap", "missed")
    visit.do("new")
    assert visit.params["shots"] == [["hook", "9 of 10", "10 of 11", False]]
    assert "could really be" in visit.wait()


def test_the_end_names_the_dearest_calls_and_is_sealed():
    visit = Visit("scorekeeper", word="ö", players="Ann,Bo")
    solved = horse.solve(horse.Match(horse.EXAMPLE_SHOTS, horse.Rules(1)))
    cost = solved.win_probability() - solved.calls()[horse.EXAMPLE_SHOTS[4]]
    assert f"This call costs {100 * cost:.1f} points." in visit.do("call", "corner three")
    shown = visit.do("tap", "made", "missed")
    assert "Bo missed, and took Ö." in shown
    assert "Ann wins!" in shown
    assert f"Ann: corner three (attempt 1) left-hand layup {100 * cost:.2f}" in shown
    assert "game is over" in visit.do("tap", "made")
    assert "Ann wins!" in visit.do("word", "horse")
    assert "Anne wins!" in visit.do("rename:Ann", {"name": "Anne"})
    assert "Anne wins!" in visit.use("shot,Cy,Bo\ncorner three,.7,.1")
    assert "Cy's call" in visit.do("new")
    assert "Anne wins!" in visit.do("undo")


@pytest.mark.parametrize(
    ("rows", "players", "chances"),
    [
        ("shot,ben,ana\nlayup,.8,.6", ["Ana", "Ben"], ["60%", "80%"]),
        ("shot,me,rival\nlayup,.8,.6", ["Ana", "Ben"], ["80%", "60%"]),
        ("shot,Cy,Ben,Ana\nlayup,.1,.8,.6", ["Ana", "Ben"], ["60%", "80%"]),
        ("shot,Ben,Cy\nlayup,.8,.6", ["Cy", "Ben"], ["60%", "80%"]),
    ],
)
def test_new_shots_never_hand_a_letter_to_somebody_else(rows, players, chances):
    visit = Visit("scorekeeper", players="Ana,Ben", taps=[["layup", True], ["layup", False]])
    assert "ben missed, and took h. ana's call" in visit.use(rows).lower()
    assert (visit.params["players"], visit.params["shots"][0][1:3]) == (players, chances)


SEASON = "player,shot,chance\n" + "".join(
    f"{who},{shot},{n} of 10\n"
    for n, who in enumerate(("Ann", "Bo", "Cy", "Di"), 3)
    for shot in ("hook", "three")
)


def test_an_afternoon_among_four():
    visit = Visit("scorekeeper", word="a")
    visit.use(SEASON)
    visit.do("call", "hook")
    assert "Won today: Ann 1, Bo 0" in visit.do("tap", "made", "missed")
    assert "Ann wins!" in visit.do("seat:2", "Cy")
    visit.do("new")
    assert visit.params["shots"][0] == ["hook", "4 of 11", "5 of 10", False]
    visit.do("call", "hook")
    visit.do("tap", "missed")
    visit.do("call", "three")
    assert "Won today: Ann 1, Cy 1, Bo 0" in visit.do("tap", "made", "missed")
    lines, today = visit.download("horse-log.csv").decode("utf-8-sig").splitlines(), date.today()
    assert lines[:2] == ["player,shot,result,paint,date,game,id,note", "Ann,hook,3 of 10,no,,,,"]
    assert [line.rsplit(",", 2)[0] for line in lines[9:12]] == [
        f"Ann,hook,made,no,{today},1",
        f"Bo,hook,missed,no,{today},1",
        f"Ann,hook,missed,no,{today},2",
    ]
    assert "This takes 5 attempts out of the counts" in visit.do("ask:clear_log")
    visit.do("clear_log")
    assert visit.params["shots"][0] == ["hook", "3 of 10", "5 of 10", False]


def test_a_newcomer_has_guesses_and_a_second_spelling_can_be_joined_to_the_first():
    visit = Visit("scorekeeper", word="a", players="Ann,Bo", shots="hook,6 of 10,2 of 10")
    assert "Type a name first" in visit.do("add_player", {"name": " "})
    assert "Bo is here already" in visit.do("add_player", {"name": "bo"})
    visit.do("add_player", {"name": "Boo"})
    assert "Boo's chance is only a guess at hook" in visit.do("seat:2", "Boo")
    assert visit.params["shots"] == [["hook", "6 of 10", "40%", False]]
    assert "Boo wins!" in visit.do("tap", "missed", "made", "missed")
    assert "they are two people" in visit.do("rename:Boo", {"name": "Ann"})
    shown = visit.do("rename:Boo", {"name": "bo"})
    assert "Bo wins!" in shown
    assert "Bo hook 1 of 1 3 of 11" in shown
    assert "Boo" not in shown


def test_what_is_put_away_comes_back_whole():
    visit = Visit("scorekeeper")
    visit.use(SEASON + "Ann,bank,7 of 25")
    before = visit.download("horse-shots.csv")
    assert "Bring back bank" in visit.do("remove", 2)
    assert "Bring back Ann" in visit.do("rest", "Ann")
    assert visit.params["players"] == ["Cy", "Bo"]
    assert "put away" in visit.do("edit", {"name:0": "Bank"})
    visit.do("add", {"name": "BANK"})
    visit.do("add_player", {"name": "ann"})
    visit.do("seat:1", "Ann")
    assert visit.params["shots"][2] == ["bank", "7 of 25", "28%", False]
    assert visit.download("horse-shots.csv") == before


def test_a_mistyped_trick_joins_the_shot_that_was_meant():
    visit = Visit("scorekeeper", shots="hook,6 of 10,2 of 10")
    visit.do("trick", "hok")
    visit.do("tap", "made", "missed", "made", "made")
    assert "You hook 2 of 2 8 of 12" in visit.edit({"Name of hok": "Hook"})
    assert visit.params["shots"] == [["hook", "6 of 10", "2 of 10", False]]


def test_another_shot_needs_its_name_and_must_be_allowed():
    visit = Visit("scorekeeper", no_paint=True)
    assert "Your call another shot" in visit.do("call", " ")
    assert "Type the name of the shot first" in visit.do("tap", "made")
    assert 'do not allow "layup"' in visit.do("trick", "Layup")
    visit.do("tap", "made")
    assert visit.params["taps"] == []


def test_python_reads_back_the_shots_and_players_that_it_sets():
    keeper = panel("scorekeeper", shots="hook,6 of 10,2 of 10", taps=[["hook", True]])
    keeper.players = ["Ann", "Bo"]
    assert "Bo's turn to match" in keeper._view["html"].replace("&#x27;", "'")
    keeper._on_event(None, {"id": "a", "name": "new", "value": ""}, None)
    assert keeper.shots == [["hook", "7 of 11", "2 of 10", False]]
    keeper.shots = rows = [["three", "30%", "40%", True], ["hook", "8 of 12", "2 of 10", False]]
    assert keeper.shots == rows
    keeper.players = ["Bo", "Ann"]
    assert keeper.shots[1] == ["hook", "2 of 10", "8 of 12", False]


@given(HOUSE, PLAYS)
def test_a_trick_shot_can_be_named_under_any_rules(house, plays):
    shots = horse.EXAMPLE_SHOTS[2:4]
    visit = Visit("scorekeeper", shots=shots, word="basketball", **house)
    referee = Referee(horse.Match(shots, horse.Rules(10, **house)))
    list(play(visit, referee, plays[:18]))
    while referee.called:
        list(play(visit, referee, [(0, True)]))
    before = [(m.shooter, m.position.score) for m in game_of(visit.params).moments]
    visit.do("first", 2)  # which waits for the next game, if this one has begun
    assert 'name="trick"' in find("scorekeeper").page(visit.params | {"call": " "})
    assert "call off the wall" in visit.do("trick", "off the wall")
    if referee.attempts:
        assert [(m.shooter, m.position.score) for m in game_of(visit.params).moments] == before
    assert "turn to match off the wall" in visit.do("tap", "made")


def test_a_change_in_mid_game_never_rewrites_the_taps():
    visit = Visit("scorekeeper")
    visit.do("tap", "made", "made", "made", "missed")
    assert "count from the next" not in visit.do("add", {"name": "bank"})
    assert "bank: costs" in visit.edit({"Name of left-hand layup": "lefty"})
    assert {name for name, _ in visit.params["taps"]} == {"lefty"}
    for change, value in (
        ("no_repeats", True),
        ("max_matches", 1),
        ("first", 2),
        ("remove", 1),
    ):
        shown = visit.do(change, value)
        assert "count from the next" in shown
        assert "Rival missed, and took H. Your call lefty" in shown
        assert "count from the next" not in visit.do("undo")


def test_it_follows_the_coachs_shots_until_it_has_its_own():
    coach, visit = Visit("coach"), Visit("scorekeeper")
    coach.use("shot,Ann,Bo\ndunk,.7,.1")
    assert "Ann's call dunk" in visit.do("restore:borrowed", coach.store["coach"])
    visit.edit({"Name of dunk": "slam"})
    coach.use("shot,Ann,Bo\nhook,.7,.1")
    assert "Ann's call slam" in visit.do("restore:borrowed", coach.store["coach"])
    assert "Ann hook – 70%" in visit.do("use_coach")
    assert "hook: best" in visit.do("accept")
    released = (FIXTURES / "coach-v1.json").read_text().replace("half court", "logo")
    assert "logo: costs" in Visit("scorekeeper").do("restore:borrowed", released)


@pytest.mark.parametrize(
    "damage",
    [{"version": 4}, {"params": {"taps": [["?", 1]]}}, {"params": 1}, {"params": {"_log": [{}]}}],
)
def test_a_saved_game_that_cannot_be_opened_is_refused(damage):
    visit = Visit("scorekeeper")
    visit.do("tap", "made")
    before = visit.params
    assert "set aside" in visit.do(
        "restore:game", json.dumps(json.loads(visit.store["game"]) | damage)
    )
    assert visit.params == before


def test_a_slow_solution_shows_progress_and_then_the_call():
    shots = [horse.Shot(f"s{n}", n / 14, 0.5) for n in range(1, 13)]
    visit = Visit("scorekeeper", shots=shots, max_matches=2)
    assert "Working it out" in visit.do("no_repeats", True)
    assert "Working it out" in visit.do("word", "horse")  # other events do not wait for it
    best = horse.solve(horse.Match(shots, horse.Rules(no_repeats=True, max_matches=2))).best_shot()
    assert f"Your call {best.name}" in visit.wait()
    *on_the_way, _ = visit.shares
    assert on_the_way, "no progress was reported"
    assert on_the_way == sorted(on_the_way)
