"""What the fake's APIs share: requests, errors, and objects kept by their path."""

import copy
import hashlib
from dataclasses import dataclass
from typing import Any, NamedTuple

Json = dict[str, Any]


@dataclass(frozen=True)
class Request:
    api: str  # container, compute, iam or resourcemanager
    method: str
    path: str  # from `projects/` on, with no query
    body: Json

    @property
    def writes(self) -> bool:
        return self.method != "GET" and not self.path.endswith(":getIamPolicy")


class ApiError(Exception):
    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


class Store(dict[str, Json]):
    def __missing__(self, path: str) -> Json:
        raise ApiError(404, f"The resource '{path}' was not found")

    def require_free(self, path: str) -> None:
        if path in self:
            raise ApiError(409, f"The resource '{path}' already exists")

    def members(self, collection: str) -> dict[str, Json]:
        """The objects directly in any collection whose path ends with `collection`, oldest first."""
        return {path: item for path, item in self.items() if f"/{path}".rpartition("/")[0].endswith(f"/{collection}")}


class ClusterId(NamedTuple):
    project: str
    location: str
    name: str

    @classmethod
    def of(cls, path: str) -> ClusterId:
        """From `projects/PROJECT/locations/LOCATION/clusters/NAME`, or from the path of one of its pools."""
        _, project, _, location, _, name, *_ = path.split("/")
        return cls(project, location, name)


def relative(link: str) -> str:
    """A self link from `projects/` on."""
    return link[max(link.find("projects/"), 0) :]


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def fill(target: Json, defaults: Json) -> Json:
    """Adds, at every depth, the defaults that the target lacks."""
    for key, default in defaults.items():
        if target.get(key) in (None, "", []):
            target[key] = copy.deepcopy(default)
        elif isinstance(default, dict):
            fill(target[key], default)
    return target
