"""Finding credentials in URLs by their form, so that they need not be known beforehand."""

import re
from collections.abc import Iterator

from optics.secrets.names import is_secret_name, is_switch

_USER_INFO = re.compile(
    r"""://(?: [^\s/:@\["<>]{0,256} : (?!\d*[/?\#'",)]) (?P<password>[^\s"<>]{1,256}?) @ (?![^\s/?\#"<>]{0,256}@)
             | (?P<token>[\w-]{16,256}) @ )""",
    re.VERBOSE,
)
_PARAMETER = re.compile(r"(?:^|[?&#;']|\\u0026)([\w.\[\]-]{1,64})=(?!=)")
_VALUE = re.compile(r"""[^\s&#;'"<>\\]{1,8192}""")
# An address inside another, as in `?next=%2Freset%3Ftoken%3Dabc`.
_ENCODED_PARAMETER = re.compile(r"%(?:3F|26|23)([\w.-]{1,64})%3D", re.IGNORECASE)
_ENCODED_VALUE = re.compile(r"""(?:(?!%26|%23)[^\s&#'"<>\\]){1,8192}""")
# For each of these parameters, the shortest value that counts as a credential. The names also have harmless uses, as in
# `?key=name` and `?code=DE`.
_SHORTEST_BY_NAME = {"key": 8, "auth": 8, "sig": 8, "signature": 8, "x-amz-signature": 8, "code": 20}
_SHORTEST_BY_NAME |= dict.fromkeys(("session", "sessionid", "session_id", "sid", "jsessionid", "phpsessid"), 12)
_VARIABLE = re.compile(r"\$\{[^{}]+\}")


def credentials_in(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each password, and of each secret parameter's value in a query or after `#`."""
    for start, end in _candidates(text):
        if not _VARIABLE.match(text, start):
            yield start, end


def _candidates(text: str) -> Iterator[tuple[int, int]]:
    if "@" in text:
        for found in _USER_INFO.finditer(text):
            password_or_token = str(found.lastgroup)
            yield found.span(password_or_token)
    if "=" in text:
        yield from _secret_values(text, _PARAMETER, _VALUE)
    if "%3" in text:
        yield from _secret_values(text, _ENCODED_PARAMETER, _ENCODED_VALUE)


def _secret_values(text: str, parameter: re.Pattern[str], value: re.Pattern[str]) -> Iterator[tuple[int, int]]:
    for found_parameter in parameter.finditer(text):
        name = found_parameter[1]
        shortest = _SHORTEST_BY_NAME.get(name.lower(), 0)
        if not shortest and not is_secret_name(name):
            continue
        found = value.match(text, found_parameter.end())
        if found and len(found[0]) >= shortest and not is_switch(found[0]):
            yield found.span()
