"""Works out which cluster each resource of another program, or of a plan, belongs to."""

from typing import Any

from clusterguard.core.paths import dig
from clusterguard.core.resources import Kind, Resource
from clusterguard.platforms.gke.expand import POOL_DERIVED
from clusterguard.platforms.gke.kinds import ACCOUNT, CLUSTER, GRANT, NETWORK, POOL, SUBNET
from clusterguard.platforms.gke.names import last_segment
from clusterguard.platforms.gke.parts import DERIVED

_ACCOUNTS = (("nodeConfig", "serviceAccount"), ("clusterAutoscaling", "autoProvisioningDefaults", "serviceAccount"))


def connect(resources: list[Resource]) -> None:
    """A network, subnet or account that no cluster uses gets no owner, and is none of our business."""
    by_urn = {resource.urn: resource for resource in resources}
    by_name: dict[tuple[Kind, str], list[Resource]] = {}
    for resource in resources:
        by_name.setdefault((resource.kind, str(_input(resource, "accountId") or _input(resource, "name"))), []).append(
            resource
        )

    def used(user: Resource, field: str, kind: Kind, link: Any) -> Resource | None:
        """What an input refers to: by Pulumi's record of it, or else by the name in its value."""
        recorded = [by_urn.get(urn) for urn in user.dependencies.get(field, ())]
        named = by_name.get((kind, last_segment(link).partition("@")[0]), []) if isinstance(link, str) else []
        if len(named) > 1:
            where = f"/{link}/{_input(user, 'location')}/{_input(user, 'project')}/"
            named = [
                one
                for one in named
                if all(f"/{_input(one, key)}" in where for key in ("project", "location") if _input(one, key))
            ]
        return next((one for one in [*recorded, *named] if one and one.kind is kind), None)

    for user in resources:
        uses = {CLUSTER: {"network": NETWORK, "subnetwork": SUBNET}, POOL: {"cluster": CLUSTER}}.get(user.kind, {})
        found = {field: used(user, field, kind, user.body.get(field)) for field, kind in uses.items()}
        user.needs = {field: (one.key, "id") for field, one in found.items() if one}
        if user.kind is POOL and found["cluster"]:
            user.owner = found["cluster"].key
            user.origin = user.origin._replace(derived=POOL_DERIVED)
            user.settings["defaultMaxPodsPerNode"] = found["cluster"].body.get("defaultMaxPodsPerNode")
        if uses:
            accounts = [used(user, str(path[0]), ACCOUNT, dig(user.body, path)) for path in _ACCOUNTS]
            for part in (*found.values(), *accounts):
                if part and part.kind.part:
                    part.owner = part.owner or user.owner or user.key
        if user.kind.part and user.origin.entry:
            user.origin = user.origin._replace(derived=DERIVED)
    for grant in resources:
        member = grant.body.get("member") if grant.kind is GRANT else None
        if member and (account := used(grant, "member", ACCOUNT, str(member).partition(":")[2])):
            grant.owner = account.owner


def _input(resource: Resource, name: str) -> Any:
    return dig(resource.live, (name,)) or resource.body.get(name)
