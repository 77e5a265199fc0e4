"""`admit(old, new)`: the one judgement behind the program, the packs and the command line."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from clusterguard.core.approvals import STANDING, Approvals, request_for
from clusterguard.core.context import Context
from clusterguard.core.destruction import Destruction, announced, describe, under_protection
from clusterguard.core.fields import Field, Problem, Unreadable
from clusterguard.core.findings import ERROR, WARNING, Finding
from clusterguard.core.pairing import Comparison
from clusterguard.core.redaction import redactor
from clusterguard.core.resources import Key, Kind, Resource
from clusterguard.core.rules import CHECKS, HARDENING, IMMUTABILITY, SHAPE, Check, Rule, not_checked
from clusterguard.core.values import INVALID
from clusterguard.core.version import Version
from clusterguard.core.waivers import Waivers


@dataclass(slots=True)
class Verdict:
    findings: list[Finding] = field(default_factory=list)
    lifted: list[Finding] = field(default_factory=list)
    replaced: set[Key] = field(default_factory=set)
    """The keys of the resources that the change replaces."""
    replaceable: set[Key] = field(default_factory=set)
    """Those, and the ones that an approval lets the provider replace."""
    removed: set[Key] = field(default_factory=set)
    reach: Callable[[Key], list[Resource]] = lambda key: []
    """A deployed resource, and all that would be replaced along with it."""

    @property
    def allowed(self) -> bool:
        return all(finding.severity is not ERROR for finding in self.findings)


def admit(
    old: Version, new: Version, *, today: date, deploying: bool = False, only: Collection[Key] | None = None
) -> Verdict:
    """Judges a change. With `only`, it judges those resources alone, and the rest are their context."""
    run = _Admission(old, new, today, deploying)
    roots = [root for key, root in run.context.roots.items() if only is None or key in only]
    findings = [
        *old.findings,
        *new.findings,
        *run.comparison.mistakes,
        *run.compare(roots),
        *run.provider_replacements(),
    ]
    if only is None:
        findings += run.removals()
    findings += run.validate(roots)
    if only is None:
        findings += [*run.approvals.audit(roots), *run.waivers.audit()]

    removed = {resource.key for resource in run.comparison.removed}
    verdict = Verdict(replaced=run.context.replaced, replaceable=run.replaceable, removed=removed)
    verdict.reach = lambda key: list(run.destruction.reach(key).values())
    redact = redactor(run.secrets)
    for finding in _distinct(findings):
        (verdict.lifted if finding.lifted_by else verdict.findings).append(redact(finding))
    return verdict


class _Admission:
    def __init__(self, old: Version, new: Version, today: date, deploying: bool) -> None:
        self.new = new
        self.comparison = Comparison(old.resources, new.resources, today, deploying)
        self.context = self.comparison.context
        self.destruction = Destruction(self.comparison)
        self.approvals = Approvals(new.approvals)
        self.waivers = Waivers(new.waivers, today)
        self.replaceable: set[Key] = set()
        self.secrets = old.secrets | new.secrets
        self._has_mistakes = any(finding.rule == SHAPE.id for finding in (*new.findings, *self.comparison.mistakes))

    def compare(self, roots: list[Field]) -> Iterator[Finding]:
        """Applies the immutability rules and their approvals, and records what is replaced."""
        changed = [root for root in roots if root.was is not None and root.raw != root.was]
        found = list(self._problems(changed, immutability=True))
        replacing = {problem.field.resource.key for _, problem in found if problem.replaces}
        by_hand = {each.field.resource.key for _, each in found if each.replaces and not _is_derived(each)}
        for rule, problem in found:
            resource = problem.field.resource
            lost = self._reach(resource.key, self.context.replaced) if problem.replaces else []
            if _is_derived(problem) and (resource.owner in replacing or resource.key in by_hand):
                continue  # The finding for the field that it follows stands for it.
            if problem.unknown or rule is SHAPE:
                yield from self._unreadable(problem)
            else:
                yield from under_protection(self._frozen(rule, problem, lost), lost)

    def provider_replacements(self) -> Iterator[Finding]:
        """Applies the `replace` approvals, and refuses what a provider announced without one."""
        self.replaceable |= self.context.replaced
        for key, approval in self.approvals.replacements(self.comparison.deployed):
            lost = self._reach(key, self.replaceable)
            message = f"This lets the provider replace {describe(lost)} of {lost[0].origin.name}."
            standing = STANDING.finding(approval.origin, approval.origin.entry, message, destroys=describe(lost))
            yield standing
            yield from (
                each for each in under_protection(replace(standing, lifted_by="Approved"), lost) if not each.lifted_by
            )
        for key, old in self.comparison.deployed.items():
            if key in self.new.announced and key not in self.replaceable and not old.kind.is_disposable:
                lost = self._reach(key, self.replaceable)
                yield from under_protection(announced(self.context.roots[key].resource, old, lost), lost)

    def removals(self) -> Iterator[Finding]:
        for finding, lost in self.destruction.removals(self.new):
            yield from under_protection(self.approvals.lift(finding, finding.approval or {}), lost)

    def validate(self, roots: list[Field]) -> Iterator[Finding]:
        """Applies the validation and hardening rules, their ratchet and their waivers."""
        for rule, problem in self._problems(roots, immutability=False):
            if problem.unknown or rule is SHAPE:
                yield from self._unreadable(problem)
                continue
            severity, message = problem.severity or rule.severity, problem.message
            if isinstance(problem.field.raw, str) and problem.field.raw in self.secrets:
                message = rule.reason  # The rule's own words may quote a part of the secret.
            if rule.category is HARDENING and self.new.strict:
                severity = ERROR
            elif severity is ERROR and rule.ratchets and self._is_deployed(rule, problem):
                severity, message = WARNING, f"{message} It is already deployed so, and only warns until it changes."
            yield self.waivers.lift(_finding(rule, problem, message, severity=severity))

    def _problems(self, roots: list[Field], *, immutability: bool) -> Iterator[tuple[Rule, Problem]]:
        chosen: dict[Kind, list[tuple[Rule, Check]]] = {}
        for root in roots:
            kind = root.resource.kind
            if kind not in chosen:
                checks = [each for each in CHECKS[kind] if (each[0].category is IMMUTABILITY) == immutability]
                chosen[kind] = [each for each in checks if self.new.strict or not each[0].strict_only]
            yield from _apply(chosen[kind], root, self.context)

    def _reach(self, key: Key, record: set[Key]) -> list[Resource]:
        reached = self.destruction.reach(key)
        record.update(reached)
        return list(reached.values())

    def _frozen(self, rule: Rule, problem: Problem, lost: list[Resource]) -> Finding:
        wanted, destroys = request_for(problem.field), describe(lost) if lost else ""
        message = f"{problem.message} That replaces {destroys}." if lost else problem.message
        severity = problem.severity or rule.severity
        # An approval still lifts our own refusal: the server in use may be more lenient than the one we know.
        offered = severity is ERROR and (not rule.enforced_by or problem.field.resource.presumed)
        if rule.enforced_by and severity is ERROR:
            message += f" {rule.enforced_by} refuses this too."
        finding = _finding(rule, problem, message, severity=severity, destroys=destroys)
        return self.approvals.lift(replace(finding, approval=wanted) if offered else finding, wanted)

    def _is_deployed(self, rule: Rule, problem: Problem) -> bool:
        """Whether the deployed resource has this very fault, and keeps it without being made anew."""
        resource = problem.field.resource
        old = self.comparison.deployed.get(resource.key)
        if not old or (resource.key in self.context.replaced and rule.category is not HARDENING):
            return False
        before = self.comparison.before
        checks = [each for each in CHECKS[resource.kind] if each[0] is rule]
        return any(_is_same_fault(had, problem) for _, had in _apply(checks, before.roots[old.key], before))

    def _unreadable(self, problem: Problem) -> Iterator[Finding]:
        if not problem.unknown:
            yield _finding(SHAPE, problem, problem.message)
        elif not (problem.unknown is INVALID and self._has_mistakes):
            origin = problem.field.resource.origin
            finding = not_checked(origin, origin.written(problem.field.path), problem.unknown)
            yield finding if problem.unknown.refuses else self.waivers.lift(finding)


def _apply(checks: list[tuple[Rule, Check]], root: Field, context: Context) -> Iterator[tuple[Rule, Problem]]:
    for rule, check in checks:
        try:
            for problem in check(root, context):
                yield rule, problem
        except Unreadable as unreadable:
            yield SHAPE, unreadable.problem


def _finding(rule: Rule, problem: Problem, message: str, **details: Any) -> Finding:
    origin = problem.field.resource.origin
    written = origin.written(problem.field.path)
    if written and isinstance(written[-1], int) and written[-1] < 0:
        written = written[:-1]  # A removed item has no position, so its list is reported.
    return rule.finding(origin, written, message, remedy=problem.remedy or rule.remedy, **details)


def _is_derived(problem: Problem) -> bool:
    return problem.field.path in problem.field.resource.origin.derived


def _is_same_fault(had: Problem, has: Problem) -> bool:
    """A fault stays the same while the things around it are edited or reordered."""
    places = [[step for step in problem.field.path if isinstance(step, str)] for problem in (had, has)]
    if had.extent is not None and has.extent is not None:
        return places[0] == places[1] and has.extent <= had.extent
    same_value = isinstance(has.field.raw, dict | list) or had.field.raw == has.field.raw
    return places[0] == places[1] and had.message == has.message and same_value


def _distinct(findings: list[Finding]) -> list[Finding]:
    """Several rules can stumble on one unreadable value."""
    distinct: dict[tuple[str, ...], Finding] = {}
    for finding in findings:
        wording = "" if finding.rule == SHAPE.id else finding.message
        distinct.setdefault((finding.rule, finding.severity, finding.resource, finding.path, wording), finding)
    return list(distinct.values())
