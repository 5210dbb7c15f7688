"""Arguments and options that several commands share."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from optics.errors import Code, Exit, OpticsError

if TYPE_CHECKING:
    from optics.project.model import Project

ProjectArgument = Annotated[Path, typer.Argument(help="The project's folder.", file_okay=False, show_default=False)]
ProjectOption = Annotated[Path, typer.Option("--project", "-p", help="The project's folder.", show_default=False)]
Include = Annotated[list[str] | None, typer.Option(metavar="GLOB", help="Run only tests with such names. Repeatable.")]
Exclude = Annotated[list[str] | None, typer.Option(metavar="GLOB", help="Leave out tests with such names. Repeatable.")]
Vars = Annotated[list[str] | None, typer.Option("--var", metavar="NAME=VALUE", help="Set a variable. Repeatable.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]


def variables_from(pairs: list[str] | None) -> dict[str, str]:
    parts = [pair.partition("=") for pair in pairs or ()]
    if not all(name.strip() and equals for name, equals, _ in parts):
        raise OpticsError(Code.BAD_PARAMETER, "--var takes NAME=VALUE, as in: --var email=ana@shop.test")
    return {name.strip(): value for name, _, value in parts}


def readable_project(folder: Path, flags: Mapping[str, Any] | None = None, *, need_config: bool = True) -> "Project":
    from optics.keywords.registry import keywords
    from optics.project.load import load_project

    return require_readable(load_project(folder, keywords(), flags or {}, need_config=need_config))


def require_readable(project: "Project") -> "Project":
    """Exits with every error if the files cannot be read, since what is left of them may not be the whole test."""
    for problem in project.errors:
        typer.echo(f"{typer.style(problem.code.value, fg='red')} {problem}", err=True)
    if project.errors:
        raise typer.Exit(Exit.NOTHING_DONE)
    return project
