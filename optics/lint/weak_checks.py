"""Warnings about checks that are valid as written, but cannot fail or claim less than they seem to."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from optics.errors import OpticsError
from optics.keywords.call import Call
from optics.keywords.declaration import Effect, Trait
from optics.keywords.parameters import ALTERNATIVES, ELEMENT, ELEMENTS
from optics.keywords.text_checks import text_test
from optics.lint.names import Names
from optics.locate.query import Target
from optics.locator import Kind, Locator, parse_locator
from optics.secrets import MARK
from optics.variables import EMPTY, names_in
from optics.words import fold

_IN_QUOTES = re.compile(r"""['‘’"“”„].+['‘’"“”]""", re.DOTALL)
_PREFIXED = re.compile(r"([A-Za-z][\w-]*)=\S+|(css|xpath):\S+", re.IGNORECASE)
_MISSPELT_SCOPE = re.compile(r"(row|in|column|near)\s*=", re.IGNORECASE)
_PATTERN = re.compile(r".*\.\*.*|\*.+\*", re.DOTALL)


def weak_checks(call: Call, values: Mapping[str, Any], names: Names) -> Iterator[str]:
    """Yields the warnings about one check. `values` has None for a parameter that only the run will know."""
    traits = call.keyword.traits
    if not call.store_as:
        yield from _unused_answer(call, values)
    if call.keyword.effect is Effect.NONE:
        yield from _comparison_with_itself(call)
    if Trait.CHECKS_ADDRESS in traits and any(map(_is_in_any_address, values.get("text") or ())):
        yield "nearly every address contains this text, so the check cannot fail. Write more of the address."
    yield from _unusable_pattern(values)
    if call.checks_absence or values.get("element_state") == "invisible":
        yield from _mistyped_absence(call, values.get("element"), names)
    elif _defaults_to_any(call):
        yield from _bar_in_text(call)


def _unusable_pattern(values: Mapping[str, Any]) -> Iterator[str]:
    match = values.get("match")
    try:
        for text in values.get("expected") or () if match else ():
            text_test(text, match or "exact")
    except OpticsError as error:
        yield error.message


def _unused_answer(call: Call, values: Mapping[str, Any]) -> Iterator[str]:
    name = call.keyword.name
    if Trait.NEVER_FAILS in call.keyword.traits:
        yield f"{name} never fails, and nothing keeps its answer. Use Assert Presence, or add store_as=NAME."
    if values.get("fail") is False:
        yield f"with fail=false {name} never fails, and nothing keeps its answer. Remove that, or add store_as=NAME."


def _comparison_with_itself(call: Call) -> Iterator[str]:
    cells = [argument.cell for argument in call.of_type(ALTERNATIVES)]
    if len(cells) == 2 and cells[0] == cells[1]:
        if names_in(cells[0]):
            fix = "Compare it with what it should be."
        else:
            fix = "Write a variable as ${name}."
        yield f"{call.keyword.name} compares a value with itself, so it cannot fail. {fix}"


def _is_in_any_address(text: str) -> bool:
    return text in "https://" or text in "http://" or text == "."


def _defaults_to_any(call: Call) -> bool:
    """Whether the step gives no `rule` and its keyword defaults to `any`, so that finding one element is enough."""
    defaults = {parameter.name: parameter.default for parameter in call.keyword.parameters}
    return defaults.get("rule") == "any" and not call.argument("rule")


def _bar_in_text(call: Call) -> Iterator[str]:
    """Warn of a text such as `Home | Shop`, which is read as two elements and passes on either."""
    cell = next(argument.cell for argument in call.arguments if argument.parameter.type is ELEMENTS)
    parts = cell.split(" | ")
    if len(parts) < 2 or names_in(cell) or MARK in cell:
        return
    if all(_is_plain_text(parse_locator(part.strip())) for part in parts):
        yield (
            f"'|' divides '{cell}' into texts, of which one is enough. If that is meant, add rule=any. "
            "To look for the whole text, make it an element and use its ${name}."
        )


def _mistyped_absence(call: Call, found: Target | list[Target] | None, names: Names) -> Iterator[str]:
    """Warn of a locator or a variable that is mistyped, and so is read as plain text.

    That text is never found, so a check for presence would fail, but a check for absence silently passes.
    """
    if isinstance(found, Target):
        targets = [found]
    else:
        targets = found or []
    takes_several = call.keyword.parameters[0].type is not ELEMENT
    for target in targets:
        for locator in filter(_is_plain_text, target.locators):
            if advice := _advice_on(locator.value, target, names, takes_several):
                yield f"this looks for the very text {locator.value}, and passes when no page shows that. {advice}"


def _advice_on(text: str, target: Target, names: Names, takes_several: bool) -> str:
    """Advice if the text looks like a mistyped variable or locator. Otherwise empty."""
    if not target.name:
        name = _variable_meant(text, names)
        if name:
            return f"For the variable, write ${{{name}}}. For the text, put text= before it."
    if _IN_QUOTES.fullmatch(text):
        return 'Only a straight " quotes a cell. Remove these quotes, or put text= before them.'
    if scope := _MISSPELT_SCOPE.match(text):
        return f"For a scope, write {scope[1].lower()}= just so. For the text, put text= before it."
    if prefixed := _PREFIXED.fullmatch(text):
        return f"'{prefixed[1] or prefixed[2]}' starts no locator here. Use css= or xpath=, or put text= before it."
    if _PATTERN.fullmatch(text):
        return "There are no wildcards, and whole words are found inside a longer text. Write only those."
    if "|" in text and not (takes_several or target.name):
        return "Is Element takes one element. Give each its own step, or use Assert Absence."
    return ""


def _variable_meant(text: str, names: Names) -> str:
    """The variable that a text such as `banner` or `{banner}` probably stands for. Empty if there is none."""
    name = text.strip("${}()% ")
    if names.is_set_in_run(name):
        return name
    if name not in names.variables or name == EMPTY:
        return ""
    # If the element's value is this very text, both spellings look for the same thing.
    if fold(text) in map(fold, names.variables.templates(name)):
        return ""
    return name


def _is_plain_text(locator: Locator) -> bool:
    """Whether it is text with no prefix. With `text=` before it, the user has said that text is meant."""
    return locator.kind is Kind.TEXT and locator.written == locator.value
