"""The tracker's money: each race's, the totals, and the settling up."""

from collections.abc import Iterable, Iterator

from horsesense._core.words import counted, dollars, listed
from horsesense._display.markup import Html, join, table, tag
from horsesense.derby.exact.profit import expected_profits
from horsesense.derby.money import Evening, Game, dealt_table, shares
from horsesense.derby.rules import missing_cards
from horsesense.live.apps.tracker.state import begun
from horsesense.live.kit.controls import button, note, row


def _signed(cents: int) -> str:
    return dollars(cents / 100, signed=True)


def _odd_cents(game: Game, winner: int) -> str:
    """Who got what was left over when the kitty had been shared evenly."""
    held = shares(dealt_table(game), winner)
    each, got = round(100 * game.kitty) // sum(held), []
    for (name, cents), count in zip(game.payouts().items(), held, strict=True):
        if odd := cents - count * each:
            got.append(f"{name} gets {counted(odd, 'odd cent')}")
    return f"Each share is {dollars(each / 100)}. Of the rest, {listed(got)}." if got else ""


def race_money(game: Game) -> Html:
    """What each player has paid, and expects or has won."""
    if game.table is None or (game.race.winner and not game.dealt):
        return join()
    if not game.dealt:
        return tag("p", "The money is counted once every card is dealt, or entered under Players.")
    paid = game.paid()
    if game.race.winner:
        payouts = game.payouts()
        won = (
            (n, dollars(paid[n] / 100), dollars(payouts[n] / 100), _signed(payouts[n] - paid[n]))
            for n in paid
        )
        odd = note(_odd_cents(game, game.race.winner))
        return join(table(("This race", "Paid", "Takes", "Profit"), won), odd)
    profits = expected_profits(game)
    before = Evening((game,)).undo().games[-1].paid()
    owed = {
        name: dollars((paid[name] - before[name]) / 100)
        for name in paid
        if paid[name] > before[name]
    }
    rows = (
        (name, owed.get(name, "–"), dollars(paid[name] / 100), dollars(profits[name], signed=True))
        for name in paid
    )
    return table(("This race", "Pays now", "Paid in all", "Expected profit"), rows)


def _left_out(games: tuple[Game, ...], correcting: int | None) -> Iterator[Html]:
    """Each race that the totals lack, with the reason and the way to mend it."""
    for index, game in enumerate(games):
        live = index == len(games) - 1 and not game.race.winner
        if not begun(game) or (game.dealt and game.race.winner):
            continue
        why = "it is still being played" if live else "it has no finish"
        if game.race.winner:
            missing = game.table and missing_cards(game.table, game.race.rules)
            why = "it has no players"
            if missing:
                why = f"nobody has {listed(faces(missing)) if len(missing) < 5 else 'some cards'}"
        mend = button("correct", f"Correct race {index + 1}", index + 1)
        said = tag("span", f"Race {index + 1} is not in the totals: {why}.")
        yield row(said, None if live or index == correcting else mend)


def evening_money(evening: Evening, correcting: int | None) -> Html:
    """The running totals, and who pays whom."""
    races = sum(game.dealt for game in evening.games if game.race.winner)
    remark = tag("div", _left_out(evening.games, correcting))
    if not (totals := evening.totals()):
        over = evening.games if evening.games[-1].race.winner else evening.games[:-1]
        return remark if any(game.table for game in over) else join()
    payments = [
        tag("li", f"{a} pays {b} {dollars(cents / 100)}") for a, b, cents in evening.settlement()
    ]
    return join(
        table(
            (f"After {counted(races, 'race')}", "Total"),
            ((n, _signed(c)) for n, c in totals.items()),
        ),
        remark,
        tag("p", tag("b", "To settle up"), "" if payments else ": nobody owes anything."),
        tag("ul", payments, class_="hs-settlement") if payments else None,
    )


def faces(cards: Iterable[int]) -> list[str]:
    """Cards as they are printed."""
    return [{11: "J", 12: "Q"}.get(card, str(card)) for card in cards]
