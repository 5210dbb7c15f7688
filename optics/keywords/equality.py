"""Assert Equality, which compares two values and does not look at the app."""

from optics.errors import OpticsError, mismatch
from optics.keywords.context import Context
from optics.keywords.declaration import Effect, Group
from optics.keywords.parameters import Alternatives
from optics.keywords.registry import keyword
from optics.secrets import MASK, Secrets
from optics.variables import DataRows
from optics.words import plural, without_invisible

_MOST_SHOWN = 10


@keyword(Group.CHECK, Effect.NONE)
def assert_equality(context: Context, output: Alternatives, expression: Alternatives, event_name: str = "") -> None:
    """Fail unless two values are the same text, apart from space around them. `True` equals `true`.

    If a variable holds several rows of data, every row must be equal. Two such variables are compared row by row.
    If an element has several values, one equal value is enough.
    """
    if isinstance(output, DataRows) or isinstance(expression, DataRows):
        _assert_rows_equal(output, expression, context.secrets)
    elif not _any_equal(output, expression):
        raise _difference("the values differ", output, expression, context.secrets)


def _assert_rows_equal(actual: list[str], expected: list[str], secrets: Secrets) -> None:
    """Compare row by row. At least one side holds rows of data."""
    count = len(actual) if isinstance(actual, DataRows) else len(expected)
    if isinstance(expected, DataRows) and len(expected) != count:
        raise mismatch("the numbers of rows differ", plural(len(expected), "row"), plural(count, "row"))
    pairs = zip(_by_row(actual, count), _by_row(expected, count), strict=True)
    differing = {number: pair for number, pair in enumerate(pairs, 1) if not _any_equal(*pair)}
    if not differing:
        return
    first, *others = differing
    error = _difference(f"the values differ in row {first} of {count}", *differing[first], secrets)
    if others:
        shown = ", ".join(map(str, others[:_MOST_SHOWN]))
        if len(others) > _MOST_SHOWN:
            shown += ", ..."
        error.evidence.notes.append(f"They also differ in {plural(len(others), 'more row')}: {shown}.")
    raise error


def _by_row(values: list[str], count: int) -> list[list[str]]:
    """The values that each row may have. Fallback values are the same in every row."""
    if isinstance(values, DataRows):
        return [[row] for row in values]
    return [values] * count


def _any_equal(actual: list[str], expected: list[str]) -> bool:
    return not set(map(_normalized, actual)).isdisjoint(map(_normalized, expected))


def _difference(what: str, actual: list[str], expected: list[str], secrets: Secrets) -> OpticsError:
    # A value that is compared with a secret may be nearly that secret.
    if any(map(secrets.held_by, [*actual, *expected])):
        return mismatch(what, MASK, MASK)
    return mismatch(what, "' or '".join(expected), "', '".join(actual))


def _normalized(value: str) -> str:
    text = without_invisible(value).strip()
    # Evaluate gives True, JSON and `store_as` give true, and a spreadsheet saves either as TRUE.
    if text.lower() in ("true", "false"):
        return text.lower()
    return text
