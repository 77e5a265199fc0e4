"""Shows a program's verdicts, each finding once, and ends a run that is refused."""

import os
import signal
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NoReturn

import pulumi

from clusterguard.core.changes import Change, Effect
from clusterguard.core.findings import Finding
from clusterguard.core.verdict import Verdict
from clusterguard.reports import text
from clusterguard.reports.wording import printable, sentence, subject

# Pulumi's language host takes this status to mean that the user has seen the error. After any other, such as that of
# a RunError, it adds "an unhandled error occurred".
_ALREADY_REPORTED = 32


class Reporter:
    def __init__(self, *, owns_process: bool) -> None:
        """An inline program or a unit test shares its process, so there a refusal raises RunError and never exits."""
        self._owns_process = owns_process
        self._shown: set[tuple[str, ...]] = set()
        self._ending: BaseException | None = None
        if owns_process and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            # The language host interrupts the program whenever a step fails. Python would answer with tracebacks.
            signal.signal(signal.SIGINT, signal.SIG_DFL)

    @property
    def has_refused(self) -> bool:
        return self._ending is not None

    def report(self, verdict: Verdict, outcome: str = "") -> None:
        """It does not return if the verdict is a refusal. `outcome` continues "clusterguard refused this change"."""
        fresh = Verdict(list(filter(self._is_fresh, verdict.findings)), list(filter(self._is_fresh, verdict.lifted)))
        fresh = replace(fresh, changes=list(filter(self._is_news, verdict.changes)))
        if not verdict.allowed:
            self.refuse(f"clusterguard refused this change{outcome}.\n\n{text.render(fresh)}")
        if fresh.findings or fresh.changes:
            pulumi.log.warn(f"clusterguard\n\n{text.render(fresh)}")
        elif fresh.lifted:
            pulumi.log.info(f"clusterguard\n\n{text.render(fresh)}")

    def refuse(self, message: str) -> NoReturn:
        """Logging the error and going on would not do: the engine takes a program's silence for removal."""
        if self._owns_process:
            pulumi.log.error(message)
        raise self._end_with(message)

    def abort(self, message: str) -> NoReturn:
        """Refuses without unwinding, since the SDK would then still send what has been declared to the engine."""
        with self.without_unwinding():
            self.refuse(message)

    @contextmanager
    def without_unwinding(self) -> Iterator[None]:
        """A refusal in here ends the process at once, with no wait for the calls that are in flight."""
        try:
            yield
        except SystemExit:
            os._exit(_ALREADY_REPORTED)

    def stop_step(self, findings: list[Finding]) -> NoReturn:
        """For a hook. The engine shows the message, and fails that step."""
        sentences = [f"{subject(each)} [{each.rule}]: {sentence(each)}" for each in findings]
        self._end_with("clusterguard stopped a step of this update.")
        raise pulumi.RunError(printable(f"clusterguard stopped {' '.join(sentences)}"))

    def end_if_refused(self) -> None:
        """A refusal holds even if the program caught it, or if the engine went on under --continue-on-error."""
        if self._ending:
            raise self._ending

    def _end_with(self, message: str) -> BaseException:
        self._ending = pulumi.RunError(message)
        if self._owns_process:
            self._ending = SystemExit(_ALREADY_REPORTED)
            # What was held back or in flight is dropped on purpose, and Python would remark on each piece.
            warnings.filterwarnings("ignore", "coroutine .* was never awaited", RuntimeWarning)
        return self._ending

    def _is_news(self, change: Change) -> bool:
        """Pulumi's own diff shows every other effect, and calls these two updates."""
        identity = (change.effect, change.resource, change.path)
        if change.effect not in (Effect.LOSE_CAPACITY, Effect.RECREATE_NODES) or identity in self._shown:
            return False
        self._shown.add(identity)
        return True

    def _is_fresh(self, finding: Finding) -> bool:
        identity = (finding.rule, finding.severity, finding.resource, finding.path, finding.message.partition(". ")[0])
        is_fresh = identity not in self._shown
        self._shown.add(identity)
        return is_fresh
