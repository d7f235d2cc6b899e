"""Words why a module scores as it does, from what each feature group adds to its score."""

from collections.abc import Callable
from math import exp, floor, inf

from defectscan.records.features import Evidence, FeatureGroup
from defectscan.records.report import Factor
from defectscan.reports.wording import counted, times

_MOST_REASONS = 3
_WORTH_SAYING = 0.1  # log-odds
# Where there is no room for all, these give way to what a reader can check in the module itself.
_ABOUT_OTHER_CODE = (FeatureGroup.FILE, FeatureGroup.RELATED, FeatureGroup.USE)


def leading_reasons(module: Evidence) -> tuple[str, ...]:
    """What raises the score most, or else what lowers it most."""
    effects = sorted(((effect, group) for group, effect in module.effects.items()), reverse=True)
    raising = [group for effect, group in effects if effect >= _WORTH_SAYING]
    said: dict[FeatureGroup, str] = {}
    for group in sorted(raising, key=_ABOUT_OTHER_CODE.__contains__):
        if len(said) < _MOST_REASONS and (phrase := _RAISING[group](module)):
            said[group] = phrase
    if said:
        return tuple(said[group] for group in raising if group in said)
    lowest, group = effects[-1]
    return (_lowering(group, module) if lowest < -_WORTH_SAYING else "about average here",)


def factors(module: Evidence) -> tuple[Factor, ...]:
    found = (
        Factor(
            group=group.value,
            odds=round(exp(effect), 3),
            evidence=_RAISING[group](module) if effect > 0 else _lowering(group, module),
        )
        for group, effect in module.effects.items()
    )
    return tuple(sorted(found, key=lambda factor: -factor.odds))


def _lowering(group: FeatureGroup, module: Evidence) -> str:
    match group:
        case FeatureGroup.SIZE:
            lines = counted(module.code_lines, "line")
            return f"{lines} of code, complexity {module.cyclomatic:.0f}"
        case FeatureGroup.FIXES:
            return _fixes(module) or "no fixes on record"
        case FeatureGroup.CHANGE:
            return _change(module) or "no changes on record"
        case FeatureGroup.FILE:
            return "in a low-risk file"
        case FeatureGroup.RELATED:
            return "code that shares its names is quiet"
        case FeatureGroup.USE:
            return _use(module) or "little used by other code"
        case FeatureGroup.FUNCTIONS:
            return "few risky functions"


def _size(module: Evidence) -> str:
    complexity, length = module.more_complex_than, module.longer_than
    if complexity >= length - 0.02 and complexity >= 0.5:
        return f"complexity {module.cyclomatic:,.0f}, higher than {floor(complexity * 100)}% here"
    if length >= 0.5:
        return f"{counted(module.code_lines, 'line')}, more than {floor(length * 100)}% here"
    return ""


def _fixes(module: Evidence) -> str:
    if module.fixes_last_year:
        return f"fixed {times(module.fixes_last_year)} in the last year"
    if count := module.fixes:
        return f"fixed {times(count)}, {'last ' if count > 1 else ''}in {module.last_fix[:7]}"
    return ""


def _change(module: Evidence) -> str:
    recent, people = module.changes_last_year, module.authors_last_year
    if module.age < 1:
        since = f", changed {times(recent)} since" if recent else ""
        return f"added {_ago(module.age)}{since}"
    if recent:
        by = f" by {people:.0f} people" if people > 1 else ""
        return f"changed {times(recent)}{by} in the last year"
    if module.changes:
        return f"changed {times(module.changes)} in earlier years"
    return f"added {_ago(module.age)}" if module.age < inf else ""


def _ago(years: float) -> str:
    if years < 1 / 12:
        return "in the last month"
    return f"{counted(round(years * 12), 'month')} ago" if years < 2 else f"{years:.0f} years ago"


def _file(function: Evidence) -> str:
    if (fixes := function.file_fixes_last_year) > function.fixes_last_year:
        return f"its file had {counted(fixes, 'fix', 'fixes')} in the last year"
    if changes := function.file_changes_last_year:
        return f"its file changed {times(changes)} in the last year"
    return ""


def _related(function: Evidence) -> str:
    if not function.related_by_fixes:
        return "shares names with code that has been changing"
    if other := function.fixed_neighbour:
        link = "used by" if other.is_user else "uses"
        return f"{link} {other.name}, which was fixed {times(other.fixes)}"
    return "shares names with code that has had fixes"


def _use(function: Evidence) -> str:
    users = round(function.users)
    return f"used by about {users:,} functions" if users > 1 else ""


def _functions(file: Evidence) -> str:
    if file.riskiest_functions:
        return f"{counted(file.riskiest_functions, 'function')} in the riskiest 10%"
    return f"the risks of its {counted(file.functions, 'function')}"


# Each gives an empty phrase where the facts offer nothing to say.
_RAISING: dict[FeatureGroup, Callable[[Evidence], str]] = {
    FeatureGroup.SIZE: _size,
    FeatureGroup.FIXES: _fixes,
    FeatureGroup.CHANGE: _change,
    FeatureGroup.FILE: _file,
    FeatureGroup.RELATED: _related,
    FeatureGroup.USE: _use,
    FeatureGroup.FUNCTIONS: _functions,
}
