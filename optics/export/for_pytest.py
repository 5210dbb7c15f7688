"""Generating a pytest file from a suite."""

import json

from optics.api.marks import mark_for
from optics.export.outline import Invocation, Outline, identifiers
from optics.project.model import Case, Hook

_HEAD = '''\
"""Written by `optics generate`, and written again when a version is approved, unless it has been edited.

Elements, settings, secrets and what healing has learned stay in the project.
"""

from pathlib import Path

import pytest

from optics import Optics
{marks}
PROJECT = Path(__file__).parent / {project}
{environment}

@pytest.fixture(scope="module")
def optics_project() -> Path:
    return PROJECT
'''
_RESERVED = (
    "optics",
    "optics_project",
    "optics_session",
    "optics_row",
    "register_marks",
    "request",
    "suite_hooks",
    "hooks",
)
_INDENT = "    "


def as_pytest(outline: Outline, project: str) -> str:
    """Return the file's text. `project` is the path of the project from the file's folder."""
    functions = dict(identifiers(outline.modules, taken=_RESERVED))
    head = _HEAD.format(
        project=_string_literal(project), marks=_registration(outline), environment=_environment_line(outline)
    )
    blocks = [head.rstrip()]
    for module, steps in outline.modules.items():
        body = [_step_line(step) for step in steps]
        blocks.append(_function(f"def {functions[module]}(optics: Optics) -> None:", module, body))
    if outline.hooks[Hook.SUITE_SETUP] or outline.hooks[Hook.SUITE_TEARDOWN]:
        blocks.append(_hooks_fixture(outline, functions, Hook.SUITE_SETUP, Hook.SUITE_TEARDOWN))
    if outline.hooks[Hook.SETUP] or outline.hooks[Hook.TEARDOWN]:
        blocks.append(_hooks_fixture(outline, functions, Hook.SETUP, Hook.TEARDOWN))
    tests = {test.name: test for test in outline.tests}
    for name, function in identifiers(tests, prefix="test_"):
        body = _module_calls(outline, tests[name], functions)
        blocks.append(_function(_test_signature(tests[name], function), name, body))
    return "\n\n\n".join(blocks) + "\n"


def _registration(outline: Outline) -> str:
    marks = sorted({mark_for(tag) for test in outline.tests for tag in test.tags})
    if not marks:
        return ""
    names = ", ".join(map(_string_literal, marks))
    return f"from optics.api.pytest_plugin import register_marks\n\nregister_marks({names})"


def _environment_line(outline: Outline) -> str:
    if not outline.project.environment:
        return ""
    name = _string_literal(outline.project.environment)
    return f"OPTICS_ENV = {name}  # Choose another with: pytest --optics-env NAME\n"


def _test_signature(test: Case, function: str) -> str:
    lines = [f"@pytest.mark.{mark_for(tag)}" for tag in test.tags]
    parameters = "optics: Optics"
    if test.data:
        lines.append(f"@pytest.mark.optics_data(PROJECT, {_string_literal(test.name)})")
        parameters += ", optics_row: str"
    return "\n".join([*lines, f"def {function}({parameters}) -> None:"])


def _hooks_fixture(outline: Outline, functions: dict[str, str], setup: Hook, teardown: Hook) -> str:
    """Return an autouse fixture that runs the setups and teardowns, of the suite or of each test."""
    if setup is Hook.SUITE_SETUP:
        decorator = '@pytest.fixture(scope="module", autouse=True)'
        name = "suite_hooks"
        fixture = "optics_session"
    else:
        decorator = "@pytest.fixture(autouse=True)"
        name = "hooks"
        fixture = "optics"
    setups = outline.hooks[setup]
    teardowns = outline.hooks[teardown]

    body = []
    for number, case in enumerate(teardowns, 1):
        body.append(f"def teardown_{number}() -> None:")
        body += [_INDENT + line for line in _module_calls(outline, case, functions, fixture)]
        body.append("")
    # Teardowns are registered before the setups run, so that they run even when a setup fails.
    for number in range(len(teardowns), 0, -1):
        body.append(f"request.addfinalizer(teardown_{number})")
    for case in setups:
        body += _module_calls(outline, case, functions, fixture)

    signature = f"def {name}({fixture}: Optics, request: pytest.FixtureRequest) -> None:"
    title = ", ".join(case.name for case in [*setups, *teardowns])
    return _function(f"{decorator}\n{signature}", title, body)


def _module_calls(outline: Outline, case: Case, functions: dict[str, str], fixture: str = "optics") -> list[str]:
    lines = []
    for objective in case.objectives:
        comment = _comment(outline.masked(objective.text))
        lines.append(f"{functions[objective.module]}({fixture}){comment}")
    return lines


def _step_line(step: Invocation) -> str:
    arguments = [_string_literal(value) for value in step.positional]
    arguments += [f"{name}={_string_literal(value)}" for name, value in step.named.items()]
    method = step.keyword.slug
    if not step.has_method:
        method = "run_step"
        arguments.insert(0, _string_literal(step.keyword.name))
    return f"optics.{method}({', '.join(arguments)}){_comment(step.comment)}"


def _function(signature: str, title: str, body: list[str]) -> str:
    docstring = f'""{_string_literal(title, double_quotes=True)}""'
    indented = [(_INDENT + line).rstrip() for line in [docstring, *body]]
    return "\n".join([signature, *indented])


def _string_literal(text: str, *, double_quotes: bool = False) -> str:
    """Return the text as Python source. It gets single quotes only where they save escaping double ones."""
    if not text.isprintable():
        return '"' + "".join(map(_escaped, text)) + '"'
    if '"' in text and "'" not in text and not double_quotes:
        return repr(text)
    return json.dumps(text, ensure_ascii=False)


def _escaped(character: str) -> str:
    if character in '"\\':
        return "\\" + character
    return repr(character)[1:-1]


def _comment(text: str) -> str:
    if not text:
        return ""
    return "  # " + "".join(filter(str.isprintable, text))
