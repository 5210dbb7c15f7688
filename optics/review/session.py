"""One sitting of `optics review`: what the page shows, and the decisions that its buttons stand for."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from optics.errors import OpticsError
from optics.keywords.own_files import load_with_keywords
from optics.parallel.downloaded import DownloadedRun
from optics.project import baselines
from optics.project.model import Project
from optics.report.files import RESULTS
from optics.review.baselines import baseline_items
from optics.review.heals import heal_items
from optics.review.items import ItemView, Offer, ReviewItem
from optics.review.pictures import ServedPictures
from optics.review.state import ReviewState
from optics.review.versions import HistoryOfTest, draft_items, histories
from optics.secrets import Secrets
from optics.storage import STATE_FOLDER
from optics.words import plural

_CHANGED = "this has changed, or been decided, since it was shown. Nothing was written."
_Stamp = tuple[int, int] | None  # When a file was changed, and its size.


@dataclass
class ReviewListing:
    """All that there is to review at one moment."""

    project: str
    secrets: Secrets
    waiting: list[ReviewItem] = field(default_factory=list)
    histories: list[HistoryOfTest] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # In the project's files. Nothing is listed until they are mended.
    stamps: dict[Path, _Stamp] = field(default_factory=dict)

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
        self._results_stamp: _Stamp = None
        self._last: ReviewListing | None = None
        self._shown_offers: dict[str, _ShownOffer] = {}  # By ticket.
        self._settled: set[str] = set()  # Baselines that were declined, which changes no file.

    def listing(self) -> ReviewListing:
        self._last = self._read_listing()
        return self._last

    def recent_listing(self) -> ReviewListing:
        """The last one, unless a file that it was read from has changed. A large project takes seconds to read."""
        if self._last and self._last.stamps and all(_stamp(path) == was for path, was in self._last.stamps.items()):
            return self._last
        return self.listing()

    def _read_listing(self) -> ReviewListing:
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
        stamps = {path: _stamp(path) for path in _sources_of(project)}
        if not self.folder:
            self._read_latest_run(project.output_folder, warn)
        state = ReviewState(project, self._run, self.folder is not None, warn)
        listing.secrets = state.secrets
        pictures = [item for item in baseline_items(state) if item.row.key not in self._settled]
        listing.waiting = [*draft_items(state), *pictures, *heal_items(state)]
        listing.histories = histories(state)
        listing.stamps = stamps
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
        stamp = _stamp(folder / RESULTS)
        if stamp == self._results_stamp:
            return
        self._run = self._results_stamp = None
        try:
            self._run, self._results_stamp = DownloadedRun(folder) if stamp else None, stamp
        except OpticsError as error:
            warn(str(error))


def _sources_of(project: Project) -> list[Path]:
    """Optics replaces a file that it stores, which also changes the time of its folder."""
    root = project.root
    own = [root / name for name in (*project.files, project.config_file or "", ".env")]
    stored = [root / STATE_FOLDER / name for name in ("memory", "versions")]
    return [*own, *stored, *root.glob(f"{baselines.FOLDER}/*/*"), project.output_folder / RESULTS]


def _stamp(path: Path) -> _Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
