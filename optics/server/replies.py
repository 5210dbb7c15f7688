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
    """An error that is fit to send."""

    def __init__(self, failure: Failure, status: int | None = None) -> None:
        super().__init__(failure.message)
        self.failure = failure
        self.status = int(status or _STATUSES.get(Code(failure.code), HTTPStatus.BAD_REQUEST))

    @classmethod
    def saying(cls, code: Code, message: str, status: int | None = None) -> "RequestError":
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
        return _whole("\n".join([f"{self.failure.code} {self.failure}", *details]))


def sendable(value: Any, secrets: Secrets) -> Any:
    """A script may return anything: a secret as a key or a number, NaN, a date, or an object that holds itself."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int | float):
        is_finite = isinstance(value, int) or math.isfinite(value)
        return (MASK if secrets.held_by(as_text(value)) else value) if is_finite else None
    if not isinstance(value, dict | list | tuple):
        return _whole(secrets.mask(str(value)))
    return _sendable_inside(value, secrets, (id(value),))


def _sendable_inside(value: Any, secrets: Secrets, around: tuple[int, ...]) -> Any:
    def inner(item: Any) -> Any:
        if not isinstance(item, dict | list | tuple):
            return sendable(item, secrets)
        is_endless = id(item) in around or len(around) >= _DEEPEST
        return None if is_endless else _sendable_inside(item, secrets, (*around, id(item)))

    if isinstance(value, dict):
        return {sendable(str(key), secrets): inner(item) for key, item in value.items()}
    return list(map(inner, value))


def _whole(text: str) -> str:
    """Half of a surrogate pair, which a page's text may hold, cannot be sent."""
    return text.encode(errors="replace").decode()


def step_report(records: list[StepResult]) -> dict[str, Any]:
    """What a passed step adds to its result. The records are masked already."""
    report: dict[str, Any] = {"matched": records[0].matched, "notes": [n for step in records for n in step.notes]}
    if heals := [step.heal for step in records if step.heal]:
        report |= {
            "healed": True,
            "heal_summary": "; ".join(map(lines.heal_line, heals)),
            "suggested_steps": [vars(step) for heal in heals for step in heal.steps],
        }
    return {name: sendable(value, Secrets()) for name, value in report.items() if value}


def step_event(step: StepResult, *, running: bool) -> dict[str, Any]:
    event: dict[str, Any] = sendable(asdict(step), Secrets())
    if event["heal"]:
        event["heal"]["from"] = event["heal"].pop("from_")
    return event | ({"status": "running"} if running else {})


def invalid(faults: Sequence[Mapping[str, Any]]) -> RequestError:
    """From pydantic's account of a request. The values are left out, as they may be secrets."""
    said = (f"{shorten('.'.join(map(str, fault['loc'])))}: {fault['msg']}." for fault in faults[:3])
    return RequestError.saying(Code.BAD_PARAMETER, " ".join(said))
