"""`make bench`: prints median times, ratios and peak memory. It needs Linux, as the peers run with no network."""

import argparse
import compileall
import sys
import tempfile
from pathlib import Path

from tools.bench import growth, large, peers, plans, previews, scanners
from tools.bench.jobs import Bench
from tools.e2e.isolation import exec_isolated, is_isolated
from tools.setup import ROOT

SECTIONS = {
    "scanners": scanners.against_scanners,
    "plans": plans.against_checkov,
    "plain": previews.against_a_plain_program,
    "growth": growth.of_offline_work,
    "engine-growth": growth.of_deployments,
    "large": large.large_inputs,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)} (default: all)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    # Installing the peers needs the network, so it comes before the isolation.
    peers.checkov()
    peers.conftest()
    if not is_isolated():
        exec_isolated(sys.executable, "-m", "tools.bench", *sys.argv[1:])
    for package in ("clusterguard", "components", "policies"):
        compileall.compile_dir(ROOT / package, quiet=1)
    print(f"{f'Seed {options.seed}, medians of {options.rounds}':58} {'ours':>17}   {'the other':>17}")
    for name in options.sections or SECTIONS:
        # `check` reads the .tf files beside a plan, so each section has a folder of its own.
        with tempfile.TemporaryDirectory() as folder:
            SECTIONS[name](Bench(Path(folder), options.seed, options.rounds))


if __name__ == "__main__":
    main()
