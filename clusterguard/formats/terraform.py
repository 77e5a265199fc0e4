"""The envelopes of Terraform's and OpenTofu's plans and states. Only what we read is named."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

Values = dict[str, Any]
Action = Literal["no-op", "create", "read", "update", "delete", "forget"]
FormatVersion = Annotated[str, Field(pattern=r"^[01]\.\d+$")]
"""A minor version only adds fields."""


class Saved(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Declared(Saved):
    """A `resource` or `data` block."""

    address: str
    provider_config_key: str = ""
    expressions: Values = {}
    for_each_expression: Values = {}


class Variable(Saved):
    sensitive: bool = False


class Output(Saved):
    expression: Values = {}


class Module(Saved):
    resources: list[Declared] = []
    module_calls: dict[str, ModuleCall] = {}
    variables: dict[str, Variable] = {}
    outputs: dict[str, Output] = {}


class ModuleCall(Saved):
    source: str = ""
    expressions: Values = {}
    for_each_expression: Values = {}
    module: Module = Field(default_factory=Module)


class Provider(Saved):
    expressions: Values = {}


class Configuration(Saved):
    provider_config: dict[str, Provider] = {}
    root_module: Module


class Addressed(Saved):
    address: str
    mode: str
    type: str
    name: str


class Shown(Addressed):
    """A resource of a state, as `show -json` prints it."""

    values: Values | None = None
    sensitive_values: Any = None
    deposed_key: str = ""


class ShownModule(Saved):
    resources: list[Shown] = []
    child_modules: list[ShownModule] = []


class ShownValues(Saved):
    root_module: ShownModule = Field(default_factory=ShownModule)


class ShownState(Saved):
    """What `show -json` prints of a state."""

    format_version: FormatVersion
    values: ShownValues = Field(default_factory=ShownValues)


class Change(Saved):
    actions: Annotated[list[Action], Field(min_length=1)]
    before: Values | None = None
    after: Values | None = None
    after_unknown: Any = None
    before_sensitive: Any = None
    after_sensitive: Any = None
    replace_paths: list[list[Any]] = []
    importing: Values | None = None


class ResourceChange(Addressed):
    change: Change
    previous_address: str = ""
    deposed: str = ""
    action_reason: str = ""


class Deferred(Saved):
    resource_change: Addressed


class Plan(Saved):
    """What `show -json` prints of a saved plan."""

    format_version: FormatVersion
    planned_values: Values
    configuration: Configuration
    resource_changes: list[ResourceChange] = []
    resource_drift: list[ResourceChange] = []
    deferred_changes: list[Deferred] = []
    prior_state: ShownState | None = None
    variables: dict[str, Values] = {}
    errored: bool = False


class Step(Saved):
    """One step of the path of a sensitive attribute."""

    value: Any


class Instance(Saved):
    attributes: Values
    index_key: str | int | None = None
    deposed: str = ""
    sensitive_attributes: list[list[Step]] = []


class Stored(Saved):
    module: str = ""
    mode: str
    type: str
    name: str
    instances: list[Instance]


class StateFile(Saved):
    """A `terraform.tfstate`, which is also what `state pull` prints."""

    version: Literal[4]
    resources: list[Stored]
