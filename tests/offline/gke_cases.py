"""One thing wrong at a time, with the rule that says so: (rule, severity, path, edits)."""

import base64

from tests.support import BATCH, GENERAL, KEY, OTHER_KEY, WEB

C, P = "gkeClusters.web", "gkeClusters.web.nodePools.general"
N, NODES = f"{P}.nodeConfig", f"{GENERAL}/nodeConfig"
E, W = "error", "warning"


def rsa_key(bits):
    parts = (b"ssh-rsa", b"\x01\x00\x01", (1 << bits - 1 | 1).to_bytes(bits // 8 + 1))
    return "ssh-rsa " + base64.b64encode(b"".join(len(part).to_bytes(4) + part for part in parts)).decode()


def window(hours, recurrence, *exclusions):
    times = {"startTime": "2027-01-02T00:00:00Z", "endTime": f"2027-01-02T{hours:02}:00:00Z"}
    policy = {"recurringWindow": times | {"recurrence": recurrence}, "maintenanceExclusions": list(exclusions)}
    return {f"{WEB}/maintenancePolicy": policy}


def exclusion(start="2097-03-01", end="2097-03-02", scope=None):
    times = {"startTime": f"{start}T00:00:00Z", "endTime": f"{end}T00:00:00Z"}
    return {"exclusionName": "freeze"} | times | ({"exclusionOptions": {"scope": scope}} if scope else {})


AUTOPILOT = {f"{WEB}/enableAutopilot": True, f"{WEB}/nodePools": None}
LEGACY = {f"{WEB}/datapathProvider": "LEGACY_DATAPATH"}
EXISTING = {f"{WEB}/network": "shared", f"{WEB}/subnetwork": "nodes", f"{WEB}/nodeCidr": None}
NAMED_RANGES = {f"{WEB}/ipAllocationPolicy": {"clusterSecondaryRangeName": "pods"}}
STRICT = {"clusterguard:hardening": "strict"}
PIN = {f"{GENERAL}/version": "1.34.1-gke.1000"}
MAINTENANCE, PODS = f"{C}.maintenancePolicy", f"{C}.ipAllocationPolicy.clusterIpv4CidrBlock"
OTHER = "clusterguard:gkeClusters/other"

# fmt: off
CREATIONS = [
    ("gke-name-invalid", E, f"{C}.name", {f"{WEB}/name": "Web_1"}),
    ("gke-name-invalid", E, f"{P}.name", {f"{GENERAL}/name": "a" * 41}),
    ("gke-name-invalid", E, f"{C}.nodePools.{'a' * 33}", {f"{WEB}/nodePools/{'a' * 33}": {}}),
    ("gke-name-prefix-clash", E, f"{P}.namePrefix", {f"{GENERAL}/namePrefix": "a-", f"{GENERAL}/name": "a"}),
    ("gke-name-prefix-clash", W, f"{P}.namePrefix", {f"{GENERAL}/namePrefix": "a-"}),
    ("gke-name-taken", E, f"{C}.name", {OTHER: {"name": "web", "location": "europe-west1"}}),
    ("gke-name-taken", E, f"{C}.parts.network.name", {OTHER: {"name": "web", "location": "us-east1"}}),
    ("gke-name-taken", E, f"{P}.name", {f"{GENERAL}/name": "a", f"{BATCH}/name": "a"}),
    ("gke-location-invalid", E, f"{C}.location", {f"{WEB}/location": "europe"}),
    ("gke-node-locations-invalid", E, f"{P}.nodeLocations[0]", {f"{GENERAL}/nodeLocations": ["us-east1-b"]}),
    ("gke-node-locations-invalid", E, f"{C}.nodeLocations[0]", {f"{WEB}/location": "us-east1-b", f"{WEB}/nodeLocations": ["us-east1-b"]}),
    ("gke-pool-misplaced", E, f"{P}.location", {f"{GENERAL}/location": "us-east1"}),
    ("gke-range-invalid", E, f"{C}.nodeCidr", {f"{WEB}/nodeCidr": "10.10.0.1/22"}),
    ("gke-range-invalid", E, f"{C}.nodeCidr", {f"{WEB}/nodeCidr": "10.10.0.0/30"}),
    ("gke-range-invalid", E, f"{C}.ipAllocationPolicy.servicesIpv4CidrBlock", {f"{WEB}/ipAllocationPolicy/servicesIpv4CidrBlock": "/28"}),
    ("gke-range-invalid", E, f"{C}.privateClusterConfig.masterIpv4CidrBlock", {f"{WEB}/privateClusterConfig/masterIpv4CidrBlock": "172.16.0.0/27"}),
    ("gke-ranges-overlap", E, f"{C}.privateClusterConfig.masterIpv4CidrBlock", {f"{WEB}/privateClusterConfig/masterIpv4CidrBlock": "10.10.0.0/28"}),
    ("gke-range-docker-bridge", W, f"{C}.nodeCidr", {f"{WEB}/nodeCidr": "172.17.0.0/22"}),
    ("gke-range-source-invalid", E, f"{C}.ipAllocationPolicy.clusterSecondaryRangeName", NAMED_RANGES),
    ("gke-range-source-invalid", E, f"{C}.subnetwork", {f"{WEB}/subnetwork": "nodes"}),
    ("not-checked", W, f"{C}.network", EXISTING),
    ("not-checked", W, f"{C}.ipAllocationPolicy.clusterSecondaryRangeName", EXISTING | NAMED_RANGES),
    ("gke-existing-network", W, f"{C}.ipAllocationPolicy.clusterSecondaryRangeName", EXISTING | {f"{WEB}/network": "projects/host/global/networks/a"}),
    ("gke-authorized-network-invalid", E, f"{C}.masterAuthorizedNetworksConfig.cidrBlocks[0].cidrBlock", {f"{WEB}/masterAuthorizedNetworksConfig/cidrBlocks/0/cidrBlock": "198.51.100.7"}),
    ("gke-range-too-small", E, f"{C}.nodeCidr", {f"{WEB}/nodeCidr": "10.10.0.0/28"}),
    ("gke-range-too-small", E, PODS, {f"{WEB}/ipAllocationPolicy/clusterIpv4CidrBlock": "/21"}),
    ("gke-range-too-small", W, PODS, {f"{WEB}/ipAllocationPolicy/clusterIpv4CidrBlock": "/20", f"{GENERAL}/upgradeSettings": {"strategy": "BLUE_GREEN"}}),
    ("gke-version-invalid", E, f"{C}.minMasterVersion", {f"{WEB}/minMasterVersion": "v1.34"}),
    ("gke-version-invalid", E, f"{C}.nodeVersion", {f"{WEB}/nodeVersion": "1.33"}),
    ("gke-pool-version-skew", E, f"{P}.version", {f"{GENERAL}/version": "1.35.0-gke.1"}),
    ("gke-pool-version-skew", E, f"{P}.version", {f"{GENERAL}/version": "1.31.0-gke.1"}),
    ("gke-version-fights-upgrades", W, f"{P}.version", {f"{GENERAL}/version": "1.34"}),
    ("gke-version-fights-upgrades", W, f"{P}.version", PIN | window(8, "FREQ=DAILY", exclusion("2020-01-01", "2020-01-02"))),
    ("gke-channel-needs-automation", W, f"{P}.management.autoUpgrade", PIN),
    ("gke-channel-invalid", E, f"{C}.releaseChannel.channel", {f"{WEB}/releaseChannel/channel": "regular"}),
    ("gke-channel-invalid", E, f"{C}.releaseChannel.channel", AUTOPILOT | {f"{WEB}/releaseChannel/channel": "UNSPECIFIED"}),
    ("gke-maintenance-window-invalid", E, MAINTENANCE, {f"{WEB}/maintenancePolicy/maintenanceExclusions": [exclusion()]}),
    ("gke-maintenance-window-invalid", E, f"{MAINTENANCE}.dailyMaintenanceWindow.startTime", {f"{WEB}/maintenancePolicy/dailyMaintenanceWindow/startTime": "3:00"}),
    ("gke-maintenance-window-invalid", E, f"{MAINTENANCE}.recurringWindow.recurrence", window(8, "FREQ=HOURLY")),
    ("gke-maintenance-window-invalid", E, f"{MAINTENANCE}.recurringWindow.endTime", window(0, "FREQ=DAILY")),
    ("gke-maintenance-exclusion-invalid", E, f"{MAINTENANCE}.maintenanceExclusions", window(8, "FREQ=DAILY", *[exclusion()] * 4)),
    ("gke-maintenance-too-rare", E, MAINTENANCE, window(3, "FREQ=DAILY")),
    ("gke-maintenance-too-rare", E, MAINTENANCE, window(8, "FREQ=MONTHLY;BYDAY=1SA")),
    ("gke-maintenance-too-rare", E, MAINTENANCE, window(4, "FREQ=DAILY", exclusion("2097-03-01", "2097-05-25"))),
    ("gke-maintenance-too-rare", W, MAINTENANCE, window(4, "FREQ=WEEKLY;BYDAY=SA,SU")),
    ("gke-autoscaling-invalid", E, f"{P}.autoscaling", {f"{GENERAL}/autoscaling/totalMaxNodeCount": 5}),
    ("gke-autoscaling-invalid", E, f"{P}.autoscaling.maxNodeCount", {f"{GENERAL}/autoscaling": {"minNodeCount": 0, "maxNodeCount": 0}}),
    ("gke-node-count-conflict", E, f"{P}.nodeCount", {f"{GENERAL}/nodeCount": 2}),
    ("gke-node-count-conflict", E, f"{C}.nodePools.batch.initialNodeCount", {f"{BATCH}/initialNodeCount": 2}),
    ("gke-max-pods-invalid", E, f"{P}.maxPodsPerNode", {f"{GENERAL}/maxPodsPerNode": 7}),
    ("gke-boot-disk-invalid", E, f"{N}.diskType", {NODES: {"machineType": "n4-standard-4", "diskType": "pd-balanced"}}),
    ("gke-boot-disk-invalid", E, f"{N}.diskSizeGb", {f"{NODES}/diskSizeGb": 10}),
    ("gke-boot-disk-invalid", E, f"{N}.diskSizeGb", {f"{NODES}/diskSizeGb": 14, f"{WEB}/minMasterVersion": "1.37"}),
    ("gke-node-label-invalid", E, f"{N}.labels.node-role.kubernetes.io/web", {f"{NODES}/labels": {"node-role.kubernetes.io/web": ""}}),
    ("gke-node-label-invalid", E, f"{N}.labels.team", {f"{NODES}/labels": {"team": "a b"}}),
    ("gke-node-label-invalid", E, f"{N}.labels", {f"{NODES}/labels": {f"k{n}": "v" * 60 for n in range(17)}}),
    ("gke-resource-label-invalid", W, f"{C}.resourceLabels.Team", {f"{WEB}/resourceLabels/Team": "web"}),
    ("gke-taint-invalid", E, f"{N}.taints[0].effect", {f"{NODES}/taints": [{"key": "a", "value": "b", "effect": "NoSchedule"}]}),
    ("gke-network-tag-invalid", E, f"{N}.tags[0]", {f"{NODES}/tags": ["Web"]}),
    ("gke-metadata-invalid", E, f"{N}.metadata.startup-script", {f"{NODES}/metadata/startup-script": "true"}),
    ("gke-upgrade-settings-invalid", E, f"{P}.upgradeSettings.maxSurge", {f"{GENERAL}/upgradeSettings": {"strategy": "BLUE_GREEN", "maxSurge": 1}}),
    ("gke-upgrade-settings-invalid", W, f"{P}.upgradeSettings", {f"{GENERAL}/upgradeSettings": {"maxSurge": 0, "maxUnavailable": 0}}),
    ("gke-fields-conflict", E, f"{C}.clusterIpv4Cidr", {f"{WEB}/clusterIpv4Cidr": "10.128.0.0/14"}),
    ("gke-fields-conflict", E, f"{C}.loggingService", {f"{WEB}/loggingService": "logging.googleapis.com/kubernetes", f"{WEB}/loggingConfig/enableComponents": ["WORKLOADS"]}),
    ("gke-choice-invalid", E, f"{C}.networkingMode", {f"{WEB}/networkingMode": "vpc"}),
    ("gke-autopilot-conflict", E, f"{C}.enableShieldedNodes", AUTOPILOT | {f"{WEB}/enableShieldedNodes": True}),
    ("gke-autopilot-conflict", W, f"{C}.location", AUTOPILOT | {f"{WEB}/location": "europe-west1-b"}),
    ("gke-autopilot-has-pool", W, P, {f"{WEB}/enableAutopilot": True}),
    ("gke-network-policy-invalid", E, f"{C}.networkPolicy.enabled", LEGACY | {f"{WEB}/networkPolicy/enabled": True}),
    ("gke-identity-invalid", E, f"{C}.workloadIdentityConfig.workloadPool", {f"{WEB}/workloadIdentityConfig/workloadPool": "other.svc.id.goog"}),
    ("gke-identity-invalid", E, f"{C}.authenticatorGroupsConfig.securityGroup", {f"{WEB}/authenticatorGroupsConfig/securityGroup": "ops@example.org"}),
    ("gke-metadata-server-needs-identity", E, f"{N}.workloadMetadataConfig.mode", {f"{WEB}/workloadIdentityConfig/workloadPool": "", f"{NODES}/workloadMetadataConfig/mode": "GKE_METADATA"}),
    ("gke-cluster-node-config", E, f"{C}.nodeConfig", {f"{WEB}/nodeConfig/diskSizeGb": 50}),
    ("gke-cluster-node-config", W, f"{C}.nodeConfig", {f"{WEB}/nodeConfig/diskSizeGb": 50, f"{WEB}/adopt": True, f"{WEB}/nodeCidr": None}),
    ("gke-default-pool-name", E, f"{P}.name", {f"{GENERAL}/name": "default-pool"}),
    ("gke-default-pool-name", E, f"{C}.nodePools.default-pool", {f"{WEB}/nodePools/default-pool": {}}),
    ("gke-options-invalid", E, f"{P}.options.ignoreChanges[0]", {f"{GENERAL}/options/ignoreChanges": ["nodeConfig.lables"]}),
    ("gke-options-invalid", E, f"{P}.options.customTimeouts.create", {f"{GENERAL}/options/customTimeouts/create": "1 hour"}),
    ("gke-options-invalid", E, f"{P}.renamedFrom", {f"{GENERAL}/renamedFrom": "batch"}),
    ("gke-legacy-abac", E, f"{C}.enableLegacyAbac", {f"{WEB}/enableLegacyAbac": True}),
    ("gke-client-certificate", E, f"{C}.masterAuth.clientCertificateConfig.issueClientCertificate", {f"{WEB}/masterAuth/clientCertificateConfig/issueClientCertificate": True}),
    ("gke-alpha-features", E, f"{C}.enableKubernetesAlpha", {f"{WEB}/enableKubernetesAlpha": True}),
    ("gke-legacy-metadata", E, f"{N}.metadata.disable-legacy-endpoints", {f"{NODES}/metadata/disable-legacy-endpoints": "false"}),
    ("gke-control-plane-open", E, f"{C}.masterAuthorizedNetworksConfig.cidrBlocks[0].cidrBlock", {f"{WEB}/masterAuthorizedNetworksConfig/cidrBlocks/0/cidrBlock": "128.0.0.0/1"}),
    ("gke-logging-off", W, f"{C}.loggingConfig", {f"{WEB}/loggingConfig/enableComponents": []}),
    ("gke-monitoring-off", W, f"{C}.monitoringConfig", {f"{WEB}/monitoringService": "none"}),
    ("gke-public-nodes", W, f"{C}.privateClusterConfig.enablePrivateNodes", {f"{WEB}/privateClusterConfig/enablePrivateNodes": False}),
    ("gke-google-cloud-access", W, f"{C}.masterAuthorizedNetworksConfig.gcpPublicCidrsAccessEnabled", {f"{WEB}/masterAuthorizedNetworksConfig/gcpPublicCidrsAccessEnabled": True}),
    ("gke-routes-based", W, f"{C}.networkingMode", {f"{WEB}/networkingMode": "ROUTES", f"{WEB}/ipAllocationPolicy": None}),
    ("gke-no-release-channel", W, f"{C}.releaseChannel.channel", {f"{WEB}/releaseChannel/channel": "UNSPECIFIED"}),
    ("gke-no-network-policy", W, f"{C}.networkPolicy.enabled", LEGACY),
    ("gke-no-workload-identity", W, f"{C}.workloadIdentityConfig.workloadPool", {f"{WEB}/workloadIdentityConfig/workloadPool": ""}),
    ("gke-unshielded-nodes", W, f"{C}.enableShieldedNodes", {f"{WEB}/enableShieldedNodes": False}),
    ("gke-default-pool-kept", W, f"{C}.removeDefaultNodePool", {f"{WEB}/removeDefaultNodePool": False}),
    ("gke-no-auto-repair", W, f"{P}.management.autoRepair", {f"{GENERAL}/management/autoRepair": False}),
    ("gke-no-auto-upgrade", W, f"{P}.management.autoUpgrade", {f"{GENERAL}/management/autoUpgrade": False}),
    ("gke-no-secure-boot", W, f"{N}.shieldedInstanceConfig.enableSecureBoot", {NODES: {"imageType": "UBUNTU_CONTAINERD", "guestAccelerators": [{"type": "nvidia-l4", "count": 1}]}}),
    ("gke-no-integrity-monitoring", W, f"{N}.shieldedInstanceConfig.enableIntegrityMonitoring", {f"{NODES}/shieldedInstanceConfig/enableIntegrityMonitoring": False}),
    ("gke-node-image", W, f"{N}.imageType", {f"{NODES}/imageType": "UBUNTU_CONTAINERD"}),
    ("gke-default-node-account", W, f"{N}.serviceAccount", {f"{NODES}/serviceAccount": "default"}),
    ("gke-node-metadata-exposed", W, f"{N}.workloadMetadataConfig.mode", {f"{NODES}/workloadMetadataConfig/mode": "GCE_METADATA"}),
    ("gke-unshielded-nodes", E, f"{C}.enableShieldedNodes", STRICT | {f"{WEB}/enableShieldedNodes": False}),
    ("gke-no-flow-logs", E, f"{C}.flowLogs", STRICT),
    ("gke-no-intranode-visibility", E, f"{C}.enableIntranodeVisibility", STRICT),
    ("gke-no-binary-authorization", E, f"{C}.binaryAuthorization", STRICT),
    ("gke-no-rbac-groups", E, f"{C}.authenticatorGroupsConfig.securityGroup", STRICT),
    ("gke-no-labels", E, f"{C}.resourceLabels", STRICT),
    ("gke-secrets-unencrypted", E, f"{C}.databaseEncryption.state", STRICT),
    ("keypair-name-invalid", E, "keypairs.ops.name", {"clusterguard:keypairs/ops/name": "ops@example"}),
    ("keypair-name-invalid", E, "keypairs.two.name", {"clusterguard:keypairs/two": {"name": "ops", "publicKey": KEY}}),
    ("keypair-key-invalid", E, "keypairs.ops.publicKey", {"clusterguard:keypairs/ops": {}}),
    ("keypair-key-invalid", E, "keypairs.ops.publicKey", {"clusterguard:keypairs/ops/publicKey": f"{KEY}\n{OTHER_KEY}"}),
    ("keypair-key-invalid", E, "keypairs.ops.publicKey", {"clusterguard:keypairs/ops/publicKey": f'from="10.0.0.1" {KEY}'}),
    ("keypair-key-invalid", E, "keypairs.ops.publicKeyPath", {"clusterguard:keypairs/ops": {"publicKeyPath": "missing.pub"}}),
    ("keypair-key-invalid", E, "keypairs.ops.publicKeyPath", {"clusterguard:keypairs/ops/publicKeyPath": "both.pub"}),
    ("keypair-key-weak", E, "keypairs.ops.publicKey", {"clusterguard:keypairs/ops/publicKey": rsa_key(2040)}),
]

# The last two are the edits of the old version, and then the further ones of the new.
UPDATES = [
    ("gke-field-replaces", E, f"{C}.nodeCidr", {}, {f"{WEB}/nodeCidr": "10.10.0.0/23"}),
    ("gke-field-replaces", E, f"{C}.name", {}, {f"{WEB}/name": "shop"}),
    ("gke-field-replaces", E, f"{C}.network", {}, EXISTING),
    ("gke-field-replaces", E, f"{C}.enableAutopilot", {f"{WEB}/nodePools": None}, {f"{WEB}/enableAutopilot": True}),
    ("gke-field-replaces", E, f"{C}.enableL4IlbSubsetting", {f"{WEB}/enableL4IlbSubsetting": True}, {f"{WEB}/enableL4IlbSubsetting": False}),
    ("gke-field-replaces", E, f"{C}.enableK8sBetaApis.enabledApis", {f"{WEB}/enableK8sBetaApis/enabledApis": ["a"]}, {f"{WEB}/enableK8sBetaApis": None}),
    ("gke-field-replaces", E, f"{P}.placementPolicy", {}, {f"{GENERAL}/placementPolicy/type": "COMPACT"}),
    ("gke-field-replaces", E, f"{N}.serviceAccount", {}, {f"{WEB}/nodeServiceAccount": "nodes@p.iam.gserviceaccount.com"}),
    ("resource-removed", E, f"{C}.parts.account", {}, {f"{WEB}/nodeServiceAccount": "nodes@p.iam.gserviceaccount.com"}),
    ("resource-removed", E, "keypairs.ops", {"clusterguard:keypairs/ops/forceDelete": True}, {"clusterguard:keypairs": None}),
    ("gke-change-disrupts-nodes", W, f"{N}.machineType", {}, {f"{NODES}/machineType": "e2-small"}),
    ("gke-change-disrupts-nodes", W, f"{C}.nodePools.batch.nodeCount", {}, {f"{BATCH}/nodeCount": 0}),
    ("gke-removal-changes-nothing", W, f"{P}.maxPodsPerNode", {f"{GENERAL}/maxPodsPerNode": 64}, {f"{GENERAL}/maxPodsPerNode": None}),
    ("gke-kubeconfig-changes", W, f"{C}.controlPlaneEndpointsConfig.dnsEndpointConfig.allowExternalTraffic", {}, {f"{WEB}/controlPlaneEndpointsConfig/dnsEndpointConfig/allowExternalTraffic": False}),
    ("gke-named-pool-outage", W, f"{P}.name", {f"{GENERAL}/name": "general"}, {f"{NODES}/spot": True}),
    ("gke-control-plane-version-step", E, f"{C}.minMasterVersion", {}, {f"{WEB}/minMasterVersion": "latest"}),
    ("not-checked", W, f"{C}.minMasterVersion", {}, {f"{WEB}/minMasterVersion": "1.36"}),
    ("gke-network-tag-invalid", W, f"{N}.tags[1]", {f"{NODES}/tags": ["Web"]}, {f"{NODES}/tags": ["ok", "Web"]}),
    ("gke-network-tag-invalid", E, f"{N}.tags[0]", {f"{NODES}/tags": ["Web"]}, {f"{NODES}/tags": ["Other"]}),
    ("gke-network-tag-invalid", E, f"{N}.tags[0]", {f"{NODES}/tags": ["Web"]}, {f"{NODES}/spot": True}),
    ("gke-field-replaces", E, f"{N}.metadata", {}, {f"{NODES}/metadata/empty": ""}),
    ("gke-range-too-small", W, PODS, {f"{GENERAL}/autoscaling/maxNodeCount": 110}, {f"{GENERAL}/autoscaling/maxNodeCount": 100}),
    ("gke-range-too-small", E, PODS, {f"{GENERAL}/autoscaling/maxNodeCount": 100}, {f"{GENERAL}/autoscaling/maxNodeCount": 110}),
    ("gke-pool-version-skew", W, f"{P}.version", {f"{GENERAL}/version": "1.30.1-gke.1"}, {f"{WEB}/minMasterVersion": "1.34.2"}),
    ("not-checked", W, f"{C}.nodeVersion", {f"{WEB}/nodeVersion": "1.34"}, {f"{WEB}/nodeVersion": "1.36.1-gke.1"}),
    ("gke-removed-but-still-used", E, "gkeClusters.shop", {}, {WEB: None, "clusterguard:gkeClusters/shop": {"adopt": True, "name": "web", "location": "europe-west1"}}),
    ("gke-removed-but-still-used", E, f"{C}.nodePools.new", {f"{BATCH}/name": "fixed"}, {BATCH: None, f"{WEB}/nodePools/new": {"adopt": True, "name": "fixed"}}),
    ("gke-removed-but-still-used", E, f"{N}.serviceAccount", {}, {f"{WEB}/nodeServiceAccount": "web-nodes@fjord-retail.iam.gserviceaccount.com"}),
    ("gke-removed-but-still-used", E, f"{C}.subnetwork", {}, {f"{WEB}/network": "web", f"{WEB}/subnetwork": "web"}),
    ("gke-retained-in-the-way", E, f"{C}.options.retainOnDelete", {f"{WEB}/options/retainOnDelete": True}, {f"{WEB}/description": "New."}),
    ("gke-retained-in-the-way", W, f"{C}.registryProjects", {f"{WEB}/options/retainOnDelete": True, f"{WEB}/registryProjects": ["a"]}, {f"{WEB}/registryProjects": None}),
    ("keypair-name-taken", E, "keypairs.team.name", {"clusterguard:keypairs/ops/forceDelete": True}, {"clusterguard:keypairs": {"team": {"name": "ops", "publicKey": KEY}}}),
    ("keypair-field-replaces", E, "keypairs.ops.name", {}, {"clusterguard:keypairs/ops/name": "admin"}),
]

QUIET_CREATIONS = [
    {},
    AUTOPILOT,
    {f"{WEB}/enableAutopilot": False},
    {f"{GENERAL}/placementPolicy": {}, f"{BATCH}/autoscaling": {}},
    {f"{WEB}/controlPlaneEndpointsConfig/ipEndpointsConfig/enabled": False, f"{WEB}/masterAuthorizedNetworksConfig": None},
    {f"{WEB}/privateClusterConfig/enablePrivateEndpoint": True, f"{WEB}/masterAuthorizedNetworksConfig": None},
    {f"{WEB}/ipAllocationPolicy": None, f"{WEB}/clusterIpv4Cidr": "10.128.0.0/14"},
    {f"{WEB}/ipAllocationPolicy/clusterIpv4CidrBlock": "/22", f"{WEB}/defaultMaxPodsPerNode": 16},
    LEGACY | {f"{WEB}/networkPolicy/enabled": True, f"{WEB}/addonsConfig/networkPolicyConfig/disabled": False},
    PIN | window(8, "FREQ=DAILY", exclusion("2027-01-01", "2097-01-01", "NO_MINOR_OR_NODE_UPGRADES")),
    window(6, "FREQ=WEEKLY;BYDAY=SA,SU"),
    {f"{WEB}/name": "a" * 40, f"{WEB}/nodePools/{'b' * 32}": {}},
    {"clusterguard:keypairs/ops/publicKey": rsa_key(2048)},
    STRICT | {
        f"{WEB}/flowLogs": True,
        f"{WEB}/enableIntranodeVisibility": True,
        f"{WEB}/binaryAuthorization/evaluationMode": "PROJECT_SINGLETON_POLICY_ENFORCE",
        f"{WEB}/authenticatorGroupsConfig/securityGroup": "gke-security-groups@example.org",
        f"{WEB}/resourceLabels/team": "web",
        f"{WEB}/databaseEncryption": {"state": "ENCRYPTED", "keyName": "projects/p/locations/l/keyRings/r/cryptoKeys/k"},
    },
]

QUIET_UPDATES = [
    ({}, {f"{WEB}/nodeCidr": "10.10.0.0/21"}),
    ({}, {f"{WEB}/ipAllocationPolicy/clusterIpv4CidrBlock": "/16"}),
    ({}, {f"{WEB}/defaultMaxPodsPerNode": 110, f"{GENERAL}/maxPodsPerNode": 110, f"{NODES}/spot": False}),
    ({}, {f"{NODES}/oauthScopes": ["cloud-platform"], f"{NODES}/imageType": "cos_containerd"}),
    ({}, {f"{NODES}/guestAccelerators": [{"type": "nvidia-l4", "count": 0}]}),
    ({}, {f"{GENERAL}/autoscaling/minNodeCount": 2, f"{WEB}/registryProjects": ["images"]}),
    ({f"{WEB}/registryProjects": ["images"]}, {f"{WEB}/registryProjects": None}),
    ({}, {f"{WEB}/enableL4IlbSubsetting": True}),
    ({}, {"clusterguard:keypairs": None}),
    ({}, {f"{NODES}/spot": True, f"{GENERAL}/options/ignoreChanges": ["nodeConfig.spot"]}),
    ({f"{BATCH}/options/retainOnDelete": True}, {BATCH: None}),
]
# fmt: on
