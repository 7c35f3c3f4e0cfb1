"""Each student's own numbers."""

import hashlib
from random import Random

from horsesense_book.chapters.chapter import Chapter
from horsesense_book.classroom.record import Deal, Record
from horsesense_book.classroom.students import Seat, name_key
from horsesense_book.classroom.unrecorded import old_choices
from horsesense_book.reports.parameter_files import Values

_USUAL_SEED = "0"


def hand_for(chapter: Chapter, name: str, seed: str) -> Values:
    """A value for each parameter that can be varied, from the name and the seed alone."""
    hand: Values = {}
    for parameters, choices in chapter.choices.items():
        words = "\n".join([seed, " ".join(parameters), name_key(name)])
        drawn = hashlib.sha256(words.encode()).digest()
        hand |= zip(parameters, choices[int.from_bytes(drawn) % len(choices)], strict=True)
    return hand


def _came_from(deal: Deal, seed: str, chapter: Chapter, given: dict[str, Values]) -> bool:
    """Whether a deal was made with this seed. `given` is what was not left to it, by seat.

    Version 1.1 noted no seed, and dealt shuffled choices by the row. That is done again to see,
    with the longest list of choices, since a short one would often fit by chance.
    """
    if deal.seed is not None:
        return deal.seed == seed
    for name, choices in sorted(old_choices(chapter).items(), key=lambda item: -len(item[1])):
        shuffled = Random(f"{seed} {name}").sample(choices, len(choices))
        fits = [
            hand[name] == shuffled[(int(number) - 1) % len(shuffled)]
            for number, hand in deal.hands.items()
            if name in hand and name not in given.get(number, {})
        ]
        if fits:
            return sum(fits) >= len(fits) / 2  # those who joined since will not fit
    return False


def deal_for(chapter: Chapter, seed: str | None, record: Record, given: dict[str, Values]) -> Deal:
    """The deal with this seed, or else the one in use. It is the one in use from now on."""
    earlier = [deal for deal in reversed(record.deals) if deal.chapter == chapter.name]
    fitting = (each for each in earlier if seed is None or _came_from(each, seed, chapter, given))
    deal = next(fitting, Deal(chapter.name, _USUAL_SEED))
    if seed is not None:
        deal.seed = seed
    record.deals = [other for other in record.deals if other is not deal] + [deal]
    return deal


def _hand_of(seat: Seat, deal: Deal, chapter: Chapter, record: Record) -> Values:
    """What the seat was dealt before, or else a namesake, since either may hold that sheet."""
    key = name_key(seat.name)
    namesakes = (other for other in record.seats if other.number in deal.hands)
    holder = next((other for other in namesakes if name_key(other.name) == key), seat)
    earlier = deal.hands.get(seat.number) or deal.hands.get(holder.number, {})
    return earlier or hand_for(chapter, seat.name, deal.seed or _USUAL_SEED)


def _shared(chapter: Chapter, deal: Deal) -> Values:
    """The values that were set for the whole class, and not just dealt to all of it by chance."""
    if len(sheets := list(deal.sheets.values())) < 2:
        return {}
    shared = {
        name: value
        for name, value in sheets[0].items()
        if all((name, value) in sheet.items() for sheet in sheets)
    }
    hands = [chapter.all_plain(deal.hands.get(number, {})) for number in deal.sheets]
    for names in chapter.choices:
        if all(hand.get(name) == shared.get(name) for hand in hands for name in names):
            shared = {name: value for name, value in shared.items() if name not in names}
    return shared


def _left_to_deal(chapter: Chapter, hand: Values, settled: Values) -> Values:
    """A hand less what is settled, and less what only goes together with that."""
    taken = {name for names in chapter.choices if settled.keys() & names for name in names}
    return {name: value for name, value in hand.items() if name not in taken}


def _filled(chapter: Chapter, given: Values, offered: Values) -> Values:
    wanted = chapter.settings(given).keys() - given.keys()
    return {name: value for name, value in offered.items() if name in wanted} | given


def fill_blanks(
    chapter: Chapter,
    given: list[tuple[Seat, Values]],
    record: Record,
    deal: Deal,
    *,
    vary: bool,
    sheet: str,
) -> list[Values]:
    """Each student's values. What is dealt is noted in the deal.

    For what was not given, a sheet or a key takes what the student's last worksheet had, so that
    a forgotten option changes nobody's numbers. A newcomer gets what the class has in common.
    """
    sheets = deal.sheets if sheet else {}
    shared = settled = _shared(chapter, deal) if sheet else {}
    if vary and sheet == "worksheet" and not deal.varied:  # they were all the same until now
        sheets, settled = {}, {}
    dealing = vary or (bool(sheet) and deal.varied)
    filled = []
    for seat, values in given:
        offered = shared
        if seat.number in sheets:
            offered = sheets[seat.number]
        elif dealing:
            hand = deal.hands[seat.number] = _hand_of(seat, deal, chapter, record)
            offered = shared | _left_to_deal(chapter, hand, settled | values)
        filled.append(_filled(chapter, values, offered))
    return filled
