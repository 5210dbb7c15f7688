"""What the operators and functions of an expression do with a tester's values.

Numbers are fractions, so that 0.1 + 0.2 is 0.3. Text is read as a number only where a number is needed.
"""

import ast
import json
import math
import operator
import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any

from optics.errors import Code, OpticsError
from optics.project.number_marks import DottedNumber, is_dotted, plain_number
from optics.variables import LONGEST_VALUE, as_text
from optics.words import shorten

MOST_DIGITS = 1000
_MOST_BITS = int(MOST_DIGITS * math.log2(10))
_SHOWN_DIGITS = 16
# An exponent needs its sign, as spreadsheets write it, so that an id such as 12e4 stays text.
_NUMBER = re.compile(rf"[-+]?(?=\.?[0-9])[0-9]{{0,{MOST_DIGITS}}}(\.[0-9]{{1,{MOST_DIGITS}}})?([eE][-+][0-9]{{1,3}})?")
_PADDED = re.compile(r"\s*(0[0-9]|\+)")
_SORTS_AS_TEXT = re.compile(r"\D*$|\d{4}-\d\d|\d\d:\d\d")
_LIKE_A_NUMBER = re.compile(r"([-+−\d.,\s'’]*+)(?:[eE][-+]\d+\s*)?")
_NOT_A_DIGIT = re.compile(r"\D")
_FLAGS = {"true": True, "false": False}


class Quoted(str):
    """Text that was written in quotes."""

    def __bool__(self) -> bool:
        if self.strip().lower() in ("", "false", "no", "none", "null"):
            return False
        return _number_or_none(self) != 0


class Bare(Quoted):
    """The value of an unquoted variable or of a data cell. It counts as a number if its text is a number."""


class UnclearNumberError(OpticsError):
    def __init__(self, message: str) -> None:
        super().__init__(Code.BAD_PARAMETER, message)


class _DottedQuoted(Quoted, DottedNumber):
    pass


class _DottedBare(Bare, DottedNumber):
    pass


def quoted(text: str) -> Quoted:
    return _DottedQuoted(text) if isinstance(text, DottedNumber) else Quoted(text)


def bare(text: str, source: object = None) -> Bare:
    """The text as an unquoted value. `source` is the value that it was made from, as by dropping a currency.

    If the dot of `1.250` was ambiguous in the source, it stays so here.
    """
    inherits_doubt = isinstance(source, DottedNumber) and is_dotted(text)
    if isinstance(text, DottedNumber) or inherits_doubt:
        return _DottedBare(text)
    return Bare(text)


def refusal(message: str) -> OpticsError:
    return OpticsError(Code.BAD_PARAMETER, message)


def from_json(value: Any) -> Any:
    """A parsed JSON value, as a fraction if it is a finite number.

    A list or an object stays as it is, since a copy of a large reply is costly. Its members come here when read.
    """
    if type(value) is int:
        return Fraction(value)
    if type(value) is float and abs(value) != math.inf:
        return Fraction(str(value))
    return value


def text_of(value: Any) -> str:
    if isinstance(value, Fraction):
        return _decimal_text(value)
    if isinstance(value, list):
        return f"[{', '.join(json.dumps(text_of(from_json(item)), ensure_ascii=False) for item in value)}]"
    if isinstance(value, DottedNumber):
        return DottedNumber(value)
    if isinstance(value, str | bool):
        return str(value)
    return as_text(value)


def _decimal_text(number: Fraction) -> str:
    """The number in full if its decimals end, as those of 1/8 do. Otherwise it is rounded."""
    # The decimals end when the denominator divides a power of ten.
    decimals_end = pow(10, number.denominator.bit_length(), number.denominator) == 0
    if decimals_end:
        digits = 5 * MOST_DIGITS
    else:
        digits = max(_SHOWN_DIGITS, len(str(int(number))) + 2)
    quotient = Context(prec=digits).divide(Decimal(number.numerator), Decimal(number.denominator))
    return f"{quotient:f}"


def _number_or_none(value: Any) -> Fraction | None:
    if isinstance(value, Fraction):
        return value
    if isinstance(value, str):
        spelled = value.strip().replace("−", "-")
        if _NUMBER.fullmatch(spelled):
            return Fraction(spelled)
    return None


def _number(value: Any) -> Fraction:
    number = _number_or_none(value)
    if _values_by_decimal_mark(value):
        raise _unclear_number(value)
    if number is None:
        raise refusal(f"'{shorten(text_of(value))}' is not a number. To drop a sign or a unit, use .replace('$', '').")
    return number


def _values_by_decimal_mark(value: Any) -> dict[str, Fraction]:
    """What a number such as `1,250` is worth under each decimal mark. Empty for a plain number and for other text."""
    is_plain = _number_or_none(value) is not None and not isinstance(value, DottedNumber)
    if is_plain or not isinstance(value, str) or len(value) > MOST_DIGITS:
        return {}
    numbers = {mark: _number_or_none(plain_number(value, mark)) for mark in ",."}
    return {mark: number for mark, number in numbers.items() if number is not None}


def _unclear_number(value: str) -> OpticsError:
    by_mark = _values_by_decimal_mark(value)
    if len(set(by_mark.values())) == 1:
        mark = next(iter(by_mark))
        fix = f"Name its decimal mark, as in number(x, '{mark}')."
        return UnclearNumberError(f"'{shorten(value)}' is not a number as it stands. {fix}")
    by_comma = text_of(by_mark[","])
    by_point = text_of(by_mark["."])
    return UnclearNumberError(
        f"'{value}' is ambiguous as a number: it may be {by_comma} or {by_point}. "
        "Name its decimal mark, as in number(x, ',') for the first or number(x, '.') for the second."
    )


def _marked_number(value: Any, decimal_mark: Any) -> Fraction:
    if decimal_mark not in (",", "."):
        raise refusal("number() takes a value and its decimal mark, which is ',' or '.'.")
    if isinstance(value, Fraction):
        return value
    number = _number_or_none(plain_number(_text(value), decimal_mark))
    if number is None:
        raise refusal(f"'{shorten(value)}' is not a number with the decimal mark '{decimal_mark}'.")
    return number


def whole(value: Any) -> int:
    number = _number(value)
    if number.denominator != 1:
        raise refusal(f"'{text_of(value)}' is not a whole number.")
    return int(number)


def _refuse_huge_number(bits: float) -> None:
    if bits > _MOST_BITS:
        raise refusal(f"a number grew past the limit of {MOST_DIGITS:,} digits.")


def _bits(number: Fraction) -> float:
    return math.log2(max(abs(number.numerator), number.denominator))


def _refuse_huge_text(length: int) -> None:
    if length > LONGEST_VALUE:
        raise refusal(f"a text grew past the limit of {LONGEST_VALUE:,} characters.")


def _arithmetic(operate: Callable[[Fraction, Fraction], Fraction | int]) -> Callable[[Any, Any], Fraction]:
    def calculate(left: Any, right: Any) -> Fraction:
        result = Fraction(operate(_number(left), _number(right)))
        _refuse_huge_number(_bits(result))
        return result

    return calculate


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    # The result's size is estimated first, since working out a huge power would hang the run.
    capped_exponent = min(abs(math.trunc(exponent)), _MOST_BITS + 1)
    _refuse_huge_number(_bits(base) * capped_exponent)
    if exponent.denominator == 1:
        return base ** int(exponent)
    return Fraction(f"{math.pow(base, exponent):.15g}")


def _add(left: Any, right: Any) -> Any:
    if _joins_as_text(left, right):
        _refuse_huge_text(len(text_of(left)) + len(text_of(right)))
        return Quoted(text_of(left) + text_of(right))
    return _arithmetic(operator.add)(left, right)


def _joins_as_text(left: Any, right: Any) -> bool:
    """Whether `+` joins the two as texts, and does not add them as numbers."""
    if _is_quoted_word(left) or _is_quoted_word(right):
        return True
    if not (isinstance(left, str) and isinstance(right, str)):
        return False
    both_unquoted = isinstance(left, Bare) and isinstance(right, Bare)
    has_number = _number_or_none(left) is not None or _number_or_none(right) is not None
    return not (both_unquoted and has_number)


def _is_quoted_word(value: Any) -> bool:
    """Whether it was written in quotes and is no number, as in `'Order ' + 42`."""
    return type(value) is Quoted and _number_or_none(value) is None


def _equal(left: Any, right: Any) -> bool:
    left_flag = _flag_or_none(left)
    right_flag = _flag_or_none(right)
    if left_flag is not None and right_flag is not None:
        return left_flag == right_flag
    if _may_compare_as_numbers(left, right):
        _refuse_ambiguous_equality(left, right)
        left_number = _number_or_none(left)
        right_number = _number_or_none(right)
        if left_number is not None or right_number is not None:
            return left_number == right_number
    return _identical(left, right)


def _identical(left: Any, right: Any) -> bool:
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(_identical, left, right))
    return bool(from_json(left) == from_json(right))


def equality_key(text: str) -> str:
    """A rough form of a value. Two whose keys differ are unequal, whichever decimal mark they have."""
    if number := _LIKE_A_NUMBER.fullmatch(text):
        return _NOT_A_DIGIT.sub("", number[1]).strip("0")
    return text.lower()


def _flag_or_none(value: Any) -> bool | None:
    if isinstance(value, bool | Quoted):
        return _FLAGS.get(str(value).lower())
    return None


def _may_compare_as_numbers(left: Any, right: Any) -> bool:
    if isinstance(left, Fraction) or isinstance(right, Fraction):
        return True
    # Text with a leading zero or plus, such as the postcode 01234, compares as text unless the other side is a number.
    return all(isinstance(value, Bare) and not _PADDED.match(value) for value in (left, right))


def _refuse_ambiguous_equality(left: Any, right: Any) -> None:
    """Raise when the answer depends on the decimal mark, as it does for `1,250` and 1250."""
    for one, other in ((left, right), (right, left)):
        if one != other and _number_or_none(other) in _values_by_decimal_mark(one).values():
            raise _unclear_number(one)


def _contains(item: Any, container: Any) -> bool:
    if isinstance(container, list):
        return any(_equal(item, from_json(member)) for member in container)
    if isinstance(container, dict):
        return text_of(item) in container
    return text_of(item) in _text(container)


def _comparable(values: Sequence[Any]) -> Iterable[Any]:
    """The values in a form that can be ordered: as texts if all are words, ISO dates or times, and else as numbers.

    Text that holds an amount, such as $900, would sort wrongly as text.
    """
    if all(isinstance(value, str) and _SORTS_AS_TEXT.match(value) and value.strip() for value in values):
        return values
    return map(_number, map(from_json, values))


def _ordering(compare: Callable[[Any, Any], bool]) -> Callable[[Any, Any], bool]:
    return lambda left, right: compare(*_comparable((left, right)))


def _extreme(choose: Callable[[Iterable[Any]], Any]) -> Callable[..., Any]:
    """Make `min` or `max`, which take several values or one list."""

    def extreme(first: Any, *more: Any) -> Any:
        if isinstance(first, list) and not more:
            return choose(_comparable(first))
        return choose(_comparable((first, *more)))

    return extreme


def _round(value: Any, places: Any = Fraction(0)) -> Fraction:
    """Round with halves going away from zero, as on a bill."""
    number = _number(value)
    scale = _power(Fraction(10), Fraction(whole(places)))
    magnitude = math.floor(abs(number) * scale + Fraction(1, 2)) / scale
    return -magnitude if number < 0 else magnitude


def _fixed(value: Any, places: Any) -> Quoted:
    rounded = Decimal(text_of(_round(value, places)))
    return Quoted(f"{rounded:.{whole(places)}f}")


def _text(value: Any) -> str:
    if not isinstance(value, str | Fraction):
        raise refusal(f"'{shorten(text_of(value)) or 'null'}' is not text.")
    return text_of(value)


def _replace(value: Any, old: Any, new: Any) -> Bare:
    text, old, new = _text(value), _text(old), _text(new)
    _refuse_huge_text(len(text) + text.count(old) * len(new))
    return bare(text.replace(old, new), value)


OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: _add,
    ast.Sub: _arithmetic(operator.sub),
    ast.Mult: _arithmetic(operator.mul),
    ast.Div: _arithmetic(operator.truediv),
    ast.FloorDiv: _arithmetic(operator.floordiv),
    ast.Mod: _arithmetic(operator.mod),
    ast.Pow: _arithmetic(_power),
    ast.USub: lambda value: -_number(value),
    ast.UAdd: _number,
    ast.Not: operator.not_,
    ast.Eq: _equal,
    ast.Is: _equal,
    ast.NotEq: lambda left, right: not _equal(left, right),
    ast.IsNot: lambda left, right: not _equal(left, right),
    ast.Lt: _ordering(operator.lt),
    ast.LtE: _ordering(operator.le),
    ast.Gt: _ordering(operator.gt),
    ast.GtE: _ordering(operator.ge),
    ast.In: _contains,
    ast.NotIn: lambda item, container: not _contains(item, container),
}

FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": lambda value: abs(_number(value)),
    "endswith": lambda value, end: _text(value).endswith(_text(end)),
    "fixed": _fixed,
    "float": _number,
    "int": lambda value: Fraction(int(_number(value))),
    "len": lambda value: Fraction(len(value if isinstance(value, list | dict) else _text(value))),
    "lower": lambda value: bare(_text(value).lower(), value),
    "max": _extreme(max),
    "min": _extreme(min),
    "number": _marked_number,
    "replace": _replace,
    "round": _round,
    "startswith": lambda value, start: _text(value).startswith(_text(start)),
    "str": lambda value: quoted(text_of(value)),
    "strip": lambda value: bare(_text(value).strip(), value),
    "upper": lambda value: bare(_text(value).upper(), value),
}
