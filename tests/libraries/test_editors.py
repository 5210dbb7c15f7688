"""Monaco and Quill take text, by their captions."""

import json

import pytest
from rig.libraries import page_of
from rig.scenes import Scene
from rig.webdriver import SELENIUM_ENV

CODE = 'def greet(name):\n    if name:\n        print("Hi", [name])\nfor'


@pytest.fixture(scope="module", params=["playwright", "selenium"])
def played(request, stage, tmp_path_factory):
    page = page_of("editors", stage.site, tmp_path_factory.mktemp("editors"))
    browser = {"browserName": "firefox"} if request.param == "selenium" else {}
    stage.project.env |= SELENIUM_ENV
    stage.project.configure(driver_sources=[{request.param: {"capabilities": browser}}])
    entries = [
        ["Enter Text", "Script", CODE],
        "Enter Text | Query | select (1",
        "Enter Text | Description | New words\\nand more",
        "Assert Text | Query | select (1",
        "Assert Text | Description | New words and more",
        "Press Element | Save",
        "Clear Element Text | Script",
        "Press Element | Save",
    ]
    scenes = {
        "take text": Scene(page, entries),
        "read-only": Scene(page, ["Enter Text | Licence | GPL"], fails="did not take the text"),
    }
    return stage.play(scenes)


@pytest.mark.scenes("take text")
def test_they_hold_exactly_what_was_entered(played):
    played["take text"].verify()
    saved = [
        json.loads(event.removeprefix("saved ")) for event in played["take text"].events if event.startswith("saved")
    ]
    assert saved == [[script, "select (1", "New words\nand more"] for script in (CODE, "")]


@pytest.mark.scenes("read-only")
def test_one_that_is_read_only_fails_the_step(played):
    played["read-only"].verify()
