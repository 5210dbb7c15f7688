"""Every keyword, with what its signature and docstring say about it."""

import importlib
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

from optics.errors import Code, OpticsError
from optics.keywords.parameters import FLAG, PERCENT, TEXT, CellType, choice
from optics.locate.query import Area
from optics.variables import as_text
from optics.words import did_you_mean, slug

F = TypeVar("F", bound=Callable[..., Any])

_MODULES = (
    "presses",
    "typing",
    "dropdowns",
    "gestures",
    "checks",
    "equality",
    "app",
    "captures",
    "scripts",
    "flow",
    "evaluation",
    "data_files",
    "http_calls",
)
# One `area: Area` in a signature stands for these four.
AREA_DEFAULTS = {"aoi_x": "0", "aoi_y": "0", "aoi_width": "100", "aoi_height": "100"}


class Group(StrEnum):
    ACTION = "action"
    CHECK = "check"
    APP = "app"
    FLOW = "flow"
    DATA = "data"


@dataclass(frozen=True)
class Parameter:
    name: str
    type: CellType
    default: str | None = None  # As a user would write it. None when it is required.
    repeats: bool = False  # Takes all the remaining cells.

    def __str__(self) -> str:
        if self.repeats:
            return f"{self.name}..."
        return self.name if self.default is None else f"{self.name}={self.default}"


@dataclass(frozen=True)
class Keyword:
    function: Callable[..., Any]
    name: str
    group: Group
    parameters: tuple[Parameter, ...]
    aliases: Mapping[str, str]  # Other names of parameters.
    heals: bool

    @property
    def slug(self) -> str:
        return slug(self.name)

    @property
    def description(self) -> str:
        return inspect.getdoc(self.function) or ""

    @property
    def summary(self) -> str:
        return self.description.partition("\n")[0]


_registered: dict[str, Keyword] = {}


def keyword(
    group: Group, *, name: str = "", heals: bool = False, aliases: Mapping[str, str] | None = None
) -> Callable[[F], F]:
    """Register a function whose first parameter is the Context."""
    if heals and group is not Group.ACTION:
        raise TypeError("only actions may heal")

    def register(function: F) -> F:
        declared = list(inspect.signature(function).parameters.values())[1:]
        parameters = tuple(parameter for one in declared for parameter in _parameters(one))
        title = name or function.__name__.replace("_", " ").title()
        _registered[slug(title)] = Keyword(function, title, group, parameters, aliases or {}, heals)
        return function

    return register


def _parameters(declared: inspect.Parameter) -> list[Parameter]:
    if declared.annotation is Area:
        return [Parameter(name, PERCENT, default) for name, default in AREA_DEFAULTS.items()]
    default = None if declared.default is declared.empty else as_text(declared.default)
    repeats = declared.kind is declared.VAR_POSITIONAL
    return [Parameter(declared.name, _cell_type(declared.annotation), default, repeats)]


def _cell_type(annotation: Any) -> CellType:
    if get_origin(annotation) is Annotated:
        declared: CellType = get_args(annotation)[1]
        return declared
    if get_origin(annotation) is Literal:
        return choice(*get_args(annotation))
    return FLAG if annotation is bool else TEXT


@cache
def keywords() -> Mapping[str, Keyword]:
    """By slug."""
    for module in _MODULES:
        importlib.import_module(f"optics.keywords.{module}")
    return dict(sorted(_registered.items()))


def find_keyword(name: str) -> Keyword:
    if found := keywords().get(slug(name)):
        return found
    fix = did_you_mean(name, (known.name for known in keywords().values())) or " 'optics list' shows them all."
    raise OpticsError(Code.UNKNOWN_KEYWORD, f"unknown keyword '{name}'.{fix}")
