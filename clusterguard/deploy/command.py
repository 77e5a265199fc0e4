"""What the engine was told to do. Nothing else tells a program that it is being destroyed."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from clusterguard.core.operations import Operation

_OPERATIONS = {
    **dict.fromkeys(("up", "update", "preview", "pre", "watch"), Operation.UPDATE),
    **dict.fromkeys(("destroy", "down", "dn"), Operation.DESTROY),
    "refresh": Operation.REFRESH,
}
# Before the subcommand, the CLI takes the word after any other flag for that flag's value.
_SWITCHES = (
    *("--non-interactive", "--emoji", "-e", "--logtostderr", "--logflow"),
    *("--disable-integrity-checking", "--fully-qualify-stack-names", "-Q"),
)
_TARGETING = re.compile(r"(--target|--exclude)(=.*)?|-t.*")
_STACK_FLAG = re.compile(r"(?:--stack=|-s=?)(.+)")


class Command(NamedTuple):
    name: str = ""
    """The subcommand, such as `up`."""
    stack: str = ""
    """The stack, as `--stack` or PULUMI_STACK names it."""
    is_targeted: bool = False

    @classmethod
    def parse(cls, arguments: Sequence[str], variables: Mapping[str, str]) -> Command:
        stacks = [word for flag, word in pairwise(arguments) if flag in ("--stack", "-s")]
        stacks += [match[1] for word in arguments if (match := _STACK_FLAG.fullmatch(word))]
        stacks += [variables.get("PULUMI_OPTION_STACK") or variables.get("PULUMI_STACK", "")]
        return cls(_subcommand(arguments), stacks[0], any(map(_TARGETING.fullmatch, arguments)))

    @property
    def operation(self) -> Operation:
        return _OPERATIONS.get(self.name, Operation.UNKNOWN)


def _subcommand(arguments: Sequence[str]) -> str:
    words = iter(arguments)
    for word in words:
        if not word.startswith("-"):
            return word
        has_its_value = "=" in word or (not word.startswith("--") and len(word) > len("-x"))
        if not (has_its_value or word in _SWITCHES):
            next(words, None)
    return ""
