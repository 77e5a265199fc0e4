"""The fake's HTTP server, and the handles that tests have on it."""

import copy
import json
import re
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import unquote, urlsplit

from tools.e2e.fake_google import compute, gke, iam
from tools.e2e.fake_google.gke_defaults import resolve_version
from tools.e2e.fake_google.store import ApiError, Json, Request, Store

FAILURE = "The test asked for this request to fail."
APIS = {
    "container": gke.handle,
    "compute": compute.handle,
    "iam": iam.handle_accounts,
    "resourcemanager": iam.handle_policies,
}


class FakeGoogle:
    """One empty cloud on a port of its own. Any project name exists.

    `objects` maps paths such as `projects/p/locations/l/clusters/c` to the API's JSON. Edit it to cause drift.
    `requests` is the log. `on_request` is called once a request has taken effect and before it is answered,
    which is the worst moment to kill `pulumi up`.
    """

    def __init__(self) -> None:
        self.objects = Store()
        self.requests: list[Request] = []
        self.on_request: Callable[[Request], object] = lambda request: None
        self.environment: dict[str, str] = {}
        self._failures: list[tuple[str, str]] = []
        self._lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _handler_for(self._answer))
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    @property
    def config(self) -> dict[str, str]:
        """The stack config that points the provider here. It lacks `gcp:project`, which is the stack's business."""
        url = f"http://127.0.0.1:{self._server.server_port}"
        return {
            "gcp:accessToken": "unchecked",
            # With Google's own domain, the provider first asks Google whose token it has.
            "gcp:universeDomain": "example.invalid",
            "gcp:containerCustomEndpoint": f"{url}/container/v1/",
            "gcp:computeCustomEndpoint": f"{url}/compute/v1/",
            "gcp:iamCustomEndpoint": f"{url}/iam/v1/",
            "gcp:iamBetaCustomEndpoint": f"{url}/iam/v1/",
            "gcp:resourceManagerCustomEndpoint": f"{url}/resourcemanager/v1/",
            "gcp:pollInterval": "100ms",
            "gcp:batching": json.dumps({"enableBatching": False}),
        }

    def close(self) -> None:
        self._server.shutdown()
        self._server.server_close()

    def all(self, collection: str) -> list[Json]:
        """The live objects of `clusters`, `nodePools`, `clusters/web/nodePools`, `subnetworks` and so on."""
        with self._lock:
            return list(self.objects.members(collection).values())

    def writes(self) -> list[str]:
        """The logged requests that ask for a change, as `METHOD path`."""
        return [f"{request.method} {request.path}" for request in self.requests if request.writes]

    def fail_once(self, method: str, path_pattern: str) -> None:
        """Fails the next request whose path matches, with nothing changed."""
        self._failures.append((method, path_pattern))

    def auto_upgrade(self, version: str) -> None:
        """Moves every control plane, and every pool that has auto-upgrade on."""
        for cluster in self.all("clusters"):
            cluster["currentMasterVersion"] = resolve_version(version)
        for pool in self.all("nodePools"):
            if pool["management"].get("autoUpgrade"):
                pool["version"] = resolve_version(version)

    def autoscale(self, pool: Json, nodes_per_zone: int) -> None:
        """Resizes as the autoscaler does. A resize from the console also moves the pool's `initialNodeCount`."""
        gke.resize(self.objects, pool, nodes_per_zone)

    def delete(self, path: str) -> None:
        """Deletes a cluster or a pool, as someone would in the console."""
        gke.handle(self.objects, Request("container", "DELETE", path, {}))

    def add_network(self, project: str, name: str, region: str, subnet: str, cidr: str, **ranges: str) -> None:
        """Makes a network and a subnet that no stack owns. `ranges` are the subnet's secondary ones, by name."""
        network = compute.create(self.objects, f"projects/{project}/global/networks", {"name": name})
        secondary = [{"rangeName": key, "ipCidrRange": block} for key, block in ranges.items()]
        body = {"name": subnet, "network": network, "ipCidrRange": cidr, "secondaryIpRanges": secondary}
        compute.create(self.objects, f"projects/{project}/regions/{region}/subnetworks", body)

    def _answer(self, request: Request) -> tuple[int, str]:
        with self._lock:
            self.requests.append(copy.deepcopy(request))
            try:
                status, answer = 200, json.dumps(self._apply(request))
            except ApiError as error:
                status, answer = error.code, json.dumps({"error": {"code": error.code, "message": str(error)}})
            except Exception:
                # Not a 500, which the provider would retry for minutes.
                status, answer = 400, json.dumps({"error": {"code": 400, "message": traceback.format_exc()}})
        self.on_request(request)
        return status, answer

    def _apply(self, request: Request) -> Json:
        for method, pattern in self._failures:
            if method == request.method and re.search(pattern, request.path):
                self._failures.remove((method, pattern))
                if request.api == "container" and request.writes:
                    # The provider would retry some refused requests, but never a failed operation.
                    return {"name": "operation", "status": "DONE", "statusMessage": FAILURE}
                raise ApiError(400, FAILURE)
        return APIS[request.api](self.objects, request)


def _handler_for(answer: Callable[[Request], tuple[int, str]]) -> type[BaseHTTPRequestHandler]:
    class Handler(BaseHTTPRequestHandler):
        def serve(self) -> None:
            _, api, _version, path = unquote(urlsplit(self.path).path).split("/", 3)
            body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
            status, text = answer(Request(api, self.command, path, body or {}))
            with suppress(ConnectionError):  # a test may have killed the caller
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                self.end_headers()
                self.wfile.write(text.encode())

        do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = serve

        def log_message(self, format: str, *args: Any) -> None:
            """Quiet, since `FakeGoogle.requests` is the log."""

    return Handler
