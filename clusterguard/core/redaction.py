"""Keeps secrets out of findings."""

import json
import re
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

from clusterguard.core.findings import Finding
from clusterguard.core.values import Unknown, map_leaves

HIDDEN = "[secret]"


def redactor(secrets: Collection[str]) -> Callable[[Finding], Finding]:
    forms = {form for text in secrets for form in (text, text.strip(), json.dumps(text, ensure_ascii=False)[1:-1])}
    # Longest first, so that a secret is not left half shown by a shorter one within it.
    pattern = re.compile("|".join(map(re.escape, sorted(forms - {""}, key=len, reverse=True))) or "(?!)")

    def hide(value: Any) -> Any:
        if isinstance(value, Unknown) or (isinstance(value, str) and "PRIVATE KEY-----" in value):
            return HIDDEN
        return pattern.sub(HIDDEN, value) if isinstance(value, str) else value

    def redact(finding: Finding) -> Finding:
        if not (secrets or finding.approval):
            return finding
        approval = finding.approval and {
            term: map_leaves(value, hide) if term in ("from", "to", "replace") else value
            for term, value in finding.approval.items()
        }
        texts = {name: hide(getattr(finding, name)) for name in ("message", "remedy", "lifted_by")}
        if approval != finding.approval:
            texts["remedy"] += f" In the approval, write each {HIDDEN} as the `secure:` value that it stands for."
        return replace(finding, approval=approval, **texts)

    return redact
