"""What comes from npm is what the lock file pins, and keeps its licences."""

import json
import re

import pytest

from horsesense_book.chapters.sources import PACKAGE, PublishError
from horsesense_book.website import bundles
from horsesense_book.website.npm import node_modules
from support import ROOT, unavailable

WEBSITE = PACKAGE / "website"


@pytest.fixture
def packages():
    return node_modules() or unavailable("npm could not get the site's packages")


@pytest.mark.parametrize("project", [WEBSITE, ROOT / "tests" / "npm"], ids=lambda path: path.name)
def test_a_lock_file_has_every_checksum_and_no_registry(project):
    _, *pins = json.loads((project / "package-lock.json").read_bytes())["packages"].values()
    assert pins
    assert [pin for pin in pins if "resolved" in pin or "integrity" not in pin] == []


@pytest.mark.exhaustive
def test_a_package_with_another_checksum_stops_the_build(tmp_path, packages):
    pins = json.loads((WEBSITE / "package-lock.json").read_bytes())["packages"]
    wrong = pins["node_modules/crelt"] | {"integrity": f"sha512-{'A' * 86}=="}
    project = {"dependencies": {"crelt": wrong["version"]}}
    lock = {"lockfileVersion": 3, "packages": {"": project, "node_modules/crelt": wrong}}
    (tmp_path / "package.json").write_text(json.dumps(project))
    (tmp_path / "package-lock.json").write_text(json.dumps(lock))
    with pytest.raises(PublishError, match="checksum"):
        node_modules(tmp_path)


@pytest.mark.exhaustive
def test_the_editor_carries_the_licence_of_each_of_its_packages(packages):
    editor = bundles.scripts({})["editor.js"]
    others = re.compile("esbuild|pyodide|emscripten|ws")
    found = [path for path in packages.rglob("LICENSE") if not others.fullmatch(path.parent.name)]
    assert len(found) > 10
    assert [path for path in found if path.read_bytes() not in editor] == []


@pytest.mark.exhaustive
def test_an_import_that_nothing_exports_stops_the_build(packages, monkeypatch):
    modules = bundles._modules({}) | {"book.js": b'import { gone } from "./keep.js"; gone();'}
    monkeypatch.setattr(bundles, "_modules", lambda _: modules)
    with pytest.raises(PublishError, match=r'No matching export in "keep\.js"'):
        bundles.scripts({})
