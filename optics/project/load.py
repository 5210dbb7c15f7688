"""Loading a folder as a Project, and collecting every mistake in its files on the way."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType
from typing import Any, TypeVar

from optics.errors import Code, OpticsError, Problem, Source
from optics.project import discovery
from optics.project.api import ApiCall
from optics.project.config import named_encoding, resolve_settings
from optics.project.contents import Contents
from optics.project.csv_suite import CsvSuite, find_header, near_miss
from optics.project.dotenv import gather_secrets, load_env, read_env
from optics.project.encoding import LARGEST_SUITE_FILE, Decoder, digest, problem_of, read_bytes
from optics.project.environments import environment_meant
from optics.project.journal import recover
from optics.project.kinds import names_a_suite
from optics.project.model import Case, Module, Project, SuiteFile
from optics.project.selection import unmatched_includes
from optics.project.settings import Settings
from optics.project.workbooks import SAVE_AS_CSV, is_workbook, may_hold_suite
from optics.project.yaml_suite import YamlSuite
from optics.secrets import Secrets

__all__ = ["load_env", "load_project", "load_settings"]

_NO_FLAGS: Mapping[str, Any] = MappingProxyType({})
_CSV_PREVIEW_BYTES = 128 * 1024
Definition = TypeVar("Definition", Case, Module, ApiCall)


def load_settings(
    root: Path, flags: Mapping[str, Any] = _NO_FLAGS, *, need_config: bool = False, environment: str | None = None
) -> Project:
    """The project with its settings, secrets and their problems, but without its suite."""
    return _Loader(root, flags, need_config, environment).finish()


def load_project(
    root: Path,
    keywords: Collection[str] | Callable[[Project], Collection[str]],
    flags: Mapping[str, Any] = _NO_FLAGS,
    *,
    need_config: bool = True,
    environment: str | None = None,
) -> Project:
    """Load the settings and the suite. Mistakes go into `problems`.

    `keywords` are slugs, or a function that finds them from the settings. `flags` is shaped like the config.
    """
    loader = _Loader(root, flags, need_config, environment)
    loader.read_suite(frozenset(keywords(loader.project) if callable(keywords) else keywords))
    loader.problems += unmatched_includes(loader.project)
    return loader.finish()


class _Loader:
    def __init__(self, root: Path, flags: Mapping[str, Any], need_config: bool, environment: str | None) -> None:
        self.root = _resolved_folder(root)
        self.secrets = Secrets()
        self._workbooks: dict[str, bool] = {}  # For each workbook's path, whether it may hold a suite.
        self.problems = recover(self.root)
        self.config = self._find_config()
        self.decoder = Decoder(named_encoding(self.root, self.config))
        read_env(self.root, self.decoder, self.secrets, self.problems)
        settings = resolve_settings(
            self.root, self.config, flags, self.decoder, self.secrets, self.problems, environment
        )
        # The setting may have come from a variable in `.env`.
        self.decoder.encoding = settings.encoding
        self.project = Project(self.root, settings, problems=self.problems, config_file=self.config)
        self.project.environment = environment_meant(environment or "", settings.environments)
        has_errors = any(not problem.warning for problem in self.problems)
        if need_config and not settings.driver_sources and not has_errors:
            self.problems.append(self._no_driver())

    def _find_config(self) -> str | None:
        if config := discovery.root_config(self.root, self.problems):
            return config
        files = discovery.find_files(self.root, [self._default_output()], [], skip_projects=False)
        configs = [name for name in files if discovery.is_config(self.root / name)]
        if config := discovery.choose_config(configs, self.problems):
            return config
        # A `config.yaml` that leaves its drivers to the organization's config counts too.
        return next((name for name in discovery.CONFIG_NAMES if name in files), None)

    def _default_output(self) -> Path:
        return self.root / Settings().execution_output_path

    def _no_driver(self) -> Problem:
        if self.config:
            message = "no driver is enabled. Add `driver_sources: [playwright]`."
            return Problem(message, Source(self.config), Code.NO_DRIVER)
        message = f"{self.root} has no config.yaml. Name a project's folder, or make one with `optics init NAME`."
        return Problem(message, code=Code.MISSING)

    def read_suite(self, keywords: Collection[str]) -> None:
        outputs = [self._default_output(), self.project.output_folder]
        config_is_at_root = self.config is not None and "/" not in self.config
        for name in discovery.find_files(self.root, outputs, self.problems, skip_projects=config_is_at_root):
            try:
                self._read_file(name, keywords)
            except OpticsError as error:
                self.problems.append(problem_of(error))
            except OSError as error:
                message = f"the file cannot be read: {error.strerror}."
                self.problems.append(Problem(message, Source(name), Code.MISSING, warning=not names_a_suite(name)))
        for name, like_a_suite in self._workbooks.items():
            if (like_a_suite or not self.project.tests) and not self._is_data_file(name):
                self._report_workbook(name)

    def _read_file(self, name: str, keywords: Collection[str]) -> None:
        path = self.root / name
        if path.suffix.lower() in discovery.IMAGE_SUFFIXES:
            self.project.images.setdefault(path.name, path)
        elif is_workbook(path):
            self._workbooks[name] = may_hold_suite(path)
        elif path.suffix.lower() in discovery.CSV_SUFFIXES:
            self._read_csv(path, name)
        else:
            self._read_yaml(path, name, keywords)

    def _is_data_file(self, name: str) -> bool:
        return any(test.data and test.data.path.replace("\\", "/").startswith(name) for test in self.project.tests)

    def _report_workbook(self, name: str) -> None:
        """Warn that the workbook is ignored, unless it has been exported to a file that was read."""
        # Spreadsheets name an export after its workbook, as in `shop.csv` or `shop - Modules.csv`.
        stem = name.rpartition(".")[0]
        if not any(file.startswith((f"{stem}.", f"{stem}-", f"{stem} - ")) for file in self.project.files):
            message = f"this file is ignored: it is a workbook, which Optics does not read. {SAVE_AS_CSV}"
            self.problems.append(Problem(message, Source(name), warning=True))

    def _read_csv(self, path: Path, name: str) -> None:
        preview = discovery.ascii_preview(path, _CSV_PREVIEW_BYTES)
        if find_header(preview):
            data = read_bytes(path, name, LARGEST_SUITE_FILE)
            text = self.decoder.decode(data, name).text
            if header := find_header(text):
                self._merge(CsvSuite(name, text, header).contents, data)
        elif warning := near_miss(preview, name):
            self.problems.append(warning)

    def _read_yaml(self, path: Path, name: str, keywords: Collection[str]) -> None:
        preview = discovery.ascii_preview(path)
        holds_suite = discovery.holds_suite(preview)
        if not holds_suite and (name == self.config or not discovery.resembles_suite(preview)):
            return
        is_config = name == self.config or discovery.is_config(path)
        try:
            data = read_bytes(path, name, LARGEST_SUITE_FILE)
            text = self.decoder.decode(data, name).text
            contents = YamlSuite(name, text, keywords, is_config=is_config).contents
        except OpticsError:
            if holds_suite:
                raise
            return
        if is_config and name != self.config:
            contents.apis.clear()
        self._merge(contents, data)

    def _merge(self, contents: Contents, data: bytes) -> None:
        project = self.project
        project.files[contents.file] = SuiteFile(digest(data), frozenset(contents.kinds))
        self.problems += sorted(contents.problems, key=lambda problem: problem.source or Source(""))
        self._override("test", project.cases, contents.cases)
        self._override("module", project.modules, contents.modules)
        self._override("API", project.apis, contents.apis)
        for name, values in contents.elements.items():
            project.elements.setdefault(name, []).extend(values)
        project.error_screens += contents.error_screens
        for call in contents.apis.values():
            self._gather_api_secrets(call)

    def _gather_api_secrets(self, call: ApiCall) -> None:
        """Collect the credentials that are written out in the call. Values with a `${name}` are not known yet."""
        if "${" not in call.base_url:
            gather_secrets("", call.base_url, self.secrets)
        for name, value in call.headers.items():
            if "${" not in value:
                gather_secrets(name, value, self.secrets)

    def _override(self, noun: str, known: dict[str, Definition], later: dict[str, Definition]) -> None:
        for name, definition in later.items():
            if name in known:
                message = f"the {noun} '{name}' is also defined at {known[name].source}; this later one is used."
                self.problems.append(Problem(message, definition.source, warning=True))
            known[name] = definition

    def finish(self) -> Project:
        self.problems += self.decoder.warnings()
        masked = (replace(problem, message=self.secrets.mask(problem.message)) for problem in self.problems)
        self.project.problems = list(dict.fromkeys(masked))
        self.project.secrets = self.secrets.values
        return self.project


def _resolved_folder(root: Path) -> Path:
    try:
        next(root.iterdir(), None)  # Raises unless it is a folder that can be listed.
    except OSError as error:
        message = f"'{root}' is not a project folder: {error.strerror}. Name the folder that holds config.yaml."
        raise OpticsError(Code.MISSING, message) from None
    return root.resolve()
