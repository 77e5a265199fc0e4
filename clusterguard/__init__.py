"""Builds Kubernetes clusters with Pulumi, and refuses an invalid or destructive change before anything is touched."""

from collections.abc import Iterable

lazy from clusterguard.program import guard_plain_resources  # The command line must not pay for importing Pulumi.

VERSION = "0.1.0"


def guard(*, also: Iterable[str] = ()) -> None:
    """Guards the clusters and pools that this Pulumi program declares. Call it before the first resource.

    :param also: The type tokens of other resources, such as "gcp:storage/bucket:Bucket". They get no rules, but are
        deleted or replaced only with an approval.
    """
    guard_plain_resources(also)
