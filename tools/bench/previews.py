"""Previews and updates, against a plain program that makes the same resources."""

from tools.bench import inputs, peers
from tools.bench.jobs import CALL_GUARD, PREVIEW_WITH_PACKS, Bench, pulumi, row
from tools.bench.timing import side_by_side

# What `run()` does, and any program could.
_WITHOUT_COLLECTOR = "import gc\ngc.disable()\n", "gc.freeze()\ngc.enable()\n"


def against_a_plain_program(bench: Bench) -> None:
    pack = inputs.write(bench.folder / "pack" / "PulumiPolicy.yaml", {"runtime": "python"}).parent
    (pack / "__main__.py").write_text(peers.ONE_RULE_PACK)
    up = ("up", "--yes", "--skip-preview")
    for clusters in (3, 30):
        guarded, plain = bench.deployed("guarded", clusters), bench.deployed("plain", clusters, plain=True)
        with_guard = bench.deployed("with-guard", clusters, plain=True, around=(CALL_GUARD, ""))
        tuned = bench.deployed("tuned", clusters, plain=True, around=_WITHOUT_COLLECTOR)
        ours, theirs = PREVIEW_WITH_PACKS, ("preview", "--policy-pack", str(pack))
        pairs = {
            "refused preview / plain preview": (bench.refused(guarded, clusters), pulumi(plain, "preview")),
            "admitted preview / plain preview": (pulumi(guarded, "preview"), pulumi(plain, "preview")),
            "admitted preview / plain, collector off": (pulumi(guarded, "preview"), pulumi(tuned, "preview")),
            "preview with our packs / plain with one rule": (pulumi(guarded, *ours), pulumi(plain, *theirs)),
            "plain with our packs / plain with one rule": (pulumi(plain, *ours), pulumi(plain, *theirs)),
            "plain with guard() / plain preview": (pulumi(with_guard, "preview"), pulumi(plain, "preview")),
            "up / plain up": (pulumi(guarded, *up), pulumi(plain, *up)),
        }
        for work, jobs in pairs.items():
            mine, peer = side_by_side(bench.rounds, *jobs)
            row(f"{work}, {clusters} clusters", mine, peer, f"{mine.seconds / peer.seconds:.2f} of its time")
