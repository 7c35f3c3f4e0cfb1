"""A notebook with a student's mistakes in it runs to its end under papermill."""

import nbformat
import papermill
import pytest

from chapters import plain_output
from horsesense_book.chapters.kernels import OwnKernel

SET_UP = """from horsesense import notebook as nb
nb.mark_past_errors(seconds=3)
check_1 = nb.exercise(1, "Toss a coin.", answer=0.5, unit="%", arguments=[])
check_2 = nb.exercise(2, "What is six times seven?", answer=42)"""
SAID = {
    "def toss()\n    pass\ncheck_1(toss)": "Not yet: this cell stopped with an error. SyntaxError",
    "def toss():\npass\ncheck_1(toss)": "Not yet: this cell stopped with an error. IndentationE",
    "def toss():\n    while True: pass\ncheck_1(toss)": "Not yet: this cell was stopped before",
    "def toss():\n    return coin\ncheck_1(toss)": "Not yet: toss() stopped at line 2, “return co",
    "input()": "Not run: this cell stopped with an error. StdinNotImplementedError",
    'check_2("42")': "Right: it is 42.",
}


@pytest.mark.exhaustive
def test_each_mistake_is_shown_and_the_rest_is_marked(tmp_path):
    tagged = {"tags": ["raises-exception"]}
    cells = [nbformat.v4.new_code_cell(source, metadata=tagged) for source in (SET_UP, *SAID)]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path := tmp_path / "work.ipynb")
    ran = papermill.execute_notebook(
        path,
        None,
        kernel_name="python3",
        language="python",
        progress_bar=False,
        kernel_manager_class=OwnKernel,
    )
    for cell in ran.cells[1:]:
        assert plain_output(cell).startswith(SAID[cell.source])
