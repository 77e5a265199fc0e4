"""Approvals. Each names exactly one change, and lifts one finding in a run."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from clusterguard.core.fields import Field
from clusterguard.core.kinds import Kind
from clusterguard.core.origins import Origin
from clusterguard.core.paths import FieldPath, render
from clusterguard.core.resources import Key, Resource
from clusterguard.core.values import Data, pruned

PLACEHOLDER = "Say why this is safe."
"""The reason in a printed approval."""

_RANDOM_SUFFIX = re.compile(r"-[0-9a-f]{7}(?![0-9A-Za-z-])")
"""What Pulumi adds to a name. It is drawn anew in each run until the resource exists."""

_BEFORE_IT_EXISTED = "earlier"
"""In place of a `created`, for an approval that was written for a resource which is gone."""


@dataclass(frozen=True)
class Edit:
    """`from` and `to`."""

    before: Any
    after: Any


@dataclass(frozen=True)
class Remove:
    """`remove: true`."""


@dataclass(frozen=True)
class Add:
    """`add: true`."""


@dataclass(frozen=True)
class Replace:
    """`replace: CLOUD_ID`, for a replacement that the config does not show."""

    id: str
    created: str = ""

    @property
    def fingerprint(self) -> str:
        """Stands for the id in a state, where a user's text could not be kept secret."""
        return hashlib.sha256(self.id.encode(errors="replace")).hexdigest()[:12]


Action = Edit | Remove | Add | Replace


@dataclass(frozen=True, eq=False, kw_only=True)
class Approval:
    action: Action
    path: str = ""
    resource: str = ""
    stack: str = ""
    reason: str
    origin: Origin


class Claim(NamedTuple):
    """What an approval has been used for. Judging the same change again uses it for the same."""

    key: Key
    path: str


class Request(NamedTuple):
    """The approval that a finding asks for."""

    resource: Resource
    written: FieldPath
    action: Action
    lasting: Any = None
    """The new value as the approval gives it, if not as it is."""

    @classmethod
    def for_field(cls, field: Field) -> Request:
        written = field.resource.origin.written(field.path)
        is_item = bool(field.path) and isinstance(field.path[-1], int)
        if is_item and field.raw is None:
            return cls(field.resource, written, Remove())
        if is_item and field.was is None:
            return cls(field.resource, written, Add())
        after = _without_chance(field.raw) if _may_hold_auto_name(field) else None
        return cls(field.resource, written, Edit(field.was, field.raw), after)

    @classmethod
    def to_replace(cls, resource: Resource, old: Resource) -> Request:
        return cls(resource, resource.origin.root, Replace(old.id, old.recorded.created if old.recorded else ""))

    @property
    def path(self) -> str:
        return render(self.written, by_name=True)

    @property
    def claim(self) -> Claim:
        return Claim(self.resource.key, self.path)

    @property
    def terms(self) -> Data:
        """The approval as the user writes it, without its reason."""
        terms: Data = {}
        if not self.resource.origin.entry:
            terms["resource"] = self.resource.origin.name
        if self.written:
            terms["path"] = self.path
        terms |= _terms_of(self.action)
        return terms if self.lasting is None else terms | {"to": self.lasting}

    def is_met_by(self, action: Action) -> bool:
        if isinstance(self.action, Edit) and isinstance(action, Edit):
            kind = self.resource.kind
            starts_alike = is_same_value(kind, action.before, self.action.before)
            return starts_alike and is_same_value(kind, action.after, self.action.after)
        return action == self.action


def allows_replacing(action: Action, old: Resource) -> bool:
    """Whether a `replace` approval is for this very resource, and not for one of the same id that it replaced."""
    if not (isinstance(action, Replace) and old.recorded and action.id == old.recorded.id):
        return False
    if action.created:
        return action.created == old.recorded.created
    return _approved_instance(action, old) == old.recorded.created


def instances_to_record(approvals: Iterable[Approval], old: Resource | None) -> dict[str, str]:
    """What an update records in `Recorded.approved_instances`, given the approvals that name the resource."""
    actions = [each.action for each in approvals if isinstance(each.action, Replace) and not each.action.created]
    return {action.fingerprint: _approved_instance(action, old) for action in actions}


def _approved_instance(action: Replace, old: Resource | None) -> str:
    """The `created` of the only instance that an approval with no `created` of its own is good for."""
    if not (old and old.recorded):
        return _BEFORE_IT_EXISTED
    return old.recorded.approved_instances.get(action.fingerprint, old.recorded.created)


def is_same_value(kind: Kind, one: Any, other: Any) -> bool:
    """Null, false, zero and empty values are all unset."""
    if isinstance(one, str) and isinstance(other, str):
        respells = kind.provider.respells
        spellings = {(one, other), (_without_chance(one), other), (one, _without_chance(other))}
        return any(first == second or (respells is not None and respells(first, second)) for first, second in spellings)
    return bool((pruned(one) or None) == (pruned(other) or None))


def _may_hold_auto_name(field: Field) -> bool:
    """Whether it is the name of another program's resource, or names one."""
    resource, naming = field.resource, field.resource.kind.naming
    is_name = field.path == naming.name_at or any(field.path == each.path for each in resource.kind.references)
    return is_name and isinstance(field.raw, str) and bool(resource.urn) and not resource.entry


def _without_chance(name: str) -> str:
    """web-* stands for web-1a2b3c4, and for whatever the next run calls it."""
    return _RANDOM_SUFFIX.sub("-*", name)


def _terms_of(action: Action) -> Data:
    if isinstance(action, Edit):
        return {"from": action.before, "to": action.after}
    if isinstance(action, Remove):
        return {"remove": True}
    if isinstance(action, Add):
        return {"add": True}
    if action.created:
        return {"replace": action.id, "created": action.created}
    return {"replace": action.id}
