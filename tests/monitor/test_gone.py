"""Tests that disappear, and rounds that end early."""

import pytest
from rig.processes import wait_for

from optics.monitor.state import AnnouncedState
from optics.monitor.transitions import THE_RUN, note_gone


@pytest.mark.slow
def test_a_test_that_disappears_is_announced_once_and_a_filtered_one_never(project, webhook):
    monitor = {"alerts": [webhook.address], "keep_runs": 1}
    project.configure(monitor=monitor)
    project.write_tests({"Home": ["Sleep | 0"], "Search": ["Sleep | 0"]}, {"Pay": ["Assert Equality | 1 | 2"]})
    project.write("checkout.csv", "test_case,test_step\nCheckout,Pay\n")
    project.optics("monitor", exits=1)
    [first] = (project.folder / ".optics/local/runs").iterdir()
    (first / "notes.txt").write_text("mine")

    project.configure(monitor=monitor, include=["Home", "Check*"])
    project.write("checkout.csv", "test_cse,test_step\nCheckout,Pay\n")
    assert "include 'Check*' matches no test" in project.optics("monitor").stderr
    assert project.optics("monitor").printed == ""
    _, gone = webhook.alerts
    assert gone["title"].endswith("Checkout (gone)")
    assert "It was failing" in gone["message"]
    assert "unknown column 'test_cse'" in gone["message"]
    assert [path.name for path in first.iterdir()] == ["notes.txt"]
    assert len(list(first.parent.iterdir())) == 2

    project.write("test_cases.csv", "")
    project.optics("monitor", exits=3)
    assert "Gone: Home\n" in webhook.alerts[2]["message"]


@pytest.mark.parametrize(
    ("subject", "stored_name", "is_gone"),
    [
        ("Pay [phone]", "Pay", False),
        ("Pay [phone]", "", False),
        ("Pay", "", False),
        (THE_RUN, "", False),
        ("Pay [EU]", "Pay [EU]", True),
        ("Pay now", "", True),
    ],
)
def test_a_configuration_is_no_part_of_a_tests_name(subject, stored_name, is_gone):
    assert bool(note_gone({subject: AnnouncedState(test=stored_name)}, ["Pay"], [])) == is_gone


def test_a_round_that_is_stopped_or_has_no_config_leaves_no_pass(project, site):
    def success():
        return 'optics_run_success{project="project"} 1.0' in (project.folder / "optics.prom").read_text()

    project.configure(monitor={"metrics_file": "optics.prom"})
    project.write_tests({"Wait": ["Sleep | 0"]})
    project.optics("monitor")
    assert success()
    passed = (project.folder / "optics.prom").read_text()

    project.write_tests({"Wait": [f"Launch App | {site.show('<h1>Shop</h1>')}", "Sleep | 600"]})
    with project.start("monitor") as monitor:
        try:
            wait_for(lambda: site.visits)
            assert not (project.output / "results.json").exists()
        finally:
            monitor.terminate()
    assert (monitor.returncode, success()) == (143, False)

    project.write("optics.prom", passed)
    (project.folder / "config.yaml").unlink()
    project.optics("monitor", exits=2)
    assert not success()
