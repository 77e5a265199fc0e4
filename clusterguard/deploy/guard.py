"""One run of a guarded program. It holds the parts that the run goes through, in this order:

- `entries` admits each config entry or component before anything of it is constructed.
- `transformation` sees each resource as it is constructed, and gives a guarded one its hooks.
- `externals` has the program's own resources judged, which no component has admitted.
- `remote` does the same for the children of a component that runs in another process.
- `gate` holds the guarded ones back until the program's last line has run.
- `hooks` stop any step that the ledger has no permit for.
- `ProgramEnding` judges the removals before the engine deletes anything.
"""

from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import pulumi

from clusterguard.core.operations import Operation
from clusterguard.core.verdict import Verdict
from clusterguard.deploy import sdk
from clusterguard.deploy.cloud import PulumiCloud
from clusterguard.deploy.command import Command
from clusterguard.deploy.config import StackConfig
from clusterguard.deploy.ending import ProgramEnding
from clusterguard.deploy.entries import Entries
from clusterguard.deploy.environment import Environment, Launch, current_environment
from clusterguard.deploy.externals import Externals
from clusterguard.deploy.gate import Gate
from clusterguard.deploy.hooks import Hooks
from clusterguard.deploy.judge import Judge
from clusterguard.deploy.registrations import Registration, Registrations
from clusterguard.deploy.remote import RemoteChildren
from clusterguard.deploy.reporter import Reporter
from clusterguard.deploy.state import StartingState, from_document, from_export
from clusterguard.deploy.transformation import Transformation
from clusterguard.readers.urns import Urn

OLDEST_CLI = "3.219.0"

_GUARDS: WeakKeyDictionary[pulumi.Resource, Guard] = WeakKeyDictionary()


class Guard:
    def __init__(self, root: pulumi.Resource, environment: Environment, launch: Launch) -> None:
        self._environment, self._export = environment, launch.export
        self._handed_in: Any = None
        self.command = _command_of(launch)
        self.reporter = Reporter(owns_process=launch.export is not None)
        self.has_engine = bool(launch.engines)
        """A unit test on the SDK's mocks has none, so no hook is ever called."""
        if self.has_engine:
            self._require_cli()
        self.gate = Gate(is_open=pulumi.runtime.is_dry_run() or self.command.operation is not Operation.UPDATE)
        self.registrations = Registrations(Urn(pulumi.get_stack(), pulumi.get_project(), "", "").root(), self.wait_for)
        self.hooks = Hooks(self)
        self.externals = Externals(self)
        self.remote = RemoteChildren(self)
        self.entries = Entries(self)
        self.transformation = Transformation(self)
        self.secret_values: set[str] = set()
        """The texts that are marked as secret wherever a child's inputs hold them."""
        pulumi.runtime.register_stack_transformation(self.transformation)
        sdk.end_with(root, ProgramEnding(self))

    @classmethod
    def current(cls, launch: Launch | None = None) -> Guard:
        """The guard of the running program. The first call starts it."""
        root = pulumi.runtime.get_root_resource()
        if root is None:
            raise pulumi.RunError("clusterguard's components work only inside a Pulumi program.")
        if root not in _GUARDS:
            environment = current_environment()
            _GUARDS[root] = cls(root, environment, launch or environment.launch())
        elif launch and launch.export:
            launch.export.cancel()  # The guard has one already.
        return _GUARDS[root]

    def cover_plain_resources(self, also: Iterable[str]) -> None:
        """What `clusterguard.guard` does."""
        if earlier := sdk.resources_constructed():
            self.reporter.abort(
                f"guard() was called after {earlier[0].pulumi_resource_name} was declared, which would leave that "
                "unguarded. Move the call above every resource, and above the imports that declare any."
            )
        try:
            self.externals.also = self.externals.also.adding(also)
        except ValueError as error:
            self.reporter.refuse(str(error))
        self.externals.applies_rules = True

    def use_state(self, document: Any) -> None:
        self._handed_in = document

    @cached_property
    def state(self) -> StartingState:
        stack, project = pulumi.get_stack(), pulumi.get_project()
        if self._handed_in is not None:
            return from_document(self._handed_in, stack, project, self.externals.also)
        if self._export:
            return from_export(self._export, stack, project, self.externals.also)
        remedy = "In an inline program, first call `clusterguard.components.use_state` with `stack.export_stack()`."
        return StartingState.unreadable("the pulumi process that started this one cannot be found", remedy)

    @cached_property
    def config(self) -> StackConfig:
        delivered = sdk.all_config()
        return StackConfig(
            delivered,
            stack=pulumi.get_stack(),
            project=pulumi.get_project(),
            root=self._environment.project_root(),
            secret_keys={key for key in delivered if pulumi.runtime.is_config_secret(key)},
            read_value=self._environment.config_value,
        )

    @cached_property
    def judge(self) -> Judge:
        """Without the state nothing can be judged, so then this refuses."""
        if not self.state.is_readable:
            self.reporter.report(Verdict(self.state.snapshot.findings), ", and touched no cluster")
        overrides, today = self.config.reader.common.overrides, datetime.now(UTC).date()
        judge = Judge(self.state.snapshot, overrides, self.command.operation, today)
        judge.secrets |= self.config.secrets
        self.secret_values |= judge.secrets
        return judge

    def cloud(self, opts: pulumi.ResourceOptions | None) -> PulumiCloud:
        return PulumiCloud(opts, may_contact_servers=self._environment.may_contact_servers())

    def wait_for(self, output: pulumi.Output[Any]) -> sdk.Resolved:
        # While something deployed has not been constructed, it may turn out to be removed, so nothing is added yet.
        return self.gate.wait_for(output, may_add=not (self.gate.is_holding and self.judge.missing()))

    def is_expected_to_be_new(self, registration: Registration) -> bool:
        return not registration.is_imported and self.state.urns.isdisjoint(registration.all_urns)

    def _require_cli(self) -> None:
        try:
            pulumi.require_pulumi_version(f">={OLDEST_CLI}")
        except Exception:  # The SDK raises no narrower type, also where the CLI is too old to be asked.
            self.reporter.refuse(f"clusterguard needs the Pulumi CLI {OLDEST_CLI} or later. Upgrade it.")


def use_state(state: Any) -> None:
    """Hands the guard the stack's state: `stack.export_stack()`, or that JSON, parsed.

    An inline Automation API program calls this first, since no engine has started it that could be asked.
    """
    Guard.current().use_state(vars(state) if hasattr(state, "deployment") else state)


def _command_of(launch: Launch) -> Command:
    """Where it is not known, its operation is UNKNOWN."""
    commands = [Command.parse(engine.arguments, engine.variables) for engine in launch.engines]
    if len(commands) > 1:
        commands = [each for each in commands if each.stack.rpartition("/")[2] == pulumi.get_stack()]
    return commands[0] if len(commands) == 1 else Command()
