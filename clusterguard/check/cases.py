"""Judges pairs of versions, each with the exceptions that are meant for it."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date

from clusterguard.core.admit import Verdict, admit
from clusterguard.core.exceptions import exceptions_from
from clusterguard.core.findings import WARNING, Place
from clusterguard.core.pairing import pair
from clusterguard.core.paths import Path
from clusterguard.core.resources import Resource
from clusterguard.core.rules import IMMUTABILITY, declare
from clusterguard.core.version import Version
from clusterguard.platforms import PLATFORMS
from clusterguard.readers.files import Files
from clusterguard.readers.manifests import UNSUPPORTED, connect, pair_by_unique_name
from clusterguard.readers.scalars import pulumi_scalar
from clusterguard.readers.stack import STACK_FILE, Stack, settings_of
from clusterguard.readers.yaml import YamlFile

_CONFIG_KEYS = tuple(f"{platform.key}." for platform in PLATFORMS)

STACK_RENAMED = declare(
    "stack-renamed",
    IMMUTABILITY,
    "A renamed stack file is compared with its old self, but to Pulumi it is another stack.",
    "Run `pulumi stack rename` too. If this is a new stack, delete the old file in a change of its own.",
    severity=WARNING,
)


@dataclass
class Cases:
    """All that one run compares."""

    stacks: list[tuple[Stack | Version | None, Stack]] = field(default_factory=list)
    """Each stack, after its old file or its state."""
    deleted_stacks: list[Stack] = field(default_factory=list)
    plans: list[tuple[Version, Version]] = field(default_factory=list)
    manifests: tuple[Version, Version] = field(default_factory=lambda: (Version(), Version()))


@dataclass
class _ExceptionsFile:
    file: YamlFile

    def locate(self, path: Path) -> Place:
        return self.file.locate((0, *path))[0]


def read_exceptions(name: str | None) -> Version:
    files = Files()
    return (
        exceptions_from(settings_of(files, name), _ExceptionsFile(files.yaml(name, pulumi_scalar)))
        if name
        else Version()
    )


def name_of(stack: Stack) -> str:
    file_name = os.path.basename(stack.path or "")
    return match[1] if (match := STACK_FILE.fullmatch(file_name)) else file_name


def judge(cases: Cases, exceptions: Version, today: date) -> Verdict:
    total = Verdict(findings=list(exceptions.findings))
    for verdict in _verdicts(cases, replace(exceptions, findings=[], source=None), today):
        total.findings += verdict.findings
        total.lifted += verdict.lifted
    return total


def judge_manifests(old: Version, new: Version, exceptions: Version, today: date) -> Verdict:
    connect(old.resources)
    connect(new.resources)
    pair_by_unique_name(old.resources, new.resources)
    # An object in an unsupported version is refused as such: its fields are neither judged nor missed.
    unread = {finding.resource for finding in new.findings if finding.rule == UNSUPPORTED.id}
    paired = pair(old.resources, [resource for resource in new.resources if resource.origin.name in unread]).values()
    before = [resource for resource in old.resources if resource not in paired]
    after = [resource for resource in new.resources if resource.origin.name not in unread]
    return admit(
        Version(before, secrets=old.secrets), replace(exceptions, resources=after, findings=new.findings), today=today
    )


def _verdicts(cases: Cases, exceptions: Version, today: date) -> Iterator[Verdict]:
    context = [[resource for resource in side.resources if resource.kind.is_context] for side in cases.manifests]
    for deployed, stack in cases.stacks:
        old = _as_deployed(deployed)
        new = stack.version(old.resources)
        old.resources += _presumed_adopted(old.resources, new.resources) + context[0]
        new.resources += context[1]
        yield admit(old, new, today=today)

    for stack in cases.deleted_stacks:
        names = (name_of(stack), None) if len(cases.deleted_stacks) == 1 else (name_of(stack),)
        meant = [
            each
            for each in exceptions.approvals
            if each.path.startswith(_CONFIG_KEYS) and each.terms.get("stack") in names
        ]
        exceptions = replace(exceptions, approvals=[each for each in exceptions.approvals if each not in meant])
        verdict = admit(_as_deployed(stack), Version(approvals=meant), today=today)
        verdict.findings = [
            replace(each, approval=each.approval and {"stack": names[0]} | each.approval) for each in verdict.findings
        ]
        yield verdict

    for old, new in cases.plans:
        yield admit(
            old,
            replace(exceptions, resources=new.resources, findings=new.findings, announced=new.announced),
            today=today,
        )
    has_manifests = any(not resource.kind.is_context for side in cases.manifests for resource in side.resources)
    if has_manifests or not cases.plans:
        yield judge_manifests(*cases.manifests, exceptions, today)


def _as_deployed(old: Stack | Version | None) -> Version:
    if isinstance(old, Stack):
        return Version(old.version().resources)
    return (
        replace(old, resources=[resource for resource in old.resources if resource.origin.entry]) if old else Version()
    )


def _presumed_adopted(old: list[Resource], new: list[Resource]) -> list[Resource]:
    """Offline, what is being adopted is taken to be as its config says."""
    deployed = pair(old, new)
    adopted = (resource for resource in new if resource.foreign and resource.key not in deployed)
    return [replace(resource, presumed=True) for resource in adopted]
