"""`clusterguard check`."""

import importlib
import os
import sys
from argparse import Namespace
from dataclasses import replace
from datetime import UTC, datetime

from clusterguard.check.cases import judge, read_overrides_file
from clusterguard.check.named import named_cases
from clusterguard.core.verdict import Verdict
from clusterguard.readers.errors import InputError
lazy from clusterguard.check.base import judge_change


def verdict_for(options: Namespace) -> Verdict:
    today, given = datetime.now(UTC).date(), read_overrides_file(options.exceptions)
    if options.base is not None:
        return judge_change(options.base, options.files, given, today)
    if "-" in options.files and "-" in options.old:
        raise InputError("Standard input can hold only one side. Put the other in a file.")
    return judge(named_cases(options.files or [os.curdir], options.old), given, today)


def run(options: Namespace) -> int:
    return report(verdict_for(options), options)


def report(verdict: Verdict, options: Namespace) -> int:
    """Prints it, and returns the exit status."""
    if options.all and options.format != "json":
        findings, lifted = (
            [replace(each, existing=False) for each in some] for some in (verdict.findings, verdict.lifted)
        )
        verdict = replace(verdict, findings=findings, lifted=lifted)
    style = {"colour": sys.stdout.isatty() and not os.environ.get("NO_COLOR")} if options.format == "text" else {}
    sys.stdout.write(importlib.import_module(f"clusterguard.reports.{options.format}").render(verdict, **style))
    sys.stdout.flush()
    return 0 if verdict.allowed else 1
