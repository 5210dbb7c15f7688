"""Masking the cells of a step that may hold a secret, for reports. Callers use `binding.shown_cells`."""

import re
from collections.abc import Collection

from optics import lexicon
from optics.keywords.call import Argument, Call
from optics.keywords.compared_secrets import compared_with_secrets, without_compared_secrets
from optics.keywords.declaration import Keyword
from optics.keywords.evaluation import FORMULA
from optics.keywords.parameters import ALTERNATIVES, CONDITIONS, DATA_QUERY, TYPED
from optics.project.model import Step
from optics.secrets import MARK, MASK, is_secret_name
from optics.variables import whole_name
from optics.words import words_of

# An address that ends inside its password, such as `https://ana:hun`.
CUT_ADDRESS = re.compile(r"://[^/:@]*:(?!\d+$)[^/@]*$")
_MARKED_VALUE = re.compile(rf"""(?:^|[|"'])\s*{MARK}""")


def masked_cells(step: Step, call: Call, typed_in_the_open: bool, hidden_variables: Collection[str]) -> list[str]:
    shown = list(step.cells)
    secret_values = _values_of_secret_variables(call, hidden_variables)
    for argument in call.arguments:
        # `${name}` shows no value.
        if whole_name(argument.cell):
            continue
        if argument in secret_values or _may_be_secret(argument, call, typed_in_the_open):
            shown[argument.position] = MASK
        elif _has_expression(call.keyword):
            masked = without_compared_secrets(argument.cell, is_query=call.keyword.takes(DATA_QUERY))
            if masked != argument.cell:
                prefix = f"{argument.parameter.name}=" if argument.named else ""
                shown[argument.position] = prefix + masked
    return shown


def masked_cells_of_malformed(step: Step) -> list[str]:
    """Mask every cell of a step that does not bind, since nothing tells which is the password.

    Only the first is shown, unless it is text to type, a one-time code's key, or shows signs of a secret.
    """
    shown = [MASK] * len(step.cells)
    if not step.cells:
        return shown
    first = step.cells[0]
    first_is_typed = not {"direct", "keyboard"}.isdisjoint(words_of(step.keyword))
    first_is_key = not lexicon.ONE_TIME_CODE_WORDS.isdisjoint(words_of(step.keyword))
    if not (first_is_typed or first_is_key) and MARK not in first and not CUT_ADDRESS.search(first):
        shown[0] = without_compared_secrets(first)
    return shown


def has_secret_values(argument: Argument, call: Call) -> bool:
    """Whether the variables in a cell may hold a secret by their place in the step, whatever field gets them."""
    if argument in _values_of_secret_variables(call, ()) or _may_be_secret(argument, call, typed_in_the_open=True):
        return True
    return _has_expression(call.keyword) and bool(compared_with_secrets(argument.cell))


def _values_of_secret_variables(call: Call, hidden_variables: Collection[str]) -> list[Argument]:
    assignments = call.assignments()
    return [argument for name, argument in assignments.items() if name in hidden_variables or is_secret_name(name)]


def _has_expression(keyword: Keyword) -> bool:
    return any(parameter.type in (DATA_QUERY, CONDITIONS, FORMULA) for parameter in keyword.parameters)


def _may_be_secret(argument: Argument, call: Call, typed_in_the_open: bool) -> bool:
    # If a comma or a space has split a text into several cells, the first cell decides whether all are masked.
    head = argument.continues or argument
    if head.parameter.type.is_secret or _MARKED_VALUE.search(head.cell):
        return True
    if head.parameter.type is TYPED:
        return not typed_in_the_open
    is_cut = any(other.continues is head for other in call.arguments)
    if is_cut:
        return True
    if head.parameter.type is not ALTERNATIVES:
        return False
    # A value that a check compares with a password is a password too.
    compared_names = (whole_name(other.cell) or "" for other in call.of_type(ALTERNATIVES))
    return any(map(is_secret_name, compared_names))
