"""The cells that need NumPy, and the reader's own files."""

import io
import re
import zipfile

import openpyxl
import papermill
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from browsing import PHONE, Reader, serving, type_over
from chapters import with_role
from editing import at_rest, beginning, field, press, result, says, set_parameters, unfold, write
from horsesense import derby, horse
from horsesense_book.chapters.cells import role, tags
from horsesense_book.chapters.chapter import Chapter
from horsesense_book.chapters.kernels import OwnKernel
from horsesense_book.chapters.sources import PublishError
from horsesense_book.website.archives import NUMPY_PIN, numpy_archive
from support import ROOT, unavailable

pytestmark = [pytest.mark.exhaustive, pytest.mark.browser]
ODDS, MATCH = "notebooks/derby-odds.html", "notebooks/horse-match.html"
SHOTS = ROOT / "book" / "examples" / "shots.csv"
OTHER_NUMBERS = {
    "best-of": {"p": 0.45, "of": 5, "games": 20_000},
    "horse-turns": {"p1": 0.7, "letters": 3, "games": 150},
    "horse-special-cases": {"gap": 0.2, "games": 100},
    "horse-match": {"no_repeats": True, "letters": 3, "games": 3000, "draws": 50},
    "derby-odds": {"board": "short", "scratches": [2, 12], "games": 20_000},
    "derby-kitty": {"base": 0.1, "players": 6, "leftovers": "aside", "races": 7, "games": 9000},
    "derby-race": {"scratches": [2, 3, 4, 5], "rolls": [6, 6], "games": 5000},
    "derby-board": {"max_steps": 10, "scratch_by": "cards", "games": 100},
    "evidence": {"races": 25, "games": 300},
    "what-if": {"p": 0.4, "double": 3, "games": 500},
}


def squeezed(text):
    return re.sub(r"\s+", "", text)


@pytest.mark.parametrize("name", OTHER_NUMBERS)
def test_every_cell_that_draws_nothing_agrees_with_the_report(reader, name):
    values, page = OTHER_NUMBERS[name] | {"seed": 7}, reader.page
    ran = papermill.execute_notebook(
        Chapter(name).path, None, values, progress_bar=False, kernel_manager_class=OwnKernel
    )
    page.goto(f"{reader.address}notebooks/{name}.html")
    set_parameters(page, **values)
    press(page, "Ask with my numbers")
    at_rest(page)
    on_site = {cell.id for cell in with_role(name, "code", "wording", "exercise", "spare")}
    for cell in ran.cells:
        if cell.cell_type == "code" and cell.id not in on_site:
            assert not cell.outputs or left_to_the_book(cell), cell.source
        elif cell.cell_type == "code":
            shown = page.locator(f"""[data-cell*='"id": "{cell.id}"'] .hs-yours""").text_content()
            assert squeezed(shown) == squeezed("".join(map(words_of, cell.outputs))), cell.source
    assert page.locator("[data-cell] .hs-books, .hs-error").count() == 0


def words_of(output):
    if "text/html" in output.get("data", ()):
        return BeautifulSoup(output.data["text/html"], "html.parser").get_text()
    return output.get("text") or output.data["text/plain"]


def left_to_the_book(cell):
    drawn = any("image/png" in output.get("data", ()) for output in cell.outputs)
    return drawn or role(cell) in ("panel", "answer", "attempt") or "remove-cell" in tags(cell)


def test_numpy_comes_only_when_it_is_needed_and_then_works_offline(browser, site):
    sent = []

    class Noting:
        def copyfile(self, source, output):
            sent.append(self.path)
            super().copyfile(source, output)

    with browser.new_context(**PHONE) as context:
        with serving(site, Noting) as root:
            (reader := Reader(context, root)).open(ODDS)
            page, spare = reader.page, reader.page.locator(".tag_spare")
            write(spare, "6 * 7")
            assert result(spare) == "42"
            assert not [path for path in sent if "numpy" in path]
            set_parameters(page, games=20_000)
            table = beginning(page, "derby-odds", "races =")
            rolls = derby.simulate_races(games=20_000, rng=2024).mean_rolls
            says(table, f"20,000 races took {rolls:.1f} rolls")
            write(spare, "print(races.winners.size)")
            assert result(spare) == "20000"
            assert len([path for path in sent if "numpy" in path]) == 1
            page.wait_for_selector("html[data-kept~=cells]", state="attached")
        page = Reader(context, root).page
        page.goto(root + ODDS)
        write(spare := page.locator(".tag_spare"), "import numpy as np; np.arange(4).sum().item()")
        assert result(spare) == "6"
        assert reader.trouble == []


def test_numpy_is_seen_to_come_and_a_failure_to_fetch_it_is_said(browser, address):
    with browser.new_context(service_workers="block") as context:
        page, held = context.new_page(), []
        context.route("**/numpy-*.zip", lambda route: held.append(route))
        page.goto(f"{address}notebooks/derby-board.html?max_steps=10")
        says(page.locator(".hs-busy"), "Fetching NumPy")
        context.route("**/numpy-*.zip", lambda route: route.abort())
        while not held:
            page.wait_for_timeout(50)
        held[0].abort()
        at_rest(page)
        says(page.locator(".hs-error:visible").first, "NumPy, which could not be fetched")
        answer = page.locator(".tag_hide-output")
        unfold(answer)
        says(answer, "NumPy, which could not be fetched")
        says(beginning(page, "derby-board", "ours ="), "with your parameters")
        context.unroute("**/numpy-*.zip")
        press(page.locator(".tag_panel"), "Work it out again")
        says(answer.locator("details"), "With lanes of up to 10 steps")
        says(
            panel := page.locator("[data-panel]"), "the fairest board with lanes of up to 10 steps"
        )
        page.reload()
        panel.get_by_label("Show the fairest board").check()
        says(panel, "lanes of up to 10 steps. It is 3, 5, 6, 8, 9, 10.")
        press(panel, "Use the fairest board")
        says(panel, "You have found the fairest board")


def test_a_long_run_shows_its_progress_and_stops(reader):
    page = reader.page
    reader.open("notebooks/derby-kitty.html")
    set_parameters(page, games=2000)
    says(answer := page.locator(".hs-answer:visible"), "200 simulated evenings")
    type_over(field(page, "games"), "20,000,000\n")
    says(cell := answer.locator("xpath=ancestor::*[@data-cell]"), "From before, for games = 2000")
    notice = page.locator(".hs-busy")
    expect(notice).to_contain_text(re.compile(r"Simulating… [1-9]\d?%"), timeout=90_000)
    expect(notice).to_be_in_viewport()
    press(notice, "Stop")
    expect(notice).to_be_hidden()
    says(cell, "The book’s, for games = 100000")
    says(answer, "10,000 simulated evenings")
    press(cell, "Work it out again")
    expect(notice).to_contain_text("Simulating…", timeout=90_000)
    set_parameters(page, games=3000)  # which does not wait for that to end
    says(answer, "300 simulated evenings")


def choose(page, parameter, file):
    unfold(page.locator("[data-parameters]"))
    with page.expect_file_chooser() as chooser:
        press(field(page, parameter).locator(".."), "Choose a file")
    chooser.value.set_files(file)


def given(name, data):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


def test_a_chapter_follows_the_readers_own_shots(reader):
    page = reader.page
    reader.open(MATCH)
    answer, parameters = page.locator(".hs-answer:visible"), page.locator(".tag_parameters")
    set_parameters(page, games=200, draws=20)
    choose(page, "shots", SHOTS)
    shots = horse.read_shots(SHOTS)
    advice = str(horse.advise(horse.Match(shots))).partition(" Given")[0]
    says(answer, advice)
    says(parameters, "A link cannot carry your file")
    says(reader.panel, "bank shot")
    page.reload()
    says(answer, advice)

    choose(page, "shots", given("typo.csv", b"shot,me,rival\nhook,.5,.5\nflip,x,.4\nlob,.3,.2"))
    says(parameters, "use skip = 3")
    page.reload()
    says(answer, advice)  # the good file is not lost to the bad one
    assert "use skip = 3" in set_parameters(page, shots="typo.csv")
    set_parameters(page, skip=3)
    says(answer, "Call hook.")

    book = openpyxl.Workbook()
    for row in (["shot", "Ann", "Bo"], ["<b>scoop</b>", 0.7, 0.2], [], ["lob", 0.1, 0.1]):
        book.active.append(row)
    book.save(data := io.BytesIO())
    set_parameters(page, skip="")
    choose(page, "shots", given('my "best".xlsx', data.getvalue()))
    says(answer, "Ann should call <b>scoop</b>.")
    at_rest(page)


def test_the_archive_has_numpys_licences_and_another_checksum_stops_the_build(tmp_path):
    archive = numpy_archive() or unavailable("pip could not get NumPy for Pyodide")
    names = zipfile.ZipFile(io.BytesIO(archive)).namelist()
    for package in ("numpy", "openpyxl", "et_xmlfile"):
        assert [name for name in names if re.match(rf"{package}-.*/LICEN[CS]E", name)]
    wrong = re.sub("sha256:..", "sha256:00", NUMPY_PIN.read_text(encoding="utf-8"))
    (pin := tmp_path / "pin.txt").write_text(wrong, encoding="utf-8")
    with pytest.raises(PublishError, match="checksum"):
        numpy_archive(pin)
