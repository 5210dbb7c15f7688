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
    if city := _WITHOUT_SUMMER.get(_key(name)):
        raise ValueError(f"has the time zone '{name}', which knows no daylight saving. Did you mean '{city}'?")
    if zone := zone_named(name):
        return zoneinfo.ZoneInfo(zone)
    fix = zone_suggestion(name) or " Name it by a city, such as Europe/Berlin."
    raise ValueError(f"has the unknown time zone '{name}'.{fix}")


def zone_named(name: str) -> str | None:
    """Return the database's spelling of a name in any case."""
    return next((zone for zone in _zones() if zone.lower() == _key(name)), None)


def zone_suggestion(name: str) -> str:
    """Return a sentence with the zone that was probably meant, or an empty text."""
    zones = _zones()
    city = _key(name).rpartition("/")[2]
    of_city = [zone for zone in zones if zone.lower().endswith(f"/{city}")]
    if of_city:
        return f" Did you mean '{of_city[0]}'?"
    # The name nearest to an abbreviation, such as EST to IST, lies anywhere on earth.
    return did_you_mean(name, zones) if "/" in name else ""


def _zones() -> list[str]:
    return sorted(zoneinfo.available_timezones() - {"localtime", "Factory"})


def _key(name: str) -> str:
    return name.strip().lower().replace(" ", "_")
