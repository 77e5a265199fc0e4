"""Where a resource was declared. Its kind and address pair it with its deployed self."""

from typing import NamedTuple

from clusterguard.core.paths import FieldPath


class EntryAddress(NamedTuple):
    """An entry of the stack's config, or one of our components, such as `gkeClusters.web.nodePools.general`."""

    section: str
    """The config key, without its namespace: `gkeClusters`."""
    name: str
    members: str = ""
    """For a member, the field of its entry that holds it: `nodePools`."""
    member: str = ""

    @property
    def path(self) -> FieldPath:
        if self.member:
            return self.section, self.name, self.members, self.member
        return self.section, self.name

    @property
    def entry(self) -> EntryAddress:
        """The entry that holds this member, or else this entry itself."""
        return EntryAddress(self.section, self.name)

    @property
    def own_name(self) -> str:
        return self.member or self.name

    @property
    def component_name(self) -> str:
        """The name of its component in Pulumi."""
        return f"{self.name}/{self.member}" if self.member else self.name

    def renamed(self, own_name: str) -> EntryAddress:
        return self._replace(member=own_name) if self.member else self._replace(name=own_name)


class ObjectAddress(NamedTuple):
    """A Kubernetes manifest."""

    scope: str
    """What its name is unique within: usually its namespace."""
    name: str


class ProgramAddress(NamedTuple):
    """A resource that someone else's program declares directly."""

    urn: str


Address = EntryAddress | ObjectAddress | ProgramAddress
