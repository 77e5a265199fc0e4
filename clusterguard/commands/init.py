"""`clusterguard init`."""

import re
from argparse import Namespace
from pathlib import Path

from clusterguard import VERSION
from clusterguard.catalogue import SCHEMA_FILE, stack_schema
from clusterguard.readers.errors import InputError

_PROJECT = """\
name: "{name}"
description: Kubernetes clusters, guarded by clusterguard {version}.
runtime: python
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
      deletionProtection: false
      nodePools:
        general:
          autoscaling: {{minNodeCount: 1, maxNodeCount: 3}}
          nodeConfig: {{machineType: e2-standard-4}}
"""
_NEXT = "  clusterguard check\n  clusterguard sandbox -- up"


def run(options: Namespace) -> int:
    folder = Path(options.folder)
    name = re.sub(r"[^A-Za-z0-9_.-]+", "-", folder.resolve().name).strip("-.")[:100] or "clusters"
    files = {
        folder / "Pulumi.yaml": _PROJECT.format(name="clusters" if name == "pulumi" else name, version=VERSION),
        folder / "__main__.py": _PROGRAM,
        folder / "stacks" / "Pulumi.dev.yaml": _STACK,
        folder / SCHEMA_FILE: stack_schema(),
    }
    if taken := [str(path) for path in (*files, folder / "Pulumi.yml") if path.exists() or path.is_symlink()]:
        raise InputError(f"Nothing was written, since {', '.join(taken)} would be overwritten. Choose another folder.")
    try:
        (folder / "stacks").mkdir(parents=True, exist_ok=True)
        for path, text in files.items():
            path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}.") from None
    print(f"Wrote {folder}. Edit stacks/Pulumi.dev.yaml there, then run:\n\n{_NEXT}")
    return 0
