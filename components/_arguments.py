"""Turns a component's Python arguments into a config entry, so that both get the same defaults and rules."""

import re
from collections.abc import Mapping
from typing import Any

import pulumi
from pulumi.runtime.sync_await import _sync_await

from clusterguard.core.shapes import OTHERS, Shape
from clusterguard.core.values import PENDING, leaves
from clusterguard.readers.scalars import whole


def snake_case(name: str) -> str:
    return re.sub("[A-Z]", lambda match: f"_{match[0].lower()}", name)


class Arguments:
    """Waits for each Output, so that nothing is registered unjudged. In a preview, an unknown one is PENDING."""

    def __init__(self) -> None:
        self.secrets: set[str] = set()
        self.dependencies: list[pulumi.Resource] = []

    def entry(self, value: Any, shape: Shape) -> Any:
        if isinstance(value, pulumi.Output):
            return self._resolved(value, shape)
        if pulumi._types.is_input_type(type(value)):
            value = pulumi._types.input_type_to_untranslated_dict(value)
        if isinstance(value, Mapping):
            fields = shape if isinstance(shape, dict) else {}
            # A map's keys are the user's own, and so are those of a manifest.
            names = {} if OTHERS in fields else {snake_case(name): name for name in fields}
            named = ((names.get(key, str(key)), part) for key, part in value.items())
            return {key: self.entry(part, fields.get(key, fields.get(OTHERS))) for key, part in named}
        if isinstance(value, list | tuple):
            return [self.entry(item, shape[0] if isinstance(shape, list) else None) for item in value]
        return PENDING if value is pulumi.UNKNOWN else whole(value)

    def _resolved(self, output: pulumi.Output[Any], shape: Shape) -> Any:
        self.dependencies += _sync_await(output.resources())
        if not _sync_await(output.is_known()):
            return PENDING
        value = self.entry(_sync_await(output.future()), shape)
        if _sync_await(output.is_secret()):
            self.secrets |= {text for _, text in leaves(value) if isinstance(text, str)}
        return value
