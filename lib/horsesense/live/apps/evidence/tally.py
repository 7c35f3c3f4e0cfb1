"""Test a tally: one simulated evening becomes one dot, and the reader's stands among them."""

from horsesense._core.checks import one_of, whole
from horsesense._core.words import counted
from horsesense._display.markup import Html, join, tag
from horsesense.derby.simulate.tallies import reaches, tally_test
from horsesense.derby.tally import counts_of
from horsesense.live.apps.derby.rules import RULE_ACTIONS, RULE_CONTROLS, with_named_board
from horsesense.live.apps.evidence import entering
from horsesense.live.apps.evidence.entering import ODDS_KEYS, wins_of
from horsesense.live.apps.evidence.settings import GAMES, SEED, generator_after, seed_of_luck
from horsesense.live.apps.evidence.tally_evenings import EVENINGS, model_chances, race_count
from horsesense.live.apps.evidence.tally_pictures import live_picture, ranges_chart, still_picture
from horsesense.live.apps.evidence.tally_words import MODELS, latest_play, verdict
from horsesense.live.kit import luck
from horsesense.live.kit.controls import Control, choices, fold, group, note, row
from horsesense.live.kit.keeping import keeping
from horsesense.live.kit.panel import Panel, Params
from horsesense.live.kit.playing import Tally, afterwards, commentary, play_buttons, start_again


def _view(params: Params) -> Html:
    tally = EVENINGS.tally(params)
    said = verdict(params, tally, too_close=luck.is_close(tally))
    return afterwards("div", said, class_="hs-verdict")


def _as_in_the_chapter(params: Params) -> Tally:
    """The very evenings that the chapter simulates, so that a report has one p-value."""
    games = params["games"]
    earlier_runs = 1 if params["model"] == "fair" else 2
    random = generator_after(earlier_runs * games, race_count(params), seed_of_luck(params))
    test = tally_test(wins_of(params), model_chances(params), games=games, rng=random)
    ours = test.score
    tally = Tally([], played=len(test.luck))
    for score in test.luck:
        luck.count_score(tally, score, far=reaches(score, ours))
    return tally


def _still(params: Params) -> Html:
    tally = _as_in_the_chapter(params)
    races = counted(race_count(params), "race")
    model = MODELS[params["model"]].name.lower()
    return join(
        still_picture(params, tally),
        note(f"The scores of {tally.played:,} evenings of {races}, simulated with {model}."),
        verdict(params, tally),
    )


def _layout(params: Params, controls: dict[str, Html], result: Html) -> Html:
    tally = EVENINGS.tally(params)
    models = {key: model.name for key, model in MODELS.items()}
    return join(
        entering.entry(params),
        tag("p", "2. Choose what to test it against", class_="hs-step"),
        choices("model", "Model", models, params["model"]),
        note(MODELS[params["model"]].question),
        tag("p", "3. See what luck alone does", class_="hs-step"),
        note(
            "The dashes are the wins that each horse should expect. A tally’s score says how far ",
            "its bars are from them, and a perfect match scores 0.",
        ),
        live_picture(params),
        play_buttons(tally),
        commentary(tally, latest_play(params)),
        result,
        ranges_chart(params),
        row(start_again(tally)),
        fold("The board, for the exact odds", group(controls[key] for key in ODDS_KEYS)),
    )


def _take_settings(params: Params, settings: Params) -> Params:
    """A new tally from a link or the chapter is first tested against a fair board."""
    if counts_of(settings.get("wins", params["wins"])) == params["wins"]:
        return settings
    return {"model": "fair"} | settings


def _as_parameters(params: Params) -> Params:
    shared = {key: with_named_board(params)[key] for key in (*ODDS_KEYS, "races", "games", "seed")}
    return {"wins": params["wins"] or None} | shared


_PANEL = Panel(
    "Test a tally",
    (
        Control("wins", [], counts_of),
        Control("model", "fair", lambda model: one_of(model, "model", MODELS)),
        *RULE_CONTROLS,
        Control("races", 40, lambda races: whole(races, "races", 0, 1000)),
        GAMES,
        SEED,
        Control("_tracked", "", str),
    ),
    _view,
    actions={**RULE_ACTIONS, **entering.ACTIONS, "settings": _take_settings},
    layout=_layout,
    still=_still,
    borrows="book/tracker:tracker:game",
    as_parameters=_as_parameters,
)
TALLY = EVENINGS.added_to(keeping(_PANEL, ("wins", "model", *ODDS_KEYS), entering.UNDOABLE))
