"""Where a project keeps the baselines of Assert Screenshot: `baselines/VARIANT/NAME.png`."""

import hashlib
import re
from dataclasses import dataclass

from optics.project.encoding import composed

FOLDER = "baselines"
# The layout above, and what each picture notes of itself. The number is in each picture.
FORMAT = 1
_LONGEST_STEM = 50
_BASELINE = re.compile(rf"{FOLDER}/[^/]+-\d+x\d+(@[\d.]+x)?/[^/]+\.png")


@dataclass(frozen=True)
class Variant:
    """All that makes the same screen look different on purpose."""

    makers: tuple[str, ...]  # The driver, the browser and the operating system.
    width: int
    height: int
    density: float


def baseline_file(name: str, variant: Variant, configuration: str) -> str:
    """The path from the project's folder. The name is any text."""
    parts = [_plain(maker) for maker in variant.makers if maker]
    if configuration:
        parts.insert(0, _stem(configuration))
    size = f"{variant.width}x{variant.height}"
    if variant.density != 1:
        size += f"@{variant.density:g}x"
    return f"{FOLDER}/{'-'.join([*parts, size])}/{_stem(name)}.png"


def is_baseline(path: str) -> bool:
    return _BASELINE.fullmatch(path) is not None


def _plain(text: str) -> str:
    return "-".join(re.findall(r"\w+", text.lower()))


def _stem(name: str) -> str:
    """A name that is not already a safe file name gets a digest, so that no two names share a file."""
    from pathvalidate import is_valid_filename

    name = composed(name)
    stem = _plain(name)[:_LONGEST_STEM]
    if stem == name and is_valid_filename(stem):
        return stem
    digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:8]
    return f"{stem}-{digest}".lstrip("-")
