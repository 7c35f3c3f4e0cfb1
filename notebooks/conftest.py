"""Make nbval strict. By itself it skips pictures, and passes a notebook that has no outputs."""

import base64
import io
import re
import tempfile
from copy import deepcopy
from pathlib import Path

import numpy as np
import pytest
from nbval.plugin import IPyNbCell
from PIL import Image, ImageChops

# Pictures are compared in blocks of 4 by 4 pixels, on a scale of 0 to 1. That forgives another
# machine's antialiasing or a shift by one pixel, but not a moved line or another digit.
BLOCK = 4
WORST_BLOCK = 0.3
MEAN_BLOCK = 0.01
REFRESH = "If the change is meant, store it with `make refresh`."


def blocks(picture):
    return np.asarray(picture.reduce(BLOCK)) / 255


def same_picture(first, second):
    first, second = blocks(first), blocks(second)
    if first.shape != second.shape:
        return False
    gap = abs(first - second)
    return gap.max() <= WORST_BLOCK and gap.mean() <= MEAN_BLOCK


def opened(png):
    return Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB")


def pictures(outputs):
    return [
        opened(out["data"]["image/png"])
        for out in outputs
        if "image/png" in out.get("data", {})
    ]


def without_copies(outputs):
    """A figure comes again inside HTML, where its pixels would get no tolerance."""
    outputs = deepcopy(outputs)
    for data in (out.get("data", {}) for out in outputs):
        if "image/png" in data and "text/html" in data:
            data["text/html"] = re.sub(r"base64,[^\"]*", "", data["text/html"])
    return outputs


def saved(old, new):
    """Save both pictures, and one that is white wherever they agree."""
    size = max(old.width, new.width), max(old.height, new.height)
    gap = ImageChops.difference(
        old.crop((0, 0, *size)), new.crop((0, 0, *size))
    )
    folder = Path(tempfile.mkdtemp(prefix="horsesense-figure-"))
    named = {"old": old, "new": new, "difference": ImageChops.invert(gap)}
    for name, picture in named.items():
        picture.save(folder / f"{name}.png")
    return [str(folder / f"{name}.png") for name in named]


def picture_faults(stored, fresh):
    if len(stored) != len(fresh):
        yield f"The cell draws {len(fresh)} figures, and {len(stored)} are stored."
    for old, new in zip(stored, fresh, strict=False):
        if not same_picture(old, new):
            yield "A figure differs from the stored one. Compare these:"
            yield from saved(old, new)


def make_strict(item):
    compare_text = item.compare_outputs

    def compare(fresh, stored):
        if not compare_text(without_copies(fresh), without_copies(stored)):
            return False
        faults = list(picture_faults(pictures(stored), pictures(fresh)))
        if faults:
            item.comparison_traceback += [*faults, REFRESH]
        return not faults

    item.compare_outputs = compare
    item.options["check"] = True


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        if isinstance(item, IPyNbCell):
            make_strict(item)
            # A notebook's cells share a kernel, so they must go to one worker.
            if config.pluginmanager.hasplugin("xdist"):
                item.add_marker(pytest.mark.xdist_group(item.path.stem))


def pytest_runtest_call(item):
    if isinstance(item, IPyNbCell) and item.cell.execution_count is None:
        item.raise_cell_error(
            "This cell has no stored output; run `make refresh`."
        )
