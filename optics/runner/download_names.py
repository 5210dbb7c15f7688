"""A safe file name from the one that an app suggests for a download."""

import re
from pathlib import PurePosixPath

from optics.project.encoding import composed

_LONGEST_STEM_BYTES = 100
_SUFFIX = re.compile(r"(\.tar)?\.[A-Za-z0-9]{1,10}$")
# No sign stays that a file system, a shell or a step's cell gives a meaning to.
_UNSAFE = re.compile(r"[^\w .()+-]+")


def safe_name(suggested: str) -> str:
    from pathvalidate import sanitize_filename

    last_part = PurePosixPath(composed(suggested).replace("\\", "/")).name
    name = _UNSAFE.sub("_", last_part).strip(" .")
    suffix = found[0] if (found := _SUFFIX.search(name)) else ""
    stem = name.removesuffix(suffix).encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore").strip(" .")
    return str(sanitize_filename(f"{stem or 'download'}{suffix}"))
