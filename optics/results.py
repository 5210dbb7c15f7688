"""The results of a run. Every report is made from these classes, and `results.json` is their stored form."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, field
from enum import StrEnum
from functools import cache
from operator import add, sub
from typing import Annotated, Any, Literal, TypeVar

from pydantic import ConfigDict, Field, TypeAdapter

from optics.errors import OpticsError

T = TypeVar("T")

FORMAT = 1
# A step's note names a captured file after this prefix. No other field names it, so the prefix is part of the format.
SAVED_FILE_NOTE = "Saved "
# Marks the fields that masking leaves alone: names, and Optics' own words.
_PUBLIC = {"public": True}
# Marks the fields that hold the user's or the app's data, in which masking also looks for unknown credentials.
_DATA = {"data": True}


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"
    INTERRUPTED = "interrupted"


@dataclass
class Failure:
    code: str = field(metadata=_PUBLIC)
    message: str
    source: str = field(default="", metadata=_PUBLIC)
    expected: str | None = None
    actual: str | None = None
    tried: list[str] = field(default_factory=list)  # What was looked for.
    closest: list[str] = field(default_factory=list)  # What on the screen was most like it.
    turned_down: list[str] = field(default_factory=list)  # The candidates that healing rejected, and why.
    notes: list[str] = field(default_factory=list)
    console_errors: list[str] = field(default_factory=list)
    failed_requests: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, error: OpticsError) -> "Failure":
        return cls(error.code.value, error.message, str(error.source or ""), **vars(error.evidence))

    def __str__(self) -> str:
        return f"{self.source}: {self.message}" if self.source else self.message


@dataclass
class Usage:
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(*map(add, astuple(self), astuple(other)))

    def __sub__(self, other: "Usage") -> "Usage":
        return Usage(*map(sub, astuple(self), astuple(other)))


@dataclass
class SuggestedStep:
    keyword: str = field(metadata=_PUBLIC)
    params: list[str]


@dataclass
class Heal:
    __pydantic_config__ = ConfigDict(validate_by_name=True)

    by: Literal["memory", "text", "model"] = field(metadata=_PUBLIC)
    from_: Annotated[str, Field(alias="from")]  # The locator that failed.
    to: str  # The locator that worked. It equals `from_` if the heal only added steps before this step.
    steps: list[SuggestedStep]  # What worked, ending with the step itself.
    replayed: bool = False  # The heal was found in an earlier run.
    element: str = ""  # The element's name. Empty for a locator written straight into the step.
    was: str = ""  # What the element used to look like.
    now: str = ""
    evidence: list[str] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    confirmed: bool = False  # Its test went on to pass.
    # Pictures with the element outlined, relative to the output folder.
    before: str | None = field(default=None, metadata=_PUBLIC)
    after: str | None = field(default=None, metadata=_PUBLIC)
    id: str = field(default="", metadata=_PUBLIC)  # For `optics heals`. Empty for a heal that cannot be kept.
    trial: bool = False  # It was not sure, and so had to do what the step's element used to do.
    effect: Literal["same", "changed", "unknown"] = field(default="unknown", metadata=_PUBLIC)
    outcome: str = ""  # What it did, such as "sent the same request as before". Empty when the effect is unknown.
    stopped: str = ""  # The request that it tried to send, and that was stopped.
    # For a heal that its own test did not confirm: what the memory holds of it after the run.
    kept: Literal["in_use", "waiting", "no"] | None = field(default=None, metadata=_PUBLIC)
    # What `heals apply --from` needs in a checkout that has no memory of the heal.
    locators: list[str] = field(default_factory=list)  # All that the element had.
    pick: str = ""  # The step's index and area.
    page: str = ""
    screen_size: str = field(default="", metadata=_PUBLIC)
    way: list[SuggestedStep] = field(default_factory=list)  # The steps that applying it puts before the step.
    rewrites: list[tuple[str, str, int, int]] = field(default_factory=list)  # The step to change, as a `StepPlace`.


@dataclass
class PictureComparison:
    """What a step compared a picture with."""

    file: str = field(metadata=_PUBLIC)  # The baseline, relative to the project.
    written: bool = False  # This run wrote the baseline, so the step has verified nothing.
    # Relative to the output folder. They are kept for a failure, and `actual` also for a baseline that was written.
    baseline: str | None = field(default=None, metadata=_PUBLIC)
    actual: str | None = field(default=None, metadata=_PUBLIC)
    difference: str | None = field(default=None, metadata=_PUBLIC)


@dataclass
class UsedValue:
    """What a variable held when a step began."""

    name: str = field(metadata=_PUBLIC)
    texts: list[str] = field(metadata=_DATA)  # Its value, or the first few of its fallbacks or rows.
    count: int = 1  # How many it had.


@dataclass
class StepResult:
    module: str = field(metadata=_PUBLIC)
    keyword: str = field(metadata=_PUBLIC)
    params: list[str] = field(default_factory=list)  # As written.
    status: Status = Status.SKIPPED
    seconds: float = 0
    source: str = field(default="", metadata=_PUBLIC)
    objective: int = 0  # An index into the test's objectives.
    depth: int = 0  # Steps inside Execute Module, Run Loop and Condition follow that step, one deeper.
    tried: bool = False  # In a module that ran as a condition, so its failure does not fail the test.
    went_on: bool = False  # It failed and the test went on, as after a soft check. The test still fails.
    authored: bool = False  # A model wrote it, in this run or for a waiting draft.
    event: str = ""
    matched: str = ""
    notes: list[str] = field(default_factory=list)
    healed: bool = False
    heal: Heal | None = None
    refused_heal: Heal | None = None  # It was carried out, and did not do what the step's element used to do.
    proposals: list[Heal] = field(default_factory=list)  # For a check: where its lost elements may be now.
    error: Failure | None = None
    screenshot: str | None = field(default=None, metadata=_PUBLIC)  # Relative to the output folder.
    page_source: str | None = field(default=None, metadata=_PUBLIC)  # Likewise, and only at a failure.
    comparison: PictureComparison | None = None
    values: list[UsedValue] = field(default_factory=list)
    opened: str = field(default="", metadata=_DATA)  # The address or the app that it launched.

    @property
    def written_baseline(self) -> str | None:
        return self.comparison.file if self.comparison and self.comparison.written else None


@dataclass
class ObjectiveResult:
    module: str = field(metadata=_PUBLIC)
    text: str = ""


@dataclass
class DraftResult:
    """The version that re-authoring made, or replayed, in this run."""

    version: int
    author: str = field(metadata=_PUBLIC)
    auto_approved: bool = False
    replayed: bool = False  # It was waiting from an earlier run.
    cause: str = ""
    diff: list[str] = field(default_factory=list)  # Each line starts with "+", "-", " " or, for a heading, "@".
    # Reasons for a person to review the draft. A draft that has any is not auto-approved.
    cautions: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # What auto-approval did about shared modules.
    id: str = field(default="", metadata=_PUBLIC)  # Tells it from another machine's draft with the same number.
    # The test before and after, in the format of `.optics/versions/`, for `versions approve --from`.
    old_rows: list[Any] = field(default_factory=list)
    new_rows: list[Any] = field(default_factory=list)


@dataclass
class CaseResult:
    """A test, or a hook."""

    name: str = field(metadata=_PUBLIC)
    status: Status = Status.SKIPPED
    seconds: float = 0
    source: str = field(default="", metadata=_PUBLIC)
    hook: str | None = field(default=None, metadata=_PUBLIC)
    healed: bool = False
    configuration: str = field(default="", metadata=_PUBLIC)
    tags: list[str] = field(default_factory=list, metadata=_PUBLIC)
    repeat: int = 0  # From 1, under `--repeat`.
    attempts: int = 1
    flaky: bool = False  # It passed, but not at the first attempt.
    earlier_attempts: "list[CaseResult]" = field(default_factory=list)
    draft: DraftResult | None = None
    objectives: list[ObjectiveResult] = field(default_factory=list)
    steps: list[StepResult] = field(default_factory=list)
    # Steps that ran but are not part of the verdict: failures that re-authoring got past, or its failed attempts.
    set_aside: list[StepResult] = field(default_factory=list)
    hooks: "list[CaseResult]" = field(default_factory=list)  # The setups and teardowns that ran around it.
    error: Failure | None = None  # Why it failed, whether in a step, in a hook or at its end.
    screenshot: str | None = field(default=None, metadata=_PUBLIC)
    # Relative to the output folder, as the screenshot is.
    trace: str | None = field(default=None, metadata=_PUBLIC)
    video: str | None = field(default=None, metadata=_PUBLIC)
    # What the run's strategy saw, for the command that chose it. It is never stored.
    observed: Annotated[Any, Field(exclude=True)] = None

    @property
    def title(self) -> str:
        return f"{self.title_without_repeat} #{self.repeat}" if self.repeat else self.title_without_repeat

    @property
    def title_without_repeat(self) -> str:
        return f"{self.name} [{self.configuration}]" if self.configuration else self.name

    def every_step(self) -> Iterator[StepResult]:
        """Yield its own steps and those of its hooks, in the order that they ran."""
        for part in (*self._hooks("setup"), self, *self._hooks("teardown")):
            yield from part.steps

    def failed_step(self) -> StepResult | None:
        """Return the most deeply nested step that failed and stopped it, or None."""
        failed = [step for step in self.steps if step.status is Status.FAILED and not (step.tried or step.went_on)]
        return max(failed, key=lambda step: step.depth, default=None)

    def soft_failures(self) -> list[StepResult]:
        """Return the failed steps after which it, or one of its hooks, went on."""
        return [step for step in (*self.every_step(), *self.set_aside) if step.went_on and step.error]

    def _hooks(self, kind: str) -> "list[CaseResult]":
        return [hook for hook in self.hooks if hook.hook == kind]


@dataclass
class StrategyUsed:
    name: str = field(default="off", metadata=_PUBLIC)
    level: str = field(default="default", metadata=_PUBLIC)


@dataclass
class Shard:
    """Which part of the selected tests a run had, such as 2 of 4."""

    number: int
    count: int
    tests: list[str] = field(default_factory=list, metadata=_PUBLIC)  # The tests of all shards, in suite order.

    def __str__(self) -> str:
        return f"{self.number}/{self.count}"

    @property
    def own_tests(self) -> list[str]:
        return self.share_of(self.tests)

    def share_of(self, tests: Sequence[T]) -> list[T]:
        return list(tests[self.number - 1 :: self.count])


@dataclass
class RunResult:
    format: int = FORMAT
    status: Status = Status.SKIPPED
    project: str = field(default="", metadata=_PUBLIC)
    environment: str = field(default="", metadata=_PUBLIC)
    started: str = field(default="", metadata=_PUBLIC)
    seconds: float = 0
    strategy: StrategyUsed = field(default_factory=StrategyUsed)
    usage: Usage = field(default_factory=Usage)
    usage_by_purpose: dict[str, Usage] = field(default_factory=dict)
    tests: list[CaseResult] = field(default_factory=list)
    hooks: list[CaseResult] = field(default_factory=list)  # Suite setups and teardowns.
    warnings: list[str] = field(default_factory=list)
    error: Failure | None = None  # Why the run could not start or go on.
    shard: Shard | None = None

    def count(self, status: Status) -> int:
        return sum(test.status is status for test in self.tests)

    def healed_steps(self) -> list[StepResult]:
        healed = []
        for case in (*self.hooks, *self.tests):
            healed += [step for step in case.every_step() if step.heal]
        return healed

    def written_baselines(self) -> list[str]:
        cases = [*self.hooks, *self.tests]
        cases += [attempt for test in self.tests for attempt in test.earlier_attempts]
        steps = [step for case in cases for step in (*case.every_step(), *case.set_aside)]
        return sorted({step.written_baseline for step in steps if step.written_baseline})

    def to_json(self) -> bytes:
        return _adapter().dump_json(self, by_alias=True, indent=1)

    @staticmethod
    def from_json(data: bytes | str) -> "RunResult":
        return _adapter().validate_json(data)


@cache
def _adapter() -> TypeAdapter[RunResult]:
    return TypeAdapter(RunResult)


@cache
def _adapter_of_part(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def as_data(result: Any) -> Any:
    """Return any part of the results as plain data, in the shape that it has in `results.json`."""
    kind: type = type(result)
    return _adapter_of_part(kind).dump_python(result, mode="json", by_alias=True)
