"""Google's names, and the ones that we derive. Deployed stacks depend on these staying as they are."""

import re
import zlib
from collections.abc import Callable
from typing import Any

from clusterguard.core.values import Unknown

_LOCATION = re.compile(r"([a-z]+-[a-z]+[0-9]+)(-(?:[a-z]|ai[0-9]+[a-z]))?")

LONGEST_AUTO_NAME = 32


def derive(compute: Callable[..., Any], *values: Any) -> Any:
    """The result, or the first of the values that is unknown."""
    return next((value for value in values if isinstance(value, Unknown)), None) or compute(*values)


def is_location(text: str) -> bool:
    return bool(_LOCATION.fullmatch(text))


def is_zone(text: str) -> bool:
    return is_location(text) and region_of(text) != text


def region_of(location: str) -> str:
    match = _LOCATION.fullmatch(location)
    return match[1] if match else location


def last_segment(link: str) -> str:
    return link.rpartition("/")[2]


def checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode()) >> 8:06x}"


def shortened(name: str, limit: int) -> str:
    """The name, with its end traded for a checksum if it is too long."""
    return name if len(name) <= limit else f"{name[: limit - 7].rstrip('-')}-{checksum(name)}"


def account_id(cluster_name: str) -> str:
    return shortened(f"{cluster_name}-nodes", 30)


def account_email(account: str, project: str) -> str:
    domain, _, name = project.rpartition(":")
    return f"{account}@{name}{domain and '.'}{domain}.iam.gserviceaccount.com"
