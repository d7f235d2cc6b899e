"""HTTP for every service: time-outs, retries, rate limits, redirects, and where a token goes."""

import json
import logging
import time
from collections.abc import Callable
from email.utils import parsedate_to_datetime
from typing import NamedTuple, Self

import httpx

from defectscan.errors import TrackerError
from defectscan.trackers.tokens import Access, origin_of
from defectscan.version import VERSION

TIMEOUT = httpx.Timeout(60, connect=10)
RETRY_SECONDS = (0.5, 2.0, 5.0)
LONGEST_WAIT_SECONDS = 120
MAX_REPLY_BYTES = 2**26
_UNSTATED_WAIT_SECONDS = 60
_MOST_REDIRECTS = 5
_HEADERS = {
    "Accept": "application/json",
    "User-Agent": f"defectscan/{VERSION}",
    # Without both, Jira Cloud translates types and resolutions into the account's language.
    "Accept-Language": "en",
    "X-Force-Accept-Language": "true",
}


class UnavailableError(TrackerError):
    """The server is out of reach, failing or busy. It may answer later."""


class Reply(NamedTuple):
    url: httpx.URL  # after redirects, without the token
    status: int
    headers: httpx.Headers
    content: bytes
    next_link: str | None

    @property
    def time(self) -> float:
        """When it was sent, by the server's clock, which also dates the items."""
        return _moment(self.headers.get("date", "")) or time.time()


class Session:
    def __init__(self, access: Access, progress: Callable[[str], None]) -> None:
        self.access = access
        self._progress = progress
        try:
            self._client = httpx.Client(timeout=TIMEOUT, headers=_HEADERS)
        except (ImportError, OSError, ValueError, httpx.InvalidURL) as error:
            raise TrackerError(
                f"Cannot set up HTTP ({type(error).__name__})."
                " Check HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE."
            ) from None

    def __enter__(self) -> Self:
        # httpx logs each URL, and Bugzilla's key has to be in the URL.
        logging.getLogger("httpx").addFilter(self._is_free_of_secrets)
        return self

    def __exit__(self, *_: object) -> None:
        logging.getLogger("httpx").removeFilter(self._is_free_of_secrets)
        self._client.close()

    def get(self, url: str) -> Reply:
        """A successful reply. Raises TrackerError."""
        reply = self.ask(url)
        # Jira goes on as an anonymous user after a failed login.
        if reply.headers.get("x-seraph-loginreason", "").endswith(("_FAILED", "_DENIED")):
            reply = reply._replace(status=httpx.codes.UNAUTHORIZED)
        if not httpx.codes.is_success(reply.status):
            advice = self.access.advice
            if reply.status not in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
                advice = f"Check the project's name. If it is private: {advice}"
            raise TrackerError(f"{self.describe(reply)}. {advice}")
        return reply

    def ask(self, url: str) -> Reply:
        """Any reply but an outage or rate limit, which is retried. Raises UnavailableError."""
        pauses = list(RETRY_SECONDS)
        while True:
            try:
                reply = self._follow(url)
            except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
                cause = self.access.redact(str(error) or type(error).__name__)
                problem, wait = f"Cannot reach {origin_of(url)}: {cause}. Check the network.", None
                if isinstance(error, httpx.ConnectError | httpx.TimeoutException):
                    del pauses[1:]  # being offline should not take long to find out
            else:
                wait = _rate_limit_wait(reply)
                if wait is None and not httpx.codes.is_server_error(reply.status):
                    return reply
                problem = f"{self.describe(reply)}. {self._advice_on_waiting(wait)}"
            if not pauses or (wait or 0) > LONGEST_WAIT_SECONDS:
                raise UnavailableError(problem)
            pause = max(pauses.pop(0), wait or 0)
            self._progress(f"Waiting {pause:.0f} s for {origin_of(url)}")
            time.sleep(pause)

    def describe(self, reply: Reply) -> str:
        """The status and the server's own explanation, made safe to print."""
        place = f"{origin_of(str(reply.url))}{reply.url.path}"
        text = f"{place} answered {reply.status} {httpx.codes.get_reason_phrase(reply.status)}"
        if explanation := self.access.redact(_explanation(reply.content))[:200]:
            text += f": {explanation.rstrip('.')}"
        return "".join(filter(str.isprintable, self.access.redact(text)))

    def _advice_on_waiting(self, wait: float | None) -> str:
        if wait is None:
            return "Try again later."
        advice = f"Its rate limit lasts {wait / 60:.0f} more minutes; try again then."
        return advice if self.access.secret else f"{advice} {self.access.advice}"

    def _follow(self, url: str) -> Reply:
        """Redirects are followed here, as httpx would pass GitLab's token header along."""
        target = httpx.URL(url)
        for _ in range(_MOST_REDIRECTS + 1):
            reply = self._send(target)
            if not (httpx.codes.is_redirect(reply.status) and "location" in reply.headers):
                return reply
            target = target.join(reply.headers["location"])
        raise TrackerError(f"{origin_of(url)} redirects without end. {self.access.advice}")

    def _send(self, url: httpx.URL) -> Reply:
        for name in self.access.parameters:  # a redirect may have copied it
            url = url.copy_remove_param(name)
        target, headers = url, {}
        if origin_of(str(url)) in (self.access.origin, self.access.gateway):
            headers = self.access.headers
            if self.access.parameters:
                target = url.copy_merge_params(self.access.parameters)
        with self._client.stream("GET", target, headers=headers) as response:
            content = bytearray()
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > MAX_REPLY_BYTES:
                    raise TrackerError(
                        f"{origin_of(str(url))} sent a page of over {MAX_REPLY_BYTES >> 20} MiB."
                        " Check the tracker's address."
                    )
        link = response.links.get("next", {}).get("url")
        following = str(url.join(link)) if link else None
        return Reply(url, response.status_code, response.headers, bytes(content), following)

    def _is_free_of_secrets(self, record: logging.LogRecord) -> bool:
        return not any(f"{name}=" in record.getMessage() for name in self.access.parameters)


def _rate_limit_wait(reply: Reply) -> float | None:
    """Seconds until the server will take requests again; None if it has not said to wait."""
    if reply.status not in (403, 429, 503):
        return None
    headers = reply.headers
    if (after := headers.get("retry-after", "")).isdecimal():
        return float(after)
    reset = headers.get("x-ratelimit-reset", "")
    if headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return max(float(reset) - reply.time + 1, 0)
    if until := _moment(after):
        return max(until - reply.time, 0)
    if reply.status == 429 or b"rate limit" in reply.content.lower():
        return _UNSTATED_WAIT_SECONDS
    return None


def _moment(http_date: str) -> float | None:
    try:
        return parsedate_to_datetime(http_date).timestamp()
    except (ValueError, OverflowError):
        return None


def _explanation(content: bytes) -> str:
    try:
        fields = json.loads(content)
        said = fields.get("message") or fields.get("errorMessages") or fields.get("error") or ""
    except (ValueError, AttributeError, RecursionError):
        return ""
    return " ".join(map(str, said)) if isinstance(said, list) else str(said)
