"""Reads what the provider reports of a cluster or pool as the inputs that would give it."""

from typing import Any

from clusterguard.core.shapes import OTHERS, REQUIRED, Shape
from clusterguard.core.values import Unknown


def as_inputs(reported: Any, shape: Shape) -> Any:
    """Keeps only inputs. A lookup reports each object as a list of one under a plural name, and a state does not."""
    if isinstance(reported, Unknown):
        return reported
    if isinstance(shape, list):
        return [as_inputs(item, shape[0]) for item in reported]
    if not isinstance(shape, dict) or OTHERS in shape:
        return int(reported) if shape is int else reported
    inputs = {}
    for name, part in shape.items():
        spellings = (name, f"{name}s", f"{name}es", f"{name[:-1]}ies") if isinstance(part, dict) else (name,)
        value = next((reported[each] for each in spellings if each in reported), None)
        if isinstance(part, dict) and isinstance(value, list):
            value = value[0] or {} if value else None
        if name != REQUIRED and value not in (None, "", []):
            inputs[name] = as_inputs(value, part)
    return inputs
