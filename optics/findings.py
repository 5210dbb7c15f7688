"""What `optics doctor` reports. A driver adds its own by defining `diagnose(self) -> Iterable[Finding]`."""

from dataclasses import dataclass
from enum import StrEnum


class Health(StrEnum):
    OK = "ok"
    OPTIONAL = "optional"  # Not installed, and nothing here asks for it.
    WARNING = "warning"  # Tests run, but without something that the project asks for.
    PROBLEM = "problem"  # Tests cannot run.


@dataclass(frozen=True)
class Finding:
    subject: str
    status: Health
    message: str  # Unless all is well, it ends with the fix.
