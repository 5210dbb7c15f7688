"""`ActionEffect`: what an action made the app do in a test that passed, and whether another action did the same."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from optics.effects.addresses import OTHER_PORT, OWN_ORIGIN
from optics.effects.entries import SentEntry
from optics.effects.requests import ReadRequest, RequestPattern
from optics.effects.signs import came_up_again, in_words, is_shown

SAME_REQUEST = "sent the same request as before"
SAME_PAGE = "led to the same page as before"
SAME_SCREEN = "brought up the same screen as before"


@dataclass
class ObservedEffect:
    """What an action of this run has done so far."""

    requests: Sequence[ReadRequest] = ()  # Without those that were stopped.
    led_to: str = ""
    new_texts: Collection[str] = field(default_factory=tuple)

    def sent(self, pattern: RequestPattern) -> bool:
        return any(map(pattern.fits, self.requests))


@dataclass(frozen=True)
class ActionEffect:
    """The fields are the stored format."""

    requests: tuple[RequestPattern, ...] = ()
    led_to: str = ""
    came_up: tuple[str, ...] = ()  # See `signs.py`.
    uses_socket: bool = False  # It sent a message on a WebSocket.
    entry: SentEntry | None = None  # For typing or choosing. It serves only to try a field with a wholly new name.

    @property
    def is_comparable(self) -> bool:
        """Whether there is anything by which another action can be proved to do the same."""
        return bool(self.led_to or self.came_up) or any(not request.tracks for request in self.requests)

    @property
    def is_proved_by_screen(self) -> bool:
        """Whether its proof needs the screen, and not only its requests."""
        writes_to_the_app = any(write.host in (OWN_ORIGIN, OTHER_PORT) for write in self._writes_to_expect())
        return bool(self.led_to or self.came_up) and not writes_to_the_app

    @property
    def lasting_requests(self) -> frozenset[RequestPattern]:
        """The requests that every run sees. Caches decide about reads, and a test's length about late requests."""
        deciding = [each for each in self.requests if (each.writes or each.navigates) and not each.tracks]
        return frozenset(replace(each, record="", repeats=False) for each in deciding if not each.is_late)

    def covers(self, other: "ActionEffect") -> bool:
        """Whether `other` adds nothing to this one."""
        if not other.lasting_requests <= self.lasting_requests or (other.entry and not self.entry):
            return False
        if other.lasting_requests or not other.is_comparable:
            return True
        return (self.led_to, self.came_up) == (other.led_to, other.came_up) and self.is_comparable

    def forms_beside(self, shown: Collection[str]) -> list["ActionEffect"]:
        """A text that is on the screen already comes up again only in a dialog, so it may be left out."""
        rest = replace(self, came_up=tuple(sign for sign in self.came_up if not is_shown(sign, shown)))
        return [self, rest] if rest.came_up and rest != self else [rest]

    def proof_in(self, seen: ObservedEffect) -> str:
        """What shows that the observed action did the same, in words. Empty when nothing does yet."""
        writes = self._writes_to_expect()
        if not all(map(seen.sent, writes)):
            return ""
        # A write to another site may be one that every control sends, so the screen has to agree too.
        if writes and not self.is_proved_by_screen:
            return SAME_REQUEST
        proof = self._proof_without_writes(seen)
        return SAME_REQUEST if writes and proof else proof

    def _writes_to_expect(self) -> list[RequestPattern]:
        writes = [request for request in self.requests if request.writes and not request.tracks]
        writes = [write for write in writes if not write.is_late] or writes
        return [write for write in writes if write.host == OWN_ORIGIN] or writes

    def _proof_without_writes(self, seen: ObservedEffect) -> str:
        others = [request for request in self.requests if not request.writes and not request.tracks]
        navigations = [request for request in others if request.navigates]
        if any(map(seen.sent, navigations)) or self._led_to_same_page(seen):
            return SAME_PAGE
        if navigations or (others and not any(map(seen.sent, others))):
            return ""
        if self.came_up:
            return SAME_SCREEN if came_up_again(self.came_up, seen.new_texts) else ""
        return SAME_REQUEST if others and not self.led_to else ""

    def _led_to_same_page(self, seen: ObservedEffect) -> bool:
        if not self.led_to or self.led_to != seen.led_to:
            return False
        # `/products/*` is every product's page, and only what it shows tells which.
        return "*" not in self.led_to or not self.came_up or came_up_again(self.came_up, seen.new_texts)

    def describe(self) -> str:
        """A clause such as `sent POST /orders/*/archive and led to /inbox`. Empty when it did nothing."""
        telling = [request for request in self.requests if not request.tracks]
        sent = [request for request in telling if request.writes] or [each for each in telling if not each.navigates]
        parts = []
        if sent:
            parts.append(f"sent {', '.join(dict.fromkeys(map(str, sent[:3])))}")
        links = (request.path for request in telling if request.navigates and not request.writes)
        if page := self.led_to or next(links, ""):
            parts.append(f"led to {page}")
        if captions := in_words(self.came_up):
            parts.append("brought up " + ", ".join(f"'{caption}'" for caption in captions[:3]))
        elif self.came_up:
            parts.append("brought up a text")
        if self.entry:
            parts.append(f"had its text sent to {self.entry.path} as '{self.entry.fields[0]}'")
        return " and ".join(parts)
