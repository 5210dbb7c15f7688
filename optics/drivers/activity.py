"""What an app is still doing about the last action."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Activity:
    awaited: str = ""  # What a check must still wait for, such as `POST /orders`. Empty when the app is at rest.
