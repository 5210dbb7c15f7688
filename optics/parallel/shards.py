"""Splitting a suite into shards, and `learned.json`, in which a shard leaves its updates for the merge."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

from optics.authoring.drafts import DraftProposal
from optics.errors import Code, OpticsError
from optics.heal.records import MemoryUpdate
from optics.project.model import Case, Project
from optics.report.files import LEARNED, write_report
from optics.results import Shard
from optics.runner.run_context import RunContext
from optics.storage import refuse_newer_format

FORMAT = 2


@dataclass
class ShardUpdates:
    format: int
    suite: str  # A digest of the project's files, since a draft fits only the steps that it was made from.
    auto_approve: bool = False
    lessons: list[MemoryUpdate] = field(default_factory=list)  # The shard's updates to `.optics/memory/`.
    proposals: list[DraftProposal] = field(default_factory=list)


def shard_of(written: str, tests: Sequence[Case]) -> Shard:
    """Return the shard that `--shard I/N` names.

    Tests are dealt out in suite order and not by their durations, because history differs between machines.
    """
    found = re.fullmatch(r"\s*([0-9]{1,6})\s*/\s*([0-9]{1,6})\s*", written)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise OpticsError(Code.BAD_PARAMETER, "--shard takes I/N, with I from 1 to N, as in: --shard 1/4")
    return Shard(int(found[1]), int(found[2]), [test.name for test in tests])


def suite_digest(project: Project) -> str:
    """Return a digest of the tests and their steps. The files' bytes would not do: a checkout may change line ends."""
    modules = []
    for name, module in project.modules.items():
        steps = [(step.keyword, step.cells) for step in module.steps]
        modules.append((name, steps))
    tests = []
    for name, case in project.cases.items():
        module_names = [objective.module for objective in case.objectives]
        tests.append((name, module_names))
    return hashlib.sha256(ascii((tests, modules)).encode()).hexdigest()[:16]


def write_shard_updates(run_context: RunContext, proposals: list[DraftProposal]) -> None:
    project = run_context.project
    auto_approve = project.settings.self_maintenance.auto_approve
    learned = ShardUpdates(FORMAT, suite_digest(project), auto_approve, run_context.store.saved, proposals)
    data = _codec().dump_python(learned, mode="json", by_alias=True, exclude_defaults=True)
    write_report(run_context.output_folder / LEARNED, json.dumps(data), run_context.warn)


def read_shard_updates(folder: Path) -> ShardUpdates:
    path = folder / LEARNED
    try:
        data = json.loads(path.read_bytes())
        refuse_newer_format(data, FORMAT, path)
        return _codec().validate_python(data)
    except OSError as error:
        raise OpticsError(Code.MISSING, f"cannot read {path}: {error.strerror}. Keep the whole folder.") from error
    except ValueError as error:
        raise OpticsError(Code.UNPARSABLE, f"{path} is damaged. Run that shard again.") from error


@cache
def _codec() -> TypeAdapter[ShardUpdates]:
    return TypeAdapter(ShardUpdates)
