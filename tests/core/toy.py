"""A tiny platform, so that the law can be tested apart from any real one."""

from datetime import date

from clusterguard.core import guard_rules
from clusterguard.core.addresses import EntryAddress
from clusterguard.core.admit import EVERYTHING, Run, admit
from clusterguard.core.approvals import Approval
from clusterguard.core.changes import edited_leaves
from clusterguard.core.fields import Problem
from clusterguard.core.findings import ERROR, WARNING, Place
from clusterguard.core.kinds import Kind, Naming, Protection, Removal, Role
from clusterguard.core.origins import Origin
from clusterguard.core.overrides import Overrides
from clusterguard.core.paths import render
from clusterguard.core.resources import Intent, Key, Lifecycle, Links, Provenance, Recorded, Resource
from clusterguard.core.rules import HARDENING, IMMUTABILITY, VALIDATION, Rulebook, rule
from clusterguard.core.shapes import OTHERS
from clusterguard.core.snapshot import Snapshot
from clusterguard.core.waivers import Waiver

TODAY = date(2027, 6, 30)

CLUSTER = Kind(
    type="toy:Cluster",
    noun="cluster",
    role=Role.CLUSTER,
    shape={"size": int, OTHERS: object},
    protection=Protection(lambda inputs: bool(inputs.get("locked")), lambda inputs: "`locked: false`"),
    naming=Naming(takes_renamed_from=True, identify=lambda inputs: inputs.get("name")),
)
POOL = Kind(type="toy:Pool", noun="pool", role=Role.MEMBER, naming=Naming(takes_renamed_from=True, can_overlap=True))
NETWORK = Kind(type="toy:Network", noun="network", role=Role.PART, part_name="network")
ADDRESS = Kind(type="toy:Address", noun="address", role=Role.PART, part_name="address", is_relied_on=True)
GRANT = Kind(type="toy:Grant", noun="grant", role=Role.PART, part_name="grant", removal=Removal.HOLDS_NOTHING)
NOTE = Kind(type="toy:Note", noun="note", removal=Removal.FREE)
PROFILE = Kind(type="toy:Profile", noun="profile", role=Role.CONTEXT)
DATABASE = Kind(type="toy:Database", noun="database", role=Role.OPAQUE)


@rule("replaces", (CLUSTER, POOL, NETWORK, ADDRESS, NOTE), IMMUTABILITY)
def replaces(root, context):
    """It cannot move.

    Undo it.
    """
    for field in edited_leaves(root):
        if field.path[0] in ("zone", "cluster") and field.changed:
            yield Problem(field, f"{field.change}.", replaces=True)
        elif field.path[0] == "fixed":
            yield Problem(field, "Never.", is_approvable=False)
        elif field.path[0] == "disks":
            yield field.frozen("Its data goes.")._replace(deletes="a disk")
        elif field.path[0] == "image":
            yield field.warning("It restarts.")


@rule("server-frozen", CLUSTER, IMMUTABILITY, enforced_by="The server")
def server_frozen(root, context):
    """The server freezes it.

    Make another.
    """
    if root["family"].changed:
        yield root["family"].frozen("No.")


@rule("too-big", (CLUSTER, POOL), VALIDATION, ratchets=True)
def too_big(root, context):
    """It has a limit.

    Shrink it.
    """
    if root["size"].number > 10:
        yield Problem(root["size"], "Too big.", extent=root["size"].number)


@rule("misnamed", (CLUSTER, POOL), VALIDATION)
def misnamed(root, context):
    """Names have no spaces.

    Rename it.
    """
    if " " in root["title"].text:
        yield root["title"].problem(f"{root['title'].text.split()[0]} is followed by a space.", "Join the words.")


@rule("public", CLUSTER, HARDENING)
def public(root, context):
    """It is public.

    Hide it.
    """
    if root["public"].flag:
        yield root["public"].problem("Public.")


@rule("open", CLUSTER, HARDENING, severity=ERROR)
def wide_open(root, context):
    """It is open.

    Close it.
    """
    if root["open"].flag:
        yield root["open"].problem("Open.")


@rule("unsigned", CLUSTER, HARDENING, strict_only=True, severity=WARNING)
def unsigned(root, context):
    """It runs unsigned code.

    Sign it.
    """
    if root["unsigned"].flag:
        yield root["unsigned"].problem("Unsigned.")


@rule("crowded", POOL, VALIDATION)
def crowded(root, context):
    """A tiny cluster takes no spot pool.

    Choose one.
    """
    owner = context.owner(root)
    if root["spot"].flag and (root["tiny.on"].flag or (owner and owner["tiny"].flag)):
        yield root["spot"].problem("Crowded.")


CHECKS = (replaces, server_frozen, too_big, misnamed, public, wide_open, unsigned, crowded)


def rulebook(checks, other_rules=()):
    return Rulebook(dict.fromkeys((kind for check in checks for kind in check.kinds), lambda: checks), other_rules)


RULEBOOK = rulebook(CHECKS, guard_rules.ALL)


class File:
    """A source whose every place is named after its path."""

    def __init__(self, name="file"):
        self.name = name

    def locate(self, path):
        return Place(f"{self.name}/{render(path)}", 1)


def resource(kind, address, body, owner=None, needs=None, detail="", id="", provenance=Provenance.MANAGED, **lifecycle):
    lifecycle.setdefault("protected", kind.is_protected(body))
    return Resource(
        key=Key(kind, address, detail),
        body=body,
        origin=Origin.of_entry(address.path, File(), kind.part_name),
        provenance=provenance,
        links=Links(owner.key if owner else None, {name: each.key for name, each in (needs or {}).items()}),
        lifecycle=Lifecycle(**lifecycle),
        intent=Intent(address.own_name, body),
        recorded=Recorded(f"urn-{id}", address.own_name, id=id, created="monday") if id else None,
    )


def cluster(name="web", body=None, **more):
    return resource(CLUSTER, EntryAddress("clusters", name), body or {"zone": "a"}, **more)


def pool(owner, name="a", body=None, **more):
    address = EntryAddress("clusters", owner.entry.name, "pools", name)
    return resource(POOL, address, body or {"zone": "a"}, owner, {"cluster": owner}, **more)


def part(kind, owner, body=None, **more):
    return resource(kind, owner.entry, body or {"zone": "a"}, owner, **more)


def lone(kind, name, body=None, **more):
    return resource(kind, EntryAddress(f"{kind.noun}s", name), body or {"zone": "a"}, **more)


def approval(path, action, position=0, **scope):
    origin = Origin.of_entry(("approvals", position), File())
    return Approval(action=action, path=path, reason="Meant.", origin=origin, **scope)


def waiver(rule, path, until=TODAY, **scope):
    origin = Origin.of_entry(("waivers", 0), File())
    return Waiver(rule=rule, path=path, reason="Known.", until=until, origin=origin, **scope)


def overrides(*given, strict=False):
    approvals = tuple(each for each in given if isinstance(each, Approval))
    return Overrides(approvals, tuple(each for each in given if isinstance(each, Waiver)), strict)


def judge(old, new, *given, strict=False, scope=EVERYTHING, run=None, **snapshot):
    old = old if isinstance(old, Snapshot) else Snapshot(old)
    new = Snapshot(new, overrides=overrides(*given, strict=strict), **snapshot)
    return admit(old, new, Run(RULEBOOK, TODAY, **(run or {})), scope)


def said(verdict):
    """Each finding that stands, as one line."""
    return [f"{each.severity} {each.rule} {each.path}: {each.message}" for each in verdict.findings]


def permitted(verdict):
    return sorted(f"{loss.name.lower()} {render(old.origin.root)}" for old, loss in set(verdict.permits))
