"""Whether a node may take the place of a step's element. Every rung, and every replay, asks this before it acts."""

from collections.abc import Callable, Sequence

import regex

from optics.drivers.keys import split_keys
from optics.heal.memory import Memory
from optics.heal.named_rows import outside_named_row
from optics.heal.records import RejectedHeal
from optics.heal.request import HealRequest, HealSource
from optics.locate.query import Interaction
from optics.locate.text_match import PROSE_ROLES
from optics.matching.fingerprint import Fingerprint
from optics.matching.labels import Likeness, changes_meaning, is_longer, key_terms, likeness
from optics.matching.matcher import relocated
from optics.matching.proposed_vetoes import ProposedElementVetoes
from optics.matching.traits import is_struck
from optics.safety.guards import Guards, Intent, risky_words_in
from optics.screen import TOGGLE_ROLES, Node, Screen
from optics.secrets import Secrets

_PRESSING = (Interaction.PRESS, Interaction.TOGGLE, Interaction.SELECT)
_AMOUNT = regex.compile(r"\p{Sc} ?\d|\d ?(?:\p{Sc}|[円元원]|(?:USD|EUR|GBP|CHF|INR|руб)\b)")


class CandidateCheck:
    def __init__(
        self,
        request: HealRequest[object],
        memory: Memory,
        remembered: Sequence[Fingerprint],
        rejections: Sequence[RejectedHeal],
        secrets: Secrets,
        risky_words: Sequence[str],
    ) -> None:
        self._request, self._remembered, self._rejections, self._secrets = request, remembered, rejections, secrets
        self._redactor = memory.redactor
        target = request.query.target
        intent = intent_of(request, remembered)
        self._guards = Guards(intent, risky_words)
        self._any_risk = Guards(Intent(()), risky_words)
        self.guards_on_the_way = _GuardsOnTheWay(intent, risky_words, self._against_way)
        written = (locator.value for locator in target.locators if locator.is_wording)
        self._names = list(filter(None, [*(fingerprint.name for fingerprint in remembered), *written]))
        context = (text for each in remembered for text in (each.traits.section, *each.row.keys, *each.traits.question))
        self._understood = key_terms(" . ".join([*intent.phrases, *context]))

    def objection(self, node: Node, screen: Screen, by: HealSource) -> str:
        if not self._request.query.area.holds(node, screen):
            return f"{node} is outside the step's area"
        if objection := self._against_action(node, screen, is_recognised=by == "memory"):
            return objection
        # The matcher has weighed all that is remembered, and it lets a link's address speak for a new name.
        if by == "memory":
            return self._against_added_risk(node)
        # A text has to be the step's own words, which is asked where it is proposed.
        return (self._against_name(node) if by == "model" else "") or self._against_place(node, screen, by)

    def rejection(self, to: str, now: str) -> str:
        rejected = any(each.to == to or each.now == now for each in self._rejections)
        return f"the heal to {now} was rejected with 'optics heals reject'" if rejected else ""

    def _against_place(self, node: Node, screen: Screen, by: HealSource) -> str:
        """Another row's control, another dialog's, or another element of the remembered screen."""
        if not self._remembered:
            if self._request.query.interaction is Interaction.READ and is_struck(node):
                return f"{node} is struck out"
            return outside_named_row(self._request, node, screen, is_risky=bool(self._any_risk.against_risk(node)))
        redacted = self._redactor.screen(screen)
        verdicts = [relocated(fingerprint, node, redacted) for fingerprint in self._remembered]
        if all(verdict.impostor for verdict in verdicts):
            return f"{node}: {verdicts[0].turned_down[0][1]}"
        return self._vetoed(
            node, redacted, ProposedElementVetoes.as_the_same if by == "text" else ProposedElementVetoes.as_stand_in
        )

    def _vetoed(self, node: Node, redacted: Screen, veto: Callable[[ProposedElementVetoes], str]) -> str:
        """An element may have been seen in several rows or dialogs, and any one of them speaks for the node."""
        twin = redacted.twin(node)
        reasons = (
            [veto(ProposedElementVetoes(fingerprint, twin, redacted)) for fingerprint in self._remembered]
            if twin
            else []
        )
        return f"{node}: {reasons[0]}" if reasons and all(reasons) else ""

    def _against_way(self, node: Node) -> str:
        screen = _screen_around(node)
        if objection := self._against_name(node):
            return objection
        if self._remembered:
            return self._vetoed(node, self._redactor.screen(screen), ProposedElementVetoes.as_step_on_the_way)
        return self._against_place(node, screen, "model") if self._any_risk.against_risk(node) else ""

    def _against_action(self, node: Node, screen: Screen, *, is_recognised: bool) -> str:
        interaction = self._request.query.interaction
        if interaction is Interaction.TYPE:
            return self._against_field(node, screen)
        if interaction not in _PRESSING:
            return "" if is_recognised else self._guards.against_opposite(node)
        if not is_recognised and (inert := self._against_inert(node)):
            return inert
        return self._guards.against_press(node)

    def _against_name(self, node: Node) -> str:
        wording = self._new_wording(node)
        if contrary := next((name for name in self._names if changes_meaning(name, wording)), ""):
            return f"{node} means something other than '{contrary}'"
        return self._against_added_risk(node)

    def _against_added_risk(self, node: Node) -> str:
        """`Delete` is no licence for `Delete team`, nor `Continue` for `Continue for $99`."""
        wording = self._new_wording(node)
        shorter = next((name for name in self._names if is_longer(name, wording)), "")
        if not shorter or self._request.query.interaction not in _PRESSING or key_terms(wording) <= self._understood:
            return ""
        adds_amount = _AMOUNT.search(wording) and not _AMOUNT.search(shorter)
        is_risky = adds_amount or self._any_risk.against_risk(node.control() or node)
        return f"{node} may do more than '{shorter}'" if is_risky else ""

    def _new_wording(self, node: Node) -> str:
        """Empty when it is one of the element's own names, or a value to read."""
        if self._request.query.interaction in (Interaction.READ, Interaction.SCROLL) and not node.editable:
            return ""
        wordings = (node.wording, self._redactor.text(node.wording))
        is_known = any(likeness(name, each) >= Likeness.REWORDED for name in self._names for each in wordings)
        return "" if is_known else wordings[1]

    def _against_field(self, node: Node, screen: Screen) -> str:
        if not node.editable:
            return f"{node} takes no typing"
        text, keys = split_keys(self._request.text)
        was_password = any(each.password for each in self._remembered) if self._remembered else None
        secret = self._secrets.held_by(text) or self._request.text in self._secrets.values
        objection = self._guards.against_typing(node, secret=secret, was_password=was_password)
        # Enter is the step's own, so it is in doubt only where nothing says that this is the step's field.
        submits = any(key == "Enter" for key, _ in keys) and not self._remembered
        return objection or (self._guards.against_enter(node, screen) if submits else "")

    def _against_inert(self, node: Node) -> str:
        """Pressing a heading always works and does nothing, which would let a model's word pass the step."""
        if (
            self._request.query.interaction is Interaction.TOGGLE
            and node.role not in TOGGLE_ROLES
            and node.checked is None
        ):
            return f"{node} cannot be checked"
        is_inert = node.role in PROSE_ROLES or not node.own_text or node.role in ("cell", "status", "alert")
        return f"{node} is not a control" if is_inert and not node.control() else ""


class _GuardsOnTheWay(Guards):
    """What may not stand in for the step's element may not be pressed on the way to it either."""

    def __init__(self, intent: Intent, risky_words: Sequence[str], against_way: Callable[[Node], str]) -> None:
        super().__init__(intent, risky_words)
        self._against_way = against_way

    def against_press(self, node: Node) -> str:
        return super().against_press(node) or self._against_way(node)


def intent_of(request: HealRequest[object], remembered: Sequence[Fingerprint]) -> Intent:
    names = (name for fingerprint in remembered for name in _names_of(fingerprint))
    return Intent.of(request.query.target, *names, instruction=request.step.instruction)


def _screen_around(node: Node) -> Screen:
    root = list(node.lineage())[-1]
    return Screen([root, *root.descendants()])


def _names_of(fingerprint: Fingerprint) -> list[str]:
    """A control is also known by its test id, and one without a name by all its marks, such as an icon called trash."""
    traits = fingerprint.traits
    if any(map(str.isalpha, traits.name)):
        test_ids = [mark for mark in (*traits.identities, *traits.style) if mark.startswith("testid=")]
        return [traits.name, *filter(None, map(risky_words_in, test_ids))]
    marks = [*traits.icon, *traits.identities, *traits.style, traits.address]
    return [traits.name, traits.label, *filter(None, map(risky_words_in, marks))]
