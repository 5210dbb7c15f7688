"""Replacing secrets with variables, so that no recorded step or sentence holds one."""

import contextlib
import os
import re
from dataclasses import replace
from itertools import pairwise

from optics.errors import OpticsError
from optics.keywords.binding import bind
from optics.keywords.parameters import ELEMENT, ELEMENTS
from optics.live.recording import Recording
from optics.project.dotenv import is_secret_setting_name
from optics.project.model import Step
from optics.secrets import MARK, SHORTEST_MASKED_INSIDE, is_secret_name
from optics.variables import PLACEHOLDER, Variables
from optics.words import words_of

_PLACEHOLDER = re.compile(r"(\$\{[^{}]+\})")
# A pattern for a short secret, which counts only as a whole value: between quotes, separators or the text's ends.
_WHOLE_VALUE = r"""(?:^|(?<=['"=|>])|(?<=@:)){}(?=$|['"&|<])"""
_MARKED_IN_PROSE = re.compile(rf"""(?<![\w@]){MARK}(?:"([^"]+)"|(\S+))""")
_TEXT_TYPES = ("text", "address", "element", "elements")


def unused_name(stem: str, variables: Variables) -> str:
    """Return the first of `stem`, `stem_2`, `stem_3` and so on that is not a variable yet."""
    name = stem
    number = 1
    while name in variables:
        number += 1
        name = f"{stem}_{number}"
    return name


def _without_variables(cell: str) -> str:
    """Return the cell with a space for each variable. An escaped one, `$${x}`, becomes the text `${x}`."""

    def replacement(found: re.Match[str]) -> str:
        is_escaped = bool(found[1])
        return found[0][1:] if is_escaped else " "

    return PLACEHOLDER.sub(replacement, cell)


class SecretReplacer:
    def __init__(self, variables: Variables, recording: Recording) -> None:
        self._variables = variables
        self._secrets = variables.secrets
        self._recording = recording

    def step(self, step: Step, matched: str = "") -> Step:
        """Return the step with variables in place of its secrets.

        `matched` describes the element that the step found, and helps to name the variables.
        """
        for argument in bind(step).arguments:
            kind = argument.parameter.type
            if kind.label not in _TEXT_TYPES:
                continue
            before_value, _, _ = argument.cell.rpartition("=")
            hint = " ".join([*step.cells[: argument.position], matched, before_value])
            new_value = self._replace_known_secrets(argument.cell, hint)
            # An address may spell a secret in escapes, so the whole value is replaced if one is still in it.
            # Element arguments are exempt, since a caption such as "Password" may equal a secret by chance.
            if kind not in (ELEMENT, ELEMENTS) and self._secrets.held_by(_without_variables(new_value)):
                new_value = self.variable_for(self._variables.expand(argument.cell)[0], hint)
            name_prefix = step.cells[argument.position].removesuffix(argument.cell)
            step = step.with_cell(argument.position, name_prefix + new_value)
        return replace(step, instruction=self._secrets.mask(step.instruction))

    def sentence(self, sentence: str) -> str:
        """Return the sentence with variables for its secrets, both the known ones and those marked with `@:`."""

        def variable_for_marked(marked: re.Match[str]) -> str:
            value = marked[1] or marked[2]
            words_before = sentence[: marked.start()].split()
            return self.variable_for(value, " ".join(words_before[-3:]))

        without_marked = _MARKED_IN_PROSE.sub(variable_for_marked, sentence)
        return self._replace_known_secrets(without_marked, sentence)

    def _replace_known_secrets(self, text: str, hint: str) -> str:
        for value in sorted(self._secrets.values, key=len, reverse=True):
            if value in text:
                text = self._replace_secret(text, value, hint)
        return text

    def _replace_secret(self, text: str, value: str, hint: str) -> str:
        value_pattern = re.escape(value)
        if len(value) < SHORTEST_MASKED_INSIDE:
            value_pattern = _WHOLE_VALUE.format(value_pattern)
        pattern = re.compile(f"(?:{MARK})?{value_pattern}")
        # The pieces at odd indexes are variables, which stay as they are.
        pieces = _PLACEHOLDER.split(text)
        for index in range(0, len(pieces), 2):
            pieces[index] = pattern.sub(lambda _: self.variable_for(value, hint), pieces[index])
        return "".join(pieces)

    def variable_for(self, value: str, hint: str) -> str:
        """Return `${name}` for a secret. If no variable holds it yet, make one and name it from `hint`."""
        name = self._existing_variable(value) or self._new_variable(value, hint)
        return f"${{{name}}}"

    def _existing_variable(self, value: str) -> str | None:
        for name in self._variables.names():
            if self._stands_for(name, value):
                return name
        return None

    def _new_variable(self, value: str, hint: str) -> str:
        name = unused_name(self._name_from(hint, value), self._variables)
        self._variables.store(name, value)
        self._recording.secrets[name] = _environment_variable_holding(value)
        return name

    def _name_from(self, hint: str, value: str) -> str:
        words = words_of(self._secrets.mask(hint))
        for word in [*words, *map("_".join, pairwise(words))]:
            if is_secret_name(word) and word != value.lower():
                return word
        return "secret"

    def _stands_for(self, name: str, value: str) -> bool:
        """Whether this is a secret variable that holds the value, and that a saved test can use too."""
        variables = self._variables
        with contextlib.suppress(OpticsError):
            is_secret = is_secret_name(name) or variables.templates(name)[0].startswith(MARK)
            outlasts_session = name in self._recording.secrets or variables.is_written(name)
            return is_secret and outlasts_session and variables.values(name, data=False) == [value]
        return False


def _environment_variable_holding(secret: str) -> str:
    for name, value in os.environ.items():
        if value == secret and is_secret_setting_name(name):
            return name
    return ""
