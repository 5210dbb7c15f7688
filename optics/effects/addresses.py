"""An address without the parts that change from run to run, or from one server to the next."""

import re
from collections.abc import Callable
from urllib.parse import unquote, urlsplit

from optics.secrets import MASK
from optics.words import words_of

Redact = Callable[[str], str]  # Masks secrets, and replaces what the test typed with a token.

OWN_ORIGIN = ""
OTHER_PORT = ":"
_LONGEST_PATH = 200
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+")
_VERSION = re.compile(r"v\d{1,2}")
_NUMBERED_WORD = re.compile(r"[a-z]{4,}\d+|[A-Za-z][a-z]{2,}(?:[A-Z][a-z]*|\d+)+")
_HEXADECIMAL = re.compile(r"[a-f\d]{8,}", re.IGNORECASE)
_WILDCARDS = re.compile(r"\*(?:[-_.:,~+= ]*\*)+")


def path_pattern(path: str, redact: Redact) -> str:
    """`/orders/*/archive` for `/orders/7/archive/`."""
    without_parameters = re.sub(r";[^/]*", "", path)
    segments = redact(unquote(without_parameters)).rstrip("/").split("/")
    return "/".join(map(_segment_pattern, segments))[:_LONGEST_PATH] or "/"


def _segment_pattern(segment: str) -> str:
    is_data = "@" in segment or "⟨" in segment or MASK in segment
    if is_data or _is_random(segment):
        return "*"
    pattern = _WORD.sub(lambda word: _word_pattern(word[0]), _UUID.sub("*", segment))
    return _WILDCARDS.sub("*", pattern)


def _is_random(text: str) -> bool:
    """Whether it is a token such as `V1StGXR8_Z5jdHi6B`. A name in camel case is made of longer words."""
    if len(text) < 10 or text.islower() or text.isupper() or not text.isascii():
        return False
    words = words_of(text)
    return sum(map(len, words)) < 3 * len(words)


def _word_pattern(word: str) -> str:
    if _VERSION.fullmatch(word):
        return word
    if _HEXADECIMAL.fullmatch(word) or (word.isascii() and max(map(len, words_of(word))) > 24):
        return "*"
    if _NUMBERED_WORD.fullmatch(word):
        return re.sub(r"\d+", "*", word)
    return "*" if any(map(str.isdigit, word)) else word


def name_pattern(name: str, redact: Redact) -> str:
    """A field's name without its numbers. A name that is itself data, as a key of a map may be, becomes `*`."""
    if len(name) > 60 or not re.fullmatch(r"[\w$.:\[\]-]+", name) or _is_random(name):
        return "*"
    # A test may type "admin" into a form that has a field of that name, so only secrets count.
    if MASK in redact(name):
        return "*"
    return _WILDCARDS.sub("*", re.sub(r"\d+", "*", _UUID.sub("*", name)))


def host_pattern(url: str, page_url: str) -> str:
    """The host's name, or a mark for the page's own host, which differs between a test server and the real one."""
    target, page = urlsplit(url), urlsplit(page_url)
    if target.netloc == page.netloc:
        return OWN_ORIGIN
    if target.hostname == page.hostname:
        return OTHER_PORT
    return target.hostname or ""


def is_same_host(remembered: str, host: str) -> bool:
    """Whether two patterns may be one service, as `api.test.shop.com` and `api.shop.com` are."""
    if remembered == host:
        return True
    return "." in host and not host[-1].isdigit() and remembered.split(".")[-2:] == host.split(".")[-2:]


def destination(before: str, after: str, redact: Redact) -> str:
    """Where an action led, from the page's address before and after it. Empty when it led nowhere."""
    old, new = urlsplit(before), urlsplit(after)
    fragment = ""
    if route := new.fragment.partition("?")[0]:
        # A fragment with values in it may hold a token.
        fragment = "#*" if "=" in route else f"#{path_pattern(route, redact)}"
    if (old.netloc, old.path) == (new.netloc, new.path):
        return fragment if new.fragment != old.fragment else ""
    if new.scheme not in ("http", "https"):
        return path_pattern(new.path.rpartition("/")[2], redact) + fragment
    return host_pattern(after, before).strip(OTHER_PORT) + path_pattern(new.path, redact) + fragment
