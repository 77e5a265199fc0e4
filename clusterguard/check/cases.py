"""Judges pairs of snapshots, each with the overrides that are meant for it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import NamedTuple

from clusterguard.core.admit import Run, Scope, admit
from clusterguard.core.approvals import Approval, Claim
from clusterguard.core.audit import Audit
from clusterguard.core.findings import Place
from clusterguard.core.graph import Deployed, pair
from clusterguard.core.guard_rules import UNSUPPORTED_VERSION
from clusterguard.core.history import History
from clusterguard.core.observed import presumed_to_exist
from clusterguard.core.overrides import Override, Overrides
from clusterguard.core.paths import FieldPath
from clusterguard.core.resources import Provenance, Resource
from clusterguard.core.snapshot import Snapshot
from clusterguard.core.verdict import Verdict
from clusterguard.platforms.effects import describe
from clusterguard.platforms.registry import RULEBOOK, connect, is_entry_path, is_in_config
from clusterguard.readers.dialect import in_their_own_words
from clusterguard.readers.expansions import Expand, Expansions, expanded
from clusterguard.readers.files import Files
from clusterguard.readers.manifests import as_applied, paired_by_unique_name
from clusterguard.readers.overrides import read_overrides
from clusterguard.readers.project import document_of
from clusterguard.readers.reader import Plan, State
from clusterguard.readers.scalars import pulumi_scalar
from clusterguard.readers.stack import Stack
from clusterguard.readers.yaml import YamlFile


class StackChange(NamedTuple):
    old: Stack | State | None
    new: Stack


@dataclass(frozen=True, kw_only=True)
class Cases:
    """All that one run compares."""

    stacks: Sequence[StackChange] = ()
    deleted_stacks: Sequence[Stack] = ()
    plans: Sequence[Plan] = ()
    old_manifests: Snapshot = field(default_factory=Snapshot)
    new_manifests: Snapshot = field(default_factory=Snapshot)
    manifest_files: Sequence[str] = ()
    """The files whose manifests are judged in their own right, rather than only serving others."""


class _OverridesFile(NamedTuple):
    file: YamlFile

    def locate(self, path: FieldPath) -> Place:
        place, _ = self.file.locate((0, *path))
        return place


def read_overrides_file(name: str | None) -> Snapshot:
    if not name:
        return Snapshot()
    files = Files()
    return read_overrides(document_of(files, name), _OverridesFile(files.yaml(name, pulumi_scalar)))


def judge(cases: Cases, given: Snapshot, today: date) -> Verdict:
    """`given` holds the overrides of `--exceptions`. A stack has its own."""
    verdicts = [Verdict(given.findings), *(_judge_stack(change, cases, today) for change in cases.stacks)]
    shared = _SharedOverrides(given.overrides, today)
    verdicts += [shared.judge_deleted(stack, is_alone=len(cases.deleted_stacks) == 1) for stack in cases.deleted_stacks]
    verdicts += map(shared.judge_plan, cases.plans)
    manifests = (*cases.old_manifests.resources, *cases.new_manifests.resources)
    has_guarded = any(map(is_judged, manifests))
    if has_guarded or not cases.plans:
        verdict = shared.judge(*_comparable(cases.old_manifests, cases.new_manifests))
        is_used = has_guarded or any(each.checked for each in verdicts)
        verdicts.append(replace(verdict, checked=cases.manifest_files if is_used else ()))
    return _added_up([*verdicts, shared.audit_other_stacks()])


def is_judged(resource: Resource) -> bool:
    """Most context has no rules of its own, so that there is nothing to check in it alone."""
    return not resource.kind.is_context or bool(RULEBOOK.checks_of(resource.kind, immutability=False))


def judge_manifests(old: Snapshot, new: Snapshot, overrides: Overrides, today: date) -> Verdict:
    return _SharedOverrides(overrides, today).judge(*_comparable(old, new))


def _judge_stack(change: StackChange, cases: Cases, today: date) -> Verdict:
    expand = Expansions(change.new).expand
    old, history = _as_deployed(change.old, expand)
    new = change.new.snapshot(Deployed(old.resources), expand)
    paired = pair(old.resources, new.resources)
    # A stack file speaks only for its entries. What else a state holds is the program's to keep or to remove.
    claimed = set(paired.values())
    deployed = [each for each in old.resources if each in claimed or is_in_config(each)]
    # Offline, what is being adopted is taken to be as its config says.
    adopted = [each for each in new.resources if each.provenance is Provenance.ADOPTED and each.key not in paired]
    deployed += map(presumed_to_exist, adopted)
    checked = [change.new.path] if change.new.path and (deployed or new.resources) else []
    old = replace(old, resources=deployed + _context_in(cases.old_manifests))
    new = replace(new, resources=[*new.resources, *_context_in(cases.new_manifests)])
    run = Run(RULEBOOK, today, describe=describe, history=history)
    # The manifests that the stack reads are validated once, on their own.
    scope = Scope(validates=lambda each: not each.kind.is_context, audits=lambda override: not override.resource)
    verdict = admit(old, new, run, scope)
    return _of_stack(verdict, change.new.name, checked)


def _of_stack(verdict: Verdict, stack: str, checked: Sequence[str]) -> Verdict:
    return replace(
        verdict,
        findings=[replace(finding, stack=stack) for finding in verdict.findings],
        lifted=[replace(finding, stack=stack) for finding in verdict.lifted],
        changes=[replace(change, stack=stack) for change in verdict.changes],
        checked=checked,
    )


class _SharedOverrides:
    """The overrides of one file, which several cases draw on. Each approval is still used once."""

    def __init__(self, overrides: Overrides, today: date) -> None:
        self._overrides, self._today = overrides, today
        self._used: dict[Approval, Claim] = {}
        self._offered: set[Approval] = set()

    def judge(self, old: Snapshot, new: Snapshot, stack: str = "") -> Verdict:
        return self._judge(old, new, self._overrides.for_stack(stack))

    def judge_plan(self, plan: Plan) -> Verdict:
        checked = [plan.file] if plan.old.resources or plan.new.resources else []
        return _of_stack(self.judge(plan.old, plan.new, plan.stack), plan.stack, checked)

    def judge_deleted(self, stack: Stack, *, is_alone: bool) -> Verdict:
        """Where several stacks are deleted, an approval must say which one it is for."""
        for_entries = [each for each in self._overrides.for_stack(stack.name).approvals if is_entry_path(each.path)]
        approvals = tuple(each for each in for_entries if each.stack or is_alone)
        old, _ = _as_deployed(stack)
        verdict = self._judge(old, Snapshot(), Overrides(approvals))
        findings = []
        for finding in verdict.findings:
            if finding.approval:
                finding = replace(finding, approval={"stack": stack.name} | finding.approval)
            findings.append(finding)
        checked = [stack.path] if stack.path and old.resources else []
        return _of_stack(replace(verdict, findings=findings), stack.name, checked)

    def audit_other_stacks(self) -> Verdict:
        """The approvals that name a stack which this run did not meet."""
        unmet: list[Override] = [each for each in self._overrides.approvals if each not in self._offered]
        return Verdict(list(Audit([], self._today).findings(unmet)))

    def _judge(self, old: Snapshot, new: Snapshot, overrides: Overrides) -> Verdict:
        unused = tuple(each for each in overrides.approvals if each not in self._used)
        verdict = admit(
            old,
            replace(new, overrides=replace(overrides, approvals=unused)),
            Run(RULEBOOK, self._today, describe=describe, history=History()),
        )
        self._used |= verdict.claims
        self._offered.update(unused)
        return in_their_own_words(verdict, [*old.resources, *new.resources])


def _comparable(old: Snapshot, new: Snapshot) -> tuple[Snapshot, Snapshot]:
    """An object in an unsupported version is refused as such: its fields are neither judged nor missed."""
    old, new = as_applied(old, new)
    before = connect(old.resources)
    after = paired_by_unique_name(before, connect(new.resources))
    unread = {finding.resource for finding in new.findings if finding.rule == UNSUPPORTED_VERSION.id}
    passed_over = set(pair(before, [each for each in after if each.origin.name in unread]).values())
    return (
        Snapshot([each for each in before if each not in passed_over], secrets=old.secrets),
        Snapshot([each for each in after if each.origin.name not in unread], new.findings),
    )


def _as_deployed(old: Stack | State | None, expand: Expand = expanded) -> tuple[Snapshot, History]:
    if isinstance(old, Stack):
        read = old.snapshot(Deployed(), expand)
        return Snapshot(read.resources), History(read.findings, read.overrides)
    return old.snapshot if old else Snapshot(), History()


def _context_in(manifests: Snapshot) -> list[Resource]:
    return [resource for resource in manifests.resources if resource.kind.is_context]


def _added_up(verdicts: Iterable[Verdict]) -> Verdict:
    verdicts = list(verdicts)
    return Verdict(
        findings=[finding for verdict in verdicts for finding in verdict.findings],
        lifted=[finding for verdict in verdicts for finding in verdict.lifted],
        changes=[change for verdict in verdicts for change in verdict.changes],
        checked=list(dict.fromkeys(name for verdict in verdicts for name in verdict.checked or ())),
    )
