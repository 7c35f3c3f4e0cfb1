"""A chapter's question, rules and exercises on paper, with room to write or with the solutions."""

import re

from horsesense._display.exercises import hint_of, question_of, solution_of
from horsesense._display.markup import Html, join, table, tag
from horsesense._display.prose import paragraphs
from horsesense.notebook import Exercise
from horsesense_book.chapters.chapter import Chapter
from horsesense_book.exercises import Worksheet
from horsesense_book.reports.parameter_files import Values

_SWITCH = {"true": "yes", "false": "no"}


def _room(label: str, working: int = 0) -> Html:
    """A line with a label, under so many lines for `working`."""
    lines = (tag("div") for _ in range(working))
    return tag("div", lines, tag("div", label), class_="hs-room")


def _task(exercise: Exercise, key: bool) -> Html:
    if key:
        hint = tag("div", hint_of(exercise), class_="hs-small")
        under = tag("div", hint, solution_of(exercise), class_="hs-worked")
    elif exercise.answer is None or exercise.working:
        under = _room("Answer:", working=2)
    else:
        under = _room("Answer, by computer:")
    return tag("div", question_of(exercise), under, class_="hs hs-task")


def _given(chapter: Chapter, values: Values) -> Html | None:
    """The parameters that a class may be dealt, and any others that were changed."""
    wanted, rows = {*chapter.varied, *chapter.changed(values)}, []
    for name, value in chapter.settings(values).items():
        if name in wanted and value is not None:
            meaning = re.split(r"[;:]", chapter.parameters[name].meaning)[0]
            shown = chapter.shown(name, value)
            rows.append((name, _SWITCH.get(shown, shown), meaning))
    given = table(("Given", "Value", "Meaning"), rows, words=3)
    return tag("div", given, class_="hs") if rows else None


def _question(sheet: Worksheet, key: bool) -> Html:
    under = _room("Your best guess, before the exercises:")
    if key:
        answer = tag("div", paragraphs(sheet.answer), class_="hs hs-answer")
        under = join(answer, tag("p", sheet.working, class_="hs-worked"))
    return join(tag("h2", "The question"), tag("p", sheet.question), under)


def sheet_html(chapter: Chapter, values: Values, sheet: Worksheet, *, key: bool) -> Html:
    """All of a worksheet or a key that is under its title."""
    return join(
        tag("h2", "The rules"),
        paragraphs(sheet.rules),
        _given(chapter, values),
        _question(sheet, key) if sheet.question else None,
        tag("h2", "Exercises"),
        (_task(exercise, key) for exercise in sheet.exercises),
        tag("div", sheet.handout, class_="hs-handout") if sheet.handout and not key else None,
    )
