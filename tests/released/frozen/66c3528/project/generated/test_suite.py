"""Written by `optics generate`, and written again when a version is approved, unless it has been edited.

Elements, settings, secrets and what healing has learned stay in the project.
"""

from pathlib import Path

import pytest

from optics import Optics


@pytest.fixture(scope="module")
def optics_project() -> Path:
    return Path(__file__).parent / ".."


def browse(optics: Optics) -> None:
    """Browse"""
    optics.press_element("${browse}")
    optics.assert_presence("Catalogue", timeout="5")


def basket(optics: Optics) -> None:
    """Basket"""
    optics.press_element("${basket}")
    optics.assert_presence("Two items", timeout="5")


def do_help(optics: Optics) -> None:
    """Help"""
    optics.press_element("${help}")
    optics.assert_presence("Questions", timeout="5")


def theme(optics: Optics) -> None:
    """Theme"""
    optics.press_element("Appearance")  # Scripted
    optics.press_element("Dark theme")
    optics.assert_presence("Lights out", timeout="5")


def gift(optics: Optics) -> None:
    """Gift"""
    optics.press_element("Gift wrap")
    optics.assert_presence("Wrapped", timeout="5")


def track(optics: Optics) -> None:
    """Track"""
    optics.press_element("Parcels")
    optics.assert_presence("On its way", timeout="5")


def do_setup(optics: Optics) -> None:
    """Setup"""
    optics.read_data("${shop}", "ENV:SHOP_URL")
    optics.launch_app("${shop}")


@pytest.fixture(autouse=True)
def hooks(optics: Optics, request: pytest.FixtureRequest) -> None:
    """Setup"""
    do_setup(optics)


def test_browse(optics: Optics) -> None:
    """Browse"""
    browse(optics)


def test_basket(optics: Optics) -> None:
    """Basket"""
    basket(optics)


def test_help(optics: Optics) -> None:
    """Help"""
    do_help(optics)


def test_theme(optics: Optics) -> None:
    """Theme"""
    theme(optics)


def test_gift(optics: Optics) -> None:
    """Gift"""
    gift(optics)


def test_track(optics: Optics) -> None:
    """Track"""
    track(optics)
