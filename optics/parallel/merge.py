"""Joining the output folders of shards into the results of one run."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from optics.authoring.drafts import DraftProposal, save_proposals
from optics.errors import Code, OpticsError
from optics.history.database import History
from optics.parallel.shards import read_shard_updates, suite_digest
from optics.project.model import Project
from optics.report.clearing import clear_folder, copy_recorded_files
from optics.report.files import RESULTS, read_results
from optics.results import CaseResult, Failure, RunResult, Shard, Status, Usage
from optics.runner.run_context import RunContext
from optics.runner.suite import verdict
from optics.versions.expanded_test import does_the_same, expand_test
from optics.versions.store import VersionStore


class ShardOutput(NamedTuple):
    folder: Path
    result: RunResult
    shard: Shard


def may_hold_a_shard(output: Path, places: Sequence[Path]) -> bool:
    """Whether the output folder holds something to merge, and so must not be cleared beforehand."""
    output_paths = (output.resolve(), output.resolve() / RESULTS)
    if any(place.resolve() in output_paths for place in places):
        return True
    try:
        return read_results(output).shard is not None
    except OpticsError:
        return False


def read_shard_outputs(places: Sequence[Path], output: Path) -> list[ShardOutput]:
    """Return the shards' outputs in order.

    Each of `places` is a shard's folder, its results file, or a folder that contains shards' folders.
    """
    folders = []
    for place in places:
        folders += run_folders_in(place.resolve())
    parts: dict[int, ShardOutput] = {}
    for folder in dict.fromkeys(folders):
        result = read_results(folder)
        if result.shard is None and folder == output.resolve():
            continue  # An earlier merge.
        if result.shard is None:
            message = f"{folder} is not from a run with --shard. Name only the shards' folders."
            raise OpticsError(Code.BAD_PARAMETER, message)
        part = ShardOutput(folder, result, result.shard)
        for other in parts.values():
            _require_same_split(part, other)
        parts[part.shard.number] = part
    if not parts:
        raise OpticsError(Code.MISSING, "there is no shard to merge. Name the folders that the shards wrote to.")
    return [parts[number] for number in sorted(parts)]


def run_folders_in(place: Path) -> list[Path]:
    """The folder of a results file, or each output folder in or under a folder."""
    if place.is_file():
        return [place.parent]
    found = sorted(path.parent for path in place.rglob(RESULTS) if ".optics" not in path.relative_to(place).parts)
    if not found and place.exists():
        return [place]
    return found


def _require_same_split(part: ShardOutput, other: ShardOutput) -> None:
    if replace(part.shard, number=0) != replace(other.shard, number=0):
        what = "split different tests. Run every shard with the same files, filters and N."
    elif part.result.environment != other.result.environment:
        what = "ran in different environments. Run every shard with the same --env."
    elif part.shard.number == other.shard.number:
        what = f"are both shard {part.shard}. Leave one of them out."
    else:
        return
    raise OpticsError(Code.BAD_PARAMETER, f"{other.folder} and {part.folder} {what}")


def missing_shards(parts: Sequence[ShardOutput]) -> list[Shard]:
    """Return the shards that should have results and do not. A shard without tests leaves none, and is not missing."""
    first = parts[0].shard
    present = {part.shard.number for part in parts}
    shards_with_tests = min(first.count, len(first.tests))
    return [replace(first, number=number) for number in range(1, shards_with_tests + 1) if number not in present]


def merge(parts: Sequence[ShardOutput], run_context: RunContext) -> RunResult:
    """Return the joined results. Write what the shards learned into the project, and copy their pictures."""
    merged = _joined_results(parts)
    _apply_shard_updates(parts, run_context, merged)
    _gather_files(parts, run_context)
    warnings = []
    for part in parts:
        History(run_context.project.root, merged.environment).forget(part.result, part.folder)
        warnings += part.result.warnings
    merged.warnings = list(dict.fromkeys([*warnings, *run_context.warnings]))
    return merged


def _joined_results(parts: Sequence[ShardOutput]) -> RunResult:
    results = [part.result for part in parts]
    merged = RunResult(
        project=results[0].project,
        environment=results[0].environment,
        started=min((result.started for result in results if result.started), default=""),
        seconds=max(result.seconds for result in results),
        strategy=results[0].strategy,
        usage=sum((result.usage for result in results), Usage()),
        tests=_tests_in_run_order(parts),
        hooks=[],
    )
    for result in results:
        merged.hooks += result.hooks
        for purpose, usage in result.usage_by_purpose.items():
            merged.usage_by_purpose[purpose] = merged.usage_by_purpose.get(purpose, Usage()) + usage
    # Under --last-failed a shard may have had nothing to run.
    statuses = {result.status for result in results if result.tests}
    if statuses == {Status.PASSED}:
        merged.status = verdict(merged.tests, merged.hooks)
    else:
        merged.status = Status.FAILED
    return merged


def _tests_in_run_order(parts: Sequence[ShardOutput]) -> list[CaseResult]:
    """Return every test's result, by configuration and then in the suite's order."""
    tests = []
    for part in parts:
        tests += _tests_of(part.result)
    tests += _tests_of_missing_shards(parts)
    configurations = list(dict.fromkeys(test.configuration for test in tests))
    suite_positions = {name: position for position, name in enumerate(parts[0].shard.tests)}

    def position(test: CaseResult) -> tuple[int, int, int]:
        return configurations.index(test.configuration), test.repeat, suite_positions.get(test.name, 0)

    return sorted(tests, key=position)


def _tests_of(result: RunResult) -> list[CaseResult]:
    """Return a shard's tests. If the shard could not start, each of them fails with its error."""
    if result.error:
        return [replace(test, status=Status.FAILED, error=result.error) for test in result.tests]
    return result.tests


def _tests_of_missing_shards(parts: Sequence[ShardOutput]) -> Iterator[CaseResult]:
    for shard in missing_shards(parts):
        failure = Failure(Code.MISSING.value, f"shard {shard} is missing, so this test has no result.")
        for configuration in dict.fromkeys(test.configuration for part in parts for test in part.result.tests):
            for name in shard.own_tests:
                yield CaseResult(name, Status.FAILED, configuration=configuration, error=failure)


def _apply_shard_updates(parts: Sequence[ShardOutput], run_context: RunContext, merged: RunResult) -> None:
    """Save the shards' memory updates and drafts in the project."""
    project = run_context.project
    proposals = []
    auto_approvals = []
    for part in parts:
        try:
            updates = read_shard_updates(part.folder)
        except OpticsError as error:
            run_context.warn(f"What shard {part.shard} learned is left out: {error}")
            continue
        run_context.store.learn(updates.lessons)
        auto_approvals.append(updates.auto_approve)
        new_proposals = [proposal for proposal in updates.proposals if not _is_applied(proposal, project)]
        if new_proposals and updates.suite != suite_digest(project):
            run_context.warn(f"The drafts of shard {part.shard} are left out, since it ran other steps than these.")
        else:
            proposals += new_proposals
    run_context.store.save()
    project.settings.self_maintenance.auto_approve = all(auto_approvals)
    save_proposals(run_context, proposals, merged)


def _is_applied(proposal: DraftProposal, project: Project) -> bool:
    """Whether the test has these steps already. A shard that ran in this folder may have approved its draft."""
    case = project.cases.get(proposal.test)
    if case is None:
        return False
    proposed = VersionStore(project).secret_refs.restore(proposal.rows)
    return does_the_same(proposed, expand_test(project, case))


def _gather_files(parts: Sequence[ShardOutput], run_context: RunContext) -> None:
    output = run_context.output_folder.resolve()
    others = [part.folder for part in parts if part.folder != output]
    output_is_a_shard = len(others) != len(parts)
    if not output_is_a_shard:
        clear_folder(output)
    for folder in others:
        copy_recorded_files(folder, output, run_context.warn)
