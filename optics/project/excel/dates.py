"""Showing a number of days as the date or time that one section of a format asks for."""

import calendar
import re
from datetime import date, datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal

from optics.project.excel.format_codes import FormatSection, Token, sections_of
from optics.project.excel.numbers import Shown

_DAY = 24 * 60 * 60
_SECONDS_IN = {"h": 3600, "m": 60, "s": 1}
_EPOCH = date(1899, 12, 30)
_DAYS_TO_1904 = 1462
# Excel counts a 29 February 1900, which never was.
_FALSE_LEAP_DAY = 60
_LAST_DAY = (date.max - _EPOCH).days
_DATE_CODE = re.compile(r"y+|m+|d+|h+|s+|e+|g+|b+|a{3,}|\[.*|am/pm|a/p")
_OTHER_CALENDAR_CODE = re.compile(r"e+|g+|b+|a{3,}")
_NAME_CODE = re.compile(r"m{3,}|d{3,}|am/pm")
_SYSTEM_LOCALES = ("f800", "f400", "x-sysdate", "x-systime")


class NoSuchDate(Exception):
    """The number is outside the calendar, so the spreadsheet shows ####."""


def is_date(section: FormatSection) -> bool:
    return any(map(_DATE_CODE.fullmatch, section.codes))


def is_regional(section: FormatSection) -> bool:
    """Whether it shows as the computer's region decides, in another calendar, or with names that are not English."""
    if section.locale in _SYSTEM_LOCALES or _has_other_calendar(section):
        return True
    return any(map(_NAME_CODE.fullmatch, section.codes)) and not _is_english(section.locale)


def _is_english(locale: str) -> bool:
    return not locale or locale.startswith("en") or locale.endswith("09")


def _has_other_calendar(section: FormatSection) -> bool:
    calendar = section.locale.partition(",")[2][-2:]
    if re.fullmatch("[0-9a-f]+", section.locale):
        calendar = section.locale[-6:-4]
    return calendar.lstrip("0") not in ("", "1", "2") or any(map(_OTHER_CALENDAR_CODE.fullmatch, section.codes))


def in_iso_form(section: FormatSection) -> list[Token]:
    """The tokens that show the same parts year first, and on the 24-hour clock."""
    units = {code[0] for code in _with_minutes(section.tokens) if code}
    parts = []
    if units & set("ymdegb"):
        parts.append("yyyy-mm-dd")
    if units & set("hns"):
        parts.append("hh:mm:ss" if "s" in units else "hh:mm")
    return sections_of(" ".join(parts) or "yyyy-mm-dd")[0].tokens


def days_of(moment: str, from_1904: bool) -> float:
    """The number for a date or a time in ISO form, as a strict workbook stores it."""
    if "-" not in moment:
        return days_of(f"{_EPOCH}T{moment.removeprefix('T')}", from_1904=False)
    since = datetime.fromisoformat(moment).replace(tzinfo=None) - datetime.fromordinal(_EPOCH.toordinal())
    days = since / timedelta(days=1)
    if days < 1:
        return days
    if from_1904:
        return days - _DAYS_TO_1904
    return days - 1 if since.days <= _FALSE_LEAP_DAY else days


class DateWriter:
    def __init__(self, tokens: list[Token], from_1904: bool) -> None:
        self._texts = [token.text for token in tokens]
        self._codes = _with_minutes(tokens)
        self._from_1904 = from_1904
        self._twelve_hours = "am/pm" in self._codes or "a/p" in self._codes
        self._places = self._codes.count("0")
        self.has_day = any(code.startswith(("y", "m", "d")) for code in self._codes)

    def write(self, days: Decimal) -> Shown:
        # Excel rounds to the second or the shown part of it, and cuts off what a larger unit leaves.
        ticks = int((days * _DAY).scaleb(self._places).to_integral_value(ROUND_HALF_UP))
        seconds, part_of_second = divmod(ticks, 10**self._places)
        decimals = iter(f"{part_of_second:0{self._places}}")
        day = self._day(seconds // _DAY) if self.has_day else (0, 0, 0, 0)
        pieces = []
        for code, text in zip(self._codes, self._texts, strict=True):
            if code == "0":
                pieces.append(next(decimals))
            elif code.startswith(("y", "m", "d")):
                pieces.append(_part_of_day(code, *day))
            elif code.startswith(("h", "n", "s", "[", "a")):
                pieces.append(self._part_of_time(code, text, seconds))
            else:
                pieces.append(text)
        return "".join(pieces), not ticks

    def _day(self, days: int) -> tuple[int, int, int, int]:
        """The year, month, day and weekday."""
        if self._from_1904:
            days += _DAYS_TO_1904
        if days > _LAST_DAY:
            raise NoSuchDate
        day = _EPOCH + timedelta(days)
        if days > _FALSE_LEAP_DAY:
            return day.year, day.month, day.day, day.weekday()
        month = 1 if days <= 31 else 2
        return 1900, month, days - 31 * (month - 1), day.weekday()

    def _part_of_time(self, code: str, text: str, seconds: int) -> str:
        hour = seconds // 3600 % 24
        if code.startswith("["):
            return f"{seconds // _SECONDS_IN[code[1]]:0{len(text)}}"
        if code.startswith("a"):
            return (text.upper() if code == "am/pm" else text).split("/")[hour >= 12]
        if self._twelve_hours:
            hour = hour % 12 or 12
        number = {"h": hour, "n": seconds // 60 % 60, "s": seconds % 60}[code[0]]
        return f"{number:0{min(len(code), 2)}}"


def _with_minutes(tokens: list[Token]) -> list[str]:
    """The tokens' codes, with `n` for an `m` that means minutes, since it follows hours or comes before seconds."""
    codes = [token.code for token in tokens]
    places = [place for place, code in enumerate(codes) if _DATE_CODE.fullmatch(code) and "/" not in code]
    units = ["", *(codes[place].lstrip("[")[0] for place in places), ""]
    for before, place, after in zip(units, places, units[2:], strict=False):
        if codes[place] in ("m", "mm") and (before == "h" or after == "s"):
            codes[place] = "n" * len(codes[place])
    return codes


def _part_of_day(code: str, year: int, month: int, day: int, weekday: int) -> str:
    unit, length = code[0], len(code)
    if unit == "y":
        return str(year) if length > 2 else f"{year % 100:02}"
    if length <= 2:
        return f"{month if unit == 'm' else day:0{length}}"
    name = calendar.month_name[month] if unit == "m" else calendar.day_name[weekday]
    if code == "mmmmm":
        return name[0]
    return name[:3] if length == 3 else name
