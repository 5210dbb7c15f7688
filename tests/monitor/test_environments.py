"""The monitor with environments, tags and rows of data."""

import pytest


@pytest.mark.slow
def test_each_environment_has_its_own_alerts_and_a_tag_forgets_no_failure(project, webhook):
    environments = {"staging": {"variables": {"stock": "0"}}, "live": {"variables": {"stock": "5"}}}
    project.configure(monitor={"alerts": [webhook.address], "metrics_file": "m.prom"}, environments=environments)
    project.write_suite({}, {"Count": ["Assert Equality | ${stock} | ${wanted}"], "Idle": ["Sleep | 0"]})
    project.write("test_cases.csv", "test_case,test_step,tags,data\nStock,Count,,goods.csv\nHome,Idle,smoke,\n")
    project.write("goods.csv", "product,wanted\nKettle,5\n")
    project.optics("monitor", "--env", "staging", exits=1)
    project.optics("monitor", "--env", "live")
    assert 'optics_run_success{environment="live",project="project"} 1' in (project.folder / "m.prom").read_text()
    project.optics("monitor", "--env", "staging", "--tag", "smoke")
    project.optics("monitor", "--env", "staging", exits=1)
    assert [alert["title"] for alert in webhook.alerts] == ["Optics, project in staging: Stock [Kettle] (failing)"]

    line = project.optics("monitor", "--print-cron", "--env", "live", "--exclude-tag", "smoke").stdout
    assert line.endswith(" --env live --exclude-tag smoke\n")
    project.optics("monitor", "--print-cron", "--tag", "smok", exits=2)
