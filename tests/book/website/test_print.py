"""The book in print, and what the site says of itself."""

import re

import numpy as np
import pytest
from pypdf import PdfReader

from chapters import with_role
from horsesense_book.chapters.chapter import Chapter, chapter_names
from support import text_of

pytestmark = [pytest.mark.exhaustive, pytest.mark.browser]


def test_the_contents_lead_to_numbered_pages_and_the_solutions_are_at_the_back(site, chromium):
    assert 'href="../horse-sense.pdf"' in (site / "book/index.html").read_text(encoding="utf-8")
    book = PdfReader(site / "horse-sense.pdf")
    pages = [re.sub(r"\s", "", page.extract_text()).replace("ﬁ", "fi") for page in book.pages]
    assert pages[0].startswith("HorseSense")
    inner = zip(pages[1:-1], book.pages[1:-1], strict=True)
    assert all(len(text) > 350 or page.images for text, page in inner), "a page is nearly empty"
    assert "Beforeyoubegin" in pages[2]
    assert "Whatthethreegamesshare" in "".join(pages)
    assert "#seedofthesimulation" not in "".join(pages)
    assert all(str(n) in (p[: len(str(n))], p[-len(str(n)) :]) for n, p in enumerate(pages[1:], 2))
    titles = [Chapter(name).title for name in chapter_names()]
    back = [
        "The articles’ figures",
        "The articles’ claims, checked",
        "Sources",
        "Hints and solutions",
    ]
    starts = []
    contents = pages[1][1:] if pages[1].startswith("2") else pages[1][:-1]  # less its own number
    for title in (re.sub(r"\s", "", t) for t in [*titles, *back]):
        starts.append(int(re.search(rf"{re.escape(title)}(\d+)", contents)[1]))
        assert title in pages[starts[-1] - 1]
    assert starts == sorted(starts)
    exercises = sum(len(with_role(name, "exercise")) for name in chapter_names())
    assert "".join(pages[starts[-1] - 1 :]).count("Solution:") == exercises
    assert not re.search(
        r"Solution|Hint:|Download|Showthecode|\\frac", "".join(pages[: starts[-1] - 1])
    )


def test_a_page_says_what_made_it_and_invents_no_address(site):
    html = (site / "notebooks/best-of.html").read_text(encoding="utf-8")
    assert re.search(
        rf"NumPy {np.__version__} and matplotlib \S+ from the seed 2019", text_of(html)
    )
    assert not re.search(r'href="https://(github|mybinder)', html)


def test_the_site_carries_the_licences_of_what_it_carries(site):
    links = re.findall(
        r'href="../(_downloads/[^"]+)"', (site / "book/sources.html").read_text("utf-8")
    )
    texts = " ".join((site / link).read_text(encoding="utf-8") for link in links)
    for words in ("Apache License", "Mozilla Public", "PYTHON SOFTWARE", "pydata", "OPEN FONT"):
        assert words.casefold() in texts.casefold()
