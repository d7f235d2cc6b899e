"""Git's diffs, streamed one file at a time."""

import codecs
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import IO, Protocol, TypeVar

from msgspec import structs

from defectscan.records.history import CommitNode, Patch
from defectscan.records.tree import readable_path
from defectscan.repository.process import Git, GitFailedError

Summary = TypeVar("Summary")

_RENAMES = ("-M", "-l1000")
# Every choice that a setting or an attribute could otherwise make.
_DIFF_OPTIONS = (
    *("-p", "--inter-hunk-context=0", "--full-index", "--text", "--no-color"),
    *(*_RENAMES, "--diff-algorithm=myers", "--indent-heuristic", "--ignore-submodules"),
    *("--no-ext-diff", "--no-textconv", "--src-prefix=a/", "--dst-prefix=b/"),
)
# diff-tree echoes input that names no commit, and no line of a diff starts like this.
_END_OF_COMMIT = b"!\n"
_SECTION_START = re.compile(rb"\n(?=diff --git |!$)", re.MULTILINE)
_HEADER_FIELD = re.compile(rb"^(---|\+\+\+|rename from|rename to|index) (.*?)\t?$", re.MULTILINE)
_LINK = re.compile(rb"^(?:index \S+|\w+ file mode) 120000$", re.MULTILINE)
_READ_SIZE = 2**18
_LARGEST_PATCH = 4 * 2**20  # in history; a larger one is an import or a generator's output
_FAILURES_TO_GIVE_UP = 8


class PathFilter(Protocol):
    def __contains__(self, path: object) -> bool: ...

    def pathspec(self, paths: Collection[str]) -> tuple[str, ...]:
        """Patterns that cover those of `paths` that it contains; given none, all that it does."""


def summarise_commits(
    git: Git,
    commits: Sequence[str],
    wanted: PathFilter,
    summarise: Callable[[Patch], Summary],
    context_lines: int = 0,
) -> list[list[Summary] | None]:
    """Each commit's patches in short form. None stands for a commit whose objects are missing."""
    try:
        telling, pathspec = _narrowed(git, commits, wanted)
    except GitFailedError:  # a tree is missing, which costs only the commits that need it
        telling, pathspec = commits, wanted.pathspec(())

    def summary(patch: Patch) -> Summary | None:
        return summarise(patch) if patch.path in wanted else None

    summaries = _summaries(git, telling, (*_options(context_lines), "--", *pathspec), summary)
    found = dict(zip(telling, summaries, strict=True))
    return [found.get(commit, []) for commit in commits]


def _narrowed(
    git: Git, commits: Sequence[str], wanted: PathFilter
) -> tuple[Sequence[str], tuple[str, ...]]:
    """The commits that touch a wanted file, and a pathspec for them. Both save git much work."""
    paths = paths_by_commit(git, commits)
    distinct = set[str]().union(*paths.values())
    kept = {path for path in distinct if path in wanted}
    return [each for each in commits if not kept.isdisjoint(paths[each])], wanted.pathspec(distinct)


def _summaries(
    git: Git,
    commits: Sequence[str],
    options: Sequence[str],
    summarise: Callable[[Patch], Summary | None],
) -> list[list[Summary] | None]:
    done: list[list[Summary] | None] = []
    command = ("diff-tree", "--stdin", "--root", "--no-commit-id", *options)
    failures_in_a_row = 0
    while len(done) < len(commits) and failures_in_a_row < _FAILURES_TO_GIVE_UP:
        requests = b"".join(f"{name}\n".encode() + _END_OF_COMMIT for name in commits[len(done) :])
        with (
            suppress(GitFailedError),  # git stops at the first object that it cannot read
            git.stream(*command, stdin=requests) as output,
        ):
            summaries: list[Summary] = []
            for section in _sections(output, _LARGEST_PATCH):
                if section == _END_OF_COMMIT:
                    done.append(summaries)
                    failures_in_a_row *= not summaries
                    summaries = []
                elif (patch := _parsed(section)) and (summary := summarise(patch)):
                    summaries.append(summary)
        if len(done) < len(commits):
            done.append(None)
            failures_in_a_row += 1
    return done + [None] * (len(commits) - len(done))


def paths_by_commit(git: Git, commits: Sequence[str]) -> dict[str, list[str]]:
    """Every path that each commit touches. This reads no file, so it costs little."""
    command = ("diff-tree", "--stdin", "--root", "--always", "-r", "-z", "--name-only")
    requests = "".join(f"{commit}\n" for commit in commits).encode()
    # Each commit opens with a slash, with which no path ends.
    listing = git.run(*command, "--format=tformat:/", stdin=requests)
    _, *entries = readable_path(listing).split("/\0")
    paths = (entry.removeprefix("\n").split("\0")[:-1] for entry in entries)
    return dict(zip(commits, paths, strict=True))


def with_first_parent(node: CommitNode) -> str:
    """Names a commit so that even a merge has a diff."""
    return " ".join((node.id, *node.parents[:1]))


def of_merges(git: Git, merges: Sequence[CommitNode], wanted: PathFilter) -> list[list[Patch]]:
    """Each merge against its first parent, with renames found but without hunks."""
    telling, pathspec = _narrowed(git, list(map(with_first_parent, merges)), wanted)
    diffs = _raw_diffs(git, telling, *_RENAMES, "--", *pathspec)
    return [[each for each in diffs.get(merge.id, ()) if each.path in wanted] for merge in merges]


def blobs_made_by(git: Git, merges: Sequence[str]) -> dict[str, set[str]]:
    """For each merge, the blobs of the files that it leaves different from every parent's."""
    diffs = _raw_diffs(git, merges, "-c")
    return {commit: {patch.new_blob for patch in diff} for commit, diff in diffs.items()}


def _raw_diffs(git: Git, commits: Sequence[str], *options: str) -> dict[str, list[Patch]]:
    """The paths and blobs of each commit's changed files."""
    command = ("diff-tree", "--stdin", "--root", "--always", "-r", "-z", "--raw", *options)
    output = git.run(*command, stdin="".join(f"{commit}\n" for commit in commits).encode())
    diffs: dict[str, list[Patch]] = {}
    fields, commit = map(readable_path, output.split(b"\0")[:-1]), ""
    for field in fields:
        if not field.startswith(":"):
            diffs[commit := field] = []
            continue
        *_, old_blob, new_blob, status = field.split()
        old = next(fields)
        new = next(fields) if status.startswith("R") else old
        sides = None if status == "A" else old, None if status == "D" else new
        diffs[commit].append(Patch(*sides, old_blob, new_blob, b""))
    return diffs


def between_contents(git: Git, old: Mapping[str, bytes], new: Mapping[str, bytes]) -> list[Patch]:
    """For files that git has no record of, each side by path. Renames are found as in a commit."""
    from tempfile import TemporaryDirectory

    paths = [*old, *new]
    with TemporaryDirectory() as name:
        folder = Path(name)
        for side in "ab":
            (folder / side).mkdir()
        for number, content in enumerate((*old.values(), *new.values())):
            (folder / "ab"[number >= len(old)] / str(number)).write_bytes(content)
        outside = replace(_without_filters(git), folder=folder)
        diff = b""
        try:
            with outside.stream("diff", "--no-index", *_options(), "a", "b") as output:
                diff = output.read()
        except GitFailedError:
            if not diff:  # it also exits with 1 to say that the two sides differ
                raise

    def path_of(numbered: str | None) -> str | None:
        return numbered and paths[int(numbered.rpartition("/")[2])]

    return [
        structs.replace(patch, old_path=path_of(patch.old_path), new_path=path_of(patch.new_path))
        for patch in _patches(diff)
    ]


def paths_changed_since(git: Git, base: str | None, commit: str | None, staged: bool) -> list[str]:
    """Of any kind of file, up to a commit, the index or the tracked files on disk."""
    if base and commit:
        listing = git.run("diff-tree", "-r", "-z", "--name-only", base, commit)
        return list(map(readable_path, listing.split(b"\0")[:-1]))
    if staged:
        command = ("diff-index", "--cached", "-z", "--name-only", base or _empty_tree(git))
        return list(map(readable_path, git.run(*command).split(b"\0")[:-1]))
    # A file whose time alone has changed is listed too, unless its lines are compared.
    command = ("diff-index", "--numstat", "--no-ext-diff", "--no-textconv", "-z")
    rows = _without_filters(git).run(*command, base or _empty_tree(git)).split(b"\0")[:-1]
    return [readable_path(row.split(b"\t", 2)[2]) for row in rows]


def _empty_tree(git: Git) -> str:
    return git.run("hash-object", "-t", "tree", "--stdin").decode().strip()


def between_commits(git: Git, old: str, new: str, pathspec: Sequence[str]) -> list[Patch]:
    return _patches(git.run("diff-tree", *_options(), old, new, "--", *pathspec))


def uncommitted(
    git: Git, base: str | None, pathspec: Sequence[str], *, staged: bool
) -> list[Patch]:
    """From a commit, or from nothing, to the index or to the tracked files on disk."""
    base = base or _empty_tree(git)
    git, side = (git, ["--cached"]) if staged else (_without_filters(git), [])
    return _patches(git.run("diff-index", *side, *_options(), base, "--", *pathspec))


def _options(context_lines: int = 0) -> tuple[str, ...]:
    return (*_DIFF_OPTIONS, f"-U{context_lines}")


def _without_filters(git: Git) -> Git:
    """Git passes files on disk through whatever programs the repository's settings name."""
    keys = git.ask("config", "-z", "--name-only", "--get-regexp", r"^filter\.") or ""
    drivers = sorted({key.rpartition(".")[0] for key in keys.split("\0") if key})
    blanked = [f"{driver}.{key}" for driver in drivers for key in ("clean", "process", "required")]
    return replace(git, blanked=tuple(blanked))


def _patches(diff: bytes) -> list[Patch]:
    sections = _sections(BytesIO(diff), len(diff))
    return [patch for section in sections if (patch := _parsed(section))]


def _sections(output: IO[bytes], limit: int) -> Iterator[bytes]:
    """Each file's diff and each end-of-commit mark, holding no more than one file's at a time.

    A diff of more than about `limit` bytes comes without its hunks.
    """
    section, is_cut = bytearray(), False  # here a line feed starts each line, as in the pattern
    while block := output.read(_READ_SIZE) + _rest_of_line(output, limit):
        for index, part in enumerate(_SECTION_START.split(b"\n" + block.removesuffix(b"\n"))):
            if index:
                if section:
                    yield bytes(section[1:] + b"\n")
                section, is_cut = bytearray(b"\n"), False
            if not is_cut:
                section += part
            if is_cut := is_cut or len(section) > limit:
                section = section.partition(b"\n@@ ")[0]
    if section:
        yield bytes(section[1:] + b"\n")


def _rest_of_line(output: IO[bytes], limit: int) -> bytes:
    """Of a longer line, only the first `limit` bytes."""
    line = part = output.readline(limit)
    while part and not part.endswith(b"\n"):
        part = output.readline(_READ_SIZE)
    return line


def _parsed(section: bytes) -> Patch | None:
    """None for a change of mode, or to an empty file. A symbolic link has no hunks."""
    header, marker, hunks = section.partition(b"\n@@ ")
    fields = dict(_HEADER_FIELD.findall(header))
    if b"rename from" in fields:
        old, new = _path(fields[b"rename from"]), _path(fields[b"rename to"])
    elif b"+++" in fields:
        old, new = _path(fields[b"---"], b"a/"), _path(fields[b"+++"], b"b/")
    else:
        return None
    if b"120000" in header and _LINK.search(header):
        return Patch(None, new, "", "", b"") if new else None
    old_blob, _, new_blob = fields.get(b"index", b"").partition(b" ")[0].decode().partition("..")
    return Patch(old, new, old_blob, new_blob, marker + hunks)


def _path(spelled: bytes, prefix: bytes = b"") -> str | None:
    if spelled == b"/dev/null":
        return None
    if spelled.startswith(b'"'):
        spelled = codecs.escape_decode(spelled[1:-1])[0]
    return readable_path(spelled.removeprefix(prefix))
