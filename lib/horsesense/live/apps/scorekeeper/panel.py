"""The scorekeeper: tap made or missed, and see what to call."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from horsesense._core.checks import InputError
from horsesense._display.markup import Html, join, tag
from horsesense.horse.court import call_costs
from horsesense.live.apps.horse.advice import HOUSE_NOTE, HOUSE_RULES
from horsesense.live.apps.horse.shots import SHOT_CONTROLS
from horsesense.live.apps.scorekeeper import events, folds, stored, views
from horsesense.live.apps.scorekeeper.game import (
    ANOTHER,
    RULE_CONTROLS,
    Game,
    check,
    checked_settings,
    checked_taps,
    game_of,
    settings_of,
    to_shoot,
    whole_season,
)
from horsesense.live.apps.scorekeeper.season import EXAMPLE_SEASON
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
from horsesense.live.kit.undo import HISTORY


def _jobs(params: Params) -> Iterator[Job[Any]]:
    game = game_of(params)
    return game.coach.jobs(game.now)


def _view(params: Params) -> Html:
    game = game_of(params)
    shot = to_shoot(params, game) if game.ready else None
    said = views.last_attempt(game)
    if shot and not game.now.called:
        if params["call"] == shot.name:
            costs = call_costs(game.coach.solved(), game.now.position)
            cost = views.cost_words(costs[shot])
            said = "This call is the best." if cost == "best" else f"This call {cost}."
        elif params["call"] == ANOTHER:
            shot = replace(shot, name="another shot")
            said = "Type its name, and then tap."
    return join(
        views.scoreboard(game),
        tag("p", said, class_="hs-last"),
        views.whose_shot(game, shot),
    )


def _menu(params: Params, game: Game) -> Html:
    """The calls and their costs. Where there is no choice it stays, so that nothing moves."""
    solution = game.coach.solution.result
    if game.winner or game.now.called or not solution:
        options = {"": "Nothing to choose" if solution else "Wait for the call"}
        chosen = ""
    else:
        costs = call_costs(solution, game.now.position)
        options = {shot.name: f"{shot.name}: {views.cost_words(costs[shot])}" for shot in costs}
        options[ANOTHER] = "Another shot…"
        chosen = ANOTHER if params["call"] == ANOTHER else to_shoot(params, game).name
    name = text_field(
        "trick", "", placeholder="Its name", aria_label="Name of the shot", data_wanted=True
    )
    return tag(
        "div",
        labelled("Shot", select("call", options, chosen)),
        name if chosen == ANOTHER else None,
        class_="hs-menu",
        data_idle=not chosen,
    )


def _outlook(game: Game) -> Html:
    """The chart of chances, under a review of the calls or a line on how sure the advice is."""
    if not game.coach.solution.result:
        return join()
    if game.winner:
        return join(tag("div", views.review(game)), views.chance_chart(game))
    sure = views.sureness(game) if game.coach.counted else None
    return join(tag("div", sure), views.chance_chart(game))


def _layout(params: Params, controls: dict[str, Html], result: Html) -> Html:
    game = game_of(params)
    season = whole_season(params)
    settings_wait = params["game"] not in ({}, settings_of(params))
    later = "Your changes do not fit the game so far, so they count from the next game."
    first = select("first", dict(enumerate(params["players"], 1)), params["first"])
    house_rules = [controls[rule.name] for rule in HOUSE_RULES]
    rules = group(controls["word"], labelled("Calls first", first), house_rules)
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
        folds.standings(params, season),
        tag("p", later if settings_wait else None, class_="hs-later"),
        tag("div", _outlook(game)),
        fold("Attempts and the log", folds.attempts(params, season)),
        fold("Players and shots", folds.players_and_shots(params, season)),
        fold("Word and house rules", rules, HOUSE_NOTE),
    )


def restored(text: str) -> Params:
    """The checked parameters in a stored text. It may raise any error of `stored.DAMAGE`."""
    return SCOREKEEPER.changed({}, {"history": []} | stored.params_in(text))


def _restore(params: Params, text: str, key: str) -> Params:
    if key == "borrowed":
        return events.borrow(params, text)
    with suppress(*stored.DAMAGE):
        saved = restored(text)
        SCOREKEEPER.page(saved)  # some damage shows only when the page is drawn
        return saved
    raise InputError("what this browser had saved could not be opened, and has been set aside")


SCOREKEEPER: Panel = Panel(
    "HORSE scorekeeper",
    (
        *SHOT_CONTROLS,
        *RULE_CONTROLS,
        Control("taps", [], checked_taps),
        Control("game", {}, checked_settings),
        Control("call", "", str),  # the shot that was picked from the menu
        Control("coach", {}, dict),  # the coach's shots and players, as they were last seen
        HISTORY,
        *(Control(name, rows, list) for name, rows in EXAMPLE_SEASON.as_params().items()),
        Control("_former", {}, dict),  # what each renamed person and shot is called now
        Control("_series", "", str),  # how the ids of this season's games begin
        Control("_began", {}, dict),  # the day, number and id of the game on show
        Control("_passes", [], list),
        Control("_asking", [], list),
    ),
    _view,
    actions=events.ACTIONS | {"restore": events.aside(_restore)},
    layout=_layout,
    follow=events.follow,
    check=check,
    store=stored.store,
    borrows="notebooks/horse-match:coach:coach",
    jobs=_jobs,
)
