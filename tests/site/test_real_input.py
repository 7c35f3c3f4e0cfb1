"""The browser tests do only what a person does.

A value that a script sets comes with no key press, and a scripted click reaches what nobody can
see. Either lets a test pass on a page that is of no use. `browsing.py` has the helpers to use.
"""

import ast
import re
from pathlib import Path

import pytest

HERE = Path(__file__).resolve()
FILES = [HERE.parents[1] / "browsing.py", *sorted(set(HERE.parent.glob("*.py")) - {HERE})]
METHODS = {
    "blur",
    "clear",
    "dispatch_event",
    "fill",
    "focus",
    "insert_text",
    "select_option",
    "select_text",
    "set_input_files",
}
JAVASCRIPT = re.compile(
    r"\.(click|focus|blur|select|dispatchEvent|execCommand|setRangeText|requestSubmit)\("
    r"|\.(value|checked|open|selected|selectedIndex|textContent|innerText|innerHTML)\s*\+?=(?!=)"
    r"|(set|toggle)Attribute\(.open"
)


def scripted_input(source):
    """The numbers of the lines on which input is given by script."""
    lines = set()
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Call(func=ast.Attribute(attr=name)) if name in METHODS:
                lines.add(node.lineno)
            case ast.keyword(arg="force"):
                lines.add(node.lineno)
            case ast.Constant(value=str(text)) if JAVASCRIPT.search(text):
                lines.add(node.lineno)
    return sorted(lines)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_no_input_is_given_by_script(path):
    assert scripted_input(path.read_text(encoding="utf-8")) == []


@pytest.mark.parametrize(
    ("line", "scripted"),
    [
        ("box.fill('68.3')", True),
        ("page.keyboard.insert_text('x')", True),
        ("button.click(force=True)", True),
        ("button.evaluate('b => b.click()')", True),
        ("fold.evaluate('one => one.open = true')", True),
        ("tab.script(f'{field}.value = 1')", True),
        ("button.click()", False),
        ("page.evaluate('localStorage.clear()')", False),
        ("box.evaluate('b => b.value === 1')", False),
    ],
)
def test_the_scan_tells_a_script_from_a_person(line, scripted):
    assert bool(scripted_input(line)) == scripted
