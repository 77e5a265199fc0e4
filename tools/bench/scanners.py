"""`check` on a stack file, against Checkov, Conftest and parsing alone."""

import sys

from tools.bench import inputs, peers
from tools.bench.jobs import Bench, row
from tools.bench.timing import Job, side_by_side


def against_scanners(bench: Bench) -> None:
    (policy := bench.folder / "policy").mkdir()
    (policy / "main.rego").write_text(peers.rego())
    for clusters in (3, 100, 1000):
        ours, terraform = bench.gke_check(clusters), bench.folder / f"main-{clusters}.tf"
        terraform.write_text(peers.terraform(inputs.resources_of(inputs.gke_config(clusters, bench.seed))))
        checkov = Job([*peers.checkov(), "--file", terraform], bench.folder, 1)
        _clusterguard, _check, stack_file, *_ = ours.command
        conftest = Job([peers.conftest(), "test", stack_file], bench.folder)
        our_cost, *peer_costs = side_by_side(bench.rounds, ours, checkov, conftest)
        for peer, cost in zip(("Checkov", "Conftest"), peer_costs, strict=True):
            ratio = f"{cost.seconds / our_cost.seconds:.1f} times as fast"
            row(f"check --old, {clusters} clusters / {peer}", our_cost, cost, ratio)
    _against_parsing(bench)


def _against_parsing(bench: Bench) -> None:
    ours = bench.one_edit(1000)
    parsing = [
        Job([sys.executable, "-c", program, "Pulumi.bench.yaml", "old.txt"], ours.folder)
        for program in peers.PARSERS.values()
    ]
    our_cost, *costs = side_by_side(bench.rounds, ours, *parsing)
    for parser, cost in zip(peers.PARSERS, costs, strict=True):
        ratio = f"{our_cost.seconds / cost.seconds:.1f} times its time"
        row(f"check --base, 1 edit in 1000 / parsing with {parser}", our_cost, cost, ratio)
