"""Reading tests, modules and elements from a YAML file."""

import re
from collections.abc import Collection, Iterator

from optics.errors import OpticsError, Source
from optics.project.api_block import ApiBlock
from optics.project.contents import Contents
from optics.project.kinds import SECTIONS, ContentKind, key_of, misspelling_of
from optics.project.model import Case, ElementValue, Module, Objective, Step
from optics.project.steps import split_step
from optics.project.yaml_nodes import YamlNode, lost_text, parse
from optics.words import did_you_mean, slug

_SHAPES = {
    ContentKind.TESTS: "- Test name: [Module, Other module]",
    ContentKind.MODULES: "- Module name: [Keyword argument]",
    ContentKind.ELEMENTS: "name: value",
}
_TEST_KEYS = ("modules", "tags", "data")
_LONG_TEST = "- Test name: {modules: [Module], tags: [smoke], data: users.csv}"
_COLON = (
    "YAML reads ': ' as the start of the step's instruction. If the colon is part of the step, put the whole step "
    "in quotes; if an instruction follows, quote the part before the colon. A keyword takes no colon."
)
_ATTRIBUTE_SELECTOR = re.compile(r"(?!(?:text|css|xpath|id|label|placeholder|role|data-test[\w-]*)=)[\w-]+[*^$~|]?=")
_ENDS_IN_WORD = re.compile(r"(?<![^\s=])[^\W_]+\Z")
# The first words of keywords that take free text. If YAML cuts that text at a colon, the step checks less or types the
# wrong thing, and still passes.
_TAKES_FREE_TEXT = ("assert", "validate", "enter")


class YamlSuite:
    """Parses the file into `contents`, which also collects its errors and warnings."""

    def __init__(self, file: str, text: str, keywords: Collection[str], *, is_config: bool = False) -> None:
        self.text = text
        self.keywords = keywords
        self.contents = Contents(file)
        self.documents = parse(text, file)
        self._first_lines: dict[tuple[ContentKind, str], int] = {}  # Of each definition so far.
        other_keys = []
        for key, value in self._top_level_pairs():
            if kind := SECTIONS.get(key_of(key.text)):
                self._read_section(kind, value)
            elif key_of(key.text) == "api" and (is_config or ApiBlock.is_one(value)):
                ApiBlock(self.contents, text).read(value)
            elif not any(node.anchor for node in value.walk()):
                other_keys.append(key)
        if other_keys and not is_config:
            self._report_other_keys(other_keys)

    def sections(self, kind: ContentKind) -> list[tuple[YamlNode, YamlNode]]:
        """Return the key and the value of each section of this kind, such as `Modules:`."""
        return [(key, value) for key, value in self._top_level_pairs() if SECTIONS.get(key_of(key.text)) is kind]

    def definitions(self, kind: ContentKind) -> Iterator[tuple[YamlNode, YamlNode]]:
        """Yield the name and the value of each definition in those sections."""
        for _, section in self.sections(kind):
            for item in section.items:
                yield from item.pairs

    def _top_level_pairs(self) -> Iterator[tuple[YamlNode, YamlNode]]:
        for document in self.documents:
            yield from document.pairs

    def _report_other_keys(self, keys: list[YamlNode]) -> None:
        """Warn of unknown top-level keys. If the file is another tool's, drop all that was read from it."""
        if self._is_another_tools_file():
            had_sections = bool(self.contents.kinds)
            self.contents = Contents(self.contents.file)
            if had_sections:
                message = f"this file is ignored: with the key '{keys[0].text}' it is no suite file."
                self.contents.warn(keys[0].line, message)
        known_keys = [*(kind.section for kind in SECTIONS.values()), "api"]
        for key in keys:
            ignored = f"the key '{key.text}' is ignored."
            if meant := misspelling_of(key.text, known_keys):
                self.contents.warn(key.line, f"{ignored} Did you mean '{meant}'?")
            elif self.contents.kinds:
                self.contents.warn(key.line, f"{ignored} If it belongs to a section, indent it.")

    def _is_another_tools_file(self) -> bool:
        """Whether a file with unknown keys belongs to another tool. Other tools use `modules` and `elements` too."""
        contents = self.contents
        if contents.cases or contents.apis:
            return False
        for module in contents.modules.values():
            if any(slug(step.keyword) in self.keywords for step in module.steps):
                return False
        has_only_valid_elements = contents.elements and not contents.modules and not contents.errors
        return not has_only_valid_elements

    def _read_section(self, kind: ContentKind, section: YamlNode) -> None:
        self.contents.kinds.add(kind)
        for item in section.items:
            if item.shape != "map" and not item.blank:
                message = f"this is no {kind.noun}. Write `{_SHAPES[kind]}`, and check the indentation."
                self.contents.error(item.line, message)
            for key, value in item.pairs:
                if key.text.strip():
                    self._read_definition(kind, key, value)
                else:
                    self.contents.error(key.line, f"this {kind.noun} has no name. Write `{_SHAPES[kind]}`.")

    def _read_definition(self, kind: ContentKind, key: YamlNode, value: YamlNode) -> None:
        if self._report_lost_value(value):
            return
        contents = self.contents
        name = key.text.strip()
        items = entries_of(kind, value).nonblank_items
        if not items:
            self._report_empty(kind, name, key.line)
            return
        if kind is ContentKind.ELEMENTS:
            self._check_brackets(value)
            contents.elements.setdefault(name, []).extend(map(self._element_value, items))
        elif (kind, name) in self._first_lines:
            first_line = self._first_lines[kind, name]
            message = f"the {kind.noun} '{name}' is already defined on line {first_line}. Rename or remove one."
            contents.error(key.line, message)
        elif kind is ContentKind.TESTS:
            contents.cases[name] = Case(name, [], self._source(key))
            self._read_test(contents.cases[name], value)
        else:
            contents.modules[name] = Module(name, list(map(self._step, items)), self._source(key))
        self._first_lines.setdefault((kind, name), key.line)

    def _read_test(self, test: Case, value: YamlNode) -> None:
        modules = entries_of(ContentKind.TESTS, value)
        has_options = modules is not value
        if not has_options and _lacks_modules_key(value):
            self.contents.error(value.line, f"the test '{test.name}' has no `modules:`. Write `{_LONG_TEST}`.")
            return
        test.objectives = list(map(self._objective, modules.nonblank_items))
        if not has_options:
            return
        for key, _ in value.repeated_keys(key_of):
            self.contents.error(key.line, f"the test '{test.name}' has '{key.text}' twice. Keep one.")
        for key, option in value.pairs:
            if option is not modules:
                self._read_option(test, key, option)

    def _read_option(self, test: Case, key: YamlNode, value: YamlNode) -> None:
        name = key_of(key.text)
        if name not in _TEST_KEYS:
            fix = did_you_mean(key.text, _TEST_KEYS) or f" Write `{_LONG_TEST}`."
            self.contents.error(key.line, f"a test has no '{key.text}'.{fix}")
            return
        if self._report_lost_value(value) or value.null:
            return
        texts = [self._text(item).strip() for item in value.nonblank_items]
        if any(item.shape != "text" for item in value.items) or (name == "data" and len(texts) > 1):
            self.contents.error(key.line, f"this {key.text} is not as in `{_LONG_TEST}`. Write it so.")
        elif name == "tags":
            self.contents.add_options(test, texts, "", key.line)
        elif name == "data":
            self.contents.add_options(test, [], "".join(texts), key.line)

    def _report_lost_value(self, value: YamlNode) -> bool:
        """Report a value or an item that is blank only because YAML dropped it, as in `button: #save`. True if so."""
        for node in (value, *value.items):
            if not node.blank:
                continue
            if fault := lost_text(node, self.text):
                self.contents.error(node.line, fault)
                return True
        return False

    def _report_empty(self, kind: ContentKind, name: str, line: int) -> None:
        if kind is ContentKind.ELEMENTS:
            self.contents.warn(line, f"the {kind.noun} '{name}' has no value. Write ${{EMPTY}} for the empty text.")
        else:
            self.contents.warn(line, f"the {kind.noun} '{name}' has no steps, so it is ignored.")

    def _source(self, node: YamlNode) -> Source:
        return Source(self.contents.file, node.line)

    def _text(self, node: YamlNode) -> str:
        """Return the node's text, and report it if YAML has read it differently from how it was meant."""
        if fault := lost_text(node, self.text):
            self.contents.error(node.line, fault)
        elif not node.quoted and self._swallows_next_item(node):
            message = "YAML joins this item to the one above. Start each with '- ', and indent them alike."
            self.contents.error(node.line + 1, message)
        return node.text

    def _swallows_next_item(self, node: YamlNode) -> bool:
        continuation_lines = self.text[node.start : node.end].splitlines()[1:]
        return any(map(self._starts_an_item, continuation_lines))

    def _starts_an_item(self, line: str) -> bool:
        """Whether the line starts with a dash or a keyword."""
        if line.lstrip().startswith("- "):
            return True
        words = line.lstrip("- \t").split()
        return any("_".join(words[:count]).lower() in self.keywords for count in range(1, 5))

    def _check_brackets(self, value: YamlNode) -> None:
        """Report a CSS selector such as `[name=q]` that has no quotes."""
        if value.shape != "list" or not value.flow or len(value.children) != 1:
            return
        [item] = value.children
        if not item.quoted and _ATTRIBUTE_SELECTOR.match(item.text):
            self.contents.error(value.line, "YAML reads [...] as a list. Put the whole selector in quotes.")

    def _element_value(self, node: YamlNode) -> ElementValue:
        if node.shape != "text":
            message = "an element's value is text or a list of texts. If it holds ': ' or brackets, put it in quotes."
            self.contents.error(node.line, message)
        text = self._text(node)
        is_block_scalar = self.text.startswith(("|", ">"), node.start)
        if is_block_scalar:
            text = text.rstrip("\n")
        return ElementValue(text, self._source(node))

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
        return Objective(self._text(module).strip(), _note_text(note), self._source(item))

    def _step(self, item: YamlNode) -> Step:
        line, note = self._text_and_note(item, "`- Keyword arguments` or `- Keyword arguments: instruction`")
        problems_before = len(self.contents.problems)
        text = self._text(line)
        is_already_reported = len(self.contents.problems) > problems_before
        unquoted_colon = note is not None and not line.quoted and not item.flow
        try:
            keyword, cells = split_step(text, self.keywords)
        except OpticsError as error:
            if not is_already_reported:
                self.contents.error(line.line, _COLON if unquoted_colon else error.message)
            keyword, cells = split_step(text.replace('"', ""), self.keywords)
        else:
            if note and unquoted_colon:
                self._check_instruction(line, note, keyword, cells)
        return Step(keyword, cells, self._source(item), _note_text(note))

    def _check_instruction(self, line: YamlNode, note: YamlNode, keyword: str, cells: tuple[str, ...]) -> None:
        """Report a colon that YAML took for the start of an instruction, but that seems to be part of the step.

        `Press Element ${go}: press the Go button` has an instruction, and `Assert Presence Total: 5` has none.
        """
        words = note.text.split()
        if _is_left_open(line.text, cells) or not _starts_like_prose(words):
            self.contents.error(line.line, _COLON)
            return
        colon_follows_word = _ends_in_plain_word(line.text, cells)
        # Some scripts write a whole sentence without spaces.
        is_one_word = len(words) == 1 and words[0].isascii()
        if is_one_word and (colon_follows_word or not cells):
            self.contents.error(line.line, _COLON)
        elif colon_follows_word and slug(keyword).startswith(_TAKES_FREE_TEXT):
            self.contents.warn(line.line, _COLON)


def entries_of(kind: ContentKind, value: YamlNode) -> YamlNode:
    """The node that lists a definition's entries. A test with tags or data has them under `modules:`."""
    if kind is ContentKind.TESTS:
        for key, inner in value.pairs:
            if key_of(key.text) == "modules":
                return inner
    return value


def _lacks_modules_key(test: YamlNode) -> bool:
    """A map with one key may also be a test's only row, `Module: objective`."""
    return len(test.pairs) > 1 and any(misspelling_of(key.text, _TEST_KEYS) for key, _ in test.pairs)


def _note_text(note: YamlNode | None) -> str:
    return note.text.strip() if note else ""


def _is_left_open(step: str, cells: tuple[str, ...]) -> bool:
    """Whether the step ends inside brackets or single quotes."""
    opened = sum(map(step.count, "([{"))
    closed = sum(map(step.count, ")]}"))
    if opened > closed:
        return True
    return any(cell.startswith("'") and cell.count("'") == 1 for cell in cells)


def _starts_like_prose(words: list[str]) -> bool:
    """Whether the first word starts with a letter and is no locator, path or address."""
    if not words:
        return False
    first = words[0]
    return first[0].isalpha() and not re.search(r"[=/]|\.\w", first)


def _ends_in_plain_word(step: str, cells: tuple[str, ...]) -> bool:
    """Whether the last cell ends in an unquoted word, and is no number."""
    if not cells or cells[-1].isdigit():
        return False
    return _ENDS_IN_WORD.search(step[-200:]) is not None
