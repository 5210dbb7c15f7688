"""`junit_output.xml`: a test case for each test, and one for each suite hook that failed."""

import io
from collections.abc import Iterable, Iterator

from junitparser import Error, Failure, JUnitXml, Properties, Property, Skipped, TestCase, TestSuite

from optics.report import lines
from optics.report.failures import attempts_of, every_failure
from optics.report.used_values import step_line_with_values
from optics.results import CaseResult, Heal, RunResult, Status


def junit_xml(result: RunResult) -> bytes:
    suite = TestSuite(lines.printable(result.project))
    suite.timestamp = result.started
    for name, value in vars(result.usage).items():
        suite.add_property(name, str(value))
    if result.environment:
        suite.add_property("environment", lines.printable(result.environment))
    failed_hooks = [hook for hook in result.hooks if hook.status in (Status.FAILED, Status.INTERRUPTED)]
    cases = [_case(case, result.project) for case in (*result.tests, *failed_hooks)]
    # A CI server that reads only this file must not take a run that did nothing for a pass.
    if result.status is not Status.PASSED and all(case.is_passed or case.is_skipped for case in cases):
        cases.append(_case_for_the_run(result))
    suite.add_testcases(cases)
    report = JUnitXml()
    report.add_testsuite(suite)
    report.update_statistics()
    written = io.BytesIO()
    report.write(written)
    return written.getvalue()


def _case_for_the_run(result: RunResult) -> TestCase:
    element = TestCase("The run", lines.printable(result.project), 0)
    if result.error:
        element.result = [Error(lines.printable(result.error.message), lines.printable(result.error.code))]
    else:
        element.result = [Error("The run was stopped.", "interrupted")]
    return element


def _case(case: CaseResult, project: str) -> TestCase:
    element = TestCase(lines.printable(case.title), lines.printable(project), case.seconds)
    if case.status is Status.FAILED and case.error:
        element.result = [_explained(Failure(lines.printable(str(case.error)), case.error.code), case)]
    elif case.status is Status.INTERRUPTED:
        element.result = [_explained(Error("The run was stopped during this test.", "interrupted"), case)]
    elif case.status is Status.SKIPPED:
        element.result = [Skipped("The run ended before this test.")]
    if facts := _facts(case):
        element.append(_properties(facts))
    element.system_out = _text(_attempt_lines(case))
    return element


def _explained(outcome: Error | Failure, case: CaseResult) -> Error | Failure:
    outcome.text = _text(_explanation(case))
    return outcome


def _explanation(case: CaseResult) -> Iterator[str]:
    for step, failure, _ in every_failure(case):
        if step:
            yield step_line_with_values(step)
        yield str(failure)
        yield from (f"{label}: {text}" for label, text in lines.failure_details(failure))


def _facts(case: CaseResult) -> list[tuple[str, str]]:
    """Return the name and the value of each property of the test case."""
    facts = [("tag", tag) for tag in case.tags]
    facts += [(label.lower(), name) for label, name in lines.recordings_of(case)]
    if case.healed:
        facts.append(("healed", "true"))
    if case.flaky:
        facts.append(("flaky", "true"))
    for attempt in case.earlier_attempts:
        facts.append(("failed attempt", str(attempt.error)))
    if case.draft:
        facts.append(("draft", lines.draft_line(case.draft)))
    for step in case.every_step():
        if step.heal:
            facts.append(("heal", _heal_fact(step.heal)))
        if step.written_baseline:
            facts.append(("baseline written", step.written_baseline))
    return facts


def _heal_fact(heal: Heal) -> str:
    fact = f"{heal.from_} -> {heal.to}, by {heal.by}"
    if heal.outcome:
        fact += f": {heal.outcome}"
    if heal.usage.model_calls:
        fact += f" ({lines.usage_line(heal.usage)})"
    return fact


def _properties(facts: list[tuple[str, str]]) -> Properties:
    properties = Properties()
    for name, value in facts:
        properties.add_property(Property(name, lines.printable(value)))
    return properties


def _attempt_lines(case: CaseResult) -> Iterator[str]:
    for label, attempt in attempts_of(case):
        if label:
            yield f"{label.capitalize()} {attempt.status.value}"
        yield from _step_lines(attempt)
        if attempt is not case:
            yield from _explanation(attempt)
            yield ""


def _step_lines(case: CaseResult) -> Iterator[str]:
    for step in case.every_step():
        indent = "  " * step.depth
        yield f"{step.status.value:<8}{indent}{step_line_with_values(step)}"
        if step.heal:
            yield f"{'healed':<8}{indent}{lines.heal_line(step.heal)}"


def _text(raw_lines: Iterable[str]) -> str:
    return "\n".join(map(lines.printable, raw_lines))
