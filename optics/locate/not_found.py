"""Saying why an element could not be used, and what is on the screen instead."""

from optics.errors import Code, Evidence, OpticsError
from optics.lexicon import TEST_ID_ATTRIBUTES
from optics.locate.query import Interaction, Lookup, Obstacle, Query
from optics.screen import Node, Screen
from optics.words import words_of

_MOST_CLOSEST = 3
_SELECTOR_NOISE = frozenset({"css", "xpath", "id", "html", "body", "div", "span", "class", "text", "contains", "data"})


class ElementNotFound(OpticsError):
    def __init__(self, query: Query, lookup: Lookup, waited: float, sources: list[str], screen: Screen) -> None:
        evidence = Evidence(
            tried=[f"{locator} ({locator.kind}) in {', '.join(sources)}" for locator in query.target.readings],
            notes=list(lookup.doubts),
            closest=[] if lookup.is_blocked else [str(node) for node in closest(query, screen)],
        )
        super().__init__(Code.NOT_FOUND, _explain(query, lookup, waited), evidence=evidence)
        self.lookup = lookup
        self.screen = screen


def _explain(query: Query, lookup: Lookup, waited: float) -> str:
    target = query.target
    subject = f"'{target}'" + (f" ({lookup.locator or target.locators[0]})" if target.name else "")
    after = f"after {waited:g} s"
    match lookup.obstacle:
        case Obstacle.COVERED:
            return f"{subject} is covered by {lookup.detail} {after}."
        case Obstacle.VEILED:
            return f"{subject} is hidden behind {lookup.detail} {after}."
        case Obstacle.MOVING:
            return f"{subject} was not still {after}: {lookup.detail or 'it kept moving'}."
        case Obstacle.NOT_A_FIELD:
            return f"{subject} is missing as a field {after}: it finds {lookup.node}, which takes no typing."
        case Obstacle.MISSING:
            return f"{subject} is missing: {lookup.detail or 'not found'} {after}."
    return f"{subject} is {lookup.obstacle} {after}."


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
    if query.interaction is Interaction.TYPE:
        pool = [node for node in screen.nodes if node.visible and node.editable]
    elif query.interaction in (Interaction.READ, Interaction.INSPECT, Interaction.SCROLL):
        pool = [node for node in screen.nodes if node.visible and (node.own_text or node.is_control)]
    else:
        pool = [node for node in screen.nodes if node.visible and node.is_control]
    phrases = wanted_words(query)
    distinct = {str(node): node for node in reversed(pool)}.values()
    ranked = sorted(distinct, key=lambda node: max((likeness(phrase, node) for phrase in phrases), default=0))
    return ranked[::-1][:_MOST_CLOSEST]
