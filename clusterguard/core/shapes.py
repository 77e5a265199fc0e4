"""Shapes say which keys and types data may have. One shape feeds the check, its suggestions and the JSON Schema.

A shape is `str`, `int`, `float`, `bool` or `object` (anything); `[shape]` for a list; or a dict of shapes by key.
In a dict, OTHERS gives the shape of every key not named, and REQUIRED lists the keys that must be set.
"""

from collections.abc import Iterable
from typing import Any, Protocol
lazy from difflib import get_close_matches

from clusterguard.core.paths import FieldPath
from clusterguard.core.values import INVALID, Data, Unknown

Shape = Any
Mistake = tuple[FieldPath, str]

OTHERS = "*"
REQUIRED = "!"

IS_REQUIRED = "This field is required. Add it."

_TYPES_BY_NAME = {each.__name__: each for each in (str, int, float, bool, object)}
_NAMES = {str: "text", int: "a whole number", float: "a number", bool: "true or false", list: "a list", dict: "a map"}
_JSON_TYPES = {int: "integer", float: "number", bool: "boolean"}


class Decoder(Protocol):
    """Knows the types of more fields than are worth writing out as a shape."""

    def decode(self, body: Data, mistakes: list[Mistake]) -> Data:
        """A copy as upstream reads it, in which INVALID stands for an ill-typed value."""


def texts(names: str) -> dict[str, Shape]:
    """The shape of a map whose keys, given with spaces between them, all hold text."""
    return dict.fromkeys(names.split(), str)


def loose(shape: Shape) -> Shape:
    """The same shape, but keys that it does not name pass through, at every depth."""
    if isinstance(shape, dict):
        return {OTHERS: object} | {key: part if key == REQUIRED else loose(part) for key, part in shape.items()}
    return [loose(shape[0])] if isinstance(shape, list) else shape


def conform(value: Any, shape: Shape, mistakes: list[Mistake], path: FieldPath = ()) -> Any:
    """A copy that fits: nulls and unknown keys are dropped, and INVALID stands for an ill-typed or missing value."""
    found = type(value)
    if found is shape or shape is object or found is Unknown or (found is int and shape is float):
        return value
    if found is list and type(shape) is list:
        return [conform(item, shape[0], mistakes, (*path, i)) for i, item in enumerate(value)]
    if found is dict and type(shape) is dict:
        return _conform_map(value, shape, mistakes, path)
    mistakes.append((path, wrong_type(found, shape if isinstance(shape, type) else type(shape))))
    return INVALID


def _conform_map(value: dict[str, Any], shape: Shape, mistakes: list[Mistake], path: FieldPath) -> dict[str, Any]:
    result = {}
    for key, item in value.items():
        part = shape.get(OTHERS) if key == REQUIRED or key not in shape else shape[key]
        if part is None:
            mistakes.append(((*path, key), no_such_field(key, shape)))
        elif type(item) is part:
            result[key] = item
        elif item is not None:
            result[key] = conform(item, part, mistakes, (*path, key))
    for key in shape.get(REQUIRED, ()):
        if key not in result:
            result[key] = INVALID
            if not is_misspelt_among(key, value.keys() - shape.keys()):
                mistakes.append(((*path, key), IS_REQUIRED))
    return result


def from_json(shape: Any) -> Shape:
    """A shape that was stored as JSON, with its types by name."""
    if isinstance(shape, dict):
        return {key: part if key == REQUIRED else from_json(part) for key, part in shape.items()}
    if isinstance(shape, list):
        return [from_json(shape[0])]
    return _TYPES_BY_NAME[shape]


def json_schema(shape: Shape) -> dict[str, Any]:
    """For editors. Nothing is required and anything may be null, as shared settings fill in and null unsets."""
    if isinstance(shape, list):
        return {"type": ["array", "null"], "items": json_schema(shape[0])}
    if shape is str:  # Wherever text goes, a `secure:` value can.
        return {"type": ["string", "null", "object"], "required": ["secure"]}
    if not isinstance(shape, dict):
        return {"type": [_JSON_TYPES[shape], "null"]} if shape is not object else {}
    named = {key: json_schema(part) for key, part in shape.items() if key not in (OTHERS, REQUIRED)}
    others = json_schema(shape[OTHERS]) if OTHERS in shape else False
    return {"type": ["object", "null"], "properties": named, "additionalProperties": others}


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that names the nearest known word, if one is near."""
    by_lower_case = {name.lower(): name for name in known if name not in (OTHERS, REQUIRED)}
    nearest = get_close_matches(word.lower(), by_lower_case, 1)
    return f" Did you mean {by_lower_case[nearest[0]]}?" if nearest else ""


def no_such_field(key: str, known: Iterable[str]) -> str:
    return f"There is no such field.{suggest(key, known)}"


def is_misspelt_among(key: str, unknown_keys: Iterable[str]) -> bool:
    """Whether a missing key is there with a slip in it, which is one mistake and not two."""
    return any(suggest(other, [key]) for other in unknown_keys)


def wrong_type(found: type, wanted: type) -> str:
    # The value itself is never quoted: it may be a Secret's.
    if wanted is str and found in (int, float, bool):
        return f"This must be text, but YAML read {'a boolean' if found is bool else 'a number'}. Put it in quotes."
    described = "empty" if found is type(None) else _NAMES.get(found, "an object")
    return f"This must be {_NAMES[wanted]}, not {described}."
