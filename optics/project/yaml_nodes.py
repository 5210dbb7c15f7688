"""Parsing YAML into a tree of nodes that keep their text and their position in the file."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import yaml

from optics.errors import Code, OpticsError, Source
from optics.project.conflicts import refuse_conflict
from optics.project.encoding import composed

DEEPEST_NESTING = 64
MOST_VALUES_FROM_ALIASES = 200_000
MOST_TEXT_FROM_ALIASES = 20_000_000

_NULLS = ("", "~", "null", "Null", "NULL")
_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
# Narrower than YAML 1.1, where 01234 is octal and 12:30 is 750.
_NUMBER = re.compile(r"[-+]?(?:0|[1-9][0-9]{0,99})(\.[0-9]+(?:[eE][-+][0-9]{1,2})?)?")
_NO_BREAK_SPACE = re.compile(r"(?:^ *-?|:)\u00a0", re.MULTILINE)
_RETYPE_IT = "YAML does not take a no-break space, as pasted from a page, for a space. Retype it, or quote the value."
_QUOTE_IT = "If a value holds ': ' or starts with a sign such as @, *, [ or %, put it in quotes."


@dataclass(slots=True)
class YamlNode:
    shape: Literal["text", "list", "map"]
    line: int
    start: int  # Offsets into the file's text.
    end: int
    text: str = ""
    children: list["YamlNode"] = field(default_factory=list)  # Of a map: key, value, key, value...
    quoted: bool = False
    flow: bool = False  # Written as `[a, b]` or `{a: b}`.
    anchor: str | None = None
    tag: str | None = None
    # These three are measured with every alias expanded, for the limits above.
    size: int = 1  # In nodes.
    length: int = 0  # In characters.
    height: int = 1  # In levels.

    @property
    def blank(self) -> bool:
        return self.shape == "text" and not self.text and not self.quoted

    @property
    def null(self) -> bool:
        return self.shape == "text" and self.text in _NULLS and not self.quoted

    @property
    def items(self) -> list["YamlNode"]:
        """A list's items. A blank counts as an empty list, and any other value as a list of one."""
        if self.shape == "list":
            return self.children
        if self.blank:
            return []
        return [self]

    @property
    def nonblank_items(self) -> list["YamlNode"]:
        return [item for item in self.items if not item.blank]

    @property
    def pairs(self) -> list[tuple["YamlNode", "YamlNode"]]:
        """A map's keys and values, repeated keys included, with `<<` merged in."""
        if self.shape != "map":
            return []
        own = []
        merged = []
        for key, value in zip(self.children[::2], self.children[1::2], strict=True):
            if key.text == "<<" and not key.quoted:
                for other_map in value.items:
                    merged += other_map.pairs
            else:
                own.append((key, value))
        if not merged:
            return own
        own_keys = {key.text for key, _ in own}
        # In reverse, so that the first of the merged maps wins.
        inherited = {key.text: (key, value) for key, value in reversed(merged) if key.text not in own_keys}
        return [*reversed(inherited.values()), *own]

    def data(self) -> Any:
        """Return the value as plain Python data, using only the types that JSON has."""
        if self.shape == "list":
            return [item.data() for item in self.children]
        if self.shape == "map":
            return {key.text: value.data() for key, value in self.pairs}
        if self.quoted:
            return self.text
        if number := _NUMBER.fullmatch(self.text):
            has_fraction = number[1]
            return float(self.text) if has_fraction else int(self.text)
        if self.null:
            return None
        return _SWITCHES.get(self.text.lower(), self.text)

    def walk(self) -> Iterator["YamlNode"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def repeated_keys(self, spelling: Callable[[str], str] = str) -> Iterator[tuple["YamlNode", "YamlNode"]]:
        """Yield each repeated key of this map with its first occurrence. Keys are compared through `spelling`."""
        seen: dict[str, YamlNode] = {}
        for key, _ in self.pairs:
            first = seen.setdefault(spelling(key.text), key)
            if first is not key:
                yield key, first


def parse(text: str, file: str) -> list[YamlNode]:
    """The documents of a file."""
    refuse_conflict(text, file)
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    try:
        return _Builder(file).build(yaml.parse(text, loader))
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text, file) from None
    except (yaml.YAMLError, UnicodeError):
        control = re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f]", text)
        line = _line_at(text, control.start()) if control else 0
        raise OpticsError(Code.UNPARSABLE, "YAML allows no control character. Remove it.", Source(file, line)) from None


def _line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def _syntax_error(error: yaml.MarkedYAMLError, text: str, file: str) -> OpticsError:
    """Reword PyYAML's error. Its full text is not used, because it quotes the line, which may hold a secret."""
    context = error.context or ""
    is_unclosed = "quoted scalar" in context or "simple key" in context
    mark = error.context_mark if is_unclosed else error.problem_mark
    offset = line = 0
    if mark:
        offset = mark.index
        line = mark.line + 1
    if no_break_space := _NO_BREAK_SPACE.search(text, 0, offset + 1):
        return OpticsError(Code.UNPARSABLE, _RETYPE_IT, Source(file, _line_at(text, no_break_space.start())))
    fix = _syntax_fix(error.problem or "", text, offset)
    return OpticsError(Code.UNPARSABLE, f"this is not valid YAML: {error.problem}. {fix}", Source(file, line))


def _syntax_fix(problem: str, text: str, offset: int) -> str:
    """Return advice for a syntax error. PyYAML tells its errors apart only by their wording."""
    if text.startswith("```", offset):
        return "Remove the ``` lines."
    if "nesting depth" in problem:
        return f"Keep within the limit of {DEEPEST_NESTING} levels."
    line_start = text.rfind("\n", 0, offset) + 1
    if "\t" in text[line_start : offset + 1]:
        return "Indent with spaces, not tabs."
    if "escape" in problem or "hexdecimal" in problem:
        return "Put text that holds a backslash in single quotes."
    return f"Check the indentation and the quotes. {_QUOTE_IT}"


class _Builder:
    """Builds the tree from the parser's events. PyYAML's own composer recurses without a limit and forgets aliases."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.stack = [YamlNode("list", 0, 0, 0)]  # The lists and maps that are still open. The first holds documents.
        self.anchors: dict[str, YamlNode] = {}
        self.aliased_values = self.aliased_text = 0

    def build(self, events: Iterator[Any]) -> list[YamlNode]:
        for event in events:
            line = event.start_mark.line + 1
            start = event.start_mark.index
            end = event.end_mark.index
            if isinstance(event, yaml.ScalarEvent):
                node = YamlNode("text", line, start, end, composed(event.value), anchor=event.anchor, tag=event.tag)
                node.quoted = bool(event.style) or event.tag == "tag:yaml.org,2002:str"
                node.length = len(event.value)
                self._add_to_parent(node)
            elif isinstance(event, yaml.AliasEvent):
                self._add_to_parent(self._alias(str(event.anchor), line, start, end))
            elif isinstance(event, yaml.CollectionStartEvent):
                shape: Literal["list", "map"] = "list" if isinstance(event, yaml.SequenceStartEvent) else "map"
                self.stack.append(YamlNode(shape, line, start, end, flow=bool(event.flow_style), anchor=event.anchor))
                self._check_depth(0, line)
            elif isinstance(event, yaml.CollectionEndEvent):
                node = self.stack.pop()
                # With no closing bracket the end event lies at whatever comes next, so end at the last child.
                node.end = end if end > start else node.children[-1].end
                self._add_to_parent(node)
        return self.stack[0].children

    def _add_to_parent(self, node: YamlNode) -> None:
        parent = self.stack[-1]
        parent.children.append(node)
        parent.size += node.size
        parent.length += node.length
        parent.height = max(parent.height, node.height + 1)
        if node.anchor:
            self.anchors[node.anchor] = node

    def _alias(self, name: str, line: int, start: int, end: int) -> YamlNode:
        target = self.anchors.get(name)
        if target is None:
            raise self._error("this alias has no anchor above it. If the * is part of the text, use quotes.", line)
        self.aliased_values += target.size
        self.aliased_text += target.length
        if self.aliased_values > MOST_VALUES_FROM_ALIASES or self.aliased_text > MOST_TEXT_FROM_ALIASES:
            limit = f"{MOST_VALUES_FROM_ALIASES:,} values or {MOST_TEXT_FROM_ALIASES:,} characters"
            raise self._error(f"aliases expand past the limit of {limit}. Use fewer.", line)
        self._check_depth(target.height - 1, line)
        return replace(target, line=line, start=start, end=end, anchor=None)

    def _check_depth(self, extra_levels: int, line: int) -> None:
        if len(self.stack) - 1 + extra_levels > DEEPEST_NESTING:
            raise self._error(f"nesting is deeper than the limit of {DEEPEST_NESTING} levels. Flatten it.", line)

    def _error(self, message: str, line: int) -> OpticsError:
        return OpticsError(Code.UNPARSABLE, message, Source(self.file, line))


_LOST_AFTER_VALUE = re.compile(r" #[^\s#]")
_LOST_WHOLE = re.compile(r"[ \t]+#[^\s#]")


def lost_text(node: YamlNode, text: str) -> str:
    """Return an error message if YAML has dropped part of what was typed as this value, and otherwise ""."""
    if node.shape != "text":
        return ""
    if not node.quoted and _NO_BREAK_SPACE.search(node.text):
        return _RETYPE_IT
    if node.tag and not node.tag.startswith("tag:yaml.org"):
        return "YAML reads a leading '!' as a tag. Put the whole value in quotes."
    accidental_comment = _LOST_WHOLE if node.blank else _LOST_AFTER_VALUE
    if not node.quoted and accidental_comment.match(text, node.end):
        return (
            "YAML reads ' #' as the start of a comment. "
            "Put the whole value in quotes or, if it is a comment, put a space after the #."
        )
    return ""
