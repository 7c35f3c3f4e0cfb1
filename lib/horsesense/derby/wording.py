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
    names = [strong(horse, horse_colour(horse)) for horse in numbers]
    if len(names) < 2:
        return join(names)
    *earlier, next_to_last, last = names
    return join([(name, ", ") for name in earlier], next_to_last, " and ", last)


def horses_named(numbers: list[int]) -> Html:
    """A list of horses' numbers, after the word "horse" or "horses"."""
    return join("horse " if len(numbers) == 1 else "horses ", horse_names(numbers))


def fairness_words(win: dict[int, float], rolls: float) -> Html:
    """How a board plays, as the end of a sentence."""
    low = min(win.values())
    high = max(win.values())
    return join(
        f"chances run from {percent(low)} to {percent(high)}, a spread of ",
        strong(points(high - low, 2)),
        f", and a race takes {counted(round(rolls), 'roll')} on average.",
    )


def gain(amount: float) -> str:
    """Dollars that may be won or lost, with their sign. An estimate keeps its standard error."""
    if isinstance(amount, Estimate):
        digits = 4 if 0 < amount.error < 0.005 else 2  # so that the error is not written as 0.00
        return f"{dollars(amount, digits, signed=True)} ± {amount.error:.{digits}f}"
    is_part_of_a_cent = 0.00005 <= abs(amount) < 0.01
    return dollars(amount, 4 if is_part_of_a_cent else 2, signed=True)
