"""A stand-in for the Google, OpenStack and Kubernetes provider plugins. It contacts nothing."""

import hashlib
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import wraps
from pathlib import Path
from typing import Any

import grpc
from google.protobuf.empty_pb2 import Empty
from google.protobuf.json_format import MessageToDict
from pulumi.runtime.proto import plugin_pb2, provider_pb2, provider_pb2_grpc

from clusterguard.core.paths import dig
from clusterguard.core.values import Data, merged, unknown_in
from clusterguard.platforms.gke.kinds import CLUSTER, POOL, SUBNET
from clusterguard.platforms.keypair.expand import KEYPAIR
from clusterguard.readers.properties import Unwrapper
from clusterguard.sandbox import CLOUD_VARIABLE, behaviour, other_types
from clusterguard.sandbox.cloud import Cloud, Refused

wire: Any = provider_pb2  # Its stubs do not say that a dict serves as a Struct.


def _plain(struct: Any) -> Data:
    return dict(Unwrapper().plain(MessageToDict(struct)))


def _answering(method: Callable[[Any, Any], Any]) -> Any:
    @wraps(method)
    def answer(self: Any, request: Any, context: grpc.ServicerContext) -> Any:
        try:
            return method(self, request)
        except Refused as error:
            context.abort(grpc.StatusCode.UNKNOWN, str(error))

    return answer


class Provider(provider_pb2_grpc.ResourceProviderServicer):
    def __init__(self, cloud: Cloud, version: str) -> None:
        self.cloud, self.version = cloud, version
        self.config: Data = {}
        self._choosing_an_id = threading.Lock()
        self.engine_has_ended = threading.Event()

    @_answering
    def GetPluginInfo(self, request: Any) -> Any:
        return plugin_pb2.PluginInfo(version=self.version)

    @_answering
    def Cancel(self, request: Any) -> Any:
        return Empty()

    @_answering
    def CheckConfig(self, request: Any) -> Any:
        return wire.CheckResponse(inputs=request.news)

    @_answering
    def DiffConfig(self, request: Any) -> Any:
        old, new = _plain(request.old_inputs), _plain(request.news)
        moved = [name for name in ("context", "clusterIdentifier") if old.get(name) != new.get(name)]
        return wire.DiffResponse(replaces=moved, changes="DIFF_SOME" if old != new else "DIFF_NONE")

    @_answering
    def Configure(self, request: Any) -> Any:
        self.config = _plain(request.args)
        return wire.ConfigureResponse(supportsPreview=True)

    @_answering
    def Check(self, request: Any) -> Any:
        inputs, olds = MessageToDict(request.news), MessageToDict(request.olds)
        name = f"{request.name}-{hashlib.sha256(request.randomSeed).hexdigest()[:7]}"
        defaults: Data = {"deletionProtection": True} if request.type == CLUSTER.type else {}
        if request.type in behaviour.AUTO_NAMED or not behaviour.has_model(request.type):
            defaults["name"] = olds.get("name", name)
        elif request.type.startswith("kubernetes:"):
            return wire.CheckResponse(
                inputs=merged({"metadata": {"name": dig(olds, ("metadata", "name")) or name}}, inputs)
            )
        return wire.CheckResponse(inputs=defaults | inputs | {"__defaults": sorted(defaults.keys() - inputs.keys())})

    @_answering
    def Diff(self, request: Any) -> Any:
        old, new = _plain(request.old_inputs), _plain(request.news)
        if behaviour.has_model(request.type):
            paths = behaviour.differences(request.type, old, new, _plain(request.olds))
        else:
            paths = other_types.differences(old, new)
        surprises = tuple(self.cloud.faults("replace"))
        replacing = [path for path, replaces in paths.items() if replaces or path.startswith(surprises)]
        return wire.DiffResponse(
            changes="DIFF_SOME" if paths else "DIFF_NONE",
            diffs=sorted({_top(path) for path in paths}),
            replaces=sorted({_top(path) for path in replacing}),
            deleteBeforeReplace=bool(replacing) and "name" not in MessageToDict(request.news).get("__defaults", ()),
        )

    @_answering
    def Create(self, request: Any) -> Any:
        if request.preview:
            return wire.CreateResponse(properties=request.properties)
        if not behaviour.has_model(request.type):
            return self._create_other(request.type, _plain(request.properties))
        id, outputs = behaviour.outputs_of(request.type, _plain(request.properties), self.config, {})
        may_exist = request.type.endswith(":IAMMember") or self.config.get("upsertExistingObjects")
        if self.cloud.get(request.type, self._address(id)) and not may_exist:
            raise Refused(f"409 {id} already exists")
        self.cloud.attempt("create", request.type, id)
        self.cloud.put(request.type, self._address(id), outputs)
        for inline in outputs.get("nodePools", ()):
            self.cloud.put(POOL.type, *behaviour.outputs_of(POOL.type, inline | {"cluster": id}, self.config, {}))
        return self._created(request.type, id, outputs)

    @_answering
    def Update(self, request: Any) -> Any:
        if unknown_in(_plain(request.news)):
            return wire.UpdateResponse(properties=merged(MessageToDict(request.olds), MessageToDict(request.news)))
        old, new, stored = _plain(request.old_inputs), _plain(request.news), _plain(request.olds)
        if behaviour.has_model(request.type):
            _, outputs = behaviour.outputs_of(request.type, new, self.config, stored)
        else:
            outputs = other_types.outputs_of(request.type, new, self.config, request.id)
        if not request.preview:
            if not behaviour.has_model(request.type) or behaviour.reaches_the_cloud(request.type, old, new, stored):
                self.cloud.attempt("update", request.type, request.id)
            self.cloud.put(request.type, self._address(request.id), outputs)
        return wire.UpdateResponse(properties=outputs)

    @_answering
    def Delete(self, request: Any) -> Any:
        stored = _plain(request.properties)
        if stored.get("deletionProtection") or stored.get("deletionPolicy") == "PREVENT":
            raise Refused(f"{request.id} cannot be destroyed while deletion protection is on")
        if request.type == SUBNET.type and any(
            str(c.get("subnetwork")).endswith(request.id) for c in self.cloud.all(CLUSTER.type)
        ):
            raise Refused(f"400 {request.id} is in use by a cluster")
        self.cloud.attempt("delete", request.type, request.id)
        self.cloud.delete(request.type, self._address(request.id))
        if request.type == CLUSTER.type:
            for pool in self._pools(request.id):
                self.cloud.delete(POOL.type, pool["id"])
        return Empty()

    @_answering
    def Read(self, request: Any) -> Any:
        id, parts = request.id, request.id.split("/")
        if request.type in (CLUSTER.type, POOL.type) and parts[0] != "projects":
            id = "/".join(
                f"{word}/{part}"
                for word, part in zip(("projects", "locations", "clusters", "nodePools"), parts, strict=False)
            )
        live = self.cloud.get(request.type, self._address(id))
        if live is None:
            return wire.ReadResponse()
        del live["id"]
        recorded = MessageToDict(request.inputs)
        if not recorded and request.type == POOL.type:
            live = behaviour.as_imported(live) | {"cluster": id.split("/")[5]}  # An import stores the bare name.
        return wire.ReadResponse(id=id, properties=live, inputs=behaviour.inputs_of(request.type, live, recorded))

    @_answering
    def Invoke(self, request: Any) -> Any:
        arguments = _plain(request.args)
        if request.tok == "openstack:compute/getKeypair:getKeypair":
            self.cloud.attempt("read", KEYPAIR.type, name := arguments["name"])
            found = self.cloud.get(KEYPAIR.type, name)
            absent = f'Error retrieving openstack_compute_keypair_v2 {name}: but got 404 instead: {{"itemNotFound"}}'
        elif request.tok == "gcp:container/getCluster:getCluster":
            id = "projects/{project}/locations/{location}/clusters/{name}".format_map(self.config | arguments)
            self.cloud.attempt("read", CLUSTER.type, id)
            found, absent = self.cloud.get(CLUSTER.type, id), f"{id} not found"
            if found:
                found["nodePools"] = list(map(behaviour.as_imported, self._pools(id)))
        elif request.tok == "gcp:compute/getSubnetwork:getSubnetwork":
            id = "projects/{project}/regions/{region}/subnetworks/{name}".format_map(self.config | arguments)
            self.cloud.attempt("read", SUBNET.type, id)
            found, absent = self.cloud.get(SUBNET.type, id), f"{id} not found"
        else:
            raise Refused(f"the sandbox does not simulate {request.tok}")
        if not found:
            raise Refused(absent)
        return wire.InvokeResponse(**{"return": found})

    @_answering
    def Construct(self, request: Any) -> Any:
        raise Refused(f"the sandbox does not simulate {request.type}, whose children the real provider works out")

    def _create_other(self, type: str, inputs: Data) -> Any:
        with self._choosing_an_id:
            id = other_types.new_id(type, inputs, self.config, lambda id: bool(self.cloud.get(type, self._address(id))))
            outputs = other_types.outputs_of(type, inputs, self.config, id)
            self.cloud.attempt("create", type, id)
            self.cloud.put(type, self._address(id), outputs)
        return self._created(type, id, outputs)

    def _created(self, type: str, id: str, outputs: Data) -> Any:
        if self.cloud.hangs_after_creating(type, id):
            self.engine_has_ended.wait()
        return wire.CreateResponse(id=id, properties=outputs)

    def _address(self, id: str) -> str:
        """Each kubeconfig context is a server of its own."""
        return f"{self.config['context']}/{id}" if "context" in self.config else id

    def _pools(self, cluster_id: str) -> list[Data]:
        return [pool for pool in self.cloud.all(POOL.type) if pool["id"].startswith(f"{cluster_id}/")]


def _top(path: str) -> str:
    return path.partition(".")[0].partition("[")[0]


def main() -> None:
    server = grpc.server(ThreadPoolExecutor(4), options=[("grpc.max_receive_message_length", -1)])
    provider = Provider(Cloud(Path(os.environ[CLOUD_VARIABLE])), version=sys.argv[1])
    provider_pb2_grpc.add_ResourceProviderServicer_to_server(provider, server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    print(port, flush=True)
    sys.stdin.read()  # It ends when the engine does, however that ends.
    provider.engine_has_ended.set()


if __name__ == "__main__":
    main()
