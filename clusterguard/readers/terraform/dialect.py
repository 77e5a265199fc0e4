"""Terraform's spelling of paths, and its words for findings and changes."""

import re
from dataclasses import replace

from clusterguard.core.changes import Change, Effect
from clusterguard.core.findings import Finding
from clusterguard.core.guard_rules import NOT_CHECKED, PROTECTED, PROVIDER_REPLACES, REMOVED
from clusterguard.core.paths import FieldPath, dig, parse
from clusterguard.core.redaction import HIDDEN, UNKNOWN
from clusterguard.core.values import count, same
from clusterguard.formats.terraform import Change as PlannedChange
from clusterguard.readers.dialect import Dialect, respelt, with_keys_respelt
from clusterguard.readers.terraform.sensitive import covering, overlaps
from clusterguard.readers.terraform.steps import Step
from clusterguard.readers.terraform.written import AFTER_APPLY

_SETTING = re.compile(r"`([\w.]+): ([^`]+)`")
_BOOLEAN = re.compile(r"(?:(?<=from )|(?<=to ))(true|false)\b")
_MOST_NAMED = 8
_AWAITED = f"Not checked: {AFTER_APPLY.reason}."

_REMEDIES = {
    REMOVED.id: (
        "If it has a new address, add a `moved` block. To leave it in the cloud, add a `removed` block that does not "
        "destroy it. Otherwise put it back, or approve the removal."
    ),
    PROVIDER_REPLACES.id: "Plan again without what asks for it, or approve the replacement.",
}
_REASONS = {
    "replace_by_request": "It is named by `-replace`.",
    "replace_because_tainted": "It is tainted, which `untaint` undoes.",
    "replace_by_triggers": "Its `replace_triggered_by` asks for that.",
    "delete_because_count_index": "Its `count` has fallen.",
    "delete_because_each_key": "Its key is gone from `for_each`.",
    "delete_because_no_module": "Its module is gone.",
    "delete_because_wrong_repetition": "It has gained or lost a `count` or `for_each`.",
}
_PHRASES = {
    "in full, as a `secure:` value.": "in full, and keep that file secret.",
    "To adopt it as it is, take this out, or write": "To import it as it is, write",
    "To adopt it as it is": "To import it as it is",
    "First deploy ": "First apply ",
    "Deploy it when": "Apply it when",
    "every update": "every apply",
    "each update": "each apply",
}
_FAILS_HALFWAY = "The protection does not fail the plan: the apply destroys the dependants first, and only then stops."


class TerraformDialect(Dialect):
    def __init__(self, step: Step, causes: tuple[FieldPath, ...] = (), drift: PlannedChange | None = None) -> None:
        """`drift` is what the plan's refresh found."""
        self._step, self._causes, self._drift = step, causes, drift

    def written(self, path: FieldPath) -> FieldPath:
        """It ends at a sensitive map, whose keys are sensitive too."""
        block, hidden = self._step.block, covering(path, self._step.sensitive)
        if hidden is not None and path and block.is_map(path[:-1]) and len(hidden) < len(path):
            path = path[:-1]
        return block.written(path, wraps=True)

    def in_body(self, written: FieldPath) -> FieldPath:
        return self._step.block.in_body(written)

    def finding(self, finding: Finding) -> Finding | None:
        if self._step.address.modules and finding.rule in self._step.type.for_module_authors:
            return None
        if self._step.is_in_place and finding.rule in self._step.type.checked_by_provider:
            return None  # The provider has accepted what was written, so the other value is the cloud's.
        remedy = _REMEDIES.get(finding.rule) or self._step.type.remedies.get(finding.rule) or finding.remedy
        message = " ".join([self._worded(finding.message), *self._what_the_plan_adds(finding)])
        if finding.rule == REMOVED.id and (self._step.planned.deposed or self._step.after is not None):
            message = f"An unfinished replacement left a deposed {self._step.type.kind.noun}, which this plan deletes."
            remedy = "Move anything that you need off it, and approve the removal."
        if finding.destroys and self._has_drifted(parse(finding.path)):
            message += " The cloud's value was changed outside Terraform."
            remedy = "Write the cloud's value in the source, or approve the replacement."
        if covering(self.in_body(parse(finding.path)), self._step.sensitive) is not None:
            message = _BOOLEAN.sub(HIDDEN, message)
        return replace(finding, message=message, remedy=self._worded(remedy))

    def changes(self, changes: list[Change], findings: list[Finding]) -> list[Change]:
        step = self._step
        listed = [self._hidden(change) for change in changes if self._is_planned(change)]
        if step.is_in_place and any(each.effect is Effect.REPLACE for each in listed):
            return [self._left_behind()]
        # The plan has these values differ, whatever our table makes of them.
        listed = [
            replace(each, effect=Effect.UPDATE, note="") if each.effect is Effect.NONE else each for each in listed
        ]
        if step.change.actions == ["update"] and not listed:
            listed.append(self._of_whole(Effect.UPDATE, "in no field that clusterguard reads"))
        if step.change.importing is not None:
            listed.append(self._of_whole(Effect.ADOPT))
        if step.planned.previous_address:
            listed.append(self._of_whole(Effect.NONE, f"it was {step.planned.previous_address}"))
        if self._drift and self._drift.actions == ["delete"]:
            listed = [replace(each, note="it was deleted outside Terraform") for each in listed]
        return listed

    def together(self, findings: list[Finding]) -> list[Finding]:
        """A module leaves many values unknown, and its user can do nothing about any of them."""
        awaited = [each for each in findings if each.rule == NOT_CHECKED.id and each.message == _AWAITED]
        if len(awaited) < 2:
            return findings
        found = dict.fromkeys(each.path for each in awaited)
        paths = [path for path in found if path.rpartition(".")[0] not in found]
        named = ", ".join(paths[:_MOST_NAMED])
        if len(paths) > _MOST_NAMED:
            named += f" and {len(paths) - _MOST_NAMED} more"
        resources = count(len({each.resource for each in awaited}), "resource")
        message = f"Not checked in {resources}, since the values are known only after the apply: {named}."
        first = awaited[0]
        one = replace(first, path="", message=message, place=first.place._replace(text=""))
        one = replace(one, existing=all(each.existing for each in awaited))
        return [*(each for each in findings if each.rule != NOT_CHECKED.id or each.message != _AWAITED), one]

    def _left_behind(self) -> Change:
        """It names a replaced resource by a name that stays, so Terraform sees no reason to replace it too."""
        if self._step.type.kind.is_cluster:
            return self._of_whole(Effect.NONE, "Google refuses to delete a network or a subnet that it uses")
        return self._of_whole(Effect.DELETE, "it goes with its cluster, and only the next apply makes it again")

    def _what_the_plan_adds(self, finding: Finding) -> list[str]:
        step, sentences = self._step, []
        if finding.rule in (REMOVED.id, PROVIDER_REPLACES.id) and step.planned.action_reason in _REASONS:
            sentences.append(_REASONS[step.planned.action_reason])
        if finding.rule == PROVIDER_REPLACES.id and step.change.replace_paths:
            names = {_field_in(path) for path in step.change.replace_paths if path}
            sentences.append(f"The plan gives {', '.join(sorted(names))} as the cause.")
        is_about_the_loss = finding.rule == PROTECTED.id or (finding.destroys and not finding.lifted_by)
        is_protected = "delete" in step.change.actions and step.type.kind.is_protected(step.before or {})
        if is_about_the_loss and is_protected and step.type.kind.is_cluster:
            sentences.append(_FAILS_HALFWAY)
        return sentences

    def _has_drifted(self, written: FieldPath) -> bool:
        if not (self._drift and written):
            return False
        recorded, found = dig(self._drift.before, written), dig(self._drift.after, written)
        return not same(recorded, found) and same(recorded, dig(self._step.change.after, written))

    def _is_planned(self, change: Change) -> bool:
        """An old side holds what the cloud chose. That the new side lacks it, or does not know it yet, is no edit."""
        if not change.path or self.in_body(parse(change.path)) in self._causes:
            return True
        if change.effect is Effect.REPLACE:
            is_link_to_it = str(change.before).endswith(f"/{change.after}")
            return change.after not in (None, UNKNOWN) and not is_link_to_it
        return not (change.effect is Effect.NONE and change.after is None)

    def _hidden(self, change: Change) -> Change:
        """Texts are struck out already. This leaves the booleans, and what is worked out from a value."""
        if change.path and overlaps(self.in_body(parse(change.path)), self._step.sensitive):
            before, after = (None if value is None else HIDDEN for value in (change.before, change.after))
            return replace(change, before=before, after=after, note=change.note if change.lifts_protection else "")
        if self._step.block.is_map(self.in_body(parse(change.path))):
            return change
        before, after = (with_keys_respelt(value, self._spelt) for value in (change.before, change.after))
        return replace(change, before=before, after=after)

    def _of_whole(self, effect: Effect, note: str = "") -> Change:
        noun = self._step.type.kind.noun
        return Change(effect=effect, resource=self._step.name, noun=noun, label=self._step.name, path="", note=note)

    def _spelt(self, name: str) -> str:
        return self._step.block.all_names.get(name, name)

    def _worded(self, text: str) -> str:
        for ours, theirs in _PHRASES.items():
            text = text.replace(ours, theirs)
        return _SETTING.sub(_as_hcl, respelt(text, self._spelt))


def _as_hcl(setting: re.Match[str]) -> str:
    name, value = setting.groups()
    is_bare_text = value[0].isalpha() and value not in ("true", "false", "null")
    return f'`{name} = "{value}"`' if is_bare_text else f"`{name} = {value}`"


def _field_in(path: list[object]) -> str:
    """Its first name, and the next if that is a block's. Further steps can be the keys of a sensitive map."""
    return f"{path[0]}[0].{path[2]}" if len(path) > 2 and path[1] == 0 else str(path[0])
