"""The ``horsesense`` command. Quick answers must start fast, so heavy imports wait until needed."""

import codecs
import io
import sys
from typing import Any

import click

from horsesense import InputError, __version__
from horsesense_book.cli.basketball import best_of_command, horse_command
from horsesense_book.cli.output import NearestAscii
from horsesense_book.cli.publishing import build_command, report_command, serve_command
from horsesense_book.cli.racing import board_command, derby_command


class _Commands(click.Group):
    """Commands that can print under any encoding, and that end on an error with one line."""

    def main(self, *args: Any, **options: Any) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            codecs.register_error("nearest-ascii", NearestAscii())
            sys.stdout.reconfigure(errors="nearest-ascii")
        return super().main(*args, **options)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (InputError, click.BadParameter) as error:
            message = error.format_message() if isinstance(error, click.BadParameter) else error
            click.echo(f"Error: {message}", err=True)
            ctx.exit(2)
        except BrokenPipeError:  # the reader has gone, and click ends quietly
            raise
        except OSError as error:  # such as a full disk
            where = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{where}{error.strerror or error}") from None


@click.group(
    cls=_Commands,
    commands=[
        best_of_command,
        horse_command,
        derby_command,
        board_command,
        report_command,
        build_command,
        serve_command,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(__version__, prog_name="horsesense")
def main() -> None:
    """Exact answers about three games of chance, and the book that explains them."""
