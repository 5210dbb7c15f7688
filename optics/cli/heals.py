"""`optics heals`: review what healing has found."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from optics.cli.options import AsJson, ProjectOption, readable_project
from optics.errors import Code, OpticsError

if TYPE_CHECKING:
    from optics.heal.review import HealInUse, Review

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
    from optics.words import plural

    heals = _review(project).heals()
    if as_json:
        typer.echo(json.dumps([listed.as_data() for listed in heals], indent=1))
        return
    if not heals:
        _say("No heals are in use.")
        return
    for listed in heals:
        _show_heal(listed)
    advice = "Keep them with 'optics heals apply --all', or stop one with 'optics heals reject ELEMENT'."
    _say(f"{plural(len(heals), 'heal')}. {advice}")


def _show_heal(listed: "HealInUse") -> None:
    from optics.report.lines import suggested_line
    from optics.words import plural

    heal = listed.heal
    if listed.days > 0:
        age = f"for {plural(listed.days, 'day')}"
    else:
        age = "since today"
    _say(listed.element, bold=True)
    facts = [
        ("From", heal.from_),
        ("To", heal.to),
        ("Was", heal.was),
        ("Now", heal.now),
        *[("First", suggested_line(step)) for step in heal.way],
        ("Evidence", "; ".join(heal.evidence)),
        ("Where", f"{heal.place.page or '/'} at {heal.place.size}"),
        ("In use", f"{age}, by {heal.by}"),
    ]
    for label, fact in facts:
        if fact:
            _say(f"  {label:<10}{fact}")
    typer.echo()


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
    lines = _review(project).apply(elements or [])
    if not lines:
        _say("No heals are in use, so nothing was changed.")
    for line in lines:
        _say(line)


@app.command()
def reject(
    elements: Annotated[list[str], typer.Argument(help=_ELEMENT_HELP, show_default=False)],
    project: ProjectOption = Path(),
) -> None:
    """Stop an element's heals for good. Its steps then fail until the app or the locator is put right."""
    for line in _review(project).reject(elements):
        _say(line)
