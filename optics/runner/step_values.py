"""Recording with a step the values of its variables, and the address that it opened.

A text is kept whole or not at all, since masking cannot know a secret by a part of it.
"""

import contextlib
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from optics.errors import OpticsError
from optics.keywords.call import Argument, Call
from optics.keywords.masking import has_secret_values
from optics.keywords.parameters import ADDRESS, ALTERNATIVES, TYPED, VARIABLE
from optics.results import StepResult, UsedValue
from optics.runner.value_doubts import MOST_TEXTS, Doubt, ValueDoubts
from optics.secrets import MASK, SHORTEST_MASKED_INSIDE
from optics.secrets.names import is_credential_name
from optics.variables import EMPTY, Variables, names_in

_LONGEST_TEXT = 300
_LONGEST_ADDRESS = 2000


@dataclass(frozen=True)
class _Withheld:
    """Texts that show as the mask until they, or all that they were made of, have gone into plain fields."""

    texts: frozenset[str]
    unproven: frozenset[str]
    show: Callable[[], None]


class StepValues:
    def __init__(self, variables: Variables, doubts: ValueDoubts) -> None:
        self._variables = variables
        self._doubts = doubts
        self._in_the_open: set[str] = set()  # The values that have gone into plain fields.
        self._withheld: defaultdict[str, list[_Withheld]] = defaultdict(list)  # By each text that they wait for.

    def begin_step(self, call: Call, record: StepResult) -> None:
        """Call this before the step runs, since it may change its own variables."""
        doubts = {argument: self._record_argument(argument, call, record) for argument in _read_arguments(call)}
        for name, argument in call.assignments().items():
            self._doubts.inherit(name, doubts.get(argument, Doubt()))
        if call.store_as:
            self._doubts.inherit(call.store_as, Doubt.of_all(doubts.values()))
        if call.is_loop:
            self._doubts.begin_loop(call)

    def end_step(self, call: Call) -> None:
        if call.is_loop:
            self._doubts.end_loop(call)

    def opened(self, address: str, call: Call, record: StepResult) -> None:
        names = [name for argument in call.of_type(ADDRESS) for name in names_in(argument.cell)]
        doubts = []
        with contextlib.suppress(OpticsError):
            doubts = [self._doubts.about(name) for name in names if not self._is_masked_anywhere(name)]
        record.opened = MASK
        show = partial(setattr, record, "opened", _whole_or_length(address, _LONGEST_ADDRESS))
        self._show_unless(Doubt.of_all(doubts), [address], show)

    def typed_in_the_open(self, cell: str) -> None:
        """Note that the cell's text goes into a plain field, and show the values that waited for that."""
        for name in self._variables.used_by(cell):
            with contextlib.suppress(OpticsError):
                for text in self._variables.values(name, data=False)[:1]:
                    self._in_the_open.add(text)
                    for withheld in filter(self._is_proven, self._withheld.pop(text, [])):
                        withheld.show()

    def forget_withheld(self) -> None:
        """Call this when the records so far have been reported, so that a long session does not keep them."""
        self._withheld.clear()

    def _record_argument(self, argument: Argument, call: Call, record: StepResult) -> Doubt:
        doubts = [Doubt(is_secret=has_secret_values(argument, call) or self._is_compared_with_secret(argument, call))]
        for name in names_in(argument.cell):
            # The step itself reports a variable that cannot be read.
            with contextlib.suppress(OpticsError):
                doubt = self._doubts.about(name, is_being_typed=argument.parameter.type is TYPED)
                doubts.append(doubt)
                if self._is_worth_showing(name, argument, record):
                    self._record_value(name, argument, Doubt.of_all([doubts[0], doubt]), record)
        return Doubt.of_all(doubts)

    def _is_compared_with_secret(self, argument: Argument, call: Call) -> bool:
        compared = call.of_type(ALTERNATIVES)
        return argument in compared and any(self._holds_secret(other, call) for other in compared if other != argument)

    def _holds_secret(self, argument: Argument, call: Call) -> bool:
        with contextlib.suppress(OpticsError):
            if any(self._doubts.about(name).is_secret for name in names_in(argument.cell)):
                return True
        return has_secret_values(argument, call)

    def _is_worth_showing(self, name: str, argument: Argument, record: StepResult) -> bool:
        if name == EMPTY or any(value.name == name for value in record.values):
            return False
        # `${password}` as a locator is no secret, but a mask beside it would say so.
        return not (argument.parameter.is_element and is_credential_name(name))

    def _record_value(self, name: str, argument: Argument, doubt: Doubt, record: StepResult) -> None:
        values = self._variables.values(name, data=False, path=not argument.parameter.type.escapes)
        texts = values[:MOST_TEXTS]
        value = UsedValue(name, [MASK], len(values))
        record.values.append(value)
        shown = [_whole_or_length(text, _LONGEST_TEXT) for text in texts]
        self._show_unless(doubt, texts, partial(setattr, value, "texts", shown))

    def _show_unless(self, doubt: Doubt, texts: list[str], show: Callable[[], None]) -> None:
        if doubt.is_secret:
            return
        withheld = _Withheld(frozenset(texts), doubt.unproven, show)
        if self._is_proven(withheld):
            show()
            return
        for text in withheld.texts | withheld.unproven:
            self._withheld[text].append(withheld)

    def _is_proven(self, withheld: _Withheld) -> bool:
        return withheld.unproven <= self._in_the_open or withheld.texts <= self._in_the_open

    def _is_masked_anywhere(self, name: str) -> bool:
        """Whether the value is a secret that masking finds inside an address, so that the rest of that can show."""
        text = self._variables.fill(f"${{{name}}}", data=False)
        return len(text.strip()) >= SHORTEST_MASKED_INSIDE and text in self._variables.secrets.values


def _read_arguments(call: Call) -> list[Argument]:
    """The arguments whose variables the step reads, and does not set."""
    assignments = call.assignments()
    if call.is_loop and assignments:
        return [*(argument for argument in call.arguments if not argument.parameter.repeats), *assignments.values()]
    return [argument for argument in call.arguments if argument.parameter.type is not VARIABLE]


def _whole_or_length(text: str, limit: int) -> str:
    if len(text) > limit:
        return f"({len(text):,} characters)"
    # A page's text may hold half of an emoji, which UTF-8 cannot encode.
    return text.encode(errors="replace").decode()
