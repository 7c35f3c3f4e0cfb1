"""Firefox and WebKit, and the keyboard in those and in Chromium.

Playwright drives only its own builds of the first two, so they are driven by WebDriver.
"""

import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import pairwise

import pytest

from browsing import SEEN, SlowLink, serving
from support import unavailable

pytestmark = [pytest.mark.exhaustive, pytest.mark.browser]
CENTRED = "{block: 'center', behavior: 'instant'}"
PRINTABLE = "".join(map(chr, range(32, 127)))
WEBDRIVER_KEYS = {
    "Backspace": "\ue003",
    "Tab": "\ue004",
    "Enter": "\ue006",
    "Control": "\ue009",
    "ArrowLeft": "\ue012",
    "ArrowUp": "\ue013",
    "ArrowRight": "\ue014",
    "ArrowDown": "\ue015",
}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition):
    for _ in range(900):
        with suppress(Exception):  # a page that is being replaced cannot answer
            if condition():
                return
        time.sleep(0.1)
    assert condition()


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def listening(port):
    socket.create_connection(("127.0.0.1", port)).close()
    return True


def firefox(stack, folder, preferences=()):
    program = shutil.which("firefox-esr") or shutil.which("firefox") or unavailable("no Firefox")
    from marionette_driver.marionette import Marionette

    port = free_port()
    settings = [("marionette.port", port), *preferences]
    (folder / "user.js").write_text(
        "".join(f'user_pref("{key}", {value});' for key, value in settings)
    )
    options = ("--headless", "--marionette", "--no-remote", "--profile", folder)
    stack.enter_context(running(program, *options, stdout=subprocess.DEVNULL))
    driver = Marionette("127.0.0.1", port=port)
    driver.start_session(timeout=90)
    stack.callback(driver.delete_session)
    script = partial(driver.execute_script, sandbox=None)
    return Tab(driver, driver.navigate, script, driver.actions.perform)


def webkit(stack, folder):
    if not (shutil.which("WebKitWebDriver") and shutil.which("Xvfb")):
        unavailable("no WebKit: it needs WebKitWebDriver and Xvfb")
    from selenium import webdriver

    screen = stack.enter_context(running("Xvfb", "-displayfd", "1", stdout=subprocess.PIPE))
    homes = dict.fromkeys(("XDG_DATA_HOME", "XDG_CACHE_HOME"), str(folder))
    env = os.environ | homes | {"DISPLAY": f":{int(screen.stdout.readline())}"}
    port = free_port()
    stack.enter_context(running("WebKitWebDriver", "--host=127.0.0.1", f"--port={port}", env=env))
    wait_for(lambda: listening(port))
    driver = webdriver.Remote(f"http://127.0.0.1:{port}", options=webdriver.WebKitGTKOptions())
    stack.callback(driver.quit)
    driver.set_window_size(1200, 900)  # wide enough to show the menu

    def act(actions):
        driver.execute("actions", {"actions": actions})

    return Tab(driver, driver.get, driver.execute_script, act)


class Tab:
    def __init__(self, driver, go, script, act):
        self.driver, self.go, self.script, self.act = driver, go, script, act

    def has(self, selector):
        wait_for(
            lambda: self.script(f"return !window.leaving && !!document.querySelector(`{selector}`)")
        )

    def text(self):
        self.has("[data-panel][data-state=ready]:not([data-busy])")
        return " ".join(
            self.script("return document.querySelector('[data-panel]').innerText").split()
        )

    def click(self, selector):
        wait_for(lambda: self.script(f"return !!document.querySelector(`{selector}`)"))
        self.script(f"document.querySelector(`{selector}`).scrollIntoView({CENTRED})")
        self.driver.find_element("css selector", selector).click()

    def press(self, *chords):
        """Press keys, named as in Playwright, wherever the focus is."""
        strokes = []
        for chord in chords:
            names = chord.split("+") if len(chord) > 1 else [chord]
            keys = [WEBDRIVER_KEYS.get(name, name) for name in names]
            strokes += [{"type": "keyDown", "value": key} for key in keys]
            strokes += [{"type": "keyUp", "value": key} for key in reversed(keys)]
        self.act([{"type": "key", "id": "keyboard", "actions": strokes}])

    def tap(self, *totals):
        for before, total in pairwise((None, *totals)):
            if total == before:
                time.sleep(0.5)  # any sooner is a double tap, and counts once
            self.click(f'[name=tap][value="{total}"]')
        return self.text()

    @contextmanager
    def leaving(self):
        self.script(
            "window.leaving = true; addEventListener('pageshow', () => window.leaving = false)"
        )
        yield
        self.has("article")

    def follow(self, link):
        self.has(link)
        with self.leaving():
            self.click(link)

    def toolbar(self, script):
        """Back or Reload. The page is asked, since that works without a network."""
        with self.leaving():
            self.script(f"setTimeout(() => {script})")


class ChromiumTab(Tab):
    def __init__(self, page):
        super().__init__(page, page.goto, lambda body: page.evaluate(f"() => {{{body}}}"), None)

    def click(self, selector):
        self.driver.locator(selector).first.click()

    def press(self, *chords):
        for chord in chords:
            self.driver.keyboard.press(chord)


@pytest.mark.parametrize("engine", [firefox, webkit])
def test_a_panel_a_race_and_horse_with_a_reload_back_and_no_network(engine, site, tmp_path):
    with ExitStack() as stack:
        tab = engine(stack, tmp_path)
        with serving(site) as root:
            tab.go(f"{root}notebooks/best-of.html")
            tab.click('[name=series][value="7"]')
            assert "You win 71.0% with 4 of 7" in tab.text()
            tab.click(".tag_workings[data-live-cell] pre")
            tab.click(".tag_workings:has(.cm-editor) .hs-run button")
            tab.has(".tag_workings[data-state=yours] .hs-yours pre")
            tab.has("html[data-kept~=cells]")
            tab.click(".tag_heavy .hs-run button")
            tab.has(".tag_heavy[data-state=yours] .hs-yours strong")  # which needs NumPy

            tab.go(f"{root}book/tracker.html")
            tab.has("[data-offline=saved]")
            assert "Rolls (1): 4." in tab.tap(7, 3, 10, 9, 4)
            for page in ("game-night", "tracker"):
                tab.follow(f'article a[href="{page}.html"]')
            tab.tap(5, 6, 8, 11)
            for _ in range(2):
                tab.toolbar("history.back()")
            assert "Rolls (6): 4, 5, 6, 8, 11, 2." in tab.tap(2)
        tab.toolbar("location.reload()")
        assert "Rolls (6): 4, 5, 6, 8, 11, 2." in tab.text()
        assert "Horse 2 wins!" in tab.tap(2, 2)

        tab.follow('.bd-sidebar-primary a[href="scorekeeper.html"]')
        assert "Rival's turn to match left-hand layup" in tab.tap("made")
        tab.has("[data-offline=saved]")  # the panel's text says so, once it has checked
        letter = tab.tap("missed")
        assert "Your call" in letter
        tab.toolbar("location.reload()")
        tab.has("[data-offline=saved]")
        assert tab.text() == letter
        tab.click("[name=undo]")
        assert "Rival's turn to match left-hand layup" in tab.text()


@pytest.fixture(scope="module", params=["chromium", "firefox", "webkit"])
def tab(request, tmp_path_factory):
    with ExitStack() as stack:
        if request.param == "chromium":
            yield ChromiumTab(stack.enter_context(request.getfixturevalue("browser").new_page()))
        else:
            engine = {"firefox": firefox, "webkit": webkit}[request.param]
            yield engine(stack, tmp_path_factory.mktemp(request.param))


def test_a_race_is_replayed_to_its_finish(tab, address):
    tab.go(f"{address}book/index.html")
    tab.click('[data-event][data-value="7"]')
    tab.click('[name=play][value="1"]')
    tab.has("[data-replaying]")
    tab.has('[data-exact="shown"]')
    said = tab.script("return document.querySelector('.hs-said').innerText")
    seen = tab.script(f"return ({SEEN})(document.querySelector('.hs-chart'))")
    (winner,) = (number for number, left in seen["left"].items() if left < 0.05)
    assert f"Horse {winner} won race 1. Your horse, 7," in said
    assert said.startswith("You win!") == (winner == "7")
    assert sum(seen["pips"]) == int(winner)


def test_a_links_questions_outlast_other_parameters_a_reload_and_back(tab, address):
    def reads(selector, words):
        script = f"return document.querySelector(`{selector}`).textContent"
        wait_for(lambda: words in tab.script(script))

    tab.go(f"{address}notebooks/best-of.html?p=0.35")
    reads(".tag_exercise .hs-yours", "You make 35%")
    tab.click("[data-parameters] summary")
    tab.click("[data-parameters] [name=p]")
    tab.press("Control+a", *"79%", "Enter")
    reads(".hs-yours .hs-answer", "If you make 79%")
    tab.toolbar("location.reload()")
    reads(".hs-yours .hs-answer", "If you make 79%")
    reads(".tag_exercise .hs-yours", "You make 35%")
    tab.script("setTimeout(() => history.back())")
    reads(".hs-yours .hs-answer", "If you make 35%")


def answer_box(tab, address):
    tab.go(f"{address}notebooks/best-of.html")
    tab.click(field := '[aria-label="Your answer"]')
    return field


def code_editor(tab, address):
    tab.go(f"{address}notebooks/best-of.html")
    tab.has(".tag_workings[data-live-cell] .hs-run")
    tab.click(".tag_workings[data-live-cell] pre")
    tab.has(field := ".tag_workings[data-live-cell] .cm-content")
    return field


def in_the_coach(tab, address, field):
    tab.go(f"{address}notebooks/horse-match.html")
    tab.text()
    tab.click(f"details:has({field}) > summary")
    tab.click(field)
    return field


def one_line_box(tab, address):
    return in_the_coach(tab, address, "[name='player:1']")


def text_area(tab, address):
    return in_the_coach(tab, address, "[name=paste]")


@pytest.mark.parametrize("enter", [answer_box, code_editor, one_line_box, text_area])
def test_every_kind_of_field_takes_every_key(tab, address, enter):
    field = f"const field = document.querySelector(`{enter(tab, address)}`);"
    read = f"{field} return field.value ?? [...field.children].map(l => l.textContent).join('\\n')"

    def after(*keys, holds):
        tab.press(*keys)
        patience = time.monotonic() + 5
        while tab.script(read) != holds and time.monotonic() < patience:
            time.sleep(0.05)
        assert tab.script(read) == holds

    after("Control+a", *PRINTABLE, holds=PRINTABLE)
    after("Backspace", holds=PRINTABLE[:-1])
    after("Control+a", *"abcd", "ArrowLeft", "ArrowLeft", "1", holds="ab1cd")
    after("ArrowRight", "2", holds="ab1c2d")
    if enter in (code_editor, text_area):
        after("Control+a", *"ab", "Enter", *"ab", "ArrowUp", "3", holds="ab3\nab")
        after("ArrowDown", "4", holds="ab3\nab4")
    else:  # engines differ on where these two leave the caret in a single line
        after("ArrowUp", "ArrowDown", holds="ab1c2d")
    word = enter.__name__  # not what an earlier test left on the clipboard
    after("Control+a", *word, holds=word)
    after("Control+a", "Control+c", "ArrowRight", "-", "Control+v", holds=f"{word}-{word}")
    assert tab.script(f"{field} return document.activeElement === field")
    after("Tab", holds=f"{word}-{word}")
    assert tab.script(
        f"{field} return field.compareDocumentPosition(document.activeElement)"
        " === Node.DOCUMENT_POSITION_FOLLOWING"
    )


def test_firefox_saves_the_book_on_a_link_that_outlasts_a_service_worker(site, tmp_path):
    """Firefox ends a worker after 60 s. Here it has 2 s, and the link has 20 Mbit/s to match."""
    limits = [(f"dom.serviceWorkers.idle{kind}_timeout", 1000) for kind in ("", "_extended")]
    with ExitStack() as stack:
        tab = firefox(stack, tmp_path, limits)
        with serving(site, SlowLink) as root:
            tab.go(f"{root}book/index.html")
            tab.click("#whole-book button:not([hidden])")
            wait_for(lambda: "is saved" in tab.script("return document.body.innerText"))
        tab.go(f"{root}notebooks/best-of.html")
        tab.click('[name=series][value="7"]')
        assert "You win 71.0% with 4 of 7" in tab.text()
