"""Saving the screen before each step of an open pair, so that the matcher can be scored on it with no browser."""

import json
from typing import Any

from playwright.sync_api import Browser, Locator, Page, sync_playwright

from benchmarks.upgrades.catalog import Entry
from benchmarks.upgrades.model import Test
from benchmarks.upgrades.player import open_browser, play
from benchmarks.upgrades.stage import Stage
from benchmarks.upgrades.steps import Age, Keyword
from benchmarks.upgrades.truth import Truth, truth_of
from optics.drivers.web.tree import page_script

_PURPOSES = {Keyword.ENTER: "type", Keyword.SELECT: "select", Keyword.READ: "read", Keyword.ASSERT_TEXT: "read"}
# The ids of an element, and of the label or the box through which a press does the same.
_IDS_OF = """(element) => {
  const box = element.querySelector('[type=checkbox], [type=radio]');
  const control = element.closest('label')?.control ?? box ?? element;
  const reading = JSON.parse(__optics.call('elements', [element, control, ...control.labels ?? []]));
  return reading.matches.map((row) => reading.rows[row][0]);
}"""
_READ_WITHOUT = """(element) => {
  const control = element.closest('label')?.control;
  let gone = element;
  while (control && !gone.contains(control)) gone = gone.parentElement;
  if (gone.matches('[type=checkbox], [type=radio]')) gone = gone.closest('label') ?? gone;
  const { display } = gone.style;
  gone.style.setProperty('display', 'none', 'important');
  const reading = JSON.parse(__optics.call('everything'));
  gone.style.display = display;
  const found = JSON.parse(__optics.call('elements', [gone]));
  return [reading, found.rows[found.matches[0]][0]];
}"""


def live_readings(entry: Entry) -> dict[str, Any]:
    """The readings and the cases, as `benchmarks/matcher_cases.py` takes them."""
    saved: dict[str, Any] = {"screens": {}, "cases": {}}
    with Stage(entry) as stage:
        truth = truth_of(stage)
        with sync_playwright() as playwright, open_browser(playwright) as browser:
            for age in ("old", "new"):
                stage.show(age)
                for test in stage.pair.tests:
                    _save_test(browser, stage, truth, test, age, saved)
    return {"screens": saved["screens"], "cases": list(saved["cases"].values())}


def _save_test(browser: Browser, stage: Stage, truth: Truth, test: Test, age: Age, saved: dict[str, Any]) -> None:
    def save(number: int, element: Locator, others: list[Locator]) -> None:
        page, name = element.page, f"{test.name} {number}"
        page.evaluate(page_script())
        reading = saved["screens"][f"{age} {name}"] = _call(page, "everything")
        if age == "old":
            found = _copied_element(page, truth.old[test.name].targets[number].locator, reading)
            typed = [step.value for step in test.steps[: number - 1] if step.keyword is Keyword.ENTER]
            purpose = _PURPOSES.get(test.steps[number - 1].keyword, "press")
            case = {"name": name, "old": f"old {name}", "element": found, "purpose": purpose, "new": []}
            saved["cases"][name] = case | {"typed": [text.removesuffix("<enter>") for text in typed]}
            return
        labelled = [key for each in (element, *others) for key in each.first.evaluate(_IDS_OF)]
        tries = saved["cases"][name]["new"]
        tries.append({"screen": f"new {name}", "labelled": labelled, "accepted": []})
        if not others:
            saved["screens"][f"cut {name}"] = _without(*element.evaluate(_READ_WITHOUT))
            tries.append({"screen": f"cut {name}", "labelled": [], "accepted": []})

    play(browser, stage, test, age, {}, save)


def _call(page: Page, *arguments: str) -> dict[str, Any]:
    reading: dict[str, Any] = json.loads(page.evaluate("given => __optics.call(...given)", arguments))
    return reading


def _copied_element(page: Page, locator: str, whole: dict[str, Any]) -> str:
    """The id of the locator's first match, or for a shape in an icon that of the icon."""
    found = _call(page, "css", locator[4:]) if locator.startswith("css=") else _call(page, "xpath", locator)
    known = {row[0] for row in whole["rows"]}
    row = found["rows"][next((at for at in found["matches"] if found["rows"][at][11] & 1), found["matches"][0])]
    while row[0] not in known:
        row = found["rows"][row[1]]
    return str(row[0])


def _without(reading: dict[str, Any], gone: str) -> dict[str, Any]:
    """The reading without one row and its descendants. A row begins with its id and its parent's place."""
    places = {-1: -1}
    rows = []
    for place, row in enumerate(reading["rows"]):
        if row[0] != gone and row[1] in places:
            places[place] = len(rows)
            rows.append([row[0], places[row[1]], *row[2:]])
    return {**reading, "rows": rows}
