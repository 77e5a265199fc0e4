"""What Gardener's own API server asks of any Shoot."""

from collections.abc import Iterator

from clusterguard.core.context import Context
from clusterguard.core.fields import Field, Problem
from clusterguard.core.syntax import cidr
from clusterguard.core.values import show
from clusterguard.platforms.gardener.rules.declare import POOLS, core_rule, version


@core_rule("gardener-binding-choice-invalid")
def binding_choice_invalid(shoot: Field, context: Context) -> Iterator[Problem]:
    """A Shoot with pools has exactly one binding.

    Set `credentialsBindingName` alone.
    """
    older, newer = shoot["spec.secretBindingName"], shoot["spec.credentialsBindingName"]
    if shoot[POOLS].items() and ((older.present and newer.present) or not (older.text or newer.text)):
        yield older.problem("Exactly one of `secretBindingName` and `credentialsBindingName` must be set.")


@core_rule("gardener-field-retired")
def field_retired(shoot: Field, context: Context) -> Iterator[Problem]:
    """From Kubernetes 1.34, Gardener refuses `secretBindingName` and `cloudProfileName`.

    Move to `credentialsBindingName` and `cloudProfile.name`.
    """
    binding, profile = shoot["spec.secretBindingName"], shoot["spec.cloudProfileName"]
    mirrored = shoot.old.present and not profile.changed and profile.text == shoot["spec.cloudProfile.name"].text
    for field in [binding] if mirrored else [binding, profile]:
        if field.present and version(shoot["spec.kubernetes.version"].text) >= (1, 34):
            yield field.problem("This cannot be set from Kubernetes 1.34.")


@core_rule("gardener-pool-version-skew")
def pool_version_skew(shoot: Field, context: Context) -> Iterator[Problem]:
    """Nodes are never newer than the control plane, and at most three minor versions behind it.

    Change the pool's version, or take it out to follow the Shoot's.
    """
    for field in (pool["kubernetes.version"] for pool in shoot[POOLS].items()):
        if field.present:
            text = shoot["spec.kubernetes.version"].text
            own, shoots = version(field.text), version(text)
            if not own:
                yield field.problem(f"This must be a version, not {show(field.raw)}.")
            elif shoots and (own > shoots or (own[0], own[1] + 4) <= shoots[:2]):
                yield field.problem(
                    f"{field.text} is {'above' if own > shoots else 'too far below'} the Shoot's {text}."
                )


@core_rule("gardener-range-invalid")
def range_invalid(shoot: Field, context: Context) -> Iterator[Problem]:
    """Gardener takes only whole ranges: an address with no host bits, and a length.

    Write a range such as 10.250.0.0/16.
    """
    for field in (shoot["spec.networking"][name] for name in ("nodes", "pods", "services")):
        if field.present and not cidr(field.text):
            yield field.problem(f"{show(field.raw)} is not a range.")
