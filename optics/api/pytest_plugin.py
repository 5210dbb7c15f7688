"""The `optics` fixture. pytest loads this in every run, so it imports nothing of ours until the fixture is used."""

from collections.abc import Generator, Iterator
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from optics.api.library import Optics

_SESSION = pytest.StashKey["Optics"]()
_PASSED = pytest.StashKey[bool]()
_HEALS = pytest.StashKey[list[str]]()
_BASELINES = pytest.StashKey[list[str]]()
_RECORDINGS = pytest.StashKey[list[str]]()
_configs: list[pytest.Config] = []  # Of the pytest runs in this process, innermost last.


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("optics")
    group.addoption("--optics-var", action="append", default=[], metavar="NAME=VALUE", help="Set a variable.")
    group.addoption("--optics-configuration", metavar="NAME", help="Use one of the project's configurations.")
    group.addoption("--optics-env", metavar="NAME", help="Use one of the project's environments.")
    group.addoption("--optics-headed", action="store_true", help="Show the browser.")
    group.addoption("--optics-update-baselines", action="store_true", help="Write the pictures that are new or differ.")
    parser.addini("optics_project", "The Optics project's folder, from the root directory.", default=".")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "optics_data(project, test): run once for each row of that test's data file")
    _configs.append(config)
    config.add_cleanup(partial(_configs.remove, config))


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if mark := metafunc.definition.get_closest_marker("optics_data"):
        project, test = mark.args
        rows = _session_for(project, metafunc.config, metafunc.module).get_data_rows(test)
        metafunc.parametrize("optics_row", rows, indirect=True)


def register_marks(*names: str) -> None:
    """An exported file calls this before it uses its tags as marks, which pytest would otherwise warn of."""
    for name in names:
        _configs[-1].addinivalue_line("markers", f"{name}: a tag of the Optics project")


@pytest.fixture(scope="module")
def optics_project(pytestconfig: pytest.Config) -> Path:
    """The project's folder. Override it, or set `optics_project` in the ini file."""
    return pytestconfig.rootpath / str(pytestconfig.getini("optics_project"))


@pytest.fixture(scope="module")
def optics_session(optics_project: Path, request: pytest.FixtureRequest) -> "Iterator[Optics]":
    """One browser or device for a file's tests."""
    session = _session_for(optics_project, request.config, request.module)
    yield session
    session.close()


def _session_for(project: Path, config: pytest.Config, module: ModuleType) -> "Optics":
    from optics.api.library import Optics

    option = config.option
    if not all("=" in pair for pair in option.optics_var):
        raise pytest.UsageError("--optics-var takes NAME=VALUE")
    variables = dict(pair.split("=", 1) for pair in option.optics_var)
    return Optics(
        project,
        variables=variables,
        configuration=option.optics_configuration,
        headed=option.optics_headed,
        update_baselines=option.optics_update_baselines,
        env=option.optics_env or getattr(module, "OPTICS_ENV", None),
    )


@pytest.fixture
def optics_row(request: pytest.FixtureRequest) -> str:
    """The label of the row of data that the test runs with."""
    return str(request.param)


@pytest.fixture
def optics(optics_session: "Optics", request: pytest.FixtureRequest) -> "Iterator[Optics]":
    """A method for each keyword. An error screen fails the test, and its heals are kept only if it passes."""
    from optics.api.marks import mark_for
    from optics.report.lines import baseline_line, heal_line

    for tag in optics_session.get_excluded_tags():
        if request.node.get_closest_marker(mark_for(tag)):
            pytest.skip(f"exclude_tags has {tag}")
    request.node.stash[_SESSION] = optics_session
    optics_session.begin_test(request.node.originalname)
    if mark := request.node.get_closest_marker("optics_data"):
        optics_session.use_data_row(mark.args[1], request.getfixturevalue("optics_row"))
    yield optics_session
    heals = (f"{request.node.nodeid}: {heal_line(heal)}" for heal in optics_session.heals)
    request.config.stash.setdefault(_HEALS, []).extend(heals)
    baselines = (f"{request.node.nodeid}: {baseline_line(file)}" for file in optics_session.written_baselines)
    request.config.stash.setdefault(_BASELINES, []).extend(baselines)
    try:
        optics_session.end_test(request.node.stash.get(_PASSED, False))
    finally:
        recordings = (f"{request.node.nodeid}: {path}" for path in optics_session.recordings)
        request.config.stash.setdefault(_RECORDINGS, []).extend(recordings)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    yield
    if _SESSION in item.stash:
        item.stash[_SESSION].finish_checks()
        item.stash[_PASSED] = True


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter, config: pytest.Config) -> None:
    sections = {"healed by Optics": _HEALS, "baselines written by Optics": _BASELINES, "traces and videos": _RECORDINGS}
    for title, key in sections.items():
        if lines := config.stash.get(key, []):
            terminalreporter.section(title, yellow=True)
            for line in lines:
                terminalreporter.write_line(line)
