"""Follows a Shoot's references to its binding, Secrets and cloud profile.

Admission follows them through the objects at hand. A deployment follows them the same way through the garden
cluster, to know which objects to fetch.
"""

from collections.abc import Callable
from typing import NamedTuple

from clusterguard.core.fields import Field
from clusterguard.core.resources import Kind
from clusterguard.platforms.gardener.kinds import (
    CREDENTIALS_BINDING,
    INTERNAL_SECRET,
    NAMESPACED_PROFILE,
    PROFILE,
    SECRET,
    SECRET_BINDING,
)

Find = Callable[[Kind, str, str], Field | None]
"""Looks an object up by kind, namespace and name."""


class Link(NamedTuple):
    """Where a reference led. `kind` is None if it points to something that cannot serve."""

    field: Field
    kind: Kind | None
    name: str
    target: Field | None = None


def binding_field(shoot: Field) -> Field:
    older, newer = shoot["spec.secretBindingName"], shoot["spec.credentialsBindingName"]
    return newer if newer.raw and not older.raw else older


def credentials(shoot: Field, find: Find) -> Link:
    """The Shoot's Secret, or the step at which the way to it ends."""
    field, namespace = binding_field(shoot), shoot["metadata.namespace"].text
    kind = SECRET_BINDING if field.path[-1] == "secretBindingName" else CREDENTIALS_BINDING
    binding = find(kind, namespace, field.text) if field.text else None
    if not binding:
        return Link(field, kind, field.text)
    namespace = binding["metadata.namespace"].text or namespace
    if kind is SECRET_BINDING:
        return _secret(field, binding["secretRef"], (SECRET,), namespace, find, typed=False)
    return _secret(field, binding["credentialsRef"], (SECRET, INTERNAL_SECRET), namespace, find, typed=True)


def dns_credentials(shoot: Field, find: Find) -> list[Link]:
    """The Secret of each primary Designate provider."""
    links, namespace = [], shoot["metadata.namespace"].text
    for provider in shoot["spec.dns.providers"].items():
        if provider["primary"].flag and provider["type"].text == "openstack-designate":
            reference, name = provider["credentialsRef"], provider["secretName"]
            if reference.present or not name.text:
                links.append(_secret(reference, reference, (SECRET,), namespace, find, typed=True, local=True))
            else:
                links.append(Link(name, SECRET, name.text, find(SECRET, namespace, name.text)))
    return links


def profile(shoot: Field, find: Find) -> Link:
    reference, older = shoot["spec.cloudProfile"], shoot["spec.cloudProfileName"]
    field, name = (
        (older, older.text) if older.present and not reference.present else (reference, reference["name"].text)
    )
    kinds = {"": PROFILE, "CloudProfile": PROFILE, "NamespacedCloudProfile": NAMESPACED_PROFILE}
    kind = kinds.get(reference["kind"].text)
    namespace = shoot["metadata.namespace"].text if kind is NAMESPACED_PROFILE else ""
    return Link(field, kind, name, find(kind, namespace, name) if kind and name else None)


def _secret(
    field: Field,
    reference: Field,
    kinds: tuple[Kind, ...],
    namespace: str,
    find: Find,
    *,
    typed: bool,
    local: bool = False,
) -> Link:
    token, name = f"kubernetes:{reference['apiVersion'].text}:{reference['kind'].text}", reference["name"].text
    kind = next((kind for kind in kinds if kind.type == token or not typed), None)
    namespace = namespace if local else reference["namespace"].text or namespace
    return Link(field, kind, name, find(kind, namespace, name) if kind and name else None)
