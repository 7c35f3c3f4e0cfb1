"""What went wrong in a reader's cell, and what to write instead."""

import re
import traceback

from horsesense import InputError
from horsesense._display.markup import Html, join, tag, verbatim

_JUPYTER = join(
    "To use it, ", tag("a", "run the chapter in Jupyter", data_page="book/running.html"), "."
)
_DRAW = "Here, nb.chart(results) draws a bar chart."
_INSTEAD = {
    "matplotlib": _DRAW,
    "seaborn": _DRAW,
    "pandas": "Here, nb.table(header, rows) lays out a table.",
    "IPython": "Here, display(thing) works with no import.",
}
_NEED_JUPYTER = {*_INSTEAD, "scipy", "sympy", "ipywidgets", "anywidget", "tqdm"}
# What a line that Python cannot read may hold, and the cure.
_MISTYPED = {
    r"[“”‘’„]": "Python needs straight quotes: write \" or ' in place of the curly ones.",
    r"[×÷−–·⁰¹²³⁴-⁹]": "Python's signs are * for times, / for divide, - for minus, ** for a power.",
    r"^\s*[%!]?(pip|conda) ": "Nothing can be installed in this page. Take this line out.",
    r"^\s*[%!]": "A line that starts with % or ! works only in Jupyter. Take it out.",
    r"\b(await|async)\b": "A cell here cannot await. To pause, write time.sleep(seconds).",
}
_OPTION = re.compile(
    r"""
    --(?P<name>players|columns|skip|sheet|encoding)[ ]
    (?: '(?P<quoted>[^']*)'
      | (?!needs)(?P<bare>[^\s;]+)  # in "--sheet needs a name", no value follows
    )
    """,
    re.VERBOSE,
)
_LONGEST_REFUSAL = 900  # characters
_LONGEST_ERROR = 500


def in_page_terms(refusal: str, quote: str = "") -> str:
    """A refusal for the page, where what is an option of the command is a parameter.

    >>> in_page_terms("try --skip 2", quote='"')
    'try skip = "2"'
    """

    def as_parameter(option: re.Match[str]) -> str:
        value = option["quoted"] or option["bare"]
        return f"{option['name']} = {quote}{value}{quote}"

    return _OPTION.sub(as_parameter, refusal)[:_LONGEST_REFUSAL]


def no_input(prompt: object = "") -> str:
    """Stands in for `input`."""
    raise InputError(
        "A cell here cannot stop to ask. Write the value in place of input(…), as in mine = 0.6."
    )


def _cure_for_syntax(error: SyntaxError, line: str) -> str:
    for sign, cure in _MISTYPED.items():
        if re.search(sign, line):
            return cure
    return f"{type(error).__name__}: {error.msg}"


def _cure_for_import(module: str) -> object:
    """What to do without a module. It is None for one that Jupyter would not have either."""
    if module == "numpy":
        return (
            "This needs NumPy, which could not be fetched. Check the connection, and run it again."
        )
    package = module.partition(".")[0]
    if package in _NEED_JUPYTER:
        missing = f"This needs {package}, which is not in this page. "
        return join(missing, _JUPYTER, " ", _INSTEAD.get(package))
    return None


def _message(error: BaseException, line: str) -> object:
    """Our own words for an error if there are any, and otherwise Python's."""
    ours: object = None
    match error:
        case SyntaxError():
            ours = _cure_for_syntax(error, line)
        case ImportError(name=str(module)):
            ours = _cure_for_import(module)
        case NameError(name="np"):
            ours = "np is not known yet. Put this line above it: import numpy as np"
        case MemoryError():
            ours = "This needs more memory than the page has. Try fewer games."
        case RecursionError():
            ours = (
                "The recursion is too deep. Check that it has a case that stops it, or use a loop."
            )
        case InputError():
            ours = in_page_terms(str(error), quote='"')
    if ours is not None:
        return ours
    return f"{type(error).__name__}: {error}"[:_LONGEST_ERROR].rstrip(": ")


def _readers_line(error: BaseException, files: dict[str, str]) -> tuple[str, int, str] | None:
    """The file, the number and the text of the last line in these files that led to an error."""
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    for file, number in reversed(places):
        lines = files.get(file, "").splitlines()
        if number and number <= len(lines):
            return file, number, lines[number - 1]
    return None


def explained(error: BaseException, files: dict[str, str]) -> Html:
    """The reader's own line, and a short message. The last of the files is the running cell."""
    where = None
    line = ""
    if found := _readers_line(error, files):
        file, number, line = found
        cell = "" if file == list(files)[-1] else " of a cell above"
        code = tag("code", verbatim(line.strip()))
        where = tag("p", f"Line {number}{cell}: ", code, class_="hs-line")
    return tag("div", where, tag("p", _message(error, line)), class_="hs hs-error")
