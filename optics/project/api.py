"""HTTP calls as the `api` block describes them."""

from dataclasses import dataclass, field
from typing import Any

from optics.errors import Source


@dataclass(frozen=True)
class ApiCall:
    name: str  # `collection.api`
    base_url: str = ""
    endpoint: str = ""
    method: str = "GET"
    headers: dict[str, str] = field(default_factory=dict)  # The collection's headers, overridden by the call's own.
    body: Any = None
    timeout: float = 30.0
    expected_status: int | None = None
    json_schema: dict[str, Any] | None = None
    assertions: list[tuple[str, str]] = field(default_factory=list)  # Path and condition.
    extract: dict[str, str] = field(default_factory=dict)  # Variable name to path.
    source: Source | None = None
