"""What Gardener asks of the worker pools on any provider."""

from collections.abc import Iterator

from clusterguard.core.context import Context
from clusterguard.core.fields import Field, Problem
from clusterguard.core.values import show
from clusterguard.platforms.conditions import Site, any_of, differs, equals, is_unset
from clusterguard.platforms.gardener import formats
from clusterguard.platforms.gardener.cloud_profile import by_name, texts_in
from clusterguard.platforms.gardener.kinds import IN_PLACE
from clusterguard.platforms.gardener.rules.declare import POOLS, core_rule, core_table, is_in_place
from clusterguard.platforms.gardener.rules.offers import ARCHITECTURES
from clusterguard.platforms.rows import (
    at_least,
    at_most,
    at_most_one,
    between,
    choice,
    excludes,
    fact,
    forbidden,
    formatted,
    keys,
    needs,
    no_longer,
    required,
    unique,
)
from clusterguard.platforms.tables import Row, under
from clusterguard.platforms.text_formats import (
    DNS_LABEL,
    INT_OR_PERCENT,
    LABEL_KEY,
    LABEL_VALUE,
    TAINT_EFFECTS,
    percent,
    seconds,
)

RESERVED_TAINT = "node.gardener.cloud/critical-components-not-ready"

_LONGEST_NAME = 15


def _hosts_system_components(pool: Field) -> bool:
    return not pool["systemComponents"].present or pool["systemComponents.allow"].flag


def _maximum_below_minimum(pool: Field, site: Site) -> Iterator[Problem]:
    least, most = pool["minimum"], pool["maximum"]
    if 0 <= most.number < least.number:
        yield most.problem(f"This is {most.number}, and `minimum` is {least.number}.", "Raise this, or lower that.")


def _cannot_roll(pool: Field, site: Site) -> Iterator[Problem]:
    """A rolling pool surges by 1 unless it says otherwise. One that updates in place takes 1 machine down."""
    surge, down = pool["maxSurge"], pool["maxUnavailable"]
    written, other = (down, surge) if is_in_place(pool) else (surge, down)
    is_stuck = _is_zero(written) and (_is_zero(other) or not other.present)
    if is_stuck and pool["updateStrategy"].text != "ManualInPlaceUpdate":
        field = down if down.present else surge
        yield field.problem("`maxSurge` and `maxUnavailable` are both 0, so no machine can be updated.", "Raise one.")


def _is_zero(field: Field) -> bool:
    return field.value == 0 or percent(field.value) == 0


def _repeated_taints(taints: Field, site: Site) -> Iterator[Problem]:
    seen = set()
    for taint in taints.items():
        if (taint["key"].text, taint["effect"].text) in seen:
            yield taint.problem("An earlier taint has the same key and effect.", "Keep one of the two.")
        seen.add((taint["key"].text, taint["effect"].text))


def _unknown_data_volume(name: Field, site: Site) -> Iterator[Problem]:
    if name.text not in by_name(site.field("dataVolumes")):
        yield name.problem(f"The pool has no data volume {show(name.raw)}.", "Add it to `dataVolumes`.")


def _preserves_too_many(count: Field, site: Site) -> Iterator[Problem]:
    """A pool with system components keeps one machine for them."""
    most = site.here["maximum"].number
    if most and _hosts_system_components(site.here):
        most -= 1
    if not 0 <= count.number <= most:
        yield count.problem(f"With this pool's `maximum`, this must be from 0 to {most}.", "Lower it.")


_UPDATES_IN_PLACE = equals("updateStrategy", *IN_PLACE)

POOL = core_table(
    "gardener-pool-invalid",
    "Gardener takes only some values for each setting of a worker pool.",
    unique(POOLS, "[].name"),
    under(
        f"{POOLS}[]",
        required("{name,machine.type,dataVolumes[].name,dataVolumes[].size}"),
        formatted("{name,volume.name,dataVolumes[].name}", DNS_LABEL),
        no_longer("{name,volume.name,dataVolumes[].name}", _LONGEST_NAME),
        choice("machine.architecture", *ARCHITECTURES).even_empty(),
        unique("zones"),
        at_least("{minimum,maximum,maxSurge,maxUnavailable}", 0),
        Row("", _maximum_below_minimum),
        at_least("priority", -1),
        choice("updateStrategy", "AutoRollingUpdate", *IN_PLACE).even_empty(),
        formatted("{maxSurge,maxUnavailable}", INT_OR_PERCENT).even_empty(),
        at_most("maxUnavailable", "100%", percent),
        excludes("{maxSurge,maxUnavailable}", equals("updateStrategy", "ManualInPlaceUpdate")).even_empty(),
        Row("", _cannot_roll),
        keys("labels", LABEL_KEY),
        formatted("labels.*", LABEL_VALUE),
        keys("annotations", formats.ANNOTATION_KEY),
        under(
            "taints[]",
            required("{key,effect}"),
            formatted("key", LABEL_KEY),
            forbidden("key", "Gardener sets this taint itself.").only(RESERVED_TAINT),
            formatted("value", LABEL_VALUE),
            choice("effect", *TAINT_EFFECTS),
        ),
        Row("taints", _repeated_taints),
        # The OpenStack extension's own rule reports a volume that has a type and no size.
        under("volume", required("size").when(any_of(is_unset("type"), differs("/spec.provider.type", "openstack")))),
        formatted("{volume,dataVolumes[]}.size", formats.GIBIBYTES),
        excludes("dataVolumes", is_unset("volume")).fix("Add a `volume` with a `size`."),
        unique("dataVolumes", "[].name"),
        Row("kubeletDataVolumeName", _unknown_data_volume).even_empty(),
        under(
            "cri",
            required("{name,containerRuntimes[].type}"),
            choice("name", "containerd"),
            unique("containerRuntimes", "[].type"),
        ),
        fact(
            "caBundle",
            lambda bundle: formats.CERTIFICATE.accepts(bundle.text),
            "This is not a certificate as PEM.",
            "Write the certificate itself, with its BEGIN and END lines.",
        ).even_empty(),
        keys("sysctls", formats.SYSCTL),
        required("sysctls.*"),
        between("clusterAutoscaler.{scaleDownUtilizationThreshold,scaleDownGpuUtilizationThreshold}", 0, 1),
        at_least("clusterAutoscaler.{scaleDownUnneededTime,scaleDownUnreadyTime,maxNodeProvisionTime}", "0s", seconds),
        at_least(
            "machineControllerManager.{machineDrain,machineHealth,machineCreation,machinePreserve,inPlaceUpdate}Timeout",
            "0s",
            seconds,
        ),
        at_least("machineControllerManager.maxEvictRetries", 0),
        needs("machineControllerManager.{inPlaceUpdateTimeout,disableHealthTimeout}", _UPDATES_IN_PLACE),
        Row("machineControllerManager.autoPreserveFailedMachineMax", _preserves_too_many),
        under("controlPlane.backup", required("{provider,credentialsRef.name}")),
        at_most_one("controlPlane.exposure", "dns", "extension"),
        formatted("controlPlane.exposure.extension.type", DNS_LABEL),
    ),
)


@core_rule("gardener-system-pool-missing", ratchets=True)
def system_pool_missing(shoot: Field, context: Context) -> Iterator[Problem]:
    """Gardener's system components need a pool that allows them, with room for a machine in each of its zones.

    Raise `maximum`, or set `systemComponents.allow: true` on a pool.
    """
    pools = shoot[POOLS].items()
    hosts = [pool for pool in pools if _hosts_system_components(pool) and pool["maximum"].number]
    if pools and not hosts:
        yield shoot[POOLS].problem("No pool both allows system components and has a `maximum` above 0.")
    zones = {pool: frozenset(texts_in(pool["zones"])) for pool in hosts}
    covered = {zones[pool] for pool in hosts if pool["maximum"].number >= len(zones[pool])}
    for pool in hosts:
        if zones[pool] not in covered and pool["maximum"].number > 0:
            yield pool["maximum"].problem(f"This is below the pool's number of zones, {len(zones[pool])}.")


def control_plane_pools(shoot: Field) -> list[Field]:
    """A Shoot that has one runs its own control plane there, and needs no seed."""
    return [pool for pool in shoot[POOLS].items() if pool["controlPlane"].present]


@core_rule("gardener-self-hosted-invalid", ratchets=True)
def self_hosted_invalid(shoot: Field, context: Context) -> Iterator[Problem]:
    """A Shoot that hosts its own control plane is in the namespace garden, and has one pool of one machine for it.

    Take `controlPlane` out of the pool, unless the Shoot is meant for gardenadm.
    """
    pools = control_plane_pools(shoot)
    if not pools:
        return
    first = pools[0]
    for extra in pools[1:]:
        yield extra["controlPlane"].problem("An earlier pool hosts the control plane already.")
    if shoot["metadata.namespace"].text not in ("garden", ""):
        yield first["controlPlane"].problem("Only a Shoot in the namespace garden can host its own control plane.")
    if (first["minimum"].number, first["maximum"].number) != (1, 1):
        yield first["minimum"].warning("So far, Gardener needs a `minimum` and `maximum` of 1 for this pool.")
    for path in ("spec.seedName", "spec.hibernation"):
        if shoot[path].present:
            yield shoot[path].problem("A Shoot that hosts its own control plane cannot have this.", "Take it out.")
    for pool in shoot[POOLS].items():
        if _hosts_system_components(pool) and not set(texts_in(pool["zones"])) <= set(texts_in(first["zones"])):
            yield pool["zones"].problem("System components must stay in the zones of the control plane's pool.")
