"""What an app is still doing about the last action."""

import math
from dataclasses import dataclass

# Each of a driver's waits has its own limit. These seconds end an app that starts one after another for ever.
LONGEST_WAIT_FOR_REST = 60


@dataclass(frozen=True)
class Activity:
    awaited: str = ""  # What a check must still wait for, such as `POST /orders`. Empty when the app is at rest.
    is_prompted: bool = False  # Whether an input led to it, and not the loading of the page.
    # A sign of work that has outlasted that wait, such as a progress bar. No absence is proven while it shows.
    busy: str = ""
    timer_due: bool = False  # The action set a timer that runs soon, and may bring something up.

    # These tell a message that went by itself from one that the server's answer took back.
    page: str = ""  # Differs once the page has been left.
    is_new_page: bool = False  # The last action led to this page.
    since_action: float = 0
    since_answer: float = math.inf


LEAVING = Activity(awaited="the next page", is_prompted=True)
