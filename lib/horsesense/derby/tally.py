"""A tally of wins, from whichever of its descriptions a person gave."""

import re
from typing import Any

from horsesense._core.checks import InputError, items, optional, whole
from horsesense._core.randomness import Seed, plain_generator
from horsesense._core.words import counted, listed
from horsesense._display.markup import Html, join
from horsesense._display.results import Described
from horsesense.derby.exact.odds import forecast
from horsesense.derby.files.evening import read_evening
from horsesense.derby.rules import HORSES, Race, Rules, as_rules


class Tally(Described, dict[int, int]):
    """Each horse's wins, which are real or `simulated`."""

    simulated = False

    def _sentence(self) -> Html:
        races = counted(sum(self.values()), "simulated race" if self.simulated else "race")
        return join(f"In {races}, horses 2 to 12 won {listed(self.values())} times.")


def _names_a_file(wins: object) -> bool:
    """It has letters, and is not some counts with a slip among them."""
    if isinstance(wins, list | tuple) or re.fullmatch(r"\d+[\s,;][^./\\]*", str(wins)):
        return False
    return bool(re.search(r"[^\W\d]", str(wins)))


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
        winners = plain_generator(rng).choices(HORSES, list(odds.values()), k=races)
        example = Tally((horse, winners.count(horse)) for horse in HORSES)
        example.simulated = True
        return example, as_rules(rules)
    if not _names_a_file(wins):
        counts = [whole(count, "each of the wins", 0, 500) for count in items(wins)]
        if len(counts) not in (0, len(HORSES)):
            raise InputError(f"wins needs 11 counts, for horses 2 to 12, not {len(counts)}")
        return Tally(zip(HORSES, counts or [0] * len(HORSES), strict=True)), as_rules(rules)
    saved = [game.race for game in read_evening(wins).games]
    saved = [race for race in saved if race.winner] or saved[-1:]
    if len({(r.rules.board, len(r.rules.fees), r.rules.scratch_by) for r in saved}) > 1:
        raise InputError(f"{wins} mixes boards or ways of scratching; give the wins under one")
    won = [race.winner for race in saved]
    return Tally((horse, won.count(horse)) for horse in HORSES), saved[0].rules
