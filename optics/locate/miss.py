"""Saying why an element could not be used, and what is on the screen instead."""

from optics.errors import Code, Evidence, OpticsError
from optics.locate.query import Need, Obstacle, Query, Sighting
from optics.screen import TEST_ID_ATTRIBUTES, Node, Screen
from optics.words import words_of

_MOST_CLOSEST = 3
_SELECTOR_NOISE = frozenset({"css", "xpath", "id", "html", "body", "div", "span", "class", "text", "contains", "data"})


class ElementMiss(OpticsError):
    def __init__(self, query: Query, sighting: Sighting, waited: float, sources: list[str], screen: Screen) -> None:
        evidence = Evidence(
            tried=[f"{locator} ({locator.kind}) in {', '.join(sources)}" for locator in query.target.readings],
            notes=list(sighting.doubts),
            closest=[] if sighting.is_blocked else [str(node) for node in closest(query, screen)],
        )
        super().__init__(Code.NOT_FOUND, _explain(query, sighting, waited), evidence=evidence)
        self.sighting = sighting
        self.screen = screen


def _explain(query: Query, sighting: Sighting, waited: float) -> str:
    target = query.target
    subject = f"'{target}'" + (f" ({sighting.locator or target.locators[0]})" if target.name else "")
    after = f"after {waited:g} s"
    match sighting.obstacle:
        case Obstacle.COVERED:
            return f"{subject} is covered by {sighting.detail} {after}."
        case Obstacle.VEILED:
            return f"{subject} is hidden behind {sighting.detail} {after}."
        case Obstacle.MOVING:
            return f"{subject} was not still {after}: {sighting.detail or 'it kept moving'}."
        case Obstacle.NOT_A_FIELD:
            return f"{subject} is missing as a field {after}: it finds {sighting.node}, which takes no typing."
        case Obstacle.MISSING:
            return f"{subject} is missing: {sighting.detail or 'not found'} {after}."
    return f"{subject} is {sighting.obstacle} {after}."


def likeness(wanted: str, node: Node) -> float:
    """From 0 to 100. It only orders suggestions and listings, and never decides a match."""
    from rapidfuzz import fuzz

    identities = (node.attributes.get(name, "") for name in ("id", "name", *TEST_ID_ATTRIBUTES))
    wordings = (" ".join(words_of(text[:200])) for text in (node.wording, *identities) if text)
    return max((fuzz.WRatio(wanted, wording) for wording in wordings), default=0)


def wanted_words(query: Query) -> list[str]:
    """Each of the names that the step has for its element, as plain words."""
    names = (query.target.name, *(locator.value for locator in query.target.locators))
    phrases = (" ".join(word for word in words_of(name) if word not in _SELECTOR_NOISE) for name in names)
    return [phrase for phrase in phrases if phrase]


def closest(query: Query, screen: Screen) -> list[Node]:
    if query.need is Need.TYPE:
        pool = [node for node in screen.nodes if node.visible and node.editable]
    elif query.need in (Need.READ, Need.INSPECT, Need.SCROLL):
        pool = [node for node in screen.nodes if node.visible and (node.own_text or node.is_control)]
    else:
        pool = [node for node in screen.nodes if node.visible and node.is_control]
    phrases = wanted_words(query)
    distinct = {str(node): node for node in reversed(pool)}.values()
    ranked = sorted(distinct, key=lambda node: max((likeness(phrase, node) for phrase in phrases), default=0))
    return ranked[::-1][:_MOST_CLOSEST]
