"""Tells test suites and bundled libraries by what is in a folder, and by who edits it.

Dropping product code is the worse error, so each verdict needs more than one kind of evidence.
"""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from statistics import median
from typing import NamedTuple

from defectscan.errors import UnreadableSourceError
from defectscan.languages import known_language, language_of
from defectscan.records.history import CommitPaths
from defectscan.records.source import Exclusion
from defectscan.records.tree import FolderVerdicts, Tree, TreeFile
from defectscan.snapshot.conventions import AMBIGUOUS_VENDOR_FOLDER, HINTS_AT_TESTS
from defectscan.snapshot.markers import HEADER_BYTES, sign_in
from defectscan.snapshot.scope import Scope

_FILES_READ_IN_A_FOLDER = 8
_FEWEST_TESTS = 10
_FEWEST_SMALL_PROGRAMS, _SMALL_PROGRAM_BYTES = 50, 3000
_MOST_FILES_IN_AN_EDIT = 10
_FEWEST_EDITS = 3
_FEWEST_EDITS_TO_COMPARE = 10
_SHARE_OF_USUAL_PACE = 0.25
_SHARE_USING_THE_PROJECT = 0.2
_FEWEST_THROUGH_A_HEADER = 3  # a library is often patched to include its host's configuration
_UPDATE = re.compile(
    r"\b(?:updat|upgrad|bump|sync|import|upstream|vendor(?:ed|ing))", re.IGNORECASE
)
_COPYRIGHT = re.compile(rb"(?:copyright(?:text)?\b:?|\xc2\xa9)(?:\(c\)|[^a-z\n])*+(\w+\W*\w*)")


class _Sample(NamedTuple):
    """What one file shows."""

    is_test: bool
    is_program: bool
    size: int
    holder: bytes  # the first words after "Copyright"; empty if there are none
    imports: frozenset[str]


def judge_folders(
    tree: Tree,
    scope: Scope,
    read: Callable[[TreeFile], bytes],
    recent_commits: Callable[[], Sequence[CommitPaths]],
) -> FolderVerdicts:
    """`recent_commits` is called only if some folder needs it."""
    project = _Project(tree, scope, read, recent_commits)
    own = tuple(filter(project.is_own, project.ambiguous_folders))
    first = _verdicts(project, library_folders=set())
    parents = Counter(posixpath.dirname(v.path[:-1]) for v in first if v.kind == "vendored")
    left_out = _verdicts(
        project, {parent for parent, count in parents.items() if parent and count > 1}
    )
    keeps_some = len(project.files) > sum(len(project.files_in[v.path[:-1]]) for v in left_out)
    return FolderVerdicts(own, tuple(left_out) if keeps_some else ())


def _verdicts(project: "_Project", library_folders: set[str]) -> list[Exclusion]:
    """`library_folders` hold several bundled libraries, which makes their other ones likelier."""
    found: list[Exclusion] = []
    for folder in sorted(project.files_in, key=lambda folder: f"{folder}/"):
        is_settled = found and folder.startswith(found[-1].path)
        beside_libraries = posixpath.dirname(folder) in library_folders
        if not is_settled and (verdict := project.verdict(folder, beside_libraries)):
            found.append(verdict)
    return found


def _folders_of(path: str) -> Iterator[str]:
    return (path[:at] for at, letter in enumerate(path) if letter == "/")


def _share(flags: Iterable[bool]) -> float:
    counts = Counter(flags)
    return counts[True] / max(counts.total(), 1)


class _Project:
    def __init__(
        self,
        tree: Tree,
        scope: Scope,
        read: Callable[[TreeFile], bytes],
        recent_commits: Callable[[], Sequence[CommitPaths]],
    ) -> None:
        self._tree, self._scope, self._read, self._recent_commits = (
            tree,
            scope,
            read,
            recent_commits,
        )
        self.files = [file for file in tree.sources if file.path in scope]
        self.files_in: dict[str, list[str]] = defaultdict(list)
        for file in self.files:
            for folder in _folders_of(file.path):
                self.files_in[folder].append(file.path)
        self._by_path = {file.path: file for file in self.files}
        self._samples = self._sampled(self.files)
        self._holders = Counter(sample.holder for sample in self._samples.values())
        self._names = Counter(name for file in self.files for name in file.path.split("/"))

    def verdict(self, folder: str, beside_libraries: bool) -> Exclusion | None:
        paths = self.files_in[folder]
        samples = [self._samples[path] for path in paths if path in self._samples]
        if not samples or len(paths) == len(self.files):
            return None
        if why := _why_tests(folder, len(paths), samples):
            return Exclusion(f"{folder}/", "test", f"{folder} is a test suite: {why}")
        if why := self._why_bundled(folder, samples, beside_libraries):
            return Exclusion(f"{folder}/", "vendored", f"{folder} is a bundled library: {why}")
        return None

    @cached_property
    def ambiguous_folders(self) -> dict[str, list[TreeFile]]:
        """The folders that are left out only for a name such as `vendor`, and their files."""
        found = defaultdict(list)
        for file in self._tree.sources:
            exclusion = self._scope.exclusion(file.path)
            if exclusion and exclusion.kind == "vendored":
                for folder in _folders_of(file.path):
                    if AMBIGUOUS_VENDOR_FOLDER.fullmatch(folder.rpartition("/")[2]):
                        found[folder].append(file)
                        break
        return found

    def is_own(self, folder: str) -> bool:
        """Whether such a folder holds the project's own code after all."""
        files, name = self.ambiguous_folders[folder], folder.rpartition("/")[2].lower()
        if any(file.path.startswith(f"{folder}/") for file in self._tree.licences):
            return False
        named_after_it = (
            file.path.lower().startswith(f"{folder.lower()}/{name}") for file in files
        )
        holders = (sample.holder for sample in self._sampled(files[:50]).values())
        return (
            _share(named_after_it) > 0.5
            or _share(bool(holder) and self._is_usual(holder, ()) for holder in holders) > 0.8
            or self._is_being_edited(folder, len(files))
        )

    def _why_bundled(
        self, folder: str, samples: list[_Sample], beside_libraries: bool
    ) -> str | None:
        usual = [sample.holder for sample in samples if self._is_usual(sample.holder, samples)]
        if sum(map(bool, usual)) > len(samples) / 2 or not self._stands_alone(folder, samples):
            return None
        if self._has_other_licence(folder):
            why = "it has a licence of its own"
            # A top folder may be the product itself, with the project's only licence.
            edits_needed = 0 if "" in self._licences or "/" in folder else _FEWEST_EDITS
        elif not usual and len(samples) > 1:
            why, edits_needed = "it is under others' copyright", _FEWEST_EDITS_TO_COMPARE
        elif beside_libraries:
            why, edits_needed = "it lies among others", _FEWEST_EDITS_TO_COMPARE
        else:
            return None
        if len(self._edits) < edits_needed or self._is_being_edited(
            folder, len(self.files_in[folder])
        ):
            return None
        return f"{why}, uses no other code here, and is rarely edited"

    def _is_usual(self, holder: bytes, left_aside: Sequence[_Sample]) -> bool:
        """Whether a tenth of the project's other files name this copyright holder."""
        count = self._holders[holder] - sum(sample.holder == holder for sample in left_aside)
        return count >= max((self._holders.total() - len(left_aside)) / 10, 1)

    def _has_other_licence(self, folder: str) -> bool:
        """A package of a larger project may hold a copy of that project's licence."""
        return folder in self._licences and not self._licences[folder] <= self._licences.get(
            "", set()
        )

    def _stands_alone(self, folder: str, samples: list[_Sample]) -> bool:
        inside = {name for path in self.files_in[folder] for name in path.split("/")}
        inside -= set(folder.split("/")[:-1])

        def used_by(sample: _Sample) -> int:
            return sum(self._names[name] > 0 for name in sample.imports - inside)

        if _share(map(bool, map(used_by, samples))) > _SHARE_USING_THE_PROJECT:
            return False
        # The files may reach the project through a header that they share.
        imported = Counter(name for sample in samples for name in sample.imports & inside)
        shared = {
            name for name, n in imported.items() if n / len(samples) > _SHARE_USING_THE_PROJECT
        }
        paths = (path for path in self.files_in[folder] if path.rpartition("/")[2] in shared)
        headers = [self._by_path[path] for path in paths]
        return all(
            used_by(each) < _FEWEST_THROUGH_A_HEADER for each in self._sampled(headers).values()
        )

    def _is_being_edited(self, folder: str, files: int) -> bool:
        """Against the pace of the project as a whole, file for file."""
        edits = sum(any(path.startswith(f"{folder}/") for path in paths) for paths in self._edits)
        usual = len(self._edits) * files / max(len(self.files), files)
        return edits >= max(_FEWEST_EDITS, _SHARE_OF_USUAL_PACE * usual)

    @cached_property
    def _edits(self) -> list[list[str]]:
        """The source files of each small commit that is no update from elsewhere."""
        commits = (
            commit for commit in self._recent_commits() if not _UPDATE.search(commit.subject)
        )
        sources = (list(filter(language_of, commit.paths)) for commit in commits)
        return [paths for paths in sources if 0 < len(paths) <= _MOST_FILES_IN_AN_EDIT]

    @cached_property
    def _licences(self) -> dict[str, set[bytes]]:
        """By folder, each licence's words."""
        found = defaultdict(set)
        if any("/" in file.path for file in self._tree.licences):
            for file in self._tree.licences:
                with suppress(UnreadableSourceError):
                    found[file.path.rpartition("/")[0]].add(
                        re.sub(rb"[\W\d]+", b"", self._read(file))
                    )
        return dict(found)

    def _sampled(self, files: Sequence[TreeFile]) -> dict[str, _Sample]:
        by_folder = defaultdict(list)
        for file in files:
            by_folder[file.path.rpartition("/")[0]].append(file)
        samples = {}
        for siblings in by_folder.values():
            for file in siblings[:: -(-len(siblings) // _FILES_READ_IN_A_FOLDER)]:
                with suppress(UnreadableSourceError):
                    samples[file.path] = _sample(file.path, self._read(file))
        return samples


def _sample(path: str, content: bytes) -> _Sample:
    conventions, header = known_language(path).conventions, content[:HEADER_BYTES]
    sign, copyright = sign_in(path, content), _COPYRIGHT.search(header.lower())
    imports = conventions.imports.findall(content, 0, 2 * HEADER_BYTES)
    return _Sample(
        is_test=bool(sign and sign.kind == "test"),
        is_program=bool(conventions.test_program.search(content)),
        size=len(content),
        holder=re.sub(rb"\W+", b" ", copyright[1]).strip() if copyright else b"",
        imports=frozenset(conventions.imported_name(each.decode("latin-1")) for each in imports),
    )


def _why_tests(folder: str, files: int, samples: list[_Sample]) -> str | None:
    """The rest of a suite's files are its helpers."""
    tests = _share(sample.is_test for sample in samples)
    programs = _share(sample.is_test or sample.is_program for sample in samples)
    if HINTS_AT_TESTS.search(folder.rpartition("/")[2]):
        if tests >= 1 / 3:
            return "many of its files hold test cases"
        if programs >= 0.5 and files > 2:
            return "most of its files are programs of their own"
    if tests >= 0.8 and files >= _FEWEST_TESTS:
        return "nearly all of its files hold test cases"
    is_small = median(sample.size for sample in samples) < _SMALL_PROGRAM_BYTES
    if programs >= 0.8 and files >= _FEWEST_SMALL_PROGRAMS and is_small:
        return "nearly all of its files are small programs of their own"
    return None
