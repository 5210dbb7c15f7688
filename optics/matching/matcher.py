"""Finds the remembered element on a changed screen, or refuses."""

from dataclasses import dataclass, field

from optics.matching.fingerprint import Fingerprint, is_unchanged
from optics.screen import Node, Screen


@dataclass
class Verdict:
    node: Node | None = None
    evidence: list[str] = field(default_factory=list)
    turned_down: list[tuple[Node, str]] = field(default_factory=list)
    blocked: Node | None = None  # The remembered element, still there but hidden or disabled.
    impostor: bool = False  # From `relocated`: what was found is another remembered element, and ours is gone.


def match(fingerprint: Fingerprint, screen: Screen) -> Verdict:
    same = [node for node in screen.nodes if fingerprint.name and node.is_control and is_unchanged(fingerprint, node)]
    if len(same) != 1:
        return Verdict(turned_down=[(node, "another fits equally") for node in same[:3]])
    if not (same[0].visible and same[0].enabled):
        return Verdict(blocked=same[0])
    return Verdict(same[0], ["same role and name"])


def relocated(fingerprint: Fingerprint, found: Node, screen: Screen) -> Verdict:
    return Verdict() if is_unchanged(fingerprint, found) else match(fingerprint, screen)
