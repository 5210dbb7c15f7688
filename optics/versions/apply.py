"""Putting a version's steps into the user's files, without changing a module under the other tests that use it."""

from dataclasses import replace
from itertools import count

from optics.keywords.declaration import Effect
from optics.keywords.registry import keywords
from optics.project.edits import Edits
from optics.project.model import Case, Module, Objective, Project, Step
from optics.versions.expanded_test import ExpandedTest, ObjectiveSteps, same_step_keys, same_steps
from optics.words import plural, slug

_MOST_NAMED = 5


class VersionWriter:
    def __init__(self, project: Project, case: Case, script: ExpandedTest, *, shared: bool = False) -> None:
        """With `shared`, a module is changed for every test that uses it."""
        self.edits = Edits(project, keywords())
        self.said: list[str] = []
        self._case, self._script, self._shared = case, script, shared
        self.project = replace(project, modules=dict(project.modules))  # As it will be.
        self.script = tuple(replace(row, module=self._place(row)) for row in script)
        self._point_rows()

    def _place(self, row: ObjectiveSteps) -> str:
        """The name of a module that holds the row's steps."""
        existing = self.project.modules.get(row.module)
        if not row.steps or (existing and same_steps(existing.steps, row.steps)):
            return row.module
        others = self._others_using(row.module)
        twice = any(other.module == row.module and not same_steps(other.steps, row.steps) for other in self._script)
        if existing and (twice or (others and not self._shared)):
            return self._copy(row, others or ["another row of this test"])
        if existing and not self._shared and (twin := self._twin(row)):
            self.said.append(f"The test now uses '{twin}', which has these steps. Nothing uses '{row.module}' now.")
            return twin
        if existing:
            self.edits.replace_steps(row.module, row.steps)
        else:
            self.edits.add_module(row.module, row.steps)
        if others:
            self.said.append(f"The module '{row.module}' has changed for {_named(others)} too.")
        self.project.modules[row.module] = Module(row.module, list(row.steps))
        return row.module

    def _copy(self, row: ObjectiveSteps, others: list[str]) -> str:
        name = self._twin(row)
        if name is None:
            names = (f"{row.module} v{number}" for number in count(2))
            name = next(name for name in names if name not in self.project.modules)
            self.edits.add_module(name, row.steps, beside=row.module)
            self.project.modules[name] = Module(name, list(row.steps))
        self.said.append(f"The module '{row.module}' is shared, and stays as it is for {_named(others)}.")
        self.said.append(f"This test now uses the module '{name}'.")
        return name

    def _twin(self, row: ObjectiveSteps) -> str | None:
        """The copy that another test's approval made."""
        copies = (module for name, module in self.project.modules.items() if name.startswith(f"{row.module} v"))
        return next((module.name for module in copies if same_step_keys(module.steps, row.steps)), None)

    def _others_using(self, module: str) -> list[str]:
        cases = (case for case in self.project.cases.values() if case.name != self._case.name)
        users = [f"'{case.name}'" for case in cases if any(row.module == module for row in case.objectives)]
        variables = (name for name, values in self.project.elements.items() if module in (v.text for v in values))
        names = {module, *(f"${{{variable}}}" for variable in variables)}
        for other in self.project.modules.values():
            cells = (cell for step in other.steps if _runs_modules(step) for cell in step.cells)
            if any(names & {cell.lstrip("! "), cell.partition("=")[2]} for cell in cells):
                users.append(f"the module '{other.name}'")
        return users

    def _point_rows(self) -> None:
        rows = self._case.objectives
        if [row.text for row in rows] != [row.objective for row in self.script]:
            self.edits.set_test(self._case.name, [Objective(row.module, row.objective) for row in self.script])
            return
        for place, (old, new) in enumerate(zip(rows, self.script, strict=True)):
            if old.module != new.module:
                self.edits.point_row(self._case.name, place, new.module)


def _named(users: list[str]) -> str:
    rest = len(users) - _MOST_NAMED
    return ", ".join(users[:_MOST_NAMED]) + (f" and {plural(rest, 'other')}" if rest > 0 else "")


def _runs_modules(step: Step) -> bool:
    keyword = keywords().get(slug(step.keyword))
    return keyword is not None and keyword.effect is Effect.RUN_MODULES
