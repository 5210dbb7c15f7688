import psutil
import pytest
from playwright.sync_api import sync_playwright

from optics.drivers.playwright.browsers import downloaded_browser, system_browser
from optics.drivers.playwright.launching import LEAN_ARGUMENTS

pytestmark = pytest.mark.slow


def disabled_by(arguments):
    lists = [each.partition("=")[2] for each in arguments if each.startswith("--disable-features=")]
    return set(lists[0].split(","))


def test_our_list_of_features_keeps_all_of_playwrights():
    executable = downloaded_browser() or system_browser()
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=executable):
        commands = (" ".join(child.cmdline()).split() for child in psutil.Process().children(recursive=True))
        theirs = disabled_by(next(command for command in commands if "--remote-debugging-pipe" in command))
    assert theirs - disabled_by(LEAN_ARGUMENTS) == set()
