"""`python -m optics.api.signatures` prints methods.py, so that editors and type checkers see every keyword."""

import inspect
import textwrap

from optics.keywords.declaration import Keyword, Parameter
from optics.keywords.registry import built_in_keywords

_HEAD = '''\
# Generated from the keywords' signatures: python -m optics.api.signatures > optics/api/methods.py
# mypy: disable-error-code="no-any-return"
# fmt: off
"""A method for each keyword. None leaves a parameter at its default, and `${name}` is a variable."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any

Values = str | Sequence[str]  # Several are fallbacks for each other, or the items of a list.
Text = str | int | float
Number = int | float | str


class KeywordMethods(ABC):
    @abstractmethod
    def _call(self, keyword: str, arguments: dict[str, Any]) -> Any: ...
'''
# The annotation for a parameter, by the label of its type.
_TYPES = {
    "element": "Values",
    "elements": "Values",
    "address": "Values",
    "file": "str | Path",
    "true | false": "bool | str",
    "text": "Text",
    "texts": "Values",
    "count": "Number",
    "key": "Text",
    "seconds": "Number",
    "percent": "Number",
    "pixels": "Number",
    "integer": "Number",
}
_WIDTH = 120
_UNBREAKABLE_SPACE = "\0"


def methods_module() -> str:
    return "\n".join([_HEAD, *map(_method, built_in_keywords().values())])


def _method(keyword: Keyword) -> str:
    returns = _return_type(keyword)
    summary = _wrapped(f'"""{keyword.summary}"""', first_indent=8, later_indent=8)
    body = f'self._call("{keyword.slug}", locals())'
    if returns != "None":
        body = f"return {body}"
    return f"{_signature(keyword, returns)}\n{summary}\n        {body}\n"


def _return_type(keyword: Keyword) -> str:
    annotation = inspect.signature(keyword.function).return_annotation
    if isinstance(annotation, type):
        return annotation.__name__
    return str(annotation).replace("typing.", "")


def _signature(keyword: Keyword, returns: str) -> str:
    parameters = ["self", *(_parameter(each) for each in keyword.parameters if not each.is_keyword_only)]
    if not any(parameter.repeats for parameter in keyword.parameters):
        parameters.append("*")
    parameters += [f"{alias}: Number | None = None" for alias in keyword.aliases]
    parameters.append("store_as: str | None = None")
    parameters += [_parameter(each) for each in keyword.parameters if each.is_keyword_only]
    # Lines break only between parameters.
    joined = ", ".join(parameter.replace(" ", _UNBREAKABLE_SPACE) for parameter in parameters)
    text = _UNBREAKABLE_SPACE.join(["def", f"{keyword.slug}({joined})", "->", f"{returns}:"])
    return _wrapped(text, first_indent=4, later_indent=12).replace(_UNBREAKABLE_SPACE, " ")


def _parameter(parameter: Parameter) -> str:
    kind = _TYPES.get(parameter.type.label, "str")
    if parameter.repeats:
        return f"*{parameter.name}: {kind}"
    if parameter.default is not None:
        return f"{parameter.name}: {kind} | None = None"
    return f"{parameter.name}: {kind}"


def _wrapped(text: str, *, first_indent: int, later_indent: int) -> str:
    return textwrap.fill(
        text, _WIDTH, initial_indent=" " * first_indent, subsequent_indent=" " * later_indent, break_on_hyphens=False
    )


if __name__ == "__main__":
    print(methods_module(), end="")
