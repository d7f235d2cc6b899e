"""Times are seconds since the epoch, and dates are in UTC."""

from time import gmtime, strftime

DAY = 86_400
WEEK = 7 * DAY
YEAR = 365 * DAY


def iso_date(time: int) -> str:
    return strftime("%Y-%m-%d", gmtime(time))
