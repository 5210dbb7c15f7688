"""`Pairing`: a remembered element and one candidate for it, with all that a veto may ask about them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from optics.matching.fingerprint import Fingerprint, page_of
from optics.matching.scoring import Comparison
from optics.matching.screen_index import ScreenIndex
from optics.matching.traits import Traits
from optics.screen import Node


@dataclass(frozen=True, eq=False)
class Pairing:
    fingerprint: Fingerprint
    node: Node
    new: Traits
    comparison: Comparison
    index: ScreenIndex
    find_row_texts: Callable[[Node], list[str]]

    @property
    def old(self) -> Traits:
        return self.fingerprint.traits

    @cached_property
    def row_texts(self) -> list[str]:
        """The texts of the candidate's row, its likeliest name first. Empty when the remembered element had no row."""
        return self.find_row_texts(self.node)

    @property
    def is_on_other_page(self) -> bool:
        return page_of(self.index.url) != self.fingerprint.page
