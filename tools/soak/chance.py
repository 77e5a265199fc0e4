"""Every random choice of one sequence. Each has a name, so that a run can be directed at it."""

import itertools
import random
from collections.abc import Mapping, Sequence
from enum import StrEnum

from tools.soak.design import Item


class Twist(StrEnum):
    """Something that happens only now and then."""

    PREVIEW = "preview"
    REFRESH = "refresh"
    CONTINUE_ON_ERROR = "continue-on-error"
    TARGET = "target"
    RUN_PROGRAM = "run-program"
    FAILURE = "failure"
    PLAIN = "plain"
    PROTECTED = "protected"
    NAMED = "named"
    BORROWED_ACCOUNT = "borrowed-account"
    KEPT_DEFAULT_POOL = "kept-default-pool"
    ALIAS = "alias"
    DEPENDENCY = "dependency"
    EDIT_BESIDE = "edit-beside"
    ADDITION_BESIDE = "addition-beside"
    LIFT_BESIDE = "lift-beside"
    PASTE = "paste"
    LEFTOVER = "leftover"
    NEEDLESS_UNDO = "needless-undo"


NEVER = "no-"
"""Before the name of a twist, this rules it out."""


class Chance:
    def __init__(self, seed: int, only: frozenset[str] = frozenset()) -> None:
        """A choice that offers any of the names in `only` is made among those."""
        self._random = random.Random(seed)
        self._only = only
        self._numbers = itertools.count(1)

    def pick[Name: str](self, weights: Mapping[Name, float]) -> Name:
        names = [name for name in weights if name in self._only] or list(weights)
        return self._random.choices(names, [weights[name] for name in names])[0]

    def happens(self, twist: Twist, probability: float) -> bool:
        if NEVER + twist in self._only:
            return False
        return twist in self._only or self.share(probability)

    def share(self, probability: float) -> bool:
        return self._random.random() < probability

    def one_of[Anything](self, options: Sequence[Anything]) -> Anything:
        return self._random.choice(options)

    def item(self, items: Sequence[Item]) -> Item:
        """The kind is drawn first, so that a rare kind comes up as often as a common one."""
        kind = self.pick({item.kind: 1 for item in items})
        return self.one_of([item for item in items if item.kind is kind])

    def name(self, stem: str) -> str:
        """A name that this sequence has not used."""
        return f"{stem}{next(self._numbers)}"
