"""What a forecast holds, and what it says."""

import math
from dataclasses import dataclass, field

from horsesense._core.words import counted, dollars, listed, percent, ranked
from horsesense._display.markup import Html, join, strong
from horsesense._display.results import Columns, Facts, Result, Sheet, columns_of
from horsesense.derby.money import kitty_without
from horsesense.derby.rules import HORSES, Race, Rules
from horsesense.derby.wording import horses_named, setting


def mean_unpaid(rules: Rules, players: int | None) -> float:
    """What the cards that a deal sets aside would have paid, in dollars, over all deals.

    Each is as likely to be of one horse as of another, whichever are scratched and whichever wins.
    """
    return rules.cards_aside(players) * sum(rules.fees) * rules.base / len(HORSES)


@dataclass(frozen=True, repr=False)
class Forecast(Result):
    """What to expect from a race.

    Attributes
    ----------
    win, scratched : dict of int to float
        Each horse's chance to win, and to be scratched.
    expected_kitty : float
        The mean final kitty, in dollars.
    expected_kitty_by_winner : dict of int to float or None
        The same if a given horse wins; None for a horse that cannot.
    expected_rolls_left : float
        The mean number of rolls to the finish, not counting those that scratch.
    race : Race
    aside, players
        What `forecast` was told of the deal.
    """

    win: dict[int, float]
    scratched: dict[int, float]
    expected_kitty: float
    expected_kitty_by_winner: dict[int, float | None]
    expected_rolls_left: float
    race: Race = field(default=Race(), compare=False, kw_only=True)
    aside: tuple[int, ...] = field(default=(), compare=False, kw_only=True)
    players: int | None = field(default=None, compare=False, kw_only=True)

    @property
    def spread(self) -> float:
        """The highest chance to win less the lowest."""
        return max(self.win.values()) - min(self.win.values())

    @property
    def favourites(self) -> list[int]:
        """The horses that are likeliest to win: one, or several that tie."""
        return ranked(self.win)[0]

    @property
    def outsiders(self) -> list[int]:
        """The least likely of those that are not scratched."""
        return ranked({horse: self.win[horse] for horse in self.race.steps_left})[-1]

    def columns(self) -> Columns:
        """Each ``horse``: ``steps_left``, ``win``, ``scratched`` and ``kitty_dollars`` if it wins.

        What a horse does not have is NaN.
        """
        steps_left = self.race.steps_left
        rows = [
            (
                horse,
                steps_left.get(horse, math.nan),
                self.win[horse],
                self.scratched[horse],
                math.nan if kitty is None else kitty,
            )
            for horse, kitty in self.expected_kitty_by_winner.items()
        ]
        return columns_of(("horse", "steps_left", "win", "scratched", "kitty_dollars"), rows)

    def _sentence(self) -> Html:
        if self.race.winner:
            return kitty_sentence(self)
        if self.favourites == self.outsiders:
            chance = strong(percent(self.win[self.favourites[0]]))
            chances = join("every horse wins ", chance, " of the time.")
        else:
            favourites = self._placing("favourite", self.favourites)
            outsiders = self._placing("outsider", self.outsiders)
            chances = join(favourites, ", and ", outsiders, ".")
        return join(setting(self.race), chances, " The ", _kitty_words(self))

    def _placing(self, place: str, horses: list[int]) -> Html:
        chance = strong(percent(self.win[horses[0]]))
        if len(horses) == 1:
            return join(f"the {place} is ", horses_named(horses), " at ", chance)
        return join(f"the {place}s are ", horses_named(horses), " at ", chance, " each")

    def _facts(self) -> Facts:
        headline = {
            "Favourite": listed(self.favourites),
            "Its chance": percent(self.win[self.favourites[0]]),
            "Outsider's chance": percent(self.win[self.outsiders[0]]),
            "Expected kitty": dollars(self.expected_kitty),
        }
        results = {f"win_{horse}": win for horse, win in self.win.items()}
        results["kitty"] = kitty_without(self.race, self.aside)
        results["expected_kitty"] = self.expected_kitty
        return Facts(headline, results)

    def _summary(self) -> str:
        best = self.favourites
        kitty = f"kitty {dollars(self.expected_kitty)}, {self.expected_rolls_left:.1f} rolls to go"
        return f"favourite {listed(best)} at {percent(self.win[best[0]])}, {kitty}"

    def _sheet(self) -> Sheet:
        left = self.race.steps_left
        return ("Horse", "Steps left", "Chance to win", "Kitty if it wins"), (
            (
                horse,
                left.get(horse, "scratched"),
                percent(self.win[horse], 2),
                "–" if kitty is None else dollars(kitty),
            )
            for horse, kitty in self.expected_kitty_by_winner.items()
        )


def _deal_words(outlook: Forecast) -> str:
    """The end of a sentence about money, for rules that may set cards aside."""
    rules = outlook.race.rules
    if mean_unpaid(rules, outlook.players):
        return f", over deals that set {counted(rules.cards_aside(outlook.players), 'card')} aside."
    if rules.leftovers == "aside" and outlook.players is None and not outlook.aside:
        return ", if every card is held."
    return "."


def _kitty_words(outlook: Forecast) -> Html:
    """The kitty now and at the finish, as the end of a sentence that has come as far as "the"."""
    race = outlook.race
    final = strong(dollars(outlook.expected_kitty))
    if not (race.rules.cents and any(race.rules.fees)):
        return join("kitty stays at ", final, ", since nothing is ever paid.")
    unpaid = mean_unpaid(race.rules, outlook.players)
    if race.started:
        now = f"holds {dollars(kitty_without(race, outlook.aside) - unpaid)}"
    else:
        now = f"opens at {dollars(race.rules.opening_kitty - unpaid)}"
    rolls = counted(round(outlook.expected_rolls_left), "more roll" if race.rolls else "roll")
    return join(
        f"kitty {now}, and on average ends at ", final, f" after {rolls}", _deal_words(outlook)
    )


def kitty_sentence(outlook: Forecast) -> Html:
    """What a forecast says of the money alone."""
    race = outlook.race
    if not race.winner:
        return join(setting(race), "the ", _kitty_words(outlook))
    return join(
        f"After {counted(len(race.rolls), 'roll')}, ",
        horses_named([race.winner]),
        " has won a kitty of ",
        strong(dollars(outlook.expected_kitty)),
        _deal_words(outlook),
    )
