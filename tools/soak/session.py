"""One user at one stack: runs their steps, has each judged, and remembers what is deployed."""

from dataclasses import dataclass, replace

from tools.soak import law
from tools.soak.chance import Chance, Twist
from tools.soak.design import Design, Kind
from tools.soak.doors import Door
from tools.soak.growth import Growth
from tools.soak.project import Project
from tools.soak.steps import Action, Approval, Launcher, Purpose, Result, Source, Step
from tools.soak.world import NOUNS

_LAUNCHERS = {Launcher.DIRECT: 86, Launcher.AMBIENT_STACK: 8, Launcher.RENAMED_CLI: 3, Launcher.DECOY_CLI: 3}


class Ended(Exception):
    """The sequence has run all its steps, broken the law, or left the door that it began at."""


@dataclass(frozen=True)
class Turn:
    """A step that was run."""

    move: str
    step: Step
    source: Source
    result: Result
    violations: tuple[law.Violation, ...]


class Session:
    def __init__(self, door: Door, chance: Chance, project: Project, most_steps: int) -> None:
        self.door, self.chance, self.project = door, chance, project
        self.world = project.world
        self.growth = Growth(door, chance)
        self.deployed = Design()
        self.spent: tuple[Approval, ...] = ()
        """The approvals of the last change that was deployed."""
        self.move = ""
        self.turns: list[Turn] = []
        self._most_steps = most_steps

    def proposing(self, design: Design) -> Step:
        return Step(deployed=self.deployed, design=design)

    def run(self, step: Step) -> Result:
        source = step.source or self.door.write(step.design)
        result = self.project.run(step, source)
        violations = tuple(law.judge(step, result))
        self.turns.append(Turn(self.move, step, source, result, violations))
        if step.is_move and violations and not result.lost:
            # A move that went wrong is the likeliest way to a stuck stack, and it costs one more step to find out.
            self.run(replace(self.proposing(self.deployed), purpose=Purpose.UNDO))
        if violations or len(self.turns) >= self._most_steps:
            raise Ended
        return result

    def varied(self, step: Step) -> Step:
        """The step with flags and a launcher, none of which may alter the verdict."""
        flags = list(step.flags)
        if self.chance.happens(Twist.REFRESH, 0.15) and not step.has_flag("--refresh"):
            flags.append("--refresh")
        if self.chance.happens(Twist.CONTINUE_ON_ERROR, 0.25) and not self._could_break_pulumi(step):
            flags.append("--continue-on-error")
        return replace(
            step,
            flags=tuple(flags),
            has_preview=self.chance.happens(Twist.PREVIEW, 0.08) or step.has_preview,
            # The sandbox creates the stack in the first step, and that is not what a launcher is to vary.
            launcher=self.chance.pick(_LAUNCHERS) if self.turns else Launcher.DIRECT,
        )

    def deploy(self, step: Step, *, may_fail: bool = True) -> None:
        """Runs a right change. If the cloud is made to fail it, the same config is run again."""
        if may_fail and (operations := _operations(step)) and self.chance.happens(Twist.FAILURE, 0.15):
            step = replace(step, failing=self.chance.one_of(operations))
        if not self.run(self.varied(step)).succeeded:
            self.run(replace(step, failing=None, flags=(), purpose=Purpose.RETRY))
        self.deployed, self.spent = step.design, step.approvals

    def undo(self, refusal: Result) -> None:
        """Goes back to the deployed config. If the refusal left no trace, the next move mostly shows as much."""
        if refusal.changed_state or refusal.journal or self.chance.happens(Twist.NEEDLESS_UNDO, 0.1):
            self.run(replace(self.proposing(self.deployed), purpose=Purpose.UNDO))

    def _could_break_pulumi(self, step: Step) -> bool:
        """Under --continue-on-error. A guard in the program keeps the state whole, which a pack cannot."""
        return _could_hang_pulumi(step) or (not self.door.guards_the_run and _could_corrupt_the_state(step))


def _could_corrupt_the_state(step: Step) -> bool:
    """Pulumi skips a moved resource whose dependency fails, and then deletes what its old record depends on."""
    waited_for = {item.uid: item.waits_for for item in step.deployed}
    return bool(step.failing) and any(
        waited_for.get(item.uid) not in (None, "", item.waits_for) for item in step.design
    )


def _could_hang_pulumi(step: Step) -> bool:
    """Under --continue-on-error, Pulumi waits for ever if the delete that begins a replacement fails."""
    is_replacing = any(change.action is not Action.REMOVE for change in step.changes)
    return is_replacing and (step.failing or "").startswith("delete")


def _operations(step: Step) -> list[str]:
    """Some of what the cloud is about to be asked, in the journal's words."""
    deployed = {item.uid: item for item in step.deployed}
    operations = []
    for item in step.design.of_kind(*NOUNS):
        old = deployed.get(item.uid)
        if not old:
            operations.append(f"create {NOUNS[item.kind]}")
        if not old and item.kind is Kind.CLUSTER and not item.is_plain:
            operations += ["create Subnetwork", "create IAMMember"]
        if old and (old.revision, old.is_protected) != (item.revision, item.is_protected):
            operations.append(f"update {NOUNS[item.kind]}")
    for change in step.changes:
        if noun := NOUNS.get(deployed[change.subject or ""].kind):
            operations.append(f"delete {noun}")
            if change.action is not Action.REMOVE:
                operations.append(f"create {noun}")
    return operations
