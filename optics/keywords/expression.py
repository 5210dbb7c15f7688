"""The expressions of Evaluate, Condition, Read Data and Invoke API.

Every value is lifted out before the rest is parsed, so nothing that a page or a file holds is ever read as code.
"""

import ast
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

from optics.errors import OpticsError
from optics.keywords.data_rows import refuse_rows
from optics.keywords.operators import FUNCTIONS, OPERATORS, bare, quoted, refusal, whole
from optics.secrets import MARK
from optics.variables import Variables
from optics.words import did_you_mean

LONGEST_EXPRESSION = 2000
SUBJECT = "$"

_TOKEN = re.compile(
    r"""(?P<quoted>'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|‘[^’]*’|“[^”]*”)
      | (?P<variable>\$\{[^{}]+\})
      | (?P<number>[0-9]+(?:\.[0-9]+)?|(?<![\w)\]}])\.[0-9]+)
      | (?P<function>[^\W\d]\w*(?=\s*\())
      | (?P<name>`[^`]+`|\$|[^\W\d]\w*)
      | (?P<sign>&&?|\|\|?|!(?!=)|\s|\#)""",
    re.VERBOSE | re.DOTALL,
)
_WORDS = frozenset({"and", "or", "not", "in", "is", "if", "else"})
_SIGNS = {"&": " and ", "|": " or ", "!": " not ", "#": "?"}
_CONSTANTS = {"true": True, "false": False, "none": None, "null": None}
_SYNTAX = (ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.And, ast.Or, ast.Compare, ast.IfExp, ast.Call, ast.Name, ast.Load)
_ALLOWED = frozenset({*_SYNTAX, ast.List, ast.Tuple, ast.Subscript, ast.Slice, *OPERATORS})
_UNREADABLE = "this is not an expression. Write one such as ${count} + 1 or ${tier} == 'gold', with text in quotes."


@dataclass(frozen=True)
class Expression:
    tree: ast.expr
    operands: Mapping[str, tuple[str, str]]  # The kind and text of each lifted value, by its name in the tree.

    @property
    def names(self) -> list[str]:
        """The words with no quotes: columns in a query, and `$` in an assertion."""
        return [text for kind, text in self.operands.values() if kind == "name"]

    def spells_out(self, text: str) -> bool:
        return any(kind == "quoted" and written[1:-1] == text for kind, written in self.operands.values())

    def refuse_names(self, allowed: str = "") -> None:
        if name := next((name for name in self.names if name != allowed), None):
            hint = "Write a variable as ${name}." if name == SUBJECT else "Put text in quotes; a variable is ${name}."
            raise refusal(f"the expression holds a word that means nothing here. {hint}")

    def bound(self, variables: Variables) -> Callable[[Mapping[str, Any]], Any]:
        """A function from the values of `names` to the result."""
        from simpleeval import SimpleEval  # type: ignore[import-untyped]

        values = {key: _operand(kind, text, variables) for key, (kind, text) in self.operands.items()}
        named = {key: text for key, (kind, text) in self.operands.items() if kind == "name"}
        evaluator = SimpleEval(OPERATORS, FUNCTIONS, values)

        def value_of(node: ast.expr) -> Any:
            return evaluator.eval("", previously_parsed=node)

        evaluator.nodes[ast.List] = evaluator.nodes[ast.Tuple] = lambda node: [value_of(item) for item in node.elts]
        evaluator.nodes[ast.Subscript] = lambda node: _part(value_of(node.value), node.slice, value_of)

        def evaluate(names: Mapping[str, Any]) -> Any:
            values.update({key: names[name] for key, name in named.items()})
            try:
                return value_of(self.tree)
            except (ArithmeticError, LookupError, TypeError, ValueError, RecursionError) as error:
                raise _cannot_evaluate(error) from None

        return evaluate


@lru_cache(maxsize=1024)
def parse_expression(written: str) -> Expression:
    if len(written) > LONGEST_EXPRESSION:
        raise refusal(f"the expression is longer than the limit of {LONGEST_EXPRESSION:,} characters. Split it.")
    operands: dict[str, tuple[str, str]] = {}

    def lift(token: re.Match[str]) -> str:
        kind, text = str(token.lastgroup), token[0]
        if kind == "sign":
            return _SIGNS.get(text[0], " ")
        if text.lower() in _WORDS or kind == "function":
            return text.lower()
        kind = "constant" if text.lower() in _CONSTANTS else kind
        operands[key := f"_{len(operands)}"] = (kind, text.strip("`"))
        return f" {key} "

    code = _TOKEN.sub(lift, written).strip()
    try:
        tree = _MethodsAsFunctions().visit(ast.parse(code, mode="eval").body)
    except (RecursionError, MemoryError):
        raise refusal("the expression is nested too deeply. Split it.") from None
    except (SyntaxError, ValueError):
        assigns = re.search(r"(?<![=!<>])=(?!=)", code)
        raise refusal("a single = compares nothing. Write ==." if assigns else _UNREADABLE) from None
    _check_syntax(tree)
    return Expression(tree, operands)


class _MethodsAsFunctions(ast.NodeTransformer):
    """`a.lower()` becomes `lower(a)`, so that no attribute of a Python object is ever read."""

    def visit_Call(self, node: ast.Call) -> ast.Call:
        self.generic_visit(node)
        if isinstance(node.func, ast.Attribute):
            return ast.Call(ast.Name(node.func.attr, ast.Load()), [node.func.value, *node.args], node.keywords)
        return node


def _check_syntax(tree: ast.expr) -> None:
    # As a tuple it would always be true.
    if isinstance(tree, ast.Tuple):
        raise refusal("a comma splits the expression in two. Join its parts with `and`, and write 1000 for 1,000.")
    for node in ast.walk(tree):
        if type(node) not in _ALLOWED:
            raise refusal(_UNREADABLE)
        if isinstance(node, ast.Call) and (name := getattr(node.func, "id", "")) not in FUNCTIONS:
            fix = did_you_mean(name, FUNCTIONS) or f" Use one of {', '.join(FUNCTIONS)}."
            raise refusal(f"the expression calls an unknown function.{fix}")


def _operand(kind: str, text: str, variables: Variables) -> Any:
    if kind == "quoted":
        written = re.sub(r"""\\(['"\\])""", r"\1", text[1:-1])
        return quoted(_value(written, variables))
    if kind == "variable":
        return bare(_value(text, variables))
    return Fraction(text) if kind == "number" else _CONSTANTS.get(text.lower())


def _value(cell: str, variables: Variables) -> str:
    refuse_rows(cell, variables)
    if cell == MARK:
        return cell
    return next(iter(variables.expand(cell)), "")


def _part(value: Any, index: ast.expr, value_of: Callable[[ast.expr], Any]) -> Any:
    if isinstance(index, ast.Slice):
        bounds = (index.lower, index.upper, index.step)
        part = value[slice(*(whole(value_of(bound)) if bound else None for bound in bounds))]
    else:
        part = value[value_of(index) if isinstance(value, dict) else whole(value_of(index))]
    return bare(part, value) if isinstance(value, str) else part


def _cannot_evaluate(error: Exception) -> OpticsError:
    causes = {
        ZeroDivisionError: "divides by zero",
        LookupError: "asks for a part that the value does not have",
        RecursionError: "is nested too deeply",
    }
    cause = next((text for kind, text in causes.items() if isinstance(error, kind)), None)
    return refusal(f"the expression {cause or 'gives a function or an operator values that it cannot take'}.")
