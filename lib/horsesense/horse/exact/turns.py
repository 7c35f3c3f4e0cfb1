"""Closed forms for players who call the same shot every time.

House rules enter through `_odds`, which knows how a run of calls can end. Beyond that,
`expected_turns` and `win_probability` assume only that whoever gives a letter calls again, unless
no repeats forbids it. A rule that only bans shots or changes the tries needs nothing here.
"""

import math
from collections import Counter
from functools import lru_cache
from typing import Any

from horsesense._core.arrays import (
    check_shapes,
    checked,
    chosen,
    clipped,
    quotient,
    rounded,
    sqrt,
)
from horsesense._core.checks import chance, number
from horsesense._core.words import amount, percent
from horsesense._display.markup import Html, join, strong
from horsesense._display.results import Columns, Facts, Rows, Sheet, columns_of
from horsesense.horse.rules import Rules, is_banned, letter_count, rules_from, skill_gap
from horsesense.horse.shot import Shot, shots_of


def _chances(p1: Any, p2: Any) -> tuple[Any, Any]:
    check_shapes(p1=p1, p2=p2)
    return checked(chance, p1, "p1"), checked(chance, p2, "p2")


@lru_cache(64)
def _letters_by_tries(rules: Rules) -> tuple[tuple[int, int], ...]:
    """Each number of tries that a player may get at matching, and at how many of the letters."""
    return tuple(Counter(rules.tries(held) for held in range(rules.letters)).items())


def _odds(mine: Any, theirs: Any, rules: Rules, tries: int) -> tuple[Any, Any]:
    """The odds of the caller giving a letter, against the turn passing first.

    The other player gets so many `tries` at matching. The two figures need not sum to 1.
    """
    fails = 1 - theirs if tries == 1 else (1 - theirs) ** tries  # a power would copy an array
    letter = mine * fails
    miss = 1 - mine
    cap = 1 if rules.no_repeats else rules.max_matches  # one shot cannot be called again
    if cap is None:
        return letter, miss
    both_make = mine * (1 - fails)
    calls = sum(both_make**streak for streak in range(cap))
    return letter * calls, miss * calls + both_make**cap


def _letter_first(mine: Any, theirs: Any, rules: Rules, tries: int) -> Any:
    """The chance that the caller gives a letter before the turn passes."""
    letter, passes = _odds(mine, theirs, rules, tries)
    return quotient(letter, letter + passes, 0.0)


def expected_turns(p1: Any, p2: Any, letters: int = 5, *, rules: Rules | None = None) -> Any:
    """Player 1's expected turns to hand out every letter: 1 + N(1 − p1) / (p1(1 − p2)).

    It is infinite where no letter can be won. `p1` and `p2` may be floats or arrays.

    That formula is for plain rules. `rules`, in place of `letters`, may add house rules. Under no
    repeats the one shot is called once in each turn. It is taken to be outside the paint;
    `rank_shots` knows which shots are not.

    Examples
    --------
    >>> expected_turns(0.2, 0), expected_turns(1, 0.8), expected_turns(1, 1)
    (21.0, 1.0, inf)
    >>> round(expected_turns(0.9, 0.9, rules=Rules(max_matches=3)), 2)
    18.53
    """
    p1, p2 = _chances(p1, p2)
    rules = rules_from(letters, rules)
    turns = rules.letters if rules.no_repeats else 1  # there a letter ends its turn
    # Letters at which the rival gets the same number of tries each take as many turns.
    for tries, count in _letters_by_tries(rules):
        letter, passes = _odds(p1, p2, rules, tries)
        turns = turns + quotient(count * passes, letter)
    return turns


def win_probability(p1: Any, p2: Any, letters: int = 5, *, rules: Rules | None = None) -> Any:
    """Player 1's chance to win a game in which both call one shot, calling first.

    It is NaN where neither can give a letter. The arguments are those of `expected_turns`. For a
    choice of shots, use `solve`.

    Examples
    --------
    >>> round(win_probability(0.9, 0.9), 6)
    0.544993
    >>> win_probability([0.5, 0.6, 0.7], 0.6).round(2).tolist()
    [0.24, 0.53, 0.83]
    """
    p1, p2 = _chances(p1, p2)
    rules = rules_from(letters, rules)
    tries = [rules.tries(held) for held in range(rules.letters)]
    i_give = [_letter_first(p1, p2, rules, each) for each in tries]
    # Work back from the end of the game. `given` and `taken` are my chances to win once I have
    # given the next letter, or taken it. The second is kept for each number of their letters.
    taken: list[Any] = [0.0] * rules.letters
    for my_letters in reversed(range(rules.letters)):
        b = _letter_first(p2, p1, rules, tries[my_letters])
        given: Any = 1.0
        for their_letters in reversed(range(rules.letters)):
            a = i_give[their_letters]
            wins = a * given + (1 - a) * b * taken[their_letters]
            on_my_call = quotient(wins, a + b - a * b, math.nan)
            on_their_call = b * taken[their_letters] + (1 - b) * on_my_call
            if rules.no_repeats:  # whoever gives a letter has no shot left, and so passes
                given, taken[their_letters] = on_their_call, on_my_call
            else:
                given, taken[their_letters] = on_my_call, on_their_call
    return on_my_call


def turns_with_gap(p1: Any, gap: Any, letters: int = 5) -> Any:
    """Expected turns when player 2's chance is ``p1 - gap``, kept within 0 and 1.

    A positive gap makes player 1 the better shooter. `p1` and `gap` may be floats or arrays.

    Examples
    --------
    >>> round(turns_with_gap(0.9, 0), 3)
    6.556
    """
    check_shapes(p1=p1, gap=gap)
    p1 = checked(chance, p1, "p1")
    gap = checked(skill_gap, gap)
    # Without the rounding, a rival who should be perfect could fall a hair short.
    return expected_turns(p1, clipped(rounded(p1 - gap, 15), 0, 1), letters)


def optimum(gap: Any, letters: int = 5) -> tuple[Any, Any]:
    """Player 1's best chance `p1` for a skill gap, and the expected turns with it.

    For equal shooters this is a limit, (1, letters + 1): easier is always better,
    but a shot that both always make never gives a letter. An array of gaps gives two arrays.

    Examples
    --------
    >>> [round(x, 3) for x in optimum(-0.1)]
    [0.684, 11.694]
    """
    gap = checked(skill_gap, gap)
    letters = letter_count(letters)
    best = 1 - sqrt(clipped(-gap, 0, 1))
    return best, chosen(gap > 0, 1.0, 1 + letters / best**2)


def break_even(turns: Any, p2: Any = 0.0, letters: int = 5) -> Any:
    """The chance `p1` that wins in so many expected turns against `p2`; NaN if `p2` is 1.

    `turns` and `p2` may be floats or arrays.

    Examples
    --------
    >>> round(break_even(7), 4)
    0.4545
    """
    check_shapes(turns=turns, p2=p2)
    turns = checked(number, turns, "turns", 1, math.inf)
    p2 = checked(chance, p2, "p2")
    misses = chosen(p2 < 1, 1 - p2, math.nan)
    return 1 / (1 + (turns - 1) * misses / letter_count(letters))


def upset_chance(gap: Any) -> Any:
    """The chance below which the better shooter needs more turns than the worse one at their best.

    It is the same for any number of letters, and for a gap of either sign, which may be an array.

    Examples
    --------
    >>> round(upset_chance(0.1), 4)
    0.4007
    """
    gap = abs(checked(skill_gap, gap))
    # Equal turns means p (1 - p2) / (1 - p) = target: a quadratic, or linear while p2 is 0.
    best, _ = optimum(-gap)
    target = best**2
    linear_root = target / (1 + target)
    half = (1 + gap + target) / 2
    smaller_root = target / (half + sqrt(clipped(half**2 - target, 0, math.inf)))
    return chosen(linear_root <= gap, linear_root, smaller_root)


class Ranking(Rows[tuple[Shot, float]]):
    """Shots with their expected turns, as returned by `rank_shots`."""

    def columns(self) -> Columns:
        """Each ``shot``, with ``p1``, ``p2`` and its ``turns``."""
        rows = ((shot.name, shot.p1, shot.p2, turns) for shot, turns in self)
        return columns_of(("shot", "p1", "p2", "turns"), rows)

    def _sentence(self) -> Html:
        shot, turns = self[0]
        if math.isinf(turns):
            return join("None of these shots can give a letter.")
        return join("The quickest shot is ", strong(shot.name), f", at {amount(turns)} turns.")

    def _facts(self) -> Facts:
        shot, turns = self[0]
        headline = {"Quickest shot": shot.name, "Its turns": amount(turns)}
        return Facts(headline, {"quickest_shot": shot.name, "quickest_turns": turns})

    def _sheet(self) -> Sheet:
        rows = (
            (shot.name, percent(shot.p1), percent(shot.p2), amount(turns)) for shot, turns in self
        )
        return ("Shot", "Player 1", "Player 2", "Turns"), rows


def rank_shots(shots: Any, letters: int = 5, *, rules: Rules | None = None) -> Ranking:
    """A list of each shot with player 1's expected turns, fewest first; equals keep their order.

    Under `rules` that forbid a shot, its turns are infinite.

    Examples
    --------
    >>> ranking = rank_shots([Shot("half court", 0.2, 0), Shot("free throw", 0.6, 0.6)])
    >>> [(shot.name, round(turns, 1)) for shot, turns in ranking]
    [('free throw', 9.3), ('half court', 21.0)]
    """
    rules = rules_from(letters, rules)

    def turns(shot: Shot) -> float:
        if is_banned(rules, shot):
            return math.inf
        return float(expected_turns(shot.p1, shot.p2, rules=rules))

    rows = [(shot, turns(shot)) for shot in shots_of(shots)]
    # Twelve digits, so that an error of rounding does not part two shots that are equal.
    return Ranking(sorted(rows, key=lambda row: float(f"{row[1]:.12g}")))
