"""Finds a policy pack the state of the stack that it runs on. This imports little, so that the export starts early."""

import os
from collections.abc import Mapping

from clusterguard.deploy.command import Command
from clusterguard.deploy.engine import Engine
from clusterguard.deploy.export import Export
lazy from clusterguard.core.guard_rules import not_checked
lazy from clusterguard.core.origins import Origin
lazy from clusterguard.core.snapshot import Snapshot
lazy from clusterguard.core.values import Unknown
lazy from clusterguard.deploy.state import StartingState, from_export


class PackState:
    def __init__(self, engine: Engine | None, variables: Mapping[str, str]) -> None:
        """`variables` are the pack's own. They give a guess at the stack, and its export starts at once."""
        self._engine, self._variables = engine, variables
        self._command = Command.parse(engine.arguments, engine.variables) if engine else Command()
        self.folder = engine.folder if engine else os.curdir
        self.has_state = self._command.name != "policy"
        """`pulumi policy analyze` judges a saved state by itself, with no stack to compare it with."""
        guess = self._full_name(variables.get("PULUMI_STACK", ""), variables.get("PULUMI_PROJECT", ""))
        self._early = Export(engine, guess) if engine and guess and self.has_state else None

    def read(self, stack: str, project: str) -> StartingState:
        """The first call must come before the engine has changed anything."""
        if not self.has_state:
            why = Unknown("there is no stack to compare with, so everything is judged as a creation")
            return StartingState(Snapshot(findings=[not_checked(Origin("state"), (), why)]))
        if not self._engine:
            return StartingState.unreadable("the pulumi process that started this one cannot be found")
        name = self._full_name(stack, project)
        if self._early and self._early.stack == name:
            return from_export(self._early, stack, project)
        if self._early:
            self._early.cancel()
        if not name:
            cause = "PULUMI_ORGANIZATION is set, which hides the stack's organization from a pack"
            return StartingState.unreadable(cause, "Unset it, or name the stack with --stack.")
        return from_export(Export(self._engine, name), stack, project)

    def _full_name(self, stack: str, project: str) -> str:
        """What to ask the CLI for, or "" if that cannot be told. A URN does not hold the organization."""
        if not (self._engine and stack):
            return ""
        if self._command.stack.rpartition("/")[2] == stack:
            return self._command.stack  # The engine's executable reads it again just as it did before.
        if "PULUMI_ORGANIZATION" in self._engine.variables:
            return ""
        organization = self._variables.get("PULUMI_ORGANIZATION")
        return f"{organization}/{project}/{stack}" if organization else stack
