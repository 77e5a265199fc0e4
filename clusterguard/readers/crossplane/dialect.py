"""Crossplane's spelling of paths, and its words for findings and changes."""

import re
from dataclasses import replace

from clusterguard.cloud.foreign import ForeignType
from clusterguard.cloud.planned import NeverReplaced
from clusterguard.core.changes import Change, Effect
from clusterguard.core.findings import ERROR, WARNING, Finding
from clusterguard.core.guard_rules import REMOVED
from clusterguard.core.paths import FieldPath, dig
from clusterguard.core.values import Data
from clusterguard.readers.dialect import Dialect, respelt, with_keys_respelt
from clusterguard.readers.translation import block_of

EXTERNAL_NAME = ("metadata", "annotations", "crossplane.io/external-name")
NEVER_REPLACED = NeverReplaced(
    "That needs a replacement, which Crossplane never makes: the object is accepted, and then every update of it "
    "fails until this edit is undone.",
    "Undo the edit. To get the new value, add another object, and remove this one afterwards.",
)

_STARTS_A_WORD = re.compile(r"(?:_|(?<=\d))([a-z0-9])")
_UNDER_ANOTHER_NAME = "The controller refuses that, and after a restart makes a second one under the new name."
_REMOVAL_REMEDY = (
    "Put it back under its name, namespace and API group, or approve the removal. To leave it in the cloud, first "
    "apply `managementPolicies` without `Delete`."
)
_POOLS_GO_ANYWAY = "The protection does not hold for its NodePool objects, which are deleted by themselves."
_PHRASES = {"First deploy ": "First apply ", "Deploy it ": "Apply it "}


class CrossplaneDialect(Dialect):
    def __init__(self, type: ForeignType, manifest: Data, has_lists_of_one: bool) -> None:
        self._type, self._manifest, self._has_lists_of_one = type, manifest, has_lists_of_one
        self._block = block_of(type, camel_case)

    def within(self, part: str, path: FieldPath) -> FieldPath:
        """`part` is `forProvider` or `initProvider`."""
        return "spec", part, *self._block.written(path, wraps=self._has_lists_of_one)

    def written(self, path: FieldPath) -> FieldPath:
        if not path:
            return ()
        if path == ("name",):
            return EXTERNAL_NAME if dig(self._manifest, EXTERNAL_NAME) else ("metadata", "name")
        usual = self.within("forProvider", path)
        places = [usual, self.within("initProvider", path)]
        places += [(*usual[:-1], f"{usual[-1]}{suffix}") for suffix in ("Ref", "Selector")]
        return next((place for place in places if dig(self._manifest, place) is not None), usual)

    def in_body(self, written: FieldPath) -> FieldPath:
        if written[:1] == ("metadata",):
            return ("name",)
        steps = list(written[2:])
        if steps and isinstance(steps[-1], str):
            steps[-1] = steps[-1].removesuffix("Ref").removesuffix("Selector")
        return self._block.in_body(tuple(steps))

    def finding(self, finding: Finding) -> Finding:
        message, remedy = finding.message, self._type.remedies.get(finding.rule, finding.remedy)
        if finding.rule == REMOVED.id:
            remedy = _REMOVAL_REMEDY
            if "deletion protection" in message:
                message += f" {_POOLS_GO_ANYWAY}"
        if finding.path.startswith("metadata."):
            message = message.replace(NEVER_REPLACED.consequence, _UNDER_ANOTHER_NAME)
        if finding.rule in self._type.unchecked_by_crossplane and finding.severity is ERROR:
            message += " Crossplane does not check that, but GKE may refuse it."
            finding = replace(finding, severity=WARNING)
        return replace(finding, message=self._worded(message), remedy=self._worded(remedy))

    def changes(self, changes: list[Change], findings: list[Finding]) -> list[Change]:
        listed = []
        is_stuck = any(NEVER_REPLACED.consequence in each.message for each in findings)
        for change in changes:
            if is_stuck and change.path and change.effect is not Effect.NONE:
                change = replace(change, effect=Effect.UPDATE, note="the controller refuses the whole update")
            before, after = (with_keys_respelt(value, self._spelt) for value in (change.before, change.after))
            if not change.path:
                change = replace(change, note="")  # It would be the API group.
            field = change.field.removeprefix("spec.forProvider.")
            listed.append(replace(change, before=before, after=after, field=field))
        return listed

    def _spelt(self, name: str) -> str:
        return self._block.all_names.get(name, name)

    def _worded(self, text: str) -> str:
        for ours, theirs in _PHRASES.items():
            text = text.replace(ours, theirs)
        return respelt(text, self._spelt)


def camel_case(terraform_name: str) -> str:
    """A letter after a digit is a capital too, as in `enableK8SBetaApis`."""
    return _STARTS_A_WORD.sub(lambda match: match[1].upper(), terraform_name)
