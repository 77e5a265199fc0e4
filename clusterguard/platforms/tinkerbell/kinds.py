"""A machine config's shape, its one default, and how its keys are normalised for comparing."""

import re
from typing import Any

from clusterguard.core.paths import dig
from clusterguard.core.shapes import OTHERS
from clusterguard.core.values import Data
from clusterguard.platforms import ssh
from clusterguard.platforms.objects import object_kind

SOURCE = "https://github.com/aws/eks-anywhere/tree/main/pkg/api/v1alpha1"

_TERM = {
    "labelSelector": {
        "matchLabels": {OTHERS: str},
        "matchExpressions": [{"key": str, "operator": str, "values": [str]}],
    }
}
_BOTTLEROCKET = {
    "kernel": {"sysctlSettings": {OTHERS: str}},
    "boot": {"bootKernelParameters": {OTHERS: [str]}},
    "kubernetes": {"allowedUnsafeSysctls": [str], "clusterDNSIPs": [str], "maxPods": int},
}
_SPEC = {
    "hardwareSelector": {OTHERS: str},
    "hardwareAffinity": {"required": [_TERM], "preferred": [{"weight": int, "hardwareAffinityTerm": _TERM}]},
    "templateRef": {"kind": str, "name": str},
    "osFamily": str,
    "osImageURL": str,
    "users": [{"name": str, "sshAuthorizedKeys": [str]}],
    "hostOSConfiguration": {
        "ntpConfiguration": {"servers": [str]},
        "certBundles": [{"name": str, "data": str}],
        "bottlerocketConfiguration": _BOTTLEROCKET,
    },
}

_KEY = re.compile(r"(\S+)[ \t]+(\S+)")
_OPTIONS = re.compile(r'(?:\\"|[^ \t"]|"(?:\\"|[^"])*+")*+[ \t]+')


def authorized_key(text: str) -> ssh.PublicKey | None:
    """The first key in the text of an authorized_keys file, past any options."""
    for line in (line.partition("\r")[0].strip() for line in text.split("\n")):
        options = _OPTIONS.match(line)
        for start in (0, options.end() if options else 0) if not line.startswith("#") else ():
            if (match := _KEY.match(line, start)) and (key := ssh.decode(match[1], match[2])):
                return key
    return None


def _normalised_user(user: Any) -> Any:
    keys = dig(user, ("sshAuthorizedKeys",))
    if not isinstance(keys, list):
        return user
    parsed = [authorized_key(text) if isinstance(text, str) else None for text in keys]
    return user | {"sshAuthorizedKeys": [key.text if key else text for key, text in zip(parsed, keys, strict=True)]}


def _prepare(body: Data, deployed: Data | None) -> Data:
    """For the rules alone: the object is deployed as written, with its keys' options and comments."""
    spec = body.get("spec", {})
    if not isinstance(spec, dict):
        return body
    spec = spec | {"osFamily": spec.get("osFamily") or "bottlerocket"}
    if isinstance(spec.get("users"), list):
        spec["users"] = [_normalised_user(user) for user in spec["users"]]
    return body | {"spec": spec}


MACHINE_CONFIG = object_kind(
    "anywhere.eks.amazonaws.com/v1alpha1",
    "TinkerbellMachineConfig",
    {"spec": _SPEC},
    noun="machine config",
    prepare=_prepare,
    removal=None,
)
