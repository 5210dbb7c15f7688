"""Which faults a test gets, and each in a tester's words."""

from collections import defaultdict
from collections.abc import Sequence

from optics.audit.observations import AuditFault, Baseline, FaultKind, ObservedAction

_MOST_WRITES_NAMED = 2


def faults_for(baseline: Baseline) -> list[AuditFault]:
    writing = [action for action in baseline.actions if action.writes]
    if writing:
        return [AuditFault(kind, action) for action in _some_turns_of(writing) for kind in FaultKind]
    checkable = [action for action in baseline.actions if action.needs_a_check] or baseline.actions
    return [AuditFault(FaultKind.NO_ACTION, action) for action in checkable[-1:]]


def _some_turns_of(actions: Sequence[ObservedAction]) -> list[ObservedAction]:
    """Of a step that is run many times, as in a loop, the first, the middle and the last turn."""
    turns = defaultdict(list)
    for action in actions:
        turns[action.key.source, action.key.keyword].append(action.key)
    chosen = {keys[place] for keys in turns.values() for place in (0, len(keys) // 2, -1)}
    return [action for action in actions if action.key in chosen]


def fault_in_words(fault: AuditFault, baseline: Baseline, failed_writes: Sequence[str] = ()) -> str:
    """A clause such as `POST /orders fails`. After a run, it names only the writes that were failed in it."""
    action = fault.action
    writes = failed_writes or action.writes
    if fault.kind is FaultKind.NO_ACTION:
        what = f"'{action.line}' is left out"
    elif len(writes) == 1:
        what = f"{writes[0]} fails"
    elif len(writes) == _MOST_WRITES_NAMED:
        what = f"{' and '.join(writes)} fail"
    else:
        what = f"{writes[0]} and {len(writes) - 1} other requests fail"
    turns = max(each.key.turn for each in baseline.actions if each.key[:2] == action.key[:2])
    return f"{what} at turn {action.key.turn} of {turns}" if turns > 1 else what
