"""Am I streaky? A record is shuffled before the reader's eyes, and the shuffles pile up."""

from collections.abc import Callable
from random import Random

from horsesense._core.p_values import EVIDENCE
from horsesense._core.words import counted
from horsesense._display.markup import Html, join, strong, tag
from horsesense.best_of.shuffles import hits_after_hits, new_orders, reordered, streak_test
from horsesense.live.apps.evidence import records
from horsesense.live.apps.evidence.records import Record, record_of
from horsesense.live.apps.evidence.settings import GAMES, SEED, seed_of_luck
from horsesense.live.apps.evidence.streaks_pictures import (
    Shuffle,
    live_picture,
    score_in_words,
    still_picture,
)
from horsesense.live.kit import luck
from horsesense.live.kit.controls import note, row
from horsesense.live.kit.keeping import keeping
from horsesense.live.kit.luck import FAR, OURS
from horsesense.live.kit.panel import Panel, Params
from horsesense.live.kit.playing import (
    Games,
    Tally,
    afterwards,
    commentary,
    play_buttons,
    start_again,
)


def _player(params: Params) -> Callable[[Random], Shuffle]:
    games = record_of(params).games
    ours = hits_after_hits(games)

    def play(random: Random) -> Shuffle:
        orders = new_orders(games, random)
        score = hits_after_hits(reordered(games, orders))
        return Shuffle(orders, score, score >= ours)

    return play


SHUFFLES = Games(
    ("shots", "whose", "_players"),
    _player,
    lambda tally, shuffle: luck.count_score(tally, shuffle.score, far=shuffle.far),
)


def _latest_play(tally: Tally, latest: Shuffle | None) -> Html:
    """What the picture shows after the latest press of a Play button."""
    if latest is None:
        return join(
            "A shuffle keeps each game’s hits and misses, and leaves their order to luck. ",
            "Its count of hits after a hit becomes a dot.",
        )
    if tally.watched:
        scored = f"Shuffle {tally.played:,} has {score_in_words(latest.score)}, which is "
        comparison = strong("at least as many as", FAR) if latest.far else strong("fewer than")
        return join(scored, comparison, " the real order.")
    return luck.share_words(tally)


def _conclusion(p_value: float) -> Html:
    if p_value <= EVIDENCE:
        found = strong("evidence of streaks")
        return join("It is 5% or less, which by custom counts as ", found, ".")
    caution = ". A mild hot hand takes hundreds of shots to show."
    return join("It is over 5%, so there is ", strong("no evidence of streaks"), caution)


def _verdict(record: Record, tally: Tally, *, too_close: bool = False) -> Html:
    shots = "".join(record.games)
    hits = f"{counted(shots.count('H'), 'hit')} in {counted(len(shots), 'shot')}"
    tested = tag("p", "This tests ", strong(record.phrase, OURS), f": {hits}.")
    if not shots:
        return join(tested, note("With no shots there is nothing to test. Tap Hit or Miss."))
    if tally.played < luck.ENOUGH:
        return join(tested, note(f"Play {luck.ENOUGH} shuffles or more to get a p-value."))
    condition = "If a hit made no difference to the next shot"
    event = "an order at least as streaky as this one"
    return join(
        tested,
        luck.p_value_words(tally, condition, event),
        tag("p", luck.CLOSE if too_close else _conclusion(luck.p_value_of(tally))),
        note(luck.counting(tally, "shuffles", "the real order")),
    )


def _view(params: Params) -> Html:
    tally = SHUFFLES.tally(params)
    said = _verdict(record_of(params), tally, too_close=luck.is_close(tally))
    return afterwards("div", said, class_="hs-verdict")


def _still(params: Params) -> Html:
    """A pile of the very shuffles that the chapter makes, so that a report has one p-value."""
    record = record_of(params)
    test = streak_test("/".join(record.games), games=params["games"], rng=seed_of_luck(params))
    ours = test.score
    tally = Tally([], played=len(test.luck))
    for score in test.luck:
        luck.count_score(tally, score, far=score >= ours)
    return join(
        still_picture(record, tally),
        note(f"The record, with a dot for each hit, above {tally.played:,} of its shuffles."),
        _verdict(record, tally),
    )


def _layout(params: Params, _: dict[str, Html], result: Html) -> Html:
    tally = SHUFFLES.tally(params)
    latest = SHUFFLES.latest(params)
    return join(
        records.entry(params),
        tag("p", "3. Shuffle them", class_="hs-step"),
        live_picture(record_of(params), tally, latest),
        play_buttons(tally),
        commentary(tally, _latest_play(tally, latest)),
        result,
        row(start_again(tally)),
    )


def _as_parameters(params: Params) -> Params:
    """The chapter gets the reader's own shots, even while somebody else's are being tested."""
    shots = "/".join(record_of(params | {"whose": "mine"}).games)
    return {"shots": shots or records.EXAMPLE, "games": params["games"], "seed": params["seed"]}


_PANEL = Panel(
    "Am I streaky?",
    (*records.CONTROLS, GAMES, SEED),
    _view,
    actions=records.ACTIONS,
    layout=_layout,
    still=_still,
    borrows="book/scorekeeper:scorekeeper:game",
    as_parameters=_as_parameters,
)
STREAKS = SHUFFLES.added_to(keeping(_PANEL, ("shots", "whose"), records.UNDOABLE))
