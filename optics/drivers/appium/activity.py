"""What a phone's app is still doing about the last action, judged by its screens, since its requests cannot be seen."""

import time
from collections import Counter
from collections.abc import Hashable

from optics.drivers.activity import Activity
from optics.drivers.mobile.tree import Tree
from optics.screen import Node

# A progress bar that has not moved for this long is taken for a gauge, such as storage used, and is not waited for.
_STILL_SECONDS = 2


class PhoneActivity:
    """Compares each screen with the last one before the action."""

    def __init__(self, settle_seconds: float, longest_seconds: float) -> None:
        self._settle_seconds = settle_seconds
        # A settle time of zero turns all waiting off.
        self._longest_seconds = max(settle_seconds, longest_seconds) if settle_seconds else 0
        self.latest: Tree | None = None
        self._before: Tree | None = None
        self._acted_at = self._bars_moved_at = 0.0
        self._has_answered = False
        self._spinners: list[Node] = []
        self._bars: dict[str, str] = {}  # Each progress bar's current value.
        self._toasts: list[str] = []

    def acted(self) -> None:
        self._before = self.latest
        self._acted_at = time.monotonic()
        self._has_answered = False
        self._spinners = []
        self._bars = {}
        self._toasts = []

    def observe(self, tree: Tree) -> None:
        self.latest = tree
        self._has_answered |= bool(_contents(tree) - _contents(self._before))
        brought_up = _brought_up(tree, self._before)
        for node in brought_up:
            node.age = 0
            if node in tree.toasts and node.own_text not in self._toasts:
                self._toasts.append(node.own_text)
        self._track_progress({node: tree.progress_of(node) for node in brought_up if node not in tree.toasts})

    def _track_progress(self, indicators: dict[Node, str]) -> None:
        self._spinners = [node for node, progress in indicators.items() if not progress]
        bars = {str(node): progress for node, progress in indicators.items() if progress}
        if bars != self._bars:
            self._bars = bars
            self._bars_moved_at = time.monotonic()

    def take_toasts(self) -> list[str]:
        """Return and clear the texts of the toasts that the last action brought up, even if they have gone since."""
        toasts, self._toasts = self._toasts, []
        return toasts

    def at(self, moment: float, *, for_absence: bool) -> Activity:
        """Return what the app is still doing at `moment`.

        A new text or state on the screen counts as the app's answer. A check for absence waits longer, since more may
        follow.
        """
        since_action = moment - self._acted_at
        if not self._acted_at or (self._has_answered and not for_absence):
            return Activity()
        if since_action < self._settle_seconds:
            return Activity(awaited="the app's answer")
        spinner = ""
        if self._spinners and self._longest_seconds:
            spinner = "a progress indicator"
        if since_action > self._longest_seconds:
            return Activity(busy=spinner)
        if for_absence and self._is_bar_moving(moment):
            return Activity(awaited="a progress bar")
        return Activity(awaited=spinner)

    def _is_bar_moving(self, moment: float) -> bool:
        return bool(self._bars) and moment - self._bars_moved_at < _STILL_SECONDS


def _contents(tree: Tree | None) -> Counter[Hashable]:
    """What a screen says, apart from its progress indicators."""
    if tree is None:
        return Counter()
    shown = (node for node in tree.nodes if node.on_screen and node.role != "progressbar")
    contents = ((node.own_text, tree.entries.get(node), node.checked) for node in shown)
    return Counter(content for content in contents if content != ("", None, None))


def _brought_up(tree: Tree, before: Tree | None) -> list[Node]:
    """The toasts and progress indicators that the screen before did not have."""
    earlier: Counter[Hashable] = Counter()
    if before:
        earlier.update(_toasts_and_indicators(before).values())
    new = []
    for node, identity in _toasts_and_indicators(tree).items():
        earlier[identity] -= 1
        if earlier[identity] < 0:
            new.append(node)
    return new


def _toasts_and_indicators(tree: Tree) -> dict[Node, Hashable]:
    """The toasts and progress indicators, each with a key that identifies it from one screen to the next."""
    indicators = (node for node in tree.nodes if node.role == "progressbar" and node.on_screen)
    found: dict[Node, Hashable] = {node: (tree.screen.url, node.tag, node.attributes.get("id")) for node in indicators}
    return found | {toast: toast.own_text for toast in tree.toasts}
