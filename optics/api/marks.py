"""The pytest mark for a tag."""

import re
from keyword import iskeyword

from optics.words import slug

# As marks these would make pytest, or a common plug-in, skip a test or forgive its failure.
_MEANINGFUL = (
    "skip",
    "skipif",
    "xfail",
    "parametrize",
    "usefixtures",
    "filterwarnings",
    "tryfirst",
    "trylast",
    "flaky",
    "timeout",
    "order",
    "repeat",
    "asyncio",
    "anyio",
    "optics_data",
)


def mark_for(tag: str) -> str:
    name = re.sub(r"\W", "_", slug(tag))
    is_usable = name.isidentifier() and not name.startswith("_") and not iskeyword(name) and name not in _MEANINGFUL
    return name if is_usable else f"tag_{name}"
