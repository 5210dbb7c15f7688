"""Remembering the elements of checks, and proposing a locator for one that is lost. A check never heals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from optics.errors import Code, OpticsError
from optics.heal.context import HealContext
from optics.heal.lateness import Lateness
from optics.heal.memory import RememberedElement
from optics.heal.named_scopes import NamedScopes
from optics.heal.new_locator import locator_for
from optics.heal.pictures import HealPictures
from optics.heal.records import KnownHeal, Snapshot
from optics.heal.reporting import heal_to_remember, identify, report_of_new_heal
from optics.heal.request import HealCandidate, HealRequest
from optics.heal.stand_ins import WAY_OUT
from optics.locate.query import Inspection, Interaction, Lookup, Query, Target
from optics.locator import Kind, parse_locator
from optics.matching.attributes import identities_of, is_lasting
from optics.matching.expected_text import showing_expected_text
from optics.matching.fingerprint import Fingerprint
from optics.matching.matcher import Verdict, is_displaced, match, relocated
from optics.results import Heal
from optics.screen import Node, Screen
from optics.words import shorten

# A text that is missing is the check's very finding, and no broken locator.
_CONTENT_KINDS = (Kind.TEXT, Kind.OCR_TEXT, Kind.IMAGE, Kind.ROW)
Until = Callable[[Inspection], object] | None


@dataclass
class Proposal:
    report: Heal
    query: Query  # Finds the proposed element.
    shows: str
    known: RememberedElement
    kept: KnownHeal | None


class CheckedElement:
    """One element of one check, from the check's first look to its verdict."""

    def __init__(
        self, context: HealContext, pictures: HealPictures, request: HealRequest[object], expected: Sequence[str]
    ) -> None:
        """`expected` holds the texts that the check wants the element to have, if it is about a text."""
        self._context = context
        self._finder = context.finder
        self._pictures = pictures
        self._request = request
        self._expected = expected
        self._lateness = Lateness(context.finder.driver, 0)
        self._seen = Inspection()
        self._is_about_state = False  # A check of presence alone also holds where the element has moved.
        self._may_propose = context.may_heal(request)
        self.proposal: Proposal | None = None

    @staticmethod
    def can_be_remembered(target: Target) -> bool:
        return any(locator.kind not in _CONTENT_KINDS for locator in target.locators)

    def inspect(self, until: Until, *, use_proposal: bool) -> Inspection:
        """Look once. A message may be gone by the timeout, so the search for a proposal starts on a page at rest."""
        self._seen = self._finder.inspect(self._request.query, until)
        self._is_about_state = until is None
        if self._is_found and not self._is_path:
            # The element was only late.
            self.proposal = None
        if use_proposal and self.proposal:
            return self._finder.inspect(self.proposal.query, until)
        if self._may_propose and self.proposal is None and not self._is_found and self._has_memory():
            self._lateness.note_miss(is_hurried=True)
            if self._lateness.is_time_to_search():
                self.propose()
        return self._seen

    def remember(self) -> None:
        """Call this when the check has passed by its own locator."""
        node, page = self._seen.best, self._seen.screen
        if node is None or page is None or node.by_sight or not node.visible:
            return
        known = self._memory_of(node)
        if known is None:
            return
        snapshot = known.recognise(Lookup(None, node, screen=page))
        snapshot = snapshot or next((each for each in known.stored_at(page) if _changes_with_data(each, node)), None)
        is_new = snapshot is None and known.has_room(page)
        if is_new:
            snapshot = known.new_snapshot(node, self._finder.driver.screen())
        if snapshot:
            self._pictures.keep_thumbnail(known, snapshot.place, node, is_new=is_new)
            known.saw(snapshot)

    def displacement(self) -> str:
        """For a check that held: why it held on the wrong element, if it plainly did."""
        node, page = self._seen.best, self._seen.screen
        if not (self._may_propose and self._is_about_state and self._is_path and node and page and node.visible):
            return ""
        known = self._memory_of(node)
        if known is None or known.recognise(Lookup(None, node, screen=page)):
            return ""
        expected = [snapshot.fingerprint for snapshot in known.expected(page) if not snapshot.fingerprint.traits.loose]
        if not expected:
            return ""
        screen = self._context.memory.redactor.screen(self._finder.driver.screen())
        if not all(is_displaced(fingerprint, node, screen) for fingerprint in expected):
            return ""
        target = self._request.query.target
        return f"'{target}' now finds {node}, which is not the {expected[0].describe()} ({WAY_OUT})."

    def propose(self) -> Proposal | None:
        """The proposal, which is looked for now if there is none yet."""
        if self.proposal or not self._may_propose or not self._has_memory():
            return self.proposal
        screen = self._finder.driver.screen()
        for interaction in self._interactions():
            known = self._recall(interaction)
            # A release before this one remembered only the elements of actions.
            source = known if known and known.has_snapshots else self._recall(interaction, for_checks=False)
            fingerprints = source.fingerprints(screen) if source else []
            if known and (found := self._search(fingerprints, screen)):
                self.proposal = self._proposal_of(known, interaction, fingerprints, found)
                break
        return self.proposal

    def where_text_shows(self) -> str:
        """For a lost element with no proposal: a note on where the expected text is, if it is on the screen."""
        if self._is_found or not self._expected:
            return ""
        for text in self._expected:
            query = Query(Target((parse_locator(f"text={text}"),)), Interaction.INSPECT)
            node = self._finder.inspect(query).best if text.strip() else None
            if node and node.visible:
                return f"The expected text is on the screen, in {node}. If that is the element, give it a new locator."
        return ""

    @property
    def _is_found(self) -> bool:
        return self._seen.best is not None and (self._seen.best.visible or not self._is_path)

    @property
    def _is_path(self) -> bool:
        return any(locator.is_positional for locator in self._request.query.target.locators)

    def _interactions(self) -> list[Interaction]:
        if self._request.query.interaction is Interaction.READ:
            return [Interaction.READ]
        return [Interaction.PRESS, Interaction.READ]

    def _memory_of(self, node: Node) -> RememberedElement | None:
        is_read = self._request.query.interaction is Interaction.READ or not node.control()
        return self._recall(Interaction.READ if is_read else Interaction.PRESS)

    def _recall(self, interaction: Interaction, *, for_checks: bool = True) -> RememberedElement | None:
        return self._context.memory.recall(self._request_for(interaction), for_checks=for_checks)

    def _request_for(self, interaction: Interaction) -> HealRequest[object]:
        return replace(self._request, query=replace(self._request.query, interaction=interaction))

    def _has_memory(self) -> bool:
        recalled = [self._recall(each, for_checks=own) for each in self._interactions() for own in (True, False)]
        return any(known and known.has_snapshots for known in recalled)

    def _search(self, fingerprints: Sequence[Fingerprint], screen: Screen) -> HealCandidate | None:
        redacted = self._context.memory.redactor.screen(screen)
        verdicts = [self._verdict(fingerprint, redacted) for fingerprint in fingerprints]
        found = {node.handle: (node, each) for each in verdicts if (node := each.node or each.blocked) and node.visible}
        if len(found) != 1:
            return None
        [(twin, verdict)] = found.values()
        node = screen.twin(twin)
        scopes = NamedScopes(self._finder, self._request.query.target, fingerprints)
        if node is None or scopes.why_outside(node, screen, may_be_renamed=True):
            return None
        return HealCandidate("memory", node, screen, verdict.evidence)

    def _verdict(self, fingerprint: Fingerprint, redacted: Screen) -> Verdict:
        own = self._seen.best
        if own and not self._is_path:
            return Verdict()
        # A path always finds something, which may be whatever has moved into its place.
        verdict = relocated(fingerprint, own, redacted) if own and own.visible else match(fingerprint, redacted)
        if verdict.node or verdict.blocked or (own and own.visible and not verdict.impostor):
            return verdict
        expected = [self._context.memory.redactor.text(text) for text in self._expected]
        return showing_expected_text(fingerprint, expected, redacted)

    def _proposal_of(
        self, known: RememberedElement, interaction: Interaction, remembered: list[Fingerprint], found: HealCandidate
    ) -> Proposal | None:
        request, memory = self._request_for(interaction), self._context.memory
        node, screen = found.node, found.screen
        locator = locator_for(self._context, request.query, node, screen)
        fingerprint = memory.fingerprint(node, screen, request.purpose)
        if locator is None or fingerprint is None or any(each.to == locator for each in known.rejections):
            return None
        report = report_of_new_heal(self._request, found, locator, remembered, fingerprint)
        pictures = self._pictures.take(request, known, memory.place_of(screen), node)
        report.before, report.after = request.running.keep_pictures(*pictures)
        kept = heal_to_remember(self._context, request, found, report, fingerprint, screen)
        if kept:
            identify(report, kept, known.subject, memory.secrets)
        query = replace(self._request.query, target=replace(request.query.target, locators=(parse_locator(locator),)))
        return Proposal(report, query, _shown_by(node), known, kept)


def _changes_with_data(snapshot: Snapshot, node: Node) -> bool:
    """Whether only its row, the text before it or its wording may differ. A new one each run would change its file."""
    fingerprint = snapshot.fingerprint
    lasting = set(filter(is_lasting, fingerprint.traits.identities))
    return bool(fingerprint.row.keys) or fingerprint.traits.loose or not lasting.isdisjoint(identities_of(node))


def _shown_by(node: Node) -> str:
    return "" if node.password else shorten(node.value if node.editable else node.text, 100)


class CheckedElements:
    """The elements of one check."""

    def __init__(self, context: HealContext, pictures: HealPictures, *, is_repair: bool) -> None:
        """In a repair run, the check is made on a proposal as soon as there is one."""
        self._context = context
        self._pictures = pictures
        self._is_repair = is_repair
        self._elements: dict[Query, CheckedElement] = {}

    def inspect(self, request: HealRequest[object], until: Until, expected: Sequence[str]) -> Inspection:
        query = request.query
        if not self._context.project.settings.auto_heal or not CheckedElement.can_be_remembered(query.target):
            return self._context.finder.inspect(query, until)
        if query not in self._elements:
            self._elements[query] = CheckedElement(self._context, self._pictures, request, expected)
        return self._elements[query].inspect(until, use_proposal=self._is_repair)

    def refuse_displaced(self) -> None:
        """Call this when the check has held. Raises if it did so on an element that has moved into a path's place."""
        for element in self._elements.values():
            if not (self._is_repair and element.proposal) and (reason := element.displacement()):
                raise OpticsError(Code.FAILED, reason)

    def passed(self) -> list[Heal]:
        """Remember the elements. In a repair run, give the proposals on which the check held."""
        needed = self._proposals() if self._is_repair else []
        for element in self._elements.values():
            if not (self._is_repair and element.proposal):
                element.remember()
        return _kept(needed)

    def find_more_proposals(self) -> bool:
        """Call this when the check has failed. True if that brings a proposal which it did not have."""
        count = len(self._proposals())
        for element in self._elements.values():
            element.propose()
        return len(self._proposals()) > count

    def failed(self) -> tuple[list[Heal], list[str]]:
        """The proposals, and notes for the check's error."""
        proposals = self._proposals()
        notes = [element.where_text_shows() for element in self._elements.values() if not element.proposal]
        return _kept(proposals), [*map(_note_on, proposals), *filter(None, notes)]

    def _proposals(self) -> list[Proposal]:
        return [element.proposal for element in self._elements.values() if element.proposal]


def _kept(proposals: list[Proposal]) -> list[Heal]:
    for proposal in proposals:
        if proposal.kept:
            proposal.known.suggested(proposal.kept)
    return [proposal.report for proposal in proposals]


def _note_on(proposal: Proposal) -> str:
    report = proposal.report
    shows = f", which shows '{proposal.shows}'" if proposal.shows else ""
    note = f"Proposal: '{report.element or report.from_}' may now be {report.to}{shows}."
    return f"{note} If that is the same element: optics heals apply {report.id}" if report.id else note
