"""The keywords that run one module from another: once, in a loop, or on a condition."""

import json
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from optics.errors import Code, OpticsError
from optics.keywords.context import Context
from optics.keywords.declaration import Effect, Group
from optics.keywords.expression import Expression, parse_expression
from optics.keywords.operators import refusal
from optics.keywords.parameters import (
    CONDITIONS,
    LOOP_VALUES,
    MODULE,
    ModuleName,
    number,
    variable_name,
)
from optics.keywords.registry import keyword
from optics.variables import DataRows, Variables, as_text, names_in, whole_name
from optics.words import did_you_mean, plural

DEEPEST_MODULE = 50
LONGEST_LOOP = 10_000
LOOP_COUNT = number("integer", 1, LONGEST_LOOP, whole=True)
_COMPARISON = re.compile(r"[=<>]|['\"].* in ")
_TRUTH_VALUE = re.compile(r"true|false|yes|no|none|null|[-\d.]*", re.IGNORECASE)


@keyword(Group.FLOW, Effect.RUN_MODULES)
def execute_module(context: Context, module_name: ModuleName) -> None:
    """Run another module's steps here."""
    context.run_module(module_name)


@keyword(Group.FLOW, Effect.RUN_MODULES)
def run_loop(context: Context, target: ModuleName, *count_or_pairs: Annotated[str, LOOP_VALUES]) -> None:
    """Run a module a number of times, or once for each value of one or more variables.

    Give a count, or pairs of `${name}` and its values: `a|b`, a JSON list, or a variable that Read Data has set.
    Each turn takes the next value of every list, so the lists must be equally long. An empty list fails the step.
    """
    variables = context.variables
    pairs = loop_pairs(count_or_pairs)
    lists = {name: loop_items(name, cell, variables) for name, cell in pairs.items()}
    if pairs:
        turns = loop_length(lists)
    else:
        turns = LOOP_COUNT.read(count_or_pairs[0], variables)
    # In `Run Loop  Module  ${x}  ${x}`, each turn overwrites `x`, so its values are restored after the loop.
    to_restore = {name: variables.values(name) for name, cell in pairs.items() if whole_name(cell) == name}
    try:
        for turn in range(turns):
            for name, items in lists.items():
                variables.store(name, *items[turn], rows=isinstance(items[turn], DataRows))
            context.run_module(target)
    finally:
        for name, values in to_restore.items():
            variables.store(name, *values, rows=isinstance(values, DataRows))
    context.note(f"Ran '{target}' {plural(turns, 'time')}.")


def loop_pairs(cells: Sequence[str]) -> dict[str, str]:
    """Map each loop variable's name to the cell that lists its values. Empty if the loop is given a count."""
    if len(cells) == 1:
        return {}
    if len(cells) % 2 or not all(cells):
        raise refusal("Run Loop takes a count, or pairs of ${name} and its values. One cell has no partner.")
    names = [variable_name(cell) for cell in cells[::2]]
    if len(set(names)) < len(names):
        raise refusal("Run Loop is given one variable twice. Keep one pair for it.")
    return dict(zip(names, cells[1::2], strict=True))


def loop_items(name: str, cell: str, variables: Variables) -> list[list[str]]:
    """For each turn, the variable's value with its fallbacks."""
    source = whole_name(cell)
    if source:
        items = [[value] for value in _items_of_variable(source, variables)]
    else:
        items = [variables.expand(item) for item in _items_of_cell(cell)]
    for item in items:
        for value in item:
            variables.secrets.add_named(name, value)
            variables.secrets.add_named(source or "", value)
    return items


def _items_of_variable(name: str, variables: Variables) -> list[str]:
    values = variables.values(name)
    if len(values) > 1:
        return values
    only_value = next(iter(values), "")
    # A `|` in a value that came from a page or a file is part of that value.
    return _items_of_value(only_value, split_at_bars=variables.is_written(name))


def _items_of_value(value: str, *, split_at_bars: bool) -> list[str]:
    items = _json_list(value)
    if items is not None:
        return items
    if not value:
        return []
    if split_at_bars:
        return [item.strip() for item in value.split("|")]
    return [value]


def _items_of_cell(cell: str) -> list[str]:
    items = _json_list(cell)
    if items is not None:
        return items
    if re.fullmatch(r"\[[^|]*\]", cell):
        raise refusal('the values are not a JSON list. Write them as ["a", "b"] or a|b.')
    return _items_of_value(cell, split_at_bars=True)


def _json_list(text: str) -> list[str] | None:
    """The items of a JSON list as texts, or None when the text is no JSON list."""
    try:
        parsed: Any = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None
    if not isinstance(parsed, list):
        return None
    # Read again with numbers as text, so that 1.50 is typed as it was written.
    spelled = json.loads(text, strict=False, parse_float=str)
    texts = []
    for item, written in zip(parsed, spelled, strict=True):
        if isinstance(item, float):
            texts.append(as_text(written))
        else:
            texts.append(as_text(item))
    return texts


def loop_length(lists: dict[str, list[list[str]]]) -> int:
    """The number of turns. Raises when a list is empty or too long, or when their lengths differ."""
    lengths = {len(items) for items in lists.values()}
    counts = ", ".join(f"${{{name}}} has {plural(len(items), 'value')}" for name, items in lists.items())
    if 0 in lengths:
        raise OpticsError(Code.FAILED, f"there is nothing to loop over: {counts}.")
    if len(lengths) > 1:
        raise refusal(f"the lists of a loop must be equally long, but {counts}.")
    if max(lengths) > LONGEST_LOOP:
        raise refusal(f"a loop may have at most {LONGEST_LOOP:,} turns, but {counts}.")
    return lengths.pop()


@dataclass(frozen=True)
class ParsedCondition:
    subject: str | Expression  # A module's name, or an expression.
    negated: bool


class UnknownCondition(OpticsError):
    """A condition that is neither a module nor an expression. It is most likely a misspelt module."""

    def __init__(self, name: str) -> None:
        super().__init__(Code.BAD_PARAMETER, f"'{name}' is neither a module nor an expression.")
        self.name = name


@keyword(Group.FLOW, Effect.RUN_MODULES)
def condition(context: Context, *pairs_then_else: Annotated[str, CONDITIONS]) -> None:
    """Take pairs of a condition and a module, and run the module of the first condition that is true.

    One more module after the pairs runs when no condition is true.

    A condition is an expression, or a module, which is true if it passes. Its failure does not fail the test, and
    nothing in it heals. `!` before a condition negates it.
    """
    variables = context.variables
    modules = context.project.modules
    pairs, otherwise = branches(pairs_then_else)
    try:
        conditions = [read_condition(cell, modules, variables) for cell, _ in pairs]
    except UnknownCondition as error:
        raise refusal(error.message + did_you_mean(error.name, modules)) from None
    first_true = next((place for place, parsed in enumerate(conditions) if _holds(context, parsed)), None)
    if first_true is None:
        context.note("No condition is true.")
        target = otherwise
    else:
        context.note(f"Condition {first_true + 1} is true.")
        _, target = pairs[first_true]
    if target:
        context.run_module(MODULE.read(target, variables))


def branches(cells: Sequence[str]) -> tuple[list[tuple[str, str]], str]:
    """The pairs of condition and target, and the else target. An empty target runs nothing."""
    pairs = list(zip(cells[::2], cells[1::2], strict=False))
    if not pairs or not all(cell for cell, _ in pairs):
        raise refusal("Condition takes pairs of a condition and the module to run, then at most one more module.")
    otherwise = cells[-1] if len(cells) % 2 else ""
    return pairs, otherwise


def read_condition(cell: str, modules: Collection[str], variables: Variables) -> ParsedCondition:
    """Parse a condition as a module's name or else as an expression. Raises UnknownCondition when it is neither."""
    negated = cell.startswith("!") and cell not in modules
    text = cell[1:].strip() if negated else cell
    text = _resolve_module_variable(text, modules, variables)
    if text in modules:
        return ParsedCondition(text, negated)
    if not _looks_like_expression(text):
        raise UnknownCondition(text)
    expression = parse_expression(text)
    expression.refuse_names()
    return ParsedCondition(expression, negated)


def _resolve_module_variable(text: str, modules: Collection[str], variables: Variables) -> str:
    """If the text is a `${name}` whose user-written value is a module's name, or close to one, return that value.

    Otherwise return the text unchanged.
    """
    name = whole_name(text)
    if not name or not variables.is_written(name):
        return text
    value = variables.templates(name)[0]
    if value in modules:
        return value
    # Return a misspelt module name too, so that it is reported. As a `${name}` it would be text, which counts as true.
    if not _TRUTH_VALUE.fullmatch(value) and did_you_mean(value, modules):
        return value
    return text


def _looks_like_expression(text: str) -> bool:
    if names_in(text) or text.lower() in ("true", "false"):
        return True
    return _COMPARISON.search(text) is not None


def _holds(context: Context, parsed: ParsedCondition) -> bool:
    if isinstance(parsed.subject, str):
        is_true = context.try_module(parsed.subject)
    else:
        evaluate = parsed.subject.bound(context.variables)
        is_true = bool(evaluate({}))
    return is_true != parsed.negated
