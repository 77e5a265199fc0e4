"""Serves a policy pack to the engine. Each rule is a policy, and `exceptions` takes the pack's config.

This speaks the engine's analyzer protocol itself. The policy SDK drops the mark from secret values before a policy
sees them, so a finding could quote one, and it decodes every resource again for each policy.
"""

import signal
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import grpc
from google.protobuf.empty_pb2 import Empty
from google.protobuf.json_format import MessageToDict
from pulumi.runtime.proto import analyzer_pb2 as wire
from pulumi.runtime.proto import analyzer_pb2_grpc, plugin_pb2

from clusterguard import VERSION
from clusterguard.core.exceptions import EXCEPTIONS_SHAPE
from clusterguard.core.findings import ERROR, Finding
from clusterguard.core.rules import RULES
from clusterguard.core.shapes import json_schema
from clusterguard.core.values import Data
from clusterguard.deploy.pack import Pack
from clusterguard.reports.wording import printable, sentence, subject

CONFIG_POLICY = "exceptions"


class Analyzer(analyzer_pb2_grpc.AnalyzerServicer):
    def __init__(self, name: str, pack: Pack) -> None:
        self._name, self._pack = name, pack
        self._levels: dict[str, Any] = {}

    def GetPluginInfo(self, request: Any, context: Any) -> Any:
        return plugin_pb2.PluginInfo(version=VERSION)

    def GetAnalyzerInfo(self, request: Any, context: Any) -> Any:
        schema = wire.PolicyConfigSchema(properties=json_schema(EXCEPTIONS_SHAPE)["properties"])
        policies = [
            wire.PolicyInfo(
                name=CONFIG_POLICY, description="Approvals, waivers and the level of hardening.", configSchema=schema
            )
        ]
        policies += [
            wire.PolicyInfo(name=rule.id, description=rule.reason, enforcementLevel=wire.MANDATORY)
            for rule in RULES.values()
            if self._pack.reports(rule)
        ]
        return wire.AnalyzerInfo(name=self._name, version=VERSION, supportsConfig=True, policies=policies)

    def Configure(self, request: Any, context: Any) -> Any:
        self._levels = {name: config.enforcementLevel for name, config in request.policyConfig.items()}
        if CONFIG_POLICY in request.policyConfig:
            self._pack.configure(MessageToDict(request.policyConfig[CONFIG_POLICY].properties))
        return Empty()

    def Remediate(self, request: Any, context: Any) -> Any:
        return wire.RemediateResponse()

    def Analyze(self, request: Any, context: Any) -> Any:
        record = _record(request)
        if self._pack.concerns(record):
            record["inputs"] = MessageToDict(request.properties)
            record["providerInputs"] = MessageToDict(request.provider.properties)
        return self._answer(self._pack.judge_resource(record))

    def AnalyzeStack(self, request: Any, context: Any) -> Any:
        return self._answer(self._pack.judge_stack([_record(each) | _dependencies(each) for each in request.resources]))

    def _answer(self, findings: list[tuple[str, Finding]]) -> Any:
        """A warning is always advisory. A rule's enforcement level says what its refusals do."""
        response = wire.AnalyzeResponse()
        for urn, finding in findings:
            level = self._levels.get(finding.rule, wire.MANDATORY)
            if level != wire.DISABLED:
                response.diagnostics.add(
                    policyName=finding.rule,
                    policyPackName=self._name,
                    policyPackVersion=VERSION,
                    message=printable(f"{subject(finding)}: {sentence(finding, as_json=True)}".lstrip(": ")),
                    enforcementLevel=wire.MANDATORY
                    if finding.severity is ERROR and level != wire.ADVISORY
                    else wire.ADVISORY,
                    urn=urn,
                )
        return response


def _record(resource: Any) -> Data:
    """A resource in the form that a state gives it."""
    options = resource.options
    named = {"urn": resource.urn, "type": resource.type, "parent": options.parent}
    return named | {"aliases": list(options.aliases), "ignoreChanges": list(options.ignoreChanges)}


def _dependencies(resource: Any) -> Data:
    return {"propertyDependencies": {name: list(each.urns) for name, each in resource.propertyDependencies.items()}}


def serve(name: str, pack: Pack) -> None:
    server = grpc.server(ThreadPoolExecutor(1), options=[("grpc.max_receive_message_length", -1)])
    analyzer_pb2_grpc.add_AnalyzerServicer_to_server(Analyzer(name, pack), server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    print(port, flush=True)
    server.wait_for_termination()
