"""A stand-in for `pulumi-language-python`, for a Pulumi built from its Go module, which lacks the official one.

It runs programs and policy packs, and fails where the official one does. It does not install dependencies or plugins,
or run source-based components.
"""

import gc
import json
import os
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO, Any

import grpc

# The SDK loads on first use, since the engine also starts a host only to ask for its version.
lazy from pulumi.runtime.proto import analyzer_pb2, language_pb2

RUN_PROGRAM = str(Path(__file__).with_name("run_program.py"))
ALREADY_REPORTED = 32  # the official host's exit status for "the user has seen the error"
GRACE_SECONDS = 5
LARGE_MESSAGES = [("grpc.max_receive_message_length", -1)]

Handler = Callable[[bytes, grpc.ServicerContext], Any]


class Service(grpc.GenericRpcHandler):
    """Serves methods by name, on messages left as bytes."""

    def __init__(self, find: Callable[[str], Handler | None]) -> None:
        self.find = find
        self.server = grpc.server(ThreadPoolExecutor(64), handlers=[self], options=LARGE_MESSAGES)
        self.port = self.server.add_insecure_port("127.0.0.1:0")
        self.server.start()

    def service(self, handler_call_details: grpc.HandlerCallDetails) -> grpc.RpcMethodHandler[Any, Any] | None:
        method = handler_call_details.method.rpartition("/")[2]
        handler = self.find(method)
        if handler is None:
            return None
        if method == "RunPlugin":
            return grpc.unary_stream_rpc_method_handler(handler)
        return grpc.unary_unary_rpc_method_handler(handler)


def answer_empty(request: bytes, context: grpc.ServicerContext) -> bytes:
    return b""


def interpreter(info: language_pb2.ProgramInfo, environment: dict[str, str]) -> str:
    """The project's Python. Its virtual environment, if it has one, is activated in `environment`."""
    if "virtualenv" in info.options:
        virtualenv = Path(info.root_directory, str(info.options["virtualenv"]))
    elif project := uv_project(info):
        virtualenv = project / ".venv"
    else:
        return environment.get("PULUMI_PYTHON_CMD", "python3")
    if not (virtualenv / "bin" / "python").exists():
        raise FileNotFoundError(f"{virtualenv} is not a virtual environment")
    environment.pop("PYTHONHOME", None)
    environment["VIRTUAL_ENV"] = str(virtualenv)
    environment["PATH"] = f"{virtualenv / 'bin'}{os.pathsep}{environment.get('PATH', '')}"
    return str(virtualenv / "bin" / "python")


def uv_project(info: language_pb2.ProgramInfo) -> Path | None:
    """Unless a toolchain is named, a `uv.lock` in any folder above the program wins over the active environment."""
    if "toolchain" in info.options and info.options["toolchain"] != "uv":
        return None
    folder = Path(info.program_directory)
    return next((each for each in (folder, *folder.parents) if (each / "uv.lock").exists()), None)


def get_required_packages(message: bytes, context: grpc.ServicerContext) -> bytes:
    """The official host asks `pip list`, so it fails in an environment that has no pip."""
    info = language_pb2.GetRequiredPackagesRequest.FromString(message).info
    environment = dict(os.environ)
    command = [interpreter(info, environment), "-c", "import pip"]
    if not uv_project(info) and subprocess.run(command, env=environment, capture_output=True).returncode:
        context.abort(grpc.StatusCode.UNKNOWN, "calling `python -m pip list --format json`: exit status 1")
    return b""


def run(message: bytes, context: grpc.ServicerContext) -> bytes:
    request = language_pb2.RunRequest.FromString(message)
    environment = {
        **os.environ,
        "PULUMI_CONFIG": json.dumps(dict(request.config)),
        "PULUMI_CONFIG_SECRET_KEYS": json.dumps(list(request.configSecretKeys)),
    }
    command = [interpreter(request.info, environment), "-P", RUN_PROGRAM, sys.argv[-1]]
    program = subprocess.Popen(command, stdin=subprocess.PIPE, cwd=request.info.program_directory, env=environment)
    context.add_callback(lambda: interrupt(program))
    program.communicate(message)
    status = program.returncode
    if status in (0, ALREADY_REPORTED):
        return language_pb2.RunResponse(bail=bool(status)).SerializeToString()
    return language_pb2.RunResponse(error=f"Program exited with non-zero exit code: {status}").SerializeToString()


def interrupt(program: subprocess.Popen[bytes]) -> None:
    """When the engine cancels a run, the official host sends SIGINT, and kills the program if that does not end it."""
    program.send_signal(signal.SIGINT)
    killer = threading.Timer(GRACE_SECONDS, program.kill)
    killer.daemon = True
    killer.start()


class Pack:
    """A policy pack behind a proxy: it reads its stack from the environment, so it cannot start until that is known."""

    def __init__(self, request: language_pb2.RunPluginRequest) -> None:
        self.request = request
        self.events: queue.Queue[language_pb2.RunPluginResponse | None] = queue.Queue()
        self.process: subprocess.Popen[bytes] | None = None
        self.channel: grpc.Channel | None = None
        self.starting = threading.Lock()

    def find(self, method: str) -> Handler:
        def forward(message: bytes, context: grpc.ServicerContext) -> bytes:
            with self.starting:
                if self.process is None:
                    self.start(stack_variables(message) if method == "ConfigureStack" else {})
            if method == "ConfigureStack":
                return b""  # The official host does not pass it on.
            if self.channel is None:
                context.abort(grpc.StatusCode.UNKNOWN, "the policy pack exited before it printed its port")
            call: grpc.UnaryUnaryMultiCallable[bytes, bytes] = self.channel.unary_unary(f"/pulumirpc.Analyzer/{method}")
            try:
                return call(message)
            except grpc.RpcError as error:
                context.abort(error.code(), error.details() or "")

        return answer_empty if method == "Handshake" else forward

    def start(self, variables: dict[str, str]) -> None:
        # What is set in the user's shell wins over what the engine says of the stack.
        environment = variables | dict(entry.split("=", 1) for entry in self.request.env)
        folder = self.request.info.program_directory
        command = [interpreter(self.request.info, environment), "-u", "-m", "pulumi.policy", *self.request.args, folder]
        self.process = subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        assert self.process.stdout and self.process.stderr
        errors = threading.Thread(target=self.pass_on, args=(self.process.stderr, "stderr"), daemon=True)
        errors.start()
        port = self.process.stdout.readline().strip()
        if not port.isdigit():
            errors.join(timeout=1)
            return
        self.channel = grpc.insecure_channel(f"127.0.0.1:{int(port)}", LARGE_MESSAGES)
        threading.Thread(target=self.pass_on, args=(self.process.stdout, "stdout"), daemon=True).start()

    def pass_on(self, stream: IO[bytes], name: str) -> None:
        for line in stream:
            event = language_pb2.RunPluginResponse()
            setattr(event, name, line)
            self.events.put(event)

    def stop(self) -> None:
        if self.process:
            self.process.kill()
        self.events.put(None)


def stack_variables(message: bytes) -> dict[str, str]:
    stack = analyzer_pb2.AnalyzerStackConfigureRequest.FromString(message)
    return {
        "PULUMI_ORGANIZATION": stack.organization,
        "PULUMI_PROJECT": stack.project,
        "PULUMI_STACK": stack.stack,
        "PULUMI_DRY_RUN": json.dumps(stack.dry_run),
        "PULUMI_CONFIG": json.dumps(dict(stack.config)),
    }


def run_plugin(message: bytes, context: grpc.ServicerContext) -> Iterator[bytes]:
    request = language_pb2.RunPluginRequest.FromString(message)
    if request.kind != "analyzer":
        context.abort(grpc.StatusCode.UNIMPLEMENTED, f"the stand-in language host runs no {request.kind} plugins")
    pack = Pack(request)
    proxy = Service(pack.find)
    context.add_callback(pack.stop)
    yield language_pb2.RunPluginResponse(stdout=b"%d\n" % proxy.port).SerializeToString()
    while event := pack.events.get():
        yield event.SerializeToString()
    proxy.server.stop(None)


def serve() -> None:
    methods: dict[str, Handler] = dict.fromkeys(("GetPluginInfo", "Cancel"), answer_empty)
    host = Service((methods | {"GetRequiredPackages": get_required_packages, "Run": run, "RunPlugin": run_plugin}).get)
    print(host.port, flush=True)
    # The engine holds our input open, so its end means that the engine was killed.
    sys.stdin.read()
    os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    gc.disable()  # It lives for one command, and mostly imports.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    serve()
