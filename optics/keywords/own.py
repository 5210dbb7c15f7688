"""A user's own function as a keyword: its name, parameters and kind, read from its signature."""

import inspect
import traceback
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, get_type_hints

from optics.errors import Code, OpticsError, Source
from optics.keyword_mark import NAME_ATTRIBUTE
from optics.keywords.declaration import AREA_DEFAULTS, Effect, Group, Keyword, ModelUse, Trait
from optics.keywords.own_parameters import SUPPORTED, OwnParameter, UnsupportedType, own_parameter
from optics.keywords.own_running import SESSION_PARAMETER, as_step, place_in, returns_a_value
from optics.keywords.registry import keywords
from optics.keywords.soft import SOFT
from optics.words import slug

_RESERVED = ("soft", "store_as", SESSION_PARAMETER, *AREA_DEFAULTS)


@dataclass(frozen=True)
class OwnKeyword(Keyword):
    source: Source

    @property
    def description(self) -> str:
        return inspect.getdoc(self.function) or f"From {self.source}."

    @property
    def returns_a_value(self) -> bool:
        return returns_a_value(inspect.unwrap(self.function))

    def place_in(self, frames: Iterable[traceback.FrameSummary]) -> Source:
        """The line of its file that these frames had reached."""
        return place_in(frames, self.function, self.source)


def own_keyword_files() -> set[str]:
    return {known.source.file for known in keywords().values() if isinstance(known, OwnKeyword)}


def declare(function: Callable[..., Any], file: str) -> OwnKeyword:
    """Raises if the function cannot be a keyword. `file` is what messages call the function's file."""
    plain = inspect.unwrap(function)
    source = Source(file, plain.__code__.co_firstlineno)
    name: str = getattr(function, NAME_ATTRIBUTE)
    _refuse_unfit(plain, name, source)
    written = list(inspect.signature(function).parameters.values())
    takes_session = bool(written) and written[0].name == SESSION_PARAMETER
    parameters = list(_parameters(written[takes_session:], plain, name, source))
    is_check = any(slug(each).startswith("assert_") for each in (name, function.__name__))
    declared = tuple(parameter.declared for parameter in parameters)
    # None is an action, which re-authoring could replace, and so lose the checks inside it.
    group = Group.FLOW if takes_session else Group.DATA
    return OwnKeyword(
        as_step(function, parameters, name, source, takes_session=takes_session, is_check=is_check),
        name,
        Group.CHECK if is_check else group,
        Effect.RUN_MODULES if takes_session else Effect.CALL_API,
        (*declared, SOFT) if is_check else declared,
        {},
        heals=False,
        model_use=ModelUse.NEVER,
        traits=Trait.NONE,
        source=source,
    )


def _refuse_unfit(function: Callable[..., Any], name: str, source: Source) -> None:
    if not slug(name).isidentifier():
        message = f"the keyword's name '{name}' may hold only letters, digits and spaces, and must start with a letter."
        raise OpticsError(Code.BAD_PARAMETER, message, source)
    if "." in function.__qualname__.rpartition("<locals>.")[2]:
        raise OpticsError(Code.BAD_PARAMETER, f"{name} is a method. Make it a function of the file.", source)
    tests = (inspect.iscoroutinefunction, inspect.isgeneratorfunction, inspect.isasyncgenfunction)
    if any(test(function) for test in tests):
        message = f"{name} is async or yields, so calling it would run none of its code. Make it a plain function."
        raise OpticsError(Code.BAD_PARAMETER, message, source)


def _parameters(
    written: list[inspect.Parameter], function: Callable[..., Any], name: str, source: Source
) -> Iterator[OwnParameter]:
    repeats = any(each.kind is each.VAR_POSITIONAL for each in written)
    for each in written:
        fault = ""
        if each.name in _RESERVED:
            fault = "has a name that Optics uses. Rename it"
        elif each.kind in (each.VAR_KEYWORD, each.POSITIONAL_ONLY):
            fault = "cannot be given by a step. Make it a plain parameter"
        elif repeats and each.kind is each.POSITIONAL_OR_KEYWORD and each.default is not each.empty:
            fault = "has a default, but comes before the * parameter. Put it after"
        else:
            try:
                yield own_parameter(each, _annotation_of(each, function))
            except (UnsupportedType, NameError, TypeError):
                fault = f"has a type that no cell can be read as. Use {SUPPORTED}"
        if fault:
            raise OpticsError(Code.BAD_PARAMETER, f"the parameter '{each.name}' of {name} {fault}.", source)


def _annotation_of(parameter: inspect.Parameter, function: Callable[..., Any]) -> Any:
    """Each is resolved by itself, since that of `optics` may be imported only for a type checker."""
    if parameter.annotation is parameter.empty:
        return parameter.empty
    holder = type("Holder", (), {"__annotations__": {"value": parameter.annotation}})
    return get_type_hints(holder, function.__globals__)["value"]
