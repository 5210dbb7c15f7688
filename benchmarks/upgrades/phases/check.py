"""A check of the pair itself. Nothing heals in it, so it may be run on a frozen pair."""

from benchmarks.upgrades.bench import Bench


def check(bench: Bench) -> list[str]:
    """With the new release's locators, every test must pass, every step be judged right, and every write be known."""
    bench.stage.show("new")
    truth = bench.truth.new
    edits = {name: {number: target.locator for number, target in run.targets.items()} for name, run in truth.items()}
    faults = [f"Fails on the old release: {finding}" for finding in bench.score.findings]
    for name, run in bench.optics.execute(bench.project("check", edits), (), "--no-heal").items():
        test = bench.pair.test(name)
        wrong = [ran for ran, verdict in bench.verdicts(test, run) if verdict == "wrong"]
        faults += [f"Judged wrong: {bench.facts(test, ran)}" for ran in wrong]
        faults += [
            f"{name}: a write that the oracle never sent: {key}" for key in {*run.writes} - {*truth[name].writes}
        ]
        if not run.has_passed:
            faults.append(f"Fails with the new locators: {bench.facts(test, run.steps[-1])}")
    return faults
