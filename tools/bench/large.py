"""Inputs near the stated limits."""

import json
import shutil
import subprocess

from clusterguard.reports import FORMATS
from tools.bench import inputs
from tools.bench.jobs import DESTRUCTIVE, Bench, commit, row
from tools.bench.timing import Job, side_by_side
from tools.setup import ROOT


def large_inputs(bench: Bench) -> None:
    jobs = {
        f"1000 clusters, all refused, --format {name}": bench.gke_check(1000, DESTRUCTIVE, "--format", name)
        for name in FORMATS
    }
    clusters, job = _check_of_a_large_state(bench)
    jobs[f"check --old, a 50 MB state of {clusters} clusters"] = job
    jobs["check --base, 10,000 YAML files"] = _check_of_a_large_repository(bench)
    for work, cost in zip(jobs, side_by_side(min(bench.rounds, 3), *jobs.values()), strict=True):
        row(work, cost)


def _check_of_a_large_state(bench: Bench) -> tuple[int, Job]:
    """Copies the records of the cluster c0 under new names until they fill 50 MB. Returns how many, and the job."""
    guarded = bench.deployed("exported", 3)
    export = subprocess.run(
        ["pulumi", "stack", "export"], cwd=guarded.folder, env=guarded.environment, capture_output=True
    )
    state = json.loads(export.stdout)
    records = json.dumps([each for each in state["deployment"]["resources"] if "::c0" in each["urn"]], indent=4)
    clusters = 50 * 2**20 // len(records) + 1
    state["deployment"]["resources"] = []
    for number in range(clusters):
        renamed = records
        for spelling in ("::{}", '"{}', "/{}", ":{}-"):
            renamed = renamed.replace(spelling.format("c0"), spelling.format(f"c{number}"))
        state["deployment"]["resources"] += json.loads(renamed)
    (bench.folder / "state.json").write_text(json.dumps(state, indent=2))
    config = inputs.gke_config(1, bench.seed)
    config[inputs.GKE] = {f"c{number}": config[inputs.GKE]["c0"] for number in range(clusters)}
    stack = inputs.write(bench.folder / "Pulumi.bench.yaml", {"config": config})
    return clusters, Job(["clusterguard", "check", stack, "--old", "state.json"], bench.folder)


def _check_of_a_large_repository(bench: Bench) -> Job:
    """Commits 10,000 YAML files that are not ours beside a few that are, and then edits two of ours."""
    repository = bench.folder / "repository"
    shutil.copytree(ROOT / "stacks", repository / "stacks", ignore=shutil.ignore_patterns("*prod*"))
    shutil.copy(ROOT / "Pulumi.yaml", repository)
    for number in range(10_000):
        inputs.write(repository / f"app{number % 100}" / f"{number}.yaml", {"apiVersion": "v1", "kind": "ConfigMap"})
    inputs.write(repository / "clusters.yaml", *inputs.manifests(10, "old"))
    commit(repository)
    inputs.write(repository / "clusters.yaml", *inputs.manifests(10, "new"))
    (repository / "Pulumi.yaml").write_text(
        (ROOT / "Pulumi.yaml").read_text().replace("team: platform", "team: edited")
    )
    return Job(["clusterguard", "check", "--base", "HEAD"], repository)
