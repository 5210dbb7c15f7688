"""YAML as a tree whose values are still text and know their place in the file."""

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
    start: int
    end: int
    text: str = ""
    children: list["YamlNode"] = field(default_factory=list)  # Of a map: key, value, key, value...
    quoted: bool = False
    flow: bool = False
    anchor: str | None = None
    tag: str | None = None
    # With every alias expanded.
    size: int = 1
    length: int = 0
    height: int = 1

    @property
    def blank(self) -> bool:
        return self.shape == "text" and not self.text and not self.quoted

    @property
    def null(self) -> bool:
        return self.shape == "text" and self.text in _NULLS and not self.quoted

    @property
    def items(self) -> list["YamlNode"]:
        """A list's items. Any other value stands for a list of itself."""
        return self.children if self.shape == "list" else [] if self.blank else [self]

    @property
    def pairs(self) -> list[tuple["YamlNode", "YamlNode"]]:
        """A map's keys and values, repeated keys included, with `<<` merged in."""
        if self.shape != "map":
            return []
        own, merged = [], []
        for key, value in zip(self.children[::2], self.children[1::2], strict=True):
            if key.text == "<<" and not key.quoted:
                merged += [pair for other in value.items for pair in other.pairs]
            else:
                own.append((key, value))
        taken = {key.text for key, _ in own} if merged else set()
        inherited = {key.text: (key, value) for key, value in reversed(merged) if key.text not in taken}
        return [*reversed(inherited.values()), *own]

    def data(self) -> Any:
        """Plain data with YAML's types, of those that JSON has too."""
        if self.shape == "list":
            return [item.data() for item in self.children]
        if self.shape == "map":
            return {key.text: value.data() for key, value in self.pairs}
        if self.quoted:
            return self.text
        if number := _NUMBER.fullmatch(self.text):
            return float(self.text) if number[1] else int(self.text)
        return None if self.null else _SWITCHES.get(self.text.lower(), self.text)

    def walk(self) -> Iterator["YamlNode"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def repeated_keys(self, spelling: Callable[[str], str] = str) -> Iterator[tuple["YamlNode", "YamlNode"]]:
        """Each key of this map that repeats an earlier one, with that one."""
        seen: dict[str, YamlNode] = {}
        for key, _ in self.pairs:
            if (first := seen.setdefault(spelling(key.text), key)) is not key:
                yield key, first


def parse(text: str, file: str) -> list[YamlNode]:
    """The documents of a file."""
    refuse_conflict(text, file)
    try:
        return _Builder(file).build(yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)))
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text, file) from None
    except (yaml.YAMLError, UnicodeError):
        control = re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f]", text)
        line = text.count("\n", 0, control.start()) + 1 if control else 0
        raise OpticsError(Code.UNPARSABLE, "YAML allows no control character. Remove it.", Source(file, line)) from None


def _syntax_error(error: yaml.MarkedYAMLError, text: str, file: str) -> OpticsError:
    # The error's own text quotes the line, which may hold a secret.
    unclosed = "quoted scalar" in (error.context or "") or "simple key" in (error.context or "")
    mark = error.context_mark if unclosed else error.problem_mark
    at = mark.index if mark else 0
    if pasted := _NO_BREAK_SPACE.search(text, 0, at + 1):
        return OpticsError(Code.UNPARSABLE, _RETYPE_IT, Source(file, text.count("\n", 0, pasted.start()) + 1))
    if text.startswith("```", at):
        fix = "Remove the ``` lines."
    elif "nesting depth" in (error.problem or ""):
        fix = f"Keep within the limit of {DEEPEST_NESTING} levels."
    elif "\t" in text[text.rfind("\n", 0, at) + 1 : at + 1]:
        fix = "Indent with spaces, not tabs."
    elif "escape" in (error.problem or "") or "hexdecimal" in (error.problem or ""):
        fix = "Put text that holds a backslash in single quotes."
    else:
        fix = f"Check the indentation and the quotes. {_QUOTE_IT}"
    message = f"this is not valid YAML: {error.problem}. {fix}"
    return OpticsError(Code.UNPARSABLE, message, Source(file, mark.line + 1 if mark else 0))


class _Builder:
    """Builds from the parser's events, because PyYAML's composer recurses without a limit and forgets aliases."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.open = [YamlNode("list", 0, 0, 0)]
        self.anchors: dict[str, YamlNode] = {}
        self.aliased_values = self.aliased_text = 0

    def build(self, events: Iterator[Any]) -> list[YamlNode]:
        for event in events:
            line, start, end = event.start_mark.line + 1, event.start_mark.index, event.end_mark.index
            if isinstance(event, yaml.ScalarEvent):
                node = YamlNode("text", line, start, end, composed(event.value), anchor=event.anchor, tag=event.tag)
                node.quoted, node.length = bool(event.style) or event.tag == "tag:yaml.org,2002:str", len(event.value)
                self._close(node)
            elif isinstance(event, yaml.AliasEvent):
                self._close(self._alias(str(event.anchor), line, start, end))
            elif isinstance(event, yaml.CollectionStartEvent):
                shape: Literal["list", "map"] = "list" if isinstance(event, yaml.SequenceStartEvent) else "map"
                self.open.append(YamlNode(shape, line, start, end, flow=bool(event.flow_style), anchor=event.anchor))
                self._check_depth(0, line)
            elif isinstance(event, yaml.CollectionEndEvent):
                node = self.open.pop()
                # A block, or a pair with no braces, would otherwise reach to whatever comes next.
                node.end = end if end > start else node.children[-1].end
                self._close(node)
        return self.open[0].children

    def _close(self, node: YamlNode) -> None:
        parent = self.open[-1]
        parent.children.append(node)
        parent.size += node.size
        parent.length += node.length
        parent.height = max(parent.height, node.height + 1)
        if node.anchor:
            self.anchors[node.anchor] = node

    def _alias(self, name: str, line: int, start: int, end: int) -> YamlNode:
        target = self.anchors.get(name)
        if target is None:
            raise self._refusal("this alias has no anchor above it. If the * is part of the text, use quotes.", line)
        self.aliased_values += target.size
        self.aliased_text += target.length
        if self.aliased_values > MOST_VALUES_FROM_ALIASES or self.aliased_text > MOST_TEXT_FROM_ALIASES:
            limit = f"{MOST_VALUES_FROM_ALIASES:,} values or {MOST_TEXT_FROM_ALIASES:,} characters"
            raise self._refusal(f"aliases expand past the limit of {limit}. Use fewer.", line)
        self._check_depth(target.height - 1, line)
        return replace(target, line=line, start=start, end=end, anchor=None)

    def _check_depth(self, below: int, line: int) -> None:
        if len(self.open) - 1 + below > DEEPEST_NESTING:
            raise self._refusal(f"nesting is deeper than the limit of {DEEPEST_NESTING} levels. Flatten it.", line)

    def _refusal(self, message: str, line: int) -> OpticsError:
        return OpticsError(Code.UNPARSABLE, message, Source(self.file, line))


_LOST_AFTER_VALUE = re.compile(r" #[^\s#]")
_LOST_WHOLE = re.compile(r"[ \t]+#[^\s#]")


def lost_text(node: YamlNode, text: str) -> str:
    """Why YAML has dropped part of what was typed as this value, if it has."""
    if node.shape != "text":
        return ""
    if not node.quoted and _NO_BREAK_SPACE.search(node.text):
        return _RETYPE_IT
    if node.tag and not node.tag.startswith("tag:yaml.org"):
        return "YAML reads a leading '!' as a tag. Put the whole value in quotes."
    if not node.quoted and (_LOST_WHOLE if node.blank else _LOST_AFTER_VALUE).match(text, node.end):
        return (
            "YAML reads ' #' as the start of a comment. "
            "Put the whole value in quotes or, if it is a comment, put a space after the #."
        )
    return ""
