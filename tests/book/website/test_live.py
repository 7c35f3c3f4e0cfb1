import json
import re

import pytest
from playwright.sync_api import expect

from browsing import PHONE, Reader, choose, click_label, serving, tab_to, type_over
from horsesense import best_of, derby, horse
from horsesense._core.words import dollars, percent
from support import AWKWARD, FIXTURES

pytestmark = [pytest.mark.exhaustive, pytest.mark.browser]
TRACKER = "book/tracker.html"


def test_best_of(reader):
    reader.open("notebooks/best-of.html")
    assert "with 4 of 7" in reader.press("Best of 7")
    reader.slide("need", 2)
    slider = reader.panel.locator("[name=p]")
    click_label(slider)
    for _ in range(5):
        reader.page.keyboard.press("ArrowLeft")
    assert percent(best_of.win_probability(0.55, 2, 7)) in reader.text()
    expect(slider).to_be_focused()
    assert "In 1,101 games" in reader.press("Play 1", "Play 100", "Play 1,000")


def test_horse_explorers(reader):
    reader.open("notebooks/horse-turns.html")
    reader.slide("letters", 3)
    reader.panel.locator("[data-pick]").click()
    assert f"takes {horse.expected_turns(0.5, 0.5, 3):.1f} turns" in reader.text()
    reader.open("notebooks/horse-special-cases.html")
    assert percent(horse.optimum(-0.2)[0]) in reader.slide("gap", -0.2)


def test_coach(reader):
    reader.open("notebooks/horse-match.html")
    reader.unfold()
    reader.panel.get_by_label("No repeats").check()
    choose(reader.panel.get_by_label("Your letters"), 2)
    solution = horse.solve(horse.Match(horse.EXAMPLE_SHOTS, horse.Rules(no_repeats=True)))
    assert f"win is {percent(solution.win_probability(horse.Position((2, 0))))}" in reader.text()
    assert "line 1" not in reader.paste("paste", "dunk\t120%\t5%")
    assert "Line 1: " in reader.press("Read the rows")
    expect(reader.panel.locator("[name=paste]")).to_have_value("dunk\t120%\t5%")
    reader.paste("paste", f"{AWKWARD}\t70%\t5%")
    assert f"Call {AWKWARD}." in reader.press("Read the rows", "Use these shots")
    expect(reader.panel.locator("[name=paste]")).to_have_value("")
    reader.page.reload()
    assert f"Call {AWKWARD}." in reader.text()


def test_a_question_about_a_file_is_answered_on_the_page(reader, tmp_path):
    (path := tmp_path / "s.csv").write_bytes(
        "Wer;Jürgen;Ort\nlayup;7;5\nthree;3;4".encode("cp1252")
    )
    reader.open("notebooks/horse-match.html")
    reader.unfold()
    reader.choose_file(path)
    expect(reader.panel).to_contain_text("could be a percentage or a count")
    reader.page.set_viewport_size({"width": 320, "height": 700})
    assert reader.panel.get_by_label("Column 3").bounding_box()["width"] > 100
    choose(reader.panel.get_by_label("Column 3"), "rival")
    type_over(reader.panel.get_by_label("Attempts at each shot"), "15")
    assert "Jürgen 7 of 15, Rival 5 of 15" in reader.press("Counts")

    (path := tmp_path / "j.csv").write_bytes("shot,山田,佐藤\nシュート,70%,50%".encode("cp932"))
    reader.choose_file(path)
    expect(reader.panel).to_contain_text("シュート: 山田 70%")
    (path := tmp_path / "p.csv").write_bytes("shot,Łukasz,Bo\nhak,70%,50%".encode("cp1250"))
    reader.choose_file(path)
    expect(reader.panel).to_contain_text("(hak: ")
    letters = reader.panel.get_by_label("The file's letters")
    use = reader.panel.get_by_role("button", name="Use these shots")
    gap = use.bounding_box()["y"] - letters.bounding_box()["y"]
    choose(letters, "cp1250")
    expect(reader.panel).to_contain_text("(hak: Łukasz")
    assert use.bounding_box()["y"] - letters.bounding_box()["y"] == pytest.approx(gap, abs=1)
    assert "Łukasz should call hak" in reader.press("Use these shots")


def test_odds_and_a_board_that_opens_in_the_tracker(reader):
    reader.open("notebooks/derby-odds.html")
    reader.press(6, 7, 8, 9)
    reader.panel.get_by_label("Show the exact odds").check()
    reader.unfold()
    outlook = derby.forecast(derby.Race((6, 7, 8, 9), rules=derby.Rules(base=0.1)))
    assert str(outlook) in reader.type("base", "0,1")
    reader.open("notebooks/derby-kitty.html")
    reader.panel.get_by_label("Show the exact means").check()
    kitty = dollars(derby.forecast(derby.Race((7, 6))).expected_kitty)
    assert f"on average ends at {kitty}" in reader.press(7, 6)
    reader.open("notebooks/derby-board.html")
    board = derby.Board.rated(derby.Rules((4, 6, 8, 11, 14, 16)))
    tab_to(reader.field("pair:2"))
    reader.page.keyboard.press("ArrowRight")
    assert f"{100 * board.spread:.2f} points" in reader.text()
    assert "4 steps" in reader.download("drilling template").read_text()
    reader.panel.get_by_role("link", name="Open this board").click()
    reader.page.wait_for_url("**/tracker.html")
    assert f"12 0/4 {percent(board.win[12])}" in reader.text()


def test_a_whole_race_with_early_taps_undo_reloads_and_no_network(browser, site, cli):
    context = browser.new_context(**PHONE)
    with serving(site.parent) as root:
        reader = Reader(context, f"{root}{site.name}/")
        page, held = reader.page, []
        context.route("**/pyodide.js", lambda route: held.append(route))
        with context.expect_event("request", lambda request: request.url.endswith("/pyodide.js")):
            page.goto(reader.address + TRACKER, wait_until="domcontentloaded")
        for total in (7, 3, 10, 9, 7, 4, 6, 7, 5):
            reader.panel.get_by_role("button", name=str(total), exact=True).tap()
        expect(reader.panel.locator(".hs-status")).to_contain_text("Starting Python")
        held[0].continue_()
        context.unroute("**/pyodide.js")
        reader.text()
        pad = reader.panel.locator(".hs-pad").bounding_box()
        assert (
            "Favourite 4 22.7% Second 2 & 12 tie: 21.4% Third 11 11.0% Kitty $11.25"
            in reader.press("Undo", 10)
        )
        assert reader.panel.locator(".hs-pad").bounding_box() == pad
        for part in (".hs-boxes", ".hs-track", ".hs-pad", "[name=undo]"):
            expect(reader.panel.locator(part)).to_be_in_viewport(ratio=1)
        page.reload()
        assert "Rolls (5): 7, 4, 6, 7, 10" in reader.text()
        reader.unfold()
        logged = cli("derby", "--rolls-file", reader.download("roll log"), "--json")
        assert json.loads(logged.stdout)["kitty"] == 11.25

        reader.saved_offline()
    context.set_offline(True)
    page.reload()
    reader.text()
    key = reader.panel.get_by_role("button", name="12", exact=True)
    tab_to(key)
    for _ in range(3):
        page.keyboard.press("Enter")
    assert "Horse 12 wins!" in reader.text()
    expect(key).to_be_focused()
    expect(key).to_be_disabled()
    assert reader.trouble == []
    context.close()


def test_four_players_play_two_races_and_settle_up(reader):
    reader.open(TRACKER)
    reader.unfold()
    reader.type("names", "Ann\n<i>$1\nCy\nDee")
    deal = reader.panel.get_by_role("button", name="Deal the cards").first
    deal.click()
    assert "Ann pays $0.25 for the 7. <i>$1 to roll." in reader.press(7, 3, 10, 9, 7)
    reader.press(2, 9, 2, 2, "New game")
    deal.click()
    before = reader.press(6, 8, 5, 4, 12, 4)
    reader.page.reload()
    assert reader.text().split("Players")[0] == before.split("Players")[0]
    shown = reader.press(12, 12)
    reader.unfold()
    evening = derby.read_evening(reader.download("Save the evening"))
    assert [(game.race.winner, game.table.lead) for game in evening.games] == [(2, 0), (12, 1)]
    assert "After 2 races" in shown
    for name, cents in evening.totals().items():
        assert f"{name} {dollars(cents / 100, signed=True)}" in shown
    owed = [f"{a} pays {b} {dollars(cents / 100)}" for a, b, cents in evening.settlement()]
    expect(reader.panel.locator(".hs-settlement li")).to_have_text(owed)


def test_a_page_that_was_not_told_of_other_rolls_catches_up_before_it_writes(reader):
    reader.open(TRACKER)
    reader.press(7, 3, 10, 9, 4)
    # A page gets no storage event for its own writes, just as it gets none while it sleeps.
    reader.page.evaluate("""() => { for (const key in localStorage) if (key.endsWith(":game"))
        localStorage[key] = localStorage[key].replace('"rolls":[4]', '"rolls":[4,5,6]') }""")
    assert "Rolls (4): 4, 5, 6, 2." in reader.press(2)


def test_links_and_files_good_and_damaged(reader):
    reader.open(TRACKER)
    reader.press(7, 3, 10, 9, 4)
    reader.unfold()
    reader.press("Link to this game")
    link = reader.panel.locator(".hs-link input").input_value()
    reader.page.goto(link[:-9])
    expect(reader.panel.get_by_role("alert")).to_contain_text("damaged")
    assert "Rolls (1): 4" in reader.text()
    reader.choose_file(FIXTURES / "evening-v1.json")
    expect(reader.panel).to_contain_text("To settle up")
    saved = json.dumps(json.loads((FIXTURES / "evening-v1.json").read_text()), ensure_ascii=False)
    data = saved.replace("Dee", "Renée").encode("cp1252")
    file = {"name": "old.json", "mimeType": "application/json", "buffer": data}
    reader.choose_file(file)
    expect(reader.panel.locator(".hs-money")).to_contain_text("Renée")
    reader.page.evaluate(
        "for (const key in localStorage) if (key.endsWith(':game')) localStorage[key] = '{'"
    )
    reader.page.reload()
    assert "has been set aside" in reader.text()
    reader.page.goto(link)
    expect(reader.panel).to_contain_text("Rolls (1): 4")
    expect(reader.page).to_have_url(re.compile(r"tracker\.html$"))


def test_from_the_disk_the_front_page_races_and_a_cell_says_why_it_cannot_run(browser, site):
    page = browser.new_page()
    page.goto((site / "book" / "index.html").as_uri())
    page.get_by_role("button", name="Play 100", exact=True).click()
    expect(page.locator(".hs-said")).to_contain_text("100")
    page.goto((site / "notebooks" / "best-of.html").as_uri())
    page.locator(".tag_spare").get_by_role("button", name="Run").click()
    expect(page.locator(".tag_spare")).to_contain_text("horsesense serve")


def test_a_panel_that_cannot_start_says_what_to_do(browser, site, address):
    page = browser.new_context(service_workers="block").new_page()
    page.goto((site / TRACKER).as_uri())
    expect(page.locator(".hs-status")).to_contain_text("horsesense serve")
    expect(page.locator("[aria-live]")).to_contain_text("20.1%")
    page.route("**/pyodide.js", lambda route: route.abort())
    page.goto(address + TRACKER)
    expect(page.locator(".hs-status")).to_contain_text("Python could not start", timeout=30_000)
