"""A panel as markup for a page: live on the site, or just its answer anywhere else."""

import json
import re
from html import unescape
from pathlib import Path

from horsesense._display.exhibits import data_address
from horsesense._display.markup import Html, tag
from horsesense._display.palette import stylesheet
from horsesense.live.apps import find
from horsesense.live.kit.panel import Params

FRONT_END = Path(__file__).with_name("static")
_CHART = re.compile(r'<svg [^>]*aria-label="(?P<label>[^"]*)" class="hs-chart".*?</svg>(?=</div>)')


def script(*names: str) -> str:
    """Some files of the front end, one after another."""
    return "".join((FRONT_END / name).read_text(encoding="utf-8") for name in names)


def panel_css() -> str:
    """The styles of panels, with the palette."""
    return stylesheet() + script("panel.css", "playing.css")


def live_html(name: str, params: Params) -> Html:
    """The first answer with its controls, which the site's script then brings to life.

    A panel that has a still picture carries it along, for the book in print.
    """
    panel = find(name)
    panel.finish(params)
    return tag(
        "div",
        tag(
            "p", tag("noscript", "The controls need JavaScript."), class_="hs-status", role="status"
        ),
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
        data_address=None
        if panel.store
        else " ".join(c.name for c in panel.controls if c.in_address),
    )


def alone(chart: str) -> str:
    """A chart's markup as an SVG file."""
    drawing = chart.replace("<svg ", '<svg xmlns="http://www.w3.org/2000/svg" ', 1)
    return drawing.replace("max-width:480px", "background:white;font-family:sans-serif")


def _as_image(chart: re.Match[str]) -> str:
    address, words = data_address(alone(chart[0]).encode(), "svg"), unescape(chart["label"])
    return tag("img", src=address, alt=words, width=480, class_="hs-chart-image")


def still_html(name: str, params: Params) -> Html:
    """The answer without controls, for reports and for notebooks that are only being read.

    Its charts are images, because a notebook that is not yet trusted loses inline SVG. It
    loses a style with a variable too, so a plain colour goes before each.
    """
    panel = find(name)
    panel.finish(params)
    answer = _CHART.sub(_as_image, (panel.still or panel.result)(params))
    answer = Html(re.sub(r"color:var\(--hs-[\w-]+, ?(#\w+)\)", r"color:\1;\g<0>", answer))
    return tag("div", answer, class_="hs hs-panel hs-stored", data_panel=name)
