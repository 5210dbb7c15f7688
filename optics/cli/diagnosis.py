"""The checks of the machine and the project that `optics doctor` makes."""

import os
import platform
import sys
from collections.abc import Iterator
from pathlib import Path

from optics.errors import OpticsError
from optics.extras import extra_names, install_command, missing_from
from optics.findings import Finding, Health
from optics.llm.model import open_model
from optics.plugins import DRIVERS, load_plugin
from optics.project.discovery import CONFIG_NAMES, root_config
from optics.project.load import load_env, load_settings
from optics.project.model import Project
from optics.project.settings import Engine, Strategy
from optics.secrets import Secrets
from optics.traces.ffmpeg import NO_FFMPEG, find_ffmpeg
from optics.version import __version__
from optics.vision.cache import DetectorCache


def examine(folder: Path | None) -> list[Finding]:
    """All findings, masked. With no folder named and no project in the current one, only the machine is examined."""
    here = Path.cwd()
    secrets = Secrets()
    findings = [Finding("Optics", Health.OK, f"{__version__} on Python {platform.python_version()}, in {sys.prefix}")]
    if folder or root_config(here, []) or any((here / name).exists() for name in CONFIG_NAMES):
        project = load_settings(folder or here, need_config=True)
        secrets = Secrets(project.secrets)
        findings += [
            *_config(project),
            *_output(project),
            *_drivers(project),
            *_video(project),
            *_detectors(project),
            *_model(project, secrets),
        ]
    else:
        load_env(here)
        findings.append(Finding("Project", Health.OPTIONAL, "None in this folder. Make one with: optics init NAME"))
        findings += _driver(Engine(name="playwright"), here)
    findings += map(_extra, extra_names())
    return [Finding(found.subject, found.status, secrets.mask(found.message)) for found in findings]


def _config(project: Project) -> Iterator[Finding]:
    for problem in project.problems:
        yield Finding("Config", Health.WARNING if problem.warning else Health.PROBLEM, str(problem))
    if not project.problems:
        yield Finding("Config", Health.OK, str(project.root / (project.config_file or "")))


def _output(project: Project) -> Iterator[Finding]:
    folder = project.output_folder
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        message = f"{folder} cannot be written. Set execution_output_path, or run with --output DIR."
        yield Finding("Output", Health.PROBLEM, message)


def _drivers(project: Project) -> Iterator[Finding]:
    by_driver = [_driver(engine, project.root) for engine in project.settings.driver_sources]
    # Drivers are tried in order, so a faulty one only stops a run when none of them works.
    one_works = any(map(_has_no_problem, by_driver))
    for findings in by_driver:
        for found in findings:
            if one_works and found.status is Health.PROBLEM:
                yield Finding(found.subject, Health.WARNING, found.message)
            else:
                yield found


def _has_no_problem(findings: list[Finding]) -> bool:
    return all(found.status is not Health.PROBLEM for found in findings)


def _driver(engine: Engine, root: Path) -> list[Finding]:
    """The driver's own diagnosis. One that has no `diagnose` is started and stopped, as in a run."""
    try:
        driver = load_plugin(DRIVERS, engine.name)(engine, root)
        if hasattr(driver, "diagnose"):
            return list(driver.diagnose())
        try:
            driver.start()
        finally:
            driver.stop()
    except OpticsError as error:
        return [Finding("Driver", Health.PROBLEM, str(error))]
    return [Finding("Driver", Health.OK, f"{engine.name} starts")]


def _video(project: Project) -> Iterator[Finding]:
    if project.settings.video == "off":
        return
    if ffmpeg := find_ffmpeg():
        yield Finding("Video", Health.OK, f"Encoded by {ffmpeg}")
    else:
        yield Finding("Video", Health.WARNING, NO_FFMPEG)


def _detectors(project: Project) -> Iterator[Finding]:
    """Load each text and image detector, since a library can be installed and still not start."""
    warnings: list[str] = []
    detector_cache = DetectorCache(project, warnings.append)
    working = [*detector_cache.text.ready, *detector_cache.images.ready]
    if working and not any(source.name.endswith("_screenshot") for source in project.settings.elements_sources):
        warnings.append("Nothing is looked for by sight. Enable the driver's screenshot under elements_sources.")
    yield from (Finding("Detector", Health.OK, f"{name} loads") for name in working)
    yield from (Finding("Detector", Health.WARNING, warning) for warning in warnings)


def _model(project: Project, secrets: Secrets) -> Iterator[Finding]:
    settings = project.settings
    needs_model = settings.ai_self_heal or settings.self_maintenance.strategy is not Strategy.OFF
    if not settings.llm_models and not needs_model:
        return
    warnings: list[str] = []
    model = open_model(settings, secrets, warnings.append)
    yield from (Finding("Model", Health.WARNING, warning) for warning in warnings)
    if model:
        use = "on" if settings.ai_self_heal else "off"
        yield Finding("Model", Health.OK, f"{model.name} is set up, though no call was tried. ai_self_heal is {use}.")


def _extra(name: str) -> Finding:
    if missing_from(name):
        return Finding(f"Extra {name}", Health.OPTIONAL, f"Not installed. If you need it: {install_command(name)}")
    return Finding(f"Extra {name}", Health.OK, "Installed")
