"""`clusterguard init`."""

import os
import re
from argparse import Namespace
from pathlib import Path
from textwrap import indent

from clusterguard import VERSION
from clusterguard.catalogue import SCHEMA_FILE, stack_schema
from clusterguard.readers.errors import InputError
from clusterguard.readers.repository import repository_root
from clusterguard.starter.requirement import is_local, own_requirement
from clusterguard.starter.workflows import workflows

_PROJECT = """\
name: "{name}"
description: Kubernetes clusters, guarded by clusterguard {version}.
runtime:
  name: python
  options:
    toolchain: pip # It only runs what is in .venv, whether pip or uv put it there.
    virtualenv: .venv
stackConfigDir: stacks
config:
  # Merged under every cluster and pool, so that each stack states only how it differs.
  clusterguard:defaults:
    value:
      gkeCluster: {{}}
      nodePool: {{}}
"""
_PROGRAM = '''\
"""Reads the stack's config, admits it, and builds its clusters."""

from clusterguard.program import run

run()
'''
_STACK = f"""\
# yaml-language-server: $schema=../{SCHEMA_FILE}
config:
  gcp:project: my-project
  clusterguard:gkeClusters:
    web:
      location: europe-west1
      nodePools:
        general:
          autoscaling: {{minNodeCount: 1, maxNodeCount: 3}}
          nodeConfig: {{machineType: e2-standard-4}}
"""
_REQUIREMENTS = """\
{requirement}
# Pulumi asks pip what is installed, and an environment that uv makes has no pip unless it is named here.
pip
"""
_IGNORED = ".sandbox/\n.venv/\n__pycache__/\n"
_NEXT = """\
Wrote {folder}. In that folder, edit stacks/Pulumi.dev.yaml, and try it on a simulated cloud:

  clusterguard check
  clusterguard sandbox -- up

Before you deploy to a real cloud, make the project's environment with pip or with uv:

  python3 -m venv .venv && .venv/bin/pip install -r requirements.txt
  uv venv && uv pip install -r requirements.txt"""
_ONLY_HERE = """\
requirements.txt names a copy of clusterguard on this machine. Before CI or a colleague uses the project, change that
line to one that they can reach, such as `clusterguard @ git+https://github.com/OWNER/clusterguard@COMMIT`."""


def run(options: Namespace) -> int:
    folder, requirement = Path(options.folder), own_requirement()
    name = re.sub(r"[^A-Za-z0-9_.-]+", "-", folder.resolve().name).strip("-.")[:100] or "clusters"
    root = repository_root(folder.resolve()) or folder.resolve()
    files = {
        "Pulumi.yaml": _PROJECT.format(name="clusters" if name == "pulumi" else name, version=VERSION),
        "__main__.py": _PROGRAM,
        "stacks/Pulumi.dev.yaml": _STACK,
        SCHEMA_FILE: stack_schema(),
        **workflows(folder.resolve().relative_to(root).as_posix()),
    }
    if taken := [str(folder / each) for each in (*files, "Pulumi.yml") if os.path.lexists(folder / each)]:
        raise InputError(f"Nothing was written, since {', '.join(taken)} would be overwritten. Choose another folder.")

    notes = []
    # A new repository often has these two already.
    lists = {"requirements.txt": _REQUIREMENTS.format(requirement=requirement), ".gitignore": _IGNORED}
    for each, text in lists.items():
        if os.path.lexists(folder / each):
            notes.append(f"{folder / each} was kept as it is. See that it has these lines:\n\n{indent(text, '  ')}")
        else:
            files[each] = text
    if is_local(requirement):
        notes.append(_ONLY_HERE)
    if root != folder.resolve():
        notes.append(
            f"GitHub runs only the workflows at a repository's root. Move the two in {folder / '.github'} there."
        )
    _write(folder, files)
    print(_NEXT.format(folder=folder), *map(str.rstrip, notes), sep="\n\n")
    return 0


def _write(folder: Path, files: dict[str, str]) -> None:
    try:
        for name in files:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8")
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}.") from None
