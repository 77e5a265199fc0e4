"""The OpenStack extension's rules for worker pools."""

from collections.abc import Iterator
from typing import NamedTuple

from clusterguard.core.fields import Field, Problem, repeats
from clusterguard.core.findings import WARNING
from clusterguard.core.rules import IMMUTABILITY, SCHEMA
from clusterguard.core.values import show
from clusterguard.platforms.gardener.garden import Garden
from clusterguard.platforms.gardener.kinds import AS_WRITTEN
from clusterguard.platforms.gardener.rules.declare import POOLS, is_in_place, kept_pools, openstack_rule, safe_name
from clusterguard.platforms.text_formats import amount

_FINEST_DIGITS = 9
"""A quantity is no finer than a nano."""


class _Capacity(NamedTuple):
    """One entry of a node template's `capacity` or `virtualCapacity`, such as `cpu: 2`."""

    name: str
    field: Field
    is_virtual: bool


def _quantity(field: Field) -> float | None:
    return amount(str(field.value).strip())


def _configured_pools(shoot: Field) -> list[Field]:
    """The pools that have zones and a WorkerConfig."""
    return [pool for pool in shoot[POOLS].items() if pool["providerConfig"].raw and pool["zones"].raw]


def _capacities(shoot: Field) -> Iterator[_Capacity]:
    for pool in _configured_pools(shoot):
        template = pool["providerConfig.nodeTemplate"]
        for name, field in template["capacity"].entries():
            yield _Capacity(name, field, is_virtual=False)
        for name, field in template["virtualCapacity"].entries():
            yield _Capacity(name, field, is_virtual=True)


@openstack_rule("gardener-pool-incomplete")
def pool_incomplete(shoot: Field, garden: Garden) -> Iterator[Problem]:
    """A pool needs a zone, and a typed volume needs a size.

    Add what is missing.
    """
    for pool in shoot[POOLS].items():
        if not pool["zones"].items():
            yield pool["zones"].problem("There are no zones.")
        elif pool["volume.type"].present and not pool["volume.size"].text:
            yield pool["volume.type"].problem("This needs `volume.size`.")


@openstack_rule("gardener-server-group-invalid")
def server_group_invalid(shoot: Field, garden: Garden) -> Iterator[Problem]:
    """A server group takes a policy that the profile offers. Hard affinity keeps machines on one host, so in one zone.

    Choose another policy, or give the pool one zone.
    """
    offered = None if garden.offer is None else garden.offer.get("serverGroupPolicies", [])
    for pool in _configured_pools(shoot):
        group = pool["providerConfig.serverGroup"]
        policy = group["policy"]
        if group.present and not policy.text:
            yield policy.problem("This is required.")
        elif policy.text and offered is not None and policy.text not in offered:
            yield policy.problem(f"{show(policy.raw)} is not on offer. The profile has {show(offered)}.")
        elif policy.text == "affinity" and len(pool["zones"].items()) > 1:
            yield policy.problem("The policy affinity cannot span several zones.")


@openstack_rule("gardener-quantity-undecodable", SCHEMA)
def quantity_undecodable(shoot: Field, garden: Garden) -> Iterator[Problem]:
    """A node template holds Kubernetes quantities.

    Write one such as 2, 500m or 1.5Gi.
    """
    for capacity in _capacities(shoot):
        if _quantity(capacity.field) is None:
            yield capacity.field.problem(f"{show(capacity.field.raw)} is not a quantity.")


@openstack_rule("gardener-node-template-invalid")
def node_template_invalid(shoot: Field, garden: Garden) -> Iterator[Problem]:
    """The autoscaler plans with a node's capacity, which is not negative. Virtual capacity comes in whole units.

    Correct the quantity.
    """
    for capacity in _capacities(shoot):
        field, size = capacity.field, _quantity(capacity.field)
        if size is None:  # The rule above reports it.
            continue
        if size < 0 and (capacity.is_virtual or capacity.name in ("cpu", "gpu", "memory")):
            yield field.problem(f"{show(field.raw)} is negative.")
        elif capacity.is_virtual and not round(size, _FINEST_DIGITS).is_integer():
            yield field.problem(f"{show(field.raw)} is not a whole number.")


@openstack_rule("gardener-machine-label-invalid")
def machine_label_invalid(shoot: Field, garden: Garden) -> Iterator[Problem]:
    """Machine labels and the pool's labels become one set of server metadata.

    Give each label a value, and a name that no other has.
    """
    for pool in _configured_pools(shoot):
        labels = pool["providerConfig.machineLabels"].items()
        yield from repeats(label["name"] for label in labels)
        for label in labels:
            yield from (*safe_name(label["name"], required=True), *safe_name(label["value"], required=True))
            if label["name"].text in dict(pool["labels"].entries()):
                yield label["name"].problem(f"{show(label['name'].raw)} is one of the pool's `labels` too.")


@openstack_rule("gardener-security-group-invalid")
def security_group_invalid(shoot: Field, garden: Garden) -> Iterator[Problem]:
    """Each additional security group is named, once.

    Take the entry out.
    """
    for pool in _configured_pools(shoot):
        groups = pool["providerConfig.additionalSecurityGroups"].items()
        yield from repeats(groups)
        for group in groups:
            if not group.text:
                yield group.problem("This is empty.")


@openstack_rule("gardener-pool-zones-frozen", IMMUTABILITY)
def pool_zones_frozen(shoot: Field, garden: Garden) -> Iterator[Problem]:
    """A pool's machines are spread by the position of each zone, so zones can only be appended.

    Add the zone at the end, or add a new pool and remove this one.
    """
    for pool in kept_pools(shoot):
        zones = pool["zones"]
        before, now = zones.old.value or [], zones.value or []
        if now[: len(before)] != before:
            yield zones.frozen("Machines would move between zones.")


@openstack_rule("gardener-in-place-config-frozen", IMMUTABILITY)
def in_place_config_frozen(shoot: Field, garden: Garden) -> Iterator[Problem]:
    """A pool that updates in place never gets new machines, which this change would need.

    Add a new pool and remove this one.
    """
    for pool in kept_pools(shoot):
        if not is_in_place(pool):
            continue
        changed = []
        if pool[AS_WRITTEN].value != pool[AS_WRITTEN].old.value:
            changed.append(pool["providerConfig"])
        if pool["dataVolumes"].changed:
            changed.append(pool["dataVolumes"])
        for field in changed:
            yield field.frozen("The pool updates in place.")


@openstack_rule("gardener-server-group-changed", IMMUTABILITY, severity=WARNING)
def server_group_changed(shoot: Field, garden: Garden) -> Iterator[Problem]:
    """A server joins its group when it is created, so another policy replaces every machine of the pool.

    Deploy this when the pool may roll.
    """
    for pool in kept_pools(shoot):
        policy = pool["providerConfig.serverGroup.policy"]
        if policy.changed and not is_in_place(pool):
            yield policy.frozen("Every machine of the pool is replaced.")._replace(is_approvable=False)
