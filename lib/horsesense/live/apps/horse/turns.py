"""The map of expected turns, with two shots on it that can be played against each other."""

import math

from horsesense._core.checks import chance
from horsesense._core.words import amount, counted, share
from horsesense._display.markup import Html, join, strong, tag
from horsesense.horse.exact.turns import expected_turns
from horsesense.horse.rules import MAX_LETTERS, letter_count
from horsesense.live.apps.horse.games import (
    COLOURS,
    GAMES,
    SHOTS,
    chances,
    games_picture,
    games_words,
    turns_picture,
)
from horsesense.live.apps.horse.maps import (
    GAMES_A_SQUARE,
    Means,
    exact_map,
    map_key,
    simulated_map,
    simulation,
)
from horsesense.live.kit.charts import verdict
from horsesense.live.kit.controls import Control, button, group, note, row, slider, switch
from horsesense.live.kit.jobs import Job
from horsesense.live.kit.panel import Panel, Params
from horsesense.live.kit.playing import commentary, exact_box, play_buttons, start_again

LETTERS = slider("letters", "Letters", 5, letter_count, (1, MAX_LETTERS, 1))


def _length_of_shot_a(params: Params) -> Html:
    p1, p2 = chances(params, "A")
    letters = params["letters"]
    turns = expected_turns(p1, p2, letters)
    opening = f"With shot A, which you make {share(p1)} of the time and your rival {share(p2)}, "
    if math.isinf(turns):
        return verdict(opening, strong("you never win"), ": it cannot give a letter.")
    task = f"handing out {counted(letters, 'letter')} takes "
    return verdict(opening, task, strong(f"{amount(turns)} turns"), " on average.")


def _map(params: Params) -> Html:
    chart = exact_map(params["letters"])
    for shot in reversed(SHOTS):  # so that A is on top
        chart.dot(*chances(params, shot), COLOURS[shot], shot)
    return tag(
        "div",
        _length_of_shot_a(params),
        chart.html("A map of expected turns, with shots A and B marked", pick="pick"),
        map_key(params["letters"]),
    )


def _jobs(params: Params) -> list[Job[Means]]:
    return [simulation(params["letters"])] if params["simulated"] else []


def _played_map(params: Params) -> Html:
    if not params["simulated"]:
        return join()
    job = simulation(params["letters"])
    if job.result is None:
        return tag("p", job.progress("Playing the games"))
    return join(
        simulated_map(job.result, params["letters"]).html("The map of turns, from simulated games"),
        note(f"Each square is the mean of {GAMES_A_SQUARE} games, so luck makes the edges ragged."),
    )


def _nearest_chance(fraction: str) -> float:
    return min(max(round(float(fraction), 2), 0), 1)


def _pick(_: Params, place: str) -> Params:
    """A tap on the map moves shot A there."""
    across, up = place.split(",")
    return {"p1": _nearest_chance(across), "p2": _nearest_chance(up)}


def _swap(params: Params, _: object) -> Params:
    return {
        "p1": params["other_p1"],
        "p2": params["other_p2"],
        "other_p1": params["p1"],
        "other_p2": params["p2"],
    }


def _layout(params: Params, controls: dict[str, Html], result: Html) -> Html:
    tally = GAMES.tally(params)
    return join(
        games_picture(params),
        play_buttons(tally),
        commentary(tally, games_words(params)),
        turns_picture(params),
        row(start_again(tally), controls["exact"]),
        group(controls[name] for name in (*SHOTS["A"], *SHOTS["B"])),
        tag("div", result, id="live-map"),
        group(controls["letters"], button("swap", "Swap A and B")),
        tag("div", controls["simulated"], _played_map(params), id="live-simulated-map"),
    )


def _still(params: Params) -> Html:
    params = GAMES.sampled(params)
    mine, theirs = chances(params, "B")
    other = f"You make shot B {share(mine)} of the time, and your rival {share(theirs)}. "
    return join(_map(params), turns_picture(params), note(other, games_words(params)))


def _chance_slider(name: str, label: str, default: float) -> Control:
    return slider(name, label, default, lambda value: chance(value, name), (0, 1, 0.01), share)


MAP = GAMES.added_to(
    Panel(
        "Expected turns for one shot",
        (
            _chance_slider("p1", "Shot A, you", 0.6),
            _chance_slider("p2", "Shot A, rival", 0.6),
            _chance_slider("other_p1", "Shot B, you", 0.2),
            _chance_slider("other_p2", "Shot B, rival", 0.0),
            LETTERS,
            exact_box("Show the exact means"),
            switch("simulated", "Draw the map again by playing games"),
        ),
        _map,
        actions={"pick": _pick, "swap": _swap},
        layout=_layout,
        still=_still,
        jobs=_jobs,
    )
)
