"""Telling, before a model's step runs, that the test's checks hold without it."""

from collections.abc import Sequence

from optics.authoring.trial_run import TrialRun
from optics.keywords.declaration import Effect
from optics.keywords.parameters import MODULE
from optics.project.model import Project, Step
from optics.versions.expanded_test import call_of, checks_in, is_absence_check, is_screen_check

# Such a step may hide a check, as a Condition does, or set what a later check looks for.
_OPAQUE_EFFECTS = (Effect.NONE, Effect.RUN_MODULES, Effect.CALL_API, Effect.ANYTHING)


def checks_hold_already(trial: TrialRun, rest: Sequence[Step]) -> bool:
    """Whether every check in the rest of the test passes now. False when that cannot be told."""
    # A check would write its picture.
    if trial.session.run_context.options.update_baselines or not _are_plain(rest, trial.project):
        return False
    checks = list(checks_in(rest, trial.project))
    # A draft with no check, or only those for absence, has a caution of its own.
    if all(map(is_absence_check, checks)):
        return False
    return all(is_screen_check(check) and trial.passes_now(check) for check in checks)


def _are_plain(steps: Sequence[Step], project: Project, entered: tuple[str, ...] = ()) -> bool:
    """Whether all their checks are known, and look for what they would look for now."""
    return all(_is_plain(step, project, entered) for step in steps)


def _is_plain(step: Step, project: Project, entered: tuple[str, ...]) -> bool:
    call = call_of(step)
    if call is None or call.store_as or call.is_loop:
        return False
    if modules := call.of_type(MODULE):
        name = modules[0].cell
        is_known = name in project.modules and name not in entered
        return is_known and _are_plain(project.modules[name].steps, project, (*entered, name))
    return call.keyword.effect not in _OPAQUE_EFFECTS
