"""What a model answers in one turn, for healing and authoring alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from optics.variables import as_text
from optics.words import shorten, slug, tidy

_ACTIONS = ("keyword", "done", "give_up")


class Refusal(Exception):
    """An answer that will not be acted on. The model is told why."""


@dataclass(frozen=True)
class Answer:
    action: str
    reason: str = ""
    keyword: str = ""  # A slug.
    params: tuple[str, ...] = ()
    completed: bool = False

    @classmethod
    def read(cls, reply: dict[str, Any]) -> "Answer":
        action = slug(as_text(reply.get("action")))
        if action not in _ACTIONS:
            raise Refusal(f"'action' must be one of {', '.join(_ACTIONS)}")
        params = reply.get("params") or []
        return cls(
            action,
            shorten(tidy(as_text(reply.get("reason"))), 500),
            shorten(slug(as_text(reply.get("keyword"))), 60),
            tuple(map(as_text, params if isinstance(params, list) else [params])),
            reply.get("completed") in (True, "true"),
        )


def answer_schema(keywords: Sequence[str]) -> dict[str, Any]:
    properties = {
        "reason": {"type": "string"},
        "action": {"type": "string", "enum": list(_ACTIONS)},
        "keyword": {"type": "string", "enum": [*keywords, "none"]},
        "params": {"type": "array", "items": {"type": "string"}},
        "completed": {"type": "boolean"},
    }
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
