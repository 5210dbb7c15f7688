"""One part of a suite, and `learned.json`, in which its run hands on what it learned."""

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

FORMAT = 1


@dataclass
class ShardUpdates:
    format: int
    suite: str  # A digest of the project's files, since a draft fits only the steps that it was made from.
    auto_approve: bool = False
    lessons: list[MemoryUpdate] = field(default_factory=list)
    proposals: list[DraftProposal] = field(default_factory=list)


def shard_of(written: str, tests: Sequence[Case]) -> Shard:
    """Tests are dealt out in suite order. History differs between machines, so it has no say."""
    found = re.fullmatch(r"\s*([0-9]{1,6})\s*/\s*([0-9]{1,6})\s*", written)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise OpticsError(Code.BAD_PARAMETER, "--shard takes I/N, with I from 1 to N, as in: --shard 1/4")
    return Shard(int(found[1]), int(found[2]), [test.name for test in tests])


def suite_digest(project: Project) -> str:
    """Of the steps, and not of the files' bytes, whose line ends a checkout may change."""
    steps = [(name, [(step.keyword, step.cells) for step in each.steps]) for name, each in project.modules.items()]
    rows = [(name, [row.module for row in case.objectives]) for name, case in project.cases.items()]
    return hashlib.sha256(ascii((rows, steps)).encode()).hexdigest()[:16]


def write_learned(run_context: RunContext, proposals: list[DraftProposal]) -> None:
    project = run_context.project
    auto_approve = project.settings.self_maintenance.auto_approve
    learned = ShardUpdates(FORMAT, suite_digest(project), auto_approve, run_context.store.saved, proposals)
    data = _codec().dump_python(learned, mode="json", by_alias=True, exclude_defaults=True)
    write_report(run_context.output_folder / LEARNED, json.dumps(data), run_context.warn)


def read_learned(folder: Path) -> ShardUpdates:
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
