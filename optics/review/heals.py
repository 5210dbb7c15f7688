"""Heals, proposals and stopped heals as items of the page."""

from collections.abc import Sequence
from dataclasses import replace

from optics.errors import OpticsError
from optics.heal.listed import ListedHeal
from optics.heal.thumbnails import heal_picture_files
from optics.report import outline
from optics.results import Heal
from optics.review.file_diffs import file_diffs
from optics.review.items import ItemRow, ItemView, Offer, ReviewItem, key_of
from optics.review.pictures import ServedPictures
from optics.review.state import ReviewState
from optics.words import plural


def heal_items(state: ReviewState) -> list[ReviewItem]:
    """What fails a test comes first, and last an item for all the heals in use."""
    in_report = outline.heals_to_review(state.run.result) if state.run else []
    by_id = {name: review for review in in_report for name in review.names}
    heals = sorted({heal.id: heal for heal in state.heal_review.heals()}.values(), key=_order)
    items: list[ReviewItem] = [HealItem(state, heal, by_id.get(heal.other_id) or by_id.get(heal.id)) for heal in heals]
    in_use = [heal for heal in heals if heal.is_confirmed and not heal.is_masked]
    return [*items, AllHealsItem(state, in_use)] if len(in_use) > 1 else items


def _order(heal: ListedHeal) -> tuple[bool, bool, str, str]:
    return heal.is_confirmed, not heal.stopped, heal.element.lower(), heal.place.page


class HealItem(ReviewItem):
    def __init__(self, state: ReviewState, heal: ListedHeal, in_report: outline.HealToReview | None) -> None:
        self._state = state
        self._listed = heal
        self._in_report = in_report
        review = outline.HealToReview(self._as_in_a_report(), _kind_of(heal))
        tone = "healed" if heal.is_confirmed else "draft"
        self.row = ItemRow(
            key_of(heal.id, review.kind), review.kind, heal.element, review.summary, heal.place.page, tone
        )

    def view(self, pictures: ServedPictures) -> ItemView:
        listed, heal = self._listed, self._as_in_a_report()
        files = [self._state.picture_of_run(name) for name in (heal.before, heal.after)]
        if not files[1] and not self._state.is_from_folder:
            files = [*heal_picture_files(self._state.project.root, listed.subject, listed.place, listed.to, listed.now)]
        heal.before, heal.after = map(pictures.add, files)
        values = {"heal": heal, "is_proposal": listed.subject.for_checks, "listed": listed}
        values["tests"] = list(self._in_report.tests) if self._in_report else []
        view = ItemView("heal", values, refuse=Offer("reject", "Reject"))
        return _with_offer_to_apply(view, self._state, [listed], "Apply")

    def decide(self, action: str, seal: str) -> list[str]:
        if action == "reject":
            return self._state.heal_review.reject([self._listed.id])
        return self._state.heal_review.apply([self._listed.id], seal)

    def _as_in_a_report(self) -> Heal:
        """What would be written is the listed heal's. The run adds only its evidence."""
        listed = self._listed
        heal = self._in_report.heal if self._in_report else Heal(listed.by, "", "", [], evidence=list(listed.evidence))
        return replace(
            heal,
            from_=listed.from_,
            to=listed.to,
            was=listed.was,
            now=listed.now,
            steps=heal.steps[-1:],
            way=list(listed.way),
            stopped=listed.stopped,
            confirmed=listed.is_confirmed,
            kept="in_use" if listed.is_confirmed else "waiting",
            # The diff shows which paths are removed.
            locators=[],
        )


class AllHealsItem(ReviewItem):
    def __init__(self, state: ReviewState, heals: Sequence[ListedHeal]) -> None:
        self._state = state
        self._heals = heals
        key = key_of([heal.id for heal in heals])
        self.row = ItemRow(key, "all heals", f"All {len(heals)} heals in use", "as one change", tone="healed")

    def view(self, pictures: ServedPictures) -> ItemView:
        view = ItemView("all heals", {"heals": list(self._heals)})
        return _with_offer_to_apply(view, self._state, self._heals, f"Apply {plural(len(self._heals), 'heal')}")

    def decide(self, action: str, seal: str) -> list[str]:
        return self._state.heal_review.apply([heal.id for heal in self._heals], seal)


def _kind_of(heal: ListedHeal) -> outline.HealKind:
    if heal.stopped:
        return "stopped heal"
    if heal.subject.for_checks:
        return "proposal"
    return "heal" if heal.is_confirmed else "waiting heal"


def _with_offer_to_apply(view: ItemView, state: ReviewState, heals: Sequence[ListedHeal], label: str) -> ItemView:
    try:
        edits, said = state.heal_review.edits_to_apply([heal.id for heal in heals])
    except OpticsError as error:
        return replace(view, obstacles=[str(error)])
    if not edits.changes():
        return replace(view, obstacles=said)
    diffs = file_diffs(edits, state)
    return replace(view, accept=Offer("apply", label, edits.seal(), diffs, [] if diffs else said))
