"""An audit's totals in words, for the console and the page."""

from optics.audit.findings import AuditResult
from optics.words import plural

NO_HEALING = "An audit heals nothing. If a test passes only by healing, run 'optics heals apply' first."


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
