"""Turns a `keypairs` entry into the provider's resource."""

import re

from clusterguard.core.platform import Entry
from clusterguard.core.resources import Key, Kind, Resource
from clusterguard.platforms import ssh

KEYPAIR = Kind(type="openstack:compute/keypair:Keypair", noun="keypair")

ENTRY = {"name": str, "publicKey": str, "publicKeyPath": str, "user": str, "forceDelete": bool}

_AS_NOVA_READS_IT = re.compile(r"(\S+) (\S+)( [^\r\n]*)?")


def parse_key(text: object) -> ssh.PublicKey | None:
    match = _AS_NOVA_READS_IT.fullmatch(text.strip()) if isinstance(text, str) else None
    return ssh.decode(match[1], match[2]) if match else None


def is_same_key(one: object, other: object) -> bool:
    """Whether two texts hold one key. A comment is no part of it."""
    return parse_key(one) is not None and parse_key(one) == parse_key(other)


def expand(entry: Entry) -> list[Resource]:
    value, key = entry.value, Key(KEYPAIR, entry.path)
    text, path, unreadable = value.get("publicKey"), value.get("publicKeyPath"), ""
    aliases = {("publicKey",): (*entry.path, "publicKeyPath")} if text is None and path is not None else {}
    if aliases:
        try:
            text = entry.read_file(path) if isinstance(path, str) else path
        except (OSError, ValueError) as error:
            unreadable = getattr(error, "strerror", None) or str(error)
    deployed = entry.deployed[key].body.get("publicKey") if key in entry.deployed else None
    if is_same_key(text, deployed):
        text = deployed  # The provider compares the raw text, so a new comment would replace the keypair.
    elif isinstance(text, str):
        text = text.strip()
    body = {"name": value.get("name", entry.name), "publicKey": text}
    notes = {"unreadable": unreadable}
    retained = value.get("forceDelete") is not True
    return [
        Resource(key, body, entry.origin(aliases=aliases), entry.name, written=value, settings=notes, retained=retained)
    ]
