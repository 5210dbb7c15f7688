"""A suite as a Robot Framework file."""

import re
from collections.abc import Iterable
from itertools import count

from optics.export.outline import Invocation, Outline
from optics.keywords.registry import keywords
from optics.project.model import Case, Hook

_GAP = "    "
_NOTE = [
    "Written by ``optics generate``, and written again when a version is approved, unless it has been edited.",
    "An escaped variable is one of the project's, where elements, settings and secrets stay.",
]
_OWN_WORDS = ("IF", "ELSE", "ELSE IF", "END", "FOR", "WHILE", "TRY", "EXCEPT", "FINALLY", "RETURN", "BREAK", "CONTINUE")
_ALSO_BUILT_IN = ("Sleep", "Evaluate")
_RESERVED = (*_OWN_WORDS, "VAR", "GROUP", "AND", "NONE", "Run Keywords")


def as_robot(outline: Outline, project: str) -> str:
    """`project` is the path of the project from the file's folder."""
    hooks = [case for cases in outline.hooks.values() for case in cases]
    taken = {_normal(name) for name in (*_RESERVED, *keywords())}
    modules = {name: _keyword_name(name, taken) for name in outline.modules}
    hook_names = {case.name: _keyword_name(case.name, taken) for case in hooks}
    lines = ["*** Settings ***", f"Documentation{_GAP}{_NOTE[0]}", f"...{_GAP}{_NOTE[1]}"]
    lines.append(f"Library{_GAP}optics.Optics{_GAP}${{CURDIR}}/{_cell(project)}{_GAP}AS{_GAP}Optics")
    for kind, cases in outline.hooks.items():
        if names := [hook_names[case.name] for case in cases]:
            setting = kind.title() if "suite" in kind else f"Test {kind.title()}"
            lines.append(_GAP.join([setting, *(["Run Keywords"] if len(names) > 1 else []), *names]))
    lines += ["", "*** Test Cases ***"]
    for test in outline.tests:
        lines += _block(_test_name(test.name), _rows(outline, test, modules))
    lines.append("*** Keywords ***")
    for case in hooks:
        lines += _block(hook_names[case.name], _rows(outline, case, modules), is_teardown=_is_teardown(case))
    for name, steps in outline.modules.items():
        lines += _block(modules[name], map(_step, steps))
    return "\n".join(lines)


def _is_teardown(case: Case) -> bool:
    return case.hook in (Hook.TEARDOWN, Hook.SUITE_TEARDOWN)


def _block(name: str, body: Iterable[str], *, is_teardown: bool = False) -> list[str]:
    """Robot Framework would go on after a failure in a teardown, and Optics does not."""
    tags = [f"[Tags]{_GAP}robot:recursive-stop-on-failure"] * is_teardown
    return [name, *(_GAP + line for line in [*tags, *body]), ""]


def _rows(outline: Outline, case: Case, modules: dict[str, str]) -> list[str]:
    return [modules[row.module] + _comment(outline.masked(row.text)) for row in case.objectives]


def _step(step: Invocation) -> str:
    cells = [*map(_cell, step.positional), *(f"{name}={_cell(value)}" for name, value in step.named.items())]
    name = "Optics." * (step.keyword.name in _ALSO_BUILT_IN) + step.keyword.name
    return _GAP.join([name, *cells]) + _comment(step.comment)


def _cell(text: str) -> str:
    """Exactly this text, with nothing in it taken for a variable, a name, a comment or a separator."""
    text = re.sub(r"\\|[$@&%](?=\{)|^#|^(?=\.\.\.$)", lambda found: "\\" + found[0], text)
    text = re.sub(r"^(\w+)=", r"\1\\=", text)
    text = "".join(each if each.isprintable() else f"\\U{ord(each):08x}" for each in text)
    return re.sub(r"^ | $|(?<= ) ", r"\\x20", text).replace("\\U0000000a", "\\n") or "${EMPTY}"


def _test_name(name: str) -> str:
    return re.sub(r"^[*|]", lambda found: "\\" + found[0], _cell(name))


def _keyword_name(name: str, taken: set[str]) -> str:
    """Signs have meanings in a keyword's name, and a module must not hide a keyword of the same name."""
    stem = " ".join(re.sub(r"[^\w'(),-]", " ", name).split()) or "Module"
    numbered = (f"{stem} {number}" if number > 1 else stem for number in count(1))
    chosen = next(each for each in numbered if _normal(each) not in taken)
    taken.add(_normal(chosen))
    return chosen


def _normal(name: str) -> str:
    return re.sub(r"[\s_]", "", name).casefold()


def _comment(text: str) -> str:
    return f"{_GAP}# {''.join(filter(str.isprintable, text))}" if text else ""
