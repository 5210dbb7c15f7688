"""Editing a YAML suite file. Each method returns the new text, with comments and all other lines untouched.

"Flow" and "block" are YAML's two styles: `[a, b]` and `{a: b}`, or one item to a line.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

import yaml

from optics.project.entries import Entry, Plan, Splice, fill_places, line_end, meaning, plain_cells, spliced
from optics.project.kinds import ContentKind
from optics.project.model import ElementValue, Objective, Step
from optics.project.steps import join_step
from optics.project.yaml_nodes import YamlNode
from optics.project.yaml_suite import YamlSuite, entries_of

_NEEDS_QUOTES = re.compile(r"^[^\w$/(]|: | #|[:\s]$|^$")
_NEEDS_QUOTES_IN_FLOW = re.compile(r"[,\[\]{}?:]")
_REST_OF_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)?")
_COMMA_AFTER = re.compile(r"(?:\s++|#[^\r\n]*+)*+(, *)")


def _scalar(text: str, *, flow: bool, quoted: bool = False) -> str:
    """Write the text as a YAML value, in quotes if it needs them or `quoted` asks for them."""
    if not text.isprintable():
        return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=2**30).strip()
    if quoted or _NEEDS_QUOTES.search(text) or (flow and _NEEDS_QUOTES_IN_FLOW.search(text)):
        return "'" + text.replace("'", "''") + "'"
    return text


def _text_and_note(entry: Entry) -> tuple[str, str]:
    """Return the two halves of `text: note`. The note is a step's instruction or an objective's description."""
    if isinstance(entry, Step):
        return join_step(entry.keyword, plain_cells(entry)), entry.instruction
    if isinstance(entry, Objective):
        return entry.module, entry.text
    return meaning(entry)[0], ""


def _render(entry: Entry, *, flow: bool) -> str:
    text, note = _text_and_note(entry)
    if not note:
        return _scalar(text, flow=flow)
    # Quotes say that the colon starts an instruction, and is no part of the step.
    key = _scalar(text, flow=flow, quoted=isinstance(entry, Step))
    pair = f"{key}: {_scalar(note, flow=flow)}"
    if flow:
        return "{" + pair + "}"
    return pair


class YamlEditor:
    def __init__(self, suite: YamlSuite) -> None:
        self.suite = suite
        self.contents = suite.contents
        self.text = suite.text
        self.newline = line_end(suite.text)

    def define(self, kind: ContentKind, name: str, entries: Sequence[Entry]) -> str:
        """Add a definition at the end of the last section of its kind, in that section's style."""
        sections = self.suite.sections(kind)
        # Whether the section is a list (`- name: ...`) and not a map (`name: ...`).
        as_list_item = kind is not ContentKind.ELEMENTS
        if not sections:
            return self._add_section(kind, name, entries, as_list_item)
        key, section = sections[-1]
        if not section.blank:
            as_list_item = section.shape == "list"
        if section.flow:
            definition = self._flow_definition(kind, name, entries)
            if as_list_item:
                definition = "{" + definition + "}"
            return self._append_in_flow(section, definition)
        if section.blank and self._document_of(key).flow:
            return self._replace(section, " {" + self._flow_definition(kind, name, entries) + "}")
        indent = self._indent_inside(key, section)
        lines = self._block_definition(kind, name, entries, indent, as_list_item)
        return self._insert(self._after_line(section), lines)

    def arrange(self, kind: ContentKind, name: str, plan: Plan) -> str:
        """Replace a definition's items with those of the plan."""
        value = self._value_of(kind, name)
        if value.shape != "list":
            return self._make_list(kind, name, value, plan)
        items = value.nonblank_items
        places = fill_places(plan, len(items))
        if value.flow:
            return spliced(self.text, self._flow_splices(items, places))
        return spliced(self.text, self._block_splices(items, places))

    def prepend_value(self, name: str, value: ElementValue) -> str:
        old_items = self._value_of(ContentKind.ELEMENTS, name).nonblank_items
        return self.arrange(ContentKind.ELEMENTS, name, [value, *range(len(old_items))])

    def remove_value(self, name: str, index: int) -> str:
        old_items = self._value_of(ContentKind.ELEMENTS, name).nonblank_items
        return self.arrange(ContentKind.ELEMENTS, name, [at for at in range(len(old_items)) if at != index])

    def replace_cell(self, module: str, index: int, position: int, text: str) -> str:
        step = self.contents.modules[module].steps[index]
        return self._reword(ContentKind.MODULES, module, index, step.with_cell(position, text))

    def replace_module(self, test: str, index: int, module: str) -> str:
        objective = self.contents.cases[test].objectives[index]
        return self._reword(ContentKind.TESTS, test, index, replace(objective, module=module))

    def _value_of(self, kind: ContentKind, name: str) -> YamlNode:
        """Return the value of the first definition of this name that is not empty."""
        values = [entries_of(kind, value) for key, value in self.suite.definitions(kind) if key.text.strip() == name]
        return next(value for value in values if value.nonblank_items)

    def _document_of(self, node: YamlNode) -> YamlNode:
        return next(document for document in self.suite.documents if document.start <= node.start <= document.end)

    def _reword(self, kind: ContentKind, name: str, index: int, entry: Entry) -> str:
        """Rewrite an item's text, and leave its note and comment."""
        value = self._value_of(kind, name)
        item = value.nonblank_items[index]
        text_node = item
        has_note = item.shape == "map"
        if has_note:
            text_node, _ = item.pairs[0]
        in_block = value.shape == "list" and not value.flow and not item.flow
        quoted = has_note and isinstance(entry, Step)
        text, _ = _text_and_note(entry)
        return self._replace(text_node, _scalar(text, flow=not in_block, quoted=quoted))

    def _make_list(self, kind: ContentKind, name: str, value: YamlNode, plan: Plan) -> str:
        """Turn a lone value into a list on the same line."""
        old_text = self._raw(value)
        if not self._is_valid_in_flow(value):
            old_text = _render(self.contents.entries(kind, name)[0], flow=True)
            if value.anchor:
                old_text = f"&{value.anchor} {old_text}"
        items = [old_text if isinstance(item, int) else _render(item, flow=True) for item in plan]
        return self._replace(value, f"[{', '.join(items)}]")

    def _is_valid_in_flow(self, value: YamlNode) -> bool:
        """Whether the value can go between brackets just as it is written."""
        if value.shape != "text":
            return False
        raw = self._raw(value)
        is_quoted_or_alias = raw.startswith(("'", '"', "*"))
        return is_quoted_or_alias or raw == _scalar(value.text, flow=True)

    def _block_splices(self, items: list[YamlNode], places: list[list[int | Entry]]) -> list[Splice]:
        spans = [(self._dash_line(item), self._after_line(item)) for item in items]
        first_start, _ = spans[0]
        indent = self._indent(first_start)

        def lines_of(item: int | Entry) -> str:
            if isinstance(item, int):
                start, end = spans[item]
                return self.text[start:end]
            return f"{indent}- {_render(item, flow=False)}{self.newline}"

        return [Splice(*span, "".join(map(lines_of, place))) for span, place in zip(spans, places, strict=True)]

    def _flow_splices(self, items: list[YamlNode], places: list[list[int | Entry]]) -> list[Splice]:
        def text_of(item: int | Entry) -> str:
            if isinstance(item, int):
                return self._raw(items[item])
            return _render(item, flow=True)

        splices = []
        last_kept = max(index for index, place in enumerate(places) if place)
        for index, (node, place) in enumerate(zip(items, places, strict=True)):
            splices.append(Splice(node.start, node.end, ", ".join(map(text_of, place))))
            if place:
                continue
            # A removed item takes a comma with it: the one after it, or at the list's end the one before.
            before_comma = items[index - 1] if index > last_kept else node
            if comma := _COMMA_AFTER.match(self.text, before_comma.end):
                splices.append(Splice(*comma.span(1), ""))
        return splices

    def _add_section(self, kind: ContentKind, name: str, entries: Sequence[Entry], as_list_item: bool) -> str:
        document = next(document for document in reversed(self.suite.documents) if document.shape == "map")
        if document.flow:
            definition = self._flow_definition(kind, name, entries)
            return self._append_in_flow(document, f"{kind.section}: {{{definition}}}")
        indent = self._indent(document.children[0].start)
        lines = self._block_definition(kind, name, entries, indent + "  ", as_list_item)
        return self._insert(self._after_line(document), f"{indent}{kind.section}:{self.newline}{lines}")

    def _flow_definition(self, kind: ContentKind, name: str, entries: Sequence[Entry]) -> str:
        key = _scalar(name, flow=True)
        items = ", ".join(_render(entry, flow=True) for entry in entries)
        if kind is ContentKind.ELEMENTS and len(entries) == 1:
            return f"{key}: {items}"
        return f"{key}: [{items}]"

    def _block_definition(
        self, kind: ContentKind, name: str, entries: Sequence[Entry], indent: str, as_list_item: bool
    ) -> str:
        before_name = f"{indent}- " if as_list_item else indent
        head = f"{before_name}{_scalar(name, flow=False)}:"
        if kind is ContentKind.ELEMENTS and len(entries) == 1:
            return f"{head} {_render(entries[0], flow=False)}{self.newline}"
        item_indent = self._item_indent(kind, len(before_name))
        items = [f"{item_indent}- {_render(entry, flow=False)}" for entry in entries]
        return self.newline.join([head, *items, ""])

    def _item_indent(self, kind: ContentKind, name_column: int) -> str:
        """Return the indent for a new definition's items: that of the last block list, if it is deep enough."""
        blocks = [value for _, value in self.suite.definitions(kind) if value.shape == "list" and not value.flow]
        if blocks:
            indent = self._indent(self._first_line(blocks[-1]))
            if len(indent) >= name_column:
                return indent
        return " " * (name_column + 2)

    def _indent_inside(self, key: YamlNode, section: YamlNode) -> str:
        """Return the indent of the definitions in a block section."""
        if section.blank:
            return self._indent(key.start) + "  "
        return self._indent(self._first_line(section))

    def _append_in_flow(self, node: YamlNode, item: str) -> str:
        if not node.children:
            return self._insert(node.end - 1, item)
        last = node.children[-1]
        # After a key with no value, the colon needs a space before the comma.
        separator = " , " if last.blank else ", "
        return self._insert(last.end, separator + item)

    def _insert(self, at: int, text: str) -> str:
        return spliced(self.text, [Splice(at, at, text)])

    def _replace(self, node: YamlNode, text: str) -> str:
        return spliced(self.text, [Splice(node.start, node.start + len(self._raw(node)), text)])

    def _raw(self, node: YamlNode) -> str:
        """Return the node as it is written. A block scalar's span includes the line ends after it, so strip those."""
        return self.text[node.start : node.end].rstrip(" \t\r\n")

    def _line_start(self, at: int) -> int:
        start = self.text.rfind("\n", 0, at) + 1
        return max(start, self.text.rfind("\r", start, at) + 1)

    def _indent(self, at: int) -> str:
        start = self._line_start(at)
        line = self.text[start : self._end_of_line(start)]
        return line[: len(line) - len(line.lstrip(" "))]

    def _end_of_line(self, at: int) -> int:
        rest = _REST_OF_LINE.match(self.text, at)
        return rest.end() if rest else len(self.text)

    def _after_line(self, node: YamlNode) -> int:
        """Return the offset just after the node's last line."""
        return self._end_of_line(node.start + len(self._raw(node)))

    def _first_line(self, block: YamlNode) -> int:
        """Return an offset in the first line of a block list or map."""
        first = block.children[0]
        if block.shape == "list":
            return self._dash_line(first)
        return first.start

    def _dash_line(self, item: YamlNode) -> int:
        """Return the start of the line that holds this item's dash, which may be a line above the item."""
        start = self._line_start(item.start)
        while start and not self.text[start : item.start].lstrip(" ").startswith("-"):
            start = self._line_start(start - 1)
        return start
