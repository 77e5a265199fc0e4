"""What a policy pack makes of any program's resources, one at a time and then as a stack."""

import json
import os
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property

from clusterguard.core.admit import admit
from clusterguard.core.config import NAMESPACE
from clusterguard.core.exceptions import EXCEPTIONS_SHAPE, exceptions_from
from clusterguard.core.findings import Finding
from clusterguard.core.paths import render
from clusterguard.core.resources import Key, Origin, Resource
from clusterguard.core.rules import HARDENING, NOT_CHECKED, RULES, SCHEMA, Category, Rule, not_checked
from clusterguard.core.values import PENDING, Data, Unknown
from clusterguard.core.version import Version
from clusterguard.deploy.deployed import read_deployed
from clusterguard.deploy.export import Export
from clusterguard.platforms import PLATFORMS
from clusterguard.readers.manifests import connect, kind_of
from clusterguard.readers.programs import inspect, narrow
from clusterguard.readers.records import Records, entry_of
from clusterguard.readers.stack import as_delivered

_CONFIG_KEYS = tuple(f"{key}." for platform in PLATFORMS for key in (platform.key, platform.members) if key)
_NO_STACK = Unknown("there is no stack to compare with, so everything is judged as a creation")


class Pack:
    """Our own components have been admitted whole, with more known than a pack can see. So a pack judges them only
    when it is stricter than their stack, and when one has vanished from a program without ever running."""

    def __init__(self, categories: Collection[Category], export: Export | None) -> None:
        """With no export there is no stack, as under `pulumi policy analyze`, and everything is a creation."""
        self._categories, self._export = categories, export
        self._records = Records(deploying=True)
        self._config = json.loads(os.environ.get("PULUMI_CONFIG") or "{}")
        self._seen: dict[str, Data] = {}
        self._clusters: dict[str, list[Resource]] = defaultdict(list)
        self._successors: dict[Key | None, Resource] = {}
        self._reported: set[tuple[str, ...]] = set()
        self.configure({})

    def reports(self, rule: Rule) -> bool:
        return rule.category in (*self._categories, SCHEMA) or rule is NOT_CHECKED

    def configure(self, given: Data) -> None:
        """The pack's own exceptions add to the stack's."""
        own = exceptions_from(as_delivered(given))
        stack = {
            name: as_delivered(self._config[NAMESPACE + name])
            for name in EXCEPTIONS_SHAPE
            if self._config.get(NAMESPACE + name)
        }
        theirs = exceptions_from(stack)
        self._is_stricter = own.strict and not theirs.strict
        self._exceptions = replace(
            own, approvals=own.approvals + theirs.approvals, waivers=own.waivers + theirs.waivers
        )
        self._exceptions.strict |= theirs.strict
        self._exceptions.secrets = self._records.secrets

    def concerns(self, record: Data) -> bool:
        """Whether a resource is to be judged, and so needs its inputs."""
        is_ours = entry_of(record["parent"]) is not None
        return kind_of(record["type"]) is not None and (not is_ours or self._is_stricter or not self._export)

    def judge_resource(self, record: Data) -> list[tuple[str, Finding]]:
        """In an update, this is the last word before the resource is touched."""
        self._seen[record["urn"]] = record
        preamble = [("", finding) for finding in (*self._deployed.findings, *self._exceptions.findings)]
        resources = self._records.resources([record]) if "inputs" in record else []
        if not resources:
            return self._fresh(preamble)
        (resource,) = resources
        old = self._deployed_version(resource)
        if resource.kind.is_cluster:
            self._clusters[_cluster_name(resource)].append(resource)
            self._successors[old.key if old else None] = resource
        if resource.kind.part and not (old and old.owner):
            return self._fresh(preamble)  # Whether a cluster uses it shows only once the stack is whole.
        judged = [*self._cluster_of(resource, old), resource]
        together = judged + self._dependants(old, resource.key)
        new = replace(self._exceptions, resources=together, findings=[])
        inspect(resource, old, new)
        before = Version(list(filter(None, map(self._deployed_version, together))), secrets=self._deployed.secrets)
        return self._fresh(preamble + self._judge(before, new, {each.key for each in judged}))

    def judge_stack(self, records: list[Data]) -> list[tuple[str, Finding]]:
        """Removals, and rules over several resources. In an update this comes too late to prevent anything."""
        # The stack's resources show outputs, so each is judged by the inputs that it was seen with.
        seen = (self._seen.get(each["urn"], {}) | each for each in records)
        present = self._records.resources(each for each in seen if "inputs" in each)
        staying = {urn for each in records for urn in (each["urn"], *each["aliases"])}
        # What --target passed over is still in the stack, although no policy was shown its inputs.
        unseen = staying - self._seen.keys() - {urn for each in self._seen.values() for urn in each["aliases"]}
        entries = {old.origin.entry[:2] for old in self._deployed.resources if old.urn in staying}
        is_our_program = any(NAMESPACE + platform.key in self._config for platform in PLATFORMS)
        old = [
            each
            for each in self._deployed.resources
            if each.urn not in unseen and (each.foreign or not (is_our_program or each.origin.entry[:2] in entries))
        ]
        before = Version(old, secrets=self._deployed.secrets)
        new = replace(self._exceptions, resources=[each for each in present if each.foreign], findings=[])
        vanished = tuple(render(each.origin.entry[:2]) for each in old if not each.foreign)
        new.approvals = [
            each for each in new.approvals if each.path in vanished or not each.path.startswith(_CONFIG_KEYS)
        ]
        new.waivers = [each for each in new.waivers if not each.path.startswith(_CONFIG_KEYS)]
        narrow(before, new)
        return self._fresh(self._judge(before, new, None))

    @cached_property
    def _deployed(self) -> Version:
        if not self._export:
            return Version(findings=[not_checked(Origin("state"), (), _NO_STACK)])
        version = read_deployed(self._export, os.environ["PULUMI_STACK"].rpartition("/")[2])
        connect([resource for resource in version.resources if resource.foreign])
        return version

    @cached_property
    def _old(self) -> dict[Key, Resource]:
        return {resource.key: resource for resource in self._deployed.resources}

    def _deployed_version(self, resource: Resource) -> Resource | None:
        return next((self._old[key] for key in (resource.key, *resource.former_keys) if key in self._old), None)

    def _dependants(self, old: Resource | None, key: Key) -> list[Resource]:
        """What a replacement would take with it. The engine deletes those before it shows them to a policy."""
        found = []
        for dependant in self._needed_by.get(old.key, ()) if old else ():
            found += [replace(dependant, needs={"": (key, "")}), *self._dependants(dependant, dependant.key)]
        return found

    @cached_property
    def _needed_by(self) -> dict[Key, list[Resource]]:
        needed_by = defaultdict(list)
        for resource in self._deployed.resources:
            for key, _ in resource.needs.values():
                needed_by[key].append(resource)
        return needed_by

    def _cluster_of(self, pool: Resource, old: Resource | None) -> list[Resource]:
        """Links a pool to its cluster, whose id is unknown in a preview that replaces it."""
        if "cluster" not in pool.body:
            return []
        candidates = self._clusters.get(_cluster_name(pool), [])
        if pool.body["cluster"] is PENDING and old and old.owner in self._successors:
            candidates = [self._successors[old.owner]]
            pool.dependencies = {"cluster": [candidates[0].urn]}
        connect([*candidates, pool])
        return [cluster for cluster in candidates if cluster.key == pool.owner]

    def _judge(self, old: Version, new: Version, only: set[Key] | None) -> list[tuple[str, Finding]]:
        verdict = admit(old, new, today=datetime.now(UTC).date(), deploying=True, only=only)
        by_name = {resource.origin.name: resource for resource in new.resources}
        found = [(by_name.get(finding.resource), finding) for finding in verdict.findings]
        return [
            (resource.urn if resource else "", finding)
            for resource, finding in found
            if not resource or resource.foreign or RULES[finding.rule].category is HARDENING
        ]

    def _fresh(self, findings: list[tuple[str, Finding]]) -> list[tuple[str, Finding]]:
        fresh = []
        for urn, finding in findings:
            key = (urn, finding.rule, finding.path, finding.message.partition(". ")[0])
            if key not in self._reported and self.reports(RULES[finding.rule]):
                self._reported.add(key)
                fresh.append((urn, finding))
        return fresh


def _cluster_name(resource: Resource) -> str:
    """A GKE cluster's name, or that of a pool's cluster. Other kinds meet their cluster only in the whole stack."""
    return str(resource.body.get("cluster") or resource.body.get("name")).rpartition("/")[2]
