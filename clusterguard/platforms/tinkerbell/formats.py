"""The formats of text that EKS Anywhere's validators accept, however loose they are."""

import re

lazy import yaml

from clusterguard.core.syntax import address
from clusterguard.platforms.text_formats import Format, pattern
from clusterguard.platforms.tinkerbell.uri import request_uri_host

# The validator looks for a domain anywhere in the text, so the shortest that can match is enough.
_PART_OF_A_DOMAIN = re.compile(r"[a-z0-9]\.[a-z0-9][a-z0-9-]{0,61}[a-z0-9]")
_HOST_AND_PORT = re.compile(r"(?:\[[^\[\]]+\]|[^:\[\]\s/@]+):(?P<port>[^:]*)")
_DEEPEST_YAML = 1000


def _is_port(text: str) -> bool:
    return bool(re.fullmatch(r"\+?[0-9]{1,18}", text)) and 1 <= int(text) <= 65535


def _is_proxy(text: str) -> bool:
    """Whatever starts with http is read as a URL. Upstream also looks the host up, which we cannot."""
    host = request_uri_host(text) if text.startswith("http") else text
    match = _HOST_AND_PORT.fullmatch(host or "")
    return bool(match and _is_port(match["port"]))


def _is_yaml(text: str) -> bool:
    """Only the first document is read, and only its syntax."""
    depth = 0
    try:
        for event in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            if isinstance(event, yaml.CollectionStartEvent):
                depth += 1
            elif isinstance(event, yaml.CollectionEndEvent):
                depth -= 1
            if isinstance(event, yaml.DocumentEndEvent) or depth > _DEEPEST_YAML:
                break
    except yaml.YAMLError, UnicodeError:
        return False
    return depth == 0


CLUSTER_NAME = pattern("2 to 35 letters, digits and dashes, with a letter first", "rack-1", "[A-Za-z][A-Za-z0-9-]+", 35)
ALTERNATIVE_NAME = Format(
    "an IP address or a domain name", "api.example.org", lambda text: address(text) or _PART_OF_A_DOMAIN.search(text)
)
PORT = Format("a port from 1 to 65535", '"443"', _is_port)
PROXY = Format("a host and a port", "http://proxy.example.org:3128", _is_proxy)
REQUEST_URI = Format("a URL", "https://images.example.org/path", lambda text: request_uri_host(text) is not None)
UNIX_SOCKET = pattern("a unix: URL", "unix:///var/run/kms.sock", r"(?i:unix):[^\x00-\x1f\x7f]*")
YAML = Format("YAML", "{kind: Policy}", _is_yaml)
