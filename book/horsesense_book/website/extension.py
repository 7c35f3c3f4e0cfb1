"""The Sphinx extension that _config.yml loads, so that a stock build gives the whole site."""

import os
import shutil
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from horsesense.live.embed import panel_css
from horsesense_book.chapters.sources import code_fingerprint, mathjax
from horsesense_book.reports.render import STYLES
from horsesense_book.website import figures, live_cells, outputs, print_offer
from horsesense_book.website.ahead import Ahead
from horsesense_book.website.archives import numpy_archive
from horsesense_book.website.bundles import SCRIPTS
from horsesense_book.website.notebook_links import write_downloads
from horsesense_book.website.npm import node_modules
from horsesense_book.website.offline import write_offline
from horsesense_book.website.pages import chapter_at, complete_page, manifests
from horsesense_book.website.runtime import write_runtime

_HERE = Path(__file__).parent
_SHEETS = (STYLES / "chapter.css", _HERE / "styles" / "book.css", _HERE / "styles" / "cells.css")
_REPOSITORY = "HORSESENSE_REPOSITORY"


def _configure(_: Sphinx, config: Config) -> None:
    config.html_search_scorer = str(SCRIPTS / "search.js")
    config.templates_path = [*config.templates_path, str(_HERE / "templates")]


def _repository(_: Sphinx, config: Config) -> None:
    """Turn on the theme's repository and Binder buttons, if the address is known."""
    options = config.html_theme_options
    if url := os.environ.get(_REPOSITORY) or options.get("repository_url"):
        options |= {"repository_url": url.rstrip("/"), "use_repository_button": True}
        options["launch_buttons"] |= {
            "binderhub_url": "https://mybinder.org",
            "notebook_interface": "jupyterlab",
        }


def _write_assets(app: Sphinx) -> None:
    """Written before the pages are, so that each address gets its file's checksum."""
    static = Path(app.outdir, "_static")
    static.mkdir(parents=True, exist_ok=True)
    for file in (*manifests(app).values(), *Path(app.srcdir).glob("book/icon-*.png")):
        shutil.copy(file, static)
    shutil.copyfile(mathjax(), static / "tex-svg.js")
    sheets = [path.read_text(encoding="utf-8") for path in _SHEETS]
    (static / "horsesense.css").write_text(panel_css() + "".join(sheets), encoding="utf-8")


def _outdated(app: Sphinx, env: BuildEnvironment, *_: object) -> list[str]:
    """Every page, if either package has changed. Sphinx itself only watches the pages."""
    before = getattr(env, "horsesense_code", None)
    now = code_fingerprint()
    env.horsesense_code = now  # type: ignore[attr-defined]
    return sorted(env.found_docs) if now != before else []


def _after_running(app: Sphinx, doctree: nodes.document) -> None:
    """Decorate the outputs of a page that has just been read, and mark its live cells."""
    page = app.env.docname
    if page in manifests(app):
        next(doctree.findall(nodes.section))["classes"].append("hs-app")
    shown = outputs.parts(doctree, "cell_code")
    if not shown:
        return
    executed = Path(app.env.mystnb_config.output_folder, f"{page}.ipynb")  # type: ignore[attr-defined]
    cells = nbformat.read(executed, as_version=4).cells
    chapter = chapter_at(page)
    for node in shown:
        index = node["cell_index"]
        outputs.decorate(app, node, cells[index], has_files=chapter is not None)
        if chapter:
            live_cells.mark(node, chapter, cells[index], cells[:index])


def _finish(app: Sphinx, error: Exception | None) -> None:
    if error is not None:
        return
    site = Path(app.outdir)
    # jupyter-book writes this too, but only after the offline copy has been listed.
    (site / "index.html").write_text(
        f'<meta http-equiv="Refresh" content="0; url={app.config.root_doc}.html">'
        '<link rel="icon" href="data:,">'  # or the browser asks the host's root for one
    )
    write_downloads(site)
    write_offline(site, [f"{page}.html" for page in manifests(app)], write_runtime(site))
    if node_modules() is None:
        logging.getLogger(__name__).info(
            "Horse Sense: npm is missing or could not get Pyodide, so the panels will load "
            "it from cdn.jsdelivr.net. Install npm and rebuild for a self-contained site."
        )
    if numpy_archive() is None:
        logging.getLogger(__name__).info(
            "Horse Sense: pip could not get NumPy for Pyodide, so the cells that need it will not "
            "run on this site. Rebuild with a network for those."
        )


def _start(app: Sphinx) -> None:
    if app.builder.format != "html":
        return
    _write_assets(app)
    app.add_css_file("horsesense.css")
    app.connect("doctree-read", _after_running, priority=400)  # before Sphinx collects the images
    app.connect("env-updated", outputs.copy_files)
    app.connect("doctree-resolved", outputs.unbox)
    app.connect("html-page-context", complete_page, priority=900)
    app.connect("html-collect-pages", print_offer.print_and_offer)
    app.connect("build-finished", _finish)


def setup(app: Sphinx) -> dict[str, Any]:
    """Connect the extension."""
    app.add_directive("chapter-figure", figures.ChapterFigure)
    app.add_directive("in-print", print_offer.InPrint)
    app.add_node(figures.RepeatedFigure, html=(figures.write_repeated_figure, None))
    app.add_node(print_offer.Offer, html=(print_offer.write_offer, None))
    app.add_node(live_cells.LiveCell, html=(live_cells.open_live_cell, live_cells.close_live_cell))
    app.connect("config-inited", _configure)
    app.connect("config-inited", _repository)
    app.connect("builder-inited", _start)
    app.connect("env-get-outdated", _outdated)
    ahead = Ahead()
    app.connect("env-before-read-docs", ahead.begin)
    app.connect("source-read", ahead.read)
    app.connect("env-updated", ahead.finish)
    return {"parallel_read_safe": False, "parallel_write_safe": True}
