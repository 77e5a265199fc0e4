"""Cluster features that need or exclude one another."""

from collections.abc import Iterator

from clusterguard.core.context import Context
from clusterguard.core.fields import Field, Problem
from clusterguard.core.values import show
from clusterguard.platforms.gke.names import is_zone
from clusterguard.platforms.gke.rules.declare import PROVIDER, choice, cluster_of, gke_rule, pool_rule

_NAMED_PODS, _NAMED_SERVICES = (f"ipAllocationPolicy.{name}SecondaryRangeName" for name in ("cluster", "services"))
_EXCLUSIVE = (
    ("ipAllocationPolicy.clusterIpv4CidrBlock", _NAMED_PODS),
    ("ipAllocationPolicy.clusterIpv4CidrBlock", _NAMED_SERVICES),
    ("ipAllocationPolicy.servicesIpv4CidrBlock", _NAMED_SERVICES),
    ("ipAllocationPolicy.servicesIpv4CidrBlock", _NAMED_PODS),
    ("clusterIpv4Cidr", "ipAllocationPolicy"),
    ("privateClusterConfig.masterIpv4CidrBlock", "privateClusterConfig.privateEndpointSubnetwork"),
    ("loggingService", "loggingConfig"),
    ("loggingService", "monitoringConfig"),
    ("monitoringService", "monitoringConfig"),
    ("monitoringService", "loggingConfig"),
    ("nodeVersion", "removeDefaultNodePool"),
)
NOT_WITH_AUTOPILOT = (
    "removeDefaultNodePool",
    "networkPolicy",
    "enableShieldedNodes",
    "enableIntranodeVisibility",
    "defaultMaxPodsPerNode",
    "binaryAuthorization.enabled",
    "clusterAutoscaling.enabled",
    "clusterAutoscaling.resourceLimits",
    "addonsConfig.networkPolicyConfig",
    "addonsConfig.dnsCacheConfig",
    "addonsConfig.statefulHaConfig",
)
_CHOICES = {
    "datapathProvider": ("ADVANCED_DATAPATH", "LEGACY_DATAPATH", "DATAPATH_PROVIDER_UNSPECIFIED"),
    "networkingMode": ("VPC_NATIVE", "ROUTES"),
    "ipAllocationPolicy.stackType": ("IPV4", "IPV4_IPV6"),
    "deletionPolicy": ("DELETE", "PREVENT", "ABANDON"),
}


@gke_rule("gke-fields-conflict", source=PROVIDER)
def fields_conflict(cluster: Field, context: Context) -> Iterator[Problem]:
    """The provider or GKE refuses these two fields together.

    Keep one of them.
    """
    for one, other in _EXCLUSIVE:
        if cluster[one].raw not in (None, "") and cluster[other].raw not in (None, "", False):
            unknown = cluster[one].unknown or cluster[other].unknown
            yield unknown or cluster[one].problem(f"This cannot be set together with `{other}`.")
            if one.startswith("ip"):
                break


@gke_rule("gke-choice-invalid", source=PROVIDER)
def choice_invalid(cluster: Field, context: Context) -> Iterator[Problem]:
    """Some fields take only a few words, in upper case.

    Choose one of them.
    """
    for path, accepted in _CHOICES.items():
        yield from choice(cluster[path], *accepted)


@gke_rule("gke-autopilot-conflict", source=PROVIDER)
def autopilot_conflict(cluster: Field, context: Context) -> Iterator[Problem]:
    """Autopilot manages nodes and these features itself. The provider refuses such a field even when it is false.

    Take it out. If it comes from the shared settings, unset it here with `null`.
    """
    if cluster["enableAutopilot"].flag:
        for field in (cluster[path] for path in NOT_WITH_AUTOPILOT):
            if field.raw is not None:
                yield field.unknown or field.problem("This cannot be set on an Autopilot cluster.")
        if is_zone(cluster["location"].text):
            yield cluster["location"].warning("An Autopilot cluster should be regional.", "Write a region.")


@pool_rule("gke-autopilot-has-pool")
def autopilot_has_pool(pool: Field, context: Context) -> Iterator[Problem]:
    """Autopilot makes its own nodes.

    Take the pool out, or make this a Standard cluster.
    """
    cluster = cluster_of(pool, context)
    if cluster and cluster["enableAutopilot"].flag:
        yield pool.warning("GKE is likely to refuse a pool in an Autopilot cluster.")


@gke_rule("gke-private-endpoint-unlisted")
def private_endpoint_unlisted(cluster: Field, context: Context) -> Iterator[Problem]:
    """GKE refuses a private endpoint without authorized networks.

    Set `masterAuthorizedNetworksConfig`, even if only to `{}`.
    """
    field = cluster["privateClusterConfig.enablePrivateEndpoint"]
    has_ip = cluster["controlPlaneEndpointsConfig.ipEndpointsConfig.enabled"].raw is not False
    if field.flag and has_ip and not cluster["masterAuthorizedNetworksConfig"].present:
        yield field.problem("This needs `masterAuthorizedNetworksConfig`.")


@gke_rule("gke-network-policy-invalid")
def network_policy_invalid(cluster: Field, context: Context) -> Iterator[Problem]:
    """Dataplane V2 enforces network policy itself, and refuses the switch. The legacy datapath needs the add-on too.

    Take `networkPolicy` out. On the legacy datapath, set `addonsConfig.networkPolicyConfig.disabled: false` instead.
    """
    enabled, datapath = cluster["networkPolicy.enabled"], cluster["datapathProvider"]
    if enabled.flag and not cluster["enableAutopilot"].flag:
        if datapath.text == "ADVANCED_DATAPATH":
            yield enabled.problem("This cannot be on with Dataplane V2, which always enforces network policy.")
        elif cluster["addonsConfig.networkPolicyConfig.disabled"].value is not False:
            yield enabled.problem(
                "This needs the network policy add-on.", "Set `addonsConfig.networkPolicyConfig.disabled: false`."
            )
    if cluster["networkingMode"].text == "ROUTES" and datapath.text == "ADVANCED_DATAPATH":
        yield datapath.warning(
            "GKE is likely to refuse Dataplane V2 on a routes-based cluster.", "Set LEGACY_DATAPATH."
        )


@gke_rule("gke-identity-invalid")
def identity_invalid(cluster: Field, context: Context) -> Iterator[Problem]:
    """The workload pool and the RBAC group have fixed names.

    Write the name that the message gives.
    """
    pool, group = cluster["workloadIdentityConfig.workloadPool"], cluster["authenticatorGroupsConfig.securityGroup"]
    if group.text and not group.text.startswith("gke-security-groups@"):
        yield group.problem(f"This must be gke-security-groups@ and your domain, not {show(group.raw)}.")
    if pool.raw and cluster["project"].text and pool.text != (expected := f"{cluster['project'].text}.svc.id.goog"):
        yield pool.problem(f"This must be {expected}.")


@pool_rule("gke-metadata-server-needs-identity", first_pool=True)
def metadata_server_needs_identity(pool: Field, context: Context) -> Iterator[Problem]:
    """The GKE metadata server exists only with Workload Identity.

    Set the cluster's `workloadIdentityConfig.workloadPool`, or choose GCE_METADATA.
    """
    mode, cluster = pool["nodeConfig.workloadMetadataConfig.mode"], cluster_of(pool, context)
    yield from choice(mode, "GKE_METADATA", "GCE_METADATA", "MODE_UNSPECIFIED")
    needed = mode.text == "GKE_METADATA" and cluster and not cluster["enableAutopilot"].flag
    if needed and cluster and not cluster["workloadIdentityConfig.workloadPool"].raw:
        yield mode.problem("GKE_METADATA needs Workload Identity on the cluster.")
