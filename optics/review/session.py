"""One sitting of `optics review`: what the page shows, and the decisions that its buttons stand for."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from optics.errors import OpticsError
from optics.keywords.own_files import load_with_keywords
from optics.parallel.downloaded import DownloadedRun
from optics.project.model import Project
from optics.report.files import RESULTS
from optics.review.baselines import baseline_items
from optics.review.heals import heal_items
from optics.review.items import ItemView, Offer, ReviewItem
from optics.review.pictures import ServedPictures
from optics.review.state import ReviewState
from optics.review.versions import HistoryOfTest, draft_items, histories
from optics.secrets import Secrets
from optics.words import plural

_CHANGED = "this has changed, or been decided, since it was shown. Nothing was written."


@dataclass
class ReviewListing:
    """All that there is to review at one moment."""

    project: str
    secrets: Secrets
    waiting: list[ReviewItem] = field(default_factory=list)
    histories: list[HistoryOfTest] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # In the project's files. Nothing is listed until they are mended.

    def find(self, key: str) -> ReviewItem | None:
        versions = [item for history in self.histories for item in history.items]
        return next((item for item in (*self.waiting, *versions) if item.row.key == key), None)


class DecisionOutcome(NamedTuple):
    is_done: bool
    lines: list[str]


class _ShownOffer(NamedTuple):
    key: str
    action: str
    seal: str


class ReviewSession:
    """Not for two threads at once."""

    def __init__(
        self, root: Path, environment: str | None, folder: Path | None, tell: Callable[[DecisionOutcome], None]
    ) -> None:
        """`folder` is that of a run made elsewhere."""
        self.folder = folder
        self.environment = environment
        self.pictures = ServedPictures()
        self.decisions = 0
        self._root = root
        self._tell = tell
        self._run = DownloadedRun(folder) if folder else None
        self._results_stamp: tuple[int, int] | None = None
        self._shown_offers: dict[str, _ShownOffer] = {}  # By ticket.
        self._settled: set[str] = set()  # Baselines that were declined, which changes no file.

    def listing(self) -> ReviewListing:
        try:
            project = load_with_keywords(self._root, environment=self.environment)
        except OpticsError as error:
            return ReviewListing(self._root.name, Secrets(), errors=[str(error)])
        listing = ReviewListing(project.root.name, Secrets(project.secrets), errors=list(map(str, project.errors)))
        try:
            if not listing.errors:
                self._add_items(listing, project)
        except OpticsError as error:
            listing.errors.append(str(error))
        return listing

    def _add_items(self, listing: ReviewListing, project: Project) -> None:
        warn = listing.warnings.append
        if not self.folder:
            self._read_latest_run(project.output_folder, warn)
        state = ReviewState(project, self._run, self.folder is not None, warn)
        listing.secrets = state.secrets
        baselines = [item for item in baseline_items(state) if item.row.key not in self._settled]
        listing.waiting = [*draft_items(state), *baselines, *heal_items(state)]
        listing.histories = histories(state)
        if outdated := state.heal_review.outdated_in_run():
            names = ", ".join(dict.fromkeys(heal.element for heal in outdated))
            count = plural(len(outdated), "heal")
            warn(f"{count} of that run cannot be applied, since the files have been edited: {names}.")

    def view(self, listing: ReviewListing, key: str) -> ItemView | None:
        item = listing.find(key)
        return item.view(self.pictures) if item else None

    def ticket_for(self, key: str, offer: Offer) -> str:
        """All that a button sends, so that the page can ask only for what it was shown."""
        ticket = secrets.token_urlsafe(16)
        self._shown_offers[ticket] = _ShownOffer(key, offer.action, offer.seal)
        return ticket

    def decide(self, ticket: str) -> DecisionOutcome:
        offer = self._shown_offers.pop(ticket, None)
        listing = self.listing()
        item = listing.find(offer.key) if offer else None
        try:
            if offer and item:
                outcome = DecisionOutcome(True, item.decide(offer.action, offer.seal))
                self.decisions += 1
                if item.row.kind == "baseline" and offer.action == "decline":
                    self._settled.add(offer.key)
            else:
                outcome = DecisionOutcome(False, listing.errors or [_CHANGED])
        except OpticsError as error:
            outcome = DecisionOutcome(False, [str(error)])
        outcome = outcome._replace(lines=listing.secrets.scrub(outcome.lines))
        self._tell(outcome)
        return outcome

    def _read_latest_run(self, folder: Path, warn: Callable[[str], None]) -> None:
        """Results can be large, so they are read again only when a run has written them anew."""
        try:
            status = (folder / RESULTS).stat()
            stamp = (status.st_mtime_ns, status.st_size)
            if stamp != self._results_stamp:
                self._run, self._results_stamp = DownloadedRun(folder), stamp
        except (OSError, OpticsError) as error:
            self._run = self._results_stamp = None
            if isinstance(error, OpticsError):
                warn(str(error))
