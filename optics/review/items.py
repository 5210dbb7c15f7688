"""What the page lists. Each kind of item says what it shows and which buttons it has, and carries them out."""

import hashlib
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any

from optics.review.file_diffs import FileDiff
from optics.review.pictures import ServedPictures


@dataclass
class Offer:
    """A button, with the change that it makes."""

    action: str
    label: str
    seal: str = ""  # Stands for the change as it is shown. The item refuses to make any other.
    diffs: list[FileDiff] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass
class ItemView:
    template: str
    values: dict[str, Any]
    accept: Offer | None = None
    refuse: Offer | None = None
    alternative: Offer | None = None  # Another way to accept it, with another change.
    obstacles: list[str] = field(default_factory=list)  # Why it cannot be accepted.


@dataclass
class ItemRow:
    key: str  # The same for as long as the item is the same.
    kind: str  # Such as "heal" or "draft".
    name: str
    words: str
    aside: str = ""
    tone: str = "draft"  # A class of the report's style.


class ReviewItem(ABC):
    row: ItemRow

    @abstractmethod
    def view(self, pictures: ServedPictures) -> ItemView:
        """It changes nothing."""

    @abstractmethod
    def decide(self, action: str, seal: str) -> list[str]:
        """Carry out an offer, and say what was done. Raises OpticsError, and writes nothing, if it has changed."""


def key_of(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:20]
