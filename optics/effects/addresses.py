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
_LONG_ID = re.compile(rf"{_UUID.pattern}|(?<![^\W_])(?=[a-f]*\d)[a-f\d]{{8,}}(?![^\W_])", re.IGNORECASE)
# Each part has a vowel or is an abbreviation, as in `getById` and `exportPDF`.
_CAMEL_CASE = re.compile(r"[a-z]*(?:(?=[a-zA-Z][a-z]*?(?<=[aeiouyAEIOUY]))[A-Z][a-z]+|[A-Z]{2,4}$|V?\d+$)*")
_WHOLE_WORD = re.compile(r"[A-Z](?=[a-z]?[aeiou])[a-z]{3}|[a-z]{6}")
_SHORTEST_RANDOM_WORD = 6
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


def _is_random_word(word: str) -> bool:
    """Whether it is a short code such as `xKqTzAbf`, whose capitals begin no words."""
    if len(word) < _SHORTEST_RANDOM_WORD or word.islower() or not word.isascii() or word.isdigit():
        return False
    if word.isupper():
        return word.isalpha() and re.search(r"[^AEIOUY]{4}", word) is not None
    return not _CAMEL_CASE.fullmatch(word) and not _WHOLE_WORD.search(word)


def without_ids(text: str) -> str:
    """The text with `*` for each UUID or long hexadecimal number."""
    return _LONG_ID.sub("*", text)


def _word_pattern(word: str) -> str:
    if _VERSION.fullmatch(word):
        return word
    if _HEXADECIMAL.fullmatch(word) or (word.isascii() and max(map(len, words_of(word))) > 24):
        return "*"
    if _is_random_word(word):
        return "*"
    if _NUMBERED_WORD.fullmatch(word):
        return re.sub(r"\d+", "*", word)
    return "*" if any(map(str.isdigit, word)) else word


def name_pattern(name: str, redact: Redact) -> str:
    """A field's name without its numbers. A name that is itself data, as a key of a map may be, becomes `*`."""
    is_plain = len(without_ids(name)) <= 60 and re.fullmatch(r"[\w$.:\[\]-]+", name)
    if not is_plain or _is_random(without_ids(name)):
        return "*"
    # A test may type "admin" into a form that has a field of that name, so only secrets count.
    if MASK in redact(name):
        return "*"
    return _WILDCARDS.sub("*", re.sub(r"\d+", "*", without_ids(name)))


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
