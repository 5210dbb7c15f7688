"""XCUITest's page source. Its boxes are in points, as touches are, while a screenshot has 2 or 3 pixels a point."""

import contextlib
import re

from optics.drivers.mobile.tree import HIDDEN_VALUE, Tree, XmlElement, first_words, words
from optics.screen import TOGGLE_ROLES, Box, Node, Point

_ROLES = {
    "Alert": "alertdialog",
    "Sheet": "dialog",
    "Button": "button",
    "Icon": "button",
    "Key": "button",
    "Link": "link",
    "Cell": "listitem",
    "MenuItem": "menuitem",
    "Tab": "tab",
    "Switch": "switch",
    "Toggle": "switch",
    "CheckBox": "checkbox",
    "RadioButton": "radio",
    "TextField": "textbox",
    "SecureTextField": "textbox",
    "TextView": "textbox",
    "SearchField": "searchbox",
    "PickerWheel": "spinbutton",
    "Slider": "slider",
    "Image": "img",
    "Table": "list",
    "CollectionView": "list",
    "ActivityIndicator": "progressbar",
    "ProgressIndicator": "progressbar",
}
_PRESSED = frozenset({"button", "link", "listitem", "menuitem", "tab", *TOGGLE_ROLES})
_TYPED = frozenset({"textbox", "searchbox", "spinbutton", "slider"})
_SCROLLERS = ("Table", "CollectionView", "ScrollView", "WebView")
_BARS = ("NavigationBar", "TabBar", "Toolbar", "Keyboard")


class IosTree(Tree):
    platform = "ios"
    other_platform = re.compile(r"\bandroidx?\.|/hierarchy\b|@(resource-id|content-desc|text)\b")
    value_attribute = "value"
    # Beyond 62 levels, XCTest fails to give any source.
    usual_depth, deeper_depth, greatest_depth = 50, 62, 62

    def has_id(self, node: Node, wanted: str) -> bool:
        return self.elements[node].get("name") == wanted

    def class_of(self, node: Node) -> str:
        return node.tag

    def progress_of(self, indicator: Node) -> str:
        element = self.elements[indicator]
        return element.get("value", "") if _kind(element) == "ProgressIndicator" else ""

    def _node_of(self, element: XmlElement) -> Node:
        kind, label, identifier = _kind(element), words(element, "label"), element.get("name", "")
        role = _ROLES.get(kind, "heading" if "Header" in element.get("traits", "") else "")
        node = Node(role=role, name=label, box=_box(element), clickable=role in _PRESSED, editable=role in _TYPED)
        # An element without an identifier has its label for a name.
        node.attributes = {"id": "" if words(element, "name") == label else identifier}
        node.visible = element.get("visible") != "false" and node.box.area > 0
        node.enabled, node.focused = element.get("enabled") != "false", element.get("focused") == "true"
        node.checked = element.get("value") in ("1", "true") if role in TOGGLE_ROLES else None
        node.password = kind == "SecureTextField"
        if node.editable:
            _read_field(node, element)
        elif kind == "StaticText":
            node.own_text = label or words(element, "value")
        elif role in TOGGLE_ROLES:
            node.value = element.get("value", "")
        if kind != "StaticText":
            node.attributes["aria-label"] = label
        return node

    def _size(self) -> Point:
        box = self.nodes[0].children[0].box if self.nodes[0].children else Box()
        return Point(box.x + box.width, box.y + box.height)

    def _relate(self) -> None:
        for node, element in self.elements.items():
            kind = _kind(element)
            self._weigh_label(node, kind)
            if kind in _SCROLLERS and node.visible:
                self.scrollers.append(node)
            if kind == "WebView":
                self._add_web_view(node)
            if kind in _BARS and node.visible:
                self.bars.append(node)
                node.floating = True
            if node.role.endswith("dialog") and node.visible:
                node.floating, node.attributes["aria-modal"] = True, "true"
        for node in self.nodes:
            self._weigh_visibility(node)
            if node.role in TOGGLE_ROLES and not node.name and node.parent and (row := node.parent.control()):
                node.label = first_words(row)
        self._read_title()

    def _weigh_label(self, node: Node, kind: str) -> None:
        """A label is an element's text when nothing inside it shows one."""
        if kind == "Application":
            self.app = self.elements[node].get("bundleId") or node.name
        inside = [words(self.elements[child], "label") for child in node.descendants()] if node.name else []
        is_wrapper = kind == "Other" and any(inside) and _is_made_of(node.name, inside)
        if is_wrapper or kind in ("Application", "Window") or " scroll bar" in node.name:
            node.name = ""
            node.attributes.pop("aria-label", None)
        elif kind == "Other" and node.name:
            is_header = any(outer.role == "list" for outer in node.ancestors()) and not node.control()
            # React Native's touchables, like its plain accessible views, say nothing of what they are.
            node.role = node.role or ("heading" if is_header else "")
            node.clickable = not node.role and not (node.parent and node.parent.control())
        is_captioned = node.clickable or kind == "Other"
        if is_captioned and node.name and node.role not in TOGGLE_ROLES and not any(inside):
            node.own_text = node.name

    def _weigh_visibility(self, node: Node) -> None:
        """iOS calls invisible both what is hidden and what is only scrolled away or under a bar."""
        if node.visible or not node.box.area or not node.parent or (node.parent.box.area and not node.parent.visible):
            return
        scroller = self.scroller_around(node)
        centre = node.box.centre
        is_away = scroller is not None and not (scroller.box.holds(centre) and self.view.holds(centre))
        is_under_bar = scroller is not None and any(bar.box.holds(centre) for bar in self.bars)
        is_in_row_away = node.parent.visible and not node.parent.on_screen
        is_row = node.parent.role == "list"
        if (is_away or is_under_bar or is_in_row_away) and (node.enabled or is_row):
            node.visible, node.on_screen = True, False

    def _read_title(self) -> None:
        for bar in self.bars:
            if _kind(self.elements[bar]) == "NavigationBar":
                bar.role = "banner"
                bar.attributes.pop("id", None)
                texts = (node for node in bar.descendants() if node.own_text and not node.control())
                if heading := next(texts, None):
                    heading.role = "heading"
                self.title = heading.own_text if heading else self.elements[bar].get("name", "")


def _read_field(node: Node, element: XmlElement) -> None:
    """An empty field reports its placeholder as its value."""
    value, placeholder = element.get("value", ""), element.get("placeholderValue", "")
    node.attributes["placeholder"] = words(element, "placeholderValue")
    node.value = "" if value == placeholder or node.password else value
    if node.password and value and value != placeholder:
        element.set("value", HIDDEN_VALUE)
    # Apps show long text in a text view too, and the source does not say whether it takes typing.
    if _kind(element) == "TextView" and not len(element):
        node.own_text = words(element, "value") if node.value else ""


def _is_made_of(label: str, inner_labels: list[str]) -> bool:
    """React Native gives each wrapper the labels of all that it holds, joined."""
    for inner in sorted(set(filter(None, inner_labels)), key=len, reverse=True):
        label = label.replace(inner, "")
    return not label.strip(" ,")


def _kind(element: XmlElement) -> str:
    return str(element.tag).removeprefix("XCUIElementType")


def _box(element: XmlElement) -> Box:
    with contextlib.suppress(ValueError):
        return Box(*(float(element.get(side, "")) for side in ("x", "y", "width", "height")))
    return Box()
