"""A CI job's throwaway clone. Unlike a scan, the GitHub Action may fetch into the repository."""

import os
from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path

from defectscan.errors import RepositoryError
from defectscan.repository.process import Git, GitFailedError

_ONLINE = {"GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh", "GIT_TERMINAL_PROMPT": "0"}
_FETCH = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-filter", "--stdin")
_ADVICE = "Run actions/checkout with `fetch-depth: 0` before this step."
_OWNERSHIP_ADVICE = "The Action can allow this itself only with git 2.38 or later."

Setting = tuple[str, str]


class JobClone:
    def __init__(self, path: Path, server: str | None, token: str) -> None:
        self._server, self._token = server, token
        self._root = next((at for at in (path, *path.parents) if (at / ".git").exists()), path)
        # In a container another user owns the clone, and git refuses it unless told otherwise.
        self._trust = ("safe.directory", self._root.resolve().as_posix())

    @property
    def variables(self) -> dict[str, str]:
        """What git needs in its environment to open the clone."""
        return _as_variables([self._trust])

    def complete(self) -> None:
        """Fetch the files and the history that the checkout left out."""
        # A sparse checkout is a partial clone, which lacks even the newest of its other files.
        if self._run("config", "--default=false", "--bool", "remote.origin.promisor") == ["true"]:
            objects = self._run("rev-list", "--objects", "--quiet", "--missing=print", "HEAD", "--")
            if missing := [name.removeprefix("?") for name in objects]:
                self._fetch(missing, settings=[("fetch.negotiationAlgorithm", "noop")])
        if self._run("rev-parse", "--is-shallow-repository") == ["true"]:
            # HEAD may be the job's own commit, but the server knows those where history stops.
            self._fetch(self._run("rev-list", "--max-parents=0", "HEAD", "--"), "--unshallow")

    def parents(self) -> list[str]:
        return self._run("rev-parse", "HEAD^@")

    def obtain(self, commit: str) -> str:
        try:
            self._run("cat-file", "-e", commit)
        except RepositoryError:
            self._fetch([commit])
        return commit

    def _fetch(self, wanted: list[str], *options: str, settings: Sequence[Setting] = ()) -> None:
        def attempt(*login: Setting) -> None:
            variables = _ONLINE | _as_variables([self._trust, *settings, *login])
            self._run(*_FETCH, *options, "origin", stdin="\n".join(wanted), variables=variables)

        try:
            attempt()
        except RepositoryError:
            if not (self._token and self._server):
                raise
            # The token goes to the job's own server only, and into no file or command line.
            header = f"http.{self._server}/.extraheader"
            secret = b64encode(f"x-access-token:{self._token}".encode()).decode()
            attempt((header, ""), (header, f"Authorization: Basic {secret}"))  # "" drops others

    def _run(
        self, *arguments: str, stdin: str = "", variables: dict[str, str] | None = None
    ) -> list[str]:
        git = Git(self._root, tuple((variables or self.variables).items()))
        try:
            return git.run(*arguments, stdin=stdin.encode()).decode().split()
        except GitFailedError as error:
            advice = _OWNERSHIP_ADVICE if "safe.directory" in error.complaint else _ADVICE
            raise RepositoryError(
                f"git {arguments[0]} failed: {error.complaint}\n{advice}"
            ) from error


def _as_variables(settings: Sequence[Setting]) -> dict[str, str]:
    """Git settings in the environment, after any that the job has made in the same way."""
    first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    variables = {"GIT_CONFIG_COUNT": str(first + len(settings))}
    for index, (name, value) in enumerate(settings, first):
        variables |= {f"GIT_CONFIG_KEY_{index}": name, f"GIT_CONFIG_VALUE_{index}": value}
    return variables
