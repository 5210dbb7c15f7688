"""Registering the secrets in a step that does not run, so that they are masked all the same."""

import contextlib
from collections.abc import Iterable
from itertools import chain

from optics.errors import OpticsError
from optics.keywords.call import Call
from optics.keywords.flow import loop_items
from optics.keywords.parameters import ADDRESS, ALTERNATIVES, TYPED
from optics.keywords.typed_text import TypedText
from optics.secrets import MARK, is_secret_name
from optics.variables import Variables, names_in


def keep_written_secrets(call: Call, variables: Variables) -> None:
    """Register the step's secrets: values marked `@:`, credentials in URLs, and values of names such as `password`."""
    for argument in call.arguments:
        kind = argument.parameter.type
        with contextlib.suppress(OpticsError):
            if argument.continues and argument.continues.parameter.type is ADDRESS:
                # The address was cut inside its password, before the `@` by which a password is recognised.
                variables.secrets.add_url(f"{argument.continues.cell}@")
            elif kind.is_secret:
                argument.read(variables)
            elif kind is ADDRESS:
                for address in variables.expand(argument.cell, path=True):
                    variables.secrets.add_url(address)
            elif kind in (TYPED, ALTERNATIVES) or argument.cell.startswith(MARK):
                # Expanding a cell registers the secrets in it.
                variables.expand(argument.cell)
    keep_loop_values(call, filter(is_secret_name, call.assignments()), variables)


def keep_password(entry: TypedText, variables: Variables) -> None:
    """Register a text that goes into a password field, if the user wrote all its variables.

    A variable that steps set may still hold a value that was never meant for this field.
    """
    with contextlib.suppress(OpticsError):
        if all(map(variables.is_written, names_in(entry.text))):
            for value in variables.expand(entry.text):
                variables.secrets.add(value)


def keep_loop_values(call: Call, names: Iterable[str], variables: Variables) -> None:
    for name in names:
        for value in loop_values(call, name, variables):
            variables.secrets.add(value)


def loop_values(call: Call, name: str, variables: Variables) -> list[str]:
    """All the values that a loop gives to a variable. Empty if the call is no loop, or its values cannot be read."""
    if not call.is_loop:
        return []
    try:
        items = loop_items(name, call.assignments()[name].cell, variables)
    except OpticsError:
        return []
    return list(chain.from_iterable(items))
