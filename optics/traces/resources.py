"""`TraceResources`: the files inside a trace, and the style sheets, images and fonts that its pages need."""

import contextlib
import hashlib
import re
from urllib.parse import quote, urljoin

from optics.drivers.tracing import Asset
from optics.traces.masking import TraceMasker

_CSS_REFERENCE = re.compile(
    r"""url\(\s*(?:"([^"]*)"|'([^']*)'|([^)\s"']*))\s*\)|(?<=@import)\s*(?:"([^"]*)"|'([^']*)')""", re.IGNORECASE
)
_SVG_TEXT = re.compile(r"(?<=>)[^<>{}]+(?=<)")
_SVG_UNSEEN = re.compile(r"<!--.*?-->|<(script|metadata)\b.*?</\1>", re.DOTALL)
_LEFT_BY_BROWSERS = "%/:?&=#+@!$,;~*'()[]|^"


class TraceResources:
    def __init__(self, assets: dict[str, Asset], masker: TraceMasker) -> None:
        self.files: dict[str, bytes] = {}  # By their names in the zip's `resources` folder.
        self.used: dict[str, Asset] = {}  # Masked, by their real addresses.
        self._assets = {url: asset for url, asset in assets.items() if _is_what_it_was_loaded_as(asset)}
        self._masker = masker
        self._addresses: dict[str, str] = {}
        self._taken: set[str] = set()
        self._styles: dict[tuple[str, str], str] = {}

    def add_file(self, data: bytes) -> str:
        name = hashlib.sha1(data, usedforsecurity=False).hexdigest()
        self.files[name] = data
        return name

    def address(self, url: str) -> str:
        """The masked address. The viewer finds an asset by it, so no two assets get the same."""
        if url not in self._assets:
            return self._masker.address(url)
        if url not in self._addresses:
            masked = self._masker.address(url)
            if masked in self._taken:
                masked += f"~{len(self._taken)}"
            self._taken.add(masked)
            self._addresses[url] = masked
        return self._addresses[url]

    def use(self, reference: str, base: str) -> str:
        """Put the asset that a page refers to into the trace, and return the reference to write in its place."""
        if not reference or reference.startswith(("#", "data:image/", "data:font/", "data:application/font")):
            return self._masker.markup(reference)
        url = ""
        with contextlib.suppress(ValueError):
            url = urljoin(base, reference.strip())
        url, sign, fragment = url.partition("#")
        if url not in self._assets:
            url = quote(url, _LEFT_BY_BROWSERS, errors="replace")
        if url in self._assets and url not in self.used:
            # Listed before it is read, since style sheets may import each other.
            self.used[url] = Asset("", "", b"")
            self.used[url] = self._masked(self._assets[url], url)
        return self.address(url) + sign + self._masker.text(fragment)

    def style(self, css: str, base: str) -> str:
        def with_new_address(found: re.Match[str]) -> str:
            reference = self.use(found[found.lastindex or 0], base).replace('"', "%22")
            space = "" if found[0].lower().startswith("url") else " "
            return f'{space}url("{reference}")'

        if (css, base) not in self._styles:
            self._styles[css, base] = self._masker.markup(_CSS_REFERENCE.sub(with_new_address, css))
        return self._styles[css, base]

    def _masked(self, asset: Asset, url: str) -> Asset:
        if asset.kind == "stylesheet":
            css = self.style(asset.body.decode("utf-8-sig", errors="replace"), url)
            return Asset(asset.kind, "text/css", css.encode())
        if "svg" in asset.content_type:
            drawing = _SVG_UNSEEN.sub("", asset.body.decode(errors="replace"))
            drawing = _SVG_TEXT.sub(lambda found: self._masker.text(found[0]), drawing)
            return Asset(asset.kind, "image/svg+xml", self._masker.markup(drawing).encode())
        return Asset(asset.kind, self._masker.markup(asset.content_type.partition(";")[0]), asset.body)


def _is_what_it_was_loaded_as(asset: Asset) -> bool:
    """False where a page has loaded other data as an image or a font, as a sign-in page in the place of one."""
    if asset.kind == "stylesheet":
        return "text/css" in asset.content_type
    # Images and fonts are binary, whatever type the server gives them.
    return "svg" in asset.content_type or b"\0" in asset.body[:1024]
