"""For a terminal: findings grouped by resource, each with its line."""

from itertools import groupby

from clusterguard.core.admit import Verdict
from clusterguard.core.findings import ERROR, Finding
from clusterguard.reports.wording import approval, in_order, location, printable, summary

_BOLD, _DIM, _RED, _GREEN, _YELLOW, _CYAN = "1", "2", "1;31", "1;32", "1;33", "36"


def render(verdict: Verdict, *, colour: bool = False) -> str:
    def paint(style: str, text: str) -> str:
        return f"\x1b[{style}m{printable(text)}\x1b[0m" if colour else printable(text)

    def lines_of(finding: Finding) -> list[str]:
        label, style = (
            ("lifted", _GREEN)
            if finding.lifted_by
            else (finding.severity, _RED if finding.severity is ERROR else _YELLOW)
        )
        lines = [
            f"  {paint(style, label)} {printable(finding.path or finding.resource)} {paint(_DIM, f'[{finding.rule}]')}"
        ]
        if where := location(finding):
            lines.append(
                f"    {paint(_CYAN, where)}{paint(_DIM, f' | {finding.place.text.strip()}') * bool(finding.place.text)}"
            )
        lines += [f"    {printable(text)}" for text in (finding.message, finding.lifted_by or finding.remedy) if text]
        if finding.approval and not finding.lifted_by:
            lines += ["    To approve it, add to the approvals:", f"      {paint(_GREEN, f'- {approval(finding)}')}"]
        return lines

    blocks = [
        "\n".join([paint(_BOLD, resource), *(line for finding in findings for line in lines_of(finding))])
        for resource, findings in groupby(
            in_order([*verdict.findings, *verdict.lifted]), lambda finding: finding.resource
        )
    ]
    return "\n\n".join([*blocks, paint(_GREEN if verdict.allowed else _RED, summary(verdict))]) + "\n"
