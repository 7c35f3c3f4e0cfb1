"""What the tally's panel says: about each model, the latest evening, and the p-value."""

from typing import NamedTuple

from horsesense._core.p_values import EVIDENCE
from horsesense._core.words import counted
from horsesense._display.markup import Html, join, strong, tag
from horsesense.live.apps.evidence.tally_evenings import EVENINGS, race_count
from horsesense.live.kit import luck
from horsesense.live.kit.controls import note
from horsesense.live.kit.panel import Params
from horsesense.live.kit.playing import Tally


class Wording(NamedTuple):
    """The phrases that differ from one model to the other."""

    name: str
    question: str
    title_of_luck: str
    supposing: str
    as_far_as: str
    claim: str
    if_rejected: str
    if_not_rejected: str
    not_proved: str


MODELS = {
    "fair": Wording(
        name="A fair board",
        question="Could the board be fair? If it were, every horse would win one race in eleven.",
        title_of_luck="Luck on a fair board",
        supposing="If the board were fair",
        as_far_as="as uneven as",
        claim="the board is fair",
        if_rejected="evidence that the board is unfair",
        if_not_rejected="not enough to call the board unfair",
        not_proved="the board is fair",
    ),
    "odds": Wording(
        name="The exact odds",
        question=(
            "This asks another question: does the tally fit the odds that the lanes and dice give?"
        ),
        title_of_luck="Luck by the exact odds",
        supposing="If the exact odds were right",
        as_far_as="as far from them as",
        claim="the odds are right",
        if_rejected="evidence against the exact odds",
        if_not_rejected="no reason to doubt the exact odds",
        not_proved="they are right",
    ),
}


def written_score(score: float) -> str:
    """A score, short enough to fit in a picture."""
    return f"{score:,.2f}" if score < 10_000 else "over 10,000"


def tally_name(params: Params) -> str:
    """What a sentence calls the tally that is being tested."""
    return "your tally" if params["wins"] else "the example"


def latest_play(params: Params) -> Html:
    """What the picture shows after the latest press of a Play button."""
    tally = EVENINGS.tally(params)
    latest = EVENINGS.latest(params)
    if latest is None:
        races = counted(race_count(params), "race")
        return join(f"Each play is an evening of {races}, left to luck. Its score becomes a dot.")
    if tally.watched:
        scored = f"Evening {tally.played:,} scored {written_score(latest.score)}, which is "
        comparison = strong("at least as much as", luck.FAR) if latest.far else strong("less than")
        return join(scored, comparison, f" {tally_name(params)}.")
    return luck.share_words(tally)


def _conclusion(model: Wording, p_value: float) -> Html:
    if p_value <= EVIDENCE:
        return join("It is 5% or less, which by custom counts as ", strong(model.if_rejected), ".")
    caution = f". It does not prove that {model.not_proved}."
    return join("It is over 5%, so this is ", strong(model.if_not_rejected), caution)


def verdict(params: Params, tally: Tally, *, too_close: bool = False) -> Html:
    """The p-value and what follows from it, or why there is none yet."""
    if not race_count(params):
        return note("With no races there is nothing to test. Enter some wins.")
    if tally.played < luck.ENOUGH:
        return note(f"Play {luck.ENOUGH} evenings or more to get a p-value.")
    model = MODELS[params["model"]]
    ours = "yours" if params["wins"] else "the example"
    return join(
        luck.p_value_words(tally, model.supposing, f"a tally at least {model.as_far_as} {ours}"),
        tag("p", luck.CLOSE if too_close else _conclusion(model, luck.p_value_of(tally))),
        note(f"The p-value is not the chance that {model.claim}."),
        note(luck.counting(tally, "evenings", tally_name(params))),
    )
