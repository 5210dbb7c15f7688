"""`optics heals`: review what healing has found."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from optics.cli.options import AsJson, ProjectOption, readable_project
from optics.errors import Code, OpticsError

if TYPE_CHECKING:
    from optics.heal.review import Review

app = typer.Typer(help="List, apply or reject the heals that runs have confirmed.", no_args_is_help=True)
_ELEMENT_HELP = "An element's name, or a locator that is written straight into a step."


def _review(folder: Path) -> "Review":
    from optics.heal.review import Review

    return Review(readable_project(folder), lambda warning: typer.echo(f"Warning: {warning}", err=True))


def _say(text: str, **style: bool) -> None:
    from optics.report.lines import printable

    typer.echo(typer.style(printable(text), bold=style.get("bold"), dim=style.get("dim")))


@app.command("list")
def list_heals(project: ProjectOption = Path(), as_json: AsJson = False) -> None:
    """Show each heal in use, with its evidence and its age."""
    from optics.report.lines import suggested_line
    from optics.words import plural

    heals = _review(project).heals()
    if as_json:
        typer.echo(json.dumps([each.as_data() for each in heals], indent=1))
        return
    for each in heals:
        heal = each.heal
        age = f"for {plural(each.days, 'day')}" if each.days > 0 else "since today"
        _say(each.element, bold=True)
        facts = [("From", heal.from_), ("To", heal.to), ("Was", heal.was), ("Now", heal.now)]
        facts += [("First", suggested_line(step)) for step in heal.way]
        facts += [("Evidence", "; ".join(heal.evidence)), ("Where", f"{heal.place.page or '/'} at {heal.place.size}")]
        for label, fact in [*facts, ("In use", f"{age}, by {heal.by}")]:
            if fact:
                _say(f"  {label:<10}{fact}")
        typer.echo()
    advice = "Keep them with 'optics heals apply --all', or stop one with 'optics heals reject ELEMENT'."
    _say(f"{plural(len(heals), 'heal')}. {advice}" if heals else "No heals are in use.")


@app.command()
def apply(
    elements: Annotated[list[str] | None, typer.Argument(help=_ELEMENT_HELP, show_default=False)] = None,
    every: Annotated[bool, typer.Option("--all", help="Apply every heal.")] = False,
    project: ProjectOption = Path(),
) -> None:
    """Write healed locators into the project's own files. They go ahead of the old values."""
    if bool(elements) == every:
        raise OpticsError(
            Code.BAD_PARAMETER, "Name the elements to apply, or give --all. 'optics heals list' has them."
        )
    for line in _review(project).apply(elements or []) or ["No heals are in use, so nothing was changed."]:
        _say(line)


@app.command()
def reject(
    elements: Annotated[list[str], typer.Argument(help=_ELEMENT_HELP, show_default=False)],
    project: ProjectOption = Path(),
) -> None:
    """Stop an element's heals for good. Its steps then fail until the app or the locator is put right."""
    for line in _review(project).reject(elements):
        _say(line)
