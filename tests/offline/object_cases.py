"""What the conformance cases leave out: (rule, severity, suite, edits of both versions or None to create, edits)."""

from tests.offline.gke_cases import rsa_key
from tests.support import KEY

E, W = "error", "warning"
SPEC, POOL, INFRA = "Shoot/spec", "Shoot/spec/provider/workers/1", "Shoot/spec/provider/infrastructureConfig"
MACHINE = "TinkerbellMachineConfig/spec"
ACL = {"type": "acl", "providerConfig": {"rule": {"action": "ALLOW", "cidrs": ["0.0.0.0/0"]}}}

# fmt: off
CASES = [
    ("gardener-floating-pool-not-offered", W, "gardener", {f"{INFRA}/floatingPoolName": "withdrawn"}, {}),
    ("gardener-credentials-malformed", W, "gardener", {"Secret/stringData/stray": "x"}, {}),
    ("gardener-credentials-malformed", E, "gardener", {}, {"Secret/stringData/username": " deployer"}),
    ("gardener-deployed-config-undecodable", E, "gardener", {f"{INFRA}/floatingPoolName": 5}, {f"{INFRA}/floatingPoolName": "ext-north"}),
    ("gardener-quantity-undecodable", E, "gardener", None, {f"{POOL}/providerConfig/nodeTemplate/capacity/cpu": "two"}),
    ("gardener-node-template-invalid", E, "gardener", None, {f"{POOL}/providerConfig/nodeTemplate/virtualCapacity/slots": "500m"}),
    ("gardener-manila-needs-share-network", E, "gardener", None, {f"{SPEC}/provider/controlPlaneConfig/storage/csiManila/enabled": True}),
    ("gardener-pool-incomplete", E, "gardener", None, {f"{POOL}/volume": {"type": "ssd"}}),
    ("gardener-range-invalid", E, "gardener", None, {f"{SPEC}/networking/pods": "100.96.0.1/11"}),
    ("gardener-pool-version-skew", E, "gardener", None, {f"{POOL}/kubernetes/version": "1.28.9"}),
    ("gardener-binding-choice-invalid", E, "gardener", None, {f"{SPEC}/credentialsBindingName": "retail-credentials"}),
    ("gardener-field-retired", E, "gardener", None, {f"{SPEC}/kubernetes/version": "1.34.1"}),
    ("gardener-workerless-frozen", E, "gardener", {}, {f"{SPEC}/provider/workers": []}),
    ("gardener-in-place-config-frozen", E, "gardener", {f"{POOL}/updateStrategy": "AutoInPlaceUpdate"}, {f"{POOL}/dataVolumes": [{"name": "a"}]}),
    ("gardener-pool-removed", W, "gardener", {}, {POOL: None}),
    ("gardener-api-open", W, "gardener", None, {f"{SPEC}/extensions": [ACL]}),
    ("gardener-weak-authentication", W, "gardener", None, {f"{SPEC}/kubernetes/kubeAPIServer/enableAnonymousAuthentication": True}),
    ("gardener-profile-frozen", E, "gardener", {}, {f"{SPEC}/cloudProfile/name": "other"}),
    ("gardener-version-unsupported", E, "gardener", None, {f"{SPEC}/kubernetes/version": "latest"}),
    ("kops-etcd-version-step", E, "kops", {f"Cluster/spec/etcdClusters/{n}/version": "3.4.13" for n in (0, 1)}, {f"Cluster/spec/etcdClusters/{n}/version": "3.6.0" for n in (0, 1)}),
    ("api-version-unsupported", E, "gardener", None, {"Shoot/kind": "shoot"}),
    ("gardener-credentials-malformed", E, "gardener", {"Secret/stringData/stray": "x"}, {"SecretBinding/secretRef/name": "other", "Secret/metadata/name": "other"}),
    ("gardener-in-place-pool-frozen", E, "gardener", {f"{POOL}/updateStrategy": "AutoInPlaceUpdate", f"{POOL}/machine/image/version": "22.4.202501011200"}, {f"{POOL}/machine/image/version": "22.4.202401011200"}),
    ("tinkerbell-selector-frozen", E, "tinkerbell", {f"{MACHINE}/hardwareSelector": {"a": ""}}, {f"{MACHINE}/hardwareSelector": {"b": ""}}),
    ("resource-removed", E, "gardener", {}, {"Shoot": None}),
    ("api-version-unsupported", E, "gardener", {}, {"Shoot/apiVersion": "core.gardener.cloud/v1alpha1"}),
    ("tinkerbell-image-reprovisions", W, "tinkerbell", {}, {f"{MACHINE}/osImageURL": "https://example.org/other.gz"}),
    ("tinkerbell-bottlerocket-users", W, "tinkerbell", None, {f"{MACHINE}/osFamily": "bottlerocket", f"{MACHINE}/users": [{"name": "ops", "sshAuthorizedKeys": [KEY]}]}),
    ("tinkerbell-bottlerocket-users", W, "tinkerbell", None, {f"{MACHINE}/osFamily": "bottlerocket", f"{MACHINE}/users": [{"name": "ec2-user", "sshAuthorizedKeys": [KEY, KEY]}]}),
    ("tinkerbell-key-weak", E, "tinkerbell", None, {f"{MACHINE}/users/0/sshAuthorizedKeys": [f"no-pty {rsa_key(1024)}"]}),
    ("tinkerbell-key-weak", W, "tinkerbell", {f"{MACHINE}/users/0/sshAuthorizedKeys": [rsa_key(1024)]}, {}),
    ("tinkerbell-name-missing", E, "tinkerbell", None, {"TinkerbellMachineConfig/metadata/name": ""}),
    ("kops-ssh-open", W, "kops", None, {"Cluster/spec/sshAccess": ["0.0.0.0/0"]}),
    ("kops-api-open", W, "kops", None, {"Cluster/spec/kubernetesApiAccess": ["::/0"]}),
    ("kops-node-ports-open", W, "kops", None, {"Cluster/spec/nodePortAccess": ["0.0.0.0/0"]}),
    ("kops-etcd-unencrypted", W, "kops", None, {"Cluster/spec/etcdClusters/0/etcdMembers/0/encryptedVolume": False}),
    ("kops-service-range-outside", W, "kops", None, {"Cluster/spec/serviceClusterIPRange": "192.168.0.0/16"}),
    ("kops-subnet-ipv6-invalid", E, "kops", None, {"Cluster/spec/subnets/0/ipv6CIDR": "/129#0"}),
    ("kops-subnets-invalid", E, "kops", None, {"Cluster/spec/subnets/1/id": "subnet-1"}),
    ("kops-etcd-member-moved", E, "kops", {}, {"Cluster/spec/etcdClusters/0/etcdMembers/0/instanceGroup": "other"}),
]
# fmt: on
