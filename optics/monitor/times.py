"""Moments and lengths of time, in words."""

from datetime import UTC, datetime

_UNITS = (("d", 86400), ("h", 3600), ("min", 60), ("s", 1))


def local_time(moment: float) -> str:
    return f"{datetime.fromtimestamp(moment, UTC).astimezone():%a %d %b %Y, %H:%M %Z}"


def utc_time(moment: float) -> str:
    return f"{datetime.fromtimestamp(moment, UTC):%Y-%m-%d %H:%M} UTC"


def length(seconds: float) -> str:
    """Such as `2 h 5 min`: the largest unit, and the one after it."""
    left = round(seconds)
    parts: list[str] = []
    for unit, size in _UNITS:
        count, left = divmod(left, size)
        if count or parts:
            parts.append(f"{count} {unit}" if count else "")
    return " ".join(parts[:2]).strip() or "0 s"
