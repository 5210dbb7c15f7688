"""Execute Script, with values from the run kept as data inside the script."""

import json
import re
from typing import Annotated, Any

from optics.errors import Code, OpticsError
from optics.keywords.context import Context
from optics.keywords.declaration import Effect, Group
from optics.keywords.parameters import SCRIPT
from optics.keywords.registry import keyword
from optics.secrets import MARK
from optics.variables import PLACEHOLDER, Variables, whole_name

_STRING = re.compile(r"""('(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|`(?:\\.|[^`\\])*`)""")
_PLAIN_VALUE = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?|true|false|null")


@keyword(Group.ACTION, Effect.ANYTHING)
def execute_script(context: Context, script_or_json: Annotated[str, SCRIPT], event_name: str = "") -> Any:
    """Run JavaScript and return its result: an expression, a body with `return`, or JSON `{script, args}`.

    A value that the run stored goes into the script as text or a number, never as code. Write a JavaScript
    template's own `${x}` as `$${x}`.
    """
    variables = context.variables
    written = script_or_json
    if name := whole_name(written):
        written = variables.templates(name)[0]
    elif written.startswith(MARK):
        written = variables.secrets.unmark(written)
    script, arguments = _script_and_arguments(written)
    return context.driver.run_script(_fill_script(script, variables), _fill_arguments(arguments, variables))


def _script_and_arguments(written: str) -> tuple[str, list[Any]]:
    if not re.match(r'\s*\{\s*"(script|args)"', written):
        return written, []
    try:
        call = json.loads(written, strict=False)
    except ValueError as error:
        raise OpticsError(Code.BAD_PARAMETER, f"script_or_json: this is not valid JSON: {error}.") from error
    if not isinstance(call.get("script"), str):
        raise OpticsError(Code.BAD_PARAMETER, 'script_or_json: the JSON needs a "script" that is text.')
    arguments = call.get("args", [])
    if not isinstance(arguments, list):
        arguments = [arguments]
    return call["script"], arguments


def _fill_script(script: str, variables: Variables) -> str:
    def in_code(found: re.Match[str]) -> str:
        value = variables.fill(found[0])
        is_escaped = bool(found[1])  # `$${x}` is JavaScript's own `${x}`.
        if is_escaped or variables.is_fixed(found[0]) or _PLAIN_VALUE.fullmatch(value):
            return value
        return json.dumps(value)

    # The split gives the code at the even places, and the string literals at the odd ones.
    pieces = _STRING.split(script)
    pieces[::2] = (PLACEHOLDER.sub(in_code, code) for code in pieces[::2])
    pieces[1::2] = (variables.fill(string, _escape_in_string) for string in pieces[1::2])
    return "".join(pieces)


def _escape_in_string(value: str) -> str:
    return re.sub(r"['\"`\\$\n\r]", lambda found: f"\\u{ord(found[0]):04x}", value)


def _fill_arguments(value: Any, variables: Variables) -> Any:
    if isinstance(value, list):
        return [_fill_arguments(item, variables) for item in value]
    if isinstance(value, dict):
        return {key: _fill_arguments(item, variables) for key, item in value.items()}
    if isinstance(value, str):
        return next(iter(variables.expand(value)), "")
    return value
