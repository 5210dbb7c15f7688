"""Parsing and evaluating the expressions of Evaluate, Condition, Read Data and Invoke API.

Every value is replaced by a placeholder before the rest is parsed, so nothing that a page or a file holds is ever read
as code.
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
from optics.keywords.operators import FUNCTIONS, OPERATORS, bare, from_json, quoted, refusal, text_of, whole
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
    operands: Mapping[str, tuple[str, str]]  # The kind and text of each value, by its placeholder in the tree.

    @property
    def names(self) -> list[str]:
        """The words with no quotes: columns in a query, and `$` in an assertion."""
        return [text for kind, text in self.operands.values() if kind == "name"]

    def spells_out(self, text: str) -> bool:
        """Whether the expression itself holds exactly this text in quotes."""
        return any(kind == "quoted" and written[1:-1] == text for kind, written in self.operands.values())

    def first_equality(self, variables: Variables) -> tuple[str, str] | None:
        """The name and the value, if the expression is false whenever `name == value` is and starts with that test."""
        test = self.tree
        while isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
            test = test.values[0]
        if not isinstance(test, ast.Compare) or not isinstance(test.ops[0], ast.Eq):
            return None
        sides = [self.operands.get(getattr(side, "id", ""), ("", "")) for side in (test.left, test.comparators[0])]
        for (kind, name), (other_kind, text) in (sides, sides[::-1]):
            if kind == "name" and other_kind in ("quoted", "variable", "number"):
                return name, text_of(_operand(other_kind, text, variables))
        return None

    def refuse_names(self, allowed: str = "") -> None:
        """Raise for a word with no quotes, other than the allowed one."""
        name = next((name for name in self.names if name != allowed), None)
        if not name:
            return
        if name == SUBJECT:
            hint = "Write a variable as ${name}."
        else:
            hint = "Put text in quotes; a variable is ${name}."
        raise refusal(f"the expression holds a word that means nothing here. {hint}")

    def bound(self, variables: Variables) -> Callable[[Mapping[str, Any]], Any]:
        """Fill in the variables, and return a function from the values of `names` to the result."""
        from simpleeval import SimpleEval  # type: ignore[import-untyped]

        values = {key: _operand(kind, text, variables) for key, (kind, text) in self.operands.items()}
        named = {key: text for key, (kind, text) in self.operands.items() if kind == "name"}
        evaluator = SimpleEval(OPERATORS, FUNCTIONS, values)

        def value_of(node: ast.expr) -> Any:
            return evaluator.eval("", previously_parsed=node)

        def items_of(node: ast.List | ast.Tuple) -> list[Any]:
            return [value_of(item) for item in node.elts]

        evaluator.nodes[ast.List] = items_of
        evaluator.nodes[ast.Tuple] = items_of
        evaluator.nodes[ast.Subscript] = lambda node: _subscript(value_of(node.value), node.slice, value_of)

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

    def to_code(token: re.Match[str]) -> str:
        """The token as Python code. A value goes into `operands`, and leaves its placeholder."""
        kind = str(token.lastgroup)
        text = token[0]
        if kind == "sign":
            return _SIGNS.get(text[0], " ")
        if text.lower() in _WORDS or kind == "function":
            return text.lower()
        if text.lower() in _CONSTANTS:
            kind = "constant"
        placeholder = f"_{len(operands)}"
        operands[placeholder] = (kind, text.strip("`"))
        return f" {placeholder} "

    code = _TOKEN.sub(to_code, written).strip()
    try:
        tree = _MethodsAsFunctions().visit(ast.parse(code, mode="eval").body)
    except (RecursionError, MemoryError):
        raise refusal("the expression is nested too deeply. Split it.") from None
    except (SyntaxError, ValueError):
        if re.search(r"(?<![=!<>])=(?!=)", code):
            raise refusal("a single = compares nothing. Write ==.") from None
        raise refusal(_UNREADABLE) from None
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
    # An expression with a stray comma, such as `${a} == 1,000`, parses as a tuple, which is always true.
    if isinstance(tree, ast.Tuple):
        raise refusal("a comma splits the expression in two. Join its parts with `and`, and write 1000 for 1,000.")
    for node in ast.walk(tree):
        if type(node) not in _ALLOWED:
            raise refusal(_UNREADABLE)
        if not isinstance(node, ast.Call):
            continue
        name = getattr(node.func, "id", "")
        if name not in FUNCTIONS:
            fix = did_you_mean(name, FUNCTIONS) or f" Use one of {', '.join(FUNCTIONS)}."
            raise refusal(f"the expression calls an unknown function.{fix}")


def _operand(kind: str, text: str, variables: Variables) -> Any:
    if kind == "quoted":
        written = re.sub(r"""\\(['"\\])""", r"\1", text[1:-1])
        return quoted(_single_value(written, variables))
    if kind == "variable":
        return bare(_single_value(text, variables))
    if kind == "number":
        return Fraction(text)
    return _CONSTANTS.get(text.lower())


def _single_value(cell: str, variables: Variables) -> str:
    refuse_rows(cell, variables)
    if cell == MARK:
        return cell
    return next(iter(variables.expand(cell)), "")


def _subscript(value: Any, index: ast.expr, value_of: Callable[[ast.expr], Any]) -> Any:
    """The result of `value[index]`, where the index is a slice, a key or a position."""
    if isinstance(index, ast.Slice):
        bounds = [whole(value_of(bound)) if bound else None for bound in (index.lower, index.upper, index.step)]
        part = value[slice(*bounds)]
    elif isinstance(value, dict):
        part = value[value_of(index)]
    else:
        part = value[whole(value_of(index))]
    if isinstance(value, str):
        return bare(part, value)
    return from_json(part)


def _cannot_evaluate(error: Exception) -> OpticsError:
    if isinstance(error, ZeroDivisionError):
        return refusal("the expression divides by zero.")
    if isinstance(error, LookupError):
        return refusal("the expression asks for a part that the value does not have.")
    if isinstance(error, RecursionError):
        return refusal("the expression is nested too deeply.")
    return refusal("the expression gives a function or an operator values that it cannot take.")
