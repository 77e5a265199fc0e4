"""Each reader, report and command on an input, and on one ten times as large."""

from collections.abc import Callable
from functools import cache

from clusterguard.core.values import Data
from clusterguard.reports import FORMATS
from tools.bench import inputs, peers, plans
from tools.bench.jobs import CALL_GUARD, DESTRUCTIVE, PREVIEW_WITH_PACKS, Bench, pulumi, row
from tools.bench.timing import Job, side_by_side

Work = tuple[int, Callable[[int], Job]]
"""The smaller size, and a function that makes the job for a size."""

_OTHER_PLATFORMS = ("keypairs", "shoots", "machineConfigs", "kopsClusters")


def of_offline_work(bench: Bench) -> None:
    def unchanged(name: str, config: Data) -> Job:
        return bench.check(name, config, config)

    def platform(key: str) -> Callable[[int], Job]:
        return lambda size: unchanged(f"{key}-{size}", inputs.other_platform(key, size))

    def report(name: str) -> Callable[[int], Job]:
        return lambda size: bench.gke_check(size, DESTRUCTIVE, "--format", name)

    def objects(make: Callable[[int, str], list[Data]]) -> Callable[[int], Job]:
        def job(size: int) -> Job:
            folder = bench.folder / f"{make.__name__}-{size}"
            old, new = (inputs.write(folder / f"{side}.yaml", *make(size, side)) for side in ("old", "new"))
            return Job(["clusterguard", "check", new, "--old", old], folder)

        return job

    def with_hardware(size: int) -> Job:
        job = objects(inputs.eks_anywhere_clusters)(size)
        (job.folder / "hardware.csv").write_text(inputs.hardware_csv(size))
        return job._replace(command=[*job.command, "hardware.csv"])

    def approved(size: int) -> Job:
        old = inputs.edited(inputs.gke_config(size, bench.seed), {"deletionProtection": False})
        terms = [{"path": f"gkeClusters.{name}", "remove": True, "reason": "Retired."} for name in old[inputs.GKE]]
        return bench.check(f"approved-{size}", old, {"clusterguard:approvals": terms})

    def plan(command: str) -> Callable[[int], Job]:
        return lambda size: Job(["clusterguard", command, plans.write_plan(bench.folder, size)], bench.folder)

    works: dict[str, Work] = {
        "check, gkeClusters": (100, bench.gke_check),
        "check --base, one edit": (100, bench.one_edit),
        "check, approved removals": (100, approved),
        "check, a shared network": (100, lambda size: unchanged(f"shared-{size}", inputs.shared_network(size))),
        **{f"all refused, --format {name}": (100, report(name)) for name in FORMATS},
        **{f"check, {key}": (100, platform(key)) for key in _OTHER_PLATFORMS},
        "check, manifests": (1000, objects(inputs.manifests)),
        "check, Crossplane's clusters": (100, objects(inputs.crossplane_clusters)),
        "check, EKS Anywhere's clusters and hardware": (100, with_hardware),
        "check, a Terraform plan": (100, plan("check")),
        "adopt, a Terraform plan": (100, plan("adopt")),
    }
    _measure(bench, works)


def of_deployments(bench: Bench) -> None:
    def packed(plain: Job) -> Job:
        return pulumi(plain, *PREVIEW_WITH_PACKS)

    def preview(key: str) -> Callable[[int], Job]:
        return lambda size: pulumi(bench.stack(f"previewed-{key}-{size}", inputs.other_platform(key, size)), "preview")

    def with_guard(size: int) -> Job:
        return pulumi(bench.deployed("growing-guard", size, plain=True, around=(CALL_GUARD, "")), "preview")

    def packs_on_objects(size: int) -> Job:
        return packed(bench.stack(f"objects-{size}", {}, peers.OBJECTS_PROGRAM, inputs.manifests(size, "old")))

    def packs_on_keypairs(size: int) -> Job:
        (keypairs,) = inputs.other_platform("keypairs", size).values()
        return packed(bench.stack(f"plain-keypairs-{size}", {}, peers.KEYPAIRS_PROGRAM, keypairs))

    ours = cache(lambda size: bench.deployed("growing", size))
    works: dict[str, Work] = {
        "preview, clusters": (10, lambda size: pulumi(ours(size), "preview")),
        "drift, clusters": (10, lambda size: ours(size)._replace(command=["clusterguard", "drift"])),
        "guard(), clusters": (10, with_guard),
        **{f"preview, {key}": (10, preview(key)) for key in _OTHER_PLATFORMS},
        "packs, clusters": (10, lambda size: packed(bench.deployed("packed", size, plain=True))),
        "packs, keypairs": (10, packs_on_keypairs),
        "packs, Kubernetes objects": (25, packs_on_objects),
    }
    _measure(bench, works)


def _measure(bench: Bench, works: dict[str, Work]) -> None:
    for work, (size, job) in works.items():
        small, large = side_by_side(min(bench.rounds, 3), job(size), job(size * 10))
        ratios = (
            f"{large.seconds / small.seconds:.1f} times the time, {large.megabytes / small.megabytes:.1f} the memory"
        )
        row(f"{work}: {size * 10} / {size}", large, small, ratios)
