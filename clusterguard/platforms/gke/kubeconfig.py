"""A kubeconfig for a cluster, from its outputs. It holds no token: the auth plugin fetches one on each use."""

import base64
import json

from clusterguard.core.paths import dig
from clusterguard.core.values import Data

DNS_ACCESS = ("controlPlaneEndpointsConfig", "dnsEndpointConfig", "allowExternalTraffic")

_PLUGIN = {
    "apiVersion": "client.authentication.k8s.io/v1beta1",
    "command": "gke-gcloud-auth-plugin",
    "installHint": "Install the plugin with: gcloud components install gke-gcloud-auth-plugin",
    "provideClusterInfo": True,
}


def kubeconfig(cluster: Data) -> str:
    """The file's text, as JSON. It raises ValueError if the outputs lack what a client needs."""
    name = "gke_{project}_{location}_{name}".format_map(cluster)
    host = (dig(cluster, DNS_ACCESS) and dig(cluster, (*DNS_ACCESS[:2], "endpoint"))) or cluster.get("endpoint")
    if not host:
        raise ValueError("the cluster reports no endpoint")
    server = {"server": "https://" + host.rpartition("://")[2]}
    user: Data = {"exec": _PLUGIN}
    # The DNS endpoint's certificate is publicly signed, and the cluster's own CA would reject it.
    if not host.endswith(".gke.goog"):
        server["certificate-authority-data"] = _encoded(cluster, "clusterCaCertificate")
        if dig(cluster, ("masterAuth", "clientCertificate")) and dig(cluster, ("masterAuth", "clientKey")):
            user["client-certificate-data"] = _encoded(cluster, "clientCertificate")
            user["client-key-data"] = _encoded(cluster, "clientKey")
    document = {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": name,
        "clusters": [{"name": name, "cluster": server}],
        "users": [{"name": name, "user": user}],
        "contexts": [{"name": name, "context": {"cluster": name, "user": name}}],
    }
    return json.dumps(document, indent=2) + "\n"


def _encoded(cluster: Data, field: str) -> str:
    text: str = dig(cluster, ("masterAuth", field)) or ""
    try:
        if base64.b64decode(text, validate=True):
            return text
    except ValueError:
        pass
    raise ValueError(f"the cluster's {field} is missing or is not base64")
