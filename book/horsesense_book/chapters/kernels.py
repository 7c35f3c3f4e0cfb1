"""Chapters run in this Python, whatever kernels the user has installed."""

import multiprocessing
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import nbformat
from ipykernel.kernelspec import write_kernel_spec
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager

_Result = TypeVar("_Result")

_SPELL = 0.2  # seconds of waiting, after which Ctrl+C is noticed
# A cell's error arrives as a message. What a kernel itself prints, as it shuts down, is only noise.
_QUIET_KERNEL = (
    "import os, runpy; os.dup2(os.open(os.devnull, os.O_WRONLY), 2); "
    "runpy.run_module('ipykernel_launcher', run_name='__main__')"
)
_SPEC = {
    "display_name": "Python 3",
    "argv": [sys.executable, "-c", _QUIET_KERNEL, "-f", "{connection_file}"],
    # A backend chosen in the user's shell may want a window.
    "env": {"MPLBACKEND": "module://matplotlib_inline.backend_inline"},
}


class OwnKernel(AsyncKernelManager):
    """The `kernel_manager_class` for papermill and nbclient."""

    @property
    def kernel_spec(self) -> KernelSpec:
        return KernelSpec(**_SPEC)


@contextmanager
def own_kernel_path() -> Iterator[str]:
    """A JUPYTER_PATH for another program, under which python3 is that same kernel."""
    with tempfile.TemporaryDirectory() as folder:
        write_kernel_spec(Path(folder, "kernels", "python3"), _SPEC)
        yield folder


def saving_cell(folder: Path, *, twins: bool = False) -> Any:
    """A cell to put first, which has the kernel write the chapter's exhibits into a folder."""
    source = (
        "from horsesense_book.chapters.pictures import save_into\n"
        f"save_into({str(folder)!r}, twins={twins})"
    )
    return nbformat.v4.new_code_cell(source, metadata={"tags": ["remove-cell"]})


def interruptibly(wait: Callable[[float], _Result]) -> _Result:
    """Wait for a pool's result in short spells, since on Windows Ctrl+C cannot end a long one."""
    while True:
        with suppress(multiprocessing.TimeoutError):
            return wait(_SPELL)


def drop_widgets(notebook: Any) -> None:
    """Leave each panel as its answer. With no kernel behind them, its controls would be dead."""
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        for output in cell.get("outputs", ()):
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
