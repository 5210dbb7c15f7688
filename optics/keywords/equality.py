"""Comparing two values, with no look at the app."""

from optics.errors import mismatch
from optics.keywords.context import Context
from optics.keywords.parameters import Alternatives
from optics.keywords.registry import Group, keyword


@keyword(Group.CHECK)
def assert_equality(context: Context, output: Alternatives, expression: Alternatives, event_name: str = "") -> None:
    """Fail unless two values are the same text, apart from space around them. `True` equals `true`."""
    if not set(map(_compared, output)) & set(map(_compared, expression)):
        raise mismatch("the values differ", "' or '".join(expression), "', '".join(output))


def _compared(value: str) -> str:
    # Evaluate gives True, JSON and `store_as` give true, and a spreadsheet saves either as TRUE.
    return value.strip().lower() if value.strip().lower() in ("true", "false") else value.strip()
