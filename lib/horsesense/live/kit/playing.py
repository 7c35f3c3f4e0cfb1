"""The one way in which a panel plays games, replays one, and tallies many.

**Play 1** plays a game, and the page replays it as a `Film`. More games are played a batch at a
time: while some are still to come, the page asks for the next batch, so the tally grows in front
of the reader and no control has to wait. Of the games themselves only the seed of the latest is
kept, and it is played again from that to be drawn.
"""

import math
import time
from collections import Counter
from collections.abc import Callable, Collection
from copy import deepcopy
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, Generic, TypeVar

from horsesense._core.checks import InputError, whole
from horsesense._display.markup import Html, join, tag
from horsesense.live.kit.controls import Control, button, note, switch
from horsesense.live.kit.panel import Panel, Params

_Game = TypeVar("_Game")

PRESSES = (1, 100, 1000)
_BATCHES = 4  # for each press
# The seconds after which a batch of slow games is cut short. The reader is waiting for the first.
_FIRST_SPELL = 0.008
_SPELL = 0.15
_STILL_GAMES = 1000  # in a picture that has no buttons


@dataclass
class Tally:
    """What has been played with some `settings`. It travels as the parameter ``_tally``."""

    settings: list[Any]
    played: int = 0
    to_play: int = 0
    batch: int = 1  # how many games are played between one drawing and the next
    latest: int | None = None  # the seed of the latest game
    watched: bool = False  # whether the latest was played by itself, to be replayed
    record: dict[str, Any] = field(default_factory=dict)

    def count(self, pile: object, value: int = 0) -> None:
        """Put one more game on a pile, at a value."""
        counts = self.record.setdefault(str(pile), {})
        counts[str(value)] = counts.get(str(value), 0) + 1

    def pile(self, pile: object) -> Counter[int]:
        """How many games of a pile have each value."""
        counts = self.record.get(str(pile), {})
        return Counter({int(value): count for value, count in counts.items()})

    @property
    def take(self) -> int | None:
        """A number that tells the latest game's film from any other, if it is to be replayed."""
        return self.latest if self.watched else None


@dataclass(frozen=True)
class Games(Generic[_Game]):
    """The games of a panel.

    Attributes
    ----------
    depends
        The parameters that they depend on. A change of one starts the tally again.
    player
        From the parameters, a function that plays one game with a random generator.
    count
        Adds a game to a tally, which already includes it in `played`.
    """

    depends: Collection[str]
    player: Callable[[Params], Callable[[Random], _Game]]
    count: Callable[[Tally, _Game], None]

    def tally(self, params: Params) -> Tally:
        """What has been played with these parameters."""
        settings = [params[name] for name in self.depends]
        kept = params["_tally"]
        if kept and kept["settings"] == settings:
            return Tally(**kept)
        return Tally(settings)

    def latest(self, params: Params) -> _Game | None:
        """The last game that was played, if any was."""
        seed = self.tally(params).latest
        return None if seed is None else self.player(params)(Random(seed))

    def sampled(self, params: Params) -> Params:
        """The parameters for a still picture: the same thousand games each time, and the answer."""
        tally = Tally(self.tally(params).settings, to_play=_STILL_GAMES, batch=_STILL_GAMES)
        return params | self._batch(params, tally, Random(1), math.inf) | {"exact": True}

    def added_to(self, panel: Panel) -> Panel:
        """A panel with the state and the actions that `play_buttons` need."""

        def follow(params: Params, changed: Collection[str]) -> Params:
            forced = panel.follow(params, changed) if panel.follow else {}
            tally = self.tally(params | forced)
            return forced | {"_tally": vars(tally) if tally.played else None}

        state = Control("_tally", None, lambda kept: kept)
        actions = {"play": self._press, "more": self._more, "again": lambda *_: {"_tally": None}}
        return replace(
            panel,
            controls=(*panel.controls, state),
            actions={**panel.actions, **actions},
            follow=follow,
        )

    def _press(self, params: Params, games: str) -> Params:
        """A button has asked for so many games. Play the first batch of them."""
        tally = self.tally(params)
        tally.to_play += whole(games, "games", 1, max(PRESSES))
        tally.batch = math.ceil(tally.to_play / _BATCHES)
        tally.watched = tally.to_play == 1
        is_first = not tally.played
        changes = self._batch(params, tally, fresh_luck(), _FIRST_SPELL)
        if is_first and "exact" in params:
            changes["exact"] = True
        return changes

    def _more(self, params: Params, _: object) -> Params:
        """The page has asked for the next batch."""
        tally = self.tally(params)
        return self._batch(params, tally, fresh_luck(), _SPELL) if tally.to_play else {}

    def _batch(self, params: Params, tally: Tally, random: Random, seconds: float) -> Params:
        """Play one batch, or less if that takes over so many seconds. Its last game gets a seed."""
        play = self.player(params)
        deadline = time.perf_counter() + seconds
        tally.record = deepcopy(tally.record)  # the old parameters share it

        def add(game: _Game) -> None:
            tally.played += 1
            tally.to_play -= 1
            self.count(tally, game)

        for _ in range(min(tally.batch, tally.to_play) - 1):
            add(play(random))
            if time.perf_counter() > deadline:
                break
        tally.latest = random.getrandbits(48)  # few enough bits for JavaScript to hold
        add(play(Random(tally.latest)))
        return {"_tally": vars(tally)}


def fresh_luck() -> Random:
    """A generator that no other batch has had."""
    return Random()


def exact_box(label: str) -> Control:
    """The parameter ``exact``, which the first game turns on. Until then the reader can guess."""
    return switch("exact", label)


def exact(element: str, *parts: object, revealed: bool, **attributes: object) -> Html:
    """Something that gives the answer away. It keeps its room while it is hidden."""
    return tag(element, parts, data_exact="shown" if revealed else "hidden", **attributes)


def exact_answer(params: Params, *parts: object) -> Html:
    """A panel's answer in words. Until it is shown, a note says how to see it."""
    promise = None
    if not params["exact"]:
        promise = note("Play a game, or tick the box, to see the exact answer.")
    answer = exact("div", parts, revealed=params["exact"])
    return afterwards("div", answer, promise, class_="hs-veil")


def afterwards(element: str, *parts: object, **attributes: object) -> Html:
    """Something that tells how a game ended. The page leaves it as it was until the replay has."""
    return tag(element, parts, data_after="", **attributes)


def play_buttons(tally: Tally) -> Html:
    """The buttons that play, and the one that skips a replay."""
    plays = (button("play", f"Play {games:,}", games, data_repeats=True) for games in PRESSES)
    skip = button("", "Skip", enabled=False, data_skip=True, data_repeats=True)
    return tag("div", plays, skip, class_="hs-play", data_to_play=tally.to_play or None)


def start_again(tally: Tally) -> Html:
    """The button that empties the tally."""
    return button("again", "Start again", enabled=bool(tally.played))


def commentary(tally: Tally, *words: object) -> Html:
    """How the games have gone. A screen reader hears it once, when they are over."""
    if tally.to_play:
        words = (tag("span", "Playing…", aria_hidden="true"),)
    coming = "Python is on its way. Your taps are kept, and will be played as soon as it is here."
    return tag(
        "div",
        afterwards("p", words, aria_live="polite", aria_atomic="true"),
        tag("p", coming, class_="hs-coming"),
        class_="hs-said",
    )


def unless_refused(draw: Callable[[Params], Html], params: Params) -> Html:
    """A part of a layout, or nothing while the panel's result says why there is no game."""
    try:
        return draw(params)
    except InputError:
        return join()
