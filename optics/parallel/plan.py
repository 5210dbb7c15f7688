"""A run's flags for parallel work, and its pool of workers. The workers' code is imported only if there are any."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from optics.authoring.select import SelectedStrategy
from optics.errors import Code, OpticsError
from optics.extras import install_command, missing_from
from optics.runner.run import RunUnits, configurations_of
from optics.runner.run_context import RunContext
from optics.words import plural

if TYPE_CHECKING:
    from optics.parallel.pool import LocalPool


@dataclass(frozen=True)
class ParallelPlan:
    workers: int | None = None
    shard: str | None = None
    cluster: str | None = None


@contextmanager
def started_workers(
    plan: ParallelPlan, run_context: RunContext, choice: SelectedStrategy, units: int
) -> Iterator[tuple[RunUnits | None, str]]:
    """Yield the function that runs the units on workers, and a description such as "3 workers".

    The function is None when this process runs the units itself.
    """
    if not plan.cluster and min(plan.workers or 1, units) == 1:
        yield None, plural(1, "worker")
        return
    from optics.parallel.coordinator import Coordinator
    from optics.parallel.scheduler import require_devices

    with closing(_open_pool(plan)) as pool:
        pool.size = min(pool.size, units)
        require_devices(run_context.project.settings, configurations_of(run_context), pool.size)
        description = plural(pool.size, "worker")
        if plan.cluster:
            description += f" at {plan.cluster}"
        yield Coordinator(run_context, choice, pool).run, description


def _open_pool(plan: ParallelPlan) -> "LocalPool":
    from optics.parallel.pool import LocalPool

    if not plan.cluster:
        return LocalPool(plan.workers or 1)
    if missing_from("cluster"):
        raise OpticsError(Code.UNKNOWN_ENGINE, f"--cluster needs Dask. Run: {install_command('cluster')}")
    from optics.parallel.dask_pool import DaskPool

    return DaskPool(plan.cluster, plan.workers)
