"""`optics setup`: list and install the optional parts."""

import json
from dataclasses import asdict, dataclass
from itertools import chain
from typing import Annotated

import typer

from optics.errors import Code, OpticsError
from optics.words import did_you_mean

BROWSER = "playwright"
EVERYTHING = "all"
_PURPOSES = {
    BROWSER: "A browser for web tests",
    "serve": "The HTTP API, for `optics serve`",
    "mcp": "An MCP server for agents, for `optics mcp`",
    "alerts": "Apprise, for the alerts of `optics monitor`",
    "appium": "Appium's client, for Android and iOS",
    "selenium": "Selenium, for any WebDriver browser",
    "robot": "Robot Framework, to run an exported suite",
    "cluster": "Dask, for `optics execute --cluster`",
    "ocr": "RapidOCR, to find text in screenshots",
    "tesseract": "Tesseract, to find text in screenshots (the program itself is installed apart)",
    "images": "OpenCV, to find image templates in screenshots",
    "video": "An ffmpeg for the `video` setting, where the system and Playwright have none",
}


@dataclass
class OptionalPart:
    name: str
    installed: bool
    purpose: str
    requirements: list[str]


def setup(
    more: Annotated[list[str] | None, typer.Argument(metavar="NAME", help="More parts to install.")] = None,
    install: Annotated[
        list[str] | None, typer.Option(metavar="NAME...", help="Install these parts, or `all` of them.")
    ] = None,
    listing: Annotated[bool, typer.Option("--list", help="Show each part, and whether it is installed.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the list as JSON.")] = False,
) -> None:
    """List or install model engines, drivers and a browser."""
    if more and not install:
        raise OpticsError(Code.BAD_PARAMETER, f"To install, run: optics setup --install {' '.join(more)}")
    if install and (listing or as_json):
        raise OpticsError(Code.BAD_PARAMETER, "--install does not go with --list or --json. Run them one by one.")
    if install:
        # Names may be divided by spaces or by commas.
        typed = " ".join(install + (more or []))
        _install(_part_names(typed.replace(",", " ").split()))
    elif as_json:
        typer.echo(json.dumps([asdict(part) for part in _parts()], indent=2))
    else:
        _show(_parts())


def _parts() -> list[OptionalPart]:
    from optics.drivers.playwright.browsers import downloaded_browser, system_browser
    from optics.extras import extra_names, missing_from, requirements_of
    from optics.plugins import built_in_models

    purposes = dict(_PURPOSES)
    for model in built_in_models():
        purposes |= dict.fromkeys(model.extras, f"{model.title}, for AI self-heal")
    has_browser = bool(system_browser() or downloaded_browser())
    parts = [OptionalPart(BROWSER, has_browser, purposes[BROWSER], [])]
    for extra in extra_names():
        requirements = [str(requirement) for requirement in requirements_of(extra)]
        purpose = purposes.get(extra, ", ".join(requirements))
        parts.append(OptionalPart(extra, not missing_from(extra), purpose, requirements))
    return parts


def _show(parts: list[OptionalPart]) -> None:
    width = max(len(part.name) for part in parts)
    for part in parts:
        if part.installed:
            state = typer.style("installed    ", fg="green")
        else:
            state = typer.style("not installed", dim=True)
        typer.echo(f"{part.name:<{width}}  {state}  {part.purpose}")
    if not all(part.installed for part in parts):
        typer.echo("\nInstall with: optics setup --install NAME...")


def _part_names(typed: list[str]) -> list[str]:
    """The parts that the typed names mean, each once. An engine's name stands for its extra, so `gemini` is `llm`."""
    from optics.extras import extra_names
    from optics.plugins import extras_by_engine

    names = [*extra_names(), BROWSER]
    meanings = extras_by_engine() | {name: [name] for name in names} | {EVERYTHING: names}
    parts: list[str] = []
    for name in typed or [""]:
        if name.lower() not in meanings:
            message = f"Unknown part '{name}'.{did_you_mean(name, meanings)} There are: {', '.join(names)}."
            raise OpticsError(Code.UNKNOWN_ENGINE, message)
        parts += meanings[name.lower()]
    return list(dict.fromkeys(parts))


def _install(names: list[str]) -> None:
    from optics.extras import missing_from
    from optics.installing import install_packages

    missing = {name: missing_from(name) for name in names if name != BROWSER}
    all_missing = chain.from_iterable(missing.values())
    requirements = sorted(set(map(str, all_missing)))
    if requirements:
        typer.echo(f"Installing {', '.join(requirements)}")
        install_packages(requirements)
    for name, lacking in missing.items():
        if lacking:
            typer.echo(f"Installed {name}.")
        else:
            typer.echo(f"{name} is already installed.")
    if BROWSER in names:
        _install_browser()


def _install_browser() -> None:
    from optics.drivers.playwright.browsers import system_browser
    from optics.installing import download_browser

    if download_browser():
        typer.echo("Playwright's Chromium is installed.")
    elif browser := system_browser():
        typer.echo(f"Playwright's Chromium could not be downloaded, so Optics will use {browser}.")
    else:
        fix = "Install Chrome, Chromium or Edge instead (on Debian: sudo apt-get install chromium)."
        raise OpticsError(Code.DRIVER_DID_NOT_START, f"Playwright's Chromium could not be downloaded. {fix}")
