"""The private parts of the Pulumi SDK that `deploy/sdk.py` relies on. An upgrade that changes one fails here."""

import inspect
import re
import subprocess
import sys

import pulumi
import pulumi_gcp as gcp

from clusterguard.deploy import sdk
from tests.offline.loops import run_in_a_new_loop
from tests.support import ROOT

ENDING = """
import asyncio
import gc
import pulumi
from clusterguard.deploy import sdk

class Mocks(pulumi.runtime.Mocks):
    def new_resource(self, args):
        print("registered", args.name)
        return args.name, {}

    def call(self, args):
        return {}

class Ending:
    async def after_last_line(self, wait_for_registrations):
        print("after the last line")
        await wait_for_registrations()

    async def before_deletes(self):
        print("before deletes")

def program():
    sdk.end_with(pulumi.runtime.get_root_resource(), Ending())
    print(len(sdk.resources_constructed()))
    pulumi.CustomResource("a:b:C", "one")
    gc.freeze()
    print(*(each.pulumi_resource_name for each in sdk.resources_constructed()))
    print(sdk.all_config())

async def main():
    pulumi.runtime.set_mocks(Mocks())
    pulumi.runtime.set_all_config({"a:b": "c"})
    await pulumi.runtime.stack.run_pulumi_func(program)

asyncio.run(main())
"""


def test_our_ending_runs_between_the_programs_last_line_and_its_shutdown():
    result = subprocess.run([sys.executable, "-c", ENDING], capture_output=True, text=True)
    expected = ["0", "one", "{'a:b': 'c'}", "after the last line", "registered one", "before deletes"]
    assert result.stdout.splitlines() == expected, result.stderr


def test_an_output_can_be_waited_for_inside_a_running_loop():
    async def main():
        secret = sdk.block_on(sdk.resolve(pulumi.Output.secret("a")))
        unknown = sdk.block_on(sdk.resolve(pulumi.Output.from_input(pulumi.UNKNOWN)))
        return secret, unknown.is_known

    assert run_in_a_new_loop(main()) == (sdk.Resolved("a", is_known=True, is_secret=True, resources=set()), False)
    assert (sdk.is_unknown(pulumi.UNKNOWN), sdk.is_unknown(None)) == (True, False)


def test_argument_classes_can_be_read():
    arguments = gcp.container.NodePoolAutoscalingArgs
    assert (sdk.as_mapping(arguments(max_node_count=3)), sdk.as_mapping([1])) == ({"max_node_count": 3}, [1])
    assert sdk.argument_names(arguments)["max_node_count"] == "maxNodeCount"
    assert sdk.plain_type(sdk.argument_types(arguments)["maxNodeCount"]) is int


def test_a_hook_keeps_the_future_of_its_registration():
    assert "self._registered = register_resource_hook(self)" in inspect.getsource(pulumi.ResourceHook)


def test_a_component_says_whether_it_is_remote():
    assert "self._remote = remote" in inspect.getsource(pulumi.ComponentResource)


def test_no_other_module_uses_a_private_name_of_the_sdk_or_swaps_a_module():
    private = re.compile(r"(from|import) pulumi\S*( import |\.)_|pulumi\.[\w.]*\b_[a-z]|sys\.modules")
    sources = [path for folder in ("clusterguard", "components") for path in (ROOT / folder).rglob("*.py")]
    assert [path.name for path in sources if private.search(path.read_text())] == ["sdk.py"]
