from pathlib import Path

import pytest

from horsesense import InputError
from horsesense_book.website import building


@pytest.fixture
def build(tmp_path, monkeypatch):
    """Build a site that consists of these files."""

    def build(*names):
        def run(folder):
            for name in ("_static/horsesense.css", *names):
                (path := Path(folder, "_build", "html", name)).parent.mkdir(
                    parents=True, exist_ok=True
                )
                path.write_text("built")

        monkeypatch.setattr(building, "_run", run)
        building.build(tmp_path / "site")
        return tmp_path / "site"

    return build


def test_a_rebuild_removes_only_what_a_build_wrote(build, tmp_path):
    out = build("notebooks/a.html", "old/deep/b.js", "shared/c.js")
    mine = [out / name for name in ("notebooks/my-report.html", "shared/x/y.txt", "CNAME")]
    for path in mine:
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    (tmp_path / "outside").write_text("mine")
    with (out / "horsesense-files.txt").open("a") as listing:
        listing.write("\n../outside")
    build("notebooks/d.html")
    assert [path.read_text() for path in (*mine, tmp_path / "outside")] == ["mine"] * 4
    gone = ("notebooks/a.html", "old", "shared/c.js")
    assert [name for name in gone if (out / name).exists()] == []
    assert building.is_current(out)
    with pytest.raises(InputError, match="move your file"):
        build("notebooks/my-report.html")
    assert (mine[0].read_text(), (out / "notebooks/d.html").is_file()) == ("mine", True)


def test_a_site_that_has_no_list_of_its_files_loses_none(build):
    out = build("a.html", "b.html")
    (out / "horsesense-files.txt").unlink()
    assert (build("a.html") / "b.html").is_file()


@pytest.mark.parametrize("option", ["--out", "--pdf"])
def test_what_cannot_be_written_is_refused_before_the_build(cli, tmp_path, monkeypatch, option):
    monkeypatch.setattr(building, "_run", lambda _: pytest.fail("the build began"))
    monkeypatch.setenv("HORSESENSE_CHROMIUM", "sh")
    (tmp_path / "file").touch()
    result = cli("build", option, tmp_path / "file" / "book.pdf")
    assert (result.exit_code, "cannot write" in result.stderr) == (2, True)
