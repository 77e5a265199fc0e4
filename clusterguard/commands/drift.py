"""`clusterguard drift`."""

import os
import shutil
from argparse import Namespace
from datetime import UTC, datetime
from pathlib import Path

from clusterguard.commands import check, sandbox
from clusterguard.core.graph import Deployed
from clusterguard.core.redaction import Redactor
from clusterguard.core.snapshot import Snapshot
from clusterguard.core.verdict import Verdict
from clusterguard.drift.differences import compare
from clusterguard.drift.judge import judge
from clusterguard.drift.refresh import Failed, Pulumi, refreshed
from clusterguard.readers.errors import InputError
from clusterguard.readers.files import Files
from clusterguard.readers.project import document_of, find_project
from clusterguard.readers.properties import Unwrapper
from clusterguard.readers.pulumi_state import deployment_in, read_state
from clusterguard.readers.stack import Stack

_STATE = "the stack's state"
_WITH_ESC = "If the stack's ESC environment gives the credentials, run `pulumi env run NAME -- clusterguard drift`."


def run(options: Namespace) -> int:
    project = find_project(Files(), os.curdir)
    if not project:
        raise InputError("There is no Pulumi.yaml here or above. Run this in the project's folder.")
    root = os.path.dirname(project) or os.curdir
    stack: str | None = options.stack or os.environ.get("PULUMI_OPTION_STACK")
    if options.sandbox:
        pulumi = Pulumi(*sandbox.enter(["refresh", "--stack", stack or ""]))
        stack = pulumi.variables["PULUMI_STACK"]
    else:
        pulumi = Pulumi(_executable(), Path(root), os.environ)
    return check.report(_verdict(pulumi, stack, root), options)


def _executable() -> str:
    if found := shutil.which("pulumi"):
        return os.path.abspath(found)
    raise InputError("This needs the Pulumi CLI, which is not on PATH: https://www.pulumi.com/docs/install/")


def _verdict(pulumi: Pulumi, name: str | None, root: str) -> Verdict:
    today = datetime.now(UTC).date()
    try:
        export = pulumi.export(name)
    except Failed as error:
        raise InputError(f"{error}: {_on_one_line(error.cause)}") from None
    deployment = deployment_in(export, _STATE)
    state = read_state(deployment, _STATE)
    if not any(record.id for record in deployment.resources):
        return judge(state, [], Snapshot(), today)

    stack = Stack.named(state.stack, root)
    config = stack.snapshot(Deployed(state.snapshot.resources))
    try:
        live = deployment_in(refreshed(pulumi, export, state.project, state.stack), _STATE)
    except Failed as error:
        inputs = Unwrapper()
        inputs.plain([record.inputs for record in deployment.resources])
        cause = _on_one_line(Redactor(inputs.secrets).value(error.cause))
        hint = _WITH_ESC if document_of(stack.files, stack.path).get("environment") else ""
        raise InputError(f"The cloud could not be read, since {error}: {cause} {hint}".strip()) from None
    return judge(state, compare(deployment, live, today), config, today)


def _on_one_line(text: str) -> str:
    return " ".join(text.split())
