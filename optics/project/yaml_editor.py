"""Changes to a YAML suite file. Each gives the new text, in which comments and all other lines are as they were."""

import re
from collections.abc import Sequence
from dataclasses import replace

import yaml

from optics.project.entries import Entry, Plan, Splice, fill_places, line_end, meaning, plain_cells, spliced
from optics.project.kinds import ContentKind
from optics.project.model import ElementValue, Objective, Step
from optics.project.steps import join_step
from optics.project.yaml_nodes import YamlNode
from optics.project.yaml_suite import YamlSuite

_NEEDS_QUOTES = re.compile(r"^[^\w$/(]|: | #|[:\s]$|^$")
_NEEDS_QUOTES_IN_FLOW = re.compile(r"[,\[\]{}?:]")
_REST_OF_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)?")
_COMMA_AFTER = re.compile(r"(?:\s++|#[^\r\n]*+)*+(, *)")


def _scalar(text: str, *, flow: bool, quoted: bool = False) -> str:
    if not text.isprintable():
        return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=2**30).strip()
    if quoted or _NEEDS_QUOTES.search(text) or (flow and _NEEDS_QUOTES_IN_FLOW.search(text)):
        return "'" + text.replace("'", "''") + "'"
    return text


def _halves(entry: Entry) -> tuple[str, str]:
    if isinstance(entry, Step):
        return join_step(entry.keyword, plain_cells(entry)), entry.instruction
    return (entry.module, entry.text) if isinstance(entry, Objective) else (meaning(entry)[0], "")


def _render(entry: Entry, *, flow: bool) -> str:
    text, note = _halves(entry)
    if not note:
        return _scalar(text, flow=flow)
    # Quotes say that the colon starts an instruction, and is no part of the step.
    pair = f"{_scalar(text, flow=flow, quoted=isinstance(entry, Step))}: {_scalar(note, flow=flow)}"
    return f"{{{pair}}}" if flow else pair


class YamlEditor:
    def __init__(self, suite: YamlSuite) -> None:
        self.suite = suite
        self.contents = suite.contents
        self.text = suite.text
        self.newline = line_end(suite.text)

    def define(self, kind: ContentKind, name: str, entries: Sequence[Entry]) -> str:
        sections = self.suite.sections(kind)
        listed = (
            sections[-1][1].shape == "list"
            if sections and not sections[-1][1].blank
            else kind is not ContentKind.ELEMENTS
        )
        if not sections:
            return self._add_section(kind, name, entries, listed)
        key, section = sections[-1]
        if section.flow:
            pair = self._flow_definition(kind, name, entries)
            return self._append_in_flow(section, f"{{{pair}}}" if listed else pair)
        if section.blank and self._document_of(key).flow:
            return self._replace(section, f" {{{self._flow_definition(kind, name, entries)}}}")
        indent = self._indent(key.start) + "  " if section.blank else self._indent(self._first_line(section))
        lines = self._block_definition(kind, name, entries, indent, listed)
        return self._insert(self._after_line(section), lines)

    def arrange(self, kind: ContentKind, name: str, plan: Plan) -> str:
        _, value = self._definitions(kind, name)[0]
        items = [item for item in value.items if not item.blank]
        if value.shape != "list":
            return self._make_list(kind, name, value, plan)
        places = fill_places(plan, len(items))
        return spliced(self.text, self._flow(items, places) if value.flow else self._block(items, places))

    def prepend_value(self, name: str, value: ElementValue) -> str:
        _, first = self._definitions(ContentKind.ELEMENTS, name)[0]
        return self.arrange(ContentKind.ELEMENTS, name, [value, *range(sum(not item.blank for item in first.items))])

    def replace_cell(self, module: str, index: int, position: int, text: str) -> str:
        step = self.contents.modules[module].steps[index]
        return self._reword(ContentKind.MODULES, module, index, step.with_cell(position, text))

    def replace_module(self, test: str, index: int, module: str) -> str:
        return self._reword(
            ContentKind.TESTS, test, index, replace(self.contents.cases[test].objectives[index], module=module)
        )

    def _definitions(self, kind: ContentKind, name: str) -> list[tuple[YamlNode, YamlNode]]:
        pairs = self.suite.definitions(kind)
        return [
            (key, value) for key, value in pairs if key.text.strip() == name and any(not i.blank for i in value.items)
        ]

    def _document_of(self, node: YamlNode) -> YamlNode:
        return next(document for document in self.suite.documents if document.start <= node.start <= document.end)

    def _reword(self, kind: ContentKind, name: str, index: int, entry: Entry) -> str:
        """Rewrite an item's text, and leave its note and comment."""
        _, value = self._definitions(kind, name)[0]
        item = [item for item in value.items if not item.blank][index]
        node = item.pairs[0][0] if item.shape == "map" else item
        in_block = value.shape == "list" and not value.flow and not item.flow
        quoted = node is not item and isinstance(entry, Step)
        return self._replace(node, _scalar(_halves(entry)[0], flow=not in_block, quoted=quoted))

    def _make_list(self, kind: ContentKind, name: str, value: YamlNode, plan: Plan) -> str:
        """Turn a lone value into a list on the same line."""
        raw, old = self._raw(value), self.contents.entries(kind, name)[0]
        fits = value.shape == "text" and (raw.startswith(("'", '"', "*")) or raw == _scalar(value.text, flow=True))
        kept = raw if fits else (f"&{value.anchor} " if value.anchor else "") + _render(old, flow=True)
        items = (kept if isinstance(item, int) else _render(item, flow=True) for item in plan)
        return self._replace(value, f"[{', '.join(items)}]")

    def _block(self, items: list[YamlNode], places: list[list[int | Entry]]) -> list[Splice]:
        spans = [(self._dash_line(item), self._after_line(item)) for item in items]
        indent = self._indent(spans[0][0])

        def lines(item: int | Entry) -> str:
            if isinstance(item, int):
                return self.text[slice(*spans[item])]
            return f"{indent}- {_render(item, flow=False)}{self.newline}"

        return [Splice(*span, "".join(map(lines, place))) for span, place in zip(spans, places, strict=True)]

    def _flow(self, items: list[YamlNode], places: list[list[int | Entry]]) -> list[Splice]:
        splices = []
        last_kept = max(index for index, place in enumerate(places) if place)
        for index, (node, place) in enumerate(zip(items, places, strict=True)):
            texts = (self._raw(items[item]) if isinstance(item, int) else _render(item, flow=True) for item in place)
            splices.append(Splice(node.start, node.end, ", ".join(texts)))
            # An item that goes takes a comma with it: the one after it, or at the list's end the one before.
            if not place and (comma := _COMMA_AFTER.match(self.text, items[index - (index > last_kept)].end)):
                splices.append(Splice(*comma.span(1), ""))
        return splices

    def _add_section(self, kind: ContentKind, name: str, entries: Sequence[Entry], listed: bool) -> str:
        document = next(document for document in reversed(self.suite.documents) if document.shape == "map")
        if document.flow:
            return self._append_in_flow(document, f"{kind.section}: {{{self._flow_definition(kind, name, entries)}}}")
        indent = self._indent(document.children[0].start)
        lines = self._block_definition(kind, name, entries, indent + "  ", listed)
        return self._insert(self._after_line(document), f"{indent}{kind.section}:{self.newline}{lines}")

    def _flow_definition(self, kind: ContentKind, name: str, entries: Sequence[Entry]) -> str:
        items = ", ".join(_render(entry, flow=True) for entry in entries)
        alone = kind is ContentKind.ELEMENTS and len(entries) == 1
        return f"{_scalar(name, flow=True)}: {items if alone else f'[{items}]'}"

    def _block_definition(
        self, kind: ContentKind, name: str, entries: Sequence[Entry], indent: str, listed: bool
    ) -> str:
        head = f"{indent}{'- ' * listed}{_scalar(name, flow=False)}:"
        if kind is ContentKind.ELEMENTS and len(entries) == 1:
            return f"{head} {_render(entries[0], flow=False)}{self.newline}"
        blocks = [value for _, value in self.suite.definitions(kind) if value.shape == "list" and not value.flow]
        inner = self._indent(self._first_line(blocks[-1])) if blocks else ""
        if len(inner) < len(indent) + 2 * listed or not blocks:
            inner = indent + "  " * (1 + listed)
        return self.newline.join([head, *(f"{inner}- {_render(entry, flow=False)}" for entry in entries), ""])

    def _append_in_flow(self, node: YamlNode, item: str) -> str:
        if not node.children:
            return self._insert(node.end - 1, item)
        return self._insert(node.children[-1].end, f"{' ' * node.children[-1].blank}, {item}")

    def _insert(self, at: int, text: str) -> str:
        return spliced(self.text, [Splice(at, at, text)])

    def _replace(self, node: YamlNode, text: str) -> str:
        return spliced(self.text, [Splice(node.start, node.start + len(self._raw(node)), text)])

    def _raw(self, node: YamlNode) -> str:
        # A block scalar's span takes in the line ends after it.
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
        return self._end_of_line(node.start + len(self._raw(node)))

    def _first_line(self, block: YamlNode) -> int:
        return self._dash_line(block.children[0]) if block.shape == "list" else block.children[0].start

    def _dash_line(self, item: YamlNode) -> int:
        """The start of the line that holds this item's dash, which may stand above it."""
        start = self._line_start(item.start)
        while start and not self.text[start : item.start].lstrip(" ").startswith("-"):
            start = self._line_start(start - 1)
        return start
