"""What is fuzzed. A target takes any bytes, and may raise nothing but the errors that users are meant to see."""

import contextlib
import tempfile
from pathlib import Path

from optics.drivers.keys import parse_key, split_keys
from optics.drivers.mobile.android import AndroidTree
from optics.drivers.mobile.ios import IosTree
from optics.errors import OpticsError
from optics.heal.store import MemoryStore
from optics.keywords.data_files import read_query
from optics.keywords.expression import parse_expression
from optics.keywords.registry import keywords
from optics.lint.engines import engine_problems
from optics.lint.suite import check_suite
from optics.llm.replies import BadReply, object_in
from optics.locator import parse_locator, text_locator
from optics.project.data_tables import open_data
from optics.project.encoding import Decoder
from optics.project.load import load_project
from optics.project.steps import join_step, split_step
from optics.secrets import Secrets
from optics.variables import Variables

_SUITE = b"Test Cases:\n  - T: [M]\nModules:\n  - M: [Sleep 1]\n"


@contextlib.contextmanager
def _folder(files):
    with tempfile.TemporaryDirectory() as folder:
        for name, data in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(data)
        yield Path(folder)


def _dry_run(files):
    with _folder({"config.yaml": b"driver_sources: [playwright]", **files}) as folder:
        project = load_project(folder, keywords())
        engine_problems(project.settings)
        check_suite(project, list(project.cases.values()), {})


def csv_suite(data):
    _dry_run({"a.csv": data, "tests.csv": b"test_case,test_step\nT,M\n"})


def yaml_suite(data):
    _dry_run({"a.yaml": data})


def config(data):
    _dry_run({"config.yaml": data, "a.yaml": _SUITE})


def data_file(data):
    for name in ("a.csv", "a.json"):
        with _folder({name: data}) as folder, contextlib.suppress(OpticsError):
            table = open_data(folder / name, name, Decoder())
            assert all(len(row.cells) == len(table.columns) for row in table.rows())


def memory(data):
    with _folder({".optics/memory/a.json": data}) as folder:
        MemoryStore(folder, lambda _: None).records()


def step(data):
    try:
        keyword, cells = split_step(data.decode(errors="replace"), keywords())
    except OpticsError:
        return
    assert split_step(join_step("Enter Text", cells), keywords()) == ("Enter Text", cells), keyword


def cell(data):
    text, variables = data.decode(errors="replace"), Variables({}, Secrets(), {"a": "2", "b": "text"})
    for parse in (parse_locator, text_locator, parse_key, split_keys, lambda cell: read_query(cell, variables)):
        with contextlib.suppress(OpticsError):
            parse(text)


def expression(data):
    with contextlib.suppress(OpticsError):
        parsed = parse_expression(data.decode(errors="replace"))
        parsed.bound(Variables({}, Secrets(), {"a": "2", "b": "text"}))(dict.fromkeys(parsed.names, "7"))


def reply(data):
    with contextlib.suppress(BadReply):
        assert isinstance(object_in(data.decode(errors="replace")), dict)


def phone_source(data):
    for tree in (AndroidTree, IosTree):
        with contextlib.suppress(OpticsError):
            tree(data.decode(errors="replace"))


TARGETS = [csv_suite, yaml_suite, config, data_file, memory, step, cell, expression, reply, phone_source]
