"""`/save`: the kept steps as a test and a module in the project's own files."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from optics.errors import Code, OpticsError
from optics.keywords.registry import keywords
from optics.lint.suite import check_cases
from optics.live.recording import module_run_by
from optics.live.session import LiveSession
from optics.project.edits import Edits
from optics.project.model import Objective, Project, Step
from optics.report.console import nearby
from optics.variables import names_in
from optics.words import plural

_NEW_CONFIG = """\
driver_sources:
  - playwright:
      enabled: true

# For plain English in `optics live`, enable a model. It is sent the screen.
llm_models:
  - gemini:
      enabled: false
"""


def save(live: LiveSession, test: str, module: str, confirm: Callable[[str], bool]) -> bool:
    """False when the user would not have something replaced. Either every file is written or none."""
    recording, project = live.recording, live.read_project()
    if not recording.unsaved:
        raise OpticsError(Code.BAD_PARAMETER, "there is nothing to save. A step is kept once it has passed.")
    rows, steps = _laid_out(recording.steps, module, project)
    steps = [*(reader for reader in recording.secret_readers() if _reads_for(reader, steps)), *steps]
    if not all(map(confirm, _questions(project, test, rows))):
        live.view.say("Nothing was saved. Your steps are still here: /save them under other names.")
        return False
    edits = Edits(project, keywords())
    edits.replace_steps(module, steps) if module in project.modules else edits.add_module(module, steps)
    earlier = {row.module: row for row in project.cases[test].objectives} if test in project.cases else {}
    edits.set_test(test, [earlier.pop(row, Objective(row)) for row in rows])
    wanted = recording.used_names() | set(recording.named)
    elements = {name: locator for name, locator in recording.elements.items() if name in wanted}
    for name, locator in elements.items():
        edits.add_element(name, locator)
    if not project.config_file and not project.settings.driver_sources:
        edits.write("config.yaml", _NEW_CONFIG)
    files = edits.commit()
    _seed_memory(live, test, steps)
    live.start_over(rows)
    what = plural(len(steps), "step") + f" and {plural(len(elements), 'new element')}" * bool(elements)
    live.view.say(("Saved ", "bold green"), f"'{test}' with {what}: {', '.join(sorted(files)) or 'no file changed'}")
    _say_how_to_run(live, live.read_project(), test)
    return True


def _laid_out(kept: Sequence[Step], module: str, project: Project) -> tuple[list[str], list[Step]]:
    """The test's rows and the module's steps. Modules that were run first become rows of their own."""
    steps: list[Step] = []
    for step in kept:
        # A module cannot run itself, so steps that carry on from it take in what it held.
        steps += (
            project.modules[module].steps if module_run_by(step) == module and module in project.modules else [step]
        )
    leading = list(takewhile(bool, map(module_run_by, steps[:-1])))
    return [*map(str, leading), module], steps[len(leading) :]


def _reads_for(reader: Step, steps: Sequence[Step]) -> bool:
    cells = [cell for step in steps for cell in step.cells]
    return any(reader.cells[0] in cell for cell in cells) and reader.cells[1] not in cells


def _questions(project: Project, test: str, rows: list[str]) -> list[str]:
    module, replaced = rows[-1], []
    if old := project.modules.get(module):
        users = [name for name, case in project.cases.items() if module in (row.module for row in case.objectives)]
        others = ", ".join(f"'{name}'" for name in users if name != test)
        replaced.append(f"the module '{module}' at {old.source}" + f" (also used by {others})" * bool(others))
    if case := project.cases.get(test):
        old_rows = [row.module for row in case.objectives]
        if rows[: len(old_rows)] != old_rows:
            replaced.append(f"the test '{test}' at {case.source}")
    return [f"Replace {' and '.join(replaced)}?"] if replaced else []


def _seed_memory(live: LiveSession, test: str, steps: Sequence[Step]) -> None:
    """How the saved steps' elements looked. Heals are left for a run of the test to confirm."""
    if not live.session.is_running:
        return
    store = live.session.run_context.store
    cells = [cell for step in steps for cell in step.cells]
    used = {*cells, *(cell.removeprefix("element=") for cell in cells), *(n for cell in cells for n in names_in(cell))}
    live.session.end_test(passed=True)
    live.session.begin_test(isolate=False)
    for update in store.updates():
        looks = update.seen if update.subject.element in used else []
        update.seen = [replace(look, test=test) if look.test else look for look in looks]
        update.glimpsed, update.heals, update.recovered = [], [], []
    store.save()


def _say_how_to_run(live: LiveSession, project: Project, test: str) -> None:
    modules = (project.modules.get(row.module) for row in project.cases[test].objectives)
    used = {name for module in modules if module for step in module.steps for name in names_in(" ".join(step.cells))}
    hidden = [name for name, source in live.recording.secrets.items() if not source and name in used]
    given = [*hidden, *(name for name in live.session.run_context.options.variables if name in used)]
    hooks = [case for case in project.cases.values() if case.hook and case.name != test]
    for problem in check_cases(project, [*hooks, project.cases[test]], dict.fromkeys(given, "?"))[test]:
        live.view.warning(str(problem))
    for name in hidden:
        live.view.say(f"A secret was saved as ${{{name}}}, without its value. Give the value when you run the test.")
    folder = [] if project.root == Path.cwd() else [nearby(project.root)]
    command = shlex.join(["optics", "execute", *folder, "--include", test])
    live.view.say(("Run it with: ", "dim"), command, *(f" --var {name}=..." for name in given))
