"""SARIF 2.1.0, for code scanning."""

import json
import os
from pathlib import Path
from urllib.parse import quote

from clusterguard import VERSION
from clusterguard.core.findings import Finding
from clusterguard.core.rules import Rule
from clusterguard.core.values import Data
from clusterguard.core.verdict import Verdict
from clusterguard.platforms.registry import RULEBOOK
from clusterguard.readers.repository import repository_root
from clusterguard.reports.wording import in_order, sentence, subject

# In a SARIF message, [text](target) is a link.
_ESCAPES = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]"})


def render(verdict: Verdict) -> str:
    findings = in_order([*verdict.findings, *verdict.lifted])
    rules = [_rule(RULEBOOK.rules[id]) for id in sorted({finding.rule for finding in findings})]
    driver = {"name": "clusterguard", "version": VERSION, "rules": rules}
    root = repository_root(Path.cwd())
    run = {"tool": {"driver": driver}, "results": [_result(finding, root) for finding in findings]}
    return (
        json.dumps({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})
        + "\n"
    )


def _rule(rule: Rule) -> Data:
    described: Data = {
        "id": rule.id,
        "shortDescription": {"text": rule.reason},
        "fullDescription": {"text": f"{rule.reason} {rule.remedy}".strip()},
        "help": {"text": rule.remedy or rule.reason},
        "properties": {"tags": [rule.category, *rule.references]},
    }
    if rule.source:
        described["helpUri"] = rule.source
    return described


def _uri(file: str, root: Path | None) -> str:
    """Code scanning finds a file only by its path from the repository's root, wherever the check was run."""
    path = Path(file)
    if root:
        # The root has its links resolved, so the file's folder must too.
        path = path.parent.resolve() / path.name
        if path.is_relative_to(root):
            path = path.relative_to(root)
    return path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))


def _result(finding: Finding, root: Path | None) -> Data:
    file, line, _ = finding.place
    place: Data = {"logicalLocations": [{"fullyQualifiedName": subject(finding)}]}
    if file:
        place["physicalLocation"] = {"artifactLocation": {"uri": _uri(file, root)}, "region": {"startLine": line or 1}}
    text = f"{subject(finding)}: {sentence(finding)}"
    message = {"text": text.translate(_ESCAPES) if "](" in text else text}
    result = {"ruleId": finding.rule, "level": finding.severity, "message": message, "locations": [place]}
    lifted = {"level": "note", "suppressions": [{"kind": "external", "justification": finding.lifted_by}]}
    return result | lifted if finding.lifted_by else result
