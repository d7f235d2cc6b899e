"""A backtest as a page: its verdict, its plots and its figures."""

from defectscan.records.backtest import Backtest
from defectscan.reports import View
from defectscan.reports import backtest_tables as tables
from defectscan.reports.html import charts
from defectscan.reports.html.document import document


def render(backtest: Backtest, view: View) -> bytes:
    pairs = zip(tables.accuracy(backtest), tables.effort(backtest), strict=True)
    return document(
        "backtest",
        styles=["backtest"],
        report=backtest,
        headline=f"How well {backtest.model} would have ranked it",
        rules=[(*accuracy, *effort[1:]) for accuracy, effort in pairs],
        tables=tables,
        charts=charts,
    )
