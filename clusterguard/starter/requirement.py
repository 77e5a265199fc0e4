"""Names the source that this copy of clusterguard was installed from."""

import json
import re
from importlib.metadata import PackageNotFoundError, distribution
from typing import Any

from clusterguard import VERSION

# A user name or token in a web address. One that is a variable, such as ${TOKEN}, is no secret.
_CREDENTIALS = re.compile(r"^(https?://)(?!\$\{\w+\}(?::\$\{\w+\})?@)[^/]*@")


def own_requirement() -> str:
    try:
        record = distribution("clusterguard").read_text("direct_url.json")
    except PackageNotFoundError:
        record = None
    return requirement_from(json.loads(record) if record else None)


def requirement_from(source: dict[str, Any] | None) -> str:
    """`source` is the installer's `direct_url.json`. A package that came from an index has none."""
    if source is None:
        return f"clusterguard=={VERSION}"
    url = _CREDENTIALS.sub(r"\1", source["url"])
    if checkout := source.get("vcs_info"):
        url = f"{checkout['vcs']}+{url}@{checkout['commit_id']}"
    if folder := source.get("subdirectory"):
        url += f"#subdirectory={folder}"
    return f"clusterguard @ {url}"


def is_local(requirement: str) -> bool:
    return "file://" in requirement
