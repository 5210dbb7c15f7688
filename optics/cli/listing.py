"""`optics list`: the keywords, or all about one."""

import json
import shutil
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from optics.cli.options import Env, ProjectOption, settings_in

if TYPE_CHECKING:
    from optics.keywords.declaration import Keyword


def list_keywords(
    keyword: Annotated[list[str] | None, typer.Argument(help="The keyword to explain.", show_default=False)] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the keywords as JSON.")] = False,
    project: ProjectOption = Path(),
    env: Env = None,
) -> None:
    """List the keywords, with the project's own, or explain one with its parameters."""
    from optics.keywords.reference import describe
    from optics.keywords.registry import find_keyword, keywords

    _use_own_keywords(project, env)
    if keyword:
        chosen = [find_keyword(" ".join(keyword))]
    else:
        chosen = list(keywords().values())
    if as_json:
        typer.echo(json.dumps(list(map(describe, chosen)), indent=2))
    elif keyword:
        _explain(chosen[0])
    else:
        _show_all(name_width=max(len(known.name) for known in chosen))


def _use_own_keywords(folder: Path, env: Env) -> None:
    from optics.keywords.own_files import use_keywords_of
    from optics.project.discovery import root_config
    from optics.project.model import Project
    from optics.project.settings import Settings

    # Anywhere else, such as the home folder, the search for a config could take long.
    is_project = folder != Path() or root_config(folder, [])
    project = settings_in(folder, env) if is_project else Project(folder, Settings())
    project.problems.clear()
    use_keywords_of(project)
    for problem in project.problems:
        typer.echo(f"Warning: {problem}", err=True)


def _show_all(name_width: int) -> None:
    from optics.keywords.reference import by_group

    for title, members in by_group().items():
        typer.secho(title, bold=True)
        for keyword in members:
            typer.echo(_wrapped(keyword.summary, f"  {keyword.name:<{name_width}}  "))
        typer.echo()
    typer.echo("For a keyword's parameters, run: optics list KEYWORD")


def _explain(keyword: "Keyword") -> None:
    from optics.keywords.reference import default_of

    typer.secho(keyword.name, bold=True)
    for paragraph in keyword.description.split("\n\n"):
        typer.echo(f"\n{_wrapped(paragraph)}")
    if not keyword.parameters:
        typer.echo("\nIt takes no parameters.")
        return
    typer.echo("\nParameters, in order:")
    name_width = max(len(parameter.name) for parameter in keyword.parameters)
    type_width = max(len(parameter.type.label) for parameter in keyword.parameters)
    for parameter in keyword.parameters:
        typer.echo(f"  {parameter.name:<{name_width}}  {parameter.type.label:<{type_width}}  {default_of(parameter)}")


def _wrapped(text: str, lead: str = "") -> str:
    width = max(shutil.get_terminal_size((120, 24)).columns - 1, len(lead) + 30)
    return textwrap.fill(text, width, initial_indent=lead, subsequent_indent=" " * len(lead))
