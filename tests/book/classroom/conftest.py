import csv
from pathlib import Path

import pytest

from support import text_of


class Classroom:
    """A teacher's roster, and the folder that they make from it."""

    def __init__(self, cli, place):
        self.cli, self.roster, self.folder = cli, place / "roster.csv", place / "class"

    def enrol(self, *rows, header="name"):
        self.roster.write_text("\n".join([header, *rows]), encoding="utf-8")

    def attempt(self, *words, chapter="best-of"):
        return self.cli("report", chapter, "-f", self.roster, *words, "-o", self.folder)

    def make(self, *words, chapter="best-of"):
        result = self.attempt(*words, chapter=chapter)
        assert result.exit_code == 0, result.output
        return result.stdout

    def rows(self):
        with (self.folder / "results.csv").open(encoding="utf-8-sig") as file:
            return {row["name"]: row for row in csv.DictReader(file)}

    def column(self, title):
        return {name: row[title] for name, row in self.rows().items()}

    def text(self, file):
        return text_of((self.folder / file).read_text(encoding="utf-8"))

    def numbered(self):
        return sorted(path.stem for path in self.folder.glob("[0-9]*"))

    def contents(self, inside=""):
        """Every file and folder, hidden ones too, with each file's bytes."""
        top = Path(self.folder, inside)
        return {
            path.relative_to(top).as_posix(): path.is_file() and path.read_bytes()
            for path in top.rglob("*")
        }


@pytest.fixture
def room(cli, tmp_path):
    room = Classroom(cli, tmp_path)
    room.enrol("Ana López", "Bo Chen")
    return room
