"""CODEOWNERS files, as GitHub and as GitLab read them. docs/testing.md lists the differences."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from defectscan.components.globs import ANY_FOLDERS, Glob

Host = Literal["github", "gitlab"]

# Each host uses the first that exists.
_PLACES: dict[Host, tuple[str, ...]] = {
    "github": (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"),
    "gitlab": ("CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"),
}
PLACES = tuple(dict.fromkeys(place for places in _PLACES.values() for place in places))

_ENTRY = re.compile(r"(?P<pattern>(?:\\.?|[^\s\\])+)(?P<owners>.*)")
_OWNER = re.compile(r"@@?\w[\w./-]*|[^@\s]+@[\w-]+\.[\w.-]+")
_SECTION = re.compile(r"\^?\[(?P<name>[^\]]+)\](?:\[[^\]]*\])?\]*(?P<owners>(?:\s.*)?)")
_ESCAPE = re.compile(r"\\(.)|\[\^")
_BELOW = (ANY_FOLDERS, "*")


class OwnerRule(NamedTuple):
    line: int
    glob: Glob
    owners: tuple[str, ...]
    section: str = ""
    excludes: bool = False


class CodeOwners:
    def __init__(self, file: str, rules: Iterable[OwnerRule], invalid_lines: Sequence[int]) -> None:
        self.file, self.invalid_lines = file, invalid_lines
        self._rules: dict[str | None, list[OwnerRule]] = defaultdict(list)
        self._spellings: dict[str, str] = {}  # both hosts ignore the case of a name
        for rule in rules:
            self._rules[rule.glob.needs].append(rule)
            for owner in rule.owners:
                self._spellings.setdefault(owner.lower(), owner)

    def owners_of(self, path: str) -> tuple[str, ...]:
        """Those of each section's last matching rule, unless the section excludes the path."""
        names = path.split("/")
        candidates = (rule for name in {None, *names} for rule in self._rules.get(name, ()))
        matching = sorted(
            (rule for rule in candidates if rule.glob.matches(names)), key=lambda rule: rule.line
        )
        excluded = {rule.section for rule in matching if rule.excludes}
        deciding = {rule.section: rule for rule in matching if rule.section not in excluded}
        owners = (owner.lower() for rule in deciding.values() for owner in rule.owners)
        return tuple(self._spellings[owner] for owner in dict.fromkeys(owners))


def read_codeowners(texts: Mapping[str, str], site: str) -> CodeOwners | None:
    """`texts` are by path. `site` is the name of the remote's host, if there is one."""
    host = _host(texts, site)
    file = next((path for path in _PLACES[host] if path in texts), None)
    if file is None:
        return None
    read = _gitlab_rules if host == "gitlab" else _github_rules
    found = list(read(_entries(texts[file])))
    rules = [item for item in found if isinstance(item, OwnerRule)]
    return CodeOwners(file, rules, [item for item in found if isinstance(item, int)])


def _host(texts: Mapping[str, str], site: str) -> Host:
    """The remote's host, if it would find a file. Else the one that the files are written for."""
    for host, places in _PLACES.items():
        if host in site and texts.keys() & places:
            return host
    if ".github/CODEOWNERS" in texts:
        return "github"
    entries = (entry for text in texts.values() for _, entry in _entries(text))
    gitlab_syntax = any(entry.startswith("!") or _SECTION.fullmatch(entry) for entry in entries)
    return "gitlab" if gitlab_syntax or ".gitlab/CODEOWNERS" in texts else "github"


def _entries(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are neither blank nor comments, with their numbers."""
    lines = enumerate(map(str.strip, text.splitlines()), 1)
    return ((number, line) for number, line in lines if line and not line.startswith("#"))


def _github_rules(entries: Iterable[tuple[int, str]]) -> Iterator[OwnerRule | int]:
    """Rules, and the numbers of the lines that GitHub skips as invalid."""
    for number, entry in entries:
        pattern, rest = _split(entry)
        owners = tuple(rest.partition("#")[0].split())
        unsupported = pattern.startswith(("!", "\\#")) or "[" in pattern.replace("\\[", "")
        if unsupported or not all(map(_OWNER.fullmatch, owners)):
            yield number
            continue
        parts = _parts(pattern)
        if "/" not in pattern.rstrip("/"):
            parts = (ANY_FOLDERS, *parts)
        if pattern.endswith(("/", ANY_FOLDERS)):
            parts += _BELOW
        elif parts[-1] != "*":  # unlike in .gitignore, `docs/*` leaves out subfolders
            parts += (ANY_FOLDERS,)
        yield OwnerRule(number, Glob(parts), owners)


def _gitlab_rules(entries: Iterable[tuple[int, str]]) -> Iterator[OwnerRule | int]:
    """Rules, and the numbers of the headings that GitLab skips as invalid."""
    section = ""
    default_owners: tuple[str, ...] = ()
    for number, entry in entries:
        if heading := _SECTION.fullmatch(entry):
            section, default_owners = heading["name"].lower(), _mentioned(heading["owners"])
        elif entry.startswith(("[", "^[")):
            yield number
        else:
            pattern, rest = _split(entry)
            path = pattern.removeprefix("!")
            parts = _parts(path) if path.startswith("/") else (ANY_FOLDERS, *_parts(path))
            if path.endswith("/"):
                parts += _BELOW
            elif parts[-1:] == (ANY_FOLDERS,):  # it reaches into folders only before a `/`
                parts = (*parts[:-1], "*")
            owners = _mentioned(rest) or default_owners
            yield OwnerRule(number, Glob(parts), owners, section, excludes=path != pattern)


def _split(entry: str) -> tuple[str, str]:
    found = _ENTRY.match(entry)
    assert found is not None  # an entry starts with something other than space
    return found["pattern"], found["owners"]


def _mentioned(text: str) -> tuple[str, ...]:
    """GitLab passes over other words, and has no comments within a line."""
    return tuple(filter(_OWNER.fullmatch, text.replace(",", " ").split()))


def _parts(pattern: str) -> tuple[str, ...]:
    return tuple(_ESCAPE.sub(_as_fnmatch, part) for part in pattern.split("/") if part)


def _as_fnmatch(found: re.Match[str]) -> str:
    """`fnmatch` has no backslash, and negates a set with `!`."""
    if found[1] is None:
        return "[!"
    return f"[{found[1]}]" if found[1] in "*?[" else found[1]
