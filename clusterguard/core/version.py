"""One version of everything under judgement, as a reader hands it over."""

from dataclasses import dataclass, field

from clusterguard.core.approvals import Approval
from clusterguard.core.findings import Finding, Source
from clusterguard.core.paths import Path
from clusterguard.core.resources import Key, Resource
from clusterguard.core.values import Unknown
from clusterguard.core.waivers import Waiver


@dataclass(slots=True)
class Version:
    resources: list[Resource] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    """What reading it found, such as schema errors."""
    approvals: list[Approval] = field(default_factory=list)
    waivers: list[Waiver] = field(default_factory=list)
    strict: bool = False
    secrets: set[str] = field(default_factory=set)
    """Texts that no finding may show."""
    opaque: dict[Path, Unknown] = field(default_factory=dict)
    """Config paths that could not be read, so that what seems to be missing under them is not a removal."""
    announced: set[Key] = field(default_factory=set)
    """The keys of the resources that a provider has said it will replace."""
    source: Source | None = None
    """The stack file, where a removed entry is reported."""
