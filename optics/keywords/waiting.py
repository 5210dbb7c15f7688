"""When a check may answer: once the app has finished what the last action started."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from optics.drivers.activity import LONGEST_WAIT_FOR_REST, Activity
from optics.drivers.protocol import Driver
from optics.keywords.context import Context
from optics.locate.deadline import Deadline, growing_pauses
from optics.screen import Node

_PAUSE = 0.02


@dataclass
class Proof:
    """What a look saw that makes a check true."""

    description: str
    nodes: Sequence[Node] = ()


@dataclass
class _EarlyProof:
    """One that was seen while the app was still at work."""

    proof: Proof
    activity: Activity
    seen_at: float = field(default_factory=time.monotonic)

    def went_by_itself(self, now: Activity) -> bool:
        """As a toast does. What the server's answer took back was never true."""
        if now.page != self.activity.page:
            return not self.activity.is_new_page and all(node.notice for node in self.proof.nodes)
        return now.since_answer > time.monotonic() - self.seen_at


def looks(driver: Driver, timeout: float, *, for_absence: bool = False) -> Iterator[tuple[Activity, bool]]:
    """The app's activity before each look, and whether that look is the last. The timeout starts at its first rest."""
    patience = Deadline(LONGEST_WAIT_FOR_REST)
    deadline: Deadline | None = None
    for pause in growing_pauses():
        activity = driver.activity(for_absence=for_absence)
        is_waiting = bool(activity.awaited and patience.remaining)
        if not is_waiting:
            deadline = deadline or Deadline(timeout)
        remaining = deadline.remaining if deadline else timeout
        last = not is_waiting and not remaining
        yield activity, last
        if last:
            return
        time.sleep(_PAUSE if is_waiting else min(pause, remaining))


def wait_until(context: Context, timeout: float, look: Callable[[], Proof | None]) -> Proof | None:
    """Look until the check holds on an app at rest, or for a message that came and went meanwhile."""
    early: _EarlyProof | None = None
    was_false = False
    too_early_for = ""
    for activity, _ in looks(context.driver, timeout):
        began = time.monotonic()
        proof = look()
        if proof and not activity.awaited:
            return proof
        if proof:
            too_early_for = activity.awaited
            is_new = any(was_false or node.age <= activity.since_action + _PAUSE for node in proof.nodes)
            early = _EarlyProof(proof, activity, began) if is_new or early else None
            continue
        if early and early.went_by_itself(context.driver.activity()):
            context.note("It came and went while the app was still at work.")
            return early.proof
        early, was_false = None, True
    if too_early_for:
        context.note(f"It held while waiting for {too_early_for}, and not once the app had finished.")
    return None
