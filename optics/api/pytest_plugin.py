"""The `optics` fixture. pytest loads this in every run, so it imports nothing of ours until the fixture is used."""

from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from optics.api.library import Optics

_SESSION = pytest.StashKey["Optics"]()
_PASSED = pytest.StashKey[bool]()
_HEALS = pytest.StashKey[list[str]]()
_BASELINES = pytest.StashKey[list[str]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("optics")
    group.addoption("--optics-var", action="append", default=[], metavar="NAME=VALUE", help="Set a variable.")
    group.addoption("--optics-configuration", metavar="NAME", help="Use one of the project's configurations.")
    group.addoption("--optics-headed", action="store_true", help="Show the browser.")
    group.addoption("--optics-update-baselines", action="store_true", help="Write the pictures that are new or differ.")
    parser.addini("optics_project", "The Optics project's folder, from the root directory.", default=".")


@pytest.fixture(scope="module")
def optics_project(pytestconfig: pytest.Config) -> Path:
    """The project's folder. Override it, or set `optics_project` in the ini file."""
    return pytestconfig.rootpath / str(pytestconfig.getini("optics_project"))


@pytest.fixture(scope="module")
def optics_session(optics_project: Path, pytestconfig: pytest.Config) -> "Iterator[Optics]":
    """One browser or device for a file's tests."""
    from optics.api.library import Optics

    option = pytestconfig.option
    if not all("=" in pair for pair in option.optics_var):
        raise pytest.UsageError("--optics-var takes NAME=VALUE")
    variables = dict(pair.split("=", 1) for pair in option.optics_var)
    session = Optics(
        optics_project,
        variables=variables,
        configuration=option.optics_configuration,
        headed=option.optics_headed,
        update_baselines=option.optics_update_baselines,
    )
    yield session
    session.close()


@pytest.fixture
def optics(optics_session: "Optics", request: pytest.FixtureRequest) -> "Iterator[Optics]":
    """A method for each keyword. An error screen fails the test, and its heals are kept only if it passes."""
    from optics.report.lines import baseline_line, heal_line

    request.node.stash[_SESSION] = optics_session
    optics_session.begin_test()
    yield optics_session
    heals = (f"{request.node.nodeid}: {heal_line(heal)}" for heal in optics_session.heals)
    request.config.stash.setdefault(_HEALS, []).extend(heals)
    baselines = (f"{request.node.nodeid}: {baseline_line(file)}" for file in optics_session.written_baselines)
    request.config.stash.setdefault(_BASELINES, []).extend(baselines)
    optics_session.end_test(request.node.stash.get(_PASSED, False))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    yield
    if _SESSION in item.stash:
        item.stash[_SESSION].assert_no_error_screen()
        item.stash[_PASSED] = True


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter, config: pytest.Config) -> None:
    for title, key in (("healed by Optics", _HEALS), ("baselines written by Optics", _BASELINES)):
        if lines := config.stash.get(key, []):
            terminalreporter.section(title, yellow=True)
            for line in lines:
                terminalreporter.write_line(line)
