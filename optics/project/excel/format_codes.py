"""Parsing a cell's format code, such as `#,##0.00;(#,##0.00)`, into sections and tokens."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

_TOKEN = re.compile(
    r"""(?P<quoted>"[^"]*"?) | \\(?P<escaped>.) | (?P<space>_.) | (?P<fill>\*.) | \[(?P<bracket>[^\]]*)\]
      | (?P<code>general|am/pm|a/p|e[-+]|y+|m+|d+|h+|s+|e+|g+|b+|a{3,}|[0#?.,%/@;]) | (?P<plain>.)""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_CONDITION = re.compile(r"\s*(<=|>=|<>|<|>|=)\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*")
_ELAPSED = re.compile(r"h+|m+|s+", re.IGNORECASE)


class Token(NamedTuple):
    code: str  # In lower case, such as `0`, `yyyy` or `[h]`. It is "" for text that shows as it is.
    text: str


@dataclass
class FormatSection:
    tokens: list[Token] = field(default_factory=list)
    condition: tuple[str, float] | None = None
    locale: str = ""  # In lower case, such as `409` or `en-us`.

    @property
    def codes(self) -> list[str]:
        return [token.code for token in self.tokens]


def sections_of(format_code: str) -> list[FormatSection]:
    sections = [FormatSection()]
    for found in _TOKEN.finditer(format_code):
        kind = str(found.lastgroup)
        text = found[kind]
        tokens = sections[-1].tokens
        if kind == "code" and text == ";":
            sections.append(FormatSection())
        elif kind == "code":
            tokens.append(Token(text.lower(), text))
        elif kind == "bracket":
            _read_bracket(text, sections[-1])
        elif kind == "quoted":
            tokens.append(Token("", text.strip('"')))
        elif kind == "space":
            tokens.append(Token("", " "))
        elif kind != "fill":
            tokens.append(Token("", text))
    return sections


def _read_bracket(text: str, section: FormatSection) -> None:
    """Take in a condition, an elapsed time, or a currency with its locale. Others, such as colours, show no text."""
    if condition := _CONDITION.fullmatch(text):
        section.condition = (condition[1], float(condition[2]))
    elif _ELAPSED.fullmatch(text):
        section.tokens.append(Token(f"[{text.lower()}]", text))
    elif text.startswith("$"):
        currency, _, section.locale = text[1:].partition("-")
        section.locale = section.locale.lower()
        section.tokens.append(Token("", currency))
