"""The names that a project defines, and what to say about one that it does not."""

import os
from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import PurePosixPath

from optics.errors import Code, Problem, Source
from optics.lint.apis import api_problems
from optics.lint.lines import Lines
from optics.project.api import ApiCall
from optics.project.missing_files import WRITE_FROM_ROOT, files_in
from optics.project.model import Project
from optics.secrets import Secrets
from optics.variables import Variables, names_in
from optics.words import did_you_mean

# A limit on "Did you mean" hints. Each compares against every known name, so thousands of them would take minutes.
_MOST_SUGGESTIONS = 100
ADD_VARIABLE = " Add it to the elements, or pass it with --var."


class UndefinedVariable(Problem):
    """A step uses a variable that the project does not have. It may be meant to come from outside."""


class UnknownModule(Problem):
    """A test or a step names a module that the project does not have. `optics author` can write it."""


class Names:
    def __init__(self, project: Project, overrides: Mapping[str, str]) -> None:
        self.project = project
        self.variables = Variables(
            project.elements, Secrets(project.secrets), project.settings.variables_with(overrides)
        )
        self.base_url = project.settings.base_url_with(overrides)
        self.lines = Lines(project)
        # Each variable that steps set, with the place of the first step that sets it.
        self.set_by_steps: dict[str, Source | None] = {}
        self.columns: set[str] = set()  # The variables that tests get from their data files.
        self.typed_texts: set[str] = set()  # The cells that steps type. Any of them may be a password.
        self._unresolved: dict[str, list[str]] = {}
        self._api_problems: dict[str, list[Problem]] = {}
        self._suggestions: dict[tuple[str, str], str] = {}

    def unresolved_in(self, cell: str) -> list[str]:
        """The variables that a cell needs, itself or through elements, whose values only a run could give."""
        names = chain.from_iterable(map(self._unresolved_from, names_in(cell)))
        return list(dict.fromkeys(names))

    def _unresolved_from(self, start: str) -> list[str]:
        if start not in self._unresolved:
            self._unresolved[start] = [name for name in self._reachable_from(start) if self._is_unresolved(name)]
        return self._unresolved[start]

    def is_set_in_run(self, name: str) -> bool:
        return name in self.set_by_steps or name in self.columns

    def _is_unresolved(self, name: str) -> bool:
        return self.is_set_in_run(name) or name not in self.variables

    def _reachable_from(self, start: str) -> list[str]:
        """This variable and all that its values refer to, breadth first."""
        reached = [start]
        seen = {start}
        for name in reached:  # The list grows as it is read.
            if name not in self.variables:
                continue
            for cell in self.variables.templates(name):
                for inner in names_in(cell):
                    if inner not in seen:
                        seen.add(inner)
                        reached.append(inner)
        return reached

    def apis_meant(self, cell: str) -> list[ApiCall]:
        """The API call that the cell names, or every API call if the cell holds a variable."""
        apis = self.project.apis
        if names_in(cell):
            return list(apis.values())
        if cell in apis:
            return [apis[cell]]
        return []

    def problems_of(self, api: ApiCall) -> list[Problem]:
        if api.name not in self._api_problems:
            self._api_problems[api.name] = list(api_problems(api))
        return self._api_problems[api.name]

    def has_file(self, written: str) -> bool:
        path = self.project.root / os.path.expanduser(written.replace("\\", "/"))  # noqa: PTH111
        # Path.is_file raises for a name that is too long or a folder that we may not read.
        return os.path.isfile(path)  # noqa: PTH113

    def nearest(self, name: str, kind: str) -> str:
        """A "Did you mean" with the nearest known variable, file, module, API or image. Empty if none is near."""
        if (name, kind) not in self._suggestions and len(self._suggestions) < _MOST_SUGGESTIONS:
            self._suggestions[name, kind] = did_you_mean(name, self._known(name, kind))
        return self._suggestions.get((name, kind), "")

    def _known(self, name: str, kind: str) -> Iterable[str]:
        project = self.project
        if kind == "variable":
            return [*self.variables.names(), *self.set_by_steps, *self.columns]
        if kind == "file":
            folder = PurePosixPath(name).parent
            return [str(folder / file) for file in files_in(project.root / folder)]
        known: dict[str, Iterable[str]] = {"module": project.modules, "API": project.apis, "image": project.images}
        return known[kind]

    def unknown_variable(self, name: str, source: Source | None) -> UndefinedVariable:
        homes = [each for each, variables in self.project.settings.environments.items() if name in variables]
        if homes:
            message = f"'${{{name}}}' is set only in the environment {' and '.join(homes)}."
            fix = f"Add it to {self.project.environment} too." if self.project.environment else "Choose one with --env."
            return UndefinedVariable(f"{message} {fix}", source, Code.BAD_PARAMETER)
        fix = self.nearest(name, "variable") or ADD_VARIABLE
        return UndefinedVariable(f"unknown variable '${{{name}}}'.{fix}", source, Code.BAD_PARAMETER)

    def unknown_module(self, name: str, source: Source | None) -> UnknownModule:
        fix = self.nearest(name, "module") or " Add it to the modules."
        return UnknownModule(f"unknown module '{name}'.{fix}", source, Code.BAD_PARAMETER)

    def unknown_file(self, written: str) -> str:
        fix = self.nearest(written, "file") or WRITE_FROM_ROOT
        return f"there is no file '{written}'.{fix}"
