"""A commit's own version of a settings file, or of a file that settings name."""

import atexit
import os
import posixpath
import shutil
from dataclasses import dataclass
from pathlib import Path

from defectscan.errors import ConfigError, UnreadableSourceError
from defectscan.repository.checkout import SYMLINK_MODE, Repository

_MOST_LINKS = 8


@dataclass(frozen=True)
class CommittedFiles:
    repository: Repository
    commit: str

    def find(self, file: Path) -> Path | None:
        """A file with the commit's content. An untracked one is the user's own, and stands."""
        path = file.relative_to(self.repository.root).as_posix()
        content = self._content(path)
        on_disk = file.is_file()
        if content is None:
            return file if on_disk and not self.repository.tracks(path) else None
        if on_disk and file.stat().st_size == len(content) and file.read_bytes() == content:
            return file
        return _temporary_copy(file.name, content)

    def _content(self, path: str) -> bytes | None:
        with self.repository.blob_reader() as read:
            for _ in range(_MOST_LINKS):
                listed = next(self.repository.paths_in_commit(self.commit, path), None)
                if listed is None or os.fsdecode(listed.path) != path:
                    return None
                try:
                    content = read(listed.blob)
                except UnreadableSourceError as error:
                    raise ConfigError(f"cannot read {path} at {self.commit}: {error}.") from error
                if listed.mode != SYMLINK_MODE:
                    return content
                folder = posixpath.dirname(path)
                path = posixpath.normpath(posixpath.join(folder, os.fsdecode(content)))
                if path.startswith(("/", "..")):
                    break
        raise ConfigError(f"a symbolic link to {path} leads to no file of the project.")


def _temporary_copy(name: str, content: bytes) -> Path:
    from tempfile import mkdtemp

    folder = mkdtemp(prefix="defectscan-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    copy = Path(folder, name)
    copy.write_bytes(content)
    return copy
