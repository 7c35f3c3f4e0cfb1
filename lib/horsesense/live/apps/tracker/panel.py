"""The race tracker for the game table."""

from collections import Counter
from typing import NamedTuple

from horsesense._core.checks import items, several, whole
from horsesense._core.words import dollars
from horsesense._display.markup import Html, join, tag
from horsesense.derby.money import Game
from horsesense.derby.rules import HORSES, hand_of
from horsesense.live.apps.derby.rules import (
    RULE_CONTROLS,
    rule_fields,
    with_named_board,
)
from horsesense.live.apps.derby.scratching import ROLLS, SCRATCHES
from horsesense.live.apps.tracker import events, state
from horsesense.live.apps.tracker.money import evening_money, in_dollars, race_money
from horsesense.live.apps.tracker.players import players_fold
from horsesense.live.apps.tracker.race import commentary, so_far, track, value_boxes
from horsesense.live.apps.tracker.setup import can_deal
from horsesense.live.apps.tracker.sharing import sharing_fold
from horsesense.live.kit.controls import (
    Control,
    button,
    fold,
    form,
    group,
    labelled,
    long_line,
    note,
    question,
    row,
    select,
    undo_button,
)
from horsesense.live.kit.panel import Panel, Params
from horsesense.live.kit.undo import HISTORY

_LAST_SEAT = 8 * len(HORSES)  # enough for a player to each card of two decks


def _view(params: Params) -> Html:
    game = state.game_on_show(params)
    playing = state.begun(game) and not game.race.winner
    return join(
        tag("p", tag("span", commentary(game)), class_="hs-call", data_playing=playing),
        value_boxes(game),
        track(game.race),
    )


def _still(params: Params) -> Html:
    game = state.game_on_show(params)
    return join(value_boxes(game), track(game.race), so_far(game))


def _pad(game: Game) -> Html:
    race = game.race
    keys = [button("tap", total, total, enabled=race.accepts(total)) for total in HORSES]
    drawing = not race.started and race.rules.scratch_by == "cards"
    keys.append(
        button("throw", "Draw for me" if drawing else "Roll for me", enabled=not race.winner)
    )
    return tag(
        "div",
        keys,
        class_="hs-pad",
        role="group",
        aria_label="Rolls" if race.started else "Scratches",
    )


def _of_the_race(mark: str, *children: object) -> Html:
    """Controls whose events are for the race that is being set up, and for no other."""
    return tag("div", children, data_about=f"race:{mark}:")


def _throws_field(name: str, throws: tuple[int, ...]) -> Html:
    return labelled(f"Its {name}", long_line(name, " ".join(map(str, throws))))


def _corrections(params: Params, mark: str) -> Html:
    """The way in to correcting a race, or what more can be done there."""
    game = state.game_on_show(params)
    number = state.index_on_show(params) + 1
    if "correcting" in params["mode"]:
        races = {n: f"race {n}" for n in range(1, len(state.races_of(params)) + 1)}
        choice = row(labelled("Correcting", select("correct", races, number)))
        scratches = _throws_field("scratches", game.race.scratches)
        rolls = _throws_field("rolls", game.race.rolls)
        return join(choice, _of_the_race(mark, form("throws", scratches, rolls)))
    this = button("correct", "Correct this race", number, data_retries=True)
    return row(
        this if state.begun(game) else None,
        button("correct", "Correct an earlier race", number - 1) if number > 1 else None,
    )


def _effect_on_totals(params: Params) -> Html:
    """What the correction has done to the totals."""
    now = state.evening_of(params).totals()
    gains = Counter(now)
    gains.subtract(params["mode"].get("totals", now))
    moves = [f"{name} {in_dollars(cents, signed=True)}" for name, cents in gains.items() if cents]
    if not moves:
        return join(" Changes rewrite its money.")
    *most, last = moves
    parts = [*(f"{move}," for move in most), f"{last}."]
    return join(" So far:", ([" ", tag("span", part)] for part in parts))


def _correction_banner(params: Params) -> Html:
    if "correcting" not in params["mode"]:
        return join()
    title = tag("b", f"Correcting race {state.index_on_show(params) + 1}.")
    done = button("done", "Done correcting", data_waits_for_fields=True)
    return join(tag("span", title, _effect_on_totals(params)), done)


def _abandoning(game: Game) -> Html:
    said = f"This race has no winner yet. A new game gives back its {dollars(game.kitty)}."
    return question(said, button("new", "Abandon the race", "abandon"))


class _SetUp(NamedTuple):
    """The race that the fields would change, which after a finish `is_next`, and those fields."""

    game: Game
    is_next: bool
    mark: str
    controls: dict[str, Html]


def _set_up(params: Params) -> _SetUp:
    ready, index = state.being_set_up(params)
    race = state.races_of(ready)[index]
    controls = {rule.name: rule.draw(race[rule.name]) for rule in RULE_CONTROLS if rule.draw}
    is_next = "waiting" in ready["mode"]
    return _SetUp(state.game_of(race), is_next, state.mark_of_race(params), controls)


def _deal_reminder(set_up: _SetUp) -> Html:
    game = set_up.game
    is_due = game.table and not any(game.table.hands) and can_deal(game) and not set_up.is_next
    return _of_the_race(set_up.mark, row(button("deal", "Deal the cards") if is_due else None))


def _set_up_folds(params: Params, set_up: _SetUp) -> Html:
    game, is_next, mark, controls = set_up
    which = note("These are for the next race." if is_next else None)
    lacks_cards = "correcting" in params["mode"] and game.race.winner is not None and not game.dealt
    return _of_the_race(
        mark,
        fold("Players", which, players_fold(params, game, controls), needed=lacks_cards),
        fold("Board and house rules", which, group(controls["board"]), rule_fields(controls)),
    )


def _layout(params: Params, _: dict[str, Html], result: Html) -> Html:
    game = state.game_on_show(params)
    set_up = _set_up(params)
    correcting = params["mode"].get("correcting")
    asking, _about = params["_asking"] or ("", "")
    kept = "A game that you had before is kept under Save and share."
    totals = evening_money(state.evening_of(params), correcting)
    return join(
        tag("div", _correction_banner(params), class_="hs-correcting"),
        result,
        _pad(game),
        row(
            undo_button(events.undo_label(params)),
            button("new", "New game", enabled=state.begun(game) and correcting is None),
            _of_the_race(set_up.mark, set_up.controls["base"]),
        ),
        tag("div", _abandoning(game) if asking == "new" else None),
        _deal_reminder(set_up),
        note(kept if params["shelf"] else None),
        tag("div", race_money(game), totals, class_="hs-money"),
        tag("div", so_far(game), id="live-story"),
        tag("div", _corrections(params, set_up.mark)),
        _set_up_folds(params, set_up),
        fold("Save and share", sharing_fold(params)),
    )


def _as_parameters(params: Params) -> Params:
    """The race that is on show. Its chapter leaves the usual rules out, and may have had a file."""
    race = state.races_of(params)[state.index_on_show(params)]
    rules = {
        rule.name: None if race[rule.name] == rule.default else race[rule.name]
        for rule in RULE_CONTROLS
    }
    if rules["board"]:
        rules = with_named_board(rules)
    scratches = race["scratches"] or "[]"  # since none there stands for the example's
    no_files = dict.fromkeys(("rolls_file", "evening", "columns", "skip", "sheet", "encoding"))
    return {"scratches": scratches, "rolls": race["rolls"]} | rules | no_files


def _checked_hands(hands: object) -> list[list[int]]:
    return [list(hand_of(cards)) for cards in several(hands, "hands")]


TRACKER = Panel(
    "Race tracker",
    (
        *RULE_CONTROLS,
        SCRATCHES,
        ROLLS,
        Control("players", [], lambda names: list(several(names, "players"))),
        Control("hands", [], _checked_hands),
        Control("lead", 0, lambda lead: whole(lead, "lead", 0, _LAST_SEAT)),
        Control("earlier", [], lambda races: list(items(races))),
        Control("shelf", [], state.checked_shelf),
        HISTORY,
        Control("mode", {}, dict),
        Control("_moves", {}, dict),
        Control("_asking", [], list),
        Control("_upgraded", {}, dict),
    ),
    _view,
    actions=events.ACTIONS,
    layout=_layout,
    still=_still,
    follow=events.follow,
    check=state.next_game,
    store=state.store,
    as_parameters=_as_parameters,
)
