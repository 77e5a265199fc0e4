"""The sandbox's own backend, plugins and copy of the project, all in `.sandbox/`.

Pulumi runs in the copy, so whatever it writes, it never writes to the project's files.
"""

import os
import shlex
import sys
import zlib
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import yaml

from clusterguard.readers.errors import InputError
from clusterguard.readers.files import Files
from clusterguard.readers.project import OTHER_STACK_KEYS, STACK_FILE, document_of
from clusterguard.sandbox import CLOUD_VARIABLE, PLACEHOLDER

PACKAGES = ("gcp", "openstack", "kubernetes")

# What could point Pulumi at a real backend or provider.
_PROJECT_KEYS = ("backend", "main", "options", "packages", "plugins", "runtime", "stackConfigDir")

# The copy's program. The project's own Python may not have clusterguard, since any program can be rehearsed.
_PYTHON_PROGRAM = """\
import gc, importlib.util, os, runpy

gc.disable()  # The SDKs' imports would set off many full collections.
if importlib.util.find_spec("clusterguard"):
    from clusterguard.deploy.environment import use_environment
    from clusterguard.sandbox.environment import SandboxEnvironment

    use_environment(SandboxEnvironment({root!r}))
os.chdir({folder!r})
runpy.run_path({main!r}, run_name="__main__")
gc.freeze()
gc.enable()
"""


def environment(folder: Path) -> dict[str, str]:
    """The variables that give Pulumi a backend and the stand-in providers under `folder`, and nothing else."""
    for name in ("state", "home", "bin"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    _write(folder / ".gitignore", "*\n")
    for package in PACKAGES:
        launcher = folder / "bin" / f"pulumi-resource-{package}"
        command = (sys.executable, "-P", "-m", "clusterguard.sandbox.provider", version(f"pulumi-{package}"))
        _write(launcher, f"#!/bin/sh\nexec {shlex.join(command)}\n")
        launcher.chmod(0o755)
    kept = ("PULUMI_OPTION_POLICY_PACK", "PULUMI_STACK")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PULUMI_") or name in kept}
    return inherited | {
        "PATH": os.pathsep.join((str(folder / "bin"), os.path.dirname(sys.executable), os.environ.get("PATH", ""))),
        "PULUMI_BACKEND_URL": f"file://{folder / 'state'}",
        "PULUMI_HOME": str(folder / "home"),
        "PULUMI_CONFIG_PASSPHRASE": "",
        "PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION": "true",
        "PULUMI_SKIP_UPDATE_CHECK": "true",
        "PYTHONDONTWRITEBYTECODE": "1",
        CLOUD_VARIABLE: str(folder / "cloud"),
    }


class Workspace:
    def __init__(self, project_file: str) -> None:
        self._files, self._project_file = Files(), project_file
        self._project = document_of(self._files, project_file)
        self.root = Path(project_file).resolve().parent
        self.folder = self.root / ".sandbox"
        self.copy = self.folder / "project"
        stack_folder = self.root / str(self._project.get("stackConfigDir", ""))
        found = ((STACK_FILE.fullmatch(path.name), path) for path in sorted(stack_folder.glob("Pulumi.*.*")))
        self.stack_files = {match[1]: os.path.relpath(path) for match, path in found if match}

    def prepare(self, stack: str) -> dict[str, str]:
        """Brings the copy up to date, and returns the environment to run Pulumi in."""
        variables = environment(self.folder) | {"PULUMI_STACK": stack}
        self.copy.mkdir(exist_ok=True)
        providers = [{"name": name, "path": str(self.folder / "bin")} for name in PACKAGES]
        project = self._program() | {"plugins": {"providers": providers}}
        _write(self.copy / "Pulumi.yaml", self._rewritten(self._project_file, _PROJECT_KEYS, project))
        copied = self.copy / f"Pulumi.{stack}.yaml"
        salt = document_of(Files(), str(copied) if copied.exists() else None).get("encryptionsalt")
        _write(
            copied,
            self._rewritten(self.stack_files.get(stack), OTHER_STACK_KEYS, {"encryptionsalt": salt} if salt else {}),
        )
        return variables

    def has_stack(self, stack: str) -> bool:
        return (
            self.folder / "state" / ".pulumi" / "stacks" / str(self._project.get("name")) / f"{stack}.json"
        ).exists()

    def _program(self) -> dict[str, Any]:
        """The keys of Pulumi.yaml that run the project's program. A Python one is wrapped, to be told where it is."""
        runtime = self._project.get("runtime")
        if not isinstance(runtime, dict):
            runtime = {"name": runtime}
        virtualenv = self.root / str((runtime.get("options") or {}).get("virtualenv", ""))
        options = {"virtualenv": str(virtualenv)} if (virtualenv / "pyvenv.cfg").exists() else {}
        if (runtime.get("options") or {}).get("toolchain") == "pip":
            options["toolchain"] = "pip"  # Or else a uv.lock in any folder above would have uv fill the environment.
        keys: dict[str, Any] = {"runtime": {"name": runtime.get("name"), "options": options}}
        main = self.root / str(self._project.get("main", ""))
        if runtime.get("name") != "python":
            return keys | {"main": str(main)}
        if options == {"toolchain": "pip"} and not find_spec("pip"):
            raise InputError(
                "The project has no virtual environment yet, and Pulumi cannot use this one, which lacks pip. "
                "Make one with `uv venv && uv pip install -r requirements.txt`."
            )
        folder = main if main.is_dir() else main.parent
        _write(
            self.copy / "__main__.py", _PYTHON_PROGRAM.format(root=str(self.root), folder=str(folder), main=str(main))
        )
        return keys

    def _rewritten(self, name: str | None, without: tuple[str, ...], added: dict[str, Any]) -> str:
        """The file is edited as nodes, so that each scalar reaches Pulumi as it was written."""
        pairs: list[Any] = []
        if name and document_of(self._files, name):
            top = next(
                node
                for node in yaml.compose_all(self._files.read(name), yaml.CSafeLoader)
                if isinstance(node, yaml.MappingNode)
            )
            pairs = [(key, _without_secrets(value)) for key, value in top.value if key.value not in without]
        pairs += yaml.representer.SafeRepresenter().represent_data(added).value
        return yaml.serialize(
            yaml.MappingNode("tag:yaml.org,2002:map", pairs), Dumper=yaml.CSafeDumper, allow_unicode=True, width=2**30
        )


def _without_secrets(node: yaml.Node) -> yaml.Node:
    """Each `secure:` value becomes a placeholder that changes when it does, as nothing here can decrypt it."""
    if isinstance(node, yaml.CollectionNode):
        node.flow_style = False  # Within braces, a plain scalar with a colon would gain quotes.
    if isinstance(node, yaml.SequenceNode):
        node.value = list(map(_without_secrets, node.value))
    elif isinstance(node, yaml.MappingNode):
        if [key.value for key, _ in node.value] == ["secure"]:
            return yaml.ScalarNode(
                "tag:yaml.org,2002:str", f"{PLACEHOLDER}{zlib.crc32(str(node.value[0][1].value).encode()):08x}"
            )
        node.value = [(key, _without_secrets(value)) for key, value in node.value]
    return node


def _write(path: Path, text: str) -> None:
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.write_text(text, encoding="utf-8")
