"""Reading the name of a time zone."""

import re
import zoneinfo
from datetime import timedelta, timezone, tzinfo

from optics.words import did_you_mean

OFFSET = re.compile(r"\b(?:utc|gmt) ?([+-]) ?(1[0-4]|0?\d)(?::?([0-5]\d))?\b", re.IGNORECASE)
# The database has these two, but without the daylight saving that those who type them expect.
_WITHOUT_SUMMER = {"est": "America/New_York", "mst": "America/Denver"}


def time_zone(name: str) -> tzinfo:
    """Return the zone of a name such as `Europe/Berlin` or `UTC+2`, in any case. Raises ValueError with a fix."""
    if offset := OFFSET.fullmatch(name):
        sign, hours, minutes = offset.groups("0")
        distance = timedelta(hours=int(hours), minutes=int(minutes))
        return timezone(-distance if sign == "-" else distance)
    key = name.lower().replace(" ", "_")
    if city := _WITHOUT_SUMMER.get(key):
        raise ValueError(f"has the time zone '{name}', which knows no daylight saving. Did you mean '{city}'?")
    zones = {zone.lower(): zone for zone in zoneinfo.available_timezones() - {"localtime", "Factory"}}
    if key in zones:
        return zoneinfo.ZoneInfo(zones[key])
    raise ValueError(f"has the unknown time zone '{name}'.{_suggestion(key, sorted(zones.values()))}")


def _suggestion(key: str, zones: list[str]) -> str:
    city = key.rpartition("/")[2]
    of_city = [zone for zone in zones if zone.lower().endswith(f"/{city}")]
    if of_city:
        return f" Did you mean '{of_city[0]}'?"
    # The name nearest to an abbreviation, such as EST to IST, lies anywhere on earth.
    nearest = did_you_mean(key, zones) if "/" in key else ""
    return nearest or " Name it by a city, such as Europe/Berlin."
