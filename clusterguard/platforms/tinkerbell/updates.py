"""What is frozen once a machine config exists."""

from collections.abc import Iterator

from clusterguard.core.context import Context
from clusterguard.core.fields import Field, Problem
from clusterguard.core.findings import WARNING
from clusterguard.core.rules import IMMUTABILITY, rule
from clusterguard.platforms.tinkerbell.kinds import MACHINE_CONFIG, SOURCE, authorized_key

_UPSTREAM = "EKS Anywhere"
_UNCHANGED_MACHINES = "Running machines would not follow."


def _resized(field: Field, noun: str) -> Iterator[Problem]:
    now, before = field.items(), len(field.old.items())
    yield from (item.frozen(_UNCHANGED_MACHINES) for item in now[before:])
    if len(now) < before:
        yield field.problem(f"The number of {noun} falls from {before} to {len(now)}. {_UNCHANGED_MACHINES}")


def _user_changes(user: Field) -> Iterator[Problem]:
    if user["name"].changed:
        yield user["name"].frozen(_UNCHANGED_MACHINES)
    keys = user["sshAuthorizedKeys"]
    yield from _resized(keys, "keys")
    for key in keys.items()[: len(keys.old.items())]:
        if key.changed:
            was, now = (
                each.fingerprint if (each := authorized_key(at.text)) else "other text" for at in (key.old, key)
            )
            yield key.problem(f"The key changes from {was} to {now}. {_UNCHANGED_MACHINES}")


def _all_user_changes(config: Field) -> Iterator[Problem]:
    users = config["spec.users"]
    if users.items():
        yield from _resized(users, "users")
        for user in users.items()[: len(users.old.items())]:
            yield from _user_changes(user)


def _upstream_compares(problem: Problem) -> bool:
    """EKS Anywhere looks at the number of users, and at the first one's name, number of keys and first key."""
    steps = problem.field.path[2:]
    return len(steps) < 2 or (steps[0] == 0 and (len(steps) < 3 or steps[2] == 0 or problem.field.was is None))


@rule("tinkerbell-os-family-frozen", MACHINE_CONFIG, IMMUTABILITY, enforced_by=_UPSTREAM, source=SOURCE)
def os_family_frozen(config: Field, context: Context) -> Iterator[Problem]:
    """A machine config keeps its operating system. An unset family is bottlerocket.

    Add a machine config under a new name, and move the node group to it.
    """
    if config["spec.osFamily"].changed:
        yield config["spec.osFamily"].frozen(_UNCHANGED_MACHINES)


@rule("tinkerbell-users-frozen", MACHINE_CONFIG, IMMUTABILITY, enforced_by=_UPSTREAM, source=SOURCE)
def users_frozen(config: Field, context: Context) -> Iterator[Problem]:
    """Users are written to a machine once. They are paired by position, and a key's comment and options do not count.

    Add a machine config under a new name, and move the node group to it.
    """
    return filter(_upstream_compares, _all_user_changes(config))


@rule("tinkerbell-other-keys-frozen", MACHINE_CONFIG, IMMUTABILITY, source=SOURCE)
def other_keys_frozen(config: Field, context: Context) -> Iterator[Problem]:
    """EKS Anywhere compares only the first key of the first user, and so lets other users and keys drift unseen.

    Add a machine config under a new name, or approve the change.
    """
    return (problem for problem in _all_user_changes(config) if not _upstream_compares(problem))


@rule("tinkerbell-selector-frozen", MACHINE_CONFIG, IMMUTABILITY, source=SOURCE)
def selector_frozen(config: Field, context: Context) -> Iterator[Problem]:
    """A new selector leaves running machines on hardware that no longer matches. Recent EKS Anywhere allows it.

    Add a machine config under a new name, or approve the change if your version allows it.
    """
    if config["spec.hardwareSelector"].changed:
        yield config["spec.hardwareSelector"].frozen("Only future machines would follow.")


@rule("tinkerbell-image-reprovisions", MACHINE_CONFIG, IMMUTABILITY, severity=WARNING, source=SOURCE)
def image_reprovisions(config: Field, context: Context) -> Iterator[Problem]:
    """A new image URL reprovisions every machine that uses the config, even if the image is the same.

    Have spare hardware ready, or undo the edit.
    """
    if config["spec.osImageURL"].changed:
        yield config["spec.osImageURL"].problem("The image URL changes, which reprovisions the machines.")
