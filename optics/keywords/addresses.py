"""What a step's address stands for: a path under `base_url`, an HTML file of the project, or itself."""

import re
from collections.abc import Callable
from urllib.parse import urlsplit

_PAGE_FILE = re.compile(r"(?!\w{2,}:)([^?#]+\.x?html?)([?#].*)?", re.IGNORECASE | re.DOTALL)
_STARTS_WITH_HOST = re.compile(r"(localhost|[\w-]+(\.[\w-]+)+)(:\d+)?/")


def is_site_path(written: str) -> bool:
    return written.startswith(("/", "?", "#"))


def under_base(base_url: str, path: str) -> str:
    """The path is added to the base's own, so that `/cart` stays inside `https://host/shop`. Both queries are kept."""
    # A single-page app may keep its routes in the fragment, as in `https://host/#/`.
    if "#" in base_url and path.startswith("/"):
        return base_url.rstrip("/") + path
    base = urlsplit(base_url)
    rest, _, fragment = path.partition("#")
    rest, _, query = rest.partition("?")
    whole_path = base.path.rstrip("/") + rest if rest else base.path
    whole_query = "&".join(filter(None, (base.query, query)))
    return base._replace(path=whole_path, query=whole_query, fragment=fragment or base.fragment).geturl()


def page_file(written: str, is_file: Callable[[str], bool]) -> tuple[str, str] | None:
    """The HTML file that the address names, with its query or fragment. None if it names no file."""
    page = _PAGE_FILE.fullmatch(written)
    # `example.com/index.html` is an address, unless the project has such a file.
    if page and (not _STARTS_WITH_HOST.match(written) or is_file(page[1])):
        return page[1], page[2] or ""
    return None
