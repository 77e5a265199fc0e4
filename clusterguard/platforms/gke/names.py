"""Google's names, and the ones that we derive. Deployed stacks depend on these staying as they are."""

import re
import zlib
from collections.abc import Callable
from typing import Any, NamedTuple

from clusterguard.core.values import Data, Unknown

_LOCATION = re.compile(r"([a-z]+-[a-z]+[0-9]+)(-(?:[a-z]|ai[0-9]+[a-z]))?")

_CLUSTER_ID = re.compile(r"(?:.*/)?projects/([^/]+)/(?:locations|zones)/([^/]+)/clusters/([^/]+)")

LONGEST_AUTO_NAME = 32


class ClusterId(NamedTuple):
    """The project or the location is empty where the provider's own config gives it."""

    project: str
    location: str
    name: str

    @classmethod
    def parse(cls, text: str) -> ClusterId | None:
        match = _CLUSTER_ID.fullmatch(text)
        return cls(*match.groups()) if match else None

    @classmethod
    def of_cluster(cls, inputs: Data) -> ClusterId | None:
        parts = inputs.get("project", ""), inputs.get("location", ""), inputs.get("name")
        return cls._make(parts) if all(isinstance(part, str) for part in parts) else None

    @classmethod
    def of_pool(cls, inputs: Data) -> ClusterId | None:
        """A pool names its cluster by its id, or by its bare name."""
        cluster = inputs.get("cluster")
        if not isinstance(cluster, str):
            return None
        return cls.parse(cluster) or cls.of_cluster(inputs | {"name": last_segment(cluster)})


def derive(compute: Callable[..., Any], *values: Any) -> Any:
    """The result, or the first of the values that is unknown."""
    for value in values:
        if isinstance(value, Unknown):
            return value
    return compute(*values)


def is_location(text: str) -> bool:
    return bool(_LOCATION.fullmatch(text))


def is_zone(text: str) -> bool:
    return is_location(text) and region_of(text) != text


def region_of(location: str) -> str:
    match = _LOCATION.fullmatch(location)
    return match[1] if match else location


def last_segment(link: str) -> str:
    return link.rpartition("/")[2]


def project_in(link: str) -> str:
    """The project of a link, or "" for a bare name."""
    return link.partition("projects/")[2].partition("/")[0]


def account_in(reference: str) -> str:
    """The id of a service account, from its email, its full name or `serviceAccount:EMAIL`."""
    return last_segment(reference.removeprefix("serviceAccount:")).partition("@")[0]


def is_link_to(one: str, other: str) -> bool:
    """A state has a self link where a config has its relative path."""
    path, link = sorted((one, other), key=len)
    return link.startswith("https://") and "/" in path and link.endswith(f"/{path}")


def checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode()) >> 8:06x}"


def shortened(name: str, limit: int) -> str:
    """The name, with its end traded for a checksum if it is too long."""
    return name if len(name) <= limit else f"{name[: limit - 7].rstrip('-')}-{checksum(name)}"


def account_id(cluster_name: str) -> str:
    return shortened(f"{cluster_name}-nodes", 30)


def account_email(account: str, project: str) -> str:
    domain, _, name = project.rpartition(":")
    host = f"{name}.{domain}" if domain else name
    return f"{account}@{host}.iam.gserviceaccount.com"
