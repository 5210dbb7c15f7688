"""Loading the project's `.env`, expanding `${ENV_VAR}` in settings, and collecting the secrets among those values."""

import io
import os
import re
from collections import ChainMap
from pathlib import Path
from typing import Any

from optics import lexicon
from optics.errors import OpticsError, Problem, Source
from optics.project.conflicts import CONFLICT, conflict_line, without_markers
from optics.project.encoding import Decoder, problem_of
from optics.project.site_secrets import secrets_of_capability
from optics.secrets import Secrets, is_secret_name
from optics.words import words_of

_REFERENCE = re.compile(r"(?P<literal>\$)?\$\{(?P<name>[A-Za-z_]\w*)(?::-(?P<default>[^}]*))?\}")
_OPENS_SINGLE_QUOTE = re.compile(r"[^=]*=[ \t]*'")
_SINGLE_QUOTED_LINE = re.compile(r"^[^=#\n]*=[ \t]*'[^']*'(?=[ \t]*(?:#|$))", re.MULTILINE)
_TOKEN_AS_USER = re.compile(r"://([^:/@]{16,})@")


def load_env(root: Path) -> None:
    """Put the project's `.env` into the environment. What is already set there wins."""
    read_env(root, Decoder(), Secrets(), [])


def read_env(root: Path, decoder: Decoder, secrets: Secrets, problems: list[Problem]) -> None:
    """Load `.env`, and gather its secrets and what is wrong with it."""
    if not (root / ".env").is_file():
        return
    try:
        text = decoder.read(root / ".env", ".env")
    except OpticsError as error:
        problems.append(problem_of(error, warning=True))
        return
    if conflict := conflict_line(text):
        problems.append(Problem(CONFLICT, Source(".env", conflict)))
        # The rest is still read, so that the monitor has the alert addresses to which it reports this error.
        text = without_markers(text)
    values = _parse_env(text, secrets, problems)
    for name, value in values.items():
        try:
            os.environ.setdefault(name, value)
        except UnicodeEncodeError:
            cause = f"{name} is ignored, since this system's locale cannot hold its text. Set PYTHONUTF8=1."
            problems.append(Problem(cause, Source(".env"), warning=True))


def _parse_env(text: str, secrets: Secrets, problems: list[Problem]) -> dict[str, str]:
    from dotenv.parser import parse_stream

    text = re.sub(r"\r\n?", "\n", text)
    # The library reads a backslash in single quotes as an escape, so each is doubled for it.
    text = _SINGLE_QUOTED_LINE.sub(lambda line: line[0].replace("\\", "\\\\"), text)
    values: dict[str, str] = {}
    for binding in parse_stream(io.StringIO(text)):
        written = binding.original.string
        if binding.error or "=" in (binding.key or ""):
            # A binding includes the empty lines before it.
            leading_space = written.removesuffix(written.lstrip())
            line = binding.original.line + leading_space.count("\n")
            problems.append(Problem("this line is ignored. Write NAME=value.", Source(".env", line), warning=True))
        elif binding.key and binding.value is not None:
            value = binding.value
            if not _OPENS_SINGLE_QUOTE.match(written):
                value = _interpolated(value, values)
            values[binding.key] = value
            gather_secrets(binding.key, [binding.value, value, os.environ.get(binding.key)], secrets)
    return values


def _interpolated(value: str, earlier: dict[str, str]) -> str:
    from dotenv.variables import parse_variables

    known = ChainMap(os.environ, earlier)
    return "".join(part.resolve(known) for part in parse_variables(value))


def expand(text: str, secrets: Secrets) -> tuple[str, list[str]]:
    """The text with its variables filled in, and the names of those that are not set."""
    unset = []

    def value_of(reference: re.Match[str]) -> str:
        if reference["literal"]:
            return reference[0][1:]
        value = os.environ.get(reference["name"])
        if not value and reference["default"] is not None:
            return reference["default"]
        if value is None:
            unset.append(reference["name"])
        gather_secrets(reference["name"], value, secrets)
        return value or ""

    return _REFERENCE.sub(value_of, text), unset


def is_secret_setting_name(name: str) -> bool:
    """Whether a setting or a `.env` variable with this name holds a secret."""
    words = words_of(name)
    if not words or words[-1] in lexicon.POINTER_WORDS or name == "PWD":
        return False
    return is_secret_name(name) or words[-1] in lexicon.CREDENTIAL_SETTING_WORDS or "webhook" in words


def gather_secrets(name: str, value: Any, secrets: Secrets) -> None:
    """Add to `secrets` the values under secret-like names and the credentials in addresses, at any depth."""
    for secret in secrets_of_capability(name, value):
        secrets.add(secret)
    if isinstance(value, dict):
        for key, inner in value.items():
            gather_secrets(key, inner, secrets)
    elif isinstance(value, list):
        for inner in value:
            gather_secrets(name, inner, secrets)
    elif value is not None and str(value).lower() not in lexicon.SWITCH_SETTING_VALUES:
        if is_secret_setting_name(name):
            secrets.add(str(value))
        for address in re.findall(r"(?<![\w+.-])[\w+.-]++://\S+", str(value)):
            secrets.add_url(address)
            if token := _TOKEN_AS_USER.search(address):
                secrets.add(token[1])
