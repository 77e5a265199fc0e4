"""Pulumi's URNs: `urn:pulumi:STACK::PROJECT::PARENT_TYPE$TYPE::NAME`."""

from typing import NamedTuple

_PREFIX = "urn:pulumi:"
_STACK_TYPE = "pulumi:pulumi:Stack"


class Urn(NamedTuple):
    stack: str
    project: str
    qualified_type: str
    """Its parents' types and its own, with `$` between them."""
    name: str

    @classmethod
    def parse(cls, text: str) -> Urn:
        """It raises ValueError."""
        stack, project, qualified_type, name = text.removeprefix(_PREFIX).split("::", 3)
        return cls(stack, project, qualified_type, name)

    def __str__(self) -> str:
        return _PREFIX + "::".join(self)

    @property
    def type(self) -> str:
        return self.qualified_type.rpartition("$")[2]

    def child(self, type: str, name: str) -> Urn:
        """The stack's own type is no part of its children's."""
        if self.qualified_type == _STACK_TYPE:
            return self._replace(qualified_type=type, name=name)
        return self._replace(qualified_type=f"{self.qualified_type}${type}", name=name)

    def root(self) -> Urn:
        return self._replace(qualified_type=_STACK_TYPE, name=f"{self.project}-{self.stack}")
