"""Random afternoons in the scorekeeper, beside a tally on paper."""

import csv
from dataclasses import dataclass, field

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import invariant, precondition, rule

from beside_paper import BesidePaper
from horsesense.live.apps.scorekeeper.game import game_of
from visiting import Visit

PEOPLE = st.sampled_from(["Ann", "Bo", "Cy", "Di", "Eve"])
SHOTS = st.sampled_from(["hook", "three", "bank"])
STARTS = {
    ("Ann", "hook"): (7, 25),
    ("Ann", "three"): (2, 10),
    ("Bo", "three"): (3, 10),
    ("Cy", "hook"): (9, 20),
    ("Cy", "three"): (4, 10),
}
SEASON = "player,shot,chance\n" + "".join(
    f"{who},{shot},{made} of {tries}\n" for (who, shot), (made, tries) in STARTS.items()
)


@dataclass
class Paper:
    starts: dict = field(default_factory=STARTS.copy)
    attempts: list = field(default_factory=list)
    people: set = field(default_factory=lambda: {"Ann", "Bo", "Cy"})
    #: The files that hold nothing but what is on this paper.
    files: list = field(default_factory=lambda: [SEASON])

    def counts(self):
        """With no count to start from, there is none until the tenth attempt."""
        counts = dict(self.starts)
        for who, shot, made in self.attempts:
            makes, tries = counts.get((who, shot), (0, 0))
            counts[who, shot] = makes + made, tries + 1
        return {
            key: f"{makes} of {tries}"
            for key, (makes, tries) in counts.items()
            if key in self.starts or tries >= 10
        }

    def rename(self, old, new):
        self.people = self.people - {old} | {new}
        self.attempts = [(new if who == old else who, *rest) for who, *rest in self.attempts]
        for who, shot in list(self.starts):
            if who == old != new:
                makes, tries = self.starts.pop((old, shot))
                more_makes, more_tries = self.starts.get((new, shot), (0, 0))
                self.starts[new, shot] = makes + more_makes, tries + more_tries


def rows_in(visit, file):
    return list(csv.reader(visit.download(file).decode("utf-8-sig").splitlines()))[1:]


def counts_in(visit):
    rows = rows_in(visit, "horse-shots.csv")
    return {(who, shot): chance for who, shot, chance, _ in rows if " of " in chance}


def attempts_in(visit):
    rows = rows_in(visit, "horse-log.csv")
    return [(who, shot, result == "made") for who, shot, result, _, day, *_ in rows if day]


class Afternoons(BesidePaper):
    passing = ("call", "offer", "reading", "_asking", "_series")

    def __init__(self):
        super().__init__(Visit("scorekeeper", word="go"), Paper())
        self.visit.use(SEASON)
        self.former_names = set()

    @rule(call=SHOTS, outcomes=st.lists(st.booleans(), min_size=1, max_size=8))
    def shoot(self, call, outcomes):
        self.do("call", call)
        for made in outcomes:
            game = game_of(self.visit.params)
            if self.do("tap", "made" if made else "missed"):
                who, shot = game.players[game.now.shooter - 1], self.visit.params["taps"][-1][0]
                self.paper.attempts.append((who, shot, made))

    @precondition(lambda self: not game_of(self.visit.params).now.called)
    @rule(name=st.just("") | SHOTS)
    def another_shot(self, name):
        self.do("call", " ")
        if not (name and self.do("trick", name)) and self.visit.params["call"] == " ":
            assert not self.do("tap", "made"), "an attempt was logged for a shot with no name"

    @rule()
    def new_game(self):
        self.do("new")

    @rule(side=st.sampled_from("12"), name=PEOPLE)
    def choose(self, side, name):
        self.do(f"seat:{side}", name)

    @rule(name=PEOPLE)
    def add_player(self, name):
        if self.do("add_player", {"name": name}):
            self.paper.people.add(name)
            self.forget_files_if_reused(name)

    @rule(old=PEOPLE, new=PEOPLE)
    def rename(self, old, new):
        is_joining = new in self.paper.people
        if self.do(f"rename:{old}", {"name": new}):
            self.paper.rename(old, new)
            self.forget_files_if_reused(new)
            self.former_names.add(old)
            if is_joining:  # a list from before may have the counts of only one of the two
                self.paper.files = [file for file in self.paper.files if "result" in file]

    def forget_files_if_reused(self, name):
        """A file means by a name whoever has it now."""
        if name in self.former_names:
            self.paper.files = []

    @rule(name=PEOPLE)
    def put_a_player_away(self, name):
        self.do("rest", name)

    @rule(name=SHOTS)
    def put_a_shot_away(self, name):
        shots = [shot for shot, *_ in self.visit.params["_shots"]]
        if name in shots:
            self.do("remove", shots.index(name))

    @rule(name=SHOTS)
    def add_a_shot(self, name):
        self.do("add", {"name": name})

    @rule(side=st.sampled_from([0, 1]), text=st.sampled_from(["5 of 6", "9 of 4", "lots"]))
    def type_a_starting_count(self, side, text):
        who, shot = self.visit.params["players"][side], self.visit.params["shots"][0][0]
        if self.do("edit", {self.visit.field(f"{who}'s chance on {shot}"): text}):
            assert text == "5 of 6"
            self.paper.starts[who, shot] = 5, 6
            self.paper.files = [file for file in self.paper.files if "result" in file]

    @rule(file=st.sampled_from(["horse-shots.csv", "horse-log.csv"]))
    def download(self, file):
        self.paper.files.append(self.visit.download(file).decode())

    @precondition(lambda self: self.paper.files)
    @rule(data=st.data())
    def open_a_file_again(self, data):
        self.visit.open(data.draw(st.sampled_from(self.paper.files)))
        assert not self.visit.refused
        assert not self.do("accept"), "a file that was here already changed something"
        assert not self.visit.refused

    @rule(order=st.permutations(["horse-shots.csv", "horse-log.csv"]))
    def move_to_another_phone(self, order):
        other = Visit("scorekeeper")
        for file in order * 2:
            other.open(self.visit.download(file))
            other.do("accept")
            assert not other.refused
        assert attempts_in(other) == self.paper.attempts
        assert counts_in(other) == self.paper.counts()

    @invariant()
    def the_page_agrees_with_the_paper(self):
        assert attempts_in(self.visit) == self.paper.attempts
        assert counts_in(self.visit) == self.paper.counts()


TestAfternoons = Afternoons.TestCase
TestAfternoons.settings = settings(max_examples=30, stateful_step_count=25)
