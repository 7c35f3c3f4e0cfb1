"""A chapter's parameters as a form, in place of their cell's code. `parameters.js` works it."""

from horsesense._display.markup import Html, tag
from horsesense.live.kit.panel import sentence
from horsesense_book.chapters.chapter import Chapter
from horsesense_book.page.values import shown

_IN_WORDS = {"true": "yes", "false": "no", "": "none"}


def _control(chapter: Chapter, name: str, about: dict[str, str]) -> Html:
    default = chapter.parameters[name].default
    usual = "" if default is None else shown(default)
    if menu := chapter.menu(name):
        texts = menu if usual in menu else [usual, *menu]
        options = (
            tag("option", _IN_WORDS.get(text, text), value=text, selected=text == usual)
            for text in texts
        )
        return tag("select", options, name=name, data_usual=usual, **about)
    return tag(
        "input",
        type="text",
        name=name,
        value=usual,
        placeholder="none" if default is None or isinstance(default, list) else usual,
        inputmode="numeric" if type(default) is int and default >= 0 else None,
        autocapitalize="off",
        spellcheck="false",
        data_usual=usual,
        **about,
    )


def _field(chapter: Chapter, name: str) -> Html:
    at = f"parameter-{name}"
    meaning = chapter.parameters[name].meaning
    about = {"id": at, "aria_describedby": f"{at}-mistake {at}-meaning"}
    chooser = None
    if name in chapter.marked("files"):
        button = tag("button", "Choose a file", type="button", aria_description=f"for {name}")
        chooser = button, tag("input", type="file", hidden=True)
    return tag(
        "div",
        tag("label", name, for_=at),
        tag("div", _control(chapter, name, about), chooser),
        tag("p", id=f"{at}-mistake", class_="hs-mistake", role="alert"),
        tag("p", meaning and sentence(meaning), id=f"{at}-meaning"),
        class_="hs-parameter",
    )


def parameter_form(chapter: Chapter) -> Html:
    """A field for each parameter, with the book's value in it."""
    fields = (_field(chapter, name) for name in chapter.parameters)
    status = tag("span", class_="hs-whose", role="status")
    return tag(
        "form",
        tag("div", fields, class_="hs-parameters"),
        tag("div", tag("button", "Run"), status, class_="hs-run"),
        class_="hs",
        autocomplete="off",
        aria_label="Parameters",
    )
