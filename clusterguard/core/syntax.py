"""Small syntaxes that several platforms share."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from ipaddress import IPv4Network, IPv6Network, ip_network

Network = IPv4Network | IPv6Network

_CIDR = re.compile(r"[0-9A-Fa-f:.]+/[0-9]{1,3}")


@lru_cache(maxsize=4096)
def cidr(text: str, *, host_bits: bool = False) -> Network | None:
    """The range, if the text is an address, `/` and a decimal length, with no host bits unless they are allowed."""
    try:
        return ip_network(text, strict=not host_bits) if _CIDR.fullmatch(text) else None
    except ValueError:
        return None


def address(text: str) -> Network | None:
    """A plain IP address, as the range that holds only it."""
    return cidr(f"{text}/{128 if ':' in text else 32}")


def is_open(text: str) -> bool:
    """Whether a range is wider than any one organisation's, as 0.0.0.0/0 and its two halves are."""
    network = cidr(text, host_bits=True)
    return bool(network and network.prefixlen < (8 if network.version == 4 else 7))


def overlap(one: Network, other: Network) -> bool:
    return inside(one, other) or inside(other, one)


def overlapping[T](ranges: Iterable[tuple[Network, T]]) -> Iterator[tuple[tuple[Network, T], tuple[Network, T]]]:
    """Each range that overlaps another, with one such other. Sorting keeps this from being quadratic."""
    widest, reported = None, False
    for entry in sorted(ranges, key=lambda entry: (entry[0].version, entry[0].network_address, entry[0].prefixlen)):
        if widest and inside(entry[0], widest[0]):
            yield entry, widest
            if not reported:
                yield widest, entry
            reported = True
        else:
            widest, reported = entry, False


def inside(inner: Network, outer: Network) -> bool:
    """Whether one range lies within another, or equals it. Ranges of different families never do."""
    return inner.version == outer.version and inner.prefixlen >= outer.prefixlen and inner.network_address in outer
