"""The `@keyword` decorator, and every keyword that it has registered."""

import importlib
import inspect
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

from optics.errors import Code, OpticsError
from optics.keywords.declaration import (
    AREA_DEFAULTS,
    ELEMENT_EFFECTS,
    Effect,
    Group,
    Keyword,
    ModelUse,
    Parameter,
    Trait,
)
from optics.keywords.parameters import ADDRESS, FILE, FLAG, PERCENT, TEXT, choice
from optics.keywords.soft import SOFT
from optics.locate.query import Area, Interaction
from optics.variables import as_text
from optics.words import did_you_mean, slug

F = TypeVar("F", bound=Callable[..., Any])

_registered: dict[str, Keyword] = {}
_in_use: Mapping[str, Keyword] | None = None


def keyword(
    group: Group,
    effect: Effect,
    *,
    name: str = "",
    heals: bool = False,
    model: ModelUse = ModelUse.NEVER,
    traits: Trait = Trait.NONE,
    aliases: Mapping[str, str] | None = None,
) -> Callable[[F], F]:
    """Register a function whose first parameter is the Context. Its annotations say how each cell is read."""

    def register(function: F) -> F:
        title = name or function.__name__.replace("_", " ").title()
        parameters = _parameters_of(function)
        # An API call has checks of its own.
        if group is Group.CHECK or effect is Effect.CALL_API:
            parameters += (SOFT,)
        declared = Keyword(function, title, group, effect, parameters, aliases or {}, heals, model, traits)
        _refuse_unsafe(declared)
        _registered[declared.slug] = declared
        return function

    return register


def _refuse_unsafe(declared: Keyword) -> None:
    if declared.heals and declared.group is not Group.ACTION:
        raise TypeError(f"{declared.name}: only actions may heal")
    is_guarded = declared.heals or declared.model_use is not ModelUse.NEVER
    only_looks_for = any(element.interaction is Interaction.INSPECT for element in declared.elements)
    if is_guarded and only_looks_for and declared.effect in ELEMENT_EFFECTS:
        raise TypeError(f"{declared.name}: say what it does with each element, as ElementToPress or TextField does")
    # While healing, a model has no user-written objective to take a file or an address from, so the page could dictate
    # it.
    if declared.model_use is ModelUse.HEALING and (declared.takes(FILE) or declared.takes(ADDRESS)):
        raise TypeError(f"{declared.name}: a model may not name a file or an address while it heals")


def _parameters_of(function: Callable[..., Any]) -> tuple[Parameter, ...]:
    _context, *declared = inspect.signature(function).parameters.values()
    parameters: list[Parameter] = []
    for each in declared:
        if each.annotation is Area:
            parameters += [Parameter(name, PERCENT, default) for name, default in AREA_DEFAULTS.items()]
        else:
            parameters.append(replace(_parameter(each), is_keyword_only=each.kind is each.KEYWORD_ONLY))
    return tuple(parameters)


def _parameter(declared: inspect.Parameter) -> Parameter:
    name, annotation = declared.name, declared.annotation
    default = None if declared.default is declared.empty else as_text(declared.default)
    repeats = declared.kind is declared.VAR_POSITIONAL
    if get_origin(annotation) is Annotated:
        # An element's annotation also has its interaction.
        _, cell_type, *interaction = get_args(annotation)
        return Parameter(name, cell_type, default, repeats, *interaction)
    if get_origin(annotation) is Literal:
        return Parameter(name, choice(*get_args(annotation)), default, repeats)
    if annotation is bool:
        return Parameter(name, FLAG, default, repeats)
    return Parameter(name, TEXT, default, repeats)


def keywords() -> Mapping[str, Keyword]:
    """Every keyword by its slug, with those of the project that is in use."""
    return _in_use or built_in_keywords()


def use_keywords(known: Mapping[str, Keyword]) -> None:
    global _in_use
    _in_use = known


@cache
def built_in_keywords() -> Mapping[str, Keyword]:
    """This imports each module of the package, so a new module needs no listing."""
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        importlib.import_module(f"optics.keywords.{module.name}")
    return dict(sorted(_registered.items()))


def find_keyword(name: str) -> Keyword:
    if found := keywords().get(slug(name)):
        return found
    fix = did_you_mean(name, (known.name for known in keywords().values())) or " 'optics list' shows them all."
    raise OpticsError(Code.UNKNOWN_KEYWORD, f"unknown keyword '{name}'.{fix}")


def keyword_of(function: Callable[..., Any]) -> Keyword:
    """The keyword that this function implements. It lets code build a step without spelling the keyword's name."""
    return next(known for known in keywords().values() if known.function is function)
