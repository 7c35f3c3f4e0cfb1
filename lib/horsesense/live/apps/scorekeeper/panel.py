"""The scorekeeper: tap made or missed, and see what to call."""

from collections.abc import Iterator
from typing import Any

from horsesense._core.checks import whole
from horsesense._display.markup import Html, join, tag
from horsesense.horse.court import call_costs
from horsesense.live.apps.horse_advice import HOUSE_NOTE
from horsesense.live.apps.horse_shots import SHOT_CONTROLS
from horsesense.live.apps.scorekeeper import events, folds, views
from horsesense.live.apps.scorekeeper.game import (
    MAX_TAPS,
    RULE_CONTROLS,
    Game,
    check,
    checked_settings,
    checked_taps,
    follow,
    game_of,
    settings_of,
    to_shoot,
)
from horsesense.live.apps.scorekeeper.log import Entry
from horsesense.live.kit.controls import (
    Control,
    button,
    fold,
    group,
    labelled,
    row,
    select,
    text_field,
    undo_button,
)
from horsesense.live.kit.jobs import Job
from horsesense.live.kit.panel import Panel, Params

_ANOTHER = " "  # which no shot can be called


def _jobs(params: Params) -> Iterator[Job[Any]]:
    game = game_of(params)
    return game.coach.jobs(game.now)


def _view(params: Params) -> Html:
    game = game_of(params)
    shot, said = to_shoot(params, game) if game.ready else None, views.last_attempt(game)
    if shot and shot.name == params["call"] and not game.now.called:
        cost = views.cost_words(call_costs(game.coach.solved(), game.now.position)[shot])
        said = "This call is the best." if cost == "best" else f"This call {cost}."
    return join(
        views.scoreboard(game),
        tag("p", said, class_="hs-last"),
        views.whose_shot(game, shot),
    )


def _menu(params: Params, game: Game) -> Html:
    """The calls and their costs. Where there is no choice it stays, so that nothing moves."""
    solution, chosen = game.coach.solution.result, ""
    if game.winner or game.now.called or not solution:
        options = {"": "Nothing to choose" if solution else "Wait for the call"}
    else:
        costs = call_costs(solution, game.now.position)
        options = {shot.name: f"{shot.name}: {views.cost_words(costs[shot])}" for shot in costs}
        options[_ANOTHER] = "Another shot…"
        chosen = _ANOTHER if params["call"] == _ANOTHER else to_shoot(params, game).name
    name = text_field(
        "trick", "", placeholder="Its name", aria_label="Name of the shot", data_wanted=True
    )
    return tag(
        "div",
        labelled("Shot", select("call", options, chosen)),
        name if chosen == _ANOTHER else None,
        class_="hs-menu",
        data_idle=not chosen,
    )


def _outlook(game: Game) -> Html:
    if not game.coach.solution.result:
        return join()
    if game.winner:
        return join(tag("div", views.review(game)), views.chance_chart(game))
    sure = views.sureness(game) if game.coach.counted else None
    return join(tag("div", sure), views.chance_chart(game))


def _layout(params: Params, controls: dict[str, Html], result: Html) -> Html:
    game = game_of(params)
    waiting = params["game"] not in ({}, settings_of(params))
    later = "This game stays as it began. Other players, chances or rules count from the next."
    note = tag("p", later if waiting else None, class_="hs-later")
    first = select("first", dict(enumerate(params["players"], 1)), params["first"])
    word, *house = controls.values()
    return join(
        result,
        _menu(params, game),
        tag(
            "div",
            button("tap", "Made", "made", enabled=game.ready),
            button("tap", "Missed", "missed", enabled=game.ready),
            class_="hs-outcomes",
        ),
        row(
            undo_button(events.undo_label(params)),
            button("new", "New game", enabled=bool(game.attempts)),
        ),
        folds.standings(params),
        tag("div", _outlook(game)),
        fold("Attempts and the log", folds.attempts(params)),
        fold("Players and shots", folds.players_and_shots(params)),
        fold(
            "Word and house rules", group(word, labelled("Calls first", first), house), HOUSE_NOTE
        ),
        note,
    )


SCOREKEEPER: Panel = Panel(
    "HORSE scorekeeper",
    (
        *SHOT_CONTROLS,
        *RULE_CONTROLS,
        Control("taps", [], checked_taps),
        Control("game", {}, checked_settings),
        Control("call", "", str),
        Control("added", 0, lambda value: whole(value, "added", 0, MAX_TAPS)),
        Control("_waiting", [], list),
        Control("_passes", [], list),
        Control("_day", "", str),
        Control("_log", [], lambda log: [list(Entry(*entry)) for entry in log]),
        Control("_people", [], lambda rows: list(map(list, rows))),
        Control("_newcomers", {}, dict),
        Control("coach", {}, dict),
        Control("history", [], lambda steps: [[str(label), dict(was)] for label, was in steps]),
    ),
    _view,
    actions=events.actions(lambda params, changes: SCOREKEEPER.changed(params, changes)),
    together=("edit", "player"),
    layout=_layout,
    follow=follow,
    check=check,
    store=events.store,
    borrows="notebooks/horse-match:coach:coach",
    jobs=_jobs,
)
