"""Decorate a cell's outputs for the site.

The outputs are those that Jupyter shows and nbval checks. Their metadata says which are figures,
tables and panels. A figure gains a dark twin, a named exhibit its downloads, and a panel controls.
"""

import base64
import json
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from horsesense._display.markup import table
from horsesense_book.chapters.pictures import KINDS, twin_name
from horsesense_book.website.figures import Exhibit, Image
from horsesense_book.website.panels import live_html
from horsesense_book.writing import write_whole


def pictures_folder(app: Sphinx, page: str) -> Path:
    """Where a chapter's kernel saves its exhibits."""
    return Path(app.doctreedir, "pictures", page)


def _for_site(app: Sphinx) -> Path:
    """Where the exhibits' files wait for the site. A later build may not run the chapter again."""
    return Path(app.doctreedir, "exhibits")


def copy_files(app: Sphinx, _: object) -> None:
    """Put the exhibits' files in the site."""
    if _for_site(app).is_dir():
        shutil.copytree(_for_site(app), app.outdir, dirs_exist_ok=True)


def parts(node: nodes.Element, kind: str) -> list[nodes.container]:
    """The containers of one of MyST-NB's kinds, such as "cell_code"."""
    return [each for each in node.findall(nodes.container) if each.get("nb_element") == kind]


def _figure(app: Sphinx, picture: Any, name: str | None, caption: str) -> Exhibit:
    light = base64.b64decode(picture.data["image/png"])
    dark = (pictures_folder(app, app.env.docname) / twin_name(light)).read_bytes()
    site = _for_site(app)
    alt = picture.metadata["image/png"].alt
    images = Image.saved(site, "light", light, alt), Image.saved(site, "dark", dark, alt)
    return Exhibit(name, caption, images)


def _table(name: str, caption: str, cells: list[list[str]], words: int) -> Exhibit:
    header, *rows = cells
    return Exhibit(name, caption, table=table(header, rows, words=words))


def _published(app: Sphinx, exhibit: Exhibit) -> nodes.raw:
    """The exhibit for the page that is being read, once its files are ready for the site."""
    page = app.env.docname
    if exhibit.name:
        for kind in KINDS:
            file = f"{exhibit.anchor}.{kind}"
            saved = pictures_folder(app, page) / file
            write_whole(_for_site(app) / "figures" / file, saved.read_bytes())
    return _shown(exhibit.html(page), exhibit=exhibit)


def _shown(markup: str, **attributes: object) -> nodes.raw:
    return nodes.raw("", str(markup), format="html", classes=["hs-output"], **attributes)


def decorate(app: Sphinx, node: nodes.container, cell: Any, *, has_files: bool) -> None:
    """Replace what MyST-NB made of a cell's panels, and of its exhibits if they have files."""
    outputs = [output for output in cell.outputs if "data" in output]
    bundles = parts(node, "mime_bundle")
    for place, bundle in enumerate(bundles):
        about = outputs[place].metadata
        if "panel" in about:  # which follows its widget
            live = live_html(about.panel.name, json.loads(about.panel.params), about.panel.given)
            bundles[place - 1].replace_self([])
            bundle.replace_self(_shown(live))
        elif "figure" in about and has_files:  # which follows its picture
            figure = _figure(app, outputs[place - 1], **about.figure)
            if live := cell.metadata.get("horsesense", {}).get("live"):
                figure = replace(figure, live=json.dumps(live))
            bundles[place - 1].replace_self([])
            bundle.replace_self(_published(app, figure))
        elif "table" in about and has_files:
            bundle.replace_self(_published(app, _table(**about.table)))


def unbox(_: Sphinx, doctree: nodes.document, __: str) -> None:
    """Take the theme's classes off outputs in HTML, which would get a light box on a dark page."""
    for node in doctree.findall(nodes.raw):
        if node["classes"] == ["output", "text_html"]:
            node["classes"] = ["hs-output"]
