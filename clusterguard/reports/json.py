"""For programs."""

import json

from clusterguard.core.admit import Verdict
from clusterguard.core.findings import Finding
from clusterguard.core.values import Data
from clusterguard.reports.wording import in_order, sentence


def render(verdict: Verdict) -> str:
    """One finding on each line."""
    findings, lifted = (
        "[" + ",".join(f"\n  {json.dumps(_entry(finding))}" for finding in in_order(each)) + "\n" * bool(each) + "]"
        for each in (verdict.findings, verdict.lifted)
    )
    return f'{{"allowed": {json.dumps(verdict.allowed)}, "findings": {findings}, "lifted": {lifted}}}\n'


def _entry(finding: Finding) -> Data:
    entry = {name: getattr(finding, name) for name in ("rule", "severity", "resource", "path")}
    entry |= {"message": sentence(finding), "file": finding.place.file, "line": finding.place.line}
    return entry | {name: value for name in ("approval", "destroys") if (value := getattr(finding, name))}
