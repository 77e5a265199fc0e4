"""The program's second line of defence: stops what the provider asks for and admission did not foresee."""

from collections.abc import Callable, Mapping

import pulumi

from clusterguard.core.admit import Verdict
from clusterguard.core.destruction import announced
from clusterguard.core.redaction import redactor
from clusterguard.core.resources import Key, Resource
from clusterguard.core.values import PENDING, leaves
from clusterguard.deploy.export import is_destroying
from clusterguard.readers.records import HOOK
from clusterguard.reports.wording import printable, sentence


class Hooks:
    """Both hooks are always registered: a state that names a delete hook cannot be updated without it."""

    def __init__(self, judge_removal: Callable[[Resource], None], secrets: set[str]) -> None:
        self._judge_removal, self._secrets = judge_removal, secrets
        always = pulumi.ResourceHookOptions(on_dry_run=True)
        self._on_create = pulumi.ResourceHook(f"{HOOK}-create", self._before_create, always)
        self._on_delete = pulumi.ResourceHook(HOOK, self._before_delete, always)
        self._protected: set[Key | None] = set()
        self._by_id: dict[tuple[str, str], Resource] = {}
        self._proposed: dict[tuple[str, str], list[Resource]] = {}
        self._deployed: dict[Key, Resource] = {}
        self._reach: dict[Key, Callable[[Key], list[Resource]]] = {}
        self._replaceable: set[Key] = set()
        self._deletable: set[Key] = set()
        self._uncertain: set[Key] = set()

    def remember(self, deployed: list[Resource]) -> None:
        self._by_id = {(old.kind.type, old.id) if old.id else ("", old.urn): old for old in reversed(deployed)}

    def permit(self, verdict: Verdict, deployed: Mapping[Key, Resource], proposed: list[Resource]) -> None:
        """Records what an admitted change may do."""
        self._protected |= {resource.key for resource in proposed if resource.protected}
        # Protection that this run lifts must still stop a destroy, which would leave the provider's own in place.
        lifted = {key for key, old in deployed.items() if old.urn and old.protected} - self._protected
        self._protected |= lifted if lifted and is_destroying() else set()
        self._reach |= dict.fromkeys(deployed, verdict.reach)
        self._deployed |= {key: old for key, old in deployed.items() if old.urn}
        self._replaceable |= verdict.replaceable
        self._deletable |= verdict.removed
        for resource in proposed:
            self._proposed.setdefault((resource.kind.type, resource.name), []).append(resource)
            needed = [key for key, _ in resource.needs.values()]
            if pulumi.runtime.is_dry_run() and (self._uncertain.intersection(needed) or _is_pending(resource)):
                self._uncertain.add(resource.key)
            if (old := self.deployed(resource)) and self._goes_before_its_successor(resource, old):
                self._deletable.add(old.key)

    def deployed(self, resource: Resource) -> Resource | None:
        """The resource as the stack had it when the run began."""
        return self._deployed.get(resource.key)

    def deletes_first(self, resource: Resource) -> bool:
        """Never unapproved: the engine would delete a named resource before any hook could refuse its create."""
        old = self.deployed(resource)
        can_overlap = resource.kind.can_overlap and (not old or resource.body.get("name") != old.body.get("name"))
        # A grant that was made again before it is deleted would be one and the same, and so be lost.
        return resource.kind.is_disposable or (resource.key in self._replaceable and not can_overlap)

    def _goes_before_its_successor(self, resource: Resource, old: Resource) -> bool:
        if any(key in self._replaceable for key, _ in resource.needs.values()):
            return True
        return resource.body != old.body if resource.kind.is_disposable else self.deletes_first(resource)

    def binding(self, resource: Resource) -> pulumi.ResourceHookBinding:
        """A delete hook in the state is what makes `pulumi destroy` refuse before it deletes anything."""
        is_protected = not self._protected.isdisjoint((resource.key, resource.owner))
        return pulumi.ResourceHookBinding(
            before_create=[self._on_create], before_delete=[self._on_delete] * is_protected
        )

    def _before_create(self, args: pulumi.ResourceHookArgs) -> None:
        for resource in self._proposed.get((args.type, args.name), ()):
            if not (old := self.deployed(resource)):
                continue
            if resource.key in self._uncertain and resource.key not in self._replaceable:
                pulumi.log.warn(f"{resource.origin.name} previews as replaced, since an input is not known yet.")
            elif resource.key not in self._replaceable and not resource.kind.is_disposable:
                finding = redactor(self._secrets)(announced(resource, old, self._reach[resource.key](resource.key)))
                raise pulumi.RunError(
                    printable(f"clusterguard stopped {finding.path} [{finding.rule}]: {sentence(finding)}")
                )
            self._deletable.add(old.key)

    def _before_delete(self, args: pulumi.ResourceHookArgs) -> None:
        # What is not among the resources that the run began with is an old copy that an earlier one replaced.
        old = self._by_id.get((args.type, args.id) if args.id else ("", args.urn))
        if old and old.key not in self._deletable:
            self._judge_removal(old)
        if old and old.key not in self._deletable:
            raise pulumi.RunError(
                f"clusterguard stopped the deletion of the {old.kind.noun} of {old.origin.name} [deletion-protected]: "
                "its cluster has deletion protection. First deploy `deletionProtection: false`."
            )


def _is_pending(resource: Resource) -> bool:
    return any(value is PENDING for _, value in leaves(resource.body))
