"""All that went wrong in a test: in its setups, its steps, its teardowns and each of its attempts."""

from dataclasses import replace

from optics.report.lines import ShownFailure, failures_of
from optics.results import CaseResult, StepResult
from optics.runner.hook_failure import failed_hook
from optics.runner.soft_checks import listing_of


def every_failure(case: CaseResult) -> list[ShownFailure]:
    """Return each failure of one attempt once, in the order that they came. A hook's says which hook it is from."""
    return [*_of_hooks(case, "setup"), *failures_of(_without_hooks(case)), *_of_hooks(case, "teardown")]


def attempts_of(case: CaseResult) -> list[tuple[str, CaseResult]]:
    """Return the attempts in order, with labels such as `attempt 1 of 3`. An only attempt has an empty label."""
    if not case.earlier_attempts:
        return [("", case)]
    attempts = [*case.earlier_attempts, case]
    return [(f"attempt {number} of {len(attempts)}", attempt) for number, attempt in enumerate(attempts, 1)]


def set_aside_failures(case: CaseResult) -> list[ShownFailure]:
    """Return the failures that re-authoring got past. The steps around a nested step repeat its error."""
    failed: list[StepResult] = []
    for step in case.set_aside:
        if not step.error or step.tried or step.went_on:
            continue
        if failed and step.depth > failed[-1].depth:
            failed.pop()
        failed.append(step)
    return [ShownFailure(step, step.error, step.screenshot) for step in failed if step.error]


def _of_hooks(case: CaseResult, kind: str) -> list[ShownFailure]:
    shown = []
    for hook in case.hooks:
        for each in failures_of(hook) if hook.hook == kind else ():
            message = failed_hook(replace(hook, error=each.failure)).message
            shown.append(each._replace(failure=replace(each.failure, message=message)))
    return shown


def _without_hooks(case: CaseResult) -> CaseResult:
    """A test that has no error or picture of its own takes those of its hooks."""
    error = None if _has_only_borrowed_error(case) else case.error
    is_hooks_picture = any(step.screenshot == case.screenshot for hook in case.hooks for step in hook.steps)
    return replace(case, hooks=[], error=error, screenshot=None if is_hooks_picture else case.screenshot)


def _has_only_borrowed_error(case: CaseResult) -> bool:
    """Whether its error just repeats a hook's, or lists its soft checks."""
    if case.error is None or case.failed_step():
        return False
    listing = listing_of(case.soft_failures())
    if listing and listing.message == case.error.message:
        return True
    # Masking may have changed the two messages in different ways, so they are not compared.
    failed_hooks = [hook for hook in case.hooks if hook.error and hook.error.source == case.error.source]
    return any(case.error.message.startswith(f"the {hook.hook} '") for hook in failed_hooks)
