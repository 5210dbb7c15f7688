"""`metrics_file`: the latest run in Prometheus's text format, for node_exporter's textfile collector."""

import time
from collections.abc import Callable

from prometheus_client import CollectorRegistry, Gauge, generate_latest

from optics.results import CaseResult, RunResult, Status

_TEST_GAUGES: dict[str, tuple[str, Callable[[CaseResult], float]]] = {
    "success": ("1 if the test passed.", lambda test: test.status is Status.PASSED),
    "healed": ("1 if the test healed.", lambda test: test.healed),
    "draft_waiting": ("1 if a draft waits for review.", lambda test: bool(test.draft and not test.draft.auto_approved)),
    "duration_seconds": ("How long the test took.", lambda test: test.seconds),
}


def metrics(result: RunResult, undelivered: int) -> bytes:
    registry = CollectorRegistry()
    labels = {"project": result.project}
    if result.environment:
        labels["environment"] = result.environment
    run_gauges = {
        "run_success": ("1 if every test passed.", result.status is Status.PASSED),
        "run_timestamp_seconds": ("When the run ended.", round(time.time())),
        "run_duration_seconds": ("How long the run took.", result.seconds),
        "run_model_calls": ("Calls to a model in the run.", result.usage.model_calls),
        "alerts_undelivered": ("Alerts that wait to be sent again.", undelivered),
    }
    for name, (description, value) in run_gauges.items():
        gauge = Gauge(f"optics_{name}", description, list(labels), registry=registry)
        gauge.labels(**labels).set(value)
    tests_that_ran = [test for test in result.tests if test.status is not Status.SKIPPED]
    for name, (description, measure) in _TEST_GAUGES.items():
        gauge = Gauge(f"optics_test_{name}", description, [*labels, "test", "configuration"], registry=registry)
        for test in tests_that_ran:
            gauge.labels(*labels.values(), test.name, test.configuration).set(measure(test))
    return generate_latest(registry)
