"""What the operators and functions of an expression do with a tester's values.

Numbers are fractions, so that 0.1 + 0.2 is 0.3. Text is read as a number only where a number is needed.
"""

import ast
import math
import operator
import re
from collections.abc import Callable
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any

from optics.errors import Code, OpticsError
from optics.keywords.number_marks import is_dotted, plain_number
from optics.variables import LONGEST_VALUE, DottedNumber, as_text
from optics.words import shorten

MOST_DIGITS = 1000
_MOST_BITS = int(MOST_DIGITS * math.log2(10))
_SHOWN_DIGITS = 16
# An exponent needs its sign, as spreadsheets write it, so that an id such as 12e4 stays text.
_NUMBER = re.compile(rf"[-+]?(?=\.?[0-9])[0-9]{{0,{MOST_DIGITS}}}(\.[0-9]{{1,{MOST_DIGITS}}})?([eE][-+][0-9]{{1,3}})?")
_PADDED = re.compile(r"\s*(0[0-9]|\+)")
_SORTS_AS_TEXT = re.compile(r"\D*$|\d{4}-\d\d|\d\d:\d\d")
_FLAGS = {"true": True, "false": False}


class Quoted(str):
    """Text that was written in quotes."""

    def __bool__(self) -> bool:
        return self.strip().lower() not in ("", "false", "no", "none", "null") and _number_or_none(self) != 0


class Bare(Quoted):
    """A variable or a cell with no quotes around it, which is a number if it reads as one."""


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
    """A number stays in doubt in any text that is made from its `source`, as by dropping a currency."""
    in_doubt = isinstance(text, DottedNumber) or (isinstance(source, DottedNumber) and is_dotted(text))
    return _DottedBare(text) if in_doubt else Bare(text)


def refusal(message: str) -> OpticsError:
    return OpticsError(Code.BAD_PARAMETER, message)


def from_json(value: Any) -> Any:
    if isinstance(value, list):
        return [from_json(item) for item in value]
    if isinstance(value, dict):
        return {key: from_json(item) for key, item in value.items()}
    return Fraction(str(value)) if type(value) in (int, float) and abs(value) != math.inf else value


def text_of(value: Any) -> str:
    if isinstance(value, Fraction):
        ends = pow(10, value.denominator.bit_length(), value.denominator) == 0
        digits = 5 * MOST_DIGITS if ends else max(_SHOWN_DIGITS, len(str(int(value))) + 2)
        return f"{Context(prec=digits).divide(Decimal(value.numerator), Decimal(value.denominator)):f}"
    if isinstance(value, list):
        return as_text([text_of(item) for item in value])
    if isinstance(value, DottedNumber):
        return DottedNumber(value)
    return str(value) if isinstance(value, str | bool) else as_text(value)


def _number_or_none(value: Any) -> Fraction | None:
    if isinstance(value, str):
        spelled = value.strip().replace("−", "-")
        return Fraction(spelled) if _NUMBER.fullmatch(spelled) else None
    return value if isinstance(value, Fraction) else None


def _number(value: Any) -> Fraction:
    number = _number_or_none(value)
    if _readings(value):
        raise _unclear_number(value)
    if number is None:
        raise refusal(f"'{shorten(text_of(value))}' is not a number. To drop a sign or a unit, use .replace('$', '').")
    return number


def _readings(value: Any) -> dict[str, Fraction]:
    """What a number with groups or a comma is under each decimal mark. Nothing for a plain number or other text."""
    is_plain = _number_or_none(value) is not None and not isinstance(value, DottedNumber)
    if is_plain or not isinstance(value, str) or len(value) > MOST_DIGITS:
        return {}
    numbers = {mark: _number_or_none(plain_number(value, mark)) for mark in ",."}
    return {mark: number for mark, number in numbers.items() if number is not None}


def _unclear_number(value: str) -> OpticsError:
    readings = _readings(value)
    if len(set(readings.values())) == 1:
        mark = next(iter(readings))
        fix = f"Name its decimal mark, as in number(x, '{mark}')."
        return UnclearNumberError(f"'{shorten(value)}' is not a number as it stands. {fix}")
    by_comma, by_point = text_of(readings[","]), text_of(readings["."])
    return UnclearNumberError(
        f"'{value}' is ambiguous as a number: it may be {by_comma} or {by_point}. "
        "Name its decimal mark, as in number(x, ',') for the first or number(x, '.') for the second."
    )


def _marked_number(value: Any, decimal_mark: Any) -> Fraction:
    if decimal_mark not in (",", "."):
        raise refusal("number() takes a value and its decimal mark, which is ',' or '.'.")
    number = value if isinstance(value, Fraction) else _number_or_none(plain_number(_text(value), decimal_mark))
    if number is None:
        raise refusal(f"'{shorten(value)}' is not a number with the decimal mark '{decimal_mark}'.")
    return number


def whole(value: Any) -> int:
    number = _number(value)
    if number.denominator != 1:
        raise refusal(f"'{text_of(value)}' is not a whole number.")
    return int(number)


def _refuse_past(bits: float) -> None:
    if bits > _MOST_BITS:
        raise refusal(f"a number grew past the limit of {MOST_DIGITS:,} digits.")


def _bits(number: Fraction) -> float:
    return math.log2(max(abs(number.numerator), number.denominator))


def _refuse_longer(length: int) -> None:
    if length > LONGEST_VALUE:
        raise refusal(f"a text grew past the limit of {LONGEST_VALUE:,} characters.")


def _arithmetic(operate: Callable[[Fraction, Fraction], Fraction | int]) -> Callable[[Any, Any], Fraction]:
    def calculate(left: Any, right: Any) -> Fraction:
        result = Fraction(operate(_number(left), _number(right)))
        _refuse_past(_bits(result))
        return result

    return calculate


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    _refuse_past(_bits(base) * min(abs(math.trunc(exponent)), _MOST_BITS + 1))
    return base ** int(exponent) if exponent.denominator == 1 else Fraction(f"{math.pow(base, exponent):.15g}")


def _add(left: Any, right: Any) -> Any:
    pair = (left, right)
    numbers = [_number_or_none(value) is not None for value in pair]
    texts = all(isinstance(value, str) for value in pair)
    unquoted = [isinstance(value, Bare) for value in pair]
    labelled = any(type(value) is Quoted and not number for value, number in zip(pair, numbers, strict=True))
    if labelled or (texts and not (all(unquoted) and any(numbers))):
        _refuse_longer(len(text_of(left)) + len(text_of(right)))
        return Quoted(text_of(left) + text_of(right))
    return _arithmetic(operator.add)(left, right)


def _equal(left: Any, right: Any) -> bool:
    pair = (left, right)
    flags = [_FLAGS.get(str(value).lower()) if isinstance(value, bool | Quoted) else None for value in pair]
    if None not in flags:
        return flags[0] == flags[1]
    # Leading zeros make a code, such as a postcode, unless it is compared with a real number.
    amounts = all(isinstance(value, Bare) and not _PADDED.match(value) for value in pair)
    if amounts or any(isinstance(value, Fraction) for value in pair):
        _refuse_equal_by_one_reading(left, right)
        first, second = map(_number_or_none, pair)
        if first is not None or second is not None:
            return first == second
    return bool(left == right)


def _refuse_equal_by_one_reading(left: Any, right: Any) -> None:
    """`1,250` is neither equal nor unequal to 1250 until its decimal mark is known."""
    for one, other in ((left, right), (right, left)):
        if one != other and _number_or_none(other) in _readings(one).values():
            raise _unclear_number(one)


def _contains(item: Any, container: Any) -> bool:
    if isinstance(container, list):
        return any(_equal(item, member) for member in container)
    return text_of(item) in (container if isinstance(container, dict) else _text(container))


def _comparable(*values: Any) -> list[Any]:
    """Text that holds an amount, such as $900, would sort wrongly, so only words, ISO dates and times may."""
    if all(isinstance(value, str) and _SORTS_AS_TEXT.match(value) and value.strip() for value in values):
        return list(values)
    return [_number(value) for value in values]


def _ordering(compare: Callable[[Any, Any], bool]) -> Callable[[Any, Any], bool]:
    return lambda left, right: compare(*_comparable(left, right))


def _extreme(choose: Callable[[list[Any]], Any]) -> Callable[..., Any]:
    return lambda first, *more: choose(_comparable(*([first, *more] if more or not isinstance(first, list) else first)))


def _round(value: Any, places: Any = Fraction(0)) -> Fraction:
    """Halves go away from zero, as on a bill."""
    number, scale = _number(value), _power(Fraction(10), Fraction(whole(places)))
    return math.floor(abs(number) * scale + Fraction(1, 2)) / scale * (-1 if number < 0 else 1)


def _fixed(value: Any, places: Any) -> Quoted:
    return Quoted(f"{Decimal(text_of(_round(value, places))):.{whole(places)}f}")


def _text(value: Any) -> str:
    if not isinstance(value, str | Fraction):
        raise refusal(f"'{shorten(text_of(value)) or 'null'}' is not text.")
    return text_of(value)


def _replace(value: Any, old: Any, new: Any) -> Bare:
    text, old, new = _text(value), _text(old), _text(new)
    _refuse_longer(len(text) + text.count(old) * len(new))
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
