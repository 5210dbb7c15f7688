"""The HTTP API's routes."""

import asyncio
import json
import uuid
from collections.abc import AsyncIterator, Callable
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, StreamingResponse
from fastapi.security import HTTPBearer
from fastapi.sse import EventSourceResponse
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from optics.errors import Code
from optics.keywords.reference import describe
from optics.keywords.registry import keywords
from optics.server.operations import SessionOperations
from optics.server.pool import LARGEST_BODY, SessionPool
from optics.server.project import SessionRequest
from optics.server.replies import RequestError, validation_error
from optics.server.session_thread import SessionThread, StepEvent
from optics.version import __version__


class Action(BaseModel):
    mode: Literal["keyword"] = "keyword"
    keyword: str = Field(max_length=200, examples=["Press Element"])
    params: list[Any] | dict[str, Any] | None = Field(
        None, description="In order, or by name. An inner list holds fallbacks.", examples=[["Sign in"]]
    )


class Template(BaseModel):
    name: str = Field(examples=["logo.png"])
    image_base64: str


class Result(BaseModel):
    execution_id: str = Field(default_factory=lambda: str(uuid.uuid4()))
    status: Literal["SUCCESS"] = "SUCCESS"
    data: dict[str, Any] = Field(description="`result`, and for a healed step `healed` and `suggested_steps`.")


class Detail(BaseModel):
    code: str = Field(examples=["Code.E0201"])
    status: int
    message: str


class Error(BaseModel):
    detail: Detail


async def _pool(request: Request) -> SessionPool:
    pool: SessionPool = request.app.state.pool
    return pool


ThePool = Annotated[SessionPool, Depends(_pool)]


async def _session(session_id: str, pool: ThePool) -> SessionThread:
    return pool.find(session_id)


TheSession = Annotated[SessionThread, Depends(_session)]
about = APIRouter(tags=["server"])
sessions = APIRouter(prefix="/v1/sessions", tags=["sessions"], responses={"4XX": {"model": Error}})


@about.get("/")
@about.get("/health")
async def health() -> dict[str, str]:
    return {"status": "ok", "version": __version__}


@about.get("/v1/keywords")
async def list_keywords() -> list[dict[str, Any]]:
    return list(map(describe, keywords().values()))


@sessions.post("/start")
async def start(pool: ThePool, session_request: SessionRequest | None = None) -> dict[str, Any]:
    """Start a browser or a device. The first step is usually Launch App."""
    return await pool.start(session_request or SessionRequest())


@sessions.delete("/{session_id}/stop")
async def stop(session_id: str, pool: ThePool) -> dict[str, str]:
    """Close the browser. A step that is running is cut short."""
    return await pool.stop(session_id)


@sessions.post("/{session_id}/action")
async def action(session: TheSession, step: Action) -> Result:
    """Run one keyword. A session's steps run in the order in which they arrive."""
    return await _run(session, step.keyword, step.params or ())


@sessions.post("/{session_id}/templates")
async def add_template(session: TheSession, template: Template) -> Result:
    """Keep a picture for this session. The result is the name that steps use as a locator."""
    return await _result_of(session, lambda operations: operations.add_template(template.name, template.image_base64))


@sessions.post("/{session_id}/api")
async def add_api(session: TheSession, definition: dict[str, Any]) -> Result:
    """Define HTTP calls for Invoke API, in the shape of a project's `api` block."""
    return await _result_of(session, lambda operations: operations.add_apis(definition))


@sessions.get("/{session_id}/screenshot")
async def screenshot(session: TheSession) -> Result:
    """A base64 PNG, with secrets blanked."""
    return await _run(session, "Capture Screenshot")


@sessions.get("/{session_id}/source")
async def source(session: TheSession) -> Result:
    """The page's source, in `data.page_source`."""
    captured = await _run(session, "Capture Pagesource")
    return Result(data={"page_source": captured.data["result"]})


@sessions.get("/{session_id}/elements")
async def elements(session: TheSession, filter_config: Annotated[list[str] | None, Query()] = None) -> Result:
    """The visible elements, each with its text, bounds and XPath."""
    params = []
    if filter_config:
        params.append(",".join(filter_config))
    return await _run(session, "Get Interactive Elements", params)


@sessions.get("/{session_id}/screen_elements")
async def screen_elements(session: TheSession) -> Result:
    """A screenshot together with the visible elements."""
    return await _run(session, "Get Screen Elements")


@sessions.get("/{session_id}/driver-id")
async def driver_id(session: TheSession) -> Result:
    return await _run(session, "Get Driver Session Id")


@sessions.get("/{session_id}/variables")
async def variables(session: TheSession) -> dict[str, Any]:
    """The project's elements and what the steps have stored, with secrets masked."""
    return {"variables": await session.do(SessionOperations.variables)}


@sessions.get("/{session_id}/events", response_class=StreamingResponse)
async def events(session: TheSession) -> StreamingResponse:
    """Server-sent events: each step as it starts and as it ends."""
    return _stream(session.events())


@sessions.get("/{session_id}/workspace/stream", response_class=StreamingResponse)
async def workspace(
    session: TheSession, interval_ms: Annotated[int, Query(ge=100, le=60_000)] = 1000
) -> StreamingResponse:
    """Server-sent events: a screenshot with its elements, whenever the screen has changed."""
    return _stream(_screen_changes(session, interval_ms / 1000))


async def _run(session: SessionThread, keyword: str, params: Any = ()) -> Result:
    return Result(data=await session.do(lambda operations: operations.run(keyword, params)))


async def _result_of(session: SessionThread, work: Callable[[SessionOperations], Any]) -> Result:
    return Result(data={"result": await session.do(work)})


async def _screen_changes(session: SessionThread, interval: float) -> AsyncIterator[StepEvent | None]:
    """Look at the screen after each interval. Yield it if it has changed, or else None."""
    last_sent = None
    while not session.ended:
        try:
            screen = await session.do(SessionOperations.workspace, keeps_alive=False)
        except RequestError:
            # A page that is being left has no picture yet.
            screen = None
        if screen and screen != last_sent:
            yield screen
            last_sent = screen
        else:
            yield None
        await asyncio.sleep(interval)


def _stream(events: AsyncIterator[StepEvent | None]) -> StreamingResponse:
    frames = (_frame(event) async for event in events)
    return EventSourceResponse(frames, headers={"Cache-Control": "no-store"})


def _frame(event: StepEvent | None) -> str:
    if not event:
        return ": ping\n\n"
    return f"data: {json.dumps(event)}\n\n"


async def _error_response(_: Request, error: Exception) -> JSONResponse:
    headers = None
    if isinstance(error, RequestValidationError):
        error = validation_error(error.errors())
    elif isinstance(error, HTTPException):
        headers = error.headers
        message = f"{error.detail}."
        if error.status_code == 413:
            message += f" The limit is {LARGEST_BODY // 1024**2} MB."
        error = RequestError.with_message(Code.BAD_PARAMETER, message, error.status_code)
    assert isinstance(error, RequestError)
    return JSONResponse(error.body, error.status, headers)


def build_app(pool: SessionPool, *, has_token: bool) -> FastAPI:
    dependencies = []
    if has_token:
        # AuthMiddleware checks the token. Declaring it here gives the OpenAPI page its Authorize button.
        dependencies.append(Depends(HTTPBearer(auto_error=False)))
    app = FastAPI(
        title="Optics",
        version=__version__,
        summary="Run keywords in a browser or on a phone, with healing.",
        dependencies=dependencies,
        max_body_size=LARGEST_BODY,
        redoc_url=None,
        exception_handlers=dict.fromkeys((RequestError, RequestValidationError, HTTPException), _error_response),
    )
    app.state.pool = pool
    app.include_router(about)
    app.include_router(sessions)
    return app
