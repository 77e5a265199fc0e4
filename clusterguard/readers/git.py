"""What a change touched in a git repository, and the files as they were before it."""

import errno
import os
import subprocess
from functools import cached_property

from clusterguard.readers.errors import InputError
from clusterguard.readers.files import Files

_SYMBOLIC_LINK = ":120000"


class Change:
    """The work tree against the commit at which it left a ref. Paths are relative to the current folder."""

    def __init__(self, ref: str, suffixes: tuple[str, ...]) -> None:
        """The old versions of files with these suffixes are fetched together, and any other when it is read."""
        top = _git("rev-parse", "--show-cdup")
        if top is None:
            raise InputError("--base needs a git repository, and this folder is not in one. Use --old FILE instead.")
        self._top, self._suffixes = os.fsdecode(top).strip() or os.curdir, suffixes
        self.after, self.before = Files(), Files(self._read, label=f"{ref}:")
        self.renamed: dict[str, str] = {}
        """Former names by present ones."""
        self._old_blobs: dict[str, str] = {}
        self._old_links: set[str] = set()
        self.touched = set(map(self._relative, self._listing("ls-files", "--others", "--exclude-standard")))
        fields = iter(self._listing("diff", "--raw", "--no-abbrev", "--find-renames", _fork_point(ref), "--"))
        for header in fields:
            mode, _, blob, _, status = header.split()
            names = [self._relative(next(fields)) for _ in range(1 + status.startswith("R"))]
            self.touched.update(names)
            if status != "A":
                self._old_blobs[names[0]] = blob
            if mode == _SYMBOLIC_LINK:
                self._old_links.add(names[0])
            if len(names) == 2:
                self.renamed[names[1]] = names[0]

    @cached_property
    def untouched(self) -> list[str]:
        names = map(
            self._relative, self._listing("ls-files", "--", *(f":(icase)*{suffix}" for suffix in self._suffixes))
        )
        return [name for name in names if name not in self.touched]

    def _listing(self, command: str, *arguments: str) -> list[str]:
        output = _git("-C", self._top, command, "-z", *arguments)
        if output is None:
            raise InputError(f"`git {command}` failed. Run it here to see why.")
        return os.fsdecode(output).split("\0")[:-1]

    def _relative(self, name: str) -> str:
        return name if self._top == os.curdir else os.path.relpath(os.path.join(self._top, name))

    def _read(self, name: str) -> bytes:
        tracked = name if name in self.touched else os.path.relpath(os.path.realpath(name))
        if tracked in self._old_links:
            target = os.fsdecode(self._fetch([tracked])[tracked])
            return self._read(os.path.normpath(os.path.join(os.path.dirname(tracked), target)))
        if tracked not in self.touched:
            return self.after.try_read(name)
        if tracked not in self._old_blobs:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT))
        return self._old_contents[tracked] if tracked.endswith(self._suffixes) else self._fetch([tracked])[tracked]

    @cached_property
    def _old_contents(self) -> dict[str, bytes]:
        return self._fetch([name for name in self._old_blobs if name.endswith(self._suffixes)])

    def _fetch(self, names: list[str]) -> dict[str, bytes]:
        batch = _git("cat-file", "--batch", stdin="".join(f"{self._old_blobs[name]}\n" for name in names).encode())
        contents, start = {}, 0
        for name in names:
            body = batch.index(b"\n", start) + 1 if batch else 0
            size = batch[start:body].split()[-1] if batch else b""
            if not (batch and size.isdigit()):
                raise InputError(f"{self.before.label}{name}: git cannot read it. Fetch the whole history.")
            contents[name], start = batch[body : body + int(size)], body + int(size) + 1
        return contents


def _git(*arguments: str, stdin: bytes = b"") -> bytes | None:
    try:
        result = subprocess.run(["git", *arguments], input=stdin, capture_output=True, check=False)
    except OSError:
        raise InputError("--base needs git, which is not on PATH.") from None
    return result.stdout if result.returncode == 0 else None


def _fork_point(ref: str) -> str:
    commit = _git("rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
    if commit is None and ref == "HEAD":  # Before the first commit, everything is new.
        return (_git("hash-object", "-t", "tree", "--stdin") or b"").decode().strip()
    if base := commit and _git("merge-base", commit.decode().strip(), "HEAD"):
        return base.decode().strip()
    if _git("rev-parse", "--is-shallow-repository") == b"true\n":
        raise InputError(
            f"This is a shallow clone, without the commit that it shares with {ref}. "
            "Run `git fetch --unshallow`, or check out with `fetch-depth: 0`, and fetch that branch."
        )
    cause = "shares no history with HEAD" if commit else "is not a commit here"
    raise InputError(f"{ref} {cause}. Fetch it, as with `git fetch origin main`, and name it as origin/main.")
