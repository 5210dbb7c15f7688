"""Deadlines, the lock, and what is left when a run is ended."""

import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil

from optics.history.database import History


def wait_until(condition):
    end = time.monotonic() + 200
    while not (found := condition()):
        assert time.monotonic() < end
        time.sleep(0.05)
    return found


@contextmanager
def monitoring(project, *options):
    with project.start("monitor", *options) as monitor:
        try:
            yield monitor
        finally:
            monitor.terminate()


def alive(processes):
    def is_alive(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return list(filter(is_alive, processes))


def test_the_deadline_ends_a_run_whose_page_and_driver_hang(project, site, webhook):
    project.write_tests({"Pay": [f"Launch App | {site.url}/?delay=600"], "Later": ["Sleep | 0"]})
    # On a slow machine a short deadline passes before the page can hang.
    for deadline in (10, 80):
        shutil.rmtree(project.folder / ".optics", ignore_errors=True)
        webhook.alerts.clear()
        settings = {"alerts": [webhook.address], "deadline": deadline}
        project.configure(capabilities={"navigation_timeout_ms": 600_000}, monitor=settings)
        with monitoring(project) as monitor:
            wait_until(lambda: site.visits or monitor.poll() is not None)
            family = psutil.Process(monitor.pid).children(recursive=True) if site.visits else []
            # All but the run's own process: Playwright's, and the browser's.
            for process in family[1:]:
                with suppress(psutil.NoSuchProcess):
                    process.suspend()
            monitor.communicate(timeout=200)
        if family:
            break
        assert (monitor.returncode, len(webhook.alerts)) == (1, 1)
    assert (monitor.returncode, alive(family)) == (1, [])
    [alert] = webhook.alerts
    assert "Failing: Pay\n  Step: Launch App" in alert["message"]
    assert "(monitor.deadline)" in alert["message"]
    assert project.results["status"] == project.tests["Pay"]["status"] == "failed"
    assert [(record.test, record.passed) for record in History(project.folder).records()] == [("Pay", False)]


def test_runs_do_not_overlap_and_a_killed_monitor_leaves_no_lock(project, site, webhook):
    project.configure(monitor={"alerts": [webhook.address], "heartbeat_url": webhook.heartbeat})
    launch = f"Launch App | {site.show('<h1>Shop</h1>')}"

    def stop_during_a_run(monitor, how):
        site.visits.clear()
        wait_until(lambda: "/" in site.visits)
        assert "still going" in project.optics("monitor", exits=75).stderr
        family = psutil.Process(monitor.pid).children(recursive=True)
        monitor.send_signal(how)
        printed = monitor.communicate(timeout=60)
        wait_until(lambda: not alive(family))
        return monitor.returncode, printed

    project.write_tests({"Wait": [launch, "Sleep | 600"]})
    with monitoring(project) as monitor:
        stop_during_a_run(monitor, signal.SIGKILL)
    project.write_tests({"Wait": [launch]})
    site.visits.clear()
    with monitoring(project, "--every", "1s") as loop:
        wait_until(lambda: "/" in site.visits)
        project.write_tests({"Wait": [launch, "Sleep | 600"]})
        wait_until(lambda: webhook.beats)
        assert stop_during_a_run(loop, signal.SIGTERM) == (143, ("", ""))
    assert webhook.alerts == []


def test_a_command_that_ignores_signals_is_killed_with_its_orphans(project):
    stubborn = "trap '' TERM; (setsid sleep 600 & echo $!); echo $$; exec sleep 600"
    script = project.write(
        "supervise.py",
        "from optics.monitor import supervisor\n"
        "supervisor._GRACE_SECONDS = supervisor._HURRIED_SECONDS = 0.1\n"
        f"ending = supervisor.supervise(['sh', '-c', {stubborn!r}], 2)\n"
        "print(ending.overdue, ending.printed)\n",
    )
    overdue, *ids = subprocess.check_output([sys.executable, script], text=True, timeout=60).split()
    assert (overdue, [psutil.pid_exists(int(pid)) for pid in ids]) == ("True", [False, False])
