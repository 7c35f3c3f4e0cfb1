"""What a page needs to show a panel: its script, its styles, and its answer as a still."""

from pathlib import Path

from horsesense._display.markup import Html, tag
from horsesense._display.palette import stylesheet
from horsesense.live.apps import find
from horsesense.live.kit.charts import drawing_still
from horsesense.live.kit.panel import Params

FRONT_END = Path(__file__).with_name("static")


def _read(name: str) -> str:
    return (FRONT_END / name).read_text(encoding="utf-8")


def widget_script() -> str:
    """The front end as one file, which anywidget needs. `replay.js` replaces its own import."""
    importing = 'import { Projector, wantsCalm } from "./replay.js";\n'
    before, after = _read("panel.js").split(importing)
    return before + _read("replay.js") + after


def panel_css() -> str:
    """The styles of panels, with the palette."""
    return stylesheet() + _read("panel.css") + _read("playing.css")


def still_html(name: str, params: Params) -> Html:
    """The answer without controls, for reports and for notebooks that are only being read."""
    panel = find(name)
    panel.finish(params)
    draw = panel.still or panel.result
    with drawing_still():
        answer = draw(params)
    return tag("div", answer, class_="hs hs-panel hs-stored", data_panel=name)
