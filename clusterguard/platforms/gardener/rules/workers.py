"""The OpenStack extension's rules for worker pools."""

import re
from collections.abc import Iterator
from fractions import Fraction

from clusterguard.core.fields import Field, Problem, repeats
from clusterguard.core.rules import IMMUTABILITY, SCHEMA
from clusterguard.core.values import show
from clusterguard.platforms.gardener.garden import Garden
from clusterguard.platforms.gardener.kinds import AS_WRITTEN
from clusterguard.platforms.gardener.rules.declare import POOLS, is_in_place, kept_pools, openstack_rule, safe_name

_QUANTITY = re.compile(r"([-+]?(?:\d{1,30}\.?\d{0,30}|\.\d{1,30}))(?:([KMGTPE])i|([numkMGTPE])|[eE]([-+]?\d{1,2}))?")
_POWERS_OF_TEN = {"n": -9, "u": -6, "m": -3, "k": 3, "M": 6, "G": 9, "T": 12, "P": 15, "E": 18}


def _quantity(field: Field) -> Fraction | None:
    match = _QUANTITY.fullmatch(str(field.value).strip())
    if not match:
        return None
    binary = 1024 ** ("KMGTPE".index(match[2]) + 1) if match[2] else 1
    return Fraction(match[1]) * binary * Fraction(10) ** _POWERS_OF_TEN.get(match[3], int(match[4] or 0))


def _configured(shoot: Field) -> list[tuple[Field, Field]]:
    """Each pool that has zones and a WorkerConfig, with that config."""
    pools = [pool for pool in shoot[POOLS].items() if pool["providerConfig"].raw and pool["zones"].raw]
    return [(pool, pool["providerConfig"]) for pool in pools]


def _capacities(shoot: Field) -> Iterator[tuple[str, str, Field]]:
    for _, config in _configured(shoot):
        for sort in ("capacity", "virtualCapacity"):
            yield from ((sort, key, field) for key, field in config["nodeTemplate"][sort].entries())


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
    for pool, config in _configured(shoot):
        policy = config["serverGroup.policy"]
        if config["serverGroup"].present and not policy.text:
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
    for _, _, field in _capacities(shoot):
        if _quantity(field) is None:
            yield field.problem(f"{show(field.raw)} is not a quantity.")


@openstack_rule("gardener-node-template-invalid")
def node_template_invalid(shoot: Field, garden: Garden) -> Iterator[Problem]:
    """The autoscaler plans with a node's capacity, which is not negative. Virtual capacity comes in whole units.

    Correct the quantity.
    """
    for sort, key, field in _capacities(shoot):
        amount, is_virtual = _quantity(field) or Fraction(0), sort == "virtualCapacity"
        if amount < 0 and (is_virtual or key in ("cpu", "gpu", "memory")):
            yield field.problem(f"{show(field.raw)} is negative.")
        elif is_virtual and amount.denominator != 1:
            yield field.problem(f"{show(field.raw)} is not a whole number.")


@openstack_rule("gardener-machine-label-invalid")
def machine_label_invalid(shoot: Field, garden: Garden) -> Iterator[Problem]:
    """Machine labels and the pool's labels become one set of server metadata.

    Give each label a value, and a name that no other has.
    """
    for pool, config in _configured(shoot):
        labels = config["machineLabels"].items()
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
    for _, config in _configured(shoot):
        groups = config["additionalSecurityGroups"].items()
        yield from repeats(groups)
        yield from (group.problem("This is empty.") for group in groups if not group.text)


@openstack_rule("gardener-pool-zones-frozen", IMMUTABILITY)
def pool_zones_frozen(shoot: Field, garden: Garden) -> Iterator[Problem]:
    """A pool's machines are spread by the position of each zone, so zones can only be appended.

    Add the zone at the end, or add a new pool and remove this one.
    """
    for zones in (pool["zones"] for pool in kept_pools(shoot)):
        before = zones.old.value or []
        if (zones.value or [])[: len(before)] != before:
            yield zones.frozen("Machines would move between zones.")


@openstack_rule("gardener-in-place-config-frozen", IMMUTABILITY)
def in_place_config_frozen(shoot: Field, garden: Garden) -> Iterator[Problem]:
    """A pool that updates in place never gets new machines, which this change would need.

    Add a new pool and remove this one.
    """
    for pool in filter(is_in_place, kept_pools(shoot)):
        written, volumes = pool[AS_WRITTEN], pool["dataVolumes"]
        for field in [pool["providerConfig"]] * (written.value != written.old.value) + [volumes] * volumes.changed:
            yield field.frozen("The pool updates in place.")
