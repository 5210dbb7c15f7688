"""The mistakes in tests and hooks, found without running them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import reduce
from operator import and_, or_

from optics.errors import Code, Problem, Source
from optics.lint.modules import Modules
from optics.lint.steps import ANY_MODULE, StepFacts, Verb
from optics.project.model import Case, Hook, Objective, Project


def check_cases(project: Project, cases: Iterable[Case], overrides: Mapping[str, str]) -> dict[str, list[Problem]]:
    """The errors and warnings of each test and hook, by its name. The tests are given in the order of the run."""
    suite = _Suite(project, cases, overrides)
    return {name: suite.problems(bits) for name, bits in suite.faults().items()}


def check_suite(project: Project, cases: Iterable[Case], overrides: Mapping[str, str]) -> list[Problem]:
    """The problems of these cases and of every module that no test or hook uses, each once."""
    suite = _Suite(project, cases, overrides)
    bits = reduce(or_, suite.faults().values(), 0)
    for case in project.cases.values():
        if case.name not in suite.cases:
            suite.rows(case)
    for name in [name for name in project.modules if not suite.modules.is_explored(name)]:
        bits |= suite.modules.explore(name).problems
    for api in project.apis.values():
        bits = reduce(or_, map(suite.modules.problems.of, suite.names.problems_of(api)), bits)
    return suite.problems(bits)


class _Suite:
    def __init__(self, project: Project, cases: Iterable[Case], overrides: Mapping[str, str]) -> None:
        self.modules = Modules(project, overrides)
        self.names = self.modules.names
        self.cases = {case.name: case for case in cases}
        self._rows = {name: self.rows(case) for name, case in self.cases.items()}
        self._summaries = {name: self.modules.summary(rows) for name, rows in self._rows.items()}
        self._masked: dict[Problem, Problem] = {}

    def rows(self, case: Case) -> list[StepFacts]:
        return [self._row(objective) for objective in case.objectives]

    def _row(self, objective: Objective) -> StepFacts:
        if objective.module not in self.names.project.modules:
            problem = self.names.unknown_module(objective.module, objective.source)
            return StepFacts(objective.source, [(Verb.RUNS, ANY_MODULE)], [problem])
        self.modules.explore(objective.module)
        return StepFacts(objective.source, [(Verb.RUNS, objective.module)])

    def faults(self) -> dict[str, int]:
        """Variables live for the whole run, but only those from its own steps and the setups are sure to be set."""
        by_hook: dict[Hook | None, list[Case]] = {hook: [] for hook in (None, *Hook)}
        for case in self.cases.values():
            by_hook[case.hook].append(case)
        faults, sure, likely = {}, 0, 0
        for case in (*by_hook[Hook.SUITE_SETUP], *by_hook[Hook.SETUP]):
            faults[case.name] = self._faults(case, sure, 0)
            sure |= self._summaries[case.name].sets
        after_each = reduce(or_, (self._summaries[case.name].sets for case in by_hook[Hook.TEARDOWN]), 0)
        for case in by_hook[None]:
            faults[case.name] = self._faults(case, sure, likely)
            likely |= self._summaries[case.name].sets | after_each
        sure |= reduce(and_, (self._summaries[case.name].sets for case in by_hook[None]), -1)
        for case in (*by_hook[Hook.TEARDOWN], *by_hook[Hook.SUITE_TEARDOWN]):
            faults[case.name] = self._faults(case, sure, likely)
            sure |= self._summaries[case.name].sets
        return {name: faults[name] for name in self.cases}

    def _faults(self, case: Case, sure: int, likely: int) -> int:
        summary, variables = self._summaries[case.name], self.modules.variables
        found = [
            self._unset(case, name, warning=bool(variables.of(name) & likely))
            for name in variables.items(summary.needs & ~sure)
        ]
        if case.hook is None and not summary.checks:
            message = f"the test '{case.name}' checks nothing. End it with a check, such as Assert Presence."
            found.append(Problem(message, case.source, Code.FAILED, warning=True))
        return reduce(or_, map(self.modules.problems.of, found), summary.problems)

    def _unset(self, case: Case, name: str, *, warning: bool) -> Problem:
        setter = self.names.set_by_steps[name]
        if warning:
            message = (
                f"'{case.name}' uses '${{{name}}}', which only another test sets. Set it in a setup or in this one."
            )
        else:
            message = f"'{case.name}' uses '${{{name}}}' before any step has set it. Run the step at {setter} first."
        return Problem(message, self.modules.first_use(self._rows[case.name], name), Code.BAD_PARAMETER, warning)

    def problems(self, bits: int) -> list[Problem]:
        found = sorted(self.modules.problems.items(bits), key=lambda problem: problem.source or Source(""))
        for problem in found:
            if problem not in self._masked:
                self._masked[problem] = replace(problem, message=self.names.variables.secrets.mask(problem.message))
        return [self._masked[problem] for problem in found]
