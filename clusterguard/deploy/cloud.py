"""Reads from the cloud for the platforms' look-ups, without bringing anything into the state."""

import json
import os
from collections.abc import Callable, Mapping
from functools import cache
from http import HTTPStatus
from importlib.metadata import version
from typing import Any

import pulumi
lazy import yaml
lazy from kubernetes import client, config
lazy from kubernetes.client import ApiException

from clusterguard.core.observed import LookUpFailed, Objection
from clusterguard.core.paths import dig
from clusterguard.core.values import Data

_TIMEOUT_SECONDS = 35
"""A server gives its webhooks up to 30 seconds."""
_LIMITS = {"_request_timeout": (15, _TIMEOUT_SECONDS), "_preload_content": False}
_APPLY = "application/apply-patch+yaml"
_NO_VERDICT = (
    HTTPStatus.UNAUTHORIZED,
    HTTPStatus.TOO_MANY_REQUESTS,
    HTTPStatus.SERVICE_UNAVAILABLE,
    HTTPStatus.GATEWAY_TIMEOUT,
)


class PulumiCloud:
    """`opts` are those of the component that asks, whose providers are then used."""

    def __init__(self, opts: pulumi.ResourceOptions | None, *, may_contact_servers: bool) -> None:
        self._opts, self._may_contact_servers = opts, may_contact_servers
        self._server = cache(KubernetesServer)

    def invoke(self, token: str, arguments: Data) -> Data:
        package = token.partition(":")[0]
        provider = explicit_provider(self._opts, package)
        options = pulumi.InvokeOptions(provider=provider, version=version(f"pulumi-{package}"))
        try:
            # A provider's SDK would rename every key to Python's spelling. This keeps the provider's own.
            return dict(pulumi.runtime.invoke(token, arguments, options).value)
        except Exception as error:  # The SDK raises no narrower type.
            raise LookUpFailed(str(error)) from None

    def server(self, context: str) -> KubernetesServer | None:
        return self._server(context) if self._may_contact_servers else None


class KubernetesServer:
    """The API server of one kubeconfig context. No LookUpFailed quotes the kubeconfig or an answer."""

    def __init__(self, context: str) -> None:
        self._context = context
        self._answers: dict[tuple[str, str, str], Data | None] = {}
        self._client: Any = None
        self._failure: LookUpFailed | None = None

    def get(self, type: str, namespace: str, name: str) -> Data | None:
        if (type, namespace, name) not in self._answers:
            status, body = self._ask(lambda api: _read(api, type, namespace, name))
            if status not in (HTTPStatus.OK, HTTPStatus.NOT_FOUND):
                raise LookUpFailed(f"it answered {status} when asked for the {type.rpartition(':')[2]} {name}")
            self._answers[type, namespace, name] = body if status == HTTPStatus.OK else None
        return self._answers[type, namespace, name]

    def try_applying(self, type: str, manifest: Data, field_manager: str) -> Objection | None:
        status, body = self._ask(lambda api: _apply_as_dry_run(api, type, manifest, field_manager))
        if status in (HTTPStatus.OK, HTTPStatus.CREATED):
            return None
        # Only a Status is the server's own verdict. A proxy in front of it answers with a page.
        if body.get("kind") != "Status" or status in _NO_VERDICT:
            raise LookUpFailed(f"its server answered {status}")
        field = dig(body, ("details", "causes", 0, "field"))
        return Objection(status, str(body.get("message", "")), str(field or ""))

    def _ask(self, request: Callable[[Any], Any]) -> tuple[int, Data]:
        """The status and the JSON of the answer. After one failure to get through, nothing more is tried."""
        if self._failure:
            raise self._failure
        try:
            self._client = self._client or _connect(self._context)
            response = request(self._client)
            return response.status, dict(json.loads(response.data))
        except ApiException as error:
            return error.status, _json_map(error.body)
        except Exception as error:  # The client passes on whatever its transport or an auth plugin raises.
            stage = "does not answer" if self._client else "cannot be loaded from the kubeconfig"
            self._failure = LookUpFailed(f"the context {self._context} {stage} ({type(error).__name__})")
            raise self._failure from None


def kubeconfig() -> str | None:
    """A path, or the file's text, as pulumi-kubernetes takes it."""
    return pulumi.runtime.get_config("kubernetes:kubeconfig") or os.environ.get("KUBECONFIG")


def explicit_provider(opts: pulumi.ResourceOptions | None, package: str) -> pulumi.ProviderResource | None:
    """The provider that a component's children will use, unless it is the default one."""
    if not opts:
        return None
    listed = opts.providers.values() if isinstance(opts.providers, Mapping) else opts.providers
    for provider in (opts.provider, *(listed or ())):
        if provider and provider.package == package:
            return provider
    return opts.parent.get_provider(f"{package}::") if opts.parent else None


def _connect(context: str) -> Any:
    configuration, source = client.Configuration(), kubeconfig()
    if source and ("\n" in source or source.startswith("{")):
        config.load_kube_config_from_dict(yaml.safe_load(source), context, configuration, persist_config=False)
    else:
        config.load_kube_config(source, context, configuration, persist_config=False)
    configuration.retries = 1
    return client.ApiClient(configuration)


def _read(api: Any, token: str, namespace: str, name: str) -> Any:
    if token == "kubernetes:v1:Secret":  # That is the only core object that is read.
        return client.CoreV1Api(api).read_namespaced_secret(name, namespace, **_LIMITS)
    group, group_version, plural = _collection(token)
    objects = client.CustomObjectsApi(api)
    if namespace:
        return objects.get_namespaced_custom_object(group, group_version, namespace, plural, name, **_LIMITS)
    return objects.get_cluster_custom_object(group, group_version, plural, name, **_LIMITS)


def _apply_as_dry_run(api: Any, token: str, manifest: Data, field_manager: str) -> Any:
    group, group_version, plural = _collection(token)
    namespace, name = manifest["metadata"]["namespace"], manifest["metadata"]["name"]
    options = {"dry_run": "All", "field_manager": field_manager, "force": True, "_content_type": _APPLY, **_LIMITS}
    patch = client.CustomObjectsApi(api).patch_namespaced_custom_object
    return patch(group, group_version, namespace, plural, name, manifest, **options)


def _collection(token: str) -> tuple[str, str, str]:
    """The API group, its version, and the name under which a type's objects are served."""
    _, api_version, kind = token.split(":")
    group, group_version = api_version.split("/")
    return group, group_version, f"{kind.lower()}s"


def _json_map(text: str | bytes | None) -> Data:
    try:
        return dict(json.loads(text or ""))
    except TypeError, ValueError:
        return {}
