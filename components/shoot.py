"""A Gardener Shoot."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import pulumi

from clusterguard.components._kubernetes import KubernetesComponent, Server, Unreachable, add_existing, addressable
from clusterguard.core.fields import Field, Unreadable
from clusterguard.core.pairing import pair
from clusterguard.core.resources import Key, Kind, Resource
from clusterguard.core.values import Data
from clusterguard.core.version import Version
from clusterguard.platforms.gardener import GARDENER, references
from clusterguard.platforms.gardener.garden import READ, UNREACHABLE
from clusterguard.platforms.gardener.kinds import SHOOT, is_openstack
from clusterguard.readers.manifests import object_origin

# Gardener deletes no Shoot that lacks this. It goes on with the update that lifts deletion protection.
_CONFIRMATION = {"confirmation.gardener.cloud/deletion": "true"}


class Shoot(KubernetesComponent):
    """Applies a Shoot to a garden cluster. Gardener builds the cluster, and the update does not wait for that."""

    platform = GARDENER
    type_name = GARDENER.component

    def __init__(
        self,
        resource_name: str,
        opts: pulumi.ResourceOptions | None = None,
        *,
        context: pulumi.Input[str],
        namespace: pulumi.Input[str],
        spec: pulumi.Input[Mapping[str, Any]],
        deletion_protection: bool = True,
    ) -> None:
        """`context` is the garden cluster's, in your kubeconfig. `spec` is spelt as in a manifest."""
        place = {"context": context, "namespace": namespace}
        self._admit(resource_name, place | {"spec": spec, "deletionProtection": deletion_protection}, opts)

    @staticmethod
    def look_up(old: Version, new: Version, opts: pulumi.ResourceOptions | None = None) -> None:
        """Reads each Shoot's binding, Secrets and profile. They are judged, and never registered."""
        deployed = pair(old.resources, new.resources)
        found: dict[Key, Resource] = {}
        for shoot, server in addressable(new, SHOOT):
            try:
                _read_context(shoot, deployed.get(shoot.key) or add_existing(old, shoot, server), server, found)
                shoot.settings[READ] = True
            except Unreachable as error:
                shoot.settings[UNREACHABLE] = str(error)
        new.resources += found.values()

    def _build(self, resources: list[Resource]) -> Data:
        (shoot,) = resources
        timeouts = pulumi.CustomTimeouts(delete="60m")
        return self._apply(shoot, {} if shoot.protected else _CONFIRMATION, custom_timeouts=timeouts)


def _read_context(shoot: Resource, old: Resource | None, server: Server, found: dict[Key, Resource]) -> None:
    def find(kind: Kind, namespace: str, name: str) -> Field | None:
        key = Key(kind, (namespace, name), server.context)
        if body := server.get(kind, namespace, name):
            found[key] = Resource(key, body, object_origin(key), settings={"garden": server.context})
        return Field(found[key], body) if body else None

    steps = (references.credentials, references.dns_credentials) if is_openstack(shoot.body) else ()
    # The old profile's parent tells whether a move between profiles is allowed.
    for follow, version in (*((step, shoot) for step in steps), (references.profile, shoot), (references.profile, old)):
        with suppress(Unreadable):  # Admission reports what cannot be read.
            if version:
                follow(Field(version, version.body), find)
