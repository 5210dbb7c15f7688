"""`optics heals`: review what healing has found."""

import json
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from optics.cli.options import AsJson, ProjectOption, readable_project
from optics.errors import Code, OpticsError

if TYPE_CHECKING:
    from optics.heal.review import ListedHeal, Review

app = typer.Typer(help="List, apply or reject the heals and proposals that runs have made.", no_args_is_help=True)
_ELEMENT_HELP = "A heal's id, an element's name, or a locator that is written straight into a step."


def _review(folder: Path) -> "Review":
    from optics.heal.review import Review

    return Review(readable_project(folder), lambda warning: typer.echo(f"Warning: {warning}", err=True))


def _say(text: str, **style: bool) -> None:
    from optics.report.lines import printable

    typer.echo(typer.style(printable(text), bold=style.get("bold"), dim=style.get("dim")))


@app.command("list")
def list_heals(project: ProjectOption = Path(), as_json: AsJson = False) -> None:
    """Show each heal, proposal and stopped trial, with its evidence and its age."""
    heals = _review(project).heals()
    if as_json:
        typer.echo(json.dumps([listed.as_data() for listed in heals], indent=1))
    elif heals:
        show_heals(heals)
    else:
        _say("No heals are in use.")


def show_heals(heals: "list[ListedHeal]", project_option: str = "") -> None:
    """Show each with its evidence, and then the commands that put them to use."""
    from optics.words import plural

    for listed in heals:
        _show_heal(listed)
    confirmed = [listed for listed in heals if listed.is_confirmed]
    stopped = [listed for listed in heals if listed.heal.stopped]
    in_doubt = {listed.element for listed in stopped}
    waiting = [listed for listed in heals if not listed.is_confirmed and listed.element not in in_doubt]
    if confirmed:
        advice = "Keep them with 'optics heals apply --all', or stop one with 'optics heals reject ELEMENT'."
        _say(f"{plural(len(confirmed), 'heal')}. {advice}")
    if waiting:
        names = [listed.element if listed.subject.named else listed.id for listed in (*confirmed, *waiting)]
        _say(f"No test has confirmed {len(waiting)} of these. If they are right, apply them and the rest with:")
        _say(f"  optics heals apply {shlex.join(dict.fromkeys(names))}{project_option}")
    for listed in stopped:
        _say(f"If '{listed.element}' should now send {listed.heal.stopped}:")
        _say(f"  optics heals apply {listed.id}{project_option}")


def _state_of(listed: "ListedHeal", age: str) -> tuple[str, str]:
    heal = listed.heal
    if listed.is_confirmed:
        return "In use", f"{age}, by {heal.by}"
    if heal.stopped:
        return "Stopped", f"it tried to send {heal.stopped}, which the step never sent"
    if listed.subject.for_checks:
        return "Proposed", "for a check, which fails until you apply this"
    return "Waiting", "its test held only on a proposal"


def _show_heal(listed: "ListedHeal") -> None:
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
        _state_of(listed, age),
        ("Id", listed.id),
    ]
    for label, fact in facts:
        if fact:
            _say(f"  {label:<10}{fact}")
    typer.echo()


@app.command()
def apply(
    elements: Annotated[list[str] | None, typer.Argument(help=_ELEMENT_HELP, show_default=False)] = None,
    every: Annotated[bool, typer.Option("--all", help="Apply every heal that a passing test has confirmed.")] = False,
    project: ProjectOption = Path(),
) -> None:
    """Write healed locators into the project's own files. They go ahead of the old values."""
    if bool(elements) == every:
        raise OpticsError(
            Code.BAD_PARAMETER, "Name the elements to apply, or give --all. 'optics heals list' has them."
        )
    review = _review(project)
    waiting = [listed for listed in review.heals() if every and not listed.is_confirmed]
    lines = review.apply(elements or [])
    if not lines:
        _say("No heals are in use, so nothing was changed.")
    for line in lines:
        _say(line)
    if waiting:
        _say(f"{len(waiting)} that no test has confirmed must be named. 'optics heals list' shows them.")


@app.command()
def reject(
    elements: Annotated[list[str], typer.Argument(help=_ELEMENT_HELP, show_default=False)],
    project: ProjectOption = Path(),
) -> None:
    """Stop an element's heals for good. Its steps then fail until the app or the locator is put right."""
    for line in _review(project).reject(elements):
        _say(line)
