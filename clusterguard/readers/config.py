"""Turns stack config, as plain data, into a snapshot to judge."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from clusterguard.core.addresses import EntryAddress
from clusterguard.core.findings import Finding, Source
from clusterguard.core.graph import Deployed
from clusterguard.core.guard_rules import mistake, not_checked
from clusterguard.core.origins import Origin
from clusterguard.core.paths import FieldPath, dig
from clusterguard.core.platform import ConfigEntry, Section
from clusterguard.core.resources import Resource
from clusterguard.core.shapes import OTHERS, REQUIRED, Mistake, Shape, conform
from clusterguard.core.snapshot import Snapshot
from clusterguard.core.values import INVALID, Data, Unknown, merged
from clusterguard.platforms.registry import PLATFORMS, join
from clusterguard.readers.expansions import Expand, expanded
from clusterguard.readers.keys import NAMESPACE, SHARED_KEY, misplaced_keys
from clusterguard.readers.overrides import OVERRIDE_KEYS, read_overrides
from clusterguard.readers.shared import INHERIT, hiding, over_the_projects

_SHARED = NAMESPACE + SHARED_KEY
_NO_PROJECT = "There is no Pulumi.yaml to inherit from. Put this file in its project, or write the settings out here."
_USABLE_KEY = re.compile(r"(?!.*::)[^/\x00-\x1f]+")


def shared_shapes() -> dict[str, Shape]:
    """The shape of each key of `clusterguard:defaults`. Nothing is required there."""
    shapes = {}
    for platform in PLATFORMS:
        for name, path in platform.shared.items():
            shapes[name] = {key: part for key, part in dig(platform.shape, path).items() if key != REQUIRED}
    return shapes


def origin_of(path: FieldPath, source: Source | None) -> Origin:
    """The origin of the entry or member that a config path lies in."""
    match path:
        case (section, name, members, member, *_) if any((section, members) == (p.key, p.members) for p in PLATFORMS):
            return Origin.of_entry((section, name, members, member), source)
    return Origin.of_entry(path[:2], source)


@dataclass
class _Reading:
    """What has been gathered so far."""

    resources: list[Resource] = field(default_factory=list)
    mistakes: list[Mistake] = field(default_factory=list)
    opaque: dict[FieldPath, Unknown] = field(default_factory=dict)
    inherited: set[str] = field(default_factory=set)
    """The keys of `clusterguard:defaults` that some entry has been given."""
    own_values: dict[FieldPath, Data] = field(default_factory=dict)

    def snapshot(self, source: Source | None) -> Snapshot:
        findings = [mistake(origin_of(path, source), path, text) for path, text in self.mistakes]
        for path, unknown in self.opaque.items():
            if unknown is not INVALID:
                findings.append(not_checked(origin_of(path, source), path, unknown))
        return Snapshot(self.resources, findings, opaque=self.opaque, source=source, own_values=self.own_values)


@dataclass(frozen=True, eq=False)
class ConfigReader:
    config: Data
    """The keys of the stack, with their namespace."""
    read_file: Callable[[str], str]
    stack: str = ""
    project: str = ""
    source: Source | None = None
    is_project_key: Callable[[str], bool] = lambda key: False
    """Whether a key's value comes from Pulumi.yaml, where every stack reads it."""
    projects_shared: Callable[[], Data | None] = lambda: None
    """The shared settings of Pulumi.yaml, which Pulumi does not deliver to a stack that has its own. It gives None if
    there is no such file to read."""
    expand: Expand = expanded

    def whole(self, deployed: Deployed) -> Snapshot:
        """Every entry, with the stack's overrides."""
        return self._completed(lambda reader: reader._entries(deployed), deployed)

    def component(
        self, section: Section, name: str, arguments: Data, deployed: Deployed, cluster: Resource | None = None
    ) -> Snapshot:
        """The entry that a component's arguments make, with the stack's shared settings and overrides."""
        return self._completed(lambda reader: reader._component(section, name, arguments, deployed, cluster), deployed)

    def _completed(self, read: Callable[[ConfigReader], Snapshot], deployed: Deployed) -> Snapshot:
        entries = read(self)
        findings = [*self.common.findings, *entries.findings]
        if self._inheriting:
            inherited = read(self._inheriting).resources if deployed.resources else []
            findings.append(hiding(entries.resources, inherited, deployed, self.source))
        return replace(entries, findings=findings, overrides=self.common.overrides)

    @cached_property
    def _inheriting(self) -> ConfigReader | None:
        """This reader with `inherit: true`, if the stack hides the project's shared settings without saying so."""
        own = self.config.get(_SHARED)
        if own is None or isinstance(own, Unknown) or dig(own, (INHERIT,)) is not None:
            return None
        projects = self.projects_shared()
        if not projects or own == projects:
            return None
        return replace(self, config=self.config | {_SHARED: over_the_projects(own, projects)})

    def _entries(self, deployed: Deployed) -> Snapshot:
        reading = _Reading()
        for platform in PLATFORMS:
            for name, value in _named(self._ours.get(platform.key), (platform.key,), reading).items():
                if not isinstance(value, Unknown):
                    entry = ConfigEntry(EntryAddress(platform.key, name), value, self.source, deployed, self.read_file)
                    self._read_entry(platform, entry, reading)
        # A mistake in shared settings is reported at each entry that inherits it, or else where it is written.
        for name, shape in shared_shapes().items():
            if name not in reading.inherited:
                conform(self._shared(name), shape, reading.mistakes, (SHARED_KEY, name))
        reading.resources = join(reading.resources, deployed)
        return reading.snapshot(self.source)

    def _component(
        self, section: Section, name: str, arguments: Data, deployed: Deployed, cluster: Resource | None
    ) -> Snapshot:
        reading = _Reading()
        if _named({name: arguments}, (section.key,), reading):
            entry = ConfigEntry(EntryAddress(section.key, name), arguments, None, deployed, self.read_file, cluster)
            self._read_entry(section, entry, reading)
        return reading.snapshot(None)

    @cached_property
    def common(self) -> Snapshot:
        """This stack's overrides, and the mistakes outside its entries."""
        _, mistakes = self._outlined
        read = read_overrides({key: self._ours[key] for key in OVERRIDE_KEYS if key in self._ours}, self.source)
        findings = [
            *(mistake(origin_of(path, self.source), path, text) for path, text in mistakes),
            *read.findings,
            *misplaced_keys(self.config, self.project, self.source),
        ]
        overrides = read.overrides
        if self.is_project_key(f"{NAMESPACE}approvals"):
            findings += _naming_no_stack(each.origin for each in overrides.approvals if not each.stack)
            overrides = replace(overrides, approvals=tuple(each for each in overrides.approvals if each.stack))
        return Snapshot(findings=findings, overrides=overrides.for_stack(self.stack))

    @property
    def _ours(self) -> Data:
        return self._outlined[0]

    @cached_property
    def _outlined(self) -> tuple[Data, list[Mistake]]:
        """Our keys without their namespace, checked down to the entries but not within them."""
        outline: Data = {platform.key: {OTHERS: object} for platform in PLATFORMS}
        outline[SHARED_KEY] = {name: {OTHERS: object} for name in shared_shapes()} | {INHERIT: bool}
        outline |= dict.fromkeys(OVERRIDE_KEYS, object)
        ours = {key.removeprefix(NAMESPACE): value for key, value in self.config.items() if key.startswith(NAMESPACE)}
        mistakes: list[Mistake] = []
        if dig(ours, (SHARED_KEY, INHERIT)) is True:
            projects = self.projects_shared()
            if projects is None:
                mistakes.append(((SHARED_KEY, INHERIT), _NO_PROJECT))
            ours[SHARED_KEY] = over_the_projects(ours[SHARED_KEY], projects or {})
        return conform({key: value for key, value in ours.items() if value != ""}, outline, mistakes), mistakes

    def _shared(self, name: str) -> Data:
        settings = dig(self._ours, (SHARED_KEY, name))
        return settings if isinstance(settings, dict) else {}

    def _read_entry(self, section: Section, entry: ConfigEntry, reading: _Reading) -> None:
        value = entry.value
        for name, at in section.shared.items():
            value = _merged_under(value, at, self._shared(name))
            if dig(value, at[:-1]):
                reading.inherited.add(name)
        for name, key in section.fallbacks.items():
            if value.get(name) is None:
                value = value | {name: self.config.get(key) or INVALID}
                if value[name] is INVALID:
                    reading.mistakes.append(
                        ((*entry.path, name), f"This is required. Set `{key}` in the stack's config.")
                    )
        reading.own_values[entry.path] = entry.value | {name: value[name] for name in section.fallbacks}
        value = conform(value, section.shape, reading.mistakes, entry.path)
        if section.members in value:
            value[section.members] = _named(value[section.members], (*entry.path, section.members), reading)
        reading.resources += self.expand(section, entry._replace(value=value))


def _naming_no_stack(approvals: Iterable[Origin]) -> list[Finding]:
    message = "Every stack reads Pulumi.yaml, so an approval there must say which one it is for. Add `stack`."
    return [mistake(origin, (*origin.entry, "stack"), message) for origin in approvals]


def _named(entries: Any, path: FieldPath, reading: _Reading) -> Data:
    """A map of names, in which each entry is a map or Unknown. What cannot be read is noted as opaque."""
    if isinstance(entries, Unknown):
        reading.opaque[path] = entries
        return {}
    named: Data = {}
    for name, value in sorted((entries or {}).items()):  # Pulumi sorts them, and a check must agree with a preview.
        if not _USABLE_KEY.fullmatch(name):
            reading.mistakes.append(((*path, name), "A key cannot be empty, or hold `/`, `::` or a control character."))
        elif isinstance(value, dict):
            named[name] = value
        else:
            named[name] = conform(value, {}, reading.mistakes, (*path, name))
        if not isinstance(named.get(name), dict):
            reading.opaque[(*path, name)] = named.get(name, INVALID)
    return named


def _merged_under(value: Any, at: FieldPath, settings: Data) -> Any:
    """`value` with the shared settings merged under each map that `at` leads to."""
    if not isinstance(value, dict):
        return value
    if not at:
        return merged(settings, value)
    step, rest = at[0], at[1:]
    return {key: _merged_under(part, rest, settings) if step in (OTHERS, key) else part for key, part in value.items()}
