"""`optics mute` and quiet hours, through the real commands."""

import json
import time

import pytest
from rig.processes import wait_for

from optics.monitor.mutes import mutes_of

LOCAL = ".optics/local"


def titles(webhook):
    return [alert["title"].removeprefix("Optics, project: ") for alert in webhook.alerts]


def test_a_deploy_during_a_run_pages_nobody_and_what_is_left_is_announced(project, site, webhook):
    monitor = {"alerts": [webhook.address], "heartbeat_url": webhook.heartbeat, "status_page": "status.html"}
    project.configure(monitor=monitor)
    waiting = {"title": "Earlier", "body": "It waited.", "footer": "", "level": "failure"}
    project.write(f"{LOCAL}/monitor.json", json.dumps({"format": 1, "standings": {"Old": {}}, "outbox": [waiting]}))
    until_told = "Execute Script | fetch('/?meetings=1').then(() => 0)"
    project.write_tests({"Pay": [f"Launch App | {site.show('<p>Later</p>')}", until_told, "Assert Equality | 1 | 2"]})

    with project.start("monitor") as run:
        try:
            wait_for(lambda: site.visits)
            assert "are muted until" in project.optics("mute", "--for", "30m").stdout
            assert "has ended" in project.optics("mute", "--off").stdout
        finally:
            site.events.append("meet")
        assert run.communicate(timeout=200) == ("", "")
    assert (run.returncode, webhook.alerts, webhook.beats) == (1, [], 1)
    assert "1 of 1 test failing" in (project.folder / "status.html").read_text(encoding="utf-8")

    assert "Gone: Old" in project.optics("monitor", exits=1).stdout
    assert titles(webhook) == ["Earlier", "1 failing, 1 gone"]


@pytest.mark.slow
def test_a_broken_config_waits_for_a_mute_and_for_quiet_hours_but_not_for_mistaken_ones(project, webhook):
    def run_with(quiet_hours):
        monitor = {"alerts": [webhook.address], "quiet_hours": quiet_hours, "status_page": "status.html"}
        project.configure(monitor=monitor, isolation="nonsense")
        printed = project.optics("monitor", exits=2).printed
        return printed, (project.folder / "status.html").read_text(encoding="utf-8")

    printed, page = run_with("Mon-Sun Europe/Berlin")
    assert (printed, "Alerts are held for quiet hours" in page) == ("", True)
    project.optics("mute", "--for", "1h")
    printed, page = run_with("off")
    assert (printed, "Alerts are muted until" in page) == ("", True)

    project.write(f"{LOCAL}/mute.json", '{"format": 1, "unt')
    printed, page = run_with("Mon-Sun Europe/Berlim")
    assert "mutes nothing" in printed
    assert "Alerts are" not in page
    assert titles(webhook) == ["the run itself (failing)"]


@pytest.mark.slow
def test_environments_are_muted_together_or_alone(project):
    def muted():
        return [name for name in ("staging", "live") if mutes_of(project.folder, name, time.time(), pytest.fail)]

    project.configure(environments={"staging": {}, "live": {}})
    assert "Did you mean 'staging'?" in project.optics("mute", "--for", "1h", "--env", "stagin", exits=2).stderr
    assert "No monitor of project in staging" in project.optics("mute", "--for", "1h", "--env", "Staging").stderr
    assert muted() == ["staging"]
    project.optics("mute", "--for", "2h")
    assert "leave out --env" in project.optics("mute", "--off", "--env", "live", exits=2).stdout
    assert muted() == ["staging", "live"]
    assert project.optics("mute").stdout.count("are muted until") == 2
    project.optics("mute", "--off")
    assert muted() == []

    project.write("config.yaml", "driver_sources: [playwright]\nenvironments: {live: [never closed\n")
    assert "cannot be read" in project.optics("mute", "--for", "1h", "--env", "live").stderr
    assert muted() == ["live"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--for", "30"], "such as 30m"),
        (["--for", "8d"], "at most 7d"),
        (["--for", "1h", "--off"], "only one"),
        (["empty", "--for", "1h"], "has no config.yaml"),
    ],
)
def test_a_mistake_mutes_nothing(project, arguments, said):
    (project.folder / "empty").mkdir()
    assert said in project.optics("mute", *arguments, exits=2).stderr
    assert list(project.folder.rglob(".optics")) == []


@pytest.mark.parametrize(
    "change", [{"format": 2}, {"until": 1e18}, {"until": float("nan")}, {"until": None}, {"since": 4e9, "until": 4e9}]
)
def test_a_file_that_the_command_cannot_have_written_mutes_nothing(project, change):
    def mutes_with(stored):
        project.write(f"{LOCAL}/mute.json", json.dumps(stored))
        warnings = []
        return len(mutes_of(project.folder, "", time.time(), warnings.append)), len(warnings)

    sound = {"format": 1, "environment": "", "since": time.time(), "until": time.time() + 3600}
    assert mutes_with(sound) == (1, 0)
    assert mutes_with(sound | change) == (0, 1)
