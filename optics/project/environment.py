"""The project's `.env`, `${ENV_VAR}` in settings, and which of those values are secret."""

import io
import os
import re
from pathlib import Path
from typing import Any

from optics.errors import OpticsError, Problem, Source
from optics.project.text import problem_of, read_text
from optics.secrets import Secrets, is_secret_name
from optics.words import words_of

_REFERENCE = re.compile(r"(?P<literal>\$)?\$\{(?P<name>[A-Za-z_]\w*)(?::-(?P<default>[^}]*))?\}")
_TOKEN_AS_USER = re.compile(r"://([^:/@]{16,})@")
_CREDENTIAL_WORDS = frozenset({"key", "accesskey", "credential", "credentials", "authorization", "auth", "webhook"})
# `api_key_env` names a variable and `token_file` a file. Neither is itself a secret.
_POINTER_WORDS = frozenset({"env", "path", "file", "dir"})
_SWITCHES = frozenset({"true", "false", "yes", "no", "on", "off", "0", "1"})


def load_env(root: Path) -> None:
    """Put the project's `.env` into the environment. What is already set there wins."""
    read_env(root, Secrets(), [])


def read_env(root: Path, secrets: Secrets, problems: list[Problem]) -> None:
    """Load `.env`, and gather its secrets and what is wrong with it."""
    if not (root / ".env").is_file():
        return
    from dotenv import load_dotenv
    from dotenv.parser import parse_stream

    try:
        text = read_text(root / ".env")
    except OpticsError as error:
        problems.append(problem_of(error, warning=True))
        return
    readable = []
    for binding in parse_stream(io.StringIO(text, newline=None)):
        written = binding.original.string
        if binding.error or "=" in (binding.key or ""):
            line = binding.original.line + written[: len(written) - len(written.lstrip())].count("\n")
            problems.append(Problem("this line is ignored. Write NAME=value.", Source(".env", line), warning=True))
        elif binding.key:
            readable.append(binding)
    load_dotenv(stream=io.StringIO("\n".join(binding.original.string for binding in readable)), override=False)
    for binding in readable:
        name = str(binding.key)
        gather_secrets(name, [binding.value, os.environ.get(name)], secrets)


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


def names_a_secret(name: str) -> bool:
    words = words_of(name)
    if not words or words[-1] in _POINTER_WORDS or name == "PWD":
        return False
    return is_secret_name(name) or words[-1] in _CREDENTIAL_WORDS or "webhook" in words


def gather_secrets(name: str, value: Any, secrets: Secrets) -> None:
    """Keep the values under secret-like names and the credentials in addresses, at any depth."""
    if isinstance(value, dict):
        for key, inner in value.items():
            gather_secrets(key, inner, secrets)
    elif isinstance(value, list):
        for inner in value:
            gather_secrets(name, inner, secrets)
    elif value is not None and str(value).lower() not in _SWITCHES:
        if names_a_secret(name):
            secrets.add(str(value))
        for address in re.findall(r"(?<![\w+.-])[\w+.-]++://\S+", str(value)):
            secrets.add_url(address)
            if token := _TOKEN_AS_USER.search(address):
                secrets.add(token[1])
