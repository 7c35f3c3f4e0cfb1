"""A tally of wins, from whichever of its descriptions a person gave."""

import re
from collections.abc import Sequence
from typing import Any

from horsesense._core.checks import InputError, items, optional, whole
from horsesense._core.randomness import Seed, plain_generator
from horsesense._core.words import counted, listed
from horsesense._display.markup import Html, join
from horsesense._display.results import Described
from horsesense.derby.exact.odds import forecast
from horsesense.derby.files.evening import read_evening
from horsesense.derby.files.rows import read_row
from horsesense.derby.money import Evening
from horsesense.derby.rules import HORSES, Race, Rules, as_rules
from horsesense.derby.simulate.tallies import winners

MOST_WINS = 500  # of one horse, in a tally that is typed


class Tally(Described, dict[int, int]):
    """Each horse's wins, which are real or `simulated`."""

    simulated = False

    def _sentence(self) -> Html:
        races = counted(sum(self.values()), "simulated race" if self.simulated else "race")
        return join(f"In {races}, horses 2 to 12 won {listed(self.values())} times.")


def tally_of(won: Sequence[int | None]) -> Tally:
    """The tally of some winners."""
    return Tally((horse, won.count(horse)) for horse in HORSES)


def counts_of(wins: object) -> list[int]:
    """Eleven valid counts, or none at all."""
    counts = [whole(count, "each of the wins", 0, MOST_WINS) for count in items(wins)]
    if len(counts) not in (0, len(HORSES)):
        raise InputError(f"wins needs 11 counts, for horses 2 to 12, not {len(counts)}")
    return counts


def evening_tally(evening: Evening, name: object) -> tuple[Tally, Rules]:
    """The wins of an evening that goes by this name, and the rules that they were won under."""
    races = [game.race for game in evening.games]
    finished = [race for race in races if race.winner]
    if len({_what_decides_the_winner(race.rules) for race in finished}) > 1:
        raise InputError(f"{name} mixes boards or ways of scratching; give the wins under one")
    rules = finished[0].rules if finished else races[-1].rules
    return tally_of([race.winner for race in finished]), rules


def _what_decides_the_winner(rules: Rules) -> tuple[object, ...]:
    """The rules that change a horse's chance. The others change only the money."""
    return rules.board, len(rules.fees), rules.scratch_by


def row_tally(line: str) -> tuple[str, list[int]]:
    """The name on a line, if it has one, and the counts that it holds or links to."""
    name, wins = read_row(line)
    if isinstance(wins, Evening):
        tally, _ = evening_tally(wins, "that evening")
        return name, list(tally.values())
    if len(wins) != len(HORSES):
        strays = [entry for entry in wins if not entry.isdigit()]
        found = f"“{strays[0][:20]}” is not a count" if strays else f"this has {len(wins)}"
        raise InputError(
            f"a tally needs 11 counts, for horses 2 to 12, and {found}. You can also list each "
            "race’s winner, as in “Ann: winners 2, 12, 7”"
        )
    return name, counts_of(wins)


def _names_a_file(wins: object) -> bool:
    """Whether it has letters, and is not some counts with a slip among them."""
    if isinstance(wins, list | tuple):
        return False
    has_letters = re.search(r"[^\W\d]", str(wins))
    is_like_counts = re.fullmatch(r"\d+[\s,;][^./\\]*", str(wins))  # with no dot or slash
    return bool(has_letters and not is_like_counts)


def tally_from(
    wins: Any, rules: Rules | None = None, *, races: int = 40, rng: Seed = None
) -> tuple[Tally, Rules]:
    """Each horse's wins and the rules: from eleven counts, or a saved evening, which has its own.

    With no `wins`, the winners of so many `races` are drawn as an example.

    Examples
    --------
    >>> tally_from("9, 2, 3, 1, 0, 2, 1, 3, 4, 5, 10")[0][12]
    10
    """
    races = whole(races, "races", 0, 1000)
    if optional(wins) is None:
        odds = forecast(Race(rules=as_rules(rules))).win
        example = tally_of(winners(odds, races, plain_generator(rng)))
        example.simulated = True
        return example, as_rules(rules)
    if _names_a_file(wins):
        return evening_tally(read_evening(wins), wins)
    counts = counts_of(wins) or [0] * len(HORSES)
    return Tally(zip(HORSES, counts, strict=True)), as_rules(rules)
