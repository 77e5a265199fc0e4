"""`admit(old, new, run)`: the one judgement behind the program, the packs and the command line."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import NamedTuple

from clusterguard.core.approvals import Approval, Claim, Request
from clusterguard.core.audit import Audit
from clusterguard.core.changes import Describe
from clusterguard.core.comparison import Comparison
from clusterguard.core.destruction import Destruction, announced, describe, under_protection
from clusterguard.core.fields import Field, Problem
from clusterguard.core.findings import ERROR, Finding
from clusterguard.core.graph import Deployed
from clusterguard.core.guard_rules import APPROVAL_STANDING, SHAPE
from clusterguard.core.history import Historian, History, Touched
from clusterguard.core.lifting import Lifter
from clusterguard.core.overrides import Override
from clusterguard.core.problems import Breach
from clusterguard.core.redaction import Redactor
from clusterguard.core.resources import Key, Resource
from clusterguard.core.rules import Rulebook
from clusterguard.core.snapshot import Snapshot
from clusterguard.core.summary import summarise
from clusterguard.core.validation import Validation
from clusterguard.core.verdict import Loss, Permit, Verdict


@dataclass(frozen=True)
class Run:
    """What one run of the guard knows besides the two sides of a change."""

    rulebook: Rulebook
    today: date
    claims: Mapping[Approval, Claim] = field(default_factory=dict)
    """The approvals that it has already used."""
    stack: Deployed = field(default_factory=Deployed)
    """All that is deployed, for a run that judges a stack piece by piece."""
    describe: Describe | None = None
    """Says what edits do. Without it, the verdict lists no changes."""
    history: History | None = None
    """Without it, no finding is marked as existing."""


class Scope(NamedTuple):
    """Narrows a judgement. The resources that it leaves out still serve as context."""

    validates: Callable[[Resource], bool] = lambda resource: True
    """Whether the validation and hardening rules apply to a resource. The immutability rules always do."""
    audits: Callable[[Override], bool] = lambda override: True
    """Whether an approval or a waiver is reported if it lifts nothing."""


EVERYTHING = Scope()


def admit(old: Snapshot, new: Snapshot, run: Run, scope: Scope = EVERYTHING) -> Verdict:
    admission = _Admission(old, new, run)
    comparison = admission.comparison
    roots = list(comparison.context.roots.values())
    validated = [root for root in roots if scope.validates(root.resource)]

    edits = admission.judge_edits(roots)
    replaced = admission.keys_of(edits.replaced)
    by_provider = admission.judge_provider_replacements(replaced)
    changes = summarise(comparison, admission.destruction, edits.causes, run.describe) if run.describe else []
    context = replace(comparison.context, replaced=replaced, replaceable=admission.keys_of(by_provider.replaceable))
    historian, touched = admission.historian, Touched(changes)
    findings = [
        *old.findings,
        *historian.of_reading(new.findings, touched),
        *(finding for root in validated for finding in comparison.mistakes.get(root.resource.key, ())),
        *edits.findings,
        *by_provider.findings,
        *admission.judge_removals(replaced),
        *admission.validation.validate(validated, context),
    ]
    # Only now is it known which approvals and waivers have been used.
    unused = list(filter(scope.audits, admission.lifter.unused()))
    for override, finding in zip(unused, Audit(roots, run.today).findings(unused), strict=True):
        findings.append(historian.of_unused(override, finding, touched))

    redactor = Redactor(old.secrets | new.secrets)
    findings = list(map(redactor.finding, _distinct(findings)))
    verdict = Verdict(
        findings=[finding for finding in findings if not finding.lifted_by],
        lifted=[finding for finding in findings if finding.lifted_by],
        replaced=replaced,
        claims=admission.lifter.claims,
        changes=list(map(redactor.change, changes)),
    )
    if not verdict.allowed:
        return verdict
    permits = [Permit(each, Loss.REPLACE) for each in (*edits.replaced, *by_provider.replaceable)]
    permits += [Permit(each, Loss.DELETE) for each in admission.destruction.removed()]
    return replace(verdict, permits=permits)


class _Edits(NamedTuple):
    findings: list[Finding]
    """Those of the immutability rules."""
    replaced: list[Resource]
    """The deployed resources that the edits replace."""
    causes: dict[Key, list[Field]]
    """What is replaced in its own right, with the edits that are known to do it."""


class _ProviderReplacements(NamedTuple):
    findings: list[Finding]
    replaceable: list[Resource]
    """The deployed resources that the approvals let the provider replace."""


class _Admission:
    def __init__(self, old: Snapshot, new: Snapshot, run: Run) -> None:
        self.comparison = Comparison(old, new, run.today)
        self.destruction = Destruction(self.comparison, new, run.stack)
        self.lifter = Lifter(new.overrides, run.claims, run.today)
        self.historian = Historian(run.history, self.comparison, new.overrides, run.today)
        self.validation = Validation(
            self.comparison, replace(new, secrets=old.secrets | new.secrets), run.rulebook, self.lifter, self.historian
        )
        self._new = new

    def keys_of(self, deployed: Iterable[Resource]) -> frozenset[Key]:
        """The keys of their proposed selves."""
        successors = self.comparison.successors
        return frozenset(successors[old.key] for old in deployed if old.key in successors)

    def judge_edits(self, roots: list[Field]) -> _Edits:
        changed = [root for root in roots if root.was is not None and root.raw != root.was]
        found = list(self.validation.breaches(changed, self.comparison.context, immutability=True))
        replacing = [breach.problem for breach in found if breach.problem.replaces]
        causes: dict[Key, list[Field]] = {key: [] for key in self.comparison.paired if key in self._new.announced}
        for problem in replacing:
            causes.setdefault(problem.field.resource.key, []).append(problem.field)
        replaced = {problem.field.resource.key for problem in replacing}
        replaced_by_hand = {problem.field.resource.key for problem in replacing if not _is_derived(problem)}
        findings: list[Finding] = []
        all_lost: list[Resource] = []
        for breach in found:
            resource = breach.problem.field.resource
            lost = self.destruction.reach(resource.key) if breach.problem.replaces else []
            all_lost += lost
            has_cause = resource.key in replaced_by_hand or self._follows_its_cluster(resource, replaced)
            if _is_derived(breach.problem) and has_cause:
                continue  # The finding for the field that the user edited stands for this one.
            if breach.is_unreadable:
                findings += self.validation.unreadable(breach)
            else:
                finding = self._frozen(breach, lost)
                findings += under_protection(finding, lost, is_approved=bool(finding.lifted_by))
        return _Edits(findings, all_lost, causes)

    def judge_provider_replacements(self, replaced: Collection[Key]) -> _ProviderReplacements:
        """Applies the `replace` approvals, and refuses what a provider has announced without one."""
        findings: list[Finding] = []
        replaceable: list[Resource] = []
        roots, paired = self.comparison.context.roots, self.comparison.paired
        for key, old in paired.items():
            if old.id and (approval := self.lifter.replace_approval(roots[key].resource, old)):
                lost = self.destruction.reach(key)
                replaceable += lost
                message = f"This lets the provider replace {describe(lost)} of {old.origin.name}."
                origin = approval.origin
                standing = APPROVAL_STANDING.finding(origin, origin.entry, message, destroys=describe(lost))
                findings += under_protection(standing, [*lost, *self.destruction.served_by(old)], is_approved=True)
        covered = {*replaced, *self.keys_of(replaceable)}
        for key, old in paired.items():
            if key in self._new.announced and key not in covered and not old.kind.holds_nothing:
                lost = self.destruction.reach(key)
                covered |= self.keys_of(lost)
                findings += under_protection(announced(roots[key].resource, lost), lost, is_approved=False)
        return _ProviderReplacements(findings, replaceable)

    def judge_removals(self, replaced: Collection[Key]) -> Iterator[Finding]:
        for finding, request, lost in self.destruction.removals(replaced):
            finding = self.lifter.approve(finding, request)
            yield from under_protection(finding, lost, is_approved=bool(finding.lifted_by))

    def _follows_its_cluster(self, resource: Resource, replaced: Collection[Key]) -> bool:
        """Whether its cluster is being replaced. Moving to such a cluster from another does not count."""
        owner, old_owner = resource.links.owner, self.comparison.paired[resource.key].links.owner
        return owner in replaced and old_owner is not None and self.comparison.successors.get(old_owner) == owner

    def _frozen(self, breach: Breach, lost: list[Resource]) -> Finding:
        rule, problem = breach
        message, severity = problem.message, problem.severity or rule.severity
        if lost:
            message += f" That replaces {describe(lost)}."
        if rule.enforced_by and severity is ERROR:
            message += f" {rule.enforced_by} refuses this too."
        if severity is ERROR and (supplied := self.validation.suppliers.of_field(problem.field)):
            message += f" {supplied}"
        finding = breach.finding(message, severity=severity, destroys=describe(lost) if lost else problem.deletes)
        if not problem.is_approvable:
            return finding
        # Where upstream refuses too, no approval is offered. One still works, as the server may be more lenient.
        request = Request.for_field(problem.field)
        if severity is ERROR and (not rule.enforced_by or problem.field.resource.lifecycle.presumed):
            finding = replace(finding, approval=request.terms)
        finding = self.lifter.approve(finding, request)
        if lost and not finding.lifted_by:
            return self.lifter.approve_instance(finding, problem.field.resource, lost[0])
        return finding


def _is_derived(problem: Problem) -> bool:
    return problem.field.path in problem.field.resource.origin.derived


def _distinct(findings: list[Finding]) -> list[Finding]:
    """Several rules can stumble on one unreadable value."""
    distinct: dict[tuple[str, ...], Finding] = {}
    for finding in findings:
        wording = "" if finding.rule == SHAPE.id else finding.message
        distinct.setdefault((finding.rule, finding.severity, finding.resource, finding.path, wording), finding)
    return list(distinct.values())
