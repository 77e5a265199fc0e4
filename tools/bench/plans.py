"""`check` on a Terraform plan, against Checkov on the same file."""

import gzip
import json
from pathlib import Path
from typing import Any

from tools.bench import peers
from tools.bench.jobs import Bench, row
from tools.bench.timing import Job, side_by_side
from tools.setup import ROOT

# A real plan of one cluster and one pool, which gets another machine type and maximum.
SAMPLE = ROOT / "tests" / "data" / "terraform" / "conformance" / "update-in-place.json.gz"

_LISTS_OF_RESOURCES = (
    ("planned_values", "root_module", "resources"),
    ("prior_state", "values", "root_module", "resources"),
    ("configuration", "root_module", "resources"),
    ("resource_changes",),
    ("resource_drift",),
    ("relevant_attributes",),
)
_NAMES = ('"web"', ".web", "/web", '"general"', ".general", "/general", '"shop"', "/shop")


def write_plan(folder: Path, clusters: int) -> Path:
    """The sample's resources, copied under new names. Each cluster has a network of its own."""
    plan = json.loads(gzip.decompress(SAMPLE.read_bytes()))
    for *parents, last in _LISTS_OF_RESOURCES:
        holder = plan
        for step in parents:
            holder = holder[step]
        text = json.dumps(holder[last])
        holder[last] = [each for number in range(clusters) for each in _renamed(text, number)]
    file = folder / f"plan-{clusters}.json"
    file.write_text(json.dumps(plan))
    return file


def _renamed(text: str, number: int) -> Any:
    for name in _NAMES:
        word = name.strip('"./')
        text = text.replace(name, name.replace(word, f"{word}{number}"))
    return json.loads(text)


def check(plan: Path) -> Job:
    return Job(["clusterguard", "check", plan], plan.parent)


def checkov(plan: Path) -> Job:
    command = ["terraform_plan" if word == "terraform" else word for word in peers.checkov()]
    return Job([*command, "--file", plan], plan.parent, 1)


def against_checkov(bench: Bench) -> None:
    for clusters in (3, 100):
        plan = write_plan(bench.folder, clusters)
        ours, theirs = side_by_side(bench.rounds, check(plan), checkov(plan))
        work = f"check, a {plan.stat().st_size / 2**20:.1f} MB plan of {clusters} clusters / Checkov"
        row(work, ours, theirs, f"{theirs.seconds / ours.seconds:.1f} times as fast")
