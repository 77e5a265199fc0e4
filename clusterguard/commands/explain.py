"""`clusterguard explain`."""

import textwrap
from argparse import Namespace

from clusterguard.catalogue import RULES, effect, lifted_by
from clusterguard.core.shapes import suggest
from clusterguard.readers.errors import InputError


def run(options: Namespace) -> int:
    rule = RULES.get(options.rule)
    if not rule:
        raise InputError(
            f"There is no rule {options.rule}.{suggest(options.rule, RULES)} `clusterguard rules` lists them."
        )
    print(f"{rule.id} ({rule.category}; {effect(rule)})\n")
    rows = {
        "Reason": rule.reason,
        "Remedy": rule.remedy,
        "Lifted by": lifted_by(rule),
        "Source": rule.source or "clusterguard's own",
        "See also": ", ".join(rule.references),
    }
    for label, text in rows.items():
        if text:
            indents = {"initial_indent": f"{label:11}", "subsequent_indent": " " * 11}
            print(textwrap.fill(text, 100, break_long_words=False, break_on_hyphens=False, **indents))  # type: ignore[arg-type]
    return 0
