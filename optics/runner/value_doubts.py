"""Which variables may hold a password that no step has typed yet, and so has not been registered as a secret."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

from optics.keywords.call import Call
from optics.keywords.typed_text import TypedVariables
from optics.runner.plain_fields import PlainFields, is_named_as_secret
from optics.secrets.names import is_credential_name, is_switch
from optics.variables import Variables

MOST_TEXTS = 5  # Of a variable's fallbacks or rows, only the first are looked at and shown.


@dataclass(frozen=True)
class Doubt:
    """Why a value is not shown. With neither field set, nothing speaks against it."""

    is_secret: bool = False
    unproven: frozenset[str] = frozenset()  # It may be shown once all of these have gone into plain fields.

    @staticmethod
    def of_all(doubts: "Iterable[Doubt]") -> "Doubt":
        listed = list(doubts)
        unproven = frozenset(text for doubt in listed for text in doubt.unproven)
        return Doubt(any(doubt.is_secret for doubt in listed), unproven)


class _TypedInto(Enum):
    NO_PASSWORD = auto()  # No step types it, or only into fields that are remembered as plain.
    UNKNOWN_FIELD = auto()
    PASSWORD = auto()


class ValueDoubts:
    def __init__(self, variables: Variables, typed_variables: TypedVariables, plain_fields: PlainFields) -> None:
        self._variables = variables
        self._typed_variables = typed_variables
        self._plain_fields = plain_fields
        self._loops: dict[str, Call] = {}  # The running loops, by the variables that they set.
        self._inherited: dict[
            str, Doubt
        ] = {}  # For a variable that a step has set, the doubt about what it was made of.
        self._typed_into: dict[tuple[str, str], _TypedInto] = {}  # By a loop's module, if any, and the variable.

    def about(self, name: str, *, is_being_typed: bool = False) -> Doubt:
        """The doubt about a variable, and about every other that its value is made of."""
        parts = self._variables.used_by(f"${{{name}}}")
        return Doubt.of_all(self._about_one(part, is_being_typed) for part in parts)

    def inherit(self, name: str, doubt: Doubt) -> None:
        self._inherited[name] = doubt

    def begin_loop(self, call: Call) -> None:
        self._loops |= dict.fromkeys(call.assignments(), call)

    def end_loop(self, call: Call) -> None:
        for name in call.assignments():
            self._loops.pop(name, None)

    def _about_one(self, name: str, is_being_typed: bool) -> Doubt:
        texts = self._variables.values(name, data=False)[:MOST_TEXTS]
        typed_into = self._where_typed(name)
        has_secret_name = is_credential_name(name) and not all(map(is_switch, texts))
        if has_secret_name or typed_into is _TypedInto.PASSWORD or not self._variables.secrets.values.isdisjoint(texts):
            return Doubt(is_secret=True)
        is_unproven = is_being_typed or typed_into is _TypedInto.UNKNOWN_FIELD
        own = Doubt(unproven=frozenset(filter(None, texts))) if is_unproven else Doubt()
        return Doubt.of_all([own, self._inherited.get(name, Doubt())])

    def _where_typed(self, name: str) -> _TypedInto:
        """A loop's variable is followed through the loop's modules, and any other through the whole project."""
        loop = self._loops.get(name)
        key = (loop.arguments[0].cell if loop else "", name)
        if key not in self._typed_into:
            typed = self._typed_variables
            entries = typed.entries(name, loop) if loop else typed.entries_in(None, name)
            if any(map(is_named_as_secret, entries)):
                self._typed_into[key] = _TypedInto.PASSWORD
            elif all(map(self._plain_fields.takes, entries)):
                self._typed_into[key] = _TypedInto.NO_PASSWORD
            else:
                self._typed_into[key] = _TypedInto.UNKNOWN_FIELD
        return self._typed_into[key]
