"""Turning a test that has a `data` file into one test for each row."""

import os
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from optics.errors import Code, OpticsError, Problem, Source
from optics.keywords.own import OwnKeyword, own_keyword_files
from optics.keywords.parameters import FILE
from optics.keywords.typed_text import TypedText, TypedVariables
from optics.project.data_tables import DataRow, open_data, split_sheet
from optics.project.encoding import Decoder
from optics.project.missing_files import fix_for_missing
from optics.project.model import Case, CaseRow, DataFile, Hook, Project
from optics.secrets import Secrets, is_secret_name
from optics.secrets.names import is_switch
from optics.variables import Variables
from optics.words import did_you_mean, shorten, slug, tidy

if TYPE_CHECKING:
    from optics.versions.secret_refs import SecretRefs

MOST_ROWS = 10_000
_LONGEST_LABEL = 60


class DataTests:
    """It adds the secrets of the files that it reads, and the warnings about them, to the project."""

    def __init__(self, project: Project, variables: Mapping[str, str]) -> None:
        self._project = project
        self._overrides = project.settings.variables_with(variables)

    def of(self, test: Case) -> list[Case]:
        """If the file cannot be used, the result is the test itself, with a problem that fails it."""
        if test.data is None:
            return [test]
        try:
            columns, rows = self._read(test.data)
        except OpticsError as error:
            message = self._variables.secrets.mask(error.message)
            problem = Problem(message, error.source or test.data.source, error.code)
            return [replace(test, data=replace(test.data, problem=problem))]
        return [replace(test, name=f"{test.name} [{row.label}]", row=row) for row in self._rows(test, columns, rows)]

    def _read(self, data: DataFile) -> tuple[list[str], list[DataRow]]:
        name = FILE.read(data.path, self._variables).replace("\\", "/")
        decoder = Decoder(self._project.settings.encoding)
        table = open_data(self._existing_file(name), name, decoder, most_rows=MOST_ROWS + 1)
        rows = list(islice(table.rows(), MOST_ROWS + 1))
        warnings = [*decoder.warnings(), *table.warnings]
        self._project.problems += [each for each in warnings if each not in self._project.problems]
        if not rows:
            message = "this file has no rows under its header, so its test would check nothing. Add one."
            raise OpticsError(Code.FAILED, message, Source(name))
        if len(rows) > MOST_ROWS:
            message = f"a test takes at most {MOST_ROWS:,} rows. Split the file, or use Read Data and Run Loop."
            raise OpticsError(Code.BAD_PARAMETER, message, Source(name))
        return table.columns, rows

    def _existing_file(self, name: str) -> Path:
        file, _ = split_sheet(name)
        path = self._project.root / Path(file).expanduser()
        if not os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises for a name that is too long.
            raise OpticsError(Code.MISSING, f"there is no data file '{file}'.{fix_for_missing(path)}")
        return path

    def _rows(self, test: Case, columns: list[str], rows: list[DataRow]) -> list[CaseRow]:
        names = _variable_names(columns)
        typed = {column: self._where_typed(test, names[column]) for column in columns}
        secret_columns = {
            column for column in columns if is_secret_name(column) or any(map(self._is_password, typed[column]))
        }
        secrets = self._secret_refs.secrets
        values = [_values_of(row, columns, names, secret_columns, secrets) for row in rows]
        self._project.secrets |= secrets.values
        first = columns[0]
        labels = ["" if first in secret_columns else _label(each[first], secrets) for each in values]
        uses = Counter(label.lower() for label in labels)
        may_type_label = bool(typed[first] or own_keyword_files())
        found = []
        for row, label, each in zip(rows, labels, values, strict=True):
            is_ambiguous = uses[label.lower()] > 1 or f"{test.name} [{label}]" in self._project.cases
            if not label or is_ambiguous or label.lower().startswith("row "):
                label = f"{label}, row {row.line}".removeprefix(", ")
            found.append(CaseRow(test.name, row.line, label, each, may_type_label))
        return found

    def _is_password(self, entry: TypedText) -> bool:
        # A keyword of the user's has a text to type only where its parameter is named like a secret.
        return isinstance(entry.call.keyword, OwnKeyword) or bool(self._secret_refs.goes_into_password(entry))

    def _where_typed(self, test: Case, names: list[str]) -> list[TypedText]:
        cases = [test, *self._project.hooks(Hook.SETUP), *self._project.hooks(Hook.TEARDOWN)]
        modules = {objective.module for case in cases for objective in case.objectives} & self._project.modules.keys()
        return [entry for module in modules for name in names for entry in self._typed.entries_in(module, name)]

    @cached_property
    def _variables(self) -> Variables:
        return Variables(self._project.elements, Secrets(self._project.secrets), self._overrides)

    @cached_property
    def _secret_refs(self) -> "SecretRefs":
        # It brings in healing, which would slow every `dry_run` by a third.
        from optics.versions.secret_refs import SecretRefs

        return SecretRefs(self._project, self._variables.secrets)

    @cached_property
    def _typed(self) -> TypedVariables:
        return TypedVariables(self._project, self._variables)


def rows_of(project: Project, name: str, variables: Mapping[str, str]) -> list[CaseRow]:
    """The rows of the test with this name. Raises if it has none."""
    test = project.cases.get(name)
    if test is None or test.data is None:
        known = (each.name for each in project.tests if each.data)
        raise OpticsError(
            Code.MISSING, f"the project has no test '{name}' with a data file.{did_you_mean(name, known)}"
        )
    tests = DataTests(project, variables).of(test)
    if problem := tests[0].data and tests[0].data.problem:
        raise OpticsError(problem.code, problem.message, problem.source)
    return [each.row for each in tests if each.row]


def _variable_names(columns: list[str]) -> dict[str, list[str]]:
    """The column `First Name` is also `${first_name}`, unless another column would be too."""
    uses = Counter(map(slug, columns))
    return {
        column: list(dict.fromkeys([column, slug(column)])) if uses[slug(column)] == 1 else [column]
        for column in columns
    }


def _values_of(
    row: DataRow, columns: list[str], names: Mapping[str, list[str]], secret_columns: set[str], secrets: Secrets
) -> dict[str, str]:
    values: dict[str, str] = {}
    for column, cell in zip(columns, row.cells, strict=True):
        value = secrets.unmark(cell)
        if column in secret_columns and not is_switch(value):
            secrets.add(value)
        values |= dict.fromkeys(names[column], value)
    return values


def _label(cell: str, secrets: Secrets) -> str:
    """Empty for a cell that holds a secret."""
    return "" if secrets.held_by(cell) else shorten(tidy(cell), _LONGEST_LABEL)
