"""The rules of HORSE.

To add a house rule
-------------------
1. Give `Rules` a field for it, last and off by default, and describe it there. A field of type
   ``bool`` is checked and put into words without more code.
2. State the rule in the one function of this module that decides its question:

   - Which shots may be called? `is_banned`
   - How many tries does a player get at matching, one or two? `Rules.tries`
   - What follows once a shot has been made and answered? `answered`

   `Match.play`, the scorekeeper and `simulate_matches` follow those functions, whatever they say.
3. Three other methods work out whole turns or many games at once, and state the rules again:

   - The solver: `Solution._after_letter` in ``exact/solver.py`` for what follows a letter, and
     `Caller` in ``exact/turn_plan.py`` for what happens until then.
   - The closed forms: `_odds`, `expected_turns` and `win_probability` in ``exact/turns.py``.
   - The simulator of one shot: `_Games._call` in ``simulate/turns.py``.

   A rule that changes the tries needs only the last. One that bans shots needs none, because the
   functions of one shot take it to be allowed.
4. Offer it to people: in `HOUSE_RULES` and `HOUSE_NOTE` of ``live/apps/horse/advice.py``, as an
   option in the book's ``cli/basketball.py``, and as a parameter of ``horse-match.ipynb`` and of
   `worksheet` in ``exercises/horse_match.py``. Then run ``make refresh``.
5. If the rule bans shots, do for it what is done for `no_paint` in `Match.__post_init__`, in the
   command's remark that it bans nothing, and in the exercises' `_working`. The tests draw every
   switch at random, so in ``tests/lib/horse/`` turn it off wherever a test needs its shots to be
   allowed, or needs both players to be treated alike.

``tests/lib/horse/test_house_rules.py`` finds the new field by itself. It fails wherever the
methods of step 3 disagree with the functions of step 2, and wherever the rule is not yet offered.
"""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from random import Random

from horsesense._core.checks import (
    InputError,
    flag,
    items,
    number,
    of_kind,
    optional,
    several,
    whole,
)
from horsesense._core.frozen import settle
from horsesense._core.randomness import Seed, plain_generator
from horsesense._core.words import counted, listed
from horsesense.horse.shot import Shot, named, shots_of

MAX_LETTERS = 26
MAX_SHOTS = 200
MAX_SHOTS_NO_REPEATS = 12  # the solver's work doubles with each one more
MAX_MATCHES = 100
MAX_GAP = 0.99
MAP_TURNS = 10  # for each letter: where a map of turns goes blank, and curves are clipped
UNNAMED = ("You", "Rival")


def letter_count(letters: object) -> int:
    """A valid number of letters to lose by."""
    if isinstance(letters, Rules):
        raise InputError("letters must be a number, not horse.Rules; pass rules=rules, by name")
    return whole(letters, "letters", 1, MAX_LETTERS)


def skill_gap(gap: object) -> float:
    """A valid difference between the players' chances, positive when player 1 is better."""
    return number(gap, "gap", -MAX_GAP, MAX_GAP)


@dataclass(frozen=True)
class Rules:
    """How many letters lose, and the house rules, which combine freely.

    Attributes
    ----------
    letters : int
        5 for HORSE, 3 for PIG.
    no_paint : bool
        Shots from the paint cannot be called.
    no_repeats : bool
        A caller cannot call a shot twice in one turn; with none left, the turn passes.
    max_matches : int or None
        After this many shots in a row that both make, the turn passes. A letter resets the count.
    prove_it : bool
        A player about to take the last letter gets a second try; making it counts as a match.
    """

    letters: int = 5
    no_paint: bool = False
    no_repeats: bool = False
    max_matches: int | None = None
    prove_it: bool = False

    def __post_init__(self) -> None:
        settle(self, letters=letter_count(self.letters))
        for field in fields(self):
            if field.type is bool:
                settle(self, **{field.name: flag(getattr(self, field.name), field.name)})
        settle(self, max_matches=optional(self.max_matches))
        if self.max_matches is not None:
            settle(self, max_matches=whole(self.max_matches, "max_matches", 1, MAX_MATCHES))

    def __str__(self) -> str:
        in_force = []
        for field in fields(self):
            setting = getattr(self, field.name)
            if field.name != "letters" and setting:
                words = field.name.replace("_", " ")
                in_force.append(words if setting is True else f"{words} {setting}")
        return f"{counted(self.letters, 'letter')}, {listed(in_force or ['plain rules'])}"

    def tries(self, letters_held: int) -> int:
        """How many tries a player with so many letters gets at matching a shot."""
        return 2 if self.prove_it and letters_held == self.letters - 1 else 1


# The closed forms are called in loops, where it would be slow to check new rules each time.
_PLAIN_RULES = {letters: Rules(letters) for letters in range(1, MAX_LETTERS + 1)}


def is_banned(rules: Rules, shot: Shot) -> bool:
    """Whether a house rule forbids this shot for the whole game."""
    return rules.no_paint and shot.paint


def as_rules(rules: object) -> Rules:
    """An argument that must be the rules."""
    return of_kind(rules, Rules, "rules", "horse.Rules(letters=3), or the like")


def rules_from(letters: object, rules: Rules | None) -> Rules:
    """The rules of a call that takes either a number of letters or the whole rules."""
    count = letter_count(letters)
    if rules is None:
        return _PLAIN_RULES[count]
    default = Rules.letters  # which cannot be told from a number that was not given
    if count not in (default, as_rules(rules).letters):
        raise InputError(f"letters is {count}, but the rules have {rules.letters}; give it there")
    return rules


@dataclass(frozen=True)
class Position:
    """A moment at which a shot is to be called.

    Attributes
    ----------
    score : (int, int)
        The letters held by players 1 and 2.
    caller : int
        1 or 2.
    used : frozenset of str
        The names of the shots already called in this turn; kept only under no repeats.
    matches : int
        Shots in a row that both have made; kept only under max matches.
    """

    score: tuple[int, int] = (0, 0)
    caller: int = 1
    used: frozenset[str] = frozenset()
    matches: int = 0

    def __post_init__(self) -> None:
        if len(score := items(self.score)) != 2:
            raise InputError(f"the score needs two numbers, not {len(score)}")
        used = [s.name if isinstance(s, Shot) else s for s in several(self.used, "used shots")]
        settle(
            self,
            score=tuple(whole(held, "a score", 0, MAX_LETTERS) for held in score),
            caller=whole(self.caller, "caller", 1, 2),
            used=frozenset(several(used, "used shots", str)),
            matches=whole(self.matches, "matches", 0, MAX_MATCHES),
        )


OPENING = Position()


def opponent(player: int) -> int:
    """The other of players 1 and 2."""
    return 3 - player


def letters_given(score: tuple[int, int], caller: int) -> int:
    """How many letters the caller's opponent holds."""
    return score[1] if caller == 1 else score[0]


def with_letter(score: tuple[int, int], caller: int) -> tuple[int, int]:
    """The score once the caller has given the other player a letter."""
    first, second = score
    return (first, second + 1) if caller == 1 else (first + 1, second)


def check_shots(shots: tuple[Shot, ...]) -> None:
    """Refuse a list that is empty, too long, or names a shot twice."""
    if not 1 <= len(shots) <= MAX_SHOTS:
        raise InputError(f"a list needs 1 to {MAX_SHOTS} shots, not {len(shots):,}")
    seen = set()
    for shot in shots:
        if shot.name.casefold() in seen:
            raise InputError(f'the shot "{shot.name}" is listed twice')
        seen.add(shot.name.casefold())


@dataclass(frozen=True)
class Match:
    """A game between two players: the shots that they know, and the rules.

    In `Rules.max_matches` and `Position.matches` the word has the court's other meaning: a shot
    that both players make.

    Attributes
    ----------
    shots : tuple of Shot
        They may be given as a DataFrame or a dict of columns: ``name`` (or ``shot``), ``p1``,
        ``p2``, and any other fields of `Shot`. Further columns are passed over. The shots of any
        other call may be given so too.
    rules : Rules

    Examples
    --------
    >>> Match({"name": ["layup", "three"], "p1": [0.9, 0.3], "p2": [0.8, 0.4]}).shot("three").p2
    0.4
    """

    shots: tuple[Shot, ...]
    rules: Rules = Rules()

    def __post_init__(self) -> None:
        settle(self, shots=shots_of(self.shots), rules=as_rules(self.rules))
        check_shots(self.shots)
        if self.rules.no_paint and all(shot.paint for shot in self.shots):
            raise InputError("every shot is in the paint, so the no-paint rule leaves none to call")
        if self.rules.no_repeats and len(self.allowed) > MAX_SHOTS_NO_REPEATS:
            raise InputError(
                f"no repeats can be solved for up to {MAX_SHOTS_NO_REPEATS} shots, "
                f"not {len(self.allowed)}"
            )
        if all(shot.p1 == shot.p2 == 0 for shot in self.allowed):
            raise InputError(
                "the game cannot end: no shot that may be called can give anyone a letter"
            )

    @cached_property
    def allowed(self) -> tuple[Shot, ...]:
        """The shots that may be called. One that both always make would stall the game."""
        legal = (shot for shot in self.shots if not is_banned(self.rules, shot))
        return tuple(shot for shot in legal if not shot.p1 == shot.p2 == 1)

    def shot(self, name: Shot | str) -> Shot:
        """The shot with this name, in any letter case."""
        return named(self.shots, name)

    def winner(self, position: Position) -> int | None:
        """The player who has won at this position, if either has."""
        first, second = position.score
        if first >= self.rules.letters:
            return 2
        if second >= self.rules.letters:
            return 1
        return None

    def play(self, position: Position, shot: Shot | str | None, rng: Seed = None) -> Position:
        """Call one shot, or pass with None, and return the position that follows."""
        position = as_position(position)
        random = plain_generator(rng)
        if shot is None:
            return passed(position)
        shot = shot if isinstance(shot, Shot) else self.shot(shot)
        check_call(self, shot, position.used)
        tries = self.rules.tries(letters_given(position.score, position.caller))
        outcome = called(*shot.chances(position.caller), random, tries)
        if outcome == "miss":
            return passed(position)
        return answered(self.rules, position, shot, matched=outcome == "match")


def as_match(match: object) -> Match:
    """An argument that must be a match."""
    return of_kind(match, Match, "match", "horse.Match(shots, rules)")


def as_position(position: object) -> Position:
    """An argument that must be a position."""
    return of_kind(position, Position, "position", "horse.Position(score, caller)")


def called(mine: float, theirs: float, random: Random, tries: int = 1) -> str:
    """What comes of one call: the caller's ``"miss"``, a ``"match"``, or a ``"letter"``."""
    if random.random() >= mine:
        return "miss"
    for _ in range(tries):
        if random.random() < theirs:
            return "match"
    return "letter"


def passed(position: Position) -> Position:
    """The position once the turn has passed."""
    return Position(position.score, opponent(position.caller))


def answered(rules: Rules, position: Position, shot: Shot, matched: bool) -> Position:
    """The position once the caller has made a shot, and the other has matched it or failed to."""
    used = position.used | {shot.name} if rules.no_repeats else position.used
    if not matched:
        return Position(with_letter(position.score, position.caller), position.caller, used)
    matches = position.matches + 1 if rules.max_matches else 0
    if matches == rules.max_matches:
        return passed(position)
    return replace(position, used=used, matches=matches)


def check_call(match: Match, shot: Shot, used: frozenset[str]) -> None:
    """Refuse a shot that the rules do not allow now."""
    if shot not in match.allowed or shot.name in used:
        raise InputError(f'the shot "{shot.name}" cannot be called now')


def check_position(match: Match, position: Position) -> None:
    """Refuse a position at which no shot of this match could be called."""
    rules = as_match(match).rules
    if match.winner(as_position(position)):
        raise InputError(
            f"the game is over at {position.score[0]} to {position.score[1]}: "
            f"each score must be below {rules.letters}"
        )
    if position.used and not rules.no_repeats:
        raise InputError("shots count as used only under the no-repeats rule")
    for name in position.used:
        check_call(match, match.shot(name), frozenset())
    most_matches = rules.max_matches - 1 if rules.max_matches else 0
    if rules.no_repeats:  # each match used up a shot
        most_matches = min(most_matches, len(position.used))
    if position.matches > most_matches:
        raise InputError(f"a turn cannot go on with {position.matches} matches here")
