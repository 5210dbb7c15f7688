"""Finding the mistakes in tests and hooks without running them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from operator import or_

from optics.errors import Code, Problem, Source
from optics.lint.modules import EVERY_VARIABLE, Modules
from optics.lint.names import ADD_VARIABLE, UndefinedVariable
from optics.lint.steps import ANY_MODULE, StepFacts, Verb
from optics.lint.users import session_and_mock_problems
from optics.project.kinds import misspelling_of
from optics.project.model import Case, Hook, Objective, Project
from optics.words import did_you_mean, slug


def check_cases(project: Project, cases: Sequence[Case], overrides: Mapping[str, str]) -> dict[str, list[Problem]]:
    """The errors and warnings of each test and hook, by its name. The tests are given in the order of the run."""
    suite = _Suite(project, cases, overrides)
    problems = {name: suite.problems(bits) for name, bits in suite.problem_bits_by_case().items()}
    return {case.name: problems[case.written_name] for case in cases}


def check_suite(project: Project, cases: Iterable[Case], overrides: Mapping[str, str]) -> list[Problem]:
    """The problems of these cases and of every module that no test or hook uses, each once."""
    suite = _Suite(project, cases, overrides)
    bits = 0
    for case_bits in suite.problem_bits_by_case().values():
        bits |= case_bits
    # A module that only an unselected test runs is in use, so it is explored here and its problems are left out.
    for case in project.cases.values():
        if case.name not in suite.cases:
            suite.explore(case)
    unused = [name for name in project.modules if not suite.modules.is_explored(name)]
    for name in unused:
        bits |= suite.modules.explore(name).problems
    for api in project.apis.values():
        for problem in suite.names.problems_of(api):
            bits |= suite.modules.problems.of(problem)
    for problem in session_and_mock_problems(project):
        bits |= suite.modules.problems.of(problem)
    return suite.problems(bits)


def _add_column(test: Case, missing: str = "") -> str:
    assert test.row
    assert test.data
    columns = list({slug(name): name for name in reversed(test.row.values)}.values())[::-1]
    return (
        did_you_mean(missing, columns) or f" Add that column to {test.data.path}, which has {', '.join(columns[:20])}."
    )


class _Suite:
    def __init__(self, project: Project, cases: Iterable[Case], overrides: Mapping[str, str]) -> None:
        self.modules = Modules(project, overrides)
        self.names = self.modules.names
        # The rows of a test have the same steps and columns, so one stands for them all.
        self.cases = {case.written_name: replace(case, name=case.written_name) for case in cases}
        self.names.columns = {name for case in self.cases.values() if case.row for name in case.row.values}
        self._steps = {name: self.explore(case) for name, case in self.cases.items()}
        self._summaries = {name: self.modules.summary(steps) for name, steps in self._steps.items()}
        self._masked: dict[Problem, Problem] = {}

    def explore(self, case: Case) -> list[StepFacts]:
        """Summarise the case's modules, and return each objective as the facts of a step that runs its module."""
        return [self._explore_objective(objective) for objective in case.objectives]

    def _explore_objective(self, objective: Objective) -> StepFacts:
        if objective.module not in self.names.project.modules:
            problem = self.names.unknown_module(objective.module, objective.source)
            return StepFacts(objective.source, [(Verb.RUNS, ANY_MODULE)], [problem])
        self.modules.explore(objective.module)
        return StepFacts(objective.source, [(Verb.RUNS, objective.module)])

    def problem_bits_by_case(self) -> dict[str, int]:
        """The problems of each case, found by following the variables through the cases in the order of the run.

        Variables live for the whole run, but a test can rely only on variables that it or a setup sets. A variable
        from an earlier test or a teardown is only `likely` to be set, and using it gives a warning.
        """
        bits = {}
        sure = 0
        for case in self._cases_of(Hook.SUITE_SETUP, Hook.SETUP):
            bits[case.name] = self._problem_bits(case, sure, likely=0)
            sure |= self._summaries[case.name].sets

        set_by_teardowns = 0
        for case in self._cases_of(Hook.TEARDOWN):
            set_by_teardowns |= self._summaries[case.name].sets

        likely = 0
        set_by_every_test = EVERY_VARIABLE
        for case in self._cases_of(None):
            bits[case.name] = self._problem_bits(case, sure, likely)
            likely |= self._summaries[case.name].sets | set_by_teardowns
            set_by_every_test &= self._summaries[case.name].sets

        sure |= set_by_every_test
        for case in self._cases_of(Hook.TEARDOWN, Hook.SUITE_TEARDOWN):
            bits[case.name] = self._problem_bits(case, sure, likely)
            sure |= self._summaries[case.name].sets
        return {name: bits[name] for name in self.cases}

    def _cases_of(self, *hooks: Hook | None) -> list[Case]:
        """The cases of each kind of hook in turn. None stands for the tests."""
        cases = []
        for hook in hooks:
            cases += [case for case in self.cases.values() if case.hook is hook]
        return cases

    def _problem_bits(self, case: Case, sure: int, likely: int) -> int:
        summary = self._summaries[case.name]
        variables = self.modules.variables
        if case.data and case.data.problem:
            # Its columns are not known, so every other mistake may only follow from this one.
            return self.modules.problems.of(case.data.problem)
        bits = summary.problems
        if case.row:
            bits = self._with_columns_named(case, bits) | self._overwritten_columns(case, case.row.values)
            bits |= self._unused_data(case, case.row.values)
        for name in variables.items(summary.needs & ~sure & ~self._columns_for(case)):
            is_likely_set = bool(variables.of(name) & likely)
            bits |= self.modules.problems.of(self._unset_variable(case, name, warning=is_likely_set))
        if case.hook is None and not summary.checks:
            message = f"the test '{case.name}' checks nothing. End it with a check, such as Assert Presence."
            bits |= self.modules.problems.of(Problem(message, case.source, Code.FAILED, warning=True))
        return bits

    def _columns_for(self, case: Case) -> int:
        """A test's own setup and teardown have its columns too."""
        columns = self.names.columns if case.hook in (Hook.SETUP, Hook.TEARDOWN) else ()
        return sum(map(self.modules.variables.of, case.row.values if case.row else columns))

    def _overwritten_columns(self, case: Case, columns: Iterable[str]) -> int:
        """After such a step every row may check the same value. Only the test's own step can have meant it."""
        bits = 0
        for name in self.names.set_by_steps.keys() & columns:
            for setter in (*self._cases_of(Hook.SETUP), case):
                if self._summaries[setter.name].sets & self.modules.variables.of(name):
                    message = f"'{setter.name}' sets '${{{name}}}', and so replaces that column of '{case.name}'."
                    problem = Problem(f"{message} Rename one.", setter.source, Code.BAD_PARAMETER, setter is case)
                    bits |= self.modules.problems.of(problem)
        return bits

    def _unused_data(self, case: Case, columns: Iterable[str]) -> int:
        """With a misspelt column beside an element of the right name, every row would check that element."""
        users = (*self._cases_of(Hook.SETUP, Hook.TEARDOWN), case)
        mentioned = reduce(or_, (self._summaries[user.name].mentions for user in users))
        if self._summaries[case.name].problems or any(mentioned & self.modules.variables.of(name) for name in columns):
            return 0
        message = f"'{case.name}' uses no column of its data file, so every row would do the same."
        meant = next(filter(None, (misspelling_of(name, self.names.variables.names()) for name in columns)), None)
        fix = f" Is a column meant to be '{meant}'?" if meant else " Check their names."
        return self.modules.problems.of(Problem(message + fix, case.source, Code.BAD_PARAMETER, warning=not meant))

    def _with_columns_named(self, case: Case, bits: int) -> int:
        """Reword each unknown variable as a column that the test's data lacks."""
        for problem in list(self.modules.problems.items(bits)):
            if isinstance(problem, UndefinedVariable) and problem.message.endswith(ADD_VARIABLE):
                reworded = replace(problem, message=problem.message.removesuffix(ADD_VARIABLE) + _add_column(case))
                bits = bits & ~self.modules.problems.of(problem) | self.modules.problems.of(reworded)
        return bits

    def _unset_variable(self, case: Case, name: str, *, warning: bool) -> Problem:
        setter = self.names.set_by_steps.get(name)
        if name not in self.names.set_by_steps:
            fix = _add_column(case, name) if case.row else " Give it a data file, or add the variable to the elements."
            message = f"'{case.name}' uses '${{{name}}}', which only another test's data has.{fix}"
        elif warning:
            message = (
                f"'{case.name}' uses '${{{name}}}', which only another test sets. Set it in a setup or in this one."
            )
        else:
            message = f"'{case.name}' uses '${{{name}}}' before any step has set it. Run the step at {setter} first."
        source = self.modules.first_use(self._steps[case.name], name)
        return Problem(message, source, Code.BAD_PARAMETER, warning)

    def problems(self, bits: int) -> list[Problem]:
        """The problems that these bits stand for, in the order of their files and lines, with secrets masked."""
        found = sorted(self.modules.problems.items(bits), key=lambda problem: problem.source or Source(""))
        for problem in found:
            if problem not in self._masked:
                self._masked[problem] = replace(problem, message=self.names.variables.secrets.mask(problem.message))
        return [self._masked[problem] for problem in found]
