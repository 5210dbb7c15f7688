"""Results and errors as they leave the server: plain data with every secret masked."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from http import HTTPStatus
from typing import Any

from optics.errors import Code, OpticsError
from optics.report import lines
from optics.results import Failure, StepResult
from optics.secrets import MASK, Secrets
from optics.variables import as_text
from optics.words import shorten

_STATUSES = {
    Code.NO_DRIVER: HTTPStatus.CONFLICT,
    Code.DRIVER_DID_NOT_START: HTTPStatus.FAILED_DEPENDENCY,
    Code.DRIVER_DIED: HTTPStatus.FAILED_DEPENDENCY,
    Code.NOT_FOUND: HTTPStatus.NOT_FOUND,
    Code.UNKNOWN_KEYWORD: HTTPStatus.NOT_FOUND,
    Code.FAILED: HTTPStatus.UNPROCESSABLE_ENTITY,
    Code.INTERNAL: HTTPStatus.INTERNAL_SERVER_ERROR,
}
_DEEPEST = 50


class RequestError(Exception):
    """An error whose secrets are masked, so that it can be sent to the client."""

    def __init__(self, failure: Failure, status: int | None = None) -> None:
        super().__init__(failure.message)
        self.failure = failure
        self.status = int(status or _STATUSES.get(Code(failure.code), HTTPStatus.BAD_REQUEST))

    @classmethod
    def with_message(cls, code: Code, message: str, status: int | None = None) -> "RequestError":
        return cls(Failure(code.value, message), status)

    @classmethod
    def of(cls, error: OpticsError, secrets: Secrets) -> "RequestError":
        return cls(secrets.scrub(Failure.of(error)))

    @property
    def body(self) -> dict[str, Any]:
        evidence = {name: value for name, value in vars(self.failure).items() if value not in (None, "", [])}
        detail = {"code": f"Code.{self.failure.code}", "status": self.status, "message": str(self.failure)}
        return {"detail": sendable(evidence | detail, Secrets())}

    @property
    def text(self) -> str:
        details = (f"{label}: {text}" for label, text in lines.failure_details(self.failure))
        return _encodable("\n".join([f"{self.failure.code} {self.failure}", *details]))


def sendable(value: Any, secrets: Secrets) -> Any:
    """Return the value as data that JSON can hold, with its secrets masked.

    A page's script may return anything: a secret as a key or a number, NaN, a date, or an object that holds itself.
    """
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int | float):
        return _sendable_number(value, secrets)
    if not isinstance(value, dict | list | tuple):
        return _encodable(secrets.mask(str(value)))
    return _sendable_container(value, secrets, (id(value),))


def _sendable_number(number: float, secrets: Secrets) -> float | str | None:
    if isinstance(number, float) and not math.isfinite(number):
        return None
    if secrets.held_by(as_text(number)):
        return MASK
    return number


def _sendable_container(value: Any, secrets: Secrets, ancestors: tuple[int, ...]) -> Any:
    """Convert a dict, list or tuple for `sendable`.

    `ancestors` has the ids of this container and those around it. A container that holds itself is replaced by None
    there.
    """

    def sendable_item(item: Any) -> Any:
        if not isinstance(item, dict | list | tuple):
            return sendable(item, secrets)
        if id(item) in ancestors or len(ancestors) >= _DEEPEST:
            return None
        return _sendable_container(item, secrets, (*ancestors, id(item)))

    if isinstance(value, dict):
        return {sendable(str(key), secrets): sendable_item(item) for key, item in value.items()}
    return list(map(sendable_item, value))


def _encodable(text: str) -> str:
    """Replace each lone surrogate, which a page's text may hold and UTF-8 cannot encode."""
    return text.encode(errors="replace").decode()


def step_report(records: list[StepResult]) -> dict[str, Any]:
    """Return what a passed step adds to its reply: what it matched, notes and heals. The records are masked already."""
    notes = []
    for record in records:
        notes += record.notes
    report: dict[str, Any] = {"matched": records[0].matched, "notes": notes}
    if heals := [record.heal for record in records if record.heal]:
        suggested_steps = []
        for heal in heals:
            suggested_steps += [vars(step) for step in heal.steps]
        report["healed"] = True
        report["heal_summary"] = "; ".join(map(lines.heal_line, heals))
        report["suggested_steps"] = suggested_steps
    return {name: sendable(value, Secrets()) for name, value in report.items() if value}


def step_event(step: StepResult, *, running: bool) -> dict[str, Any]:
    event: dict[str, Any] = sendable(asdict(step), Secrets())
    if event["heal"]:
        event["heal"]["from"] = event["heal"].pop("from_")
    if running:
        event["status"] = "running"
    return event


def validation_error(faults: Sequence[Mapping[str, Any]]) -> RequestError:
    """Return an error from pydantic's first faults in a request. The values are left out, as they may be secrets."""
    sentences = []
    for fault in faults[:3]:
        location = ".".join(map(str, fault["loc"]))
        sentences.append(f"{shorten(location)}: {fault['msg']}.")
    return RequestError.with_message(Code.BAD_PARAMETER, " ".join(sentences))
