"""Finds the entry of a cloud profile that offers a floating pool, exactly as the OpenStack extension does."""

from clusterguard.core.values import Data


def find_floating_pool(entries: list[Data], name: str, region: str, domain: str | None) -> Data | None:
    """Entries for this region and domain come first, then those for one of the two, then those for anyone."""
    usable = [
        entry for entry in entries if entry.get("region", region) == region and entry.get("domain", domain) == domain
    ]
    exact, regional, by_domain, anyone = (
        [entry for entry in usable if ("region" in entry, "domain" in entry) == given]
        for given in ((True, True), (True, False), (False, True), (False, False))
    )
    if best := _best(exact, name):
        return best
    if _constraints(exact):
        regional, by_domain, anyone = _unconstraining(regional), _unconstraining(by_domain), _unconstraining(anyone)

    in_region, in_domain = _best(regional, name), _best(by_domain, name)
    of_region, of_domain = _constraints(regional), _constraints(by_domain)
    if in_region and (in_domain or not of_domain):
        return in_region
    if in_domain and not in_region and not of_region:
        return in_domain
    # Upstream opens the entries for anyone again when both groups constrain but share no pattern.
    if bool(of_region) != bool(of_domain) or of_region & of_domain:
        anyone = _unconstraining(anyone)
    return _best(anyone, name)


def _constraints(entries: list[Data]) -> set[str]:
    return {entry.get("name", "") for entry in entries if not entry.get("nonConstraining")}


def _unconstraining(entries: list[Data]) -> list[Data]:
    return [entry for entry in entries if entry.get("nonConstraining")]


def _best(entries: list[Data], name: str) -> Data | None:
    scored = [(score, entry) for entry in entries if (score := _score(entry.get("name", ""), name)) is not None]
    return max(scored, key=lambda pair: pair[0])[1] if scored else None


def _score(pattern: str, name: str) -> int | None:
    """How many bytes of the name a pattern spells out, if it matches."""
    if pattern == name != "*":
        return len(name.encode())
    matches = (pattern.endswith("*") and name.startswith(pattern[:-1])) or (
        pattern.startswith("*") and name.endswith(pattern[1:])
    )
    return len(pattern.encode()) - 1 if matches else None
