"""The approvals, waivers and level of hardening that apply to one stack or one check."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

from clusterguard.core.approvals import Approval
from clusterguard.core.waivers import Waiver

Override = Approval | Waiver

HARDENING_LEVELS = ("standard", "strict")


@dataclass(frozen=True)
class Overrides:
    approvals: tuple[Approval, ...] = ()
    waivers: tuple[Waiver, ...] = ()
    strict: bool = False

    def __add__(self, other: Overrides) -> Overrides:
        return Overrides(self.approvals + other.approvals, self.waivers + other.waivers, self.strict or other.strict)

    def for_stack(self, stack: str) -> Overrides:
        """Without the approvals that name another stack. One may name its stack in full, as ORG/PROJECT/STACK."""
        kept = tuple(each for each in self.approvals if not each.stack or each.stack.rpartition("/")[2] == stack)
        return replace(self, approvals=kept)

    def approvals_of(self, resource: str, path: str) -> list[Approval]:
        """Those for this written path of this resource. The ones that name the resource come first."""
        return self._approvals.get((resource, path), []) + self._approvals.get(("", path), [])

    def waivers_of(self, rule: str) -> list[Waiver]:
        return self._waivers.get(rule, [])

    @cached_property
    def _approvals(self) -> dict[tuple[str, str], list[Approval]]:
        index = defaultdict(list)
        for approval in self.approvals:
            index[approval.resource, approval.path].append(approval)
        return index

    @cached_property
    def _waivers(self) -> dict[str, list[Waiver]]:
        index = defaultdict(list)
        for waiver in self.waivers:
            index[waiver.rule].append(waiver)
        return index
