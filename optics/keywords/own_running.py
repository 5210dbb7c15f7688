"""Calling a user's own function as a step, and what its outcome means for that step."""

import ast
import contextlib
import functools
import inspect
import io
import re
import textwrap
import traceback
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from typing import Any

from optics.errors import Code, Interrupted, OpticsError, Source
from optics.keywords.context import Context
from optics.keywords.own_parameters import OwnParameter
from optics.secrets import is_secret_name
from optics.words import shorten

SESSION_PARAMETER = "optics"
_MOST_PRINTED_LINES = 20


def as_step(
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
    returns_verdict = is_check and returns_a_value(inspect.unwrap(function))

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


def returns_a_value(function: Callable[..., Any]) -> bool:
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


def place_in(frames: Iterable[traceback.FrameSummary], function: Callable[..., Any], source: Source) -> Source:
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
        place = place_in(frames, function, source)
        if not isinstance(error, AssertionError):
            message = f"{name} broke at {place} ({type(error).__name__}: {error})."
            raise OpticsError(Code.INTERNAL, message) from error
        failure = OpticsError(Code.FAILED, str(error) or f"{name} failed at: {frames[-1].line}")
        failure.evidence.notes.append(f"Raised at {place}.")
        if not str(error):
            failure.evidence.notes += _values_on_line(error, frames[-1].line or "")
        raise failure from error
