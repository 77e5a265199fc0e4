"""Unwraps the values of Pulumi's states, plans and calls."""

import json
from collections.abc import Iterator
from typing import Any

from clusterguard.core.paths import FieldPath
from clusterguard.core.values import PENDING, Data, Unknown
from clusterguard.readers.scalars import whole

_SIGNATURE, _SECRET = "4dabf18193072939515e22adb298388d", "1b47061264138c4ac30d75fd1eb44270"
UNKNOWN_IN_PREVIEW = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"
_UNKNOWNS_IN_PREVIEW = (
    UNKNOWN_IN_PREVIEW,
    "1c4a061d-8072-4f0a-a4cb-0ff528b18fe7",
    "3eeb2bf0-c639-47a8-9e75-3b44932eb421",
    "6a19a0b0-7e62-4c92-b797-7f8e31da9cc2",
    "dd056dcd-154b-4c76-9bd3-c8f88648b5ff",
)


def as_secret(value: Any) -> Data:
    return {_SIGNATURE: _SECRET, "value": value}


class Unwrapper:
    """Takes Pulumi's wrappers and bookkeeping off values, and gathers the secrets that they show."""

    def __init__(self, *, deploying: bool = False) -> None:
        """In a deployment, a rule that needs an encrypted value refuses. Offline it only warns."""
        self.secrets: set[str] = set()
        self._deploying = deploying

    def plain(self, value: Any, is_secret: bool = False) -> Any:
        if type(value) is dict:
            if value.get(_SIGNATURE) == _SECRET:
                return self._opened(value)
            shown = ((key, part) for key, part in value.items() if part is not None and not key.startswith("__"))
            return {key: self.plain(part, is_secret) for key, part in shown}
        if type(value) is list:
            return [self.plain(item, is_secret) for item in value]
        if value in _UNKNOWNS_IN_PREVIEW:
            return PENDING
        if value == "[secret]":
            return Unknown("the value is secret")
        if is_secret and type(value) is str:
            self.secrets.add(value)
        return whole(value)

    def _opened(self, secret: Data) -> Any:
        """A state has `ciphertext`, or `plaintext` once it is decrypted. A call has `value`."""
        if "value" in secret:
            return self.plain(secret["value"], is_secret=True)
        try:
            return self.plain(json.loads(secret["plaintext"]), is_secret=True)
        except KeyError, TypeError, ValueError:
            return Unknown("the deployed value is encrypted", str(secret.get("ciphertext")), self._deploying)


def defaulted_in(inputs: Any, path: FieldPath = ()) -> Iterator[FieldPath]:
    """The inputs that the provider filled in, such as an auto-name."""
    if isinstance(inputs, list):
        for position, item in enumerate(inputs):
            yield from defaulted_in(item, (*path, position))
    elif isinstance(inputs, dict) and "__defaults" in inputs:
        if isinstance(inputs["__defaults"], list):
            yield from ((*path, str(name)) for name in inputs["__defaults"])
        for name, part in inputs.items():
            yield from defaulted_in(part, (*path, name))
