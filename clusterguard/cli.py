"""The command line. Each command is a module of `clusterguard.commands`, imported only when it runs."""

import argparse
import gc
import importlib
import io
import os
import sys

from clusterguard import VERSION
from clusterguard.readers.errors import InputError
from clusterguard.reports import FORMATS
lazy from clusterguard.reports.wording import printable


def _add_what_to_check(check: argparse.ArgumentParser) -> None:
    check.add_argument(
        "files", nargs="*", metavar="FILE", help="a file, a folder, or - for standard input (default: .)"
    )
    deployed = check.add_mutually_exclusive_group()
    deployed.add_argument(
        "--old", action="append", default=[], metavar="FILE", help="the deployed version, or a stack export"
    )
    deployed.add_argument("--base", metavar="GIT_REF", help="take the deployed version from git, and find what changed")
    check.add_argument(
        "--exceptions", metavar="FILE", help="approvals and waivers for manifests, plans and deleted stacks"
    )


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="clusterguard", description="Refuses invalid and destructive changes to clusters."
    )
    top.add_argument("--version", action="version", version=f"clusterguard {VERSION}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, text: str, epilog: str | None = None) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=text, description=text, epilog=epilog)

    check = command("check", "judge stack files, manifests or a plan", "exit 0: admitted; 1: refused; 2: could not run")
    _add_what_to_check(check)
    check.add_argument("--all", action="store_true", help="also show the warnings that the change did not touch")
    check.add_argument("--format", choices=FORMATS, default="text")

    github = command("github", "check in a GitHub Actions job, with annotations, a summary and a comment")
    _add_what_to_check(github)
    github.add_argument("--name", default="", help="what tells this comment from the job's others (default: the files)")

    drift = command("drift", "compare the cloud with a stack's state", "exit 0: no drift; 1: drift; 2: could not run")
    drift.add_argument("-s", "--stack", metavar="NAME", help="the stack (default: the selected one)")
    drift.add_argument("--all", action="store_true", help="also show the warnings that drift did not cause")
    drift.add_argument("--format", choices=FORMATS, default="text")
    drift.add_argument("--sandbox", action="store_true", help="use the sandbox's stack and simulated cloud")

    command("rules", "list the rules").add_argument("prefix", nargs="?", default="", help="such as gke or kops-etcd")
    command("explain", "say why a rule exists, and what to do about it").add_argument("rule")
    command("init", "write a small Pulumi project").add_argument("folder", metavar="DIR")
    command("adopt", "write the config that adopts a plain program's GKE clusters").add_argument(
        "state", metavar="STATE.json"
    )
    command("packs", "print the folder of the policy packs")
    command("schema", "print the JSON Schema of a stack file")
    sandbox = command(
        "sandbox", "run pulumi against a simulated cloud", "example: clusterguard sandbox -- up --stack dev"
    )
    sandbox.add_argument("arguments", nargs=argparse.REMAINDER, metavar="-- PULUMI_ARGUMENTS")
    return top


def _unaliased(arguments: list[str]) -> list[str]:
    """`sandbox -- drift` is how everything else is rehearsed, so it works too."""
    match arguments:
        case ["sandbox", "--", "drift", *flags] | ["sandbox", "drift", *flags]:
            return ["drift", "--sandbox", *flags]
    return arguments


def main(arguments: list[str] | None = None) -> int:
    gc.disable()  # A run is short, and builds almost no cycles.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    options, more = parser().parse_known_args(_unaliased(sys.argv[1:] if arguments is None else arguments))
    if more and ("files" not in options or any(word.startswith("-") and word != "-" for word in more)):
        parser().error(f"unrecognized arguments: {' '.join(more)}")
    if more:
        options.files += more  # argparse takes no file after an option once it has taken one before.
    try:
        return int(importlib.import_module(f"clusterguard.commands.{options.command}").run(options))
    except InputError as error:
        print(f"clusterguard: {printable(str(error))}", file=sys.stderr)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    except Exception:  # A fault of ours must not pass for a refusal, whose status Python would give it.
        sys.excepthook(*sys.exc_info())
    return 2
