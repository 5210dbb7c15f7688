"""What a browser opens for the address that a step gives."""

import re

from optics.errors import Code, OpticsError

_LOCAL = re.compile(r"(localhost|\d+(\.\d+){3}|\[[\da-f:]+\])(:\d+)?([/?#]|$)", re.IGNORECASE)
_HOST = re.compile(r"[\w-]+(\.[\w-]+)+(:\d+)?([/?#]|$)")


def web_address(written: str) -> str:
    """Return the full URL. An address without a scheme gets the scheme that a browser's address bar would add."""
    if not written:
        return "about:blank"
    if _LOCAL.match(written):
        return f"http://{written}"
    if _HOST.match(written):
        return f"https://{written}"
    if re.match(r"(https?|file|about|data):", written, re.IGNORECASE):
        return written
    fix = "Start it with https://, or with / for a path under base_url."
    if written.startswith("/"):
        fix = "For a path of the site, set base_url in config.yaml, or choose an environment that has one with --env."
    raise OpticsError(Code.BAD_PARAMETER, f"'{written}' is not a web address or an HTML file of the project. {fix}")
