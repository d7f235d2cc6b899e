"""How many real fixes are named when undone or lacking, and how many real commits draw a notice.

python -m benchmarks.unfixed_accuracy [--sample N] [--show] CLONE...

The clones are not changed: changes are staged in a copy.
"""

import argparse
import random
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from defectscan import find_unfixed, scan
from defectscan.pipeline.labels import list_labels
from defectscan.pipeline.runtime import open_runtime
from defectscan.pipeline.target import Request, locate
from defectscan.records.dates import YEAR
from defectscan.records.suspicions import Suspicion

SMALL = 20  # lines that a fix adds and removes in ranked files


class Copy:
    """A clone's history, with an index to stage changes in and no files on disk."""

    def __init__(self, clone: Path, folder: Path) -> None:
        self.path = folder / clone.name
        subprocess.run(["git", "clone", "-q", "--shared", "-n", clone, self.path], check=True)
        self.head = self.git("rev-parse", "HEAD")
        self.git("update-ref", "--no-deref", "HEAD", self.head)
        target = locate(Request(self.path, rev=self.head))
        with open_runtime(target) as runtime:
            self.commits = list_labels(target, runtime).commits
        self._ranked = {file.path for file in scan(self.path, rev=self.head).files}

    def git(self, *arguments: str) -> str:
        identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.org"]
        command = ["git", *identity, *arguments]
        return subprocess.check_output(command, cwd=self.path).decode("latin-1").removesuffix("\n")

    def stand_at(self, commit: str, staged: str | None = None) -> None:
        self.git("update-ref", "HEAD", commit)
        self.git("read-tree", staged or commit)

    def small_patch(self, commit: str) -> bytes | None:
        """Its edits to ranked files, if they are few."""
        names = self.git("show", "--format=", "--name-only", "--no-renames", commit).splitlines()
        if not (paths := sorted(self._ranked.intersection(names))):
            return None
        patch = self.git("show", "--format=", "--no-renames", commit, "--", *paths)
        size = patch.count("\n+") + patch.count("\n-") - 2 * len(paths)  # less the files' names
        return f"{patch}\n".encode("latin-1") if size <= SMALL else None

    def stage(self, patch: bytes | None, *options: str) -> bool:
        command = ["git", "apply", "--cached", *options]
        done = subprocess.run(command, cwd=self.path, input=patch or b"", capture_output=True)
        return not done.returncode


def named(suspicions: tuple[Suspicion, ...], kind: str) -> set[str]:
    return {each.fix.commit for each in suspicions if each.fix and each.kind == kind}


def reverts(copy: Copy, sample: int) -> Iterator[tuple[str, str, bool]]:
    """Each small fix that can still be taken back cleanly is, on top of the newest commit."""
    fixes = [commit.commit for commit in copy.commits if commit.fix]
    random.Random(0).shuffle(fixes)
    for fix in fixes:
        copy.stand_at(copy.head)
        if copy.stage(copy.small_patch(fix), "--reverse"):
            yield "undone, named", fix, fix in named(scan(copy.path, staged=True).unfixed, "undone")
            if not (sample := sample - 1):
                return


def backports(copy: Copy) -> Iterator[tuple[str, str, bool]]:
    """Year-old code lacks the later small fixes that apply there, until it is given them."""
    year_ago = int(copy.git("log", "-1", "--format=%ct", copy.head)) - YEAR
    old = copy.git("rev-list", "-1", "--first-parent", f"--before=@{year_ago}", copy.head)
    later = set(copy.git("rev-list", f"{old}..{copy.head}").split())
    fixes = [commit.commit for commit in copy.commits if commit.fix and commit.commit in later]
    patches = {fix: copy.small_patch(fix) for fix in reversed(fixes)}
    copy.stand_at(old)
    applying = [fix for fix, patch in patches.items() if copy.stage(patch, "--check")]
    listed = named(find_unfixed(copy.path, rev=old, fixes_from=copy.head).unfixed, "lacking")
    yield from (("lacking, listed", fix, fix in listed) for fix in applying)

    given = [fix for fix in applying if copy.stage(patches[fix])]
    update = copy.git("commit-tree", "-p", old, "-m", "Update", copy.git("write-tree"))
    listed = named(find_unfixed(copy.path, rev=update, fixes_from=copy.head).unfixed, "lacking")
    yield from (("backported, listed", fix, fix in listed) for fix in given)


def notices(copy: Copy, sample: int) -> Iterator[tuple[str, str, bool]]:
    """The newest commits that changed ranked code, each staged on its parent."""
    for commit in copy.commits[:sample]:
        copy.stand_at(f"{commit.commit}^", staged=commit.commit)
        kinds = {suspicion.kind for suspicion in scan(copy.path, staged=True).unfixed}
        yield "commits, with a notice", commit.commit, bool(kinds)
        for kind in ("twin", "copied", "undone"):
            yield f"commits, {kind}", commit.commit, kind in kinds


def show(name: str, tried: Counter[str], hits: Counter[str]) -> None:
    print(name)
    for measure, count in tried.items():
        print(f"  {measure:24} {hits[measure]:5} of {count:5}  {hits[measure] / count:6.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--sample", type=int, default=30, help="reverts and commits, a clone")
    parser.add_argument("--show", action="store_true", help="list each commit and its outcome")
    options = parser.parse_args()
    all_tried: Counter[str] = Counter()
    all_hits: Counter[str] = Counter()
    for clone in options.clones:
        with TemporaryDirectory() as folder:
            copy, sample = Copy(clone, Path(folder)), options.sample
            trials = [*reverts(copy, sample), *backports(copy), *notices(copy, sample)]
        for measure, commit, hit in trials if options.show else ():
            print(f"{clone.name} {commit[:10]} {measure}: {'yes' if hit else 'no'}")
        tried = Counter(measure for measure, _, _ in trials)
        hits = Counter(measure for measure, _, hit in trials if hit)
        show(clone.name, tried, hits)
        all_tried += tried
        all_hits += hits
    show("all", all_tried, all_hits)


if __name__ == "__main__":
    main()
