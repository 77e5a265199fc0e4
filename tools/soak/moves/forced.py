"""Replacements that the files do not show."""

from dataclasses import replace

from tools.soak.chance import Twist
from tools.soak.design import Item, Kind
from tools.soak.entries import SAFE_POOL_FIELD
from tools.soak.moves import safe
from tools.soak.moves.contest import contest
from tools.soak.session import Session
from tools.soak.steps import Action, Change, Purpose, Result
from tools.soak.world import NOUNS


def replacement_of(session: Session, item: Item) -> Change:
    cloud_id = session.world.resource(item)["id"]
    generation = session.world.journal().count(f"delete {NOUNS[item.kind]} {cloud_id}")
    return Change(item.uid, Action.REPLACE, cloud_id=cloud_id, generation=generation)


def replace_flag(session: Session) -> None:
    if not (items := session.deployed.of_kind(Kind.CLUSTER, Kind.POOL, Kind.SHOOT)):
        return
    item = session.chance.item(items)
    change = replacement_of(session, item)
    step = replace(session.proposing(session.deployed), changes=(change,))
    if item.kind is Kind.CLUSTER and not item.is_plain and session.chance.share(0.3):
        nouns = ["Network", "Subnetwork", "RouterNat"]
        if not item.borrows_account:
            nouns.append("Account")
        noun = session.chance.one_of(nouns)
        holder = session.deployed[item.network] if item.network and noun != "Account" else item
        part = session.world.resource(holder, noun)
        session.undo(session.run(session.varied(replace(step, flags=(f"--replace={part['urn']}",)))))
        return
    step = replace(step, flags=(f"--replace={session.world.resource(item)['urn']}",))
    contest(session, step)
    again = replacement_of(session, item)
    if again != change and session.chance.happens(Twist.LEFTOVER, 0.8):
        session.undo(session.run(session.varied(replace(step, changes=(again,), approvals=session.spent))))


def surprise(session: Session) -> None:
    """The provider replaces a pool on an edit that the guard takes for safe."""
    if pools := session.deployed.of_kind(Kind.POOL):
        pool = session.chance.one_of(pools)
        step = session.proposing(safe.edited(session.deployed, pool))
        contest(session, replace(step, changes=(replacement_of(session, pool),), replacing=SAFE_POOL_FIELD))


def drift(session: Session) -> None:
    """Someone changes a frozen field in the cloud, and `up --refresh` would replace the pool to change it back."""
    if not (pools := session.deployed.of_kind(Kind.POOL)):
        return
    pool = session.chance.one_of(pools)
    was_spot = bool(pool.frozen["nodeConfig.spot"])

    def is_recorded() -> bool:
        return bool(session.world.resource(pool)["outputs"]["nodeConfig"]["spot"] != was_spot)

    def undo(refusal: Result) -> None:
        if is_recorded():
            # The refresh has reached the state, so the drifted pool is now what is deployed.
            drifted = replace(pool, frozen={**pool.frozen, "nodeConfig.spot": not was_spot})
            session.deployed, session.spent = session.deployed.changing(drifted), ()
            session.run(replace(session.proposing(session.deployed), purpose=Purpose.UNDO))
        else:
            session.world.set_spot(pool, was_spot)
            session.undo(refusal)

    session.world.set_spot(pool, not was_spot)
    step = replace(session.proposing(session.deployed), changes=(replacement_of(session, pool),), flags=("--refresh",))
    contest(session, step, undo)
