"""A backtest's verdict, in words."""

from collections.abc import Callable

from defectscan.records.backtest import Estimate

# By measure: the question that it answers, and how a result reads.
QUESTIONS: dict[str, tuple[str, Callable[[float], str]]] = {
    "found10": (
        "Where is a tenth of the code best read?",
        lambda share: f"{share:.0%} of the fixes",
    ),
    "top20": ("Which 20 functions will be fixed?", lambda share: f"{share * 20:.1f} right"),
    "auc": ("Which of any two functions will be fixed?", lambda auc: f"AUC {auc:.2f}"),
}


def too_few(fixed: int | None, fewest: int, fewest_at_a_date: int) -> str:
    if fixed is None:
        return "Too few fixes to tell: there is too little history of source files to wind back."
    return (
        f"Too few fixes to tell. A verdict takes {fewest} fixed functions, at least"
        f" {fewest_at_a_date} to a date, and the period tested had {fixed}."
    )


def verdict(measure: str, ours: float, rival: str, theirs: float, lead: Estimate) -> str:
    """The rival is beaten only if the interval of the lead over it lies above zero."""
    question, reading = QUESTIONS[measure]
    standing = "Better than" if lead.low > 0 else "Worse than" if lead.high < 0 else "Level with"
    return (
        f"{question} {standing} the best simple rule, {rival}:"
        f" {reading(ours)} against {reading(theirs)}."
    )
