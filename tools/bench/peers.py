"""Checkov, Conftest and a plain Pulumi program, each given the same clusters."""

import json
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from clusterguard.core.resources import Key, Resource
from clusterguard.core.shapes import OTHERS, Shape
from clusterguard.core.values import Data
from clusterguard.deploy.arguments import snake_case
from clusterguard.platforms.gke.inputs import CLUSTER_INPUTS, POOL_INPUTS
from clusterguard.platforms.gke.kinds import CLUSTER, POOL
from tools.e2e.install import take_from_conda_forge
from tools.setup import cached, run, say

CHECKOV_VERSION = "3.4.20"
CONFTEST_VERSION = "0.68.0"

_TERRAFORM = {CLUSTER: ("google_container_cluster", CLUSTER_INPUTS), POOL: ("google_container_node_pool", POOL_INPUTS)}
_SINGULAR = {"taints": "taint", "nodeDrainConfigs": "nodeDrainConfig", "guestAccelerators": "guestAccelerator"}
_OUTPUT_FOR = {"network": "self_link", "subnetwork": "self_link", "router": "name", "member": "member", "cluster": "id"}

PLAIN_PROGRAM = """\
import importlib
import json

import pulumi

made = []
for module, kind, name, inputs, needs, after in json.load(open("resources.json")):
    inputs |= {field: getattr(made[position], output) for field, (position, output) in needs.items()}
    options = pulumi.ResourceOptions(depends_on=[made[position] for position in after])
    made.append(getattr(importlib.import_module(f"pulumi_gcp.{module}"), kind)(name, options, **inputs))
"""
OBJECTS_PROGRAM = """\
import json

from pulumi_kubernetes.apiextensions import CustomResource

for number, each in enumerate(json.load(open("resources.json"))):
    CustomResource(f"object-{number}", each["apiVersion"], each["kind"], each["spec"], each["metadata"])
"""
KEYPAIRS_PROGRAM = """\
import json

from pulumi_openstack.compute import Keypair

for name, each in json.load(open("resources.json")).items():
    Keypair(name, name=name, public_key=each["publicKey"])
"""
PARSERS = {
    "PyYAML": """\
import sys, yaml

for name in sys.argv[1:]:
    yaml.load(open(name, "rb"), yaml.CSafeLoader)
""",
    "our reader": """\
import sys
from clusterguard.readers.files import Files
from clusterguard.readers.scalars import pulumi_scalar

for name in sys.argv[1:]:
    Files().yaml(name, pulumi_scalar)
""",
}
ONE_RULE_PACK = """\
from pulumi_policy import EnforcementLevel, PolicyPack, ResourceValidationPolicy


def no_abac(args, report):
    if args.resource_type == "gcp:container/cluster:Cluster" and args.props.get("enableLegacyAbac"):
        report("Legacy ABAC is on.")


PolicyPack("one-rule", [ResourceValidationPolicy("no-abac", "No legacy ABAC.", no_abac)], EnforcementLevel.MANDATORY)
"""


def checkov() -> list[str]:
    def fill(folder: Path) -> None:
        say("Installing Checkov")
        run(sys.executable, "-m", "pip", "install", "--quiet", "--target", folder, f"checkov=={CHECKOV_VERSION}")

    folder = cached(f"checkov-{CHECKOV_VERSION}", fill)
    flags = ("--framework", "terraform", "--skip-download", "--quiet", "--compact")
    variables = (f"PYTHONPATH={folder}", "HCL_PARSE_TIMEOUT_SEC=600")  # It would give up on a large file after 10 s.
    return ["env", *variables, sys.executable, "-S", str(folder / "bin" / "checkov"), *flags]


def conftest() -> str:
    def fill(folder: Path) -> None:
        take_from_conda_forge(folder, [f"conftest={CONFTEST_VERSION}"], {"conftest": "bin/conftest"})

    return str(cached(f"conftest-{CONFTEST_VERSION}", fill) / "conftest")


def rego() -> str:
    """Sixty rules of one line, each about one field of a cluster."""
    fields = [name for name in CLUSTER_INPUTS if name != "!"][:60]
    rule = 'deny contains name if {{ some name, c in input.config["clusterguard:gkeClusters"]; c.{} == "wrong" }}\n'
    return "package main\n" + "".join(map(rule.format, fields))


def terraform(resources: list[Resource]) -> str:
    """The clusters and their pools alone, without networks or accounts."""
    blocks = []
    for resource in resources:
        if resource.kind in _TERRAFORM:
            type, shape = _TERRAFORM[resource.kind]
            body = _hcl({key: value for key, value in resource.body.items() if key != "cluster"}, shape, "  ")
            if resource.entry and resource.entry.member:
                body = f"  cluster = google_container_cluster.{resource.entry.name}.id\n{body}"
            blocks.append(f'resource "{type}" "{resource.logical_name}" {{\n{body}}}\n')
    return "\n".join(blocks)


def _hcl(inputs: Data, shape: Shape, indent: str) -> str:
    """The inputs in Terraform's language, in which a map with fixed fields is a block and all else is an attribute."""
    text = ""
    for key, value in inputs.items():
        name = snake_case(_SINGULAR.get(key, key))
        item_shape = shape[key][0] if isinstance(shape[key], list) else shape[key]
        is_block = isinstance(item_shape, dict) and OTHERS not in item_shape
        if is_block:
            items = value if isinstance(value, list) else [value]
            for item in items:
                text += f"{indent}{name} {{\n{_hcl(item, item_shape, indent + '  ')}{indent}}}\n"
        else:
            text += f"{indent}{name} = {json.dumps(value)}\n"
    return text


class PlainResource(NamedTuple):
    """A resource as PLAIN_PROGRAM reads it. It refers to other resources by their position in the list."""

    module: str
    class_name: str
    name: str
    inputs: Data
    needs: dict[str, tuple[int, str]]
    """For each input that another resource supplies, that resource and its output."""
    after: list[int]


def plain_resources(resources: list[Resource]) -> list[PlainResource]:
    """The same resources that the guarded program makes, for PLAIN_PROGRAM."""
    position = {resource.key: number for number, resource in enumerate(resources)}
    parts: dict[Key | None, list[int]] = defaultdict(list)
    plain = []
    for resource in resources:
        _package, path, class_name = resource.kind.type.split(":")
        if resource.kind.is_part:
            parts[resource.links.owner].append(position[resource.key])
        plain.append(
            PlainResource(
                module=path.partition("/")[0],
                class_name=class_name,
                name=resource.logical_name,
                inputs={snake_case(name): value for name, value in resource.body.items()},
                needs={name: (position[key], _OUTPUT_FOR[name]) for name, key in resource.links.needs.items()},
                after=parts[resource.key],
            )
        )
    return plain
