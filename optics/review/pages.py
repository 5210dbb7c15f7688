"""The page's HTML, from the report's templates, style and script, and what `page/` adds to them."""

from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

import jinja2
from markupsafe import Markup

import optics.report
from optics.report import lines, outline
from optics.report.html import page_templates, report_style, script_hash
from optics.review.items import ReviewItem
from optics.review.session import ReviewListing, ReviewSession
from optics.version import __version__
from optics.words import plural

_OWN = Path(__file__).with_name("page")
_REPORT = Path(optics.report.__file__).with_name("page")


def waiting_line(listing: ReviewListing) -> str:
    """Such as `1 draft, 2 heals`. Empty when nothing waits."""
    return ", ".join(plural(count, kind) for kind, count in _kinds_of(listing.waiting).items())


def as_sentence(message: str) -> str:
    """An error's message starts in lower case. A file's name or a quotation is left as it is."""
    first = message.partition(" ")[0]
    return message[:1].upper() + message[1:] if first.isalpha() else message


def _kinds_of(items: list[ReviewItem]) -> Counter[str]:
    return Counter(item.row.kind for item in items if item.row.kind != "all heals")


class ReviewPages:
    def __init__(self, session: ReviewSession) -> None:
        self._session = session
        self._templates = page_templates(_OWN)
        self._templates.loader = jinja2.FileSystemLoader([_OWN, _REPORT])
        self._templates.globals |= {"lines": lines, "outline": outline, "pictures": session.pictures.by_name}
        self._templates.filters["sentence"] = as_sentence
        self._style = report_style() + (_OWN / "review.css").read_text(encoding="utf-8")
        scripts = (_REPORT / "report.js", _OWN / "review.js")
        self._script = "\n".join(path.read_text(encoding="utf-8") for path in scripts)

    @property
    def security_policy(self) -> str:
        own_code = f"script-src 'sha256-{script_hash(self._script)}'; style-src 'sha256-{script_hash(self._style)}'"
        closed = "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
        return f"default-src 'none'; {own_code}; img-src 'self' data:; connect-src 'self'; {closed}"

    def whole_page(self) -> str:
        listing = self._session.listing()
        return self._templates.get_template("review.html.j2").render(
            project=listing.project,
            environment=self._session.environment,
            listing=Markup(self.listing(listing)),
            version=__version__,
            style=Markup(self._style),
            script=Markup(self._script),
        )

    def listing(self, listing: ReviewListing) -> str:
        mask = listing.secrets.mask

        def rows(items: list[ReviewItem]) -> list[object]:
            shown = (item.row for item in items)
            return [replace(row, name=mask(row.name), words=mask(row.words), aside=mask(row.aside)) for row in shown]

        return self._templates.get_template("listing.html.j2").render(
            waiting=rows(listing.waiting),
            count=_kinds_of(listing.waiting).total(),
            waiting_line=waiting_line(listing),
            histories=[(history.test, rows([*history.items])) for history in listing.histories],
            warnings=listing.secrets.scrub(list(dict.fromkeys(listing.warnings))),
            errors=listing.secrets.scrub(listing.errors),
            folder=self._session.folder,
            decisions=self._session.decisions,
        )

    def item(self, key: str) -> str | None:
        """None if there is no such item now."""
        listing = self._session.recent_listing()
        view = self._session.view(listing, key)
        if view is None:
            return None
        scrub = listing.secrets.scrub
        return self._templates.get_template("item.html.j2").render(
            **scrub(view.values),
            view=view,
            scrub=scrub,
            ticket_for=partial(self._session.ticket_for, key),
            has_buttons=True,
        )
