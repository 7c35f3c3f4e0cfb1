"""Give a wheel the book's pages and notebooks, so that it builds the site from any folder."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CarryTheBook(BuildHookInterface):
    """A fixed list would have to take all of book/, and so the package in it a second time."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # which reads them where they are
            return
        code = ("horsesense_book", "hatch_build.py", "__pycache__")
        pages = [f"book/{p.name}" for p in Path(self.root, "book").iterdir() if p.name not in code]
        for name in ("_config.yml", "_toc.yml", "CHANGELOG.md", "notebooks", *pages):
            build_data["force_include"][name] = f"horsesense_book/_book/{name}"
