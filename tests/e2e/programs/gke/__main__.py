"""A GKE cluster written with the SDK alone. The config's `cluster`, `pool` and `nodeConfig` add inputs."""

import pulumi
from pulumi_gcp import compute, container, projects, serviceaccount

config = pulumi.Config()
project = pulumi.Config("gcp").require("project")
region = "europe-west1"

network = compute.Network("network", auto_create_subnetworks=False)
subnet = compute.Subnetwork("subnet", network=network.self_link, region=region, ip_cidr_range="10.10.0.0/22")
shared = {
    "name": "web",
    "location": region,
    "network": network.self_link,
    "subnetwork": subnet.self_link,
    "deletion_protection": False,
    "ip_allocation_policy": {},
    "private_cluster_config": {"enable_private_nodes": True},
    "master_authorized_networks_config": {},
    "control_plane_endpoints_config": {"dns_endpoint_config": {"allow_external_traffic": True}},
    "release_channel": {"channel": "REGULAR"},
} | config.get_object("cluster", {})

if config.get_bool("autopilot"):
    cluster = container.Cluster("cluster", enable_autopilot=True, **shared)
else:
    router = compute.Router("router", network=network.self_link, region=region)
    compute.RouterNat(
        "nat",
        router=router.name,
        region=region,
        nat_ip_allocate_option="AUTO_ONLY",
        source_subnetwork_ip_ranges_to_nat="LIST_OF_SUBNETWORKS",
        subnetworks=[{"name": subnet.self_link, "source_ip_ranges_to_nats": ["ALL_IP_RANGES"]}],
    )
    account = serviceaccount.Account("account", account_id="web-nodes")
    projects.IAMMember("member", project=project, role="roles/logging.logWriter", member=account.member)
    cluster = container.Cluster(
        "cluster",
        remove_default_node_pool=True,
        initial_node_count=1,
        datapath_provider="ADVANCED_DATAPATH",
        workload_identity_config={"workload_pool": f"{project}.svc.id.goog"},
        **shared,
    )
    pool = {"initial_node_count": 1, "autoscaling": {"min_node_count": 1, "max_node_count": 4}}
    container.NodePool(
        "pool",
        cluster=cluster.id,
        node_config={"service_account": account.email} | config.get_object("nodeConfig", {}),
        **pool | config.get_object("pool", {}),
    )

pulumi.export("endpoint", cluster.control_plane_endpoints_config.dns_endpoint_config.endpoint)
