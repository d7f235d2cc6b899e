"""A backtest's verdict, in words."""

from defectscan.records.backtest import Estimate

_CHANCE_IN_10_PERCENT = 0.10


def too_few(fixed: int | None, fewest: int, fewest_at_a_date: int) -> str:
    if fixed is None:
        return "Too few fixes to tell: there is too little history of source files to wind back."
    return (
        f"Too few fixes to tell. A verdict takes {fewest} fixed functions, at least"
        f" {fewest_at_a_date} to a date, and the period tested had {fixed}."
    )


def verdict(
    auc: Estimate, size_auc: Estimate, found: Estimate, leads: dict[str, Estimate], size: str
) -> str:
    """A rule is beaten only if the interval of the lead in AUC lies above zero."""
    against_size = f"AUC {auc.value:.2f} against {size_auc.value:.2f}"
    if leads[size].high < 0:
        verdict = f"No better than sorting by size here; in fact worse ({against_size})."
    elif leads[size].low <= 0:
        verdict = f"No better than sorting by size here, within the noise ({against_size})."
    elif rivals := [rule for rule, lead in leads.items() if lead.low <= 0]:
        verdict = (
            f"Better than sorting by size here ({against_size}),"
            f" but not clearly better than {' or '.join(rivals)}."
        )
    else:
        verdict = (
            f"Better than sorting by size here ({against_size}), and by AUC than every other rule."
        )
    luck = "" if found.low > _CHANCE_IN_10_PERCENT else ", which could be chance"
    return (
        f"{verdict} Reading 10% of the lines by density finds {found.value:.0%} of the fixes{luck}."
    )
