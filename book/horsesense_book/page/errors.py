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
OPTION = re.compile(r"--(players|columns|skip|sheet|encoding) (?:'([^']*)'|(?!needs)([^\s;]+))")


def no_input(prompt: object = "") -> str:
    """Stands in for `input`."""
    raise InputError(
        "A cell here cannot stop to ask. Write the value in place of input(…), as in mine = 0.6."
    )


def _message(error: BaseException, line: str) -> object:
    if isinstance(error, SyntaxError):
        cures = (cure for sign, cure in _MISTYPED.items() if re.search(sign, line))
        return next(cures, f"{type(error).__name__}: {error.msg}")
    if isinstance(error, ImportError) and (name := str(error.name).split(".")[0]) in _NEED_JUPYTER:
        missing = f"This needs {name}, which is not in this page. "
        return join(missing, _JUPYTER, " ", _INSTEAD.get(name))
    if isinstance(error, ImportError) and error.name == "numpy":
        return (
            "This needs NumPy, which could not be fetched. Check the connection, and run it again."
        )
    if isinstance(error, NameError) and error.name == "np":
        return "np is not known yet. Put this line above it: import numpy as np"
    if isinstance(error, MemoryError):
        return "This needs more memory than the page has. Try fewer games."
    if isinstance(error, RecursionError):
        return "The recursion is too deep. Check that it has a case that stops it, or use a loop."
    if isinstance(error, InputError):  # what is an option of the command is a parameter here
        return OPTION.sub(lambda found: f'{found[1]} = "{found[2] or found[3]}"', str(error))[:900]
    return f"{type(error).__name__}: {error}"[:500].rstrip(": ")


def explained(error: BaseException, files: dict[str, str]) -> Html:
    """The reader's own line, and a short message. The last of the files is the running cell."""
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    where, line = None, ""
    for file, number in places:
        if number and number <= len(lines := files.get(file, "").splitlines()):
            line, cell = lines[number - 1], "" if file == list(files)[-1] else " of a cell above"
            code = tag("code", verbatim(line.strip()))
            where = tag("p", f"Line {number}{cell}: ", code, class_="hs-line")
    return tag("div", where, tag("p", _message(error, line)), class_="hs hs-error")
