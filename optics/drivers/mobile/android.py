"""UiAutomator2's page source."""

import re

from optics.drivers.mobile.tree import HIDDEN_VALUE, Tree, XmlElement, control_around, first_words, words
from optics.screen import TOGGLE_ROLES, Box, Node, Point

# Roles by the ending of the class's name. The first match wins, so the most specific endings come first.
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
    usual_depth = 70
    # The server reads the tree by recursion, and overflows its stack on some apps before the greatest depth.
    deeper_depth = 200
    greatest_depth = 500

    def has_id(self, node: Node, wanted: str) -> bool:
        return wanted in (node.attributes.get("id"), self.elements[node].get("resource-id"))

    def class_of(self, node: Node) -> str:
        return _class_of(self.elements[node])

    def progress_of(self, indicator: Node) -> str:
        return indicator.own_text

    def is_over(self, node: Node, other: Node) -> bool:
        if not _is(self.elements[node], "clickable"):
            return False
        # Compare the two branches just below the nodes' nearest common ancestor.
        around_other = {outer.parent: outer for outer in other.lineage()}
        ours = next(outer for outer in node.lineage() if outer.parent in around_other)
        return self._layer(ours) > self._layer(around_other[ours.parent])

    def _layer(self, node: Node) -> tuple[int, int]:
        """Sorts siblings from the lowest to the one that is drawn on top."""
        drawing_order = _number(self.elements[node], "drawing-order")
        if node.parent is None:
            return drawing_order, 0
        return drawing_order, node.parent.children.index(node)

    def _node_of(self, element: XmlElement) -> Node:
        description = words(element, "content-desc")
        node = Node(role=_role_of(element), name=description, box=_box(element))
        node.attributes["id"] = element.get("resource-id", "").rpartition(":id/")[2]
        node.attributes["aria-label"] = description
        if _is(element, "selected"):
            node.attributes["aria-selected"] = "true"
        node.visible = element.get("displayed") != "false" and node.box.area > 0
        node.enabled = element.get("enabled") != "false"
        node.focused = _is(element, "focused")
        if node.role in TOGGLE_ROLES:
            node.checked = _is(element, "checked")
        node.password = _is(element, "password")
        node.editable = node.role in ("textbox", "searchbox", "slider") or node.password
        node.clickable = _is_clickable(node, element)
        if node.editable:
            _read_field(node, element)
        else:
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
        self._tie_toggles_to_rows()
        self._read_window()
        self._read_toasts()

    def _tie_toggles_to_rows(self) -> None:
        toggles = [node for node in self.nodes if node.role in TOGGLE_ROLES]
        for toggle in toggles:
            if not _is(self.elements[toggle], "clickable"):
                _take_over_from_row(toggle)
        for toggle in toggles:
            _label_from_row(toggle)

    def _read_toasts(self) -> None:
        """Mark the toasts.

        The server lists the latest under the root with no bounds, so its box is set to the whole screen.
        """
        self.toasts = [node for node in self.nodes[0].children if self.class_of(node) == _TOAST and node.own_text]
        for toast in self.toasts:
            toast.role = "status"
            toast.box = self.view
            toast.visible = toast.notice = True

    def _read_window(self) -> None:
        # With enableMultiWindows, the system's bars and the keyboard are windows too.
        windows = (node for node in self.nodes[0].children if self.class_of(node) != _TOAST)
        window = max(windows, key=lambda window: window.box.area, default=None)
        if window is None:
            return
        self.app = self.elements[window].get("package", "")
        self._read_title()
        is_inset = window.box.y > 0 and window.box.area < 0.8 * self.view.area
        is_system = _SYSTEM_PACKAGES.fullmatch(self.app) is not None
        if is_system:
            self.system_dialog = self.title or first_words(window)
        if is_inset or is_system:
            window.role = "dialog"
            window.floating = True
            window.attributes["aria-modal"] = "true"

    def _read_title(self) -> None:
        for node in self.nodes:
            if _is_title(node):
                node.role = "heading"
                self.title = node.own_text
                return


def turned_like(display: Point | None, window: Point) -> Point:
    """The display's size in the window's orientation."""
    if display is None:
        return window
    short, long = sorted(display)
    if window.x > window.y:
        return Point(long, short)
    return Point(short, long)


def _role_of(element: XmlElement) -> str:
    kind = _class_of(element)
    role = next((role for ending, role in _ROLES.items() if kind.endswith(ending)), "")
    if _is(element, "checkable") and role not in TOGGLE_ROLES:
        return "checkbox"
    if not role and _is(element, "heading"):
        return "heading"
    return role


def _is_clickable(node: Node, element: XmlElement) -> bool:
    kind = _class_of(element)
    if node.editable or node.role == "list" or kind.endswith("WebView"):
        return False
    # React Native marks what can be pressed only as a focusable group with a description.
    is_touchable = kind.endswith("ViewGroup") and _is(element, "focusable") and bool(node.name)
    return _is(element, "clickable") or is_touchable or node.role in (*TOGGLE_ROLES, "button", "tab")


def _read_field(node: Node, element: XmlElement) -> None:
    """Set the field's placeholder and value. Android reports an empty field's hint as its text."""
    text = element.get("text", "")
    hint = words(element, "hint")
    is_showing_hint = text == hint
    if "showing-hint" in element.attrib:
        is_showing_hint = _is(element, "showing-hint")
    node.attributes["placeholder"] = hint
    if is_showing_hint:
        node.attributes["placeholder"] = hint or words(element, "text")
    elif not node.password:
        node.value = text
    elif text:
        element.set("text", HIDDEN_VALUE)


def _read_text(node: Node, element: XmlElement) -> None:
    text = element.get("text", "")
    if node.role == "switch" and text.lower() in ("on", "off"):
        node.value = text
        return
    node.own_text = words(element, "text")
    # Flutter and custom views draw their own text, and report it only as a description.
    is_drawn = _class_of(element) == "android.view.View" and not len(element) and not node.clickable
    if is_drawn and not node.own_text:
        node.own_text = node.name


def _mark_rows(rows: Node, *, are_pressed: bool) -> None:
    """Mark a list's rows as list items, and as clickable if `are_pressed`.

    A ListView handles its rows' presses, so the rows do not report that they are clickable.
    """
    for row in rows.children:
        if row.children and not row.role:
            row.role = "listitem"
        row.clickable |= are_pressed and not row.editable


def _take_over_from_row(toggle: Node) -> None:
    """Make a switch the control in place of its row, if the row handles its presses and has no other control.

    The row's title then labels the switch, as a label does a checkbox.
    """
    row = control_around(toggle)
    if row is None or row.editable:
        return
    controls = [node for node in row.descendants() if node.is_control]
    if controls == [toggle]:
        row.clickable = False
        if not toggle.own_text:
            toggle.label = first_words(row)


def _label_from_row(toggle: Node) -> None:
    """Label a row's only switch with the row's title.

    The row gets the title as its name too, so that a step which names the title finds the row before the switch.
    """
    row = control_around(toggle)
    if row is None or toggle.own_text:
        return
    toggles = [node for node in row.descendants() if node.role in TOGGLE_ROLES]
    if toggles != [toggle]:
        return
    title = first_words(row)
    if not toggle.label and not toggle.name:
        toggle.label = title
    if not row.name and title in (toggle.name, toggle.label):
        row.name = title


def _is_title(node: Node) -> bool:
    if not (node.own_text and node.visible and node.parent) or node.clickable:
        return False
    return node.attributes.get("id") == "alertTitle" or node.parent.attributes.get("id") in _TITLE_BARS


def _class_of(element: XmlElement) -> str:
    return element.get("class") or str(element.tag)


def _is(element: XmlElement, attribute: str) -> bool:
    return element.get(attribute) == "true"


def _number(element: XmlElement, attribute: str) -> int:
    written = element.get(attribute, "")
    return int(written) if written.isdecimal() else 0


def _box(element: XmlElement) -> Box:
    edges = [int(edge) for edge in re.findall(r"-?\d+", element.get("bounds", ""))]
    if len(edges) != 4:
        return Box()
    left, top, right, bottom = edges
    return Box(left, top, max(0, right - left), max(0, bottom - top))
