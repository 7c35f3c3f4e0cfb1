"""Live panels: one definition serves JupyterLab and the static site."""

from typing import TYPE_CHECKING

from horsesense._core.lazy import lazy

if TYPE_CHECKING:
    from horsesense.live.widget import panel
else:
    _NAMES = {"widget": ["panel"]}
    __all__, __getattr__, __dir__ = lazy(__name__, _NAMES)
