"""One short walk through the built site. The other tests of the site are exhaustive."""

import nbformat
import pytest

from editing import answer, beginning, download, result, says, set_parameter, write

pytestmark = pytest.mark.browser


def test_a_reader_tries_a_chapter_hands_it_in_and_follows_a_race(reader, tmp_path):
    page = reader.page
    page.goto(f"{reader.address}book/index.html")
    page.get_by_role("link", name="Read why").click()
    assert "64.8%" in reader.text()
    assert "with 4 of 7" in reader.press("Best of 7")

    write(cell := beginning(page, "best-of", "played ="), "len(results)")
    assert result(cell) == "10000"
    set_parameter(page, "p = 0.4")
    says(page.locator(".hs-answer:visible"), "take one shot")
    assert "Right" in answer(box := page.locator(".tag_answer").first, "16%")
    page.reload()
    says(box, "Right: it is 16%")
    result(cell)
    assert "| 1 | Right |" in nbformat.read(download(page, "Ana", tmp_path), 4).cells[1].source

    reader.open("book/tracker.html")
    assert "Kitty $10.25" in reader.press(7, 3, 10, 9, 7)
