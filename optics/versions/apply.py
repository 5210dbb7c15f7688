"""Writing a version's steps into the user's files. A shared module is copied, so that other tests do not change."""

from dataclasses import replace

from optics.keywords.declaration import Effect
from optics.keywords.registry import keywords
from optics.project.edits import Edits
from optics.project.model import Case, Module, Objective, Project, Step
from optics.versions.expanded_test import ExpandedTest, ObjectiveSteps, same_step_keys, same_steps
from optics.words import plural, slug

_MOST_NAMED = 5


class VersionWriter:
    """Prepares the edits that give a test the version's steps. The caller commits `edits`."""

    def __init__(self, project: Project, case: Case, test: ExpandedTest, *, shared: bool = False) -> None:
        """With `shared`, a module is changed for every test that uses it."""
        self.edits = Edits(project, keywords())
        self.notes: list[str] = []  # For the user.
        self._case = case
        self._wanted_test = test
        self._shared = shared
        # The project and the test as they will be after the edits.
        self.project = replace(project, modules=dict(project.modules))
        self.test = tuple(replace(objective, module=self._write_module(objective)) for objective in test)
        self._update_objectives()

    def _write_module(self, objective: ObjectiveSteps) -> str:
        """Return the name of a module that holds the objective's steps, after adding or changing one if needed."""
        if not objective.steps:
            return objective.module
        existing = self.project.modules.get(objective.module)
        if existing and same_steps(existing.steps, objective.steps):
            return objective.module

        other_users = self._other_users_of(objective.module)
        if existing is None:
            self.edits.add_module(objective.module, objective.steps)
        elif other_module := self._use_other_module(objective, other_users):
            return other_module
        else:
            self.edits.replace_steps(objective.module, objective.steps)
        if other_users:
            self.notes.append(f"The module '{objective.module}' has changed for {_short_list(other_users)} too.")
        self.project.modules[objective.module] = Module(objective.module, list(objective.steps))
        return objective.module

    def _use_other_module(self, objective: ObjectiveSteps, other_users: list[str]) -> str | None:
        """Return the name of a copy to use instead, or None if the objective's own module is to be changed."""
        must_stay_for_others = bool(other_users) and not self._shared
        if must_stay_for_others or self._is_also_used_with_other_steps(objective):
            return self._use_copy(objective, other_users or ["another row of this test"])
        if self._shared:
            return None
        copy = self._existing_copy(objective)
        if copy:
            self.notes.append(
                f"The test now uses '{copy}', which has these steps. Nothing uses '{objective.module}' now."
            )
        return copy

    def _is_also_used_with_other_steps(self, objective: ObjectiveSteps) -> bool:
        uses = [other for other in self._wanted_test if other.module == objective.module]
        return not all(same_steps(other.steps, objective.steps) for other in uses)

    def _use_copy(self, objective: ObjectiveSteps, other_users: list[str]) -> str:
        name = self._existing_copy(objective)
        if name is None:
            name = self._unused_copy_name(objective.module)
            self.edits.add_module(name, objective.steps, beside=objective.module)
            self.project.modules[name] = Module(name, list(objective.steps))
        users = _short_list(other_users)
        self.notes.append(f"The module '{objective.module}' is shared, and stays as it is for {users}.")
        self.notes.append(f"This test now uses the module '{name}'.")
        return name

    def _unused_copy_name(self, module: str) -> str:
        number = 2
        while f"{module} v{number}" in self.project.modules:
            number += 1
        return f"{module} v{number}"

    def _existing_copy(self, objective: ObjectiveSteps) -> str | None:
        """Return the name of a copy that already has these steps, as another test's approval may have made."""
        for name, module in self.project.modules.items():
            if name.startswith(f"{objective.module} v") and same_step_keys(module.steps, objective.steps):
                return module.name
        return None

    def _other_users_of(self, module: str) -> list[str]:
        """Return the other tests and the modules that run this module, worded for a message."""
        users = []
        for case in self.project.cases.values():
            uses_module = any(objective.module == module for objective in case.objectives)
            if uses_module and case.name != self._case.name:
                users.append(f"'{case.name}'")
        names = self._names_for(module)
        for other in self.project.modules.values():
            if _runs_any_of(other, names):
                users.append(f"the module '{other.name}'")
        return users

    def _names_for(self, module: str) -> set[str]:
        """Return the ways in which a step can name the module: directly, or by a variable that holds its name."""
        names = {module}
        for variable, values in self.project.elements.items():
            if any(value.text == module for value in values):
                names.add(f"${{{variable}}}")
        return names

    def _update_objectives(self) -> None:
        """Point the test's objectives at their modules. If their texts differ, write the whole test again."""
        old_objectives = self._case.objectives
        old_texts = [old.text for old in old_objectives]
        new_texts = [new.objective for new in self.test]
        if old_texts != new_texts:
            self.edits.set_test(self._case.name, [Objective(new.module, new.objective) for new in self.test])
            return
        for index, (old, new) in enumerate(zip(old_objectives, self.test, strict=True)):
            if old.module != new.module:
                self.edits.point_row(self._case.name, index, new.module)


def _short_list(users: list[str]) -> str:
    named = ", ".join(users[:_MOST_NAMED])
    left_out = len(users) - _MOST_NAMED
    if left_out > 0:
        return f"{named} and {plural(left_out, 'other')}"
    return named


def _runs_any_of(module: Module, names: set[str]) -> bool:
    for step in filter(_runs_modules, module.steps):
        for cell in step.cells:
            # A cell may be negated, as in `!Log in`, or named, as in `module_name=Log in`.
            without_negation = cell.lstrip("! ")
            _, _, named_value = cell.partition("=")
            if without_negation in names or named_value in names:
                return True
    return False


def _runs_modules(step: Step) -> bool:
    keyword = keywords().get(slug(step.keyword))
    return keyword is not None and keyword.effect is Effect.RUN_MODULES
