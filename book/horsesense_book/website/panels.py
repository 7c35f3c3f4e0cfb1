"""A panel as the site shows it. `host.js` reads this markup."""

import json

from horsesense._display.markup import Html, tag
from horsesense.live.apps import find
from horsesense.live.kit.panel import Params


def live_html(name: str, params: Params) -> Html:
    """The first answer with its controls, which the site's script then brings to life.

    A panel that has a still picture carries it along, for the book in print.
    """
    panel = find(name)
    panel.finish(params)
    notice = tag("noscript", "The controls need JavaScript.")
    in_address = " ".join(control.name for control in panel.controls if control.in_address)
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
        data_stores=" ".join(panel.store(params)) if panel.store else None,
        data_borrows=panel.borrows,
        data_address=None if panel.store else in_address,
    )
