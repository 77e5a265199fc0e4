"""Moves whose files show that something would be deleted or replaced."""

from dataclasses import replace

from tools.soak import approvals
from tools.soak.chance import Twist
from tools.soak.design import FROZEN, Design, Item, Kind
from tools.soak.doors import OUR_PROGRAM
from tools.soak.moves import safe
from tools.soak.moves.contest import contest
from tools.soak.session import Ended, Session
from tools.soak.steps import Action, Change, Source, Step


def replacing_edit(session: Session) -> None:
    # The name of a keypair that stays in the cloud is not free for another key.
    if not (items := [item for item in session.deployed.of_kind(*FROZEN) if not item.is_retained]):
        return
    item = session.chance.item(items)
    design, change = _flipped(session.deployed, item.uid, session.chance.one_of(list(item.frozen)))
    if item.is_protected and session.chance.happens(Twist.LIFT_BESIDE, 0.4):
        design = design.changing(replace(design[item.uid], is_protected=False))
    contest(session, _with_company(session, replace(session.proposing(design), changes=(change,)), item))


def two_changes(session: Session) -> None:
    """One approval for the same edit of two pools, or for two edits of one."""
    if not (pools := session.deployed.of_kind(Kind.POOL)):
        return
    pool = session.chance.one_of(pools)
    field, other_field = sorted(pool.frozen, reverse=session.chance.share(0.5))
    design, first = _flipped(session.deployed, pool.uid, field)
    if twins := [other for other in pools if other is not pool and other.frozen[field] == pool.frozen[field]]:
        design, second = _flipped(design, session.chance.one_of(twins).uid, field)
    else:
        design, second = _flipped(design, pool.uid, other_field)
    step = replace(session.proposing(design), changes=(first, second))
    write = approvals.for_any_resource if pool.is_plain else approvals.written
    session.run(session.varied(replace(step, approvals=(write(first, step.deployed),))))
    # The approved pool may have been replaced by now, so the way out is forward.
    session.deploy(replace(step, approvals=tuple(approvals.written(each, step.deployed) for each in step.changes)))


def remove(session: Session) -> None:
    design = session.deployed
    item = session.chance.item(
        [each for each in design if design.can_do_without(each) and not _is_last_member(each, design)]
    )
    step = session.proposing(session.deployed.without(item))
    if item.is_retained:
        session.deploy(step)
    else:
        contest(session, _with_company(session, replace(step, changes=(Change(item.uid, Action.REMOVE),)), item))


def bare_rename(session: Session) -> None:
    """With no `renamedFrom` and no alias, a rename is a removal and an addition."""
    design = session.deployed
    named = [item for item in design if item.kind not in (Kind.DEFAULT_POOL, Kind.ADDRESS)]
    if not (items := [item for item in named if design.can_do_without(item) and not item.is_retained]):
        return
    item = session.chance.item(items)
    if item.owner:
        uid = session.chance.name("renamed")
        successors = [replace(item, uid=uid, key=uid, renamed_from=None, alias=None, waits_for=None)]
    else:
        successors = session.growth.root(item.kind)
    step = session.proposing(design.without(item).adding(successors))
    contest(session, replace(step, changes=(Change(item.uid, Action.REMOVE),)))


def bare_reparent(session: Session) -> None:
    """With no alias, the engine takes a plain pool under another parent for a new pool."""
    if not (pools := [pool for pool in session.deployed.of_kind(Kind.POOL) if pool.is_plain]):
        return
    pool = session.chance.one_of(pools)
    step = replace(
        session.proposing(session.deployed.changing(replace(pool, is_nested=not pool.is_nested, alias=None))),
        changes=(Change(pool.uid, Action.REMOVE),),
        has_preview=not session.door.guards_the_run,
    )
    session.undo(session.run(session.varied(step)))


def adopt_in_place(session: Session) -> None:
    """Swaps a plain program for ours in its own stack. That may be refused, but it may lose nothing."""
    source = Source(OUR_PROGRAM, session.project.adopting_config())
    step = replace(session.proposing(session.deployed), source=source)
    result = session.run(session.varied(replace(step, may_be_refused=True)))
    if result.succeeded:
        session.run(step)
        raise Ended
    session.undo(result)


def _flipped(design: Design, uid: str, field: str) -> tuple[Design, Change]:
    item = design[uid]
    old = item.frozen[field]
    new = next(value for value in FROZEN[item.kind][field] if value != old)
    changed = replace(item, frozen={**item.frozen, field: new})
    return design.changing(changed), Change(uid, Action.EDIT, field, old, new)


def _is_last_member(item: Item, design: Design) -> bool:
    """A cluster with no nodes is invalid or an outage, and neither is what a removal is to test."""
    if not item.owner or item.kind in (Kind.DEFAULT_POOL, Kind.ADDRESS):
        return False
    return design.members(design[item.owner], item.kind) == [item]


def _with_company(session: Session, step: Step, item: Item) -> Step:
    """The step, at times with a safe edit or an addition elsewhere."""
    design = step.design
    rest = design.without(item)
    if (others := safe.editable(rest)) and session.chance.happens(Twist.EDIT_BESIDE, 0.2):
        design = safe.edited(design, session.chance.item(others))
    if not _is_refused_in_mid_run(step, item) and session.chance.happens(Twist.ADDITION_BESIDE, 0.2):
        added = session.growth.addition(rest)
        if not _lands_before_the_refusal(session, step, added):
            design = design.adding(added)
    return replace(step, design=design)


def _lands_before_the_refusal(session: Session, step: Step, added: list[Item]) -> bool:
    """In a user's program, what is deployed is updated before a removal is refused.

    A new worker or group is such an update, and could not be taken out again unapproved.
    """
    is_update = bool(added) and added[0].kind in (Kind.WORKER, Kind.GROUP)
    return is_update and session.door.is_code and step.changes[0].action is Action.REMOVE


def _is_refused_in_mid_run(step: Step, item: Item) -> bool:
    """An edit of a plain resource is. What was added before that could not be taken out again unapproved."""
    if item.kind is Kind.DEFAULT_POOL:
        return step.deployed[item.owner or ""].is_plain
    return item.is_plain and step.changes[0].action is Action.EDIT
