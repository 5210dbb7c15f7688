"""What the oracles find: each step's locators, which steps the upgrade breaks, and the right writes."""

import random
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright
from pydantic import BaseModel

from benchmarks.upgrades.cache import cached, digest
from benchmarks.upgrades.catalog import ROOT
from benchmarks.upgrades.model import Defect, Test, UnsoundError
from benchmarks.upgrades.player import Play, open_browser, play
from benchmarks.upgrades.stage import Stage
from benchmarks.upgrades.steps import Age

_SOURCES = [ROOT / name for name in ("browser", "player.py", "truth.py", "writes.py", "store.py")]
# How often a tester takes Copy selector, Copy XPath and Copy full XPath.
_WEIGHTS = (6, 3, 1)


class Target(BaseModel):
    """A step's element in one release."""

    locator: str
    html: str
    addresses: list[str]
    is_broken: bool  # The old release's locator does not lead to it.


class Run(BaseModel):
    targets: dict[int, Target]
    writes: list[str]


class Truth(BaseModel):
    old: dict[str, Run]
    new: dict[str, Run]
    # For each defect, the locators of the steps before it. A missing row moves the ones below.
    defects: list[Run]


def truth_of(stage: Stage) -> Truth:
    def fill(folder: Path) -> None:
        with sync_playwright() as playwright, open_browser(playwright) as browser:
            (folder / "truth.json").write_text(_find(browser, stage).model_dump_json(indent=1))

    entry = stage.entry
    folder = cached(f"truth/{entry.half}/{entry.name}", digest([entry.folder, *_SOURCES]), fill)
    return Truth.model_validate_json((folder / "truth.json").read_text())


def _find(browser: Browser, stage: Stage) -> Truth:
    stage.show("old")
    old = {test.name: _healthy_run(browser, stage, test, "old", None) for test in stage.pair.tests}
    stage.show("new")
    new = {test.name: _healthy_run(browser, stage, test, "new", old[test.name]) for test in stage.pair.tests}
    defects = [_defective_run(browser, stage, defect, new[defect.test]) for defect in stage.pair.defects]
    return Truth(old=old, new=new, defects=defects)


def _healthy_run(browser: Browser, stage: Stage, test: Test, age: Age, old: Run | None) -> Run:
    """The second play is the fresh load that a copied locator must survive."""
    first = _passed(play(browser, stage, test, age, {}), test, age)
    copies = {number: _in_order(seen.copies, test, number) for number, seen in first.sightings.items()}
    earlier = {number: [old.targets[number].locator] if old else [] for number in copies}
    tried = {number: copies[number] + earlier[number] for number in copies}
    second = _passed(play(browser, stage, test, age, tried), test, age)
    if unsteady := set(first.writes) ^ set(second.writes):
        raise UnsoundError(f"{test.name}, {age}: two plays differ in these writes, so set `write_key`: {unsteady}")
    targets = {}
    for number, seen in second.sightings.items():
        lasting = [locator for locator in copies[number] if locator in seen.reaching]
        if not lasting:
            raise UnsoundError(f"{test.name}, {age}, step {number}: none survives a fresh load: {copies[number]}")
        targets[number] = Target(
            locator=lasting[0],
            html=seen.html,
            addresses=sorted({*first.sightings[number].addresses, *seen.addresses}),
            is_broken=any(locator not in seen.reaching for locator in earlier[number]),
        )
    return Run(targets=targets, writes=second.writes)


def _defective_run(browser: Browser, stage: Stage, defect: Defect, healthy: Run) -> Run:
    stage.show("new", defect)
    tried = {number: [target.locator] for number, target in healthy.targets.items()}
    played = play(browser, stage, stage.pair.test(defect.test), "new", tried)
    if played.failed_at is None or played.failed_at < defect.step:
        outcome = f"fails at step {played.failed_at}: {played.error}" if played.failed_at else "passes"
        raise UnsoundError(f"{defect.test}: with '{defect.kind}' at step {defect.step} the oracle {outcome}")
    targets = {
        number: Target(locator=(seen.reaching or seen.copies)[0], html=seen.html, addresses=[], is_broken=False)
        for number, seen in played.sightings.items()
        if number < defect.step
    }
    return Run(targets=targets, writes=played.writes)


def _passed(played: Play, test: Test, age: Age) -> Play:
    if played.failed_at:
        raise UnsoundError(f"{test.name}, {age}, step {played.failed_at}: the oracle failed. {played.error}")
    return played


def _in_order(copies: list[str], test: Test, number: int) -> list[str]:
    """The kind that the tester takes for this step, and then those to fall back on."""
    [first] = random.Random(f"{test.name} {number}").choices(range(len(_WEIGHTS)), _WEIGHTS)
    kinds, last_resorts = copies[: len(_WEIGHTS)], copies[len(_WEIGHTS) :]
    return kinds[first:] + kinds[:first] + last_resorts
