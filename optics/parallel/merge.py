"""Joining the output folders of shards into the results of one run."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from optics.authoring.drafts import DraftProposal, file_proposals
from optics.errors import Code, OpticsError
from optics.history.database import History
from optics.parallel.shards import read_learned, suite_digest
from optics.project.model import Project
from optics.report.clearing import clear_folder, copy_recorded_files
from optics.report.files import RESULTS, read_results
from optics.results import CaseResult, Failure, RunResult, Shard, Status, Usage
from optics.runner.run_context import RunContext
from optics.runner.suite import verdict
from optics.versions.expanded_test import does_the_same, script_of
from optics.versions.store import VersionStore


class ShardOutput(NamedTuple):
    folder: Path
    result: RunResult
    shard: Shard


def may_be_a_part(output: Path, places: Sequence[Path]) -> bool:
    """Whether the output folder holds something to merge, and so must not be cleared beforehand."""
    if any(place.resolve() in (output.resolve(), output.resolve() / RESULTS) for place in places):
        return True
    try:
        return read_results(output).shard is not None
    except OpticsError:
        return False


def read_parts(places: Sequence[Path], output: Path) -> list[ShardOutput]:
    """A place is a shard's folder, its results file, or a folder with those inside."""
    parts: dict[int, ShardOutput] = {}
    for folder in dict.fromkeys(folder for place in places for folder in _folders_in(place.resolve())):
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


def _folders_in(place: Path) -> list[Path]:
    if place.is_file():
        return [place.parent]
    found = sorted(path.parent for path in place.rglob(RESULTS) if ".optics" not in path.relative_to(place).parts)
    return found or ([place] if place.exists() else [])


def _require_same_split(part: ShardOutput, other: ShardOutput) -> None:
    if replace(part.shard, number=0) != replace(other.shard, number=0):
        what = "split different tests. Run every shard with the same files, filters and N."
    elif part.shard.number == other.shard.number:
        what = f"are both shard {part.shard}. Leave one of them out."
    else:
        return
    raise OpticsError(Code.BAD_PARAMETER, f"{other.folder} and {part.folder} {what}")


def missing_shards(parts: Sequence[ShardOutput]) -> list[Shard]:
    """One that had no test leaves no results, and is not missed."""
    split, present = parts[0].shard, {part.shard.number for part in parts}
    numbers = range(1, min(split.count, len(split.tests)) + 1)
    return [replace(split, number=number) for number in numbers if number not in present]


def merge(parts: Sequence[ShardOutput], run_context: RunContext) -> RunResult:
    """Also writes what the shards learned into the project, and their pictures into the output folder."""
    results = [part.result for part in parts]
    tests = [*(test for result in results for test in _with_verdicts(result)), *_tests_of_missing(parts)]
    configurations = {name: place for place, name in enumerate(dict.fromkeys(test.configuration for test in tests))}
    names = {name: place for place, name in enumerate(parts[0].shard.tests)}
    merged = RunResult(
        project=results[0].project,
        started=min(result.started for result in results),
        seconds=max(result.seconds for result in results),
        strategy=results[0].strategy,
        usage=sum((result.usage for result in results), Usage()),
        tests=sorted(tests, key=lambda test: (configurations[test.configuration], names.get(test.name, 0))),
        hooks=[hook for result in results for hook in result.hooks],
    )
    for purpose, usage in (each for result in results for each in result.usage_by_purpose.items()):
        merged.usage_by_purpose[purpose] = merged.usage_by_purpose.get(purpose, Usage()) + usage
    all_passed = all(result.status is Status.PASSED for result in results)
    merged.status = verdict(merged.tests, merged.hooks) if all_passed else Status.FAILED
    _learn(parts, run_context, merged)
    _gather_files(parts, run_context)
    for part in parts:
        History(run_context.project.root).forget(part.result, part.folder)
    merged.warnings = list(dict.fromkeys(chain(*(result.warnings for result in results), run_context.warnings)))
    return merged


def _with_verdicts(result: RunResult) -> list[CaseResult]:
    """A shard that could not start gives its reason to each of its tests."""
    return [replace(test, status=Status.FAILED, error=result.error) if result.error else test for test in result.tests]


def _tests_of_missing(parts: Sequence[ShardOutput]) -> Iterator[CaseResult]:
    for shard in missing_shards(parts):
        failure = Failure(Code.MISSING.value, f"shard {shard} is missing, so this test has no result.")
        for configuration in dict.fromkeys(test.configuration for test in parts[0].result.tests):
            for name in shard.own_tests:
                yield CaseResult(name, Status.FAILED, configuration=configuration, error=failure)


def _learn(parts: Sequence[ShardOutput], run_context: RunContext, merged: RunResult) -> None:
    project, proposals, approvals = run_context.project, [], []
    for part in parts:
        try:
            learned = read_learned(part.folder)
        except OpticsError as error:
            run_context.warn(f"What shard {part.shard} learned is left out: {error}")
            continue
        run_context.store.learn(learned.lessons)
        approvals.append(learned.auto_approve)
        news = [proposal for proposal in learned.proposals if _is_news(proposal, project)]
        if news and learned.suite != suite_digest(project):
            run_context.warn(f"The drafts of shard {part.shard} are left out, since it ran other steps than these.")
        else:
            proposals += news
    run_context.store.save()
    project.settings.self_maintenance.auto_approve = all(approvals)
    file_proposals(run_context, proposals, merged)


def _is_news(proposal: DraftProposal, project: Project) -> bool:
    """A shard that ran in this very folder may have approved its draft already."""
    case = project.cases.get(proposal.test)
    return case is None or not does_the_same(
        VersionStore(project).secret_refs.restore(proposal.rows), script_of(project, case)
    )


def _gather_files(parts: Sequence[ShardOutput], run_context: RunContext) -> None:
    output = run_context.output_folder.resolve()
    others = [part.folder for part in parts if part.folder != output]
    if len(others) == len(parts):
        clear_folder(output)
    for folder in others:
        copy_recorded_files(folder, output, run_context.warn)
