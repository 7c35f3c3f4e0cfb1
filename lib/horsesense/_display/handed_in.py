"""Keep a handed-in notebook running past a student's errors, so that all of it is marked.

Papermill fails a notebook that has any error among its outputs, so errors are shown as text.
"""

import _thread
import re
import sys
import threading
from typing import Any

from horsesense._display.exercises import show_verdict

_CHECK_CALL = re.compile(r"\b(check_\d+|q\d+\.check)\(")  # as in q1.check("40%")


class Guard:
    """Watches over each cell that an IPython shell runs from now on."""

    def __init__(self, shell: Any, seconds: float) -> None:
        self._seconds = seconds
        self._source = ""
        self._timer = threading.Timer(seconds, _thread.interrupt_main)
        shell.showtraceback = shell.showsyntaxerror = self._show_error
        shell.events.register("pre_run_cell", self._begin)
        shell.events.register("post_run_cell", self._end)

    def _begin(self, cell: Any) -> None:
        self._source = cell.raw_cell
        self._timer = threading.Timer(self._seconds, _thread.interrupt_main)
        self._timer.start()

    def _end(self, _: object) -> None:
        self._timer.cancel()

    def _show_error(self, raised: Any = None, *_: object, **__: object) -> None:
        # IPython passes (type, error, traceback), or else calls this while handling the error.
        error = raised[1] if isinstance(raised, tuple) else sys.exception()
        if isinstance(error, KeyboardInterrupt):
            said = f"this cell was stopped before it ended. The limit is {self._seconds:g} seconds."
        else:
            said = f"this cell stopped with an error. {type(error).__name__}: {error}"
        lead = "Not yet" if _CHECK_CALL.search(self._source) else "Not run"
        show_verdict(False, f"{lead}: {said}")
