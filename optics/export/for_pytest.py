"""A suite as a pytest file."""

import json

from optics.export.outline import Invocation, Outline, identifiers
from optics.project.model import Case, Hook

_HEAD = '''\
"""Written by `optics generate`, and written again when a version is approved, unless it has been edited.

Elements, settings, secrets and what healing has learned stay in the project.
"""

from pathlib import Path

import pytest

from optics import Optics


@pytest.fixture(scope="module")
def optics_project() -> Path:
    return Path(__file__).parent / {project}
'''
_RESERVED = ("optics", "optics_project", "optics_session", "request", "suite_hooks", "hooks")
_INDENT = "    "


def as_pytest(outline: Outline, project: str) -> str:
    """`project` is the path of the project from the file's folder."""
    names = dict(identifiers(outline.modules, taken=_RESERVED))
    blocks = [_HEAD.format(project=_text(project)).rstrip()]
    for module, steps in outline.modules.items():
        blocks.append(_function(f"def {names[module]}(optics: Optics) -> None:", module, list(map(_step, steps))))
    if outline.hooks[Hook.SUITE_SETUP] or outline.hooks[Hook.SUITE_TEARDOWN]:
        blocks.append(_hooks(outline, names, Hook.SUITE_SETUP, Hook.SUITE_TEARDOWN))
    if outline.hooks[Hook.SETUP] or outline.hooks[Hook.TEARDOWN]:
        blocks.append(_hooks(outline, names, Hook.SETUP, Hook.TEARDOWN))
    tests = {test.name: test for test in outline.tests}
    for name, function in identifiers(tests, prefix="test_"):
        blocks.append(_function(f"def {function}(optics: Optics) -> None:", name, _rows(outline, tests[name], names)))
    return "\n\n\n".join(blocks) + "\n"


def _hooks(outline: Outline, names: dict[str, str], before: Hook, after: Hook) -> str:
    """Teardowns are registered first, so that they run even when a setup fails."""
    is_suite = before is Hook.SUITE_SETUP
    fixture = "optics_session" if is_suite else "optics"
    body = []
    for place, case in enumerate(outline.hooks[after]):
        rows = _rows(outline, case, names, fixture)
        body += [f"def teardown_{place + 1}() -> None:", *(_INDENT + row for row in rows), ""]
    body += [f"request.addfinalizer(teardown_{place})" for place in range(len(outline.hooks[after]), 0, -1)]
    body += [row for case in outline.hooks[before] for row in _rows(outline, case, names, fixture)]
    decorator = '@pytest.fixture(scope="module", autouse=True)' if is_suite else "@pytest.fixture(autouse=True)"
    signature = f"def {'suite_' * is_suite}hooks({fixture}: Optics, request: pytest.FixtureRequest) -> None:"
    title = ", ".join(case.name for kind in (before, after) for case in outline.hooks[kind])
    return _function(f"{decorator}\n{signature}", title, body)


def _rows(outline: Outline, case: Case, names: dict[str, str], fixture: str = "optics") -> list[str]:
    return [f"{names[row.module]}({fixture}){_comment(outline.masked(row.text))}" for row in case.objectives]


def _step(step: Invocation) -> str:
    arguments = [*map(_text, step.positional), *(f"{name}={_text(value)}" for name, value in step.named.items())]
    return f"optics.{step.keyword.slug}({', '.join(arguments)}){_comment(step.comment)}"


def _function(signature: str, title: str, body: list[str]) -> str:
    docstring = f'""{_text(title, double=True)}""'
    return "\n".join([signature, *((_INDENT + line).rstrip() for line in [docstring, *body])])


def _text(text: str, *, double: bool = False) -> str:
    if not text.isprintable():
        return '"' + "".join(json.dumps(c)[1:-1] if c in '"\\' else repr(c)[1:-1] for c in text) + '"'
    return repr(text) if '"' in text and "'" not in text and not double else json.dumps(text, ensure_ascii=False)


def _comment(text: str) -> str:
    return f"  # {''.join(filter(str.isprintable, text))}" if text else ""
