"""A user's script as a JavaScript function. It is wrapped and not passed to `eval`, which pages may forbid."""

import json
from collections.abc import Sequence
from typing import Any


def expression_probe(script: str) -> str:
    """Return JavaScript that compiles only if the script is a single expression. It does not run the script."""
    return f"typeof async function () {{ return ({_trimmed(script)}\n); }}"


def script_call(script: str, arguments: Sequence[Any], *, is_expression: bool) -> str:
    """An expression whose promise gives the script's result. A script that is itself a function is called."""
    body = f"{script}\n"
    if is_expression:
        body = f"return ({_trimmed(script)}\n);"
    return f"""(async (args) => {{
        const result = await (async function () {{ {body} }}).apply(window, args);
        if (typeof result !== 'function') return result;
        return result.length === 1 && args.length > 1 ? result(args) : result(...args);
    }})({json.dumps(list(arguments))})"""


def _trimmed(script: str) -> str:
    return script.strip().rstrip(";")
