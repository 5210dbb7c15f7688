"""The keywords that answer the app's requests, and check what it has sent."""

import re
import time
from collections.abc import Iterator
from typing import Annotated
from urllib.parse import urlsplit

from optics.drivers.mocks import Mock, RequestGlob
from optics.drivers.network import SentRequest
from optics.drivers.protocol import Driver
from optics.errors import Code, Evidence, OpticsError
from optics.keywords.context import Context
from optics.keywords.declaration import Effect, Group, Trait
from optics.keywords.parameters import TEXT, CellType, Seconds, number
from optics.keywords.registry import keyword
from optics.keywords.sent_requests import carries, nearest_addresses, shown_address, shown_fields
from optics.keywords.waiting import poll_activity
from optics.locate.deadline import Deadline
from optics.variables import Variables
from optics.words import did_you_mean

_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
_MOST_SHOWN = 5
_NAMED_VALUE = re.compile(r"""([\w-]+)"?\s*[=:]\s*"?([^"&,}]+)""")
_BLOCKED_WITHIN_SECONDS = 0.5


def _read_glob(cell: str, variables: Variables) -> str:
    glob: str = TEXT.read(cell, variables).strip()
    variables.secrets.add_url(glob)
    if not re.match(r"[*/]|http(s?:|s?\*)", glob):
        fix = f"Start it with / for a path, with https://, or with *, as in '*{glob or '/orders'}'."
        raise OpticsError(Code.BAD_PARAMETER, f"'{glob}' would fit no address. {fix}")
    return glob


def _read_method(cell: str, variables: Variables) -> str:
    method: str = TEXT.read(cell, variables).strip().upper()
    if method and method not in _METHODS:
        message = f"'{method}' is not one of {', '.join(_METHODS)}.{did_you_mean(method, _METHODS)}"
        raise OpticsError(Code.BAD_PARAMETER, message)
    return method


def _read_contents(cell: str, variables: Variables) -> str:
    text: str = TEXT.read(cell, variables).strip()
    if not text:
        raise OpticsError(Code.BAD_PARAMETER, "every request contains the empty text. Write a part of it.")
    for name, value in _NAMED_VALUE.findall(text):
        variables.secrets.add_named(name, value)
    return text


def _read_body(cell: str, variables: Variables) -> str:
    values = variables.expand(cell)
    if len(values) > 1:
        raise OpticsError(Code.BAD_PARAMETER, f"this has {len(values)} values. Give a list as one text, in JSON.")
    return next(iter(values), "")


UrlGlob = Annotated[str, CellType("text", _read_glob)]
Method = Annotated[str, CellType("text", _read_method)]
Contents = Annotated[str, CellType("text", _read_contents)]
Status = Annotated[int, number("integer", 200, 599, whole=True)]
# In JSON a backslash has its own meaning.
Body = Annotated[str, CellType("text", _read_body, escapes=False)]


@keyword(Group.APP, Effect.MANAGE_APP, traits=Trait.NEEDS_NO_APP | Trait.LASTS_FOR_TEST)
def mock_request(
    context: Context, url: UrlGlob, status: Status = 200, body: Body = "", method: Method = "", delay: Seconds = 0
) -> None:
    """Answer requests in place of their server, until the test ends. In `url`, `*` stands for any text.

    It applies to every user and tab. Where several mocks fit, the latest answers.
    """
    context.mock(Mock(_requests_named(context, url, method), status, body, delay))


@keyword(Group.CHECK, Effect.READ)
def assert_request(
    context: Context, url: UrlGlob, method: Method = "", contains: Contents = "", timeout: Seconds = 10
) -> None:
    """Wait until the current user's browser has sent a request in this test. In `url`, `*` stands for any text.

    `contains` is looked for in its query and its body, in whole words and numbers, as in `qty=1`.
    """
    driver = context.driver
    if driver.network.requests_of_test() is None:
        raise driver.unsupported("Checking a request")
    if not (url.strip("*/") or method or contains):
        raise OpticsError(Code.BAD_PARAMETER, f"url: every page fits '{url}', so this cannot fail. Write more of it.")
    wanted = _requests_named(context, url, method)
    ruled_out: set[SentRequest] = set()
    sent: list[SentRequest] = []
    for is_last in _looks(driver, timeout):
        sent = driver.network.requests_of_test() or []
        if is_last:
            # A request's body may be learned later than the request.
            ruled_out.clear()
        for request in sent:
            if request in ruled_out or request.user != driver.network.user or not _fits(request, wanted, contains):
                ruled_out.add(request)
            elif _has_left(request, is_last_look=is_last):
                context.matched(shown_address(request))
                return
    raise _not_sent(context, wanted, contains, sent)


def _looks(driver: Driver, timeout: float) -> Iterator[bool]:
    """Yields whether each look is the last. An app that has been closed may have sent the request before."""
    if driver.has_app:
        yield from (is_last for _, is_last in poll_activity(driver, timeout))
    else:
        yield from (False for _ in Deadline(timeout).polls())
        yield True


def _has_left(request: SentRequest, *, is_last_look: bool) -> bool:
    if not request.awaits_answer:
        return not request.failure
    # A call to another origin may be waiting for its preflight, which can still refuse it.
    needs_no_preflight = request.is_mocked or urlsplit(request.url).netloc == urlsplit(request.page_url).netloc
    return time.time() - request.sent_at > _BLOCKED_WITHIN_SECONDS and (needs_no_preflight or is_last_look)


def _requests_named(context: Context, url: str, method: str) -> RequestGlob:
    base_path = urlsplit(context.project.settings.base_url or "").path.rstrip("/")
    return RequestGlob(url, method, base_path)


def _fits(request: SentRequest, wanted: RequestGlob, contains: str) -> bool:
    return wanted.fits(request.method, request.url) and (not contains or carries(request, contains))


def _not_sent(context: Context, wanted: RequestGlob, contains: str, sent: list[SentRequest]) -> OpticsError:
    driver = context.driver
    own = [request for request in sent if request.user == driver.network.user]
    at_address = [request for request in reversed(own) if wanted.fits_address(request.url)]
    shown = [f"{shown_address(each)}{shown_fields(each, contains, context.secrets)}" for each in at_address]
    nearest = list(dict.fromkeys(shown or nearest_addresses(wanted, own)))[:_MOST_SHOWN]
    fitting = [request for request in sent if _fits(request, wanted, contains)]
    senders = sorted({request.user for request in fitting} - {driver.network.user})
    notes = [f"The user {user} sent one, and the current user is {driver.network.user}." for user in senders]
    failures = sorted({request.failure for request in fitting if request.failure})
    notes += [f"The page tried to send one, and the browser blocked it or got no answer: {each}." for each in failures]
    notes += filter(None, [driver.network.blind_spot])
    expected = f"{wanted} with {contains}" if contains else str(wanted)
    containing = f" that contains '{contains}'" if contains else ""
    message = f"this test has sent no request to '{wanted}'{containing}."
    actual = "; ".join(nearest) or "no request at all"
    return OpticsError(Code.FAILED, message, evidence=Evidence(expected, actual, notes=notes))
