"""How a run is spread, from its flags. It imports the machinery of workers only for a run that has some."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from optics.authoring.select import SelectedStrategy
from optics.errors import Code, OpticsError
from optics.extras import install_command, missing_from
from optics.runner.run import RunUnits, configurations_of
from optics.runner.run_context import RunContext
from optics.words import plural


@dataclass(frozen=True)
class ParallelPlan:
    workers: int | None = None
    shard: str | None = None
    cluster: str | None = None


@contextmanager
def started_workers(
    plan: ParallelPlan, run_context: RunContext, choice: SelectedStrategy, units: int
) -> Iterator[tuple[RunUnits | None, str]]:
    """What runs the units, unless this process does, and the same in words."""
    if not plan.cluster and min(plan.workers or 1, units) == 1:
        yield None, plural(1, "worker")
        return
    from optics.parallel.coordinator import Coordinator
    from optics.parallel.pool import LocalPool
    from optics.parallel.scheduler import require_devices

    if plan.cluster:
        if missing_from("cluster"):
            raise OpticsError(Code.UNKNOWN_ENGINE, f"--cluster needs Dask. Run: {install_command('cluster')}")
        from optics.parallel.dask_pool import DaskPool

    with closing(DaskPool(plan.cluster, plan.workers) if plan.cluster else LocalPool(plan.workers or 1)) as pool:
        pool.size = min(pool.size, units)
        require_devices(run_context.project.settings, configurations_of(run_context), pool.size)
        where = f" at {plan.cluster}" if plan.cluster else ""
        yield Coordinator(run_context, choice, pool).run, plural(pool.size, "worker") + where
