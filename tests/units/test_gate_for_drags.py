"""The gate weighs both ends of a drag that a model has chosen."""

from optics.keywords.registry import find_keyword
from optics.safety.action import ActionToCheck, ElementUse, Origin
from optics.safety.gate import Gate
from optics.safety.intent import Intent
from optics.safety.refusal import RefusalKind
from optics.screen import Node, Screen


def dragging_onto(target, objective, origin=Origin.AUTHORING):
    keyword = find_keyword("Drag Element")
    nodes = [Node(tag="div", text=text, own_text=text, handle=text) for text in ("Report", target)]
    uses = tuple(ElementUse(node, each.interaction) for node, each in zip(nodes, keyword.elements, strict=True))
    return Gate(None, Intent(prose=(objective,))).check(ActionToCheck(origin, keyword, Screen(nodes), uses))


def test_a_risky_target_needs_an_objective_that_asks_for_it():
    assert dragging_onto("Done", "Finish the report") is None
    assert dragging_onto("Delete", "Finish the report").kind is RefusalKind.RISKY
    assert dragging_onto("Delete", "Delete the report") is None


def test_a_heal_drags_nothing_on_its_way():
    assert dragging_onto("Done", "Finish the report", Origin.ON_THE_WAY).kind is RefusalKind.NOT_ALLOWED
