"""The unfixed code that a change brings about: fixes undone, faults copied, and twins left."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from defectscan.cache import digest
from defectscan.pipeline.cache_keys import scope_key
from defectscan.pipeline.runtime import Runtime
from defectscan.pipeline.signatures import start_reading_signatures, text_reader
from defectscan.pipeline.target import Target
from defectscan.records.change_log import LoggedCommit, TrackedSnapshot
from defectscan.records.dates import DAY, iso_date
from defectscan.records.history import Patch
from defectscan.records.labels import PastFix
from defectscan.records.statements import SignedFix
from defectscan.records.tree import Snapshot
from defectscan.unfixed.change import read_edits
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
        undone = [fix for fix in index.having(undoing_keys(reviewed)) if fix.id in mended]
        copied = index.having(copying_keys(reviewed))
        leads = [
            *find_undone(_signed(target, runtime, undone), files),
            *find_copies(_signed(target, runtime, copied), files, read),
            *find_twins(reviewed, code.sources, read),
        ]
        wanted = (lead for lead in leads if lead.kind == "twin" or target.covers(lead.path))
        return gather(wanted, code.sources, read, target.settings.dismiss)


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
            keys = (keys_of_fix(signatures.get(fix.id, ())) for fix in week)
            known[name] = [np.array(sorted(each), "<u4").tobytes() for each in keys]
            if all(fix.id in signatures for fix in week):
                whole[name] = known[name]
        runtime.cache.put_many(kind, whole)

        packed = [keys for name in weeks for keys in known[name]]
        self._fixes = [fix for week in weeks.values() for fix in week]
        self._keys = np.frombuffer(b"".join(packed), "<u4")
        self._ends = np.cumsum([len(keys) // self._keys.itemsize for keys in packed])

    def having(self, keys: set[int]) -> list[LoggedCommit]:
        found = np.isin(self._keys, np.array(list(keys), "<u4")).nonzero()[0]
        places = set(self._ends.searchsorted(found, side="right").tolist())
        return [self._fixes[place] for place in sorted(places)]


def _commits_to(paths: Sequence[str], today: TrackedSnapshot) -> set[str]:
    """The commits that changed these files, under whatever name."""
    place_of = {path: place for place, path in enumerate(today.sources)}
    events = today.log.files.of(today.file_ids[[place_of[path] for path in paths]])
    return {today.log.commits[place].id for place in events.commit.tolist()}


def _signed(target: Target, runtime: Runtime, fixes: Sequence[LoggedCommit]) -> list[SignedFix]:
    signatures = start_reading_signatures(target, runtime, [fix.id for fix in fixes]).result()
    return [
        SignedFix(PastFix(f.id, iso_date(f.time), f.subject, f.issues), f.time, signatures[f.id])
        for f in fixes
    ]
