"""The suite's own keywords."""

import base64

from optics import Optics, keyword


@keyword
def get_api_token(user: str, password: str) -> str:
    """Return what the API takes after `Authorization: Basic`."""
    return base64.b64encode(f"{user}:{password}".encode()).decode()


@keyword
def assert_open_issues(optics: Optics, expected: int) -> None:
    """Fail unless both the list and its counter have this many open issues."""
    optics.assert_count("row=opened", expected)
    optics.assert_presence(f"{expected} Open")
