"""A Pulumi project for one test."""

import json
import re
import shutil
import subprocess
import sys

import yaml

from clusterguard.readers.yaml_writer import dump
from clusterguard.sandbox.cloud import Cloud
from clusterguard.sandbox.workspace import environment
from tests.support import GENERAL, ROOT, WEB, config, write

CLUSTER, POOL = "gcp:container/cluster:Cluster", "gcp:container/nodePool:NodePool"
OUR_PROGRAM = (ROOT / "__main__.py").read_text()

# Importing the SDK's compute module takes a third of a command's time, so only tests that need a network make one.
EXISTING_NETWORK = {f"{WEB}/network": "shared", f"{WEB}/subnetwork": "shared", f"{WEB}/nodeCidr": None}
NAMED = {f"{GENERAL}/name": "general"}


def gke(*edits):
    """The config that the `deployed` fixture has, edited."""
    return config({"clusterguard:keypairs": None}, *edits)


def pools(*edits):
    """The config that the `two_pools` fixture has, edited."""
    return gke(EXISTING_NETWORK, *edits)


def output_of(result, fails):
    both = result.stdout + result.stderr
    assert bool(result.returncode) == fails, both
    return both if fails else result.stdout


def pasted(output):
    """The approvals that Pulumi's diagnostics print, each with a reason."""
    printed = re.findall(r"\{(?:path|resource): .*reason: [^}]*\}", output.partition("Diagnostics:")[2])
    return [yaml.safe_load(each) | {"reason": "Tested."} for each in dict.fromkeys(printed)]


def assert_refused_cleanly(output, words):
    """Pulumi's progress lines come first. Its diagnostics must have the refusal once, and no noise."""
    assert output.partition("Diagnostics:")[2].count(words) == 1, output
    for noise in ("Traceback", "unhandled", "never awaited", "exited with non-zero"):
        assert noise not in output


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.stack_file = folder / "Pulumi.test.yaml"
        self.cloud = Cloud(folder / ".sandbox" / "cloud")
        write(folder / "Pulumi.yaml", "name: shop\nruntime: python\n")
        self.program(OUR_PROGRAM)

    def copy(self, folder):
        """The same deployed stack in another folder, with an empty journal."""
        project = Project(shutil.copytree(self.folder, folder))
        project.program((self.folder / "__main__.py").read_text())
        project.journal()
        return project

    def program(self, source):
        write(self.folder / "__main__.py", source)

    def edit(self, old, new):
        """Replaces text in the program."""
        source = (self.folder / "__main__.py").read_text()
        assert old in source
        self.program(source.replace(old, new))

    def configure(self, settings):
        """`settings` is the config, or the stack file's text."""
        write(self.stack_file, settings if isinstance(settings, str) else dump([{"config": settings}]))

    def clusterguard(self, *arguments, fails=False):
        command = [sys.executable, "-P", "-m", "clusterguard", *map(str, arguments)]
        result = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, stdin=subprocess.DEVNULL)
        return output_of(result, fails)

    def bare(self, *arguments, executable="pulumi", fails=False, **variables):
        """Pulumi itself, in the project's folder, with the sandbox's backend and providers, and real encryption."""
        command = [executable, *map(str, arguments)]
        variables = environment(self.folder / ".sandbox") | variables
        return output_of(subprocess.run(command, cwd=self.folder, env=variables, capture_output=True, text=True), fails)

    def pulumi(self, *arguments, fails=False):
        return self.clusterguard("sandbox", "--", *arguments, "--stack", "test", fails=fails)

    def up(self, settings=None, *flags, fails=False):
        if settings is not None:
            self.configure(settings)
        return self.pulumi("up", "--yes", "--skip-preview", *flags, fails=fails)

    def preview(self, settings=None, *flags, fails=False):
        if settings is not None:
            self.configure(settings)
        return self.pulumi("preview", *flags, fails=fails)

    def destroy(self, *flags, fails=False):
        return self.pulumi("destroy", "--yes", "--skip-preview", *flags, fails=fails)

    def outputs(self):
        return json.loads(self.pulumi("stack", "output", "--json", "--show-secrets"))

    def export(self):
        return write(self.folder / "state.json", self.pulumi("stack", "export"))

    def resources(self):
        checkpoint = self.folder / ".sandbox" / "state" / ".pulumi" / "stacks" / "shop" / "test.json"
        return json.loads(checkpoint.read_text())["checkpoint"]["latest"].get("resources", [])

    def resource(self, type, name):
        (found,) = [each for each in self.resources() if each["type"] == type and each["urn"].endswith(f"::{name}")]
        return found

    def faults(self, **faults):
        write(self.cloud.folder / "faults.json", json.dumps(faults))

    def journal(self):
        """What the cloud has done since this was last called, as "create NodePool" and the like."""
        path = self.cloud.folder / "journal.log"
        lines = path.read_text().splitlines() if path.exists() else []
        path.unlink(missing_ok=True)
        return [" ".join(line.split()[:2]) for line in lines]
