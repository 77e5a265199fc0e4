"""How the stand-in language host runs a program. This runs in the project's interpreter, with the request as input."""

import asyncio
import logging
import runpy
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import pulumi
from pulumi.runtime.proto import language_pb2

ALREADY_REPORTED = 32  # the official host's exit status for "the user has seen the error"


def run_program(request: language_pb2.RunRequest, engine: str) -> int:
    """`run_in_stack` stays until the engine is done, so hooks see deletes."""
    runtime: Any = pulumi.runtime
    runtime.set_all_config(dict(request.config), list(request.configSecretKeys))
    runtime.configure(
        runtime.Settings(
            monitor=request.monitor_address,
            engine=engine,
            organization=request.organization,
            project=request.project,
            stack=request.stack,
            root_directory=request.info.root_directory,
            parallel=request.parallel,
            dry_run=request.dryRun,
        )
    )
    sys.argv = [request.info.entry_point, *request.args]
    # A failed run leaves futures unobserved, and asyncio would report each.
    logging.getLogger("asyncio").setLevel(logging.CRITICAL)
    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    executor = ThreadPoolExecutor(4 * max(request.parallel, 1))
    loop.set_default_executor(executor)

    def program() -> None:
        runpy.run_path(request.info.entry_point, run_name="__main__")

    try:
        loop.run_until_complete(runtime.run_in_stack(program))
    except pulumi.RunError as error:
        pulumi.log.error(str(error))
        return 1
    except Exception:
        pulumi.log.error(f"Program failed with an unhandled exception:\n{traceback.format_exc()}")
        return ALREADY_REPORTED
    finally:
        executor.shutdown()
        loop.close()
    return 0


if __name__ == "__main__":
    sys.exit(run_program(language_pb2.RunRequest.FromString(sys.stdin.buffer.read()), engine=sys.argv[1]))
