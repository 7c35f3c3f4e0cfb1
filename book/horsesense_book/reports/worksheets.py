"""A chapter's question, rules and exercises on paper, with room to write or with the solutions."""

import re

from horsesense._display.exercises import hint_of, question_of, solution_of
from horsesense._display.markup import Html, join, table, tag
from horsesense._display.prose import paragraphs
from horsesense.notebook import Exercise, literal
from horsesense_book.chapters.chapter import Chapter
from horsesense_book.exercises import Worksheet
from horsesense_book.reports.parameter_files import Values
from horsesense_book.reports.provenance import class_link

_SWITCH = {"true": "yes", "false": "no"}
_LINE_FOR_A_NAME = "_" * 32
_LETTER = re.compile(r"[^\W\d]")


def byline(chapter: Chapter, values: Values, name: str, *, key: bool) -> str:
    """Markdown for under the title: whose sheet it is, and where a student can try its numbers."""
    if key:
        whose = f" for {literal(name)}" if name else ""
        return f"**Key**{whose}, with worked solutions."
    said = f"**Worksheet.** Name: {literal(name or _LINE_FOR_A_NAME)}"
    link = class_link(chapter.name, values)
    if link and not _names_a_file(chapter, values):  # a link cannot carry a file
        said += f"\n\nThe chapter with your numbers: <{link}>"
    return said


def _names_a_file(chapter: Chapter, values: Values) -> bool:
    """Whether a parameter for a file has a file's name, and not just numbers or nothing."""
    return any(_LETTER.search(values.get(name) or "") for name in chapter.marked("files"))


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
    wanted = {*chapter.varied, *chapter.changed(values)}
    rows = []
    for name, value in chapter.settings(values).items():
        if name in wanted and value is not None:
            meaning = re.split(r"[;:]", chapter.parameters[name].meaning)[0]  # its first clause
            shown = chapter.shown(name, value)
            rows.append((name, _SWITCH.get(shown, shown), meaning))
    if not rows:
        return None
    return tag("div", table(("Given", "Value", "Meaning"), rows, words=3), class_="hs")


def _question(sheet: Worksheet, key: bool) -> Html:
    if key:
        answer = tag("div", paragraphs(sheet.answer), class_="hs hs-answer")
        under = join(answer, tag("p", sheet.working, class_="hs-worked"))
    else:
        under = _room("Your best guess, before the exercises:")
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
