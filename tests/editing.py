"""Working in a chapter's cells in a browser, as a reader does."""

from playwright.sync_api import expect

from browsing import choose, paste_over, type_over
from chapters import with_role
from horsesense_book.page.values import shown

PATIENCE = 90_000


def says(locator, words):
    expect(locator).to_contain_text(words, use_inner_text=True, timeout=PATIENCE)


def press(cell, name):
    cell.get_by_role("button", name=name, exact=True).click()


def at_rest(page, patience=PATIENCE):
    expect(page.locator("html")).not_to_have_attribute("data-running", "", timeout=patience)


def result(cell, button="Run"):
    press(cell, button)
    at_rest(cell.page)
    return " ".join(cell.locator(".hs-yours").inner_text().split())


def unfold(cell):
    if cell.locator("> details:not([open])").count():
        cell.locator("> details > summary").click()


def write(cell, code):
    """One line is typed. More are pasted, since the editor would indent them again."""
    unfold(cell)
    cell.get_by_role("textbox").click()
    (paste_over if "\n" in code else type_over)(cell.locator(".cm-content"), code)


def beginning(page, name, start):
    """The cell whose code in the book begins so."""
    roles = "checks", "code", "attempt", "spare"
    sources = [cell.source for cell in with_role(name, *roles)]
    (index,) = (n for n, source in enumerate(sources) if source.startswith(start))
    return page.locator("[data-live-cell]").nth(index)


def answer(box, typed):
    type_over(box.get_by_label("Your answer"), typed)
    box.page.keyboard.press("Enter")
    at_rest(box.page)
    return box.locator(".hs-yours").inner_text()


def field(page, name):
    return page.locator("[data-parameters]").get_by_label(name, exact=True)


def set_parameters(page, **values):
    """Put values in the form as a person would, and return what the chapter then says of them."""
    unfold(page.locator("[data-parameters]"))
    for name, value in values.items():
        if field(page, name).evaluate("field => field.tagName") == "SELECT":
            choose(field(page, name), shown(value))
        else:
            type_over(field(page, name), shown(value))
            page.keyboard.press("Tab")
    at_rest(page)
    said = page.locator("[data-parameters] :is(.hs-mistake, .hs-notice p)").all_inner_texts()
    return " ".join(" ".join(said).split())


def download(page, student, folder):
    """Press "Download my work", and return the file."""
    type_over(page.get_by_label("Your name"), student)
    with page.expect_download() as saved:
        press(page, "Download my work")
    saved.value.save_as(path := folder / saved.value.suggested_filename)
    return path
