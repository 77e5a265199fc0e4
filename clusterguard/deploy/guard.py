"""The program's first line of defence: nothing is registered until its change has been admitted."""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import pulumi

from clusterguard.core.admit import Verdict, admit
from clusterguard.core.findings import ERROR
from clusterguard.core.pairing import pair
from clusterguard.core.paths import Path, is_under, render
from clusterguard.core.resources import Key, Resource
from clusterguard.core.version import Version
from clusterguard.deploy.deployed import UNREADABLE, read_deployed, unreadable
from clusterguard.deploy.export import export_for_program
from clusterguard.deploy.hooks import Hooks
from clusterguard.deploy.settings import Settings
from clusterguard.platforms import PLATFORMS
from clusterguard.reports import text

LookUp = Callable[[Version, Version], None]
"""Adds what the cloud knows to the old and the new version, before they are judged."""

_GUARDS: "WeakKeyDictionary[Any, Guard]" = WeakKeyDictionary()


def use_state(state: Any) -> None:
    """Hands the guard the stack's state: `stack.export_stack()`, or that JSON, parsed.

    An inline Automation API program calls this first, as it cannot ask the CLI for its own workspace's state.
    """
    Guard.current(vars(state) if hasattr(state, "deployment") else state)


class Guard:
    """One run of a program."""

    def __init__(self, state: Any) -> None:
        self._state = state
        self.settings = Settings()
        self.secrets: set[str] = set()
        self.hooks = Hooks(self._judge_removal, self.secrets)
        self.registered: dict[Key, pulumi.CustomResource] = {}
        self.components: list[pulumi.ComponentResource] = []
        self.providers: dict[str, pulumi.ProviderResource] = {}
        self.judged: set[Path] = set()
        """The config entries that have been judged. The empty path stands for the whole config."""
        self._reported: set[str] = set()

    @classmethod
    def current(cls, state: Any = None) -> "Guard":
        stack = pulumi.runtime.get_root_resource()
        if stack not in _GUARDS:
            _GUARDS[stack] = cls(export_for_program() if state is None else state)
        return _GUARDS[stack]

    @cached_property
    def deployed(self) -> Version:
        """Our components' resources, as they were when the run began."""
        if self._state is None:
            remedy = "Call `clusterguard.components.use_state` first, with what `stack.export_stack()` returned."
            version = Version(findings=[unreadable("an inline program cannot ask the CLI for it", remedy)])
        else:
            version = read_deployed(self._state, pulumi.get_stack())
        version.resources = [resource for resource in version.resources if resource.origin.entry]
        self.hooks.remember(version.resources)
        return version

    def admit(self, new: Version, entries: Iterable[Path], look_ups: Iterable[LookUp] = ()) -> None:
        """Judges the change to those config entries, and raises RunError if it is refused.

        Logging an error and returning would not do: the engine takes a program's silence for removal.
        """
        scope = set(entries)
        old = self._old(scope, new)
        for look_up in look_ups if all(finding.rule != UNREADABLE.id for finding in old.findings) else ():
            look_up(old, new)
        verdict = admit(old, new, today=datetime.now(UTC).date(), deploying=True)
        if not verdict.allowed:
            untouched = ", and touched nothing" * (() in scope)  # Someone else's program may have got further.
            raise pulumi.RunError(f"clusterguard refused this change{untouched}.\n\n{text.render(verdict)}")
        self._warn(verdict)
        self.secrets |= old.secrets | new.secrets
        self.hooks.permit(verdict, pair(old.resources, new.resources), new.resources)

    def narrowed(self, version: Version, entries: Iterable[Path]) -> Version:
        """The version without the stack's exceptions that are about other entries."""
        paths = [render(entry) for entry in entries]
        version.approvals = [each for each in version.approvals if any(is_under(each.path, path) for path in paths)]
        version.waivers = [
            w for w in version.waivers if any(is_under(w.path, at) or is_under(at, w.path) for at in paths)
        ]
        return version

    def _old(self, scope: set[Path], new: Version) -> Version:
        entries = scope | {key.entry[:2] for resource in new.resources for key in resource.former_keys}
        self.judged |= entries
        resources = [old for old in self.deployed.resources if () in scope or old.origin.entry[:2] in entries]
        return Version(resources, list(self.deployed.findings), secrets=self.deployed.secrets)

    def _warn(self, verdict: Verdict) -> None:
        fresh = Verdict(
            [each for each in verdict.findings if each.severity is not ERROR and repr(each) not in self._reported],
            [each for each in verdict.lifted if repr(each) not in self._reported],
        )
        self._reported |= set(map(repr, (*fresh.findings, *fresh.lifted)))
        if fresh.findings or fresh.lifted:
            (pulumi.log.warn if fresh.findings else pulumi.log.info)(f"clusterguard\n\n{text.render(fresh)}")

    def _judge_removal(self, old: Resource) -> None:
        """A component that is taken out of someone else's program never runs, so it is judged at its delete."""
        entry = old.origin.entry[:2]
        if not self.judged & {(), entry}:
            exceptions = {key: value for key, value in self.settings.config.items() if key.endswith(":approvals")}
            self.admit(self.narrowed(self.settings.version(exceptions, PLATFORMS, ()), [entry]), [entry])
