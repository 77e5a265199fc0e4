"""Measures the GKE replacement table again from the real Google provider, and rewrites it.

    python -m tools.measure_replacements [--check]

Entries whose basis is `source` are kept, and so is the note of an entry whose effect is confirmed. To have
a new input measured, add an entry for it with the basis `plan`.
"""

import argparse
import copy
import json
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any

from tools.e2e import install
from tools.e2e.isolation import exec_isolated, is_isolated
from tools.e2e.provider_diff import GoogleProvider, Properties
from tools.setup import ROOT, say

TABLE = ROOT / "clusterguard/platforms/gke/replacement.json"
CLUSTER, POOL = "gcp:container/cluster:Cluster", "gcp:container/nodePool:NodePool"

_PLACE = {"name": "measured", "project": "measured", "location": "europe-west1"}
_NODES = {"nodeConfig": {"machineType": "e2-medium"}}
# A live resource always has these objects. Adding one would itself replace, and hide what its fields do.
BASES: dict[str, Properties] = {
    CLUSTER: _PLACE | _NODES | {"ipAllocationPolicy": {"stackType": "IPV4"}},
    POOL: _PLACE | _NODES | {"cluster": "measured", "networkConfig": {"enablePrivateNodes": False}},
}
# Edits skip the provider's validation, so any two values will do.
SAMPLES_BY_TYPE: dict[str, tuple[Any, Any]] = {
    "string": ("alpha", "beta"),
    "boolean": (True, False),
    "number": (20, 30),
    "integer": (20, 30),
}

Entry = dict[str, str]


def samples(schema: Properties) -> tuple[Any, Any]:
    if schema["type"] == "array":
        first, second = samples(schema["items"])
        return [first], [first, second]
    if schema["type"] == "object":
        return {"key": "alpha"}, {"key": "beta"}
    return SAMPLES_BY_TYPE[schema["type"]]


class Measurer:
    def __init__(self, provider: GoogleProvider, token: str, base: Properties) -> None:
        self.provider, self.token, self.base = provider, token, base
        self.schemas = dict(self._walk(provider.bridge.input_schema(token), ""))

    def _walk(self, properties: Properties, prefix: str) -> Iterator[tuple[str, Properties]]:
        for name, schema in properties.items():
            yield prefix + name, schema
            yield from self._walk(self.provider.bridge.nested_schema(schema) or {}, f"{prefix}{name}.")

    def is_object(self, path: str) -> bool:
        return self.provider.bridge.nested_schema(self.schemas[path]) is not None

    def value(self, path: str, *, may_be_empty: bool = False) -> Any:
        """A sample. An object gets its required fields, or else its first, since an empty one can count as absent."""
        schema = self.schemas[path]
        fields = self.provider.bridge.nested_schema(schema)
        if fields is None:
            return samples(schema)[0]
        names = self.provider.bridge.required_fields(schema) or ([] if may_be_empty else list(fields)[:1])
        item = {name: self.value(f"{path}.{name}") for name in names}
        return [item] if schema.get("type") == "array" else item

    def having(self, path: str, value: Any) -> Properties:
        """The base with the value at the path, or without the path if the value is None."""
        inputs = target = copy.deepcopy(self.base)
        *parents, last = path.split(".")
        for depth, name in enumerate(parents, 1):
            inner: Any = target.setdefault(name, self.value(".".join(parents[:depth]), may_be_empty=True))
            target = inner[0] if isinstance(inner, list) else inner
        target[last] = value
        if value is None:
            del target[last]
        return inputs

    def replaces(self, old: Properties, new: Properties) -> bool:
        return bool(self.provider.diff(self.provider.state_as_planned(self.token, old), new, check=False).replacing)

    def measure(self, path: str) -> tuple[str, list[str]]:
        """The path's effect and, if it depends on the edit, the edits that replaced."""
        present, absent = self.having(path, self.value(path)), self.having(path, None)
        if self.replaces(present, present):
            sys.exit(f"{path} cannot be measured: its sample value replaces when nothing changes.")
        edits = {"setting it": (absent, present), "unsetting it": (present, absent)}
        if not self.is_object(path):
            other = self.having(path, samples(self.schemas[path])[1])
            directions = [self.replaces(present, other), self.replaces(other, present)]
            if any(directions):
                return ("replace", []) if all(directions) else ("replace-if", ["a change in one direction"])
            parent = path.rpartition(".")[0]
            if parent and parent not in self.base:
                edits["adding its object"] = (self.having(parent, None), present)
            if self.token == CLUSTER:
                autopilot = {"enableAutopilot": True}
                edits["a change under Autopilot"] = (present | autopilot, other | autopilot)
        replacing = [name for name, (old, new) in edits.items() if self.replaces(old, new)]
        return ("replace-if" if replacing else "update"), replacing


def measure_type(provider: GoogleProvider, token: str, entries: dict[str, Entry]) -> dict[str, Entry]:
    measurer = Measurer(provider, token, BASES[token])

    def remeasure(path: str) -> Entry:
        entry = entries[path]
        if entry["basis"] == "source":
            return entry
        effect, replacing = measurer.measure(path)
        if effect == entry["effect"]:
            return entry
        say(f"  {path}: {effect}, was {entry['effect']}")
        note = {"note": f"Replaces on {' or '.join(replacing)}."} if replacing else {}
        return {"effect": effect, "basis": "plan"} | note

    say(f"Measuring {sum(entry['basis'] != 'source' for entry in entries.values())} inputs of {token}")
    with ThreadPoolExecutor(3) as threads:
        return dict(zip(entries, threads.map(remeasure, entries), strict=True))


def render(table: dict[str, dict[str, Entry]]) -> str:
    """One entry a line, so that a change reads well in a diff."""
    sections = []
    for token, entries in table.items():
        lines = ",\n".join(f'    "{path}": {json.dumps(entry)}' for path, entry in entries.items())
        sections.append(f'  "{token}": {{\n{lines}\n  }}')
    return "{\n" + ",\n".join(sections) + "\n}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description="Measures the GKE replacement table from the real Google provider.")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if the table would change")
    check = parser.parse_args().check
    if not is_isolated():
        install.bridge()
        install.google_provider()
        exec_isolated(sys.executable, "-m", "tools.measure_replacements", *sys.argv[1:])
    table = json.loads(TABLE.read_text())
    with closing(GoogleProvider("measured")) as provider:
        measured = table | {token: measure_type(provider, token, table[token]) for token in BASES}
    if measured == table:
        say("The table is true.")
    elif check:
        sys.exit("The table differs from the provider.")
    else:
        TABLE.write_text(render(measured))


if __name__ == "__main__":
    main()
