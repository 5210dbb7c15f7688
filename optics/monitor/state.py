"""What the monitor remembers between runs, in `.optics/local/monitor.json`. It holds no address of any alert."""

import json
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from pydantic import TypeAdapter

from optics.report.files import Warn
from optics.storage import refuse_newer_format, write_atomically

FORMAT = 1


class CaseHealth(StrEnum):
    PASSING = "passing"
    HEALED = "healed"
    DRAFT = "draft"
    FAILING = "failing"


@dataclass
class AnnouncedState:
    """What was last announced about a test, and what its runs have shown since."""

    health: CaseHealth = CaseHealth.PASSING
    since: float = 0  # When this health was first announced, as a Unix time.
    announced: float = 0  # When it was last announced, reminders included.
    run: str = ""  # The folder of the run that its alert points to.
    failures: int = 0  # Failed runs in a row, whether or not they were announced.
    heals: list[str] = field(default_factory=list)  # The elements and locators whose heals have been announced.
    test: str = ""  # Its name without the configuration. Older releases did not store it.
    streaks: list[int] = field(default_factory=list)  # For each of its latest passes, the failed runs just before it.
    is_unsteady: bool = False  # Whether or not that was announced.
    unsteady_announced: bool = False
    unsteady_run: str = ""  # The folder of the run that the Unsteady alert points to.
    failed_run: str = ""  # The folder of its latest failed run.
    failed_details: list[str] = field(default_factory=list)  # What an alert says of that failure.
    reminder_held: bool = False  # It was announced as failing, and alerts have been held back since.
    approval_held: list[str] = field(default_factory=list)  # What to say of a draft that was approved meanwhile.

    def runs_in_use(self) -> set[str]:
        in_use = {self.unsteady_run}
        if self.health is not CaseHealth.PASSING:
            in_use.add(self.run)
        may_be_a_blip = self.failures and self.health is not CaseHealth.FAILING
        if self.is_unsteady or may_be_a_blip:
            in_use.add(self.failed_run)
        return in_use - {""}


@dataclass
class Alert:
    title: str
    body: str
    footer: str  # Optics' own words, with paths and commands that must stay as they are.
    level: str  # Apprise's notification type: failure, warning or success.
    run: str = ""  # The folder of the run that it points to.
    delivered_to: list[str] = field(default_factory=list)  # A short hash of each address that received it.
    failed_runs: list[str] = field(default_factory=list)  # The folders of earlier runs that it points to.

    def __str__(self) -> str:
        return f"{self.title}\n\n{self.body}\n\n{self.footer}"


@dataclass
class MonitorState:
    format: int = FORMAT
    standings: dict[str, AnnouncedState] = field(default_factory=dict)  # By the test's title.
    outbox: list[Alert] = field(default_factory=list)  # Alerts that some address has yet to get.
    warnings: list[str] = field(default_factory=list)  # The last run's warnings, which are not printed again.
    metrics_file: str | None = None  # The last known metrics file, used when the config is too broken to name it.

    def runs_in_use(self) -> set[str]:
        """Return the folders of the runs that an open problem or an undelivered alert points to."""
        open_problems = {run for state in self.standings.values() for run in state.runs_in_use()}
        return open_problems | {run for alert in self.outbox for run in (alert.run, *alert.failed_runs)}


_ADAPTER = TypeAdapter(MonitorState)


def read_state(path: Path, warn: Warn) -> MonitorState:
    try:
        stored = json.loads(path.read_bytes())
        refuse_newer_format(stored, FORMAT, path)
        return _ADAPTER.validate_python(stored)
    except FileNotFoundError:
        return MonitorState()
    except (OSError, ValueError, KeyError, TypeError):
        warn(f"{path} cannot be read, so the monitor starts afresh and announces open failures again.")
        return MonitorState()


def write_state(path: Path, state: MonitorState, warn: Warn) -> None:
    try:
        write_atomically(path, _ADAPTER.dump_json(state, indent=1))
    except OSError as error:
        warn(f"Cannot write {path}: {error.strerror}. Alerts will repeat until it can be written.")
