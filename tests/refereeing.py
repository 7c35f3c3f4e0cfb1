"""A game of HORSE kept apart from the scorekeeper's code, to check it against."""

from collections import defaultdict
from types import SimpleNamespace

from horsesense import horse


class Referee:
    """It moves on only through `Match.play`, which it feeds the attempts as its random numbers."""

    def __init__(self, match, first=1):
        self.match = match
        self.solved = horse.solve(match)
        self.position = horse.Position(caller=first)
        self.picked = None  # a shot that the caller has chosen, and not yet taken
        self.called = None  # the shot that is being matched
        self.pending = []  # whether each attempt at that shot went in
        self.attempts = []

    @property
    def winner(self):
        return self.match.winner(self.position)

    @property
    def shooter(self):
        return 3 - self.position.caller if self.called else self.position.caller

    def free(self):
        return list(self.solved.calls(self.position))

    def shot(self):
        return self.called or self.picked or self.solved.best_shot(self.position)

    def _after(self, shot, outcomes):
        """The next position, or None if the rules want another attempt."""
        numbers = [1.0 if not made else -1.0 for made in outcomes]
        try:
            return self.match.play(
                self.position, shot, SimpleNamespace(random=lambda: numbers.pop(0))
            )
        except IndexError:
            return None

    def tap(self, made):
        shot = self.shot()
        self.picked = None
        self.attempts.append((self.shooter, shot.name, made))
        self.pending.append(made)
        self.called = shot
        if position := self._after(shot, self.pending):
            self.position = position
            self.called = None
            self.pending = []
            if not self.winner and not self.free():
                self.position = self.match.play(position, None)

    def chance(self, more=()):
        position = (
            self._after(self.called, [*self.pending, *more]) if self.called else self.position
        )
        if position is None:
            p = self.called.chances(self.shooter)[0]
            return p * self.chance((*more, True)) + (1 - p) * self.chance((*more, False))
        winner = self.match.winner(position)
        return float(winner == 1) if winner else self.solved.win_probability(position)

    def says(self, names):
        name = names[(self.winner or self.shooter) - 1]
        if self.winner:
            return "You win!" if name == "You" else f"{name} wins!"
        task = ("call", "turn to match", "second try at")[len(self.pending)]
        whose = "Your" if name == "You" else f"{name}'s"
        return f"{whose} {task} {self.shot().name}"

    def counts(self):
        """For each shot, each player's makes and attempts."""
        found = defaultdict(lambda: [[0, 0], [0, 0]])
        for player, name, made in self.attempts:
            found[name][player - 1][0] += made
            found[name][player - 1][1] += 1
        return dict(found)
