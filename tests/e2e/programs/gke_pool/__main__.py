"""A cluster on the default network and one pool. It has no node account, whose creation takes the provider 10 s."""

import pulumi
from pulumi_gcp import container

config = pulumi.Config()
ids = config.get_object("import", {})

cluster = container.Cluster(
    "cluster",
    name="web",
    location="europe-west1-b",
    initial_node_count=1,
    deletion_protection=False,
    opts=pulumi.ResourceOptions(import_=ids.get("cluster")),
)
pool = container.NodePool(
    config.get("poolName", "pool"),
    cluster=cluster.name,
    location=cluster.location,
    node_count=1,
    **config.get_object("pool", {}),
    opts=pulumi.ResourceOptions(import_=ids.get("pool"), aliases=[pulumi.Alias(name="pool")]),
)
if ids:
    pulumi.export("version", container.Cluster.get("read", ids["cluster"]).master_version)
pulumi.export("ids", {"cluster": cluster.id, "pool": pool.id})
