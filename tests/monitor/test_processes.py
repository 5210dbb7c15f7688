"""Deadlines, the lock, and what is left when a run is ended."""

import signal
import subprocess
import sys
import time

import psutil


def wait_until(condition):
    end = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < end
        time.sleep(0.05)
    return found


def alive(processes):
    def is_alive(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return list(filter(is_alive, processes))


def test_the_deadline_ends_a_run_whose_page_and_driver_hang(project, site, webhook):
    project.configure(wait=600, monitor={"alerts": [webhook.address], "deadline": "25s"})
    page = site.show('<button onclick="while (true);">Pay</button>')
    project.write_tests({"Pay": [f"Launch App | {page}", "Press Element | Pay"], "Later": ["Sleep | 0"]})
    with project.start("monitor") as monitor:
        wait_until(lambda: site.events)
        family = psutil.Process(monitor.pid).children(recursive=True)
        next(process for process in alive(family) if "run-driver" in process.cmdline()).suspend()
        assert "still going" in project.optics("monitor", exits=75).stderr
        monitor.communicate(timeout=120)
    assert (monitor.returncode, alive(family)) == (1, [])
    [alert] = webhook.alerts
    assert "Failing: Pay\n  Step: Press Element  Pay" in alert["message"]
    assert "deadline" in alert["message"]
    assert project.results["status"] == project.tests["Pay"]["status"] == "failed"
    assert project.optics("history", "--json").json[0]["runs"] == 1


def test_a_killed_monitor_leaves_no_lock_and_a_loop_stops_cleanly(project, site, webhook):
    project.configure(monitor={"alerts": [webhook.address], "heartbeat_url": webhook.heartbeat})
    launch = f"Launch App | {site.show('<h1>Shop</h1>')}"

    def stop_during_a_run(monitor, how):
        site.visits.clear()
        wait_until(lambda: "/" in site.visits)
        family = psutil.Process(monitor.pid).children(recursive=True)
        monitor.send_signal(how)
        printed = monitor.communicate(timeout=60)
        wait_until(lambda: not alive(family))
        return monitor.returncode, printed

    project.write_tests({"Wait": [launch, "Sleep | 600"]})
    with project.start("monitor") as monitor:
        stop_during_a_run(monitor, signal.SIGKILL)
    project.write_tests({"Wait": [launch]})
    with project.start("monitor", "--every", "1s") as loop:
        wait_until(lambda: webhook.beats)
        project.write_tests({"Wait": [launch, "Sleep | 600"]})
        assert stop_during_a_run(loop, signal.SIGTERM) == (143, ("", ""))
    assert webhook.alerts == []


def test_a_command_that_ignores_signals_is_killed_with_its_orphans(project):
    orphan = "import subprocess; print(subprocess.Popen(['sleep', '600'], start_new_session=True).pid)"
    stubborn = f"trap '' TERM; {sys.executable} -c \"{orphan}\"; echo $$; exec sleep 600"
    script = project.write(
        "supervise.py",
        "from optics.monitor import supervisor\n"
        "supervisor._GRACE_SECONDS = supervisor._HURRIED_SECONDS = 0.1\n"
        f"ending = supervisor.supervise(['sh', '-c', {stubborn!r}], 3)\n"
        "print(ending.overdue, ending.printed)\n",
    )
    overdue, *ids = subprocess.check_output([sys.executable, script], text=True, timeout=60).split()
    assert (overdue, [psutil.pid_exists(int(pid)) for pid in ids]) == ("True", [False, False])
