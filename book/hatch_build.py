"""Give a wheel the book's pages and notebooks, so that it builds the site from any folder."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CarryTheBook(BuildHookInterface):
    """Adds the book's sources to a wheel.

    A fixed list in pyproject.toml would have to take all of book/, and so this package twice.
    """

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # such an install reads the sources where they are
            return
        code = ("horsesense_book", "hatch_build.py", "__pycache__")
        folder = Path(self.root, "book")
        pages = [f"book/{path.name}" for path in folder.iterdir() if path.name not in code]
        for name in ("_config.yml", "_toc.yml", "CHANGELOG.md", "notebooks", *pages):
            build_data["force_include"][name] = f"horsesense_book/_book/{name}"
