"""The MCP tools' descriptions. A keyword's tool is described from the keyword registry."""

from typing import Any

from mcp.types import Tool, ToolAnnotations
from pydantic import BaseModel, ConfigDict, Field

from optics.keywords.declaration import AREA_DEFAULTS, Effect, Group, Keyword, Parameter, Trait
from optics.keywords.parameters import ELEMENT, ELEMENTS
from optics.keywords.registry import keywords
from optics.server.project import SessionRequest

_NUMBERS = ("seconds", "percent", "pixels")
_ELEMENT = "Its visible text, a row of read_screen such as e7, or a locator such as css=#save or label=Email."


class Start(BaseModel):
    model_config = ConfigDict(extra="forbid")

    driver: str | None = Field(None, description="playwright, selenium or appium. By default the project's.")
    url: str | None = Field(None, description="A remote driver's server. Not the app: open that with launch_app.")
    capabilities: dict[str, Any] | None = Field(None, description="Such as headless, viewport or element_timeout_ms.")
    elements_sources: list[str] | None = None
    text_detection: list[str] | None = None
    image_detection: list[str] | None = None
    project_path: str | None = Field(None, description="A project inside the served folder, by default that folder.")
    ai_self_heal: bool | None = Field(None, description="Let a model finish a step whose element is not found.")
    llm_provider: str | None = None
    llm_model: str | None = None

    def session_request(self) -> SessionRequest:
        drivers = None
        if self.driver or self.url or self.capabilities:
            name = self.driver or "playwright"
            drivers = [{name: {"url": self.url, "capabilities": self.capabilities}}]
        return SessionRequest.model_validate(self.model_dump() | {"driver_sources": drivers})


def keyword_tools() -> dict[str, Keyword]:
    return {slug: keyword for slug, keyword in keywords().items() if _is_worth_a_tool(keyword)}


def _is_worth_a_tool(keyword: Keyword) -> bool:
    """Whether the keyword is offered as a tool.

    A keyword that returns a picture is not: its base64 would flood an agent's context. `screenshot` and `read_screen`
    are offered instead.
    """
    does_nothing = keyword.group is Group.APP and keyword.effect is Effect.NONE
    return not does_nothing and Trait.RETURNS_PICTURE not in keyword.traits


def all_tools() -> list[Tool]:
    starting = "Start a browser or a device, and get the session_id that the other tools take. Then call launch_app."
    reading = "List the screen's controls and text, one a row. Pass a row's name, such as e7, as an element."
    wanted = {"about": {"type": "string", "description": "Words of what you seek, for a page too long to list."}}
    return [
        Tool(name="start_session", description=starting, input_schema=Start.model_json_schema()),
        _tool("terminate_session", "Close a session's browser. Call it when you have finished."),
        _tool("read_screen", reading, wanted, read_only=True),
        _tool("screenshot", "A picture of the screen, with secrets blanked.", read_only=True),
        *map(_keyword_tool, keyword_tools().values()),
    ]


def _keyword_tool(keyword: Keyword) -> Tool:
    # The area parameters and event_name are accepted but not listed: they would double what an agent must read.
    shown = [parameter for parameter in keyword.parameters if parameter.name not in (*AREA_DEFAULTS, "event_name")]
    properties = {parameter.name: _schema(parameter) for parameter in shown}
    required = [parameter.name for parameter in shown if parameter.default is None]
    return _tool(keyword.slug, keyword.description, properties, required, read_only=keyword.group is Group.CHECK)


def _tool(
    name: str,
    description: str,
    properties: dict[str, Any] | None = None,
    required: list[str] | None = None,
    *,
    read_only: bool = False,
) -> Tool:
    schema = {
        "type": "object",
        "properties": {"session_id": {"type": "string"}, **(properties or {})},
        "required": ["session_id", *(required or [])],
    }
    hints = ToolAnnotations(read_only_hint=True) if read_only else None
    return Tool(name=name, description=description, input_schema=schema, annotations=hints)


def _schema(parameter: Parameter) -> dict[str, Any]:
    """Return the parameter's JSON Schema."""
    if parameter.repeats:
        return {"type": "array", "items": {"type": "string"}}
    kind = parameter.type
    if kind in (ELEMENT, ELEMENTS):
        return _element_schema(several=kind is ELEMENTS)

    schema: dict[str, Any] = {"type": "string"}
    sentences = []
    if "true" in kind.choices:
        schema["type"] = "boolean"
    elif kind.label in _NUMBERS:
        schema["type"] = "number"
        sentences.append(f"In {kind.label}.")
    elif kind.label == "integer":
        schema["type"] = "integer"
    elif kind.choices:
        schema["enum"] = list(kind.choices)
    if parameter.default:
        sentences.append(f"By default {parameter.default}.")
    if sentences:
        schema["description"] = " ".join(sentences)
    return schema


def _element_schema(*, several: bool) -> dict[str, Any]:
    description = _ELEMENT
    if several:
        description += " Divide several with |."
    return {"type": "string", "description": description}
