"""How a run is spread, from its flags. It imports the machinery of workers only for a run that has some."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from optics.errors import Code, OpticsError
from optics.extras import install_command, missing_from
from optics.maintain.choosing import Choice
from optics.runner.environment import Environment
from optics.runner.run import RunUnits, configurations_of
from optics.words import plural


@dataclass(frozen=True)
class Spread:
    workers: int | None = None
    shard: str | None = None
    cluster: str | None = None


@contextmanager
def staffed(
    spread: Spread, environment: Environment, choice: Choice, units: int
) -> Iterator[tuple[RunUnits | None, str]]:
    """What runs the units, unless this process does, and the same in words."""
    if not spread.cluster and min(spread.workers or 1, units) == 1:
        yield None, plural(1, "worker")
        return
    from optics.spread.crew import Crew
    from optics.spread.foreman import Foreman
    from optics.spread.rota import require_devices

    if spread.cluster:
        if missing_from("cluster"):
            raise OpticsError(Code.UNKNOWN_ENGINE, f"--cluster needs Dask. Run: {install_command('cluster')}")
        from optics.spread.cluster import Cluster

    with closing(Cluster(spread.cluster, spread.workers) if spread.cluster else Crew(spread.workers or 1)) as crew:
        crew.size = min(crew.size, units)
        require_devices(environment.project.settings, configurations_of(environment), crew.size)
        where = f" at {spread.cluster}" if spread.cluster else ""
        yield Foreman(environment, choice, crew).run, plural(crew.size, "worker") + where
