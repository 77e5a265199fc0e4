"""Sound inputs that each test alters in one way."""

import re
from pathlib import Path

import yaml

from clusterguard.readers.scalars import pulumi_scalar
from clusterguard.readers.yaml import YamlFile
from clusterguard.readers.yaml_writer import Dumper

ROOT = Path(__file__).parent.parent
SUITES = {
    path.stem: yaml.load(path.read_text(), yaml.CSafeLoader)
    for path in sorted(ROOT.glob("tests/data/conformance/*.yaml"))
}
STORED_STACKS = ROOT / "tests" / "data" / "stored"

KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHcBKsnfwTtJUdkQdz8ss24vLO69YODkolLOckpow0rF"
OTHER_KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGvi+4LuTlTyL9qxJje8PcV/Rb73tjf9P7C7qiZ2pOSO"

WEB = "clusterguard:gkeClusters/web"
GENERAL, BATCH = f"{WEB}/nodePools/general", f"{WEB}/nodePools/batch"
APPROVALS, WAIVERS = "clusterguard:approvals", "clusterguard:waivers"


class QuickDumper(yaml.CSafeDumper):
    """Quotes as the product's writer does, with libyaml's emitter, which is several times faster."""

    yaml_representers = Dumper.yaml_representers
    ignore_aliases = Dumper.ignore_aliases


def unshared(data):
    """A deep copy in which no two places hold the same object, as they do under a YAML alias."""
    if isinstance(data, dict):
        return {key: unshared(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [unshared(each) for each in data]
    return data


def edited(data, edits):
    """A copy with each `a/b/0/c` set, or removed if its value is None. `-` appends, and ~1 is a slash."""
    data = unshared(data)
    for pointer, value in (edits or {}).items():
        *parents, last = (step.replace("~1", "/") for step in pointer.split("/"))
        holder = data
        for step in parents:
            holder = holder[int(step)] if isinstance(holder, list) else holder.setdefault(step, {})
        if isinstance(holder, list):
            position = len(holder) if last == "-" else int(last)
            holder[position : position + 1] = [] if value is None else [unshared(value)]
        elif value is None:
            del holder[last]
        else:
            holder[last] = unshared(value)
    return data


def config(*edits):
    """The config of a cluster with two pools, and of a keypair."""
    data = SUITES["stack"]["base"][0]["config"]
    for each in (None, *edits):
        data = edited(data, each)
    return data


def stack(*edits):
    return [{"config": config(*edits)}]


def documents(suite, *edits):
    """A suite's documents. Each edit's pointer begins with `Kind` or `Kind:name`."""
    result = edited(SUITES[suite]["base"], None)
    for pointer, value in (pair for each in edits for pair in (each or {}).items()):
        selector, slash, rest = pointer.partition("/")
        kind, _, name = selector.partition(":")
        (position,) = [
            number
            for number, each in enumerate(result)
            if each.get("kind", "Stack") == kind and (not name or each["metadata"]["name"] == name)
        ]
        result = edited(result, {f"{position}{slash}{rest}": value})
    return result


def example(name):
    """An example stack's config, with the project's shared settings and its key in place."""
    shared = yaml.safe_load((ROOT / "Pulumi.yaml").read_text())["config"]["clusterguard:defaults"]["value"]
    own = yaml.safe_load((ROOT / "stacks" / f"Pulumi.{name}.yaml").read_text())["config"]
    return {"clusterguard:defaults": shared} | own


def approval(path, **change):
    return {"path": path, "reason": "Tested."} | {name.rstrip("_"): value for name, value in change.items()}


def write(path, content):
    """`content` is bytes, text or a list of documents."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, list):
        content = yaml.dump_all(content, Dumper=QuickDumper, allow_unicode=True, sort_keys=False)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def doc_blocks(language):
    """Each fenced block of the README and the docs, with its file's name."""
    for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))):
        for block in re.findall(rf"^```{language}\n(.*?)^```", path.read_text(), re.MULTILINE | re.DOTALL):
            yield path.name, block


def doc_configs():
    """The whole stack configs in the docs."""
    parsed = ((name, YamlFile(name, block.encode(), pulumi_scalar).documents[0]) for name, block in doc_blocks("yaml"))
    return [(name, data["config"]) for name, data in parsed if list(data) == ["config"]]


def doc_program(words):
    (program,) = [block for _, block in doc_blocks("python") if words in block]
    return program
