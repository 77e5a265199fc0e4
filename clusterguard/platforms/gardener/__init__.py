"""Gardener Shoots, with the rules of its OpenStack extension."""

from clusterguard.core.platform import ConfigEntry, Platform
from clusterguard.core.resources import Resource
from clusterguard.core.rules import Check
from clusterguard.platforms.dry_run import Annotated
from clusterguard.platforms.gardener.kinds import CONTEXT_KINDS, SHOOT
from clusterguard.platforms.gardener.look_up import look_up
from clusterguard.platforms.objects import from_entry
from clusterguard.platforms.shapes import own_keys
lazy from clusterguard.platforms.gardener.checks import CHECKS

# Gardener deletes no Shoot that lacks this. It goes on with the update that lifts deletion protection.
_CONFIRMATION = Annotated({"confirmation.gardener.cloud/deletion": "true"})


def _expand(entry: ConfigEntry) -> list[Resource]:
    shoot = from_entry(SHOOT, entry, namespace=entry.value["namespace"])
    return [shoot if shoot.lifecycle.protected else shoot.with_fact(_CONFIRMATION)]


def _checks() -> tuple[Check, ...]:
    return CHECKS


GARDENER = Platform(
    key="shoots",
    component="clusterguard:index:Shoot",
    kinds=(SHOOT, *CONTEXT_KINDS),
    checks=_checks,
    shape=own_keys("shoots") | {"spec": SHOOT.shape["spec"]},
    expand=_expand,
    look_up=look_up,
)
