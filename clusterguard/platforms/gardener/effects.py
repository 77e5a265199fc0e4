"""What an edit does to a Shoot's pools. The triggers of a rolling update are those of Gardener's shoot_updates.md."""

from collections.abc import Iterator
from typing import Any

from clusterguard.core.changes import Effect, FieldEffect, Inner, capacity_note
from clusterguard.core.fields import Field
from clusterguard.core.paths import Item, dig
from clusterguard.platforms.gardener.kinds import IN_PLACE, SHOOT
from clusterguard.platforms.object_effects import describing, is_at

_WORKERS = ("spec", "provider", "workers")
_VERSION = ("kubernetes", "version")
_ROLLING = ("machine.type", "machine.image.name", "machine.image.version", "volume.type", "volume.size", "cri.name")
_KUBELET = [
    f"kubernetes.kubelet.{name}" for name in ("kubeReserved", "systemReserved", "evictionHard", "cpuManagerPolicy")
]


def _effects(leaf: Field, shoot: Field) -> Iterator[FieldEffect]:
    step = leaf.path[len(_WORKERS)] if leaf.path[: len(_WORKERS)] == _WORKERS and leaf.path != _WORKERS else None
    if isinstance(step, Item):
        at = (*_WORKERS, step)
        pool = Field(shoot.resource, dig(shoot.raw, at), dig(shoot.was, at), at)
        effect, note = _of_pool(leaf, pool, shoot)
        yield FieldEffect(leaf, effect, note, Inner("pool", step.name, pool.path))
    elif leaf.path == ("spec", "hibernation", "enabled") and leaf.raw is True:
        yield FieldEffect(leaf, Effect.LOSE_CAPACITY, "every node goes until it wakes")
    elif rolled := _pools_rolled_by(leaf, shoot):
        yield FieldEffect(leaf, Effect.RECREATE_NODES, f"pools: {', '.join(rolled)}")
    else:
        yield FieldEffect(leaf)


def _of_pool(leaf: Field, pool: Field, shoot: Field) -> tuple[Effect, str]:
    if pool.raw is None:
        return Effect.DELETE, ""
    if pool.was is None:
        return Effect.CREATE, ""
    if is_at(leaf, pool.path, "maximum") and type(leaf.raw) is type(leaf.was) is int and leaf.raw < leaf.was:
        return Effect.LOSE_CAPACITY, capacity_note(leaf.was, leaf.raw)
    is_trigger = is_at(leaf, pool.path, *_ROLLING, *_KUBELET)
    if leaf.path == (*pool.path, *_VERSION):
        is_trigger = _changes_minor(pool.raw, pool.was, shoot)
    if is_trigger and dig(pool.raw, ("updateStrategy",)) in IN_PLACE:
        return Effect.UPDATE, "its nodes are drained and updated in place"
    if is_trigger:
        return Effect.RECREATE_NODES, ""
    if is_at(leaf, pool.path, "providerConfig"):
        return Effect.RECREATE_NODES, "the provider's extension may be able to keep them"
    return Effect.UPDATE, ""


def _pools_rolled_by(leaf: Field, shoot: Field) -> list[str]:
    """The deployed pools whose nodes an edit outside them recreates."""
    pools = dig(shoot.raw, _WORKERS)
    rolled = []
    for pool in pools if isinstance(pools, list) else ():
        name = str(dig(pool, ("name",)))
        old = dig(shoot.was, (*_WORKERS, Item(-1, name)))
        if old and dig(pool, ("updateStrategy",)) not in IN_PLACE and _rolls(leaf, pool, old, shoot):
            rolled.append(name)
    return rolled


def _rolls(leaf: Field, pool: Any, old: Any, shoot: Field) -> bool:
    if leaf.path == ("spec", *_VERSION):
        return dig(pool, _VERSION) is None and _changes_minor(pool, old, shoot)
    if leaf.path == ("spec", "systemComponents", "nodeLocalDNS", "enabled") and bool(leaf.raw) != bool(leaf.was):
        is_ipvs = dig(shoot.raw, ("spec", "kubernetes", "kubeProxy", "mode")) == "IPVS"
        return is_ipvs or _minor(pool, shoot.raw) < (1, 34)
    return is_at(leaf, ("spec",), *_KUBELET) and dig(pool, ("kubernetes", "kubelet")) is None


def _changes_minor(pool: Any, old: Any, shoot: Field) -> bool:
    return _minor(pool, shoot.raw) != _minor(old, shoot.was)


def _minor(pool: Any, shoot: Any) -> tuple[int, ...]:
    """A pool follows its Shoot's version unless it has its own."""
    version = str(dig(pool, _VERSION) or dig(shoot, ("spec", *_VERSION)))
    return tuple(int(part) for part in version[:20].split(".")[:2] if part.isdecimal())


DESCRIBERS = {SHOOT: describing(_effects)}
