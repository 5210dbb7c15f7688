"""`python -m optics.api.signatures` prints methods.py, so that editors and type checkers see every keyword."""

import inspect
import textwrap

from optics.keywords.declaration import Keyword, Parameter
from optics.keywords.registry import keywords

_HEAD = '''\
# Generated from the keywords' signatures: python -m optics.api.signatures > optics/api/methods.py
# mypy: disable-error-code="no-any-return"
# fmt: off
"""A method for each keyword. None leaves a parameter at its default, and `${name}` is a variable."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any

Values = str | Sequence[str]  # Several are fallbacks for each other.
Text = str | int | float
Number = int | float | str


class KeywordMethods(ABC):
    @abstractmethod
    def _call(self, keyword: str, arguments: dict[str, Any]) -> Any: ...
'''
_TYPES = {"element": "Values", "elements": "Values", "address": "Values", "file": "str | Path"}
_TYPES |= {"true | false": "bool | str", "text": "Text", "key": "Text"}
_TYPES |= dict.fromkeys(("seconds", "percent", "pixels", "integer"), "Number")
_WIDTH = 120


def methods_module() -> str:
    return "\n".join([_HEAD, *map(_method, keywords().values())])


def _method(keyword: Keyword) -> str:
    parameters = [_parameter(each) for each in keyword.parameters]
    parameters += [] if any(each.repeats for each in keyword.parameters) else ["*"]
    parameters += [*(f"{alias}: Number | None = None" for alias in keyword.aliases), "store_as: str | None = None"]
    result = inspect.signature(keyword.function).return_annotation
    returns = result.__name__ if isinstance(result, type) else str(result).replace("typing.", "")
    # Lines break only between parameters.
    joined = ", ".join(each.replace(" ", "\0") for each in ["self", *parameters])
    signature = _wrapped(f"def\0{keyword.slug}({joined})\0->\0{returns}:", " " * 4, " " * 12).replace("\0", " ")
    summary = _wrapped(f'"""{keyword.summary}"""', " " * 8, " " * 8)
    return f'{signature}\n{summary}\n        {"return " * (returns != "None")}self._call("{keyword.slug}", locals())\n'


def _parameter(parameter: Parameter) -> str:
    kind = _TYPES.get(parameter.type.label, "str")
    if parameter.repeats:
        return f"*{parameter.name}: {kind}"
    return f"{parameter.name}: {kind}" + " | None = None" * (parameter.default is not None)


def _wrapped(text: str, first: str, rest: str) -> str:
    return textwrap.fill(text, _WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False)


if __name__ == "__main__":
    print(methods_module(), end="")
