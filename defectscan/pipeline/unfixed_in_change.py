"""The unfixed code that a change brings about: fixes undone, faults copied, and twins left."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress

from defectscan.cache import digest
from defectscan.pipeline.cache_keys import scope_key
from defectscan.pipeline.runtime import Runtime
from defectscan.pipeline.signatures import start_reading_signatures, text_reader
from defectscan.pipeline.target import Target
from defectscan.records.change_log import LoggedCommit, TrackedSnapshot
from defectscan.records.dates import DAY
from defectscan.records.history import Patch
from defectscan.records.statements import SignedFix
from defectscan.records.tree import Snapshot
from defectscan.unfixed.change import read_edits
from defectscan.unfixed.checksums import ChecksumSets, packed
from defectscan.unfixed.copies import find_copies
from defectscan.unfixed.keys import copying_keys, keys_of_fix, undoing_keys
from defectscan.unfixed.suspicions import Suspicions, gather
from defectscan.unfixed.twins import find_twins
from defectscan.unfixed.undoing import find_undone

_WEEK = 7 * DAY


def suspicions_of_change(
    target: Target,
    runtime: Runtime,
    patches: Sequence[Patch],
    code: Snapshot,
    today: TrackedSnapshot,
) -> Suspicions:
    with text_reader(target, code) as read:
        files = [
            read_edits(patch, read)
            for patch in patches
            if patch.new_path in code.sources or patch.new_path is None
        ]
        reviewed = [file for file in files if target.covers(file.path)]
        index = _FixIndex(target, runtime, [commit for commit in today.log.commits if commit.fix])
        mended = _commits_to([file.path for file in reviewed if file.signatures], today)
        at_stake = [fix for fix in index.having(undoing_keys(reviewed)) if fix.id in mended]
        undone = list(find_undone(_signed(target, runtime, at_stake), files))
        alike = _signed(target, runtime, index.having(copying_keys(reviewed)))
        leads = [
            lead for lead in (*undone, *find_copies(alike, files, read)) if target.covers(lead.path)
        ]
        # Nobody should be urged to undo a fix in its twin as well.
        undoing = {lead.path for lead in undone}
        leads += find_twins(files, {file.path for file in reviewed} - undoing, code.sources, read)
        return gather(leads, code.sources, read, target.settings.dismiss)


class _FixIndex:
    """The keys of every fix. They are cached a week's fixes at a time, so that few are ever new."""

    def __init__(self, target: Target, runtime: Runtime, fixes: Sequence[LoggedCommit]) -> None:
        by_week: dict[int, list[LoggedCommit]] = defaultdict(list)
        for fix in fixes:
            by_week[fix.time // _WEEK].append(fix)
        weeks = {digest([fix.id for fix in week]): week for week in by_week.values()}
        kind = f"keys of fixes {scope_key(target)}"
        known = runtime.cache.get_many(kind, weeks, list[bytes])
        missing = {name: week for name, week in weeks.items() if name not in known}
        commits = [fix.id for week in missing.values() for fix in week]
        signatures = start_reading_signatures(target, runtime, commits).result()
        whole = {}
        for name, week in missing.items():
            known[name] = [packed(keys_of_fix(signatures.get(fix.id, ()))) for fix in week]
            if all(fix.id in signatures for fix in week):
                whole[name] = known[name]
        runtime.cache.put_many(kind, whole)

        self._fixes = [fix for week in weeks.values() for fix in week]
        self._keys = ChecksumSets([keys for name in weeks for keys in known[name]])

    def having(self, keys: set[int]) -> list[LoggedCommit]:
        return list(compress(self._fixes, self._keys.count_held(keys).tolist()))


def _commits_to(paths: Sequence[str], today: TrackedSnapshot) -> set[str]:
    """The commits that changed these files, under whatever name."""
    place_of = {path: place for place, path in enumerate(today.sources)}
    events = today.log.files.of(today.file_ids[[place_of[path] for path in paths]])
    return {today.log.commits[place].id for place in events.commit.tolist()}


def _signed(target: Target, runtime: Runtime, fixes: Sequence[LoggedCommit]) -> list[SignedFix]:
    signatures = start_reading_signatures(target, runtime, [fix.id for fix in fixes]).result()
    return [SignedFix(fix.as_past_fix(), fix.time, signatures[fix.id]) for fix in fixes]
