"""The commands report, build and serve."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from horsesense import InputError
from horsesense._display.site import DEFAULT_PORT
from horsesense.notebook import whole
from horsesense_book.cli.output import option, reading_options
from horsesense_book.writing import check_writable, write_whole

_Pairs = tuple[tuple[str, str], ...]

_SITE = Path("_build", "html")
_FORMATS = click.Choice(["html", "pdf", "ipynb"])
_PAPERS = click.Choice(["a4", "letter"], case_sensitive=False)


def _checked_pairs(_context: click.Context, _option: click.Parameter, pairs: _Pairs) -> _Pairs:
    """Refuse ``-p name=value``, which would take the next word for its value."""
    for name in dict(pairs):
        if "=" in name:
            raise InputError(f"in place of -p {name}, write -p {name.replace('=', ' ', 1)}")
    return pairs


@click.command("report")
@click.argument("chapter", required=False)
@option(
    "-p NAME VALUE",
    "A parameter, which overrides the file.",
    "pairs",
    nargs=2,
    multiple=True,
    callback=_checked_pairs,
)
@option("-f FILE", "Parameters in YAML, or a roster with a row for each report.", "file", type=Path)
@reading_options
@option("-o FILE", "An .html, .pdf or .ipynb file; for many sets, a folder.", "output", type=Path)
@option("--format KIND", "In a folder: html (usual), pdf or ipynb.", "kind", type=_FORMATS)
@option("--code", "Show the code.")
@option("--worksheet", "Just the question, rules and exercises.")
@option("--key", "The worksheet with its solutions.")
@option("--vary", "Give each row of a roster its own values for what it leaves blank.")
@option("--paper SIZE", "The paper to print on: a4 or letter (usual).", type=_PAPERS)
@option("--figures DIR", "Also save the figures as SVG and PNG.", type=Path)
@option("--list", "List the chapters and their parameters.", "listing")
def report_command(
    chapter: str | None,
    pairs: tuple[tuple[str, str], ...],
    file: Path | None,
    reading: dict[str, Any],
    output: Path | None,
    kind: str | None,
    code: bool,
    worksheet: bool,
    key: bool,
    vary: bool,
    paper: str | None,
    figures: Path | None,
    listing: bool,
) -> None:
    """Rerun a chapter on your own numbers.

    For example: horsesense report derby-kitty -p base 0.10 -o dimes.html
    """
    from horsesense_book.chapters.chapter import Chapter
    from horsesense_book.cli.reporting import Request, carry_out, list_chapters
    from horsesense_book.reports.report import Style

    if listing:
        list_chapters(chapter)
        return
    if chapter is None or output is None:
        raise InputError("give a chapter and -o FILE; horsesense report --list shows the chapters")
    style = Style(code, _sheet_asked_for(worksheet, key), figures, paper)
    carry_out(Request(Chapter(chapter), dict(pairs), file, reading, output, kind, style, vary))


def _sheet_asked_for(worksheet: bool, key: bool) -> str:
    if worksheet and key:
        raise InputError("give --worksheet or --key, and run it again for the other")
    if worksheet:
        return "worksheet"
    return "key" if key else ""


@click.command("build")
@option("--out DIR", "Where the site goes.", type=Path, default=_SITE)
@option("--pdf FILE", "Also write the whole book as one PDF.", type=Path)
def build_command(out: Path, pdf: Path | None) -> None:
    """Build the book as a static website."""
    from horsesense_book.chapters.sources import PRINTED
    from horsesense_book.reports.pdf import need_chromium
    from horsesense_book.website.building import build

    if pdf:
        if pdf.suffix.lower() != ".pdf":
            raise InputError(f"the name of the book must end in .pdf, not {pdf}")
        need_chromium()
        check_writable(pdf)
    written = build(out)
    click.echo(f"The site is in {out}")
    if pdf:
        if PRINTED not in written:
            raise click.ClickException("the book was not printed; the message above says why")
        write_whole(pdf, (out / PRINTED).read_bytes())
        click.echo(f"Wrote {pdf}")


@click.command("serve")
@option("--port N", "The port; 0 picks a free one.", default=DEFAULT_PORT)
@click.pass_context
def serve_command(context: click.Context, port: int) -> None:
    """Build the book if it has changed, and serve it on this computer."""
    from horsesense_book.website.building import is_current
    from horsesense_book.website.serving import server

    with server(_SITE, whole(port, "the port", 0, 65535)) as running:
        if not is_current(_SITE):
            context.invoke(build_command)
        click.echo(f"The book is at http://127.0.0.1:{running.server_port}/ (Ctrl+C stops it)")
        with suppress(KeyboardInterrupt):
            running.serve_forever()
