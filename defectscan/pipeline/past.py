"""From git's history to a ledger of changes and fixes, with the code as it was at chosen times."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from defectscan import languages
from defectscan.cache import digest
from defectscan.history.reading import HistoryReader, LogSource
from defectscan.history.timeline import build_timeline
from defectscan.labels.messages import read_message
from defectscan.labels.verdicts import judge
from defectscan.pipeline.project import Project
from defectscan.records.history import CommitNode, History, Patch, Timeline
from defectscan.records.labels import Tracker, Verdict
from defectscan.records.tree import Snapshot, Tree
from defectscan.repository import log, patches
from defectscan.repository.checkout import Repository
from defectscan.repository.process import GitFailedError
from defectscan.snapshot import listing
from defectscan.snapshot.scope import Scope
from defectscan.trackers import load_tracker

if TYPE_CHECKING:  # these need numpy, which a change without source should not wait for
    from defectscan.history.lineage import Lineage
    from defectscan.records.ledger import Census


@dataclass(frozen=True)
class Labelled:
    history: History
    verdicts: dict[str, Verdict]
    snapshots: dict[int, Snapshot]  # by position in the history
    unmatched_references: int
    warnings: tuple[str, ...]

    def replay(self, lineage: "Lineage") -> dict[int, "Census"]:
        """Apply the history to a lineage, taking a census wherever there is a snapshot."""
        censuses = {}
        for position, commit in enumerate(self.history.commits):
            lineage.apply(commit, self.history.changes[position], self.verdicts.get(commit.id))
            if position in self.snapshots:
                censuses[position] = lineage.census(self.snapshots[position].sources, commit.time)
        return censuses


@dataclass(frozen=True)
class Past:
    """Reads one repository's history, as far as `tree` and `scope` say that it counts."""

    project: Project
    repository: Repository
    tree: Tree
    scope: Scope

    def timeline(self, commit: str, years: float | None = None) -> Timeline:
        _ = self._measuring_today  # so that workers have something to do meanwhile
        self.project.progress("Listing commits")
        walk = log.walk(self.repository.git, commit)
        return build_timeline(walk, years or self.project.settings.history_years)

    def labelled(
        self, nodes: Sequence[CommitNode], tracker: Tracker | None, stops: Sequence[int] = ()
    ) -> Labelled:
        """`nodes` come parents first. The code is measured as it was after each of the `stops`."""
        reader = self._reader()
        # Both are queued before either is awaited, so that no core idles in between.
        entries = reader.entries(nodes)
        trees = [self._tree_if_present(nodes[stop].id) for stop in stops]
        snapshots = self.project.measure(trees, self.scope)
        history = reader.history(nodes, list(entries), self.ignored_commits, self.today)
        verdicts, unmatched = judge(history.commits[::-1], tracker, self.project.settings)
        warnings = list(tracker.warnings if tracker else ())
        if self.repository.shallow:
            warnings.append(
                "This is a shallow clone, so older history is missing."
                " Run `git fetch --unshallow` for a better ranking."
            )
        if history.unreadable:
            warnings.append(
                f"The changes of {history.unreadable:,} of {len(nodes):,} commits are missing from"
                " this clone, and are not fetched. Clone again without --filter to use them."
            )
        at_stops = dict(zip(stops, snapshots, strict=True))
        return Labelled(history, verdicts, at_stops, unmatched, tuple(warnings))

    def tracker(self) -> Tracker | None:
        settings = self.project.settings
        if not settings.tracker and not settings.issues:
            return None
        return load_tracker(
            settings.tracker,
            [Path(name) for name in settings.issues],
            remote=self.repository.remote(),
            named_by_user=self.project.chosen.tracker is not None,
            cache=self.project.cache,
            progress=self.project.progress,
        )

    @cached_property
    def today(self) -> Snapshot:
        return next(self._measuring_today)

    @cached_property
    def _measuring_today(self) -> Iterator[Snapshot]:
        return self.project.measure([self.tree], self.scope)

    @cached_property
    def ignored_commits(self) -> frozenset[str]:
        files = self.project.git_files(self.tree, listing.IGNORED_REVISIONS_FILE)
        ids = (re.findall(r"(?m)^\s*([0-9a-f]{40,64})\b", text.lower()) for _, text in files)
        return frozenset().union(*ids)

    def patches_since(self, base: str | None, *, staged: bool) -> list[Patch]:
        """From a commit, or from nothing, to the code that is being scanned."""
        git, commit = self.repository.git, self.project.commit
        if self.project.from_commit and base and commit:
            found = patches.between_commits(git, base, commit, self._pathspec)
        else:
            found = patches.uncommitted(git, base, self._pathspec, staged=staged)
        found += [Patch(None, path, "", "", b"") for path in self.tree.untracked]
        return [patch for patch in found if patch.path in self.scope]

    @cached_property
    def scope_key(self) -> str:
        return digest(ascii(self.scope), self._pathspec)

    @cached_property
    def _pathspec(self) -> tuple[str, ...]:
        return self.scope.pathspec([file.path for file in self.tree.sources])

    def _tree_if_present(self, commit: str) -> Tree:
        try:
            return listing.commit_tree(self.repository, commit)
        except GitFailedError:  # a partial clone, which `labelled` has warned of
            return Tree(())

    def _reader(self) -> HistoryReader:
        project, extractor = self.project, self.project.settings.extractor
        return HistoryReader(
            LogSource(self.repository, self.scope, self._pathspec, read_message),
            partial(languages.function_spans, extractor),
            scope_key=self.scope_key,
            extractor_key=languages.identity(extractor),
            cache=project.cache,
            workers=project.workers,
            progress=project.progress,
        )
