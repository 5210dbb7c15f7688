"""Generating a Robot Framework file from a suite."""

import re
from collections.abc import Iterable

from optics.export.outline import Invocation, Outline
from optics.keywords.own import OwnKeyword
from optics.keywords.registry import keywords
from optics.project.model import Case, Hook

_GAP = "    "
_NOTE = [
    "Written by ``optics generate``, and written again when a version is approved, unless it has been edited.",
    "An escaped variable is one of the project's, where elements, settings and secrets stay.",
]
_CONTROL_WORDS = (
    "IF",
    "ELSE",
    "ELSE IF",
    "END",
    "FOR",
    "WHILE",
    "TRY",
    "EXCEPT",
    "FINALLY",
    "RETURN",
    "BREAK",
    "CONTINUE",
)
# Robot Framework has keywords with these names too, so ours need the library's prefix.
_ALSO_BUILT_IN = ("Sleep", "Evaluate", "Get Count")
_RESERVED = (*_CONTROL_WORDS, "VAR", "GROUP", "AND", "NONE", "Run Keywords", "Run Step", "Use Data Row")


def as_robot(outline: Outline, project: str) -> str:
    """Return the file's text. `project` is the path of the project from the file's folder."""
    hooks = outline.hook_cases
    taken = {_normalized(name) for name in (*_RESERVED, *keywords())}
    module_names = {name: _keyword_name(name, taken) for name in outline.modules}
    hook_names = {case.name: _keyword_name(case.name, taken) for case in hooks}

    lines = _settings_section(outline, project, hook_names)
    lines += ["", "*** Test Cases ***"]
    for test in outline.tests:
        body = _module_calls(outline, test, module_names)
        if test.data:
            lines += _row_tests(outline, test, body, hook_names)
        else:
            lines += _block(_test_name(test.name), [*_tags(test), *body])
    lines.append("*** Keywords ***")
    for case in hooks:
        body = _module_calls(outline, case, module_names)
        if _is_teardown(case):
            # Robot Framework would go on after a failure in a teardown, and Optics does not.
            body.insert(0, f"[Tags]{_GAP}robot:recursive-stop-on-failure")
        lines += _block(hook_names[case.name], body)
    for name, steps in outline.modules.items():
        lines += _block(module_names[name], map(_step_line, steps))
    return "\n".join(lines)


def _tags(test: Case) -> list[str]:
    # Robot Framework gives these a meaning, such as to skip the test.
    tags = [f"tag {tag}" if re.match(r"-|robot\s*:|none$", tag, re.IGNORECASE) else tag for tag in test.tags]
    return [_GAP.join(["[Tags]", *map(_cell, tags)])] if tags else []


def _row_tests(outline: Outline, test: Case, body: list[str], hook_names: dict[str, str]) -> list[str]:
    """A test for each row. The row is chosen in its setup, so that the project's setups have its variables too."""
    labels = outline.rows[test.name]
    setups = [cell for case in outline.hooks[Hook.SETUP] for cell in ("AND", hook_names[case.name])]
    lines = []
    for label in labels:
        cells = ["Use Data Row", _cell(test.name), _cell(label), f"rows={len(labels)}"]
        if setups:
            # Run Keywords reads a bare AND as its own.
            cells = ["Run Keywords", *("\\AND" if cell == "AND" else cell for cell in cells), *setups]
        lines += _block(_test_name(f"{test.name} [{label}]"), [*_tags(test), _GAP.join(["[Setup]", *cells]), *body])
    return lines


def _settings_section(outline: Outline, project: str, hook_names: dict[str, str]) -> list[str]:
    library = ["Library", "optics.Optics", f"${{CURDIR}}/{_cell(project)}"]
    has_environments = bool(outline.project.settings.environments)
    if has_environments:
        library.append("env=${OPTICS_ENV}")
    lines = [
        "*** Settings ***",
        f"Documentation{_GAP}{_NOTE[0]}",
        f"...{_GAP}{_NOTE[1]}",
        _GAP.join([*library, "AS", "Optics"]),
    ]
    for kind, cases in outline.hooks.items():
        if not cases:
            continue
        cells = [_setting_name(kind)]
        if len(cases) > 1:
            cells.append("Run Keywords")
        cells += [hook_names[case.name] for case in cases]
        lines.append(_GAP.join(cells))
    if has_environments:
        default = _cell(outline.project.environment) if outline.project.environment else "${None}"
        lines += [
            "",
            "*** Variables ***",
            f"${{OPTICS_ENV}}{_GAP}{default}{_GAP}# Choose one with: robot -v OPTICS_ENV:NAME",
        ]
    return lines


def _setting_name(kind: Hook) -> str:
    if kind in (Hook.SUITE_SETUP, Hook.SUITE_TEARDOWN):
        return kind.title()
    return f"Test {kind.title()}"


def _is_teardown(case: Case) -> bool:
    return case.hook in (Hook.TEARDOWN, Hook.SUITE_TEARDOWN)


def _block(name: str, body: Iterable[str]) -> list[str]:
    indented = [_GAP + line for line in body]
    return [name, *indented, ""]


def _module_calls(outline: Outline, case: Case, module_names: dict[str, str]) -> list[str]:
    return [module_names[objective.module] + _comment(outline.masked(objective.text)) for objective in case.objectives]


def _step_line(step: Invocation) -> str:
    cells = [_cell(value) for value in step.positional]
    cells += [f"{name}={_cell(value)}" for name, value in step.named.items()]
    keyword = step.keyword.name
    if not step.has_method:
        keyword = f"Run Step{_GAP}{keyword}"
    elif keyword in _ALSO_BUILT_IN or isinstance(step.keyword, OwnKeyword):
        keyword = f"Optics.{keyword}"
    return _GAP.join([keyword, *cells]) + _comment(step.comment)


def _cell(text: str) -> str:
    """Escape the text, so that Robot Framework reads it exactly as it is."""
    # A backslash, and what would start a variable, a comment or a continued line.
    text = re.sub(r"\\|[$@&%](?=\{)|^#|^(?=\.\.\.$)", lambda found: "\\" + found[0], text)
    # What would be a named argument.
    text = re.sub(r"^(\w+)=", r"\1\\=", text)
    text = "".join(map(_printable, text))
    # Spaces that would be stripped, or taken for a separator.
    text = re.sub(r"^ | $|(?<= ) ", r"\\x20", text)
    text = text.replace("\\U0000000a", "\\n")
    return text or "${EMPTY}"


def _printable(character: str) -> str:
    if character.isprintable():
        return character
    return f"\\U{ord(character):08x}"


def _test_name(name: str) -> str:
    return re.sub(r"^[*|]", lambda found: "\\" + found[0], _cell(name))


def _keyword_name(name: str, taken: set[str]) -> str:
    """Return an unused keyword name for a module or a hook, and add it to `taken`.

    Most punctuation has a meaning in a keyword's name, and a module must not hide a keyword of the same name.
    """
    words = re.sub(r"[^\w'(),-]", " ", name).split()
    stem = " ".join(words) or "Module"
    chosen = stem
    number = 1
    while _normalized(chosen) in taken:
        number += 1
        chosen = f"{stem} {number}"
    taken.add(_normalized(chosen))
    return chosen


def _normalized(name: str) -> str:
    return re.sub(r"[\s_]", "", name).casefold()


def _comment(text: str) -> str:
    if not text:
        return ""
    return f"{_GAP}# " + "".join(filter(str.isprintable, text))
