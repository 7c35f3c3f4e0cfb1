"""The notebook check must be able to fail."""

import base64
import io
import os
import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from PIL import Image, ImageChops, ImageDraw

from horsesense_book.chapters.cells import answer_outputs, tags
from horsesense_book.chapters.chapter import Chapter, chapter_names
from support import ROOT

PICTURES = ("old", "new", "difference")


def repaint(notebook, change):
    data = next(
        o.data
        for c in notebook.cells
        for o in c.get("outputs", ())
        if "image/png" in o.get("data", {})
    )
    picture, buffer = Image.open(io.BytesIO(base64.b64decode(data["image/png"]))), io.BytesIO()
    change(picture).save(buffer, "png")
    painted = base64.b64encode(buffer.getvalue()).decode()
    data["text/html"] = data["text/html"].replace(data["image/png"], painted)
    data["image/png"] = painted


def another_machine(notebook):
    repaint(notebook, lambda picture: Image.blend(picture, ImageChops.offset(picture, 1, 0), 0.5))


def changed_figure(notebook):
    def add_a_tick(picture):
        ImageDraw.Draw(picture).line((300, 200, 312, 200), "black", 4)
        return picture

    repaint(notebook, add_a_tick)


def changed_number(notebook):
    data = answer_outputs(notebook.cells)[0].data
    data["text/html"] = data["text/html"].replace("64.8%", "64.9%")


def stripped(notebook):
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("damage", "expected"),
    [
        (another_machine, None),
        (changed_number, "mismatch 'text/html'"),
        (stripped, "no stored output"),
    ],
)
def test_the_check(tmp_path, damage, expected):
    run = checked(tmp_path, damage)
    assert run.returncode == (1 if expected else 0), run.stdout
    assert (expected or " passed") in run.stdout


@pytest.mark.exhaustive
def test_a_changed_figure_fails_with_pictures_to_look_at(tmp_path):
    run = checked(tmp_path, changed_figure)
    assert run.returncode == 1
    assert re.search(r"(?s)A figure differs.*make refresh", run.stdout)
    old, new, gap = (Image.open(next(tmp_path.glob(f"*/{name}.png"))) for name in PICTURES)
    assert all(picture.filename in run.stdout for picture in (old, new, gap))
    assert old.getpixel((306, 200)) == (0, 0, 0) != new.getpixel((306, 200))
    assert gap.getpixel((306, 200)) != (255, 255, 255) == gap.getpixel((0, 0))


def checked(tmp_path, damage):
    notebook = Chapter("best-of").read()
    damage(notebook)
    nbformat.write(notebook, tmp_path / "copy.ipynb")
    shutil.copy(ROOT / "notebooks" / "conftest.py", tmp_path)
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "-x"]
    env = os.environ | {"TMPDIR": str(tmp_path)}
    return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)


def test_every_notebook_is_a_chapter_and_nothing_is_exempt():
    assert {path.stem for path in (ROOT / "notebooks").glob("*.ipynb")} == set(chapter_names())
    for name in chapter_names():
        for cell in Chapter(name).read().cells:
            assert "nbval" not in f"{cell.source} {tags(cell)}".lower()
            assert all(output.get("name") != "stderr" for output in cell.get("outputs", ()))
