"""What each page of the site gets around its text: its script, its footer and its links."""

from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from horsesense._display.markup import tag
from horsesense_book.chapters.chapter import Chapter
from horsesense_book.reports.provenance import made_with
from horsesense_book.website.live_cells import chapter_data
from horsesense_book.website.npm import node_modules
from horsesense_book.website.runtime import live_folder

Context = dict[str, Any]

# One of the theme's links would open a new tab, and so perhaps other questions.
_TO_OWN_WORK = {
    "type": "javascript",
    "javascript": "document.getElementById('my-work').scrollIntoView({block: 'center'})",
    "text": "My work, to hand in",
    "icon": "fas fa-pen",
    "label": "my-work-button",
}


def chapter_at(page: str) -> Chapter | None:
    """The chapter that a page shows, if it shows one."""
    return Chapter(Path(page).name) if page.startswith("notebooks/") else None


def manifests(app: Sphinx) -> dict[str, Path]:
    """The pages that can be installed, each with the manifest that is beside it."""
    return {f"book/{path.stem}": path for path in Path(app.srcdir).glob("book/*.webmanifest")}


def _script_for(body: str, chapter: Chapter | None) -> str:
    if chapter:
        return "chapter.js"
    if "<hs-start>" in body:
        return "host.js"
    return "recorded.js" if "<hs-replay>" in body else "book.js"


def _add_script(app: Sphinx, name: str) -> None:
    if node_modules():
        app.add_js_file(f"{live_folder()}/{name}")
    else:
        app.add_js_file(f"{live_folder()}/from-disk.js")
        app.add_js_file(f"{live_folder()}/{name}", loading_method="async", type="module")


def _drop_unused_assets(context: Context) -> None:
    # sphinx-thebe fails when it is not in use, and the widgets' saved state differs on every build.
    unused = ["thebe", "_model_module"]
    if 'class="math' not in context["body"]:
        unused.append("tex-svg")
    if context["pagename"] != "search":  # a result's link has the browser mark its word
        unused.append("sphinx_highlight")

    def is_used(asset: Any) -> bool:
        about = f"{asset.filename} {asset.attributes.get('body', '')}".lower()
        return not any(sign in about for sign in unused)

    for key in ("script_files", "css_files"):
        context[key][:] = filter(is_used, context[key])


def _offer_own_work(context: Context) -> None:
    """The theme's menu of downloads has only the book's notebook, which a student might hand in."""
    for menu in context.get("header_buttons", []):
        if menu.get("label") == "download-buttons":
            menu["buttons"][0]["text"] = "The book’s notebook"
            menu["buttons"].insert(0, _TO_OWN_WORK)


def _drop_binder(context: Context) -> None:
    buttons = context.get("header_buttons", [])
    buttons[:] = [each for each in buttons if each.get("label") != "launch-buttons"]


def _make_installable(context: Context, manifest: Path) -> None:
    for kind, file in (("manifest", manifest.name), ("apple-touch-icon", "icon-180.png")):
        address = context["pathto"](f"_static/{file}", resource=True)
        context["metatags"] += f'<link rel="{kind}" href="{address}">'


def complete_page(app: Sphinx, page: str, _: str, context: Context, __: object) -> None:
    """Add to what the theme's template is given."""
    chapter = chapter_at(page)
    body = context.setdefault("body", "")
    seed = chapter.settings({}).get("seed") if chapter else None
    context["theme_extra_footer"] = tag("p", made_with(seed))
    url = app.config.html_theme_options.get("repository_url")
    if url and (chapter or page == "book/running"):
        link = tag("a", url, href=url)
        context["body"] += tag("p", "Get the project from ", link, ".", class_="hs-where")
    if "tag_exercise" in body:
        _offer_own_work(context)
    if chapter:
        context["body"] += chapter_data(chapter)
    else:
        _drop_binder(context)  # which would open a Markdown page as plain text
    if manifest := manifests(app).get(page):
        _make_installable(context, manifest)
    _add_script(app, _script_for(body, chapter))
    _drop_unused_assets(context)
