"""A store of derived data, one SQLite file per repository. Any fault in it is only a miss."""

import os
import sqlite3
import time
import zlib
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import TypeVar

import msgspec
from platformdirs import user_cache_path

Value = TypeVar("Value")

MAX_BYTES = 2**30
_SUFFIX = ".defectscan.sqlite"
_LOCK_WAIT_SECONDS = 2
_KEYS_PER_QUERY = 500


def digest(*parts: object) -> str:
    """A short key that changes whenever any part does."""
    return blake2b(msgspec.msgpack.encode(parts), digest_size=16).hexdigest()


@cache
def program_version() -> str:
    """A digest of the package's files, so that no upgrade reads what other code derived."""
    contents = []
    # Every run pays for this, and pathlib would take over twice as long.
    for parent, subfolders, names in os.walk(os.path.dirname(__file__)):  # noqa: PTH120
        subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
        for name in sorted(name for name in names if name.endswith((".py", ".json"))):
            with open(f"{parent}/{name}", "rb", buffering=0) as file:  # noqa: PTH123
                contents.append(zlib.crc32(file.read()))
    return digest(*contents)


def folder() -> Path:
    return Path(os.environ.get("DEFECTSCAN_CACHE_DIR") or user_cache_path("defectscan"))


def _store_of(root: Path) -> Path:
    return folder() / f"{digest(os.fsencode(root))}{_SUFFIX}"


def stores() -> list[tuple[Path, os.stat_result]]:
    """Each repository's file, the least recently used first."""
    found = []
    for file in folder().glob(f"*{_SUFFIX}"):
        with suppress(OSError):  # another run may have just removed it
            found.append((file, file.stat()))
    return sorted(found, key=lambda store: store[1].st_mtime)


def remove(file: Path) -> None:
    file.unlink(missing_ok=True)
    Path(f"{file}-journal").unlink(missing_ok=True)


class Cache:
    """Values by kind and key. Without a file it holds nothing."""

    def __init__(
        self, file: Path | None = None, version: str | None = None, spared: Container[Path] = ()
    ) -> None:
        """It never evicts the `spared` files, and they do not count toward the limit."""
        self.file = file
        self._spared = spared
        self._version = version

    @classmethod
    def of(cls, root: Path, alongside: Iterable[Path] = ()) -> "Cache":
        """Repositories that are scanned together would otherwise evict each other in turn."""
        return cls(_store_of(root), spared={_store_of(each) for each in alongside if each != root})

    def across_upgrades(self, format: int) -> "Cache":
        """The same store, for entries that hold for as long as their own format does."""
        return Cache(self.file, f"format {format}", self._spared)

    def given(self, condition: object) -> "Cache":
        """The same store, for entries that hold only under this condition."""
        return Cache(self.file, digest(program_version(), condition), self._spared)

    def get(self, kind: str, key: str, shape: type[Value]) -> Value | None:
        return self.get_many(kind, [key], shape).get(key)

    def put(self, kind: str, key: str, value: object) -> None:
        self.put_many(kind, {key: value})

    def get_many(self, kind: str, keys: Iterable[str], shape: type[Value]) -> dict[str, Value]:
        found: dict[str, Value] = {}
        if self.file is None or not os.path.exists(self.file):  # noqa: PTH110 (never raises)
            return found
        wanted, decode = list(keys), msgspec.msgpack.Decoder(shape).decode
        with self._forgiving(), closing(self._connect()) as store:
            for start in range(0, len(wanted), _KEYS_PER_QUERY):
                batch = wanted[start : start + _KEYS_PER_QUERY]
                rows = store.execute(
                    "SELECT key, checksum, value FROM entries"
                    f" WHERE kind = ? AND key IN ({','.join('?' * len(batch))})",
                    [kind, *batch],
                )
                for key, checksum, value in rows:
                    if isinstance(value, bytes) and checksum == self._checksum(kind, key, value):
                        found[key] = decode(value)
            os.utime(self.file)
        return found

    def put_many(self, kind: str, values: Mapping[str, object]) -> None:
        if self.file is None or not values:
            return
        encoded = ((key, msgspec.msgpack.encode(value)) for key, value in values.items())
        now = int(time.time())
        rows = ((kind, key, self._checksum(kind, key, value), now, value) for key, value in encoded)
        with self._forgiving():
            self.file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            with closing(self._connect()) as store:
                # Checksums catch what a power cut tears, so there is no need to wait for the disk.
                store.executescript(
                    "PRAGMA synchronous = OFF; PRAGMA auto_vacuum = FULL;"
                    "CREATE TABLE IF NOT EXISTS entries"
                    " (kind, key, checksum, written, value, PRIMARY KEY (kind, key))"
                )
                with store:
                    store.executemany("REPLACE INTO entries VALUES (?, ?, ?, ?, ?)", rows)
                self._trim(store)

    def _checksum(self, kind: str, key: object, value: bytes) -> int:
        version = self._version or program_version()
        return zlib.crc32(value, zlib.crc32(f"{version} {kind} {key}".encode()))

    def _connect(self) -> sqlite3.Connection:
        return sqlite3.connect(str(self.file), timeout=_LOCK_WAIT_SECONDS)

    def _trim(self, store: sqlite3.Connection) -> None:
        """Keep the folder within its limit: other repositories go first, then old entries."""
        files = [(file, status) for file, status in stores() if file not in self._spared]
        excess = sum(status.st_size for _, status in files) - MAX_BYTES
        for file, status in files:
            if excess > 0 and file != self.file:
                remove(file)
                excess -= status.st_size
        if excess > 0:
            with store:
                store.execute(
                    "DELETE FROM entries WHERE rowid IN (SELECT rowid FROM (SELECT rowid,"
                    " sum(length(value)) OVER (ORDER BY written DESC, rowid DESC) AS held"
                    " FROM entries) WHERE held > ?)",
                    [MAX_BYTES // 2],
                )

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.OperationalError, OSError):
            pass  # locked, full or read-only
        except msgspec.ValidationError:
            pass  # of a shape that an upgrade has changed
        except (sqlite3.DatabaseError, UnicodeError, MemoryError):
            with suppress(OSError):  # damaged: start afresh
                remove(Path(str(self.file)))
