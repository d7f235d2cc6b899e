"""Runs `defectscan evaluate` on each clone, with a prior fitted on the other clones.

python -m benchmarks.accuracy --priors FOLDER CLONE...

The priors are kept in FOLDER, one for each clone left out, and are fitted only if missing.
"""

import argparse
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

import msgspec

from benchmarks.corpus import read_histories, unrelated
from defectscan.evaluation.outcome import MEASURES
from defectscan.pipeline.train import fit_prior
from defectscan.records.backtest import Backtest, CalibrationBand
from defectscan.records.change_backtest import ChangeBacktest, RiskBand


def fit_priors(clones: Sequence[Path], folder: Path) -> None:
    missing = [clone for clone in clones if not (folder / f"{clone.name}.json").exists()]
    histories = read_histories(clones) if missing else {}
    folder.mkdir(parents=True, exist_ok=True)
    for clone in missing:
        prior = fit_prior(unrelated(clone, histories))
        (folder / f"{clone.name}.json").write_bytes(prior.encode())


def evaluate(clone: Path, priors: Path) -> Backtest:
    command = [sys.executable, "-m", "defectscan", "evaluate", str(clone), "--format", "json"]
    command += ["--prior", str(priors / f"{clone.name}.json")]
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    result = msgspec.json.decode(output, type=Backtest)
    if result.trained_prior:
        raise SystemExit(f"{clone} helped to fit its own prior. Is it among the clones twice?")
    return result


def print_means(results: Sequence[Backtest]) -> None:
    print(f"\nMeans over {len(results)} repositories:", *MEASURES)
    for rules in zip(*(result.rules for result in results), strict=True):
        means = (mean(getattr(rule, figure).value for rule in rules) for figure in MEASURES)
        print(f"{rules[0].name:20}", *(f"{value:.3f}" for value in means))
    files = [result.files for result in results if result.files]
    auc, size_auc = mean(file.auc for file in files), mean(file.size_auc for file in files)
    print(f"files: auc {auc:.3f}, by size {size_auc:.3f}")
    print_calibration("functions", [result.calibration for result in results])
    print_calibration("files", [file.calibration for file in files])
    for forecasts in zip(*(r.folders.forecasts for r in results if r.folders), strict=True):
        error, misplaced = mean(f.error for f in forecasts), mean(f.misplaced for f in forecasts)
        print(f"folders, {forecasts[0].name}: error {error:.3f}, misplaced {misplaced:.3f}")
    print_change_means([result.changes for result in results if result.changes])


def print_change_means(results: Sequence[ChangeBacktest]) -> None:
    print(f"\nChanges, means over {len(results)} repositories: auc top_fifth")
    for rules in zip(*(result.rules for result in results), strict=True):
        auc, top_fifth = mean(rule.auc for rule in rules), mean(rule.top_fifth for rule in rules)
        print(f"{rules[0].name:20} {auc:.3f} {top_fifth:.3f}")
    print_calibration("changes", [result.calibration for result in results])


def print_calibration(level: str, tables: Sequence[Sequence[CalibrationBand | RiskBand]]) -> None:
    for bands in zip(*tables, strict=True):
        predicted, observed = mean(b.predicted for b in bands), mean(b.observed for b in bands)
        print(f"{level}, {bands[0].name}: predicted {predicted:.3f}, observed {observed:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--priors", type=Path, required=True)
    arguments = parser.parse_args()
    fit_priors(arguments.clones, arguments.priors)
    results = []
    for clone in arguments.clones:
        result = evaluate(clone, arguments.priors)
        figures = (getattr(rule, name).value for rule in result.rules[:2] for name in MEASURES)
        print(f"{clone.name:12}", *(f"{v:.3f}" for v in figures), result.verdict, flush=True)
        results += [result] * bool(result.rules)
    print_means(results)


if __name__ == "__main__":
    main()
