"""Applies one Kubernetes object, and reads objects without bringing them into the state."""

import json
import os
from dataclasses import replace
from functools import cache
from typing import Any

import pulumi

from clusterguard.components._component import Component
from clusterguard.core.resources import Kind, Resource
from clusterguard.core.values import Data, unknown_in
from clusterguard.core.version import Version
from clusterguard.deploy.settings import in_sandbox

_TIMEOUT_SECONDS = 15


class Unreachable(Exception):
    """The server could not be asked. The message quotes neither the kubeconfig nor any answer."""


class Server:
    """The API server of one kubeconfig context."""

    def __init__(self, context: str) -> None:
        self.context = context
        self.get = cache(self._get)
        self._client: Any = None
        self._failure: Unreachable | None = None

    def _get(self, kind: Kind, namespace: str, name: str) -> Data | None:
        from kubernetes import client

        if self._failure:
            raise self._failure
        _, api_version, kind_name = kind.type.split(":")
        plural, limits = f"{kind_name.lower()}s", {"_request_timeout": _TIMEOUT_SECONDS, "_preload_content": False}
        try:
            api = self._client = self._client or _connect(self.context)
            if api_version == "v1":
                answer = client.CoreV1Api(api).read_namespaced_secret(name, namespace, **limits)
            elif namespace:
                answer = client.CustomObjectsApi(api).get_namespaced_custom_object(
                    *api_version.split("/"), namespace, plural, name, **limits
                )
            else:
                answer = client.CustomObjectsApi(api).get_cluster_custom_object(
                    *api_version.split("/"), plural, name, **limits
                )
            return json.loads(answer.data)  # type: ignore[no-any-return]
        except client.ApiException as error:
            if error.status == 404:
                return None
            raise Unreachable(f"it answered {error.status} when asked for the {kind.noun} {name}") from None
        except Exception as error:
            stage = "does not answer" if self._client else "cannot be loaded from the kubeconfig"
            self._failure = Unreachable(f"the context {self.context} {stage} ({type(error).__name__})")
            raise self._failure from None


def _kubeconfig() -> str | None:
    """A path, or the file's text, as pulumi-kubernetes takes it."""
    return pulumi.runtime.get_config("kubernetes:kubeconfig") or os.environ.get("KUBECONFIG")


def _connect(context: str) -> Any:
    import yaml
    from kubernetes import client, config

    settings, source = client.Configuration(), _kubeconfig()
    if source and ("\n" in source or source.startswith("{")):
        config.load_kube_config_from_dict(yaml.safe_load(source), context, settings, persist_config=False)
    else:
        config.load_kube_config(source, context, settings, persist_config=False)
    settings.retries = 1
    return client.ApiClient(settings)


def addressable(new: Version, kind: Kind) -> list[tuple[Resource, Server]]:
    """The objects of a kind that can be looked up, each with its server. The sandbox contacts none."""
    servers = cache(Server)
    objects = [
        each
        for each in new.resources
        if each.kind is kind and not unknown_in([each.body["context"], each.body["metadata"]])
    ]
    return [] if in_sandbox() else [(each, servers(each.body["context"])) for each in objects]


def add_existing(old: Version, resource: Resource, server: Server) -> Resource | None:
    """An object that is on the server but not in the stack is judged as an update."""
    metadata = resource.body["metadata"]
    if live := server.get(resource.kind, metadata["namespace"], metadata["name"]):
        old.resources.append(replace(resource, body=live | {"context": server.context}, protected=False))
    return old.resources[-1] if live else None


class KubernetesComponent(Component):
    name: pulumi.Output[str]
    namespace: pulumi.Output[str]

    def _apply(self, resource: Resource, annotations: Data, **options: Any) -> Data:
        import pulumi_kubernetes as kubernetes

        body = self._inputs(resource)
        context = resource.body["context"]
        label = context if isinstance(context, str) and body["context"] is context else resource.name
        if label not in self._guard.providers:
            kubeconfig = _kubeconfig()
            self._guard.providers[label] = kubernetes.Provider(
                f"clusterguard-{label}",
                context=body["context"],
                kubeconfig=pulumi.Output.secret(kubeconfig) if kubeconfig else None,
                # The guard refuses a move between contexts. An edit of the kubeconfig alone must replace nothing.
                cluster_identifier=body["context"],
                upsert_existing_objects=True,
            )
        # The config is the source of truth, also for fields that kubectl or a controller last wrote.
        metadata = body["metadata"] | {"annotations": {"pulumi.com/patchForce": "true"} | annotations}
        opts = self._options(resource, provider=self._guard.providers[label], **options)
        self.resource = kubernetes.apiextensions.CustomResource(
            resource.name, body["apiVersion"], body["kind"], metadata=metadata, spec=body["spec"], opts=opts
        )
        self.name = self.resource.urn.apply(lambda _: metadata["name"])
        self.namespace = self.resource.urn.apply(lambda _: metadata["namespace"])
        return {"name": self.name, "namespace": self.namespace}
