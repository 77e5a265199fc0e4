"""SSH public keys, read from their wire format.

We parse them ourselves because no library reads every type of key that Nova and EKS Anywhere accept.
"""

import base64
import hashlib
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

lazy from cryptography.hazmat.primitives.asymmetric import ec

from clusterguard.core.fields import Field, Problem

_CERTIFICATE = "-cert-v01@openssh.com"
# The fields that follow the type's name in each type of key. Each is a string: a 4-byte length, then that many bytes.
_KEY_FIELDS = {
    "ssh-rsa": ("exponent", "modulus"),
    "ssh-dss": ("p", "q", "g", "y"),
    "ssh-ed25519": ("point",),
    "ecdsa-sha2-nistp256": ("curve", "point"),
    "ecdsa-sha2-nistp384": ("curve", "point"),
    "ecdsa-sha2-nistp521": ("curve", "point"),
    "sk-ssh-ed25519@openssh.com": ("point", "application"),
    "sk-ecdsa-sha2-nistp256@openssh.com": ("curve", "point", "application"),
}
# The fields that follow the key in a certificate. They are strings too, except for those in _NUMBER_WIDTHS.
_CERTIFICATE_FIELDS = (
    "serial",
    "role",
    "key id",
    "principals",
    "valid after",
    "valid before",
    "critical options",
    "extensions",
    "reserved",
    "signature key",
    "signature",
)
_NUMBER_WIDTHS = {"serial": 8, "role": 4, "valid after": 8, "valid before": 8}
_LENGTH_WIDTH = 4
_ED25519_POINT_WIDTH = 32


class PublicKey(NamedTuple):
    type: str
    blob: bytes
    rsa_bits: int
    """0 for a key of another type."""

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
    key_type = _key_type(type)
    if key_type not in _KEY_FIELDS:
        return None
    if type.endswith(_CERTIFICATE):
        names = ("type", "nonce", *_KEY_FIELDS[key_type], *_CERTIFICATE_FIELDS)
    else:
        names = ("type", *_KEY_FIELDS[key_type])
    try:
        blob = base64.b64decode(encoded, validate=True)
        fields = _split(blob, names)
        if fields["type"] != type.encode():
            return None
        if "ed25519" in key_type and len(fields["point"]) != _ED25519_POINT_WIDTH:
            return None
        if "ecdsa" in key_type:
            _check_point(key_type, fields["curve"], fields["point"])
    except KeyError, ValueError:
        return None
    rsa_bits = int.from_bytes(fields["modulus"]).bit_length() if key_type == "ssh-rsa" else 0
    return PublicKey(type, blob, rsa_bits)


def weakness(field: Field, key: PublicKey | None) -> Iterator[Problem]:
    if key and key.type.startswith("ssh-dss"):
        yield field.problem(f"The key {key.fingerprint} is DSA.")
    elif key and key.type.startswith("ssh-rsa") and key.rsa_bits < 2048:
        yield field.problem(f"The key {key.fingerprint} is RSA of {key.rsa_bits} bits.")


def _key_type(type: str) -> str:
    """For a certificate's type, that of the key inside it. Any other type is returned as it is."""
    if not type.endswith(_CERTIFICATE):
        return type
    if type.startswith("sk-"):
        return type.removesuffix(_CERTIFICATE) + "@openssh.com"
    return type.removesuffix(_CERTIFICATE)


def _split(blob: bytes, names: tuple[str, ...]) -> dict[str, bytes]:
    """The blob's fields by name. It raises ValueError unless they fill the blob exactly."""
    fields, at = {}, 0
    for name in names:
        if name in _NUMBER_WIDTHS:
            width = _NUMBER_WIDTHS[name]
        else:
            width = int.from_bytes(blob[at : at + _LENGTH_WIDTH])
            at += _LENGTH_WIDTH
        fields[name] = blob[at : at + width]
        at += width
    if at != len(blob):
        raise ValueError("cut short, or followed by other bytes")
    return fields


def _check_point(type: str, curve: bytes, point: bytes) -> None:
    """Raises ValueError or KeyError unless the curve is the one that the type names, and the point lies on it."""
    if f"-{curve.decode()}" not in type:
        raise ValueError("another curve")
    curves = {b"nistp256": ec.SECP256R1(), b"nistp384": ec.SECP384R1(), b"nistp521": ec.SECP521R1()}
    ec.EllipticCurvePublicKey.from_encoded_point(curves[curve], point)
