"""Checkov, Conftest and a plain Pulumi program, each given the same clusters."""

import json
import sys
from pathlib import Path
from typing import Any

from clusterguard.components._arguments import snake_case
from clusterguard.core.resources import Resource
from clusterguard.core.shapes import OTHERS, Shape
from clusterguard.core.values import Data
from clusterguard.platforms.gke.kinds import CLUSTER, CLUSTER_INPUTS, POOL, POOL_INPUTS
from tools.e2e.install import take_from_conda_forge
from tools.setup import cached, run, say

CHECKOV_VERSION = "3.4.5"
CONFTEST_VERSION = "0.68.0"

_TERRAFORM = {CLUSTER: ("google_container_cluster", CLUSTER_INPUTS), POOL: ("google_container_node_pool", POOL_INPUTS)}
_SINGULAR = {"taints": "taint", "nodeDrainConfigs": "nodeDrainConfig", "guestAccelerators": "guestAccelerator"}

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
    return ["env", f"PYTHONPATH={folder}", sys.executable, "-S", str(folder / "bin" / "checkov"), *flags]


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
            owner = f"  cluster = google_container_cluster.{resource.owner.entry[1]}.id\n" if resource.owner else ""
            blocks.append(f'resource "{type}" "{resource.name}" {{\n{owner}{body}}}\n')
    return "\n".join(blocks)


def _hcl(inputs: Data, shape: Shape, indent: str) -> str:
    text = ""
    for key, value in inputs.items():
        name, part = snake_case(_SINGULAR.get(key, key)), shape[key][0] if isinstance(shape[key], list) else shape[key]
        if isinstance(part, dict) and OTHERS not in part:
            for item in value if isinstance(value, list) else [value]:
                text += f"{indent}{name} {{\n{_hcl(item, part, indent + '  ')}{indent}}}\n"
        else:
            text += f"{indent}{name} = {json.dumps(value)}\n"
    return text


def plain_resources(resources: list[Resource]) -> list[Any]:
    """What PLAIN_PROGRAM reads: the very resources that the guarded program makes."""
    position = {resource.key: number for number, resource in enumerate(resources)}
    return [
        (
            resource.kind.type.split(":")[1].partition("/")[0],
            resource.kind.type.rpartition(":")[2],
            resource.name,
            {snake_case(name): value for name, value in resource.body.items()},
            {name: (position[key], snake_case(output)) for name, (key, output) in resource.needs.items()},
            [position[key] for key in resource.after],
        )
        for resource in resources
    ]
