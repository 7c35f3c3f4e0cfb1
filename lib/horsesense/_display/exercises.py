"""An exercise: its question, its help, and the check of an answer to it."""

import textwrap
from collections.abc import Iterable, Sequence
from copy import deepcopy
from typing import Any

from horsesense._display import marking, programs
from horsesense._display.markup import Html, join, tag, verbatim
from horsesense._display.output import show
from horsesense._display.prose import inline


class Exercise:
    """A question with its answer. Nothing is shown until it is asked.

    Parameters
    ----------
    label : int
        Its number in the chapter.
    question, hint, solution : str
        Plain text, in which backticks mark code and asterisks emphasis.
    answer : float, optional
        The right number, or the exact mean of what a program returns. A number is right to two
        significant figures, money to the cent, and an int exactly. With none, the exercise asks
        for an argument, and the check shows that without marking it.
    unit : str
        ``"%"`` for a chance, ``"$"`` for money, or ``"points"``.
    working : str
        The arithmetic that gives the answer. Without it, a worksheet asks for a computer.
    side : str
        For an answer that is a threshold, ``"above"`` or ``"below"``. A student who says that it
        lies on the other side is not right.
    code : str
        A program that solves it.
    arguments : list, optional
        With these, or with `code` and an answer, the check takes a function. It calls that for
        each of so many `games`, and allows five standard errors.
    also : list
        More pairs of arguments and exact mean, which are tried first. Choose them so that a
        likely mistake stands out from the noise.

    Examples
    --------
    >>> q1 = Exercise(1, "How often is a coin heads?", answer=0.5, unit="%").ask()
    1. How often is a coin heads?
    >>> q1.check("1 in 2")
    Right: it is 50%.
    """

    def __init__(
        self,
        label: object,
        question: str,
        *,
        hint: str = "",
        solution: str = "",
        answer: float | None = None,
        unit: str = "",
        working: str = "",
        side: str = "",
        code: str = "",
        arguments: Sequence[object] = (),
        games: int = 10_000,
        also: Iterable[tuple[Sequence[object], float]] = (),
    ) -> None:
        self.label = str(label)
        self.question = " ".join(question.split())
        self.answer = answer
        self.unit = unit
        self.working = working
        self.code = textwrap.dedent(code).strip()
        self._hint = hint
        self._solution = solution
        self._side = side
        self._games = games
        self._trials = deepcopy([*also, (arguments, answer or 0)])
        # An empty list, unlike the default, asks for a function that takes no arguments.
        has_arguments = len(arguments) > 0 or isinstance(arguments, list)
        self._wants_program = has_arguments or (bool(code) and answer is not None)

    def ask(self) -> "Exercise":
        """Show the question."""
        return ask(self)

    def check(self, given: Any) -> None:
        """Mark an answer: a number, some text, or a function that plays one game."""
        show_verdict(*self._judge(given))

    __call__ = check

    def hint(self) -> None:
        """Show the hint."""
        show(tag("div", hint_of(self) or tag("p", "There is no hint."), class_="hs hs-prose"))

    def solution(self) -> None:
        """Show the answer, and how it is found."""
        show(tag("div", solution_of(self), class_="hs hs-prose"))

    def help(self) -> None:
        """Show both of those, folded away."""
        show(folds_of(self))

    def __repr__(self) -> str:
        return f"<Exercise {self.label}>"

    def _judge(self, given: Any) -> marking.Verdict:
        if self.answer is not None and callable(given):
            return programs.judge_program(given, self._trials, self.unit, self._games)
        if self._wants_program:
            return False, "Give the check your function's name, without brackets after it."
        text = "" if given is None else " ".join(str(given).split())
        if not text:
            return False, "Type your answer first."
        if self.answer is None:
            return False, f"This is not marked, so compare it with the solution. Yours is: {text}"
        return marking.judge_number(text, self.answer, self.unit, self._side)

    def _worked(self) -> Html:
        """The worked solution, for `solution_of`."""
        fact = None
        if self.answer is not None:
            lead = "Over many games it averages" if self._wants_program else "The answer is"
            steps = f"{self.working} = " if self.working else ""
            fact = tag("strong", f"{lead} {steps}{figure_of(self)}."), " "
        words = tag("p", fact, inline(self._solution)) if fact or self._solution else None
        listing = tag("pre", verbatim(self.code)) if self.code else None
        return join(words, listing)


def figure_of(exercise: Exercise) -> str:
    """An exercise's answer as it is written. One that asks for an argument has none."""
    return "" if exercise.answer is None else marking.figure_of(exercise.answer, exercise.unit)


def question_of(exercise: Exercise) -> Html:
    """An exercise's question, behind its number."""
    return tag("p", tag("strong", f"{exercise.label}."), " ", inline(exercise.question))


def hint_of(exercise: Exercise) -> Html:
    """An exercise's hint, which may be empty."""
    words = exercise._hint  # noqa: SLF001
    return tag("p", inline(words)) if words else Html()


def solution_of(exercise: Exercise) -> Html:
    """An exercise's answer, its solution and its program, as far as it has them."""
    return exercise._worked()  # noqa: SLF001


def folds_of(exercise: Exercise) -> Html:
    """An exercise's hint and its solution, each in a fold."""
    parts = {"Hint": hint_of(exercise), "Solution": solution_of(exercise)}
    folds = (
        tag("details", tag("summary", title), part, class_=f"hs-{title.lower()}")
        for title, part in parts.items()
        if part
    )
    return tag("div", folds, class_="hs hs-help")


def ask(exercise: Exercise, *more: Html) -> Exercise:
    """Show an exercise's question, and any `more` under that."""
    show(
        tag("div", question_of(exercise), more, class_="hs hs-exercise"),
        f"{exercise.label}. {exercise.question}",
        exercise={"argument": exercise.answer is None},
    )
    return exercise


def show_verdict(right: bool, words: str) -> None:
    """Show the mark for an answer."""
    show(tag("p", words, class_="hs hs-verdict hs-right" if right else "hs hs-verdict"))
