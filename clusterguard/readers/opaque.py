"""The types that `guard(also=...)` puts under the law, although we have no rules for them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from clusterguard.core.kinds import Kind, Role

_TOKEN = re.compile(r"(?P<package>[\w-]+):(?P<module>[^:\s]*):(?P<name>\w+)")


@cache
def opaque_kind(type: str) -> Kind:
    return Kind(type=type, noun=type.rpartition(":")[2], role=Role.OPAQUE)


@dataclass(frozen=True)
class OpaqueTypes:
    tokens: frozenset[str] = frozenset()
    """As the user wrote them."""

    def adding(self, tokens: Iterable[str]) -> OpaqueTypes:
        """It raises ValueError."""
        if isinstance(tokens, str):
            raise ValueError("`also` takes a list of type tokens. Put brackets around it.")
        tokens = list(tokens)
        for token in tokens:
            if not (isinstance(token, str) and _TOKEN.fullmatch(token)):
                raise ValueError(f"{token!r} in `also` is not a type token such as gcp:storage/bucket:Bucket.")
        return OpaqueTypes(self.tokens.union(tokens))

    def __contains__(self, type: str) -> bool:
        return type in self.tokens or as_displayed(type) in self.tokens


def as_displayed(type: str) -> str:
    """Pulumi shows gcp:storage/bucket:Bucket as gcp:storage:Bucket, and that is what people copy."""
    match = _TOKEN.fullmatch(type)
    if not match:
        return type
    module, _, last = match["module"].rpartition("/")
    if last.lower() != match["name"].lower():
        return type
    return f"{match['package']}:{module}:{match['name']}"


NO_TYPES = OpaqueTypes()
