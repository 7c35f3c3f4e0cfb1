"""The commands report, build and serve."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from horsesense import InputError
from horsesense._core.progress import watched
from horsesense._display.site import DEFAULT_PORT
from horsesense.notebook import whole
from horsesense_book.cli.output import option, reading_options
from horsesense_book.writing import check_writable, write_whole

_SITE, _KINDS = Path("_build", "html"), click.Choice(["html", "pdf", "ipynb"])
_PAPERS = click.Choice(["a4", "letter"], case_sensitive=False)


@click.command("report")
@click.argument("chapter", required=False)
@option("-p NAME VALUE", "A parameter, which overrides the file.", "pairs", nargs=2, multiple=True)
@option("-f FILE", "Parameters in YAML, or a roster with a row for each report.", "file", type=Path)
@reading_options
@option("-o FILE", "An .html, .pdf or .ipynb file; for many sets, a folder.", "output", type=Path)
@option("--format KIND", "In a folder: html (usual), pdf or ipynb.", "kind", type=_KINDS)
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
    from horsesense_book.classroom.batch import Order, write_batch
    from horsesense_book.classroom.roster import is_roster, read_roster
    from horsesense_book.classroom.students import Student
    from horsesense_book.reports.parameter_files import read_parameters, take_name, tidy
    from horsesense_book.reports.report import Style, check_format, write_report

    if listing:
        _list_chapters(chapter)
        return
    if chapter is None or output is None:
        raise InputError("give a chapter and -o FILE; horsesense report --list shows the chapters")
    if worksheet and key:
        raise InputError("give --worksheet or --key, and run it again for the other")
    sheet = "worksheet" if worksheet else "key" if key else ""
    source, style = Chapter(chapter), Style(code, sheet, figures, paper)
    files = source.marked("files")
    overrides = tidy(dict(pairs), files)
    has_roster = file and is_roster(file, source, reading["encoding"])
    for option_name, value in reading.items():
        if value is not None and not (has_roster or (file and option_name == "encoding")):
            raise InputError(
                f"--{option_name} is for a roster; for a chapter's own file, use -p {option_name}"
            )
    if file and has_roster:
        students, how = read_roster(file, source, **reading)
        click.echo(how)
    elif isinstance(
        sets := read_parameters(file, files, reading["encoding"]) if file else {}, list
    ):
        students = [Student(take_name(values), values) for values in sets]
    else:
        if vary:
            raise InputError("--vary needs a roster: give -f FILE, with a row for each student")
        check_format(output.suffix[1:].lower(), output, style)
        if kind not in (None, output.suffix[1:].lower()):
            raise InputError(f"{output} must be a file, and its name gives its format")
        check_writable(output)
        name = take_name(values := sets | overrides)
        write_report(source, values, name, output, style, progress=watched())
        click.echo(f"Wrote {output}" + (f", and its figures in {figures}" if figures else ""))
        return

    if os.path.isfile(output) or output.suffix.lower() in (".html", ".pdf", ".ipynb"):
        raise InputError(f"{file} lists several sets, so -o must be a folder, not {output}")
    check_format(kind or "html", output, style)
    check_writable(output, folder=True)
    if file and file.resolve() == (output / "results.csv").resolve():
        raise InputError(f"the results would be written over {file}; choose another folder")
    seed = str(overrides.pop("seed")).strip() if vary and "seed" in overrides else None
    name = take_name(overrides)
    students = [Student(name or each.name, each.values | overrides, each.ids) for each in students]
    jobs, said = write_batch(Order(source, output, kind or "html", style, vary, seed), students)
    for sentence in said:
        click.echo(sentence)
    if said and worksheet:
        click.echo("The last two hold the answers, so keep them from the class.")
    failed = [job for job in jobs if job.error]
    for job in failed:
        click.echo(f"Error: {file}: {job.title}: {job.error}", err=True)
    if failed:
        raise SystemExit(2 if all(isinstance(job.error, InputError) for job in failed) else 1)


def _list_chapters(only: str | None) -> None:
    from horsesense_book.chapters.chapter import Chapter, chapter_names
    from horsesense_book.page.values import shown

    for chapter in map(Chapter, [only] if only else chapter_names()):
        click.echo(chapter.name)
        for name, (default, meaning) in chapter.parameters.items():
            click.echo(f"  {name:<12} {shown(default):<11} {meaning}")
        click.echo()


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
