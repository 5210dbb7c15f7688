"""Sending the project to a worker on another machine, and getting its pictures and captures back."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from optics.errors import Code, OpticsError
from optics.heal.thumbnails import FOLDER as THUMBNAILS
from optics.keywords.data_files import ENVIRONMENT
from optics.llm.environment_variables import variables_of_model
from optics.parallel.messages import Files
from optics.project.discovery import every_file
from optics.project.model import Project
from optics.project.settings import Settings
from optics.runner.artifacts import GLOBS, RunArtifactStore, is_artifact_name
from optics.runner.run_context import RunContext
from optics.storage import STATE_FOLDER, local_folder

LARGEST_PROJECT = 200_000_000
_OUTPUT = f"{STATE_FOLDER}/local/output"
_STATE = (f"{STATE_FOLDER}/memory", f"{STATE_FOLDER}/versions", THUMBNAILS)
_PLAIN_NAME = re.compile(r"\w[\w.-]*")


def pack_project(project: Project) -> Files:
    root = project.root
    outputs = [project.output_folder, root / Settings().execution_output_path]
    paths = [path for path in every_file(root, outputs, [], skip_projects=False) if not path.name.startswith(".")]
    paths += _storage_states(project)
    for folder in _STATE:
        paths += (root / folder).glob("*")
    try:
        sizes = {path: path.stat().st_size for path in paths if path.is_file()}
        if sum(sizes.values()) > LARGEST_PROJECT:
            largest = max(sizes, key=lambda path: sizes[path]).relative_to(root)
            message = f"the project is over the {LARGEST_PROJECT // 10**6} MB that --cluster sends."
            raise OpticsError(Code.BAD_PARAMETER, f"{message} Move out what no test needs, such as {largest}.")
        return {path.relative_to(root).as_posix(): path.read_bytes() for path in sizes}
    except OSError as error:
        raise OpticsError(Code.MISSING, f"cannot send {error.filename} to the cluster: {error.strerror}.") from error


def _storage_states(project: Project) -> Iterator[Path]:
    """Yield the project's `storage_state` files. They are usually in a hidden folder, which is otherwise not sent."""
    settings = project.settings
    all_capabilities = [driver.capabilities for driver in settings.driver_sources]
    all_capabilities += settings.configurations.values()
    for capabilities in all_capabilities:
        written = str(capabilities.get("storage_state", ""))
        path = Path(os.path.normpath(project.root / written))
        if path.is_relative_to(project.root):
            yield path


def variables_to_send(run_context: RunContext) -> dict[str, str]:
    """Return the environment variables that a model or a step reads.

    Variables that the settings use are left out, since the settings are sent with their values filled in.
    """
    names = set()
    for cell in _every_value(run_context):
        _, _, name = cell.partition(ENVIRONMENT)
        names.add(name.strip())
    for engine in run_context.project.settings.llm_models:
        names |= variables_of_model(engine, run_context.secrets)
    return {name: value for name, value in os.environ.items() if name in names}


def _every_value(run_context: RunContext) -> Iterator[str]:
    """Yield every cell of a step, value of an element, and value given with --var."""
    project = run_context.project
    for module in project.modules.values():
        for step in module.steps:
            yield from step.cells
    for values in project.elements.values():
        yield from (value.text for value in values)
    yield from run_context.options.variables.values()


def unpack_project(project: Project, files: Files, folder: Path) -> Project:
    root = folder.resolve() / "project"
    root.mkdir()
    for name, data in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)
    images = {name: root / path.relative_to(project.root) for name, path in project.images.items()}
    settings = project.settings.model_copy(update={"execution_output_path": _OUTPUT})
    return replace(project, root=root, images=images, settings=settings)


class ArtifactCollector:
    """Gathers the pictures, captures and downloads that a worker makes."""

    def __init__(self, project: Project) -> None:
        self._root = project.root
        self._known: set[tuple[Path, int]] = set()  # Each file with its modification time.
        # The files that came with the project are not sent back.
        self.new_files()

    def new_files(self) -> Files:
        """Return the files that were made or changed since the last call."""
        globs = [f"{THUMBNAILS}/*", *(f"{_OUTPUT}/{glob}" for glob in GLOBS)]
        present = set()
        for glob in globs:
            for path in filter(Path.is_file, self._root.glob(glob)):
                present.add((path, path.stat().st_mtime_ns))
        new = present - self._known
        self._known = present
        return {path.relative_to(self._root).as_posix(): path.read_bytes() for path, _ in new}


def save_received_files(files: Files, run_context: RunContext) -> None:
    artifacts = RunArtifactStore(run_context.output_folder, run_context.warn)
    root = run_context.project.root
    for path, data in files.items():
        folder, _, name = path.rpartition("/")
        artifact_name = path.removeprefix(f"{_OUTPUT}/")
        if is_artifact_name(artifact_name):
            artifacts.put(artifact_name, data)
        elif folder == THUMBNAILS and _PLAIN_NAME.fullmatch(name):
            try:
                local_folder(root)
                (root / THUMBNAILS).mkdir(exist_ok=True)
                (root / path).write_bytes(data)
            except OSError as error:
                run_context.warn(f"Cannot write into {root / THUMBNAILS}: {error.strerror}.")
