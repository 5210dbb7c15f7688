"""Taking the one JSON object out of what a model wrote."""

import json
import re
from typing import Any

# A reasoning model that is served locally writes its thoughts before its answer, and they may hold draft objects.
_THINKING = re.compile(r"\A\s*<think>.*?(</think>|\Z)", re.DOTALL)
_OBJECT_START = re.compile(r'\{\s*"')


class BadReply(Exception):
    """A blocked, empty or malformed reply. Asking again may help."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


def object_in(text: str) -> dict[str, Any]:
    """The JSON object in a reply, with any code fences and prose around it ignored. Two different ones are refused."""
    text = _THINKING.sub("", text)
    if not text.strip():
        raise BadReply("the reply was empty")
    decoder = json.JSONDecoder(strict=False)
    position = 0
    answer: dict[str, Any] | None = None
    while start := _OBJECT_START.search(text, position):
        try:
            found, position = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            raise BadReply("the reply was not valid JSON") from error
        if answer is not None and found != answer:
            raise BadReply("the reply held more than one JSON object")
        answer = found
    if answer is None:
        raise BadReply("the reply held no JSON object")
    return answer
