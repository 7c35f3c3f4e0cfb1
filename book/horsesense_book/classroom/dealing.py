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
    longest_first = sorted(old_choices(chapter).items(), key=lambda item: -len(item[1]))
    for name, choices in longest_first:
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
    newest_first = [deal for deal in reversed(record.deals) if deal.chapter == chapter.name]
    fitting = (
        deal for deal in newest_first if seed is None or _came_from(deal, seed, chapter, given)
    )
    deal = next(fitting, Deal(chapter.name, _USUAL_SEED))
    if seed is not None:
        deal.seed = seed
    record.deals = [other for other in record.deals if other is not deal] + [deal]
    return deal


def _hand_of(seat: Seat, deal: Deal, chapter: Chapter, record: Record) -> Values:
    """What the seat was dealt before, or else what a namesake was, or else a new hand.

    Namesakes share a hand, since either of them may hold the sheet that has their name.
    """
    key = name_key(seat.name)
    namesakes = [other for other in record.seats if name_key(other.name) == key]
    for holder in (seat, *namesakes):
        if hand := deal.hands.get(holder.number):
            return hand
    return hand_for(chapter, seat.name, deal.seed or _USUAL_SEED)


def _shared(chapter: Chapter, deal: Deal) -> Values:
    """The values that were set for the whole class, and not just dealt to all of it by chance."""
    sheets = list(deal.sheets.values())
    if len(sheets) < 2:
        return {}
    shared = {
        name: value
        for name, value in sheets[0].items()
        if all((name, value) in sheet.items() for sheet in sheets)
    }
    hands = [chapter.all_plain(deal.hands.get(number, {})) for number in deal.sheets]
    for names in chapter.choices:
        was_dealt = all(hand.get(name) == shared.get(name) for hand in hands for name in names)
        if was_dealt:
            shared = {name: value for name, value in shared.items() if name not in names}
    return shared


def _left_to_deal(chapter: Chapter, hand: Values, settled: Values) -> Values:
    """A hand less what is settled, and less what only goes together with that."""
    taken: set[str] = set()
    for names in chapter.choices:
        if any(name in settled for name in names):
            taken.update(names)
    return {name: value for name, value in hand.items() if name not in taken}


def _filled(chapter: Chapter, given: Values, offered: Values) -> Values:
    """What was given, and what is offered for the other parameters that have an effect."""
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
    last_sheets = deal.sheets if sheet else {}
    shared = _shared(chapter, deal) if sheet else {}
    settled = shared  # what is not to be dealt
    if vary and sheet == "worksheet" and not deal.varied:  # they were all the same until now
        last_sheets = {}
        settled = {}
    is_dealing = vary or (sheet and deal.varied)

    sets = []
    for seat, values in given:
        if seat.number in last_sheets:
            offered = last_sheets[seat.number]
        elif is_dealing:
            hand = _hand_of(seat, deal, chapter, record)
            deal.hands[seat.number] = hand
            offered = shared | _left_to_deal(chapter, hand, settled | values)
        else:
            offered = shared
        sets.append(_filled(chapter, values, offered))
    return sets
