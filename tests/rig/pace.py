"""A pytest plugin that says which tests are quick, and which files took longest.

A test is slow when it is marked `slow`, or when one of its fixtures asks for `slow`, as `site` and `stage` do.
Every other test gets the marker `quick`. Marking a slow test `quick` by hand puts it in the smoke of `make check`.
"""

from collections import Counter

import pytest


@pytest.fixture(scope="session")
def slow():
    """For a fixture that stands for a browser or a server's start, since a fixture cannot be marked."""


def pytest_addoption(parser):
    parser.addoption("--slowest-files", type=int, default=0, metavar="N", help="show the N files that took longest")


def pytest_itemcollected(item):
    is_slow = item.get_closest_marker("slow") or "slow" in item.fixturenames
    if not is_slow:
        item.add_marker(pytest.mark.quick)


def pytest_terminal_summary(terminalreporter, config):
    if not (count := config.getoption("slowest_files")):
        return
    seconds = Counter()
    for reports in terminalreporter.stats.values():
        for report in reports:
            # Setups count too: that is where a batch of scenes is played.
            if isinstance(report, pytest.TestReport):
                seconds[report.fspath] += report.duration
    terminalreporter.section(f"slowest files, of {seconds.total():.0f} s on all workers")
    for file, spent in seconds.most_common(count):
        terminalreporter.line(f"{spent:5.0f} s  {file}")
