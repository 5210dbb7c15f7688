"""UiAutomator2's page source."""

import re

from optics.drivers.mobile.tree import HIDDEN_VALUE, Tree, XmlElement, first_words, words
from optics.screen import TOGGLE_ROLES, Box, Node, Point

# By the end of the class's name, the most particular first.
_ROLES = {
    "EditText": "textbox",
    "AutoCompleteTextView": "textbox",
    "SearchAutoComplete": "searchbox",
    "RadioButton": "radio",
    "CheckBox": "checkbox",
    "CheckedTextView": "checkbox",
    "Switch": "switch",
    "SwitchCompat": "switch",
    "ToggleButton": "switch",
    "Button": "button",
    "Spinner": "combobox",
    "SeekBar": "slider",
    "RatingBar": "slider",
    "ProgressBar": "progressbar",
    "ImageView": "img",
    "Image": "img",
    "ListView": "list",
    "GridView": "list",
    "RecyclerView": "list",
    "Tab": "tab",
}
_TOAST = "android.widget.Toast"
_TITLE_BARS = ("action_bar", "toolbar", "collapsing_toolbar")
_SYSTEM_PACKAGES = re.compile(r"android|com(\.google)?\.android\.(permissioncontroller|packageinstaller)")


class AndroidTree(Tree):
    platform = "android"
    other_platform = re.compile(r"XCUIElementType|AppiumAUT")
    value_attribute = "text"
    # The server reads the tree by recursion, and overflows its stack on some apps before the greatest depth.
    usual_depth, deeper_depth, greatest_depth = 70, 200, 500

    def has_id(self, node: Node, wanted: str) -> bool:
        return wanted in (node.attributes.get("id"), self.elements[node].get("resource-id"))

    def class_of(self, node: Node) -> str:
        return _class_of(self.elements[node])

    def progress_of(self, indicator: Node) -> str:
        return indicator.own_text

    def is_over(self, node: Node, other: Node) -> bool:
        if not _is(self.elements[node], "clickable"):
            return False
        around_other = {outer.parent: outer for outer in other.lineage()}
        ours = next(outer for outer in node.lineage() if outer.parent in around_other)
        return self._layer(ours) > self._layer(around_other[ours.parent])

    def _layer(self, node: Node) -> tuple[int, int]:
        order = self.elements[node].get("drawing-order", "")
        return int(order) if order.isdecimal() else 0, node.parent.children.index(node) if node.parent else 0

    def _node_of(self, element: XmlElement) -> Node:
        kind, description = _class_of(element), words(element, "content-desc")
        role = next((role for ending, role in _ROLES.items() if kind.endswith(ending)), "")
        if _is(element, "checkable") and role not in TOGGLE_ROLES:
            role = "checkbox"
        node = Node(role=role or ("heading" if _is(element, "heading") else ""), name=description, box=_box(element))
        node.attributes = {"id": element.get("resource-id", "").rpartition(":id/")[2], "aria-label": description}
        node.attributes["aria-selected"] = "true" * _is(element, "selected")
        node.visible = element.get("displayed") != "false" and node.box.area > 0
        node.enabled, node.focused = element.get("enabled") != "false", _is(element, "focused")
        node.checked = _is(element, "checked") if role in TOGGLE_ROLES else None
        node.password = _is(element, "password")
        node.editable = role in ("textbox", "searchbox", "slider") or node.password
        # React Native marks what can be pressed only as a focusable group with a description.
        is_touchable = kind.endswith("ViewGroup") and _is(element, "focusable") and bool(description)
        is_control = _is(element, "clickable") or is_touchable or role in (*TOGGLE_ROLES, "button", "tab")
        node.clickable = is_control and not node.editable and role != "list" and not kind.endswith("WebView")
        _read_text(node, element)
        return node

    def _size(self) -> Point:
        windows = [window.box for window in self.nodes[0].children]
        width = max([_number(self._root, "width"), *(box.x + box.width for box in windows)])
        height = max([_number(self._root, "height"), *(box.y + box.height for box in windows)])
        return turned_like(self._display, Point(width, height))

    def _relate(self) -> None:
        for node, element in self.elements.items():
            kind = _class_of(element)
            if _is(element, "scrollable"):
                self.scrollers.append(node)
            if kind.endswith(".WebView"):
                self._add_web_view(node)
            if node.role == "list":
                _mark_rows(node, are_pressed=not kind.endswith("RecyclerView"))
        for node in self.nodes:
            if node.role in TOGGLE_ROLES and not _is(self.elements[node], "clickable"):
                _take_over_from_row(node)
        for node in self.nodes:
            _tie_caption(node)
        self._read_window()
        self._read_toasts()

    def _read_toasts(self) -> None:
        """The server adds the latest toast to the root, with no bounds. It may be anywhere on the screen."""
        self.toasts = [node for node in self.nodes[0].children if self.class_of(node) == _TOAST and node.own_text]
        for toast in self.toasts:
            toast.role, toast.box = "status", self.view
            toast.visible = toast.notice = True

    def _read_window(self) -> None:
        # With enableMultiWindows, the system's bars and the keyboard are windows too.
        windows = (node for node in self.nodes[0].children if self.class_of(node) != _TOAST)
        window = max(windows, key=lambda window: window.box.area, default=None)
        if window is None:
            return
        self.app = self.elements[window].get("package", "")
        if heading := next((node for node in self.nodes if _is_title(node)), None):
            heading.role, self.title = "heading", heading.own_text
        is_inset = window.box.y > 0 and window.box.area < 0.8 * self.view.area
        if is_system := _SYSTEM_PACKAGES.fullmatch(self.app) is not None:
            self.system_dialog = self.title or first_words(window)
        if is_inset or is_system:
            window.role, window.floating = "dialog", True
            window.attributes["aria-modal"] = "true"


def turned_like(display: Point | None, window: Point) -> Point:
    """The display's size in the window's orientation."""
    if display is None:
        return window
    short, long = sorted(display)
    return Point(long, short) if window.x > window.y else Point(short, long)


def _read_text(node: Node, element: XmlElement) -> None:
    text, hint = element.get("text", ""), words(element, "hint")
    if node.editable:
        is_hint = _is(element, "showing-hint") or (element.get("showing-hint") is None and text == hint)
        node.attributes["placeholder"] = hint or (words(element, "text") if is_hint else "")
        node.value = "" if is_hint or node.password else text
        if node.password and text and not is_hint:
            element.set("text", HIDDEN_VALUE)
    elif node.role == "switch" and text.lower() in ("on", "off"):
        node.value = text
    else:
        # Flutter and custom views draw their own text, and report it only as a description.
        is_drawn = _class_of(element) == "android.view.View" and not len(element) and not node.clickable
        node.own_text = words(element, "text") or (node.name if is_drawn else "")


def _mark_rows(rows: Node, *, are_pressed: bool) -> None:
    """A ListView takes the presses for its rows, which do not say so themselves."""
    for row in rows.children:
        row.role = row.role or ("listitem" if row.children else "")
        row.clickable |= are_pressed and not row.editable


def _take_over_from_row(toggle: Node) -> None:
    """A switch that leaves its presses to its row is one control with it, as a checkbox is with its label."""
    row = toggle.parent.control() if toggle.parent else None
    if row and not row.editable and [node for node in row.descendants() if node.is_control] == [toggle]:
        row.clickable = False
        toggle.label = "" if toggle.own_text else first_words(row)


def _tie_caption(node: Node) -> None:
    """A switch with a press of its own goes by its row's title, and the row comes first for that title."""
    row = node.parent.control() if node.parent and node.role in TOGGLE_ROLES else None
    if row and not node.own_text and [other for other in row.descendants() if other.role in TOGGLE_ROLES] == [node]:
        title = first_words(row)
        node.label = node.label or ("" if node.name else title)
        if title in (node.name, node.label):
            row.name = row.name or title


def _is_title(node: Node) -> bool:
    if not (node.own_text and node.visible and node.parent) or node.clickable:
        return False
    return node.attributes.get("id") == "alertTitle" or node.parent.attributes.get("id") in _TITLE_BARS


def _class_of(element: XmlElement) -> str:
    return element.get("class") or str(element.tag)


def _is(element: XmlElement, attribute: str) -> bool:
    return element.get(attribute) == "true"


def _number(element: XmlElement, attribute: str) -> float:
    written = element.get(attribute, "")
    return int(written) if written.isdecimal() else 0


def _box(element: XmlElement) -> Box:
    edges = [int(edge) for edge in re.findall(r"-?\d+", element.get("bounds", ""))]
    left, top, right, bottom = edges if len(edges) == 4 else (0, 0, 0, 0)
    return Box(left, top, max(0, right - left), max(0, bottom - top))
