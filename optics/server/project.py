"""The served project, and the settings that one client's session gets from it."""

import json
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from optics.errors import Code, OpticsError, Problem
from optics.keywords.registry import keywords
from optics.project.config_level import LevelReader
from optics.project.dotenv import gather_secrets
from optics.project.load import load_project
from optics.project.model import Project
from optics.project.settings import ELEMENT_SOURCES, ENGINE_LISTS, Engine, Level, Settings
from optics.runner.run_context import RunContext
from optics.secrets import Secrets
from optics.server import engines
from optics.server.file_access import FileAllowlist
from optics.server.pages import Pages
from optics.words import shorten

Engines = list[str | dict[str, Any]] | None
_SWITCHES = ("ai_self_heal", "strict_element_match")


class SessionRequest(BaseModel):
    """What a client asks of a new session. Whatever it leaves out is as the project's config has it."""

    driver_sources: Engines = Field(default=None, examples=[["playwright"]], max_length=10)
    elements_sources: Engines = Field(default=None, max_length=20)
    text_detection: Engines = Field(default=None, max_length=10)
    image_detection: Engines = Field(default=None, max_length=10)
    llm_models: Engines = Field(default=None, max_length=10)
    ai_self_heal: bool | None = Field(default=None, description="Let a model finish a step whose element is not found.")
    llm_provider: str | None = Field(default=None, description="gemini or openai.")
    llm_model: str | None = None
    project_path: str | None = Field(
        default=None, description="A project inside the served folder, by default that folder."
    )
    strict_element_match: bool | None = None


def raise_first_error(problems: list[Problem]) -> None:
    for problem in problems:
        if not problem.warning:
            raise OpticsError(problem.code, problem.message, problem.source)


class ServedProject:
    def __init__(self, project: Project, token: str | None) -> None:
        self.allowlist = FileAllowlist(project.root, [project.output_folder])
        self.pages = Pages(self.allowlist)
        self.secrets = Secrets([*project.secrets, token or ""])
        self._served_root = project.root
        self._environment = project.environment or None
        self._loading = threading.Lock()

    def run_context_for(self, session_request: SessionRequest) -> RunContext:
        """Return the context for a new session.

        The project is loaded again, so that sessions share nothing and see the files as they are now.
        """
        with self._restoring_environment():
            root = self._root(session_request.project_path)
            project = load_project(root, keywords(), need_config=False, environment=self._environment)
            raise_first_error(project.problems)
            # Only the served project's own keyword files are loaded, once. A client's choice of folder runs no code.
            if project.settings.keyword_files and project.root != self._served_root:
                project.problems.append(Problem("keyword_files are loaded only for the served project.", warning=True))
            project.secrets |= self.secrets.values
            project.images = {name: path for name, path in project.images.items() if self.allowlist.allowed_path(path)}
            self._apply_request(session_request, project)
            run_context = RunContext(project)
            for problem in project.problems:
                run_context.warn(str(problem))
            if project.settings.ai_self_heal:
                _open_model_now(run_context)
        return run_context

    @contextmanager
    def _restoring_environment(self) -> Iterator[None]:
        """Remove the environment variables that the block adds.

        Loading a project puts its `.env` into the process, where another project's session would find it.
        """
        with self._loading:
            before = set(os.environ)
            try:
                yield
            finally:
                for name in set(os.environ) - before:
                    del os.environ[name]

    def _root(self, written: str | None) -> Path:
        root = self.allowlist.path(written or ".")
        if not os.path.isdir(root):  # noqa: PTH112 - Path.is_dir raises for a name that is too long.
            raise OpticsError(Code.MISSING, f"the served project has no folder '{shorten(written or '')}'.")
        return root

    def _apply_request(self, session_request: SessionRequest, project: Project) -> None:
        """Check the client's settings, and lay them over the project's."""
        secrets = Secrets()
        config = _as_config(session_request, project.settings)
        # Read at Level.RUN, where `${NAME}` is not expanded, so that a client cannot read the server's environment.
        asked = LevelReader(Level.RUN, "", config, secrets, project.problems).read([])
        raise_first_error(project.problems)
        for key in ENGINE_LISTS:
            if key in asked:
                gather_secrets("", [[engine.url, engine.capabilities] for engine in asked[key]], secrets)
                asked[key] = [self._checked_engine(key, engine, project) for engine in asked[key]]
        project.secrets |= secrets.values
        # Screenshots are off, because those of failures and heals would be files on the host.
        project.settings = project.settings.model_copy(update=asked | {"screenshots": "off"})
        if "driver_sources" not in asked and not project.settings.driver_sources:
            project.settings.driver_sources = [Engine(name="playwright")]
        self._prepare_drivers(project)

    def _prepare_drivers(self, project: Project) -> None:
        """Check each driver's start page with `safe_address`, and add the default element sources if it has none."""
        settings = project.settings
        for driver in settings.driver_sources:
            if page := driver.capabilities.get("browserURL"):
                driver.capabilities["browserURL"] = self.pages.safe_address(str(page), project.root)
            if not any(source.name.startswith(f"{driver.name}_") for source in settings.elements_sources):
                settings.elements_sources += [Engine(name=f"{driver.name}_{kind}") for kind in ELEMENT_SOURCES]

    def _checked_engine(self, key: str, asked: Engine, project: Project) -> Engine:
        configured = getattr(project.settings, key)
        if key == "driver_sources":
            return engines.client_driver(asked, configured, self.allowlist, project.root)
        if key == "llm_models":
            return engines.client_model(asked, configured)
        return engines.client_helper(asked, configured)


def _as_config(session_request: SessionRequest, settings: Settings) -> str:
    """Return the request as a config file's text. JSON is YAML, so the code that checks a file can check it too."""
    config = {}
    for key in ENGINE_LISTS:
        if engine_list := getattr(session_request, key):
            config[key] = engine_list
    for key in _SWITCHES:
        switch = getattr(session_request, key)
        if switch is not None:
            config[key] = switch
    if _needs_model_entry(session_request, settings):
        provider = session_request.llm_provider or _default_provider(settings)
        config["llm_models"] = [{provider: {"capabilities": {"model": session_request.llm_model}}}]
    return json.dumps(config, ensure_ascii=False)


def _needs_model_entry(session_request: SessionRequest, settings: Settings) -> bool:
    """Whether `llm_models` must be built from the request's other fields."""
    if session_request.llm_models:
        return False
    if session_request.llm_provider or session_request.llm_model:
        return True
    return bool(session_request.ai_self_heal) and not settings.llm_models


def _default_provider(settings: Settings) -> str:
    if settings.llm_models:
        return settings.llm_models[0].name
    return "gemini"


def _open_model_now(run_context: RunContext) -> None:
    """Create the model now, while the project's own key and address are still in the environment."""
    for engine in run_context.project.settings.llm_models:
        if engine.name == "gemini":
            engine.url = engine.url or os.environ.get("GOOGLE_GEMINI_BASE_URL")
    run_context.model  # noqa: B018
