"""Choosing a run's strategy. The authoring code is imported only for a run that needs it."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from optics.errors import Code, OpticsError
from optics.project.settings import Strategy
from optics.results import RunResult
from optics.runner.cases import RunStrategy
from optics.runner.run_context import RunContext
from optics.storage import STATE_FOLDER

if TYPE_CHECKING:
    from optics.authoring.drafts import DraftProposal


@dataclass
class SelectedStrategy:
    run_strategy: RunStrategy
    obstacle: str = ""  # Why the tests are only replayed, though the configured strategy would author.
    proposals: "list[DraftProposal]" = field(default_factory=list)  # The same list that the strategy appends to.
    for_workers: RunStrategy = field(default_factory=RunStrategy)  # One that authors is made by each worker itself.

    @property
    def authors(self) -> bool:
        return self.run_strategy.authors


class ReplayStrategy(RunStrategy):
    """Authors nothing, but still saves the user's edits as versions of the tests that have a history."""

    def __init__(self, run_context: RunContext) -> None:
        self._run_context = run_context

    def finish(self, result: RunResult) -> None:
        if (self._run_context.project.root / STATE_FOLDER / "versions").is_dir():
            from optics.authoring.drafts import save_proposals

            save_proposals(self._run_context, [], result)


def choose(run_context: RunContext, *, first_authoring: bool = False) -> SelectedStrategy:
    """Return the strategy for this run. `first_authoring` is for `optics author`, which fails if it cannot author."""
    strategy = run_context.project.settings.self_maintenance.strategy
    if not first_authoring and strategy not in (Strategy.ADAPTIVE_HEAL, Strategy.DYNAMIC_TEST):
        return SelectedStrategy(ReplayStrategy(run_context))
    obstacle = _why_cannot_author(run_context)
    if obstacle and first_authoring:
        raise OpticsError(Code.MISSING, f"nothing can be authored. {obstacle}")
    if obstacle or run_context.model is None:
        return SelectedStrategy(ReplayStrategy(run_context), obstacle)
    from optics.authoring.adaptive_heal import AdaptiveHeal
    from optics.authoring.strategies import AuthoringStrategy, DynamicTest, FirstAuthoring

    authoring: AuthoringStrategy
    if first_authoring:
        authoring = FirstAuthoring(run_context, run_context.model)
    elif strategy is Strategy.ADAPTIVE_HEAL:
        authoring = AdaptiveHeal(run_context, run_context.model)
    else:
        authoring = DynamicTest(run_context, run_context.model)
    return SelectedStrategy(authoring, proposals=authoring.proposals)


def _why_cannot_author(run_context: RunContext) -> str:
    settings = run_context.project.settings
    wanted = [f"{driver.name}_screenshot" for driver in settings.driver_sources]
    if not any(source.name in wanted for source in settings.elements_sources):
        return f"Authoring needs a screenshot source. Enable {' or '.join(wanted)} under elements_sources."
    if run_context.model is None:
        return run_context.model_choice.warning
    return ""
