"""Finding engines through entry points. The built-in ones load in the same way as anyone else's.

An entry point names the extra that holds its library: `gemini = "optics.llm.gemini:Gemini [llm]"`.
"""

from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint, distribution, entry_points
from typing import Any

from optics.errors import Code, OpticsError
from optics.extras import DISTRIBUTION, install_command, missing_from
from optics.words import did_you_mean

DRIVERS = "optics.drivers"
MODELS = "optics.models"
TEXT_DETECTORS = "optics.text_detectors"
IMAGE_DETECTORS = "optics.image_detectors"


@dataclass(frozen=True)
class ModelDeclaration:
    """What a model engine's class and its entry point say that it needs."""

    name: str
    title: str
    extras: tuple[str, ...]
    key_variables: tuple[str, ...]
    setting_variables: tuple[str, ...]


def model_declaration(name: str) -> ModelDeclaration:
    """Import a model engine's module and return its declaration. Raises E0601 if it is unknown or fails to load."""
    return _declaration(_entry_point(MODELS, name))


@cache
def built_in_models() -> list[ModelDeclaration]:
    """The declarations of the built-in model engines. Their modules import no SDK, so this is quick."""
    entries = distribution(DISTRIBUTION).entry_points.select(group=MODELS)
    return [_declaration(entry) for entry in entries]


def _declaration(entry: EntryPoint) -> ModelDeclaration:
    engine = _load(entry)
    return ModelDeclaration(
        name=entry.name,
        title=getattr(engine, "title", entry.name),
        extras=tuple(entry.extras),
        key_variables=tuple(getattr(engine, "key_variables", ())),
        setting_variables=tuple(getattr(engine, "setting_variables", ())),
    )


def plugin_names(group: str) -> list[str]:
    return sorted(entry_points(group=group).names)


def extras_by_engine() -> dict[str, list[str]]:
    """The extras that the built-in engines need."""
    return {entry.name: entry.extras for entry in distribution(DISTRIBUTION).entry_points if entry.extras}


def load_plugin(group: str, name: str) -> Any:
    """The object that the engine's entry point names. Raises E0601 when it is unknown or not installed."""
    entry = _entry_point(group, name)
    for extra in entry.extras:
        if missing := missing_from(extra, _distribution(entry)):
            raise not_installed(group, name, f"needs {', '.join(map(str, missing))}")
    return _load(entry)


def _load(entry: EntryPoint) -> Any:
    try:
        return entry.load()
    except (ImportError, AttributeError) as error:
        raise not_installed(entry.group, entry.name, f"cannot be loaded ({error})") from error


def not_installed(group: str, name: str, cause: str) -> OpticsError:
    """The error for an engine whose library is missing or damaged, with the command that installs it."""
    entry = _entry_point(group, name)
    package, extras = _distribution(entry), entry.extras
    if not extras:
        fix = f"Install {package} again."
    elif package == DISTRIBUTION:
        fix = f"Run: {install_command(' '.join(extras))}"
    else:
        fix = f"Run: pip install '{package}[{','.join(extras)}]'"
    return OpticsError(Code.UNKNOWN_ENGINE, f"The {_noun(group)} '{name}' {cause}. {fix}")


def _entry_point(group: str, name: str) -> EntryPoint:
    for entry in entry_points(group=group):
        if entry.name.lower() == name.lower():
            return entry
    known = plugin_names(group)
    hint = did_you_mean(name, known) or f" Use one of: {', '.join(known)}."
    raise OpticsError(Code.UNKNOWN_ENGINE, f"Unknown {_noun(group)} '{name}'.{hint}")


def _distribution(entry: EntryPoint) -> str:
    return entry.dist.name if entry.dist else DISTRIBUTION


def _noun(group: str) -> str:
    return "model engine" if group == MODELS else group.removeprefix("optics.").removesuffix("s").replace("_", " ")
