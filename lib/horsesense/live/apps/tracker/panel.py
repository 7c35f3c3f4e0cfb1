"""The race tracker for the game table."""

from collections import Counter
from functools import lru_cache
from typing import Any

from horsesense._core.checks import items, several, whole
from horsesense._core.words import commas, counted, dollars, listed
from horsesense._display.markup import Html, join, tag
from horsesense.derby.files.evening import load_evening
from horsesense.derby.files.rolls import roll_log
from horsesense.derby.money import Game
from horsesense.derby.rules import HORSES, hand_of
from horsesense.live.apps.derby.rules import (
    RULE_CONTROLS,
    rule_fields,
    tracker_address,
    with_named_board,
)
from horsesense.live.apps.derby.scratching import ROLLS, SCRATCHES
from horsesense.live.apps.tracker import events, state
from horsesense.live.apps.tracker.money import evening_money, race_money
from horsesense.live.apps.tracker.players import players_fold
from horsesense.live.apps.tracker.race import commentary, so_far, track, value_boxes
from horsesense.live.apps.tracker.setup import can_deal
from horsesense.live.kit.controls import (
    Control,
    button,
    download,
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


def _shown(params: Params) -> Game:
    return state.evening_of(params).games[state.shown(params)]


def _view(params: Params) -> Html:
    game = _shown(params)
    playing = state.begun(game) and not game.race.winner
    return join(
        tag("p", tag("span", commentary(game)), class_="hs-call", data_playing=playing),
        value_boxes(game),
        track(game.race),
    )


def _still(params: Params) -> Html:
    game = _shown(params)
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


@lru_cache(256)
def _shelved(text: str) -> Html:
    games = load_evening(text).games
    race, table = games[-1].race, games[-1].table
    who = f"{commas(table.players)}: " if table else ""
    finished = counted(sum(game.race.winner is not None for game in games), "race")
    last = f"scratches {listed(race.scratches)}, {counted(len(race.rolls), 'roll')}"
    about, mark = f"{who}{finished} finished; {last}", state.mark(text)
    discard = button("discard", "Discard", mark, aria_label=f"Discard {about}")
    return tag("div", button("unshelve", about, mark), discard, class_="hs-shelved")


def _sharing(params: Params, game: Game) -> Html:
    saved = state.saved(params)
    return join(
        row(
            tag("button", "Link to this game", type="button", data_copy=tracker_address(saved)),
            download("Download the roll log", "derby-rolls.txt", roll_log(game.race)),
            download("Save the evening", "derby-evening.json", saved),
            button("new_evening", "Start a new evening"),
        ),
        labelled(
            "Open a saved evening",
            tag("input", type="file", name="open", accept=".json,application/json"),
        ),
        note("Go back to a game that was put aside, newest first:" if params["shelf"] else None),
        tag("div", map(_shelved, params["shelf"])),
    )


def _of_the_race(mark: str, *children: object) -> Html:
    """Controls whose events are for the race that is being set up, and for no other."""
    return tag("div", children, data_about=f"race:{mark}:")


def _throws(name: str, throws: tuple[int, ...]) -> Html:
    return labelled(f"Its {name}", long_line(name, " ".join(map(str, throws))))


def _corrections(params: Params, mark: str) -> Html:
    """The way in to correcting a race, or what more can be done there."""
    number, games = state.shown(params) + 1, state.evening_of(params).games
    if "correcting" in params["mode"]:
        races = {n: f"race {n}" for n in range(1, len(games) + 1)}
        race = games[number - 1].race
        throws = _throws("scratches", race.scratches), _throws("rolls", race.rolls)
        choice = row(labelled("Correcting", select("correct", races, number)))
        return join(choice, _of_the_race(mark, form("throws", throws)))
    this = button("correct", "Correct this race", number, data_retries=True)
    return row(
        this if state.begun(games[number - 1]) else None,
        button("correct", "Correct an earlier race", number - 1) if number > 1 else None,
    )


def _moved(params: Params) -> object:
    """What the correction has done to the totals."""
    then, now = params["mode"].get("totals"), Counter(state.evening_of(params).totals())
    now.subtract(now if then is None else then)
    moves = [f"{name} {dollars(cents / 100, signed=True)}" for name, cents in now.items() if cents]
    if not moves:
        return " Changes rewrite its money."
    *most, last = moves
    parts = [*(f"{move}," for move in most), f"{last}."]
    return [" So far:", *((" ", tag("span", part)) for part in parts)]


def _abandoning(game: Game) -> Html:
    said = f"This race has no winner yet. A new game gives back its {dollars(game.kitty)}."
    return question(said, button("new", "Abandon the race", "abandon"))


def _layout(params: Params, _: dict[str, Html], result: Html) -> Html:
    game, correcting = _shown(params), params["mode"].get("correcting")
    # The fields show the race that they would change, which after a finish is the next one.
    ready, index = state.being_set_up(params)
    race, mark = state.races_of(ready)[index], state.mark_of_race(params)
    controls = {c.name: c.draw(race[c.name]) for c in RULE_CONTROLS if c.draw}
    coming, waiting = state.game_of(race), "waiting" in ready["mode"]
    whose = note("These are for the next race." if waiting else None)
    kept = "A game that you had before is kept under Save and share."
    undealt = coming.table and not any(coming.table.hands) and can_deal(coming) and not waiting
    banner = (
        tag("span", tag("b", f"Correcting race {index + 1}."), _moved(params)),
        button("done", "Done correcting", data_waits_for_fields=True),
    )
    money = race_money(game), evening_money(state.evening_of(params), correcting)
    lacking = correcting is not None and not game.dealt and game.race.winner is not None
    return join(
        tag("div", None if correcting is None else banner, class_="hs-correcting"),
        result,
        _pad(game),
        row(
            undo_button(events.undo_label(params)),
            button("new", "New game", enabled=state.begun(game) and correcting is None),
            _of_the_race(mark, controls["base"]),
        ),
        tag("div", _abandoning(game) if "new" in params["_asking"][:1] else None),
        _of_the_race(mark, row(button("deal", "Deal the cards") if undealt else None)),
        note(kept if params["shelf"] else None),
        tag("div", money, class_="hs-money"),
        tag("div", so_far(game), id="live-story"),
        tag("div", _corrections(params, mark)),
        _of_the_race(
            mark,
            fold("Players", whose, players_fold(params, coming, controls), needed=lacking),
            fold("Board and house rules", whose, group(controls["board"]), rule_fields(controls)),
        ),
        fold("Save and share", _sharing(params, game)),
    )


def _as_parameters(params: Params) -> Params:
    """The race that is on show. Its chapter leaves the usual rules out, and may have had a file."""
    race = state.races_of(params)[state.shown(params)]
    rules = {c.name: None if race[c.name] == c.default else race[c.name] for c in RULE_CONTROLS}
    if rules["board"]:
        rules = with_named_board(rules)
    scratches = race["scratches"] or "[]"  # since none there stands for the example's
    files = dict.fromkeys(("rolls_file", "evening", "columns", "skip", "sheet", "encoding"))
    return {"scratches": scratches, "rolls": race["rolls"]} | rules | files


def _list(value: Any) -> list[Any]:
    return list(items(value))


TRACKER = Panel(
    "Race tracker",
    (
        *RULE_CONTROLS,
        SCRATCHES,
        ROLLS,
        Control("players", [], lambda names: list(several(names, "players"))),
        Control(
            "hands", [], lambda hands: [list(hand_of(cards)) for cards in several(hands, "hands")]
        ),
        Control("lead", 0, lambda lead: whole(lead, "lead", 0, 8 * len(HORSES))),
        Control("earlier", [], _list),
        Control("shelf", [], state.shelf_of),
        HISTORY,
        Control("mode", {}, dict),
        Control("_moves", {}, dict),
        Control("_asking", [], list),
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
