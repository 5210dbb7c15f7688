"""Reading one period of quiet hours from text such as `Mon-Fri 22:00-07:00 Europe/Berlin`.

A mistake is a ValueError whose message goes on from the setting's name.
"""

import re
from datetime import tzinfo

from optics.project.quiet_hours import DAY_NAMES, EVERY_DAY, MINUTES_A_DAY, MINUTES_A_WEEK, QuietPeriod
from optics.project.time_zones import OFFSET, time_zone
from optics.words import did_you_mean, tidy

EXAMPLE = "22:00-07:00 Europe/Berlin"
_DAY_GROUPS = {"weekday": range(5), "weekend": range(5, 7), "daily": range(7), "every day": range(7)}
_DASHES = re.compile("[\u2010-\u2015\u2212]")
_TO = r" ?(?:-|\b(?:to|until)\b) ?"
_DAY = r"\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:days?)?\b"
_TIME = r"(?<![\d:.])(?:\d{1,2}(?:[:.]\d\d(?::00)?)?(?: ?[ap]m)?|midnight|noon)(?![\w:])"
_HOURS = re.compile(rf"({_TIME}){_TO}({_TIME})", re.IGNORECASE)
_ACROSS_DAYS = re.compile(rf"({_DAY}) ({_TIME}){_TO}({_DAY}) ({_TIME})", re.IGNORECASE)
_DAYS = re.compile(rf"({_DAY})(?:{_TO}({_DAY}))?|\b({'|'.join(_DAY_GROUPS)})s?\b", re.IGNORECASE)
_ZONE = re.compile(rf"{OFFSET.pattern}|\b(?!{_DAY})[a-z]+/[a-z][\w/+-]*", re.IGNORECASE)
_FILLER = re.compile(r"[,;&/()\[\]]|\b(?:from|on|and|in|all day|local time)\b", re.IGNORECASE)


def read_period(written: str) -> QuietPeriod:
    text = _DASHES.sub("-", tidy(written))
    # An offset would pass for a time, so the zone is taken out first.
    named_zone, text = _take(_ZONE, text)
    across_days, text = _take(_ACROSS_DAYS, text)
    if across_days:
        return _period_across_days(across_days, _zone(named_zone, text, written))
    hours, text = _take(_HOURS, text)
    if hours and _has_days_on_both_sides(hours):
        raise _not_understood(written)
    days = frozenset(day for found in _DAYS.finditer(text) for day in _days(found))
    if not hours and not days:
        raise _not_understood(written)
    zone = _zone(named_zone, _DAYS.sub(" ", text), written)
    if not hours:
        return QuietPeriod(days, 0, MINUTES_A_DAY, zone)
    start, end = _start_and_end(hours[1], hours[2])
    if start == end:
        raise ValueError("starts and ends at the same time. For whole days, name only the days or write 00:00-24:00.")
    minutes = (end - start) % MINUTES_A_DAY or MINUTES_A_DAY
    return QuietPeriod(days or EVERY_DAY, start, minutes, zone)


def _take(pattern: re.Pattern[str], text: str) -> tuple[re.Match[str] | None, str]:
    """Return the first match, and the text without it."""
    return pattern.search(text), pattern.sub(" ", text, count=1)


def _has_days_on_both_sides(hours: re.Match[str]) -> bool:
    """As in `Mon-Fri 22:00-07:00, Sat-Sun`, which is meant as two periods."""
    before, after = hours.string[: hours.start()], hours.string[hours.end() :]
    return bool(_DAYS.search(before) and _DAYS.search(after))


def _period_across_days(found: re.Match[str], zone: tzinfo | None) -> QuietPeriod:
    first_day = _day(found[1])
    start, end = _start_and_end(found[2], found[4])
    minutes = ((_day(found[3]) - first_day) * MINUTES_A_DAY + end - start) % MINUTES_A_WEEK
    if not minutes:
        raise ValueError("starts and ends at the same time. Change one of the two.")
    return QuietPeriod(frozenset({first_day}), start, minutes, zone)


def _zone(named: re.Match[str] | None, rest: str, written: str) -> tzinfo | None:
    """`rest` is what is left of the text. It may only be a zone's name with no slash, such as UTC."""
    rest = tidy(_FILLER.sub(" ", rest))
    if not rest:
        return time_zone(named[0]) if named else None
    if named or not rest.replace(" ", "").isalpha():
        raise _not_understood(written, did_you_mean(rest, DAY_NAMES))
    return time_zone(rest)


def _not_understood(written: str, suggestion: str = "") -> ValueError:
    forms = f"'{EXAMPLE}' or 'Sat-Sun Europe/Berlin'"
    return ValueError(f"cannot be read from '{written}'.{suggestion} Write such as {forms}, and several as a list.")


def _day(name: str) -> int:
    return [each[:3] for each in DAY_NAMES].index(name[:3].title())


def _days(found: re.Match[str]) -> list[int]:
    first, last, group = found.groups()
    if group:
        return list(_DAY_GROUPS[group.lower()])
    count = (_day(last or first) - _day(first)) % 7 + 1
    return [(_day(first) + number) % 7 for number in range(count)]


def _start_and_end(start: str, end: str) -> tuple[int, int]:
    for one, other in ((start, end), (end, start)):
        may_be_either = re.fullmatch(r"([1-9]|1[0-2])([:.]\d\d)?", one)
        if may_be_either and other.lower().endswith(("am", "pm")):
            raise ValueError(f"does not say whether '{one}' is am or pm. Add that, or use the 24-hour clock.")
    if _minutes(start) == MINUTES_A_DAY:
        raise ValueError("cannot start at 24:00. Write 00:00.")
    return _minutes(start), _minutes(end)


def _minutes(written: str) -> int:
    text = written.lower().replace("midnight", "12am").replace("noon", "12pm")
    hour, minute, *_ = map(int, [*re.findall(r"\d+", text), "0"])
    has_half = text.endswith(("am", "pm"))
    is_real = minute < 60 and hour * 60 + minute <= MINUTES_A_DAY and (1 <= hour <= 12 or not has_half)
    if not is_real:
        raise ValueError(f"has '{written}', which is no time of day. Write such as 22:00 or 10pm.")
    if has_half:
        hour = hour % 12 + (12 if text.endswith("pm") else 0)
    return hour * 60 + minute
