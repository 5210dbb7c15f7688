"""What one step does, as far as that can be told without running it, and what is wrong with it."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import PureWindowsPath
from typing import Any

from optics.errors import Code, OpticsError, Problem, Source
from optics.keywords import flow
from optics.keywords.binding import Argument, Call, bind
from optics.keywords.data_files import ENVIRONMENT, check_suffix, read_query
from optics.keywords.declaration import Group, Trait
from optics.keywords.evaluation import DATE, FORMULA, read_formula
from optics.keywords.http_checks import has_checks
from optics.keywords.http_request import texts_of
from optics.keywords.parameters import (
    ADDRESS,
    API,
    CONDITIONS,
    DATA_QUERY,
    ELEMENT,
    ELEMENTS,
    FILE,
    LOOP_VALUES,
    MODULE,
    TYPED,
    VARIABLE,
    CellType,
    variable_name,
)
from optics.lint.cut_texts import cut_texts
from optics.lint.names import Names, UndefinedVariable
from optics.lint.weak_checks import weak_checks
from optics.locate.query import Target
from optics.locator import Kind
from optics.project.model import Step
from optics.secrets import MARK
from optics.variables import UnknownVariable, names_in, whole_name

ANY_MODULE = ""  # One whose name only the run will know.
_PAGE = re.compile(r"(?![\w+.-]{2,}:|localhost/|[\w-]+(\.[\w-]+)+/)([^?#]+\.x?html?)([?#].*)?", re.IGNORECASE)


class Verb(Enum):
    USES = auto()
    SETS = auto()
    RUNS = auto()
    TRIES = auto()  # As a condition, whose failure fails nothing.


class Misreading(Problem):
    """A warning that a step will run, but probably not as it was meant. It may then pass on a broken app."""


@dataclass
class StepFacts:
    source: Source | None
    events: list[tuple[Verb, str]] = field(default_factory=list)  # In the order in which they happen.
    problems: list[Problem] = field(default_factory=list)
    checks: bool = False


def names_set_by(call: Call, names: Names) -> list[str]:
    cells = [argument.cell for argument in call.of_type(VARIABLE)]
    loop_cells = [argument.cell for argument in call.of_type(LOOP_VALUES)]
    # One cell alone is a count.
    if len(loop_cells) > 1:
        cells += loop_cells[::2]
    for argument in call.of_type(API):
        for api in names.apis_meant(argument.cell):
            cells += api.extract
    return [whole_name(cell) or cell for cell in (*cells, call.store_as) if cell]


def bind_or_error(step: Step) -> Call | OpticsError:
    try:
        return bind(step)
    except OpticsError as error:
        return error


class StepReader:
    def __init__(self, step: Step, names: Names) -> None:
        self.step = step
        self.names = names
        self.reading = StepFacts(step.source)

    def read(self, call: Call | OpticsError) -> StepFacts:
        if isinstance(call, OpticsError):
            self._report(call.message, call.code)
            # It may be meant as a check, and one message for one mistake is enough.
            self.reading.checks = True
            return self.reading
        values = {each.parameter.name: self._value(call, each) for each in call.arguments if not each.parameter.repeats}
        self.reading.checks = (
            call.keyword.group is Group.CHECK
            and Trait.NEVER_FAILS not in call.keyword.traits
            and values.get("fail") is not False
        )
        # The first of these types that the keyword takes decides, so a loop's module is read with its values.
        readers: dict[CellType, Callable[[Call, dict[str, Any]], None]] = {
            LOOP_VALUES: self._loop,
            MODULE: lambda call, _: self._module(call.of_type(MODULE)[0].cell),
            CONDITIONS: self._condition,
            FORMULA: self._formula,
            DATE: self._date,
            DATA_QUERY: self._data,
            API: self._api,
        }
        cell_type = next(filter(call.keyword.takes, readers), None)
        if cell_type:
            with self._reporting():
                readers[cell_type](call, values)
        with self._reporting("store_as: "):
            variable_name(call.store_as)
        self.reading.events += [(Verb.SETS, name) for name in names_set_by(call, self.names)]
        if all(problem.warning for problem in self.reading.problems):
            with self._reporting():
                self._misreadings(call, values)
        return self.reading

    def _misreadings(self, call: Call, values: dict[str, Any]) -> None:
        messages = list(cut_texts(self.step, call, self.names))
        if call.keyword.group is Group.CHECK:
            messages += weak_checks(call, values, self.names)
        self.reading.problems += [Misreading(each, self.step.source, Code.FAILED, warning=True) for each in messages]

    def _report(self, message: str, code: Code = Code.BAD_PARAMETER, *, warning: bool = False) -> None:
        self.reading.problems.append(Problem(message, self.step.source, code, warning))

    @contextmanager
    def _reporting(self, prefix: str = "") -> Iterator[None]:
        try:
            yield
        except OpticsError as error:
            place = f"{error.source}: " if error.source else ""
            self._report_error(error, f"{prefix}{place}{error.message}")

    def _report_error(self, error: OpticsError, message: str) -> None:
        kind = UndefinedVariable if isinstance(error, UnknownVariable) else Problem
        self.reading.problems.append(kind(message, self.step.source, error.code))

    def _is_settled(self, cell: str) -> bool:
        """Record the variables that the cell needs, and say whether its value is known before the run."""
        settled = True
        for name in self.names.behind(cell):
            if name in self.names.set_by_steps:
                self.reading.events += [(Verb.USES, name)] * (name not in self.names.variables)
            elif cell.startswith(MARK) and name in names_in(cell) and not whole_name(cell.removeprefix(MARK)):
                self._report("the secret holds a ${...} that is no variable. To keep it as it is, write $${...}.")
            else:
                self.reading.problems.append(self.names.unknown_variable(name, self.step.source))
            settled = False
        return settled

    def _value(self, call: Call, argument: Argument) -> Any:
        """The parameter's value, or None when it is wrong or not known yet."""
        kind = argument.parameter.type
        if kind is MODULE or (kind is not VARIABLE and not self._is_settled(argument.cell)):
            return None
        if kind is FORMULA and names_in(argument.cell):
            # Only its syntax is checked, since a Condition may keep it from running with these values.
            return None
        try:
            value = argument.read(self.names.variables)
        except OpticsError as error:
            self._report_error(error, self._without_typed_text(call, argument) or error.message)
            return None
        if kind in (ELEMENT, ELEMENTS):
            for target in value if kind is ELEMENTS else [value]:
                self._templates(target)
        elif kind is FILE and not value.startswith(ENVIRONMENT):
            self._files([value])
        elif kind is ADDRESS and all(pages := [_PAGE.fullmatch(address) for address in value]):
            self._files([page[2] for page in pages if page])
        return value

    def _without_typed_text(self, call: Call, argument: Argument) -> str:
        """A text with a space or a comma in it spills into the next parameters, which must then not show it."""
        parameter = argument.parameter
        if parameter.type in (ELEMENT, TYPED) or not any(each.type is TYPED for each in call.keyword.parameters):
            return ""
        divider = "a comma" if self.step.escapes else "spaces"
        return (
            f"{parameter.name}: parameter {argument.position + 1} is not a valid {parameter.type.label}. "
            f"If the text holds {divider}, put it in double quotes."
        )

    def _templates(self, target: Target) -> None:
        images = [PureWindowsPath(locator.value).name for locator in target.locators if locator.kind is Kind.IMAGE]
        missing = [name for name in images if name not in self.names.project.images]
        for name in missing:
            fix = self.names.nearest(name, "image") or f" Add the picture, or write text={name} to look for the words."
            message = f"the project has no image template '{name}'.{fix}"
            self._report(message, Code.MISSING, warning=len(missing) < len(target.locators))

    def _files(self, alternatives: list[str]) -> None:
        if alternatives and not any(map(self.names.has_file, alternatives)):
            self._report(self.names.unknown_file(alternatives[0]), Code.MISSING)

    def _module(self, cell: str) -> None:
        name = MODULE.read(cell, self.names.variables) if self._is_settled(cell) else None
        if name is not None and name not in self.names.project.modules:
            self.reading.problems.append(self.names.unknown_module(name, self.step.source))
        self.reading.events.append((Verb.RUNS, name if name in self.names.project.modules else ANY_MODULE))

    def _loop(self, call: Call, _: dict[str, Any]) -> None:
        target = next(argument.cell for argument in call.arguments if not argument.parameter.repeats)
        cells = [argument.cell for argument in call.arguments if argument.parameter.repeats]
        variables = self.names.variables
        with self._reporting():
            pairs = flow.loop_pairs(cells)
            known = {name: cell for name, cell in pairs.items() if self._is_settled(cell)}
            lists = {name: flow.loop_items(name, cell, variables) for name, cell in known.items()}
            # A Condition may keep the loop from running while its variable is empty or 0.
            if lists := {name: items for name, items in lists.items() if items or not whole_name(known[name])}:
                flow.loop_length(lists)
            elif not pairs and self._is_settled(cells[0]) and (cells[0] == "0" or variables.fill(cells[0]) != "0"):
                with self._reporting("the count of the loop: "):
                    flow.LOOP_COUNT.read(cells[0], variables)
        self.reading.events += [(Verb.SETS, name) for name in names_set_by(call, self.names)]
        self._module(target)

    def _condition(self, call: Call, _: dict[str, Any]) -> None:
        pairs, otherwise = flow.branches([argument.cell for argument in call.arguments])
        for cell, target in pairs:
            self._is_settled(cell)
            with self._reporting():
                self._question(cell)
            if target:
                self._module(target)
        if otherwise:
            self._module(otherwise)

    def _question(self, cell: str) -> None:
        try:
            question = flow.read_question(cell, self.names.project.modules, self.names.variables)
        except flow.NeitherError as error:
            self._report(error.message + self.names.nearest(error.name, "module"))
            return
        if isinstance(question.subject, str):
            self.reading.events.append((Verb.TRIES, question.subject))

    def _formula(self, call: Call, _: dict[str, Any]) -> None:
        for argument in call.arguments:
            if argument.parameter.type is FORMULA and names_in(argument.cell):
                with self._reporting(f"{argument.parameter.name}: "):
                    read_formula(argument.cell)

    def _date(self, call: Call, values: dict[str, Any]) -> None:
        day = values[call.of_type(DATE)[0].parameter.name]
        if day and day.doubt:
            self._report(day.doubt, warning=True)

    def _data(self, call: Call, values: dict[str, Any]) -> None:
        path = values["file_path"] or ""
        variable = path.removeprefix(ENVIRONMENT).strip()
        if path.startswith(ENVIRONMENT) and variable not in os.environ:
            message = f"the environment variable {variable} is not set here. Export it, or put it in .env."
            self._report(message, Code.MISSING, warning=True)
        elif path and not path.startswith(ENVIRONMENT):
            with self._reporting():
                check_suffix(path)
        query = call.argument("query")
        if query and not (whole_name(query.cell) and values["query"] is None):
            with self._reporting("query: "):
                read_query(query.cell, self.names.variables)

    def _api(self, call: Call, values: dict[str, Any]) -> None:
        name, apis = values[call.of_type(API)[0].parameter.name], self.names.project.apis
        self.reading.checks = name not in apis or has_checks(apis[name])
        if name in apis:
            for text in (*texts_of(apis[name]), *(condition for _, condition in apis[name].assertions)):
                self._is_settled(text)
            self.reading.problems += self.names.problems_of(apis[name])
        elif name is not None:
            self._report(f"unknown API '{name}'.{self.names.nearest(name, 'API') or ' Write it as collection.api.'}")
