"""A chapter, as a build runs it."""

from types import SimpleNamespace

import nbformat
import pytest
from myst_nb.core.utils import coalesce_streams

from horsesense_book.website.ahead import _executed


@pytest.mark.exhaustive
def test_a_printed_line_stays_whole_wherever_the_kernel_cuts_it(tmp_path):
    cell = nbformat.v4.new_code_cell("print('one', end='', flush=True)\nprint(' line')")
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), tmp_path / "cut.ipynb")
    app = SimpleNamespace(
        env=SimpleNamespace(doc2path=lambda page: tmp_path / f"{page}.ipynb"),
        config=SimpleNamespace(nb_execution_timeout=60),
        doctreedir=tmp_path,
    )
    outputs = nbformat.reads(_executed(app, "cut"), 4).cells[-1].outputs
    assert [output.text for output in coalesce_streams(outputs)] == ["one line\n"]
