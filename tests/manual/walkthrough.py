"""Follows a page of the manual as its reader would, and compares what is printed with what the page shows.

| A fenced block        | What is done with it                                                               |
|-----------------------|------------------------------------------------------------------------------------|
| `console`             | Each `$` line is run. The lines below it are its output, and `...` is any text.    |
| `console real-cloud`  | Nothing, since it needs a real cluster.                                            |
| `diff file=PATH`      | It is applied. Its unchanged and removed lines must be in the file exactly once.   |
| `LANGUAGE file=PATH`  | It becomes the file.                                                               |
"""

import os
import re
import signal
import subprocess
import sys
import tempfile
import time

from tests.support import write

BLOCK = re.compile(r"^```(?P<info>[^\n]*)\n(?P<body>.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (?P<command>.*)\n(?P<shown>(?:(?!\$ ).*\n)*)", re.MULTILINE)
# A command must fail if the page shows one of these lines, and must succeed otherwise.
FAILURE = re.compile(r"^(Refused: |Drift in |\s*error\b)", re.MULTILINE)
CTRL_C_TWICE = "^C^C\n"

VARIABLES = {
    "PATH": os.pathsep.join((os.path.dirname(sys.executable), os.environ["PATH"])),
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_AUTHOR_NAME": "Reader",
    "GIT_AUTHOR_EMAIL": "reader@example.org",
    "GIT_COMMITTER_NAME": "Reader",
    "GIT_COMMITTER_EMAIL": "reader@example.org",
}


def is_shown_by(shown, printed):
    """`...` on a line of its own is any number of lines. Within a line it is any part of that line."""
    pattern = ""
    for line in squeezed(shown).splitlines():
        if line == "...":
            pattern += r"(?:.*\n)*?"
        else:
            pattern += ".*".join(map(re.escape, line.split("..."))) + r"\n"
    return bool(re.fullmatch(pattern, squeezed(printed)))


def squeezed(text):
    """Without blank lines or the spaces at a line's end, which a reader cannot tell apart."""
    return "".join(f"{line.rstrip()}\n" for line in text.splitlines() if line.strip())


def patched(text, diff):
    lines = diff.splitlines()
    assert all(line[:1] in ("", " ", "+", "-") for line in lines), diff
    before = "".join(f"\n{line[1:]}" for line in lines if not line.startswith("+")) + "\n"
    after = "".join(f"\n{line[1:]}" for line in lines if not line.startswith("-")) + "\n"
    text = "\n" + text
    assert text.count(before) == 1, f"This edit does not fit in one place:\n{diff}\nThe file is:{text}"
    return text.replace(before, after)[1:]


class Reader:
    def __init__(self, folder):
        self.folder = folder

    def follow(self, page):
        for block in BLOCK.finditer(page):
            language, _, marker = block["info"].partition(" ")
            if marker.startswith("file="):
                path = self.folder / marker.removeprefix("file=")
                write(path, patched(path.read_text(), block["body"]) if language == "diff" else block["body"])
            elif block["info"] != "console real-cloud":
                assert language == "console" and block["body"].startswith("$ "), f"Nothing runs this:\n{block[0]}"
                for step in COMMAND.finditer(block["body"]):
                    self.type(step["command"], step["shown"])

    def type(self, command, shown):
        if command.startswith("cd "):
            self.folder /= command.removeprefix("cd ")
            return
        is_interrupted = shown.endswith(CTRL_C_TWICE)
        status, printed = self.run(command, is_interrupted)
        message = f"$ {command}\nThe page shows:\n{shown}\nIt exited with {status}, and printed:\n{printed}"
        assert is_shown_by(shown.removesuffix(CTRL_C_TWICE), printed), message
        assert bool(status) == (is_interrupted or bool(FAILURE.search(shown))), message

    def run(self, command, is_interrupted):
        journal = self.journal()
        with tempfile.TemporaryFile("w+") as output:
            with subprocess.Popen(
                ["bash", "-o", "pipefail", "-c", command],
                cwd=self.folder,
                env=os.environ | VARIABLES,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=is_interrupted,
            ) as process:
                if is_interrupted:
                    self.interrupt(process, journal)
            output.seek(0)
            return process.returncode, output.read()

    def interrupt(self, process, journal):
        """Waits until the cloud has done something, and then presses Ctrl-C until the command ends."""
        while process.poll() is None and self.journal() == journal:
            time.sleep(0.1)
        while process.poll() is None:
            process.send_signal(signal.SIGINT)
            time.sleep(0.5)

    def journal(self):
        path = self.folder / ".sandbox" / "cloud" / "journal.log"
        return path.read_text() if path.exists() else ""
