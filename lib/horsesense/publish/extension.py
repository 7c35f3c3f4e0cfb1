"""The Sphinx extension that _config.yml loads, so that a stock build gives the whole site."""

import os
import re
import shutil
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from horsesense._core.checks import InputError
from horsesense._display.markup import tag
from horsesense._display.site import SITE_VARIABLE
from horsesense.live.embed import panel_css, script
from horsesense.publish.chapters import Chapter, chapter_names
from horsesense.publish.figures import ChapterFigure, with_figures
from horsesense.publish.live_cells import with_roles
from horsesense.publish.offline import write_offline
from horsesense.publish.pdf import need_chromium
from horsesense.publish.printed import printed_book
from horsesense.publish.provenance import made_with
from horsesense.publish.runtime import live_folder, pyodide_files, write_runtime
from horsesense.publish.solutions import with_folds
from horsesense.publish.sources import (
    PACKAGE,
    PRINTED,
    STATIC,
    PublishError,
    files_in,
    fingerprint,
    mathjax,
)

_SHEETS = ("chapter.css", "book.css", "cells.css")
_REPOSITORY = "HORSESENSE_REPOSITORY"
_BACK_MATTER = ("book/figures", "book/claims", "book/sources")
_ICONS = re.compile(rb'<script defer src="[./]*_static/scripts/fontawesome\.js[^>]*></script>')
_OFFER = re.compile(r'<p id="in-print">.*?</p>')


def _outdated(app: Sphinx, env: BuildEnvironment, *_: object) -> list[str]:
    """Every page, if the package has changed. Sphinx itself only watches the pages."""
    now = fingerprint(files_in(PACKAGE))
    before, env.horsesense_package = getattr(env, "horsesense_package", None), now  # type: ignore[attr-defined]
    return sorted(env.found_docs) if now != before else []


def _apps(app: Sphinx) -> dict[str, Path]:
    """The pages that can be installed: those with a manifest beside them."""
    return {f"book/{path.stem}": path for path in Path(app.srcdir).glob("book/*.webmanifest")}


def _write_assets(app: Sphinx) -> None:
    """Written before the pages are, so that each address gets its file's checksum."""
    static = Path(app.outdir, "_static")
    static.mkdir(parents=True, exist_ok=True)
    for file in (*_apps(app).values(), *Path(app.srcdir).glob("book/icon-*.png")):
        shutil.copy(file, static)
    shutil.copyfile(mathjax(), static / "tex-svg.js")
    sheets = [(STATIC / name).read_text(encoding="utf-8") for name in _SHEETS]
    (static / "horsesense.css").write_text(panel_css() + "".join(sheets), encoding="utf-8")
    scripts = [(STATIC / name).read_bytes() for name in ("book.js", "keep.js")]
    (static / "horsesense.js").write_bytes(b"".join(scripts))
    replaying = script("replay.js", "recorded.js")
    (static / "recorded.js").write_text(f"(() => {{\n{replaying}}})();\n", encoding="utf-8")


def _read(_: Sphinx, name: str, source: list[str]) -> None:
    if name.startswith("notebooks/"):
        source[0] = with_folds(source[0])


def _page(app: Sphinx, name: str, template: str, context: dict[str, Any], doctree: object) -> None:
    context["body"] = with_figures(
        app, context.get("body", ""), lambda to: context["pathto"](to, 1)
    )
    # The theme would give these a light box in dark mode.
    context["body"] = context["body"].replace('class="output text_html"', 'class="hs-output"')
    chapter = Chapter(Path(name).name) if name.startswith("notebooks/") else None
    context["theme_extra_footer"] = tag(
        "p", made_with(chapter and chapter.settings({}).get("seed"))
    )
    url = app.config.html_theme_options.get("repository_url")
    if url and (chapter or name == "book/running"):
        link = tag("a", url, href=url)
        context["body"] += tag("p", "Get the project from ", link, ".", class_="hs-where")
    if "<hs-start>" in context["body"]:
        app.add_js_file(f"{live_folder()}/host.js")
    if "<hs-replay>" in context["body"]:
        app.add_js_file("recorded.js")
    if chapter:
        context["body"] = with_roles(context["body"], chapter)
        app.add_js_file(f"{live_folder()}/cells.js", loading_method="defer")
    if manifest := _apps(app).get(name):
        for kind, file in (("manifest", manifest.name), ("apple-touch-icon", "icon-180.png")):
            address = context["pathto"](f"_static/{file}", 1)
            context["metatags"] += f'<link rel="{kind}" href="{address}">'
        context["body"] = context["body"].replace("<section ", "<section data-app ", 1)
    if not chapter:  # Binder would open a Markdown page as plain text
        buttons = context.get("header_buttons", [])
        buttons[:] = [each for each in buttons if each.get("label") != "launch-buttons"]
    # sphinx-thebe fails when it is not in use, and the widgets' saved state differs on every build.
    unused = "thebe|_model_module" + "|tex-svg" * ('class="math' not in context["body"])
    for key in ("script_files", "css_files"):
        context[key][:] = [
            asset
            for asset in context[key]
            if not re.search(unused, f"{asset.filename}{asset.attributes.get('body', '')}", re.I)
        ]


def _print(app: Sphinx) -> None:
    """Make the PDF, if the front page has a place to offer it and a browser can print it."""
    site = Path(app.outdir)
    front = site / f"{app.config.root_doc}.html"
    if not _OFFER.search(text := front.read_text(encoding="utf-8")):
        return
    names = [f"notebooks/{name}" for name in chapter_names()] + list(_BACK_MATTER)
    try:
        need_chromium()
        data = printed_book(site, names, app.config.html_title, app.config.author)
    except (InputError, PublishError) as error:
        logging.getLogger(__name__).info(f"Horse Sense: WARNING, THE SITE HAS NO PDF: {error}")
        return
    (site / PRINTED).write_bytes(data)
    link = tag("a", "Download the book as a PDF", href=f"../{PRINTED}", download=True)
    offer = tag("p", link, f" ({len(data) / 1e6:.0f} MB), to read on paper.", id="in-print")
    front.write_text(_OFFER.sub(offer, text), encoding="utf-8")


def _repository(_: Sphinx, config: Config) -> None:
    """Turn on the theme's repository and Binder buttons, if the address is known."""
    options = config.html_theme_options
    if url := os.environ.get(_REPOSITORY) or options.get("repository_url"):
        options |= {"repository_url": url.rstrip("/"), "use_repository_button": True}
        options["launch_buttons"] |= {
            "binderhub_url": "https://mybinder.org",
            "notebook_interface": "jupyterlab",
        }


def _finish(app: Sphinx, error: Exception | None) -> None:
    if error is None:
        site, root = Path(app.outdir), app.config.root_doc
        # jupyter-book writes this too, but only after the offline copy has been listed.
        (site / "index.html").write_text(
            f'<meta http-equiv="Refresh" content="0; url={root}.html">'
            '<link rel="icon" href="data:,">'  # or the browser asks the host's root for one
        )
        _print(app)
        for page in site.rglob("*.html"):  # the icons are in a font too, at a tenth of the size
            page.write_bytes(_ICONS.sub(b"", page.read_bytes()))
        write_offline(site, [f"{name}.html" for name in _apps(app)], write_runtime(site))
        if pyodide_files() is None:
            logging.getLogger(__name__).info(
                "Horse Sense: npm is missing or could not get Pyodide, so the panels will load "
                "it from cdn.jsdelivr.net. Install npm and rebuild for a self-contained site."
            )


def _start(app: Sphinx) -> None:
    if app.builder.format == "html":
        os.environ[SITE_VARIABLE] = "1"
        _write_assets(app)
        app.add_css_file("horsesense.css")
        app.add_js_file("horsesense.js")
        app.connect("html-page-context", _page, priority=900)
        app.connect("build-finished", _finish)


def setup(app: Sphinx) -> dict[str, Any]:
    """Connect the extension."""
    app.add_directive("chapter-figure", ChapterFigure)
    app.config.html_search_scorer = str(STATIC / "search.js")
    app.connect("config-inited", _repository)
    app.connect("builder-inited", _start)
    app.connect("source-read", _read)
    app.connect("env-get-outdated", _outdated)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
