"""What every component does: admit, then register what was admitted."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self

import pulumi

from clusterguard.components._arguments import Arguments, snake_case
from clusterguard.core.config import NAMESPACE
from clusterguard.core.platform import Platform
from clusterguard.core.resources import Resource
from clusterguard.core.values import PENDING, Data, Unknown, leaves, map_leaves
from clusterguard.core.version import Version
from clusterguard.deploy.guard import Guard
from clusterguard.platforms import PLATFORMS
from clusterguard.readers.records import COMPONENT_PREFIX, urn_name


class Component(pulumi.ComponentResource):
    """A subclass names its platform, and builds its children in `_build`."""

    platform: ClassVar[Platform]
    type_name: ClassVar[str]

    outputs: Data
    """Its outputs, by the names that the stack exports."""

    @classmethod
    def admitted(cls, name: str, resources: list[Resource], opts: pulumi.ResourceOptions | None = None) -> Self:
        """The component of resources that the guard has already admitted."""
        component = cls.__new__(cls)
        component._register(name, resources, opts, [])
        return component

    @staticmethod
    def look_up(old: Version, new: Version, opts: pulumi.ResourceOptions | None = None) -> None:
        """Adds what only the cloud knows to the two versions, before they are judged."""

    def _build(self, resources: list[Resource]) -> Data:
        """Registers the children, and returns the outputs."""
        raise NotImplementedError

    def _admit(
        self,
        name: str,
        arguments: Data,
        opts: pulumi.ResourceOptions | None,
        platform: Platform | None = None,
        context: Sequence[Resource] = (),
    ) -> None:
        """For use from someone else's program. The stack's shared settings, approvals and waivers apply."""
        guard, reader, platform = Guard.current(), Arguments(), platform or self.platform
        entry = (platform.key, name)
        if entry in guard.judged:
            raise pulumi.RunError(f"There are two {self.type_name} components named {name}. Rename one.")
        written = reader.entry({key: value for key, value in arguments.items() if value is not None}, platform.shape)
        entry_keys = {NAMESPACE + each.key for each in PLATFORMS}
        config = {key: value for key, value in guard.settings.config.items() if key not in entry_keys}
        config[NAMESPACE + platform.key] = {name: written}
        new = guard.settings.version(config, list(dict.fromkeys((*PLATFORMS, platform))), guard.deployed.resources)
        resources = list(new.resources)
        for resource in resources:
            resource.origin = resource.origin._replace(source=None)
            former = (
                resource.key._replace(entry=(platform.key, each, *resource.key.entry[2:]))
                for each in _former_names(opts)
            )
            resource.former_keys += tuple(former)
        new.resources += context
        new.secrets |= reader.secrets
        entries = {entry, *(resource.origin.entry[:2] for resource in context)}
        guard.admit(guard.narrowed(new, entries), entries, [lambda old, new: self.look_up(old, new, opts)])
        self._register(name, resources, opts, reader.dependencies)

    def _register(
        self, name: str, resources: list[Resource], opts: pulumi.ResourceOptions | None, after: list[pulumi.Resource]
    ) -> None:
        self._guard, self._after, self._resources = Guard.current(), after, resources
        old = next(filter(None, map(self._guard.hooks.deployed, resources)), None)
        former = old and "/".join(map(str, old.key.entry[1 : len(resources[0].key.entry) : 2]))
        renamed = pulumi.ResourceOptions(aliases=[pulumi.Alias(name=former)] if former and former != name else None)
        props, own = self._own_record(resources)
        super().__init__(
            COMPONENT_PREFIX + self.type_name, name, props, pulumi.ResourceOptions.merge(opts, renamed).merge(own)
        )
        self.outputs = self._build(resources)
        self.register_outputs(self.outputs)
        self._guard.components.append(self)

    def _own_record(self, resources: list[Resource]) -> tuple[Data | None, pulumi.ResourceOptions | None]:
        """The component's own inputs and options. Most have none: what is deployed is read from their children."""
        return None, None

    def _inputs(self, resource: Resource) -> Data:
        """The body as the provider takes it, with secrets marked and other resources' outputs in place."""
        inputs: Data = map_leaves(resource.body, self._marked)
        return inputs | {
            name: getattr(self._guard.registered[key], snake_case(output))
            for name, (key, output) in resource.needs.items()
        }

    def _marked(self, value: Any) -> Any:
        if isinstance(value, Unknown):
            return pulumi.UNKNOWN if value is PENDING else value.token
        return pulumi.Output.secret(value) if self._is_secret(value) else value

    def _is_secret(self, value: Any) -> bool:
        return isinstance(value, str) and any(
            secret.strip() in value for secret in self._guard.secrets if secret.strip()
        )

    def _options(self, resource: Resource, secret_outputs: Sequence[str] = (), **more: Any) -> pulumi.ResourceOptions:
        # A provider can echo a secret elsewhere in the same object, so the whole output is marked.
        marked = leaves(resource.body) if self._guard.secrets else ()
        secret = {str(path[0]) for path, value in marked if self._is_secret(value)}
        hooks, old = self._guard.hooks, self._guard.hooks.deployed(resource)
        return pulumi.ResourceOptions(
            parent=self,
            depends_on=[*self._after, *(self._guard.registered[key] for key in resource.after)],
            aliases=[old.urn] if old and (old.key != resource.key or urn_name(old.urn) != resource.name) else None,
            retain_on_delete=resource.retained or None,
            delete_before_replace=hooks.deletes_first(resource),
            hooks=hooks.binding(resource),
            additional_secret_outputs=sorted(secret.union(secret_outputs)) or None,
            **more,
        )


def _former_names(opts: pulumi.ResourceOptions | None) -> list[str]:
    aliases = opts.aliases or () if opts else ()
    names = (urn_name(alias) if isinstance(alias, str) else getattr(alias, "name", None) for alias in aliases)
    return [name for name in names if isinstance(name, str)]


def explicit_provider(opts: pulumi.ResourceOptions | None, package: str) -> pulumi.ProviderResource | None:
    """The provider that a component's children will use, unless it is the default one."""
    opts = opts or pulumi.ResourceOptions()
    listed = opts.providers.values() if isinstance(opts.providers, Mapping) else opts.providers or ()
    inherited = opts.parent.get_provider(f"{package}::") if opts.parent else None
    return next((each for each in (opts.provider, *listed) if each and each.package == package), inherited)
