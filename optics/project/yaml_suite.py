"""Tests, modules and elements from YAML."""

import re
from collections.abc import Collection, Iterator

from optics.errors import OpticsError, Source
from optics.project.api_block import ApiBlock
from optics.project.contents import Contents
from optics.project.kinds import SECTIONS, ContentKind, key_of, misspelling_of
from optics.project.model import Case, ElementValue, Module, Objective, Step
from optics.project.steps import split_step
from optics.project.yaml_nodes import YamlNode, lost_text, parse
from optics.words import slug

_SHAPES = {
    ContentKind.TESTS: "- Test name: [Module, Other module]",
    ContentKind.MODULES: "- Module name: [Keyword argument]",
    ContentKind.ELEMENTS: "name: value",
}
_COLON = (
    "YAML reads ': ' as the start of the step's instruction. If the colon is part of the step, put the whole step "
    "in quotes; if an instruction follows, quote the part before the colon. A keyword takes no colon."
)
_ATTRIBUTE_SELECTOR = re.compile(r"(?!(?:text|css|xpath|id|label|placeholder|role|data-test[\w-]*)=)[\w-]+[*^$~|]?=")
_ENDS_IN_WORD = re.compile(r"(?<![^\s=])[^\W_]+\Z")
# A colon cut out of these keywords' text would weaken a check or type the wrong thing, and the step would still pass.
_TAKES_FREE_TEXT = ("assert", "validate", "enter")


class YamlSuite:
    def __init__(self, file: str, text: str, keywords: Collection[str], *, is_config: bool = False) -> None:
        self.text = text
        self.keywords = keywords
        self.contents = Contents(file)
        self.documents = parse(text, file)
        self._defined: dict[tuple[ContentKind, str], int] = {}
        others = []
        for key, value in (pair for document in self.documents for pair in document.pairs):
            if kind := SECTIONS.get(key_of(key.text)):
                self._read_section(kind, value)
            elif key_of(key.text) == "api" and (is_config or ApiBlock.is_one(value)):
                ApiBlock(self.contents, text).read(value)
            elif not any(node.anchor for node in value.walk()):
                others.append(key)
        if others and not is_config:
            self._report_other_keys(others)

    def sections(self, kind: ContentKind) -> list[tuple[YamlNode, YamlNode]]:
        pairs = (pair for document in self.documents for pair in document.pairs)
        return [(key, value) for key, value in pairs if SECTIONS.get(key_of(key.text)) is kind]

    def definitions(self, kind: ContentKind) -> Iterator[tuple[YamlNode, YamlNode]]:
        return (pair for _, section in self.sections(kind) for item in section.items for pair in item.pairs)

    def _report_other_keys(self, keys: list[YamlNode]) -> None:
        contents = self.contents
        steps = (step for module in contents.modules.values() for step in module.steps)
        ours = contents.cases or contents.apis or any(slug(step.keyword) in self.keywords for step in steps)
        if not ours and (contents.modules or contents.errors or not contents.elements):
            # Other tools have `modules` and `elements` keys too.
            had_sections, contents = bool(contents.kinds), Contents(contents.file)
            self.contents = contents
            if had_sections:
                contents.warn(keys[0].line, f"this file is ignored: with the key '{keys[0].text}' it is no suite file.")
        for key in keys:
            if meant := misspelling_of(key.text, [*(kind.section for kind in SECTIONS.values()), "api"]):
                contents.warn(key.line, f"the key '{key.text}' is ignored. Did you mean '{meant}'?")
            elif contents.kinds:
                contents.warn(key.line, f"the key '{key.text}' is ignored. If it belongs to a section, indent it.")

    def _read_section(self, kind: ContentKind, section: YamlNode) -> None:
        self.contents.kinds.add(kind)
        for item in section.items:
            if item.shape != "map" and not item.blank:
                self.contents.error(
                    item.line, f"this is no {kind.noun}. Write `{_SHAPES[kind]}`, and check the indentation."
                )
            for key, value in item.pairs:
                if key.text.strip():
                    self._read_definition(kind, key, value)
                else:
                    self.contents.error(key.line, f"this {kind.noun} has no name. Write `{_SHAPES[kind]}`.")

    def _read_definition(self, kind: ContentKind, key: YamlNode, value: YamlNode) -> None:
        name, contents = key.text.strip(), self.contents
        items = [item for item in value.items if not item.blank]
        for blank in (node for node in (value, *value.items) if node.blank):
            if fault := lost_text(blank, self.text):
                contents.error(blank.line, fault)
                return
        if not items:
            lack = (
                "value. Write ${EMPTY} for the empty text"
                if kind is ContentKind.ELEMENTS
                else "steps, so it is ignored"
            )
            contents.warn(key.line, f"the {kind.noun} '{name}' has no {lack}.")
        elif kind is ContentKind.ELEMENTS:
            self._check_brackets(value)
            contents.elements.setdefault(name, []).extend(map(self._element_value, items))
        elif (kind, name) in self._defined:
            first = self._defined[kind, name]
            contents.error(
                key.line, f"the {kind.noun} '{name}' is already defined on line {first}. Rename or remove one."
            )
        elif kind is ContentKind.TESTS:
            contents.cases[name] = Case(name, list(map(self._objective, items)), self._source(key))
        else:
            contents.modules[name] = Module(name, list(map(self._step, items)), self._source(key))
        if items:
            self._defined.setdefault((kind, name), key.line)

    def _source(self, node: YamlNode) -> Source:
        return Source(self.contents.file, node.line)

    def _text(self, node: YamlNode) -> str:
        if fault := lost_text(node, self.text):
            self.contents.error(node.line, fault)
        elif not node.quoted and any(map(self._starts_an_item, self.text[node.start : node.end].splitlines()[1:])):
            message = "YAML joins this item to the one above. Start each with '- ', and indent them alike."
            self.contents.error(node.line + 1, message)
        return node.text

    def _starts_an_item(self, line: str) -> bool:
        words = line.lstrip("- \t").split()
        return line.lstrip().startswith("- ") or any("_".join(words[:n]).lower() in self.keywords for n in range(1, 5))

    def _check_brackets(self, value: YamlNode) -> None:
        only = value.children[0] if value.shape == "list" and value.flow and len(value.children) == 1 else None
        if only and not only.quoted and _ATTRIBUTE_SELECTOR.match(only.text):
            self.contents.error(value.line, "YAML reads [...] as a list. Put the whole selector in quotes.")

    def _element_value(self, node: YamlNode) -> ElementValue:
        if node.shape != "text":
            message = "an element's value is text or a list of texts. If it holds ': ' or brackets, put it in quotes."
            self.contents.error(node.line, message)
        text, is_block = self._text(node), self.text.startswith(("|", ">"), node.start)
        return ElementValue(text.rstrip("\n") if is_block else text, self._source(node))

    def _text_and_note(self, item: YamlNode, shape: str) -> tuple[YamlNode, YamlNode | None]:
        """The two halves of `text` or `{text: note}`."""
        pairs = item.pairs
        if len(pairs) == 1 and all(node.shape == "text" for node in pairs[0]):
            return pairs[0]
        if item.shape != "text":
            self.contents.error(item.line, f"this item should be {shape}. Check its dash and its indentation.")
        return item, None

    def _objective(self, item: YamlNode) -> Objective:
        module, note = self._text_and_note(item, "`- Module` or `- Module: objective`")
        return Objective(self._text(module).strip(), note.text.strip() if note else "", self._source(item))

    def _step(self, item: YamlNode) -> Step:
        line, note = self._text_and_note(item, "`- Keyword arguments` or `- Keyword arguments: instruction`")
        errors_before = len(self.contents.problems)
        text = self._text(line)
        unquoted_colon = note is not None and not line.quoted and not item.flow
        try:
            keyword, cells = split_step(text, self.keywords)
        except OpticsError as error:
            if len(self.contents.problems) == errors_before:
                self.contents.error(line.line, _COLON if unquoted_colon else error.message)
            keyword, cells = split_step(text.replace('"', ""), self.keywords)
        else:
            if note and unquoted_colon:
                self._check_instruction(line, note, keyword, cells)
        return Step(keyword, cells, self._source(item), note.text.strip() if note else "")

    def _check_instruction(self, line: YamlNode, note: YamlNode, keyword: str, cells: tuple[str, ...]) -> None:
        """Tell `Press Element ${go}: press the Go button` from `Assert Presence Total: 5`."""
        words = note.text.split()
        left_open = sum(map(line.text.count, "([{")) > sum(map(line.text.count, ")]}"))
        left_open |= any(cell.startswith("'") and cell.count("'") == 1 for cell in cells)
        after_word = bool(cells) and _ENDS_IN_WORD.search(line.text[-200:]) is not None and not cells[-1].isdigit()
        in_words = bool(words) and words[0][0].isalpha() and not re.search(r"[=/]|\.\w", words[0])
        if left_open or not in_words or (len(words) == 1 and words[0].isascii() and (after_word or not cells)):
            self.contents.error(line.line, _COLON)
        elif after_word and slug(keyword).startswith(_TAKES_FREE_TEXT):
            self.contents.warn(line.line, _COLON)
