"""The tracker's money: each race's, the totals, and the settling up."""

from collections.abc import Iterable, Iterator

from horsesense._core.words import counted, dollars, listed
from horsesense._display.markup import Html, join, table, tag
from horsesense.derby.exact.profit import expected_profits
from horsesense.derby.money import Evening, Game, odd_cents, split_kitty
from horsesense.derby.rules import missing_cards
from horsesense.live.apps.tracker.state import begun
from horsesense.live.kit.controls import button, note, row


def in_dollars(cents: int, *, signed: bool = False) -> str:
    """Some cents, written as dollars."""
    return dollars(cents / 100, signed=signed)


def faces(cards: Iterable[int]) -> list[str]:
    """Cards as they are printed."""
    return [{11: "J", 12: "Q"}.get(card, str(card)) for card in cards]


def _odd_cents(game: Game, winner: int) -> str:
    """Who got what was left over when the kitty had been shared evenly."""
    each, _ = split_kitty(game, winner)
    taken = odd_cents(game, winner).items()
    extras = [f"{name} gets {counted(odd, 'odd cent')}" for name, odd in taken if odd]
    return f"Each share is {in_dollars(each)}. Of the rest, {listed(extras)}." if extras else ""


def _winnings(game: Game, winner: int) -> Html:
    payouts = game.payouts()
    rows = []
    for name, paid in game.paid().items():
        profit = in_dollars(payouts[name] - paid, signed=True)
        rows.append((name, in_dollars(paid), in_dollars(payouts[name]), profit))
    shown = table(("This race", "Paid", "Takes", "Profit"), rows)
    return join(shown, note(_odd_cents(game, winner)))


def _prospects(game: Game) -> Html:
    profits = expected_profits(game)
    before_last_throw = Evening((game,)).undo().games[-1].paid()
    rows = []
    for name, paid in game.paid().items():
        owed = paid - before_last_throw[name]
        pays_now = in_dollars(owed) if owed > 0 else "–"
        rows.append((name, pays_now, in_dollars(paid), dollars(profits[name], signed=True)))
    return table(("This race", "Pays now", "Paid in all", "Expected profit"), rows)


def race_money(game: Game) -> Html:
    """What each player has paid, and expects or has won."""
    winner = game.race.winner
    if game.table is None or (winner and not game.dealt):
        return join()
    if not game.dealt:
        return tag("p", "The money is counted once every card is dealt, or entered under Players.")
    return _winnings(game, winner) if winner else _prospects(game)


def _why_left_out(game: Game, *, is_live: bool) -> str:
    if not game.race.winner:
        return "it is still being played" if is_live else "it has no finish, so nobody pays for it"
    if game.table is None:
        return "it has no players"
    missing = missing_cards(game.table, game.race.rules)
    return f"nobody has {listed(faces(missing)) if len(missing) < 5 else 'some cards'}"


def _left_out(games: tuple[Game, ...], correcting: int | None) -> Iterator[Html]:
    """Each race that the totals lack, with the reason and the way to mend it."""
    for index, game in enumerate(games):
        if not begun(game) or (game.dealt and game.race.winner):
            continue
        is_live = index == len(games) - 1 and not game.race.winner
        why = _why_left_out(game, is_live=is_live)
        said = tag("span", f"Race {index + 1} is not in the totals: {why}.")
        mend = button("correct", f"Correct race {index + 1}", index + 1)
        yield row(said, None if is_live or index == correcting else mend)


def _settling_up(evening: Evening) -> Html:
    title = tag("b", "To settle up")
    payments = [
        tag("li", f"{payer} pays {payee} {in_dollars(cents)}")
        for payer, payee, cents in evening.settlement()
    ]
    if not payments:
        return tag("p", title, ": nobody owes anything.")
    return join(tag("p", title), tag("ul", payments, class_="hs-settlement"))


def evening_money(evening: Evening, correcting: int | None) -> Html:
    """The running totals, and who pays whom. `correcting` is any open race's index."""
    left_out = tag("div", _left_out(evening.games, correcting))
    totals = evening.totals()
    if not totals:
        # People who play without money need not be told that it is not being counted.
        over = evening.games if evening.games[-1].race.winner else evening.games[:-1]
        return left_out if any(game.table for game in over) else join()
    races = sum(game.dealt for game in evening.games if game.race.winner)
    rows = ((name, in_dollars(cents, signed=True)) for name, cents in totals.items())
    shown = table((f"After {counted(races, 'race')}", "Total"), rows)
    return join(shown, left_out, _settling_up(evening))
