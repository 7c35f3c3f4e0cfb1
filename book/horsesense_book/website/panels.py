"""A panel as the site shows it. `host.js` reads this markup."""

import json

from horsesense._display.markup import Html, tag
from horsesense.live.apps import find
from horsesense.live.kit.panel import Params
from horsesense_book.page.exploring import start_of


def live_html(name: str, params: Params, given: list[str]) -> Html:
    """The first answer with its controls, which the site's script then brings to life.

    The page's cell has `given` some of the parameters. A panel that has a still picture carries
    it along, for the book in print.
    """
    panel = find(name)
    panel.finish(params)
    notice = tag("noscript", "The controls need JavaScript.")
    return tag(
        "div",
        tag("p", notice, class_="hs-status", role="status"),
        tag("div", panel.page(params), class_="hs-body"),
        tag("template", panel.still(params), class_="hs-still") if panel.still else None,
        tag("hs-start"),
        class_="hs hs-panel",
        id=f"panel-{name}",
        role="group",
        aria_label=panel.title,
        data_panel=name,
        data_params=json.dumps(params),
        data_start=json.dumps(start_of(name, params, given)),
        data_stores=" ".join(panel.store(params)) if panel.store else None,
        data_unstored=" ".join(panel.unstored) or None,
        data_borrows=panel.borrows,
    )
