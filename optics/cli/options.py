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
    """The variables that `--var NAME=VALUE` options set."""
    variables = {}
    for pair in pairs or ():
        name, equals, value = pair.partition("=")
        if not name.strip() or not equals:
            raise OpticsError(Code.BAD_PARAMETER, "--var takes NAME=VALUE, as in: --var email=ana@shop.test")
        variables[name.strip()] = value
    return variables


def readable_project(folder: Path, flags: Mapping[str, Any] | None = None, *, need_config: bool = True) -> "Project":
    from optics.keywords.registry import keywords
    from optics.project.load import load_project

    return require_readable(load_project(folder, keywords(), flags or {}, need_config=need_config))


def require_readable(project: "Project") -> "Project":
    """Return the project, or print its errors and exit. A partly read project may hold only a part of a test."""
    for problem in project.errors:
        typer.echo(f"{typer.style(problem.code.value, fg='red')} {problem}", err=True)
    if project.errors:
        raise typer.Exit(Exit.NOTHING_DONE)
    return project
