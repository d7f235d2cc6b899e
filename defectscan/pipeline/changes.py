"""What a change did to functions, where both of its sides can simply be measured."""

from collections.abc import Sequence

from defectscan.history.attribution import NO_FUNCTIONS, describe
from defectscan.history.hunks import summarise
from defectscan.history.spans import FunctionSpans, match
from defectscan.pipeline.past import Past
from defectscan.records.history import FileChange, Patch
from defectscan.records.source import Source
from defectscan.records.tree import Tree, TreeFile


def uncommitted_changes(past: Past, *, staged: bool) -> list[FileChange]:
    if past.project.from_commit:
        return []
    patches = past.patches_since(past.project.commit, staged=staged)
    return compare(patches, old_sources(past, patches), past.today.sources)


def old_sources(past: Past, patches: Sequence[Patch]) -> dict[str, Source]:
    """The changed files as they were before, leaving out those that were only renamed."""
    files = [TreeFile(p.old_path, p.old_blob) for p in patches if p.old_path and p.text]
    return next(past.project.measure([Tree(tuple(files))], past.scope)).sources if files else {}


def compare(
    patches: Sequence[Patch], before: dict[str, Source], after: dict[str, Source]
) -> list[FileChange]:
    changes = []
    for patch in patches:
        edit = summarise(patch)
        old, new = _spans(before, patch.old_path), _spans(after, patch.new_path)
        if not patch.text and patch.old_path:
            old = new
        hunks = edit.hunks
        changes.append(describe(edit, hunks, old, new, match(old, new, hunks)))
    return changes


def _spans(sources: dict[str, Source], path: str | None) -> FunctionSpans:
    return FunctionSpans.of(sources[path].functions) if path in sources else NO_FUNCTIONS
