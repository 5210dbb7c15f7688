"""The check to suggest for a fault that went unnoticed, from how its run differed from the baseline."""

from optics.audit.observations import AuditFault, FaultKind, FaultReport, ScreenDifference
from optics.secrets import MASK

_NO_DIFFERENCE = {
    FaultKind.SERVER_ERROR: (
        "No lasting text on the screen differs. Add Reload Page and check that the change was kept, "
        "or ask the server with Invoke API."
    ),
    FaultKind.NO_ACTION: (
        "No lasting text on the screen differs. Check a state that it changes, with Is Element, Assert Attribute "
        "or Assert List."
    ),
}


def advice_on(fault: AuditFault, report: FaultReport) -> str:
    suggestions = (_suggestion(fault, difference) for difference in report.differences)
    suggestion = next(filter(None, suggestions), "")
    if left_over := _first(report.left_over):
        fix = "Remove it in a Teardown, or use a new value in each run."
        return f"'{left_over}' was there before the action, left by an earlier run. {fix} {suggestion}".strip()
    if suggestion:
        return suggestion
    if fault.kind is FaultKind.NO_ACTION and fault.action.writes:
        return _NO_DIFFERENCE[FaultKind.SERVER_ERROR]
    return _NO_DIFFERENCE[fault.kind]


def _suggestion(fault: AuditFault, difference: ScreenDifference) -> str:
    """A check that holds in the baseline and not under the fault. Empty if this screen has none."""
    action = difference.action
    check = "Check"
    if action.key != fault.action.key:
        check = f"After '{action.line}' ({action.key.source}), check"
    if text := _first(difference.lacks):
        if fault.kind is FaultKind.SERVER_ERROR:
            return f"{check} something that only the server's answer can show, such as '{text}'."
        return f"{check} something that the action brings about, such as '{text}'."
    if text := _first(difference.still_shows):
        return f"{check} that '{text}' is gone, with Assert Absence."
    if difference.missed_page:
        return f"{check} that it leads to {difference.missed_page}, with Assert Url."
    if text := _first(difference.shows_instead):
        return f"{check} that '{text}' does not come up, with Assert Absence."
    return ""


def _first(texts: list[str]) -> str:
    """A later step may have shown a text to be secret."""
    return next((text for text in texts if MASK not in text), "")
