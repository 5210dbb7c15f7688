"""What is remembered of an element."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from optics.screen import Node, Screen


class Purpose(StrEnum):
    PRESS = "press"
    TYPE = "type"
    READ = "read"
    SCROLL = "scroll"
    SELECT = "select"


@dataclass(frozen=True)
class Fingerprint:
    purpose: Purpose
    role: str = ""
    name: str = ""
    caption: str = ""
    password: bool = False
    row: str = ""

    def describe(self) -> str:
        return f"{self.role or 'element'} '{self.name or self.caption}'"

    def to_json(self) -> dict[str, Any]:
        """Plain data for `json.dumps`."""
        return {key: value for key, value in asdict(self).items() if value}

    @classmethod
    def from_json(cls, data: object) -> "Fingerprint":
        if not isinstance(data, dict):
            raise ValueError("a fingerprint must be an object")
        try:
            return cls(**{**data, "purpose": Purpose(data["purpose"])})
        except (KeyError, TypeError) as error:
            raise ValueError(f"damaged fingerprint: {error}") from error


def _traits(node: Node, purpose: Purpose) -> Fingerprint:
    if purpose is Purpose.READ:
        return Fingerprint(purpose, node.role, node.label)
    node = node.control() or node
    row = next((outer.text for outer in node.ancestors() if outer.role == "row"), "")
    return Fingerprint(purpose, node.role, node.wording, node.label, node.password, row)


def capture(node: Node, screen: Screen, purpose: Purpose) -> Fingerprint:
    return _traits(node, purpose)


def is_unchanged(fingerprint: Fingerprint, node: Node) -> bool:
    return _traits(node, fingerprint.purpose) == fingerprint
