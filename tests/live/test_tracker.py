import json
import re
from base64 import b64encode

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from horsesense import InputError, derby
from horsesense.derby.files.evening import game_to_dict, to_link
from horsesense.live.apps import find
from horsesense.live.apps.tracker.state import evening_of, mark, saved
from support import FIXTURES, INPUTS
from visiting import Visit

TRACKER = find("tracker")
TABLE = {"players": ["Ann", "Bo"], "hands": [4 * derby.HORSES[:5], 4 * derby.HORSES[5:]]}
RACE = (7, 3, 10, 9, 7, 2, 2, 2)
OLD = (FIXTURES / "evening-v1.json").read_text()


def test_the_tracker_admits_no_invalid_state():
    visit = Visit("tracker")
    assert "2 & 12 tie: 20.1%" in visit.do("undo")
    assert "scratched twice" in visit.do("tap", 7, 7)
    assert "must be a number from 0" in visit.do("base", -1)
    assert "Horse 2 wins!" in visit.do("tap", 3, 10, 9, 2, 2, 2)
    assert "race is over" in visit.do("tap", 5)
    assert "Horse 2 wins!" in visit.do("preset", "by-twos")
    assert "0/4" in visit.do("new")
    assert "Horse 2 wins!" in visit.do("undo")


def test_money_that_was_won_stays_won_when_the_stakes_change():
    visit = Visit(
        "tracker", players=["Ann", "Bo"], hands=[4 * derby.HORSES[:5], 4 * derby.HORSES[5:]]
    )
    assert "Bo pays Ann $8.00" in visit.do("tap", 7, 3, 10, 9, 2, 2, 2)
    assert "Bo pays Ann $8.00" in visit.do("base", 1)
    assert (visit.params["base"], visit.params["lead"]) == (1, 1)


def test_opening_another_game_loses_nothing():
    visit = Visit("tracker", scratches=[7, 3])
    assert "damaged" in visit.do("link", "abc")
    assert "version 9" in visit.open('{"format": "horsesense-evening", "version": 9}')
    assert visit.params["scratches"] == [7, 3]
    visit.open(derby.dump_evening(derby.Evening([derby.Game(derby.Race((2,)))])))
    assert visit.params["scratches"] == [2]
    visit.do("unshelve", mark(visit.params["shelf"][0]))
    assert visit.params["scratches"] == [7, 3]


def test_changes_at_awkward_moments_lose_no_cards_and_no_money():
    visit = Visit(
        "tracker", players=["Ann", "Bo"], hands=[4 * derby.HORSES[:5], 4 * derby.HORSES[5:]]
    )
    visit.do("tap", 7, 3, 10, 9, 2, 2)
    assert "would already have won" in visit.do("preset", "sprint")
    assert "cards are in play" in visit.do("decks", 2)
    assert "change fees that are paid" in visit.do("names", "Ann, Bo, Cy")
    visit.do("tap", 2)
    visit.do("names", "Cy, Ann, Bo")
    assert visit.params["lead"] == 2
    visit.do("names", "Cy, Anne, Bo")
    assert "Bo pays Anne $8.00" in visit.do("answer", "same:Ann")
    assert "Bo pays Ann $8.00" in visit.do("undo", "", "")
    assert visit.params["players"] == ["Cy", "Ann", "Bo"]


def finished(**params):
    visit = Visit("tracker", **TABLE | params)
    visit.do("tap", *RACE)
    return visit


def totals(visit):
    return evening_of(visit.params).totals()


@pytest.mark.parametrize(
    ("event", "value", "key", "wanted"),
    [
        ("lead", "Ann", "lead", 0),
        ("hand:Bo", "2 j Q", "hands", [[], [2, 11, 12]]),
        ("decks", 2, "decks", 2),
        ("race_starts", "next", "race_starts", "next"),
        ("names", "Bo, Ann, Cy", "players", ["Bo", "Ann", "Cy"]),
    ],
)
def test_setting_up_after_a_finish_is_for_the_next_race(event, value, key, wanted):
    visit = finished()
    assert "Horse 2 wins!" in visit.do(event, value)
    assert "Tap the first scratch" in visit.do("new")
    assert (totals(visit), visit.params[key]) == ({"Ann": 800, "Bo": -800}, wanted)


def test_a_missing_card_is_entered_by_a_correction_and_never_by_a_deal():
    visit = finished(hands=[4 * derby.HORSES[:5], (4 * derby.HORSES[5:])[:-1]])
    assert "Race 1 is not in the totals: nobody has Q.Correct race 1" in visit.do("deal")
    visit.do("correct", 1)
    assert "already being played" in visit.do("deal")
    assert "Bo pays Ann $8.00" in visit.do("hand:Bo", "7 8 9 10 J Q " * 4)
    assert "J J J J Q Q Q Q" in visit.do("lead", "Bo")
    assert totals(visit) == {"Ann": 825, "Bo": -825}
    assert "Rolls (3): 7, 2, 2." in visit.do("take_back")


def test_typed_cards_outlast_a_deal_and_a_change_of_decks():
    visit = Visit("tracker", **TABLE)
    typed = visit.params["hands"]
    visit.do("decks", 2, 1)
    assert "Undo the deal" in visit.do("deal").replace("Undothe", "Undo the")
    later = Visit("tracker")
    for key, text in visit.store.items():
        later.do(f"restore:{key}", text)
    assert later.params["hands"] != typed
    later.do("undo")
    assert later.params["hands"] == typed


@pytest.mark.parametrize("hands", [TABLE["hands"], []])
def test_the_lead_moves_fees_that_are_paid_only_as_a_correction(hands):
    visit = Visit("tracker", **TABLE | {"hands": hands})
    visit.do("tap", *RACE[:5])
    assert "Correct this race first" in visit.do("lead", "Bo")
    visit.do("correct", 1)
    assert "Bo pays $0.25 for the 7" in visit.do("lead", "Bo")


@pytest.mark.parametrize(("answer", "winner"), [("same:Ann", "Anne"), ("new:", "Ann")])
def test_a_changed_name_between_races_is_asked_about(answer, winner):
    visit = finished()
    visit.do("new")
    assert re.search(r"Who is Anne\?.*as Ann \(\+\$8.00\)", visit.do("names", "Anne, Bo"))
    assert "First answer the question" in visit.do("deal")
    assert "Who is" not in visit.do("answer", answer)
    assert (list(totals(visit)), visit.params["players"]) == ([winner, "Bo"], ["Anne", "Bo"])


@pytest.fixture
def third():
    visit = Visit("tracker")
    visit.open((INPUTS / "evening-in-race-three.json").read_text())
    return visit


FINISH = (8, 3, 12, 3, 7, 5, 3, 6, 3)


def test_each_changed_name_is_asked_about_and_a_newcomer_is_told_what_they_take_over(third):
    assert "Who is John?" in third.do("names", "Ann, Bo, Cy, John, Flo")
    shown = third.do("answer", "same:Jon")
    assert re.search(r"Who is Flo\?.*Somebody new, who takes over all of race 3 from Ed", shown)
    third.do("answer", "new:Ed")
    third.do("tap", *FINISH)
    assert totals(third) == {"Ann": 200, "Bo": 240, "Cy": -177, "John": -163, "Ed": -180, "Flo": 80}
    shown = third.do("names", "Ann, Bo, Cy, Ed, Flo")
    assert "Ed (−$1.80), back again" in shown
    assert "same person" not in shown  # Ed and John have played each other
    assert "as Flo (+$0.80): add their money together" in third.do("names", "Ann, Bo, Cy, John, Ed")
    third.do("answer", "same:Flo")
    assert totals(third) == {"Ann": 200, "Bo": 240, "Cy": -177, "John": -163, "Ed": -100}


def test_hands_are_corrected_together(third):
    third.do("correct", 1)
    before, jon = totals(third), {"hand:Jon": "2 3 4 5 6 8 9 J"}
    ann = {"hand:Ann": "3 4 5 6 7 8 9 10"}
    third.type(ann | {"hand:Jon": "2 13"})
    assert (totals(third), third.refused["hand:Ann"]) == (before, "")
    shown = third.type(ann | jon)
    assert totals(third) == {"Ann": -24, "Bo": 151, "Cy": -87, "Jon": 140, "Ed": -180}
    assert [totals(third)[name] - before[name] for name in before] == [-214, 1, 0, 213, 0]
    assert "Correcting race 1. So far: Ann −$2.14, Bo +$0.01, Jon +$2.13." in shown


def test_nobody_plays_on_or_sets_up_in_a_forgotten_correction(third):
    third.do("correct", 3)
    assert "Correcting" not in third.do("tap", FINISH[0])
    third.do("tap", *FINISH[1:-1])
    third.do("correct", 1)
    assert "press done correcting first" in third.do("new").lower()
    last, before = evening_of(third.params).games[0].race.rolls[-1], totals(third)
    shown = third.do("take_back")
    assert "Race 1 is not in the totals: it has no finish." in shown
    assert "Race 3 is not in the totals: it is still being played." in shown
    assert "Correcting" not in third.do("tap", last)
    assert totals(third) == before
    third.do("correct", 3)
    third.do("tap", FINISH[-1])
    third.do("lead", "Ed")
    assert totals(third) == {"Ann": 200, "Bo": 240, "Cy": -177, "Jon": -163, "Ed": -100}


def test_many_links_do_not_drop_the_evening_that_was_here():
    visit = finished()
    own = visit.store["game"]
    for horse in derby.HORSES:
        visit.do(
            "link", to_link(derby.dump_evening(derby.Evening([derby.Game(derby.Race((horse,)))])))
        )
    visit.do("unshelve", mark(own))
    assert visit.store["game"] == own


def test_storage_of_version_1_opens_whole_and_is_saved_as_version_2():
    visit = Visit("tracker")
    visit.do("restore:game", OLD)
    visit.do("restore:shelf", json.dumps(json.loads(OLD)))
    for text in (visit.store["game"], visit.store["shelf"]):
        assert (json.loads(text)["version"], derby.load_evening(text)) == (
            2,
            derby.load_evening(OLD),
        )
    rolls = visit.params["rolls"]
    visit.do("undo")
    assert visit.params["rolls"] == rolls[:-1]


VALUES = {
    "board": ["1 1 2 2 2 2", "sprint"],
    "preset": ["sprint", "standard"],
    "base": ["0.01", "1"],
    "fees": ["1", "3, 1"],
    "scratch_count": ["0", "2"],
    "scratch_by": ["dice", "cards"],
    "repeat_fee": [True, False],
    "decks": ["1", "2"],
    "race_starts": ["lead", "next"],
    "leftovers": ["dealt", "aside"],
    "lead": ["a", "b"],
    "names": ["a,b,c", "b,a", "a,b,d", "z,b,c", "z,y,c", "y,c,d", "A,z,c", ""],
    "fields": [{"hand:b": "2 2 q"}, {"hand:b": "", "hand:a": "3"}, {"hand:b": "13"}],
    "tap": ["2", "7", "8"],
    "correct": ["1", "2"],
    "open": [b64encode(text.encode()).decode() for text in (OLD, "{")],
    "link": [to_link(OLD)],
    "settings": [game_to_dict(derby.Game(derby.Race((2, 3))))],
} | {name: [""] for name in ("throw", "deal", "clear", "new", "new_evening", "done", "take_back")}
OPENING = ("open", "link", "unshelve", "new_evening", "settings")


def test_the_machine_knows_every_event():
    by_rule = {"answer", "undo", "restore", "unshelve", "discard"}
    assert {name.split(":")[0] for name in VALUES} | by_rule == set(TRACKER.actions)


def won(params):
    """The money of each finished race that has players, in order."""
    games = (game for game in evening_of(params).games if game.race.winner and game.table)
    totals = (derby.Evening([game]).totals() for game in games)
    return [{name.casefold(): cents for name, cents in each.items()} for each in totals]


def paying(params):
    """What has been paid in the race that is being played."""
    game = evening_of(params).games[-1]
    paid = game.paid() if game.dealt and not game.race.winner else {}
    return {name.casefold(): cents for name, cents in paid.items() if cents}


class Evenings(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        table = derby.Table(list("abc")).dealt(derby.Rules(), rng=1)
        start = {"board": [2] * 6, "fees": [1, 2], "players": table.players, "hands": table.hands}
        self.params, self.before = TRACKER.changed({}, start), []

    def do(self, name, value):
        old = self.params
        try:
            self.params = new = TRACKER.respond(old, name, value)
        except InputError:
            return
        if new == old:
            return
        self.before.append(old)
        assert TRACKER.respond(new, "undo", "") | {"history": []} == old | {"history": []}
        then, now = won(old), won(new)[: len(won(old))]
        if name.startswith(OPENING):
            assert saved(old) in (saved(new), *new["shelf"]) or not then
        elif "correcting" not in old["mode"]:
            if name == "answer" and value.startswith("same:"):
                asked = re.search(r"Who is (\w)\?", TRACKER.page(old))[1].casefold()
                gone = value.removeprefix("same:").casefold()
                then = [{asked if n == gone else n: c for n, c in m.items()} for m in then]
            assert now == then
            if name == "names":
                assert paying(new) == paying(old)

    @rule(event=st.sampled_from([(name, value) for name in VALUES for value in VALUES[name]]))
    def any_event(self, event):
        if event[0] not in ("throw", "deal"):
            self.do(*event)
            return
        # These two are random, so they are checked and then taken back.
        steps = len(self.before)
        self.do(*event)
        if len(self.before) > steps:
            self.undo()

    @rule(names=st.sampled_from(VALUES["names"]), picks=st.lists(st.integers(0, 5), min_size=3))
    def change_names_and_answer(self, names, picks):
        self.do("names", names)
        for pick in picks:
            if answers := re.findall(r'name="answer" value="([^"]*)"', TRACKER.page(self.params)):
                self.do("answer", answers[pick % len(answers)])

    @rule(throws=st.lists(st.integers(2, 6), min_size=6, max_size=9))
    def play(self, throws):
        for throw in throws:
            self.do("tap", str(throw))

    @rule(seed=st.integers(0, 9))
    def type_the_hands(self, seed):
        params = self.params
        if params["players"]:
            rules = evening_of(params).games[-1].race.rules
            table = derby.Table(params["players"]).dealt(rules, rng=seed)
            self.do("clear", "")
            for name, hand in zip(table.players, table.hands, strict=True):
                self.do(f"hand:{name}", " ".join(map(str, hand)))

    @rule(name=st.sampled_from(["unshelve", "discard"]))
    def shelf(self, name):
        for text in self.params["shelf"][:1]:
            self.do(name, mark(text))

    @rule()
    def undo(self):
        if self.params["history"]:
            self.params = TRACKER.respond(self.params, "undo", "")
            assert self.params | {"history": []} == self.before.pop() | {"history": []}

    @rule()
    def reload(self):
        again = TRACKER.changed({}, {})
        for key, text in TRACKER.store(self.params).items():
            again = TRACKER.respond(again, f"restore:{key}", text)
        assert again == self.params

    @invariant()
    def money_is_conserved(self):
        evening = evening_of(self.params)
        assert sum(evening.totals().values()) == 0
        for game in (game for game in evening.games if game.dealt):
            assert sum(game.paid().values()) == round(100 * game.kitty)

    def teardown(self):
        assert "New game" in TRACKER.page(self.params)


TestEvenings = Evenings.TestCase
TestEvenings.settings = settings(max_examples=60, stateful_step_count=30)
