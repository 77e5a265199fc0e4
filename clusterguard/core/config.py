"""Turns stack config, as plain data, into a version to judge."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from clusterguard.core.exceptions import EXCEPTIONS_SHAPE, read_exceptions
from clusterguard.core.findings import Source
from clusterguard.core.paths import Path, dig
from clusterguard.core.platform import Entry, Platform
from clusterguard.core.resources import Origin, Resource
from clusterguard.core.rules import SHAPE, not_checked
from clusterguard.core.shapes import OTHERS, REQUIRED, Mistake, Shape, conform
from clusterguard.core.values import INVALID, Data, Unknown, merged
from clusterguard.core.version import Version

NAMESPACE = "clusterguard:"

_USABLE_KEY = re.compile(r"(?!.*::)[^/\x00-\x1f]+")


def config_shape(platforms: Iterable[Platform]) -> Shape:
    """The shape of our config keys, without their namespace."""
    shape: Data = {"defaults": {}, **EXCEPTIONS_SHAPE}
    for platform in platforms:
        shape[platform.key] = {OTHERS: platform.shape}
        for name, path in platform.defaults.items():
            applies_to = dig(platform.shape, path).items()
            shape["defaults"][name] = {key: part for key, part in applies_to if key != REQUIRED}
    return shape


def inherited_from(platforms: Iterable[Platform], path: Path) -> list[tuple[Path, int]]:
    """Where else the value at a config path can be written, with how many leading steps each place stands for."""
    places: list[tuple[Path, int]] = []
    for platform in platforms:
        if path[:1] == (platform.key,) and len(path) > 2:
            for name, at in platform.defaults.items():
                if len(path) > 2 + len(at) and all(step in (OTHERS, path[2 + i]) for i, step in enumerate(at)):
                    places.append(((NAMESPACE + "defaults", name), 2 + len(at)))
            if path[2] in platform.settings:
                places.append(((platform.settings[str(path[2])],), 3))
    return places


def interpret(
    config: Data,
    platforms: Sequence[Platform],
    *,
    deployed: Iterable[Resource] = (),
    source: Source | None = None,
    read_file: Callable[[str], str],
) -> Version:
    """`config` holds every key of the stack, with its namespace."""
    version = Version(source=source)
    shape = config_shape(platforms)
    mistakes: list[Mistake] = []
    ours = {key.removeprefix(NAMESPACE): value for key, value in config.items() if key.startswith(NAMESPACE)}
    # Entries are checked once the defaults are merged in, so that each mistake has its entry's path.
    outline = shape | {platform.key: {OTHERS: object} for platform in platforms}
    outline["defaults"] = {name: {OTHERS: object} for name in shape["defaults"]}
    ours = conform({key: value for key, value in ours.items() if value != ""}, outline, mistakes)
    by_key = {resource.key: resource for resource in deployed}
    inherited: set[str] = set()

    for platform in platforms:
        for key, value in _named(ours.get(platform.key), (platform.key,), version, mistakes).items():
            if isinstance(value, Unknown):
                continue
            path: Path = (platform.key, key)
            for name, at in platform.defaults.items():
                value = _under(value, at, _defaults(ours, name))
                if dig(value, at[:-1]):
                    inherited.add(name)
            value = _with_settings(value, platform, config, path, mistakes)
            value = conform(value, platform.shape, mistakes, path)
            if platform.members in value:
                value[platform.members] = _named(value[platform.members], (*path, platform.members), version, mistakes)
            version.resources += platform.expand(Entry(path, value, source, by_key, read_file))
    for name in shape["defaults"].keys() - inherited:
        conform(_defaults(ours, name), shape["defaults"][name], mistakes, ("defaults", name))

    read_exceptions(ours, version, mistakes)
    for path, text in mistakes:
        version.findings.append(SHAPE.finding(origin_of(platforms, path, source), path, text, remedy=""))
    version.findings += [
        not_checked(origin_of(platforms, at, source), at, why)
        for at, why in version.opaque.items()
        if why is not INVALID
    ]
    return version


def origin_of(platforms: Iterable[Platform], path: Path, source: Source | None) -> Origin:
    """The origin of the entry or member that a config path lies in."""
    in_member = len(path) > 3 and any((path[0], path[2]) == (each.key, each.members) for each in platforms)
    return Origin.of_entry(path[: 4 if in_member else 2], source)


def _defaults(ours: Data, name: str) -> Data:
    defaults = dig(ours, ("defaults", name))
    return defaults if isinstance(defaults, dict) else {}


def _named(entries: Any, path: Path, version: Version, mistakes: list[Mistake]) -> Data:
    """A map of names, in which each entry is a map or Unknown. What cannot be read is recorded as opaque."""
    if isinstance(entries, Unknown):
        version.opaque[path] = entries
        return {}
    named: Data = {}
    for name, value in sorted((entries or {}).items()):  # Pulumi sorts them, and both doors must agree.
        if _USABLE_KEY.fullmatch(name):
            named[name] = value if isinstance(value, dict) else conform(value, {}, mistakes, (*path, name))
        else:
            mistakes.append(((*path, name), "A key cannot be empty, or hold `/`, `::` or a control character."))
        if not isinstance(named.get(name), dict):
            version.opaque[(*path, name)] = named.get(name, INVALID)
    return named


def _under(value: Any, at: Path, defaults: Data) -> Any:
    """`value` with the defaults merged under each map that `at` leads to."""
    if not isinstance(value, dict):
        return value
    if not at:
        return merged(defaults, value)
    return {key: _under(part, at[1:], defaults) if at[0] in (OTHERS, key) else part for key, part in value.items()}


def _with_settings(value: Data, platform: Platform, config: Data, path: Path, mistakes: list[Mistake]) -> Data:
    for name, key in platform.settings.items():
        if value.get(name) is None:
            value = value | {name: config.get(key) or INVALID}
            if value[name] is INVALID:
                mistakes.append(((*path, name), f"This is required. Set `{key}` in the stack's config."))
    return value
