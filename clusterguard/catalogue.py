"""Views of the rules and of the config's shape, for help, editors and the reference docs."""

import json

from clusterguard.core.findings import ERROR
from clusterguard.core.kinds import Role
from clusterguard.core.overrides import HARDENING_LEVELS
from clusterguard.core.platform import Platform
from clusterguard.core.rules import HARDENING, IMMUTABILITY, VALIDATION, Rule
from clusterguard.core.shapes import OTHERS, json_schema
from clusterguard.core.values import Data
from clusterguard.platforms.registry import PLATFORMS, RULEBOOK
from clusterguard.platforms.spec_schema import SpecSchemas
from clusterguard.platforms.spelling import SpecShape
from clusterguard.readers.config import shared_shapes
from clusterguard.readers.keys import NAMESPACE, SHARED_KEY
from clusterguard.readers.shared import INHERIT
lazy from clusterguard.formats.entries import MODELS
lazy from clusterguard.formats.model import described, schema_of
lazy from clusterguard.formats.overrides import ApprovalTerms, WaiverTerms

RULES = RULEBOOK.rules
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


def overrides_schema() -> Data:
    """The JSON Schema of each of `approvals`, `waivers` and `hardening`."""
    return {
        "approvals": {"type": ["array", "null"], "items": schema_of(ApprovalTerms)},
        "waivers": {"type": ["array", "null"], "items": schema_of(WaiverTerms)},
        "hardening": {"enum": list(HARDENING_LEVELS), "description": "With strict, every hardening rule refuses."},
    }


def stack_schema() -> str:
    """The JSON Schema of a stack file, on one line."""
    specs = SpecSchemas()
    schemas = {
        SHARED_KEY: json_schema(shared_shapes() | {INHERIT: bool}),
        **overrides_schema(),
        **_entry_schemas(specs),
    }
    keys = {NAMESPACE + key: schema for key, schema in schemas.items()}
    config = {
        "type": ["object", "null"],
        "propertyNames": {"anyOf": [{"not": {"pattern": f"^{NAMESPACE}"}}, {"enum": list(keys)}]},
        "properties": keys,
    }
    draft = "http://json-schema.org/draft-07/schema#"
    schema = {"$schema": draft, "title": "A clusterguard stack", "properties": {"config": config}}
    schema["$defs"] = specs.definitions
    return json.dumps(schema, separators=(",", ":")) + "\n"


def _entry_schemas(specs: SpecSchemas) -> Data:
    schemas = {}
    for platform in PLATFORMS:
        entry = described(_entry_schema(platform, specs), MODELS[platform.key])
        if platform.members in MODELS:
            members = entry["properties"][platform.members]
            members["additionalProperties"] = described(members["additionalProperties"], MODELS[platform.members])
        schemas[platform.key] = json_schema({OTHERS: object}) | {"additionalProperties": entry}
    return schemas


def _entry_schema(platform: Platform, specs: SpecSchemas) -> Data:
    """An entry for a manifest has that manifest's whole `spec`, and each of its members is one."""
    entry = json_schema(platform.shape)
    for kind in platform.kinds:
        if not isinstance(kind.decoder, SpecShape):
            continue
        if kind is platform.kinds[0]:
            entry["properties"]["spec"] = specs.of(kind.decoder)
        elif platform.members and kind.role is Role.MEMBER:
            entry["properties"][platform.members]["additionalProperties"] = specs.of(kind.decoder)
    return entry
