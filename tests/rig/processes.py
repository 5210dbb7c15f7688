"""Waiting on processes that a test started."""

import time

import psutil


def wait_for(condition, explanation=str):
    give_up = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < give_up, explanation()
        time.sleep(0.05)


def family_of(process):
    return psutil.Process(process.pid).children(recursive=True)


def wait_until_gone(processes):
    def is_alive(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    wait_for(lambda: not any(map(is_alive, processes)))
