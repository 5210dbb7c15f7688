"""An open dialog comes first: its "Delete" is meant, and not the one on the page behind it."""

from collections.abc import Sequence

from optics.screen import DIALOG_ROLES, Node, Point, Screen


def dialog_around(node: Node) -> Node | None:
    return next((outer for outer in node.lineage() if outer.role in DIALOG_ROLES), None)


def is_modal(dialog: Node, screen: Screen) -> bool:
    """Not every library says so. One that lies over the middle of the screen is no cookie banner."""
    declared = dialog.attributes.get("aria-modal")
    if declared:
        return declared == "true"
    return dialog.floating and dialog.box.holds(Point(screen.width / 2, screen.height / 2))


def top_dialog(screen: Screen) -> Node | None:
    """The modal dialog that was opened last, on a whole screen."""
    dialogs = [node for node in screen.nodes if node.role in DIALOG_ROLES and node.visible and node.on_screen]
    return next((dialog for dialog in reversed(dialogs) if is_modal(dialog, screen)), None)


def dialog_first(nodes: Sequence[Node], screen: Screen) -> list[Node]:
    """The visible nodes in the topmost layer that has any. If all lie in the page, all of them."""
    visible = [node for node in nodes if node.visible]
    dialogs = {node: dialog for node in visible if (dialog := dialog_around(node)) and is_modal(dialog, screen)}
    if dialogs:
        uncovered = [node for node in dialogs if not node.cover] or list(dialogs)
        top = dialogs[uncovered[-1]]
        return [node for node, dialog in dialogs.items() if dialog is top]
    above = [node for node in visible if node.floating and not node.cover]
    behind = [node for node in visible if not node.floating and node.on_screen]
    # A layer with no role shows itself by covering the rest.
    if above and behind and all(node.cover for node in behind):
        return above
    return list(nodes)
