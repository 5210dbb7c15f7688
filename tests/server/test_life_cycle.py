import signal
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest
from rig.server import Server


def until(condition, seconds=30):
    end = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < end
        time.sleep(0.1)


def has_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def begin_sleeping(session, threads):
    with session.http.stream("GET", f"{session.path}/events") as stream:
        lines = stream.iter_lines()
        next(lines)
        sleeping = threads.submit(session.attempt, "Sleep", 3600)
        next(line for line in lines if "running" in line)
    return sleeping


def test_another_address_needs_a_token(project):
    for command in (["serve"], ["mcp", "--transport", "http"]):
        assert "--token" in project.optics(*command, "--host", "0.0.0.0", exits=2).stderr


@pytest.mark.slow
def test_token_cap_and_idle_timeout(project):
    with Server(project, "serve", "--max-sessions", "1", "--idle-timeout", "2s", token="right") as server:
        for headers in ({}, {"Authorization": "Bearer wrong"}):
            assert httpx.post(f"{server.url}/v1/sessions/start", headers=headers, trust_env=False).status_code == 401
        assert httpx.get(f"{server.url}/health", trust_env=False).status_code == 200
        session = server.session()
        browser = psutil.Process(server.process.pid).children(recursive=True)
        assert server.try_start().status_code == 429
        session.run("Sleep", 2.2)
        assert session.get("variables").status_code == 200
        until(lambda: all(map(has_gone, browser)))
        assert session.get("variables").status_code == 404
        assert "Address already in use" in project.optics("serve", "--port", server.url.split(":")[2], exits=2).stderr


@pytest.mark.slow
def test_a_slow_step_holds_up_only_its_own_session_and_no_ending(project):
    with ThreadPoolExecutor(3) as threads, Server(project, "serve") as server:
        first, second = server.session(), server.session()
        sleeping = begin_sleeping(first, threads)
        waiting = threads.submit(first.attempt, "Evaluate", "${x}", "1")
        assert server.http.get("/health").status_code == 200
        assert second.run("Evaluate", "${x}", "1 + 1")["result"] == "2"
        assert not waiting.done()
        assert server.http.delete(f"{first.path}/stop").json() == {"status": "terminated"}
        assert [sleeping.result().status_code, waiting.result().status_code] == [404, 404]

        browser = psutil.Process(server.process.pid).children(recursive=True)
        sleeping = begin_sleeping(second, threads)
        server.process.send_signal(signal.SIGINT)
        assert (server.process.wait(30), sleeping.result().status_code) == (130, 404)
        assert browser
        until(lambda: all(map(has_gone, browser)))
