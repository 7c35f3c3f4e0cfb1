"""Pieces of the sentences that are said about races."""

from horsesense._core.estimate import Estimate
from horsesense._core.words import counted, dollars, listed, percent, points
from horsesense._display.markup import Html, join, strong
from horsesense._display.palette import horse_colour
from horsesense.derby.rules import Race


def setting(race: Race) -> str:
    """The position, as the start of a sentence."""
    if race.rules.fees and not race.scratches:
        return "Before the game begins, "
    when = f"After {counted(len(race.rolls), 'roll')}" if race.rolls else "Before the race"
    to_come = len(race.rules.fees) - len(race.fees)
    more = f" and {counted(to_come, 'scratch', 'scratches')} to come" if to_come else ""
    return f"{when}, with {listed(race.fees or ['no horse'])} scratched{more}, "


def horse_names(numbers: list[int]) -> Html:
    """Horses' numbers in their colours, as a list in words."""
    *most, last = [strong(horse, horse_colour(horse)) for horse in numbers] or [join()]
    if not most:
        return last
    return join([(name, ", ") for name in most[:-1]], most[-1], " and ", last)


def horses_named(numbers: list[int]) -> Html:
    """The same, after the word for them."""
    return join("horse " if len(numbers) == 1 else "horses ", horse_names(numbers))


def fairness_words(win: dict[int, float], rolls: float) -> Html:
    """How a board plays, as the end of a sentence."""
    low, high = min(win.values()), max(win.values())
    return join(
        f"chances run from {percent(low)} to {percent(high)}, a spread of ",
        strong(points(high - low, 2)),
        f", and a race takes {counted(round(rolls), 'roll')} on average.",
    )


def gain(amount: float) -> str:
    """Dollars that may be won or lost, with their sign. An estimate keeps its standard error."""
    digits = 4 if 0.00005 <= abs(amount) < 0.01 else 2
    if not isinstance(amount, Estimate):
        return dollars(amount, digits, signed=True)
    digits = 4 if 0 < amount.error < 0.005 else 2
    return f"{dollars(amount, digits, signed=True)} ± {amount.error:.{digits}f}"
