"""`clusterguard sandbox`."""

import os
import re
import shutil
import subprocess
import sys
from argparse import Namespace
from itertools import pairwise

from clusterguard.readers.errors import InputError
from clusterguard.readers.files import Files
from clusterguard.readers.stack import find_project
from clusterguard.sandbox.workspace import Workspace

_COMMANDS = ("preview", "up", "refresh", "destroy", "import", "cancel", "stack", "state", "config", "policy", "version")
_SUBCOMMANDS = {"config": ("", "get"), "policy": ("analyze",)}
_ESCAPES = re.compile(
    r"--(cwd|config-file|secrets-provider|remote|env)\b.*|-[A-Za-z]*C.*|change-secrets-provider|migrate"
)
_PATH_FLAGS = ("--policy-pack", "--policy-pack-config", "--file", "--plan", "--save-plan", "--out", "--import-file")


def run(options: Namespace) -> int:
    arguments = _checked(options.arguments[1:] if options.arguments[:1] == ["--"] else options.arguments)
    project = find_project(Files(), os.curdir)
    if not project:
        raise InputError("There is no Pulumi.yaml here or above. `clusterguard init DIR` writes a project.")
    pulumi = shutil.which("pulumi") or shutil.which("pulumi", path=os.path.dirname(sys.executable))
    if not pulumi:
        raise InputError(
            "The sandbox runs the real Pulumi CLI, which is not on PATH. Install it: https://www.pulumi.com/docs/install/"
        )

    workspace = Workspace(project)
    stack = _stack(arguments, workspace)
    try:
        environment = workspace.prepare(stack)
        (workspace.folder / "stack").write_text(stack)
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}.") from None
    if not workspace.has_stack(stack) and arguments[:2] != ["stack", "init"] and arguments[0] != "version":
        made = subprocess.run(
            [pulumi, "stack", "init", stack], cwd=workspace.copy, env=environment, capture_output=True, text=True
        )
        if made.returncode:
            raise InputError(f"The sandbox cannot create the stack {stack}: {made.stderr.strip()}")
    command = [pulumi, *arguments[:1], *(_absolute(flag, word) for flag, word in pairwise(arguments))]
    if packs := environment.get("PULUMI_OPTION_POLICY_PACK"):
        environment["PULUMI_OPTION_POLICY_PACK"] = ",".join(map(os.path.abspath, packs.split(",")))
    os.chdir(workspace.copy)
    os.execve(pulumi, command, environment)


def _checked(arguments: list[str]) -> list[str]:
    """Only what keeps to the sandbox's own state is passed on."""
    command = next((word for word in arguments if word in _COMMANDS or not word.startswith("-")), "")
    if command not in _COMMANDS:
        raise InputError(f"The sandbox runs pulumi {', '.join(_COMMANDS)}. Try `clusterguard sandbox -- preview`.")
    arguments = [command, *arguments[: arguments.index(command)], *arguments[arguments.index(command) + 1 :]]
    subcommand = next(
        (word for flag, word in pairwise(arguments) if not word.startswith("-") and flag not in ("-s", "--stack")), ""
    )
    if subcommand not in _SUBCOMMANDS.get(command, (subcommand,)):
        raise InputError(
            f"The sandbox writes to none of the project's files, so it does not run `{command} {subcommand}`."
        )
    if escape := next(filter(_ESCAPES.fullmatch, arguments), None):
        raise InputError(f"The sandbox keeps to its own state and config, so it does not take {escape}.")
    return arguments


def _stack(arguments: list[str], workspace: Workspace) -> str:
    """The stack that is named, or else the one last used here, or else dev or the only one."""
    named = [word for flag, word in pairwise(arguments) if flag in ("-s", "--stack")]
    named += [match[2] for word in arguments if (match := re.fullmatch(r"(--stack=|-s=?)([^-].*)", word))]
    if arguments[0] == "stack" and arguments[1:2] in (["select"], ["init"]):
        named += [word for word in arguments[2:3] if not word.startswith("-")]
    last, files = workspace.folder / "stack", list(workspace.stack_files)
    named += [os.environ.get("PULUMI_STACK", ""), last.read_text() if last.exists() else ""]
    stack = next(filter(None, named), "") or (files[0] if len(files) == 1 else "dev" * ("dev" in files or not files))
    if not re.fullmatch(r"[\w.-]+", stack.rpartition("/")[2]):
        raise InputError(f"Name a stack with --stack. This project has {', '.join(files) or 'none yet'}.")
    return stack.rpartition("/")[2]


def _absolute(flag: str, word: str) -> str:
    """Pulumi runs in the sandbox's copy of the project, and a path is meant from here."""
    name, equals, value = word.partition("=")
    if equals and name in _PATH_FLAGS:
        return f"{name}={os.path.abspath(value)}"
    return os.path.abspath(word) if flag in _PATH_FLAGS and word else word
