"""What the two apps' state machines share: events, Undo and reloads, beside a record on paper."""

from copy import deepcopy

from hypothesis.stateful import RuleBasedStateMachine, precondition, rule


class BesidePaper(RuleBasedStateMachine):
    #: The parameters that are no step to undo.
    passing = ("_asking",)

    def __init__(self, visit, paper):
        super().__init__()
        self.visit = visit
        self.paper = paper
        self.past = []

    def lasting(self, params):
        return {name: value for name, value in params.items() if name not in self.passing}

    def do(self, name, value=""):
        """Whether the event changed anything. One that is refused must not."""
        before = self.visit.params
        self.shown = self.visit.do(name, value)
        if self.visit.refused:
            assert self.visit.params == before
        if changed := self.visit.params["history"] != before["history"]:
            self.past.append((self.lasting(before), deepcopy(self.paper)))
        return changed

    @precondition(lambda self: self.past)
    @rule()
    def undo(self):
        self.visit.do("undo")
        before, self.paper = self.past.pop()
        assert self.lasting(self.visit.params) == before

    @rule()
    def reload(self):
        again = self.visit.reloaded()
        assert self.lasting(again.params) == self.lasting(self.visit.params)
        self.visit = again
