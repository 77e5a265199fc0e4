"""Whether EKS Anywhere would take a machine config's `hostOSConfiguration`."""

import base64
import re
from collections.abc import Iterator

lazy from cryptography import x509

from clusterguard.core.context import Context
from clusterguard.core.fields import Field, Problem
from clusterguard.core.rules import VALIDATION, rule
from clusterguard.core.syntax import address
from clusterguard.core.values import show
from clusterguard.platforms.tinkerbell.kinds import MACHINE_CONFIG, SOURCE
from clusterguard.platforms.tinkerbell.uri import request_uri_host

_PEM_BLOCK = re.compile(
    r"^-----BEGIN (?P<label>[^\n]*?)-----[ \t\r]*\n(?P<body>[^-]*)^-----END (?P=label)-----", re.MULTILINE
)


def _holds_certificates(text: str) -> bool:
    """Whether the text has at least one PEM block, and every block is a certificate."""
    blocks = list(_PEM_BLOCK.finditer(text))
    try:
        for block in blocks:
            x509.load_der_x509_certificate(base64.b64decode(block["body"]))
    except ValueError, x509.InvalidVersion:
        return False
    return bool(blocks)


def _is_address_or_host(text: str) -> bool:
    """EKS Anywhere checks a host name by reading it as a URL, with udp:// in front if it has no scheme."""
    if address(text):
        return True
    url = text if "://" in text else f"udp://{text}"
    return bool(request_uri_host(url))


@rule("tinkerbell-ntp-invalid", MACHINE_CONFIG, VALIDATION, source=SOURCE)
def ntp_invalid(config: Field, context: Context) -> Iterator[Problem]:
    """An NTP section lists servers, each an address or a host name.

    List at least one, or take the section out.
    """
    ntp = config["spec.hostOSConfiguration.ntpConfiguration"]
    if ntp.present and not ntp["servers"].items():
        yield ntp["servers"].problem("There are no servers.")
    for server in ntp["servers"].items():
        if not _is_address_or_host(server.text):
            yield server.problem(f"{show(server.raw)} is not an address or a host name.", "Correct it.")


@rule("tinkerbell-needs-bottlerocket", MACHINE_CONFIG, VALIDATION, source=SOURCE)
def needs_bottlerocket(config: Field, context: Context) -> Iterator[Problem]:
    """Only Bottlerocket takes certificate bundles and its own settings.

    Take this out, and build it into the image.
    """
    host = config["spec.hostOSConfiguration"]
    used = []
    if host["certBundles"].raw:
        used.append(host["certBundles"])
    if host["bottlerocketConfiguration"].raw is not None:  # Even an empty section counts.
        used.append(host["bottlerocketConfiguration"])
    for field in used:
        family = config["spec.osFamily"].text
        if family != "bottlerocket":
            yield field.problem(f"This cannot be set with the family {show(family)}.")


@rule("tinkerbell-cert-bundle-invalid", MACHINE_CONFIG, VALIDATION, source=SOURCE)
def cert_bundle_invalid(config: Field, context: Context) -> Iterator[Problem]:
    """A bundle has a name, and holds nothing but X.509 certificates in PEM.

    Name it, and paste the certificates whole.
    """
    for bundle in config["spec.hostOSConfiguration.certBundles"].items():
        if not bundle["name"].text:
            yield bundle["name"].problem("The name is missing.")
        if not _holds_certificates(bundle["data"].text):
            yield bundle["data"].problem("This has no PEM block, or one that is not a certificate.")


@rule("tinkerbell-bottlerocket-invalid", MACHINE_CONFIG, VALIDATION, source=SOURCE)
def bottlerocket_invalid(config: Field, context: Context) -> Iterator[Problem]:
    """Bottlerocket would not boot with such a setting.

    Correct it, or take it out.
    """
    settings = config["spec.hostOSConfiguration.bottlerocketConfiguration"]
    if not settings.present:
        return
    for sysctl in settings["kubernetes.allowedUnsafeSysctls"].items():
        if not sysctl.text:
            yield sysctl.problem("A sysctl cannot be empty.")
    for server in settings["kubernetes.clusterDNSIPs"].items():
        if not address(server.text):
            yield server.problem(f"{show(server.raw)} is not an IP address.")
    if settings["kubernetes.maxPods"].number < 0:
        yield settings["kubernetes.maxPods"].problem("This cannot be negative.")
    for table in (settings["kernel.sysctlSettings"], settings["boot.bootKernelParameters"]):
        if any(not key for key, _ in table.entries()):
            yield table.problem("A key cannot be empty.")
