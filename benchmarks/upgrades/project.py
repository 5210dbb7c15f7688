"""Writing a pair's tests as an Optics project."""

import csv
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import yaml

from benchmarks.upgrades.model import Test
from benchmarks.upgrades.proxy import OWN_PATH
from benchmarks.upgrades.stage import Stage
from benchmarks.upgrades.steps import Keyword, Step
from benchmarks.upgrades.truth import Truth

# For each test, the steps that a person has given another locator.
Edits = Mapping[str, Mapping[int, str]]

_WAIT_SECONDS = 3
_CHECK_SECONDS = "5"
# Each module begins by resetting the data, opening the app and waiting for its landmark.
OPENING_ROWS = 3


def write_project(folder: Path, stage: Stage, truth: Truth, edits: Edits) -> None:
    modules: list[list[str]] = []
    elements: list[list[str]] = []
    for index, test in enumerate(stage.pair.tests):
        edited = edits.get(test.name, {})
        rows = [
            ["Invoke API", f"bench.begin_{index}"],
            ["Launch App", stage.address + test.path],
            ["Assert Presence", stage.pair.landmark, "60"],
        ]
        for number, step in enumerate(test.steps, 1):
            # The name says nothing about the element. An edited one gets another, so it has no memory.
            name = f"e{index + 1}_{number}{'b' if number in edited else ''}"
            rows += _rows(step, f"${{{name}}}")
            if target := truth.old[test.name].targets.get(number):
                elements.append([name, edited.get(number, target.locator)])
        modules += [[test.name, *row] for row in rows]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.yaml").write_text(yaml.safe_dump(_config(stage)))
    _write(folder / "tests.csv", "test_case,test_step", [[test.name, test.name] for test in stage.pair.tests])
    _write(folder / "modules.csv", "module_name,module_step,param_1,param_2,param_3", modules)
    _write(folder / "elements.csv", "Element_Name,Element_ID", elements)


def row_owners(test: Test) -> Iterator[int]:
    """The number of the step that each row after the opening ones belongs to."""
    for number, step in enumerate(test.steps, 1):
        yield from [number] * len(_rows(step, ""))


def _rows(step: Step, element: str) -> list[list[str]]:
    match step.keyword:
        case Keyword.READ:
            return [[step.keyword, element, "store_as=value"], ["Assert Equality", "${value}", step.value]]
        case Keyword.ENTER:
            return [[step.keyword, element, step.value]]
        case Keyword.SELECT | Keyword.ASSERT_TEXT:
            return [[step.keyword, element, step.value, _CHECK_SECONDS]]
        case Keyword.SEE | Keyword.GONE:
            return [[step.keyword, f"text={step.value}", _CHECK_SECONDS]]
        case _:
            return [[step.keyword, element]]


def _config(stage: Stage) -> dict[str, object]:
    calls = {
        f"begin_{index}": {"endpoint": f"{OWN_PATH}begin?test={index}", "request": {"timeout": 200}}
        for index in range(len(stage.pair.tests))
    }
    capabilities = {"element_timeout_ms": _WAIT_SECONDS * 1000}
    return {
        "driver_sources": [{"playwright": {"enabled": True, "capabilities": capabilities}}],
        "isolation": "test",
        "ignore_requests": [f"*{OWN_PATH}*"],
        "json_log": True,
        "api": {"collections": {"bench": {"base_url": stage.address, "apis": calls}}},
    }


def _write(path: Path, header: str, rows: Iterable[Sequence[str]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(header.split(","))
        writer.writerows([cell.replace("\\", "\\\\") for cell in row] for row in rows)
