"""Which failures a test goes on after, and the failure that lists them at its end."""

from collections.abc import Sequence
from dataclasses import replace

from optics.errors import Code, OpticsError
from optics.heal.trials import HealRefused
from optics.keywords.binding import bind
from optics.project.model import Step
from optics.results import Failure, StepResult
from optics.variables import Variables

# A mistake in the step, or a dead browser, is not the check's verdict.
_VERDICTS = (Code.NOT_FOUND, Code.FAILED, Code.MISSING)


def soften(step: Step, error: OpticsError, variables: Variables) -> bool:
    """Whether the step is a soft check that has given its verdict. Its `store_as` is then set to false."""
    if error.code not in _VERDICTS or isinstance(error, HealRefused):
        return False
    call = bind(step)
    if not (call.soft and call.soft.read(variables)):
        return False
    if call.store_as:
        variables.store(call.store_as, False)
    return True


def go_on_after(records: Sequence[StepResult]) -> None:
    """Mark a failed step, the first record. The steps inside it keep no failure, so that it is listed once."""
    record, *inner = records
    record.went_on = True
    for each in inner:
        if each.error and not each.went_on:
            each.tried = True
            record.screenshot = record.screenshot or each.screenshot
            record.page_source = record.page_source or each.page_source


def listing_of(steps: Sequence[StepResult]) -> Failure | None:
    """One failure for all of these steps, or None if there are none."""
    failures = [step.error for step in steps if step.error]
    if len(failures) < 2:
        return next((replace(failure, notes=[*failure.notes]) for failure in failures), None)
    listed = " ".join(f"({number}) {failure}" for number, failure in enumerate(failures, 1))
    return Failure(Code.FAILED.value, f"{len(failures)} steps failed: {listed}")
