"""Checks what a tool saved against its model."""

from typing import Any

lazy from pydantic import BaseModel, ValidationError

from clusterguard.core.paths import render
from clusterguard.readers.errors import InputError


def validated[Model: BaseModel](model: type[Model], document: Any, name: str, noun: str, command: str) -> Model:
    """`command` is the one that saves such a file."""
    try:
        return model.model_validate(document)
    except ValidationError as error:
        # pydantic's own message would quote the value, which may be a secret.
        where = render(error.errors()[0]["loc"]) or "its top level"
        raise InputError(f"{name}: this is not a whole {noun}, at {where}. Save it again with `{command}`.") from None
