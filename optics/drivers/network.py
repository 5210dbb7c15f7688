"""The requests that an app sends, as far as a driver can see them and hold them back or answer them."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from optics.drivers.mocks import Mock, RequestGlob
from optics.lexicon import COMMAND_HEADERS

DEFAULT_USER = "default"
READING_METHODS = ("GET", "HEAD", "OPTIONS")
REFUSED_STATUS = 409
# Errors of a request that has gone out: its page was left, or its answer was kept from the page.
_AFTER_LEAVING = re.compile("abort|cancel|_BY_ORB|_BY_RESPONSE", re.IGNORECASE)
# `origins.js` gives what belongs to no step a time at the start of 1970.
EARLIEST_INPUT = 1e9


def step_input(input_at: float | None) -> float | None:
    return input_at if input_at and input_at > EARLIEST_INPUT else None


class Carrier(Enum):
    """How a request leaves the browser."""

    CALL = auto()  # By a script, with `fetch` or `XMLHttpRequest`.
    BEACON = auto()
    NAVIGATION = auto()  # A link, a form, a new tab or a change of `location`.
    SOCKET = auto()  # A message on an open WebSocket, which cannot be held.
    OTHER = auto()  # Such as a picture, or what follows a redirect. It is no part of an effect.


@dataclass(eq=False)
class SentRequest:
    """It holds the request's values, so it is never stored. Times are from `time.time`."""

    method: str
    url: str
    carrier: Carrier
    sent_at: float
    page_url: str = ""
    content_type: str = ""
    body: str = ""
    fields: tuple[tuple[str, str], ...] = ()  # A form's entries, where the page could tell them.
    blob_text: str = ""  # A body that only the page could read, too late for it to be part of an effect.
    method_override: str = ""  # From the header X-HTTP-Method-Override.
    command: str = ""  # From a header that names what the server is to do.
    # Where it came from. With neither of these, that is not known.
    input_at: float | None = None  # When the key or press came that led to it, however much later.
    is_own: bool = False  # It comes of the page's loading, or of a timer that no input set.
    was_stopped: bool = False
    is_undecided: bool = False  # It is held, and may yet be stopped.
    is_mocked: bool = False
    # A browser may report a request and then block it, as when its preflight or the page's security policy says no.
    awaits_answer: bool = False
    failure: str = ""  # Why it got no answer, in the browser's words.
    loads_page: bool = False  # Also in a frame, or after a redirect. Only WebDriver's browsers tell of it.
    user: str = DEFAULT_USER

    @property
    def step_input_at(self) -> float | None:
        """`input_at`, unless a field sent it as it lost the focus, which no step's input caused."""
        return step_input(self.input_at)

    def conclude(self, error: str = "") -> None:
        """Call this when its answer begins, or when it fails."""
        if self.awaits_answer and not _AFTER_LEAVING.search(error):
            self.failure = error
        self.awaits_answer = False

    def read_headers(self, headers: Mapping[str, str]) -> None:
        """The names are in lower case."""
        self.content_type = headers.get("content-type", "")
        self.method_override = headers.get("x-http-method-override", "")
        self.command = next((headers[name] for name in COMMAND_HEADERS if name in headers), "")


@dataclass(eq=False)
class WriteMock(Mock):
    """Answers the writes that `picks` chooses by their contents and origin. It is called on the driver's thread."""

    requests: RequestGlob = field(default_factory=lambda: RequestGlob(""))  # No address fits it.
    picks: Callable[[SentRequest], bool] = field(kw_only=True)


class Decision(Enum):
    SEND = auto()
    STOP = auto()  # The page sees a request that failed, or stays where it is.
    # The page sees an answer with `REFUSED_STATUS`. That ends its retries, of which a browser lets the one slip through
    # that is waiting when the page is left.
    REFUSE = auto()
    ASK_AGAIN = auto()  # In a moment, when the requests that were sent with it are known.


# Called on the driver's own thread, for each write and each navigation.
Judge = Callable[[SentRequest], Decision]


class Network:
    """This base class is for a driver that sees no requests, as on a phone."""

    clock_lead = 0.0  # How many seconds the browser's clock is ahead of ours.
    user = DEFAULT_USER  # The current one.

    @property
    def can_hold(self) -> bool:
        return False

    def requests(self) -> list[SentRequest]:
        """The latest requests of all users, oldest first, without those that `ignore_requests` names."""
        return []

    def hold(self, judge: Judge | None) -> None:
        """From now on, put each write and navigation to the judge before it leaves. None ends that."""

    def begin_test(self) -> None:
        """From now on, `requests_of_test` leaves out all that came before."""

    def requests_of_test(self) -> list[SentRequest] | None:
        """All that any user's browser has sent in this test, of any kind. None if the driver sees no requests."""
        return None

    @property
    def blind_spot(self) -> str:
        """A sentence on the requests that `requests_of_test` misses. Empty if it has them all."""
        return ""

    def obstacle_to_mocks(self) -> str:
        """Why a mocked request might reach its server now, as a clause. Empty if it cannot."""
        return "this driver cannot answer requests"

    def mock(self, mocks: Sequence[Mock]) -> None:
        """From now on, answer each request of any user with the last of these that fits it."""

    def delayed_addresses(self) -> list[str]:
        """Those of the requests that a mock is keeping waiting."""
        return []

    def our_time(self, page_milliseconds: float) -> float:
        return page_milliseconds / 1000 - self.clock_lead
