"""Finding unknown engine names in the settings. No engine is imported, so one need not be installed to be known."""

from collections.abc import Iterator, Sequence

from optics.errors import Code, Problem
from optics.plugins import DRIVERS, IMAGE_DETECTORS, MODELS, TEXT_DETECTORS, plugin_names
from optics.project.settings import ELEMENT_SOURCES, Engine, Settings
from optics.words import did_you_mean


def engine_problems(settings: Settings) -> Iterator[Problem]:
    """Yields an error for an unknown driver. Any other unknown engine is a warning, as a run goes on without it."""
    drivers = plugin_names(DRIVERS)
    configured = [engine.name for engine in settings.driver_sources]
    sources = []
    for driver in (*drivers, *configured):
        sources += [f"{driver}_{source}" for source in ELEMENT_SOURCES]
    yield from _unknown("driver", settings.driver_sources, drivers, warning=False)
    yield from _unknown("element source", settings.elements_sources, sources)
    yield from _unknown("text detector", settings.text_detection, plugin_names(TEXT_DETECTORS))
    yield from _unknown("image detector", settings.image_detection, plugin_names(IMAGE_DETECTORS))
    yield from _unknown("model engine", settings.llm_models, plugin_names(MODELS))


def _unknown(noun: str, engines: list[Engine], known: Sequence[str], *, warning: bool = True) -> Iterator[Problem]:
    for engine in engines:
        if engine.name.lower() not in map(str.lower, known):
            fix = did_you_mean(engine.name, known) or f" Use one of: {', '.join(dict.fromkeys(known))}."
            yield Problem(f"unknown {noun} '{engine.name}'.{fix}", engine.source, Code.UNKNOWN_ENGINE, warning)
