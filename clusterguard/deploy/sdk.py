"""Every private name of the Pulumi SDK that we use, and nothing else. `tests/offline/test_sdk.py` pins each."""

import asyncio
import gc
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, NamedTuple, Protocol
from weakref import WeakKeyDictionary

import pulumi
from pulumi import _types
from pulumi.runtime import stack
from pulumi.runtime.sync_await import _sync_await


def block_on[T](awaitable: Awaitable[T]) -> T:
    """Runs the event loop until it is done. A constructor cannot be async, and must judge before it registers."""
    return _sync_await(awaitable)


class Resolved(NamedTuple):
    value: Any
    is_known: bool
    is_secret: bool
    resources: set[pulumi.Resource]
    """Those that the value came from."""


async def resolve(output: pulumi.Output[Any]) -> Resolved:
    return Resolved(await output.future(), await output.is_known(), await output.is_secret(), await output.resources())


def registration_of(hook: pulumi.ResourceHook) -> Awaitable[None]:
    return hook._registered


def is_local_component(resource: pulumi.Resource) -> bool:
    """Whether it is known to construct its children in this process."""
    return vars(resource).get("_remote") is False


def is_unknown(value: Any) -> bool:
    return isinstance(value, pulumi.output.Unknown)


def resources_constructed() -> list[pulumi.Resource]:
    """Those of the running program, but for its stack. The SDK keeps no list of them, so Python is asked."""
    root, loop = pulumi.runtime.get_root_resource(), asyncio.get_event_loop()
    gc.unfreeze()  # Python lists no frozen object, and our entry points freeze all that there are.
    found = [each for each in gc.get_objects() if issubclass(type(each), pulumi.Resource) and each is not root]
    # An inline program shares its process with earlier runs, each of which had an event loop of its own.
    return [each for each in found if "urn" in vars(each) and each.urn._data.get_loop() is loop]


def all_config() -> dict[str, Any]:
    return {**pulumi.runtime.get_config_env(), **pulumi.runtime.config.CONFIG.get()}


def as_mapping(value: Any) -> Any:
    """An argument class of a provider's SDK as a dict. Any other value is left as it is."""
    return _types.input_type_to_untranslated_dict(value) if _types.is_input_type(type(value)) else value


def argument_names(arguments: type) -> Mapping[str, str]:
    """Pulumi's name for each Python argument of an argument class."""
    return _types.input_type_py_to_pulumi_names(arguments)


def argument_types(arguments: type) -> Mapping[str, Any]:
    """The type of each argument, by Pulumi's name."""
    return _types.input_type_types(arguments)


def plain_type(hint: Any) -> Any:
    """A type hint without `Input` and `Optional`."""
    return _types.unwrap_type(hint)


class Ending(Protocol):
    """What happens between the program's last line and the engine's first delete. The SDK has no hook for that."""

    async def after_last_line(self, wait_for_registrations: Callable[[], Awaitable[None]]) -> None:
        """It is called even if the program raised."""

    async def before_deletes(self) -> None:
        """It is called only if the program did not raise. If this raises, the engine deletes nothing."""


_endings: WeakKeyDictionary[pulumi.Resource, Ending] = WeakKeyDictionary()
_sdk_wait_for_rpcs, _sdk_wait_for_shutdown = stack.wait_for_rpcs, stack._wait_for_shutdown


def end_with(root: pulumi.Resource, ending: Ending) -> None:
    """Wraps the SDK's last two steps. They stay as they were for any other program in this process."""
    _endings[root] = ending
    stack.wait_for_rpcs, stack._wait_for_shutdown = _wait_for_rpcs, _wait_for_shutdown


def _current_ending() -> Ending | None:
    root = pulumi.runtime.get_root_resource()
    return _endings.get(root) if root else None


async def _wait_for_rpcs(await_all_outstanding_tasks: bool = True) -> None:
    if ending := _current_ending():
        await ending.after_last_line(lambda: _sdk_wait_for_rpcs(await_all_outstanding_tasks))
    else:
        await _sdk_wait_for_rpcs(await_all_outstanding_tasks)


async def _wait_for_shutdown() -> None:
    if ending := _current_ending():
        await ending.before_deletes()
    await _sdk_wait_for_shutdown()
