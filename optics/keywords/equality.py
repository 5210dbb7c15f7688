"""Comparing two values, with no look at the app."""

from optics.errors import OpticsError, mismatch
from optics.keywords.context import Context
from optics.keywords.declaration import Effect, Group
from optics.keywords.parameters import Alternatives
from optics.keywords.registry import keyword
from optics.variables import DataRows
from optics.words import plural, without_invisible

_MOST_SHOWN = 10


@keyword(Group.CHECK, Effect.NONE)
def assert_equality(context: Context, output: Alternatives, expression: Alternatives, event_name: str = "") -> None:
    """Fail unless two values are the same text, apart from space around them. `True` equals `true`.

    Of several rows of data every one must be equal, and two such variables must be equal row by row. Of an
    element's fallback values any will do.
    """
    if not isinstance(output, DataRows) and not isinstance(expression, DataRows):
        if not _any_equal(output, expression):
            raise _difference("the values differ", output, expression)
        return
    if isinstance(output, DataRows) and isinstance(expression, DataRows) and len(output) != len(expression):
        raise mismatch("the numbers of rows differ", plural(len(expression), "row"), plural(len(output), "row"))
    count = len(output if isinstance(output, DataRows) else expression)
    pairs = zip(_by_row(output, count), _by_row(expression, count), strict=True)
    differing = {number: pair for number, pair in enumerate(pairs, 1) if not _any_equal(*pair)}
    if differing:
        first, *others = differing
        error = _difference(f"the values differ in row {first} of {count}", *differing[first])
        if others:
            shown = ", ".join(map(str, others[:_MOST_SHOWN])) + ", ..." * (len(others) > _MOST_SHOWN)
            error.evidence.notes.append(f"They also differ in {plural(len(others), 'more row')}: {shown}.")
        raise error


def _by_row(values: list[str], count: int) -> list[list[str]]:
    return [[row] for row in values] if isinstance(values, DataRows) else [values] * count


def _any_equal(actual: list[str], expected: list[str]) -> bool:
    return not set(map(_compared, actual)).isdisjoint(map(_compared, expected))


def _difference(what: str, actual: list[str], expected: list[str]) -> OpticsError:
    return mismatch(what, "' or '".join(expected), "', '".join(actual))


def _compared(value: str) -> str:
    text = without_invisible(value).strip()
    # Evaluate gives True, JSON and `store_as` give true, and a spreadsheet saves either as TRUE.
    return text.lower() if text.lower() in ("true", "false") else text
