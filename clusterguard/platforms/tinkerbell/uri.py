"""What Go's url.ParseRequestURI accepts, which is all that EKS Anywhere asks of a URL."""

import re

from clusterguard.core.syntax import address

_URI = re.compile(r"(?:(?P<scheme>[A-Za-z][A-Za-z0-9+.-]*):)?(?P<rest>[^?]*)(\?.*)?")
_HOST = re.compile(r"(?:\[(?P<address>[^\]%]*)(%25[^\]]*)?\]|(?P<name>[^ #\\^`{|}\[\]]*?))(?P<port>:[0-9]*)?")
_USER = re.compile(r"[A-Za-z0-9._:~!$&'()*+,;=%@-]*")
_BAD_ESCAPE = re.compile(r"%(?![0-9A-Fa-f]{2})")
_ASCII_ESCAPE = re.compile(r"%(?!25)[0-7]")
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")


def request_uri_host(text: str) -> str | None:
    """The host, which may be empty, or None if the text is not a request URI."""
    uri = None if _CONTROL.search(text) else _URI.fullmatch(text)
    if not uri or not uri["rest"].startswith("/"):
        return "" if text == "*" or (uri and uri["scheme"]) else None
    if _BAD_ESCAPE.search(uri["rest"]):
        return None
    if not (uri["scheme"] and uri["rest"].startswith("//")):
        return ""
    user, _, authority = uri["rest"][2:].partition("/")[0].rpartition("@")
    host = _HOST.fullmatch(authority)
    if not host or not _USER.fullmatch(user) or _ASCII_ESCAPE.search(authority):
        return None
    if host["address"] is not None:
        return authority if ":" in host["address"] and address(host["address"]) else None
    return None if ":" in host["name"] and not host["port"] else authority
