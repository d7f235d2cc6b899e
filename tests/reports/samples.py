"""Results to render, built without a scan."""

from msgspec.structs import replace

from defectscan.ranking.gate import gated
from defectscan.records.backtest import (
    Backtest,
    CalibrationBand,
    Estimate,
    FileResult,
    RuleResult,
    Trial,
)
from defectscan.records.report import (
    Comparison,
    Explanation,
    Factor,
    LabelledCommit,
    LabelsReport,
    LabelSummary,
    MeasuredFile,
    MeasuredFunction,
    MetricsReport,
    ModelSummary,
    Movement,
    PastFix,
    Plan,
    RankedFile,
    RankedFunction,
    Report,
)
from defectscan.records.risk import ChangeRisk, RiskyPlace, no_risk
from defectscan.records.settings import Settings
from defectscan.records.source import Exclusion, Metrics, Skip

REVISION = "0123456789abcdef" * 2 + "01234567"
MODEL = ModelSummary("rocus", 8120, 611, 3038, "Learned from 611 fixed functions in 4 years.")
FIXES = (
    PastFix("a1" * 20, "2026-03-04", "url: reject an empty host", ("#812",)),
    PastFix("b2" * 20, "2025-11-30", "Fix a leak on redirect (#77)", ("#77",)),
)
SKIPS = (Skip("lib/table.h", "larger than 32 MiB"),)

# Text that means something to a browser, a terminal, a spreadsheet, Markdown or a CI runner.
AWKWARD = (
    '=1+1 <b id="planted">&amp;</b></script><!-- | `x` *y* [z](w) ![i](j) @team $a$ {0} %0A, \\'
    "\n::error::forged\r##[error]forged \x1b[31m\x9b\u202e\u2028"
)


def metrics(lines=40, cyclomatic=14):
    counts = (lines + 9, lines, 5, 4, cyclomatic, 2, 3, 20, 30, 150, 120, 270, 50)
    return Metrics(*counts, 1523.8, 0.025, 40.0, 60952.0, 3386.2, 0.508, 41.5)


def function(rank=1, **fields):
    name = fields.pop("name", f"step_{rank}")
    usual = RankedFunction(
        path=f"lib/{('url', 'net/socket', 'net/tls')[rank % 3]}.c",
        name=name,
        qualified_name=name,
        start_line=rank * 100,
        end_line=rank * 100 + 48,
        rank=rank,
        score=round(0.62 / rank**0.5, 4),
        density=round(0.02 / rank**0.5, 6),
        metrics=metrics(),
        reasons=("fixed 4 times in the last year", "complexity 14, higher than 98% here"),
        fix_count=4,
        fixes=FIXES,
    )
    return replace(usual, **fields)


def report(functions=None, **fields):
    functions = tuple(map(function, range(1, 31)) if functions is None else functions)
    riskiest = {module.path: module for module in reversed(functions)}
    files = tuple(
        RankedFile(
            path=path,
            rank=rank,
            score=min(riskiest[path].score * 1.5, 1),
            density=0.002,
            metrics=metrics(400, 140),
            reasons=riskiest[path].reasons,
            fix_count=9,
            fixes=riskiest[path].fixes,
            change=riskiest[path].change,
        )
        for rank, path in enumerate(dict.fromkeys(module.path for module in functions), 1)
    )
    usual = Report(
        project="fetcher",
        revision=REVISION,
        web_url="https://github.com/example/fetcher",
        hosts_issues=True,
        model=MODEL,
        total_functions=len(functions),
        total_files=len(files),
        excluded_files=12,
        excluded_kinds={"test": 9, "vendored": 3},
        functions=functions,
        files=files,
        skipped=SKIPS,
    )
    return replace(usual, **fields)


def risk(**fields):
    usual = ChangeRisk(
        risk=0.42,
        higher_than=0.93,
        reasons=("adds 3 branches to parse_url, fixed twice in the last year (70% of the risk)",),
        places=(RiskyPlace("lib/url.c", 117, "parse_url", 0.7),),
        files=2,
        lines_added=31,
        lines_removed=4,
        tests_changed=True,
    )
    return replace(usual, **fields)


def change(functions=None, **fields):
    touched = (
        function(1, change=Movement("modified", 117, 0.55, 11)),
        function(40, change=Movement("modified", 4003, 0.098, 14)),
        function(900, change=Movement("added", 90000), fixes=(), fix_count=0, reasons=()),
    )
    left_out = {"excluded": (Exclusion("tests/url.c", "test", "it is in tests/"),)}
    fields = left_out | {"diff": "staged", "total_functions": 3038, "total_files": 200} | fields
    fields = {"change": no_risk(False) if functions == () else risk()} | fields
    staged = report(touched if functions is None else functions, **fields)
    paths = tuple(file.path for file in staged.files)
    return replace(staged, uncommitted=paths if staged.diff == "staged" else ())


def plan(count=3):
    functions = map(function, range(1, count + 1))
    bought = Plan(count * 50, count * 40, 0.02, 0.11)
    return report(functions, plan=bought, order="density", total_functions=3038)


def measured(ranking=None):
    ranking = ranking or report([function(1), function(2, metrics=metrics(90, 31))])
    return MetricsReport(
        revision=REVISION,
        functions=tuple(
            MeasuredFunction(f.path, f.name, f.qualified_name, f.start_line, f.end_line, f.metrics)
            for f in ranking.functions
        ),
        files=tuple(MeasuredFile(file.path, file.metrics) for file in ranking.files),
        skipped=ranking.skipped,
    )


def labels(subject="Fix a leak on redirect", why="#77 is a bug"):
    commits = (
        LabelledCommit("b2" * 20, "2025-11-30", subject, True, why, "tracker", ("#77",)),
        LabelledCommit("c3" * 20, "2025-11-02", "Fix a typo", False, "a typo", "message"),
    )
    return LabelsReport(revision=REVISION, summary=LabelSummary(2, 1, 1, 0, 1, 3), commits=commits)


def explanation(module=None, **fields):
    usual = Explanation(
        revision=REVISION,
        model=MODEL,
        level="function",
        module=module or function(),
        out_of=3038,
        average_score=0.07,
        comparisons=(
            Comparison("cyclomatic", 14, 3, 0.98),
            Comparison("halstead_volume", 1523.8, 210.4, 0.91),
        ),
        factors=(
            Factor("past fixes", 4.2, "fixed 4 times in the last year"),
            Factor("size", 1.01, "40 lines"),
            Factor("recent change", 0.8, "unchanged for 9 months"),
        ),
    )
    return replace(usual, **fields)


def backtest(**fields):
    def rule(name, power):
        curve = tuple(round((step / 100) ** power, 4) for step in range(101))
        figures = (1.1 - power, 1.3 - power * 0.8, curve[5], curve[10], curve[20])
        return RuleResult(name, *(Estimate(f, f * 0.9, f * 1.1) for f in figures), curve)

    powers = {"defectscan": 0.55, "size": 0.95, "complexity": 0.9}
    powers |= {"churn x complexity": 0.8, "past fixes": 0.7}
    bands = (CalibrationBand("top 1%", 60, 0.52, 0.55), CalibrationBand("all", 6000, 0.07, 0.066))
    usual = Backtest(
        project="fetcher",
        revision=REVISION,
        model="rocus",
        horizon_days=365,
        trials=(
            Trial("2024-06-01", "d4" * 20, 2950, 190, 0.6, 0.81, 0.27),
            Trial("2025-06-01", "e5" * 20, 3050, 206, 0.5, 0.79, 0.29),
        ),
        rules=tuple(rule(name, power) for name, power in powers.items()),
        calibration=bands,
        reliability=tuple(
            CalibrationBand(f"band {step}", 6000 // step**2, step**2 / 70, step**2 / 75 + 0.01)
            for step in range(1, 7)
        ),
        files=FileResult(0.88, 0.84, bands),
        trained_prior=True,
        verdict="Better than every simple rule here.",
    )
    return replace(usual, **fields)


def awkward_function(**fields):
    fix = PastFix("a1" * 20, "2026-03-04", AWKWARD, (AWKWARD,))
    return function(name=AWKWARD, path=f"{AWKWARD}.c", reasons=(AWKWARD,), fixes=(fix,), **fields)


def awkward_change():
    return change(
        [awkward_function(change=Movement("modified", 117, 0.55, 11))],
        project=AWKWARD,
        model=replace(MODEL, basis=AWKWARD),
        skipped=(Skip(AWKWARD, AWKWARD),),
        warnings=(AWKWARD,),
    )


def empty_backtest():
    verdict = "Too few fixes to tell."
    return Backtest(
        project="fetcher", revision=REVISION, model="rocus", horizon_days=365, verdict=verdict
    )


def held_to(limit, report, level="function"):
    return gated(report, Settings(fail_above=limit, level=level))
