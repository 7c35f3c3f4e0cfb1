"""Random evenings in the tracker, beside a reckoning on paper."""

import re
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, field, replace
from random import Random

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import invariant, precondition, rule

from beside_paper import BesidePaper
from horsesense import derby
from visiting import Visit

NAMES = st.sampled_from(["Ann", "Bob", "Cy", "Di", "Flo"])
FEES, STEPS = (1, 2), 2


@dataclass
class Sheet:
    """One race on paper."""

    players: list
    cents: int
    lead: str
    hands: dict = field(default_factory=dict)
    throws: list = field(default_factory=list)

    def fees(self):
        return dict(zip(self.throws, FEES, strict=False))

    def winner(self):
        moves = Counter(throw for throw in self.throws if throw not in self.fees())
        return next((horse for horse in moves if moves[horse] == STEPS), None)

    def from_the_lead(self):
        seat = self.players.index(self.lead)
        return self.players[seat:] + self.players[:seat]

    def paid(self):
        fees, order = self.fees(), self.from_the_lead()
        bases = {who: sum(fees.get(card, 0) for card in self.hands.get(who, ())) for who in order}
        for turn, throw in enumerate(self.throws[len(FEES) :]):
            bases[order[turn % len(order)]] += fees.get(throw, 0)
        return {who: self.cents * count for who, count in bases.items()}

    def profits(self):
        if not self.winner() or sum(map(len, self.hands.values())) < 44:
            return {}
        profits = {who: -cents for who, cents in self.paid().items()}
        order, winner = self.from_the_lead(), self.winner()
        shares = [who for who in order for card in self.hands.get(who, ()) if card == winner]
        for cent in range(sum(self.paid().values())):
            profits[shares[cent % len(shares)]] += 1
        return profits

    def replace(self, old, new):
        self.players = [new if who == old else who for who in self.players]
        self.hands = {new if who == old else who: hand for who, hand in self.hands.items()}
        self.lead = new if self.lead == old else self.lead

    def drop(self, name):
        if self.lead == name:
            self.lead = self.from_the_lead()[1]
        self.players.remove(name)
        self.hands.pop(name, None)


@dataclass
class Paper:
    sheets: list
    correcting: int | None = None
    waiting: bool = False  # the last sheet is for a race that New game has not begun
    moves: dict = field(default_factory=dict)  # whether each joins the next race, or leaves

    def on_show(self):
        return self.sheets[-1 - self.waiting if self.correcting is None else self.correcting]

    def add_sheet(self):
        last = self.sheets[-1]
        lead = last.from_the_lead()[1] if last.winner() else last.lead
        sheet = replace(last, players=list(last.players), lead=lead, hands={}, throws=[])
        sheet.players += [n for n, joins in self.moves.items() if joins and n not in last.players]
        for name, joins in self.moves.items():
            if not joins and name in sheet.players:
                sheet.drop(name)
        self.sheets.append(sheet)
        self.moves = {}

    def being_set_up(self):
        if self.correcting is not None:
            return self.on_show()
        if self.sheets[-1].winner():
            self.add_sheet()
            self.waiting = True
        return self.sheets[-1]

    def is_in_play(self):
        return self.correcting is None and bool(self.being_set_up().throws)

    def totals(self):
        totals = Counter()
        for sheet in self.sheets:
            totals.update(sheet.profits())
        return dict(totals)


def dealt(players, seed):
    deck = 4 * list(derby.HORSES)
    Random(seed).shuffle(deck)
    return {who: sorted(deck[seat :: len(players)]) for seat, who in enumerate(players)}


class Evenings(BesidePaper):
    def __init__(self):
        players = ["Ann", "Bob", "Cy"]
        hands = dealt(players, 1)
        rules = {"board": [STEPS] * 6, "fees": FEES, "base": 0.07}
        visit = Visit("tracker", players=players, hands=list(hands.values()), **rules)
        visit.do("ask")  # so that there is something stored
        super().__init__(visit, Paper([Sheet(players, 7, "Ann", hands)]))
        self.refused = []

    def enter(self, name, value=""):
        """The same for a control of the race that is being set up, named as the page names it."""
        return self.do(self.visit.about + name, value)

    @rule(throws=st.lists(st.integers(2, 6), min_size=2, max_size=9))
    def play(self, throws):
        for throw in throws:
            if self.do("tap", throw):
                (sheet := self.paper.on_show()).throws.append(throw)
                if sheet is self.paper.sheets[-1]:
                    self.paper.correcting, self.paper.waiting = None, False

    @rule(is_sure=st.booleans())
    def new_game(self, is_sure):
        last = self.paper.sheets[-1]
        if self.do("new", "abandon" if is_sure else ""):
            assert is_sure or last.winner() or not last.throws, "a race was abandoned unasked"
            if last.throws:
                self.paper.add_sheet()
            self.paper.waiting = False

    @rule(cents=st.sampled_from([1, 10, 25]))
    def type_a_base(self, cents):
        self.send_base(self.visit.about, self.race_being_set_up(), cents)

    @precondition(lambda self: self.refused)
    @rule()
    def a_refused_entry_comes_again(self):
        self.send_base(*self.refused[-1])

    def race_being_set_up(self):
        paper = deepcopy(self.paper)
        wanted = paper.being_set_up()
        return next(number for number, sheet in enumerate(paper.sheets) if sheet is wanted)

    def send_base(self, about, race, cents):
        if self.do(f"{about}base", cents / 100):
            assert race == self.race_being_set_up(), "an entry went to another race"
            assert not self.paper.is_in_play() or not any(self.paper.sheets[-1].paid().values())
            self.paper.being_set_up().cents = cents
        elif self.visit.refused:
            self.refused.append((about, race, cents))

    @rule(seed=st.integers(0, 9), slip=st.sampled_from(["", "", " 13", " 2 2 2 2 2"]))
    def type_the_hands(self, seed, slip):
        hands = dealt(deepcopy(self.paper).being_set_up().players, seed)
        typed = {f"hand:{who}": " ".join(map(str, hand)) + slip for who, hand in hands.items()}
        if self.enter("hands", typed):
            assert not slip
            self.paper.being_set_up().hands = hands

    @rule(name=NAMES)
    def add_player(self, name):
        if not self.enter("add_player", {"name": name}):
            return
        if not self.paper.is_in_play():
            self.paper.being_set_up().players.append(name)
        elif self.paper.moves.pop(name, True):
            self.paper.moves[name] = True

    @rule(name=NAMES)
    def leave(self, name):
        if not self.enter(f"leave:{name}", "sure"):
            return
        if not self.paper.is_in_play():
            self.paper.being_set_up().drop(name)
        elif not self.paper.moves.pop(name, False):
            self.paper.moves[name] = False

    @rule(old=NAMES, new=NAMES)
    def hand_over(self, old, new):
        self.enter("ask:hand_over", old)
        quoted = re.search(r"and \$(\d+)\.(\d\d) paid", self.shown)
        if not self.enter(f"hand_over:{old}", {"name": new}):
            return
        (sheet := self.paper.being_set_up()).replace(old, new)
        if sheet is self.paper.sheets[-1]:
            self.paper.moves = {n: j for n, j in self.paper.moves.items() if n not in (old, new)}
        if sheet.throws:
            assert int(quoted[1] + quoted[2]) == sheet.paid()[new]

    @rule(old=NAMES, new=NAMES)
    def rename(self, old, new):
        if self.enter(f"rename:{old}", {"name": new}):
            self.paper.being_set_up()
            for sheet in self.paper.sheets:
                sheet.replace(old, new)
            self.paper.moves = {new if n == old else n: j for n, j in self.paper.moves.items()}

    @rule(number=st.integers(1, 3))
    def correct(self, number):
        if self.do("correct", number):
            self.paper.correcting = number - 1

    @rule(rolls=st.lists(st.integers(2, 6), max_size=4))
    def retype_the_rolls(self, rolls):
        if self.enter("throws", {"rolls": " ".join(map(str, rolls))}):
            self.paper.on_show().throws[len(FEES) :] = rolls

    @precondition(lambda self: self.paper.correcting is not None)
    @rule()
    def done_correcting(self):
        self.do("done")
        self.paper.correcting, self.paper.waiting = None, False

    @rule()
    def open_its_own_download(self):
        before = self.visit.params
        self.visit.open(self.visit.download("derby-evening.json"))
        assert self.lasting(self.visit.params) == self.lasting(before)

    @invariant()
    def the_page_agrees_with_the_paper(self):
        evening = derby.load_evening(self.visit.download("derby-evening.json").decode())
        for game, sheet in zip(evening.games, self.paper.sheets, strict=True):
            table, race = game.table, game.race
            assert list(table.players) == sheet.players
            assert list(map(list, table.hands)) == [sheet.hands.get(n, []) for n in sheet.players]
            assert (table.players[table.lead], race.rules.cents) == (sheet.lead, sheet.cents)
            assert [*race.scratches, *race.rolls] == sheet.throws
        assert evening.totals() == self.paper.totals()
        assert sum(evening.totals().values()) == 0


TestEvenings = Evenings.TestCase
TestEvenings.settings = settings(max_examples=40, stateful_step_count=30)
