"""`CellFormat`: choosing the section of a format that applies to a value, and the formats that Excel has built in."""

import operator
from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

from optics.project.excel.dates import DateWriter, NoSuchDate, in_iso_form, is_date, is_regional
from optics.project.excel.format_codes import FormatSection, Token, sections_of
from optics.project.excel.numbers import Shown, number_writer

_SYSTEM_DATE = "[$-x-sysdate]yyyy-mm-dd"
# A workbook names these only by their number (ECMA-376, 18.8.30).
BUILT_IN = {
    0: "General",
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    5: "$#,##0;($#,##0)",
    6: "$#,##0;($#,##0)",
    7: "$#,##0.00;($#,##0.00)",
    8: "$#,##0.00;($#,##0.00)",
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    14: _SYSTEM_DATE,
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    20: "h:mm",
    21: "h:mm:ss",
    22: f"{_SYSTEM_DATE} hh:mm",
    # East Asian dates and times, which differ from one of those countries to the next.
    **dict.fromkeys((27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 57, 58), _SYSTEM_DATE),
    **dict.fromkeys((34, 35, 55, 56), f"{_SYSTEM_DATE} hh:mm:ss"),
    32: "[$-x-systime]hh:mm",
    33: "[$-x-systime]hh:mm:ss",
    37: "#,##0;(#,##0)",
    38: "#,##0;(#,##0)",
    39: "#,##0.00;(#,##0.00)",
    40: "#,##0.00;(#,##0.00)",
    41: "#,##0;(#,##0);-",
    42: "$#,##0;$(#,##0);$-",
    43: "#,##0.00;(#,##0.00);-",
    44: "$#,##0.00;$(#,##0.00);$-",
    45: "mm:ss",
    46: "[h]:mm:ss",
    47: "mm:ss.0",
    48: "##0.0E+0",
    49: "@",
}
_COMPARE: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_ALWAYS = ("<=", float("inf"))
_GENERAL = Token("general", "General")


class _Choice(NamedTuple):
    condition: tuple[str, float]
    write: Callable[[Decimal], Shown]
    has_minus: bool
    has_day: bool


class CellFormat:
    def __init__(self, code: str, from_1904: bool = False) -> None:
        sections = sections_of(code or "General")[:4]
        has_text_section = len(sections) == 4 or "@" in sections[-1].codes
        self._text_tokens = sections.pop().tokens if has_text_section else None
        self.is_general = not sections or [section.tokens for section in sections] == [[_GENERAL]]
        self.is_regional = any(is_date(section) and is_regional(section) for section in sections)
        # A number that meets no condition shows in full.
        self._choices = [
            _choice(section, condition, from_1904)
            for section, condition in [*_with_conditions(sections), (FormatSection([_GENERAL]), _ALWAYS)]
        ]

    def text(self, text: str) -> str:
        if self._text_tokens is None:
            return text
        return "".join(text if token.code == "@" else token.text for token in self._text_tokens)

    def number(self, number: float) -> str:
        """Raises NoSuchDate where the spreadsheet shows ####."""
        choice = next(each for each in self._choices if _COMPARE[each.condition[0]](number, each.condition[1]))
        if number < 0 and choice.has_day:
            raise NoSuchDate
        # Excel rounds from 15 digits, so 1.005 becomes 1.01 although the float is a little less.
        text, is_zero = choice.write(Decimal(f"{abs(number):.15g}"))
        return f"-{text.lstrip()}" if number < 0 and choice.has_minus and text and not is_zero else text


def _with_conditions(sections: list[FormatSection]) -> list[tuple[FormatSection, tuple[str, float]]]:
    """Each section with the numbers that it is for. By default those are the positive, the negative and zero."""
    defaults = {2: [(">=", 0.0), ("<", 0.0)], 3: [(">", 0.0), ("<", 0.0), _ALWAYS]}.get(len(sections), [_ALWAYS])
    if len(sections) == 2 and sections[0].condition not in (None, (">=", 0.0)):
        defaults[1] = _ALWAYS
    return [(section, section.condition or default) for section, default in zip(sections, defaults, strict=False)]


def _choice(section: FormatSection, condition: tuple[str, float], from_1904: bool) -> _Choice:
    # A section for negative numbers alone spells its own sign, such as brackets.
    sign, bound = condition
    has_minus = not (sign in ("<", "<=", "=") and bound <= 0 and condition != ("<=", 0))
    if not is_date(section):
        return _Choice(condition, number_writer(section.tokens), has_minus, has_day=False)
    writer = DateWriter(in_iso_form(section) if is_regional(section) else section.tokens, from_1904)
    return _Choice(condition, writer.write, has_minus, writer.has_day)
