"""How big does the kitty get?"""

from typing import Any

from horsesense import derby
from horsesense import notebook as nb
from horsesense._core.words import commas
from horsesense_book.exercises import Exercise, Worksheet
from horsesense_book.exercises._common import (
    BASES,
    BOOK_SCRATCHES,
    RACE_RULES,
    SCRATCHES,
    lanes_of,
    race_on,
)

VARY = {"base": BASES, "scratches": SCRATCHES}

MONEY = """
The players are dealt cards that stand for the horses. Each scratched horse carries a *fee*, which
is a multiple of the *base*. When it is scratched, whoever holds its cards pays its fee for each
into the *kitty*, and so does whoever rolls it during the race. At the finish, each card of the
winner takes an equal share.
"""


def own_cards(rules: derby.Rules) -> Exercise:
    return Exercise(
        1,
        f"The base is {nb.dollars(rules.base)}, and the fees are 1, 2, 3 and 4 bases. You hold two "
        "cards of the first horse to be scratched, and one of the last. What do you pay?",
        hint="Each card pays its horse's fee.",
        solution="Add up the bases first, and then turn them into money.",
        answer=6 * rules.base,
        working=f"(2 × 1 + 4) × {rules.base:g}",
        unit="$",
    )


def nothing_added() -> Exercise:
    return Exercise(
        2,
        "Can the kitty finish with nothing but its opening money in it?",
        hint="What would the dice have to avoid?",
        solution="Yes, if no scratched horse is rolled in the whole race. With the standard board "
        "and the usual rules that is very rare, and likeliest when an outside horse wins quickly.",
    )


def thirty_six_rolls(race: derby.Race) -> Exercise:
    base = race.rules.base
    four = list(race.fees if len(race.fees) == 4 else BOOK_SCRATCHES)
    hits = [(derby.WAYS[horse], fee) for fee, horse in enumerate(four, 1)]
    return Exercise(
        3,
        f"The base is {nb.dollars(base)}. Horses {nb.listed(four)} are scratched, with fees of 1, "
        "2, 3 and 4 bases. What do 36 rolls put in the kitty on average?",
        hint="In 36 rolls, expect one 2, two 3s and so on up to six 7s, and then down again to "
        "one 12.",
        solution="Multiply each horse's ways by its fee, and add.",
        answer=base * sum(ways * fee for ways, fee in hits),
        working=f"({' + '.join(f'{ways} × {fee}' for ways, fee in hits)}) × {base:g}",
        unit="$",
    )


def _mean_kitty(**rules: Any) -> float:
    return derby.forecast(derby.Race(rules=derby.Rules(**rules))).expected_kitty


def second_deck(rules: derby.Rules) -> Exercise:
    dealt = " Every card is dealt." if rules.leftovers == "aside" else ""
    return Exercise(
        4,
        f"The base is {nb.dollars(rules.base)}, with fees of 1, 2, 3 and 4 bases. You add a second "
        f"deck of cards to the first. By how much does the mean kitty rise?{dealt}",
        hint="Which part of the kitty comes from the cards?",
        solution="The kitty does not double. The opening money does, but the dice take the same "
        "as before. Eight cards now share it, so each winning card gets less.",
        answer=_mean_kitty(base=rules.base, decks=2) - _mean_kitty(base=rules.base),
        working=f"4 × (1 + 2 + 3 + 4) × {rules.base:g}",
        unit="$",
    )


def fees_for_repeats(rules: derby.Rules) -> Exercise:
    usual = rules.fees == (1, 2, 3, 4) and rules.scratch_by == "dice"
    how = "" if usual else " Scratch by dice, with fees of 1, 2, 3 and 4 bases."
    return Exercise(
        5,
        "Some families charge the fee for a repeat rolled during the scratching. On the standard "
        "board, for quarters and before any horse is scratched, how much does that add on "
        f"average?{how}",
        hint="Compare the mean kitty in the chapter's panel before and after you tick that rule, "
        "under “Board and house rules”.",
        solution="Repeats are few, and they can only be of the first three scratches, which are "
        "the cheaper ones.",
        answer=_mean_kitty(repeat_fee=True) - _mean_kitty(),
        unit="$",
    )


def count_the_fees(rules: derby.Rules) -> Exercise:
    def exact(out: list[int]) -> float:
        rolls = derby.forecast(race_on(rules.board, out)).expected_rolls_left
        return rolls * sum(derby.WAYS[horse] for horse in out) / 36

    return Exercise(
        6,
        "How often does somebody have to reach for their purse? Write a function that plays a "
        f"whole race on the lanes {commas(rules.board)}, and counts the rolls that hit a "
        "scratched horse. The check tries several sets of scratches, including 7, 3, 10 and 9.",
        hint="Start from `play`, and count a roll where it would pay a fee.",
        solution="Horses 7, 3, 10 and 9 are 15 of the 36 ways to roll, so it is 15/36 of the mean "
        "length of the race.",
        code="""
        def costly_rolls(out):
            left, count = dict(enumerate(rules.board, 2)), 0
            while 0 not in left.values():
                horse = roll()
                if horse in out:
                    count += 1
                else:
                    left[horse] -= 1
            return count
        """,
        answer=exact(list(BOOK_SCRATCHES)),
        arguments=[list(BOOK_SCRATCHES)],
        also=[([[2]], exact([2]))],
        games=2000,
    )


def _fees(rules: derby.Rules, players: int) -> str:
    """What is paid under these rules, for the top of a worksheet."""
    if not rules.fees:
        return "In this game no horse is scratched, so nothing is ever paid."
    said = [
        f"In bases, the fees here are {nb.listed(rules.fees)}, in the order of scratching.",
        f"Each horse has {rules.copies} cards.",
    ]
    if aside := rules.cards_aside(players):
        cards = nb.counted(aside, "card is", "cards are")
        said.append(f"The {players} players get equal hands, and {cards} set aside at random.")
    if rules.charges_repeats:
        said.append("A scratched horse costs its fee even when it is rolled during the scratching.")
    return " ".join(said)


def _working(race: derby.Race, players: int) -> str:
    """The mean kitty as a sum: what is due already, and a mean fee for each roll to go."""
    outlook = derby.forecast(race, players=players)
    unpaid = derby.forecast(race).expected_kitty - outlook.expected_kitty  # on cards set aside
    due = (race.kitty if race.started else race.rules.opening_kitty) - unpaid
    to_go = outlook.expected_rolls_left
    a_roll = (outlook.expected_kitty - due) / (to_go or 1)
    places = 2 + len(f"{a_roll:.0f}")  # enough for the sum to hold to the cent
    fee = "the mean fee of a roll"
    if race.rules.charges_repeats and not race.started:
        fee += ", with its share of the fees for repeats"
    return (
        f"Multiply the rolls to go, found by computer, by {fee}, and add what is already due: "
        f"{due:.2f} + {to_go:.{places}f} × {a_roll:.6f} = {nb.dollars(outlook.expected_kitty)}"
    )


def worksheet(
    scratches: Any, rolls: Any, players: int, races: int, games: int, seed: int, **house: Any
) -> Worksheet:
    rules = derby.Rules(**house)
    race = derby.Race(scratches, rolls, rules)
    players = nb.whole(players, "players", 2, 11 * rules.copies)
    races = nb.whole(races, "races", 1, 200)
    games, seed = nb.run_size(games, seed)
    evenings = max(games // races, 100)
    tonight = derby.simulate_evenings(players, rules, races=races, games=evenings, rng=seed)
    return Worksheet(
        [f"{RACE_RULES} {lanes_of(rules)}", f"{MONEY} {_fees(rules, players)}"],
        [
            own_cards(rules),
            nothing_added(),
            thirty_six_rolls(race),
            second_deck(rules),
            fees_for_repeats(rules),
            count_the_fees(rules),
        ],
        question="How much is in the kitty at the finish, on average?",
        answer=[derby.kitty_distribution(race, players=players), tonight],
        working=_working(race, players),
    )
