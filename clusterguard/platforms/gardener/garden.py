"""A Shoot's view of its garden: the Secret and the cloud profile, as far as they are at hand."""

import base64
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from clusterguard.core.context import Context
from clusterguard.core.fields import Field, Problem, Unreadable
from clusterguard.core.kinds import Kind
from clusterguard.core.paths import dig, render
from clusterguard.core.shapes import Mistake
from clusterguard.core.values import Data, show, unknown_in
from clusterguard.platforms.gardener import kinds, references
from clusterguard.platforms.gardener.cloud_profile import CloudProfile, deployed_profile
from clusterguard.platforms.gardener.provider_configs import decode
from clusterguard.platforms.gardener.references import Link
from clusterguard.platforms.gardener.versions import is_short
from clusterguard.platforms.text_formats import seconds

_FAMILIES = {
    "binding": (kinds.SECRET_BINDING, kinds.CREDENTIALS_BINDING),
    "Secret": (kinds.SECRET, kinds.INTERNAL_SECRET),
    "cloud profile": (kinds.PROFILE, kinds.NAMESPACED_PROFILE),
}


class FromGarden(NamedTuple):
    """Of a Shoot, that what it refers to was read from this garden cluster. Of such an object, that it came from it."""

    context: str


class GardenUnreachable(NamedTuple):
    """Of a Shoot."""

    cause: str


class Garden:
    def __init__(self, shoot: Field, context: Context) -> None:
        self.shoot = shoot
        self._context = context

    def find(self, kind: Kind, namespace: str, name: str) -> Field | None:
        """An omitted namespace, on either side, matches a unique name."""
        garden = self.shoot.resource.fact(FromGarden)
        by_namespace = self._context.once(_index).get((kind, garden, name), {})
        if namespace in by_namespace or (namespace and "" in by_namespace):
            return by_namespace.get(namespace) or by_namespace[""]
        return next(iter(by_namespace.values())) if not namespace and len(by_namespace) == 1 else None

    def missing(self, link: Link) -> Iterator[Problem]:
        """An object that is not there is an error, unless nothing of its sort could have been seen."""
        if self.shoot.resource.fact(GardenUnreachable):
            return
        family = next(name for name, members in _FAMILIES.items() if link.kind in members)
        if self.shoot.resource.fact(FromGarden) or any(self._context.all(kind) for kind in _FAMILIES[family]):
            yield link.field.problem(f"The {link.kind and link.kind.noun} {show(link.name)} does not exist.")
        else:
            yield link.field.not_checked(f"no {family} is at hand, so the rules that need one were passed over")

    @cached_property
    def credentials(self) -> Link:
        return references.credentials(self.shoot, self.find)

    @property
    def is_secret_new(self) -> bool:
        """Whether the deployed Shoot had other credentials. With no old objects at hand, only its binding tells."""

        def find_old(kind: Kind, namespace: str, name: str) -> Field | None:
            found = self.find(kind, namespace, name)
            return found.old if found and found.was is not None else None

        if not any(root.was for kind in kinds.CONTEXT_KINDS for root in self._context.all(kind)):
            return not self.shoot.old.present or self.credentials.field.changed
        before = references.credentials(self.shoot.old, find_old).target
        return not before or secret_data(before.raw) != self.secret

    @cached_property
    def profile(self) -> Link:
        return references.profile(self.shoot, self.find)

    @cached_property
    def cloud_profile(self) -> CloudProfile | None:
        return self._context.once(CloudProfile, self.profile.target) if self.profile.target else None

    @cached_property
    def is_applied(self) -> bool:
        """Whether the Shoot is new, or its spec differs from the deployed one."""
        return bool(self.shoot["spec"].raw != self.shoot["spec"].was)

    @cached_property
    def changes_profile(self) -> bool:
        old = references.profile(self.shoot.old, self.find)
        return bool(old.name) and (old.kind, old.name) != (self.profile.kind, self.profile.name)

    @cached_property
    def version(self) -> str:
        """The Shoot's Kubernetes version. Without the profile, one that is short or missing stays so."""
        return self._completed(self.shoot["spec.kubernetes.version"].text)

    def version_of(self, pool: Field) -> str:
        pin = pool["kubernetes.version"].text
        return self._completed(pin) if pin else self.version

    @cached_property
    def deployed_version(self) -> str:
        """Only the profile as it was can tell what a short version stood for."""
        return self._completed_before(self.shoot["spec.kubernetes.version"].old.text)

    def deployed_version_of(self, pool: Field) -> str:
        pin = pool["kubernetes.version"].old.text
        return self._completed_before(pin) if pin else self.deployed_version

    def _completed(self, text: str) -> str:
        """Gardener completes it anew whenever the Shoot is applied, and an unchanged Shoot is not applied."""
        if is_short(text) and self.is_applied and self.cloud_profile:
            return self.cloud_profile.completed(text)
        return text

    def _completed_before(self, text: str) -> str:
        profile = self.profile.target
        is_comparable = self.shoot.old.present and self.is_applied and not self.changes_profile
        if not (is_short(text) and profile and is_comparable):
            return text
        return self._context.once(deployed_profile, profile).completed(text)

    @cached_property
    def secret(self) -> dict[str, str] | None:
        return secret_data(self.credentials.target.raw) if self.credentials.target else None

    @cached_property
    def offer(self) -> Data | None:
        """The profile's provider config, if it is at hand and sound."""
        config, fault = self._decoded_profile
        if not fault and (unknown := unknown_in(config)):
            raise Unreadable(self.profile.field, unknown)
        return None if fault else config

    @property
    def profile_fault(self) -> str:
        return self._decoded_profile[1]

    @property
    def _decoded_profile(self) -> tuple[Data | None, str]:
        return self._context.once(_decode_profile, self.profile.target) if self.profile.target else (None, "")


def secret_data(secret: object) -> dict[str, str]:
    """A Secret's values as text. One that cannot be read counts as empty."""
    encoded, plain = (part if isinstance(part := dig(secret, (name,)), dict) else {} for name in ("data", "stringData"))
    data = {key: _from_base64(value) for key, value in encoded.items()}
    return data | {key: value if isinstance(value, str) else "" for key, value in plain.items()}


def _from_base64(value: object) -> str:
    try:
        return base64.b64decode(re.sub("[\r\n]", "", value), validate=True).decode(errors="replace")  # type: ignore[call-overload]
    except TypeError, ValueError:
        return ""


def _decode_profile(profile: Field, context: Context) -> tuple[Data | None, str]:
    at = ("spec",) if profile.resource.kind is kinds.PROFILE else ("status", "cloudProfileSpec")
    path = (*at, "providerConfig")
    if dig(profile.raw, path) is None:
        return None, f"{render(path)} is missing."
    mistakes: list[Mistake] = []
    config = decode(dig(profile.raw, path), "CloudProfileConfig", mistakes, path)
    if isinstance(timeout := dig(config, ("requestTimeout",)), str) and seconds(timeout) is None:
        mistakes.append(((*path, "requestTimeout"), "This must be a duration, such as 90s."))
    return config, " ".join(f"{render(where)}: {text}" for where, text in mistakes[:3])


def _index(context: Context) -> dict[tuple[Kind, FromGarden | None, str], dict[str, Field]]:
    index: dict[tuple[Kind, FromGarden | None, str], dict[str, Field]] = defaultdict(dict)
    for kind in kinds.CONTEXT_KINDS:
        for root in context.all(kind):
            namespace = "" if kind.naming.scope else str(root["metadata.namespace"].raw or "")
            index[kind, root.resource.fact(FromGarden), str(root["metadata.name"].raw)][namespace] = root
    return index
