"""The capabilities of a browser, with their defaults and the values that they take."""

from typing import Annotated, Literal

from pydantic import Field

from optics.project.settings import Amount, Positive, Section, Texts, any_spelling
from optics.project.site_options import SiteOptions


class Viewport(Section):
    width: Positive = 1280
    height: Positive = 800


class BrowserOptions(SiteOptions):
    """The capabilities of the `playwright` driver."""

    browser: Annotated[Literal["chromium", "firefox", "webkit", "chrome", "msedge", "edge"], any_spelling] = "chromium"
    headless: bool = True
    viewport: Viewport | None = None
    device: str | None = None
    slow_mo: Amount = 0
    element_timeout_ms: Amount = 10_000
    navigation_timeout_ms: Amount = 60_000
    navigation_wait_until: Annotated[Literal["commit", "domcontentloaded", "load", "networkidle"], any_spelling] = (
        "domcontentloaded"
    )
    settle_timeout_ms: Amount = 3_000
    executable_path: str | None = None
    args: Texts = Field(default_factory=list)
    storage_state: str | None = None
    locale: str | None = None
