"""The `explain` job."""

import os
from difflib import get_close_matches
from pathlib import Path

import numpy as np

from defectscan.errors import ConfigError
from defectscan.pipeline.causes import find_causes
from defectscan.pipeline.labels import read_tracker
from defectscan.pipeline.measurement import start_measuring
from defectscan.pipeline.report import model_summary
from defectscan.pipeline.runtime import Runtime
from defectscan.pipeline.scan import run_scan
from defectscan.pipeline.target import Target
from defectscan.records.report import Comparison, Explanation, RankedFile
from defectscan.records.source import Function, Metrics
from defectscan.records.tree import Snapshot, readable_path
from defectscan.reports.reasons import factors

_COMPARED = (
    *("code_lines", "cyclomatic", "nesting", "parameters"),
    *("halstead_volume", "halstead_difficulty", "maintainability"),
)
_FUNCTIONS_OF_A_FILE = 5


def explain_module(target: Target, runtime: Runtime, spelled: str) -> Explanation:
    path, within = _locate(target, readable_path(os.fsencode(spelled)))
    # A wrong name should fail before the history is read.
    alone = start_measuring(target, runtime, target.tree.only(path.__eq__)).result()
    _require_ranked(alone, path)
    place = _choose(alone.sources[path].functions, path, within) if within else None

    scan = run_scan(target, runtime, read_tracker(target, runtime))
    ranking, sources = scan.ranking, scan.code.sources
    file = list(sources).index(path)
    own = np.flatnonzero(scan.scores.file_of_function == file).tolist()
    module: RankedFile
    if place is None:
        order, index = ranking.files, file
        module = ranking.file(index)
        peers = [source.metrics for source in sources.values()]
        inner = sorted(map(ranking.function, own), key=lambda function: function.rank)
    else:
        order, index = ranking.functions, own[place]
        module, inner = ranking.function(index), []
        peers = [function.metrics for source in sources.values() for function in source.functions]
    causes = find_causes(target, runtime, scan.mined, scan.labels.fixes) if module.fixes else {}
    return Explanation(
        revision=target.commit,
        model=model_summary(target, scan),
        level="file" if place is None else "function",
        module=module,
        out_of=len(order.by_rank),
        average_score=round(float(np.mean(order.scores)), 6),
        comparisons=tuple(_compared(name, module.metrics, peers) for name in _COMPARED),
        factors=factors(order.evidence(index)),
        functions=tuple(function.abridged() for function in inner[:_FUNCTIONS_OF_A_FILE]),
        causes={fix.commit: causes[fix.commit] for fix in module.fixes if fix.commit in causes},
        warnings=(*scan.warnings, *alone.doubts(path.__eq__)),
    )


def _compared(name: str, own: Metrics, peers: list[Metrics]) -> Comparison:
    value, values = getattr(own, name), np.array([getattr(peer, name) for peer in peers])
    lower = round(float(np.mean(values < value)), 4)
    return Comparison(name, value, float(np.median(values)), lower)


def _locate(target: Target, spelled: str) -> tuple[str, str]:
    """Split FILE from what follows it. Both a path and a C++ name may hold colons."""
    paths = target.tree.only(target.covers).paths
    colons = [at for at, letter in enumerate(spelled) if letter == ":"]
    for end in (*colons, len(spelled)):
        if path := _find_file(target, paths, spelled[:end]):
            return path, spelled[end:].lstrip(":").strip()
    file = spelled.partition(":")[0]
    close = get_close_matches(file, paths, n=1)
    advice = f"Did you mean {close[0]}?" if close else "Give its path from the repository's root."
    raise ConfigError(f"there is no source file {file} in {target.root / target.named}. {advice}")


def _find_file(target: Target, paths: list[str], spelled: str) -> str | None:
    for start in (target.root / target.named, target.root, Path.cwd()):
        full = Path(os.path.normpath(start / spelled))
        path = full.relative_to(target.root).as_posix() if full.is_relative_to(target.root) else ""
        if path in paths:
            return path
    endings = [path for path in paths if path.endswith(f"/{spelled}")]
    if len(endings) > 1:
        raise ConfigError(f"{spelled} could be {' or '.join(endings[:5])}. Give its whole path.")
    return endings[0] if endings else None


def _require_ranked(snapshot: Snapshot, path: str) -> None:
    if snapshot.skipped:
        raise ConfigError(f"{path} was skipped: {snapshot.skipped[0].reason}.")
    for exclusion in snapshot.excluded:
        cure = "Drop that pattern" if exclusion.kind == "excluded" else "--include brings it back"
        raise ConfigError(f"{path} is left out of the ranking, as {exclusion.reason}. {cure}.")


def _choose(functions: tuple[Function, ...], path: str, within: str) -> int:
    if within.isdecimal():
        around = [at for at, f in enumerate(functions) if f.start_line <= int(within) <= f.end_line]
        if not around:
            raise ConfigError(f"line {within} of {path} is in no function. Give {path} alone.")
        return around[-1]
    names = [function.qualified_name for function in functions]
    endings = (f"::{within}", f".{within}")
    found = [at for at, name in enumerate(names) if name == within]
    found = found or [
        at
        for at, name in enumerate(names)
        if name.endswith(endings) or functions[at].name == within
    ]
    if len(found) > 1:
        places = ", ".join(
            f"{path}:{each.start_line} {each.signature}".strip()
            for each in (functions[at] for at in found[:8])
        )
        raise ConfigError(f"{path} has {len(found)} functions named {within}. Choose: {places}")
    if not found:
        close = get_close_matches(within, [*names, *(f.name for f in functions)], n=1)
        advice = (
            f"Did you mean {close[0]}?" if close else f"`defectscan metrics {path}` lists them."
        )
        raise ConfigError(f"{path} has no function {within}. {advice}")
    return found[0]
