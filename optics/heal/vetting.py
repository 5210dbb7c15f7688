"""Whether a node may take the place of a step's element. Every rung asks this before anything is touched."""

from collections.abc import Sequence

from optics.agent.guards import Guards, Intent, risky_words_in
from optics.drivers.keys import split_keys
from optics.heal.attempt import Attempt
from optics.heal.entries import Rejection
from optics.locate.query import Need
from optics.locate.wording import PROSE_ROLES
from optics.matching.fingerprint import Fingerprint
from optics.screen import TOGGLE_ROLES, Node, Screen
from optics.secrets import Secrets

_PRESSING = (Need.PRESS, Need.TOGGLE, Need.SELECT)


class Vetting:
    def __init__(
        self,
        attempt: Attempt[object],
        remembered: Sequence[Fingerprint],
        rejections: Sequence[Rejection],
        secrets: Secrets,
        risky_words: Sequence[str],
    ) -> None:
        self._attempt, self._remembered, self._rejections, self._secrets = attempt, remembered, rejections, secrets
        names = (name for fingerprint in remembered for name in _names_of(fingerprint))
        self.guards = Guards(Intent.of(attempt.query.target, *names, instruction=attempt.step.instruction), risky_words)

    def objection(self, node: Node, screen: Screen, *, is_recognised: bool = False) -> str:
        """`is_recognised` says that the matcher took it for the remembered element."""
        need = self._attempt.query.need
        if not self._attempt.query.area.holds(node, screen):
            return f"{node} is outside the step's area"
        if need is Need.TYPE:
            return self._against_field(node, screen)
        if need not in _PRESSING:
            return "" if is_recognised else self.guards.against_opposite(node)
        if not is_recognised and (inert := self._against_inert(node)):
            return inert
        return self.guards.against_press(node)

    def rejection(self, to: str, now: str) -> str:
        rejected = any(each.to == to or each.now == now for each in self._rejections)
        return f"the heal to {now} was rejected with 'optics heals reject'" if rejected else ""

    def _against_field(self, node: Node, screen: Screen) -> str:
        if not node.editable:
            return f"{node} takes no typing"
        text, keys = split_keys(self._attempt.text)
        was_password = any(each.password for each in self._remembered) if self._remembered else None
        secret = self._secrets.held_by(text) or self._attempt.text in self._secrets.values
        objection = self.guards.against_typing(node, secret=secret, was_password=was_password)
        # Enter is the step's own, so it is in doubt only where nothing says that this is the step's field.
        submits = any(key == "Enter" for key, _ in keys) and not self._remembered
        return objection or (self.guards.against_enter(node, screen) if submits else "")

    def _against_inert(self, node: Node) -> str:
        """Pressing a heading always works and does nothing, which would let a model's word pass the step."""
        if self._attempt.query.need is Need.TOGGLE and node.role not in TOGGLE_ROLES and node.checked is None:
            return f"{node} cannot be checked"
        is_inert = node.role in PROSE_ROLES or not node.own_text or node.role in ("cell", "status", "alert")
        return f"{node} is not a control" if is_inert and not node.control() else ""


def _names_of(fingerprint: Fingerprint) -> list[str]:
    """A control without a name is known by its marks, such as an icon called trash."""
    traits = fingerprint.traits
    if any(map(str.isalpha, traits.name)):
        return [traits.name]
    marks = [*traits.icon, *traits.identities, *traits.style, traits.address]
    return [traits.name, traits.label, *(phrase for mark in marks if (phrase := risky_words_in(mark)))]
