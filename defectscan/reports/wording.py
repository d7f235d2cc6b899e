"""The phrases that formats share. They hold users' text as it is; each format escapes it."""

from defectscan.records.labels import PastFix
from defectscan.records.report import Gate, RankedFile, RankedFunction, Report
from defectscan.reports import View
from defectscan.reports.selection import at_level, total

SCORE_MEANING = "The score is the estimated chance of needing a bug fix within a year."
SHORT_COMMIT = 10


def printable(text: str) -> str:
    """Line breaks, terminal escapes and invisible characters, spelt out as backslash escapes."""
    if text.isprintable():
        return text
    return "".join(
        letter if letter.isprintable() else letter.encode("unicode_escape").decode()
        for letter in text
    )


def counted(number: float, noun: str, plural: str | None = None) -> str:
    return f"{number:,.0f} {noun if number == 1 else plural or noun + 's'}"


def times(count: float) -> str:
    return {1: "once", 2: "twice"}.get(int(count)) or counted(count, "time")


def percent(share: float) -> str:
    """A whole percentage that never rounds to a certainty."""
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def chance(score: float) -> str:
    """A score is an estimate, so even one stored as 0 or 1 is no certainty."""
    return percent(min(max(score, 0.001), 0.999))


def fixes_per_thousand_lines(module: RankedFile) -> str:
    return f"{module.density * 1000:.1f}"


def name_of(module: RankedFile) -> str:
    if isinstance(module, RankedFunction):
        return module.qualified_name + module.signature
    return module.path


def qualified_path(project: str | None, path: str) -> str:
    return f"{project}/{path}" if project else path


def line_of(module: RankedFile) -> int:
    """Where to send a reader: to the change if there is one, or else to the start."""
    if module.change:
        return max(module.change.line, 1)
    return module.start_line if isinstance(module, RankedFunction) else 1


def headline(report: Report, view: View, shown: int) -> str:
    """What a ranking lists, such as "The 20 of 3,038 functions most likely to need a fix"."""
    held, everything = len(at_level(report, view)), counted(total(report, view), view.level)
    if report.diff:
        held = report.plan.out_of if report.plan else held
        change = "The staged change" if report.diff == "staged" else "The change"
        if not held:
            return f"{change} touches no ranked {view.level}"
        return f"{change} touches {held:,} of {everything}"
    if not held:
        return f"No {view.level} fits the budget" if report.plan else f"No {view.level}s to rank"
    some = everything if shown == total(report, view) else f"{shown:,} of {everything}"
    if report.order == "untested":
        if report.plan:
            return f"A test plan: {some}, by untested fixes per line"
        return f"{untested_share(report)}. {some}, by those fixes"
    if report.plan:
        return f"A review plan: {some} to read"
    if report.order == "density":
        return f"{some}, by expected fixes per line"
    return f"{some}, by chance of a bug fix within a year"


def untested_share(report: Report) -> str:
    share = report.coverage.untested_share if report.coverage else 0
    return f"{percent(share)} of the expected fixes are in code that no test runs"


def shows_density(report: Report) -> bool:
    return report.order == "density" or report.plan is not None


def unlisted_note(report: Report, view: View, shown: int) -> str | None:
    """The headline of a change counts all that it touches, so a shorter list has to say so."""
    held = len(at_level(report, view))
    if shown == held or not (report.diff or report.plan):
        return None
    return f"And {held - shown:,} more; --top {held} lists them all."


def movement(module: RankedFile) -> list[str]:
    """What the change under review did to a module."""
    change = module.change
    if change is None:
        return []
    complexity = module.metrics.cyclomatic
    if change.status == "added":
        return [f"new, with complexity {complexity}"]
    phrases = []
    if change.previous_score is not None:
        before, now = chance(change.previous_score), chance(module.score)
        phrases.append(_moved("score", before, now, rose=module.score > change.previous_score))
    if (previous := change.previous_cyclomatic) is not None:
        phrases.append(_moved("complexity", previous, complexity, rose=complexity > previous))
    return phrases


def _moved(what: str, before: object, now: object, *, rose: bool) -> str:
    if before == now:
        return f"{what} still {now}"
    return f"{what} {'up' if rose else 'down'} from {before} to {now}"


def subject_of(fix: PastFix) -> str:
    """A fix's subject, with the issues that it does not already cite."""
    cited = {word.strip("()[],.:;") for word in fix.subject.split()}
    others = [issue for issue in fix.issues if issue not in cited]
    return f"{fix.subject} ({', '.join(others)})" if others else fix.subject


def last_fix(module: RankedFile) -> str:
    if not module.fixes:
        return ""
    fix = module.fixes[0]
    return f"last fix {fix.date} {fix.commit[:SHORT_COMMIT]}: {subject_of(fix)}"


def plan_note(report: Report) -> str | None:
    if (plan := report.plan) is None:
        return None
    untested = " in code that no test runs" if report.order == "untested" else ""
    return (
        f"The plan takes {plan.lines:,} of the {counted(plan.budget_lines, 'line')} budgeted: "
        f"{plan.share_of_lines:.1%} of the code, holding "
        f"{plan.share_of_fixes:.1%} of the expected fixes{untested}."
    )


def gate_note(report: Report) -> str | None:
    gate = report.gate
    if gate is None or gate.passed:
        return None
    if not gate.above_limit:
        return f"{counted(gate.unread, 'changed file')} could not be read, so the gate fails."
    if report.change:
        risk = report.change.risk
        # Whole percentages could be equal though one is above the other.
        shown = chance(risk) if round(risk, 2) > gate.limit else f"{risk * 100:g}%"
        return f"The change's risk of {shown} is above the limit of {limit(gate)}."
    subject = counted(gate.above_limit, f"{gate.level} scores", f"{gate.level}s score")
    return f"{subject} above the limit of {limit(gate)}."


def limit(gate: Gate) -> str:
    return f"{gate.limit * 100:g}%"


def left_out_note(report: Report) -> str | None:
    if not report.excluded_files:
        return None
    if report.diff:
        named = ", ".join(f"{each.path} ({each.kind})" for each in report.excluded)
        return f"Changed, but left out: {named}."
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in report.excluded_kinds.items())
    more = "" if report.excluded else "--list-excluded says why, and "
    return (
        f"Left out {counted(report.excluded_files, 'file')} ({kinds});"
        f" {more}--include GLOB brings files back."
    )
