"""What the scorekeeper keeps: people, shots, starting chances, and a log of games.

No count is kept. Each is worked out from a starting chance and the log. A person or a shot that is
put away is only marked, so it comes back whole.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from hashlib import blake2s
from statistics import mean
from typing import Any

from horsesense._io.cells import same_name
from horsesense.horse.exact.counts import tempered
from horsesense.horse.files.shots import EXAMPLE_SHOTS
from horsesense.horse.files.values import Record, counted, parse_chance
from horsesense.horse.rules import UNNAMED
from horsesense.live.kit.panel import Params

Key = tuple[str, str]  # a person and a shot
Row = list[Any]  # an attempt: a person, a shot, and whether it went in
#: A game in the log has its `day`, its `number` in that day, an `id`, its `attempts` as rows, its
#: `winner`, and whether it was `opened` from a file.
Played = dict[str, Any]

ENOUGH = 10  # attempts, before their count takes the place of a percentage or a guess
NO_ATTEMPTS = Record(0.0, 0)
MADE_UP = "x"  # the first letter of the id that is given to a game which came without one


def made_up_id(*marks: object) -> str:
    """An id that the same game gets on any phone."""
    return f"{MADE_UP}{blake2s(repr(marks).encode(), digest_size=5).hexdigest()}"


@lru_cache(4096)
def record_of(text: str) -> Record:
    """A chance, from the text in which it is stored."""
    return parse_chance(text, "a chance", percentages=False)


def written(record: Record) -> str:
    """The inverse of `record_of`."""
    return "0 of 0" if record.tries == 0 else str(record)


def is_count(record: Record | None) -> bool:
    """Whether a chance is makes out of attempts, to which more can be added."""
    return record is not None and record.tries is not None


def plus(start: Record | None, makes: int, tries: int) -> Record:
    """A start with more attempts added. A percentage is no count, so it adds nothing to them."""
    if start is None or not is_count(start):
        start = NO_ATTEMPTS
    return counted(start.makes + makes, (start.tries or 0) + tries, "a count")


def minus(count: Record, outcomes: list[bool]) -> Record:
    """What a count was before these attempts, which it includes."""
    if count.tries is None:
        return count
    makes = max(count.makes - outcomes.count(True), 0)
    misses = max(count.tries - count.makes - outcomes.count(False), 0)
    return plus(None, makes, makes + misses)


def outcomes_in(games: Iterable[Played]) -> dict[Key, list[bool]]:
    """For each person and shot, whether each attempt went in, in order."""
    outcomes = defaultdict(list)
    for game in games:
        for who, shot, made in game["attempts"]:
            outcomes[who, shot].append(made)
    return dict(outcomes)


def together(pairs: Iterable[tuple[Key, Record]]) -> dict[Key, Record]:
    """Records by key. Two counts for one key add up, and a count beats a percentage."""
    records = dict[Key, Record]()
    for key, record in pairs:
        if is_count(record):
            records[key] = plus(records.get(key), record.makes, record.tries or 0)
        else:
            records.setdefault(key, record)
    return records


@dataclass(frozen=True)
class Season:
    """`people` and `shots` say of each name whether it is here, or put away."""

    people: dict[str, bool]
    shots: dict[str, bool]
    paint: set[str]
    starts: dict[Key, Record]
    games: list[Played] = field(default_factory=list)

    @cached_property
    def outcomes(self) -> dict[Key, list[bool]]:
        """For each person and shot, whether each attempt in the log went in."""
        return outcomes_in(self.games)

    @property
    def attempt_count(self) -> int:
        """How many attempts the log holds."""
        return sum(len(game["attempts"]) for game in self.games)

    @cached_property
    def chances(self) -> dict[Key, Record]:
        """Every chance that is more than a guess."""
        chances = dict(self.starts)
        for key, outcomes in self.outcomes.items():
            if is_count(chances.get(key)) or len(outcomes) >= ENOUGH:
                chances[key] = plus(chances.get(key), sum(outcomes), len(outcomes))
        return {key: record for key, record in chances.items() if record.tries != 0}

    def guess(self, shot: str) -> str:
        """The chance of somebody who has none at a shot: the average of those who have one."""
        known = [self.chances[who, shot] for who in self.people if (who, shot) in self.chances]
        average = mean(tempered(*record) for record in known) if known else 0.5
        return f"{min(max(average, 0.01), 0.99):.0%}"

    def rows(self, players: list[str]) -> list[list[Any]]:
        """The shots as a game between two of the people has them."""

        def chance(who: str, shot: str) -> str:
            return str(self.chances.get((who, shot)) or self.guess(shot))

        return [
            [shot, *(chance(who, shot) for who in players), shot in self.paint]
            for shot, is_here in self.shots.items()
            if is_here
        ]

    def next_number(self, day: str) -> str:
        """The number of a day's next game."""
        return str(1 + sum(game["day"] == day for game in self.games))

    def without_examples(self) -> "Season":
        """The season less the made-up shots that nobody has changed, taken or put away."""
        examples = {
            (shot.name, Record(p, None)) for shot in EXAMPLE_SHOTS for p in (shot.p1, shot.p2)
        }
        listed = {shot for shot, _ in examples if self.shots.get(shot)}
        edited = {shot for (_, shot), start in self.starts.items() if (shot, start) not in examples}
        taken = {shot for _, shot in self.outcomes}
        unused = listed - edited - taken
        shots = {shot: is_here for shot, is_here in self.shots.items() if shot not in unused}
        starts = {
            (who, shot): start for (who, shot), start in self.starts.items() if shot not in unused
        }
        return replace(self, shots=shots, paint=self.paint - unused, starts=starts)

    def as_params(self) -> Params:
        """The inverse of `season_of`. They are lists, since JavaScript may reorder an object."""
        return {
            "_people": [[name, is_here] for name, is_here in self.people.items()],
            "_shots": [[name, is_here, name in self.paint] for name, is_here in self.shots.items()],
            "_starts": [[*key, written(start)] for key, start in self.starts.items()],
            "_log": self.games,
        }


def season_of(params: Params) -> Season:
    """The season before the game on show."""
    return Season(
        people=dict(params["_people"]),
        shots={name: is_here for name, is_here, _ in params["_shots"]},
        paint={name for name, _, in_paint in params["_shots"] if in_paint},
        starts={(who, shot): record_of(text) for who, shot, text in params["_starts"]},
        games=params["_log"],
    )


def as_known(name: str, known: Iterable[str]) -> str:
    """The known spelling of a name, or else the name as it is."""
    return next((each for each in known if same_name(each) == same_name(name)), name)


EXAMPLE_SEASON = Season(
    people=dict.fromkeys(UNNAMED, True),
    shots={shot.name: True for shot in EXAMPLE_SHOTS},
    paint={shot.name for shot in EXAMPLE_SHOTS if shot.paint},
    starts={
        (who, shot.name): Record(p, None)
        for shot in EXAMPLE_SHOTS
        for who, p in zip(UNNAMED, (shot.p1, shot.p2), strict=True)
    },
)
