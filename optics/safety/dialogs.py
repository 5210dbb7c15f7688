"""Guarding the browser's dialogs while a model's action is taken, and for as long as it may still open one."""

from collections.abc import Iterator
from contextlib import contextmanager

from optics.drivers.dialogs import DialogGuard
from optics.drivers.protocol import Driver
from optics.safety.guards import Guards
from optics.screen import Node


@contextmanager
def guarding_dialogs(driver: Driver, guards: Guards) -> Iterator[DialogGuard]:
    """A harmless control may ask `Delete everything?`, and its step would accept that in every later run."""

    def objection_to(kind: str, message: str) -> str:
        objection = guards.against_risk(Node(role=f"the {kind} dialog", name=message))
        return objection and f"{objection}, so it was dismissed"

    guard = driver.dialog_guard = DialogGuard(objection_to)
    try:
        yield guard
    finally:
        guard.is_acting = False


@contextmanager
def dismissing_dialogs(driver: Driver) -> Iterator[None]:
    """For a step on the way, whose questions nobody has read."""
    driver.dialog_guard = DialogGuard(lambda kind, message: "nobody has read it")
    try:
        yield
    finally:
        driver.dialog_guard = None
