"""An OpenStack keypair."""

import re

import pulumi

from clusterguard.components._component import Component, explicit_provider
from clusterguard.core.resources import Resource
from clusterguard.core.values import Data
from clusterguard.core.version import Version
from clusterguard.platforms.keypair import KEYPAIRS
from clusterguard.platforms.keypair.expand import KEYPAIR, is_same_key, parse_key
from clusterguard.platforms.keypair.rules import NAME

# Any other failure, a 404 from a wrong address included, is not absence.
_ABSENT = re.compile(
    r'Error retrieving openstack_compute_keypair_v2 .* but got 404 instead:\s*\{"itemNotFound"', re.DOTALL
)
_CAUSES = {
    r"\b40[13]\b": "OpenStack refused the credentials",
    "connection refused|no such host|timeout|unreachable": "OpenStack cannot be reached",
}


class Keypair(Component):
    """Imports a public key, or adopts a keypair of that name that holds the same key.

    The keypair stays in the cloud on removal, unless `force_delete` was deployed first.
    """

    platform = KEYPAIRS
    type_name = KEYPAIRS.component

    id: pulumi.Output[str]
    name: pulumi.Output[str]
    public_key: pulumi.Output[str]
    fingerprint: pulumi.Output[str]

    def __init__(
        self,
        resource_name: str,
        opts: pulumi.ResourceOptions | None = None,
        *,
        public_key: pulumi.Input[str] | None = None,
        public_key_path: str | None = None,
        name: pulumi.Input[str] | None = None,
        user: pulumi.Input[str] | None = None,
        force_delete: bool = False,
    ) -> None:
        """`user` is the login that the key is for. It is only passed on as an output."""
        key = {"publicKey": public_key, "publicKeyPath": public_key_path}
        self._admit(resource_name, key | {"name": name, "user": user, "forceDelete": force_delete}, opts)

    @staticmethod
    def look_up(old: Version, new: Version, opts: pulumi.ResourceOptions | None = None) -> None:
        deployed = {resource.key: resource for resource in old.resources}
        for keypair in new.resources:
            name = keypair.body.get("name")
            if keypair.kind is not KEYPAIR or not (isinstance(name, str) and NAME.fullmatch(name)):
                continue
            found = keypair.settings["found"] = _key_in_the_cloud(name, opts)
            in_stack = keypair.key in deployed and deployed[keypair.key].body.get("name") == name
            if in_stack and not found:
                keypair.settings["vanished"] = True
                old.resources.remove(deployed[keypair.key])
            elif not in_stack and is_same_key(found, keypair.body["publicKey"]):
                keypair.body["publicKey"], keypair.import_id = found, name

    def _build(self, resources: list[Resource]) -> Data:
        from pulumi_openstack import compute

        (resource,) = resources
        inputs, written = self._inputs(resource), resource.written
        options = self._options(resource, import_=resource.import_id)
        keypair = self.resource = compute.Keypair(
            resource.name, options, name=inputs["name"], public_key=inputs["publicKey"]
        )
        self.id, self.name, self.public_key = keypair.id, keypair.name, keypair.public_key
        self.fingerprint = keypair.public_key.apply(lambda text: key.fingerprint if (key := parse_key(text)) else "")
        outputs = {"id": self.id, "name": self.name, "publicKey": self.public_key, "fingerprint": self.fingerprint}
        return outputs | {name: self._marked(written.get(name)) for name in ("publicKeyPath", "user")}


def _key_in_the_cloud(name: str, opts: pulumi.ResourceOptions | None) -> str:
    from pulumi_openstack import compute

    try:
        return compute.get_keypair(
            name=name, opts=pulumi.InvokeOptions(provider=explicit_provider(opts, "openstack"))
        ).public_key
    except Exception as error:
        if _ABSENT.search(str(error)):
            return ""
        detail = " ".join(str(error).split())
        cause = next((words for pattern, words in _CAUSES.items() if re.search(pattern, detail)), "the lookup failed")
        raise pulumi.RunError(
            f"The keypair {name} cannot be looked up: {cause}. Nothing was touched. {detail}"
        ) from None
