"""`monitor.quiet_hours`: how they may be written, and which moments they cover."""

import textwrap
from datetime import datetime

import pytest

from optics.monitor.configuration import read_project
from optics.monitor.watch import Watch
from optics.project.quiet_hours import end_of_quiet, is_quiet

NIGHT = "22:00-07:00 Europe/Berlin"


@pytest.fixture
def read(project, monkeypatch, tmp_path):
    """Return the periods and the failure that the monitor finds. `quiet_hours` is on line 3."""
    organization = tmp_path / "org.yaml"
    organization.write_text("monitor: {quiet_hours: 01:00-02:00 UTC}\n")
    monkeypatch.setenv("OPTICS_ORG_CONFIG", str(organization))

    def read(written, rest="", environment=None):
        value = textwrap.indent(written, "    ")
        project.write("config.yaml", f"driver_sources: [playwright]\nmonitor:\n  quiet_hours:{value}\n{rest}")
        loaded, failure = read_project(Watch(project.folder, environment))
        return loaded.settings.monitor.quiet_hours, failure

    return read


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (NIGHT, [NIGHT]),
        ("22:00 – 7:00 (europe/berlin)", [NIGHT]),
        ("Europe/Berlin, from 10pm to 7 AM", [NIGHT]),
        ("22.00-07.00\u00a0Europe/Berlin", [NIGHT]),
        ("22:00-07:00", ["22:00-07:00 local time"]),
        ("22:00-midnight UTC-5", ["22:00-24:00 UTC-05:00"]),
        ("00:00-24:00 utc", ["00:00-24:00 UTC"]),
        ("Sat–Sun America/Port-au-Prince", ["Sat,Sun 00:00-24:00 America/Port-au-Prince"]),
        (f"Friday to Monday {NIGHT}", [f"Mon,Fri,Sat,Sun {NIGHT}"]),
        (f"{NIGHT} on weekdays", [f"Mon,Tue,Wed,Thu,Fri {NIGHT}"]),
        ("Fri 18:00 - Mon 08:00 UTC", ["Fri 18:00-Mon 08:00 UTC"]),
        (f"[{NIGHT}, Sun]", [NIGHT, "Sun 00:00-24:00 Europe/Berlin"]),
        ("\nfrom: 22:00\nto: 07:00\ntimezone: Europe/Berlin", [NIGHT]),
        ("\n- {Start: '22:00', End: 7, Time Zone: Europe/Berlin, days: [Tue, thurs]}", [f"Tue,Thu {NIGHT}"]),
        ("{days: weekends, tz: Asia/Kolkata}", ["Sat,Sun 00:00-24:00 Asia/Kolkata"]),
        ("Sat/Sun UTC", ["Sat,Sun 00:00-24:00 UTC"]),
        ("off", []),
        ("[]", []),
        ("", ["01:00-02:00 UTC"]),
    ],
)
def test_they_are_read_as_people_write_them(read, written, meant):
    periods, failure = read(written)
    assert (list(map(str, periods)), failure) == (meant, None)
    assert read(str(meant)) == (periods, None)


@pytest.mark.parametrize(
    ("written", "line", "said"),
    [
        ("22:00-07:00 Europe/Berlim", 3, "Did you mean 'Europe/Berlin'?"),
        ("22:00-07:00 New York", 3, "Did you mean 'America/New_York'?"),
        ("22:00-07:00 EST", 3, "no daylight saving"),
        ("22:00-07:00 IST", 3, "Name it by a city"),
        ("\nfrom: 22:00\nto: 07:00\ntimezone: Berlin", 6, "Did you mean 'Europe/Berlin'?"),
        ("\nfrom: 22:00\nto: 07:00\ntimzone: UTC", 6, "Did you mean 'timezone'?"),
        ("\nfrom: 22:00\nto: 07:00\ndays: Mo-Fr", 6, "such as Mon-Fri"),
        ("\nfrom: 22:00\nto: 07:00\ntimezone:", 6, "no value for `timezone`"),
        ("{from: 22:00}", 3, "both `from` and `to`"),
        ("{from: 1320, to: 420}", 3, "cannot be read"),
        (f"\n- {NIGHT}\n- 25:00-07:00", 5, "no time of day"),
        (f"\n- {NIGHT}\n- Sat UTC\n- Sun", 6, "Add its zone"),
        (f"Sundy {NIGHT}", 3, "Did you mean 'Sunday'?"),
        ("22:00-07:00, 12:00-13:00", 3, "several as a list"),
        ("Mon-Fri 22:00-07:00, Sat-Sun UTC", 3, "several as a list"),
        ("22:00-07:00 +02:00", 3, "cannot be read"),
        ("22:00-22:00", 3, "at the same time"),
        ("10-11pm", 3, "am or pm"),
        ("true", 3, "cannot be read"),
        ("${NIGHT_0454}", 3, "is not set"),
    ],
)
def test_a_mistake_has_its_line_and_leaves_no_hour_quiet(read, written, line, said):
    periods, failure = read(written)
    assert (periods, failure.source) == ([], f"config.yaml:{line}")
    assert said in failure.message


@pytest.mark.parametrize(
    ("rest", "environment", "meant"),
    [
        ("isolation: nonsense", None, [NIGHT]),
        ("include: [never closed", None, [NIGHT]),
        ("  alerts: [never closed", None, []),
        ("environments: {live: {monitor: {quiet_hours: off}}}\ninclude: [never closed", "live", []),
        ("environments: {live: {monitor: {quiet_hours: 25-7}}}", "live", []),
    ],
)
def test_a_broken_config_is_quiet_only_where_its_hours_are_sure(read, rest, environment, meant):
    periods, failure = read(NIGHT, rest, environment)
    assert failure
    assert list(map(str, periods)) == meant


@pytest.mark.parametrize(
    ("written", "first", "end"),
    [
        (NIGHT, "2027-01-12T21:00Z", "2027-01-13T06:00Z"),
        (NIGHT, "2027-03-27T21:00Z", "2027-03-28T05:00Z"),
        (NIGHT, "2027-10-30T20:00Z", "2027-10-31T06:00Z"),
        (f"Sun {NIGHT}", "2027-01-17T21:00Z", "2027-01-18T06:00Z"),
        (f"[Mon-Fri {NIGHT}, Sat-Sun]", "2027-01-15T21:00Z", "2027-01-17T23:00Z"),
        ("Fri 18:00-Mon 08:00 Pacific/Auckland", "2027-01-15T05:00Z", "2027-01-17T19:00Z"),
    ],
)
def test_they_follow_the_clock_of_their_zone(read, written, first, end):
    periods, _ = read(written)
    first, end = (datetime.fromisoformat(each).timestamp() for each in (first, end))
    assert [is_quiet(periods, moment) for moment in (first - 1, first, end - 1, end)] == [False, True, True, False]
    assert end_of_quiet(periods, first + 1) == end


def test_config_show_has_each_environments_own(project):
    live = {"monitor": {"quiet_hours": "Sun UTC", "status_page": "off"}}
    project.configure(monitor={"quiet_hours": NIGHT, "status_page": "public"}, environments={"live": live})

    def shown(*options):
        settings = project.optics("config", "show", "--json", *options).json
        return [(each["value"], each["level"]) for each in settings if each["key"].endswith(("_hours", "_page"))]

    assert shown() == [([NIGHT], "project"), ("public/index.html", "project")]
    assert shown("--env", "live") == [(["Sun 00:00-24:00 UTC"], "environment"), (None, "environment")]
