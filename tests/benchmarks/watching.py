"""How smoothly games are replayed, and how soon a thousand are tallied."""

from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks.in_browser import SlowLink
from browsing import BROWSER_FLAGS, PHONE, Reader, serving

FRONT = "book/index.html"
STAGES = {
    "front page": (FRONT, 0),
    "race": ("notebooks/derby-odds.html", 0),
    "stopwatch": ("notebooks/derby-odds.html", 1),
    "kitty": ("notebooks/derby-kitty.html", 0),
    "HORSE": ("notebooks/horse-turns.html", 0),
    "best-of": ("notebooks/best-of.html", 0),
    "tally": ("notebooks/evidence.html", 0),
    "streaks": ("notebooks/evidence.html", 1),
    "what-if": ("notebooks/what-if.html", 0),
}
# The gaps between the frames of one replay.
FRAMES = """async panel => {
    panel.querySelector('[name=play][value="1"]').click();
    while (!panel.hasAttribute("data-replaying")) await new Promise(requestAnimationFrame);
    const gaps = [];
    let last = await new Promise(requestAnimationFrame);
    while (panel.hasAttribute("data-replaying")) {
        const now = await new Promise(requestAnimationFrame);
        gaps.push(now - last);
        last = now;
    }
    return gaps;
}"""
# From a click to the frame in which the tally first changes, and to that with its total.
THOUSAND = """async ([panel, total]) => {
    const tally = panel.querySelector("[data-after]:not(p)"), before = tally.innerHTML;
    const said = () => [...panel.querySelectorAll(".hs-said, .hs-verdict")].map(p => p.textContent);
    const start = performance.now();
    const when = async (happened) => {
        do await new Promise(requestAnimationFrame); while (!happened());
        return performance.now() - start;
    };
    panel.querySelector('[name=play][value="1000"]').click();
    const first = await when(() => tally.innerHTML !== before);
    return [first, await when(() => said().join().includes(total))];
}"""
# A reader who presses Play 1 the moment that it is there, and when a horse then takes a step.
EAGER = """(async () => {
    const found = async (find) => {
        while (!find()) await new Promise(requestAnimationFrame);
        return find();
    };
    await found(() => document.querySelector("hs-replay"));
    const picture = document.querySelector(".hs-chart");
    window.seenAt = performance.now();
    document.querySelector("[name=play]").click();
    await found(() => /--steps\\d+: ?1/.test(picture.getAttribute("style")));
    window.steppedAt = performance.now();
})()"""


def arrival(browser, site):
    """Seconds until the horses walk on, and until one takes a step; and the megabytes sent."""
    sizes = []

    class Metered(SlowLink):
        def copyfile(self, source, output):
            super().copyfile(source, output)
            sizes.append(source.tell())

    with serving(site, Metered) as address, browser.new_context(**PHONE) as context:
        context.add_init_script(EAGER)
        page = context.new_page()
        page.goto(address + FRONT)
        page.wait_for_function("window.steppedAt")
        page.wait_for_selector("html[data-kept]")
        return page.evaluate("seenAt") / 1000, page.evaluate("steppedAt") / 1000, sum(sizes) / 1e6


def measure(site, chromium):
    """Yield rows of (what, figure)."""
    with sync_playwright() as playwright, serving(site) as address:
        browser = playwright.chromium.launch(executable_path=chromium, args=BROWSER_FLAGS)
        runs = [arrival(browser, site) for _ in range(3)]
        seen, stepped, size = map(median, zip(*runs, strict=True))
        figure = f"horses walk on at {seen:.2f} s, a race's first step at {stepped:.2f} s"
        yield "front page at 20 Mbit/s", f"{figure}; {size:.2f} MB"
        reader = Reader(browser.new_context(**PHONE), address)
        for name, (path, index) in STAGES.items():
            reader.page.goto(address + path)
            if path != FRONT:
                reader.page.wait_for_selector("html[data-kept~=python]")
            panel = reader.page.locator(".hs-panel").nth(index)
            panel.locator(".hs-play").scroll_into_view_if_needed()
            presses = [
                reader.page.evaluate(THOUSAND, [panel.element_handle(), f"{n},000"])
                for n in range(1, 6)
            ]
            first, last = zip(*presses, strict=True)
            figure = f"first results in {median(first):.0f} ms (slowest {max(first):.0f})"
            yield f"{name}, Play 1,000", f"{figure}, all in {median(last):.0f} ms ({max(last):.0f})"
            gaps = [gap for _ in range(3) for gap in panel.evaluate(FRAMES)]
            late = sum(gap > 25 for gap in gaps)
            rate = f"{1000 * len(gaps) / sum(gaps):.1f} frames a second"
            yield f"{name}, Play 1", f"{rate}; {late} of {len(gaps)} late"
