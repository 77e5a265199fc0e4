"""SSH public keys, read from their wire format. No library takes every type that Nova and EKS Anywhere do."""

import base64
import hashlib
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from clusterguard.core.fields import Field, Problem

_CERTIFICATE = "-cert-v01@openssh.com"
_FIELD_COUNTS = {
    "ssh-rsa": 2,
    "ssh-dss": 4,
    "ssh-ed25519": 1,
    **{f"ecdsa-sha2-nistp{bits}": 2 for bits in (256, 384, 521)},
    "sk-ssh-ed25519@openssh.com": 2,
    "sk-ecdsa-sha2-nistp256@openssh.com": 3,
}
# What follows a certificate's key: the width of each number, and 0 for each length-prefixed string.
_CERTIFICATE_TAIL = (8, 4, 0, 0, 8, 8, 0, 0, 0, 0, 0)


class PublicKey(NamedTuple):
    type: str
    blob: bytes
    rsa_bits: int

    @property
    def fingerprint(self) -> str:
        """As Nova and `ssh-keygen -E md5` give it."""
        return hashlib.md5(self.blob, usedforsecurity=False).digest().hex(":")

    @property
    def text(self) -> str:
        return f"{self.type} {base64.b64encode(self.blob).decode()}"


@lru_cache(maxsize=1024)
def decode(type: str, encoded: str) -> PublicKey | None:
    """The key, if the base64 holds a complete one of that type."""
    is_certificate = type.endswith(_CERTIFICATE)
    plain = type.removesuffix(_CERTIFICATE) + "@openssh.com" * (is_certificate and type.startswith("sk-"))
    try:
        blob = base64.b64decode(encoded, validate=True)
        count = _FIELD_COUNTS[plain]
        name, *fields = _split(blob, (0,) * (1 + is_certificate + count) + _CERTIFICATE_TAIL * is_certificate)
        fields = fields[is_certificate:]
        if name != type.encode() or ("ed25519" in plain and len(fields[0]) != 32):
            return None
        if "ecdsa" in plain:
            _check_point(plain, *fields[:2])
    except (KeyError, ValueError):
        return None
    return PublicKey(type, blob, int.from_bytes(fields[1]).bit_length() if plain == "ssh-rsa" else 0)


def weakness(field: Field, key: PublicKey | None) -> Iterator[Problem]:
    if key and key.type.startswith("ssh-dss"):
        yield field.problem(f"The key {key.fingerprint} is DSA.")
    elif key and key.type.startswith("ssh-rsa") and key.rsa_bits < 2048:
        yield field.problem(f"The key {key.fingerprint} is RSA of {key.rsa_bits} bits.")


def _split(blob: bytes, widths: tuple[int, ...]) -> list[bytes]:
    fields, at = [], 0
    for width in widths:
        start = at if width else at + 4
        at = start + (width or int.from_bytes(blob[at:start]))
        fields.append(blob[start:at])
    if at != len(blob):
        raise ValueError("cut short, or followed by other bytes")
    return fields


def _check_point(type: str, curve: bytes, point: bytes) -> None:
    from cryptography.hazmat.primitives.asymmetric import ec  # Only an ECDSA key pays for the import.

    if f"-{curve.decode()}" not in type:
        raise ValueError("another curve")
    curves = {b"nistp256": ec.SECP256R1(), b"nistp384": ec.SECP384R1(), b"nistp521": ec.SECP521R1()}
    ec.EllipticCurvePublicKey.from_encoded_point(curves[curve], point)
