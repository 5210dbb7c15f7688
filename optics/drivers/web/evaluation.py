"""Running Optics' own expressions in a page, where that is no action of a step."""

from abc import abstractmethod
from typing import Any

from optics.drivers.web.reader import PageReader


class PageEvaluation(PageReader):
    @abstractmethod
    def _evaluate(self, expression: str, frame: Any = None) -> Any:
        """The value in a frame, by default the main one. A promise is awaited. Raises NotDelivered if the page left."""
