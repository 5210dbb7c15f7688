"""Evaluate and Date Evaluate, which work out numbers, texts and dates."""

import re
from datetime import datetime
from typing import Annotated, Any, NamedTuple

from optics.keywords.context import Context
from optics.keywords.declaration import Effect, Group
from optics.keywords.expression import Expression, parse_expression
from optics.keywords.operators import refusal, text_of
from optics.keywords.parameters import TEXT, CellType, VariableName
from optics.keywords.registry import keyword
from optics.secrets import MARK
from optics.variables import Variables, names_in
from optics.words import shorten

_SHIFT = re.compile(r"([-+]?)\s*(\d{1,7})\s*(day|week|month|year|hour|minute)s?\s*")
_DAY_AND_MONTH = re.compile(r"(\d\d?)[-/. ](\d\d?)(?:[-/. ]\d{2,4})?(?![\d:])")
_YEAR_AND_MONTH = re.compile(r"\d{4}[-/.](\d\d?)[-/.]")
_LONGEST_DATE = 100


def read_formula(cell: str) -> Expression:
    expression = parse_expression(cell.removeprefix(MARK))
    expression.refuse_names()
    return expression


def _evaluate(cell: str, variables: Variables) -> str:
    expression = read_formula(cell)
    result = expression.bound(variables)({})
    from_secret = any(variables.secrets.held_by(variables.fill(f"${{{name}}}")) for name in names_in(cell))
    # A text made from a secret, say in capitals or cut short, would give it away.
    may_reveal_secret = from_secret and isinstance(result, str) and not expression.spells_out(result)
    if cell.startswith(MARK) or may_reveal_secret:
        variables.secrets.add(text_of(result))
    return text_of(result)


FORMULA = CellType("expression", _evaluate)


@keyword(Group.DATA, Effect.NONE)
def evaluate(context: Context, param1: VariableName, param2: Annotated[str, FORMULA]) -> str:
    """Set the variable `param1` to the result of the expression `param2`.

    An expression may have arithmetic, comparisons, or `a if condition else b`.
    """
    context.variables.store(param1, param2)
    return param2


class Day(NamedTuple):
    date: datetime
    doubt: str = ""  # What to tell the user when the text could also mean another day.


def _read_day(cell: str, variables: Variables) -> Day:
    text = TEXT.read(cell, variables).strip()
    if text.lower() in ("today", "now"):
        return Day(datetime.now())
    date = _parse_date(text)
    if date is None:
        raise refusal(f"'{shorten(text)}' is not a date. Write one as 2026-12-31, or write today.")
    numbers = _DAY_AND_MONTH.match(text)
    if not numbers:
        return Day(date)
    either_could_be_month = date.day <= 12 and int(numbers[1]) != int(numbers[2])
    if not either_could_be_month:
        return Day(date)
    # Existing suites write 03/04/2026 for March 4. Dots and dashes are mostly written day first.
    if "/" not in numbers[0]:
        raise refusal(f"in '{text}' either number could be the month. Write the date year first, as 2026-12-31.")
    return Day(date, f"'{text}' is read month first, as {date:%Y-%m-%d}. Write it year first to leave no doubt.")


def _parse_date(text: str) -> datetime | None:
    """The date, or None unless the text gives a valid day and month. The year is this one by default."""
    from dateutil import parser

    year = datetime.now().year
    try:
        # dateutil takes what is missing from the default, so two different defaults show a missing day or month.
        date = parser.parse(text[:_LONGEST_DATE], default=datetime(year, 1, 1), ignoretz=True)
        with_other_default = parser.parse(text[:_LONGEST_DATE], default=datetime(year, 3, 3), ignoretz=True)
    except (ValueError, ArithmeticError):
        return None
    if date != with_other_default:
        return None
    # dateutil also swaps day and month to make sense of 2026-13-01.
    year_first = _YEAR_AND_MONTH.match(text)
    if year_first and int(year_first[1]) != date.month:
        return None
    return date


def _read_shift(cell: str, variables: Variables) -> dict[str, int]:
    """The amount of each unit. A sign also applies to later amounts: `-1 week 2 days` is {"weeks": -1, "days": -2}."""
    text = TEXT.read(cell, variables).strip().lower()
    has_only_shifts = bool(text) and not _SHIFT.sub("", text)
    if text != "today" and not has_only_shifts:
        raise refusal(f"'{shorten(text)}' is not a change of date. Write one such as +2 days or -1 week, or today.")
    amounts: dict[str, int] = {}
    sign = "+"
    for own_sign, amount, unit in _SHIFT.findall(text):
        sign = own_sign or sign
        amounts[f"{unit}s"] = amounts.get(f"{unit}s", 0) + int(sign + amount)
    return amounts


def _read_format(cell: str, variables: Variables) -> str:
    text: str = TEXT.read(cell, variables)
    unknown = re.search(r"%(?![aAbBcCdDeFGgHIjmMpSfTuUVwWxXyYzZs]|-[dmHIjMS])", text.replace("%%", ""))
    if "%" not in text or unknown:
        raise refusal(f"'{shorten(text)}' is not a date format. Write one such as %Y-%m-%d or %d %B.")
    return text


DATE = CellType("date", _read_day)


@keyword(Group.DATA, Effect.NONE)
def date_evaluate(
    context: Context,
    param1: VariableName,
    param2: Annotated[Day, DATE],
    param3: Annotated[dict[str, Any], CellType("change of date", _read_shift)],
    param4: Annotated[str, CellType("date format", _read_format)] = "%d %B",
) -> str:
    """Set a variable to a date (`2026-12-31`, `31 December 2026` or `today`), moved and formatted.

    `param1` is the variable and `param2` the date. `param3` moves it, as in `+2 days` or `-1 week`, or by months,
    years, hours or minutes. To leave the date as it is, write `today` there. `param4` is a format of Python's
    strftime, and `%-d` drops a leading zero on every system.
    """
    from dateutil.relativedelta import relativedelta

    if param2.doubt:
        context.note(param2.doubt)
    try:
        date = param2.date + relativedelta(**param3)
    except (ValueError, OverflowError):
        raise refusal("the date falls outside the years 1 to 9999.") from None
    text = re.sub(r"%(-?)(.)", lambda code: _formatted(date, code[2], unpadded=bool(code[1])), param4)
    context.variables.store(param1, text)
    return text


def _formatted(date: datetime, code: str, *, unpadded: bool) -> str:
    text = date.strftime(f"%{code}")
    return str(int(text)) if unpadded else text
