"""The capabilities that Optics reads itself. The server gets the rest."""

from typing import Any, TypeVar

from pydantic import Field, ValidationError

from optics.errors import Code, OpticsError
from optics.project.capabilities import Viewport
from optics.project.settings import Amount, Engine, Section
from optics.project.site_options import is_webdriver_proxy


class SessionOptions(Section):
    element_timeout_ms: Amount = 10_000
    navigation_timeout_ms: Amount = 60_000
    settle_timeout_ms: Amount = 3_000
    command_timeout_ms: Amount = 60_000
    # A cloud grid may queue the session, and Appium builds WebDriverAgent before its first one on iOS.
    start_timeout_ms: Amount = 300_000
    browser_url: str = Field("", alias="browserURL")
    headless: bool | None = None
    viewport: Viewport | None = None


OptionsT = TypeVar("OptionsT", bound=SessionOptions)


def split_capabilities(engine: Engine, model: type[OptionsT]) -> tuple[OptionsT, dict[str, Any]]:
    """Return Optics' own options, and the capabilities for the server. Empty capabilities are dropped."""
    given = {name: value for name, value in engine.capabilities.items() if value not in (None, "")}
    names = {field.alias or name for name, field in model.model_fields.items()}
    own = {name for name, value in given.items() if name in names and not is_webdriver_proxy(name, value)}
    try:
        options = model.model_validate({name: value for name, value in given.items() if name in own})
    except ValidationError as error:
        mistake = error.errors()[0]
        name = ".".join(map(str, mistake["loc"]))
        complaint = mistake["msg"].removeprefix("Value error, ").removeprefix("Input ")
        message = f"{engine.name}.capabilities.{name} {complaint.rstrip('.')}."
        raise OpticsError(Code.DRIVER_DID_NOT_START, message, engine.source) from error
    return options, {name: value for name, value in given.items() if name not in own}
