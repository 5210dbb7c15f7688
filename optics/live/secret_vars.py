"""Putting variables in the place of secrets, so that no step or sentence that is kept holds one."""

import contextlib
import os
import re
from dataclasses import replace
from itertools import count

from optics.errors import OpticsError
from optics.keywords.binding import bind
from optics.keywords.parameters import ELEMENT, ELEMENTS
from optics.live.recording import Recording
from optics.project.dotenv import names_a_secret
from optics.project.model import Step
from optics.secrets import MARK, SHORTEST_MASKED_INSIDE, is_secret_name
from optics.variables import PLACEHOLDER, Variables
from optics.words import words_of

_PLACEHOLDER = re.compile(r"(\$\{[^{}]+\})")
_WHOLE_VALUE = r"""(?:^|(?<=['"=|>])|(?<=@:)){}(?=$|['"&|<])"""
_MARKED_IN_PROSE = re.compile(rf"""(?<![\w@]){MARK}(?:"([^"]+)"|(\S+))""")
_TEXTS = ("text", "address", "element", "elements")


def unused_name(stem: str, variables: Variables) -> str:
    names = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
    return next(name for name in names if name not in variables)


def _without_variables(cell: str) -> str:
    return PLACEHOLDER.sub(lambda found: found[0][1:] if found[1] else " ", cell)


class SecretReplacer:
    def __init__(self, variables: Variables, recording: Recording) -> None:
        self._variables, self._secrets, self._recording = variables, variables.secrets, recording

    def step(self, step: Step, matched: str = "") -> Step:
        """`matched` is what the step found, which helps to name the variable."""
        for argument in bind(step).arguments:
            kind, written = argument.parameter.type, step.cells[argument.position]
            if kind.label in _TEXTS:
                hint = " ".join([*step.cells[: argument.position], matched, argument.cell.rpartition("=")[0]])
                hidden = self._hidden(argument.cell, hint)
                # An address may spell a secret in escapes. A caption may merely read like one, as "Password" does.
                if kind not in (ELEMENT, ELEMENTS) and self._secrets.held_by(_without_variables(hidden)):
                    hidden = self._variable_for(self._variables.expand(argument.cell)[0], hint)
                step = step.with_cell(argument.position, written.removesuffix(argument.cell) + hidden)
        return replace(step, instruction=self._secrets.mask(step.instruction))

    def sentence(self, sentence: str) -> str:
        def hide(marked: re.Match[str]) -> str:
            return self._variable_for(marked[1] or marked[2], " ".join(sentence[: marked.start()].split()[-3:]))

        return self._hidden(_MARKED_IN_PROSE.sub(hide, sentence), sentence)

    def _hidden(self, text: str, hint: str) -> str:
        for value in sorted(self._secrets.values, key=len, reverse=True):
            if value in text:
                text = self._replaced(text, value, hint)
        return text

    def _replaced(self, text: str, value: str, hint: str) -> str:
        spelled = re.escape(value) if len(value) >= SHORTEST_MASKED_INSIDE else _WHOLE_VALUE.format(re.escape(value))
        pattern = re.compile(f"(?:{MARK})?{spelled}")
        pieces = _PLACEHOLDER.split(text)
        pieces[::2] = (pattern.sub(lambda _: self._variable_for(value, hint), piece) for piece in pieces[::2])
        return "".join(pieces)

    def _variable_for(self, value: str, hint: str) -> str:
        if name := next((name for name in self._variables.names() if self._stands_for(name, value)), None):
            return f"${{{name}}}"
        words = (word for word in words_of(self._secrets.mask(hint)) if is_secret_name(word) and word != value.lower())
        name = unused_name(next(words, "secret"), self._variables)
        self._variables.store(name, value)
        sources = (source for source, known in os.environ.items() if known == value and names_a_secret(source))
        self._recording.secrets[name] = next(sources, "")
        return f"${{{name}}}"

    def _stands_for(self, name: str, value: str) -> bool:
        variables = self._variables
        with contextlib.suppress(OpticsError):
            is_hidden = is_secret_name(name) or variables.templates(name)[0].startswith(MARK)
            is_lasting = name in self._recording.secrets or variables.is_written(name)
            return is_hidden and is_lasting and variables.values(name, data=False) == [value]
        return False
