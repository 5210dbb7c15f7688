"""The cautions of a draft: building each kind, and telling the kind of a stored one.

A caution is a reason for a person to review the draft. Only this module looks at a caution's text.
"""

from collections.abc import Iterable

# Cautions are stored as plain strings, so these two beginnings are part of the stored format. Do not reword them.
_AUTHORING_PREFIX = "In '"
_UNTRIED_PREFIX = "These steps have not passed under"

SERVER_ERROR = "A request had ended in a server error when the test failed."
WRITTEN_BY_MODEL = "A model wrote these steps and their checks. Make sure that the checks prove the objective."
NO_CHECK_FOLLOWS = "No check follows the new steps, so nothing shows that they work."
ONLY_ABSENCE_CHECK_FOLLOWS = "Only a check for absence follows the new steps, and a wrong screen would pass it too."


def authoring_caution(module: str, text: str) -> str:
    """Build a caution about something that happened while a model wrote the module's steps."""
    return f"{_AUTHORING_PREFIX}{module}', {text}"


def is_authoring_caution(caution: str) -> bool:
    return caution.startswith(_AUTHORING_PREFIX)


def untried_caution(configurations: Iterable[str]) -> str:
    """Build the caution that lists the configurations under which the draft's steps have not passed yet.

    A later run that passes under every configuration removes it. All other cautions stay on the draft.
    """
    names = ", ".join(map(repr, configurations))
    return f"{_UNTRIED_PREFIX} {names}."


def is_untried_caution(caution: str) -> bool:
    return caution.startswith(_UNTRIED_PREFIX)


def changed_check_caution(module: str, change: str) -> str:
    return f"A check changed in '{module}': {change}."


def turned_down_caution(version_number: int, *, reverted: bool) -> str:
    verdict = "reverted" if reverted else "declined"
    return f"These are the steps of version {version_number}, which was {verdict}."
