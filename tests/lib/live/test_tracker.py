import json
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
    visit = Visit("tracker", **TABLE)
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
    visit = Visit("tracker", **TABLE)
    visit.do("tap", 7, 3, 10, 9, 2, 2)
    assert "would already have won" in visit.do("preset", "sprint")
    assert "cards are in play" in visit.do("decks", 2)
    assert "use the buttons beside their names" in visit.do("names", "Ann, Bo, Cy")
    assert "after this race" in visit.do("move_up", "Bo")
    visit.do("tap", 2)
    visit.do("add_player", {"name": "Cy"})
    visit.do("move_up", "Cy")
    assert (visit.params["players"], visit.params["lead"]) == (["Ann", "Cy", "Bo"], 2)
    assert "Bo pays Anne $8.00" in visit.do("rename:Ann", {"name": "Anne"})
    assert "Bo pays Ann $8.00" in visit.do("undo")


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
        ("hands", {"hand:Bo": "2 j Q"}, "hands", [[], [2, 11, 12]]),
        ("decks", 2, "decks", 2),
        ("race_starts", "next", "race_starts", "next"),
        ("add_player", {"name": "Cy"}, "players", ["Ann", "Bo", "Cy"]),
        ("hand_over:Ann", {"name": "Cy"}, "players", ["Cy", "Bo"]),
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
    assert "Bo pays Ann $8.00" in visit.do("hands", {"hand:Bo": "7 8 9 10 J Q " * 4})
    assert "J J J J Q Q Q Q" in visit.do("lead", "Bo")
    assert totals(visit) == {"Ann": 825, "Bo": -825}
    assert "Rolls (3): 7, 2, 2." in visit.do("throws", {"rolls": "7 2 2"})


def test_typed_cards_outlast_a_deal_and_a_change_of_decks():
    visit = Visit("tracker", **TABLE)
    typed = visit.params["hands"]
    visit.do("decks", 2, 1)
    assert "Undo the deal" in visit.do("deal").replace("Undothe", "Undo the")
    later = visit.reloaded()
    assert later.params["hands"] != typed
    later.do("undo")
    assert later.params["hands"] == typed


@pytest.mark.parametrize("hands", [TABLE["hands"], []])
def test_the_lead_moves_fees_that_are_paid_only_as_a_correction(hands):
    visit = Visit("tracker", **TABLE | {"hands": hands})
    visit.do("tap", *RACE[:5])
    assert "press Correct this race" in visit.do("lead", "Bo")
    visit.do("correct", 1)
    assert "Bo pays $0.25 for the 7" in visit.do("lead", "Bo")


def test_names_are_a_list_only_until_a_card_or_a_cent_is_somebodys():
    visit = Visit("tracker")
    visit.do("names", "Ann, Bo")
    visit.do("lead", "Bo")
    assert "Hand over" not in visit.do("names", "Cy\nAnn\nBo")
    assert (visit.params["players"], visit.params["lead"]) == (["Cy", "Ann", "Bo"], 2)
    assert "Hand over" in visit.do("deal")
    assert 'name="names"' not in visit.html
    hands = visit.params["hands"]
    assert "Bo's cards will be nobody's" in visit.do("leave:Bo")
    visit.do("hand_over:Bo", {"name": "Flo"})
    assert (visit.params["players"][2], visit.params["hands"]) == ("Flo", hands)


def test_a_name_may_have_a_colon():
    visit = Visit("tracker", **TABLE | {"players": ["Ann: 1", "Bo"]})
    visit.do(f"{visit.about}rename:Ann: 1", {"name": "Ann"})
    assert visit.params["players"] == ["Ann", "Bo"]


def test_new_game_asks_before_it_abandons_a_race():
    visit = Visit("tracker", **TABLE)
    visit.do("tap", *RACE[:5])
    assert "A new game gives back its $10.25." in visit.do("new")
    assert "Abandon" not in visit.do("ask")
    assert (visit.params["rolls"], visit.params["earlier"]) == ([7], [])
    assert "Tap the first scratch" in visit.do("new", "abandon")


def test_the_odd_cents_are_named():
    assert "odd cent" not in Visit("tracker", **TABLE).do("tap", 7, 3, 10, 9, 2, 2, 2)
    hands = [[2, *4 * derby.HORSES[1:5]], [2, 2, 2, *4 * derby.HORSES[5:]]]
    visit = Visit("tracker", players=["Ann", "Bo"], hands=hands, base=0.01)
    shown = visit.do("tap", 7, 3, 10, 9, 10, 2, 2, 2)  # 43 cents, for four cards
    assert "Each share is $0.10. Of the rest, Ann gets 1 odd cent and Bo gets 2 odd cents." in shown
    assert "Each of its cards takes about $0.10." in shown


def test_the_finish_says_what_a_share_is_with_or_without_players():
    assert "Each of its cards takes $2.50." in Visit("tracker").do("tap", 7, 3, 10, 9, 2, 2, 2)
    others = [card for card in derby.HORSES[1:] for _ in range(4)]
    hands = [others[seat::5] for seat in range(5)]  # which leaves all four 2s over
    visit = Visit("tracker", players=list("ABCDE"), hands=hands, leftovers="aside")
    shown = visit.do("tap", 7, 3, 10, 9, 2, 2, 2)
    assert "Nobody holds it, so each player takes $2.00." in shown


def test_a_full_evening_can_be_seen_but_gets_no_more_races():
    game = evening_of(finished().params).games[0]
    visit = Visit("tracker")
    assert "After 200 races" in visit.open(derby.dump_evening(derby.Evening([game] * 200)))
    for event, value in (("new", ""), ("base", 1), ("add_player", {"name": "Cy"})):
        assert "holds 1 to 200 races" in visit.do(event, value)
    assert "Bo to roll" in visit.do("new_evening")


@pytest.fixture
def third():
    visit = Visit("tracker")
    visit.open((INPUTS / "evening-in-race-three.json").read_text())
    return visit


FINISH = (8, 3, 12, 3, 7, 5, 3, 6, 3)


def test_a_newcomer_pays_what_they_were_told_and_a_name_keeps_its_money(third):
    third.do("rename:Jon", {"name": "John"})
    paid = evening_of(third.params).games[2].paid()["Ed"]
    assert f"the cards, and ${paid / 100:.2f} paid" in third.do("ask:hand_over", "Ed")
    third.do("hand_over:Ed", {"name": "Flo"})
    assert evening_of(third.params).games[2].paid()["Flo"] == paid
    third.do("tap", *FINISH)
    assert totals(third) == {"Ann": 200, "Bo": 240, "Cy": -177, "John": -163, "Ed": -180, "Flo": 80}
    assert "they are two people" in third.do("rename:John", {"name": "ed"})
    third.do("rename:Flo", {"name": "Ed"})
    assert totals(third) == {"Ann": 200, "Bo": 240, "Cy": -177, "John": -163, "Ed": -100}


def test_who_comes_or_goes_in_mid_race_changes_only_the_next_one(third):
    before = evening_of(third.params)
    assert "Bo leaves after this race" in third.do("leave:Bo")
    assert "Flo joins the next race." in third.do("add_player", {"name": "Flo"})
    assert evening_of(third.params) == before
    later = third.reloaded()
    later.do("tap", *FINISH)
    later.do("new")
    assert later.params["players"] == ["Ann", "Cy", "Jon", "Ed", "Flo"]
    assert "Bo has left." in later.do("ask")
    assert totals(later) == {"Ann": 200, "Bo": 240, "Cy": -177, "Jon": -163, "Ed": -100}


@pytest.mark.parametrize(
    ("event", "values"),
    [("correct", [2]), ("link", [to_link(OLD)]), ("new_evening", [""]), ("tap", FINISH)],
)
def test_an_entry_is_for_the_race_in_which_it_was_typed_or_for_none(third, event, values):
    entry = {f"{third.about}base": "0.25"}
    third.type(entry)
    third.do(event, *values)
    before = third.params
    third.type(entry)
    assert third.params == before
    assert "another race" in third.refused[next(iter(entry))]


def test_hands_are_corrected_together(third):
    third.do("correct", 1)
    before, jon = totals(third), {"hand:Jon": "2 3 4 5 6 8 9 J"}
    ann = {"hand:Ann": "3 4 5 6 7 8 9 10"}
    third.type({"hands": ann | {"hand:Jon": "2 13"}})
    assert (totals(third), third.refused["hands:hand:Ann"]) == (before, "")
    shown = third.type({"hands": ann | jon})
    assert totals(third) == {"Ann": -24, "Bo": 151, "Cy": -87, "Jon": 140, "Ed": -180}
    assert [totals(third)[name] - before[name] for name in before] == [-214, 1, 0, 213, 0]
    assert "Correcting race 1. So far: Ann −$2.14, Bo +$0.01, Jon +$2.13." in shown
    assert "Bo +$0.01, John +$2.13." in third.do("rename:Jon", {"name": "John"})


def test_nobody_plays_on_or_sets_up_in_a_forgotten_correction(third):
    third.do("correct", 3)
    assert "Correcting" not in third.do("tap", FINISH[0])
    third.do("tap", *FINISH[1:-1])
    third.do("correct", 1)
    assert "press done correcting first" in third.do("new").lower()
    (*rolls, last), before = evening_of(third.params).games[0].race.rolls, totals(third)
    assert "after the finish" in third.do("throws", {"rolls": f"{last} " * 20})
    shown = third.do("throws", {"rolls": " ".join(map(str, rolls))})
    assert "Race 1 is not in the totals: it has no finish, so nobody pays for it." in shown
    assert "Race 3 is not in the totals: it is still being played." in shown
    assert "Correcting race 1" in third.do("tap", last)
    live = third.params["rolls"]
    assert "press Done correcting" in third.do("tap", last)
    assert third.params["rolls"] == live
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


def test_storage_of_version_1_opens_whole_and_is_saved_in_todays_version():
    visit = Visit("tracker")
    visit.do("restore:game", OLD)
    visit.do("restore:shelf", json.dumps(json.loads(OLD)))
    old = derby.load_evening(OLD)
    for text in (visit.store["game"], visit.store["shelf"]):
        assert json.loads(text)["version"] == json.loads(derby.dump_evening(old))["version"] > 1
        assert derby.load_evening(text) == old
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
    "add_player": [{"name": name} for name in ("d", "A", "")],
    "leave:b": ["", "sure"],
    "stay": ["b"],
    "throws": [{"rolls": ""}, {"rolls": "2 2 2"}, {"scratches": "7 8"}, {"scratches": "x"}],
    "hand_over:b": [{"name": "y"}],
    "move_up": ["a", "c"],
    "ask:rename": ["a"],
    "new": ["", "abandon"],
    "hands": [{"hand:b": "2 2 q"}, {"hand:b": "", "hand:a": "3"}, {"hand:b": "13"}],
    "tap": ["2", "7", "8"],
    "correct": ["1", "2"],
    "open": [b64encode(text.encode()).decode() for text in (OLD, "{")],
    "link": [to_link(OLD)],
    "settings": [game_to_dict(derby.Game(derby.Race((2, 3))))],
} | {name: [""] for name in ("throw", "deal", "clear", "new_evening", "done")}
OPENING = ("open", "link", "unshelve", "new_evening", "settings")


def test_the_machine_knows_every_event():
    by_rule = {"rename", "race", "undo", "restore", "unshelve", "discard"}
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


class AnyEvents(RuleBasedStateMachine):
    """Every event under every rule. `test_evenings` follows fewer of them, to the cent."""

    def __init__(self):
        super().__init__()
        table = derby.Table(list("abc")).dealt(derby.Rules(), rng=1)
        start = {"board": [2] * 6, "fees": [1, 2], "players": table.players, "hands": table.hands}
        self.params, self.before = TRACKER.changed({}, start), []

    def do(self, name, value):
        old = self.params
        try:
            new = TRACKER.respond(old, name, value)
        except InputError:
            return
        assert "New game" in TRACKER.page(new)
        self.params = new = TRACKER.respond(new, "ask", "")  # Cancel, if there is a question
        if new == old:
            return
        self.before.append(old)
        assert TRACKER.respond(new, "undo", "") | {"history": []} == old | {"history": []}
        then, now = won(old), won(new)[: len(won(old))]
        if name.startswith(OPENING):
            assert saved(old) in (saved(new), *new["shelf"]) or not then
        elif "correcting" not in old["mode"]:
            assert now == then
            if name.startswith(("names", "add_player", "leave", "move_up")):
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
            hands = zip(table.players, table.hands, strict=True)
            self.do("hands", {f"hand:{name}": " ".join(map(str, hand)) for name, hand in hands})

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


TestAnyEvents = AnyEvents.TestCase
TestAnyEvents.settings = settings(max_examples=60, stateful_step_count=30)
