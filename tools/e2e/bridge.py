"""A real Terraform provider behind Pulumi's generic bridge, made to answer to the names of Pulumi's SDK.

This stands in for Pulumi's own Google and OpenStack plugins, which wrap the same providers.
"""

import json
import os
import signal
import subprocess
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import grpc
from google.protobuf.struct_pb2 import Struct
from pulumi.runtime.proto import provider_pb2, provider_pb2_grpc

from tools.e2e import install
from tools.e2e.isolation import require_isolation
from tools.language_host import LARGE_MESSAGES
from tools.setup import cached

PROVIDERS: dict[str, Callable[[], Path]] = {"gcp": install.google_provider, "openstack": install.openstack_provider}
TERRAFORM_TYPES = {
    "gcp:container/cluster:Cluster": "google_container_cluster",
    "gcp:container/nodePool:NodePool": "google_container_node_pool",
    "gcp:compute/network:Network": "google_compute_network",
    "gcp:compute/subnetwork:Subnetwork": "google_compute_subnetwork",
    "gcp:compute/router:Router": "google_compute_router",
    "gcp:compute/routerNat:RouterNat": "google_compute_router_nat",
    "gcp:compute/address:Address": "google_compute_address",
    "gcp:compute/firewall:Firewall": "google_compute_firewall",
    "gcp:serviceaccount/account:Account": "google_service_account",
    "gcp:projects/iAMMember:IAMMember": "google_project_iam_member",
    "gcp:container/getCluster:getCluster": "google_container_cluster",
    "gcp:compute/getSubnetwork:getSubnetwork": "google_compute_subnetwork",
    "openstack:compute/keypair:Keypair": "openstack_compute_keypair_v2",
    "openstack:compute/getKeypair:getKeypair": "openstack_compute_keypair_v2",
}
DEFAULTED = "__defaults"  # where Pulumi's plugins list the inputs that they filled in
SECRET_SIGNATURE = "4dabf18193072939515e22adb298388d"


@dataclass(frozen=True)
class Naming:
    """What the bridge calls a type or function, and the two properties that it names differently."""

    token: str
    properties: dict[str, str]

    @classmethod
    def of(cls, token: str) -> Naming:
        package, *words = TERRAFORM_TYPES[token].split("_")
        upper = "".join(word.capitalize() for word in words)
        lower = upper[0].lower() + upper[1:]
        if token.rpartition(":")[2].startswith("get"):
            return cls(f"{package}:index/get{upper}:get{upper}", {})
        return cls(f"{package}:index/{lower}:{upper}", {"id": f"{lower}Id", "pulumiLabels": "terraformLabels"})


def _structs(message: Any) -> list[Struct]:
    return [value for _, value in message.ListFields() if isinstance(value, Struct)]


def _move(properties: Struct, old: str, new: str | None) -> None:
    """Renames a property, or deletes it if `new` is None."""
    if old in properties:
        if new:
            properties.fields[new].CopyFrom(properties.fields[old])
        del properties[old]


def _defaulted(inputs: Struct) -> list[str]:
    if DEFAULTED not in inputs:
        return []
    return [name.string_value for name in inputs.fields[DEFAULTED].list_value.values]


class Bridge:
    def __init__(self, package: str, engine_address: str) -> None:
        require_isolation()
        self.provider = PROVIDERS[package]()
        self.process = subprocess.Popen([install.bridge(), engine_address], stdout=subprocess.PIPE)
        assert self.process.stdout
        channel = grpc.insecure_channel(f"127.0.0.1:{int(self.process.stdout.readline())}", LARGE_MESSAGES)
        self.stub: Any = provider_pb2_grpc.ResourceProviderStub(channel)
        self.types = sorted({name for token, name in TERRAFORM_TYPES.items() if token.startswith(f"{package}:")})
        parameters = provider_pb2.ParameterizeRequest()
        parameters.args.args.extend([str(self.provider), "--include", ",".join(self.types)])
        self.name = self.stub.Parameterize(parameters).name

    def call(self, method: str, request: Any) -> Any:
        token = getattr(request, "tok", None) or getattr(request, "type", "")
        if token.startswith("pulumi:providers:") or not token:
            return getattr(self.stub, method)(request)
        if token not in TERRAFORM_TYPES:
            raise LookupError(f"{token} is not among the types in tools/e2e/bridge.py")
        naming = Naming.of(token)
        response = getattr(self.stub, method)(self._translated(request, token, naming))
        if method in ("Check", "Read"):
            _move(response.inputs, naming.properties["id"], None)
        for properties in _structs(response):
            for ours, theirs in naming.properties.items():
                _move(properties, theirs, ours)
        self._order_replacement(method, request, response)
        return response

    def close(self) -> None:
        """Ends the Terraform provider too, which would outlive a bridge that is killed."""
        for children in Path(f"/proc/{self.process.pid}/task").glob("*/children"):
            for child in children.read_text().split():
                os.kill(int(child), signal.SIGKILL)
        self.process.kill()
        self.process.communicate()

    @staticmethod
    def _translated(request: Any, token: str, naming: Naming) -> Any:
        translated = type(request)()
        translated.CopyFrom(request)
        if hasattr(request, "tok"):
            translated.tok = naming.token
        else:
            translated.type = naming.token
            translated.urn = request.urn.replace(f"{token}::", f"{naming.token}::")
        for properties in _structs(translated):
            _move(properties, DEFAULTED, None)
            for ours, theirs in naming.properties.items():
                _move(properties, ours, theirs)
        return translated

    @staticmethod
    def _order_replacement(method: str, request: Any, response: Any) -> None:
        """Asks the engine to delete before it replaces, if the user chose the name.

        Pulumi's own plugins do that, since two resources cannot share a name. The bridge does not, so we add it.
        """
        if method == "Check":
            is_name_made_up = "name" in response.inputs and "name" not in request.news
            response.inputs[DEFAULTED] = ["name"] if is_name_made_up else []
        elif method == "Read" and response.id:
            response.inputs[DEFAULTED] = _defaulted(request.inputs)
        elif method == "Diff" and response.replaces:
            response.deleteBeforeReplace = "name" in request.news and "name" not in _defaulted(request.news)

    @cached_property
    def schema(self) -> Any:
        def fill(folder: Path) -> None:
            answer = self.stub.GetSchema(provider_pb2.GetSchemaRequest(subpackage_name=self.name))
            (folder / "schema.json").write_text(answer.schema)

        types = zlib.crc32(" ".join(self.types).encode())
        folder = cached(f"schema-{self.provider.parent.name}-{types:08x}", fill)
        return json.loads((folder / "schema.json").read_text())

    def input_schema(self, token: str) -> dict[str, Any]:
        return dict(self.schema["resources"][Naming.of(token).token]["inputProperties"])

    def output_schema(self, token: str) -> dict[str, Any]:
        return dict(self.schema["resources"][Naming.of(token).token]["properties"])

    def nested_schema(self, property_schema: Mapping[str, Any]) -> dict[str, Any] | None:
        """The properties of an object, or of a list's objects."""
        nested = self._referenced_type(property_schema)
        return dict(nested.get("properties", {})) if nested else None

    def required_fields(self, property_schema: Mapping[str, Any]) -> list[str]:
        return list(self._referenced_type(property_schema).get("required", []))

    def _referenced_type(self, property_schema: Mapping[str, Any]) -> Any:
        reference = property_schema.get("items", property_schema).get("$ref", "")
        return self.schema.get("types", {}).get(reference.removeprefix("#/types/").replace("%2F", "/"), {})

    def ignored_inputs(self, token: str, inputs: Mapping[str, Any]) -> list[str]:
        """The paths that this provider lacks, being beta or newer. The bridge drops them without a word."""

        def walk(value: Any, known: dict[str, Any] | None, prefix: str) -> Iterator[str]:
            if isinstance(value, list):
                for item in value:
                    yield from walk(item, known, prefix)
            elif isinstance(value, Mapping) and known is not None:
                if SECRET_SIGNATURE in value:
                    yield from walk(value.get("value"), known, prefix)
                    return
                for key, item in value.items():
                    if key in known:
                        yield from walk(item, self.nested_schema(known[key]), f"{prefix}{key}.")
                    elif key != DEFAULTED:
                        yield prefix + key

        return sorted(set(walk(inputs, self.input_schema(token), "")))
