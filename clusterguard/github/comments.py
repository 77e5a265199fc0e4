"""Keeps one comment on a pull request up to date, through GitHub's REST API."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from http import HTTPStatus
from http.client import HTTPException
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from clusterguard.core.paths import dig
from clusterguard.core.values import Data

_PAGE_SIZE = 100
_TIMEOUT_SECONDS = 20


class NotPosted(Exception):
    """GitHub did not take a request. That never changes the verdict."""


class NotAllowed(NotPosted):
    """The token lacks the right, as it does for every pull request from a fork."""


class PullRequest(NamedTuple):
    api: str
    repository: str
    number: int
    token: str

    @classmethod
    def of_job(cls, variables: Mapping[str, str]) -> PullRequest | None:
        """The pull request that started the job, if one did and the job has a token."""
        names = ("GITHUB_EVENT_PATH", "GITHUB_API_URL", "GITHUB_REPOSITORY", "GITHUB_TOKEN")
        event, api, repository, token = (variables.get(name, "").strip() for name in names)
        if not (event and api and repository and token):
            return None
        try:
            number = dig(json.loads(Path(event).read_bytes()), ("pull_request", "number"))
        except OSError, ValueError:
            raise NotPosted(f"{event} is not an event") from None
        return cls(api, repository, number, token) if isinstance(number, int) else None

    def keep_comment(self, name: str, text: str, *, may_add: bool) -> None:
        """Rewrites the comment of that name. If there is none yet and `may_add`, it adds one."""
        marker = f"<!-- clusterguard {hashlib.sha256(name.encode(errors='replace')).hexdigest()[:16]} -->"
        body = f"{marker}\n{text}"
        ours = self._own([comment for comment in self._comments() if (comment.get("body") or "").startswith(marker)])
        if ours and ours["body"].strip() != body.strip():
            self._call("PATCH", f"/repos/{self.repository}/issues/comments/{ours['id']}", {"body": body})
        elif not ours and may_add:
            self._call("POST", self._comments_path, {"body": body})

    @property
    def _comments_path(self) -> str:
        return f"/repos/{self.repository}/issues/{self.number}/comments"

    def _comments(self) -> Iterator[Data]:
        for number in count(1):
            page = self._call("GET", f"{self._comments_path}?per_page={_PAGE_SIZE}&page={number}")
            yield from page
            if len(page) < _PAGE_SIZE:
                return

    def _own(self, marked: list[Data]) -> Data | None:
        """Anyone can paste the marker, and could go on editing a comment that readers took for the report."""
        if not marked:
            return None
        try:
            login = self._call("GET", "/user")["login"]
        except NotAllowed:  # A job's or an app's token belongs to no user, and writes as a bot.
            return next((each for each in marked if dig(each, ("user", "type")) == "Bot"), None)
        return next((each for each in marked if dig(each, ("user", "login")) == login), None)

    def _call(self, method: str, path: str, body: Data | None = None) -> Any:
        headers = {"Accept": "application/vnd.github+json", "Content-Type": "application/json"}
        request = Request(self.api + path, json.dumps(body).encode() if body else None, headers, method=method)
        request.add_unredirected_header("Authorization", f"Bearer {self.token}")
        try:
            with urlopen(request, timeout=_TIMEOUT_SECONDS) as response:
                return json.load(response)
        except HTTPError as error:
            error.close()
            if error.code in (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND):
                raise NotAllowed(f"GitHub answered {error.code}") from None
            raise NotPosted(f"GitHub answered {error.code}") from None
        except (HTTPException, OSError, ValueError) as error:
            # Only the class is named, since the text of some errors quotes the headers.
            raise NotPosted(f"GitHub's API gave no usable answer ({type(error).__name__})") from None
