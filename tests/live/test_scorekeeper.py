import base64
import json
import re
from copy import deepcopy
from datetime import date
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from horsesense import horse
from horsesense._core.words import percent
from horsesense.live.apps import find
from horsesense.live.apps.scorekeeper.game import game_of
from horsesense.live.apps.scorekeeper.log import entries, learned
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
NAMES = st.sampled_from(["Ann", "Bo", "Cy", "Di", "Eve", "Flo"])
PLAYS = st.lists(st.tuples(st.integers(0, 9), st.sampled_from([True, True, False])), max_size=60)


def downloaded(visit, name):
    html = find(visit.name).page(visit.params)
    return base64.b64decode(re.search(rf'base64,([^"]*)" download="{name}"', html)[1])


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
    reloaded = Visit("scorekeeper")
    reloaded.do("restore:game", visit.do("call", "") and visit.store["game"])
    assert reloaded.params == visit.params
    for _ in referee.attempts:
        reloaded.do("undo")
    assert reloaded.params | {"call": ""} == start


@given(HOUSE, PLAYS, st.sampled_from(["Ann", "=1+1", "'tis", "@Bo, Jr.", "Zoë", AWKWARD]))
@settings(max_examples=25)
def test_the_log_and_the_counts_hold_what_was_tapped(tmp_path_factory, house, plays, name):
    shots = [horse.Shot(n, 0.5, 0.6, n == "-10 ft", 10, 5) for n in ("-10 ft", "hook", "15")]
    visit = Visit("scorekeeper", shots=shots, players=[name, "Cy"], **house)
    referee = Referee(horse.Match(shots, horse.Rules(5, **house)))
    list(play(visit, referee, [(1, True), (0, True), *plays]))
    path = tmp_path_factory.mktemp("log") / "log.csv"
    path.write_bytes(downloaded(visit, "horse-log.csv"))
    assert not re.search(r'(^|,)"?[=@+-]', path.read_text("utf-8-sig"), re.MULTILINE)
    read = horse.read_shots(path)
    counts = referee.counts()
    assert read.players == (name, "Cy")
    assert {s.name: [[s.p1, s.tries1], [s.p2, s.tries2]] for s in read} == {
        shot: [[m / n, n] for m, n in both]
        for shot, both in counts.items()
        if all(n for _, n in both)
    }
    visit.do("learn", "", "")  # the second adds nothing
    path.write_bytes(downloaded(visit, "horse-shots.csv"))
    for shot in horse.read_shots(path):
        (m1, n1), (m2, n2) = counts.get(shot.name, [[0, 0], [0, 0]])
        assert (shot.p1, shot.p2) == ((5 + m1) / (10 + n1), (3 + m2) / (5 + n2))


def test_a_percentage_never_becomes_attempts_that_nobody_took():
    visit = Visit("scorekeeper", shots="hook,80%,1 of 2")
    assert "Rival hook 1 of 1 2 of 3" in visit.do("tap", "made", "made")
    visit.do("learn")
    assert visit.params["shots"] == [["hook", "80%", "2 of 3", False]]
    visit.do("new")
    assert "9 cannot be added yet" in visit.do("tap", *["made"] * 16)
    visit.do("tap", "missed")
    visit.do("learn")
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
    visit.do("player:1", "Anne")
    assert "Anne wins!" in visit.do("respelt", "Anne")
    assert "Anne wins!" in visit.use("shot,Cy,Bo\ncorner three,.7,.1")
    assert "Cy's call" in visit.do("new")
    assert "Anne wins!" in visit.do("undo")


@pytest.mark.parametrize(
    ("rows", "players", "chances"),
    [
        ("shot,ben,ana\nlayup,.8,.6", ["ana", "ben"], ["60%", "80%"]),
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


def test_an_afternoon_among_four(tmp_path):
    visit = Visit("scorekeeper", word="a")
    visit.use(SEASON)
    visit.do("call", "hook")
    assert "Won today: Ann 1, Bo 0" in visit.do("tap", "made", "missed")
    visit.do("learn")
    assert "Ann wins!" in visit.do("seat:2", "Cy")
    assert visit.params["shots"][0] == ["hook", "4 of 11", "5 of 10", False]
    visit.do("new")
    visit.do("call", "hook")
    visit.do("tap", "missed")
    visit.do("call", "three")
    assert "Won today: Ann 1, Cy 1, Bo 0" in visit.do("tap", "made", "missed")
    visit.do("new")
    # The season's file is opened again, for another pair.
    visit.do("read", SEASON)
    visit.do("choose:2", "Bo")
    visit.do("accept")
    assert visit.params["shots"][0] == ["hook", "4 of 11", "4 of 11", False]
    log, today = downloaded(visit, "horse-log.csv"), date.today()
    assert log.decode("utf-8-sig").splitlines()[:4] == [
        "player,shot,result,paint,date,game",
        f"Ann,hook,made,no,{today},1",
        f"Bo,hook,missed,no,{today},1",
        f"Ann,hook,missed,no,{today},2",
    ]
    (joined := tmp_path / "season.csv").write_bytes(log + log)
    assert horse.read_shots(joined, players="Ann,Bo")[0] == horse.Shot("hook", 0.5, 0, False, 4, 2)
    visit.do("read", SEASON)
    visit.do("accept", "whole")
    assert visit.params["shots"][0] == ["hook", "3 of 10", "4 of 10", False]
    assert "Add 0 attempts" in visit.do("learn")


def test_a_name_that_is_typed_over_another_is_somebody_new():
    visit = Visit("scorekeeper", word="a", players="Ann,Bo", shots="hook,6 of 10,2 of 10")
    visit.do("tap", "missed", "made", "missed")
    shown = visit.do("player:2", "Cy")
    assert "Bo wins!" in shown
    assert "Cy has the others' average, as a guess, at hook" in shown
    assert visit.params["shots"] == [["hook", "6 of 10", "40%", False]]
    assert "Bo hook 1 of 1 3 of 11" in shown
    shown = visit.do("respelt", "Cy")
    assert "Cy wins!" in shown
    assert "Bo" not in shown
    assert visit.params["shots"] == [["hook", "6 of 10", "2 of 10", False]]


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


class Afternoons(RuleBasedStateMachine):
    """Each person's counts are the season's, and those of their own attempts that were added."""

    def __init__(self):
        super().__init__()
        self.visit, self.taken, self.past = Visit("scorekeeper", word="go"), [], []
        self.visit.use(SEASON)
        self.season = {name: n for n, name in enumerate(("Ann", "Bo", "Cy", "Di"), 3)}

    def do(self, name, value=""):
        before = self.visit.params
        self.visit.do(name, value)
        if changed := self.visit.params["history"] != before["history"]:
            self.past.append(deepcopy((self.taken, self.season)))
        return changed

    @rule(outcomes=st.lists(st.booleans(), max_size=6))
    def shoot(self, outcomes):
        for made in outcomes:
            game = game_of(self.visit.params)
            if self.do("tap", "made" if made else "missed"):
                who, shot = game.players[game.now.shooter - 1], self.visit.params["taps"][-1][0]
                self.taken.append((who, shot, made))

    @rule(name=st.sampled_from(["new", "learn"]))
    def press(self, name):
        self.do(name)

    @rule(side=st.sampled_from("12"), name=NAMES)
    def choose(self, side, name):
        self.do(f"seat:{side}", name)

    @rule(first=NAMES, second=NAMES)
    def type_both_names(self, first, second):
        self.do("typed", {"player:1": first, "player:2": second})

    @rule()
    def say_it_is_a_spelling(self):
        for new, old in list(self.visit.params["_newcomers"].items())[:1]:
            if self.do("respelt", new):
                self.taken = [(new if who == old else who, *rest) for who, *rest in self.taken]
                self.season = {new if who == old else who: n for who, n in self.season.items()}

    @rule()
    def open_the_season_again(self):
        if self.season.keys() == {"Ann", "Bo", "Cy", "Di"} and self.season["Ann"] == 3:
            self.visit.do("read", SEASON)
            if self.do("accept"):
                self.season = {name: n for n, name in enumerate(("Ann", "Bo", "Cy", "Di"), 3)}

    @rule()
    def undo(self):
        if self.past:
            self.visit.do("undo")
            self.taken, self.season = self.past.pop()

    @rule()
    def reload(self):
        self.visit.do("decline")
        again = Visit("scorekeeper")
        again.do("restore:game", self.visit.store["game"])
        assert again.params == self.visit.params

    @invariant()
    def nothing_is_lost_or_changes_owner(self):
        assert [(e.player, e.shot, e.made) for e in entries(self.visit.params)] == self.taken
        known, _ = learned(self.visit.params)
        for who, shot in product(self.season, ("hook", "three")):
            own = [made for *key, made in self.taken if key == [who, shot]]
            assert known[who, shot][0] == f"{self.season[who] + sum(own)} of {10 + len(own)}"


TestAfternoons = Afternoons.TestCase
TestAfternoons.settings = settings(max_examples=25, stateful_step_count=20)


def test_a_change_in_mid_game_never_rewrites_the_taps():
    visit = Visit("scorekeeper")
    visit.do("tap", "made", "made", "made", "missed")
    assert "count from the next" not in visit.do("add")
    assert "shot 7: costs" in visit.do("edit:name:left-hand layup", "lefty")
    assert {name for name, _ in visit.params["taps"]} == {"lefty"}
    for change, value in (
        ("no_repeats", True),
        ("max_matches", 1),
        ("first", 2),
        ("remove", "lefty"),
    ):
        shown = visit.do(change, value)
        assert "count from the next" in shown
        assert "Rival missed, and took H. Your call lefty" in shown
        assert "count from the next" not in visit.do("undo")


def test_it_follows_the_coachs_shots_until_it_has_its_own():
    coach, visit = Visit("coach"), Visit("scorekeeper")
    coach.use("shot,Ann,Bo\ndunk,.7,.1")
    assert "Ann's call dunk" in visit.do("restore:borrowed", coach.store["coach"])
    visit.do("edit:name:dunk", "slam")
    coach.use("shot,Ann,Bo\nhook,.7,.1")
    assert "Ann's call slam" in visit.do("restore:borrowed", coach.store["coach"])
    assert "Ann's call hook" in visit.do("use_coach")
    released = (FIXTURES / "coach-v1.json").read_text().replace("half court", "logo")
    assert "logo: costs" in Visit("scorekeeper").do("restore:borrowed", released)


@pytest.mark.parametrize(
    "damage", [{"version": 3}, {"params": {"taps": [["?", 1]]}}, {"params": 1}]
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
    shots = [horse.Shot(f"s{n}", n / 12, 0.5) for n in range(1, 11)]
    visit = Visit("scorekeeper", shots=shots, max_matches=2)
    assert "Working it out" in visit.do("no_repeats", True)
    assert "Working it out" in visit.do("word", "horse")  # other events do not wait for it
    best = horse.solve(horse.Match(shots, horse.Rules(no_repeats=True, max_matches=2))).best_shot()
    assert f"Your call {best.name}" in visit.wait()
    assert visit.shares[:-1] == sorted(visit.shares[:-1])
