"""The tracker's players: their cards, their money, and the settling up."""

from collections.abc import Iterable, Iterator

from horsesense._core.words import commas, counted, dollars, listed
from horsesense._display.markup import Html, join, table, tag
from horsesense.derby.exact.profit import expected_profits
from horsesense.derby.money import Evening, Game
from horsesense.derby.rules import missing_cards
from horsesense.live.apps.tracker.setup import can_deal
from horsesense.live.apps.tracker.state import begun
from horsesense.live.kit.controls import button, group, labelled, note, row, select, text_area


def _signed(cents: int) -> str:
    return dollars(cents / 100, signed=True)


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
        return table(("This race", "Paid", "Takes", "Profit"), won)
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
                why = f"nobody has {listed(_faces(missing)) if len(missing) < 5 else 'some cards'}"
        mend = button("correct", f"Correct race {index + 1}", index + 1)
        said = tag("span", f"Race {index + 1} is not in the totals: {why}.")
        yield row(said, None if live or index == correcting else mend)


def evening_money(evening: Evening, correcting: int | None) -> Html:
    """The running totals, and who pays whom."""
    races = sum(game.dealt for game in evening.games if game.race.winner)
    remark = tag("div", _left_out(evening.games, correcting), class_="hs-note")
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
        tag("p", tag("b", "To settle up"), "" if payments else ": nobody owes anything."),
        tag("ul", payments, class_="hs-settlement") if payments else None,
        remark,
    )


def _faces(cards: Iterable[int]) -> list[str]:
    return [{11: "J", 12: "Q"}.get(card, str(card)) for card in cards]


def players_form(game: Game, controls: dict[str, Html], typed: str, asked: Html | None) -> Html:
    """The names, or those `typed` and `asked` about; how the table plays; and the cards."""
    seated = game.table
    typed = typed or "\n".join(seated.players if seated else ())
    names = text_area("names", typed, max(4, typed.count("\n") + 2))
    held = seated is not None and any(seated.hands)
    form = join(
        labelled("Names, one to a line, in the order that the dice go round", names),
        tag("div", asked),
        row(
            tag("button", "Use these names", type="button"),
            button("deal", "Deal the cards", enabled=can_deal(game)),
            button("clear", "Clear the cards", enabled=held),
        ),
        group(controls["race_starts"], controls["leftovers"]),
    )
    if seated is None:
        return form
    hands = (
        labelled(
            [tag("b", name), f": {counted(len(hand), 'card')}"],
            text_area(
                f"hand:{name}",
                (cards := " ".join(_faces(hand))),
                len(cards) // 30 + 1,
                aria_label=f"Cards of {name}",
                data_line=True,
                placeholder="2 5 5 10 J Q",
            ),
        )
        for name, hand in zip(seated.players, seated.hands, strict=True)
    )
    rules, status = game.race.rules, "Every card is dealt."
    if missing := missing_cards(seated, rules):
        each = f", until each player has {11 * rules.copies // len(seated.players)}"
        status = f"Still to enter{each * (rules.leftovers == 'aside')}: {commas(_faces(missing))}."
    elif game.aside:
        status = f"Set aside: {commas(_faces(game.aside))}."
    leads = {name: name for name in seated.players}
    return join(
        form,
        labelled(
            "Lead: is dealt to first, and throws first",
            select("lead", leads, seated.players[seated.lead]),
        ),
        tag("div", hands, class_="hs-hands"),
        note(status),
    )
