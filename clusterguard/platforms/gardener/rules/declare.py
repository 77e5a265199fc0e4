"""How Gardener's rules are declared, and the conventions that they share."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import wraps
from typing import Any

from clusterguard.core.context import Context
from clusterguard.core.fields import Field, Problem
from clusterguard.core.rules import IMMUTABILITY, VALIDATION, Category, Check, Test, rule
from clusterguard.core.shapes import suggest
from clusterguard.core.values import show
from clusterguard.platforms.conditions import Condition, Site
from clusterguard.platforms.gardener.cloud_profile import CloudProfile
from clusterguard.platforms.gardener.garden import Garden
from clusterguard.platforms.gardener.kinds import IN_PLACE, SHOOT, UNDECODED
from clusterguard.platforms.tables import Group, Row, table

INFRA, CONTROL_PLANE, POOLS = (
    f"spec.provider.{name}" for name in ("infrastructureConfig", "controlPlaneConfig", "workers")
)
HAS_POOLS = Condition("the Shoot has pools", lambda site: site.root[POOLS].items())

_POOL_DEPTH = len(("spec", "provider", "workers", 0))
_MOST_NAMES_SHOWN = 12
_ADMISSION = "https://github.com/gardener/gardener/blob/master/plugin/pkg/shoot/validator/admission.go"
_GARDENER = "https://github.com/gardener/gardener/blob/master/pkg/api/core/validation/shoot.go"
_EXTENSION = (
    "https://github.com/gardener/gardener-extension-provider-openstack/tree/master/pkg/apis/openstack/validation"
)
_SAFE_NAME = re.compile(r"[^{}\[\]\n]{1,255}")
_HYPHENATED = r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_UUID = re.compile(rf"(urn:uuid:)?{_HYPHENATED}|\{{{_HYPHENATED}\}}|[0-9a-f]{{32}}", re.IGNORECASE)


def core_rule(id: str, category: Category = VALIDATION, **details: Any) -> Callable[[Test], Check]:
    """A rule of Gardener's own API server, for every Shoot."""
    usual = {"source": _GARDENER}
    if category is IMMUTABILITY:
        usual["enforced_by"] = "Gardener"
    return rule(id, SHOOT, category, **usual | details)


def openstack_rule(
    id: str, category: Category = VALIDATION, *, needs: str = "", **details: Any
) -> Callable[[Callable[[Field, Garden], Iterable[Problem]]], Check]:
    """A rule of the OpenStack extension. It is passed over while the provider config that it `needs` is missing."""

    def register(check: Callable[[Field, Garden], Iterable[Problem]]) -> Check:
        @wraps(check)
        def in_scope(shoot: Field, context: Context) -> Iterable[Problem]:
            if UNDECODED not in shoot.raw or (needs and shoot[needs].raw is None):
                return ()
            return check(shoot, context.once(Garden, shoot))

        return core_rule(id, category, **{"source": _EXTENSION} | details)(in_scope)

    return register


def profile_rule(
    id: str, **details: Any
) -> Callable[[Callable[[Field, Garden, CloudProfile], Iterable[Problem]]], Check]:
    """A rule that compares any Shoot with its cloud profile. It is passed over while that is not at hand."""

    def register(check: Callable[[Field, Garden, CloudProfile], Iterable[Problem]]) -> Check:
        @wraps(check)
        def in_scope(shoot: Field, context: Context) -> Iterable[Problem]:
            garden = context.once(Garden, shoot)
            return check(shoot, garden, garden.cloud_profile) if garden.cloud_profile else ()

        return core_rule(id, source=_ADMISSION, **details)(in_scope)

    return register


def core_table(id: str, reason: str, *rows: Row | Group) -> Check:
    return table(id, SHOOT, reason, *rows, version=_version_at, source=_GARDENER, ratchets=True)


def _version_at(site: Site) -> str:
    """Within a pool, that pool's version."""
    garden, path = site.context.once(Garden, site.root), site.here.path
    return garden.version_of(site.root.at(path[:_POOL_DEPTH])) if "workers" in path else garden.version


def not_offered(field: Field, offered: Collection[str]) -> Problem:
    if len(offered) > _MOST_NAMES_SHOWN:
        hint = suggest(field.text, offered)
    else:
        hint = f" The profile has {', '.join(offered) or 'none'}."
    return field.problem(f"{show(field.raw)} is not on offer.{hint}")


def ratcheted(problem: Problem, touched: bool) -> Problem:
    """Withdrawing an offer must not freeze the clusters that took it."""
    return problem._replace(is_deployed=not touched)


def safe_name(field: Field, *, required: bool = False) -> Iterator[Problem]:
    if (required or field.present) and not _SAFE_NAME.fullmatch(field.text):
        yield field.problem(
            f"This must be 1 to 255 characters with no brace, bracket or line feed, not {show(field.raw)}."
        )


def uuid(field: Field, *, required: bool = False) -> Iterator[Problem]:
    if (required or field.present) and not _UUID.fullmatch(field.text):
        yield field.problem(f"This must be a UUID, not {show(field.raw)}.")


def is_in_place(pool: Field) -> bool:
    return pool["updateStrategy"].text in IN_PLACE


def kept_pools(shoot: Field) -> list[Field]:
    return [pool for pool in shoot[POOLS].named() if pool.old.present]
