"""A backtest's figures and verdict, in a terminal."""

from defectscan.records.backtest import Backtest
from defectscan.reports import View
from defectscan.reports import backtest_tables as tables
from defectscan.reports.risk_wording import TOO_FEW_TRACED, backtest_headline
from defectscan.reports.text.page import BOLD, DIM, YELLOW, Page


def render(backtest: Backtest, view: View) -> bytes:
    page = Page(view)
    page.say(f"{backtest.project}: how well {backtest.model} would have ranked it", BOLD)
    if backtest.trials:
        page.say(tables.method(backtest), DIM)
        page.table(tables.trials(backtest))
    if backtest.rules:
        page.table(tables.accuracy(backtest), bold_row=1)
        page.table(tables.effort(backtest), bold_row=1)
        page.gap()
        page.say(tables.LEGEND, DIM)
    if backtest.calibration:
        page.table(tables.calibration("function", backtest.calibration))
    if backtest.files and backtest.files.calibration:
        page.table(tables.calibration("file", backtest.files.calibration))
    page.gap()
    page.say(tables.files_note(backtest))
    if backtest.folders:
        page.table(tables.folders(backtest.folders), bold_row=1)
        page.gap()
        page.say(tables.FOLDERS_LEGEND, DIM)
    page.gap()
    if changes := backtest.changes:
        page.say(f"{backtest_headline(changes)}.")
        page.table(tables.change_rules(changes), bold_row=1)
        page.table(tables.change_limits(changes))
        page.table(tables.change_calibration(changes))
    elif backtest.rules:
        page.say(TOO_FEW_TRACED, DIM)
    page.gap()
    page.say(tables.prior_note(backtest), YELLOW)
    for verdict in backtest.verdicts or (backtest.verdict,):
        page.say(verdict, BOLD)
        page.gap()
    return page.content()
