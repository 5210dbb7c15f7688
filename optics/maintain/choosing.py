"""Which way a run plays its tests. It imports the machinery of authoring only for a run that needs it."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from optics.errors import Code, OpticsError
from optics.project.settings import Strategy
from optics.results import RunResult
from optics.runner.cases import Maintenance
from optics.runner.environment import Environment
from optics.storage import STATE_FOLDER

if TYPE_CHECKING:
    from optics.maintain.proposals import Proposal


@dataclass
class Choice:
    maintenance: Maintenance
    obstacle: str = ""  # Why a strategy that authors cannot.
    proposals: "list[Proposal]" = field(default_factory=list)  # The maintenance's own list.

    @property
    def authors(self) -> bool:
        return not isinstance(self.maintenance, Replaying)


class Replaying(Maintenance):
    """Nothing is authored, but the user's edits still become versions of the tests that have a history."""

    def __init__(self, environment: Environment) -> None:
        self._environment = environment

    def finish(self, result: RunResult) -> None:
        if (self._environment.project.root / STATE_FOLDER / "versions").is_dir():
            from optics.maintain.proposals import file_proposals

            file_proposals(self._environment, [], result)


def choose(environment: Environment, *, first_authoring: bool = False) -> Choice:
    strategy = environment.project.settings.self_maintenance.strategy
    if not first_authoring and strategy not in (Strategy.ADAPTIVE_HEAL, Strategy.DYNAMIC_TEST):
        return Choice(Replaying(environment))
    obstacle = _obstacle(environment)
    if obstacle and first_authoring:
        raise OpticsError(Code.MISSING, f"nothing can be authored. {obstacle}")
    if obstacle or environment.model is None:
        return Choice(Replaying(environment), obstacle)
    from optics.maintain.strategies import AdaptiveHeal, DynamicTest, FirstAuthoring

    kind = FirstAuthoring if first_authoring else AdaptiveHeal if strategy is Strategy.ADAPTIVE_HEAL else DynamicTest
    authoring = kind(environment, environment.model)
    return Choice(authoring, proposals=authoring.proposals)


def _obstacle(environment: Environment) -> str:
    settings = environment.project.settings
    wanted = [f"{driver.name}_screenshot" for driver in settings.driver_sources]
    if not any(source.name in wanted for source in settings.elements_sources):
        return f"Authoring needs a screenshot source. Enable {' or '.join(wanted)} under elements_sources."
    if environment.model is None:
        return next((each for each in environment.warnings if each.startswith("No model")), "No model is available.")
    return ""
