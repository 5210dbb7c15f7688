"""`optics monitor` as cron runs it, with a real browser, webhook and mail server."""

import re
import subprocess
from pathlib import Path

import pytest
from prometheus_client.parser import text_string_to_metric_families
from rig.model import press
from rig.project import Project

SHOP = "<h1>Shop</h1><input type=password name=word><button id=go class=primary>Browse</button><p>Open</p>"
NAME = 'Browse "the" shop'


def measured(project):
    families = text_string_to_metric_families((project.folder / "optics.prom").read_text())
    return {(sample.name, sample.labels.get("test")): sample.value for family in families for sample in family.samples}


def test_a_site_that_changes_breaks_and_recovers(tmp_path, site, webhook, mailbox):
    project = Project(tmp_path / "Ana's shop 100%")
    project.write(".env", f"HOOK={webhook.address}\n")
    monitor = {"alerts": ["${HOOK}", mailbox.address], "heartbeat_url": webhook.heartbeat}
    project.configure(monitor=monitor | {"keep_runs": 1, "metrics_file": "optics.prom"}, colour="red")
    steps = [f"Launch App | {site.show(SHOP)}", "Enter Text | css=input | teapot-0453", "Press Element | css=#go"]
    project.write_tests({NAME: [*steps, "Assert Text | css=p | Open | 0.3"]})
    printed = project.optics("monitor", "--print-cron", "--every", "2h").printed
    assert printed.startswith("0 */2 * * * ")
    assert not re.search(r"(?<!\\)%", printed)

    def from_cron(exits):
        line = printed.split(" ", 5)[5].replace("\\%", "%")
        bare = {"PATH": "/usr/bin:/bin", "HOME": str(Path.home())}
        done = subprocess.run(["/bin/sh", "-c", line], cwd="/", env=bare, capture_output=True, text=True, timeout=200)
        assert done.returncode == exits, done
        return done.stdout + done.stderr

    assert re.fullmatch(r"Warning: config.yaml:\d+: .*colour.*\n", from_cron(0))
    assert (webhook.alerts, webhook.beats, project.results["status"]) == ([], 1, "passed")
    assert measured(project)["optics_test_success", NAME] == 1

    site.show(SHOP.replace("id=go", "id=start"))
    assert f"Healed: {NAME}" in from_cron(0)
    assert measured(project)["optics_test_healed", NAME] == 1

    site.show(SHOP.replace("Open", "@everyone &lt;b&gt;teapot-0453&lt;/b&gt; [pay](https://pay.test)"))
    webhook.status = 503
    assert "Address 1 of monitor.alerts did not take the alert" in from_cron(1)
    assert (len(webhook.alerts), len(mailbox.letters)) == (1, 2)
    assert [measured(project)[f"optics_{name}", None] for name in ("run_success", "alerts_undelivered")] == [0, 1]

    webhook.status = 200
    assert from_cron(1) == ""
    failure = webhook.alerts[1]["message"]
    assert re.search(r"Failing: Browse.*\s+Step: Assert Text.*modules.csv:5.*\s+Cause: E0401 .*\*{4}", failure)
    assert not re.search(r"@everyone|<b>|\]\(|https://", failure)
    assert Path(re.search("Report: (.*)", failure)[1]).is_file()
    assert len(list((project.folder / ".optics/local/runs").iterdir())) == 2
    written = [*project.files(".optics", "execution_output").values(), project.files()["optics.prom"]]
    assert not re.search(rb"hook-key-0451|beat-key-0452|teapot-0453", b"".join([*written, failure.encode()]))

    site.show(SHOP)
    assert f"Recovered: {NAME}" in from_cron(0)
    assert [alert["type"] for alert in webhook.alerts] == ["warning", "failure", "success"]
    assert [letter["subject"] for letter in mailbox.letters] == [alert["title"] for alert in webhook.alerts]
    assert webhook.beats == 5
    assert len(list((project.folder / ".optics/local/runs").iterdir())) == 1


def test_a_changed_flow_alerts_with_a_draft_that_the_report_shows(project, site, model, webhook):
    project.use_model(model, self_maintenance={"strategy": "adaptive_heal"}, monitor={"alerts": [webhook.address]})
    page = site.show("<button onclick=\"this.after('Welcome')\">Continue</button>")
    project.write_tests({"Get in": [f"Launch App | {page}", "Press Element | Enter", "Assert Presence | Welcome | 2"]})
    model.replies.append(press("Continue"))
    project.optics("monitor")
    [alert] = webhook.alerts
    assert re.search(r"Draft waiting: Get in\n.*waits for review.*\n  Cause: .*Enter", alert["message"])
    report = (project.output / "report.html").read_text(encoding="utf-8")
    assert re.search(r"<del>[^<]*Enter</del>\s*<ins>[^<]*Continue", report)
    assert "optics versions approve &#39;Get in&#39;" in report


@pytest.mark.parametrize(
    ("file", "mistake", "exits", "cause"),
    [
        ("config.yaml", "include: [never closed\n", 2, "E0503 config.yaml:"),
        ("config.yaml", "include: nothing\n", 3, "No test was selected"),
        ("more.yaml", "Test Cases:\n  - Late: [never closed\n", 2, "E0503 more.yaml:"),
        ("browser", "", 2, "E0102 the browser at gone did not start"),
    ],
)
@pytest.mark.slow
def test_a_run_that_cannot_start_alerts_once(project, webhook, file, mistake, exits, cause):
    monitor = {"alerts": [webhook.address], "heartbeat_url": webhook.heartbeat}
    project.configure(capabilities={"executable_path": "gone"}, monitor=monitor)
    project.write_tests({"Wait": ["Sleep | 0"]})
    with (project.folder / file).open("a") as text:
        text.write(mistake)
    assert cause in project.optics("monitor", exits=exits).stdout
    assert project.optics("monitor", exits=exits).printed == ""
    [alert] = webhook.alerts
    assert cause in alert["message"]
    assert webhook.beats == 0


def test_mistakes_on_the_command_line_run_nothing(project, tmp_path):
    assert "should be a duration" in project.optics("monitor", "--every", "often", exits=2).stderr
    assert "divide an hour" in project.optics("monitor", "--print-cron", "--every", "7m", exits=2).stderr
    (tmp_path / "empty").mkdir()
    assert "has no config.yaml" in project.optics("monitor", tmp_path / "empty", exits=2).stderr
    assert list((tmp_path / "empty").iterdir()) == []


def test_the_cron_line_warns_of_a_variable_that_only_this_shell_has(project):
    project.configure(monitor={"alerts": ["${HOOK}"]})
    project.env["HOOK"] = "json://127.0.0.1/hook-key-0451"
    outcome = project.optics("monitor", "--print-cron")
    assert outcome.stdout.startswith("*/5 * * * * ")
    assert "HOOK is not set" in outcome.stderr
    assert "hook-key" not in outcome.printed
