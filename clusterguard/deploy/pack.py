"""What a policy pack makes of any program's resources, one at a time and then as a stack."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from clusterguard.core.admit import Scope
from clusterguard.core.findings import Finding
from clusterguard.core.guard_rules import NOT_CHECKED, unreadable_state
from clusterguard.core.operations import Operation
from clusterguard.core.overrides import Override
from clusterguard.core.resources import Provenance, Resource
from clusterguard.core.rules import HARDENING, SCHEMA, Category, Rule
from clusterguard.core.snapshot import Snapshot
from clusterguard.core.values import Data
from clusterguard.deploy.config import StackConfig
from clusterguard.deploy.judge import Judge
from clusterguard.deploy.pack_state import PackState
from clusterguard.formats.pulumi import Record
from clusterguard.platforms.registry import RULEBOOK, is_entry_path
from clusterguard.readers.keys import as_delivered
from clusterguard.readers.overrides import read_overrides
from clusterguard.readers.records import Records, entry_of, guarded_kind
from clusterguard.readers.urns import Urn


class Violation(NamedTuple):
    urn: str
    """That of the resource, or "" for the stack."""
    finding: Finding


def reports(rule: Rule, categories: Collection[Category]) -> bool:
    """Whether a pack of those categories has the rule. Every pack says what it could not read."""
    return rule.category in (*categories, SCHEMA) or rule is NOT_CHECKED


class Pack:
    """Our own components have been admitted whole, with more known than a pack can see. So a pack judges them only
    when it is stricter than their stack, and when one has vanished from a program that no longer imports them."""

    def __init__(self, categories: Collection[Category], source: PackState, variables: Mapping[str, str]) -> None:
        self.categories, self._source = categories, source
        self._delivered = json.loads(variables.get("PULUMI_CONFIG") or "{}")
        self._own = Snapshot()
        self._stack: _StackUnderPack | None = None
        self._reported: set[tuple[str, ...]] = set()

    def configure(self, given: Data) -> None:
        """The pack's own overrides add to the stack's."""
        self._own = read_overrides(as_delivered(given))

    def judge_resource(self, record: Record, provider_config: Data) -> list[Violation]:
        """In an update, this is the last word before the resource is touched."""
        return self._fresh(self._stack_of(record).judge_resource(record, provider_config))

    def judge_stack(self, records: Sequence[Record]) -> list[Violation]:
        """Removals, and rules over several resources. In an update this comes too late to prevent anything."""
        return self._fresh(self._stack_of(records[0]).judge_whole(records)) if records else []

    def _stack_of(self, record: Record) -> _StackUnderPack:
        """Only the URNs tell which stack this is. Whatever is set in the user's shell hides the engine's variables."""
        if not self._stack:
            urn = Urn.parse(record.urn)
            config = StackConfig(self._delivered, stack=urn.stack, project=urn.project, root=self._source.folder)
            self._stack = _StackUnderPack(self._source, config, self._own, urn)
        return self._stack

    def _fresh(self, violations: Iterable[Violation]) -> list[Violation]:
        fresh = []
        for violation in violations:
            finding = violation.finding
            identity = (violation.urn, finding.resource, finding.rule, finding.path, finding.message.partition(". ")[0])
            if identity not in self._reported and reports(RULEBOOK.rules[finding.rule], self.categories):
                self._reported.add(identity)
                fresh.append(violation)
        return fresh


class _StackUnderPack:
    def __init__(self, source: PackState, config: StackConfig, own: Snapshot, urn: Urn) -> None:
        self._state = source.read(urn.stack, urn.project)
        self._has_state = source.has_state
        common = config.reader.common
        overrides = own.overrides.for_stack(urn.stack) + common.overrides
        self._judge = Judge(self._state.snapshot, overrides, Operation.UPDATE, datetime.now(UTC).date())
        self._judge.secrets |= config.secrets
        self._hardens_ours = (own.overrides.strict and not common.overrides.strict) or not self._has_state
        self._untold = [*self._state.snapshot.findings, *own.findings, *common.findings]
        self._shown: set[str] = set()
        """The URNs of what the program has registered, and those that they were deployed under."""
        self._urns_by_name: dict[str, str] = {}

    def judge_resource(self, record: Record, provider_config: Data) -> list[Violation]:
        self._shown.update((record.urn, *record.aliases))
        violations, self._untold = [Violation("", finding) for finding in self._untold], []
        # The engine names an alias only where it has found a deployed resource by it.
        violations += self._lacking(record.aliases)
        kind, is_ours = guarded_kind(record.type), entry_of(record) is not None
        if not kind or (is_ours and not self._hardens_ours):
            return violations
        records = Records(deploying=True)
        resource = records.resource(kind, record, provider_config)
        self._judge.secrets |= records.secrets
        self._urns_by_name[resource.origin.name] = record.urn
        if is_ours:
            findings = self._judge.validate_alone(resource).findings
            findings = [each for each in findings if RULEBOOK.rules[each.rule].category is HARDENING]
        else:
            findings = self._judge.admit_external(resource, validate=True).findings
        return violations + self._located(findings)

    def judge_whole(self, records: Sequence[Record]) -> list[Violation]:
        """`records` cannot tell what is removed: under --refresh or --target they include it."""
        for record in records:
            if kind := guarded_kind(record.type):
                self._judge.note_dependencies(kind, record.urn, record.property_dependencies)
        missing = self._judge.missing()
        staying_entries = {old.entry.entry for old in missing if old.entry and self._is_shown(old)}
        for old in missing:
            if self._is_shown(old) or (old.entry and old.entry.entry in staying_entries):
                self._judge.keep(old)
        scope = Scope(validates=self._is_judged_here, audits=_is_about_plain_resources)
        unshown = [record.urn for record in records if guarded_kind(record.type) and record.urn not in self._shown]
        return self._lacking(unshown) + self._located(self._judge.review(scope).findings)

    def _is_shown(self, old: Resource) -> bool:
        """One of ours also stays while its component does."""
        return old.urn in self._shown or bool(old.entry and old.recorded and old.recorded.parent in self._shown)

    def _is_judged_here(self, resource: Resource) -> bool:
        return resource.provenance is Provenance.EXTERNAL and resource.origin.name in self._urns_by_name

    def _lacking(self, deployed_urns: Sequence[str]) -> list[Violation]:
        if not (self._has_state and self._state.is_readable):
            return []
        lacking = [urn for urn in deployed_urns if urn not in self._state.urns]
        return [Violation("", unreadable_state(f"the engine has {urn}, which it lacks")) for urn in lacking[:1]]

    def _located(self, findings: Iterable[Finding]) -> list[Violation]:
        return [Violation(self._urns_by_name.get(finding.resource, ""), finding) for finding in findings]


def _is_about_plain_resources(override: Override) -> bool:
    return not is_entry_path(override.path)
