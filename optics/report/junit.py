"""`junit_output.xml`: one case a test, and one for each suite hook that failed."""

import io

from junitparser import Error, Failure, JUnitXml, Properties, Property, Skipped, TestCase, TestSuite

from optics.report import lines
from optics.results import CaseResult, RunResult, Status, StepResult


def junit_xml(result: RunResult) -> bytes:
    suite = TestSuite(lines.printable(result.project))
    suite.timestamp = result.started
    for name, value in vars(result.usage).items():
        suite.add_property(name, str(value))
    failed_hooks = [hook for hook in result.hooks if hook.status in (Status.FAILED, Status.INTERRUPTED)]
    cases = [_case(case, result.project) for case in (*result.tests, *failed_hooks)]
    # A CI server that reads only this file must not take a run that did nothing for a pass.
    if result.status is not Status.PASSED and all(case.is_passed or case.is_skipped for case in cases):
        cases.append(run := TestCase("The run", lines.printable(result.project), 0))
        why = (result.error.message, result.error.code) if result.error else ("The run was stopped.", "interrupted")
        run.result = [Error(*map(lines.printable, why))]
    suite.add_testcases(cases)
    report = JUnitXml()
    report.add_testsuite(suite)
    report.update_statistics()
    written = io.BytesIO()
    report.write(written)
    return written.getvalue()


def _case(case: CaseResult, project: str) -> TestCase:
    element = TestCase(lines.printable(case.title), lines.printable(project), case.seconds)
    step, failure = lines.cause_of(case)
    if case.status is Status.FAILED and failure:
        outcome = Failure(lines.printable(str(case.error or failure)), failure.code)
        details = [f"{label}: {text}" for label, text in lines.failure_details(failure)]
        outcome.text = _text([*([lines.step_line(step)] if step else []), str(failure), *details])
        element.result = [outcome]
    elif case.status is Status.INTERRUPTED:
        element.result = [Error("The run was stopped during this test.", "interrupted")]
    elif case.status is Status.SKIPPED:
        element.result = [Skipped("The run ended before this test.")]
    if properties := _properties(case):
        element.append(properties)
    element.system_out = _text([line for step in case.every_step() for line in _step_lines(step)])
    return element


def _properties(case: CaseResult) -> Properties | None:
    facts = [("healed", "true")] * case.healed + [("flaky", "true")] * case.flaky
    facts += [("failed attempt", str(attempt.error)) for attempt in case.earlier_attempts]
    facts += [("draft", lines.draft_line(case.draft))] if case.draft else []
    for heal in (step.heal for step in case.every_step() if step.heal):
        cost = f" ({lines.usage_line(heal.usage)})" if heal.usage.model_calls else ""
        facts.append(("heal", f"{heal.from_} -> {heal.to}, by {heal.by}{cost}"))
    properties = Properties()
    for name, value in facts:
        properties.add_property(Property(name, lines.printable(value)))
    return properties if facts else None


def _step_lines(step: StepResult) -> list[str]:
    indent = "  " * step.depth
    said = [f"{step.status.value:<8}{indent}{lines.step_line(step)}"]
    return said + ([f"{'healed':<8}{indent}{lines.heal_line(step.heal)}"] if step.heal else [])


def _text(said: list[str]) -> str:
    return "\n".join(map(lines.printable, said))
