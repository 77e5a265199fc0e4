"""Asks the providers what the cloud holds, by refreshing a copy of the state.

The stack's own backend is only ever asked for an export. `pulumi refresh --preview-only` would not do: it hides each
output that holds a secret, such as all of a cluster's pools, and it may rewrite the stack's config file.
"""

import json
import os
import secrets
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from clusterguard.core.values import Data
from clusterguard.readers.errors import InputError
from clusterguard.readers.files import Files
from clusterguard.readers.project import document_of

# These would add flags to each command, or run the program.
_LEFT_OUT = ("PULUMI_OPTION_", "PULUMI_RUN_PROGRAM")
_OTHER_STACKS = "**pulumi:pulumi:StackReference::**"


class Failed(InputError):
    """A Pulumi command failed. A provider's error may quote a secret, so its text is kept apart."""

    def __init__(self, command: str, cause: str = "") -> None:
        super().__init__(f"`pulumi {command}` failed")
        self.cause = cause


class Pulumi(NamedTuple):
    executable: str
    folder: Path
    variables: Mapping[str, str]

    def run(self, command: str, *flags: str, given: bytes = b"") -> bytes:
        variables = {name: value for name, value in self.variables.items() if not name.startswith(_LEFT_OUT)}
        try:
            result = subprocess.run(
                [self.executable, *command.split(), *flags, "--non-interactive", "--color=never"],
                cwd=self.folder,
                env=variables | {"PULUMI_SKIP_UPDATE_CHECK": "true"},
                input=given,
                capture_output=True,
            )
        except OSError as error:
            raise Failed(command, f"{self.executable}: {error.strerror}") from None
        if result.returncode:
            # A refresh prints its errors last on standard output. Nothing of an export's output is ever shown.
            _, _, diagnostics = result.stdout.partition(b"Diagnostics:") if command == "refresh" else (b"",) * 3
            raise Failed(command, (diagnostics + result.stderr).decode(errors="replace"))
        return result.stdout

    def export(self, stack: str | None) -> Any:
        """The state with its secrets decrypted, which is only ever held in memory."""
        printed = self.run("stack export", "--show-secrets", *([f"--stack={stack}"] if stack else []))
        try:
            return json.loads(printed)
        except RecursionError, ValueError:
            raise Failed("stack export", "it printed something other than a state") from None


def refreshed(pulumi: Pulumi, export: Data, project: str, stack: str) -> Any:
    """The export as it is after a refresh. On disk, the copy's secrets are under a key that dies with this process."""
    with tempfile.TemporaryDirectory(prefix="clusterguard-") as name:
        folder = Path(name)
        (folder / "Pulumi.yaml").write_text(json.dumps({"name": project, "runtime": "python"}), encoding="utf-8")
        variables = {key: value for key, value in pulumi.variables.items() if key != "PULUMI_CONFIG_PASSPHRASE_FILE"}
        variables |= {"PULUMI_BACKEND_URL": f"file://{folder}", "PULUMI_CONFIG_PASSPHRASE": secrets.token_hex()}
        copy = Pulumi(pulumi.executable, folder, variables)

        copy.run("stack init", stack, "--no-select", "--secrets-provider=passphrase")
        config = os.path.join(folder, f"Pulumi.{stack}.yaml")
        key = {"type": "passphrase", "state": {"salt": document_of(Files(), config)["encryptionsalt"]}}
        state = export | {"deployment": export["deployment"] | {"secrets_providers": key}}
        copy.run("stack import", f"--stack={stack}", given=json.dumps(state).encode())
        # This runs in the project's folder, whose Pulumi.yaml may say where the providers are.
        flags = ("--yes", "--skip-preview", f"--stack={stack}", f"--config-file={config}", f"--exclude={_OTHER_STACKS}")
        copy._replace(folder=pulumi.folder).run("refresh", *flags)
        return copy.export(stack)
