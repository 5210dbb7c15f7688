"""Whether a node may take the place of a step's element: the gate's verdict, and then whether it is the same element.

Every heal, new or replayed, is checked here before it acts.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace

import regex

from optics.agent.actions import GuardedActions
from optics.drivers.keys import split_keys
from optics.effects.effect import ActionEffect
from optics.effects.signs import ShownTexts, in_words
from optics.heal.context import HealContext
from optics.heal.memory import RememberedElement
from optics.heal.named_rows import outside_named_row
from optics.heal.named_scopes import NamedScopes
from optics.heal.new_locator import locator_for
from optics.heal.redaction import without_typed
from optics.heal.request import ORIGINS, HealCandidate, HealRequest, HealSource
from optics.locate.query import Interaction
from optics.matching.fingerprint import Fingerprint
from optics.matching.labels import Likeness, changes_meaning, is_longer, key_terms, likeness
from optics.matching.matcher import relocated
from optics.matching.proposed_vetoes import ProposedElementVetoes
from optics.matching.spelling import letters
from optics.matching.traits import is_struck
from optics.safety.action import ActionToCheck, ElementUse, TextToType
from optics.safety.controls import risky_phrase_in
from optics.safety.gate import Gate
from optics.safety.guards import is_risky
from optics.safety.intent import Intent
from optics.safety.phrases import is_affirmative
from optics.safety.refusal import Refusal, RefusalKind
from optics.screen import Node, Screen

_PRESSING = (Interaction.PRESS, Interaction.TOGGLE, Interaction.SELECT)
_AMOUNT = regex.compile(r"\p{Sc} ?\d|\d ?(?:\p{Sc}|[円元원]|(?:USD|EUR|GBP|CHF|INR|руб)\b)")


class CandidateCheck:
    def __init__(
        self, context: HealContext, request: HealRequest[object], known: RememberedElement | None, screen: Screen | None
    ) -> None:
        """`screen` selects the element's fingerprints for the current page and screen size."""
        self._context = context
        self._request = request
        self._query = request.query
        self._redactor = context.memory.redactor
        self._risky_words = context.project.settings.risky_words
        self.remembered = known.fingerprints(screen) if known and screen else []
        self.effects = known.effects(screen) if known and screen else []
        self._scopes = NamedScopes(context.finder, request.query.target, self.remembered)
        self._rejections = known.rejections if known else ()
        self._intent = _intent_of(request, self.remembered, self.effects)
        self._gate = Gate(context.finder.driver, self._intent, self._risky_words)
        remembered_names = [fingerprint.name for fingerprint in self.remembered]
        written_names = [locator.value for locator in self._query.target.locators if locator.is_wording]
        self._names = [name for name in remembered_names + written_names if name]

    def against(self, node: Node, screen: Screen, by: HealSource) -> Refusal | None:
        if not self._query.area.holds(node, screen):
            return _other_element(f"{node} is outside the step's area")
        outside = self._scopes.why_outside(node, screen, may_be_renamed=by != "text", may_be_in_popup=by == "model")
        if outside:
            return _other_element(outside)
        if refusal := self._gate.check(self._action_on(node, screen, by)):
            return refusal
        if by == "memory":
            # The matcher has already weighed the name and the row.
            return self._against_added_risk(node)
        if by == "text":
            # The node was found by the step's own words, so its name needs no check.
            return self._against_place(node, screen, by)
        return self._against_name(node) or self._against_place(node, screen, by)

    def against_new_heal(self, node: Node, screen: Screen, by: HealSource, *, is_sure: bool = False) -> Refusal | None:
        """Like `against`, with the rules that a confirmed heal is past: the user's rejections, and `heal_trials`."""
        refusal = self.against(node, screen, by) or self._against_rejected(node, screen)
        if refusal or is_sure:
            return refusal
        return self._against_trial(node, screen)

    def against_blind_trial(self, node: Node, screen: Screen) -> Refusal | None:
        """Check a node for which nothing speaks but its place, and what it may turn out to do."""
        refusal = self.against_new_heal(node, screen, "memory") or self._against_name(node)
        if refusal is None and not self._can_hold() and is_risky(node.control() or node, self._risky_words):
            return Refusal(RefusalKind.RISKY, f"{node} is not harmless, and what it sends cannot be held here")
        return refusal

    def against_renamed(self, node: Node, screen: Screen) -> Refusal | None:
        """Check the control with another name that the step's own path finds."""
        if refusal := self._gate.check(self._action_on(node, screen, "memory")):
            return refusal
        if not self.has_effect_to_prove(screen):
            return None
        # `Pay $46` is `Pay $52` when the basket is another.
        if any(letters(name) == letters(node.wording) != "" for name in self._names):
            return self._against_place(node, screen, "model") or self._against_trial(node, screen)
        return self.against_blind_trial(node, screen) or self._against_place(node, screen, "model")

    def effects_on(self, screen: Screen) -> list[ActionEffect]:
        """The remembered effects, in each form that may be proved from this whole screen."""
        if not any(effect.came_up for effect in self.effects):
            return self.effects
        shown = ShownTexts(screen, self._redactor.text).nodes
        return [form for effect in self.effects for form in effect.forms_beside(shown)]

    def has_effect_to_prove(self, screen: Screen) -> bool:
        return any(effect.is_comparable for effect in self.effects_on(screen))

    def needs_trial(self, candidate: HealCandidate, screen: Screen) -> bool:
        if candidate.is_sure or candidate.is_original:
            return False
        return candidate.is_blind or self.has_effect_to_prove(screen)

    def can_follow_text(self) -> bool:
        """Whether a field can be proved by where its text is sent. A secret is never typed on such a guess."""
        context = self._context
        is_possible = context.project.settings.heal_trials and any(effect.entry for effect in self.effects)
        return is_possible and not self._text_to_type().is_secret and self._can_hold()

    @contextmanager
    def on_the_way(self) -> Iterator[None]:
        """Wrap a step on the way to the element. Its writes are dropped, if the step's own effect is known."""
        context = self._context
        context.before_input()
        if not any(effect.is_comparable for effect in self.effects) or not context.finder.driver.network.can_hold:
            yield
            return
        with context.trials.dropping_writes() as hold:
            yield
        for request in hold.dropped:
            self._request.running.note(f"A step on the way tried to send {request}, which was dropped.")

    def _can_hold(self) -> bool:
        uses_socket = any(effect.uses_socket for effect in self.effects) or self._context.watcher.traffic.uses_socket()
        return self._context.finder.driver.network.can_hold and not uses_socket

    def _against_trial(self, node: Node, screen: Screen) -> Refusal | None:
        if self._context.project.settings.heal_trials or not self.has_effect_to_prove(screen):
            return None
        return Refusal(RefusalKind.NOT_ALLOWED, f"{node} would need a trial, and heal_trials is false")

    def _against_rejected(self, node: Node, screen: Screen) -> Refusal | None:
        if not self._rejections:
            return None
        locator = locator_for(self._context, self._query, node, screen)
        fingerprint = self._context.memory.fingerprint(node, screen, self._request.purpose)
        description = fingerprint.describe() if fingerprint else str(node)
        if any(rejected.to == locator or rejected.now == description for rejected in self._rejections):
            return Refusal(RefusalKind.REJECTED, f"the heal to {description} was rejected with 'optics heals reject'")
        return None

    def guarding_dialogs(self, by: HealSource) -> AbstractContextManager[object]:
        return self._gate.guarding_dialogs(ORIGINS[by])

    def actions_on_the_way(self) -> GuardedActions:
        """The runner for steps such as opening a menu. Their presses must also pass a heal's name and row checks."""
        context = self._context
        gate = Gate(context.finder.driver, self._intent, self._risky_words, also_against_press=self._against_way)
        return GuardedActions(context.finder, gate, context.secrets, self._request.running.run_on_nodes)

    def _action_on(self, node: Node, screen: Screen, by: HealSource) -> ActionToCheck:
        interaction = self._query.interaction
        text = self._text_to_type() if interaction is Interaction.TYPE else None
        return ActionToCheck(ORIGINS[by], self._request.call.keyword, screen, (ElementUse(node, interaction),), text)

    def _text_to_type(self) -> TextToType:
        written, secrets = self._request.text, self._context.secrets
        text, keys = split_keys(written)
        return TextToType(
            is_secret=secrets.held_by(text) or written in secrets.values,
            keys=tuple(key for key, _ in keys),
            was_password=any(fingerprint.password for fingerprint in self.remembered) if self.remembered else None,
        )

    def _against_place(self, node: Node, screen: Screen, by: HealSource) -> Refusal | None:
        """Refuses another row's control, another dialog's, or another element of the remembered screen."""
        if not self.remembered:
            if self._query.interaction is Interaction.READ and is_struck(node):
                return _other_element(f"{node} is struck out")
            reason = outside_named_row(self._request, node, screen, is_risky=is_risky(node, self._risky_words))
            return _other_element(reason) if reason else None
        redacted = self._redactor.screen(screen)
        verdicts = [relocated(fingerprint, node, redacted) for fingerprint in self.remembered]
        if all(verdict.impostor for verdict in verdicts):
            _, why = verdicts[0].turned_down[0]
            return _other_element(f"{node}: {why}")
        veto = ProposedElementVetoes.veto_as_same_element if by == "text" else ProposedElementVetoes.veto_as_replacement
        return self._vetoed(node, redacted, veto)

    def _vetoed(self, node: Node, redacted: Screen, veto: Callable[[ProposedElementVetoes], str]) -> Refusal | None:
        """Refuse the node only if `veto` objects for every fingerprint. An element may be remembered in many rows."""
        twin = redacted.twin(node)
        if twin is None:
            return None
        reasons = [veto(ProposedElementVetoes(fingerprint, twin, redacted)) for fingerprint in self.remembered]
        return _other_element(f"{node}: {reasons[0]}") if all(reasons) else None

    def _against_way(self, node: Node) -> Refusal | None:
        if refusal := self._against_name(node):
            return refusal
        root = list(node.lineage())[-1]
        screen = Screen([root, *root.descendants()])
        if self.remembered:
            return self._vetoed(node, self._redactor.screen(screen), ProposedElementVetoes.veto_as_step_on_the_way)
        if is_risky(node, self._risky_words):
            return self._against_place(node, screen, "model")
        return None

    def _against_name(self, node: Node) -> Refusal | None:
        new_name = self._new_name(node)
        for name in self._names:
            if changes_meaning(name, new_name):
                return _other_element(f"{node} means something other than '{name}'")
        return self._against_added_risk(node)

    def _against_added_risk(self, node: Node) -> Refusal | None:
        """Refuse a longer name that adds a risk: `Delete team` for `Delete`, or `Continue for $99` for `Continue`."""
        new_name = self._new_name(node)
        shorter = next((name for name in self._names if is_longer(name, new_name)), "")
        if not shorter or self._query.interaction not in _PRESSING or key_terms(new_name) <= self._expected_terms():
            return None
        adds_amount = _AMOUNT.search(new_name) and not _AMOUNT.search(shorter)
        if adds_amount or is_risky(node.control() or node, self._risky_words):
            return _other_element(f"{node} may do more than '{shorter}'")
        return None

    def _expected_terms(self) -> frozenset[str]:
        """The words of the step, and of the section, row and question that its element had."""
        # `Remove from team` adds only the team.
        texts = [*self._intent.phrases, "from"]
        for fingerprint in self.remembered:
            texts += [fingerprint.traits.section, *fingerprint.row.keys, *fingerprint.traits.question]
        return key_terms(" . ".join(texts))

    def _new_name(self, node: Node) -> str:
        """The node's name. Empty if it matches a known name of the element, or is content that is read or scrolled."""
        if self._query.interaction in (Interaction.READ, Interaction.SCROLL) and not node.editable:
            return ""
        redacted_name = self._redactor.text(node.wording)
        for name in self._names:
            if max(likeness(name, node.wording), likeness(name, redacted_name)) >= Likeness.REWORDED:
                return ""
        return redacted_name


def _other_element(reason: str) -> Refusal:
    return Refusal(RefusalKind.OTHER_ELEMENT, reason)


def _intent_of(
    request: HealRequest[object], remembered: Sequence[Fingerprint], effects: Sequence[ActionEffect]
) -> Intent:
    names = [name for fingerprint in remembered for name in _names_of(fingerprint)]
    if not any(fingerprint.name for fingerprint in remembered):
        # An icon with no name meant whatever it did, such as sending a DELETE or asking "Delete this order?".
        names += [risky_phrase_in(" ".join([*_writes_of(each), *in_words(each.came_up[:1])])) for each in effects]
    elif all(is_affirmative(fingerprint.name) for fingerprint in remembered):
        # A Continue that only brought up "Pay now" did not pay, so only what it sent counts.
        names += [risky_phrase_in(" ".join(_writes_of(effect))) for effect in effects]
    intent = Intent.of(request.query.target, *names, instruction=request.step.instruction)
    agreed_to = [sentence for each in remembered if is_affirmative(each.name) for sentence in each.traits.question]
    return replace(intent, agreed_to=tuple(map(without_typed, agreed_to)))


def _writes_of(effect: ActionEffect) -> list[str]:
    return [f"{request.method} {request.path.rpartition('/')[2]}" for request in effect.requests if request.writes]


def _names_of(fingerprint: Fingerprint) -> list[str]:
    """The element's name, and any risky word in its test id. If it has no name, also those in its icon or class."""
    traits = fingerprint.traits
    if any(map(str.isalpha, traits.name)):
        test_ids = [mark for mark in (*traits.identities, *traits.style) if mark.startswith("testid=")]
        return [traits.name, *map(risky_phrase_in, test_ids)]
    attributes = [*traits.icon, *traits.identities, *traits.style, traits.address]
    return [traits.name, traits.label, *map(risky_phrase_in, attributes)]
