"""Turns Python arguments into plain data in the provider's spelling, so that they are judged as config is."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import pulumi

from clusterguard.core.shapes import OTHERS, Shape
from clusterguard.core.values import PENDING, leaves
from clusterguard.deploy import sdk
from clusterguard.readers.scalars import whole


def snake_case(name: str) -> str:
    return re.sub("[A-Z]", lambda match: f"_{match[0].lower()}", name)


@cache
def camel_case(name: str) -> str:
    return re.sub("(?<=[a-z0-9])_([a-z])", lambda match: match[1].upper(), name)


class Arguments:
    """Waits for each Output, so that nothing is registered unjudged. In a preview, an unknown one is PENDING."""

    def __init__(self, wait_for: Callable[[pulumi.Output[Any]], sdk.Resolved]) -> None:
        self._wait_for = wait_for
        self.secrets: set[str] = set()
        self.dependencies: list[pulumi.Resource] = []

    def plain(self, value: Any, shape: Shape) -> Any:
        if isinstance(value, pulumi.Output):
            return self._resolved(value, shape)
        value = sdk.as_mapping(value)
        if isinstance(value, Mapping):
            fields = shape if isinstance(shape, dict) else {}
            # A map's keys are the user's own, and so are those of a manifest.
            names = {} if OTHERS in fields else {snake_case(name): name for name in fields}
            named = ((names.get(key, str(key)), part) for key, part in value.items())
            return {key: self.plain(part, fields.get(key, fields.get(OTHERS))) for key, part in named}
        if isinstance(value, list | tuple):
            return [self.plain(item, shape[0] if isinstance(shape, list) else None) for item in value]
        return PENDING if sdk.is_unknown(value) else whole(value)

    def _resolved(self, output: pulumi.Output[Any], shape: Shape) -> Any:
        resolved = self._wait_for(output)
        self.dependencies += resolved.resources
        if not resolved.is_known:
            return PENDING
        value = self.plain(resolved.value, shape)
        if resolved.is_secret:
            self.secrets |= {text for _, text in leaves(value) if isinstance(text, str)}
        return value
