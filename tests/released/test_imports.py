"""The import paths that a release's manual and plug-in example use, which other people's programs now hold."""

from importlib.metadata import entry_points
from pkgutil import resolve_name

import pytest

PUBLISHED = {
    "optics": "Optics OpticsError StepFailed",
    "optics.drivers.protocol": "Driver NotDelivered",
    "optics.errors": "Code OpticsError",
    "optics.findings": "Finding Health",
    "optics.llm.engine": "CallFailed Fault Key ModelEngine Prompt Reply",
    "optics.screen": "Box Node Point Screen",
    "optics.vision.detectors": "ImageDetector TextDetector Word",
}
REQUIRED_OF_A_DRIVER = "start stop launch close_app screen screenshot press_at type_text press_key"


@pytest.mark.parametrize("path", [f"{module}:{name}" for module, names in PUBLISHED.items() for name in names.split()])
def test_a_published_class_is_where_it_was(path):
    assert isinstance(resolve_name(path), type)


def test_a_driver_need_define_no_more_than_it_had_to():
    assert resolve_name("optics.drivers.protocol:Driver").__abstractmethods__ <= set(REQUIRED_OF_A_DRIVER.split())


@pytest.mark.parametrize("group", ["drivers", "text_detectors", "image_detectors", "models"])
def test_a_plug_in_group_keeps_its_name(group):
    assert entry_points(group=f"optics.{group}")
