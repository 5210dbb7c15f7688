"""A user's own function as a keyword: what it declares, and what its outcome means for the step."""

import ast
import contextlib
import functools
import inspect
import io
import re
import textwrap
import traceback
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, get_type_hints

from optics.errors import Code, Interrupted, OpticsError, Source
from optics.keyword_mark import NAME_ATTRIBUTE
from optics.keywords.context import Context
from optics.keywords.declaration import AREA_DEFAULTS, Effect, Group, Keyword, ModelUse, Trait
from optics.keywords.own_parameters import SUPPORTED, OwnParameter, UnsupportedType, own_parameter
from optics.keywords.registry import keywords
from optics.keywords.soft import SOFT
from optics.secrets import is_secret_name
from optics.words import shorten, slug

SESSION_PARAMETER = "optics"
_RESERVED = ("soft", "store_as", SESSION_PARAMETER, *AREA_DEFAULTS)
_MOST_PRINTED_LINES = 20


@dataclass(frozen=True)
class OwnKeyword(Keyword):
    source: Source

    @property
    def description(self) -> str:
        return inspect.getdoc(self.function) or f"From {self.source}."

    @property
    def returns_a_value(self) -> bool:
        return _returns_a_value(inspect.unwrap(self.function))

    def place_in(self, frames: Iterable[traceback.FrameSummary]) -> Source:
        """The line of its file that these frames had reached."""
        return _place_in(frames, self.function, self.source)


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
        _as_step(function, parameters, name, source, takes_session=takes_session, is_check=is_check),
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


def _as_step(
    function: Callable[..., Any],
    parameters: list[OwnParameter],
    name: str,
    source: Source,
    *,
    takes_session: bool,
    is_check: bool,
) -> Callable[..., Any]:
    finishers = {parameter.declared.name: parameter.finish for parameter in parameters}
    last_in_place = next((at for at, each in enumerate(parameters) if each.declared.repeats), 0)

    returns_verdict = _returns_a_value(inspect.unwrap(function))

    @functools.wraps(function)
    def run(context: Context, /, *in_order: Any, **named: Any) -> Any:
        arguments = [parameters[min(at, last_in_place)].finish(value, context) for at, value in enumerate(in_order)]
        by_name = {key: finishers[key](value, context) for key, value in named.items()}
        with context.inner_steps() as session, _printing_as_notes(context), _as_failure(function, name, source):
            result = function(session, *arguments, **by_name) if takes_session else function(*arguments, **by_name)
            if inspect.isawaitable(result) or inspect.isgenerator(result):
                raise TypeError("it returned work that it has not done")
        if is_check and not _is_yes(result, returns_verdict):
            raise OpticsError(Code.FAILED, f"{name} returned {shorten(repr(result))}.")
        return result

    return run


def _returns_a_value(function: Callable[..., Any]) -> bool:
    """Whether it has a `return` with a value, as in `return re.search(...)`, whose None then means no."""
    with contextlib.suppress(OSError, SyntaxError):
        definition = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
        nodes = list(ast.iter_child_nodes(definition))
        for node in nodes:  # The list grows as it is read.
            if isinstance(node, ast.Return) and node.value and not _is_none_or_a_step(node.value):
                return True
            if not isinstance(node, ast.FunctionDef):
                nodes += ast.iter_child_nodes(node)
    return False


def _is_none_or_a_step(value: ast.expr) -> bool:
    return ast.unparse(value) == "None" or ast.unparse(value).startswith(f"{SESSION_PARAMETER}.assert_")


def _is_yes(result: Any, returns_verdict: bool) -> bool:
    if result is None:
        return not returns_verdict
    # As in `return False, "why"`.
    starts_with_no = isinstance(result, tuple) and result[:1] == (False,)
    return bool(result) and not starts_with_no


@contextlib.contextmanager
def _printing_as_notes(context: Context) -> Iterator[None]:
    """What the function prints goes into the step's record, where secrets are masked."""
    printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            yield
    finally:
        for line in printed.getvalue().splitlines()[-_MOST_PRINTED_LINES:]:
            context.note(line)


def _place_in(frames: Iterable[traceback.FrameSummary], function: Callable[..., Any], source: Source) -> Source:
    file = inspect.unwrap(function).__code__.co_filename
    lines = [frame.lineno for frame in frames if frame.filename == file]
    return Source(source.file, lines[-1] or 0) if lines else source


def _values_on_line(error: BaseException, line: str) -> Iterator[str]:
    """The numbers that a bare `assert` names. A text could be a secret of which Optics was never told."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    for name in dict.fromkeys(re.findall(r"\w+", line)):
        value = frame.f_locals.get(name)
        if isinstance(value, int | float | Decimal) and not is_secret_name(name):
            yield f"{name} is {value}."


@contextlib.contextmanager
def _as_failure(function: Callable[..., Any], name: str, source: Source) -> Iterator[None]:
    try:
        yield
    except (OpticsError, Interrupted, KeyboardInterrupt):
        raise
    # The outer edge of the user's code. Even `sys.exit(0)` must fail the step, and not end the run as a pass.
    except BaseException as error:
        frames = traceback.extract_tb(error.__traceback__)
        place = _place_in(frames, function, source)
        if not isinstance(error, AssertionError):
            message = f"{name} broke at {place} ({type(error).__name__}: {error})."
            raise OpticsError(Code.INTERNAL, message) from error
        failure = OpticsError(Code.FAILED, str(error) or f"{name} failed at: {frames[-1].line}")
        failure.evidence.notes.append(f"Raised at {place}.")
        if not str(error):
            failure.evidence.notes += _values_on_line(error, frames[-1].line or "")
        raise failure from error
