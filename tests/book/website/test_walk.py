"""One short walk through the built site. The other tests of the site are exhaustive."""

import nbformat
import pytest

from browsing import serving
from editing import answer, beginning, download, press, result, says, set_parameters, write
from released import small_site, working_copy

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Just the tracker and one chapter, since the whole book takes minutes to build."""
    return small_site(working_copy(tmp_path_factory.mktemp("walk")), chapter=True)


@pytest.fixture(scope="module")
def address(site):
    with serving(site) as root:
        yield root


def test_a_reader_follows_a_race_tries_a_chapter_and_hands_it_in(reader, tmp_path):
    page = reader.page
    reader.open("book/tracker.html")
    assert "Kitty $10.25" in reader.press(7, 3, 10, 9, 7)

    page.get_by_role("link", name="next One shot").click()
    page.wait_for_url("**/best-of.html")
    assert "64.8%" in reader.text()
    assert "with 4 of 7" in reader.press("Best of 7")

    write(cell := beginning(page, "best-of", "played ="), "len(results)")
    assert result(cell) == "10000"
    set_parameters(page, p="40%")
    press(page, "Ask with my numbers")
    says(page.locator(".hs-answer:visible"), "take one shot")
    box = page.locator(".tag_answer").first
    assert "Right" in answer(box, "16%")
    page.reload()
    says(box, "Right: it is 16%")
    result(cell)
    assert "| 1 | Right |" in nbformat.read(download(page, "Ana", tmp_path), 4).cells[1].source
