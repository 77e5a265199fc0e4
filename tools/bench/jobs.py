"""The files and stacks that the benchmark's sections share, as jobs to time."""

import json
from pathlib import Path

from clusterguard.core.values import Data
from clusterguard.sandbox.workspace import environment
from tools.bench import inputs, peers
from tools.bench.timing import Cost, Job, run
from tools.setup import ROOT

SAFE = {"resourceLabels": {"team": "edited"}}
DESTRUCTIVE = {"location": "europe-north1"}
PREVIEW_WITH_PACKS = ("preview", "--policy-pack", str(ROOT / "policies"))
CALL_GUARD = "from clusterguard import guard\nguard()\n"
# The objects' contexts are made up, so their API servers are not contacted.
OUR_PROGRAM = """\
from clusterguard.deploy.environment import use_environment
from clusterguard.program import run
from clusterguard.sandbox.environment import SandboxEnvironment

use_environment(SandboxEnvironment("."))
run()
"""


class Bench:
    def __init__(self, folder: Path, seed: int, rounds: int) -> None:
        self.folder, self.seed, self.rounds = folder, seed, rounds

    def check(self, name: str, old: Data, new: Data, *flags: str, status: int = 0) -> Job:
        old_file = inputs.write(self.folder / name / "old" / "Pulumi.bench.yaml", {"config": old})
        new_file = inputs.write(self.folder / name / "new" / "Pulumi.bench.yaml", {"config": new})
        return Job(["clusterguard", "check", new_file, "--old", old_file, *flags], self.folder, status)

    def gke_check(self, clusters: int, change: Data = SAFE, *flags: str) -> Job:
        old = inputs.gke_config(clusters, self.seed)
        new = inputs.edited(old, change)
        if change is SAFE:
            return self.check(f"gke-{clusters}-safe", old, new, *flags)
        return self.check(f"gke-{clusters}-refused", old, new, *flags, status=1)

    def one_edit(self, clusters: int) -> Job:
        """`check --base`, in a repository whose stack file is also kept as it was, in old.txt."""
        repository, config = self.folder / f"one-edit-{clusters}", inputs.gke_config(clusters, self.seed)
        if not repository.exists():
            inputs.write(repository / "Pulumi.yaml", {"name": "bench", "runtime": "python"})
            for name in ("Pulumi.bench.yaml", "old.txt"):
                inputs.write(repository / name, {"config": config})
            commit(repository)
            inputs.write(repository / "Pulumi.bench.yaml", {"config": inputs.edited(config, SAFE, every=clusters)})
        return Job(["clusterguard", "check", "--base", "HEAD"], repository)

    def deployed(self, name: str, clusters: int, *, plain: bool = False, around: tuple[str, str] = ("", "")) -> Job:
        """`around` has the lines that go before and after the plain program."""
        config = inputs.gke_config(clusters, self.seed)
        if not plain:
            return self.stack(f"{name}-{clusters}", config)
        resources = peers.plain_resources(inputs.resources_of(config))
        program = peers.PLAIN_PROGRAM.join(around)
        return self.stack(f"{name}-{clusters}", {"gcp:project": "bench-project"}, program, resources)

    def stack(self, name: str, config: Data, program: str = "", resources: object = None) -> Job:
        """A deployed stack, of our program unless another is given, as a job whose command is bare `pulumi`."""
        folder = self.folder / name
        inputs.write(folder / "Pulumi.yaml", {"name": "bench", "runtime": "python"})
        inputs.write(folder / "Pulumi.bench.yaml", {"config": config})
        (folder / "__main__.py").write_text(program or OUR_PROGRAM)
        (folder / "resources.json").write_text(json.dumps(resources))
        job = Job(["pulumi", "--non-interactive"], folder, 0, environment(folder / ".sandbox"))
        run(pulumi(job, "stack", "init", "bench"))
        run(pulumi(job, "up", "--yes", "--skip-preview"))
        return job

    def refused(self, guarded: Job, clusters: int) -> Job:
        saved = (guarded.folder / "Pulumi.bench.yaml").read_text()
        salt = next(line for line in saved.splitlines() if line.startswith("encryptionsalt")).split()[1]
        config = inputs.edited(inputs.gke_config(clusters, self.seed), DESTRUCTIVE, every=clusters)
        file = inputs.write(guarded.folder / "refused.yaml", {"encryptionsalt": salt, "config": config})
        return pulumi(guarded, "preview", "--config-file", str(file))._replace(status=1)


def pulumi(job: Job, *arguments: str) -> Job:
    return job._replace(command=[*job.command, *arguments])


def row(work: str, ours: Cost, peer: Cost | None = None, ratio: str = "") -> None:
    print(f"{work:58} {ours}   {peer or ''}   {ratio}".rstrip(), flush=True)


def commit(repository: Path) -> None:
    for command in ("init", "add .", "-c user.name=bench -c user.email=bench@example.org commit -m first"):
        run(Job(["git", *command.split()], repository))
