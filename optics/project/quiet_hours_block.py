"""Reading `monitor.quiet_hours` from the config: a text, a mapping, or a list of either."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from optics.project.kinds import key_of
from optics.project.quiet_hours import QuietPeriod
from optics.project.quiet_hours_text import EXAMPLE, read_period
from optics.project.settings import is_switched_off
from optics.project.time_zones import time_zone
from optics.project.yaml_nodes import YamlNode
from optics.words import did_you_mean

T = TypeVar("T")
TextOf = Callable[[YamlNode], str]  # A value's text, with environment variables filled in.

_KEYS = ("from", "to", "days", "timezone")
_OTHER_SPELLINGS = {"start": "from", "end": "to", "until": "to", "day": "days", "zone": "timezone", "tz": "timezone"}


class QuietHoursError(Exception):
    """`complaint` goes on from the setting's name."""

    def __init__(self, line: int, complaint: str) -> None:
        self.line = line
        self.complaint = complaint


def read_quiet_hours(node: YamlNode, text_of: TextOf) -> list[QuietPeriod]:
    if node.shape == "text" and is_switched_off(text_of(node)):
        return []
    items = node.nonblank_items
    periods = [_period(item, text_of) for item in items]
    zones = {period.zone for period in periods if period.zone}
    for item, period in zip(items, periods, strict=True):
        if len(zones) > 1 and not period.zone:
            raise QuietHoursError(item.line, "has several time zones, and this entry names none. Add its zone.")
    if len(zones) == 1:
        [zone] = zones
        return [replace(period, zone=zone) for period in periods]
    return periods


def _period(node: YamlNode, text_of: TextOf) -> QuietPeriod:
    if node.shape != "map":
        return _read(read_period, _text(node, text_of), node.line)
    fields = _fields(node)
    if ("from" in fields) != ("to" in fields) or not fields.keys() & {"from", "days"}:
        raise QuietHoursError(node.line, "needs both `from` and `to`, or only `days`.")
    parts = []
    if days := fields.get("days"):
        parts.append(_days(days, text_of))
    if "from" in fields:
        parts.append(f"{_text(fields['from'], text_of)}-{_text(fields['to'], text_of)}")
    period = _read(read_period, " ".join(parts), fields.get("from", node).line)
    if zone := fields.get("timezone"):
        return replace(period, zone=_read(time_zone, _text(zone, text_of), zone.line))
    return period


def _fields(node: YamlNode) -> dict[str, YamlNode]:
    """Unlike elsewhere, an unknown or repeated key is an error: without it, other hours would be quiet."""
    fields = {}
    for key, value in node.pairs:
        name = _OTHER_SPELLINGS.get(key_of(key.text), key_of(key.text))
        if name not in _KEYS:
            fix = did_you_mean(key.text, _KEYS) or f" Its keys are {', '.join(_KEYS)}."
            raise QuietHoursError(key.line, f"has the unknown key '{key.text}'.{fix}")
        if name in fields:
            raise QuietHoursError(key.line, f"has `{name}` twice. Write several periods as a list.")
        if value.null:
            raise QuietHoursError(key.line, f"has no value for `{key.text}`. Give one, or remove the key.")
        fields[name] = value
    return fields


def _days(node: YamlNode, text_of: TextOf) -> str:
    """Return the days as one text, which is read alone first so that a mistake gets its own line."""
    days = ",".join(_text(item, text_of) for item in node.items)
    try:
        read_period(days)
    except ValueError:
        raise QuietHoursError(node.line, f"has '{days}' for its days. Write such as Mon-Fri or [Sat, Sun].") from None
    return days


def _text(node: YamlNode, text_of: TextOf) -> str:
    if node.shape != "text" or node.null:
        raise QuietHoursError(node.line, f"needs one text here. A whole period is such as '{EXAMPLE}'.")
    return text_of(node).strip()


def _read(read: Callable[[str], T], text: str, line: int) -> T:
    try:
        return read(text)
    except ValueError as error:
        raise QuietHoursError(line, str(error)) from None
