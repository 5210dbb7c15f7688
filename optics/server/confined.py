"""The step runner for a client's steps, which may reach neither the environment nor files outside the project."""

import os
import re
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from optics.errors import Code, OpticsError
from optics.keywords.parameters import SCRIPT
from optics.keywords.registry import keywords
from optics.project.encoding import MEGABYTE
from optics.project.model import Step
from optics.runner.artifacts import ArtifactStore
from optics.runner.session import Session
from optics.runner.step_context import StepContext
from optics.runner.steps import StepRunner
from optics.server.pages import Pages
from optics.words import shorten, slug

_DOWNLOAD_MEGABYTES = 200
# Matches an app's id, but not a package file such as `app.apk`. Also matches a link whose scheme opens no local file.
_APP_ID_OR_LINK = re.compile(
    r"(?!.*\.(apks?|aab|ipa|zip)$)[\w.-]*|(?!file:|content:|view-source:)[a-z][\w+.-]+://.*", re.I
)


class ConfinedContext(StepContext):
    _step_runner: "ConfinedStepRunner"

    def file(self, written: str) -> Path:
        if download := self._step_runner.artifacts.downloads.get(written):
            return download
        return self._step_runner.pages.allowlist.file(written, self.project.root)

    def address(self, written: str) -> str:
        address = super().address(written)
        if address and self.driver.platform == "browser":
            return self._step_runner.pages.safe_address(address, self.project.root)
        if not _APP_ID_OR_LINK.fullmatch(address):
            raise OpticsError(Code.BAD_PARAMETER, f"a client may not open '{shorten(written)}'. Name an app's id.")
        return address

    def environment(self, name: str) -> str:
        message = "a client may not read the server's environment. Send the value in the step, as @:value if secret."
        raise OpticsError(Code.BAD_PARAMETER, message)


class _ClientArtifacts(ArtifactStore):
    """A client must not be able to fill the host's disk, or to learn its paths."""

    def __init__(self, warn: Callable[[str], None]) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="optics-downloads-", ignore_cleanup_errors=True)
        super().__init__(Path(self._folder.name), warn)
        self.downloads: dict[str, Path] = {}  # By the path that the client was given.
        self._bytes_left = _DOWNLOAD_MEGABYTES * MEGABYTE

    def keep(self, folder: str, label: str, suffix: str, data: bytes) -> None:
        """Write nothing. Captures go to the client."""

    def keep_download(self, file_name: str, data: bytes) -> tuple[str, str]:
        if len(data) > self._bytes_left:
            message = f"a session keeps at most {_DOWNLOAD_MEGABYTES} MB of downloads. Start another."
            raise OpticsError(Code.FAILED, message)
        self._bytes_left -= len(data)
        name, path = super().keep_download(file_name, data)
        self.downloads[name] = Path(path)
        return name, name

    def close(self) -> None:
        self._folder.cleanup()


class ConfinedStepRunner(StepRunner):
    context_type = ConfinedContext
    artifacts: _ClientArtifacts

    def __init__(self, session: Session, pages: Pages) -> None:
        super().__init__(session)
        # Or a client would have the project's credentials sent to a site of its choice, by launching that.
        session.home_site.follows_launch = False
        self.pages = pages
        self.artifacts = _ClientArtifacts(session.run_context.warn)
        self.stopped = False

    def run_step(
        self, step: Step, module: str = "", depth: int = 0, tried: bool = False, *, may_heal: bool = True
    ) -> Any:
        if self.stopped:
            raise OpticsError(Code.NO_DRIVER, "the session has ended.")
        # Appium's scripts are commands to its server, and some of them read and write that host's files.
        keyword = keywords().get(slug(step.keyword))
        if keyword and keyword.takes(SCRIPT) and self.session.driver.engine.name == "appium":
            raise OpticsError(Code.BAD_PARAMETER, "a client may not run scripts on Appium. Use the other keywords.")
        return super().run_step(step, module, depth, tried, may_heal=may_heal)

    def resolve(self, written: str) -> Path:
        return self.pages.allowlist.allowed_path(written, self.session.project.root) or Path(os.devnull)
