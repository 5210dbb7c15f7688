"""The `optics` command. Each subcommand imports its own machinery, so that starting up stays quick."""

import importlib.util
import io
import os
import sys
from typing import Annotated

import typer

from optics.cli import heals
from optics.cli.doctor import doctor
from optics.cli.execute import execute
from optics.cli.init import init
from optics.cli.listing import list_keywords
from optics.cli.setup import setup
from optics.errors import Exit, OpticsError
from optics.version import __version__

app = typer.Typer(
    help="Keyword tests for web and mobile apps that heal when the app changes, and fail when it breaks.",
    no_args_is_help=True,
    # A traceback with local variables would show secrets.
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(execute)
app.command()(init)
app.add_typer(heals.app, name="heals")
app.command("list")(list_keywords)
app.command()(doctor)
app.command()(setup)
for _name in (
    "dry_run",
    "author",
    "versions",
    "generate",
    "config",
    "report",
    "monitor",
    "history",
    "live",
    "serve",
    "mcp",
):
    if importlib.util.find_spec(f"optics.cli.{_name}"):
        _module = importlib.import_module(f"optics.cli.{_name}")
        app.add_typer(_module.app, name=_name) if hasattr(_module, "app") else app.command(_name)(
            getattr(_module, _name)
        )
        if _name == "dry_run":
            app.command("dry-run", hidden=True)(_module.dry_run)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"optics {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version and exit.", is_eager=True, callback=_show_version)
    ] = False,
) -> None: ...


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Cron and Windows give encodings that cannot hold every page's text.
            stream.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="optics-runner" if "optics-runner" in os.path.split(sys.argv[0])[1] else "optics")
    except OpticsError as error:
        typer.echo(f"{typer.style(error.code.value, fg='red')} {error}", err=True)
        sys.exit(Exit.NOTHING_DONE)
