"""Views of the rule registry and the config's shape, for help, editors and the reference docs."""

import json

import clusterguard.check.cases
import clusterguard.deploy.deployed  # noqa: F401  # These two declare the rules that no platform does.
from clusterguard.core.config import NAMESPACE, config_shape
from clusterguard.core.exceptions import HARDENING_LEVELS
from clusterguard.core.findings import ERROR
from clusterguard.core.rules import HARDENING, IMMUTABILITY, RULES, VALIDATION, Rule
from clusterguard.core.shapes import json_schema
from clusterguard.platforms import PLATFORMS

__all__ = ["RULES", "SCHEMA_FILE", "effect", "lifted_by", "stack_schema"]

SCHEMA_FILE = "stack.schema.json"


def effect(rule: Rule) -> str:
    if rule.strict_only:
        return "refuses when strict"
    if rule.severity is not ERROR:
        return "warns"
    return "refuses when new" if rule.ratchets and rule.category is not IMMUTABILITY else "refuses"


def lifted_by(rule: Rule) -> str:
    if rule.category in (VALIDATION, HARDENING):
        return "A waiver."
    if rule.enforced_by:
        return f"Nothing that helps: {rule.enforced_by} refuses the change too."
    return "An approval." if rule.category is IMMUTABILITY else ""


def stack_schema() -> str:
    """The JSON Schema of a stack file, on one line."""
    keys = {NAMESPACE + key: json_schema(shape) for key, shape in config_shape(PLATFORMS).items()}
    keys[f"{NAMESPACE}hardening"] = {"enum": list(HARDENING_LEVELS)}
    config = {
        "type": ["object", "null"],
        "propertyNames": {"anyOf": [{"not": {"pattern": f"^{NAMESPACE}"}}, {"enum": list(keys)}]},
        "properties": keys,
    }
    draft = "http://json-schema.org/draft-07/schema#"
    schema = {"$schema": draft, "title": "A clusterguard stack", "properties": {"config": config}}
    return json.dumps(schema, separators=(",", ":")) + "\n"
