"""An audit's totals in words, for the console and the page."""

from collections import defaultdict

from optics.audit.findings import AuditResult
from optics.words import plural

NO_HEALING = "An audit heals nothing. If a test passes only by healing, run 'optics heals apply' first."
TRY_BY_HAND = "If one of these saves a user's work, fail it with Mock Request and see that its test fails."
_MOST_TESTS_NAMED = 3


def writes_without_fault(result: AuditResult) -> list[str]:
    """A sentence on each write that the audit saw and never failed."""
    senders = defaultdict(list)
    for test in result.tests:
        for write, reason in test.writes_without_fault().items():
            senders[f"{write} {reason}"].append(test.name)
    return [f"{words} ({_in_tests(names)})." for words, names in senders.items()]


def _in_tests(names: list[str]) -> str:
    return f"in {', '.join(names) if len(names) <= _MOST_TESTS_NAMED else plural(len(names), 'test')}"


def totals(result: AuditResult) -> list[tuple[str, str]]:
    """Each total with the outcome that colours it, the worst first."""
    unnoticed, unknown, noticed = (len(result.with_verdict(verdict)) for verdict in (False, None, True))
    failing = len(result.failing_tests)
    parts = []
    if unnoticed:
        parts.append(("failed", f"{unnoticed} of {plural(result.faults, 'fault')} went unnoticed"))
    if failing:
        parts.append(("failed", f"{plural(failing, 'test')} {'fails' if failing == 1 else 'fail'} with no fault"))
    if result.failed_hooks:
        parts.append(("failed", f"{plural(len(result.failed_hooks), 'suite hook')} failed"))
    if unknown:
        parts.append(("healed", f"{plural(unknown, 'fault')} could not be judged"))
    if noticed and not unnoticed:
        parts.append(("passed", f"{noticed} of {plural(result.faults, 'fault')} noticed"))
    return parts or [("skipped", "No fault was tried")]
