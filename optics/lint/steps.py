"""What one step does, as far as that can be told without running it, and what is wrong with it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import PureWindowsPath
from typing import Any

from optics.errors import Code, OpticsError, Problem, Source
from optics.keywords import flow
from optics.keywords.addresses import is_site_path, page_file
from optics.keywords.binding import bind
from optics.keywords.call import Argument, Call
from optics.keywords.data_files import ENVIRONMENT, read_query
from optics.keywords.declaration import Effect, Group, Trait
from optics.keywords.evaluation import DATE, FORMULA, read_formula
from optics.keywords.http_checks import has_checks
from optics.keywords.http_request import texts_of
from optics.keywords.own import OwnKeyword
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
from optics.project.data_tables import check_suffix, split_sheet
from optics.project.model import Step
from optics.secrets import MARK
from optics.variables import UnknownVariable, names_in, whole_name

ANY_MODULE = ""  # Stands for a module whose name only the run will know.


class Verb(Enum):
    """What a step does with a variable (uses, sets) or with a module (runs, tries)."""

    USES = auto()
    SETS = auto()
    RUNS = auto()
    TRIES = auto()  # Runs it as a condition, so its failure does not fail the test.


class Misreading(Problem):
    """A warning that a step will run, but probably not as it was meant. It may then pass on a broken app."""


@dataclass
class StepFacts:
    source: Source | None
    events: list[tuple[Verb, str]] = field(default_factory=list)  # In the order in which they happen.
    problems: list[Problem] = field(default_factory=list)
    checks: bool = False
    columns: set[str] = field(default_factory=set)  # Those of data files that it uses.
    runs_code: bool = False  # It is a keyword of the user's that can read any variable.


def names_set_by(call: Call, names: Names) -> list[str]:
    """The variables that a call sets: by a parameter, as a loop, by an API's `extract`, or by `store_as`."""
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
    """Collects the facts about one step, its problems among them."""

    def __init__(self, step: Step, names: Names) -> None:
        self.step = step
        self.names = names
        self.facts = StepFacts(step.source)

    def read(self, call: Call | OpticsError) -> StepFacts:
        if isinstance(call, OpticsError):
            self._report(call.message, call.code)
            # Count the malformed step as a check, so that its test is not also reported for checking nothing.
            self.facts.checks = True
            return self.facts
        self.facts.runs_code = isinstance(call.keyword, OwnKeyword) and call.keyword.effect is Effect.RUN_MODULES
        values = {}
        for argument in call.arguments:
            if not argument.parameter.repeats:
                values[argument.parameter.name] = self._read_value(call, argument)
            elif isinstance(call.keyword, OwnKeyword):
                self._read_value(call, argument)
        self.facts.checks = (
            call.keyword.group is Group.CHECK
            and Trait.NEVER_FAILS not in call.keyword.traits
            and values.get("fail") is not False
        )
        with self._reporting():
            self._read_special_cells(call, values)
        with self._reporting("store_as: "):
            variable_name(call.store_as)
        self._record_sets(call)
        if all(problem.warning for problem in self.facts.problems) and not isinstance(call.keyword, OwnKeyword):
            with self._reporting():
                self._warn_of_misreadings(call, values)
        return self.facts

    def _read_special_cells(self, call: Call, values: dict[str, Any]) -> None:
        """Apply the rules for the type of cell that the keyword takes, if that type has any."""
        takes = call.keyword.takes
        # A loop also takes a module, which is read with the loop's values.
        if takes(LOOP_VALUES):
            self._read_loop(call)
        elif takes(MODULE):
            self._read_module(call.of_type(MODULE)[0].cell)
        elif takes(CONDITIONS):
            self._read_branches(call)
        elif takes(FORMULA):
            self._check_formula(call)
        elif takes(DATE):
            self._check_date(call, values)
        elif takes(DATA_QUERY):
            self._check_data_source(values["file_path"] or "")
            self._check_query(call, values)
        elif takes(API):
            self._read_api(call, values)

    def _warn_of_misreadings(self, call: Call, values: dict[str, Any]) -> None:
        messages = list(cut_texts(self.step, call, self.names))
        if call.keyword.group is Group.CHECK:
            messages += weak_checks(call, values, self.names)
        for message in messages:
            self.facts.problems.append(Misreading(message, self.step.source, Code.FAILED, warning=True))

    def _report(self, message: str, code: Code = Code.BAD_PARAMETER, *, warning: bool = False) -> None:
        self.facts.problems.append(Problem(message, self.step.source, code, warning))

    @contextmanager
    def _reporting(self, prefix: str = "") -> Iterator[None]:
        """Turn an error that is raised inside into a problem of the step."""
        try:
            yield
        except OpticsError as error:
            place = f"{error.source}: " if error.source else ""
            self._report_error(error, f"{prefix}{place}{error.message}")

    def _report_error(self, error: OpticsError, message: str) -> None:
        kind = UndefinedVariable if isinstance(error, UnknownVariable) else Problem
        self.facts.problems.append(kind(message, self.step.source, error.code))

    def _record_sets(self, call: Call) -> None:
        self.facts.events += [(Verb.SETS, name) for name in names_set_by(call, self.names)]

    def _record_uses(self, cell: str) -> bool:
        """Record the variables that the cell needs, and return whether its value is known before the run."""
        unresolved = self.names.unresolved_in(cell)
        self.facts.columns |= self.names.columns.intersection(unresolved)
        for name in unresolved:
            if self.names.is_set_in_run(name):
                # A variable that is also an element, or is given with `--var`, has a value before any step sets it.
                if name not in self.names.variables:
                    self.facts.events.append((Verb.USES, name))
            elif _is_part_of_secret(name, cell):
                self._report("the secret holds a ${...} that is no variable. To keep it as it is, write $${...}.")
            else:
                self.facts.problems.append(self.names.unknown_variable(name, self.step.source))
        return not unresolved

    def _read_value(self, call: Call, argument: Argument) -> Any:
        """The parameter's value, or None when it is wrong or not known yet."""
        kind = argument.parameter.type
        if kind is MODULE:
            return None
        if kind is not VARIABLE:
            is_known = self._record_uses(argument.cell)
            if not is_known:
                return None
        if kind is FORMULA and names_in(argument.cell):
            # Only its syntax is checked, since a Condition may keep it from running with these values.
            return None
        try:
            value = argument.read(self.names.variables)
        except OpticsError as error:
            self._report_error(error, self._message_without_typed_text(call, argument) or error.message)
            return None
        # A file that a check looks for may be made by the app during the run.
        if kind is not FILE or call.keyword.group is not Group.CHECK:
            self._check_named_files(kind, value)
        return value

    def _check_named_files(self, kind: CellType, value: Any) -> None:
        """Report the image templates, files and pages that the value names and the project does not have."""
        if kind is ELEMENT:
            self._check_templates(value)
        elif kind is ELEMENTS:
            for target in value:
                self._check_templates(target)
        elif kind is FILE and not value.startswith(ENVIRONMENT):
            self._check_any_exists([split_sheet(value)[0]])
        elif kind is ADDRESS:
            self._check_pages(value)

    def _check_pages(self, addresses: list[str]) -> None:
        paths = []
        for address in addresses:
            if is_site_path(address) and self.names.base_url:
                return
            page = page_file(address, self.names.has_file)
            if page:
                paths.append(page[0])
            elif not is_site_path(address):
                # A URL or an app id among the fallbacks may work, whatever files are missing.
                return
        # To a phone, such a path is an app's file.
        drivers = {driver.name for driver in self.names.project.settings.driver_sources}
        if addresses and not paths and drivers <= {"playwright", "selenium"}:
            message = (
                f"'{addresses[0]}' is a path, and no base_url is set. Set it, or choose an environment with --env."
            )
            self.facts.problems.append(UndefinedVariable(message, self.step.source, Code.MISSING))
        self._check_any_exists(paths)

    def _message_without_typed_text(self, call: Call, argument: Argument) -> str:
        """An error message that does not quote the cell, if the keyword types a text. Otherwise empty.

        A text with a space or a comma in it spills into the next parameters, and it may be a password.
        """
        parameter = argument.parameter
        if parameter.type in (ELEMENT, TYPED) or not call.keyword.takes(TYPED):
            return ""
        divider = "a comma" if self.step.escapes else "spaces"
        return (
            f"{parameter.name}: parameter {argument.position + 1} is not a valid {parameter.type.label}. "
            f"If the text holds {divider}, put it in double quotes."
        )

    def _check_templates(self, target: Target) -> None:
        images = [PureWindowsPath(locator.value).name for locator in target.locators if locator.kind is Kind.IMAGE]
        missing = [name for name in images if name not in self.names.project.images]
        for name in missing:
            fix = self.names.nearest(name, "image") or f" Add the picture, or write text={name} to look for the words."
            message = f"the project has no image template '{name}'.{fix}"
            has_fallback = len(missing) < len(target.locators)
            self._report(message, Code.MISSING, warning=has_fallback)

    def _check_any_exists(self, alternatives: list[str]) -> None:
        if alternatives and not any(map(self.names.has_file, alternatives)):
            self._report(self.names.unknown_file(alternatives[0]), Code.MISSING)

    def _read_module(self, cell: str) -> None:
        module = ANY_MODULE
        is_known = self._record_uses(cell)
        if is_known:
            name = MODULE.read(cell, self.names.variables)
            if name in self.names.project.modules:
                module = name
            else:
                self.facts.problems.append(self.names.unknown_module(name, self.step.source))
        self.facts.events.append((Verb.RUNS, module))

    def _read_loop(self, call: Call) -> None:
        target = next(argument.cell for argument in call.arguments if not argument.parameter.repeats)
        cells = [argument.cell for argument in call.arguments if argument.parameter.repeats]
        with self._reporting():
            pairs = flow.loop_pairs(cells)
            if pairs:
                self._check_loop_lists(pairs)
            else:
                self._check_loop_count(cells[0])
        self._record_sets(call)
        self._read_module(target)

    def _check_loop_lists(self, pairs: dict[str, str]) -> None:
        known = {name: cell for name, cell in pairs.items() if self._record_uses(cell)}
        lists = {}
        for name, cell in known.items():
            items = flow.loop_items(name, cell, self.names.variables)
            # An empty variable is no mistake, since a Condition may keep the loop from running while it is empty.
            if items or not whole_name(cell):
                lists[name] = items
        if lists:
            flow.loop_length(lists)

    def _check_loop_count(self, cell: str) -> None:
        is_known = self._record_uses(cell)
        if not is_known:
            return
        # A variable that is 0 is no mistake, since a Condition may keep the loop from running while it is 0.
        if cell != "0" and self.names.variables.fill(cell) == "0":
            return
        with self._reporting("the count of the loop: "):
            flow.LOOP_COUNT.read(cell, self.names.variables)

    def _read_branches(self, call: Call) -> None:
        pairs, otherwise = flow.branches([argument.cell for argument in call.arguments])
        for cell, target in pairs:
            self._record_uses(cell)
            with self._reporting():
                self._read_condition(cell)
            if target:
                self._read_module(target)
        if otherwise:
            self._read_module(otherwise)

    def _read_condition(self, cell: str) -> None:
        try:
            condition = flow.read_condition(cell, self.names.project.modules, self.names.variables)
        except flow.UnknownCondition as error:
            self._report(error.message + self.names.nearest(error.name, "module"))
            return
        if isinstance(condition.subject, str):
            self.facts.events.append((Verb.TRIES, condition.subject))

    def _check_formula(self, call: Call) -> None:
        for argument in call.of_type(FORMULA):
            if names_in(argument.cell):
                with self._reporting(f"{argument.parameter.name}: "):
                    read_formula(argument.cell)

    def _check_date(self, call: Call, values: dict[str, Any]) -> None:
        day = values[call.of_type(DATE)[0].parameter.name]
        if day and day.doubt:
            self._report(day.doubt, warning=True)

    def _check_data_source(self, path: str) -> None:
        if path.startswith(ENVIRONMENT):
            variable = path.removeprefix(ENVIRONMENT).strip()
            if variable not in os.environ:
                message = f"the environment variable {variable} is not set here. Export it, or put it in .env."
                self._report(message, Code.MISSING, warning=True)
        elif path:
            with self._reporting():
                check_suffix(path)

    def _check_query(self, call: Call, values: dict[str, Any]) -> None:
        query = call.argument("query")
        if not query:
            return
        comes_from_run = whole_name(query.cell) and values["query"] is None
        if not comes_from_run:
            with self._reporting("query: "):
                read_query(query.cell, self.names.variables)

    def _read_api(self, call: Call, values: dict[str, Any]) -> None:
        name = values[call.of_type(API)[0].parameter.name]
        api = self.names.project.apis.get(name)
        if api is None:
            # Count the unknown API call as a check, since the call that was meant may have checks.
            self.facts.checks = True
            if name is not None:
                fix = self.names.nearest(name, "API") or " Write it as collection.api."
                self._report(f"unknown API '{name}'.{fix}")
            return
        self.facts.checks = has_checks(api)
        for text in texts_of(api):
            self._record_uses(text)
        for _, condition in api.assertions:
            self._record_uses(condition)
        self.facts.problems += self.names.problems_of(api)


def _is_part_of_secret(name: str, cell: str) -> bool:
    """Whether `${name}` stands inside a longer marked secret, so that a message must not show the name."""
    return cell.startswith(MARK) and name in names_in(cell) and not whole_name(cell.removeprefix(MARK))
