"""Gives a report's files their owners, from the scanned revision's CODEOWNERS file."""

from pathlib import Path
from urllib.parse import urlsplit

from msgspec.structs import replace

from defectscan.components.codeowners import PLACES, CodeOwners, read_codeowners
from defectscan.config import on_disk
from defectscan.errors import ConfigError, RepositoryError, UnreadableSourceError
from defectscan.languages.text import decode
from defectscan.pipeline.target import Target
from defectscan.records.report import Report
from defectscan.snapshot.committed import CommittedFiles

_MOST_BYTES = 3 * 2**20  # GitHub's own limit


def add_owners(report: Report, target: Target) -> Report:
    """Faults in the file are mentioned only if owners were asked for."""
    wanted = target.settings.level == "owner"
    try:
        codeowners = _codeowners(target, urlsplit(report.web_url or "").hostname or "")
    except (ConfigError, RepositoryError, UnreadableSourceError):
        if wanted:
            raise
        return report
    if codeowners is None:
        return report
    files = tuple(replace(file, owners=codeowners.owners_of(file.path)) for file in report.files)
    warnings = [
        f"Line {line} of {codeowners.file} is not valid, and is skipped."
        for line in (codeowners.invalid_lines if wanted else ())
    ]
    return replace(report, files=files, warnings=(*report.warnings, *warnings))


def _codeowners(target: Target, site: str) -> CodeOwners | None:
    find = on_disk
    if target.repository and target.commit and target.from_commit:
        find = CommittedFiles(target.repository, target.commit).find
    texts = {}
    for place in PLACES:
        file = target.root / place
        if found := find(file):
            if not file.resolve().is_relative_to(target.root):
                raise ConfigError(f"{place} is a symbolic link that leads out of the project.")
            texts[place] = _text(found, place)
    return read_codeowners(texts, site)


def _text(file: Path, place: str) -> str:
    try:
        if file.stat().st_size > _MOST_BYTES:
            raise ConfigError(f"{place} is larger than the limit of {_MOST_BYTES >> 20} MiB.")
        return decode(file.read_bytes())
    except (OSError, UnreadableSourceError) as error:
        raise ConfigError(f"cannot read {place}: {error}.") from error
