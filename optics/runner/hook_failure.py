"""A hook's failure, as the tests that it ran around report it."""

from optics.errors import Code
from optics.results import CaseResult, Failure


def failed_hook(hook: CaseResult) -> Failure:
    cause = hook.error or Failure(Code.FAILED.value, "it did not finish.")
    return Failure(cause.code, f"the {hook.hook} '{hook.name}' failed: {cause.message}", cause.source)
