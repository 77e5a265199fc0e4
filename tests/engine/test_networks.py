"""Shared networks under the law, and what users build on a cluster."""

import json

import pytest

from tests.offline.network_cases import API, EUROPE, MAIN, SOLO, WEB, networked
from tests.support import APPROVALS, ROOT, approval, doc_blocks, doc_program

NAT, ADDRESS = "gcp:compute/routerNat:RouterNat", "gcp:compute/address:Address"
ONE_CLUSTER = {API: None, SOLO: None, f"{MAIN}/subnets/america": None, f"{MAIN}/natAddresses": 1}


@pytest.mark.long
def test_a_protected_cluster_keeps_its_network_whole_and_an_approved_move_keeps_the_address(project):
    project.up(networked(ONE_CLUSTER))
    project.journal()
    nat, address = project.resource(NAT, "main/europe-west1"), project.resource(ADDRESS, "main/europe-west1-nat-1")
    for part in (nat, address):
        targeted = ("--run-program", f"--target={part['urn']}", "--target-dependents")
        assert "[deletion-protected]" in project.destroy(*targeted, fails=True)
    assert "[provider-replaces]" in project.up(None, f"--replace={address['urn']}", fails=True)
    approved = {APPROVALS: [approval("gkeNetworks.main.parts.nat-europe-west1", replace=nat["id"])]}
    assert "[deletion-protected]" in project.up(networked(ONE_CLUSTER, approved), f"--replace={nat['urn']}", fails=True)
    assert project.journal() == []

    renamed = {f"{WEB}/deletionProtection": False, f"{WEB}/subnet": "vpc/europe", MAIN: None}
    vpc = networked(ONE_CLUSTER)["clusterguard:gkeNetworks"]["main"] | {"renamedFrom": "main"}
    edits = [ONE_CLUSTER, renamed, {"clusterguard:gkeNetworks/vpc": vpc}]
    project.up(networked(*edits), "--policy-pack", ROOT / "policies")
    assert project.journal() == ["update Cluster"]

    move = approval("gkeNetworks.vpc.subnets.europe.ipCidrRange", from_="10.10.0.0/22", to="10.20.0.0/22")
    moved = {f"{EUROPE.replace('main', 'vpc')}/ipCidrRange": "10.20.0.0/22", APPROVALS: [move]}
    project.up(networked(*edits, moved))
    nouns = ["NodePool", "Cluster", "Subnetwork"]
    assert project.journal() == [f"delete {noun}" for noun in nouns] + [f"create {noun}" for noun in reversed(nouns)]


def test_the_components_share_a_network_and_its_removal_is_refused(project):
    source = doc_program("GkeNetwork(")
    project.program(source)
    project.up({"gcp:project": "fjord-retail"})
    cluster = project.resource("gcp:container/cluster:Cluster", "web")
    assert cluster["inputs"]["subnetwork"].endswith("/subnetworks/main-europe")
    assert project.resource(NAT, "main/europe-west1")["urn"] in cluster["dependencies"]
    project.journal()
    project.program(source.replace("nat_addresses=1", "nat_addresses=0"))
    assert "gkeNetworks.main.natAddresses.europe-west1-nat-1" in project.up(fails=True)
    assert project.journal() == []


def test_the_manuals_workloads_deploy_and_follow_a_renamed_cluster(project):
    source = "\n".join(block for page, block in doc_blocks("python") if page == "workloads.md")
    project.program(source)
    project.up(networked(ONE_CLUSTER))
    firewall = project.resource("gcp:compute/firewall:Firewall", "office-to-node-ports")
    assert firewall["inputs"]["network"].endswith("/networks/main")
    grant = project.resource("gcp:projects/iAMMember:IAMMember", "orders-publishes")
    assert grant["inputs"]["member"] == "serviceAccount:fjord-retail.svc.id.goog[shop/orders]"
    provider = project.resource("pulumi:providers:kubernetes", "web")
    assert provider["inputs"]["clusterIdentifier"] == "projects/fjord-retail/locations/europe-west1/clusters/web"
    assert "ciphertext" in json.dumps(provider["inputs"]["kubeconfig"])
    assert project.resource("gcp:container/nodePool:NodePool", "web-general")["urn"] in provider["dependencies"]

    project.journal()
    shop = networked()["clusterguard:gkeClusters"]["web"] | {"renamedFrom": "web"}
    project.program(source.replace('["web"]', '["shop"]'))
    project.up(networked(ONE_CLUSTER, {WEB: None, "clusterguard:gkeClusters/shop": shop}))
    assert project.journal() == []


def test_an_address_of_a_plain_program_is_guarded_if_also_names_it(project):
    preamble = f"import pulumi_gcp as gcp\nfrom clusterguard import guard\nguard(also=[{ADDRESS!r}])\n"
    project.program(preamble + 'gcp.compute.Address("ingress", region="europe-west1")\n')
    project.up({"gcp:project": "fjord-retail"})
    project.program(preamble)
    assert "Address/ingress [resource-removed]" in project.up(fails=True)
