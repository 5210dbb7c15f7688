"""The viewer's `frame-snapshot` events. What a frame has shown before is a reference, which keeps a trace small."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any

from optics.traces.documents import DocumentMasker, Element
from optics.traces.masking import TraceMasker
from optics.traces.resources import TraceResources
from optics.traces.timeline import StepView


@dataclass
class _FrameHistory:
    """The viewer counts a frame's snapshots, and in each the nodes that are written out, children first."""

    snapshot: int = -1
    nodes: int = 0
    places: dict[Hashable, tuple[int, int]] = field(default_factory=dict)  # Of each element that was written out.

    def shortened(self, root: Element) -> Any:
        self.snapshot += 1
        self.nodes = 0
        return self._written(root)[0]

    def _written(self, element: Element) -> tuple[Any, tuple[int, int]]:
        """The element or a reference to its like, and the place where that is written out."""
        tag, attributes, *children = element
        first_node = self.nodes
        written = [tag, attributes]
        content: list[Hashable] = [tag, *attributes.items()]
        for child in children:
            if isinstance(child, str):
                self.nodes += 1
                written.append(child)
                content.append(child)
            else:
                written_child, place = self._written(child)
                written.append(written_child)
                content.append(place)
        key = tuple(content)
        if key in self.places:
            # All its elements were references too, so only its texts were counted.
            self.nodes = first_node
            snapshot, node = self.places[key]
            return [[self.snapshot - snapshot, node]], self.places[key]
        self.places[key] = (self.snapshot, self.nodes)
        self.nodes += 1
        return written, self.places[key]


class SnapshotWriter:
    def __init__(self, masker: TraceMasker, resources: TraceResources) -> None:
        self._masker = masker
        self._resources = resources
        self._histories: dict[str, _FrameHistory] = {}

    def events(self, view: StepView) -> Iterator[dict[str, Any]]:
        for frame in view.copy.frames:
            document = frame.read()
            root = DocumentMasker(document, self._masker, self._resources).masked()
            snapshot = {
                "callId": view.step.id,
                "snapshotName": view.name,
                "pageId": view.copy.tab,
                "frameId": frame.frame,
                "isMainFrame": frame is view.copy.frames[0],
                "frameUrl": self._masker.address(document["url"]),
                "doctype": "html" if document["hasDoctype"] else None,
                "html": self._histories.setdefault(frame.frame, _FrameHistory()).shortened(root),
                "viewport": document["viewport"],
                "timestamp": view.copy.time * 1000,
                "resourceOverrides": [],
            }
            yield {"type": "frame-snapshot", "snapshot": snapshot}
