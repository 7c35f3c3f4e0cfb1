"""The picture of a pooled class: a row for each table, with its wins and its p-value."""

from horsesense._core import p_values
from horsesense._core.words import counted
from horsesense._display.markup import Html, join, tag
from horsesense.derby.rules import HORSES
from horsesense.live.apps.evidence.pool_lines import Table
from horsesense.live.kit.charts import WIDTH, fill, picture, stroke, text
from horsesense.live.kit.luck import FAR, OURS

_HEADING_HEIGHT = 32
_ROW_HEIGHT = 30
_LONGEST_NAME = 13  # letters
_BARS_LEFT = 94
_BAR_WIDTH = 6.5
_TALLEST_BAR = 20
_SCALE_LEFT = 180  # the scale is the line on which a p-value is marked
_SCALE_LENGTH = 96
_SMALL_PRINT = {"font_size": 10.5, "style": fill("muted")}


def _finding(p: float) -> str:
    return "unfair" if p <= p_values.EVIDENCE else "cannot tell"


def _shortened(name: str) -> str:
    """Both ends are kept, since the names of tables often differ only in a last number."""
    return name if len(name) <= _LONGEST_NAME else f"{name[:6]}…{name[-6:]}"


def _bars(wins: list[int], floor: float, most: int) -> Html:
    """A horse with `most` wins has the tallest bar, and one with none still has a stub."""
    path = ""
    for place, count in enumerate(wins):
        x = _BARS_LEFT + (place + 0.5) * _BAR_WIDTH
        height = 0.6 + _TALLEST_BAR * count / most
        path += f"M{x} {floor}v{-height:.1f}"
    return tag("path", d=path, style=stroke(OURS, _BAR_WIDTH - 1.5))


def _marked(p: float, top: float) -> Html:
    """A p-value as a dot on the scale, and in words beside it."""
    colour = fill(FAR if p <= p_values.EVIDENCE else "ink")
    return join(
        tag("circle", cx=f"{_SCALE_LEFT + _SCALE_LENGTH * p:.1f}", cy=top + 15, r=4, style=colour),
        text(WIDTH - 1, top + 13, p_values.written(p), text_anchor="end", style=colour),
        text(WIDTH - 1, top + 25, _finding(p), text_anchor="end", font_size=10.5, style=colour),
    )


def _row(table: Table, p: float | None, top: float, most: int) -> Html:
    return join(
        text(0, top + 13, _shortened(table.name), text_anchor="start"),
        text(0, top + 25, counted(sum(table.wins), "race"), text_anchor="start", **_SMALL_PRINT),
        _bars(table.wins, top + _ROW_HEIGHT - 5, most),
        tag("path", d=f"M{_SCALE_LEFT} {top + 15}h{_SCALE_LENGTH}", style=stroke("grid", 2)),
        None if p is None else _marked(p, top),
    )


def _headings(bottom: float) -> Html:
    """The columns' titles, and a band down the scales where a p-value counts as evidence."""
    bars_middle = _BARS_LEFT + len(HORSES) / 2 * _BAR_WIDTH
    band_top = _HEADING_HEIGHT - 2
    band_width = _SCALE_LENGTH * p_values.EVIDENCE
    band = {"x": _SCALE_LEFT, "y": band_top, "width": band_width}
    return join(
        text(bars_middle, 12, "Wins of", **_SMALL_PRINT),
        text(bars_middle, 25, "2 to 12", **_SMALL_PRINT),
        text(_SCALE_LEFT + _SCALE_LENGTH / 2, 12, "p-value", font_weight=700),
        text(_SCALE_LEFT + band_width, 25, "5%", font_size=10.5, style=fill(FAR)),
        text(_SCALE_LEFT + _SCALE_LENGTH, 25, "100%", **_SMALL_PRINT),
        tag("rect", height=bottom - band_top, style=fill(FAR), opacity=0.3, **band),
    )


def class_picture(rows: list[Table], ps: list[float | None], table_count: int) -> Html:
    """The rows with their p-values `ps`, of which any that is still being worked out is None.

    A row beyond the first `table_count` is the whole class, whose bars have a scale of their own.
    """
    bottom = _HEADING_HEIGHT + _ROW_HEIGHT * len(rows)
    most = max(1, *(max(table.wins) for table in rows[:table_count]))
    parts = [_headings(bottom)]
    description = "The p-values against a fair board."
    for place, (table, p) in enumerate(zip(rows, ps, strict=True)):
        top = _HEADING_HEIGHT + _ROW_HEIGHT * place
        if place < table_count:
            parts.append(_row(table, p, top, most))
        else:
            parts.append(tag("path", d=f"M0 {top}H{WIDTH}", style=stroke("muted")))
            parts.append(tag("g", _row(table, p, top + 2, max(1, *table.wins)), font_weight=700))
        if p is not None:
            description += f" {table.name}: {p_values.written(p)}, {_finding(p)}."
    return picture(parts, bottom + 4, description)
