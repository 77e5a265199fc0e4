"""`clusterguard sandbox`."""

import os
import re
import shutil
import subprocess
import sys
from argparse import Namespace
from itertools import pairwise
from pathlib import Path

from clusterguard.readers.errors import InputError
from clusterguard.readers.files import Files
from clusterguard.readers.project import find_project
from clusterguard.sandbox.workspace import Workspace

_COMMANDS = ("preview", "up", "refresh", "destroy", "import", "cancel", "stack", "state", "config", "policy", "version")
# Of these commands only these subcommands are run, as the others write to the project's files or reach a backend.
_SUBCOMMANDS = {"config": ("", "get"), "policy": ("analyze",)}
# Flags and subcommands that would make Pulumi use a folder, config file, key or backend outside the sandbox.
_ESCAPES = re.compile(
    r"--(cwd|config-file|secrets-provider|remote|env)\b.*|-[A-Za-z]*C.*|change-secrets-provider|migrate"
)
_STACK_FLAGS = ("-s", "--stack")
_STACK_IN_ONE_WORD = re.compile(r"(?:--stack=|-s=?)(?P<stack>[^-].*)")
_PATH_FLAGS = ("--policy-pack", "--policy-pack-config", "--file", "--plan", "--save-plan", "--out", "--import-file")


def run(options: Namespace) -> int:
    arguments = options.arguments
    if arguments[:1] == ["--"]:
        arguments = arguments[1:]
    arguments = _checked(arguments)
    pulumi, folder, environment = enter(arguments)
    command = [pulumi, arguments[0]]
    command += [_absolute(previous, word) for previous, word in pairwise(arguments)]
    if packs := environment.get("PULUMI_OPTION_POLICY_PACK"):
        environment["PULUMI_OPTION_POLICY_PACK"] = ",".join(map(os.path.abspath, packs.split(",")))
    os.chdir(folder)
    try:
        os.execve(pulumi, command, environment)
    except OSError as error:
        raise InputError(f"{pulumi} cannot be run: {error.strerror}.") from None


def enter(arguments: list[str]) -> tuple[str, Path, dict[str, str]]:
    """Readies the sandbox for a Pulumi command. It returns the CLI, and the folder and environment to run it in."""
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
    return pulumi, workspace.copy, environment


def _checked(arguments: list[str]) -> list[str]:
    """The arguments, with the command moved to the front. It raises InputError if they would leave the sandbox."""
    command = next((word for word in arguments if not word.startswith("-")), "")
    if command not in _COMMANDS:
        raise InputError(f"The sandbox runs pulumi {', '.join(_COMMANDS)}. Try `clusterguard sandbox -- preview`.")
    others = list(arguments)
    others.remove(command)
    arguments = [command, *others]
    subcommand = _subcommand(arguments)
    if command in _SUBCOMMANDS and subcommand not in _SUBCOMMANDS[command]:
        raise InputError(
            f"The sandbox writes to none of the project's files, so it does not run `{command} {subcommand}`."
        )
    for word in arguments:
        if _ESCAPES.fullmatch(word):
            raise InputError(f"The sandbox keeps to its own state and config, so it does not take {word}.")
    return arguments


def _subcommand(arguments: list[str]) -> str:
    """The first word after the command that is neither a flag nor the value of --stack, or "" if there is none."""
    for previous, word in pairwise(arguments):
        if not word.startswith("-") and previous not in _STACK_FLAGS:
            return word
    return ""


def _stack(arguments: list[str], workspace: Workspace) -> str:
    """The name of the stack to use, without any `organization/project/` in front."""
    files = list(workspace.stack_files)
    stack = (
        _stack_in(arguments) or os.environ.get("PULUMI_STACK") or _last_used_stack(workspace) or _default_stack(files)
    )
    name = stack.rpartition("/")[2]
    if not re.fullmatch(r"[\w.-]+", name):
        raise InputError(f"Name a stack with --stack. This project has {', '.join(files) or 'none yet'}.")
    return name


def _stack_in(arguments: list[str]) -> str:
    """The stack that the arguments name, as in `--stack dev`, `--stack=dev` or `stack select dev`, if any."""
    for previous, word in pairwise(arguments):
        if previous in _STACK_FLAGS and word:
            return word
    for word in arguments:
        if joined := _STACK_IN_ONE_WORD.fullmatch(word):
            return joined["stack"]
    match arguments:
        case ["stack", "select" | "init", name, *_] if not name.startswith("-"):
            return name
    return ""


def _last_used_stack(workspace: Workspace) -> str:
    record = workspace.folder / "stack"
    return record.read_text() if record.exists() else ""


def _default_stack(stacks: list[str]) -> str:
    """The project's only stack, or else dev. It is "" if there are several and none is dev."""
    if len(stacks) == 1:
        return stacks[0]
    if "dev" in stacks or not stacks:
        return "dev"
    return ""


def _absolute(previous: str, word: str) -> str:
    """The word, made absolute if it is a path.

    Pulumi runs in the sandbox's copy of the project, but the user wrote the path relative to the current folder.
    """
    name, equals, value = word.partition("=")
    if equals and name in _PATH_FLAGS:
        return f"{name}={os.path.abspath(value)}"
    if previous in _PATH_FLAGS and word:
        return os.path.abspath(word)
    return word
